"""Placing objects on a fixed classical map from their dissimilarities to the anchors: objects already on it."""

from collections.abc import Callable

import numpy as np

from mds_core.solvers.classical.b_matrix import corrected_squares
from mds_core.support.arrays import Floats
from mds_core.support.parallel import spans

Placer = Callable[[Floats], Floats]
"""From dissimilarities to the anchors, a row for each new object, to coordinates."""


def classical_placer(
    anchors: Floats, matrix: Floats, weights: Floats | None = None, correction: str = "none", constant: float = 0.0
) -> Placer:
    """Gower's (1968) formula, which puts an anchor back where it is.

    Args:
        anchors: Their coordinates.
        matrix: Their own dissimilarities.
        weights: How many objects each stands for; by default, one.
        correction: The map's correction, by name.
        constant: What that added.
    """
    shares = np.full(len(anchors), 1 / len(anchors)) if weights is None else weights / weights.sum()
    strips, roots = spans(len(matrix), 256), np.sqrt(shares)

    def squared(dissimilarities: Floats) -> Floats:
        return corrected_squares(dissimilarities, correction, constant) if constant else np.square(dissimilarities)

    means = np.concatenate([np.nansum(squared(matrix[rows]) * shares, axis=1) for rows in strips])
    means /= np.concatenate([~np.isnan(matrix[rows]) @ shares for rows in strips])
    centre = shares @ anchors
    centred = anchors - centre
    inverse = np.linalg.pinv(centred * roots[:, None]) * roots

    def project(dissimilarities: Floats) -> Floats:
        squares = squared(dissimilarities)
        points = (inverse @ means - np.vecdot(squares[:, None, :], inverse)) / 2
        for row in np.flatnonzero(np.isnan(points[:, 0])):
            known = ~np.isnan(squares[row])
            if known.any():
                design = np.column_stack([centred[known], np.ones(known.sum())]) * roots[known, None]
                points[row] = np.linalg.lstsq(design, (roots * (means - squares[row]))[known] / 2)[0][:-1]
        return np.asarray(points)

    if not constant:
        return lambda dissimilarities: centre + project(dissimilarities)
    # A correction spares an object's zero to itself, which stretches each axis. A new object gets the same stretch.
    stretch = np.linalg.lstsq(np.concatenate([project(matrix[rows]) for rows in strips]), centred, rcond=1e-8)[0]
    return lambda dissimilarities: centre + project(dissimilarities) @ stretch
