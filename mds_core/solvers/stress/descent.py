"""From one start down to the nearest minimum of the stress."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mds_core.solvers.stress import kernels
from mds_core.solvers.stress.pairs import SMALL, Pairs
from mds_core.solvers.stress.strips import Mapper, in_strips
from mds_core.support.arrays import Floats

MOST_EVALUATIONS = 3000
# Added to squared distances, so that points which coincide divide by no zero.
LEAST_SMOOTHING = 1e-30


@dataclass(frozen=True)
class Precision:
    """A stopping rule: a descent ends when its last few moves gained less than `share` of the loss, plus `floor`."""

    share: float
    floor: float


# For a stage that only prepares the next, and for telling minima apart.
LOOSE, ROUGH = Precision(1e-3, 1e-8), Precision(2e-5, 3e-11)


def finest(pairs: Pairs) -> Precision:
    """The tightest stopping rule that the arithmetic of this fit can meet."""
    return Precision(1e-12, 1e-25) if pairs.size <= SMALL else Precision(ROUGH.share, 1e-12 if pairs.cells else 1e-15)


def workspace(start: Floats, precision: Precision, norm: float) -> tuple[Floats, Floats]:
    """The `work` and `state` of `kernels.advance`, at flat parameters with no penalty. `norm` is the loss's unit."""
    work, state = np.zeros((kernels.DIRECTION + 1, len(start))), np.zeros(kernels.PENALTY + 1)
    work[kernels.TRIAL] = work[kernels.BEST] = start
    state[kernels.LOSS :] = np.inf, 0, 0, 1, 0, 0, precision.share, precision.floor * norm, len(start), 0
    return work, state


@dataclass(frozen=True, eq=False)
class Minimum:
    """Where a descent ended."""

    points: Floats
    """A row for each object, in the units of `Pairs`."""
    loss: float
    """The square of Stress-1, or Sammon's loss."""
    converged: bool


@dataclass(frozen=True, eq=False)
class Descent:
    """L-BFGS on the stress of one set of pairs."""

    pairs: Pairs
    tick: Callable[[], None]
    """Called every so often. Raising from it cancels the descent."""
    mapper: Mapper = map
    """Runs the strips of a large fit, in order or on threads, to the same result."""

    def __call__(
        self,
        start: Floats,
        precision: Precision,
        smoothing: float = 0.0,
        as_ratio: bool = False,
        kept_axes: int | None = None,
        penalty: float = 0.0,
        evaluations: int = MOST_EVALUATIONS,
    ) -> Minimum:
        """The minimum below `start`.

        Args:
            start: A row for each object, in the units of `Pairs`.
            precision: When to stop.
            smoothing: Distance smoothing, as a share of the typical dissimilarity. It rounds off the ridges that keep
                points from passing each other, and counts towards the loss.
            as_ratio: Whether to fit the dissimilarities themselves, whatever the method.
            kept_axes: How many axes go free of the penalty; by default, all.
            penalty: The weight of a ridge penalty that flattens the other axes. It counts towards the loss.
            evaluations: The most evaluations of the loss.
        """
        pairs = self.pairs
        transformation = kernels.RATIO if as_ratio else pairs.transformation
        smoothing = (smoothing * pairs.typical) ** 2 + LEAST_SMOOTHING
        work, state = workspace(start.T.ravel(), precision, pairs.norm)
        points, gradient, best = (
            work[row].reshape(-1, pairs.size) for row in (kernels.TRIAL, kernels.GRADIENT, kernels.BEST)
        )
        kept = start.size if kept_axes is None else kept_axes * pairs.size
        state[kernels.KEPT :] = kept, penalty * pairs.norm / pairs.typical**2 / pairs.size

        if pairs.size <= SMALL:
            order, scratch = pairs.order.copy(), np.empty((3, len(pairs.dissimilarities) + 1))
            problem = (
                pairs.parents,
                pairs.factors,
                pairs.dissimilarities,
                pairs.weights,
                pairs.moments,
                order,
                pairs.ties,
                scratch,
            )
            stride = min(evaluations, 200)

            def move() -> bool:
                return kernels.descend(stride, transformation, smoothing, points, gradient, work, state, *problem)

        else:
            stride, evaluate = 1, in_strips(pairs, transformation, smoothing, len(points), self.mapper)

            def move() -> bool:
                return kernels.advance(evaluate(points, gradient), work, state, pairs.parents, pairs.factors)

        for _ in range(0, evaluations, stride):
            self.tick()
            if converged := move():
                break
        return Minimum(best.T.copy(), float(state[kernels.LOSS] / pairs.norm), converged)
