"""The top of a page: what is being mapped, and the ways out."""

import streamlit as st

from pages.shell.session.adoption import offer_as_annotations
from pages.shell.session.state import open_dialog, session
from pages.shell.widgets.messages import literal


def header(title: str | None = None) -> None:
    name = literal(session().inputs.upload.name)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="header"):
        st.markdown(f"#### {title}: {name}" if title else f"#### {name}", width="stretch", anchors=False)
        st.button("Export", icon=":material/download:", on_click=open_dialog, args=("export",))
        st.button("Share", icon=":material/link:", type="primary", on_click=open_dialog, args=("share",))
    offer_as_annotations()
