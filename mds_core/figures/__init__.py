"""Plotly figures of an analysis. Keywords are the fields of `View`."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from mds_core.analysis import Analysis
from mds_core.errors import InputError
from mds_core.figures import charts, heatmaps, scatter, weights
from mds_core.figures.scenery import find_shares
from mds_core.figures.style import Canvas
from mds_core.insight.comparison import Comparison
from mds_core.project import Project
from mds_core.view import View


def map(
    result: Analysis,
    view: View | None = None,
    *,
    comparison: Comparison | None = None,
    placed: pd.DataFrame | None = None,
    width: int = Canvas.width,
    **changes: Any,
) -> "go.Figure":
    """Labels are laid out for `width` pixels."""
    find_shares(result)
    project = Project(result, (view or View()).changed(**changes), comparison, placed)
    return go.Figure(scatter.map_spec(project, Canvas.within(width))).update_layout(width=width)


def heatmap(result: Analysis, view: View | None = None, **changes: Any) -> "go.Figure":
    return go.Figure(heatmaps.matrix_spec(result, (view or View()).changed(**changes), Canvas()))


def scree(result: Analysis) -> "go.Figure":
    return go.Figure(charts.scree_spec(result))


def shepard(result: Analysis) -> "go.Figure":
    return go.Figure(charts.shepard_spec(result))


def residuals(result: Analysis) -> "go.Figure":
    return go.Figure(heatmaps.residual_spec(result, Canvas()))


def stress_by_dimensions(result: Analysis) -> "go.Figure":
    return go.Figure(charts.dimensions_spec(result))


def rater_weights(result: Analysis, view: View | None = None, **changes: Any) -> "go.Figure":
    """INDSCAL's weights, with a dot for each respondent. `weights_by` names a fact that colours them."""
    view = (view or View()).changed(**changes)
    if (scene := weights.weights_scene(result, view)) is None:
        raise InputError("A plot of weights takes an INDSCAL map of two dimensions or more.")
    return go.Figure(weights.weights_spec(scene, Canvas()))
