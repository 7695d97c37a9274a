"""The Stress-1 of a map too large for all its pairs, from a weighted sample of them."""

from functools import reduce

import numpy as np
import scipy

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
        products = scipy.spatial.distance.squareform(weights * weights[:, None], checks=False)
        parts.append((dissimilarities, distances, products if len(distances) == len(known) else products[known]))
    dissimilarities, distances, weights = map(np.concatenate, zip(*parts, strict=True))
    return stress1(dissimilarities, distances, transformation, weights)


def _importance(space: Space, points: Floats) -> Floats:
    """About each object's part in the sums of Stress-1: larger for one far from the middle, on the map or off it."""
    offsets = points - np.einsum("ij->j", points) / len(points)
    on_map = np.einsum("ij,ij->i", offsets, offsets)
    # With gaps, one middle object could lack the very column in which another stands out.
    is_complete = space.table is not None and space.table.complete
    middle = np.array([on_map.argmin()]) if is_complete else np.argpartition(on_map, 2)[:2]
    in_data = np.square(reduce(np.fmax, space.between(slice(None), middle).T, np.zeros(1)))
    return np.asarray(1 + on_map / (on_map.mean() or 1) + in_data / (in_data.mean() or 1))
