"""Pair lists: two columns that name objects and one that holds their value, perhaps from many raters."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pyarrow.compute as pc

from mds_core.data.dataset import Dataset
from mds_core.data.read_options import ReadOptions
from mds_core.errors import Answer, InputError, Question
from mds_core.reading import vocabulary
from mds_core.reading.layouts.matrix import AS_TABLE, matrix_dataset
from mds_core.reading.layouts.pair_values import pair_square
from mds_core.reading.numerals import flags
from mds_core.reading.structure import columns, labels
from mds_core.reading.structure.block import Block
from mds_core.reading.structure.totals import without_total_rows
from mds_core.support.arrays import Floats
from mds_core.support.wording import listing


def pair_list_in(block: Block, options: ReadOptions) -> Dataset | None:
    body = block.body
    if not 3 <= body.width <= columns.MOST_IN_A_LIST or body.height < 2:
        return None
    told = options.kind is not None or options.value_column is not None
    ends = _pair_columns(block, told)
    if ends is None:
        return None
    value = _value_column(block, ends, options, told)
    if value is None:
        return None
    titles = [block.title(j) for j in range(body.width)]
    has_raters = any(vocabulary.says(vocabulary.RATER_HEADER, titles[j]) for j in range(body.width) if j not in ends)
    is_declared = told or has_raters or vocabulary.name_a_pair(*(block.names[j] for j in ends))
    if not is_declared and _has_varying_self_pairs(block, ends, value):
        return None
    block = without_total_rows(block, ends[0])
    body, notes = block.body, list(block.notes)
    values = columns.listed_values(block, value, options.bad_cells, notes)
    if len(lacking := np.flatnonzero(~body.filled[:, list(ends)].all(axis=1))):
        raise InputError(f"Row {body.row_number(int(lacking[0]))} of the pair list does not name two objects.")
    kind = vocabulary.kind_named_in(block.names[value], *block.context)
    first, second = (labels.label_texts(body, column) for column in ends)
    square = pair_square(first, second, values, has_raters, kind, notes)
    return matrix_dataset(square, replace(options, value_column=block.option_for(value), label_column=None))


def _has_varying_self_pairs(block: Block, ends: tuple[int, int], value: int) -> bool:
    """Two questions with the same answers to choose from: `low, low` comes again and again, with other values."""
    first, second = (block.body.texts(slice(labels.SAMPLE), column) for column in ends)
    same = flags(pc.equal(first, second))
    values = block.body.numbers[: len(same), value][same]
    return len(first.filter(same).unique()) < len(values) and len(np.unique(values)) > 1


def _pair_columns(block: Block, told: bool) -> tuple[int, int] | None:
    """Two columns that draw on one stock of names. Numbers, which overlap by chance, need more evidence."""
    body, names = block.body, block.names
    wordy = body.mostly_text
    top = body.numbers[:200]
    usable = np.flatnonzero(wordy | ((np.floor(top) == top).all(axis=0))).tolist()
    if not any(names) or not wordy.any():
        usable = usable if told or body.width <= 4 or any(names) else []
    candidates = [(a, b) for a, b in combinations(usable, 2) if wordy[a] == wordy[b]]
    for a, b in candidates:
        if vocabulary.name_a_pair(names[a], names[b]) and (told or _overlap(block, a, b) > 0):
            return a, b
    if body.width > 6:
        return None
    shared = [(a, b) for a, b in candidates if wordy[a] and _overlap(block, a, b) >= 0.5]
    if len(shared) == 1 and (told or not _has_labels(block, shared[0])):
        return shared[0]
    for a, b in candidates if body.width <= 4 else ():
        if b == a + 1 < body.width - 1 and not wordy[a] and _lists_every_pair(body.numbers[:, a : a + 3]):
            return a, b
    last_three = (body.width - 3, body.width - 2)
    return (
        last_three if told and body.width <= 4 and last_three in candidates and _overlap(block, *last_three) else None
    )


def _overlap(block: Block, a: int, b: int) -> float:
    """The share of the shorter column's names that the other has too; 0 for fewer than three objects."""
    one, other = (pc.unique(block.body.texts(slice(100_000), column)) for column in (a, b))
    both = int(pc.sum(pc.is_in(one, other)).as_py())
    return both / min(len(one), len(other)) if len(one) + len(other) - both >= 3 else 0


def _has_labels(block: Block, ends: tuple[int, int]) -> bool:
    """A table of people with a home town and a birthplace is no pair list."""
    wordy = np.flatnonzero(block.body.mostly_text)
    others = [int(j) for j in wordy if j not in ends and not vocabulary.says(vocabulary.RATER_HEADER, block.names[j])]
    return any(labels.distinct_share(block.body, j) > 0.9 for j in others)


def _lists_every_pair(numbers: Floats) -> bool:
    """Each pair of at least four numbered objects: once, or in both directions with the same value."""
    first, second, values = numbers[numbers[:, 0] != numbers[:, 1]].T
    n = len(np.union1d(first, second))
    if n < 4 or len(first) not in (n * (n - 1) // 2, n * (n - 1)):
        return False
    pairs = np.column_stack([np.minimum(first, second), np.maximum(first, second), np.nan_to_num(values)])
    return len(np.unique(pairs, axis=0)) == len(np.unique(pairs[:, :2], axis=0)) == n * (n - 1) // 2


def _value_column(block: Block, ends: tuple[int, int], options: ReadOptions, told: bool) -> int | None:
    if options.value_column is not None:
        column = block.find(options.value_column)
        if column in ends or not block.body.number_counts[column]:
            raise InputError(f"'{block.title(column)}' holds no values for the pairs. Choose another value column.")
        return column
    body, ids = block.body, labels.id_columns(block)
    numeric = [int(j) for j in np.flatnonzero(body.mostly_numbers) if j not in ends]
    # Raters and row numbers come before the pair, and the value after it.
    found = [j for j in numeric if not vocabulary.says(vocabulary.RATER_HEADER, block.names[j])]
    found = [j for j in found if j > min(ends)] or [j for j in found if j not in ids]
    found = [j for j in found if j not in ids] or found
    if len(found) <= 1:
        return found[0] if found else None
    if not told and not vocabulary.name_a_pair(*(block.names[j] for j in ends)):
        return None
    titles = [block.title(j) for j in found]
    raise Question(
        f"'{block.title(ends[0])}' and '{block.title(ends[1])}' name pairs of objects, but several columns could hold "
        f"their values: {listing(titles, columns.MOST_IN_A_LIST)}. Which one should be mapped?",
        [*(Answer(f"Use '{block.title(j)}'", {"value_column": block.option_for(j)}) for j in found), AS_TABLE],
    )
