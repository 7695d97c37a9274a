"""What surrounds every page: the sidebar, arriving data and dialogs."""

from collections.abc import Mapping

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from pages.shell.compute import jobs
from pages.shell.frame.dialogs import show_open_dialog
from pages.shell.panels import settings_controls, source_controls
from pages.shell.session import arrivals
from pages.shell.session.state import change_view, session
from pages.shell.widgets.handlers import dropping_unused_handlers
from pages.shell.widgets.messages import caught


def show(page: StreamlitPage, pages: Mapping[str, StreamlitPage]) -> None:
    name = page.title.lower()
    change_view(page=name)
    with st.container(key="address_bar"):
        arrivals.listen_for_links()
    with dropping_unused_handlers(), jobs.progress_in(st.container(key="progress")):
        with st.sidebar:
            source_controls.upload()
        with st.container():
            is_ready = arrivals.take_in()
        if session().view.page != name:
            st.switch_page(pages[session().view.page])
        with st.sidebar:
            source_controls.samples()
        if is_ready:
            with caught():
                with st.sidebar:
                    settings_controls.settings()
                show_open_dialog()
                page.run()
