"""The dissimilarities of a stress fit, laid out once for all its starts."""

from dataclasses import dataclass

import numpy as np

from mds_core.solvers.methods import Method
from mds_core.solvers.stress import kernels
from mds_core.solvers.stress.cells import Cells, cells_of
from mds_core.solvers.stress.disparities import rises_in, sammon_weights
from mds_core.solvers.stress.kernels import Reals
from mds_core.support.arrays import Floats, Indices
from mds_core.support.compiling import for_kernels, kernel
from mds_core.support.parallel import on_every_core, spans

# Above this many objects, a fit runs in single precision, and an ordinal one sorts its pairs into cells.
SMALL = 150
_TRANSFORMATIONS = {"ratio": kernels.RATIO, "interval": kernels.INTERVAL, "ordinal": kernels.ORDINAL}


@dataclass(frozen=True, eq=False)
class Pairs:
    """The dissimilarities in the order of `pdist`, with their weights and the sums that each evaluation needs."""

    size: int
    transformation: int
    unit: float
    """What the dissimilarities were divided by."""
    dissimilarities: Reals
    """Zero for a missing pair."""
    weights: Reals
    """Empty where all are 1."""
    known: int
    mean: float
    spread: float
    """Σ(δ − mean)²."""
    norm: float
    """Σwδ²."""
    parents: Indices
    factors: Floats
    """With `parents`, the `tree_preconditioner`."""
    order: Indices
    """For a small ordinal fit, the known pairs from near to far."""
    ties: Indices
    """Where each run of ties in `order` starts and stops."""
    cells: Cells | None

    @property
    def moments(self) -> kernels.Moments:
        return self.mean, self.spread, self.known, self.norm

    @property
    def typical(self) -> float:
        """The root mean square of the dissimilarities."""
        return float(np.sqrt(self.mean**2 + self.spread / self.known))


def lay_out(matrix: Floats, method: Method) -> Pairs:
    """The pairs of a square matrix, in which NaN marks a missing one, as `method` needs them."""
    size, matrix = len(matrix), for_kernels(matrix)
    dissimilarities = np.empty(size * (size - 1) // 2, dtype=float if size <= SMALL else np.float32)
    # Any distance of the right order will do, and the first row spares a pass over all of them.
    unit = float(np.fmax.reduce(matrix[0])) or float(np.nanmax(matrix)) or 1.0
    known, total, squares = _copy(matrix, unit, dissimilarities)
    if not squares <= 1e6 * known:
        unit = float(np.nanmax(matrix))
        known, total, squares = _copy(matrix, unit, dissimilarities)
    mean = total / max(known, 1)
    spread = squares - total * mean if squares - total * mean > 1e-13 * squares else 0.0

    order, ties, cells = np.empty(0, np.intp), np.empty((0, 2), np.intp), None
    if method.transformation == "ordinal" and total and size <= SMALL:
        order = np.argsort(dissimilarities, kind="stable")[:known]
        edges = np.append(np.flatnonzero(rises_in(dissimilarities[order])), known)
        ties = np.column_stack([edges[:-1], edges[1:]])[np.diff(edges) > 1]
    elif method.transformation == "ordinal" and total:
        exact = np.empty(len(dissimilarities))
        _copy(matrix, unit, exact)
        cells = cells_of(exact, known)

    weights, norm = dissimilarities[:0], squares
    if known < len(dissimilarities) or method.has_sammon_weights:
        missing = np.isnan(dissimilarities)
        dissimilarities[missing] = 0
        weights = (
            sammon_weights(dissimilarities) if method.has_sammon_weights and total else np.ones_like(dissimilarities)
        )
        weights[missing] = 0
        norm = total if method.has_sammon_weights else squares
    parents, factors = tree_preconditioner(size, weights, 1 / mean if method.has_sammon_weights and total else 1.0)
    transformation = _TRANSFORMATIONS[method.transformation]
    return Pairs(
        size,
        transformation,
        unit,
        dissimilarities,
        weights,
        known,
        mean,
        spread,
        norm,
        parents,
        factors,
        order,
        ties,
        cells,
    )


def tree_preconditioner(size: int, weights: Reals, usual: float) -> tuple[Indices, Floats]:
    """A preconditioner: each object's total weight, which with even weights makes the first move Guttman's transform.

    Sammon's weights tie near-duplicates together, and such an object could then hardly move alone. So weight beyond a
    cap goes to a link from each object to its heaviest earlier partner, and this tree's Laplacian is solved exactly.
    Returned factored: the parents, one over each pivot, and each link over its pivot.
    """
    parents, factors = np.zeros(size, np.intp), np.zeros((2, size))
    if len(weights):
        _factor_tree(weights, usual * max(size / 4, 4), parents, factors)
    else:
        factors[0] = 1 / size
    return parents, factors


def _copy(matrix: Floats, unit: float, out: Reals) -> tuple[int, float, float]:
    """Flatten the upper triangle. Returns the count, sum and sum of squares of the known pairs."""
    strips = spans(len(matrix), 256 if len(matrix) > 1200 else 1200)
    parts = np.array(on_every_core(lambda rows: _copy_rows(matrix, rows.start, rows.stop, 1 / unit, out), strips))
    known, total, squares = parts.sum(axis=0)
    return int(known), float(total), float(squares)


@kernel
def _copy_rows(matrix: Floats, first: int, last: int, factor: float, out: Reals) -> tuple[float, ...]:
    size, known, total, squares = len(matrix), 0.0, 0.0, 0.0
    for i in range(first, last):
        row, flat = matrix[i, i + 1 :], out[i * (2 * size - i - 1) // 2 :]
        for j in range(len(row)):
            flat[j] = value = row[j] * factor
            known += 1.0 if value == value else 0.0
            value = value if value == value else 0.0
            total += value
            squares += value * value
    return known, total, squares


@kernel
def _factor_tree(weights: Reals, cap: float, parents: Indices, factors: Floats) -> None:
    size, pivots, links = len(parents), factors[0], factors[1]
    for i in range(size):
        row, own = weights[i * (2 * size - i - 1) // 2 :][: size - i - 1], 0.0
        for j in range(len(row)):
            weight = row[j] if row[j] < cap else cap
            own += weight
            pivots[i + 1 + j] += weight
            if row[j] - cap > links[i + 1 + j]:
                parents[i + 1 + j], links[i + 1 + j] = i, row[j] - cap
        pivots[i] += own
    for i in range(size - 1, -1, -1):
        pivot = pivots[i] + links[i]
        links[i] /= pivot
        pivots[parents[i]] += links[i] * pivots[i]
        pivots[i] = 1 / pivot
