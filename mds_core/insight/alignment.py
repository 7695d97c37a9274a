"""Laying one configuration on another."""

import numpy as np
import scipy

from mds_core.support.arrays import Floats, Indices

# The search for the unmoved objects looks at this many, from this many starts.
SEARCHED, STARTS = 1000, 100
# An object has moved if it misses its old place by this many times the median miss.
MOVED = 3
ROUNDS = 10


def superimposed(source: Floats, target: Floats, on: Indices | slice = slice(None)) -> Floats:
    """`source`, shifted, turned and scaled so that the rows `on` lie on those of `target` by least squares."""
    origin, centre = source[on].mean(axis=0), target[on].mean(axis=0)
    moving = source[on] - origin
    left, agreement, right = np.linalg.svd(moving.T @ (target[on] - centre))
    return np.asarray((source - origin) @ (left @ right) * (agreement.sum() / (np.square(moving).sum() or 1)) + centre)


def superimposed_on_the_unmoved(source: Floats, target: Floats) -> Floats:
    """The same on the objects that stayed in place, so that a few that moved do not drag the others along.

    The start is the least median of squares (Rousseeuw 1984). Where no object stands out, all are used.
    """
    size, fewest = len(source), source.shape[1] + 1
    if size < fewest + 2:
        return superimposed(source, target)
    rng = np.random.default_rng(0)
    rows = rng.permutation(size)[:SEARCHED]
    few, their_target = source[rows], target[rows]
    starts = [np.arange(len(rows)), *(rng.choice(len(rows), fewest, replace=False) for _ in range(STARTS))]
    on = min(starts, key=lambda start: _median_miss(_misses(few, their_target, start), fewest))
    for _ in range(ROUNDS):
        on = _unmoved(few, their_target, on)
    on = _unmoved(source, target, rows[on])
    # Objects that all lie on one spot say nothing of how to turn the others.
    return superimposed(source, target, on if np.ptp(source[on], axis=0).max() > 1e-9 * np.ptp(source) else slice(None))


def nearest_orthogonal(matrix: Floats) -> Floats:
    return np.asarray(scipy.linalg.polar(matrix)[0])


def _unmoved(source: Floats, target: Floats, on: Indices) -> Indices:
    misses = _misses(source, target, on)
    return np.flatnonzero(misses <= MOVED * _median_miss(misses, source.shape[1] + 1) + 1e-9 * np.ptp(target))


def _misses(source: Floats, target: Floats, on: Indices) -> Floats:
    offsets = superimposed(source, target, on) - target
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", offsets, offsets)))


def _median_miss(misses: Floats, fewest: int) -> float:
    """A little past the median, since the objects that were fitted miss by little."""
    middle = (len(misses) + fewest - 1) // 2
    return float(np.partition(misses, middle)[middle])
