"""Are some groups more spread out than others? Anderson's (2006) test, as vegan's `betadisper` with centroids."""

from dataclasses import dataclass

import numpy as np

from mds_core.insight.partition import sums_to_own
from mds_core.insight.permutations import Scheme, p_value
from mds_core.insight.terms import representatives
from mds_core.support.arrays import Floats, Indices


@dataclass(frozen=True)
class Spread:
    """An analysis of variance of the distances to the group centroids. F and p are NaN where none can be made."""

    f: float = np.nan
    p: float = np.nan
    freedom: tuple[int, int] = (0, 0)
    left_out: int = 0
    """How many groups have one member, which lies on its centroid, and so take no part."""


def spread_test(
    distances: Floats, groups: Indices, scheme: Scheme, permutations: int, rng: np.random.Generator
) -> Spread:
    """The test on the units' centroids, which are the rows themselves unless the scheme joins them."""
    rows = representatives(scheme.units)
    radii, codes = _to_centroids(distances, groups, scheme), groups[rows]
    sizes = np.bincount(codes)
    kept = np.flatnonzero(sizes[codes] > 1)
    kept = kept[np.argsort(codes[kept], kind="stable")]
    left_out, sizes = int((sizes == 1).sum()), sizes[sizes > 1]
    # The two members of a pair lie equally far from their centroid, so pairs alone cannot show how radii vary.
    if len(sizes) < 2 or sizes.max() < 3:
        return Spread(left_out=left_out)
    # A small group's centroid is drawn towards its members, as a small sample's mean is (Stier and others 2013).
    radii = radii[kept] * np.sqrt(sizes / (sizes - 1)).repeat(sizes)
    starts = sizes.cumsum() - sizes
    means = np.add.reduceat(radii, starts) / sizes
    residuals = radii - means.repeat(sizes)
    between, within = float(sizes @ (means - radii.mean()) ** 2), float(residuals @ residuals)
    if within <= 1e-14 * float(radii @ radii):
        return Spread(left_out=left_out)

    def share(shuffles: Indices) -> Floats:
        return np.asarray((np.add.reduceat(residuals[shuffles], starts, axis=1) ** 2 / sizes).sum(axis=1) / within)

    freedom = len(sizes) - 1, len(kept) - len(sizes)
    odds = _f_of_independent_radii(means, sizes, within) * freedom[0] / freedom[1]
    among = Scheme.of(len(kept), blocks=scheme.blocks[rows[kept]])
    p = p_value(share, among, odds / (1 + odds), permutations, rng)
    return Spread(between / within * freedom[1] / freedom[0], p, freedom, left_out)


def _f_of_independent_radii(means: Floats, sizes: Indices, within: float) -> float:
    """F, less the inflation that comes of sharing a centroid, which shuffled residuals lack.

    The squared radii of a group of n correlate by 1/(n − 1)². So their mean varies as one of n − 1 values would, and
    their sum of squares has n(n − 2)/(n − 1) degrees of freedom. Ignoring that doubles F for groups of three.
    """
    between = (sizes - 1) @ (means - np.average(means, weights=sizes - 1)) ** 2
    return float(between / (len(sizes) - 1) / (within / (sizes * (sizes - 2) / (sizes - 1)).sum()))


def _to_centroids(distances: Floats, groups: Indices, scheme: Scheme) -> Floats:
    """The distance from each unit's centroid to that of its group's units, which follows from the distances alone."""
    units = scheme.units
    weights, codes = 1 / np.bincount(units)[units], groups[representatives(units)]
    sizes = np.bincount(codes)
    to_group = np.bincount(units, weights * sums_to_own(distances, groups, weights)) / sizes[codes]
    squares = to_group - (np.bincount(codes, to_group) / sizes)[codes] / 2
    if scheme.has_units:
        squares -= np.bincount(units, weights * sums_to_own(distances, units, weights)) / 2
    return np.asarray(np.sqrt(np.maximum(squares, 0)))
