"""What was understood of the file, and the ways to correct it."""

import pandas as pd
import streamlit as st

from mds_core.support.wording import count
from pages.shell.compute import results
from pages.shell.frame import navigation
from pages.shell.frame.header import header
from pages.shell.panels import annotation_controls, data_controls, reading_controls
from pages.shell.session.state import receive, session
from pages.shell.widgets.controls import button
from pages.shell.widgets.messages import caught, literal, show_notes
from pages.shell.widgets.tables import preview

navigation.frame()
header("Data")
inputs = session().inputs
data = results.dataset(inputs)

st.markdown(
    f"**{literal(data.source.summary or f'A saved {data.kind} of ' + count(len(data.labels), 'object') + '.')}**"
)
show_notes(data.notes, most=4)
if not inputs.data.part:
    with st.container(horizontal=True, vertical_alignment="center"):
        if data.kind == "table":
            mapped = "columns" if inputs.data.options.transpose else "rows"
            st.markdown(
                literal(f"The file's {mapped} are being mapped, from '{data.labels[0]}' to '{data.labels[-1]}'."),
                width="content",
            )
            transposed = inputs.data.read_with(transpose=not inputs.data.options.transpose)
            button(f"Map the {'rows' if mapped == 'columns' else 'columns'} instead", lambda: receive(transposed))
    with st.expander("Change how the file is read"):
        reading_controls.overrides(inputs.data, data.source, receive, "read")

preview(data.frame if data.joined is None or data.kind != "table" else pd.concat([data.frame, data.joined], axis=1))

left, right = st.columns(2, gap="large")
if data.kind == "table":
    with left:
        data_controls.roles(data)
with right if data.kind == "table" else left:
    data_controls.gaps(data)
    data_controls.exclusions(data)
with right, caught():
    st.markdown("#### Annotations")
    annotation_controls.annotations()
