"""Columns of numbers that describe a row without measuring it, and so stay out of the distance."""

import re
from math import lgamma, log

import numpy as np
import pandas as pd

from mds_core.data import vocabulary
from mds_core.reading.structure.block import Block
from mds_core.reading.structure.counts import beside_counts, beside_variants, strays_among_counts
from mds_core.reading.structure.keys import LEADING, coded
from mds_core.reading.structure.sums import FEW_COLUMNS, ROWS, copies_among, near_an_edge, sums_among
from mds_core.support.arrays import Floats

CHANCE = 0.002
"""That answers fall on every value equally often, below which the column was planned."""
MOST_MEANS = 100
"""The rows of a table of means."""
_SPREAD = re.compile(r"(.* )?(sd|s d|se|s e|sem|std|st ?dev|std (dev|err)\w*|standard (deviation|error))( .*)?")


def set_aside(block: Block, variables: list[int]) -> dict[str, list[int]]:
    """Those of the numeric `variables` that are none after all, under the words for what they are."""
    found: dict[str, list[int]] = {}
    # Among the counts of many words, "year" and "class" are words.
    is_word = (np.mean(block.body.numbers[:ROWS] == 0, axis=0) > 0.7) & (len(variables) > 4 * FEW_COLUMNS)
    for what, rule in (
        ("years or other occasions", _occasions),
        ("codes of groups", _group_codes),
        ("the numbers of the names beside them", _numbers_of_names),
        ("codes of the study's design", _design_codes),
        ("survey weights", _survey_weights),
        ("coordinates", _coordinates),
        ("the axes of an earlier map", _saved_axes),
        ("the spreads of the means beside them", _spreads_of_means),
        ("codes or background before a battery of ratings", _before_a_battery),
        ("sums or means of other columns", sums_among),
        ("copies of columns that are no variables", _repeating_the_rest),
        ("copies of other columns on another scale", copies_among),
        ("descriptions of the samples beside the taxa", beside_variants),
        ("descriptions of the samples beside the counts", beside_counts),
        ("descriptions of the samples at the edge of the counts", strays_among_counts),
    ):
        columns = [j for j in rule(block, variables) if not is_word[j]]
        if columns and (len(columns) < len(variables) or block.body.mostly_text.sum() > 3):
            found[what], variables = columns, [j for j in variables if j not in columns]
    return found


def mostly_codes(block: Block, variables: list[int]) -> list[int]:
    """The codes of groups, if they are most of the numbers: then they are the answers, and read as categories."""
    codes = _group_codes(block, variables)
    return codes if len(codes) >= 3 and len(codes) > len(variables) / 2 else []


def _occasions(block: Block, variables: list[int]) -> list[int]:
    found = []
    for j in near_an_edge(variables, 1000):
        values, name = block.body.numbers[:ROWS, j], block.names[j]
        values = values[~np.isnan(values)]
        if len(values) == 0 or (values % 1).any():
            continue
        low, high = values.min(), values.max()
        is_year = bool(vocabulary.YEAR.search(vocabulary.words(name))) and 1500 <= low <= high <= 2200
        are_recent = len(values) >= 10 and low < high and np.mean(abs(values - 1990) <= 50) >= 0.95
        is_unnamed_year = are_recent and len(variables) < FEW_COLUMNS
        is_occasion = vocabulary.says(vocabulary.OCCASION_HEADER, name) and len(np.unique(values)) <= len(values) / 2
        is_month = 190001 <= low <= high <= 210012 and len(values) >= 10 and (np.abs(values % 100 - 6.5) < 6).all()
        last = vocabulary.DATE_PARTS.get(vocabulary.words(name).rpartition(" ")[2], 0)
        is_date_part = low == 1 and 0.9 * last <= high <= last
        if is_year or is_unnamed_year or is_occasion or is_month or is_date_part:
            found.append(j)
    return found


def _group_codes(block: Block, variables: list[int]) -> list[int]:
    named = [j for j in near_an_edge(variables, FEW_COLUMNS) if vocabulary.names_groups(block.names[j])]
    top = block.body.numbers[:ROWS]
    found = [j for j in named if not (top[:, j] % 1 > 0).any() and len(np.unique(top[:, j])) <= len(top) / 2]
    return [j for j in found if not _is_in_a_battery(top, j)]


def _numbers_of_names(block: Block, variables: list[int]) -> list[int]:
    """Whole numbers that repeat just as the names in the next column do."""
    top, found = block.body.take(slice(ROWS)), []
    for j in variables[:LEADING]:
        if j + 1 < top.width and top.mostly_text[j + 1] and not (top.numbers[:, j] % 1 > 0).any():
            numbers, names = coded(top.column(j)), coded(top.column(j + 1))
            found += [j] if 3 <= len(names) <= top.height / 2 and np.array_equal(numbers.codes, names.codes) else []
    return found


def _is_in_a_battery(numbers: Floats, column: int) -> bool:
    """'Religion' between 'Family' and 'Work', all from 1 to 5, is rated as they are."""
    three = numbers[:, max(column - 1, 0) : column + 2]
    lows, highs = np.fmin.reduce(three, axis=0), np.fmax.reduce(three, axis=0)
    return bool(len(lows) == 3 and np.ptp(lows) == np.ptp(highs) == 0 and highs[0] - lows[0] >= 3)


def _design_codes(block: Block, variables: list[int]) -> list[int]:
    """Whole numbers at an edge of the table, laid out as no measurement falls: see `_is_planned`."""
    body = block.body
    at_an_edge = [j for j in variables if j < LEADING or j == body.width - 1]
    found = [j for j in at_an_edge if not (body.numbers[:ROWS, j] % 1).any() and _is_planned(body.numbers[:, j])]
    # Where the design is most of the table, its factors are what the rows differ in.
    return found if len(variables) - len(found) >= max(3, len(found)) else []


def _is_planned(values: Floats) -> bool:
    """Each value equally often, in order or beyond chance; or groups numbered from 1, each in one run of rows."""
    if len(values) < 20:
        return False
    sizes = pd.Series(values).value_counts(sort=False, dropna=False)
    n, k = len(values), len(sizes)
    if k < 2 or sizes.min() < 3:
        return False
    runs = 1 + np.count_nonzero(np.diff(values))
    if sizes.min() == sizes.max():
        log_chance = lgamma(n + 1) - k * lgamma(n / k + 1) - n * log(k)
        return bool(log_chance < log(CHANCE) or runs == k or (values[k:] == values[:-k]).all())
    return bool(runs == k and list(sizes.index) == list(range(1, k + 1)))


def _before_a_battery(block: Block, variables: list[int]) -> list[int]:
    """Whole numbers far off the one short scale on which ten or more later columns are answered."""
    top = block.body.numbers[:ROWS, variables[:1000]]
    if block.columns_were_rows or len(variables) <= 10 or len(top) < 30:
        return []
    lows, highs = np.fmin.reduce(top, axis=0), np.fmax.reduce(top, axis=0)
    low, high, is_whole = np.nanmedian(lows), np.nanmedian(highs), np.asarray(~(top % 1 > 0).any(axis=0))
    on_scale = is_whole & (np.abs(lows - low) <= 1) & (np.abs(highs - high) <= 1)
    if low != 1 or not 4 <= high <= 10 or on_scale.sum() < max(10, 0.7 * len(on_scale)):
        return []
    return [variables[j] for j in range(int(on_scale.argmax())) if is_whole[j] and highs[j] > 2 * high]


def _repeating_the_rest(block: Block, variables: list[int]) -> list[int]:
    """An ID or a coordinate under a second header."""
    if block.body.height < 20 or block.body.width > 4 * FEW_COLUMNS:
        return []
    top = block.body.numbers[:ROWS]
    rest = [j for j in np.flatnonzero(block.body.mostly_numbers).tolist() if j not in variables]
    seen = {top[:, j].tobytes() for j in rest if len(np.unique(top[:, j])) >= 8}
    return [j for j in variables if top[:, j].tobytes() in seen] if seen else []


def _survey_weights(block: Block, variables: list[int]) -> list[int]:
    """They average 1, which tells them from kilograms; among a survey's answers in words, only about 1."""
    named = [j for j in near_an_edge(variables, 1000) if vocabulary.says(vocabulary.WEIGHT_HEADER, block.names[j])]
    slack = 0.5 if block.body.mostly_text.sum() > 0.75 * block.body.width else 0.02
    return [j for j in named if block.body.height >= 30 and abs(np.nanmean(block.body.numbers[:, j]) - 1) < slack]


def _coordinates(block: Block, variables: list[int]) -> list[int]:
    """Both of a pair, since latitude alone is often a variable."""
    names = {j: vocabulary.words(block.names[j]) for j in near_an_edge(variables, 1000)}
    found = []
    for patterns in vocabulary.COORDINATES:
        pair = [[j for j, name in names.items() if pattern.fullmatch(name)] for pattern in patterns]
        found += pair[0] + pair[1] if all(pair) else []
    letters = {name: j for j, name in names.items() if len(name) == 1}
    if set(letters) == {"x", "y"} and len(variables) >= 7:
        found += letters.values()
    return sorted(found)


def _spreads_of_means(block: Block, variables: list[int]) -> list[int]:
    """In a short table that gives nearly every mean its `SD`. A long one holds features, such as those of signals."""
    if block.body.height > MOST_MEANS or len(variables) > 1000:
        return []
    spreads = {j for j in variables if vocabulary.says(_SPREAD, block.names[j])}
    means = [j for j in variables if j not in spreads]
    followed = [j for j in means if j + 1 in spreads]
    return sorted(spreads) if len(followed) >= max(2, 0.75 * len(means)) else []


def _saved_axes(block: Block, variables: list[int]) -> list[int]:
    """`PC1`, `PC2` and so on, beside as many variables or more. Questions with such names have no negative answers."""
    named = [j for j in near_an_edge(variables, 1000) if vocabulary.says(vocabulary.SAVED_AXIS, block.names[j])]
    are_few = 2 <= len(named) <= min(len(variables) / 2 + 1, len(variables) - 2)
    return named if are_few and (block.body.numbers[:ROWS][:, named] < 0).any() else []
