"""Which variables are rankings. There 1 is the best, so an arrow must point where the numbers fall."""

import re

import numpy as np
import pandas as pd

from mds_core.analysis import Analysis
from mds_core.data.dataset import Dataset
from mds_core.data.levels import GLANCE
from mds_core.insight.respondents.panel import ANSWERS, answers_on, other_variables, pooled_variables
from mds_core.view import View

FEWEST_RANKED = 3
# A few respondents always break the rules.
LEAST_SHARE = 0.9
_RANK = re.compile(r"(?<![a-z])(rank|rang(?!e)|classement)", re.IGNORECASE)
_LIKING = re.compile(r"(?<![a-z])(pref|préf|favou?rit|choice|lik(e|ing))", re.IGNORECASE)


def rankings_of(result: Analysis, view: View | None = None, columns: pd.DataFrame | None = None) -> tuple[str, ...]:
    """The view's, or else those among `columns` or the data. One that the user has reversed runs the right way."""
    if view is not None and view.rankings is not None:
        return view.rankings
    if columns is not None:
        return tuple(_among_objects(columns))
    data, shape = result.dataset, result.dataset.shape
    if (shape.filters or shape.reversed) and shape.dots.per != "respondent":
        # What is left of a ranking is no longer 1, 2, 3 and so on.
        data = data.with_shape(shape.changed(filters=(), reversed=(), excluded=()))
    pooled = pooled_variables(data)
    found = [*_among_objects(data.attributes.drop(columns=pooled, errors="ignore")), *_by_each_rater(data)]
    return tuple(name for name in found if not _is_reversed(name, result.dataset))


def _among_objects(columns: pd.DataFrame) -> list[str]:
    """A row number or a serving order also runs from 1 up, so it takes a name that says so, or several alike."""
    numbers = columns.select_dtypes("number")
    first = numbers.head(GLANCE)
    numbers = numbers.loc[:, ~((first < 1) | (first % 0.5 > 0)).any()]
    is_in_range = (numbers.min() >= 1) & (numbers.max() <= len(numbers)) & (numbers.count() >= FEWEST_RANKED)
    numbers = numbers.loc[:, is_in_range]
    sizes = numbers.count()
    named = numbers[[name for name in numbers.columns if _RANK.search(name) or _LIKING.search(name)]]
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
    found = []
    for name in [*pooled_variables(data), *other_variables(data)]:
        answers, is_named = answers_on(data, data.labels, name), bool(_RANK.search(name))
        values = answers.values
        if not len(values) or values.min() != 1 or not FEWEST_RANKED <= values.max() <= len(data.labels):
            continue
        # Repeated sessions and ties spoil each respondent's 1, 2, 3, so there the name must do.
        if is_named or _are_ranks(pd.Series(values), answers.rater).groupby(answers.rater).all().mean() >= LEAST_SHARE:
            found.append(name)
    return found


def _are_ranks(values: "pd.Series[float]", raters: np.ndarray) -> "pd.Series[bool]":
    """For each value, whether it is its own rank among its rater's. A gap is an object that was not ranked."""
    each = values.groupby(raters)
    return (values == each.rank("min")) | (values == each.rank("average")) | values.isna()


def _is_reversed(name: str, data: Dataset) -> bool:
    if data.shape.dots.per == "column":
        return name == ANSWERS and set(data.labels) <= set(data.shape.reversed)
    if data.shape.dots.per == "header":
        return any(name in header for header in data.shape.reversed)
    return name in data.shape.reversed
