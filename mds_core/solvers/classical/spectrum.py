"""All the eigenvalues of B, or an estimate of their sums where all would take too long."""

from dataclasses import dataclass

import numpy as np
import scipy

from mds_core.distance.space import Space
from mds_core.distance.standardize import moments
from mds_core.solvers.classical.b_matrix import b_matrix
from mds_core.solvers.classical.scaling import ZERO, classical, gram
from mds_core.solvers.solution import Solution
from mds_core.support.arrays import Floats

EXACT_SPECTRUM_LIMIT = 2000
PROBES, STEPS, LEADING = 24, 60, 20


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The eigenvalues of B, and the sums of the positive and of the negative ones."""

    eigenvalues: Floats
    """Largest first. Where `is_estimate` is set, only the leading ones."""
    positive_sum: float
    negative_sum: float
    is_estimate: bool = False

    @property
    def negative_share(self) -> float:
        """How large the negative eigenvalues are beside the positive ones."""
        return abs(self.negative_sum) / self.positive_sum


def spectrum_of(space: Space, solution: Solution, correction: str) -> Spectrum:
    """Where landmarks were fitted, theirs is scaled up to all the objects."""
    if space.points is not None:
        return _of_points(space.points)
    fitted = space if solution.landmarks is None else space.take(solution.landmarks)
    fitted.require_every_pair("B")
    found = _of_matrix(fitted.matrix(), correction, solution.constant)
    if fitted is space:
        return found
    growth = len(space) / len(fitted)
    leading = found.eigenvalues[:LEADING] * growth
    return Spectrum(leading, found.positive_sum * growth, found.negative_sum * growth, is_estimate=True)


def _of_points(points: Floats) -> Spectrum:
    """The nonzero eigenvalues of a Euclidean table, which are at most as many as its columns."""
    centre = moments(points).mean
    if points.shape[1] <= len(points):
        return _exact(np.linalg.eigvalsh(gram(points, centre)))
    return _exact(np.linalg.svd(points - centre, compute_uv=False)[::-1] ** 2)


def _of_matrix(dissimilarities: Floats, correction: str, constant: float) -> Spectrum:
    if len(dissimilarities) <= EXACT_SPECTRUM_LIMIT:
        return _exact(np.linalg.eigvalsh(b_matrix(dissimilarities, correction, constant)))
    leading = classical(dissimilarities, LEADING, correction, tolerance=1e-4).eigenvalues
    assert leading is not None
    b = b_matrix(dissimilarities, correction, constant)
    negative = 0.0 if constant else _negative_sum(b)
    return Spectrum(leading, max(float(b.trace()) - negative, float(leading.sum())), negative, is_estimate=True)


def _exact(ascending: np.ndarray) -> Spectrum:
    values = np.where(np.abs(ascending) > ZERO * ascending[-1], ascending, 0.0)[::-1]
    return Spectrum(values, float(values[values > 0].sum()), float(values[values < 0].sum()))


def _negative_sum(b: Floats) -> float:
    """The sum of the negative eigenvalues, by stochastic Lanczos quadrature (Ubaru, Chen and Saad 2017)."""
    size = len(b)
    probes = np.random.default_rng(0).choice([-1.0, 1.0], (PROBES, size)) / np.sqrt(size)
    previous, diagonal, off_diagonal = np.zeros_like(probes), np.zeros((STEPS, PROBES, 1)), np.zeros((STEPS, PROBES, 1))
    for step in range(STEPS):
        product = probes @ b - off_diagonal[step - 1] * previous
        diagonal[step] = (product * probes).sum(axis=1, keepdims=True)
        product -= diagonal[step] * probes
        off_diagonal[step] = np.linalg.norm(product, axis=1, keepdims=True)
        previous, probes = probes, product / np.maximum(off_diagonal[step], np.finfo(float).tiny)
    total = 0.0
    for probe in range(PROBES):
        nodes, rotation = scipy.linalg.eigh_tridiagonal(
            diagonal[:, probe, 0], off_diagonal[:-1, probe, 0], lapack_driver="stev"
        )
        total += rotation[0] ** 2 @ np.where(nodes < -ZERO * nodes[-1], nodes, 0)
    return float(size * total / PROBES)
