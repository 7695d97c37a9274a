"""The metric and standardization that suit a table, where the analyst has chosen none.

A default is never one that the data rule out: where it would be, the next best takes its place.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from mds_core.data.dataset import Dataset
from mds_core.data.levels import Levels
from mds_core.distance.options import METRICS
from mds_core.distance.table import numbers_of
from mds_core.support.arrays import Floats
from mds_core.support.wording import listing

# Whether text is a category, and whether rows differ in more than their size, shows in the first rows.
ROWS_TO_JUDGE = 1000
# One or two categories beside numbers are groups to colour by.
FEWEST_CATEGORIES = 3
MOST_NESTED = 8


@dataclass(frozen=True)
class Suited:
    """The settings that suit a table."""

    metric: str
    standardize: str
    under_any_metric: bool = False
    """The standardization is called for by the data, whichever metric follows."""
    empty_rows: tuple[object, ...] = ()
    """The labels of the rows of zeros that rule out the usual metric for such data."""


MEASUREMENTS = Suited("euclidean", "zscore")
CATEGORIES = Suited("gower", "none")
_USUAL = {
    "counts": Suited("braycurtis", "none"),
    "reads": Suited("braycurtis", "relative", under_any_metric=True),
    "vectors": Suited("cosine", "none", under_any_metric=True),
}
_WITH_EMPTY_ROWS = {"counts": "hellinger", "reads": "hellinger", "vectors": "none"}
# The first is made for it. The second can turn a row into zeros, which have no direction and no abundance.
_FOR_EUCLIDEAN = ("hellinger", "range")
# Judging takes a pass over the table, and the dashboard asks at every click.
_JUDGED: WeakKeyDictionary[Dataset, Suited] = WeakKeyDictionary()


def default_metric(dataset: Dataset, standardize: str | None = None) -> str:
    """The metric for a table, given the standardization that was chosen, if any."""
    metric = suited_to(dataset).metric
    is_ruled_out = standardize in _FOR_EUCLIDEAN or standardize not in (None, *METRICS[metric].standardizations)
    return MEASUREMENTS.metric if is_ruled_out and dataset.numeric_variables else metric


def default_standardization(dataset: Dataset, metric: str) -> str:
    """The standardization for a table under a metric."""
    suited, allowed = suited_to(dataset), METRICS[metric].standardizations
    applies = metric == suited.metric or suited.under_any_metric
    return suited.standardize if applies and suited.standardize in allowed else allowed[0]


def on_empty_rows(dataset: Dataset, mapped: "pd.Index[Any]") -> Iterator[str]:
    """Says why the usual metric is not the default. It goes out with links, and so names only mapped objects."""
    if empty := [label for label in suited_to(dataset).empty_rows if label in mapped]:
        yield (
            f"{METRICS[_USUAL[dataset.content].metric].name} distance would suit these data, but is undefined for a "
            f"row of zeros: {listing(empty)}. Exclude such rows to use it."
        )


def suited_to(dataset: Dataset) -> Suited:
    if dataset not in _JUDGED:
        _JUDGED[dataset] = _judged(dataset)
    return _JUDGED[dataset]


def _judged(dataset: Dataset) -> Suited:
    numeric = [name for name in dataset.numeric_variables if dataset.weights.get(name) != 0]
    if not set(numeric) - dataset.indicators.keys() or _is_mostly_categories(dataset):
        return CATEGORIES
    if dataset.content not in _USUAL:
        return MEASUREMENTS
    usual, included = _USUAL[dataset.content], dataset.included()
    numbers = numbers_of(included.frame, numeric)
    lowest, highest = np.fmin.reduce(numbers, axis=1), np.fmax.reduce(numbers, axis=1)
    if METRICS[usual.metric].needs_amounts and (lowest < 0).any():
        return MEASUREMENTS
    if _differ_only_in_size(numbers[:ROWS_TO_JUDGE]):
        return MEASUREMENTS
    if not (empty := (lowest == 0) & (highest == 0)).any():
        return usual
    return Suited(MEASUREMENTS.metric, _WITH_EMPTY_ROWS[dataset.content], empty_rows=tuple(included.labels[empty]))


def _is_mostly_categories(dataset: Dataset) -> bool:
    """Numbers that the analyst has switched off still count, or unticking one would bring all the text in."""
    numeric = set(dataset.numeric_variables)
    text = [name for name in dataset.variables if name not in numeric]
    # A question with many options to tick is one category.
    questions = len({dataset.indicators[name] for name in numeric & dataset.indicators.keys()})
    numeric -= dataset.indicators.keys()
    if len(text) + questions <= len(numeric):
        return False
    switched_off = set(dataset.as_read.numeric_variables) & set(dataset.frame.columns) - set(dataset.variables)
    top = dataset.frame.iloc[:ROWS_TO_JUDGE]
    categories = questions + _unnested(top[[name for name in text if _is_category(top[name])]])
    return categories >= FEWEST_CATEGORIES and categories > len(numeric | switched_off - dataset.indicators.keys())


def _unnested(categories: pd.DataFrame) -> int:
    """How many there are, if a family counts as one with its species. Few rows are nested by chance."""
    if categories.shape[1] > MOST_NESTED or len(categories) < 100:
        return categories.shape[1]
    keys = sorted((Levels.of(column) for _, column in categories.items()), key=len, reverse=True)
    return sum(not any(finer.decides(categories[key.values.name]) for finer in keys[:j]) for j, key in enumerate(keys))


def _is_category(text: "pd.Series[str]") -> bool:
    """Names and comments hardly repeat."""
    return 2 <= text.nunique() <= max(text.count() / 2, min(text.count() - 1, 5))


@np.errstate(invalid="ignore")
def _differ_only_in_size(numbers: Floats) -> bool:
    """Then shares and directions are all alike, as they are for a single variable."""
    profiles = numbers / np.fmax.reduce(np.abs(numbers), axis=1, keepdims=True)
    spans = np.fmax.reduce(profiles, axis=0, initial=-1) - np.fmin.reduce(profiles, axis=0, initial=1)
    return numbers.shape[1] < 2 or not (spans > 1e-6).any()
