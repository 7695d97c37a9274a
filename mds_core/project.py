"""An analysis with all that is on screen beside it: what a project file, a link and a report hold."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from mds_core.analysis import Analysis
from mds_core.data.dataset import Dataset
from mds_core.insight.comparison import Comparison
from mds_core.recipe import File, Recipe
from mds_core.view import View


@dataclass(frozen=True, eq=False, repr=False)
class Project:
    """An analysis, its view, and what is laid over its map."""

    analysis: Analysis
    view: View = field(default_factory=View)
    comparison: Comparison | None = None
    """With a pinned map."""
    placed: pd.DataFrame | None = None
    """The coordinates of new rows."""
    pinned: Analysis | None = None
    """The map that `comparison` was made with. A link has the comparison alone."""
    new_rows: pd.DataFrame | None = None
    """The values that `placed` was computed from. A link has the coordinates alone."""
    recipe: Recipe | None = None
    """The choices as they were made, resting ones too. A project that was opened has one, whose files are `parts`."""
    parts: Mapping[File, Dataset | pd.DataFrame] = field(default_factory=dict)
    """Each of the recipe's files as read: a dataset, or a frame of annotations or new rows."""

    def __repr__(self) -> str:
        return f"<Project: {self.analysis!r}, {self.view!r}>"


def as_project(result: Analysis | Project, view: View | None) -> Project:
    """A `view` takes the place of a project's own."""
    project = result if isinstance(result, Project) else Project(result)
    return replace(project, view=view or project.view)
