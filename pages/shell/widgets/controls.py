"""Widgets that show the session's values, rather than keep values of their own that a page change would lose."""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

import pandas as pd
import streamlit as st

from pages.shell.session.state import Upload, change_view, session
from pages.shell.widgets.handlers import handler

MOST_LISTED, MOST_MATCHES = 10_000, 200
_GENERATIONS = count()


def bound(
    widget: Callable[..., Any], label: str, key: str, value: Any, change: Callable[[Any], object], /, **more: Any
) -> None:
    # A rerun that the browser sent before it heard of a new value carries the old one, which would pass for the
    # visitor's choice. So a value that changes from this side gets a new widget.
    name, keys = key, session().widget_keys
    if st.session_state.get(key := keys.get(name, name), value) != value:
        key = keys[name] = f"{name}--{next(_GENERATIONS)}"
    st.session_state[key] = value
    widget(label, key=key, on_change=handler(key, lambda: change(st.session_state[key])), **more)


def view_control(widget: Callable[..., Any], label: str, name: str, **more: Any) -> None:
    bound(
        widget, label, f"view_{name}", getattr(session().view, name), lambda value: change_view(**{name: value}), **more
    )


def button(label: str, act: Callable[[], object], key: str | None = None, **more: Any) -> None:
    """For an action that holds a result or an upload."""
    st.button(label, key, on_click=handler(f"button {key or label}", act), **more)


def uploader(label: str, key: str, receive: Callable[[Upload | None], object], **more: Any) -> None:
    def changed() -> None:
        file = st.session_state[key]
        receive(Upload.of(file.name, file.getvalue()) if file else None)

    st.file_uploader(label, key=key, on_change=handler(key, changed), **more)


def object_picker(
    label: str, key: str, labels: "pd.Index[Any]", value: str | None, pick: Callable[[str | None], object], **more: Any
) -> None:
    """A searchable list. A browser cannot hold a million labels, so there the server searches for what is typed."""
    labels, matches_key = labels.astype(str), f"{key}_matches"
    picker = partial(bound, st.selectbox, label, key, value, index=None, **more)
    if len(labels) <= MOST_LISTED:
        picker(pick, options=labels.tolist(), placeholder="Type a label")
        return

    def search(typed: str | None) -> None:
        if typed is None or (labels == typed).any():
            pick(typed)
            return
        found = labels[labels.str.contains(typed, case=False, regex=False)]
        st.session_state[matches_key] = found[:MOST_MATCHES].tolist()
        if len(found) == 1:
            pick(found[0])
        else:
            st.toast(f"{len(found):,} labels match. Open the list to choose." if len(found) else "No label matches.")

    options = list(dict.fromkeys([*([value] if value else []), *st.session_state.get(matches_key, [])]))
    picker(search, options=options, accept_new_options=True, placeholder="Type, then Enter")
