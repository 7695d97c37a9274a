"""Telling from a table's structure that it holds respondents' answers about objects."""

import re
from collections.abc import Collection, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from mds_core.data import vocabulary
from mds_core.data.dataset import Dataset
from mds_core.data.grids import MOST_COLUMNS, are_blinding_codes, grid_headers, grid_of_things
from mds_core.data.levels import GLANCE, Levels, are_planned
from mds_core.data.shape import Dots
from mds_core.support.arrays import Indices

MOST_KEYS = 12
"""The columns that are tried as naming objects or raters."""
MOST_OBJECTS = 200
"""That a survey plainly asks about."""
MOST_ANSWERS = 12
"""Of a question that is answered by choosing."""
_ATTRIBUTES = re.compile(
    r"(at+ribut[eo]?|variable|question|feature|statement|aspe[ck]t?o?|[ck]riteri\w*|descriptor|merkmal)s?( name)?"
)
_SERVING = re.compile(r"(.* )?(order|position|sequence|seq|orden|ordem|ordre|reihenfolge|urutan)( .*)?")


def names_people(column: object) -> bool:
    """A header is weak evidence: it only settles what the structure leaves open."""
    return vocabulary.says(vocabulary.PERSON_HEADER, str(column))


def names_attributes(column: object) -> bool:
    return vocabulary.says(_ATTRIBUTES, str(column))


def names_occasions(column: object) -> bool:
    return vocabulary.says(vocabulary.OCCASION_HEADER, str(column))


def key_columns(rows: Dataset) -> list[str]:
    """Those that may name something: text, annotations, and whole numbers that a header or their order sets apart."""
    frame, measured = rows.attributes, set(rows.numeric_variables)
    keys = [name for name in frame.columns.tolist() if name not in measured]
    crossed = _crossed_in_front(frame)
    leading = [name for name in frame.columns[:MOST_KEYS] if name in measured]
    keys += [name for name in leading if name in crossed or _is_numbering(frame[name])]
    return sorted(keys, key=lambda name: not names_people(name))[:MOST_KEYS]


def _crossed_in_front(frame: pd.DataFrame) -> set[str]:
    """Those of the first columns that cross as raters and products do, in whatever order the rows are."""
    top = frame.iloc[: 4 * GLANCE, :3]
    whole = (column for _, column in top.items() if column.dtype.kind != "f" or not (column.to_numpy() % 1 > 0).any())
    keys = [key for key in map(Levels.of, whole) if 3 <= len(key) <= len(top) / 2]
    # A person's answers before and after may well differ, but are only two of those on the scale.
    pairs = (pair for pair in combinations(keys, 2) if 24 <= len(pair[0]) * len(pair[1]) <= 2 * len(top))
    return {str(key.values.name) for pair in pairs if are_planned(*pair) for key in pair}


def _is_numbering(column: "pd.Series[Any]") -> bool:
    """Whole numbers that name people or products, or go up in runs or in rounds: 1 1 2 2 3 3, or 1 2 3 1 2 3."""
    head = column.to_numpy()[:GLANCE]
    if head.dtype.kind != "f" or len(head) < 6 or (head != np.round(head)).any():
        return False
    steps = np.diff(head)
    in_runs = (steps >= 0).all() and (steps == 0).mean() >= 0.5
    period = int(np.argmax(head[1:] == head[0])) + 1
    in_rounds = period > 2 and (steps[: period - 1] > 0).all() and (head[period:] == head[:-period]).all()
    codes, sizes = np.unique(head, return_counts=True)
    are_served = sizes.min() >= max(5, sizes.max() / 2) and are_blinding_codes([f"{code:g}" for code in codes])
    return names_people(column.name) or bool(in_runs or in_rounds or are_served)


def cells_of(raters: Levels, objects: Levels) -> tuple[Indices, Indices]:
    """Each row's combination of rater and object, as a code, and how many rows have each code (some have none)."""
    cells = raters.codes * len(objects) + objects.codes
    if len(raters) * len(objects) > 4 * len(cells):
        cells = np.asarray(pd.factorize(cells)[0], dtype=np.intp)
    return cells, np.bincount(cells)


def _are_crossed(raters: Levels, objects: Levels) -> bool:
    """Whether each rater has rows for several objects: equally many for each, unless the header says who they are."""
    if raters.has_gaps or objects.has_gaps:
        known = (raters.codes >= 0) & (objects.codes >= 0)
        raters, objects = raters.take(known), objects.take(known)
    if len(raters) < 2 or len(objects) < 2:
        return False
    cells_by_size = np.bincount(cells_of(raters, objects)[1])[1:]
    if cells_by_size.sum() < 1.5 * max(len(raters), len(objects)):
        return False
    is_regular = cells_by_size[:4].max() >= 0.9 * cells_by_size.sum()
    return names_people(raters.values.name) or bool(is_regular and len(raters) >= 3)


def rater_for(rows: Dataset, objects: Levels) -> Levels | None:
    """The column that evidently says who described these objects."""
    if names_people(objects.values.name):
        return None
    crossed = []
    for name in key_columns(rows):
        column = rows.attributes[name]
        if name == objects.values.name or is_time(column):
            continue
        raters = Levels.of(column)
        if names_people(name) and len(raters) < len(column):
            return raters
        if _are_crossed(raters, objects) and (len(raters) > len(objects) or are_ratings(rows, [name])):
            crossed.append(raters)
    return max(crossed, key=len, default=None)


def is_time(column: "pd.Series[Any]") -> bool:
    head = column.iloc[:GLANCE]
    is_year = head.dtype.kind == "f" and bool(head.between(1800, 2100).all()) and not names_people(column.name)
    return is_year or head.dtype.kind == "M"


def are_ratings(rows: Dataset, but: Sequence[str] = ()) -> bool:
    """Whether most variables are whole numbers on a short scale, or marks on a line from 0 to 10, 15 or 100."""
    names = [name for name in rows.numeric_variables[:100] if name not in but]
    values = rows.frame.iloc[:GLANCE][names].select_dtypes("number").to_numpy()
    values = values[:, (values != values[:1]).any(axis=0)]
    on_scale = (np.isnan(values) | ((values == np.round(values)) & (np.abs(values) <= 10))).all(axis=0)
    lows, highs = np.fmin.reduce(values, axis=0, initial=np.inf), np.fmax.reduce(values, axis=0, initial=0)
    on_line = (lows >= 0) & (((lows <= 1) & (highs >= 5) & (highs <= 15)) | ((lows <= 5) & (abs(highs - 95) <= 5)))
    is_scaled = on_scale.sum() >= max(2, 0.7 * len(on_scale)) or on_line.sum() >= max(6, 0.75 * len(on_line))
    return rows.content == "measurements" and bool(is_scaled)


def answers_in_words(rows: Dataset, but: Collection[object] = ()) -> list[str]:
    """The variables with a few answers to choose from, such as yes and no, if they outnumber those of numbers."""
    numeric = set(rows.numeric_variables)
    words = [name for name in rows.variables if name not in numeric and name not in but]
    numeric -= rows.indicators.keys()
    if len(words) <= len(numeric.difference(but)):
        return []
    chosen = [name for name in words if 2 <= rows.frame[name].iloc[: 20 * GLANCE].nunique() <= MOST_ANSWERS]
    return chosen if len(chosen) > len(numeric.difference(but)) else []


def is_part_of_design(column: "pd.Series[Any]", raters: Levels, objects: Levels) -> bool:
    """Whether a column is a session or a serving order: every value equally often, and balanced over the objects."""
    values = column.to_numpy()
    if len(raters) < 5 or values.dtype.kind != "f" or not float(2 * values.mean()).is_integer():
        return False
    sizes = Levels.of(column).sizes
    if len(sizes) < 2 or sizes.min() < max(sizes.max(), len(raters)) or objects.has_gaps:
        return False
    between = (np.bincount(objects.codes, values - values.mean()) ** 2 / objects.sizes).sum()
    return bool(between <= (len(objects) - 1) * values.var())


def evident_dots(rows: Dataset) -> Dots | None:
    """The objects that the rows are plainly answers about."""
    dots = _rated(rows)
    return None if _are_attributes(rows, dots) else dots


def attribute_column(rows: Dataset) -> str | None:
    """The column that says what each of a respondent's rows rates, where the objects head the other columns."""
    is_headed = any(map(names_attributes, rows.frame.columns[:MOST_KEYS]))
    dots = _rated(rows) if is_headed else None
    return dots.column if dots and _are_attributes(rows, dots) else None


def _are_attributes(rows: Dataset, dots: Dots | None) -> bool:
    is_headed = dots is not None and names_attributes(dots.column)
    return is_headed and len(rows.numeric_variables) >= 3 and grid_headers(rows) is None


def _rated(rows: Dataset) -> Dots | None:
    if rows.kind != "table" or rows.content == "vectors" or rows.frame.shape[1] > MOST_COLUMNS:
        return None
    keys = [name for name in key_columns(rows) if not is_time(rows.attributes[name])]
    is_rated = are_ratings(rows, keys)
    if not is_rated and not any(map(names_people, keys)):
        return None
    levels = [Levels.of(rows.attributes[name]) for name in keys]
    things = [] if _are_specimens(rows, levels, keys) else list(filter(_could_be_rated, levels))
    panels = [each for each in levels if _have_answered(each, rows, keys)] if things else []
    rated = [objects for objects in things if any(_have_rated(raters, objects, is_rated) for raters in panels)]
    if not set(rows.numeric_variables) - set(keys):
        rated = [objects for objects in rated if answers_in_words(rows, [objects.values.name])][:1]
    if rated:
        # The objects' own groups are crossed with the respondents too.
        panel = max(panels, key=lambda each: (names_people(each.values.name), len(each)))
        rated = [each for each in rated if not _groups_others(each, rated, panel, rows)]
        best = max(rated, key=lambda each: _merit(rows, each, keys))
        return Dots("value", str(best.values.name))
    if not is_rated:
        return None
    # Three dots make no map, and are more often occasions than products.
    if (grid := grid_of_things(rows)) and grid.is_side_certain and len(grid.names(grid.likeliest)) > 3:
        return Dots("header", part=grid.likeliest)
    # With no column for the respondent, each object has as many rows as there were respondents, or a telling header.
    for objects in things if len(levels) == 1 else ():
        is_even = len(objects) >= 4 and objects.sizes.min() == objects.sizes.max() >= 4
        is_named = str(objects.values.name).lower() in ("brand", "product") and objects.sizes.min() >= 10
        if (is_even or is_named) and _are_numbered(rows, objects):
            return Dots("value", str(objects.values.name))
    return None


def _could_be_rated(key: Levels) -> bool:
    are_scores = key.values.dtype.kind == "f" and bool((key.values.to_numpy() % 1).any())
    return 3 <= len(key) <= MOST_OBJECTS and not (
        are_scores or names_people(key.values.name) or names_occasions(key.values.name)
    )


def _groups_others(key: Levels, others: list[Levels], raters: Levels, rows: Dataset) -> bool:
    """Such that a respondent meets several of a group. A product that has a blinding code for each day is met once."""
    finer = [each for each in others if len(each) > len(key) and each.decides(rows.attributes[key.values.name])]
    met = [np.count_nonzero(cells_of(raters, each)[1]) for each in (key, *finer)] if not raters.has_gaps else [0]
    return bool(max(met) > 1.5 * met[0])


def _have_answered(raters: Levels, rows: Dataset, keys: list[str]) -> bool:
    """Not if the only numbers are their age and the like, which are the same in all their rows."""
    names = [name for name in rows.numeric_variables[:100] if name not in keys]
    top = rows.frame.iloc[: 4 * GLANCE]
    some = raters.head(len(top))
    return not names or bool(answers_in_words(rows)) or not all(some.decides(top[name]) for name in names)


def _are_specimens(rows: Dataset, levels: list[Levels], keys: list[str]) -> bool:
    """Named, and numbered 1 to 20 in each patch. Unlike one person's answers, rows of one number are nothing alike."""
    numbers = [key for key in levels if len(key) >= 8 and key.values.dtype.kind == "f"]
    is_unpeopled = has_names(rows) and not any(map(names_people, keys))
    return is_unpeopled and any(_separation(rows, key, keys) < 1.5 for key in numbers)


def has_names(rows: Dataset) -> bool:
    """Whether each row has a name of its own, which is neither a number nor made up of its keys."""
    is_made_up = rows.label_column is not None and rows.label_column.place is None
    return not (is_made_up or str(rows.labels[0]).isdigit())


def _have_rated(raters: Levels, objects: Levels, is_rated: bool) -> bool:
    """Sites by seasons, and subjects by visits, are crossed too: only ratings, or a panel by name, make a survey."""
    is_panel = names_people(raters.values.name) or (is_rated and len(raters) >= max(8, len(objects)))
    if not is_panel or raters.has_gaps or objects.has_gaps or not _are_crossed(raters, objects):
        return False
    sizes = cells_of(raters, objects)[1]
    is_regular = np.bincount(sizes)[1:5].max() >= 0.8 * np.count_nonzero(sizes)
    is_complete = np.count_nonzero(sizes) >= 0.9 * len(raters) * len(objects)
    # Where each has met only some of the other, rows that are merely numbered within groups cross just as well.
    is_planned = np.mean(raters.sizes == np.median(raters.sizes)) >= 0.7
    is_telling = is_planned or (sizes.max() == 1 and objects.values.dtype.kind != "f")
    if not (is_complete or names_people(raters.values.name) or (len(objects) <= 30 and is_telling)):
        return False
    return bool(is_regular and (is_rated or (is_complete and "subj" not in str(raters.values.name).lower())))


def _merit(rows: Dataset, objects: Levels, keys: list[str]) -> tuple[bool, float, bool, bool]:
    """A serving order is crossed with the respondents just as the products are, but the answers hardly follow it.

    Where they follow neither, or two columns stand for the same objects, names are better than numbers."""
    header, separation = str(objects.values.name), round(_separation(rows, objects, keys), 6)
    are_names = objects.values.dtype.kind != "f"
    is_order = not are_names and vocabulary.says(_SERVING, header)
    return not is_order, separation if separation >= 2 else 0, are_names, vocabulary.names_groups(header)


def _separation(rows: Dataset, objects: Levels, keys: list[str]) -> float:
    """How far the variables differ between the objects: about their mean F, which chance makes 1."""
    names = [name for name in rows.numeric_variables[:50] if name not in keys]
    values = rows.frame.iloc[: 20 * GLANCE][names].select_dtypes("number")
    means = values.groupby(objects.codes[: len(values)]).transform("mean")
    shares = means.var() / values.var()
    # A column that the objects settle, as their own number, says nothing of the answers.
    return float(shares[shares < 1 - 1e-9].mean() * len(values) / (len(objects) - 1))


def _are_numbered(rows: Dataset, objects: Levels) -> bool:
    """Rows with names of their own are objects, and the column holds their groups."""
    first = str(rows.labels[0])
    return first.isdigit() or str(objects.labels[objects.codes[0]]) in first
