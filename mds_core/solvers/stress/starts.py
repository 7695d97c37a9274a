"""The classical map from which a stress fit sets out. It may be rough, and is in the units of `Pairs`."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import squareform

from mds_core.solvers.classical.b_matrix import centred_product
from mds_core.solvers.classical.eigen import leading_eigenpairs
from mds_core.solvers.classical.scaling import classical
from mds_core.solvers.methods import METHODS
from mds_core.solvers.placement.classical import classical_placer
from mds_core.solvers.stress.kernels import Reals
from mds_core.solvers.stress.pairs import Pairs, lay_out
from mds_core.support.arrays import Floats, Indices
from mds_core.support.compiling import for_kernels, kernel
from mds_core.support.parallel import on_every_core

# Above this, LAPACK's full solver wakes threads that fight with those of the fits.
MOST_FOR_LAPACK = 25


def classical_start(pairs: Pairs, axes: int, tick: Callable[[], None]) -> Floats:
    """The classical map of complete data, from the flat pairs, which are quicker to read than the matrix."""
    if pairs.size <= MOST_FOR_LAPACK:
        return classical(squareform(pairs.dissimilarities), axes).points

    def times_squares(vector: Floats) -> tuple[Floats, float]:
        tick()
        product = np.zeros(pairs.size, pairs.dissimilarities.dtype)
        fourth_powers = _times_squares(pairs.dissimilarities, vector.astype(product.dtype), product)
        return product.astype(float), fourth_powers

    means, fourth_powers = times_squares(np.full(pairs.size, 1 / pairs.size))
    times_b, squared_norm = centred_product(lambda vector: times_squares(vector)[0], means, 2.0002 * fourth_powers)
    values, vectors = leading_eigenpairs(times_b, pairs.size, axes, squared_norm, tolerance=0.03)
    real = values > 10 * pairs.size**0.5 * np.finfo(pairs.dissimilarities.dtype).eps * values[0]
    return np.asarray(vectors[:, real] * np.sqrt(values[real]))


def start_across_gaps(matrix: Floats, pairs: Pairs, axes: int, tick: Callable[[], None]) -> Floats:
    """The classical map with a shortest path for each missing pair. Large data are placed around a few anchors."""
    anchors = np.sort(np.random.default_rng(0).permutation(pairs.size)[: 200 if pairs.size < 2000 else 50])
    rows, frozen = matrix[anchors], for_kernels(matrix)

    def fill(part: Floats) -> None:
        for row in part:
            tick()
            waiting = np.flatnonzero(np.isnan(row))
            row[waiting] = np.inf
            _shortest_paths(frozen, row, waiting)

    on_every_core(fill, np.array_split(rows, 1 if pairs.size < 300 else 8))
    rows /= pairs.unit
    anchor_matrix = np.minimum(rows[:, anchors], rows[:, anchors].T)
    if not anchor_matrix.any():
        return np.empty((pairs.size, 0))
    filled = lay_out(anchor_matrix, METHODS["ratio"])
    points = classical_start(filled, axes, tick) * filled.unit
    return points if len(anchors) == pairs.size else classical_placer(points, anchor_matrix)(rows.T)


@kernel
def _times_squares(dissimilarities: Reals, vector: Reals, out: Reals) -> float:
    """Add D⁽²⁾ × `vector` to `out`. Returns Σδ⁴."""
    size, total = len(vector), 0.0
    for i in range(size):
        row, later, on_later = dissimilarities[i * (2 * size - i - 1) // 2 :], vector[i + 1 :], out[i + 1 :]
        here, own, fourth_powers = vector[i], out[i], out[i] - out[i]
        for j in range(len(later)):
            square = row[j] * row[j]
            own += square * later[j]
            on_later[j] += square * here
            fourth_powers += square * square
        out[i] = own
        total += fourth_powers
    return total


@kernel
def _shortest_paths(matrix: Floats, reach: Floats, waiting: Indices) -> None:
    """Dijkstra's search over the objects that are `waiting`. A comparison with a missing pair is false."""
    for target in waiting:
        row, least = matrix[target], np.inf
        for via in range(len(row)):
            if reach[via] + row[via] < least:
                least = reach[via] + row[via]
        reach[target] = least
    for done in range(len(waiting)):
        nearest = done
        for other in range(done, len(waiting)):
            if reach[waiting[other]] < reach[waiting[nearest]]:
                nearest = other
        via = waiting[nearest]
        waiting[nearest] = waiting[done]
        for target in waiting[done + 1 :]:
            if reach[via] + matrix[via, target] < reach[target]:
                reach[target] = reach[via] + matrix[via, target]
