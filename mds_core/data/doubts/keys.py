"""The columns that sort a table's rows into groups, and how those cross."""

import numpy as np

from mds_core.data import surveys
from mds_core.data.dataset import Dataset
from mds_core.data.levels import GLANCE, Levels, is_text

ROWS = 20 * GLANCE
"""So many show how keys cross."""


def keys_of(data: Dataset) -> list[Levels]:
    """Those that repeat, but for dates and years."""
    top = data.attributes.iloc[:ROWS]
    found = (Levels.of(top[name]) for name in surveys.key_columns(data) if not surveys.is_time(top[name]))
    return [key for key in found if 2 <= len(key) <= len(top) / 2]


def comes_in_runs(key: Levels) -> bool:
    """Whether the rows of one value stand together, for the most part."""
    changes_by_chance = 1 - ((key.sizes / len(key.codes)) ** 2).sum()
    return bool(np.mean(np.diff(key.codes) != 0) < changes_by_chance / 2)


def name_of(key: Levels) -> str:
    return str(key.values.name)


def are_people(key: Levels) -> bool:
    return surveys.names_people(key.values.name)


def are_names(key: Levels) -> bool:
    return is_text(key.values.to_series())
