"""Where labels go, in pixels: none overlaps another, and no leader line crosses a label or another line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mds_core.figures.text import width_of
from mds_core.support.arrays import Floats, Indices

ALL_LABELLED, THINNED = 60, 20
DOT = 5
# The gaps from a dot at which its label is tried. Past the first, a line joins the two.
GAPS = np.array([5, 15, 26, 40, 58, 80, 108, 142, 185, 240, 310])
_ANGLES = np.radians([90, 0, 180, 270, 45, 135, 315, 225, *(a for a in np.arange(0, 360, 11.25) if a % 45)])
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), -np.sin(_ANGLES)])
_RINGS = np.repeat(np.arange(len(GAPS)), len(_ANGLES))
_STRAIGHT_FIRST = np.tile(np.minimum(np.arange(len(_ANGLES)), 8) * 0.02, len(GAPS))
_LEADER_STEPS = np.arange(9, 90, 7)
# What a place costs, where each further ring costs 1: for each dot it covers, for lying on a line, and for lying
# as close to another dot as to its own, or having a leader that passes over one.
ON_DOT, ON_OBSTACLE, AMBIGUOUS = 6.0, 0.9, 1.6
ATTEMPTS = 5


@dataclass(frozen=True)
class Placed:
    point: int
    right: float
    down: float
    """From the dot to the middle of its label."""
    needs_line: bool


@dataclass(frozen=True, eq=False)
class Sheet:
    """The points that may be labelled, and what their labels must keep clear of."""

    pixels: Floats
    texts: Sequence[str]
    area: tuple[float, float]
    text_size: float
    obstacles: Floats
    """Further pixels that a label should not cover."""
    origin: Floats
    """The pixel from which arrows start."""
    has_leaders: bool
    """If not, as in Excel, a label should stand straight above, below or beside its dot."""

    def half(self, point: int) -> Floats:
        """Half the width and height of a label."""
        return np.array([width_of(self.texts[point], self.text_size) / 2 + 2, self.text_size * 0.58 + 1])


def place_labels(
    sheet: Sheet, first: Sequence[int], usual: Indices, last: Sequence[int], dragged: Mapping[int, Floats]
) -> list[Placed]:
    """Label the points in `first`, in `usual` and in `last`. Of many `usual` points in view, only some are labelled.

    `dragged` labels stay at their offsets, as far as the area allows.
    """
    in_view = np.asarray(((sheet.pixels >= 0) & (sheet.pixels <= sheet.area)).all(axis=1))
    fixed = {point: offset for point, offset in dragged.items() if in_view[point]}
    first, last = ([at for at in points if in_view[at] and at not in fixed][:ALL_LABELLED] for points in (first, last))
    usual = np.setdiff1d(usual[in_view[usual]], [*first, *fixed])
    if len(usual) + len(fixed) > ALL_LABELLED:
        order, optional = [*first, *last], usual[_spread(sheet.pixels[usual], THINNED)].tolist()
    else:
        order, optional = [*first, *usual[_crowded_first(sheet.pixels[usual])].tolist(), *last], []
    if not (order or optional or fixed):
        return []
    dots, obstacles = _Counter(sheet.pixels[in_view], sheet.area), _Counter(sheet.obstacles, sheet.area)
    choices = {point: _choices(sheet, point, dots, obstacles, point in last) for point in [*order, *optional]}

    # A label that finds itself walled in chooses first in the next attempt.
    attempts = []
    for _ in range(ATTEMPTS):
        attempts.append(board := _Board(sheet, fixed))
        failed = [point for point in order if not board.place(point, choices[point])]
        if not failed:
            break
        order = list(dict.fromkeys([*first, *failed, *order]))
    board = max(attempts, key=lambda each: len(each.placed))
    for point in optional:
        board.place(point, choices[point], most_cost=2 * ON_DOT - 1, rings=1)
    return board.placed


@dataclass(frozen=True, eq=False)
class _Choices:
    """The places for one label that lie within the area, the cheapest first."""

    half: Floats
    spots: Floats
    costs: Floats
    rings: Indices


class _Counter:
    """Counts the pixels within boxes, in constant time for each: a summed-area table."""

    CELL = 2

    def __init__(self, pixels: Floats, area: tuple[float, float]) -> None:
        self.last = (np.array(area) // self.CELL).astype(np.intp) + 1
        cells = (pixels[((pixels >= 0) & (pixels <= area)).all(axis=1)] // self.CELL).astype(np.intp) + 1
        self.sums = np.zeros(self.last + 1, dtype=np.int32)
        np.add.at(self.sums, (cells[:, 0], cells[:, 1]), 1)
        self.sums = self.sums.cumsum(axis=0, dtype=np.int32).cumsum(axis=1, dtype=np.int32)

    def within(self, centres: Floats, half: Floats) -> Indices:
        (left, top), (right, bottom) = (
            np.clip(np.rint(corner / self.CELL), 0, self.last).astype(np.intp).T
            for corner in (centres - half, centres + half)
        )
        sums = self.sums
        return np.asarray(sums[right, bottom] - sums[left, bottom] - sums[right, top] + sums[left, top])


def _choices(sheet: Sheet, point: int, dots: _Counter, obstacles: _Counter, leans_out: bool) -> _Choices:
    dot, half = sheet.pixels[point], sheet.half(point)
    # Along each direction, as far as puts the label's edge at the gap.
    reach = ((half + GAPS[:, None, None] + [1, -1]) / np.maximum(np.abs(_DIRECTIONS), 1e-9)).min(axis=2, keepdims=True)
    spots = (dot + _DIRECTIONS * reach).reshape(-1, 2)
    outward = (dot - sheet.origin) / (np.linalg.norm(dot - sheet.origin) or 1)
    leaders = (dot + _DIRECTIONS * _LEADER_STEPS[:, None, None]).reshape(-1, 2)
    on_leader = dots.within(leaders, np.array([4, 4])).reshape(len(_LEADER_STEPS), -1).cumsum(axis=0)
    grazes = (on_leader[np.searchsorted(_LEADER_STEPS, GAPS).clip(max=len(_LEADER_STEPS) - 1)] > 0).ravel()
    costs = (
        _RINGS
        + (np.tile(1 - _DIRECTIONS @ outward, len(GAPS)) * 0.3 if leans_out else _STRAIGHT_FIRST)
        + (0 if sheet.has_leaders else ON_DOT * (np.arange(len(spots)) >= 4))
        + AMBIGUOUS * (grazes & (_RINGS > 0))
        + ON_DOT * np.minimum(dots.within(spots, half + np.array([DOT - 1, DOT - 3])), 3)
        + ON_OBSTACLE * np.minimum(obstacles.within(spots, half - 2), 1)
        + AMBIGUOUS
        * (dots.within(spots, half + np.array([2 * DOT + 3, 2 * DOT - 1])) > (_RINGS == 0))
        * np.where(_RINGS == 0, 1, 0.4)
    )
    inside = np.flatnonzero(((spots >= half) & (spots <= sheet.area - half)).all(axis=1))
    best = inside[np.argsort(costs[inside], kind="stable")]
    return _Choices(half, spots[best], costs[best], _RINGS[best])


class _Board:
    """The labels placed so far, with their leader lines."""

    def __init__(self, sheet: Sheet, fixed: Mapping[int, Floats]) -> None:
        self.pixels, self.placed = sheet.pixels, list[Placed]()
        self.centres = self.halves = self.starts = self.ends = np.empty((0, 2))
        for point, offset in fixed.items():
            half = sheet.half(point)
            spot = np.clip(self.pixels[point] + offset, half, sheet.area - half)
            self._add(point, spot, half, bool((np.abs(spot - self.pixels[point]) - half).max() > GAPS[:2].mean()))

    def place(self, point: int, choices: _Choices, most_cost: float = np.inf, rings: int = len(GAPS)) -> bool:
        wanted = np.flatnonzero((choices.costs <= most_cost) & (choices.rings < rings))
        # Most labels take one of their first few choices.
        for batch in (wanted[:12], wanted[12:]):
            spots, has_line = choices.spots[batch], choices.rings[batch] > 0
            if len(free := np.flatnonzero(self._are_free(self.pixels[point], spots, choices.half, has_line))):
                self._add(point, spots[free[0]], choices.half, bool(has_line[free[0]]))
                return True
        return False

    def _are_free(self, dot: Floats, spots: Floats, half: Floats, has_line: np.ndarray) -> np.ndarray:
        spots = spots[:, None]
        overlaps = (np.abs(spots - self.centres) < self.halves + half).all(axis=2).any(axis=1)
        is_struck = _strikes(self.starts, self.ends, spots, half).any(axis=1)
        strikes = _strikes(dot, spots, self.centres, self.halves).any(axis=1)
        crosses = (_parts(dot, spots, self.starts, self.ends) & _parts(self.starts, self.ends, dot, spots)).any(axis=1)
        return np.asarray(~(overlaps | is_struck | (has_line & (strikes | crosses))))

    def _add(self, point: int, spot: Floats, half: Floats, has_line: bool) -> None:
        self.centres, self.halves = np.vstack([self.centres, spot]), np.vstack([self.halves, half])
        if has_line:
            self.starts, self.ends = np.vstack([self.starts, self.pixels[point]]), np.vstack([self.ends, spot])
        right, down = (spot - self.pixels[point]).round(1).tolist()
        self.placed.append(Placed(int(point), right, down, has_line))


def _strikes(starts: Floats, ends: Floats, centres: Floats, halves: Floats) -> np.ndarray:
    """Whether lines meet boxes: they do unless the two lie apart across, down, or at right angles to the line."""
    along, apart = (ends - starts) / 2, (starts + ends) / 2 - centres
    size = np.abs(along)
    is_beside = (np.abs(apart) < halves + size).all(axis=-1)
    return np.asarray(is_beside & (np.abs(_cross(along, apart)) < (halves * size[..., ::-1]).sum(axis=-1)))


def _parts(start: Floats, end: Floats, first: Floats, second: Floats) -> np.ndarray:
    """Whether two points lie on different sides of a line."""
    return np.asarray(_cross(end - start, first - start) * _cross(end - start, second - start) < 0)


def _cross(first: Floats, second: Floats) -> Floats:
    return np.asarray(first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0])


def _crowded_first(pixels: Floats) -> Indices:
    return np.argsort(-(np.abs(pixels[:, None] - pixels) < [60, 25]).all(axis=2).sum(axis=1), kind="stable")


def _spread(pixels: Floats, most: int) -> Indices:
    """Each next point is the farthest from those before it, so that outliers come first."""
    if not len(pixels):
        return np.empty(0, np.intp)
    across, down = pixels.T
    squares, chosen = (across - across.mean()) ** 2 + (down - down.mean()) ** 2, []
    for _ in range(most):
        chosen.append(point := int(squares.argmax()))
        squares = np.minimum(squares, (across - across[point]) ** 2 + (down - down[point]) ** 2)
    return np.array(list(dict.fromkeys(chosen)))
