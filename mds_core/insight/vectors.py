"""Naming the axes: the direction in which each variable grows, and what each axis correlates with."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mds_core.analysis import Analysis
from mds_core.data.labels import join_by_label
from mds_core.errors import InputError
from mds_core.support.arrays import Floats
from mds_core.support.wording import listing
from mds_core.view import View

Variables = pd.DataFrame | Sequence[str] | None
"""A frame, joined by label; names of the dataset's columns; or `None` for all its numeric ones."""


def fit_vectors(result: Analysis, variables: Variables = None, view: View | None = None) -> pd.DataFrame:
    """A row for each variable: its arrow's direction (a unit vector) and `r2`, the share of it that the map explains.

    With a `view`, only the axes on screen count, as it turns them.
    """
    turn, axes = _seen_through(result, view)
    rows = {}
    for name, scatter, products, total in _sums(result, variables):
        slopes = np.linalg.lstsq(turn.T @ scatter @ turn, turn.T @ products)[0]
        r2 = min(float(slopes @ turn.T @ products) / total, 1.0) if total else np.nan
        rows[name] = [*(slopes / (np.linalg.norm(slopes) or 1)), r2]
    return pd.DataFrame.from_dict(rows, orient="index", columns=[*axes, "r2"], dtype=float)


def axis_correlations(result: Analysis, variables: Variables = None, view: View | None = None) -> pd.DataFrame:
    """Pearson's r of each variable with each axis."""
    turn, axes = _seen_through(result, view)
    rows = {}
    for name, scatter, products, total in _sums(result, variables):
        scale = np.sqrt((turn.T @ scatter @ turn).diagonal() * total)
        rows[name] = turn.T @ products / np.where(scale > 0, scale, np.nan)
    return pd.DataFrame.from_dict(rows, orient="index", columns=axes, dtype=float)


def numeric_columns(frame: pd.DataFrame) -> list[str]:
    return [str(name) for name, dtype in frame.dtypes.items() if pd.api.types.is_numeric_dtype(dtype)]


def _seen_through(result: Analysis, view: View | None) -> tuple[Floats, list[str]]:
    dimensions = len(result.axes)
    shown = list(range(dimensions)) if view is None else view.shown_axes(dimensions)
    return (view or View()).turn(dimensions)[:, shown], [result.axes[axis] for axis in shown]


def _sums(result: Analysis, variables: Variables) -> Iterator[tuple[Any, Floats, Floats, float]]:
    """For each variable y, over the objects that have it and about their means: XᵀX, Xᵀy and yᵀy."""
    frame = result.space.dataset.attributes
    if isinstance(variables, pd.DataFrame | pd.Series):
        frame = join_by_label(result.labels, pd.DataFrame(variables).rename(columns=str), "the variables")[0]
        if not numeric_columns(frame):
            raise InputError(f"An arrow needs numbers, and {listing(frame.columns)} has none.")
    names = numeric_columns(frame)
    if variables is not None and not isinstance(variables, pd.DataFrame | pd.Series):
        if wrong := [name for name in variables if name not in set(names)]:
            raise InputError(f"{listing(wrong)} is not a numeric column. Choose from {listing(names, 20) or 'none'}.")
        names = list(variables)
    everyone = result.points - result.points.mean(axis=0)
    whole_scatter = everyone.T @ everyone
    for name in names:
        y, x, scatter = frame[name].to_numpy(dtype=float, na_value=np.nan), everyone, whole_scatter
        known = np.isfinite(y)
        if known.sum() < 2 or np.ptp(y[known]) == 0:
            yield name, scatter, np.zeros(len(scatter)), 0.0
            continue
        if not known.all():
            y, x = y[known], x[known] - x[known].mean(axis=0)
            scatter = x.T @ x
        y = y - y.mean()
        yield name, scatter, y @ x, float(y @ y)
