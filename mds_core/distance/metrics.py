"""The distance metrics, each from every row of `a` to every row of `b`.

A gap is NaN, and each pair uses the columns that both rows have. As in R's `dist`, sums are scaled up to the full
count of columns, while maxima, ratios and means are not. A pair with no column in common is NaN.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mds_core.distance import columnwise
from mds_core.distance.columnwise import ABSOLUTE, CUBE, LARGEST, RELATIVE, SQUARE, UNEQUAL
from mds_core.support.arrays import Flags, Floats
from mds_core.support.parallel import spans

# The most multiplications that OpenBLAS leaves to the calling thread.
ONE_THREAD = 2**18
_POWERS = {1.0: ABSOLUTE, 2.0: SQUARE, 3.0: CUBE}


@dataclass(frozen=True)
class DistanceFunction:
    """A metric with its parameters."""

    name: str
    power: float
    numeric: int
    """How many of the columns hold numbers. The rest, which come last, hold codes for categories."""
    pairs: int = 0
    """How many it is about to measure in all, if they are many. That may change its speed, but not its answers."""

    def __call__(self, a: Floats, b: Floats) -> Floats:
        function: Callable[[Floats, Floats, DistanceFunction], Floats] = globals()[self.name]
        with np.errstate(invalid="ignore", divide="ignore"):
            return function(a, b, self)

    def total(self, kind: int, a: Floats, b: Floats) -> Floats:
        return columnwise.total(kind, a, b, self.pairs)


def euclidean(a: Floats, b: Floats, metric: DistanceFunction) -> Floats:
    squares = _scaled_up(metric.total(SQUARE, a, b), a, b)
    return np.sqrt(squares, out=squares)


def manhattan(a: Floats, b: Floats, metric: DistanceFunction) -> Floats:
    return _scaled_up(metric.total(ABSOLUTE, a, b), a, b)


def minkowski(a: Floats, b: Floats, metric: DistanceFunction) -> Floats:
    if metric.power in _POWERS:
        total = metric.total(_POWERS[metric.power], a, b)
    else:
        total = np.zeros((len(a), len(b)))
        for x, y in zip(a.T, b.T.copy(), strict=True):
            total += np.fmax(np.abs(x[:, None] - y) ** metric.power, 0)
    total = _scaled_up(total, a, b)
    return np.cbrt(total, out=total) if metric.power == 3 else np.power(total, 1 / metric.power, out=total)


def chebyshev(a: Floats, b: Floats, metric: DistanceFunction) -> Floats:
    return _unless_disjoint(metric.total(LARGEST, a, b), a, b)


def canberra(a: Floats, b: Floats, metric: DistanceFunction) -> Floats:
    """As in R, a column in which both rows are zero counts as a gap."""
    total, zeros = metric.total(RELATIVE, a, b), _both(a == 0, b == 0)
    used = np.subtract(_shared(a, b), zeros, out=zeros)
    total *= a.shape[1]
    total /= np.maximum(used, 1, out=used)
    return _unless_disjoint(total, a, b)


def braycurtis(a: Floats, b: Floats, metric: DistanceFunction) -> Floats:
    differences = metric.total(ABSOLUTE, a, b)
    differences /= _over_shared(a, b) + _over_shared(b, a).T
    return differences


def jaccard(a: Floats, b: Floats, metric: DistanceFunction) -> Floats:
    in_a, in_b = np.sign(a), np.sign(b)
    both = _both(in_a > 0, in_b > 0)
    either = _over_shared(in_a, b) + _over_shared(in_b, a).T
    either -= both
    one_only = np.subtract(either, both, out=both)
    one_only /= np.maximum(either, 1, out=either)
    return _unless_disjoint(one_only, a, b)


def hamming(a: Floats, b: Floats, metric: DistanceFunction) -> Floats:
    mismatches = metric.total(UNEQUAL, a, b)
    mismatches /= _shared(a, b)
    return mismatches


def gower(a: Floats, b: Floats, metric: DistanceFunction) -> Floats:
    """The numeric columns come scaled to a range of one."""
    numbers, codes = np.s_[:, : metric.numeric], np.s_[:, metric.numeric :]
    total = metric.total(ABSOLUTE, a[numbers], b[numbers])
    if a[codes].size:
        total += metric.total(UNEQUAL, a[codes], b[codes])
    total /= _shared(a, b)
    return total


def cosine(a: Floats, b: Floats, metric: DistanceFunction) -> Floats:
    if not _has_gaps(a, b):
        return _one_minus(_inner(_unit(a), _unit(b)))
    return _one_minus(_products(a, b) / np.sqrt(_over_shared(a * a, b)) / np.sqrt(_over_shared(b * b, a).T))


def correlation(a: Floats, b: Floats, metric: DistanceFunction) -> Floats:
    if not _has_gaps(a, b):
        return cosine(a - a.mean(axis=1, keepdims=True), b - b.mean(axis=1, keepdims=True), metric)
    a, b = (rows - np.nanmean(rows, axis=1, keepdims=True) for rows in (a, b))
    shared, sum_a, sum_b = _shared(a, b), _over_shared(a, b), _over_shared(b, a).T

    def spread(squares: Floats, total: Floats) -> Floats:
        centred = squares - total**2 / shared
        return np.sqrt(np.where(centred > 1e-12 * squares, centred, np.nan))

    spread_a, spread_b = spread(_over_shared(a * a, b), sum_a), spread(_over_shared(b * b, a).T, sum_b)
    return _one_minus((_products(a, b) - sum_a * sum_b / shared) / spread_a / spread_b)


# Its rows come whitened.
mahalanobis = euclidean


def _has_gaps(a: Floats, b: Floats) -> bool:
    return bool(np.isnan(a.sum() + b.sum()))


def _both(a: Flags, b: Flags) -> Floats:
    """How many columns are marked in both rows."""
    return _inner(a.astype(float), b.astype(float))


def _products(a: Floats, b: Floats) -> Floats:
    return _inner(np.where(np.isnan(a), 0, a), np.where(np.isnan(b), 0, b))


def _inner(a: Floats, b: Floats) -> Floats:
    """abᵀ. BLAS would spread a larger piece over threads of its own, which stall for long on a busy machine."""
    step = ONE_THREAD // max(b.size, 1)
    products, columns = np.empty((len(a), len(b))), b.T.copy()
    for rows in spans(len(a), step if step >= 4 else len(a)):
        np.matmul(a[rows], columns, out=products[rows])
    return products


def _shared(a: Floats, b: Floats) -> Floats | float:
    """How many columns both rows have."""
    return _both(~np.isnan(a), ~np.isnan(b)) if _has_gaps(a, b) else float(a.shape[1])


def _over_shared(a: Floats, b: Floats) -> Floats:
    """The sum of a row of `a` over the columns that a row of `b` has."""
    known = ~np.isnan(b)
    return np.nansum(a, axis=1, keepdims=True) if known.all() else _products(a, known.astype(float))


def _scaled_up(total: Floats, a: Floats, b: Floats) -> Floats:
    if _has_gaps(a, b):
        total *= a.shape[1] / _shared(a, b)
    return total


def _unless_disjoint(distances: Floats, a: Floats, b: Floats) -> Floats:
    if _has_gaps(a, b):
        distances[_shared(a, b) == 0] = np.nan
    return distances


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None])


def _one_minus(cosines: Floats) -> Floats:
    distances = np.subtract(1, cosines, out=cosines)
    # Rounding must not part two rows that point the same way.
    distances[distances < 1e-14] = 0
    return distances
