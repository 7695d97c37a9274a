"""An analysis with all that is on screen beside it: what a project file, a link and a report hold."""

from dataclasses import dataclass, field, replace

import pandas as pd

from mds_core.analysis import Analysis
from mds_core.insight.comparison import Comparison
from mds_core.view import View


@dataclass(frozen=True, eq=False)
class Project:
    analysis: Analysis
    view: View = field(default_factory=View)
    comparison: Comparison | None = None
    """With a pinned map."""
    placed: pd.DataFrame | None = None
    """The coordinates of new rows."""


def as_project(result: Analysis | Project, view: View | None) -> Project:
    """A `view` takes the place of a project's own."""
    project = result if isinstance(result, Project) else Project(result)
    return replace(project, view=view or project.view)
