"""One map over another, and new rows on a fixed map."""

import pandas as pd
import streamlit as st

from mds_core.errors import InputError
from mds_core.export.summary import settings_line
from mds_core.insight.orientation import axis_labels
from pages.shell.compute import results
from pages.shell.frame import navigation
from pages.shell.frame.header import header
from pages.shell.panels import map_controls, reading_controls
from pages.shell.session import screen
from pages.shell.session.state import Upload, session
from pages.shell.widgets.controls import button, uploader
from pages.shell.widgets.messages import caught, literal, show_notes
from pages.shell.widgets.tables import decimals, download_table, preview

navigation.frame()
header("Compare")
state, project = session(), screen.project()
result = project.analysis


def receive_rows(upload: Upload | None) -> None:
    state.new_rows = upload


with st.container(horizontal=True, vertical_alignment="center"):
    map_controls.dimension_switch(project)
    button(
        "Pin this map",
        lambda: setattr(state, "pinned", state.inputs),
        icon=":material/keep:",
        disabled=state.pinned == state.inputs,
    )
    if state.pinned:
        button("Unpin", lambda: setattr(state, "pinned", None))
    if result.dataset.kind != "similarity":
        with st.popover("Place new rows", icon=":material/add_location:", key="new_rows_menu"):
            columns = (
                "the same variables, a column each"
                if result.dataset.kind == "table"
                else "their distance to each object, a column each"
            )
            uploader(f"A file of new objects with {columns}. No old point moves.", "new_rows", receive_rows)
            if state.new_rows:
                button("Take them off the map", lambda: receive_rows(None))

with st.container():
    with caught():
        project = screen.with_comparison(project)
        if state.pinned == state.inputs:
            st.info(
                "Pinned. Now change a setting or load a second file in the sidebar, and arrows will show what moved."
            )
        elif state.pinned:
            pinned = results.analysis(state.pinned, "pinned")
            st.caption(
                literal(f"Pinned: {state.pinned.upload.name}, {settings_line(pinned)}. Now: {settings_line(result)}.")
            )
        elif project.comparison is None:
            st.caption("Pin this map to lay another over it: other settings, or a second file with the same labels.")
        if project.comparison:
            st.markdown(project.comparison.sentence)
            show_notes(project.comparison.notes)
    try:
        project = screen.with_new_rows(project)
    except InputError as error:
        assert state.new_rows
        reading_controls.refusal(error, state.new_rows, receive_rows, "Never mind")
map_controls.draw(project)

if comparison := project.comparison:
    st.markdown("#### Who moved most")
    st.caption("In this map's units, once the pinned map has been shifted, turned and scaled to match it.")
    preview(comparison.moves.head(10).to_frame(), column_config=decimals("moved", form="%.4g"))
    download_table("Download all the moves", "moves.csv", result, comparison.moves.to_frame)
if project.placed is not None:
    st.markdown("#### New rows")
    placed = pd.DataFrame(
        project.placed.to_numpy() @ project.view.turn(len(result.axes)),
        project.placed.index,
        axis_labels(result, project.view),
    )
    preview(placed)
    download_table("Download their coordinates", "new rows.csv", result, lambda: placed)
map_controls.follow_with_shares(result)
