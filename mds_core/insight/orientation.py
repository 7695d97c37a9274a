"""Turning a map. Each function returns a `View`: the coordinates themselves stay canonical."""

from dataclasses import replace

import numpy as np
import pandas as pd
import scipy

from mds_core.analysis import Analysis
from mds_core.data.labels import positions
from mds_core.errors import InputError
from mds_core.insight.comparison import common_rows
from mds_core.insight.neighbours import Neighbours, neighbours_of
from mds_core.insight.vectors import fit_vectors
from mds_core.solvers.solution import Solution
from mds_core.support.arrays import Floats, Indices
from mds_core.view import View


def oriented(result: Analysis, view: View, rows: Indices | slice = slice(None)) -> pd.DataFrame:
    """The coordinates as the view turns them."""
    turn = view.turn(len(result.axes))
    return pd.DataFrame(
        result.points[rows] @ turn, index=result.labels[rows], columns=axis_labels(result, view), copy=False
    )


def neighbours_on_screen(result: Analysis, label: object, count: int, view: View) -> Neighbours:
    """A dot can look near on the axes that are shown, and be far along one that is not."""
    dimensions = len(result.axes)
    seen = Solution(result.points @ view.turn(dimensions)[:, view.shown_axes(dimensions)])
    return neighbours_of(replace(result, solution=seen), label, count)


def axis_labels(result: Analysis, view: View) -> list[str]:
    """An axis keeps its name when flipped, and loses it, with its share, when rotated."""
    if result.eigenvalues is None and not view.turned_by_hand:
        return result.axes  # A stress map's axes state nothing that alignment could make untrue.
    is_kept = np.abs(view.turn(len(result.axes)).diagonal()) > 1 - 1e-12
    return [name if kept else f"Rotated {name.lower()}" for name, kept in zip(result.axes, is_kept, strict=True)]


def flip(result: Analysis, view: View, axis: int) -> View:
    """Mirror an axis, numbered from 1."""
    turn = view.turn(len(result.axes))
    turn[:, axis - 1] *= -1
    return view.changed(orientation=turn, zoom=None)


def rotate(result: Analysis, view: View, degrees: float) -> View:
    """Turn the first two axes on screen, anticlockwise."""
    turn, plane = view.turn(len(result.axes)), _plane(result, view)
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turn[:, plane] = turn[:, plane] @ np.array([[cos, sin], [-sin, cos]])
    return view.changed(orientation=turn, turned_by_hand=True, zoom=None)


def point(result: Analysis, view: View, *, label: object = None, variable: str | None = None, to: str = "up") -> View:
    """Rotate until an object, seen from the centre, or a variable's arrow points `to` "up" or "right"."""
    if to not in ("up", "right"):
        raise InputError(f"`to` cannot be {to!r}. Choose 'up' or 'right'.")
    if variable is None:
        across, up = (result.points[positions(result.labels, [label])[0]] @ view.turn(len(result.axes)))[
            _plane(result, view)
        ]
    else:
        _plane(result, view)
        across, up = fit_vectors(result, [variable], view.changed(three_d=False)).iloc[0, :2]
    return rotate(result, view, (90 if to == "up" else 0) - np.degrees(np.arctan2(up, across)))


def align(result: Analysis, view: View, before: pd.DataFrame) -> View:
    """Orient a new map like `before`, the `oriented` coordinates of the one it replaces.

    Classical axes are only flipped, so that their shares stay true, unless the old map was rotated by hand.
    """
    dimensions = len(result.axes)
    turn, shared = np.eye(dimensions), min(dimensions, before.shape[1])
    ours, theirs = common_rows(result.labels, before.index)
    if len(ours) >= 2:
        new, old = result.points[ours, :shared], before.to_numpy()[theirs, :shared]
        new, old = new - new.mean(axis=0), old - old.mean(axis=0)
        # The axes on screen are matched among themselves: mixing hidden ones in would show less of the data.
        shown = view.shown_axes(shared)
        is_free = result.eigenvalues is None or view.turned_by_hand
        turn[range(shared), range(shared)] = _signs(new, old)
        if is_free:
            turn[np.ix_(shown, shown)] = scipy.linalg.orthogonal_procrustes(new[:, shown], old[:, shown])[0]
        else:
            turn[shown, shown] = _signs_without_mirroring(new[:, shown], old[:, shown])
    return view.changed(orientation=None if (turn == np.eye(dimensions)).all() else turn, zoom=None)


def _signs(new: Floats, old: Floats) -> Floats:
    return np.where((new * old).sum(axis=0) < 0, -1.0, 1.0)


def _signs_without_mirroring(new: Floats, old: Floats) -> Floats:
    """When two axes have traded places, matching each to its old self could mirror the map: give way on the weaker."""
    signs, agreement = _signs(new, old), new.T @ old
    if np.linalg.det(agreement / (np.abs(agreement).max() or 1)) * signs.prod() < -0.1:
        signs[np.abs(agreement.diagonal()).argmin()] *= -1
    return signs


def _plane(result: Analysis, view: View) -> list[int]:
    if len(result.axes) < 2:
        raise InputError("A map with one axis can be flipped, but not rotated.")
    return view.shown_axes(len(result.axes))[:2]
