"""Long tables, such as `site, species, count`: each row is one cell of the table that is to be mapped."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd
import pyarrow as pa

from mds_core.data import vocabulary
from mds_core.data.dataset import Dataset
from mds_core.data.read_options import LeftOut, ReadOptions
from mds_core.data.reading_facts import BlanksAsZero, RepeatsCombined
from mds_core.errors import Answer, InputError, Question
from mds_core.reading import sizes
from mds_core.reading.grid import grid_of
from mds_core.reading.layouts.table import table_dataset, typed_frame
from mds_core.reading.names import one_spelling
from mds_core.reading.notes import Notes
from mds_core.reading.structure import columns, counts, keys, labels, levels
from mds_core.reading.structure.block import Block
from mds_core.reading.structure.crossings import Crossing, crossing_in, holds_counts
from mds_core.reading.structure.keys import Coded, coded
from mds_core.reading.structure.totals import without_total_rows
from mds_core.support.arrays import Floats
from mds_core.support.wording import count, listing

AS_ROWS = Answer("Each row is an object", {"kind": "table", "value_column": None, "variable_column": None})
MOST_VALUES = 6
"""Of the columns that are offered as the values."""


def long_table_in(block: Block, options: ReadOptions) -> Dataset | None:
    """Either key could name the objects, and so could the rows, so the label column has to be chosen."""
    is_told = options.value_column is not None or options.variable_column is not None or options.label_also
    if not is_told and (options.kind == "table" or options.transpose):
        return None
    if (crossing := crossing_in(block, options)) is None:
        return None
    if options.label_column is None or len(crossing.values) > 1 or not (crossing.values or options.variable_column):
        raise _question(block, crossing)
    return _spread(_at_one_level(block, crossing, options), crossing, options)


def _in_long_form(block: Block, crossing: Crossing) -> str:
    names = f"{block.mention(crossing.objects)} and {block.mention(crossing.variables)}"
    return f"The table is in long form, with a row for each pair of {names}"


def _question(block: Block, crossing: Crossing) -> Question:
    values = crossing.values
    if len(values) > MOST_VALUES:
        # Of many years, the latest that are well filled.
        filled = block.body.number_counts
        values = [j for j in values if filled[j] >= 0.7 * filled[values].max()][::-1][:MOST_VALUES]
    answers = []
    for label, across in ((crossing.objects, crossing.variables), (crossing.variables, crossing.objects)):
        ways = {f"its {block.mention(value)}": {"value_column": block.option_for(value)} for value in values}
        for words, options in (ways or {"its number of rows": {"variable_column": block.option_for(across)}}).items():
            text = f"Map each {block.mention(label)} by {words} for each {block.mention(across)}"
            answers.append(Answer(text, {"label_column": block.option_for(label), **options}))
    answers[1:1] = _visits(block, crossing, answers[0])
    answers += _sorts(block, crossing)
    among = list(dict.fromkeys(map(block.title, range(block.body.width))))
    return Question(f"{_in_long_form(block, crossing)}. Which are the objects to map?", [*answers, AS_ROWS], among)


def _visits(block: Block, crossing: Crossing, pooled: Answer) -> Iterator[Answer]:
    """The same answer with each site's years, say, kept apart."""
    for number in range(1, min(len(crossing.further), 2) + 1):
        also = [block.title(j) for j in crossing.further[:number]]
        text = f"The same for each {block.mention(crossing.objects)} in each {listing(also)}"
        across = block.option_for(crossing.variables)
        yield Answer(text, {**pooled.options, "label_also": also, "variable_column": across})


def _sorts(block: Block, crossing: Crossing) -> Iterator[Answer]:
    """Where the values count from 1 for each of one key, those may be respondents who numbered their piles."""
    if block.body.width != 3 or len(crossing.values) != 1 or holds_counts(block, pile := crossing.values[0]):
        return
    top = block.body.take(slice(labels.SAMPLE))
    for rater, card in permutations((crossing.objects, crossing.variables)):
        piles = pd.Series(top.numbers[:, pile]).groupby(coded(top.column(rater)).codes)
        if np.mean((piles.min() == 1) & (piles.max() == piles.nunique()) & (piles.max() < piles.count())) >= 0.8:
            text = f"It is a sort of each {block.mention(card)}, and {block.mention(pile)} numbers the piles"
            chosen = {"label_column": block.option_for(card), "value_column": block.option_for(pile)}
            yield Answer(text, {"kind": "sorting", **chosen})


def _at_one_level(block: Block, crossing: Crossing, options: ReadOptions) -> Block:
    """Counts over visits add up, and ratings over respondents average. Other further keys are asked about."""
    if not crossing.further:
        return block
    texts = keys.joined_labels(block, crossing.further)
    what = " and ".join(map(block.mention, crossing.further))
    if options.level is not None:
        return levels.at_level(block, texts, options.level, what)
    is_personal = any(vocabulary.says(vocabulary.RATER_HEADER, block.names[j]) for j in crossing.further)
    found = (
        pd.Series(pd.array(texts, dtype="str"))
        .value_counts(sort=False)[::-1]
        .sort_values(ascending=False, kind="stable")
    )
    totals = [name for name in found.index[:1000] if vocabulary.says(vocabulary.TOTAL, name)]
    are_counts = holds_counts(block, crossing.values[0])
    if "levels" in options.keep or is_personal or (are_counts and not totals):
        return block
    offered = list(dict.fromkeys([*totals, *found.index[: levels.MOST_OFFERED]]))[: levels.MOST_OFFERED]
    raise Question(
        f"The table has values for each {what}: {listing(found.index)}. Which should be mapped?",
        [
            *(Answer(f"Only '{name}'", {"level": name}) for name in offered),
            Answer("Add them up" if are_counts else "Average them", options.keeping("levels")),
        ],
    )


def _spread(block: Block, crossing: Crossing, options: ReadOptions) -> Dataset:
    """The table is laid out as a sheet, and then read like any other. With no column of values, rows are counted."""
    label, across, value = crossing.objects, crossing.variables, next(iter(crossing.values), None)
    is_used = block.body.filled[:, [label, across, *crossing.values]].any(axis=1)
    block = without_total_rows(block.with_rows(is_used), label, is_list=True)
    block = _with_both_keys(block, label, across)
    body, notes = block.body, list(block.notes)
    naming = [label, *crossing.also]
    objects = coded(one_spelling(keys.joined_labels(block, naming), block.mention(label), notes))
    variables = coded(one_spelling(labels.label_texts(body, across), block.mention(across), notes))
    sizes.check_table(len(objects), len(variables))
    given = np.ones(body.height) if value is None else columns.listed_values(block, value, options.bad_cells, notes)
    # Where most combinations have no row, and that is said to mean zero, what was found is listed.
    cells = len(objects) * len(variables)
    are_tallies = counts.are_tallies(given)
    is_list = options.blanks == "zero" and (are_tallies or keys.combinations_in(objects, variables) < 0.7 * cells)
    are_counts = value is None or holds_counts(block, value) or (is_list and not (given < 0).any())
    table = _cells(objects, variables, given, are_counts, notes)
    has_zeros = options.blanks == "zero" or (are_counts and options.blanks is None)
    if options.blanks is None and not are_counts:
        counts.check_blanks(table[:2000], are_tallies)
    table = _with_unlisted(table, objects, variables, has_zeros, notes)
    others = [j for j in range(body.width) if j not in (across, value) and [j] != naming]
    beside = keys.constant_within(block, objects, others)
    if left_out := [block.title(j) for j in others if body.columns[j] not in beside.body.columns]:
        notes.append(LeftOut(f"Left out, for having several values for one object: {listing(left_out)}."))
    store = pa.concat_arrays([objects.names, pa.nulls(table.size, pa.string())])
    grid = grid_of(store, np.arange(len(table)) + 2, np.concatenate([np.full(len(table), np.nan), table.T.ravel()]))
    names = [" ".join(map(block.title, naming)), *variables.names.to_pylist()]
    wide = Block(grid, names, header_row=1, notes=tuple(notes), keep=block.keep, is_spread=True)
    dataset = table_dataset(wide, replace(options, label_column=1, transpose=bool(options.transpose), blanks="gap"))
    if beside.body.width and not options.transpose:
        frame, _ = typed_frame(beside, None, replace(options, bad_cells="text"), [])
        dataset = replace(dataset, joined=frame.set_axis(objects.names.to_pylist()).reindex(dataset.labels))
    if has_zeros and dataset.content == "measurements" and (table == 0).any():
        dataset = replace(dataset, content="counts")
    chosen = replace(
        dataset.source.options,
        label_column=block.option_for(label),
        value_column=None if value is None else block.option_for(value),
        variable_column=options.variable_column,
        label_also=options.label_also,
        transpose=options.transpose,
        blanks=options.blanks,
        level=block.level,
    )
    summary = f"{dataset.source.summary}; spread from long form"
    return replace(dataset, source=replace(dataset.source, summary=summary, options=chosen))


def _with_both_keys(block: Block, label: int, across: int) -> Block:
    is_whole = block.body.filled[:, [label, across]].all(axis=1)
    if is_whole.all():
        return block
    row = block.body.row_number(int(is_whole.argmin()))
    either = f"{block.mention(label)} or its {block.mention(across)}"
    # Many blanks may stand for the name above them. Scattered among the species, they are finds with no name.
    if is_whole.mean() < 0.95 and (block.body.filled[:, label].mean() < 0.95 or _is_said_once(block, across)):
        raise InputError(f"Row {row} lacks its {either}. A long table needs both in every row.")
    words = f"A row that lacks its {either} was left out: {count(int((~is_whole).sum()), 'row')}, first row {row}."
    return block.with_rows(is_whole).noting(LeftOut(words))


def _is_said_once(block: Block, column: int) -> bool:
    """Whether each name heads a run of blanks: then those are many, or few names come again."""
    is_filled, codes = block.body.filled[:, column], coded(block.body.column(column)).codes
    # Many finds are named to no lower rank than their family.
    fewest = 0.3 if vocabulary.says(vocabulary.TAXON_HEADER, block.names[column]) else 0.6
    return bool(is_filled.mean() < fewest or len(np.unique(codes[is_filled])) >= 0.9 * is_filled.sum())


def _cells(objects: Coded, variables: Coded, given: Floats, are_counts: bool, notes: Notes) -> Floats:
    """Counts add up, and other values are averaged."""
    table = np.full((len(objects), len(variables)), np.nan)
    groups = pd.Series(given).groupby(np.ravel_multi_index((objects.codes, variables.codes), table.shape))
    cells = groups.sum(min_count=1) if are_counts else groups.mean()
    table.flat[cells.index] = cells.to_numpy()
    if repeats := int((groups.size() > 1).sum()):
        done = "added up" if are_counts else "averaged"
        notes.append(f"Rows that repeat a combination were {done}, for {count(repeats, 'combination')}.")
        notes.append(RepeatsCombined(repeats, "sum" if are_counts else "mean"))
    return table


def _with_unlisted(table: Floats, objects: Coded, variables: Coded, are_zero: bool, notes: Notes) -> Floats:
    is_unlisted = np.ones(table.shape, dtype=bool)
    is_unlisted[objects.codes, variables.codes] = False
    if not (unlisted := int(is_unlisted.sum())):
        return table
    if not are_zero:
        words = f"Combinations with no row ({unlisted:,}) were taken as gaps."
        notes.append(LeftOut(words, {"blanks": "zero"}, "Take them as zero"))
        return table
    notes += [f"Combinations with no row ({unlisted:,}) were taken as zero.", BlanksAsZero(unlisted)]
    return np.where(is_unlisted, 0, table)
