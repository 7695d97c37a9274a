"""The map, with few controls in sight."""

import streamlit as st

from mds_core.data.shaping_facts import steps_in
from mds_core.export import starts_sentence
from mds_core.insight.on_screen import hidden_axes_note
from mds_core.samples import SAMPLES
from pages.shell.compute import results
from pages.shell.frame import navigation
from pages.shell.frame.header import header
from pages.shell.panels import (
    dot_controls,
    doubt_line,
    inspector,
    map_controls,
    respondent_panels,
    segment_panel,
    style_menu,
)
from pages.shell.session import screen
from pages.shell.session.files import sample_of
from pages.shell.session.state import change_settings, session
from pages.shell.widgets.messages import fold_notes

navigation.frame()
header(with_filters=False)
top = st.container(gap="xxsmall")
# Before the analysis, so that the dots can be changed if it fails.
with top:
    dot_controls.line()
project = screen.project()
result, sample = project.analysis, sample_of(session().inputs.data)

with top:
    doubt_line.show(result)
    source = result.dataset.source
    notes = [note for note in result.notes[::-1] if note not in source.advice]
    if sample:
        lead = f"A sample. {SAMPLES[sample].about}"
    elif result.dataset.shape.dots.per != "row":
        lead = " ".join(fact.sentence for fact in result.dataset.facts[-1:])
    else:
        is_as_read = not (result.dataset.shape.roles or result.dataset.shape.filters)
        lead = source.summary if is_as_read else f"In the file: {source.summary}"
        lead = steps_in(result.dataset.as_read.facts) or lead  # A link's rows were pooled before it was made.
    fold_notes(lead, notes)
    if result.solution.collapsed:
        st.button("Use a metric fit instead", on_click=change_settings, kwargs={"method": "ratio"}, type="primary")

with st.container(horizontal=True, vertical_alignment="center", key="map_controls"):
    map_controls.dimension_switch(project)
    map_controls.color_choice(project)
    style_menu.show(project)
    map_controls.orient_menu(project)
    respondent_panels.stability_switch(project)

# On a wide screen the panel's room is always kept, so that a click does not move the map from under the pointer.
with st.container(key="map_and_panel"):
    with st.container(key="map_side"):
        map_controls.draw(project)
    with st.container(key="map_panel"):
        respondent_panels.stability_line(project)
        if sample and not project.view.selection:
            st.caption("Objects that are alike lie close together. Load your own file in the sidebar.")
        segment_panel.under_map(project)
        inspector.inspect(project)
        if result.method.takes_starts:
            st.caption(
                f"Stress-1 is {screen.stress1(result):.3f}; {starts_sentence(result)} The Fit page says whether that "
                f"is good. {results.cached(hidden_axes_note, result, project.view.geometry)}"
            )
        if sample:
            st.caption(f"Data: {SAMPLES[sample].credit}")
map_controls.follow_with_shares(result)
