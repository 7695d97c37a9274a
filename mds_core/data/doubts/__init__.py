"""Readings that a table's structure leaves open. The likelier one is mapped, and the other is asked about."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from mds_core.data.dataset import Content, Dataset
from mds_core.data.doubts import columns, counts, objects, orientation, sheets
from mds_core.data.doubts.doubt import Doubt
from mds_core.data.levels import GLANCE
from mds_core.data.shape import Role
from mds_core.data.shaping import prepared
from mds_core.support.arrays import Indices

Rule = Callable[[Dataset, pd.DataFrame], Doubt | None]
MOST_CELLS = 200_000
STRETCHES = 20
_RULES = (
    sheets.like_sheets,
    objects.piles,
    objects.several_rows,
    counts.other_sparse_numbers,
    orientation.samples_in_columns,
    orientation.closed_columns,
    orientation.variables_in_rows,
    counts.counts_among_measurements,
    counts.abundances,
    columns.stray_numbers,
    counts.empty_samples,
    columns.coded_categories,
    columns.unused_categories,
)
"""The weightiest first. Each is given the dataset, and rows from all over it of the numbers that vary."""
_CONTENT_UNDER: dict[str | None, Content] = {"braycurtis": "counts", "euclidean": "measurements"}
"""Whoever chooses one of these metrics has said what the numbers are."""
# The dashboard asks again after every change of metric or method.
_FOUND: WeakKeyDictionary[Dataset, dict[Content, list[Doubt]]] = WeakKeyDictionary()


def doubts(data: Dataset, metric: str | None = None) -> list[Doubt]:
    """Those that the data's shape and a chosen `metric` have not answered."""
    if data.kind != "table" or data.shape.dots.per not in ("row", "value") or data.content == "vectors":
        return []
    content = data.content if data.content == "reads" else _CONTENT_UNDER.get(metric, data.content)
    found = _FOUND.setdefault(data, {})
    if content not in found:
        found[content] = _raised(data if content == data.content else replace(data, content=content))
    return [doubt for doubt in found[content] if not _is_answered(doubt, metric)]


def _is_answered(doubt: Doubt, metric: str | None) -> bool:
    """Whoever chose the metric that an answer suggests may still have columns to leave out."""
    options = doubt.answers[0].options
    return bool(metric and "metric" in options and (options["metric"] != metric or len(options) == 1))


def _raised(data: Dataset) -> list[Doubt]:
    """The first on each topic."""
    is_file = data.source.options.header_row is not None
    # A DataFrame is taken as it is, unless its rows are plainly answers about objects.
    rules: Sequence[Rule] = _RULES if is_file else [objects.evident_answers]
    if data.indicators:  # The options of one question are no counts.
        data = replace(data, roles={**data.roles, **dict.fromkeys(data.indicators, "ignored")})
    if not data.rows_are_dots:
        data, rules = _behind_the_dots(data), [columns.stray_numbers] * is_file
    numbers = data.frame.iloc[_stretches(data)][data.numeric_variables].select_dtypes("number")
    # The squares of other sizes overflow or vanish, and LAPACK may never return from an infinity.
    lows, highs = numbers.min(), numbers.max()
    numbers = numbers.loc[:, (lows > -1e100) & (highs < 1e100) & (highs > lows + 1e-100)]
    with np.errstate(all="ignore"):
        found = [doubt for rule in rules if (doubt := rule(data, numbers))]
    return [doubt for at, doubt in enumerate(found) if all(doubt.topic != each.topic for each in found[:at])]


def _behind_the_dots(pooled: Dataset) -> Dataset:
    """The rows, with the variables that pooling kept. Means would hide what shows a column to be a code."""
    rows = prepared(pooled.as_read, pooled.shape, ())[0]
    unused: dict[str, Role] = dict.fromkeys(set(rows.variables) - set(pooled.variables), "annotation")
    return replace(rows, roles={**rows.roles, **unused}, shape=pooled.shape, content=pooled.content)


def _stretches(data: Dataset) -> Indices:
    """Rows from all over the table, but next to each other, since the order of rows is evidence too."""
    size, wanted = len(data.labels), max(20, min(GLANCE, MOST_CELLS // max(len(data.numeric_variables), 1)))
    if size <= 2 * wanted:
        return np.arange(size)
    length = wanted // STRETCHES
    return np.asarray(np.linspace(0, size - length, STRETCHES, dtype=np.intp)[:, None] + np.arange(length)).ravel()
