"""What a link in the address bar does: it opens a shared map, or offers to withdraw one."""

import streamlit as st

from mds_core.errors import InputError
from mds_core.recipe import File
from mds_core.sharing import links
from pages.shell.panels import made_links, withdrawal
from pages.shell.session.adoption import adopt
from pages.shell.session.state import Arrival, session
from pages.shell.widgets.messages import literal

SHARED = "Shared map"


def follow_link() -> bool:
    """Whether the page may be drawn."""
    fragment = session().fragment
    try:
        link = links.parse(fragment)
        if link and link.purpose == "delete":
            withdrawal.show(link.value)
            st.button("Go to the dashboard", on_click=_forget_link)
            return False
        if link:
            adopt(Arrival(_file_of(fragment)))
    except InputError as error:
        _refuse(error, "link")
        st.button("Go on without it", on_click=_forget_link)
        return False
    _forget_link()
    return True


def fetch_again(file: File) -> None:
    """A file that came by link is kept as that link. If the maker has updated it, the new map is opened."""
    try:
        fetched = _file_of(session().files.links[file.digest])
        if fetched.digest != file.digest and file.digest == session().inputs.data.digest:
            before = session().history
            adopt(Arrival(fetched))
            state = session()
            state.history = before.superseded(state.history.present)
            state.notice = state.inputs, "The maker of this link has updated it, so this is the new map."
    except InputError as error:
        _refuse(error, file.digest)


def _file_of(fragment: str) -> File:
    link = links.parse(fragment)
    content = b"" if link is None else link.content if link.purpose == "map" else made_links.store().get(link.value)
    files = session().files
    file = files.add(SHARED, content)
    if not files.is_project(file):
        raise InputError(links.CUT_OFF)
    files.links[file.digest] = fragment
    return file


def _refuse(error: InputError, key: str) -> None:
    st.error(literal(str(error)), icon=":material/link_off:")
    if isinstance(error, links.Outage):
        st.button("Try again", f"retry_{key}", type="primary")


def _forget_link() -> None:
    session().fragment = ""
