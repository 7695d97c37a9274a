"""Moving the few objects that a large map has stranded on the wrong side of a crowd, where no descent frees them."""

import numpy as np
from scipy.spatial.distance import cdist

from mds_core.solvers.stress.descent import ROUGH, Descent, Minimum
from mds_core.support.arrays import Floats

SUSPECTS, TRIES, STEPS, ANCHORS = 32, 4, 8, 128
ROUNDS = 4
# Strays come of flattening many dimensions into few, so a map with less stress than this is not searched for them.
CROWDED_STRESS = 0.17


def without_strays(descend: Descent, distances: Floats, best: Minimum, seed: int) -> Minimum:
    """For a large, complete ratio fit."""
    rng = np.random.default_rng(seed)
    for _ in range(ROUNDS if best.loss > CROWDED_STRESS**2 else 0):
        if (moved := _strays_moved(distances, descend.pairs.unit, best.points, rng)) is None:
            break
        best = descend(moved, ROUGH)
    return best


def _strays_moved(distances: Floats, unit: float, points: Floats, rng: np.random.Generator) -> Floats | None:
    """`points` are in `unit`s. None if no object fits better elsewhere."""
    # A sample of the others is enough to find the worst objects, and the places where they might go.
    anchors = rng.choice(len(points), ANCHORS, replace=False)
    errors = np.square(cdist(points[anchors], points) - distances[anchors] / unit).sum(axis=0)
    suspects = np.argsort(-errors)[:SUSPECTS]
    given = distances[suspects] / unit
    fixed, wanted = points[anchors], given[:, anchors].repeat(TRIES, axis=0)
    spots = points[rng.choice(len(points), SUSPECTS * TRIES)]
    for _ in range(STEPS):
        forces = wanted / (cdist(spots, fixed) + 1e-12) - 1
        # Guttman's step for one point, stretched to get there sooner.
        spots = spots + 1.7 / ANCHORS * (forces.sum(axis=1)[:, None] * spots - np.einsum("sa,ak->sk", forces, fixed))

    moved = points.copy()
    for suspect, row, places in zip(suspects, given, np.split(spots, SUSPECTS), strict=True):
        places = np.vstack([points[suspect], places])
        residuals = cdist(places, moved) - row
        residuals[:, suspect] = 0
        moved[suspect] = places[np.square(residuals).sum(axis=1).argmin()]
    return moved if (moved != points).any() else None
