"""What format 2 holds. docs/format.md describes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from mds_core.data.dataset import Dataset
from mds_core.insight.comparison import Comparison
from mds_core.recipe import Recipe
from mds_core.settings import Settings
from mds_core.solvers.solution import Solution
from mds_core.support.arrays import Indices

VERSION = 2
PART_NAMES = {
    "data": "Saved data",
    "annotations": "Saved annotations",
    "pinned": "Saved pinned data",
    "new": "Saved new rows",
}
"""What a saved file is called, by the first word of its part."""


@dataclass(frozen=True, eq=False)
class SavedMap:
    """A fit, kept so that opening never refits."""

    settings: Settings
    """With the defaults filled in."""
    solution: Solution
    left_out: Indices | None = None
    """The positions of the shaped dataset's objects that are not on the map. Version 1 did not record them."""


@dataclass(frozen=True, eq=False)
class Saved:
    """A project: its recipe, each of the recipe's files as read, and what was computed from them."""

    recipe: Recipe
    """Each file is a `part`: a key of `datasets` or of `frames`."""
    map: SavedMap
    datasets: Mapping[str, Dataset]
    frames: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    """Annotations and new rows."""
    pinned: SavedMap | None = None
    comparison: Comparison | None = None
    placed: pd.DataFrame | None = None
