"""What a link in the address bar does: it opens a shared map, or offers to delete one."""

from typing import TYPE_CHECKING

import streamlit as st

from mds_core.errors import InputError
from mds_core.recipe import File
from mds_core.sharing import links
from pages.shell.session.adoption import adopt
from pages.shell.session.state import Arrival, session
from pages.shell.widgets.messages import caught, literal

if TYPE_CHECKING:
    from mds_core.sharing.store import Store

SHARED = "Shared map"


def follow_link() -> bool:
    """Whether the page may be drawn."""
    fragment = session().fragment
    try:
        link = links.parse(fragment)
        if link and link.purpose == "delete":
            _offer_deletion(link.value)
            return False
        if link:
            adopt(Arrival(_file_of(fragment)))
    except InputError as error:
        st.error(literal(str(error)), icon=":material/link_off:")
        st.button("Go on without it", on_click=_forget_link)
        return False
    _forget_link()
    return True


def fetch_again(file: File) -> None:
    """A file that came by link is kept as that link. If the maker has updated it, the new map is opened."""
    with caught():
        fetched = _file_of(session().files.links[file.digest])
        if fetched.digest != file.digest and file == session().inputs.data:
            adopt(Arrival(fetched))


def _file_of(fragment: str) -> File:
    link = links.parse(fragment)
    content = b"" if link is None else link.content if link.purpose == "map" else _store().get(link.value)
    files = session().files
    file = files.add(SHARED, content)
    if not files.is_project(file):
        raise InputError(links.CUT_OFF)
    files.links[file.digest] = fragment
    return file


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
