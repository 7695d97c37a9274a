"""Pair lists: two columns that name objects and one that holds their value, perhaps from many raters."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mds_core.data import vocabulary
from mds_core.data.dataset import Dataset
from mds_core.data.read_options import ReadOptions
from mds_core.errors import Answer, InputError, Question
from mds_core.reading.layouts import raters
from mds_core.reading.layouts.matrix import AS_TABLE, matrix_dataset
from mds_core.reading.layouts.pair_values import Pairs, named_pairs, pair_square
from mds_core.reading.layouts.table import typed_frame
from mds_core.reading.numerals import flags
from mds_core.reading.structure import columns, keys, labels
from mds_core.reading.structure.block import Block
from mds_core.reading.structure.pair_ends import (
    Ends,
    are_sides,
    lists_most_pairs,
    pair_columns,
    with_compound_names,
    with_pairs,
)
from mds_core.reading.structure.totals import without_total_rows
from mds_core.support.wording import listing

ALL = "all"
"""As the value column: each column of numbers holds one respondent's values."""


def pair_list_in(block: Block, options: ReadOptions) -> Dataset | None:
    block = with_compound_names(block)
    body = block.body
    if body.width < 3 or body.height < 2:
        return None
    told = options.kind is not None or options.value_column is not None
    ends = pair_columns(block, told)
    if ends is None:
        return None
    block = with_pairs(without_total_rows(block, ends[0], is_list=True), ends)
    if not (found := _value_columns(block, ends, options, told)):
        if body.width == 3 and body.height >= 30 and body.mostly_text.sum() == 2 and min(ends) == 1:
            names = " and ".join(map(block.mention, ends))
            raise Question(
                f"{names} name pairs of objects, but no column says how alike they are. Add one.", [AS_TABLE]
            )
        return None
    rater = _rater_column(block, ends, found) if len(found) == 1 else None
    is_declared = told or vocabulary.name_a_pair(*(block.names[j] for j in ends))
    if not is_declared and _agree_by_nature(block, ends, found[0] if rater is None else None):
        return None
    body, notes = block.body, list(block.notes)
    values = np.concatenate([columns.listed_values(block, j, options.bad_cells, notes) for j in found])
    if len(lacking := np.flatnonzero(~body.filled[:, list(ends)].all(axis=1))):
        raise InputError(f"Row {body.row_number(int(lacking[0]))} of the pair list does not name two objects.")
    first, second = (pa.concat_arrays([labels.label_texts(body, j)] * len(found)) for j in ends)
    pairs, header = named_pairs(first, second, values, notes), block.names[found[0]]
    if len(found) > 1:
        who = raters.named(block.title(j) for j in found)
        pairs = replace(pairs, raters=who, rater=np.repeat(np.arange(len(found)), body.height))
    elif rater is not None:
        whose = keys.coded(body.column(rater))
        others = [j for j in range(body.width) if j not in (*ends, *found)]
        pairs = replace(pairs, raters=raters.raters_in(block, whose, rater, others), rater=whose.codes)
    kind = block.program.values.get(header) or vocabulary.kind_named_in(header, block.context)
    value = ALL if len(found) > 1 else block.option_for(found[0])
    chosen = replace(options, value_column=value, label_column=None, diagonal=None)
    dataset = matrix_dataset(pair_square(pairs, kind, notes), chosen)
    about = _about_the_objects(block, ends, [j for j in range(body.width) if j not in (*ends, *found, rater)], pairs)
    return dataset if about.columns.empty else replace(dataset, joined=about.set_axis(dataset.labels))


def _about_the_objects(block: Block, ends: Ends, others: list[int], pairs: Pairs) -> pd.DataFrame:
    """The columns that describe a pair's first object. Their twins complete them for one that is only ever second."""
    if not others:
        return pd.DataFrame()
    sides = []
    for end, objects in zip(ends, (pairs.first, pairs.second), strict=True):
        key = keys.coded(block.body.column(end))
        beside = block.with_columns(_describing(block, end, others)).with_rows(key.firsts)
        frame = typed_frame(beside, None, ReadOptions(bad_cells="text"), [])[0] if beside.names else pd.DataFrame()
        frame = frame.reindex(range(len(key))).set_axis(objects[key.firsts])
        sides.append(frame[~frame.index.duplicated()].reindex(range(len(pairs.labels))))
    first, second = sides
    for name in first.columns:
        is_shared = first[name].notna() & second.notna().any(axis=1)
        twin = next((each for each in second.columns if first[name][is_shared].equals(second[each][is_shared])), None)
        first[name] = first[name] if twin is None else first[name].fillna(second[twin])
    return first


def _describing(block: Block, end: int, among: list[int]) -> list[int]:
    """The columns that vary, but have one value for each of the objects in column `end`."""
    top = block.body.take(slice(labels.SAMPLE))
    key = keys.coded(top.column(end))
    found = [j for j in among if key.determines(keys.coded(top.column(j)))] if len(key) <= top.height / 2 else []
    key = keys.coded(block.body.column(end)) if found else key
    return [j for j in found if len(column := keys.coded(block.body.column(j))) > 1 and key.determines(column)]


def _rater_column(block: Block, ends: Ends, values: list[int]) -> int | None:
    """Where pairs repeat, the column that says whose each value is: by its header, or since it tells them apart."""
    body = block.body
    others = [j for j in range(body.width) if j not in (*ends, *values) and not (body.numbers[:200, j] % 1 > 0).any()]
    if not others:
        return None
    pair = [keys.coded(body.column(j)) for j in ends]
    found = {j: each for j in others if 1 < len(each := keys.coded(body.column(j))) < 0.7 * body.height}
    found = {j: each for j, each in found.items() if not any(end.determines(each) for end in pair)}
    named = [j for j in found if vocabulary.says(vocabulary.RATER_HEADER, block.names[j])]
    if named or keys.combinations_in(*pair) > 0.7 * body.height:
        return max(named, key=lambda j: len(found[j]), default=None)
    # A trial's number tells the repeats apart too, but stands after the respondent's.
    return next((j for j, each in found.items() if keys.combinations_in(each, *pair) >= 0.95 * body.height), None)


def _agree_by_nature(block: Block, ends: Ends, value: int | None) -> bool:
    """An answer beside its coded form; or two questions, where `low, low` comes again with another `value`."""
    first, second = (pc.utf8_lower(block.body.texts(slice(labels.SAMPLE), column)) for column in ends)
    same = flags(pc.equal(first, second))
    if value is None or same.mean() > 0.7:
        return bool(same.mean() > 0.7)
    values = block.body.numbers[: len(same), value][same]
    return len(first.filter(same).unique()) < len(values) and len(np.unique(values)) > 1


def _holds_answers(block: Block, column: int) -> bool:
    """They scatter, unlike numbers that stay the same for many rows, or count them."""
    steps = np.diff(block.body.numbers[:200, column])
    scatters = len(steps) >= 30 and min(np.mean(steps < 0), np.mean(steps > 0)) > 0.25 and np.mean(steps == 1) < 0.5
    return bool(scatters) and not vocabulary.words(block.names[column]).endswith((" no", " id", " number"))


def _value_columns(block: Block, ends: Ends, options: ReadOptions, told: bool) -> list[int]:
    """One, or one for each respondent; none if this is no pair list after all."""
    if options.value_column is not None and (options.value_column != ALL or ALL in block.names):
        column = block.find(options.value_column)
        if column in ends or not block.body.number_counts[column]:
            raise InputError(f"'{block.title(column)}' holds no values for the pairs. Choose another value column.")
        return [column]
    if block.program.values:
        return [block.find(next(iter(block.program.values)))]
    body, ids = block.body, labels.id_columns(block)
    numeric = [int(j) for j in np.flatnonzero(body.mostly_numbers) if j not in ends]
    described = {j for end in ends for j in _describing(block, end, numeric)}
    numeric = [j for j in numeric if j not in described] or numeric
    # Raters and row numbers come before the pair, and the value mostly after it.
    found = [j for j in numeric if not vocabulary.says(vocabulary.RATER_HEADER, block.names[j])]
    found = [j for j in found if j > min(ends) or _holds_answers(block, j)] or [j for j in found if j not in ids]
    found = [j for j in found if j not in ids] or found
    found = [j for j in found if np.nanmin(body.numbers[:, j]) < np.nanmax(body.numbers[:, j])] or found
    after = [j for j in numeric if j > max(ends)]
    if options.value_column == ALL:
        return after
    found = found or after * (len(after) > 1)
    if len(found) <= 1:
        return found
    is_named = vocabulary.name_a_pair(*(block.names[j] for j in ends)) or are_sides(block, *ends)
    if not (told or is_named or lists_most_pairs(block, *ends)):
        return []
    shown = found[: columns.MOST_IN_A_LIST]
    raise Question(
        f"'{block.title(ends[0])}' and '{block.title(ends[1])}' name pairs of objects, but several columns could hold "
        f"their values: {listing([block.title(j) for j in found], len(shown))}. Which one should be mapped?",
        [
            *(Answer(f"Use '{block.title(j)}'", {"value_column": block.option_for(j)}) for j in shown),
            Answer("Average them all: each is a respondent", {"value_column": ALL}),
            AS_TABLE,
        ],
    )
