"""The objects inside a lasso, including those that a large map does not draw."""

import numpy as np
import pandas as pd

from mds_core.analysis import Analysis
from mds_core.figures.marks import coloring
from mds_core.figures.scene import Groups
from mds_core.figures.style import Cached, compute
from mds_core.insight.outlines import inside
from mds_core.support.arrays import Floats
from mds_core.view import View


def lassoed(result: Analysis, view: View, corners: Floats, cached: Cached = compute) -> "pd.Index[str]":
    """The labels within a polygon on the 2D map, but for those of hidden groups."""
    flat = result.points @ view.turn(len(result.axes))[:, view.shown_axes(len(result.axes))[:2]]
    rows = inside(np.pad(flat, [(0, 0), (0, 2 - flat.shape[1])]), corners)
    if view.hidden and isinstance(color := coloring(result, view, cached), Groups):
        rows = rows[~np.isin(color.names, view.hidden)[color.codes[rows]]]
    return result.labels[rows]
