"""Moving the few objects that a large map has stranded on the wrong side of a crowd, where no descent frees them."""

import numpy as np
from scipy.spatial.distance import cdist

from mds_core.solvers.stress.descent import ROUGH, Descent, Minimum
from mds_core.support.arrays import Floats

SUSPECTS, TRIES, STEPS, ANCHORS = 32, 4, 8, 128
ROUNDS = 4
# Stranded objects come of flattening many dimensions into few, so a map with less stress is not searched.
CROWDED_STRESS = 0.17


def relocate_stranded(descend: Descent, matrix: Floats, best: Minimum, seed: int) -> Minimum:
    """A large, complete ratio map with its worst objects moved to where they fit better."""
    rng = np.random.default_rng(seed)
    for _ in range(ROUNDS if best.loss > CROWDED_STRESS**2 else 0):
        if (moved := _relocated(matrix, descend.pairs.unit, best.points, rng)) is None:
            break
        best = descend(moved, ROUGH)
    return best


def _relocated(matrix: Floats, unit: float, points: Floats, rng: np.random.Generator) -> Floats | None:
    """The points, which are in `unit`s, after one round of moves. None if no object fits better elsewhere."""
    # A sample of the others is enough to find the worst objects, and the places where they might go.
    anchors = rng.choice(len(points), ANCHORS, replace=False)
    errors = np.square(cdist(points[anchors], points) - matrix[anchors] / unit).sum(axis=0)
    suspects = np.argsort(-errors)[:SUSPECTS]
    dissimilarities = matrix[suspects] / unit
    fixed, targets = points[anchors], dissimilarities[:, anchors].repeat(TRIES, axis=0)
    spots = points[rng.choice(len(points), SUSPECTS * TRIES)]
    for _ in range(STEPS):
        coefficients = targets / (cdist(spots, fixed) + 1e-12) - 1
        # Guttman's step for one point, stretched to get there sooner.
        spots = spots + 1.7 / ANCHORS * (
            coefficients.sum(axis=1)[:, None] * spots - np.einsum("sa,ak->sk", coefficients, fixed)
        )

    moved = points.copy()
    for suspect, row, places in zip(suspects, dissimilarities, np.split(spots, SUSPECTS), strict=True):
        places = np.vstack([points[suspect], places])
        residuals = cdist(places, moved) - row
        residuals[:, suspect] = 0
        moved[suspect] = places[np.square(residuals).sum(axis=1).argmin()]
    return moved if (moved != points).any() else None
