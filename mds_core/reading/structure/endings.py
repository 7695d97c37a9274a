"""Where the data end: at a repeated header, another table or footnotes."""

import re

import numpy as np
import pyarrow.compute as pc

from mds_core.data.read_options import LeftOut
from mds_core.reading.grid import Grid, tally
from mds_core.reading.notes import Notes, Skipped, kept_by
from mds_core.reading.numerals import flags
from mds_core.support.arrays import Flags, Indices

_FOOTNOTE = re.compile(
    r"(?i)[*†‡#©`]|\(\d+ rows?|(data )?(sources?|notes?|quelle|fuente|fonte|legend|footnotes?|last updated?) ?[:.]"
)
_SENTENCE = re.compile(r"(?i)[(\[]|(data )?(sources?|notes?|exported)\b|.*:( |$)|(\S+ ){4}")


def without_repeated_header(body: Grid, header: list[str], notes: Notes) -> Grid:
    """As page breaks and files joined end to end leave them. If the objects then start again, it is another table."""
    named = sorted((column for column, name in enumerate(header) if name), key=lambda column: body.text_counts[column])
    wordy = [column for column in named if not re.fullmatch(r"[\d.,-]+", header[column])]
    if len(named) < 2 or not wordy:
        return body
    rows = np.flatnonzero(body.take(columns=wordy[:1]).is_text)
    for column in (wordy[0], *named[:8]):
        rows = rows[flags(pc.equal(body.texts(rows, column), header[column]))]
    if (
        len(rows)
        and 1 < rows[0] < body.height - 1
        and body.is_text[0, 0]
        and body.cell(rows[0] + 1, 0) == body.cell(0, 0)
    ):
        notes.append(_another_table(body, int(rows[0])))
        return body.take(slice(rows[0]))
    return body.take(np.delete(np.arange(body.height), rows)) if len(rows) else body


def without_repeats_of(body: Grid, lower_header: list[str]) -> Grid:
    """Files that were joined end to end bring their rows of units or questions along, with or without the header."""
    wordy = [column for column, cell in enumerate(lower_header) if re.search(r"[^\W\d]", cell)]
    if not wordy:
        return body
    rows = np.flatnonzero(body.take(columns=wordy[:1]).is_text)
    for column in (wordy[0], *range(min(3, body.width))):
        rows = rows[flags(pc.equal(body.texts(rows, column).fill_null(""), lower_header[column]))]
    rows = rows[~body.take(rows, wordy).is_number.any(axis=1)]
    return body.take(np.delete(np.arange(body.height), rows)) if len(rows) else body


def end_of_data(body: Grid, notes: Notes, keep_notes: bool) -> int:
    """The data end at a second table, at footnotes, or with the sheet."""
    if body.height < 2:
        return body.height
    numeric = body.mostly_numbers
    after_gap = np.flatnonzero(np.diff(body.row_numbers[body.rows]) > 1) + 1
    end = body.height
    for row in after_gap[after_gap >= 2][:1000] if numeric.any() else ():
        if _starts_a_table(body.take(slice(row, row + 5)), numeric):
            notes.append(_another_table(body, row))
            end = int(row)
            break
    if keep_notes:
        return end
    end = _start_of_footnotes(body.take(slice(end)), after_gap, notes)
    if _is_a_legend(body.take(slice(end)), numeric):
        words = f"Row {body.row_number(end - 1)} ('{body.cell(end - 1, 0)[:40]}') has words under the numbers."
        notes.append(LeftOut(f"{words} It was taken as a note on the columns.", kept_by("notes")))
        return end - 1
    return end


def _is_a_legend(body: Grid, numeric: Flags) -> bool:
    """Whether the last row alone has words for most numbers, and unlike a row of `pending` several different ones."""
    if body.height < 10 or body.is_number[-1].any():
        return False
    is_only_word = body.is_text[-1] & numeric & (body.text_counts <= 1)
    return bool(is_only_word.sum() >= max(3, 0.7 * numeric.sum()) and len(set(body.row(body.height - 1))) > 3)


def _another_table(body: Grid, row: int) -> LeftOut:
    header = row + int(tally(body.is_text[row : row + 2], axis=1).argmax())
    words = f"The rows from {body.row_number(row)} on were left out, as another table."
    return LeftOut(f"{words} To read it, choose its header row.", {"header_row": body.row_number(header)}, "Read it")


def _start_of_footnotes(body: Grid, after_gap: Indices, notes: Notes) -> int:
    """Short rows at the end that stand apart or read like notes. A bare name is an object with no values."""
    top = max(0, body.height - 1000)
    last = body.take(slice(top, None))
    filled, numbers = tally(last.filled, axis=1), tally(last.is_number, axis=1)
    first_filled = last.filled.argmax(axis=1)
    width, start = np.quantile(filled, 0.75), body.height
    has_numbers, usual = numbers.any(), np.median(numbers)
    for row in range(body.height - 1, top, -1):
        text, cells, values = body.cell(row, first_filled[row - top]), filled[row - top], numbers[row - top]
        is_sparse = cells == 1 or (cells == 2 and width > 3) or (values == 0 and has_numbers)
        is_short = cells < width and is_sparse and (":" in text or not _continues_triangle(numbers, row - top))
        is_marked = _FOOTNOTE.match(text) and (values == 0 or values == 1 < usual)
        if is_marked or (is_short and (row in after_gap or (values == 0 and _SENTENCE.match(text)))):
            start = row
        elif not is_short:
            break
    if start < body.height:
        text = body.cell(start, first_filled[start - top])
        words = f"The rows from {body.row_number(start)} on ('{text[:40]}') were taken as notes."
        notes.append((Skipped if _FOOTNOTE.match(text) else LeftOut)(words, kept_by("notes")))
    return start


def _continues_triangle(numbers: Indices, row: int) -> bool:
    return row >= 2 and bool(numbers[row - 2] - 1 == numbers[row - 1] == numbers[row] + 1)


def _starts_a_table(rows: Grid, numeric: Flags) -> bool:
    """A header, perhaps under a title, where numbers should be."""
    for row in range(rows.height - 1):
        if rows.is_number[row, numeric].any():
            return False
        if rows.is_text[row, numeric].sum() >= min(2, numeric.sum()) and rows.is_number[row + 1].any():
            return True
    return False
