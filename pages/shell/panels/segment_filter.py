"""Filtering by segments. They are made from the map, so the filter lists their objects."""

from contextlib import suppress
from functools import partial

import streamlit as st

from mds_core.data.joining import free_names
from mds_core.data.shape import Filter
from mds_core.errors import InputError
from mds_core.insight.segments.membership import Partition, partitions
from mds_core.insight.segments.naming import name_segments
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


def restore_number() -> None:
    """When such a filter is removed, the segments that it took away return."""
    view = session().view
    if view.clusters and view.segments.number:
        change_view(clusters=view.segments.number)


def _apply(column: str, names: tuple[str, ...], keep: bool) -> None:
    project, found = screen.project(), offered()[column]
    result, view = project.analysis, project.view
    kept = [name for name in found.names if (name in names) == keep]
    if len(found.rows_of(kept)) < 2:
        raise InputError("A map needs at least two objects, and there would be one.")
    number = view.clusters or view.segments.number
    if not found.are_own:
        # Numbers go by size, and so would pass to other segments.
        unnamed = [name for code, name in enumerate(found.names, 1) if name == str(code) and name in kept]
        called = free_names([f"Segment {name}" for name in unnamed], found.names, "new")
        view = name_segments(result, view, dict(zip(unnamed, called, strict=True)), cached=results.cached)
    left = number if found.are_own else len(kept)
    segments = view.segments.changed(number=number if view.clusters else left)
    change_view(clusters=left if view.clusters else 0, segments=segments, colors=view.colors, order=view.order)
    labels = tuple(result.labels[found.rows_of(names)].astype(str))
    title = Filter(found.title, names, keep=keep).words
    added = Filter(values=labels, keep=keep, on="rows" if result.dataset.rows_are_dots else "dots", title=title)
    change_shape(filters=[*session().inputs.shape.filters, added])
