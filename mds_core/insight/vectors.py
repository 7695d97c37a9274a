"""Naming the axes: the direction in which each variable grows, and what each axis correlates with."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mds_core.analysis import Analysis
from mds_core.data.labels import join_by_label
from mds_core.errors import InputError
from mds_core.insight.on_screen import axis_labels
from mds_core.insight.respondents.rankings import rankings_of
from mds_core.support.arrays import Floats
from mds_core.support.wording import listing
from mds_core.view import View

Variables = pd.DataFrame | Sequence[str] | None
"""A frame, joined by label; names of the dataset's columns; or `None` for all its numeric ones."""


def fit_vectors(result: Analysis, variables: Variables = None, view: View | None = None) -> pd.DataFrame:
    """A row for each variable: its arrow's direction (a unit vector) and `r2`, the share of it that the map explains.

    An arrow points where its variable grows, but that of a ranking towards rank 1.

    Parameters
    ----------
    result
        The map.
    variables
        A frame, joined by label; names of the dataset's columns; or by default all its numeric ones.
    view
        If given, only the axes on screen count, as it turns them, and its `rankings` say which variables are such.
    """
    turn, axes = seen_through(result, view)
    is_joined = isinstance(variables, pd.DataFrame | pd.Series)
    rankings = rankings_of(result, view, pd.DataFrame(variables).rename(columns=str) if is_joined else None)
    rows = {}
    for name, scatter, products, total in _sums(result, variables):
        slopes = np.linalg.lstsq(turn.T @ scatter @ turn, turn.T @ products)[0]
        r2 = min(float(slopes @ turn.T @ products) / total, 1.0) if total else np.nan
        slopes = -slopes if name in rankings else slopes
        rows[name] = [*(slopes / (np.linalg.norm(slopes) or 1)), r2]
    return pd.DataFrame.from_dict(rows, orient="index", columns=[*axes, "r2"], dtype=float)


def axis_correlations(result: Analysis, variables: Variables = None, view: View | None = None) -> pd.DataFrame:
    """Pearson's r of each variable with each axis.

    Parameters
    ----------
    result, variables, view
        As for `fit_vectors`.
    """
    turn, axes = seen_through(result, view)
    rows = {}
    for name, scatter, products, total in _sums(result, variables):
        scale = np.sqrt((turn.T @ scatter @ turn).diagonal() * total)
        rows[name] = turn.T @ products / np.where(scale > 0, scale, np.nan)
    return pd.DataFrame.from_dict(rows, orient="index", columns=axes, dtype=float)


def numeric_columns(frame: pd.DataFrame) -> list[str]:
    return [str(name) for name, dtype in frame.dtypes.items() if pd.api.types.is_numeric_dtype(dtype)]


def seen_through(result: Analysis, view: View | None) -> tuple[Floats, list[str]]:
    """The matrix that takes the coordinates to the axes on screen, and those axes' names. Without a view, all are."""
    dimensions = len(result.axes)
    shown = list(range(dimensions)) if view is None else view.shown_axes(dimensions)
    view = view or View()
    names = axis_labels(result, view)
    return view.turn(dimensions)[:, shown], [names[axis] for axis in shown]


def numeric_variables(result: Analysis, variables: Variables) -> pd.DataFrame:
    """The variables' values, for the objects on the map."""
    if isinstance(variables, pd.DataFrame | pd.Series):
        frame = join_by_label(result.labels, pd.DataFrame(variables).rename(columns=str), "the variables")[0]
        if not numeric_columns(frame):
            raise InputError(f"An arrow needs numbers, and {listing(frame.columns)} has none.")
        return frame[numeric_columns(frame)]
    frame = result.space.dataset.attributes
    names = numeric_columns(frame)
    if variables is None:
        return frame[names]
    if wrong := pd.Index(variables).difference(pd.Index(names), sort=False).tolist():
        raise InputError(f"{listing(wrong)} is not a numeric column. Choose from {listing(names, 20) or 'none'}.")
    return frame[list(dict.fromkeys(variables))]


def _sums(result: Analysis, variables: Variables) -> Iterator[tuple[Any, Floats, Floats, float]]:
    """For each variable y, over the objects that have it and about their means: XᵀX, Xᵀy and yᵀy.

    y is scaled to at most 1, or its squares could overflow or vanish.
    """
    frame = numeric_variables(result, variables)
    everyone = result.points - result.points.mean(axis=0)
    whole_scatter = everyone.T @ everyone
    for name in frame.columns:
        y, x, scatter = frame[name].to_numpy(dtype=float, na_value=np.nan), everyone, whole_scatter
        known = np.isfinite(y)
        if known.sum() < 2 or np.ptp(y[known]) == 0:
            yield name, scatter, np.zeros(len(scatter)), 0.0
            continue
        if not known.all():
            y, x = y[known], x[known] - x[known].mean(axis=0)
            scatter = x.T @ x
        y = y - y.mean()
        y = y / np.abs(y).max()
        yield name, scatter, y @ x, float(y @ y)
