"""Sorts that have a row for each pile, with its objects in cells of their own or as a list in one."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pyarrow as pa

from mds_core.reading.grid import Sheet, grid_of

MOST_CELLS = 200_000
Pile = tuple[str, list[str]]
"""The respondent, and the objects."""


def with_a_row_for_each_card(sheet: Sheet) -> Sheet:
    """As a long sort, if each respondent's rows share out one stock of names. Any other sheet stays as it is."""
    grid = sheet.grid
    if grid.height < 6 or grid.width < 2 or grid.height * grid.width > MOST_CELLS:
        return sheet
    if len(grid.column(0).unique()) > grid.height / 2 + 1:
        return sheet
    top = grid.take(slice(1, 200))
    is_ragged = len(np.unique(top.filled.sum(axis=1))) > 1
    if not is_ragged and (grid.width > 3 or not re.search("[,;|]", "".join(top.column(grid.width - 1).to_pylist()))):
        return sheet
    columns = [grid.column(j).to_pylist() for j in range(grid.width)]
    rows = [row for row in zip(*columns, strict=True) if any(row)]
    if [row[0] for row in rows].count(rows[0][0]) == 1:
        rows = rows[1:]  # A header, since nobody sorts into one pile.
    # The pile may have a name or a number before its objects, or both.
    for start in range(1, min(grid.width, 4)):
        piles = [(row[0], _cards(row[start:])) for row in rows]
        if _share_out_one_stock(piles):
            cells = [(rater, card, str(number)) for number, (rater, cards) in enumerate(piles, 1) for card in cards]
            long = zip(("respondent", "card", "pile"), *cells, strict=True)
            store = pa.array([cell for column in long for cell in column], pa.string())
            notes = (*sheet.notes, "Each row was taken as one pile, with its respondent in the first column.")
            return replace(sheet, grid=grid_of(store, np.arange(len(cells) + 1) + 1), lengths=None, notes=notes)
    return sheet


def _cards(cells: tuple[str, ...]) -> list[str]:
    parts = re.split("[,;|]", cells[0]) if len(cells) == 1 else cells
    return [name for part in parts if (name := part.strip())]


def _share_out_one_stock(piles: list[Pile]) -> bool:
    """Nearly every respondent has nearly all of the names, each once, in piles of several sizes."""
    sorted_by: dict[str, list[str]] = defaultdict(list)
    for rater, cards in piles:
        sorted_by[rater] += cards
    stock = {card for cards in sorted_by.values() for card in cards}
    if len(sorted_by) < 2 or len(stock) < 6 or len({len(cards) for _, cards in piles}) < 2:
        return False
    if not 2 * len(sorted_by) <= len(piles) <= len(stock) * len(sorted_by) / 1.5:
        return False
    is_whole = [0.9 * len(stock) <= len(set(cards)) >= 0.95 * len(cards) for cards in sorted_by.values()]
    return bool(np.mean(is_whole) >= 0.8)
