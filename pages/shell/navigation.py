"""The frame around every page."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import streamlit as st

from mds_core.view import PAGES
from pages.shell import arrivals, components, jobs, settings_controls, source_controls, warm_up
from pages.shell.controls import dropping_unused_handlers
from pages.shell.dialogs import show_open_dialog
from pages.shell.messages import caught
from pages.shell.state import change_view, session

_HERE = Path(__file__).parent
_ICONS = {
    "map": "scatter_plot",
    "data": "table",
    "steps": "function",
    "fit": "rule",
    "explain": "lightbulb",
    "compare": "compare_arrows",
}
_is_framed = ContextVar("is_framed", default=False)


def frame() -> None:
    """Each page calls this first. On a cold server, Streamlit runs a deep link's page without `app.py`."""
    if not _is_framed.get():
        run()
        st.stop()


def run() -> None:
    # A Material icon for the tab would be fetched from Google.
    st.set_page_config("MDS Explorer", "🧭", layout="wide")
    pages = {
        name: st.Page(
            _HERE.parent / f"{name}.py",
            title=name.title(),
            icon=f":material/{_ICONS[name]}:",
            url_path=name,
            default=name == "map",
        )
        for name in PAGES
    }
    page = st.navigation(list(pages.values()), position="top")
    if os.environ.get("MDS_LOGIN") and not st.user.get("is_logged_in"):
        st.button("Log in to MDS Explorer", on_click=st.login, type="primary")
        return
    name = page.title.lower()
    change_view(page=name)
    with st.container(key="plumbing"):
        st.html(_HERE / "style.css")
        arrivals.listen_for_links()
        components.load_plotly()
    with _framing(), dropping_unused_handlers(), jobs.progress_in(st.container(key="progress")):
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
    warm_up.start()


@contextmanager
def _framing() -> Iterator[None]:
    token = _is_framed.set(True)
    try:
        yield
    finally:
        _is_framed.reset(token)
