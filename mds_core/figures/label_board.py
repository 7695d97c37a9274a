"""The labels that have been placed, and whether another fits among them. Lengths are in pixels."""

from collections import Counter
from dataclasses import dataclass
from math import isnan

import numpy as np

from mds_core.support.arrays import Floats, Indices

# Most labels take one of their first few choices, so those are tried alone.
FIRST_CHOICES = 16
# A leader that crosses another is worth this many rings of distance, and a label that must make way this many.
CROSSING, EVICTION = 4.0, 12.0


@dataclass(frozen=True)
class Placed:
    point: int
    right: float
    down: float
    """From the dot to the middle of its label."""
    needs_line: bool
    side: int
    """Where its leader ends: at the label's left end (-1), its right end (1), or towards its middle (0)."""


@dataclass(frozen=True, eq=False)
class Candidates:
    """The places for one label, the cheapest first."""

    point: int
    dot: Floats
    half: Floats
    """Half the label's width and height."""
    spots: Floats
    costs: Floats
    has_line: np.ndarray

    def shapes(self, most: int | None = None) -> Floats:
        """A column for each place: the label's middle and half its size, then its leader's start and end, or NaN."""
        (x, y), has_line = self.spots[:most].T, self.has_line[:most]
        shapes = np.empty((8, len(x)))
        shapes[0], shapes[1], shapes[2:4], shapes[4:6] = x, y, self.half[:, None], self.dot[:, None]
        # A leader ends at the near end of a label that lies wholly to one side, so that labels can be stacked.
        across = x - self.dot[0]
        shapes[6], shapes[7] = x - np.sign(across) * (np.abs(across) > self.half[0]) * self.half[0], y
        shapes[4:, ~has_line] = np.nan
        return shapes


class Board:
    def __init__(self) -> None:
        self._held: list[Candidates] = []
        self._shapes = np.empty((8, 0))
        self._evictions = Counter[int]()

    @property
    def placed(self) -> list[Placed]:
        found = []
        for label, (x, y, *_, end, _) in zip(self._held, self._shapes.T.tolist(), strict=True):
            right, down = round(x - float(label.dot[0]), 1), round(y - float(label.dot[1]), 1)
            found.append(Placed(label.point, right, down, not isnan(end), (end > x) - (end < x)))
        return found

    def fix(self, label: Candidates) -> None:
        """At its first choice, whatever lies there. It never makes way."""
        self._evictions[label.point] = -1
        self._add(label, 0, label.shapes())

    def place(self, label: Candidates, may_evict: bool) -> list[Candidates]:
        """At its cheapest free place, or else where the fewest must make way. Those who did are returned."""
        clashes, crossings = self._conflicts(shapes := label.shapes(FIRST_CHOICES))
        if len(clean := np.flatnonzero(~(clashes | crossings).any(axis=1))):
            self._add(label, clean[0], shapes)
            return []
        clashes, crossings = self._conflicts(shapes := label.shapes())
        costs = label.costs + CROSSING * crossings.sum(axis=1)
        if clashes.any(axis=1).all() and may_evict:
            # One that has made way before is spared, or two would take turns for ever.
            times = np.array([self._evictions[each.point] for each in self._held])
            costs += np.where(clashes, np.where(times < 0, np.inf, EVICTION * (1 + times)), 0).sum(axis=1)
        else:
            costs[clashes.any(axis=1)] = np.inf
        if not np.isfinite(costs).any():
            return []
        evicted = self._remove(np.flatnonzero(clashes[costs.argmin()]))
        self._add(label, int(costs.argmin()), shapes)
        return evicted

    def _conflicts(self, shapes: Floats) -> tuple[np.ndarray, np.ndarray]:
        """For each place and each label held: whether they clash, and whether their leaders cross."""
        new, old = shapes[:, :, None].astype(np.float32), self._shapes[:, None].astype(np.float32)
        overlaps = (np.abs(new[0] - old[0]) < new[2] + old[2]) & (np.abs(new[1] - old[1]) < new[3] + old[3])
        if np.isnan(old[4]).all() and np.isnan(new[4]).all():
            return overlaps, np.zeros_like(overlaps)
        clashes = overlaps | _strikes(new[4:], old[:4]) | _strikes(old[4:], new[:4])
        return clashes, _parts(new[4:], old[4:]) & _parts(old[4:], new[4:])

    def _add(self, label: Candidates, at: int, shapes: Floats) -> None:
        self._held.append(label)
        self._shapes = np.column_stack([self._shapes, shapes[:, at]])

    def _remove(self, places: Indices) -> list[Candidates]:
        removed = [self._held.pop(at) for at in places[::-1]]
        self._shapes = np.delete(self._shapes, places, axis=1)
        self._evictions.update(label.point for label in removed)
        return removed


def _strikes(lines: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """Whether lines meet boxes: they do unless the two lie apart across, down, or at right angles to the line."""
    (x0, y0, x1, y1), (x, y, width, height) = lines, boxes
    across, down = (x1 - x0) / 2, (y1 - y0) / 2
    apart_x, apart_y = x0 + across - x, y0 + down - y
    is_beside = (np.abs(apart_x) < width + np.abs(across)) & (np.abs(apart_y) < height + np.abs(down))
    reach = width * np.abs(down) + height * np.abs(across)
    return np.asarray(is_beside & (np.abs(across * apart_y - down * apart_x) < reach))


def _parts(lines: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Whether the ends of other lines lie on different sides of these."""
    x0, y0, x1, y1 = lines
    first, second = ((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0) for x, y in (others[:2], others[2:]))
    return np.asarray(first * second < 0)
