"""The panel beside or under the map, on the objects that are selected."""

from html import escape

import numpy as np
import pandas as pd
import streamlit as st

from mds_core.analysis import Analysis
from mds_core.data.labels import positions
from mds_core.figures.marks import rounded, written
from mds_core.insight.contrast import contrast, contributions
from mds_core.insight.orientation import neighbours_on_screen, oriented
from mds_core.project import Project
from mds_core.support.wording import listing
from mds_core.view import MAX_NEIGHBOURS
from pages.shell.compute import results
from pages.shell.panels import filter_controls, segment_panel
from pages.shell.session.state import change_view, exclude, select
from pages.shell.widgets.controls import button, object_picker, view_control
from pages.shell.widgets.messages import literal
from pages.shell.widgets.tables import bar, decimals, download_table, preview

MOST_VALUES, LONG_TEXT = 200, 30


def inspect(project: Project) -> None:
    result, selection = project.analysis, project.view.selection
    if not selection:
        st.caption(
            "Click a dot to see its true neighbours. Shift-click a second to see what parts them, or lasso a set."
        )
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="inspector_heading"):
        title = literal(" and ".join(selection)) if len(selection) <= 2 else f"{len(selection):,} objects selected"
        st.subheader(title, anchor=False, width="stretch")
        if len(selection) > 1:
            segment_panel.group_namer()
        button(
            "Exclude and refit",
            lambda: exclude(selection),
            disabled=len(result.labels) - len(selection) < 2,
            help="The Data page brings excluded objects back.",
        )
        if len(selection) > 2:
            button("Keep only these", filter_controls.keep_selection)
        if len(selection) > 1:
            button(
                "Show only these", lambda: change_view(only=selection, selection=()), help="The map is not refitted."
            )
        button("Clear", lambda: select(()))
    {1: _one, 2: _two}.get(len(selection), _many)(project)


def _rows(result: Analysis, labels: "pd.Index[str] | tuple[str, ...]") -> pd.DataFrame:
    return result.space.dataset.attributes.iloc[positions(result.labels, labels)]


def _beside(figures: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    """Our columns, then the user's, which keep their names unless ours have them."""
    own = rows.rename(columns=lambda name: f"{name} (own)" if name in figures.columns else name)
    return pd.concat([figures, own], axis=1)


def _values(row: pd.DataFrame) -> None:
    """One object's, as text that wraps: a table's cell would cut a review or a question short. Long ones come first."""
    cells = [(str(name), written(column.iloc[0])) for name, column in row.iloc[:, :MOST_VALUES].items()]
    entries = (
        f"<div{' class=long' if len(text) > LONG_TEXT else ''}><dt>{escape(name)}</dt><dd>{escape(text)}</dd></div>"
        for name, text in sorted(cells, key=lambda cell: len(cell[1]) <= LONG_TEXT)
    )
    if cells:
        st.html(f'<dl class="mds-values" tabindex="0">{"".join(entries)}</dl>')
    if row.shape[1] > MOST_VALUES:
        st.caption(f"The first {MOST_VALUES} of {row.shape[1]:,} columns.")


def _one(project: Project) -> None:
    result, view = project.analysis, project.view
    label = view.selection[0]
    _values(_rows(result, view.selection))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        view_control(st.slider, "True neighbours", "neighbours", min_value=0, max_value=MAX_NEIGHBOURS, width=260)
        object_picker(
            "Compare with",
            "second_object",
            result.labels,
            None,
            lambda other: select([label, other] if other else [label]),
            width=220,
        )
    if not view.neighbours:
        return
    found = results.cached(neighbours_on_screen, result, label, view.neighbours, view.geometry)
    false = found.on_map.index[~found.on_map["is_true"].fillna(True)]
    verdict = (
        f"False neighbours, near on the map but not in the data: {listing(false)}."
        if len(false)
        else "Its nearest dots are all true neighbours."
    )
    st.markdown(literal(f"These are the most like it, by the original distances. {verdict}"))
    figures = found.true[["distance", "map_rank"]].rename(columns={"map_rank": "rank on the map"})
    table = _beside(figures, _rows(result, found.true.index))
    preview(table, MAX_NEIGHBOURS, column_config=decimals("distance", form="%.4g"))
    download_table("Download these neighbours", "neighbours.csv", result, lambda: table)


def _two(project: Project) -> None:
    result, (first, second) = project.analysis, project.view.selection
    rows = positions(result.labels, [first, second])
    dissimilarity = result.space.between(rows[:1], rows[1:])[0, 0]
    distance = np.linalg.norm(np.subtract(*result.points[rows]))
    st.markdown(
        f"Their distance is **{'unknown' if np.isnan(dissimilarity) else rounded(dissimilarity)}** in the "
        f"data and **{rounded(float(distance))}** on the map."
    )
    if result.space.table is None:
        return
    parts = results.cached(contributions, result, first, second)
    table = parts.assign(first=parts["first"].map(written), second=parts["second"].map(written))
    preview(table, column_config={"share": bar("share of their distance"), "first": first, "second": second})


def _many(project: Project) -> None:
    result, view = project.analysis, project.view
    rows = _rows(result, view.selection)
    if rows.shape[1] and len(rows) < len(result.labels):
        st.markdown("**What sets them apart:** the mean of each variable, or the share of each category.")
        columns = decimals("selection", "rest", form="%.4g") | {
            "difference": st.column_config.NumberColumn("difference, in standard deviations", format="%+.2f")
        }
        st.dataframe(results.cached(contrast, result, view.selection).head(6), column_config=columns)
    st.markdown("**Their places and values**")
    table = _beside(oriented(result, view, positions(result.labels, view.selection)), rows)
    preview(table)
    download_table("Download the selection", "selection.csv", result, lambda: table)
