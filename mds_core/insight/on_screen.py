"""The part of a map that is on screen: what its axes are called, and what its hidden axes do to the figures."""

from dataclasses import replace

import numpy as np

from mds_core.analysis import Analysis
from mds_core.solvers.solution import Solution
from mds_core.support.parallel import Progress, silent
from mds_core.view import View


def axis_labels(result: Analysis, view: View) -> list[str]:
    """The axes' names. An axis keeps its name when flipped, and loses it, with its share, when rotated."""
    if result.eigenvalues is None and result.method.can_rotate and not view.turned_by_hand:
        return result.axes  # A stress map's axes state nothing that alignment could make untrue.
    is_kept = np.abs(view.turn(len(result.axes)).diagonal()) > 1 - 1e-12
    return [name if kept else f"Rotated {name.lower()}" for name, kept in zip(result.axes, is_kept, strict=True)]


def as_seen(result: Analysis, view: View) -> Analysis:
    """The analysis with only the axes on screen for its map."""
    dimensions = len(result.axes)
    points = result.points @ view.turn(dimensions)[:, view.shown_axes(dimensions)]
    return replace(result, solution=Solution(points, landmarks=result.solution.landmarks))


def hidden_axes_note(result: Analysis, view: View, progress: Progress = silent) -> str:
    """What to say beside figures of the whole map when some of its axes are not on screen; otherwise nothing."""
    dimensions, shown = len(result.axes), len(view.shown_axes(len(result.axes)))
    if shown == dimensions:
        return ""
    note = f"The map has {dimensions} axes, and {shown} are on screen. These figures describe all {dimensions}"
    if not result.method.can_rotate:
        return f"{note}."  # Its Stress-1 is that of the respondents' own maps.
    progress(0, "Measuring the fit")
    return f"{note}; the axes on screen alone have a Stress-1 of {as_seen(result, view).stress1:.3f}."
