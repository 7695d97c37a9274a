"""Which variables are rankings. There 1 is the best, so an arrow must point where the numbers fall."""

import re

import numpy as np
import pandas as pd

from mds_core.analysis import Analysis
from mds_core.data.dataset import Dataset
from mds_core.insight.respondents.panel import ANSWERS, pooled_variables, profiles_of
from mds_core.view import View

FEWEST_RANKED = 3
# A few respondents always break the rules.
LEAST_SHARE = 0.9
_RANKING_WORDS = re.compile(r"(?<![a-z])(rank|rang(?!e)|pref|préf|favou?rit|choice|placing|classement)", re.IGNORECASE)


def rankings_of(result: Analysis, view: View | None = None, columns: pd.DataFrame | None = None) -> tuple[str, ...]:
    """The view's, or else those among `columns` or the data. One that the user has reversed runs the right way."""
    if view is not None and view.rankings is not None:
        return view.rankings
    if columns is not None:
        return tuple(_among_objects(columns))
    data, shape = result.dataset, result.dataset.shape
    if shape.filters or shape.reversed:
        # What is left of a ranking is no longer 1, 2, 3 and so on.
        data = data.with_shape(shape.changed(filters=(), reversed=(), excluded=()))
    pooled = pooled_variables(data)
    found = [*_among_objects(data.attributes.drop(columns=pooled, errors="ignore")), *_by_each_rater(data)]
    return tuple(name for name in found if not _is_reversed(name, result.dataset))


def _among_objects(columns: pd.DataFrame) -> list[str]:
    """A row number or a serving order also runs from 1 up, so it takes a name that says so, or several alike."""
    numbers = columns.select_dtypes("number")
    is_in_range = (numbers.min() >= 1) & (numbers.max() <= len(numbers)) & (numbers.count() >= FEWEST_RANKED)
    numbers = numbers.loc[:, is_in_range]
    sizes = numbers.count()
    named = numbers[[name for name in numbers.columns if _RANKING_WORDS.search(name)]]
    with_ties = [name for name, column in named.items() if _are_ranks(column, np.zeros(len(column))).all()]
    summing = numbers.loc[:, numbers.sum() == sizes * (sizes + 1) / 2].items()
    strict = {name: ranks for name, column in summing if (ranks := column.dropna()).equals(ranks.rank())}
    strict = {name: ranks for name, ranks in strict.items() if ranks.is_unique}
    shuffled = sum(not ranks.is_monotonic_increasing for ranks in strict.values())
    are_usual = shuffled >= 2 and 2 * len(strict) >= numbers.shape[1]
    return [str(name) for name in dict.fromkeys([*with_ties, *(strict if are_usual else ())])]


def _by_each_rater(data: Dataset) -> list[str]:
    if data.pool is None or not len(data.raters):
        return []
    profiles, found = profiles_of(data.pool, len(data.labels)), []
    for name, values in zip(pooled_variables(data), profiles.values.T, strict=True):
        rater, values = profiles.rater[~np.isnan(values)], values[~np.isnan(values)]
        if not len(values) or values.min() != 1 or values.max() > np.bincount(rater).max():
            continue
        are_ranks = _are_ranks(pd.Series(values), rater, with_ties=bool(_RANKING_WORDS.search(name)))
        if values.max() >= FEWEST_RANKED and are_ranks.groupby(rater).all().mean() >= LEAST_SHARE:
            found.append(name)
    return found


def _are_ranks(values: "pd.Series[float]", raters: np.ndarray, with_ties: bool = True) -> "pd.Series[bool]":
    """For each value, whether it is its own rank among its rater's. A gap is an object that was not ranked."""
    each = values.groupby(raters)
    ways = [each.rank("min"), each.rank("average"), each.rank("dense")] if with_ties else [each.rank("first")]
    return max(((values == ranks) | values.isna() for ranks in ways), key=lambda matches: int(matches.sum()))


def _is_reversed(name: str, data: Dataset) -> bool:
    if data.shape.dots.per == "column":
        return name == ANSWERS and set(data.labels) <= set(data.shape.reversed)
    if data.shape.dots.per == "header":
        return any(name in header for header in data.shape.reversed)
    return name in data.shape.reversed
