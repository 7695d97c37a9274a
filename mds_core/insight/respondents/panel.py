"""The respondents behind the objects of a map, and their answers in one long form."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mds_core.analysis import Analysis
from mds_core.data.dataset import Dataset
from mds_core.data.judgements import Judgements
from mds_core.data.levels import Levels
from mds_core.data.pools import Answers, Grid, Pool, Ratings, by_group
from mds_core.errors import InputError
from mds_core.support.arrays import Floats, Indices

Panel = Judgements | Pool


@dataclass(frozen=True, eq=False)
class Profiles:
    """An entry for each respondent and mapped object, with what the one said of the other."""

    rater: Indices
    object: Indices
    values: Floats
    """A column for each of the `pooled_variables`; NaN for a gap."""


ANSWERS = "answers"
"""The name of the one variable, where the objects are the file's columns."""


def has_panel(result: Analysis) -> bool:
    """Whether the map was pooled from several known respondents, whose rows are at hand."""
    return len(result.dataset.raters) > 1


def panel_of(result: Analysis) -> Panel:
    """The respondents' values for the objects on the map. Raises `InputError` if there are none."""
    data = result.dataset
    if data.respondents is None or not has_panel(result):
        raise InputError(_why_none(result))
    if len(data.labels) == len(result.labels):
        return data.respondents
    return data.respondents.of_objects(data.labels.get_indexer(result.labels))


def facts_of(result: Analysis) -> pd.DataFrame:
    """A row for each respondent, with the columns that describe them."""
    respondents = result.dataset.respondents
    return respondents.raters if respondents else pd.DataFrame()


def pooled_variables(data: Dataset) -> list[str]:
    """The names of what the respondents said of each object. A matrix or a sort has none."""
    pool, columns = data.pool, data.frame.columns
    if isinstance(pool, Ratings):
        return columns[: len(pool.values)].tolist()
    if isinstance(pool, Grid):
        return columns[: pool.columns.shape[1]].tolist()
    return [ANSWERS] if pool else []


def profiles_of(pool: Pool, size: int) -> Profiles:
    """Those of a pool of `size` objects with known raters. Entries with no value are left out."""
    if isinstance(pool, Ratings):
        assert pool.entry_rater is not None
        places = np.full(pool.entry_object.max() + 1, -1)
        places[pool.objects] = np.arange(size)
        rater, objects, values = pool.entry_rater, places[pool.entry_object], np.column_stack(pool.values)
    else:
        assert isinstance(pool, Grid | Answers) and pool.rater is not None
        raters, values = len(pool.rater), pool.values
        if raters < len(values):
            values = np.column_stack(by_group(tuple(values.T), pool.rater.codes, raters, "mean"))
        if isinstance(pool, Grid):
            values = np.where(pool.columns < 0, np.nan, values[:, pool.columns])
        rater, objects = np.divmod(np.arange(raters * size), size)
        values = values.reshape(raters * size, -1)
    kept = (objects >= 0) & ~np.isnan(values).all(axis=1)
    return Profiles(rater[kept], objects[kept], values[kept])


def other_variables(data: Dataset) -> list[str]:
    """Numbers that respondents gave for each object, but that were not pooled: a liking kept off the map, say."""
    pool, dots = data.pool, data.shape.dots
    if not isinstance(pool, Ratings) or pool.rater is None or dots.column not in pool.about.columns:
        return []
    others = {dots.column, pool.rater.values.name, *pool.raters.columns, *data.frame.columns}
    return [name for name in pool.about.select_dtypes("number").columns if name not in others]


def answers_on(data: Dataset, labels: "pd.Index[Any]", name: str) -> Profiles:
    """One of the `pooled_variables` or `other_variables`, as a flat array, for the objects with these labels."""
    pool = data.pool
    assert pool is not None and pool.rater is not None
    if name in (pooled := pooled_variables(data)):
        alone = _of_variable(pool, pooled.index(name)).of_objects(data.labels.get_indexer(labels))
        profiles = profiles_of(alone, len(labels))
        rater, objects, values = profiles.rater, profiles.object, profiles.values[:, 0]
    else:
        named, values = Levels.of(pool.about[str(data.shape.dots.column)]), pool.about[name].to_numpy(dtype=float)
        rater, objects = pool.rater.codes, labels.get_indexer(named.labels)[named.codes]
    kept = (objects >= 0) & ~np.isnan(values)
    return Profiles(rater[kept], objects[kept], values[kept])


def _of_variable(pool: Pool, at: int) -> Pool:
    if isinstance(pool, Ratings):
        return replace(pool, values=pool.values[at : at + 1])
    return replace(pool, columns=pool.columns[:, [at]]) if isinstance(pool, Grid) else pool


def raters_of_each(result: Analysis, panel: Panel) -> Indices:
    """How many respondents have a part in each object's place."""
    size = len(result.labels)
    if isinstance(panel, Pool):
        return np.bincount(profiles_of(panel, size).object, minlength=size)
    rater = panel.values["rater"].to_numpy(np.intp)
    ends = ["object"] if panel.is_sort else ["first", "second"]
    cells = np.concatenate([pd.unique(rater * size + panel.values[end].to_numpy(np.intp)) for end in ends])
    return np.bincount(pd.unique(cells) % size, minlength=size)


def _why_none(result: Analysis) -> str:
    if len(result.dataset.raters) == 1:
        return "This map rests on one respondent, so there is nobody to resample or to compare."
    if result.dataset.pool is not None:
        return "The pooled rows do not say whose they are. Name the column of their raters."
    return (
        "These data hold no respondents behind the dots, so there is nothing to resample or to compare. That takes "
        "pooled ratings, a sort, a matrix for each respondent, or columns mapped by their correlations."
    )
