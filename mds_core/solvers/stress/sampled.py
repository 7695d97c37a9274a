"""The Stress-1 of a map too large for all its pairs, from a weighted sample of them."""

import numpy as np

from mds_core.distance.space import Space
from mds_core.solvers.stress.disparities import known_pairs, stress1
from mds_core.support.arrays import Floats
from mds_core.support.parallel import spans

# Objects are drawn in groups, and every pair within a group is measured.
DRAWS, GROUP = 20_000, 100


def sampled_stress1(space: Space, points: Floats, transformation: str) -> float:
    """An estimate for the whole map. A few far objects can hold most of it, so those are drawn more and weigh less."""
    rng = np.random.default_rng(0)
    importance = _importance(space, points)
    draws, totals = min(DRAWS, 4 * len(space)), np.cumsum(importance)
    drawn = rng.permutation(np.searchsorted(totals, (np.arange(draws) + 0.5) * totals[-1] / draws))
    parts = []
    for group in spans(draws, GROUP):
        rows, repeats = np.unique(drawn[group], return_counts=True)
        dissimilarities, distances, known = known_pairs(space.between(rows, rows), points[rows])
        weights = repeats / importance[rows]
        parts.append((dissimilarities, distances, np.outer(weights, weights)[rows > rows[:, None]][known]))
    dissimilarities, distances, weights = np.hstack(parts)
    return stress1(dissimilarities, distances, transformation, weights)


def _importance(space: Space, points: Floats) -> Floats:
    """About each object's part in the sums of Stress-1: larger for one far from the middle, on the map or off it."""
    offsets = points - points.mean(axis=0)
    on_map = np.einsum("ij,ij->i", offsets, offsets)
    middle = np.argpartition(on_map, 2)[:2]
    in_data = np.nan_to_num(np.square(np.fmax.reduce(space.between(slice(None), middle), axis=1)))
    return np.asarray(1 + on_map / (on_map.mean() or 1) + in_data / (in_data.mean() or 1))
