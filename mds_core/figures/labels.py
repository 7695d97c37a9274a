"""Where labels go, in pixels, so that none overlaps another."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mds_core.figures.style import FONT_SIZE
from mds_core.support.arrays import Floats, Indices

ALL_LABELLED, THINNED = 60, 20
LONGEST = 32
HALF_HEIGHT, DOT = 8.5, 5
# The gaps from a dot at which its label is tried. Past the first, a line joins the two.
GAPS = (6, 16, 28, 42, 60, 82, 110, 145, 190, 250)
_ANGLES = np.radians([90, 0, 180, 270, 45, 135, 315, 225, 22, 158, 338, 202, 68, 112, 292, 248])
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), -np.sin(_ANGLES)])


@dataclass(frozen=True)
class Placed:
    point: int
    right: float
    down: float
    """From the dot to the middle of its label."""
    needs_line: bool


def place_labels(
    pixels: Floats, texts: Sequence[str], first: Sequence[int], labelled: int, area: tuple[float, float], avoid: Floats
) -> list[Placed]:
    """Label the points listed in `first`, then the first `labelled` points: all where few are in view, else some.

    A label keeps off the points, and off the pixels in `avoid`, if it can.
    """
    in_view = np.asarray(((pixels >= 0) & (pixels <= area)).all(axis=1))
    wanted = [point for point in first if in_view[point]][:ALL_LABELLED]
    others = np.setdiff1d(np.flatnonzero(in_view[:labelled]), wanted)
    is_thinned = len(others) > ALL_LABELLED
    others = others[_spread(pixels[others], THINNED) if is_thinned else _crowded_first(pixels[others])]

    dots, placed = np.vstack([pixels[in_view], avoid]), []
    centres, halves = np.empty((0, 2)), np.empty((0, 2))
    for rank, point in enumerate([*wanted, *others]):
        half = np.array([text_width(texts[point]) / 2 + 2, HALF_HEIGHT])
        is_optional = is_thinned and rank >= len(wanted)
        best = None
        for ring, gap in enumerate(GAPS[:1] if is_optional else GAPS):
            # Along each direction, as far as puts the label's edge at the gap.
            reach = ((half + gap) / np.maximum(np.abs(_DIRECTIONS), 1e-9)).min(axis=1, keepdims=True)
            spots = pixels[point] + _DIRECTIONS * reach
            is_free = ((spots >= half) & (spots <= area - half)).all(axis=1) & ~_touching(
                spots, centres, halves + half
            ).any(axis=1)
            near = dots[(np.abs(dots - pixels[point]) < 2 * half + gap + DOT).all(axis=1)]
            hidden = _touching(spots, near, half + DOT - 1).sum(axis=1)
            costs = np.where(is_free & ~(is_optional & (hidden > 1)), ring + 2.5 * np.minimum(hidden, 2), np.inf)
            if costs.min() < (best[0] if best else np.inf):
                best = costs.min(), spots[costs.argmin()], ring
            if best and best[0] <= ring + 1:
                break
        if best:
            centres, halves = np.vstack([centres, best[1]]), np.vstack([halves, half])
            right, down = (best[1] - pixels[point]).round(1).tolist()
            placed.append(Placed(int(point), right, down, needs_line=best[2] > 0))
    return placed


def text_width(text: str) -> float:
    """In Arial, erring on the wide side."""
    return FONT_SIZE * sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if letter in " fijlrtI.,:;!'()-/|":
        return 0.34
    if letter in "mwMW@%…" or unicodedata.east_asian_width(letter) in "WF":
        return 1.02
    return 0.76 if letter.isupper() or not letter.isascii() else 0.59


def _touching(spots: Floats, centres: Floats, reach: Floats) -> np.ndarray:
    across, down = (np.abs(spots[:, None, axis] - centres[:, axis]) < reach[..., axis] for axis in (0, 1))
    return np.asarray(across & down)


def _crowded_first(pixels: Floats) -> Indices:
    return np.argsort(-_touching(pixels, pixels, np.array([60, 25])).sum(axis=1), kind="stable")


def _spread(pixels: Floats, most: int) -> Indices:
    """Each next point is the farthest from those before it, so that outliers come first."""
    across, down = pixels.T
    squares, chosen = (across - across.mean()) ** 2 + (down - down.mean()) ** 2, []
    for _ in range(most):
        chosen.append(point := int(squares.argmax()))
        squares = np.minimum(squares, (across - across[point]) ** 2 + (down - down[point]) ** 2)
    return np.array(list(dict.fromkeys(chosen)))
