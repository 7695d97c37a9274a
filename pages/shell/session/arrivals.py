"""New data, from a file, a sample or a link. It replaces what is loaded only once it has been read."""

from typing import TYPE_CHECKING

import streamlit as st

from mds_core.data.dataset import Dataset
from mds_core.errors import InputError, Question
from mds_core.project import Project
from mds_core.sharing import links
from pages.shell.compute import jobs, results
from pages.shell.panels import reading_controls
from pages.shell.session.adoption import adopt
from pages.shell.session.state import Upload, receive, session
from pages.shell.widgets.components import component
from pages.shell.widgets.messages import caught, literal

if TYPE_CHECKING:
    from mds_core.sharing.store import Store

SHARED = "Shared map"


def listen_for_links() -> None:
    # State, unlike an event, cannot be lost among the reruns with which a page starts.
    heard = component("address")(key="address", on_link_change=lambda: None).get("link")
    if heard and heard["stamp"] != session().last_link:
        session().last_link, session().fragment = heard["stamp"], str(heard["fragment"])


def take_in() -> bool:
    """Whether the page may be drawn: a question, or a link that does not open, stands in its place."""
    state = session()
    if state.fragment and not _follow_link():
        return False
    if (upload := state.incoming) is not None:
        try:
            jobs.CACHE.hold_uploads(state.id, state.upload_bytes)
            found = results.opened(upload, "incoming")
        except InputError as error:
            reading_controls.refusal(error, upload, receive, f"Keep {literal(state.inputs.upload.name)}")
            return not isinstance(error, Question)
        adopt(upload, found)
    with caught():
        jobs.CACHE.hold_uploads(state.id, state.upload_bytes)
    return True


def _follow_link() -> bool:
    state = session()
    try:
        link = links.parse(state.fragment)
        if link and link.purpose == "delete":
            _offer_deletion(link.value)
            return False
        if link:
            upload = Upload.of(SHARED, link.content if link.purpose == "map" else _store().get(link.value))
            adopt(upload, _shared_project(upload))
    except InputError as error:
        st.error(literal(str(error)), icon=":material/link_off:")
        st.button("Go on without it", on_click=_forget_link)
        return False
    _forget_link()
    return True


def _shared_project(upload: Upload) -> Project | Dataset:
    if not upload.is_project:
        raise InputError(links.CUT_OFF)
    return results.opened(upload, "incoming")


def _offer_deletion(secret: str) -> None:
    st.subheader("Delete a shared link")
    st.write("The link will stop working for everyone, and its data will be erased from this server.")
    if st.button("Delete the link", type="primary"):
        session().made_links = [made for made in session().made_links if made.secret != secret]
        if _store().delete(secret):
            st.success("The link has been deleted.")
        else:
            st.info("There is no such link: it has expired, or was deleted before.")
    st.button("Go to the dashboard", on_click=_forget_link)


def _store() -> "Store":
    from mds_core.sharing.store import Store  # Only a short link pays for importing SQLAlchemy.

    return Store()


def _forget_link() -> None:
    session().fragment = ""
