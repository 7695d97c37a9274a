"""Standardizations. Each is learnt from the table once, so that new rows can be put on the same scale."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mds_core.support.arrays import Floats
from mds_core.support.parallel import on_every_core, spans

Scale = Callable[[Floats], Floats]

# Rows are taken in blocks of this many cells, which stay in a core's cache between operations.
BLOCK_CELLS = 2**17


@dataclass(frozen=True, eq=False)
class Moments:
    """For each column, over its known values."""

    known: Floats
    mean: Floats
    deviation: Floats
    """The sample standard deviation: exactly zero for a column that does not vary."""


def row_blocks(values: Floats) -> list[slice]:
    return spans(len(values), max(BLOCK_CELLS // max(values.shape[1], 1), 16))


def moments(values: Floats) -> Moments:
    """In one pass over memory. Sums are taken about a typical value of each column, so that none cancels."""
    sample = np.sort(values[:: max(len(values) // 100, 1)], axis=0)
    middle = np.maximum((~np.isnan(sample)).sum(axis=0) - 1, 0) // 2
    typical = sample[middle, np.arange(values.shape[1])]
    for column in np.flatnonzero(np.isnan(typical)):
        typical[column] = np.fmax.reduce(values[:, column])

    def sums(rows: slice) -> Floats:
        offsets = values[rows] - typical
        known, total = np.full(len(typical), len(offsets)), np.einsum("ij->j", offsets)
        if np.isnan(total).any():
            gaps = np.isnan(offsets)
            offsets[gaps] = 0
            known, total = known - gaps.sum(axis=0), offsets.sum(axis=0)
        return np.array([known, total, np.einsum("ij,ij->j", offsets, offsets)])

    known, total, squares = np.sum(on_every_core(sums, row_blocks(values)), axis=0)
    shift = total / np.maximum(known, 1)
    deviation = np.sqrt(np.maximum(squares - total * shift, 0) / np.maximum(known - 1, 1))
    # Spreadsheet arithmetic leaves 0.1 + 0.2 beside 0.3; z-scores would blow that up into a variable.
    deviation[deviation <= 1e-15 * np.abs(typical)] = 0
    return Moments(known, typical + shift, deviation)


def learn(standardize: str, values: Floats, summary: Moments) -> Scale:
    """The function that standardizes rows like those of `values`."""
    match standardize:
        case "zscore":
            return _linear(summary.mean, summary.deviation)
        case "range":
            low = np.fmin.reduce(values, axis=0)
            return _linear(low, np.fmax.reduce(values, axis=0) - low)
        case "robust":
            quartiles = on_every_core(lambda column: np.nanpercentile(column, [25, 50, 75]), values.T)
            lower, median, upper = np.reshape(quartiles, (-1, 3)).T
            # A column that is mostly one value has no interquartile range.
            return _linear(median, np.where(upper > lower, upper - lower, summary.deviation))
        case "rank":
            return _ranks(values)
        case "log":
            return np.log1p
        case "hellinger":
            return _hellinger
    return np.asarray


def applied(scale: Scale, values: Floats) -> Floats:
    """`scale(values)`, on every core."""
    if scale is np.asarray:
        return values
    scaled = np.empty_like(values)

    def fill(rows: slice) -> None:
        scaled[rows] = scale(values[rows])

    on_every_core(fill, row_blocks(values))
    return scaled


def _linear(centre: Floats, unit: Floats) -> Scale:
    factor = 1 / unit

    def scale(rows: Floats) -> Floats:
        shifted = rows - centre
        shifted *= factor
        return shifted

    return scale


def _ranks(values: Floats) -> Scale:
    """Tied values share their mean rank, and a new value falls between the ranks of its neighbours."""

    def ladder(column: Floats) -> tuple[Floats, Floats]:
        levels, counts = np.unique(column[~np.isnan(column)], return_counts=True)
        return levels, np.cumsum(counts) - (counts - 1) / 2

    def climb(column: Floats, levels: Floats, ranks: Floats) -> Floats:
        # In sorted order, the searches stay in the cache.
        order, ranked = np.argsort(column), np.empty_like(column)
        ranked[order] = np.interp(column[order], levels, ranks)
        return ranked

    ladders = on_every_core(ladder, values.T)
    return lambda rows: np.reshape([climb(c, *steps) for c, steps in zip(rows.T, ladders, strict=True)], rows.T.shape).T


def _hellinger(rows: Floats) -> Floats:
    totals = np.nansum(rows, axis=1, keepdims=True)
    return np.asarray(np.sqrt(rows / np.where(totals > 0, totals, 1)))
