"""From one start down to the nearest minimum of INDSCAL's stress, over the map and the weights together."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mds_core.solvers.indscal.entries import Entries
from mds_core.solvers.stress import kernels
from mds_core.solvers.stress.descent import LEAST_SMOOTHING, MOST_EVALUATIONS, Precision, workspace
from mds_core.support.arrays import Floats, Indices
from mds_core.support.compiling import kernel


@dataclass(frozen=True, eq=False)
class Individual:
    """A common map, and how each respondent stretches it."""

    points: Floats
    weights: Floats
    """A row for each respondent. Each axis's mean square is 1."""
    loss: float = np.inf
    """The mean over the respondents of the square of Stress-1."""
    converged: bool = False


def descend(
    entries: Entries, start: Individual, precision: Precision, tick: Callable[[], None], smoothing: float = 0.0
) -> Individual:
    """The minimum below `start`. `smoothing` is as for a stress descent, and raising from `tick` cancels the work."""
    times, (size, axes) = entries.shares * entries.counts, start.points.shape
    work, state = workspace(np.append(start.points.T, start.weights), precision, times.sum())
    (points, weights), (on_points, on_weights), (best_points, best_weights) = (
        (work[row, : size * axes].reshape(axes, size), work[row, size * axes :].reshape(-1, axes))
        for row in (kernels.TRIAL, kernels.GRADIENT, kernels.BEST)
    )
    parents, factors = np.zeros(work.shape[1], np.intp), np.zeros((2, work.shape[1]))
    factors[0] = 1 / _curvatures(entries, start)
    problem = entries.pair, entries.edges, entries.shares
    distances, lines = np.zeros(len(entries.pair)), np.tile([0.0, 1.0], (len(times), 1))
    moments = _moments(entries)
    for _ in range(MOST_EVALUATIONS):
        tick()
        steps = points[:, entries.first] - points[:, entries.second]
        squares, pulls = np.ascontiguousarray(steps**2), np.zeros(steps.shape)
        _fill_distances(squares, weights, smoothing**2 + LEAST_SMOOTHING, *problem, distances)
        if entries.is_interval:
            kernels.fit_lines(distances, entries.dissimilarities, entries.edges, moments, lines)
        loss = _loss(squares, weights, *problem, entries.dissimilarities, lines, distances, pulls, on_weights)
        for axis, pull in enumerate(pulls * steps):
            on_points[axis] = np.bincount(entries.first, pull, size) - np.bincount(entries.second, pull, size)
        if converged := kernels.advance(loss, work, state, parents, factors):
            break
    stretch = np.sqrt(np.average(best_weights**2, axis=0, weights=times))
    loss = float(state[kernels.LOSS] / times.sum())
    return Individual(best_points.T * stretch, np.abs(best_weights) / stretch, loss, converged)


def _curvatures(entries: Entries, start: Individual) -> Floats:
    """About the second derivative of half the loss by each coordinate and each weight: the preconditioner."""
    of_pairs = np.bincount(entries.pair, np.repeat(entries.shares, entries.counts), len(entries.first))
    of_objects = sum(np.bincount(ends, of_pairs, entries.objects) for ends in (entries.first, entries.second))
    spreads = np.square(start.points[entries.first] - start.points[entries.second]).mean(axis=0)
    of_weights = np.outer(entries.shares * entries.counts, spreads)
    curvatures = np.append(np.tile(of_objects, len(spreads)), of_weights)
    # What a resample left out has no gradient, so any number will do.
    return np.where(curvatures > 0, curvatures, 1.0)


def _moments(entries: Entries) -> Floats:
    """Each respondent's mean and Σ(δ − mean)²."""
    means = np.add.reduceat(entries.dissimilarities, entries.edges[:-1]) / entries.counts
    return np.column_stack([means, entries.counts * (1 - means**2)])


@kernel
def _fill_distances(
    squares: Floats, weights: Floats, smoothing: float, pair: Indices, edges: Indices, shares: Floats, out: Floats
) -> None:
    """Each entry's distance on its respondent's own map, from the pairs' squared steps along each axis."""
    for rater in range(len(shares)):
        if shares[rater] == 0:
            continue
        pairs, own = pair[edges[rater] : edges[rater + 1]], out[edges[rater] : edges[rater + 1]]
        for p in range(len(own)):
            own[p] = smoothing
        for axis in range(len(squares)):
            weight, along = weights[rater, axis] ** 2, squares[axis]
            for p in range(len(own)):
                own[p] += weight * along[np.uint64(pairs[p])]
        for p in range(len(own)):
            own[p] = np.sqrt(own[p])


@kernel
def _loss(
    squares: Floats,
    weights: Floats,
    pair: Indices,
    edges: Indices,
    shares: Floats,
    dissimilarities: Floats,
    lines: Floats,
    distances: Floats,
    pulls: Floats,
    on_weights: Floats,
) -> float:
    """The loss, with half its gradient by the weights. That by a pair's step is the step times its `pulls`."""
    total = 0.0
    for rater in range(len(shares)):
        start, stop = edges[rater], edges[rater + 1] if shares[rater] else edges[rater]
        pairs, own, targets = pair[start:stop], distances[start:stop], dissimilarities[start:stop]
        offset, slope, loss = lines[rater, 0], lines[rater, 1], 0.0
        for p in range(len(own)):
            residual = own[p] - (offset + slope * targets[p])
            loss += residual * residual
            own[p] = residual / own[p]
        total += shares[rater] * loss
        for axis in range(len(squares)):
            weight, along, pull, on_weight = weights[rater, axis], squares[axis], pulls[axis], 0.0
            factor = shares[rater] * weight * weight
            for p in range(len(own)):
                at = np.uint64(pairs[p])
                on_weight += own[p] * along[at]
                pull[at] += factor * own[p]
            on_weights[rater, axis] = shares[rater] * weight * on_weight
    return total
