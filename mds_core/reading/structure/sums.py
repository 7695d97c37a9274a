"""Columns that are sums or means of others, such as a row's total or the score of a scale."""

from itertools import combinations

import numpy as np
import pandas as pd

from mds_core.data import vocabulary
from mds_core.reading.structure.block import Block
from mds_core.reading.structure.summaries import EDGE, agree
from mds_core.support.arrays import Flags, Floats

ROWS = 500
"""So many rows are looked at."""
FEW_COLUMNS = 60
"""Among more columns than this, only those near an edge are looked at."""
MOST_ITEMS = 300


def near_an_edge(columns: list[int], most: int) -> list[int]:
    return columns if len(columns) <= most else columns[:EDGE] + columns[-EDGE:]


def sums_among(block: Block, variables: list[int]) -> list[int]:
    """By their numbers alone."""
    return sorted({*_sums(block, variables), *_scale_scores(block, variables)})


def copies_among(block: Block, variables: list[int]) -> list[int]:
    """Z-scores, reversed items and other units, which would make a variable count twice. The first stays."""
    if not 6 <= len(variables) <= MOST_ITEMS or block.body.height < 30 or block.columns_were_rows:
        return []
    numbers = pd.DataFrame(block.body.numbers[:ROWS][:, variables])
    # Rare species, ticks, and columns that nearly always have one value agree by chance.
    numbers = numbers.loc[:, (numbers.nunique() >= 3) & ((numbers == numbers.median()).sum() <= 0.7 * numbers.count())]
    hopeful = np.argwhere(np.tril(numbers.iloc[:100].corr(min_periods=20).abs().to_numpy() > 1 - 1e-7, -1))
    pairs = np.array(variables)[numbers.columns.to_numpy(np.intp)[hopeful[:MOST_ITEMS]]]
    found = sorted({int(pair[0]) for pair in pairs if _are_in_step(block.body.numbers[:, pair])})
    return found if len(found) <= len(variables) / 2 else []


def _are_in_step(pair: Floats) -> bool:
    blank = np.isnan(pair)
    return np.array_equal(*blank.T) and bool(np.abs(np.corrcoef(pair[~blank[:, 0]].T)).min() > 1 - 1e-7)


def _scale_scores(block: Block, variables: list[int]) -> list[int]:
    """Sums or means of any of a questionnaire's items, some of them reversed. Regression on the items finds them."""
    if not 6 <= len(variables) <= MOST_ITEMS or block.body.height < 30:
        return []
    numbers = block.body.numbers[: 2 * ROWS][:, variables]
    is_filled = np.isnan(numbers).mean(axis=0) <= 0.25
    steps = np.fmax.reduce(numbers, axis=0) - np.fmin.reduce(numbers, axis=0)
    is_item = is_filled & (steps > 0) & (steps <= 10) & ~(np.floor(numbers) < numbers).any(axis=0)
    numbers = numbers[~np.isnan(numbers[:, is_item]).any(axis=1)]
    if is_item.sum() < 4 or len(numbers) < is_item.sum() + 15:
        return []
    items: Floats = np.column_stack([np.ones(len(numbers)), numbers[:, is_item]])
    found = []
    for column in np.flatnonzero(is_filled & ~is_item & (steps > 0)):
        known = np.asarray(~np.isnan(numbers[:, column]))
        score = numbers[known, column]
        # A rare species is the sum of others that were found in its few samples.
        if known.sum() < is_item.sum() + 15 or np.mean(score == 0) > 0.3:
            continue
        weights = np.linalg.lstsq(items[known], score)[0]
        has_parts = np.count_nonzero(np.abs(weights[1:]) > 0.2 * np.abs(weights[1:]).max()) >= 2
        if has_parts and (score - items[known] @ weights).std() < 0.02 * score.std():
            found.append(variables[column])
    return found


def _sums(block: Block, variables: list[int]) -> list[int]:
    """The parts stand side by side or at even steps, share a word, or are any two."""
    if len(variables) < 3 or block.body.height < 4:
        return []
    numbers = block.body.numbers[: max(20, min(ROWS, 10**6 // len(variables)))][:, variables]
    is_complete = ~np.isnan(numbers).any(axis=1)
    # Where nearly every row has a gap, as for parties that stood in some districts, a sum passes over them.
    numbers = numbers[is_complete] if is_complete.sum() >= 4 else np.nan_to_num(numbers)
    names = [block.names[j] for j in variables]
    parts = _sets_of_parts(names)
    # A few rows, and those with the fewest zeros, rule out nearly every set.
    telling = numbers[np.argsort(-np.count_nonzero(numbers, axis=1), kind="stable")[:4]]
    sums, sizes = telling @ parts.T, parts.sum(axis=1)
    found: list[int] = []
    for target in near_an_edge(list(range(len(variables))), FEW_COLUMNS)[::-1]:
        # Under a plain header, a few rows may agree by chance. Under one that says so, a few may be mistyped.
        is_named = vocabulary.names_a_summary(names[target])
        if len(np.unique(numbers[:, target])) < (3 if is_named else 6):
            continue
        for terms in (np.ones(len(parts)), sizes):
            misses = np.abs(sums / terms - telling[:, [target]])
            is_close = (misses <= 0.021 * np.abs(telling[:, [target]])).sum(axis=0) >= (3 if is_named else 4)
            hopeful = np.flatnonzero(is_close & ~parts[:, target])
            hopeful = hopeful[np.argsort(misses[:, hopeful].sum(axis=0))][:5]
            share = 0.75 if is_named else 0.98
            if made := [j for j in hopeful if _share_made_of(numbers, target, parts[j], terms[j]) >= share]:
                hinted = [j for j in (target, *np.flatnonzero(parts[made[0]])[:2]) if _hints_at_a_summary(names[j])]
                is_total = hinted == [target]
                found.append(variables[target if is_total else _derived(numbers, target, parts[made[0]])])
                break
    found = list(set(found))
    # In a series that grows evenly, most columns are sums or means of others.
    return sorted(found) if len(found) <= len(variables) / 2 else []


def _hints_at_a_summary(name: str) -> bool:
    return vocabulary.says(vocabulary.SUMMARY_HINT, name)


def _derived(numbers: Floats, total: int, parts: Flags) -> int:
    """The total; or a difference, which follows both its terms (`min, max, range`) or alone has negative values."""
    has_negatives, terms = np.asarray((numbers < 0).any(axis=0)), np.flatnonzero(parts)
    signed = np.flatnonzero(parts & has_negatives)
    if len(terms) == 2 and terms[0] < total < terms[1]:
        return int(terms[1])
    return int(signed[0]) if len(terms) == 2 and len(signed) == 1 and not has_negatives[total] else total


def _sets_of_parts(names: list[str]) -> Flags:
    """A row for each set of columns that might be added up."""
    m = len(names)
    ends = near_an_edge(list(range(m)), FEW_COLUMNS)
    steps = range(1, 5 if m <= FEW_COLUMNS else 2)
    sets: list[slice | list[int]] = [
        slice(a, b + 1, step) for a, b in combinations(ends, 2) for step in steps if (b - a) % step == 0
    ]
    if m <= FEW_COLUMNS:
        sets += [[a, b] for a, b in combinations(ends, 2) if b - a > steps[-1]]
        words = [set(vocabulary.words(name).split()) for name in names]
        plain = [j for j in ends if not any(map(vocabulary.names_a_summary, words[j]))]
        sets += [
            [j for j in among if word in words[j]] for word in sorted(set().union(*words)) for among in (plain, ends)
        ]
    parts = np.zeros((len(sets), m), dtype=bool)
    for row, columns in enumerate(sets):
        parts[row, columns] = True
    return np.asarray(parts[parts.sum(axis=1) >= 2])


def _share_made_of(numbers: Floats, target: int, parts: Flags, terms: float) -> float:
    """Of the rows in which the target is the sum of the parts, divided by `terms`."""
    columns, given = np.flatnonzero(parts), numbers[:, target]
    # A value halfway between its neighbours is part of a smooth series.
    if terms > 1 and columns[0] < target < columns[-1]:
        return 0
    computed = numbers[:, columns].sum(axis=1) / terms
    fits = agree(given, computed, len(columns) if terms == 1 else 1)
    # A near copy of one column is no sum, whatever small numbers are added to it.
    nearest = np.abs(numbers[:, columns] - given[:, None]).mean(axis=0).min()
    is_copy = nearest <= max(10 * np.median(np.abs(given - computed)), 1e-5 * np.abs(given).mean())
    # Zeros add up to zero, so they bear nothing out.
    return 0 if is_copy else float(fits[(given != 0) | ~fits].mean())
