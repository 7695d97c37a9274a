"""Filtering by segments. They are made from the map, so the filter lists their objects."""

from contextlib import suppress
from functools import partial

import streamlit as st

from mds_core.data.shape import Filter
from mds_core.errors import InputError
from mds_core.insight.segments.membership import Partition, partitions
from mds_core.insight.segments.naming import holding
from pages.shell.compute import results
from pages.shell.session import screen
from pages.shell.session.state import change_shape, change_view, session
from pages.shell.widgets.controls import button


def offered() -> dict[str, Partition]:
    """By the name of their column. The Data page has filters even when there can be no map."""
    view = session().view
    if view.clusters or view.segments.number or view.segments.groups:
        with suppress(InputError):
            project = screen.project()
            return {each.column: each for each in partitions(project.analysis, project.view, results.cached)}
    return {}


def condition(found: Partition) -> None:
    names = st.multiselect("Values", found.names, key=f"filter_{found.title}", placeholder="All", width=340)
    with st.container(horizontal=True):
        for label, keep in (("Keep only these", True), ("Leave these out", False)):
            act = partial(_apply, found.column, tuple(names), keep)
            button(label, act, f"filter_segments_{keep}", disabled=not 0 < len(names) < len(found.names))


def release() -> None:
    """Once the last such filter is gone, no segments are held."""
    if not any(each.title for each in session().inputs.shape.filters):
        change_view(segments=session().view.segments.changed(held=(), held_at=0))


def _apply(column: str, names: tuple[str, ...], keep: bool) -> None:
    project, found = screen.project(), offered()[column]
    result, view = project.analysis, project.view
    kept = [name for name in found.names if (name in names) == keep]
    if len(found.rows_of(kept)) < 2:
        raise InputError("A map needs at least two objects, and there would be one.")
    if not found.are_own:
        view = holding(result, view, kept, results.cached)
        change_view(segments=view.segments, colors=view.colors, order=view.order, hidden=view.hidden)
    labels = tuple(result.labels[found.rows_of(names)].astype(str))
    title = Filter(found.title, names, keep=keep).words
    added = Filter(values=labels, keep=keep, on="rows" if result.dataset.rows_are_dots else "dots", title=title)
    change_shape(filters=[*session().inputs.shape.filters, added])
