"""What surrounds every page: the browser's copy of the work, the sidebar, arriving data and dialogs."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from mds_core.errors import InputError
from pages.shell.compute import jobs
from pages.shell.frame.dialogs import show_open_dialog
from pages.shell.panels import settings_controls, source_controls, viewer
from pages.shell.session import arrivals, keeping
from pages.shell.session.state import change_view, session
from pages.shell.widgets.handlers import dropping_unused_handlers
from pages.shell.widgets.messages import caught


def show(page: StreamlitPage, pages: Mapping[str, StreamlitPage], greeting: dict[str, Any]) -> None:
    name = page.title.lower()
    jobs.note_connection()
    keeping.restore(greeting)
    change_view(page=name)
    scripts = st.container(key="address_bar")
    with scripts:
        keeping.listen()
    with dropping_unused_handlers(), jobs.progress_in(st.container(key="progress")):
        with st.sidebar:
            source_controls.upload()
        with st.container():
            is_ready = arrivals.take_in()
        with scripts:
            keeping.keep("before")
        # The destination stands until it is reached, as another rerun may overtake the switch.
        if (destination := session().destination) not in (None, name):
            st.switch_page(pages[destination])
        session().destination = None
        with st.sidebar:
            source_controls.samples()
        if is_ready and viewer.is_for(session().inputs.data):
            with caught():
                viewer.show(session().inputs.data)
        elif is_ready:
            # The page says what is wrong with the data, under the Undo button that puts it right.
            with st.sidebar, suppress(InputError):
                settings_controls.settings()
            with caught():
                show_open_dialog()
                page.run()
        with scripts:
            keeping.keep("after")
