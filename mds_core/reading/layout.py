"""From a sheet of raw cells to a dataset: the layout rules, in order."""

from contextlib import suppress
from dataclasses import fields, replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from mds_core.data.dataset import Dataset, Source
from mds_core.data.levels import is_text
from mds_core.data.read_options import Decimal, LeftOut, ReadOptions
from mds_core.errors import Answer, InputError, Question
from mds_core.reading import sizes
from mds_core.reading.grid import Grid, Sheet
from mds_core.reading.layouts.long import long_table_in
from mds_core.reading.layouts.pair_headers import pair_headers_in
from mds_core.reading.layouts.pairs import pair_list_in
from mds_core.reading.layouts.sorts import ask_if_sort, read_sort
from mds_core.reading.layouts.squares import declared_matrix_in, holds_a_matrix, matrix_in
from mds_core.reading.layouts.stacks import sheets_pooled, stack_in, stacked_tables_in, with_like_sheets
from mds_core.reading.layouts.table import table_dataset, typed_frame
from mds_core.reading.layouts.vectors import noting_short_lists, vector_table_in
from mds_core.reading.structure import exports, labels, piles
from mds_core.reading.structure.block import Block, find_block
from mds_core.reading.structure.censored import with_limits_substituted
from mds_core.reading.structure.code_lists import with_code_lists_as_text
from mds_core.reading.structure.coded_gaps import with_coded_gaps
from mds_core.reading.structure.decimals import with_true_values
from mds_core.reading.structure.dittos import filled_down
from mds_core.reading.structure.levels import at_level
from mds_core.reading.structure.notations import with_notations_read
from mds_core.reading.structure.units import without_shared_unit
from mds_core.support.wording import count, listing

MOST_IN_A_PART = 100_000
"""Cells. A larger sheet is taken to stand alone, which spares reading the others."""


def sheet_dataset(sheet: Sheet, options: ReadOptions) -> Dataset:
    sheet = exports.mileage_chart(exports.without_eurostat_flags(sheet))
    may_be_piles = options.kind in (None, "sorting")
    sheet = (may_be_piles and piles.listed_as_long(sheet)) or sheet
    block, decimal = _block_of(sheet, options)
    if may_be_piles and (long := piles.ticked_as_long(sheet, block)):
        sheet, saved = long, block
        block = replace(find_block(long, ReadOptions(header_row=1)), header_row=saved.header_row, skipped=saved.skipped)
    implied = _with_implied(options, sheet)
    dataset, name = _of_all_sheets(sheet, block, implied)
    chosen = replace(
        dataset.source.options,
        sheet=name,
        encoding=sheet.encoding,
        delimiter=sheet.delimiter,
        decimal=decimal,
        header_row=block.header_row if name == sheet.name else options.header_row,
        na_values=options.na_values,
        level=block.level or dataset.source.options.level,
    )
    _refuse_unused(options, chosen)
    parts = [dataset.source.summary]
    if block.skipped:
        parts.append(f"{count(block.skipped, 'title row')} skipped")
    if decimal == ",":
        parts.append("decimal commas")
    summary = (f"Sheet '{name}': " if name else "") + "; ".join(parts) + "."
    headers = tuple(dict.fromkeys(block.title(column) for column in range(block.body.width)))
    left_out = tuple(_beside_those_kept(part, options) for part in dataset.source.left_out)
    return replace(dataset, source=Source("", summary, chosen, sheet.sheets, headers, left_out=left_out))


def _of_all_sheets(sheet: Sheet, block: Block, options: ReadOptions) -> tuple[Dataset, str | None]:
    """With the other sheets that go on with this one; and the sheet's name, if it was read alone."""
    is_told = "sheets" in options.keep
    may_be_a_part = len(sheet.sheets) > 2 - is_told and (is_told or block.body.forms.size <= MOST_IN_A_PART)
    if may_be_a_part and not holds_a_matrix(block, options):
        block, is_stacked = with_like_sheets(block, _blocks_alike(sheet, options), options)
        return _dataset(sheet, block, options), None if is_stacked else sheet.name
    dataset = _dataset(sheet, block, options)
    could_pool = dataset.kind != "table" and dataset.judgements is None and options.sheet is None
    pooled = could_pool and len(sheet.sheets) > 1 and sheets_pooled(dataset, _blocks_alike(sheet, options), options)
    return (pooled, None) if pooled else (dataset, sheet.name)


def _blocks_alike(sheet: Sheet, options: ReadOptions) -> dict[str, Block]:
    """A fault in another sheet must not keep this one from opening, unless they were all asked for."""
    found = {}
    with suppress(*(() if "sheets" in options.keep else (InputError,))):
        for other in sheet.sheets_alike():
            with suppress(InputError):  # A sheet that cannot be read in this way is of another kind.
                found[other.name or ""] = _block_of(other, options)[0]
    return found


def _block_of(sheet: Sheet, options: ReadOptions) -> tuple[Block, Decimal | None]:
    block = exports.only_coefficients(find_block(sheet, options))
    if block.body.height == 0:
        sizes.check_enough(0)
    block = filled_down(block)
    if block.program.level and ("levels" not in options.keep or options.level):
        column = block.find(block.program.level)
        level = options.level or block.body.cell(0, column)
        block = at_level(block, block.body.column(column), level, block.mention(column))
    block = with_notations_read(with_code_lists_as_text(block, options.decimal, sheet.delimiter))
    block = with_limits_substituted(block) if options.bad_cells == "limit" else block
    block, decimal = with_true_values(block, options.decimal, sheet.delimiter)
    return with_coded_gaps(without_shared_unit(block), options, sheet.value_labels), decimal


def _dataset(sheet: Sheet, block: Block, options: ReadOptions) -> Dataset:
    """By the first layout that fits."""
    if options.variable_column is not None or options.label_also:
        if options.kind not in (None, "table") or not (dataset := long_table_in(block, options)):
            raise InputError("A column of variables belongs to a long table. Clear that choice, or the kind.")
        return dataset
    if options.kind in (None, "table") and (dataset := vector_table_in(block, sheet.vectors, options)):
        return dataset
    if options.kind == "sorting":
        return read_sort(block, options)
    _refuse_prose(block)
    layouts = [stack_in, matrix_in, pair_headers_in, declared_matrix_in, pair_list_in]
    if options.value_column is not None or block.program.pair:
        layouts.reverse()
    for layout in () if options.kind == "table" else layouts:
        if dataset := layout(block, options):
            return dataset
    if options.kind not in (None, "table"):
        raise InputError(
            f"The data have {count(block.body.height, 'row')} and {count(block.body.width, 'column')}, which make "
            "neither a square matrix, a triangle nor a pair list. Check the header row and the label column, or "
            "choose the kind 'table'."
        )
    if options.kind is None and options.value_column is None:
        ask_if_sort(block, options)
    block = noting_short_lists(block.noting(*_short_rows(sheet, block)), options)
    dataset = stacked_tables_in(block, options) or long_table_in(block, options) or table_dataset(block, options)
    if options.kind is None:
        _ask_if_only_remarks(dataset)
    return dataset


def _refuse_unused(given: ReadOptions, chosen: ReadOptions) -> None:
    """Each layout reports only the overrides that it can use."""
    names = [each.name for each in fields(given)]
    if unused := [name for name in names if getattr(given, name) and getattr(chosen, name) is None]:
        what = {"table": "a table", "sorting": "a sort"}.get(str(chosen.kind), f"{chosen.kind} data")
        choices = listing([name.replace("_", " ") for name in unused])
        raise InputError(
            f"The file was read as {what}, to which the choice of {choices} does not apply. "
            "Clear that choice, or choose another kind or label column."
        )


def _beside_those_kept(part: LeftOut, options: ReadOptions) -> LeftOut:
    if not part.restore or "keep" not in part.restore:
        return part
    return replace(part, restore={**part.restore, **options.keeping(*part.restore["keep"])})


def sheet_annotations(sheet: Sheet, options: ReadOptions) -> pd.DataFrame:
    block = with_code_lists_as_text(find_block(sheet, options), options.decimal, sheet.delimiter)
    block, _ = with_true_values(with_notations_read(block), options.decimal, sheet.delimiter)
    body = block.body
    if body.width < 2 or body.height == 0:
        raise InputError(
            "Annotations need a column of labels and at least one other column, with a row for each object."
        )
    # Only the codes that are named: a few new rows are no evidence, and take the codes of their map.
    block = with_coded_gaps(block, options.changed(**options.keeping("codes")), {})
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
    return replace(options, kind=options.kind or ("table" if is_long else None), label_column=label)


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


def _holds_remarks(body: Grid) -> bool:
    """Keys that repeat, and then a long text that does not."""
    *keys, last = (labels.distinct_share(body, column) for column in range(body.width))
    length = pc.mean(pc.utf8_length(body.texts(slice(200), body.width - 1))).as_py()
    return bool(keys) and max(keys) < 0.5 < last and length > 15


def _ask_if_only_remarks(table: Dataset) -> None:
    """Reviews with their stars would give a map of the stars, which looks like one of the reviews."""
    if len(table.numeric_variables) != 1 or len(table.variables) > 3 or len(table.labels) < 10:
        return
    for name, column in table.frame.iloc[:200].reset_index(allow_duplicates=True).items():
        if is_text(column) and column.nunique() > column.count() / 2 and column.str.count(" ").mean() >= 5:
            number = table.numeric_variables[0]
            raise Question(
                f"The free text in '{name}' cannot be mapped, and the only numbers are those in '{number}'. To map "
                "the text, count its words in columns of their own, or add a column of vectors.",
                [Answer(f"Map '{number}' alone", {"kind": "table"})],
            )


def _refuse_prose(block: Block) -> None:
    body = block.body
    if body.width <= 3 and any(labels.holds_lists(body, int(column)) for column in np.flatnonzero(body.mostly_text)):
        return
    if body.width <= 3 and body.height > 30 and not body.mostly_numbers.any() and _holds_remarks(body):
        raise InputError(
            f"The only answers in the file are the free text in {block.mention(body.width - 1)}, which has no numbers "
            "or categories to map. Count its words in columns of their own, or add a column of vectors."
        )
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
