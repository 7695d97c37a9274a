"""Which row is the header, if any, and what the columns are called."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mds_core.data import vocabulary
from mds_core.data.read_options import LeftOut
from mds_core.errors import InputError
from mds_core.reading.grid import Grid, tally
from mds_core.reading.notes import Note, Notes, Skipped, kept_by
from mds_core.reading.numerals import NUMBER
from mds_core.reading.structure import number_headers
from mds_core.support.arrays import Flags, Indices

DEPTH = 100
"""The header is looked for in this many rows."""
MOST_HEADER_ROWS = 5
_UNNAMED = re.compile(r"Unnamed: \d+")
"""What pandas makes of a blank header."""


@dataclass(frozen=True)
class Head:
    row: int | None
    names: list[str]
    top: int
    """The first row that is not a title."""
    first_data_row: int
    notes: tuple[Note, ...] = ()


def find_head(grid: Grid, row_number: int | None, keep_units: bool, transposed: bool) -> Head:
    top = 0
    if row_number:
        found = np.flatnonzero(grid.row_numbers[grid.rows] == row_number)
        if len(found) == 0:
            raise InputError(f"Row {row_number} cannot be the header, as it is empty.")
        top = max(0, int(found[0]) - 3)
    sample = grid.take(slice(top, top + 3 * DEPTH))
    numeric = _numeric_columns(sample)
    header = int(found[0]) - top if row_number else _header_row(sample, numeric) if row_number is None else None
    if header is None:
        start = _first_data_row(sample)
        return Head(None, [""] * grid.width, start, start)
    above, names = _with_group_names(sample, header, numeric)
    start = header + 1
    notes: Notes = []
    while start < sample.height - 1 and not keep_units:
        if _names_the_index(sample, header, start) or _names_the_keys(sample, header, start, numeric):
            names = [name or cell for name, cell in zip(names, sample.row(start), strict=True)]
            if sample.is_number[start].any():
                notes.append(LeftOut(f"Row {sample.row_number(start)} was taken as a second header.", kept_by("units")))
        elif _heads_the_items(sample, header, start, names):
            names = _with_items(names, sample.row(start))
            notes.append(Skipped(f"Row {sample.row_number(start)}, which completes the header.", kept_by("units")))
        elif number_headers.only_numbers_the_columns(sample.take(slice(start, None))):
            notes.append(LeftOut(f"Row {sample.row_number(start)} only numbers the columns.", kept_by("units")))
        elif _is_units_row(sample, start, numeric) and not (transposed and _has_a_name(sample, start)):
            cells = ", ".join([cell for cell in sample.row(start) if cell][:4])
            words = f"Row {sample.row_number(start)} ({cells[:60]}) was skipped, as units or a second header."
            notes.append(LeftOut(words, kept_by("units")))
        else:
            break
        start += 1
    return Head(top + header, names, top + above, top + start, tuple(notes))


def _numeric_columns(sample: Grid) -> Flags:
    """By the rows that hold numbers, so that titles and footnotes have no say."""
    counts = tally(sample.is_number, axis=1)
    if sample.height > 3 and (not counts[1:].any() or _are_words_the_data(sample, counts)):
        return np.zeros(sample.width, dtype=bool)  # Numbers over words are a header, and a few under them tallies.
    rows = sample.take(counts >= max(1, counts.max() / 8))
    last = rows.take(slice(1, None)) if rows.height > 1 else rows
    return np.asarray((last.number_counts > 0) & (last.number_counts >= last.text_counts))


def _are_words_the_data(sample: Grid, counts: Indices) -> bool:
    """Whether full rows of words are more than any header has, and several times as many as those of numbers."""
    has_numbers, filled = counts >= max(1, counts.max() / 8), tally(sample.filled, axis=1)
    is_wordy = (counts == 0) & (filled >= filled[has_numbers].max())
    return bool(is_wordy.sum() >= max(MOST_HEADER_ROWS + 1, 2 * has_numbers.sum()))


def _header_row(sample: Grid, numeric: Flags) -> int | None:
    """The header has words where the rows below have numbers, or else numbers of a telling sort."""
    filled = tally(sample.filled, axis=1)
    numbers, words = (tally(flags[:, numeric], axis=1) for flags in (sample.is_number, sample.is_text))
    first = _first_row_of_numbers(sample, numbers, words, int(numeric.sum()))
    if first is None:
        header = _header_of_words(sample, filled)
        return None if _is_like_the_rest(sample, header) else header
    if _repeats_under_groups(sample, first) and not _repeats_under_groups(sample, first, below=1):
        return first
    if _counts_under_groups(sample, first) and not _counts_under_groups(sample, first, below=1):
        return first
    wordy = [
        row
        for row in range(min(first, DEPTH))
        if words[row] and (filled[row] > 1 or filled.max() <= 2) and not number_headers.has_a_slip(sample, row, numeric)
    ]
    has_words = any(words[row] + numbers[row] >= min(numeric.sum() * 0.6, numeric.sum() - 1) for row in wordy)
    triangle = _staircase(sample)
    if triangle == first + 1 and not has_words:
        return first
    if not has_words and _is_over_the_header(sample, first, numeric):
        return first + 1
    is_in_triangle = triangle is not None and triangle <= first
    if not is_in_triangle and number_headers.is_header(sample.take(slice(first, None)), numeric, has_words):
        return first
    if has_words:
        return _best_header(sample, wordy)
    # The only numbers may be the row numbers, over which pandas writes nothing.
    return first - 1 if first == _header_of_words(sample, filled) + 1 and not sample.filled[first - 1, 0] else None


def _repeats_under_groups(sample: Grid, row: int, below: int = 0) -> bool:
    """Whether the same cells come again under each name in the row above, as the products' codes do in a tasting."""
    if not _follows_on(sample, row) or row + below >= sample.height:
        return False
    cells, starts = sample.row(row + below), np.flatnonzero(sample.is_text[row - 1])
    groups = [tuple(cells[start:end]) for start, end in pairwise([*starts.tolist(), sample.width]) if end > start + 1]
    usual, times = max(Counter(groups).items(), key=lambda each: each[1], default=((), 0))
    return times >= (3 if len(usual) > 2 else 6) and len(set(usual) - {""}) == len(usual)


def _counts_under_groups(sample: Grid, row: int, below: int = 0) -> bool:
    """Whether the numbers under each merged name in the row above count up, as those of a scale's items do."""
    if not _follows_on(sample, row) or row + below >= sample.height or sample.is_number[row + below, 0]:
        return False
    starts, numbers = np.flatnonzero(sample.is_text[row - 1]), sample.numbers[row + below]
    groups = [numbers[start:end] for start, end in pairwise([*starts.tolist(), sample.width]) if end > start + 1]
    steps = [step for group in groups for step in np.diff(group[~np.isnan(group)])]
    return len(steps) >= 4 and set(steps) == {1}


def _is_over_the_header(sample: Grid, row: int, numeric: Flags) -> bool:
    """Numbers or codes of the variables, above a row that names each of them and the keys as well."""
    if row + 2 >= sample.height or sample.filled[row, :2].any() or not sample.is_text[row + 1, :2].all():
        return False
    names = [cell for cell, is_numbered in zip(sample.row(row + 1), sample.is_number[row], strict=True) if is_numbered]
    are_words = sample.is_text[row + 1, sample.is_number[row]].all() and len(set(names)) >= max(4, 0.9 * len(names))
    # Years over the names of indicators are part of the header.
    return bool(are_words and not number_headers.could_be_years(sample.numbers[row, sample.is_number[row] & numeric]))


def _header_of_words(sample: Grid, filled: Indices) -> int:
    """The first full row, or the one above it if that lacks only its corner, which R leaves out."""
    full = int(filled[:DEPTH].argmax())
    lacks_corner = full > 0 and not sample.filled[full - 1, [0, -1]].all() and filled[full - 1] == filled[full] - 1
    is_header = lacks_corner and len(set(sample.row(full - 1))) == filled[full] and not _is_terse(sample, full)
    return full - 1 if is_header else full


def _is_like_the_rest(sample: Grid, row: int) -> bool:
    """Whether nearly all its cells come again in their columns, as answers do: beside others, and not all at once."""
    cells, below = sample.row(row)[:100], sample.take(slice(row + 1, None), slice(100))
    again = np.array(below.all_texts().to_pylist(), dtype=object).reshape(below.forms.shape) == np.array(cells)
    again = again[~again.all(axis=1)]
    # Where a tick repeats its header, nothing else stands in the column.
    is_answer = again.any(axis=0) & (again.sum(axis=0) < below.filled_counts - (below.height - len(again)))
    return bool(is_answer.sum() >= max(3, 0.7 * len(cells)))


def _is_terse(sample: Grid, row: int) -> bool:
    """Far shorter than any row below, as a header over vectors or lists is. Then the row above it is a title."""
    lengths = [len("".join(sample.row(each))) for each in range(row, min(row + 10, sample.height))]
    return 2 * lengths[0] < min(lengths[1:], default=0)


def _has_a_name(sample: Grid, row: int) -> bool:
    """As a row of groups has, which becomes a column when the table is transposed."""
    return not vocabulary.says(vocabulary.UNITS_LABEL, sample.cell(row, 0))


def _first_row_of_numbers(sample: Grid, numbers: Indices, words: Indices, columns: int) -> int | None:
    """The first to fill most numeric columns, or in a sparse table as many as is usual. `None` among mere words."""
    if (numbers > 0).mean() < 0.1:
        return None
    rows = np.flatnonzero((numbers > columns / 2) & (numbers > words))
    if len(rows) < (numbers > 0).sum() / 50:
        rows = np.flatnonzero((numbers >= np.median(numbers[numbers > 0])) & (numbers > words))
    return _past_metadata(sample, rows, words) if len(rows) else None


def _past_metadata(sample: Grid, numeric_rows: Indices, words: Indices) -> int:
    """`Year,2020` above an empty row and a header is not the first row of data."""
    for row in range(int(numeric_rows[0]) + 1, min(sample.height - 1, 12)):
        is_header = words[row] > 0 and not sample.is_number[row].any() and not _follows_on(sample, row)
        later = numeric_rows[numeric_rows > row]
        if is_header and (sample.filled[:row].sum(axis=1) <= 2).all() and len(later) > len(numeric_rows) / 2:
            return int(later[0])
    return int(numeric_rows[0])


def _follows_on(sample: Grid, row: int) -> bool:
    """With no empty row between it and the one before."""
    return row > 0 and sample.row_number(row) - sample.row_number(row - 1) == 1


def _best_header(sample: Grid, rows: list[int]) -> int:
    """The row with the most different cells: group names and units repeat. Then the first after the last empty row."""
    numbers = sample.row_numbers[sample.rows]
    run = np.cumsum(np.diff(numbers, prepend=numbers[0]) > 1)

    def merit(row: int) -> tuple[int, int, int]:
        cells = sample.row(row)
        return len(set(cells[1:]) - {""}), int(run[row]), sum(map(bool, cells[1:]))

    best = max(rows, key=merit)
    if best - 1 in rows and _looks_like_units(sample.row(best)):
        return best - 1
    is_next_wordy = best + 1 in rows or (
        best + 2 < sample.height and not sample.filled[best + 1, 0] and not sample.is_number[best + 1].any()
    )
    if is_next_wordy and (sample.is_text[best + 1] & ~sample.filled[best])[1:].any():
        # A merged cell leaves blanks in its row, over the headers that it groups.
        return best + 1
    if best + 1 in rows and merit(best + 1) == merit(best) and not sample.filled[best, 0]:
        # Group names have nothing over the labels, which are named on the next row, or by pandas on the one after.
        is_named = not vocabulary.says(vocabulary.UNITS_LABEL, sample.cell(best + 1, 0))
        if is_named or (best + 2 < sample.height and _names_the_index(sample, best + 1, best + 2)):
            return best + 1
    return best


def _looks_like_units(cells: list[str]) -> bool:
    return all(re.fullmatch(r"[(\[].*[)\]]", cell) for cell in cells[1:] if cell)


def _staircase(sample: Grid) -> int | None:
    """The first row of a lower triangle, whose rows each hold one number more than the last."""
    counts = tally(sample.is_number, axis=1)
    last = int(np.argmax(counts))
    first = last
    while first > 0 and counts[first - 1] == counts[first] - 1 > 0:
        first -= 1
    return first if last - first >= 1 and counts[first] <= 2 and (last - first >= 2 or counts[first] == 1) else None


def _first_data_row(sample: Grid) -> int:
    """Where there is no header: the row after the titles."""
    filled, start = tally(sample.filled, axis=1), _staircase(sample)
    if start is None:
        return int(np.argmax(filled >= min(filled.max(), max(2, np.median(filled) // 2 + 1))))
    rows = np.arange(start, start + 2)
    ends = sample.numbers[rows, sample.width - 1 - sample.is_number[rows, ::-1].argmax(axis=1)]
    # Without a diagonal, the first object stands alone on its row.
    has_labels = 0 < sample.forms[start, 0] < NUMBER
    return start - 1 if has_labels and ends[0] != ends[1] and _follows_on(sample, start) else start


def _with_group_names(sample: Grid, header: int, numeric: Flags) -> tuple[int, list[str]]:
    """Where headers are blank or repeat, the row above completes them: `2020` over `mean, sd` gives `2020 mean`."""
    names = sample.row(header)
    if _follows_on(sample, header):
        names = [
            "" if vocabulary.says(vocabulary.PLACEHOLDER, name) and above else name
            for name, above in zip(names, sample.row(header - 1), strict=True)
        ]
    named = [name for name in names if name]
    if not _follows_on(sample, header):
        return header, names
    groups = sample.row(header - 1)
    if not any(groups[1:]) or (len(set(named)) == len(named) and all(names)):
        return header, names
    repeats, group = len(set(named)) < len(named), ""
    for column, name in enumerate(names):
        group = groups[column] or (group if name else "")
        if not name or (repeats and (numeric[column] or named.count(name) > 1) and group != name):
            names[column] = f"{group} {name}".strip()
    return header - 1, names


def _names_the_index(sample: Grid, header: int, row: int) -> bool:
    """Under a header of several rows, pandas writes the name of the labels on a row of its own."""
    alone = sample.is_text[row, 0] and not sample.filled[row, 1:].any() and not sample.filled[header, 0]
    return bool(alone and header > 0 and sample.filled[header - 1, 1] and sample.cell(row, 0) not in sample.row(header))


def _names_the_keys(sample: Grid, header: int, row: int, numeric: Flags) -> bool:
    """A statistical office heads its names and codes a row lower, beside each variable's year or number."""
    nameless = ~sample.filled[header]
    is_lower = nameless[:2].all() and sample.is_text[row, nameless].all() and numeric[nameless].any()
    return bool(is_lower and row == header + 1 and sample.is_number[row].any())


def _heads_the_items(sample: Grid, header: int, row: int, names: list[str]) -> bool:
    """SurveyMonkey writes a question over its first column alone, and each column's item on the next row."""
    if row != header + 1 or sample.filled[row, 0] or not (names[0] and sample.filled[row + 1, 0]):
        return False
    nameless = np.array([not name or _UNNAMED.fullmatch(name) is not None for name in names])
    nameless &= sample.filled[row:].any(axis=0)
    are_words = sample.is_text[row].sum() > sample.is_number[row].sum() and not sample.filled[row, 1]
    return bool(are_words and nameless.any() and sample.filled[row, nameless].all())


def _with_items(questions: list[str], items: list[str]) -> list[str]:
    names, question = [], ""
    for own, item in zip(questions, items, strict=True):
        question = own if own and not _UNNAMED.fullmatch(own) else question
        names.append(f"{question} - {item}" if item and not vocabulary.says(vocabulary.PLACEHOLDER, item) else own)
    return names


def _is_units_row(sample: Grid, row: int, numeric: Flags) -> bool:
    """Words or dashes where numbers belong. One word alone may be a mistyped number, unless the row has no label."""
    if numbers := sample.is_number[row, numeric].sum():
        # A unit such as `2015=100` or `1000` may be a number too.
        return not sample.filled[row, 0] and not numeric[0] and sample.is_text[row, numeric].sum() > numbers
    cells = sample.row(row)
    if not cells[0] and any(vocabulary.says(vocabulary.PLACEHOLDER, cell) for cell in cells[:100]):
        return True
    words = [cells[column] for column in np.flatnonzero(sample.is_text[row] & numeric)]
    if not words:
        is_diagonal = bool(cells[0]) and not any(cells[1:])
        return set(cells) <= {"", "-", "–", "—"} and not is_diagonal
    if all(word in "xX×" or word[:1].isdigit() for word in words) or _answers_as_others_do(sample, row, numeric):
        return False
    has_no_label = bool(numeric.all()) or vocabulary.says(vocabulary.UNITS_LABEL, cells[0])
    return len(words) > 1 or has_no_label or _looks_like_units(cells)


def _answers_as_others_do(sample: Grid, row: int, numeric: Flags) -> bool:
    """Whether the row's categories come again further down, as those of a respondent who typed words for numbers do."""
    wordy = np.flatnonzero(sample.is_text[row] & ~numeric)[:20].tolist()
    answered = np.flatnonzero(sample.is_number.any(axis=1))
    again = sum(sample.cell(row, j) in sample.texts(answered[answered > row], j).to_pylist() for j in wordy)
    return again >= max(2, len(wordy) / 2)
