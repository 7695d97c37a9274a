"""B = −½ H D⁽²⁾ H, in full or as a product, and the constants that rid it of negative eigenvalues."""

from collections.abc import Callable

import numpy as np
import scipy

from mds_core.solvers.classical.eigen import Product, leading_eigenpairs
from mds_core.support.arrays import Floats
from mds_core.support.parallel import on_every_core, spans

# Up to here a full eigendecomposition is as quick as an iterative one.
DENSE_LIMIT = 150


def corrected_squares(dissimilarities: Floats, correction: str, constant: float) -> Floats:
    """The squares of the corrected distances between objects that are not the same one."""
    return (dissimilarities + constant) ** 2 if correction == "cailliez" else dissimilarities**2 + 2 * constant


def b_matrix(dissimilarities: Floats, correction: str = "none", constant: float = 0.0) -> Floats:
    """B of a complete square matrix, after a correction by `constant`."""
    squares = corrected_squares(dissimilarities, correction, constant)
    np.fill_diagonal(squares, 0)
    return double_centred(squares, np.ones(len(squares)))


def double_centred(squares: Floats, weights: Floats) -> Floats:
    """B from D⁽²⁾, in place. A row that stands for a block of objects has their number as its weight."""
    means = squares @ weights / weights.sum()
    squares -= means
    squares -= means[:, None] - means @ weights / weights.sum()
    squares *= -0.5
    return squares


def b_product(dissimilarities: Floats, correction: str = "none", constant: float = 0.0) -> tuple[Product, float]:
    """v ↦ Bv and the squared norm of B. Memory sets the pace, so only one triangle is ever written or read."""
    size = len(dissimilarities)
    squares = np.empty((size, size))

    def fill(rows: slice) -> float:
        block, strip = dissimilarities[rows, rows.start :], squares[rows, rows.start :]
        if constant:
            strip[:] = corrected_squares(block, correction, constant)
            np.fill_diagonal(strip, 0)
        else:
            np.square(block, out=strip)
        corner = strip[:, : len(strip)]
        return float(2 * np.vecdot(strip, strip).sum() - np.vecdot(corner, corner).sum())

    def times_squares(vector: Floats) -> Floats:
        return np.asarray(scipy.linalg.blas.dsymv(1.0, squares.T, vector, lower=1))

    fourth_powers = sum(on_every_core(fill, spans(size, 2**18 // size)))
    return centred_product(times_squares, times_squares(np.full(size, 1 / size)), fourth_powers * (1 + 1e-12))


def centred_product(times_squares: Product, means: Floats, fourth_powers: float) -> tuple[Product, float]:
    """v ↦ Bv and the squared norm of B, from v ↦ D⁽²⁾v, the means of D⁽²⁾'s rows and its own squared norm.

    The solver needs an upper bound, and the subtraction cancels: round `fourth_powers` up.
    """

    def times_b(vector: Floats) -> Floats:
        product = times_squares(vector - vector.sum() / len(vector))
        return np.asarray(-0.5 * (product - product.sum() / len(vector)))

    return times_b, float(fourth_powers - 2 * len(means) * np.square(means).sum() + means.sum() ** 2) / 4


def correction_constant(dissimilarities: Floats, correction: str) -> float:
    """The smallest constant that makes the distances Euclidean."""
    if correction == "none":
        return 0.0
    rounding = 1e-11 * len(dissimilarities) * dissimilarities.mean() ** 2
    lowest, vector = _lowest_eigenpair(dissimilarities, 0.0)
    if correction == "lingoes":
        return -lowest if lowest < -rounding else 0.0
    return cailliez_constant(
        (lowest, vector), lambda added: _lowest_eigenpair(dissimilarities, added), dissimilarities, rounding
    )


def cailliez_constant(
    first: tuple[float, Floats], lowest_at: Callable[[float], tuple[float, Floats]], matrix: Floats, rounding: float
) -> float:
    """Cailliez's (1983) constant, from B's `first` lowest eigenpair and a function that gives it after any addition.

    With c added, v'Bv grows as a parabola in c. Its root for the lowest eigenvector never overshoots the constant and
    closes on it quadratically, which avoids the textbook's unsymmetric 2n × 2n eigenproblem.
    """
    constant, (lowest, vector) = 0.0, first
    while lowest < -rounding:
        slope = constant - float(vector @ matrix @ vector)
        constant += np.sqrt(slope**2 - 2 * lowest) - slope
        lowest, vector = lowest_at(constant)
    return float(constant)


def _lowest_eigenpair(dissimilarities: Floats, added: float) -> tuple[float, Floats]:
    if len(dissimilarities) <= DENSE_LIMIT:
        values, vectors = scipy.linalg.eigh(b_matrix(dissimilarities, "cailliez", added), subset_by_index=(0, 0))
        return float(values[0]), vectors[:, 0]
    multiply, _ = b_product(dissimilarities, "cailliez", added)
    values, vectors = leading_eigenpairs(lambda vector: -multiply(vector), len(dissimilarities), 1, tolerance=1e-5)
    # An eigenvalue near zero mixes with the zero that B has for a constant vector, which no correction moves.
    centred = vectors[:, 0] - vectors[:, 0].mean()
    squared_norm = float(centred @ centred)
    return (
        (-float(values[0]) / squared_norm, centred / np.sqrt(squared_norm)) if squared_norm > 1e-6 else (0.0, centred)
    )
