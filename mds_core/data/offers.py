"""What a dot could stand for in a dataset, and what it stands for at first."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mds_core.data import surveys
from mds_core.data.dataset import Dataset
from mds_core.data.doubts import doubts
from mds_core.data.doubts.doubt import reshaped
from mds_core.data.doubts.records import FEW_MEASURES, crossed_cells
from mds_core.data.filtering import passing
from mds_core.data.levels import Levels
from mds_core.data.limits import MAX_MATRIX_OBJECTS
from mds_core.data.pooling import can_compare, header_objects, key_column, repeated_rater
from mds_core.data.recoding import default_scores, recoded
from mds_core.data.shape import Dots, Shape
from mds_core.data.shaping import Annotations, applicable, prepared, row_columns, shaped
from mds_core.support.arrays import Flags
from mds_core.support.wording import listing

FEWEST_OFFERED = 3
MOST_EMPTY = 0.2


def as_opened(as_read: Dataset) -> Dataset:
    """What `read` returns: the rows, with answers in words scored, and a note on each doubt."""
    shape = Shape(scores=tuple(default_scores(as_read).items()))
    rows = replace(recoded(as_read, shape), shape=shape)
    if advice := [doubt.note for doubt in doubts(rows)]:
        source = replace(as_read.source, advice=tuple(advice))
        as_read = replace(as_read, notes=tuple(dict.fromkeys([*as_read.notes, *advice])), source=source)
    return shaped(as_read, shape)


def opening_shape(data: Dataset) -> Shape:
    """What the dashboard opens a file on, given what `read` returned: the objects, where the rows are answers.

    Samples in which nothing was counted are excluded, since Bray-Curtis gives them no distance.
    """
    if not data.rows_are_dots:
        return data.shape
    # Means over the attributes of a long table would say nothing.
    dots = surveys.evident_dots(data)
    if dots and not (len(data.numeric_variables) <= FEW_MEASURES and crossed_cells(data)):
        return data.shape.changed(dots=dots)
    return data.shape.changed(excluded=list(dict.fromkeys([*data.shape.excluded, *_empty_samples(data)])))


def answered(data: Dataset, shape: Shape, options: Mapping[str, Any]) -> Shape:
    """With the answer to a doubt. One that says whether the numbers are counts also settles the empty samples."""
    shape = reshaped(shape, options)
    if "metric" not in options or not data.rows_are_dots:
        return shape
    by_default = set(_empty_samples(data))
    empty = data.with_shape(reshaped(data.shape, options)).empty_rows if options["metric"] == "braycurtis" else []
    return shape.changed(excluded=list(dict.fromkeys([*(n for n in shape.excluded if n not in by_default), *empty])))


def _empty_samples(rows: Dataset) -> list[str]:
    """None if they are many: then an empty sample may be a finding, and is asked about."""
    empty = rows.empty_rows if rows.content in ("counts", "reads") else []
    return empty if len(empty) <= MOST_EMPTY * len(rows.labels) else []


def offers(as_read: Dataset, shape: Shape, annotations: Annotations = ()) -> dict[Dots, str]:
    """The dots that the data allow, the present ones among them, each in words such as "brand (14)"."""
    present, offered = shape.dots.objects, _offers(as_read, shape, annotations)
    if present == Dots() or not shape.excluded:
        return offered
    # The rows behind an excluded dot stay out of any other dots.
    left = shape.changed(filters=shape.with_dots(Dots(), rows_are_dots=False).filters)
    return _offers(as_read, applicable(as_read, left, annotations).shape, annotations) | {present: offered[present]}


def _offers(as_read: Dataset, shape: Shape, annotations: Annotations) -> dict[Dots, str]:
    as_read, present = as_read.as_read, shape.dots.objects
    rows = prepared(as_read, shape, annotations)[0]
    kept = passing(row_columns(rows, as_read), shape, "rows")
    if rows.kind != "table":
        found = {Dots(): ("object", len(rows.labels))}
        if rows.judgements and can_compare(rows.judgements):
            found[Dots("respondent")] = "respondent", len(rows.judgements.raters) if kept is None else int(kept.sum())
    else:
        found = dict(_of_table(rows, kept, shape))
    return {
        dots: f"{noun} ({size:,})"
        for dots, (noun, size) in found.items()
        if size >= FEWEST_OFFERED or dots in (present, Dots())
    }


def _of_table(rows: Dataset, kept: Flags | None, shape: Shape) -> Iterator[tuple[Dots, tuple[str, int]]]:
    """The likeliest first."""
    size, present = len(rows.labels) if kept is None else int(kept.sum()), shape.dots.objects
    yield Dots(), ("row", size)
    numeric = rows.frame[rows.numeric_variables].select_dtypes("number")
    evident = surveys.evident_dots(rows) or Dots()
    if numeric.columns.empty:
        for name in dict.fromkeys(filter(None, [evident.column, present.column])):
            levels = Levels.of(key_column(rows, name))
            yield Dots("value", name), (name, len(levels if kept is None else levels.take(kept)))
        return
    for dots, names in header_objects(rows, shape).items():
        yield dots, (f"of {', '.join(names[:2])}, …", len(names))
    keys = dict.fromkeys(filter(None, [evident.column, *surveys.key_columns(rows), present.column]))
    for name in keys:
        levels = Levels.of(key_column(rows, name))
        has_repeats = len(levels) <= 0.75 * levels.sizes.sum() and list(numeric.columns) != [name]
        if has_repeats or name == present.column:
            noun = f"'{name}'" if name in ("row", "column") else name
            yield Dots("value", name), (noun, len(levels if kept is None else levels.take(kept)))
    can_correlate = size >= FEWEST_OFFERED and len(numeric.columns) <= MAX_MATRIX_OBJECTS and rows.content != "vectors"
    if can_correlate or present.per == "column":
        numeric = numeric.drop(columns=repeated_rater(rows), errors="ignore")
        values = (numeric if kept is None else numeric[kept]).to_numpy()
        varies = np.fmax.reduce(values, axis=0, initial=-np.inf) > np.fmin.reduce(values, axis=0, initial=np.inf)
        yield Dots("column"), ("column", int(varies.sum()))


def off_scale(rows: Dataset) -> list[str]:
    """The variables, such as age among ratings, that are not on the scale that most of the others share."""
    numbers = rows.frame[rows.numeric_variables].select_dtypes("number")
    if len(numbers.columns) < 4:
        return []
    lows, highs = numbers.min(), numbers.max()
    span = highs.median() - lows.median()
    is_on = (lows >= lows.median() - span) & (highs <= highs.median() + span) & (3 * (highs - lows) > span)
    return list(numbers.columns[~is_on]) if is_on.mean() >= 0.6 else []


class Alternatives(Mapping[str, Dataset]):
    """The datasets with the other dots on offer, each made when it is asked for."""

    def __init__(self, data: Dataset) -> None:
        self._data = data
        offered = offers(data, data.shape, data.annotations)
        self._dots = {f"each {words}": dots for dots, words in offered.items() if dots != data.shape.dots.objects}

    def __getitem__(self, words: str) -> Dataset:
        data = self._data
        shape = data.shape.with_dots(self._dots[words], data.rows_are_dots)
        return applicable(data, shape, data.annotations).dataset

    def __iter__(self) -> Iterator[str]:
        return iter(self._dots)

    def __len__(self) -> int:
        return len(self._dots)

    def __repr__(self) -> str:
        return f"<Alternatives: {listing(self._dots, 20) or 'none'}>"
