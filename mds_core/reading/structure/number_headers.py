"""Whether a row of numbers is a header: years, wavelengths, numbered columns or numbered objects.

Each rule is given the rows from the one in question down.
"""

import re

import numpy as np

from mds_core.data import vocabulary
from mds_core.reading.grid import Grid
from mds_core.reading.names import serial
from mds_core.support.arrays import Flags, Floats


def is_header(rows: Grid, numeric: Flags, has_rival: bool) -> bool:
    """`has_rival` where a row of words above could be the header instead, so that only strong signs count."""
    columns = np.flatnonzero(rows.is_number[0] & numeric)
    values, below = rows.numbers[0, columns], rows.numbers[1:, columns]
    if len(below) == 0 or len(set(values)) < len(values) or _is_bare_matrix(rows, values, has_rival):
        return False
    if _repeats_the_labels(rows) or _numbers_the_labels(rows):
        return True
    if _are_years(values) and not any(map(_are_years, below[:3])):
        return not has_rival or not (np.abs(below - values) < 100).any()
    if has_rival:
        return False
    return (
        _has_blank_corner(rows)
        or _is_short_of_a_corner(rows)
        or (bool((rows.is_text[0] & numeric).any()) and not has_a_slip(rows, 0, numeric))
        or (vocabulary.names_things(rows.cell(0, 0)) and _is_monotone(values))
        or ((_numbers_the_columns(values, below) or _is_a_scale(values, below)) and not _starts_a_matrix(rows))
    )


def only_numbers_the_columns(rows: Grid) -> bool:
    """`(1), (2), (3)` under a statistical office's header; without brackets, only if a column of names has one too."""
    if rows.width < 3 or abs(rows.numbers[0, 0]) != 1 or not rows.filled[0].all():
        return False
    # Excel saves a typed `(1)` as -1.
    found = [re.fullmatch(r"([(\[-]?)(\d+)[)\]]?( ?=.*)?", cell) for cell in rows.row(0)]
    if not all(each and each[2] == str(number) for number, each in enumerate(found, 1)):
        return False
    return all(each and each[1] for each in found) or bool(rows.is_text[1:].all(axis=0).any())


def has_a_slip(grid: Grid, row: int, numeric: Flags) -> bool:
    """One word among numbers that are not a run of years or the like: a mistyped cell, and no header."""
    words, values = np.flatnonzero(grid.is_text[row] & numeric), grid.numbers[row, grid.is_number[row] & numeric]
    if len(words) != 1 or len(values) == 0 or could_be_years(values):
        return False
    has_digit = re.search(r"\d", grid.cell(row, int(words[0]))) is not None
    return has_digit or bool(words[0] > 0 and not _counts_steadily(values))


def _is_bare_matrix(rows: Grid, values: Floats, has_rival: bool) -> bool:
    """With no labels and no diagonal, the first row repeats the first column just as a header would."""
    if min(rows.forms.shape) < 3 or rows.is_number[0, 0] or not rows.is_number[1, 0]:
        return False
    if len(set(rows.texts(np.arange(3), np.arange(3)).to_pylist())) > 1:
        return False
    could_be_labels = not rows.filled[0, 0] and not (values % 1).any()
    return not could_be_labels or (has_rival and not _is_monotone(values))


def _repeats_the_labels(rows: Grid) -> bool:
    """As the header of a matrix of numbered objects does, perhaps in another order or beside a total."""
    heads = rows.numbers[0, 1:][rows.is_number[0, 1:]]
    labels = rows.numbers[1:, 0][rows.is_number[1:, 0]]
    if rows.is_number[0, 0] or min(len(heads), len(labels)) < 2 or len(set(labels)) < len(labels):
        return False
    return bool(np.isin(labels, heads).sum() >= max(2, len(labels) - 1) and len(heads) <= 1 + len(labels))


def _numbers_the_labels(rows: Grid) -> bool:
    """As in a journal, where `2` heads the column of `2. Pride`."""
    heads = [serial(cell) for cell in rows.take(slice(1), slice(1, 200)).row(0) if serial(cell)]
    labels = [serial(cell) for cell in rows.texts(slice(1, len(heads) + 1), 0).to_pylist()]
    return len(heads) >= 3 and bool(rows.is_text[1, 0]) and heads == labels


def _has_blank_corner(rows: Grid) -> bool:
    """Over labels, and not over a column of measurements that begins with a gap."""
    if rows.filled[0, 0] or not rows.filled[1:, 0].all() or (rows.numbers[1:, 0] % 1 > 0).any():
        return False
    return len(rows.column(0).unique()) > (rows.height + 1) / 2


def _is_short_of_a_corner(rows: Grid) -> bool:
    is_short = not rows.filled[0, -1] and rows.filled[1:, -1].any()
    return bool(is_short and rows.row(0)[:2] == rows.texts(slice(1, 3), 0).to_pylist())


def _numbers_the_columns(values: Floats, below: Floats) -> bool:
    """`0, 1, 2`, as pandas writes it. So few could be data, unless the rows below are not whole."""
    if len(values) < 2 or values[0] not in (0, 1) or (np.diff(values) != 1).any() or _counts_steadily(below[0]):
        return False
    is_ranking = np.array_equal(np.sort(below[0]), values)
    return (len(values) >= 4 and not is_ranking) or bool(values[0] == 0 and np.mean(below % 1 > 0) > 0.5)


def _is_a_scale(values: Floats, below: Floats) -> bool:
    """Wavelengths or times, in steps too even or too many for measurements."""
    steps = np.abs(np.diff(values))
    is_even = len(values) >= 6 and _is_monotone(values) and (len(values) >= 15 or bool(steps.max() <= 2 * steps.min()))
    return is_even and not any(map(_is_monotone, below[:5]))


def _starts_a_matrix(rows: Grid) -> bool:
    """The first object's distances rise steadily too, if the objects lie along a road."""
    first = int(rows.is_number[0].argmax())
    return rows.height > 2 and np.array_equal(rows.numbers[0, first:][:3], rows.numbers[:3, first])


def could_be_years(values: Floats) -> bool:
    return bool(((values >= 1800) & (values <= 2100) & (values % 1 == 0)).all())


def _are_years(values: Floats) -> bool:
    return could_be_years(values) and _is_monotone(values)


def _counts_steadily(values: Floats) -> bool:
    steps = np.diff(values)
    return len(steps) > 0 and bool((steps == (steps[0] if len(steps) > 1 else 1)).all())


def _is_monotone(values: Floats) -> bool:
    steps = np.diff(values)
    return len(steps) > 0 and bool((steps > 0).all() or (steps < 0).all())
