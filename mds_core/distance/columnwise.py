"""The inner loop of most metrics: for each pair of rows, one term from each column that both have, added up.

A compiled kernel does every such sum, but loading the compiler takes longer than most maps do. So a short job goes
without: `is_worth_compiling` decides, from the job alone. Both ways add the columns with gaps last, and so give the
same digits.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, Literal, get_args

import numpy as np

from mds_core.support.arrays import Flags, Floats
from mds_core.support.parallel import CORES

Term = Literal["absolute", "square", "cube", "relative", "unequal", "largest"]
"""What a column gives. "largest" keeps the largest absolute difference instead of the sum."""
TERMS: tuple[Term, ...] = get_args(Term)
# A kernel knows a term by its position.
ABSOLUTE, SQUARE, CUBE, RELATIVE, UNEQUAL, LARGEST = range(len(TERMS))
_IN_SCIPY: dict[int, Any] = {
    ABSOLUTE: "cityblock",
    SQUARE: "sqeuclidean",
    RELATIVE: "canberra",
    UNEQUAL: "hamming",
    LARGEST: "chebyshev",
}
# A kernel wins back the time of loading it over this many terms of SciPy's, or a tenth as many of NumPy's.
WORTH_COMPILING, NUMPY_COST = 1.5e9 * CORES, 10

Kernel = Callable[[Floats, Floats, Floats, Floats], None]


def total(term: Term, a: Floats, b: Floats, weights: Floats | None = None, pairs: int = 0) -> Floats:
    """The weighted sum of the terms, from each row of `a` to each row of `b`, as part of a job of so many `pairs`."""
    kind = TERMS.index(term)
    has_gaps = np.isnan(np.einsum("ij->j", a) + np.einsum("ij->j", b))
    beyond_scipy = has_gaps | (kind not in _IN_SCIPY)
    order = np.argsort(has_gaps, kind="stable")
    if is_worth_compiling(pairs, beyond_scipy):
        return _compiled(kind, a, b, weights, order)
    return _uncompiled(kind, a, b, weights, order, beyond_scipy)


def is_worth_compiling(pairs: int, beyond_scipy: Flags) -> bool:
    """`beyond_scipy` marks the columns that would be left to NumPy."""
    return bool(pairs * np.where(beyond_scipy, NUMPY_COST, 1.0).sum() > WORTH_COMPILING)


def warm_up() -> None:
    """Compile each kernel, or load it from numba's cache, so that a long job need not."""
    for kind in range(len(TERMS)):
        _compiled(kind, np.ones((2, 2)), np.ones((2, 2)), None, np.arange(2))


def _compiled(kind: int, a: Floats, b: Floats, weights: Floats | None, order: np.ndarray) -> Floats:
    totals, factors = np.zeros((len(a), len(b))), np.ones(len(order)) if weights is None else weights[order]
    _kernel(kind)(np.ascontiguousarray(a[:, order]), np.ascontiguousarray(b.T[order]), factors, totals)
    return totals


def _uncompiled(
    kind: int, a: Floats, b: Floats, weights: Floats | None, order: np.ndarray, beyond_scipy: Flags
) -> Floats:
    """SciPy's `cdist` cannot skip a gap, so NumPy adds the columns that have any."""
    from scipy.spatial.distance import cdist  # A Euclidean map of a complete table needs no SciPy.

    totals, plain = np.zeros((len(a), len(b))), ~beyond_scipy
    if plain.any():
        x, y = (rows if plain.all() else rows.compress(plain, axis=1) for rows in (a, b))
        cdist(x, y, _IN_SCIPY[kind], out=totals, w=None if weights is None else weights[plain])
        if kind == UNEQUAL:  # SciPy gives the share, not the count.
            totals = np.rint(totals * plain.sum()) if weights is None else totals * weights[plain].sum()
    for column in order[beyond_scipy[order]]:
        terms = term_of(kind, a[:, column, None], b[:, column].copy())
        np.fmax(terms, 0, out=terms)
        if weights is not None:
            terms *= weights[column]
        (np.maximum if kind == LARGEST else np.add)(totals, terms, out=totals)
    return totals


def term_of(kind: int, x: Any, y: Any) -> Any:
    """One column's term, for numbers and arrays alike. A gap gives NaN or zero."""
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


@cache
def _kernel(kind: int) -> Kernel:
    """To the compiler, `kind` is a constant, so the innermost loop has no branch and vectorizes across the objects."""
    from mds_core.support.compiling import callable_in_kernels, kernel

    callable_in_kernels(term_of)

    def add_terms(rows: Floats, columns: Floats, weights: Floats, totals: Floats) -> None:
        for i in range(len(rows)):
            sums = totals[i]
            for k in range(len(columns)):
                here, others, weight = rows[i, k], columns[k], weights[k]
                for j in range(len(sums)):
                    value = term_of(kind, here, others[j]) * weight
                    if kind == LARGEST:
                        sums[j] = value if value > sums[j] else sums[j]
                    else:
                        sums[j] += value if value > 0 else 0.0

    return kernel(add_terms)
