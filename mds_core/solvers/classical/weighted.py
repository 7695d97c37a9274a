"""Classical MDS of landmarks that each stand for some number of objects, as if each were repeated so often."""

import numpy as np
import scipy

from mds_core.solvers.classical.b_matrix import cailliez_constant, corrected_squares, double_centred
from mds_core.solvers.classical.eigen import leading_eigenpairs
from mds_core.solvers.classical.scaling import ZERO
from mds_core.solvers.solution import Solution
from mds_core.support.arrays import Floats


def weighted_classical(matrix: Floats, weights: Floats, dimensions: int, correction: str) -> Solution:
    """The landmarks' places on the map of all the objects, with that map's eigenvalues and constant."""
    constant = _constant(matrix, weights, correction)
    b, size = weighted_b(matrix, weights, correction, constant), len(matrix)
    values, vectors = leading_eigenpairs(
        lambda vector: np.vecdot(b, vector), size, min(dimensions, size), float(np.einsum("ij,ij", b, b))
    )
    is_axis = values > max(ZERO * values[0], 0)
    values, vectors = values[is_axis] + eigenvalue_shift(correction, constant), vectors[:, is_axis]
    return Solution(vectors * np.sqrt(values / weights[:, None]), values, constant)


def weighted_b(matrix: Floats, weights: Floats, correction: str = "none", constant: float = 0.0) -> Floats:
    """W^½ B W^½, which has the eigenvalues of all the objects' B, less the `eigenvalue_shift`."""
    roots = np.sqrt(weights)
    return np.asarray(double_centred(corrected_squares(matrix, correction, constant), weights) * roots * roots[:, None])


def eigenvalue_shift(correction: str, constant: float) -> float:
    """What every eigenvalue gains because a correction spares the diagonal."""
    return float(corrected_squares(np.zeros(1), correction, constant)[0] / 2)


def _constant(matrix: Floats, weights: Floats, correction: str) -> float:
    """The smallest constant that would make the dissimilarities of all the objects Euclidean."""
    if correction == "none":
        return 0.0

    def lowest_at(added: float) -> tuple[float, Floats]:
        values, vectors = scipy.linalg.eigh(weighted_b(matrix, weights, "cailliez", added), subset_by_index=(0, 0))
        return float(values[0]) + eigenvalue_shift("cailliez", added), vectors[:, 0] * np.sqrt(weights)

    first, rounding = lowest_at(0.0), 1e-11 * weights.sum() * matrix.mean() ** 2
    if correction == "lingoes":
        return -first[0] if first[0] < -rounding else 0.0
    return cailliez_constant(first, lowest_at, matrix, rounding)
