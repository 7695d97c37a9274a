"""A matrix or a table for each respondent or site: one under another, or a sheet each."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mds_core.data.dataset import Dataset
from mds_core.data.read_options import LeftOut, ReadOptions
from mds_core.errors import Answer, InputError, Question
from mds_core.reading.grid import Grid, grid_of
from mds_core.reading.layouts import evidence, matrix, mirror, raters, squares
from mds_core.reading.layouts.evidence import Square
from mds_core.reading.layouts.pair_values import Pairs, pair_square
from mds_core.reading.layouts.table import table_dataset
from mds_core.reading.notes import Notes, kept_by
from mds_core.reading.numerals import flags
from mds_core.reading.structure import columns, keys, labels
from mds_core.reading.structure.block import Block
from mds_core.reading.structure.decimals import with_true_values
from mds_core.reading.structure.totals import without_total_rows
from mds_core.support.arrays import Floats
from mds_core.support.wording import listing

SURELY_RESPONDENTS = 4
"""Fewer sheets may well be miles, minutes and fares."""


def stack_in(block: Block, options: ReadOptions) -> Dataset | None:
    """The first rows make a matrix, and the rest repeat its labels and its shape."""
    assert block.below_header is not None
    is_parted = block.below_header.height >= 2 * block.body.height + 1
    for label, period in _periods(block, is_parted):
        if options.label_column is not None and label != labels.chosen_label_column(block, options):
            continue
        first = block.with_rows(slice(period))
        found = squares.found_in(first, replace(options, label_column=first.option_for(label)))
        if found is None or len(found.square.labels) < 3:
            continue
        whole = _repeats_of(first, block, label, options) if is_parted else block
        if whole.body.height % period:
            whole = without_total_rows(whole, label, is_list=True)
        layers = whole.body.height // period
        if whole.body.height % period or layers < (3 if is_parted else 2) or not _cycles(whole, label, period):
            continue
        cells = whole.body.take(columns=np.isin(whole.body.columns, found.cells.body.columns))
        values = [squares.right_aligned(layer) for layer in cells.numbers.reshape(layers, period, -1)]
        stack = [replace(found.square, values=evidence.placed(layer, found.match)) for layer in values]
        if not found.match.by_label and not all(map(evidence.looks_like_matrix, stack[:5])):
            continue
        notes = [note for note in found.square.notes if note not in block.notes]
        notes += () if is_parted else whole.notes
        is_diagonal = np.tile(found.match.rows[:, None] == found.match.columns, (layers, 1))
        titles = [found.cells.title(j) for j in range(cells.width)]
        notes += filter(
            None, [columns.check_bad_cells(cells, cells.is_text & ~is_diagonal, titles, options.bad_cells, False)]
        )
        others = [j for j in np.flatnonzero(~np.isin(whole.body.columns, cells.columns)).tolist() if j != label]
        who = _raters_of(whole, period, others)
        diagonal = None if found.match.by_label else options.diagonal
        chosen = replace(options, label_column=first.option_for(label), value_column=None, diagonal=diagonal)
        if options.level is None:
            return _pooled(stack, who, notes, chosen)
        if options.level not in who.index:
            raise InputError(f"There is no matrix '{options.level}'. They are {listing(who.index, 20)}.")
        alone = matrix.matrix_dataset(replace(stack[list(who.index).index(options.level)], notes=notes), chosen)
        return replace(alone, source=replace(alone.source, options=replace(alone.source.options, level=options.level)))
    return None


def _periods(block: Block, is_parted: bool) -> list[tuple[int | None, int]]:
    """The columns that could hold the labels, each with the number of rows after which they start again."""
    body = block.body
    found: list[tuple[int | None, int]] = []
    for column in sorted({*range(body.width)[:3], *range(body.width)[-3:]}) if body.width > 2 else ():
        names = body.texts(slice(body.width + 2), column).to_pylist()
        period = names.index(names[0], 1) if names[0] in names[1:] else body.height * is_parted
        if 2 <= period <= body.width and period >= body.width - 12:
            found.append((column, period))
    width = int(np.count_nonzero(~body.mostly_text))
    for period in (width, width - 1):
        if period >= 3 and body.height % period == 0 and (is_parted or body.height > period):
            found.append((None, period))
    return found


def _repeats_of(first: Block, block: Block, label: int | None, options: ReadOptions) -> Block:
    """The rows of all the tables on the sheet, without the titles and headers between them."""
    assert block.below_header is not None
    rows = block.below_header.take(columns=np.isin(block.below_header.columns, block.body.columns))
    if label is None:
        is_data = rows.is_number.any(axis=1) & ~rows.is_text.any(axis=1)
    else:
        is_data = flags(pc.is_in(rows.column(label), first.body.column(label)))
    return with_true_values(replace(block, body=rows.take(is_data)), options.decimal, None)[0]


def _cycles(block: Block, label: int | None, period: int) -> bool:
    if label is None:
        return True
    codes = keys.coded(block.body.column(label)).codes
    return np.array_equal(codes, np.arange(len(codes)) % period)


def _raters_of(block: Block, period: int, others: list[int]) -> pd.DataFrame:
    """Their names may stand beside every row of their matrices, or only beside the first."""
    tops = block.with_rows(slice(None, None, period))
    column = next((j for j in others if labels.distinct_share(tops.body, j) == 1), None)
    layer = keys.coded(pa.array(np.arange(block.body.height) // period))
    return raters.raters_in(block, layer, column, others)


def stacked_tables_in(block: Block, options: ReadOptions) -> Dataset | None:
    """A table for each respondent, each with the same header and the same objects. Their rows make one table."""
    below, period = block.below_header, block.body.height
    if below is None or below.height < SURELY_RESPONDENTS * period or period < 2 or not block.body.mostly_text[0]:
        return None
    whole = _repeats_of(block, block, 0, options)
    body = whole.body
    places = np.searchsorted(below.rows, body.rows)
    starts = np.flatnonzero(np.diff(places) > 1) + 1
    if (layers := len(starts) + 1) < SURELY_RESPONDENTS or body.height < 0.9 * layers * period:
        return None
    # The corner of each header may say whose table it is.
    corners = below.texts(places[starts] - 1, int(np.searchsorted(below.columns, body.columns[0])))
    names = [block.names[0], *corners.to_pylist()]
    names = names if len(set(names) - {""}) == layers else labels.numbered(layers).to_pylist()
    corner = block.names[0] if block.names[0] and block.names[0] not in names else "object"
    parts = [body.take(slice(*span)) for span in pairwise([0, *starts.tolist(), body.height])]
    rows = Block(_one_under_another(dict(zip(names, parts, strict=True))), ["respondent", corner, *block.names[1:]], 1)
    rows = rows.noting(*block.notes, f"The {layers:,} tables on the sheet were each taken as one respondent's.")
    dataset = table_dataset(rows, replace(options, label_column=None))
    chosen = replace(dataset.source.options, label_column=options.label_column)
    return replace(dataset, source=replace(dataset.source, options=chosen))


def _one_under_another(parts: Mapping[str, Grid]) -> Grid:
    """With each part's name in a first column."""
    grids = list(parts.values())
    whose = np.repeat(list(parts), [each.height for each in grids])
    cells = (each.column(j) for j in range(grids[0].width) for each in grids)
    saved = np.concatenate([np.full(len(whose), np.nan), np.vstack([each.numbers for each in grids]).T.ravel()])
    row_numbers = np.concatenate([each.row_numbers[each.rows] for each in grids])
    return grid_of(pa.concat_arrays([pa.array(whose, pa.string()), *cells]), row_numbers, saved)


def with_like_sheets(block: Block, blocks: Mapping[str, Block], options: ReadOptions) -> tuple[Block, bool]:
    """Where each site or brand has a sheet with this header: all of them if told to, and whether that was done."""
    parts = {name: each.body for name, each in blocks.items() if each.names == block.names and any(block.names)}
    is_told = "sheets" in options.keep and options.sheet is None
    # Two may well be a draft and its fair copy.
    if len(parts) < (2 if is_told else 3):
        return block, False
    if not is_told:
        words = f"The sheets {listing(parts)} have the same columns, and only one was read."
        return block.noting(LeftOut(words, {**kept_by("sheets"), "sheet": None}, "Read them all")), False
    body = _one_under_another(parts)
    stacked = Block(body, ["sheet", *block.names], block.header_row, keep=block.keep, below_header=body)
    notes = [note for name in parts for note in blocks[name].notes]
    return stacked.noting(*notes, f"The sheets {listing(parts)} were read as one table."), True


def sheets_pooled(dataset: Dataset, blocks: dict[str, Block], options: ReadOptions) -> Dataset | None:
    """Where other sheets hold a matrix of the same objects as the one that was read."""
    stack = {}
    for name, block in blocks.items():
        found = squares.found_in(block, options)
        if found and set(found.square.labels) == set(dataset.labels) and found.square.labels.is_unique:
            order = found.square.labels.get_indexer(dataset.labels)
            square = squares.checked(found, options)
            stack[name] = replace(square, values=square.values[np.ix_(order, order)], labels=dataset.labels)
    if len(stack) < 2:
        return None
    if len(stack) < SURELY_RESPONDENTS and "sheets" not in options.keep:
        raise Question(
            f"The sheets {listing(stack)} each hold a matrix of the same objects. Should they be averaged, as "
            "respondents' judgements are?",
            [
                Answer("Average the sheets", options.keeping("sheets")),
                *(Answer(f"Read only '{name}'", {"sheet": name}) for name in stack),
            ],
        )
    notes: Notes = [f"The sheets {listing(stack)} were each taken as one respondent's matrix."]
    chosen = replace(options, value_column=None, diagonal=dataset.source.options.diagonal)
    return _pooled(list(stack.values()), raters.named(stack), notes, chosen)


def _pooled(stack: Sequence[Square], who: pd.DataFrame, notes: Notes, options: ReadOptions) -> Dataset:
    values = np.stack([_in_use(square.values, options) for square in stack])
    rater, first, second = np.nonzero(~np.isnan(values))
    pairs = Pairs(stack[0].labels, first, second, values[rater, first, second], who, rater)
    square = pair_square(pairs, stack[0].named_kind, notes, layout="matrix for each respondent")
    return matrix.matrix_dataset(square, options)


def _in_use(values: Floats, options: ReadOptions) -> Floats:
    """The zeros opposite a triangle are no judgements."""
    return mirror.mirrored(values, mirror.only_triangle(values) or options.triangle or "mean")
