"""Finds the columns whose text follows a pattern, and gives cells other values."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from mds_core.data.read_options import LeftOut
from mds_core.reading.grid import Grid
from mds_core.reading.notes import kept_by
from mds_core.reading.numerals import NUMBER, Texts, matches
from mds_core.reading.structure.block import Block
from mds_core.support.arrays import Flags, Indices
from mds_core.support.wording import listing

GLANCE_ROWS, GLANCE_CELLS = 30, 20_000


@dataclass(frozen=True, eq=False)
class Cells:
    """Some cells of a body, with their texts."""

    rows: Indices
    columns: Indices
    texts: Texts

    @classmethod
    def at(cls, body: Grid, rows: Indices, columns: Indices) -> "Cells":
        return cls(rows, columns, body.texts(rows, columns) if len(rows) else pa.array([], pa.string()))

    @classmethod
    def of(cls, body: Grid, columns: Indices, chosen: Flags) -> "Cells":
        """`chosen` has a flag for each cell of `columns`."""
        places, rows = np.nonzero(chosen.T)
        return cls.at(body, rows, columns[places])

    @classmethod
    def text_in(cls, body: Grid, columns: Indices) -> "Cells":
        return cls.of(body, columns, body.take(columns=columns).is_text)

    def where(self, chosen: Flags) -> "Cells":
        return Cells(self.rows[chosen], self.columns[chosen], self.texts.filter(chosen))

    def columns_with(self, pattern: str) -> Indices:
        return np.unique(self.columns[matches(self.texts, pattern)])


def glance(body: Grid) -> Cells:
    """The text in the first rows, and the first in each column of numbers: enough to spare a clean file any search."""
    wordy = np.flatnonzero(body.text_counts)
    top = body.take(slice(min(GLANCE_ROWS, 1 + GLANCE_CELLS // max(len(wordy), 1))), wordy).is_text
    places, rows = np.nonzero(top.T)
    late = wordy[~top.any(axis=0)]
    rows, columns = np.append(rows, body.take(columns=late).is_text.argmax(axis=0)), np.append(wordy[places], late)
    return Cells.at(body, rows, columns)


def fill_their_columns(body: Grid, cells: Cells) -> Flags:
    """For each cell, whether its column is at least half numbers once these cells are."""
    known = body.number_counts + np.bincount(cells.columns, minlength=body.width)
    return np.asarray(2 * known >= body.number_counts + body.text_counts)[cells.columns]


def with_values(block: Block, cells: Cells, values: Any, forms: Any = NUMBER) -> Block:
    return replace(block, body=block.body.with_cells((cells.rows, cells.columns), values, forms))


def titles(block: Block, columns: Iterable[int]) -> str:
    return listing([block.title(j) for j in np.unique(np.asarray(columns))])


def as_numbers(words: str) -> LeftOut:
    """A note that text was read as numbers, with the way back."""
    return LeftOut(words, kept_by("text"), "Keep the text")
