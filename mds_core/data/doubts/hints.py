"""Columns whose headers hint that they are no variables, and whose numbers do not speak against it."""

import re

import numpy as np
import pandas as pd

from mds_core.data import vocabulary
from mds_core.data.doubts.codes import are_whole
from mds_core.support.arrays import Flags

LONGEST_HINT = 30
"""A longer header is a question, in which any word may stand."""
MOST_PARTS = 150
"""Of the columns on which a total is regressed."""


def weights(numbers: pd.DataFrame) -> Flags:
    return _headed(vocabulary.WEIGHT_HINT, numbers)


def totals(numbers: pd.DataFrame) -> Flags:
    """By that word alone; or by one among others, if the other columns nearly give the numbers."""
    found = _headed(vocabulary.SUMMARY_HINT, numbers)
    if not found.any() or not 5 <= len(found) <= MOST_PARTS or found.mean() > 0.4:
        return np.zeros(len(found), dtype=bool)
    table = ((numbers - numbers.mean()) / numbers.std()).fillna(0).to_numpy()
    totals, others = table[:, found], table[:, ~found]
    unexplained = (totals - others @ np.linalg.lstsq(others, totals, rcond=1e-6)[0]).std(axis=0) / totals.std(axis=0)
    is_plain = np.array([vocabulary.names_a_summary(name) and name.isalpha() for name in numbers.columns[found]])
    # In a few rows, any columns give any other.
    is_given = unexplained < 0.15 if len(table) >= others.shape[1] + 15 else _head_totals(numbers.columns[found])
    found[found] = is_plain | is_given
    return found


def _head_totals(names: "pd.Index[str]") -> Flags:
    return np.array([vocabulary.says(vocabulary.TOTAL, name) for name in names])


def axes(numbers: pd.DataFrame) -> Flags:
    return np.asarray(_headed(vocabulary.AXIS_HINT, numbers) & (numbers.min() < 0))


def dates(numbers: pd.DataFrame) -> Flags:
    found = _headed(vocabulary.DATE_HINT, numbers) & are_whole(numbers.to_numpy())
    return np.asarray(found & (found.sum() <= 4) & ~numbers.columns.str.contains(r"(?i)(?<![a-z])per|/"))


def codes(numbers: pd.DataFrame) -> Flags:
    is_whole = np.mean(np.floor(numbers) < numbers, axis=0) < 0.5  # Plot 19.2 lies beside plot 19.
    numbers_them = _headed(vocabulary.NUMBERING_HINT, numbers)
    for column in np.flatnonzero(numbers_them):  # "No. leaves" counts something.
        values = numbers[numbers.columns[int(column)]]
        numbers_them[column] = values.nunique() > 0.8 * values.count()
    return np.asarray((_headed(vocabulary.CODE_HINT, numbers) | numbers_them) & is_whole)


def places(numbers: pd.DataFrame) -> Flags:
    """Two of them, beside other variables; or a longitude, which unlike a latitude explains nothing alone."""
    found = _headed(vocabulary.PLACE_HINT, numbers)
    is_plain = any(vocabulary.words(name) == "longitude" for name in numbers.columns[found])
    return np.asarray(found & (2 - is_plain <= found.sum() <= min(4, len(found) / 2)))


def _headed(hint: re.Pattern[str], numbers: pd.DataFrame) -> Flags:
    """A word is weak evidence: enough to ask, unless the column holds flags, the counts of that word or its ratings."""
    found = np.array([len(name) <= LONGEST_HINT and vocabulary.says(hint, name) for name in numbers.columns])
    if found.any():  # pandas takes milliseconds over no columns.
        named, highs = numbers.loc[:, found], numbers.max()
        is_rated = (highs <= min(10, len(numbers) / 2)) & (highs == highs.shift(1)) & (highs == highs.shift(-1))
        found[found] = (named.nunique() >= 3) & ((named == 0).mean() < 0.15) & ~is_rated[named.columns]
    return found
