"""Long tables, such as `site, species, count`: each row is one cell of the table that is to be mapped."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
import pyarrow as pa

from mds_core.data.dataset import Dataset
from mds_core.data.read_options import ReadOptions
from mds_core.errors import Answer, InputError, Question
from mds_core.reading import sizes, vocabulary
from mds_core.reading.grid import grid_of
from mds_core.reading.layouts.table import table_dataset, typed_frame
from mds_core.reading.names import one_spelling
from mds_core.reading.numerals import Texts
from mds_core.reading.structure import columns, labels
from mds_core.reading.structure.block import Block
from mds_core.reading.structure.totals import without_total_rows
from mds_core.support.arrays import Floats, Indices
from mds_core.support.wording import count, listing

_KEY_HEADERS = (vocabulary.ID_HEADER, vocabulary.PERIOD_HEADER, vocabulary.VARIABLE_HEADER)
AS_ROWS = Answer("Each row is an object", {"kind": "table", "value_column": None})


def long_table_in(block: Block, options: ReadOptions) -> Dataset | None:
    """Either key could name the objects, and so could the rows, so the label column has to be chosen."""
    if block.body.width > columns.MOST_IN_A_LIST or block.body.height < 4:
        return None
    if options.value_column is None and (options.kind == "table" or options.transpose):
        return None
    keys, values = _keys_and_values(block)
    if options.value_column is not None:
        values = [j for j in values if j == block.find(options.value_column)]
    if not (crossed := _crossed_keys(block, keys, values)):
        return None
    if not values:
        raise Question(f"{_in_long_form(block, crossed)}, but has no values. Add a column 'count' of ones.", [AS_ROWS])
    if options.label_column is None:
        raise _question(block, crossed, values)
    label = labels.chosen_label_column(block, options)
    if label is None or label not in keys:
        return None
    across = crossed[0] if label == crossed[1] else crossed[1]
    if len(values) > 1:
        raise _question(block, (label, across), values)
    return _spread(block, label, across, values[0], options)


def _keys_and_values(block: Block) -> tuple[list[int], list[int]]:
    """Keys are names or codes, and values are the other numbers."""
    body, ids = block.body, labels.id_columns(block)
    keys, values = [], []
    for j, name in enumerate(block.names):
        is_code = (
            any(vocabulary.says(header, name) for header in _KEY_HEADERS) and not (body.numbers[:, j] % 1 > 0).any()
        )
        if is_code or body.mostly_text[j]:
            keys.append(j)
        elif body.number_counts[j] and (j not in ids or j == body.width - 1):
            values.append(j)
    return keys, values


def _crossed_keys(block: Block, keys: list[int], values: list[int]) -> tuple[int, int] | None:
    """Two that repeat, yet together tell the rows apart; the variables last. A header may stand in for other signs."""
    named = [j for j in keys if vocabulary.says(vocabulary.VARIABLE_HEADER, block.names[j])]
    has_counts = any(_holds_counts(block, j) for j in values)
    # Several measures of each site and species make an ordinary table, unless a header marks one as the values.
    has_values = has_counts or any(vocabulary.words(block.names[j]) == "value" for j in values)
    if len(keys) < 2 or not (len(values) == 1 or (named and (has_values or block.body.width == 2))):
        return None
    cells = pd.DataFrame({j: _coded(block.body.column(j)).codes for j in keys})
    most = 0.9 * len(cells)

    @cache
    def distinct(*chosen: int) -> int:
        return int((~cells.duplicated(list(chosen))).sum())

    named = [j for j in named if 1 < distinct(j) <= most]
    rows_have_names = any(distinct(j) > most and block.body.mostly_text[j] for j in keys)
    if rows_have_names and not (named and has_counts):
        return None
    keys = sorted((j for j in keys if 1 < distinct(j) <= most), key=lambda j: (j in named, _is_occasion(block, j)))
    for a, b in sorted(combinations(keys, 2), key=lambda pair: pair[1] not in named):
        if distinct(a) * distinct(b) > most and distinct(a, b) > most:
            others = [j for j in keys if j not in (a, b)]
            follow = all(distinct(a, j) == distinct(a) or distinct(b, j) == distinct(b) for j in others)
            if follow and (b in named or len(values) == 1):
                return a, b
    if len(keys) < 2 or keys[0] in named or keys[-1] not in named:
        return None
    # More keys, such as the year of a visit, make the pairs repeat.
    is_listing = len(values) == 1 and (has_counts or (len(keys) == 3 and distinct(*keys) == len(cells)))
    return (keys[0], keys[-1]) if is_listing or (has_counts and distinct(keys[0], keys[-1]) > most) else None


def _holds_counts(block: Block, column: int) -> bool:
    name, numbers = block.names[column], block.body.numbers[:, column]
    is_tally = vocabulary.says(vocabulary.TALLY_HEADER, name) and not (numbers % 1 > 0).any()
    return (is_tally or vocabulary.says(vocabulary.COUNT_HEADER, name)) and not (numbers < 0).any()


def _is_occasion(block: Block, column: int) -> bool:
    """A year or a respondent is more often pooled than mapped."""
    return any(
        vocabulary.says(each, block.names[column]) for each in (vocabulary.PERIOD_HEADER, vocabulary.RATER_HEADER)
    )


def _in_long_form(block: Block, crossed: tuple[int, int]) -> str:
    return f"The table is in long form, with a row for each pair of {' and '.join(map(block.mention, crossed))}"


def _question(block: Block, crossed: tuple[int, int], values: list[int]) -> Question:
    answers = [
        Answer(
            f"Map each {block.mention(label)} by its {block.mention(value)} for each {block.mention(across)}",
            {"label_column": block.option_for(label), "value_column": block.option_for(value)},
        )
        for label, across in (crossed, crossed[::-1])
        for value in values
    ]
    return Question(f"{_in_long_form(block, crossed)}. Which are the objects to map?", [*answers, AS_ROWS])


@dataclass(frozen=True)
class Coded:
    names: Texts
    """In the order in which they first appear."""
    codes: Indices


def _coded(texts: Texts) -> Coded:
    coded = texts.dictionary_encode()
    return Coded(coded.dictionary, coded.indices.to_numpy().astype(np.intp))


def _spread(block: Block, label: int, across: int, value: int, options: ReadOptions) -> Dataset:
    """The table is laid out as a sheet, and then read like any other."""
    block = without_total_rows(block, label)
    body, notes = block.body, list(block.notes)
    if len(lacking := np.flatnonzero(~body.filled[:, [label, across]].all(axis=1))):
        raise InputError(
            f"Row {body.row_number(int(lacking[0]))} lacks its {block.mention(label)} or its {block.mention(across)}. "
            "A long table needs both in every row."
        )
    objects, variables = (
        _coded(one_spelling(labels.label_texts(body, j), block.mention(j), notes)) for j in (label, across)
    )
    sizes.check_table(len(objects.names), len(variables.names))
    given = columns.listed_values(block, value, options.bad_cells, notes)
    table = _cells(objects, variables, given, _holds_counts(block, value), notes)
    beside = _beside(block, objects, (label, across, value), notes)
    store = pa.concat_arrays([objects.names, pa.nulls(table.size, pa.string())])
    grid = grid_of(store, np.arange(len(table)) + 2, np.concatenate([np.full(len(table), np.nan), table.T.ravel()]))
    wide = Block(grid, [block.title(label), *variables.names.to_pylist()], header_row=1, notes=tuple(notes))
    dataset = table_dataset(wide, replace(options, label_column=1))
    if beside.body.width and not options.transpose:
        frame, _ = typed_frame(beside, None, replace(options, bad_cells="text"), [])
        dataset = replace(dataset, joined=frame.set_axis(objects.names.to_pylist()).reindex(dataset.labels))
    chosen = replace(dataset.source.options, label_column=block.option_for(label), value_column=block.option_for(value))
    summary = f"{dataset.source.summary}; spread from long form"
    return replace(dataset, source=replace(dataset.source, summary=summary, options=chosen))


def _cells(objects: Coded, variables: Coded, given: Floats, are_counts: bool, notes: list[str]) -> Floats:
    """Counts add up, and are zero where there is no row. Other values are averaged, and unknown there."""
    shape = (len(objects.names), len(variables.names))
    table = np.full(shape, 0.0 if are_counts else np.nan)
    groups = pd.Series(given).groupby(np.ravel_multi_index((objects.codes, variables.codes), shape))
    cells = groups.sum(min_count=1) if are_counts else groups.mean()
    table.flat[cells.index] = cells.to_numpy()
    if repeats := int((groups.size() > 1).sum()):
        done = "added up" if are_counts else "averaged"
        notes.append(f"Rows that repeat a combination were {done}, for {count(repeats, 'combination')}.")
    if unlisted := table.size - len(cells):
        taken = "zero." if are_counts else "gaps. If they mean zero, head the values 'count'."
        notes.append(f"Combinations with no row ({unlisted:,}) were taken as {taken}")
    return table


def _beside(block: Block, objects: Coded, used: tuple[int, ...], notes: list[str]) -> Block:
    """The other columns that have one value for each object, which annotate it."""
    firsts = np.unique(objects.codes, return_index=True)[1]
    others = {j: _coded(block.body.column(j)).codes for j in range(block.body.width) if j not in used}
    kept = [j for j, codes in others.items() if np.array_equal(codes, codes[firsts][objects.codes])]
    if left_out := [block.title(j) for j in others if j not in kept]:
        notes.append(f"Left out, for having several values for one object: {listing(left_out)}.")
    beside = block.with_columns(kept)
    return replace(beside, body=beside.body.take(firsts))
