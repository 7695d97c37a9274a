"""Spreadsheets, text files, DataFrames and arrays, as datasets.

A file goes through `formats` (from bytes to a grid of raw cells), `structure` (header, labels, keys and totals) and
one of the `layouts`, which `layout` tries in turn. DataFrames and arrays skip the guessing, in `frames`.
"""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from mds_core.data.dataset import Dataset
from mds_core.data.offers import as_opened
from mds_core.data.read_options import ReadOptions
from mds_core.reading import frames, layout
from mds_core.reading.formats import sources
from mds_core.reading.grid import column_letters

__all__ = ["Peek", "peek", "read", "read_annotations"]

PEEK_SIZE = 30


def read(source: Any, *, name: str = "", **overrides: Any) -> Dataset:
    """The objects in a path, an open file, bytes, a DataFrame or an array.

    Bad input raises `InputError`, and an ambiguous file its subclass `Question`, whose answers hold the overrides that
    settle it.

    Parameters
    ----------
    source
        The data. A file's content decides its format.
    name
        What to call the data; by default, the file's name.
    overrides
        Fields of `ReadOptions`, each of which replaces one guess.
    """
    options = ReadOptions.from_overrides(overrides)
    # Cells near the largest float overflow in the sums by which layouts are told apart.
    with np.errstate(all="ignore"):
        if sources.is_file(source):
            dataset = layout.sheet_dataset(sources.load(source, options), options)
            name = name or sources.name_of(source)
        else:
            dataset = frames.frame_dataset(source, options)
    summary = dataset.source.summary.removesuffix(".") + "."
    return as_opened(replace(dataset, source=replace(dataset.source, name=name, summary=summary)))


def read_annotations(source: Any, **overrides: Any) -> pd.DataFrame:
    """Columns to join to a dataset with `Dataset.with_annotations`, with their labels as the index."""
    options = ReadOptions.from_overrides(overrides)
    if not sources.is_file(source):
        return frames.typed(frames.as_frame(source))
    with np.errstate(all="ignore"):
        return layout.sheet_annotations(sources.load(source, options), options)


@dataclass(frozen=True, eq=False)
class Peek:
    """The top left corner of a file, before any guess about its layout."""

    cells: pd.DataFrame
    """Text, under the row numbers and column letters that a spreadsheet would show."""
    sheets: tuple[str, ...] = ()
    options: ReadOptions = field(default_factory=ReadOptions)
    """The sheet, encoding and delimiter that were used."""


def peek(source: Any, **overrides: Any) -> Peek:
    """The raw cells that `read` would start from, to show beside a question or a refusal."""
    options = ReadOptions.from_overrides(overrides)
    if not sources.is_file(source):
        return Peek(frames.as_frame(source).iloc[:PEEK_SIZE, :PEEK_SIZE].astype(str).fillna(""))
    sheet = sources.load(source, options)
    grid = sheet.grid.take(slice(PEEK_SIZE), slice(PEEK_SIZE))
    cells = pd.DataFrame(
        [grid.row(row) for row in range(grid.height)],
        index=grid.row_numbers[grid.rows],
        columns=[column_letters(column) for column in range(grid.width)],
        dtype=str,
    )
    return Peek(cells, sheet.sheets, ReadOptions(sheet.name, sheet.encoding, sheet.delimiter))
