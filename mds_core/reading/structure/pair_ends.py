"""Which two columns name the objects of a pair list."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mds_core.data import vocabulary
from mds_core.data.read_options import LeftOut
from mds_core.reading.grid import grid_of
from mds_core.reading.numerals import flags
from mds_core.reading.structure import columns, keys, labels
from mds_core.reading.structure.block import Block

Ends = tuple[int, int]


def pair_columns(block: Block, told: bool) -> Ends | None:
    """Two columns that draw on one stock of names. Numbers, which overlap by chance, need more evidence."""
    body, names = block.body, block.names
    if block.program.pair:
        return block.find(block.program.pair[0]), block.find(block.program.pair[1])
    wordy = body.mostly_text
    top = body.numbers[:200, : columns.MOST_IN_A_LIST]
    usable = np.flatnonzero(wordy[: columns.MOST_IN_A_LIST] | ((np.floor(top) == top).all(axis=0))).tolist()
    if not any(names) or not wordy.any():
        usable = usable if told or body.width <= 4 or any(names) else [j for j in usable if wordy[j]]
    # Of `person 1` to `person 9`, the first two are no pair.
    stems = [re.sub(r"\d+$", "#", name) for name in names[: 4 * columns.MOST_IN_A_LIST]]
    usable = [j for j in usable if told or not stems[j].endswith("#") or stems.count(stems[j]) <= 3]
    candidates = [(a, b) for a, b in combinations(usable, 2) if wordy[a] == wordy[b]]
    for a, b in candidates if body.width <= columns.MOST_IN_A_LIST else ():
        # Numbered rows and columns after many measurements are places on a grid.
        is_in_place = wordy[a] or a <= 3
        if vocabulary.name_a_pair(names[a], names[b]) and (told or (is_in_place and _overlap(block, a, b) > 0)):
            return a, b
    if listed := _each_pair_once(block, candidates):
        return _finest(block, listed)
    if twins := [(a, b) for a, b in candidates if (wordy[a] or b == a + 1) and are_sides(block, a, b)]:
        # Three columns of teams or choices make three such twins.
        return _finest(block, twins) if len(set(np.ravel(twins))) == 2 * len(twins) else None
    if body.width > 6:
        return next(((a, b) for a, b in candidates if b == a + 1 and wordy[a] and lists_most_pairs(block, a, b)), None)
    shared = [(a, b) for a, b in candidates if wordy[a] and _overlap(block, a, b) >= 0.5]
    if len(shared) == 1 and (told or not _has_labels(block, shared[0])):
        return shared[0]
    for a, b in candidates if body.width <= 4 else ():
        if b != a + 1 or b == body.width - 1 or wordy[a]:
            continue
        # Places on a grid have a row for 1, 1.
        is_never_alone = (body.numbers[:, a] != body.numbers[:, b]).all() and labels.distinct_share(body, a) < 0.15
        if is_never_alone and lists_most_pairs(block, a, b):
            return a, b
    last_three = (body.width - 3, body.width - 2)
    return (
        last_three if told and body.width <= 4 and last_three in candidates and _overlap(block, *last_three) else None
    )


def with_compound_names(block: Block) -> Block:
    """Where each object of a pair goes by two columns, as in `poem1, book1, poem2, book2`, those become one."""
    body, names = block.body, block.names
    if not 5 <= body.width <= 12 or body.height < 10:
        return block
    twins = [pair for pair in combinations(range(body.width), 2) if vocabulary.are_twins(*(names[j] for j in pair))]
    used = np.ravel(twins)
    if len(set(used)) != 4 or len(twins) != 2 or (body.numbers[:200, used] % 1 > 0).any():
        return block
    sides = [list(side) for side in zip(*twins, strict=True)]
    parts = [keys.coded(body.column(j)) for j in sides[0]]
    if keys.combinations_in(*parts) < 1.5 * max(map(len, parts)):
        return block
    others = [j for j in range(body.width) if j not in used]
    cells = [*(keys.joined_labels(block, side) for side in sides), *(body.column(j) for j in others)]
    saved = np.concatenate([np.full(2 * body.height, np.nan), body.numbers[:, others].T.ravel()])
    grid = grid_of(pa.concat_arrays(cells), body.row_numbers[body.rows], saved)
    joined = replace(
        block, body=grid, names=[*(" ".join(names[j] for j in side) for side in sides), *(names[j] for j in others)]
    )
    return joined if (0, 1) in _each_pair_once(joined, [(0, 1)]) else block


def with_pairs(block: Block, ends: Ends) -> Block:
    """Without the rows that name neither object, as a log has for its instructions and pauses."""
    is_pair = block.body.filled[:, list(ends)].any(axis=1)
    if is_pair.all() or is_pair.sum() < 3:
        return block
    return block.with_rows(is_pair).noting(LeftOut(f"Rows that name no pair were left out ({np.sum(~is_pair):,})."))


def are_sides(block: Block, a: int, b: int) -> bool:
    """Twin headers over many shared names, of which a row hardly ever has the same two."""
    if not vocabulary.are_twins(block.names[a], block.names[b]) or _has_labels(block, (a, b)):
        return False
    block = with_pairs(block, (a, b))
    one, other = (block.body.texts(slice(labels.SAMPLE), j) for j in (a, b))
    is_varied = len(one.unique()) >= 10 and flags(pc.equal(one, other)).mean() < 0.01
    # Numbers also differ in each row if they are ranks, or many: but then they do not come round again.
    is_varied &= block.body.mostly_text[a] or lists_most_pairs(block, a, b)
    return bool(is_varied and block.body.filled[:, [a, b]].all() and _overlap(block, a, b) >= 0.8)


def _overlap(block: Block, a: int, b: int) -> float:
    """The share of the shorter column's names that the other has too; 0 for fewer than three objects."""
    one, other = (pc.unique(block.body.texts(slice(100_000), column)) for column in (a, b))
    one, other = (names.filter(pc.not_equal(names, "")) for names in (one, other))
    both = int(pc.sum(pc.is_in(one, other)).as_py() or 0)
    return both / min(len(one), len(other)) if both and len(one) + len(other) - both >= 3 else 0


def lists_most_pairs(block: Block, a: int, b: int) -> bool:
    """Of five objects or more, or of four with each pair once, as two questions with like answers do not."""
    if max(labels.distinct_share(block.body, j) for j in (a, b)) > 0.9 or _overlap(block, a, b) < 0.5:
        return False
    objects = keys.coded(pa.concat_arrays([with_pairs(block, (a, b)).body.column(j) for j in (a, b)]))
    n, ends = len(objects), np.sort(objects.codes.reshape(2, -1), axis=0)
    repeats = np.unique((ends[0] * n + ends[1])[ends[0] != ends[1]], return_counts=True)[1]
    if len(repeats) < 0.4 * n * (n - 1) or n < 4:
        return False
    is_even = np.mean(repeats == np.median(repeats)) >= 0.8 or (n >= 8 and repeats.std() <= 0.4 * repeats.mean())
    return bool(is_even)


def _has_labels(block: Block, ends: Ends) -> bool:
    """A table of people with a home town and a birthplace is no pair list."""
    wordy = np.flatnonzero(block.body.mostly_text)
    others = [int(j) for j in wordy if j not in ends and not vocabulary.says(vocabulary.RATER_HEADER, block.names[j])]
    return any(labels.distinct_share(block.body, j) > 0.9 for j in others)


def _each_pair_once(block: Block, candidates: list[Ends]) -> list[Ends]:
    """Those that together tell the rows apart and list most pairs, wherever they stand and however they are headed."""
    body = block.body
    sample = {j: keys.coded(body.texts(slice(labels.SAMPLE), j)) for j in set(np.ravel(candidates).tolist())}
    are_few = {j for j, key in sample.items() if 0.4 * len(key) * (len(key) - 1) <= body.height}
    return [
        (a, b)
        for a, b in candidates
        if {a, b} <= are_few
        and keys.combinations_in(sample[a], sample[b]) == len(sample[a].codes)
        and lists_most_pairs(block, a, b)
        and (_overlap(block, a, b) >= 0.75 or body.height <= 10)
        and (body.mostly_text[a] or _have_no_direction(block, a, b))
    ]


def _have_no_direction(block: Block, a: int, b: int) -> bool:
    """Each pair comes one way round, or both ways with the same value, as the numbered places of a grid do not."""
    numbers = block.body.numbers
    pairs = pd.DataFrame(np.sort(numbers[:, [a, b]], axis=1))
    if not (found := len(pairs.drop_duplicates())) < len(pairs):
        return bool(found >= 10 or block.body.width <= 4)
    values = (numbers[:, j] for j in np.flatnonzero(block.body.mostly_numbers)[: columns.MOST_IN_A_LIST])
    return any(len(np.unique(each)) > 1 and len(pairs.assign(of=each).drop_duplicates()) == found for each in values)


def _finest(block: Block, found: list[Ends]) -> Ends:
    """The objects rather than their groups, and their names rather than their codes."""

    def merit(ends: Ends) -> tuple[float, bool]:
        return sum(labels.distinct_share(block.body, j) for j in ends), bool(block.body.mostly_text[ends[0]])

    return max(found, key=merit)
