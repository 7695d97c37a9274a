"""One value for each pair, from the two cells of a square array that stand for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from mds_core.data.read_options import Triangle
from mds_core.support.arrays import Flags, Floats
from mds_core.support.parallel import on_every_core, spans

TILE = 200
"""A tile and its mirror image stay in the processor's cache while one is read across and the other down."""
SLIGHT = 0.05
"""Mirror cells within this share of each other are two measurements of one thing."""


def _tiles(n: int) -> list[tuple[slice, slice]]:
    bands = spans(n, TILE)
    return [(rows, columns) for i, rows in enumerate(bands) for columns in bands[: i + 1]]


def _mirror_cells(values: Floats, rows: slice, columns: slice) -> tuple[Floats, Floats]:
    """A tile of the lower triangle and its mirror image, with NaN on and beyond the diagonal."""
    lower, upper = values[rows, columns], np.ascontiguousarray(values[columns, rows].T)
    if rows != columns:
        return lower, upper
    below = np.tri(len(lower), k=-1, dtype=bool)
    return np.where(below, lower, np.nan), np.where(below, upper, np.nan)


def _extremes(values: Floats) -> tuple[float, float]:
    return np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)


@dataclass(frozen=True)
class Survey:
    """What one pass over a square array shows. The extremes are NaN if no cell has a value."""

    symmetric: bool
    has_gaps: bool
    lowest: float
    highest: float

    @property
    def scale(self) -> float:
        return max(abs(self.lowest), abs(self.highest))


def survey(values: Floats) -> Survey:
    def look(tile: tuple[slice, slice]) -> tuple[bool, bool, float, float]:
        lower, upper = values[tile], np.ascontiguousarray(values[tile[::-1]].T)
        if (lower == upper).all():
            return True, False, upper.min(), upper.max()
        both = np.stack([lower, upper])
        return np.array_equal(lower, upper, equal_nan=True), bool(np.isnan(both).any()), *_extremes(both)

    same, gaps, lows, highs = np.array(on_every_core(look, _tiles(len(values)))).T
    return Survey(bool(same.all()), bool(gaps.any()), _extremes(lows)[0], _extremes(highs)[1])


def only_triangle(values: Floats) -> Literal["lower", "upper"] | None:
    """The triangle in use, if the other is all blank, or is all zeros opposite one that is mostly not."""

    def tally(tile: tuple[slice, slice]) -> list[list[int]]:
        return [[int((side == side).sum()), int((np.abs(side) > 0).sum())] for side in _mirror_cells(values, *tile)]

    known, nonzero = np.sum(on_every_core(tally, _tiles(len(values))), axis=0).T
    names: tuple[Literal["lower", "upper"], ...] = ("lower", "upper")
    for used, name in enumerate(names):
        if known[used] and (not known[1 - used] or (not nonzero[1 - used] and nonzero[used] > known[used] / 4)):
            return name
    return None


@dataclass(frozen=True)
class Differences:
    """How far the pairs that were given twice, and not as two zeros, disagree."""

    compared: int
    beyond_rounding: int
    serious: int
    worst: Sequence[tuple[int, int]]
    """The upper cells of the pairs that differ most, serious ones first."""


def differences(values: Floats, scale: float) -> Differences:
    step = _last_digit(values)
    # One in the last digit is rounding only where the digits are fine: ratings of 1 and 2 really differ.
    rounding = max(1e-6 * scale, 1.001 * step if step <= 0.002 * scale else 0)
    slack = max(rounding, 1.001 * step if step <= 0.02 * scale else 0, 0.001 * scale)

    def compare(tile: tuple[slice, slice]) -> tuple[list[int], Any]:
        lower, upper = _mirror_cells(values, *tile)
        gap, size = np.abs(lower - upper), np.maximum(np.abs(lower), np.abs(upper))
        serious: Flags = gap > np.maximum(SLIGHT * size, slack)
        counts = [int(flags.sum()) for flags in (size > 0, gap > rounding, serious)]
        shown = np.flatnonzero(serious if counts[2] else gap > rounding)
        shown = shown[np.argsort(-gap.flat[shown], kind="stable")[:3]]
        cells = zip(*np.unravel_index(shown, gap.shape), strict=True)
        return counts, [(not counts[2], -gap[i, j], tile[1].start + j, tile[0].start + i) for i, j in cells]

    counts, found = zip(*on_every_core(compare, _tiles(len(values))), strict=True)
    compared, beyond_rounding, serious = map(int, np.sum(counts, axis=0))
    worst = sorted(cell for cells in found for cell in cells)[: min(3, serious or 3)]
    return Differences(compared, beyond_rounding, serious, [(int(i), int(j)) for *_, i, j in worst])


def _last_digit(values: Floats) -> float:
    """The step to which the values were rounded, or 0."""
    sample = values[:100, :100]
    sample = sample[np.abs(sample) < 1e15]
    return next((10.0**-digits for digits in range(7) if np.array_equal(sample.round(digits), sample)), 0.0)


def mirrored(values: Floats, triangle: Triangle) -> Floats:
    """A new, symmetric array. Under `mean`, a pair given once keeps that value."""
    result = np.empty(values.shape)

    def fill(tile: tuple[slice, slice]) -> None:
        lower, upper = _mirror_cells(values, *tile)
        if triangle == "mean":
            chosen = np.fmin(lower, upper) / 2 + np.fmax(lower, upper) / 2
        else:
            chosen = lower if triangle == "lower" else upper
        if tile[0] == tile[1]:
            chosen = np.fmax(chosen, chosen.T)
        result[tile], result[tile[::-1]] = chosen, chosen.T

    on_every_core(fill, _tiles(len(values)))
    np.fill_diagonal(result, values.diagonal())
    return result
