"""The algebraically largest eigenpairs of a symmetric matrix that is known only by its products."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from mds_core.support.arrays import Floats

Product = Callable[[Floats], Floats]

# Rounding, relative to the largest eigenvalue.
ROUNDING = 1e-13


def leading_eigenpairs(
    multiply: Product,
    size: int,
    wanted: int,
    squared_norm: float = np.inf,
    tolerance: float = 1e-9,
    guess: Floats | None = None,
) -> tuple[Floats, Floats]:
    """Eigenvalues, largest first, and their vectors as columns. `squared_norm` is Frobenius's, where it is known.

    A `guess` that is rich in the wanted eigenvectors saves a few products.

    One Lanczos run sees a repeated eigenvalue only once. A copy that it missed is orthogonal to all that it saw, and
    so is bounded by the part of the norm that the run left unexplained. Where that bound does not settle it, further
    runs look beyond the vectors found, until one finds nothing larger.
    """
    rng = np.random.default_rng(0)
    start = rng.standard_normal(size)
    if guess is not None:
        # Enough of the random start stays for any eigenvector that the guess lacks to show in the residuals.
        start = guess / (_norm(guess) or 1) + start * (1e5 * tolerance / _norm(start))
    values, vectors, explained = _lanczos(multiply, start, np.empty((0, size)), wanted, tolerance)
    floor = ROUNDING * np.sqrt(explained)
    largest_missed = np.sqrt(max(squared_norm - explained, 0) + ROUNDING * explained)
    while len(values) < size - 1:
        # Only a copy of an eigenvalue that beats the last wanted one would change the answer.
        bar = max(values[wanted - 1], 0) + floor if len(values) >= wanted else floor
        if not (rivals := values[values > bar]).size or largest_missed < rivals[-1]:
            break
        value, vector, _ = _lanczos(
            multiply, rng.standard_normal(size), vectors, 1, tolerance, below=rivals[-1] - floor
        )
        if value[0] <= bar:
            break
        order = np.argsort(-np.append(values, value), kind="stable")
        values, vectors = np.append(values, value)[order], np.vstack([vectors, vector])[order]
    return values[:wanted], vectors[:wanted].T


def _lanczos(
    multiply: Product, start: Any, known: Floats, wanted: int, tolerance: float, below: float = -np.inf
) -> tuple[Floats, Floats, float]:
    """The leading Ritz pairs beyond the rows of `known`, and the squared norm that the run explained.

    The run ends early once its leading value has settled under `below`.
    """
    first, size = known.shape
    basis = np.empty((first + 32, size))
    basis[:first] = known
    vector = _orthogonalized(known, start)
    length, explained = _norm(vector), 0.0
    diagonal: list[float] = []
    off_diagonal: list[float] = []
    for steps in range(1, size - first + 1):
        if first + steps > len(basis):
            basis = np.vstack([basis, np.empty_like(basis)])
        newest = np.divide(vector, length, out=basis[first + steps - 1])
        vector = multiply(newest)
        diagonal.append(scipy.linalg.blas.ddot(newest, vector))
        vector = _orthogonalized(basis[: first + steps], vector)
        length = _norm(vector)
        explained += diagonal[-1] ** 2 + sum(off_diagonal[-1:]) ** 2 + length**2
        floor = ROUNDING * max(explained**0.5, below)
        is_exhausted = length <= floor or first + steps == size
        # Looking costs the cube of the steps, so a long run looks less often.
        if is_exhausted or (steps > 2 * wanted and steps % (steps // 25 + 1) == 0):
            values, ritz_vectors, _ = scipy.linalg.lapack.dstev(diagonal, off_diagonal or [0.0])
            values, ritz_vectors = values[::-1][: wanted + 1], ritz_vectors[:, ::-1][:, :wanted]
            if is_exhausted:
                break
            # A vector's error is its residual over the gap to the nearest other eigenvalue.
            residuals, gaps = length * np.abs(ritz_vectors[-1]), values[:-1] - values[1:]
            gaps[1:] = np.minimum(gaps[1:], gaps[:-1])
            has_converged = (residuals <= np.maximum(tolerance * gaps, floor)).all()
            if has_converged or (steps > 10 and residuals[0] < 1e-3 * (below - values[0])):
                break
        off_diagonal.append(length)
    return values[:wanted], np.einsum("sk,sn->kn", ritz_vectors, basis[first : first + len(diagonal)]), explained


def _orthogonalized(basis: Floats, vector: Floats) -> Floats:
    """The part of `vector` that is orthogonal to the rows of `basis`. Twice is enough to undo rounding."""
    # SciPy's BLAS, like the products: NumPy has its own, and the two sets of threads would fight for the cores.
    dgemv = scipy.linalg.blas.dgemv
    for _ in range(2 if len(basis) else 0):
        vector = dgemv(-1.0, basis.T, dgemv(1.0, basis.T, vector, trans=1), beta=1.0, y=vector)
    return vector


def _norm(vector: Floats) -> float:
    return float(scipy.linalg.blas.dnrm2(vector))
