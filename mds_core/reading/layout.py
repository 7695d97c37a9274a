"""From a sheet of raw cells to a dataset: the layout rules, in order."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from mds_core.data.dataset import Dataset, Source
from mds_core.data.read_options import ReadOptions
from mds_core.errors import InputError
from mds_core.reading import sizes
from mds_core.reading.grid import Sheet
from mds_core.reading.layouts.long import long_table_in
from mds_core.reading.layouts.pairs import pair_list_in
from mds_core.reading.layouts.squares import matrix_in
from mds_core.reading.layouts.table import table_dataset, typed_frame
from mds_core.reading.structure import exports, labels
from mds_core.reading.structure.block import Block, find_block
from mds_core.reading.structure.decimals import with_true_values
from mds_core.support.wording import count


def sheet_dataset(sheet: Sheet, options: ReadOptions) -> Dataset:
    sheet = exports.mileage_chart(exports.without_eurostat_flags(sheet))
    block = exports.mothur_counts(exports.spss_coefficients(find_block(sheet, options)))
    _refuse_prose(block)
    block, decimal = with_true_values(block, options.decimal, sheet.delimiter)
    options = _with_implied(options, sheet)
    dataset = None if options.kind == "table" else matrix_in(block, options) or pair_list_in(block, options)
    if dataset is None and options.kind not in (None, "table"):
        raise InputError(
            f"The data have {count(block.body.height, 'row')} and {count(block.body.width, 'column')}, which make "
            "neither a square matrix, a triangle nor a pair list. Check the header row and the label column, or "
            "choose the kind 'table'."
        )
    if dataset is None:
        noted = replace(block, notes=(*block.notes, *_short_rows(sheet, block)))
        dataset = long_table_in(noted, options) or table_dataset(noted, options)
    chosen = replace(
        dataset.source.options,
        sheet=sheet.name,
        encoding=sheet.encoding,
        delimiter=sheet.delimiter,
        decimal=decimal,
        header_row=block.header_row,
    )
    parts = [dataset.source.summary]
    parts += [f"{count(block.skipped, 'title row')} skipped"] * bool(block.skipped)
    parts += ["decimal commas"] * (decimal == ",")
    summary = (f"Sheet '{sheet.name}': " if sheet.name else "") + "; ".join(parts) + "."
    headers = tuple(block.title(column) for column in range(block.body.width))
    source = Source("", summary, chosen, sheet.sheets, tuple(dict.fromkeys(headers)))
    return replace(dataset, notes=(*sheet.notes, *dataset.notes), source=source)


def sheet_annotations(sheet: Sheet, options: ReadOptions) -> pd.DataFrame:
    block, _ = with_true_values(find_block(sheet, options), options.decimal, sheet.delimiter)
    body = block.body
    if body.width < 2 or body.height == 0:
        raise InputError(
            "Annotations need a column of labels and at least one other column, with a row for each object."
        )
    is_key = options.label_column is None and labels.distinct_share(body, 0) == 1
    is_key &= not (np.floor(body.numbers[:, 0]) < body.numbers[:, 0]).any()
    label = 0 if is_key else labels.chosen_label_column(block, options)
    if label is None and options.label_column is None:
        label = 0
    texts = labels.numbered(body.height) if label is None else labels.label_texts(body, label)
    frame, _ = typed_frame(block, label, options, [])
    return frame.set_axis(labels.label_index(texts, None if label is None else block.names[label], []))


def _with_implied(options: ReadOptions, sheet: Sheet) -> ReadOptions:
    """What the format settles; and only a long table has both a label column and a value column."""
    is_long = options.label_column is not None and options.value_column is not None
    label = sheet.label_column if options.label_column is None else options.label_column
    return replace(options, kind=options.kind or ("table" if is_long else sheet.kind), label_column=label)


def _short_rows(sheet: Sheet, block: Block) -> list[str]:
    if sheet.lengths is None:
        return []
    lengths = sheet.lengths[block.body.rows]
    short = np.flatnonzero((lengths <= block.body.columns[-1]) & (lengths > 1))
    if len(short) == 0:
        return []
    first = block.body.row_number(int(short[0]))
    return [
        f"Too few cells in {count(len(short), 'row')}, first in row {first}: the last columns were left blank there."
    ]


def _refuse_prose(block: Block) -> None:
    body = block.body
    if body.height == 0:
        sizes.check_enough(0)
    if body.number_counts.sum() > body.text_counts.sum() / 10:
        return
    rows, columns = np.nonzero(body.filled[:200, :200])
    texts = body.texts(rows, columns)
    spaces = pc.mean(pc.count_substring(texts, " ")).as_py() or 0
    if spaces >= 2 and (body.width == 1 or len(pc.unique(texts)) > 0.7 * len(texts)):
        raise InputError(
            "The file has no numbers or categories to map: it reads as running text, not as a table. "
            "If it is a table, choose the delimiter that parts its cells."
        )
