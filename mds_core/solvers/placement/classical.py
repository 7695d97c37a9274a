"""Placing objects on a fixed map from their distances to the anchors: objects that are already on it."""

from collections.abc import Callable

import numpy as np

from mds_core.solvers.classical.b_matrix import corrected_squares
from mds_core.support.arrays import Floats
from mds_core.support.parallel import spans

Placer = Callable[[Floats], Floats]
"""From distances to the anchors, a row for each new object, to coordinates."""


def classical_placer(anchors: Floats, among: Floats, correction: str = "none", constant: float = 0.0) -> Placer:
    """Gower's (1968) formula, which puts an anchor back where it is. `among` holds the anchors' own distances."""
    itself = corrected_squares(np.zeros(1), correction, constant)
    strips = (corrected_squares(among[rows], correction, constant) for rows in spans(len(among), 256))
    typical = np.concatenate([np.nanmean(strip, axis=1) for strip in strips]) - itself / len(among)
    centre = anchors.mean(axis=0)
    inverse = np.linalg.pinv(anchors - centre)

    def place(distances: Floats) -> Floats:
        if constant:
            squares = corrected_squares(distances, correction, constant)
            # A row that repeats an anchor is that anchor, to which the correction adds nothing.
            nearest = np.arange(len(distances)), np.nan_to_num(distances, nan=np.inf).argmin(axis=1)
            squares[nearest] *= distances[nearest] > 0
        else:
            squares = np.square(distances)
        points = centre + (inverse @ typical - np.vecdot(squares[:, None, :], inverse)) / 2
        for row in np.flatnonzero(np.isnan(points[:, 0])):
            known = ~np.isnan(squares[row])
            if known.any():
                design = np.column_stack([anchors[known] - centre, np.ones(known.sum())])
                points[row] = centre + np.linalg.lstsq(design, (typical - squares[row])[known] / 2)[0][:-1]
        return np.asarray(points)

    return place
