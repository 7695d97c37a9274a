"""The short links that a visitor has made. Their browser remembers them, since the store cannot list anyone's."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

import msgspec
import streamlit as st

from pages.shell.session.state import session
from pages.shell.widgets.components import component

if TYPE_CHECKING:
    from mds_core.sharing.store import Store


@dataclass(frozen=True)
class MadeLink:
    """A short link, as its maker's browser keeps it."""

    token: str
    secret: str
    title: str
    is_view_only: bool
    shows: str
    """A digest of the choices that it was made or last updated with."""
    changed: float
    expires: float | None
    """Like `changed`, in seconds since 1970."""


@dataclass(frozen=True)
class Browser:
    """What the browser says of itself."""

    base: str
    """The address that links start with. Streamlit's own is wrong under some base paths, and in a frame."""
    links: list[MadeLink] | None
    """`None` if it cannot keep any."""


def ask_browser() -> Browser | None:
    """Hand the browser this session's changes, and hear what it holds. `None` until it has answered."""
    if st.context.url is None:  # There is no browser.
        return Browser("http://localhost:8501/", [])
    data = {
        "changes": msgspec.to_builtins(_changes()),
        "heard": st.session_state.get("made_links", {}).get("answer"),
        "page": session().view.page,
        "basePath": st.get_option("server.baseUrlPath").strip("/"),
    }
    if (answer := component("made_links")(key="made_links", data=data, on_answer_change=bool).get("answer")) is None:
        return None
    try:
        return msgspec.json.decode(answer, type=Browser)
    except msgspec.ValidationError:
        return Browser(msgspec.json.decode(answer)["base"], None)


def known(browser: Browser) -> list[MadeLink]:
    """The latest first."""
    links = {link.secret: link for link in browser.links or ()} | _changes()
    return sorted(filter(None, links.values()), key=lambda link: -link.changed)


@contextmanager
def changing() -> Iterator[dict[str, MadeLink | None]]:
    """The links by their secrets, to note a change in as soon as the store has made it. The page is then drawn anew.

    They are fetched beforehand, since any call into Streamlit may end the run and lose a secret.
    """
    yield _changes()
    st.rerun()


def withdraw(secret: str) -> None:
    """A link is forgotten only once the store has let go of it."""
    with changing() as changes:
        store().delete(secret)
        changes[secret] = None


def is_withdrawn(secret: str) -> bool:
    """By this session."""
    return secret in _changes() and _changes()[secret] is None


def store() -> "Store":
    from mds_core.sharing.store import Store  # Only a short link pays for importing SQLAlchemy.

    return Store()


def _changes() -> dict[str, MadeLink | None]:
    found: dict[str, MadeLink | None] = st.session_state.setdefault("link_changes", {})
    return found
