"""Disparities and Kruskal's Stress-1, on flat arrays of known pairs. Nothing here waits for a compiler."""

import numpy as np
import scipy

from mds_core.support.arrays import Flags, Floats, Indices

# Distances closer than this share of the largest one are ties, since rounding must not order them.
TIE = 1e-12


def disparities(given: Floats, drawn: Floats, method: str) -> Floats:
    """d̂: the least-squares fit of the map's distances on the given ones, by the curve that `method` allows."""
    if len(given) == 0:
        return np.zeros(0)
    if method == "ordinal":
        order = _near_to_far(given, drawn)
        fitted = np.empty(len(given))
        fitted[order] = scipy.optimize.isotonic_regression(drawn[order]).x
        return fitted
    largest = float(given.max()) or 1.0
    shape = given / largest
    if method != "interval":
        return shape * (dot(shape, drawn) / (dot(shape, shape) or 1.0))
    shape -= shape.mean()
    slope = dot(shape, drawn) / dot(shape, shape) if np.ptp(shape) > TIE else 0.0
    # A falling line would praise a map that has near and far the wrong way round.
    return np.asarray(drawn.mean() + max(slope, 0.0) * shape)


def stress1(given: Floats, drawn: Floats, method: str) -> float:
    """√(Σ(d − d̂)² / Σd²), with d the map's distances."""
    if not drawn.any():
        return float(given.any())
    drawn = drawn / drawn.max()
    residuals = drawn - disparities(given, drawn, method)
    return float(np.sqrt(dot(residuals, residuals) / dot(drawn, drawn)))


def known_pairs(distances: Floats, points: Floats) -> tuple[Floats, Floats, Flags]:
    """From a square matrix and its map: the given and drawn distances of the known pairs, and which pairs those are."""
    given, drawn = scipy.spatial.distance.squareform(distances, checks=False), scipy.spatial.distance.pdist(points)
    known = ~np.isnan(given)
    return (given, drawn, known) if known.all() else (given[known], drawn[known], known)


def stress_of(distances: Floats, points: Floats, method: str) -> float:
    given, drawn, _ = known_pairs(distances, points)
    return stress1(given, drawn, method)


def sammon_weights(given: Floats) -> Floats:
    """1/δ, where a zero distance takes the largest finite weight."""
    least = given.min(initial=np.inf, where=given > TIE * given.max())
    return np.asarray(1 / np.maximum(given, least))


def rises_in(ascending: Floats) -> Flags:
    """Marks the first value, and each one that does not tie with the one before it."""
    return np.asarray(np.diff(ascending, prepend=-np.inf) > TIE * ascending[-1])


def dot(left: Floats, right: Floats) -> float:
    """An inner product without BLAS, whose threads cost more than they save here and change the last digits."""
    return float(np.einsum("i,i", left, right))


def _near_to_far(given: Floats, drawn: Floats) -> Indices:
    """The pairs in the given order, and ties in the map's."""
    order = np.argsort(given)
    rises = rises_in(given[order])
    tied = np.flatnonzero(~(rises & np.append(rises[1:], True)))
    pairs = order[tied]
    # One key, the run plus a fraction for the map's distance, sorts several times as fast as two.
    order[tied] = pairs[np.argsort(np.cumsum(rises[tied]) + drawn[pairs] / (2 * drawn.max() or 1.0))]
    return order
