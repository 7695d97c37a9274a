"""The loss of a large fit, in single precision and in strips of rows that threads can share."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from mds_core.solvers.stress import cells, kernels
from mds_core.solvers.stress.kernels import Aim, Reals
from mds_core.solvers.stress.pairs import Pairs
from mds_core.support.arrays import Floats
from mds_core.support.compiling import kernel

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]


def in_strips(
    pairs: Pairs, curve: int, softness: float, axes: int, mapper: Mapper
) -> Callable[[Floats, Floats], float]:
    """From points to the loss, and into the second array half its gradient. The strips never depend on the cores."""
    size = pairs.size
    count = 1 if size < 700 else 2 if size < 3000 else 8
    rows = [round(size * (1 - (1 - strip / count) ** 0.5)) for strip in range(count + 1)]
    firsts = [row * (2 * size - row - 1) // 2 for row in rows]
    spans = [slice(firsts[strip], firsts[strip + 1]) for strip in range(count)]
    points = np.zeros((max(axes, 3), size), np.float32)
    drawn = pairs.given[:0] if curve == kernels.RATIO else np.empty_like(pairs.given)
    soft: Any = np.float32(softness)

    def summed(work: Callable[[int], Any]) -> Any:
        return sum((mapper if count > 1 else map)(work, range(count)))

    def fit_disparities() -> tuple[Reals, float, float]:
        sorting = pairs.cells
        reach = float(np.sqrt(np.square(np.ptp(points, axis=1)).sum())) or 1.0

        def measure(strip: int) -> Floats:
            span = spans[strip]
            kernels.measure(points[:axes], rows[strip], rows[strip + 1], soft, drawn)
            if sorting:
                return cells.tally(sorting, span, drawn, reach)
            return np.array(kernels.line_sums(drawn[span], pairs.given[span], pairs.weights[span], pairs.mean))

        totals = summed(measure)
        if not sorting:
            return pairs.given, *kernels.fit_line(totals[0], totals[1], pairs.moments)
        limits = cells.bounds(sorting, totals).astype(np.float32)
        squares = summed(lambda strip: cells.clip(drawn[spans[strip]], sorting.of_pair[spans[strip]], limits))
        return drawn, 0.0, np.sqrt(pairs.norm / squares) if squares else 1.0

    def evaluate(exact: Floats, gradient: Floats) -> float:
        if not np.abs(exact).max() < 1e12:
            return np.inf  # A wild step, which single precision could not square. The optimizer will draw back.
        points[:axes] = exact
        targets, offset, scale = (pairs.given, 0.0, 1.0) if curve == kernels.RATIO else fit_disparities()
        aim = soft, targets, np.float32(offset), np.float32(scale), pairs.weights
        parts = np.zeros((count, *points.shape), np.float32)

        def pull(strip: int) -> float:
            if axes <= 3:
                return _pull_three(points, rows[strip], rows[strip + 1], aim, parts[strip])
            return kernels.pull(points, rows[strip], rows[strip + 1], aim, np.empty_like(points[0]), parts[strip])

        loss = summed(pull)
        parts[:, :axes].sum(axis=0, dtype=float, out=gradient)
        return float(loss)

    return evaluate


@kernel
def _pull_three(points: Reals, first: int, last: int, aim: Aim, gradient: Reals) -> float:
    """`kernels.pull` for three axes, of which some may be all zeros. One fused loop is over twice as fast."""
    softness, targets, offset, scale, weights = aim
    size, total = points.shape[1], 0.0
    for i in range(first, last):
        start = i * (2 * size - i - 1) // 2
        wanted, weight = targets[start:], weights[start:]
        x, y, z = points[0, i], points[1, i], points[2, i]
        xs, ys, zs = points[0, i + 1 :], points[1, i + 1 :], points[2, i + 1 :]
        on_xs, on_ys, on_zs = gradient[0, i + 1 :], gradient[1, i + 1 :], gradient[2, i + 1 :]
        loss = on_x = on_y = on_z = np.float32(0)
        for j in range(len(xs)):
            dx, dy, dz = x - xs[j], y - ys[j], z - zs[j]
            square = softness + dx * dx + dy * dy + dz * dz
            inverse = np.float32(1) / np.sqrt(square)
            residual = square * inverse - (offset + scale * wanted[j])
            force = residual * weight[j] if len(weights) else residual
            loss += force * residual
            force *= inverse
            on_x, on_y, on_z = on_x + force * dx, on_y + force * dy, on_z + force * dz
            on_xs[j] -= force * dx
            on_ys[j] -= force * dy
            on_zs[j] -= force * dz
        total += float(loss)
        gradient[0, i] += on_x
        gradient[1, i] += on_y
        gradient[2, i] += on_z
    return total
