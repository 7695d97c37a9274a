"""The Share dialog."""

import ipaddress
from datetime import timedelta
from urllib.parse import urlsplit

import streamlit as st

from mds_core.project import Project
from mds_core.sharing import links
from mds_core.sharing.files import pack
from mds_core.sharing.trimming import contents, trim
from pages.shell.compute import results
from pages.shell.panels.export_dialog import download_report, opted_in
from pages.shell.session import screen
from pages.shell.session.state import MadeLink, session
from pages.shell.widgets.components import copyable
from pages.shell.widgets.messages import literal

LIFETIMES = {
    "Never": None,
    "A day": timedelta(days=1),
    "A week": timedelta(weeks=1),
    "30 days": timedelta(days=30),
    "A year": timedelta(days=365),
}
# No map with more than these fits in a link, so a larger one is not packed to find out.
MOST_CARRIED_COORDINATES, MOST_CARRIED_CELLS = 2000, 200_000


def show() -> None:
    project = screen.as_shown(screen.project())
    what_goes_out = st.empty()
    also = opted_in(project, "share_also")
    trimmed = trim(project, also)
    what_goes_out.markdown(f"**What goes out:** {literal(contents(trimmed))} Nothing else of the file does.")
    address = urlsplit(st.context.url or "http://localhost:8501")
    base = address._replace(path=address.path or "/").geturl()
    if _is_local(base):
        st.warning(
            "MDS Explorer is running on your own computer, so colleagues cannot open its links. "
            "Send them the report instead: one file that opens anywhere."
        )
        download_report(project, also, type="primary")
    else:
        st.markdown(
            "**Who can open it:** anyone who has the link and can reach this server. They cannot change your map."
        )

    result = trimmed.analysis
    is_small = result.points.size <= MOST_CARRIED_COORDINATES and result.dataset.frame.size <= MOST_CARRIED_CELLS
    url = links.self_contained(pack(trimmed), base) if is_small else None
    if url and not st.toggle("Make a short link instead, which can expire or be deleted", key="share_short"):
        copyable(url, "link", "Copy link")
        st.caption("This link carries the data itself, and nothing is stored. It cannot be withdrawn once sent.")
    else:
        _short_link(trimmed, also, base)


def _short_link(trimmed: Project, also: tuple[str, ...], base: str) -> None:
    from mds_core.sharing.store import Store  # Only a short link pays for importing SQLAlchemy.

    state = session()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        lifetime = st.selectbox("Expires after", LIFETIMES, key="share_lifetime", width=200)
        identity = hash((state.recipe, also, lifetime))
        is_made = any(made.shows == identity for made in state.made_links)
        is_asked = st.button("Create link", type="primary", disabled=is_made)
    if is_asked and not is_made:
        content = results.on_click(trimmed.analysis, lambda: pack(trimmed))()
        receipt = Store().put(content, LIFETIMES[lifetime])
        title = f"{state.inputs.data.name}, {state.view.page} page. Expires after: {lifetime.lower()}."
        state.made_links.append(MadeLink(identity, title, receipt.token, receipt.secret))
    for made in state.made_links:
        if made.shows == identity:
            _show_link(made, base)
    if not (is_made or is_asked):
        st.caption("A short link stores the data on this server. Nothing is stored until you create it.")
    if others := [made for made in state.made_links if made.shows != identity]:
        with st.expander("Your earlier short links, which still work"):
            for made in others:
                st.markdown(literal(made.title))
                _show_link(made, base)


def _show_link(made: MadeLink, base: str) -> None:
    copyable(links.Link("stored", made.token).url(base), "link", "Copy link")
    st.caption("Keep this second link to yourself: it deletes the first. It cannot be looked up later.")
    copyable(links.Link("delete", made.secret).url(base), "link")


def _is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified
