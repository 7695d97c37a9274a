"""The inner loop of most metrics: for each pair of rows, one term from each column that both have, added up.

SciPy and NumPy need no compiler. The kernels are several times as fast, and are used once they are loaded, or for a job
long enough to repay that. Both routes add the columns with gaps last, and so give the same digits.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from mds_core.support.arrays import Floats
from mds_core.support.parallel import CORES

# `LARGEST` keeps the largest absolute difference instead of the sum.
ABSOLUTE, SQUARE, CUBE, RELATIVE, UNEQUAL, LARGEST = KINDS = range(6)
_IN_SCIPY: dict[int, Any] = {
    ABSOLUTE: "cityblock",
    SQUARE: "sqeuclidean",
    RELATIVE: "canberra",
    UNEQUAL: "hamming",
    LARGEST: "chebyshev",
}
# The kernels win back the time of loading them over this many terms of SciPy's, or a sixth as many of NumPy's.
WORTH_LOADING, NUMPY_COST = 2e9 * CORES, 6

Adder = Callable[[Floats, Floats, Floats], None]
_kernels: dict[int, Adder] = {}


def total(kind: int, a: Floats, b: Floats, pairs: int = 0) -> Floats:
    """From each row of `a` to each row of `b`, which are part of a job of so many `pairs`."""
    from scipy.spatial.distance import cdist  # A Euclidean map of a complete table needs no SciPy.

    gappy = np.isnan(np.einsum("ij->j", a) + np.einsum("ij->j", b))
    order, by_numpy = np.argsort(gappy, kind="stable"), gappy | (kind not in _IN_SCIPY)
    totals = np.zeros((len(a), len(b)))
    if not _kernels and pairs * np.where(by_numpy, NUMPY_COST, 1).sum() > WORTH_LOADING:
        load_kernels()
    if _kernels:
        _kernels[kind](np.ascontiguousarray(a[:, order]), np.ascontiguousarray(b.T[order]), totals)
        return totals
    if not by_numpy.all():
        x, y = (rows.compress(~by_numpy, axis=1) if by_numpy.any() else rows for rows in (a, b))
        cdist(x, y, _IN_SCIPY[kind], out=totals)
        if kind == UNEQUAL:  # SciPy gives the share, not the count.
            np.rint(totals * np.count_nonzero(~by_numpy), out=totals)
    for column in order[by_numpy[order]]:
        terms = np.fmax(term(kind, a[:, column, None], b[:, column].copy()), 0)
        (np.maximum if kind == LARGEST else np.add)(totals, terms, out=totals)
    return totals


def term(kind: int, x: Any, y: Any) -> Any:
    """For numbers and arrays alike. A gap gives NaN or zero."""
    step = np.abs(x - y)
    if kind == SQUARE:
        return step * step
    if kind == CUBE:
        return step * step * step
    if kind == RELATIVE:
        return step / (np.abs(x) + np.abs(y))
    if kind == UNEQUAL:
        return (step > 0) * 1.0
    return step


def load_kernels() -> None:
    """Each is compiled, or read from numba's cache, when it is first called."""
    from mds_core.support.compiling import callable_in_kernels, kernel

    callable_in_kernels(term)
    _kernels.update({kind: kernel(_adder(kind)) for kind in KINDS})


def _adder(kind: int) -> Adder:
    """To the compiler, `kind` is a constant, so the innermost loop has no branch and vectorizes across the objects."""

    def add_terms(rows: Floats, columns: Floats, totals: Floats) -> None:
        for i in range(len(rows)):
            sums = totals[i]
            for k in range(len(columns)):
                here, others = rows[i, k], columns[k]
                for j in range(len(sums)):
                    value = term(kind, here, others[j])
                    if kind == LARGEST:
                        sums[j] = value if value > sums[j] else sums[j]
                    else:
                        sums[j] += value if value > 0 else 0.0

    return add_terms
