"""Classical MDS: B = VΛVᵀ and X = VΛ^½, from distances or straight from Euclidean points."""

from itertools import pairwise

import numpy as np
import scipy

from mds_core.distance.standardize import moments, row_blocks
from mds_core.solvers.classical.b_matrix import DENSE_LIMIT, b_matrix, b_product, correction_constant
from mds_core.solvers.classical.eigen import Product, leading_eigenpairs
from mds_core.solvers.solution import Solution, fix_signs
from mds_core.support.arrays import Floats
from mds_core.support.parallel import Progress, on_every_core, silent

# An eigenvalue under this share of the largest is rounding, and gives no axis.
ZERO = 1e-12
# Up to here, the p × p Gram matrix is quicker than repeated passes over the table.
GRAM_LIMIT = 500
GUESS_OBJECTS = 64


def classical(
    dissimilarities: Floats,
    dimensions: int,
    correction: str = "none",
    tolerance: float = 5e-9,
    progress: Progress = silent,
) -> Solution:
    """The classical map of a matrix (Torgerson 1952). Fewer axes come back where fewer eigenvalues are positive.

    Args:
        dissimilarities: Square and complete.
        dimensions: The most axes.
        correction: A name in `CORRECTIONS`.
        tolerance: The relative error allowed in the eigenvectors of a large matrix.
        progress: Told of the work as it goes.
    """
    constant = correction_constant(dissimilarities, correction)
    if len(dissimilarities) <= DENSE_LIMIT:
        values, vectors = _descending(b_matrix(dissimilarities, correction, constant))
    else:
        multiply, squared_norm = b_product(dissimilarities, correction, constant)
        values, vectors = leading_eigenpairs(
            _watched(multiply, progress),
            len(dissimilarities),
            dimensions,
            squared_norm,
            tolerance,
            _guess(dissimilarities, dimensions),
        )
    values = _axes(values, dimensions)
    return _solution(vectors[:, : len(values)] * np.sqrt(values), values, dimensions, constant)


def classical_from_points(
    points: Floats, dimensions: int, is_centred: bool = False, progress: Progress = silent
) -> Solution:
    """The classical map of Euclidean points. B is ZZᵀ for the centred points Z, so no n × n matrix is needed."""
    size, width = points.shape
    centre = None if is_centred else moments(points).mean
    if width <= min(size, GRAM_LIMIT):
        values, directions = _descending(gram(points, centre))
        values = _axes(values, dimensions)
        rotation = np.ascontiguousarray(directions[:, : len(values)])
        scores = np.empty((size, len(values)), order="F")

        def project(rows: slice) -> None:
            scores[rows] = _centred(points[rows], centre) @ rotation

        on_every_core(project, row_blocks(points))
        return _solution(scores, values, dimensions)

    z = _centred(points, centre)
    # BLAS takes columns; whichever of Z and its transpose is stored that way spares a copy.
    stored, flipped = (z, 0) if z.flags.f_contiguous else (np.ascontiguousarray(z).T, 1)
    dgemv = scipy.linalg.blas.dgemv

    def multiply(vector: Floats) -> Floats:
        return np.asarray(dgemv(1.0, stored, dgemv(1.0, stored, vector, trans=1 - flipped), trans=flipped))

    values, vectors = leading_eigenpairs(_watched(multiply, progress), size, min(dimensions, size - 1))
    values = _axes(values, dimensions)
    return _solution(vectors[:, : len(values)] * np.sqrt(values), values, dimensions)


def gram(points: Floats, centre: Floats | None) -> Floats:
    """ZᵀZ, which has the nonzero eigenvalues of B."""
    if points.shape[1] > 40:
        # BLAS spreads a product of this width over the cores itself.
        z = _centred(points, centre)
        return z.T @ z

    def part(rows: slice) -> Floats:
        z = _centred(points[rows], centre)
        # `@` keeps the GIL when its result is this small.
        return np.asarray(np.dot(z.T, z))

    return np.asarray(np.sum(on_every_core(part, row_blocks(points)), axis=0))


def _guess(dissimilarities: Floats, dimensions: int) -> Floats:
    """The sum of the leading axes of a small sample, carried over to all the objects (Nyström's extension)."""
    rows = np.linspace(0, len(dissimilarities) - 1, GUESS_OBJECTS).astype(int)
    strip = dissimilarities[rows]
    values, vectors = scipy.linalg.eigh(
        b_matrix(strip[:, rows]), subset_by_index=(GUESS_OBJECTS - dimensions, GUESS_OBJECTS - 1)
    )
    weights = (vectors / np.where(values > ZERO * abs(values[-1]), values, np.inf)).sum(axis=1)
    guess = np.einsum("i,ij,ij->j", weights, strip, strip)
    return np.asarray(guess - guess.mean())


def _centred(points: Floats, centre: Floats | None) -> Floats:
    return points if centre is None else points - centre


def _watched(multiply: Product, progress: Progress) -> Product:
    steps = 0

    def watched(vector: Floats) -> Floats:
        nonlocal steps
        steps += 1
        # How many steps are needed is not known beforehand.
        progress(steps / (steps + 20), "Finding the axes")
        return multiply(vector)

    return watched


def _descending(matrix: Floats) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eigh(matrix)
    return values[::-1], vectors[:, ::-1]


def _axes(values: Floats, dimensions: int) -> Floats:
    """The positive eigenvalues that are wanted, and any others that equal the last of them."""
    values = values[values > max(ZERO * values[0], 0)]
    return values[values >= values[:dimensions][-1] * (1 - 1e-9)] if len(values) else values


def _solution(points: Floats, values: Floats, dimensions: int, constant: float = 0.0) -> Solution:
    """The map in its one orientation. Axes with equal eigenvalues are laid along the steps from the first object."""
    edges = [0, *(np.flatnonzero(values[1:] < values[:-1] * (1 - 1e-9)) + 1), len(values)]
    for start, stop in pairwise(edges):
        if stop - start > 1:
            points[:, start:stop] = _along_first_steps(points[:, start:stop])
    points = points if len(values) <= dimensions else points[:, :dimensions].copy()
    return Solution(fix_signs(points), values[:dimensions], constant)


def _along_first_steps(points: Floats) -> Floats:
    directions = np.empty((0, points.shape[1]))
    negligible = 1e-6 * np.abs(points).max()
    for point in points:
        step = point - points[0]
        step -= directions.T @ (directions @ step)
        if (length := np.linalg.norm(step)) > negligible:
            directions = np.vstack([directions, step / length])
            if len(directions) == points.shape[1]:
                break
    return np.asarray(points @ np.linalg.qr(directions.T, mode="complete")[0])
