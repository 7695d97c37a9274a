"""The analysis on screen, with its view kept true to it."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from mds_core.analysis import Analysis
from mds_core.data.labels import among
from mds_core.errors import InputError
from mds_core.figures.marks import MOST_DRAWN, Groups, coloring
from mds_core.insight.comparison import compare
from mds_core.insight.new_rows import place
from mds_core.insight.orientation import align, oriented
from mds_core.insight.outlines import inside
from mds_core.insight.vectors import numeric_columns
from mds_core.project import Project
from mds_core.support.parallel import Progress
from mds_core.view import View
from pages.shell.compute import results
from pages.shell.session.state import Lasso, select, session

ALIGNED_ON = 2000


def project() -> Project:
    """A new map is aligned to the one it replaces."""
    state = session()
    result = results.analysis(state.inputs)
    if state.on_screen is None or state.on_screen[0] != state.inputs:
        state.view = _without_the_vanished(state.view, result)
        if state.on_screen is not None:
            state.view = align(result, state.view, state.on_screen[1])
    state.on_screen = (
        state.inputs,
        oriented(result, state.view, slice(None, None, len(result.labels) // ALIGNED_ON + 1)),
    )
    if state.lasso is not None and len(result.labels) > MOST_DRAWN:
        select([*state.view.selection, *_circled(result, state.view, state.lasso)])
    state.lasso = None
    return Project(result, state.view)


def as_shown(plain: Project) -> Project:
    """What a link or a report reopens."""
    return with_overlays(plain) if plain.view.page == "compare" else plain


def with_overlays(shown: Project) -> Project:
    for overlay in (with_comparison, with_new_rows):
        # The Compare page says why an overlay cannot be drawn. It is then not on screen, and so not to be sent.
        with suppress(InputError):
            shown = overlay(shown)
    return shown


def with_comparison(shown: Project) -> Project:
    state, result = session(), shown.analysis
    if state.pinned is None:
        saved = results.saved(state.inputs)
        return replace(shown, comparison=saved.comparison if saved else None)
    if state.pinned == state.inputs:
        return shown
    pinned = results.analysis(state.pinned, "pinned")

    def work(progress: Progress) -> object:
        progress(0, "Comparing the maps")
        return compare(result, pinned)

    return replace(shown, comparison=results.derived("compare", state.pinned, result, work))


def with_new_rows(shown: Project) -> Project:
    state, result = session(), shown.analysis
    if state.new_rows is None:
        saved = results.saved(state.inputs)
        return replace(shown, placed=saved.placed if saved else None)
    rows = results.rows_of(state.new_rows, "new rows")
    if result.space.table and rows.index.name in result.space.table.columns:
        rows = results.rows_of(state.new_rows.read_with(label_column=0), "new rows, numbered")
    placed = results.derived("place", state.new_rows, result, lambda progress: place(result, rows, progress))
    return replace(shown, placed=placed)


def _circled(result: Analysis, view: View, lasso: Lasso) -> list[object]:
    flat = oriented(result, view).iloc[:, view.shown_axes(len(result.axes))[:2]].to_numpy()
    circled = inside(np.pad(flat, [(0, 0), (0, 2 - flat.shape[1])]), lasso.corners)
    if isinstance(color := coloring(result, view, results.cached), Groups):
        circled = circled[~np.isin(color.codes[circled], lasso.hidden)]
    return list(result.labels[circled].tolist())


def _without_the_vanished(view: View, result: Analysis) -> View:
    attributes = result.space.dataset.attributes
    columns = {name: None for name in ("color", "size", "symbol") if getattr(view, name) not in attributes.columns}
    numeric = set(numeric_columns(attributes))
    return view.changed(
        arrows=[name for name in view.arrows if name in numeric],
        selection=among(result.labels, view.selection),
        **columns,
    )


def stress1(result: Analysis) -> float:
    def work(progress: Progress) -> float:
        progress(0, "Measuring the fit")
        return result.stress1

    return float(results.derived("stress1", (), result, work))
