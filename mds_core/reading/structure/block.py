"""Finds the block of data on a sheet, among titles, comments, repeated headers and footnotes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mds_core.data import vocabulary
from mds_core.data.grids import grid_among
from mds_core.data.read_options import LeftOut, Part, ReadOptions
from mds_core.data.vocabulary import NamedKind
from mds_core.errors import InputError
from mds_core.reading.grid import Grid, Sheet, column_letters, tally
from mds_core.reading.notes import Note, Notes, Skipped, kept_by
from mds_core.reading.numerals import MARK, NUMBER, TEXT, matches
from mds_core.reading.structure import headers, programs
from mds_core.reading.structure.endings import end_of_data, without_repeated_header, without_repeats_of
from mds_core.reading.structure.pair_names import pairs_named
from mds_core.support.arrays import Flags
from mds_core.support.phrases import is_code
from mds_core.support.wording import count, listing


@dataclass(frozen=True, eq=False)
class Block:
    body: Grid
    names: list[str]
    """The header of each column of the body; empty where it has none."""
    header_row: int
    """0 if there is no header."""
    context: tuple[str, ...] = ()
    """Titles and footnotes, which may say what the numbers are."""
    skipped: int = 0
    """Rows above the header."""
    notes: tuple[Note, ...] = ()
    keep: tuple[Part, ...] = ()
    """What no rule may leave out."""
    program: programs.Program = programs.NONE
    kind: NamedKind | None = None
    """What the format is meant to hold."""
    level: str | None = None
    """The one that was read, if the rows are those of one level."""
    below_header: Grid | None = None
    """The body with the further tables and the footnotes under it."""
    gap_codes: Mapping[str, tuple[float | str, ...]] = field(default_factory=dict)
    """The codes for "no answer" that were emptied, by the columns' titles."""
    is_spread: bool = False
    """Whether it was laid out from a long table."""

    @property
    def columns_were_rows(self) -> bool:
        """Then they are of one kind, and neither IDs nor descriptions of the samples stand among them."""
        return self.is_spread or self.body.transposed

    @property
    def has_blank_corner(self) -> bool:
        return not self.names[0] and any(self.names)

    def with_columns(self, columns: list[int]) -> "Block":
        return replace(self, body=self.body.take(columns=columns), names=[self.names[j] for j in columns])

    def with_rows(self, rows: Any) -> "Block":
        return replace(self, body=self.body.take(rows))

    def noting(self, *notes: Note) -> "Block":
        return replace(self, notes=(*self.notes, *notes))

    def title(self, column: int) -> str:
        """What to call a column, which may have no header."""
        if self.names[column] or self.body.transposed:
            return self.names[column] or f"row {self.body.transpose().row_number(column)}"
        return f"column {self.body.columns[column] + 1}"

    def mention(self, column: int) -> str:
        return f"'{self.names[column]}'" if self.names[column] else self.title(column)

    def option_for(self, column: int | None) -> str | int:
        """What `find` takes back: the header if it is the only one of its kind, and else the number."""
        if column is None:
            return 0
        name = self.names[column]
        return name if name and self.names.count(name) == 1 else int(self.body.columns[column]) + 1

    def find(self, column: str | int) -> int:
        """The position of a column, given as a header or as a number from 1."""
        titles = [self.title(j) for j in range(len(self.names))]
        if column in titles:
            return titles.index(str(column))
        if str(column).isdecimal() and int(column) - 1 in self.body.columns:
            return list(self.body.columns).index(int(column) - 1)
        raise InputError(f"There is no column '{column}' with data. The columns are {listing(titles, 20)}.")


def find_block(sheet: Sheet, options: ReadOptions) -> Block:
    grid = sheet.grid.take(*(sheet.grid.forms.max(axis=axis, initial=0) > 0 for axis in (1, 0)))
    if grid.height == 0:
        raise InputError("The sheet is empty." if sheet.name else "The file is empty.")
    given = sheet.header_row if options.header_row is None else options.header_row
    grid = grid.take(~_rules_and_comments(grid, keep=given))
    if grid.height == 0:
        raise InputError("The file holds only comments, and no data.")
    grid = whole = _with_marks_as_labels(grid)
    grid, given, questions, notes = _by_program(grid, given)
    head = headers.find_head(grid, given, "units" in options.keep, bool(options.transpose))
    below_header = body = grid.take(slice(head.first_data_row, None))
    notes += [*_titles(grid, head.top), *head.notes]
    if head.row is not None:
        for cells in _rows_between(whole, grid.row_number(head.row), body):
            body = without_repeats_of(body, cells)
        body = without_repeated_header(body, grid.row(head.row), notes)
    end = end_of_data(body, notes, keep_notes="notes" in options.keep)
    outside = [*range(head.top)[-20:], *range(grid.height - min(body.height - end, 5), grid.height)]
    context = tuple(" ".join(grid.row(row)).strip() for row in outside[::-1])
    body, names = body.take(slice(end)), _with_questions(head.names, questions)
    if head.row is not None:
        names = _shifted(sheet, grid, head.row, body, names, notes)
        _refuse_long_rows(sheet, grid, head.row, body, names)
    block = Block(
        body,
        names,
        header_row=0 if head.row is None else grid.row_number(head.row),
        context=(*context, *sheet.titles),
        skipped=head.top,
        keep=options.keep,
        kind=sheet.kind,
        program=programs.program_of(names),
        below_header=below_header,
    )
    return replace(_without_stray_columns(block, notes), notes=(*sheet.notes, *notes))


def _rows_between(grid: Grid, header_row: int, body: Grid) -> list[list[str]]:
    start, end = np.searchsorted(
        grid.row_numbers[grid.rows], [header_row + 1, body.row_number(0) if body.height else 0]
    )
    return [grid.row(row) for row in range(start, end)]


def _with_marks_as_labels(grid: Grid) -> Grid:
    """`--` and `NA` are names, and not gaps, where they head both a row and its column."""
    edge = grid.forms[0, 1:]
    if grid.height != grid.width or not (edge == MARK).any() or (edge >= NUMBER).mean() > 0.5:
        return grid
    names = grid.row(0)[1:]
    if len(set(names)) < len(names) or names != grid.column(0).to_pylist()[1:]:
        return grid
    forms = grid.forms.copy(order="F")
    forms[0, 1:] = forms[1:, 0] = TEXT
    return replace(grid, forms=forms)


def _by_program(grid: Grid, header_row: int | None) -> tuple[Grid, int | None, list[str], Notes]:
    """A known program's header needs no guessing, nor do the rows under it. The first of those has the questions."""
    program = programs.program_of(grid.take(slice(1), slice(1000)).row(0))
    if program is programs.NONE or header_row not in (None, grid.row_number(0)):
        return grid, header_row, [], []
    ends = [row for row in range(1, min(grid.height, 3)) if re.match(program.last_header, grid.cell(row, 0))]
    rows = list(range(1, max(ends, default=0) + 1))
    notes: Notes = [Skipped(f"Row {grid.row_number(row)}, a further header of {program.name}'s.") for row in rows]
    if not rows:
        return grid, grid.row_number(0), [], notes
    return grid.take(np.delete(np.arange(grid.height), rows)), grid.row_number(0), grid.row(1), notes


def _with_questions(names: list[str], questions: list[str]) -> list[str]:
    """A code such as `Q2_1` is followed by its question, where only the questions name a grid's objects or pairs."""
    if not questions:
        return names
    program = programs.program_of(names)
    asked = {j: f"{name} {questions[j]}" for j, name in enumerate(names) if is_code(name) and not program.owns(name)}
    if pairs := pairs_named(asked):
        return [asked[j] if j in pairs[0] else name for j, name in enumerate(names)]
    grid = grid_among(list(asked.values()))
    telling = grid.parts if grid and grid.names_things else {}
    return [asked[j] if asked.get(j) in telling else name for j, name in enumerate(names)]


def _titles(grid: Grid, rows: int) -> Notes:
    if rows == 0:
        return []
    return [Skipped(f"{count(rows, 'title row')} above the data ('{' '.join(grid.row(0)).strip()[:40]}').")]


def _rules_and_comments(grid: Grid, keep: int | None) -> Flags:
    """Rows such as `-----`, and those that start with `#` and are neither a header (`#OTU ID`) nor data (`#1`)."""
    found = np.zeros(grid.height, dtype=bool)
    rows = np.flatnonzero(grid.forms.max(axis=1) < NUMBER)
    if len(rows):
        wordy = grid.take(rows)
        filled = tally(wordy.filled, axis=1)
        first = grid.texts(rows, wordy.filled.argmax(axis=1))
        all_marks = tally(wordy.forms == MARK, axis=1) == filled
        narrow = filled < max(2, 0.6 * tally(grid.take(slice(1000)).filled, axis=1).max())
        found[rows] = all_marks & matches(first, r"^:?[-_]{3,}:?$") & (rows < headers.DEPTH)
        found[rows] |= (narrow & matches(first, "^(#|//|```|={3})")) | matches(first, "^#q2:")
    if keep is not None:
        found[grid.row_numbers[grid.rows] == keep] = False
    return found


def _shifted(sheet: Sheet, grid: Grid, header: int, body: Grid, names: list[str], notes: Notes) -> list[str]:
    """R, and people who type a matrix, write no header over the row labels."""
    if body.height < 2 or body.width < 2 or not names[0]:
        return names
    first, second = body.cell(0, 0), body.cell(1, 0)
    is_short = first != second and (first, second) == (names[0], names[1]) and not body.is_number[0, 0]
    if sheet.lengths is not None and not names[-1] and body.filled[:, -1].any():
        lengths, own = sheet.lengths[body.rows], sheet.lengths[grid.rows[header]]
        is_short |= lengths.max() == own + 1 and (first in names[:2] or np.mean(lengths > own) > 0.9)
        # Among commas, one cell too many may be a decimal comma.
        if is_short and sheet.delimiter == "," and first not in names[:2]:
            is_short = not vocabulary.says(vocabulary.NAME_HEADER, names[0])
            notes.append("The header is one cell short, as R writes it, so the first column holds the labels.")
    return ["", *names[:-1]] if is_short else names


def _refuse_long_rows(sheet: Sheet, grid: Grid, header: int, body: Grid, names: list[str]) -> None:
    """An unquoted delimiter inside a cell pushes the rest of its row under the wrong headers."""
    if sheet.lengths is None or body.height == 0:
        return
    named = max(column for column, name in enumerate(names) if name)
    expected = sheet.lengths[grid.rows[header]]
    beyond = (np.arange(body.width) > named) & (body.columns >= expected)
    long = np.flatnonzero((body.forms[:, beyond] > MARK).any(axis=1))
    if len(long):
        row = int(long[0])
        raise InputError(
            f"Row {body.row_number(row)} ('{body.cell(row, 0)[:40]}') has {sheet.lengths[body.rows[row]]} cells, but "
            f"the header in row {grid.row_number(header)} has {expected}. Put quotation marks around any cell that "
            "holds the delimiter, or choose another delimiter or header row."
        )


def _without_stray_columns(block: Block, notes: Notes) -> Block:
    """Columns that only titles reached, and jottings beside the table."""
    body = block.body
    filled = body.filled_counts
    nameless = np.array([not name for name in block.names], dtype=bool)
    apart = np.cumsum(np.diff(body.columns, prepend=body.columns[0]) > 1) > 0
    stray = nameless & (filled > 0) & (filled <= body.height / 3) & (apart | bool(block.header_row))
    stray[: 1 + np.flatnonzero(~stray & (filled > 0)).max(initial=0)] = False
    stray &= "strays" not in block.keep
    if stray.any():
        letters = [column_letters(int(column)) for column in body.columns[stray]]
        words = f"Stray cells in {count(len(letters), 'column')} with no header were left out: {listing(letters)}."
        notes.append(LeftOut(words, kept_by("strays")))
    kept = block.with_columns(np.flatnonzero(~(stray | (nameless & (filled == 0)))).tolist())
    return replace(kept, body=kept.body.take(kept.body.filled.any(axis=1))) if stray.any() else kept
