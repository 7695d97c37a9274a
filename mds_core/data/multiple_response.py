"""Cells that list several answers, as `Romance;Fantasy` does, and the indicator columns that stand for them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from mds_core.data.levels import Levels
from mds_core.data.scales import is_no_answer

SEPARATORS = ";|┋；,，、"
"""A comma comes late, since it may stand within the options that another mark parts."""
MOST_OPTIONS = 60
LEAST_COVERAGE = 0.7
"""The share of the mentions that the stock of options must account for. The rest were written in under "Other"."""
RARE = 0.01
"""Standardized, a rarer option would set its few rows far apart."""
_SEPARATOR = re.compile(f"[{SEPARATORS}]")
_BRACKETED = r"\([^()]*\)|（[^（）]*）|\{[^{}]*\}"

Answers = tuple[str, ...]


@dataclass(frozen=True)
class MultipleResponse:
    """A question whose cells list the options that were ticked."""

    separator: str
    options: Mapping[str, str]
    """Each option, under the name of its indicator column."""

    def indicators(self, column: "pd.Series[Any]") -> pd.DataFrame:
        """1 where an option is listed and 0 where it is not; gaps where the question was not answered."""
        cells = Levels.of(column)
        listed = [self._spelled(cell) for cell in cells.labels]
        wanted = [self._spelled(option) for option in self.options.values()]
        ticks = np.full((len(wanted), len(cells) + 1), np.nan)
        ticks[:, :-1] = [[option in cell for cell in listed] for option in wanted]
        ticks[:, np.flatnonzero([is_no_answer(cell) for cell in cells.labels])] = np.nan
        return pd.DataFrame(ticks[:, cells.codes].T, column.index, pd.Index(self.options, dtype=str))

    def _spelled(self, text: str) -> str:
        """Such that an option is part of the text of just those cells that list it."""
        return "\0".join(["", *_pieces(text, self.separator), ""]).casefold()


def separator_of(cells: Collection[str]) -> str | None:
    """The mark that parts these distinct cells, if they are plainly lists drawn from one small stock."""
    marks = Counter(mark for cell in cells for mark in set(_SEPARATOR.findall(cell)))
    return next((mark for mark in SEPARATORS if marks[mark] >= 3 and _are_choices(_answers(cells, mark))), None)


def options_of(column: "pd.Series[str]", separator: str) -> list[str]:
    """The commonest first. Those that hardly any row lists, or every row, say nothing of which rows are alike."""
    cells = Levels.of(column)
    sizes = {
        cell: size for cell, size in zip(cells.labels, cells.sizes.tolist(), strict=True) if not is_no_answer(cell)
    }
    rows = Counter[str]()
    for answers, size in zip(_answers(sizes, separator), sizes.values(), strict=True):
        rows.update(dict.fromkeys(answers, size))
    answered = sum(sizes.values())
    return [option for option, size in rows.most_common() if max(2, RARE * answered) <= size < answered][:MOST_OPTIONS]


def _pieces(cell: str, separator: str) -> list[str]:
    """`Apps (Maps, Mail), TV` has two, as has Python's `['Apps', 'TV']`."""
    if cell.startswith("[") and cell.endswith("]"):
        cell = cell[1:-1]
    pieces = re.findall(rf"(?:{_BRACKETED}|[^{separator}])+", cell)
    return [piece for each in pieces if (piece := each.strip(" '\""))]


def _answers(cells: Iterable[str], separator: str) -> list[Answers]:
    """Those of each cell, each in its commonest spelling."""
    lists = [_pieces(cell, separator) for cell in cells]
    usual = {piece.casefold(): piece for piece, _ in Counter(p for each in lists for p in each).most_common()[::-1]}
    lists = [[usual[piece.casefold()] for piece in each] for each in lists]
    return [tuple(dict.fromkeys(each)) for each in (_rejoined(lists) if separator == "," else lists)]


def _rejoined(lists: list[list[str]]) -> list[list[str]]:
    """Pieces that only ever come together are one option with a comma in it: `Radio, TV or press`."""
    mentions = Counter(piece for each in lists for piece in each)
    neighbours = Counter(pair for each in lists for pair in pairwise(each))
    tails = {last for (first, last), size in neighbours.items() if 1 < size == mentions[first] == mentions[last]}
    rejoined: list[list[str]] = [[] for _ in lists]
    for pieces, answers in zip(lists, rejoined, strict=True):
        for piece in pieces:
            answers.append(f"{answers.pop()}, {piece}" if piece in tails else piece)
    return rejoined


def _are_choices(lists: list[Answers]) -> bool:
    lists = list(dict.fromkeys(lists))
    mentions = Counter(answer for each in lists for answer in each)
    stock = {answer for answer, size in mentions.most_common(MOST_OPTIONS) if size > 1}
    # The phrases of prose do not come again.
    if (known := sum(mentions[answer] for answer in stock)) < LEAST_COVERAGE * mentions.total():
        return False
    # A ranking lists every option each time.
    if len(stock) < 3 or known > 0.8 * len(stock) * len(lists):
        return False
    return _combine_freely([each for each in lists if stock.intersection(each)], stock)


def _combine_freely(lists: list[Answers], stock: set[str]) -> bool:
    """Whether options turn up anywhere in a list, as the fields of a name, a date or an address do not."""
    for lists_from_an_end in (lists, [each[::-1] for each in lists]):
        places = Counter(answer for answer, _ in {(a, at) for each in lists_from_an_end for at, a in enumerate(each)})
        if sum(places[answer] > 1 for answer in stock) < max(2, len(stock) / 2):
            return False
    # Neighbours in a lineage or an address form a tree, which has fewer links than members.
    links = {frozenset(pair) for each in lists for pair in pairwise(answer for answer in each if answer in stock)}
    return len(links) >= max(3, len(frozenset().union(*links)))
