"""A table's rows as other objects: one for each value of a column, each name in a grid's headers, or each column."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mds_core.data import grids, surveys
from mds_core.data.dataset import Dataset
from mds_core.data.judgements import Judgements
from mds_core.data.levels import GLANCE, Levels
from mds_core.data.limits import MAX_CELLS, MAX_MATRIX_OBJECTS
from mds_core.data.pools import FEWEST_FOR_CORRELATION, Answers, Grid, Ratings, by_group
from mds_core.data.shape import Dots, How, Inapplicable, Role, Shape, no_column, other_part
from mds_core.data.shaping_facts import ColumnsCorrelated, GridPooled, RespondentsCompared, RowsPooled
from mds_core.errors import InputError
from mds_core.support.arrays import Flags
from mds_core.support.parallel import on_every_core
from mds_core.support.wording import count, listing

MOST_SHARES = 100
"""Of the categories in one column, which each become a variable."""
OF_THE_RESPONDENTS = "describes the respondents"
FREE_TEXT = "has too many different texts"


def one_per_value(rows: Dataset, kept: Flags | None, shape: Shape) -> Dataset:
    """The raters and the variables are settled on all the rows, so that a filter cannot change them."""
    dots, how = shape.dots, how_of(rows, shape.dots)
    # Not in natural order: a project saves its points by position, so no better reading of the names may move them.
    objects = Levels.of(_key(rows, str(dots.column), f"one dot for each '{dots.column}'", Dots()), sort=True)
    raters = _given_raters(rows, dots) if dots.rater is not None else surveys.rater_for(rows, objects)
    if how == "sum" and dots.rater is None and raters and not surveys.names_people(raters.values.name):
        raters = None
    keys, chosen = {dots.column, raters and raters.values.name}, dict(shape.roles)
    variables = [name for name in _numbers(rows) if name not in keys]
    words = [name for name in _words(rows) if name not in keys and not objects.decides(rows.frame[name])]
    asked_for = [name for name in words if name in chosen and _has_few_answers(rows.frame[name])]
    answers = list(dict.fromkeys([*_answers_about(rows, objects, raters), *asked_for]))
    if not variables and not answers:
        raise _cannot_pool(
            f"There are no numbers to pool for each '{dots.column}'. Score the answers, or add a variable."
        )
    set_aside = _not_about_objects(rows, variables + answers, raters, objects, chosen) if raters else {}
    variables, answers = ([name for name in names if name not in set_aside] for names in (variables, answers))
    set_aside |= {name: _why_not_pooled(rows.frame[name], raters) for name in words if name not in answers}
    others = rows.attributes.drop(columns=variables)
    own = [name for name in others.columns if name not in keys and objects.decides(others[name])]
    values, notes = rows.frame[variables], []
    if answers:
        values = pd.concat([values, *(_indicators(rows.frame[name]) for name in answers)], axis=1)
        variables = list(values.columns)
        notes.append(f"Each answer in words became a variable, 1 where it was given: {listing(answers)}.")
    if objects.has_gaps:
        notes.append(f"{count(int((objects.codes < 0).sum()), 'row')} left out for having no '{dots.column}'.")
        kept = (objects.codes >= 0) if kept is None else kept & (objects.codes >= 0)
    if kept is not None:
        objects, raters, values, others = objects.take(kept), raters and raters.take(kept), values[kept], others[kept]
    raters = raters and _with_strangers(raters)
    pool = _ratings(values, others, objects, raters, how)
    frame = pd.DataFrame(pool.pooled(), index=objects.labels, columns=variables)
    frame = pd.concat([frame, others[own].iloc[objects.examples].set_axis(frame.index)], axis=1)
    fact = RowsPooled(len(values), len(raters or ()), how)
    return _pooled(rows, frame, fact, notes, roles=dict.fromkeys(own, "annotation"), pool=pool, set_aside=set_aside)


def _answers_about(rows: Dataset, objects: Levels, raters: Levels | None) -> list[str]:
    """Where a panel answered in words, as in check-all-that-apply, the questions whose answers are pooled as shares."""
    if raters is None:
        return []
    answers = surveys.answers_in_words(rows, [objects.values.name, raters.values.name])
    answers = [name for name in answers if not (objects.decides(rows.frame[name]) or raters.decides(rows.frame[name]))]
    amounts = set(rows.numeric_variables) - {objects.values.name, raters.values.name, *rows.indicators}
    return answers if len(answers) > len(amounts) else []


def _has_few_answers(column: "pd.Series[Any]") -> bool:
    return column.nunique() <= MOST_SHARES


def _why_not_pooled(words: "pd.Series[Any]", raters: Levels | None) -> str:
    top = words.iloc[: 20 * GLANCE]  # Only the wording depends on it.
    if raters and raters.head(len(top)).decides(top):
        return OF_THE_RESPONDENTS
    return "holds categories, which have no mean" if _has_few_answers(words) else FREE_TEXT


def _indicators(column: "pd.Series[Any]") -> pd.DataFrame:
    """A column of 1 and 0 for each answer. Of two answers, the second says all."""
    answers = Levels.of(column, sort=True)
    given = np.where(answers.codes[:, None] < 0, np.nan, answers.codes[:, None] == np.arange(len(answers)))
    frame = pd.DataFrame(given, index=column.index, columns=[f"{column.name}: {answer}" for answer in answers.labels])
    return frame.iloc[:, 1:] if len(answers) == 2 else frame


def _ratings(values: pd.DataFrame, about: pd.DataFrame, objects: Levels, raters: Levels | None, how: How) -> Ratings:
    columns = tuple(column.to_numpy() for _, column in values.items())
    entry_object, entry_rater = objects.codes, raters.codes if raters else None
    if raters:
        cells, sizes = surveys.cells_of(raters, objects)
        if sizes.max() > 1:
            filled = np.flatnonzero(sizes)
            examples = Levels(cells, pd.RangeIndex(len(sizes))).examples[filled]
            columns = tuple(means[filled] for means in by_group(columns, cells, len(sizes), "mean"))
            entry_object, entry_rater = objects.codes[examples], raters.codes[examples]
    return Ratings(about, raters, columns, entry_object, entry_rater, how, np.arange(len(objects)))


def _not_about_objects(
    rows: Dataset, variables: list[str], raters: Levels, objects: Levels, chosen: Mapping[str, Role]
) -> dict[str, str]:
    """Columns whose means would differ between the objects by accident alone. The user's own choice stands."""
    has_repeats = len(raters.codes) >= 1.5 * len(raters)

    def reason(column: "pd.Series[Any]") -> str:
        if has_repeats and raters.decides(column) and not objects.decides(column):
            return OF_THE_RESPONDENTS
        return "looks like a session or a serving order" if surveys.is_part_of_design(column, raters, objects) else ""

    columns = {name: rows.frame[name] for name in variables if name not in chosen}
    reasons = {name: why for name, why in zip(columns, on_every_core(reason, columns.values()), strict=True) if why}
    return reasons if len(reasons) < len(variables) else {}


def one_per_header(rows: Dataset, kept: Flags | None, shape: Shape) -> Dataset:
    headers, part, how = grids.grid_headers(rows), shape.dots.part or "last", how_of(rows, shape.dots)
    if headers is None and (column := surveys.attribute_column(rows)):
        return _one_per_whole_header(rows, kept, shape, column)
    if headers is None:
        raise _cannot_pool("The headers are no grid. Each must join an attribute and an object, as 'fresh_Zest' does.")
    objects, attributes = headers.names(part), headers.names(other_part(part))
    place = {pair if part == "first" else pair[::-1]: at for at, pair in enumerate(headers.parts.values())}
    columns = np.array([[place.get((name, attribute), -1) for attribute in attributes] for name in objects])
    about, raters, values = _by_respondent(rows, kept, list(headers.parts), shape.dots)
    pool = Grid(about, raters, values, columns, how)
    frame = pd.DataFrame(pool.pooled(), index=pd.Index(objects, dtype=str), columns=attributes)
    set_aside = {name: "is not in the grid" for name in rows.variables if name not in headers.parts}
    return _pooled(rows, frame, GridPooled(len(raters), how), [], pool=pool, set_aside=set_aside)


def header_objects(rows: Dataset, shape: Shape) -> dict[Dots, list[str]]:
    """The ways in which the headers could name the objects, the likeliest first, each with those names."""
    if grid := grids.grid_headers(rows):
        return {Dots("header", part=part): grid.names(part) for part in (grid.likeliest, other_part(grid.likeliest))}
    if not (column := surveys.attribute_column(rows)):
        return {}
    dots = shape.dots if shape.dots.per == "header" else Dots("header", part="last")
    return {dots.objects: _whole_headers(rows, shape.changed(dots=dots), Levels.of(rows.attributes[column]))[0]}


def _whole_headers(rows: Dataset, shape: Shape, attributes: Levels) -> tuple[list[str], Levels | None, dict[str, str]]:
    """The columns that are objects, the raters, and why other columns are none."""
    raters = _given_raters(rows, shape.dots) if shape.dots.rater is not None else surveys.rater_for(rows, attributes)
    names = [name for name in _numbers(rows) if name not in (attributes.values.name, raters and raters.values.name)]
    set_aside = _not_about_objects(rows, names, raters, attributes, dict(shape.roles)) if raters else {}
    return [name for name in names if name not in set_aside], raters, set_aside


def _one_per_whole_header(rows: Dataset, kept: Flags | None, shape: Shape, column: str) -> Dataset:
    """A grid whose attributes run down a `column`, so that each respondent has a row for each."""
    attributes, how = Levels.of(rows.attributes[column]), how_of(rows, shape.dots)
    names, raters, set_aside = _whole_headers(rows, shape, attributes)
    kept = (attributes.codes >= 0) if kept is None else kept & (attributes.codes >= 0)
    about, attributes = rows.attributes.drop(columns=names)[kept], attributes.take(kept)
    raters = _with_strangers(raters.take(kept)) if raters else Levels(np.arange(len(about)), about.index)
    cells, size = raters.codes * len(attributes) + attributes.codes, len(raters) * len(attributes)
    means = by_group(tuple(rows.frame[names].to_numpy(float)[kept].T), cells, size, "mean")
    values = np.hstack([each.reshape(len(raters), -1) for each in means])
    about = about[[name for name in about.columns if raters.decides(about[name])]].iloc[raters.examples]
    columns = np.arange(values.shape[1]).reshape(len(names), -1)
    pool = Grid(about, Levels(np.arange(len(raters)), raters.values), values, columns, how)
    frame = pd.DataFrame(pool.pooled(), index=pd.Index(names, dtype=str), columns=attributes.labels.rename(None))
    return _pooled(rows, frame, GridPooled(len(raters), how), [], pool=pool, set_aside=set_aside)


def one_per_column(rows: Dataset, kept: Flags | None, shape: Shape) -> Dataset:
    dots = shape.dots if shape.dots.rater is not None else shape.dots.changed(rater=repeated_rater(rows))
    names = [name for name in _numbers(rows) if name != dots.rater]
    if not 2 <= len(names) <= MAX_MATRIX_OBJECTS:
        wanted = f"from 2 to {MAX_MATRIX_OBJECTS:,} variables that hold numbers"
        raise _cannot_pool(f"One dot for each column needs {wanted}, and there are {len(names):,}.")
    about, raters, values = _by_respondent(rows, kept, names, dots)
    if len(values) < FEWEST_FOR_CORRELATION:
        raise InputError(f"Correlations need at least {FEWEST_FOR_CORRELATION} rows, and there would be {len(values)}.")
    varies = np.fmax.reduce(values, axis=0) > np.fmin.reduce(values, axis=0)
    if varies.sum() < 2:
        raise InputError("Correlations need at least two columns whose values differ between the rows.")
    labels = pd.Index(names, dtype=str)
    set_aside = dict.fromkeys(labels[~varies], "has one value, and so no correlation")
    set_aside |= {name: "holds no numbers" for name in _words(rows) if name != dots.rater}
    pool = Answers(about, raters, values if varies.all() else values[:, varies])
    frame = pd.DataFrame(pool.pooled(), index=labels[varies], columns=labels[varies], copy=False)
    fact = ColumnsCorrelated(len(values), bool(np.isnan(pool.values).any()))
    return _pooled(
        rows, frame, fact, [], kind="similarity", content="measurements", weights={}, pool=pool, set_aside=set_aside
    )


def one_per_respondent(matrix: Dataset, judgements: Judgements) -> Dataset:
    """A table of the respondents behind a matrix, with a variable for each pair: for a sort, whether it was parted."""
    size, raters, entries = len(matrix.labels), judgements.raters, judgements.values
    first, second = np.triu_indices(size, 1)
    if not can_compare(judgements):
        raise _cannot_pool(f"{count(len(raters), 'respondent')} by {len(first):,} pairs is over {MAX_CELLS:,} cells.")
    if judgements.is_sort:
        piles = np.full((len(raters), size), np.nan)
        piles[entries["rater"].to_numpy(int), entries["object"].to_numpy(int)] = entries["pile"]
        values = np.sign(np.abs(piles[:, first] - piles[:, second]))
    else:
        low, high = entries["first"].to_numpy(int), entries["second"].to_numpy(int)
        values = np.full((len(raters), len(first)), np.nan)
        values[entries["rater"].to_numpy(int), low * (2 * size - low - 1) // 2 + high - low - 1] = entries["value"]
    labels = matrix.labels.astype(str)
    frame = pd.DataFrame(values, index=raters.index, columns=labels[first] + " vs " + labels[second], copy=False)
    table = replace(matrix, facts=tuple(fact for fact in matrix.facts if type(fact) is not type(judgements.fact)))
    joined = raters if len(raters.columns) else None
    return replace(_pooled(table, frame, RespondentsCompared(len(first)), []), joined=joined)


def can_compare(judgements: Judgements) -> bool:
    size = len(judgements.diagonal)
    return len(judgements.raters) * size * (size - 1) // 2 <= MAX_CELLS


def _by_respondent(rows: Dataset, kept: Flags | None, names: list[str], dots: Dots) -> tuple[pd.DataFrame, Levels, Any]:
    """The other columns, whose each row is, and the values. Without a column for it, each row is a respondent."""
    about, values, raters = rows.attributes.drop(columns=names), rows.frame[names], _given_raters(rows, dots)
    if kept is not None:
        about, values, raters = about[kept], values[kept], raters and raters.take(kept)
    raters = _with_strangers(raters) if raters else Levels(np.arange(len(about)), about.index)
    if len(raters) == len(about):
        raters = Levels(np.arange(len(about)), raters.values[raters.codes])
    return about, raters, values.to_numpy(dtype=float)


def _with_strangers(raters: Levels) -> Levels:
    """A row that names nobody is a respondent of its own."""
    if not raters.has_gaps:
        return raters
    codes, unnamed = raters.codes.copy(), np.flatnonzero(raters.codes < 0)
    codes[unnamed] = len(raters) + np.arange(len(unnamed))
    names = pd.Index([f"(unnamed {number + 1})" for number in range(len(unnamed))], dtype=str)
    return Levels(codes, raters.labels.append(names).rename(raters.values.name))


def _given_raters(rows: Dataset, dots: Dots) -> Levels | None:
    if not dots.rater:
        return None
    return Levels.of(_key(rows, dots.rater, f"'{dots.rater}' as the raters", dots.changed(rater=None)))


def repeated_rater(rows: Dataset) -> str:
    """The column that names people who have several rows each, or ''."""
    people = (name for name in surveys.key_columns(rows) if surveys.names_people(name))
    return next((name for name in people if rows.attributes[name].dropna().duplicated().any()), "")


def key_column(rows: Dataset, name: str) -> "pd.Series[Any]":
    """A column of any role, own or joined, or the labels under their header."""
    for frame in (rows.frame, rows.attributes):
        if name in frame.columns:
            return frame[name]
    if name != rows.labels.name:
        raise InputError(no_column([name], rows.attributes.columns))
    return rows.labels.to_series()


def _key(rows: Dataset, name: str, phrase: str, without: Dots) -> "pd.Series[Any]":
    try:
        return key_column(rows, name)
    except InputError as error:
        raise Inapplicable(str(error), phrase, dots=without) from None


def _numbers(rows: Dataset) -> list[str]:
    """Dates have no use as means or correlations."""
    dates = set(rows.frame.select_dtypes("datetime").columns)
    return [name for name in rows.numeric_variables if name not in dates]


def _words(rows: Dataset) -> list[str]:
    numeric = set(rows.numeric_variables)
    return [name for name in rows.variables if name not in numeric]


def how_of(rows: Dataset, dots: Dots) -> How:
    return dots.how or ("sum" if rows.content in ("counts", "reads") else "mean")


def _cannot_pool(message: str) -> Inapplicable:
    return Inapplicable(message, "what a dot stands for", dots=Dots())


def set_aside_notes(reasons: Mapping[str, str]) -> dict[str, list[str]]:
    """A note for each reason, with the columns that it names."""
    groups = {reason: [name for name in reasons if reasons[name] == reason] for reason in reasons.values()}
    return {
        f"Left out, as {'it' if len(names) == 1 else 'each'} {reason}: {listing(names)}.": names
        for reason, names in groups.items()
    }


def _pooled(rows: Dataset, frame: pd.DataFrame, fact: Any, notes: list[str], **fields: Any) -> Dataset:
    notes = [*notes, *set_aside_notes(fields.get("set_aside", {}))]
    earlier = [note for note in rows.notes if note not in rows.source.advice]
    weights = {name: weight for name, weight in rows.weights.items() if name in frame.columns}
    fields = {"kind": "table", "content": rows.content, "weights": weights, **fields}
    return Dataset(frame=frame, notes=(*earlier, *notes), facts=(*rows.facts, fact), source=rows.source, **fields)
