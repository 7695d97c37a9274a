"""Where labels go, in pixels: none overlaps another, and no leader line crosses a label."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mds_core.figures.label_board import Board, Candidates, Placed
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
# In a crowd, a label walls its neighbours in. It pays this for each one near, and each radian that it takes from them.
SHADOW = 0.6
MOST_EVICTIONS = 120
NEAR = np.array([45, 35])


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
    board = Board()
    for point, offset in fixed.items():
        board.fix(_dragged(sheet, point, offset))
    waiting, evictions = deque(_choices(sheet, point, dots, obstacles, point in last) for point in order), 0
    while waiting:
        evicted = board.place(waiting.popleft(), may_evict=evictions < MOST_EVICTIONS)
        waiting += evicted
        evictions += len(evicted)
    for point in optional:
        board.place(_choices(sheet, point, dots, obstacles, is_optional=True), may_evict=False)
    return board.placed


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


def _choices(
    sheet: Sheet, point: int, dots: _Counter, obstacles: _Counter, leans_out: bool = False, is_optional: bool = False
) -> Candidates:
    """The name of an arrow `leans_out`, beyond its tip. An optional label has no leader, and covers a dot at most."""
    dot, half = sheet.pixels[point], sheet.half(point)
    # Along each direction, as far as puts the label's edge at the gap.
    reach = ((half + GAPS[:, None, None] + [1, -1]) / np.maximum(np.abs(_DIRECTIONS), 1e-9)).min(axis=2, keepdims=True)
    spots, has_line = (dot + _DIRECTIONS * reach).reshape(-1, 2), _RINGS > 0
    outward = (dot - sheet.origin) / (np.linalg.norm(dot - sheet.origin) or 1)
    leaders = (dot + _DIRECTIONS * _LEADER_STEPS[:, None, None]).reshape(-1, 2)
    on_leader = dots.within(leaders, np.array([4, 4])).reshape(len(_LEADER_STEPS), -1).cumsum(axis=0)
    grazes = (on_leader[np.searchsorted(_LEADER_STEPS, GAPS).clip(max=len(_LEADER_STEPS) - 1)] > 0).ravel()
    has_other_dot = dots.within(spots, half + np.array([2 * DOT + 3, 2 * DOT - 1])) > ~has_line
    costs = (
        _RINGS
        + (np.tile(1 - _DIRECTIONS @ outward, len(GAPS)) * 0.3 if leans_out else _STRAIGHT_FIRST)
        + ON_DOT * np.minimum(dots.within(spots, half + np.array([DOT - 1, DOT - 3])), 3)
        + ON_OBSTACLE * np.minimum(obstacles.within(spots, half - 2), 1)
        + AMBIGUOUS * np.where(has_line, grazes + 0.4 * has_other_dot, has_other_dot)
    )
    if not sheet.has_leaders:
        costs[4:] += ON_DOT
    is_open = ((spots >= half) & (spots <= sheet.area - half)).all(axis=1)
    if is_optional:
        is_open &= ~has_line & (costs < 2 * ON_DOT)
    elif sheet.has_leaders:
        angles = 2 * np.arctan(np.abs(_DIRECTIONS) @ half[::-1] / (GAPS[:, None] + DOT)).ravel()
        costs += SHADOW * np.clip(dots.within(dot[None], NEAR)[0] - 4, 0, 12) * angles
    best = np.flatnonzero(is_open)[np.argsort(costs[is_open], kind="stable")]
    return Candidates(point, dot, half, spots[best], costs[best], has_line[best])


def _dragged(sheet: Sheet, point: int, offset: Floats) -> Candidates:
    dot, half = sheet.pixels[point], sheet.half(point)
    spot = np.clip(dot + offset, half, sheet.area - half)
    has_line = (np.abs(spot - dot) - half).max() > GAPS[:2].mean()
    return Candidates(point, dot, half, spot[None], np.zeros(1), np.array([has_line]))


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
