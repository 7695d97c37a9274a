"""The raw cells of a sheet or text file, and views of some of their rows and columns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mds_core.data.vocabulary import NamedKind
from mds_core.reading import numerals, sizes
from mds_core.reading.notes import Note
from mds_core.reading.numerals import CODE, NUMBER, TEXT, Forms, Texts, selection, taken
from mds_core.support.arrays import Flags, Floats, Indices
from mds_core.support.lazy import lazy

LONG = 5000
"""A column of more cells than this is worth a call of its own."""


@dataclass(frozen=True, eq=False)
class Grid:
    """Cells with their values and forms. Rules pass on smaller views, which remember where each cell came from."""

    store: Texts
    """The text of every cell of the source, column after column; null for one that was saved as a number.

    It is only sliced and taken from, so it may be something that fetches the texts when asked.
    """
    numbers: Floats
    forms: Forms
    row_numbers: Indices
    """Of each row of the source, as a spreadsheet shows them."""
    rows: Indices
    columns: Indices
    """The rows and columns of the source that are in view, from 0."""
    transposed: bool = False
    has_codes: bool = False
    """Whether some cell has the form `CODE`."""
    dittos: Mapping[int, Indices] = field(default_factory=dict)
    """For the source's columns whose blanks stand for the cell above: the row that has the text, for each row."""

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.columns)

    @lazy
    def filled(self) -> Flags:
        return np.asarray(self.forms != 0)

    @lazy
    def is_number(self) -> Flags:
        return np.asarray(self.forms >= NUMBER)

    @lazy
    def is_text(self) -> Flags:
        return np.asarray(self.forms == TEXT)

    @lazy
    def number_counts(self) -> Indices:
        """For each column."""
        return self._counts(lambda forms: forms >= NUMBER)

    @lazy
    def text_counts(self) -> Indices:
        return self._counts(lambda forms: forms == TEXT)

    @lazy
    def filled_counts(self) -> Indices:
        return self._counts(lambda forms: forms != 0)

    @lazy
    def column_forms(self) -> Forms:
        """Every bit that some cell of each column has."""
        return np.asarray(np.bitwise_or.reduce(self.forms, axis=0))

    def _counts(self, test: Callable[[Forms], Flags]) -> Indices:
        if self.height > LONG and self.forms.strides[0] == 1:
            # A column stays in the cache, and without an axis NumPy counts many flags at a time.
            return np.array([np.count_nonzero(test(column)) for column in self.forms.T], dtype=np.intp)
        return tally(test(self.forms), axis=0)

    @lazy
    def mostly_text(self) -> Flags:
        return self.text_counts > self.number_counts

    @lazy
    def mostly_numbers(self) -> Flags:
        return self.number_counts > self.text_counts

    def take(self, rows: Any = slice(None), columns: Any = slice(None)) -> "Grid":
        rows, columns = selection(rows), selection(columns)
        numbers, forms = self.numbers[rows][:, columns], self.forms[rows][:, columns]
        view = replace(self, numbers=numbers, forms=forms, rows=self.rows[rows], columns=self.columns[columns])
        if isinstance(rows, slice) and isinstance(columns, slice):
            # What is already worked out need not be again.
            known = vars(self).keys() & {"filled", "is_number", "is_text"}
            vars(view).update({name: vars(self)[name][rows, columns] for name in known})
        return view

    def transpose(self) -> "Grid":
        turned = replace(self, numbers=self.numbers.T, forms=self.forms.T, transposed=not self.transposed)
        return replace(turned, rows=self.columns, columns=self.rows)

    def with_cells(self, where: Any, numbers: Any, forms: Any = NUMBER) -> "Grid":
        """A copy in which the cells at the index `where` have other values and forms. Their texts stay."""
        all_numbers, all_forms = self.numbers.copy(order="F"), self.forms.copy(order="F")
        all_numbers[where], all_forms[where] = numbers, forms
        return replace(self, numbers=all_numbers, forms=all_forms)

    def texts(self, rows: Any, columns: Any) -> Texts:
        """The tidied text of these cells. One of `rows` and `columns` is a single position, or both are paired."""
        down, across = self.rows[rows], self.columns[columns]
        if self.transposed:
            down, across = across, down
        for column, above in self.dittos.items():
            down = np.where(across == column, above[down], down)
        where = selection(np.atleast_1d(across * len(self.row_numbers) + down))
        texts = taken(self.store, where)
        if texts.null_count:
            texts = pc.coalesce(texts, _spelled(np.atleast_1d(self.numbers[rows, columns])), "")
        if self.has_codes:
            texts = pc.if_else(np.atleast_1d(self.forms[rows, columns] == CODE), "", texts)
        return _tidied(texts)

    def all_texts(self) -> Texts:
        """Row after row."""
        return self.texts(*(each.ravel() for each in np.indices(self.forms.shape)))

    def column(self, column: int) -> Texts:
        return self.texts(slice(None), column)

    def row(self, row: int) -> list[str]:
        return list(self.texts(row, slice(None)).to_pylist())

    def cell(self, row: int, column: int) -> str:
        return str(self.texts(row, column)[0].as_py())

    def row_number(self, row: int) -> int:
        return int(self.row_numbers[self.rows[row]])

    def address(self, row: int, column: int) -> str:
        """`C7`, as a spreadsheet shows it."""
        if self.transposed:
            return self.transpose().address(column, row)
        return f"{column_letters(int(self.columns[column]))}{self.row_number(row)}"


@dataclass(frozen=True)
class Sheet:
    """A grid, and what its format says about it."""

    grid: Grid
    name: str | None = None
    sheets: tuple[str, ...] = ()
    encoding: str | None = None
    delimiter: str | None = None
    lengths: Indices | None = None
    """The number of cells on each line of a text file."""
    header_row: int | None = None
    label_column: int | None = None
    kind: NamedKind | None = None
    """What the format is meant to hold."""
    titles: tuple[str, ...] = ()
    """Those that are no longer in the grid."""
    notes: tuple[Note, ...] = ()
    vectors: Mapping[int, Floats] = field(default_factory=dict)
    """The lists of numbers in some columns, with a row for each row of the grid."""
    value_labels: Mapping[int, Mapping[float, str]] = field(default_factory=dict)
    """What an SPSS or Stata file calls the numbers in some columns."""
    sheets_alike: Callable[[], list["Sheet"]] = list
    """Reads all of the workbook's sheets that have about the size of this one."""


def grid_of(store: Texts, row_numbers: Indices, saved_numbers: Floats | None = None) -> Grid:
    """From cells listed column after column. `saved_numbers` has the values of those whose text is null."""
    height = len(row_numbers)
    width = len(store) // max(height, 1)
    numbers, forms = numerals.parse(store)
    if saved_numbers is not None:
        saved = np.isfinite(saved_numbers)
        np.copyto(numbers, saved_numbers, where=saved)
        forms[saved] = NUMBER
        forms[np.isinf(saved_numbers)] = TEXT
        numbers[np.isinf(saved_numbers)] = np.inf
    shape = (width, height)
    return Grid(
        store, numbers.reshape(shape).T, forms.reshape(shape).T, row_numbers, np.arange(height), np.arange(width)
    )


def padded(cells: Texts, starts: Indices, steps: Indices, lengths: Indices) -> Texts:
    """Rows of unequal lengths as full columns. Cell j of row i is `cells[starts[i] + j * steps[i]]`."""
    width = int(lengths.max(initial=0))
    sizes.check_grid(len(lengths), width)
    across = np.arange(width, dtype=np.int32)[:, None]
    where = across * steps.astype(np.int32)
    where += starts
    return cells.take(pa.array(where.ravel(), mask=(across >= lengths).ravel()))


def tally(flags: Flags, axis: int) -> Indices:
    return np.asarray(flags.view(np.uint8).sum(axis=axis, dtype=np.uint32), dtype=np.intp)


def column_letters(column: int) -> str:
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _spelled(numbers: Floats) -> Texts:
    whole = (np.floor(numbers) == numbers) & (np.abs(numbers) < 1e18)
    as_whole = pa.array(np.where(whole, numbers, 0).astype(np.int64)).cast(pa.string())
    return pc.if_else(whole, as_whole, pa.array(numbers, from_pandas=True).cast(pa.string()))


def _tidied(texts: Texts) -> Texts:
    """Without the differences that cannot be seen: odd spaces, control codes and separate accents."""
    if numerals.is_printable_ascii(texts, lowest="!"):
        return texts
    if not (numerals.is_printable_ascii(texts) or numerals.is_western(texts)):
        texts = pc.replace_substring_regex(texts, r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x{200b}\x{feff}]", "")
        texts = pc.utf8_normalize(pc.replace_substring_regex(texts, r"[\s\p{Z}]+", " "), "NFC")
    return pc.ascii_trim_whitespace(texts)
