"""Disparities and Kruskal's Stress-1, on flat arrays of known pairs. Nothing here waits for a compiler."""

import numpy as np
import scipy

from mds_core.support.arrays import Flags, Floats, Indices

# Dissimilarities closer than this share of the largest one are ties, since rounding must not order them.
TIE = 1e-12


def disparities(
    dissimilarities: Floats, distances: Floats, transformation: str, weights: Floats | None = None
) -> Floats:
    """d̂: the least-squares fit of the map's distances on the dissimilarities, within `transformation`."""
    if len(dissimilarities) == 0:
        return np.zeros(0)
    if transformation == "ordinal":
        order = _near_to_far(dissimilarities, distances)
        monotone, in_order = np.empty(len(order)), None if weights is None else weights[order]
        monotone[order] = scipy.optimize.isotonic_regression(distances[order], weights=in_order).x
        return monotone
    shape = dissimilarities / (float(dissimilarities.max()) or 1.0)
    if transformation != "interval":
        return shape * (dot(shape, distances, weights) / (dot(shape, shape, weights) or 1.0))
    shape -= np.average(shape, weights=weights)
    slope = dot(shape, distances, weights) / dot(shape, shape, weights) if np.ptp(shape) > TIE else 0.0
    # A falling line would praise a map that has near and far the wrong way round.
    return np.asarray(np.average(distances, weights=weights) + max(slope, 0.0) * shape)


def stress1(dissimilarities: Floats, distances: Floats, transformation: str, weights: Floats | None = None) -> float:
    """Kruskal's Stress-1, √(Σ(d − d̂)² / Σd²), with d the map's distances."""
    if not distances.any():
        return float(dissimilarities.any())
    distances = distances / distances.max()
    residuals = distances - disparities(dissimilarities, distances, transformation, weights)
    return float(np.sqrt(dot(residuals, residuals, weights) / dot(distances, distances, weights)))


def known_pairs(matrix: Floats, points: Floats) -> tuple[Floats, Floats, Flags]:
    """The dissimilarities and map distances of the known pairs of a square matrix, and which pairs those are."""
    dissimilarities, distances = (
        scipy.spatial.distance.squareform(matrix, checks=False),
        scipy.spatial.distance.pdist(points),
    )
    known = ~np.isnan(dissimilarities)
    return (dissimilarities, distances, known) if known.all() else (dissimilarities[known], distances[known], known)


def stress_of(matrix: Floats, points: Floats, transformation: str) -> float:
    """The Stress-1 of a map of a square matrix."""
    dissimilarities, distances, _ = known_pairs(matrix, points)
    return stress1(dissimilarities, distances, transformation)


def sammon_weights(dissimilarities: Floats) -> Floats:
    """1/δ, where a zero distance takes the largest finite weight."""
    least = dissimilarities.min(initial=np.inf, where=dissimilarities > TIE * dissimilarities.max())
    return np.asarray(1 / np.maximum(dissimilarities, least))


def rises_in(ascending: Floats) -> Flags:
    """Marks the first value, and each one that does not tie with the one before it."""
    return np.asarray(np.diff(ascending, prepend=-np.inf) > TIE * ascending[-1])


def dot(left: Floats, right: Floats, weights: Floats | None = None) -> float:
    """An inner product without BLAS, whose threads cost more than they save here and change the last digits."""
    return float(np.einsum("i,i", left, right) if weights is None else np.einsum("i,i,i", left, right, weights))


def _near_to_far(dissimilarities: Floats, distances: Floats) -> Indices:
    """The pairs in order of dissimilarity, and ties in the map's."""
    order = _ascending(dissimilarities)
    rises = rises_in(dissimilarities[order])
    tied = np.flatnonzero(~(rises & np.append(rises[1:], True)))
    pairs = order[tied]
    # One key, the run plus a fraction for the map's distance, sorts several times as fast as two.
    order[tied] = pairs[np.argsort(np.cumsum(rises[tied]) + distances[pairs] / (2 * distances.max() or 1.0))]
    return order


def _ascending(values: Floats) -> Indices:
    """`np.argsort`, in half the time for many values: a plain sort, with each one's position in its last bits."""
    bits = len(values).bit_length()
    keys = np.sort(values.astype(float).view(np.int64) >> bits << bits | np.arange(len(values)))
    nearly = keys & (2**bits - 1)
    # A stable sort is quick where little is out of order.
    return np.asarray(nearly[np.argsort(values[nearly], kind="stable")])
