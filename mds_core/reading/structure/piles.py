"""Sorts that list the objects of each pile: in cells of their own, as a list in one, or ticked."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from mds_core.reading.grid import Grid, Sheet, grid_of
from mds_core.reading.structure.block import Block

MOST_CELLS = 200_000
FEWEST_CARDS = 6
Pile = tuple[str, list[str]]
"""The respondent, and the objects."""


def listed_as_long(sheet: Sheet) -> Sheet | None:
    """As a long sort, if each respondent's rows share out one stock of names. Such rows have no header to find."""
    grid = sheet.grid
    layouts = (_listed_in_columns, _listed_after_respondent, _listed_in_paragraphs) if _fits(grid) else ()
    return _as_long(sheet, [piles for layout in layouts for piles in layout(grid)])


def ticked_as_long(sheet: Sheet, block: Block) -> Sheet | None:
    """The same, for a block with a column of 0 and 1 for each object."""
    return _as_long(sheet, list(_ticked(block))) if _fits(block.body) else None


def _fits(grid: Grid) -> bool:
    return grid.height >= 6 and grid.width >= 2 and grid.height * grid.width <= MOST_CELLS


def _as_long(sheet: Sheet, readings: list[list[Pile]]) -> Sheet | None:
    # Of two that fit as well, the later has left out the piles' own names.
    piles = max(map(_of_sorters, reversed(readings)), key=_share_sorted, default=[])
    if _share_sorted(piles) < 0.6:
        return None
    cells = [(rater, card, str(number)) for number, (rater, cards) in enumerate(piles, 1) for card in cards]
    long = zip(("respondent", "card", "pile"), *cells, strict=True)
    store = pa.array([cell for column in long for cell in column], pa.string())
    notes = (*sheet.notes, "Each list of objects was taken as one respondent's pile.")
    return replace(sheet, grid=grid_of(store, np.arange(len(cells) + 1) + 1), lengths=None, notes=notes)


def _of_sorters(piles: list[Pile]) -> list[Pile]:
    """Nobody sorts into one pile, so a row that stands alone is a title, a header or a total."""
    rows = Counter(rater for rater, _ in piles)
    return [pile for pile in piles if rows[pile[0]] > 1]


def _listed_after_respondent(grid: Grid) -> Iterator[list[Pile]]:
    if len(grid.column(0).unique()) > grid.height / 2 + 1 or not _holds_lists(grid):
        return
    rows = [row for row in _rows(grid) if any(row)]
    raters = pd.Series([row[0] or None for row in rows], dtype="str").ffill().fillna("").tolist()
    # The pile may have a name or a number before its objects, or both.
    for start in range(1, min(grid.width, 4)):
        yield [(rater, _cards(row[start:])) for rater, row in zip(raters, rows, strict=True)]


def _listed_in_columns(grid: Grid) -> Iterator[list[Pile]]:
    """A row for each respondent, and a list in each of the piles' columns, as a survey tool has it."""
    last = grid.take(slice(-5, None))
    hopeful = np.flatnonzero(last.mostly_text)[:200].tolist()
    if len(lists := [j for j in hopeful if re.search("[,;|]", "".join(last.column(j).to_pylist()))]) >= 3:
        rows = enumerate(_rows(grid.take(columns=slice(lists[0], lists[-1] + 1))), 1)
        piles = [[(str(rater), _cards((cell,))) for cell in row if cell] for rater, row in rows]
        yield [pile for own in piles if any(len(cards) > 1 for _, cards in own) for pile in own]


def _ticked(block: Block) -> Iterator[list[Pile]]:
    body = block.body
    values = np.nan_to_num(body.numbers)
    is_card = ((values != 0) & (values != 1)).sum(axis=0) <= 1  # But for a total.
    cards = np.flatnonzero(is_card & (values == 1).any(axis=0))
    ticks = values[:, cards] == 1
    if len(cards) < max(FEWEST_CARDS, body.width - 6) or np.ptp(ticks.sum(axis=0)) > 0.1 * body.height:
        return
    names = np.array([block.title(j) for j in cards.tolist()])
    piles = [names[row].tolist() for row in ticks]
    for column in np.setdiff1d(range(body.width), cards)[::-1]:
        yield list(zip(body.column(int(column)).to_pylist(), piles, strict=True))


def _listed_in_paragraphs(grid: Grid) -> Iterator[list[Pile]]:
    """With an empty line between one respondent and the next."""
    is_filled = grid.filled.any(axis=1)
    lines = grid.row_numbers[grid.rows][is_filled]
    raters = np.cumsum(np.diff(lines, prepend=lines[:1]) > 1) + 1
    if raters.max(initial=0) >= 3 and _holds_lists(grid):
        rows = [row for row in _rows(grid) if any(row)]
        yield [(str(rater), _cards(row)) for rater, row in zip(raters, rows, strict=True)]


def _holds_lists(grid: Grid) -> bool:
    top = grid.take(slice(1, 2000))
    is_ragged = len(np.unique(top.filled[:, ::-1].argmax(axis=1))) > 1
    return is_ragged or (grid.width <= 3 and bool(re.search("[,;|]", "".join(top.column(grid.width - 1).to_pylist()))))


def _rows(grid: Grid) -> Iterator[tuple[str, ...]]:
    return zip(*(grid.column(j).to_pylist() for j in range(grid.width)), strict=True)


def _cards(cells: tuple[str, ...]) -> list[str]:
    parts = re.split("[,;|]", cells[0]) if len(cells) == 1 else cells
    # pandas writes 7.0 in a column that has blanks, and 7 in one that has none.
    return [re.sub(r"^(\d+)\.0$", r"\1", name) for part in parts if (name := part.strip())]


def _share_sorted(piles: list[Pile]) -> float:
    """Of all the names, by the average respondent. It is 0 unless each has them once, in piles of several sizes."""
    sorted_by: dict[str, list[str]] = defaultdict(list)
    for rater, cards in piles:
        sorted_by[rater] += cards
    stock = {card for cards in sorted_by.values() for card in cards}
    if len(sorted_by) < 2 or len(stock) < FEWEST_CARDS or len({len(cards) for _, cards in piles}) < 2:
        return 0
    if not 2 * len(sorted_by) <= len(piles) <= len(stock) * len(sorted_by) / 1.5:
        return 0
    if np.mean([not cards for _, cards in piles]) > 0.1:
        return 0  # Their objects stand in a column that was passed over.
    if len({frozenset(cards) for _, cards in piles}) <= len(piles) / len(sorted_by):
        return 0  # The same table, again and again.
    used, different = np.array([(len(cards), len(set(cards))) for cards in sorted_by.values()]).T
    return float(different.mean() / len(stock)) if np.mean(different >= 0.95 * used) >= 0.8 else 0
