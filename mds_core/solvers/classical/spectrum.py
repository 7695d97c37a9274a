"""All the eigenvalues of B, or an estimate of their sums where all would take too long."""

from dataclasses import dataclass

import numpy as np
import scipy

from mds_core.distance.space import Space
from mds_core.distance.standardize import moments
from mds_core.solvers.classical.b_matrix import b_matrix
from mds_core.solvers.classical.scaling import ZERO, classical, gram
from mds_core.solvers.classical.weighted import eigenvalue_shift, weighted_b
from mds_core.solvers.placement.landmarks import landmarks_of
from mds_core.solvers.solution import Solution
from mds_core.support.arrays import Floats

EXACT_SPECTRUM_LIMIT = 2000
PROBES, STEPS, LEADING = 24, 60, 20
# From one doubling of the objects to the next, the gain in the negative sum changes by a factor. That is at most the
# first of these, and itself shrinks by the second: about what Bray-Curtis, Manhattan and Chebyshev distances show.
MOST_GROWTH, LEVELLING = 1.3, 0.9


@dataclass(frozen=True, eq=False, repr=False)
class Spectrum:
    """The eigenvalues of B, and the sums of the positive and of the negative ones."""

    eigenvalues: Floats
    """Largest first. Where `is_estimate` is set, only the leading ones."""
    positive_sum: float
    negative_sum: float
    is_estimate: bool = False

    def __repr__(self) -> str:
        sums = f"positive sum {self.positive_sum:.6g}, negative sum {self.negative_sum:.6g}"
        return f"<Spectrum: {len(self.eigenvalues):,} eigenvalues; {sums}{' (estimated)' if self.is_estimate else ''}>"

    @property
    def negative_share(self) -> float:
        """How large the negative eigenvalues are beside the positive ones."""
        return abs(self.negative_sum) / self.positive_sum


def spectrum_of(space: Space, solution: Solution, correction: str) -> Spectrum:
    """The spectrum of the space that `solution` maps."""
    if space.points is not None:
        return _of_points(space.points)
    if comes_from_landmarks(space, solution):
        return _from_landmarks(space, solution, correction)
    space.require_every_pair("B")
    return _of_matrix(space.matrix(), correction, solution.constant)


def comes_from_landmarks(space: Space, solution: Solution) -> bool:
    """Whether the spectrum is estimated from landmarks, and from the map's own eigenvalues if it has any."""
    return space.points is None and (solution.landmarks is not None or len(space) > space.exact_limit)


def _from_landmarks(space: Space, solution: Solution, correction: str) -> Spectrum:
    landmarks, constant = landmarks_of(space, solution), solution.constant
    space.take(landmarks.rows).require_every_pair("B")
    matrix = space.between(landmarks.rows, landmarks.rows)
    found = _exact(np.linalg.eigvalsh(weighted_b(matrix, landmarks.weights, correction, constant)))
    shift, bulk = eigenvalue_shift(correction, constant), np.flatnonzero(landmarks.in_bulk)
    leading = found.eigenvalues[:LEADING] + shift
    trace = found.positive_sum + found.negative_sum + shift * (len(space) - 1)
    if (known := solution.eigenvalues) is not None:
        trace += known.sum() - leading[: len(known)].sum()
        leading = np.append(known, np.minimum(leading[len(known) :], known[-1]))
    negative = 0.0 if constant else found.negative_sum + _unseen_negative_sum(matrix[np.ix_(bulk, bulk)], len(space))
    return Spectrum(leading, float(trace - negative), float(negative), is_estimate=True)


def _unseen_negative_sum(sample: Floats, objects: int) -> float:
    """The part of the negative sum of so many objects that a sample's matrix does not show.

    Small eigenvalues of opposite signs cancel in a sample, so the negative sum per object grows with each doubling of
    the objects. The gains from quarters to halves to the whole sample are carried on, and taken to level off.
    """
    order = np.random.default_rng(0).permutation(len(sample))

    def per_object(parts: int) -> float:
        blocks = (sample[np.ix_(rows, rows)] for rows in np.array_split(order, parts))
        return sum(_exact(np.linalg.eigvalsh(b_matrix(block))).negative_sum for block in blocks) / len(sample)

    earlier, latest = np.minimum(np.diff([per_object(4), per_object(2), per_object(1)]), 0)
    growth = min(latest / earlier, MOST_GROWTH) if earlier else 1.0
    doublings = np.log2(objects / len(sample))
    steps = np.arange(np.ceil(doublings))
    gains = latest * np.cumprod(growth * LEVELLING ** (steps + 1))
    return float(objects * gains @ np.minimum(doublings - steps, 1))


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
