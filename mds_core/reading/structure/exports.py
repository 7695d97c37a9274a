"""Layouts of particular publishers, whose cells must be moved or trimmed before they can be read."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mds_core.data.read_options import LeftOut
from mds_core.reading import numerals
from mds_core.reading.grid import Sheet, grid_of
from mds_core.reading.numerals import MARK, NUMBER, matches
from mds_core.reading.structure.block import Block
from mds_core.support.wording import count


def without_eurostat_flags(sheet: Sheet) -> Sheet:
    """`125 b` is 125 after a break in the series. In other files, such a letter may be a unit or a slip."""
    grid, top = sheet.grid, sheet.grid.take(slice(1000), slice(100))
    if not matches(top.texts(*np.nonzero(top.forms == MARK)), "^:").any() and not (
        matches(top.texts(*np.nonzero(top.is_text[:20])), r"(?i)\\time").any()
    ):
        return sheet
    rows, columns = np.nonzero(grid.is_text)
    found = pc.extract_regex(grid.texts(rows, columns), r"^(?P<number>-?[\d.]+) [bcdefimnprsuz]{1,3}$")
    values, _ = numerals.parse(pc.struct_field(found, "number").fill_null(""))
    flagged = ~np.isnan(values)
    if not flagged.any():
        return sheet
    grid = grid.with_cells((rows[flagged], columns[flagged]), values[flagged])
    note = f"Eurostat's flags, such as the b in '125 b', were taken off {count(int(flagged.sum()), 'number')}."
    return replace(sheet, grid=grid, notes=(*sheet.notes, note))


def mileage_chart(sheet: Sheet) -> Sheet:
    """A road atlas writes the names along the diagonal. They move to a column of their own."""
    grid = sheet.grid
    if (
        grid.height > grid.width + 100
        or not 3 <= (grid.text_counts > 0).sum() <= grid.text_counts.sum() <= grid.width + 10
    ):
        return sheet
    columns = np.flatnonzero(grid.filled.any(axis=0))
    last = grid.height - 1 - int(grid.is_text[::-1, columns[-1]].argmax())
    rows = np.arange(last + 1 - len(columns), last + 1)
    if rows[0] < 0 or not np.array_equal((chart := grid.take(rows, columns)).is_text, np.eye(len(rows), dtype=bool)):
        return sheet
    names = grid.texts(rows, columns)
    if len(names.unique()) < len(names):
        return sheet
    blank = pa.array(np.eye(len(rows), dtype=bool).ravel())
    cells = pc.if_else(blank, "", pa.concat_arrays([chart.column(j) for j in range(chart.width)]))
    saved = np.concatenate(
        [np.full(len(rows), np.nan), np.where(chart.forms == NUMBER, chart.numbers, np.nan).T.ravel()]
    )
    moved = grid_of(pa.concat_arrays([names, cells]), grid.row_numbers[rows], saved)
    titles = tuple(" ".join(grid.row(row)) for row in range(rows[0])[-5:])
    return replace(sheet, grid=moved, lengths=None, header_row=0, titles=titles)


def only_coefficients(block: Block) -> Block:
    """SPSS, JASP and jamovi give each variable a few rows: the coefficients first, and N or the p-value last."""
    body = block.body
    for column in range(1, min(3, body.width)) if 4 <= body.height <= 6 * body.width else ():
        rows = body.column(column).to_pylist()
        period = len(set(rows))
        is_periodic = 2 <= period <= len(rows) / 2
        if is_periodic and rows[period - 1] in ("N", "p-value") and set(rows[::period]) == {rows[0]}:
            kept = block.with_columns([column - 1, *range(column + 1, body.width)]).with_rows(slice(None, None, period))
            return kept.noting(LeftOut("Only the coefficients were read, and not the rows of significance and N."))
    return block
