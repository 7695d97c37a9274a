"""A new session's first question to the browser: what does this tab hold? It imports nothing heavy."""

import secrets
from typing import Any

import streamlit as st

from pages.shell.widgets.components import component


def answer() -> dict[str, Any] | None:
    """The tab's `work` and `link`, once the browser has said. Nothing may be drawn before: it would be the sample."""
    if "answer" not in st.session_state:
        if st.context.url is None:  # There is no browser.
            return {}
        # After a restart, the browser sends its answer to the last session again.
        visit = st.session_state.setdefault("visit", secrets.token_hex(8))
        heard = component("keeper")(key="greeting", data={"ask": visit}, on_answer_change=lambda: None).get("answer")
        if not (isinstance(heard, dict) and heard.get("visit") == visit):
            return None
        st.session_state["answer"] = heard
    found: dict[str, Any] = st.session_state["answer"]
    return found
