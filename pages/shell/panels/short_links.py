"""The part of the Share dialog that makes, updates and withdraws short links."""

import time
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import streamlit as st

from mds_core.errors import InputError
from mds_core.sharing.files import pack
from mds_core.sharing.links import Link, Outage
from pages.shell.compute import results
from pages.shell.panels import made_links
from pages.shell.panels.made_links import Browser, MadeLink
from pages.shell.panels.outgoing import Outgoing
from pages.shell.session.state import session
from pages.shell.widgets.components import copyable
from pages.shell.widgets.messages import literal

LIFETIMES = {
    "Never": None,
    "A day": timedelta(days=1),
    "A week": timedelta(weeks=1),
    "30 days": timedelta(days=30),
    "A year": timedelta(days=365),
}


def show(sending: Outgoing, shows: str, browser: Browser, may_create: bool) -> None:
    """`shows` is a digest of the choices on screen. A link that was made with the same ones is the current link."""
    links, current = _living(made_links.known(browser)), None
    try:
        if may_create:
            current = next((link for link in links if link.shows == shows), None)
            if current:
                _show_current(current, browser)
            else:
                _offer_new(sending, shows)
        if others := [link for link in links if link is not current]:
            with st.expander(f"Your short links ({len(others)})", key="made_links_open", on_change="rerun"):
                for link in others:
                    _show_earlier(link, sending, shows, browser.base)
                _offer_to_forget(others)
    except Outage as outage:
        st.error(
            literal(f"{outage} Nothing was changed. Press the button again to retry."), icon=":material/cloud_off:"
        )


def _living(links: list[MadeLink]) -> list[MadeLink]:
    """Without those that were withdrawn elsewhere. In an outage, any of them may still work."""
    if links:
        with suppress(InputError):
            tokens = made_links.store().living([link.token for link in links])
            return [link for link in links if link.token in tokens]
    return links


def _offer_new(sending: Outgoing, shows: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        lifetime = LIFETIMES[st.selectbox("Expires after", LIFETIMES, key="share_lifetime", width=200)]
        is_asked = st.button("Create link", type="primary")
    st.caption("A short link stores the map on this server. Nothing is stored until you create it.")
    if is_asked:
        title, content, now = _title(sending), _content(sending), time.time()
        expires = None if lifetime is None else now + lifetime.total_seconds()
        with made_links.changing() as changes:
            receipt = made_links.store().put(content, lifetime)
            changes[receipt.secret] = MadeLink(
                receipt.token, receipt.secret, title, sending.view_only, shows, now, expires
            )


def _show_current(link: MadeLink, browser: Browser) -> None:
    copyable(Link("stored", link.token).url(browser.base), "link", "Copy link")
    with st.container(horizontal=True, vertical_alignment="center"):
        kept = (
            "This browser cannot remember it." if browser.links is None else "This browser remembers it, under Share."
        )
        st.caption(f"{_expiry(link)}. {kept}")
        _offer_withdrawal(link)
    st.caption("Keep this second link to yourself: it withdraws the first from any browser.")
    copyable(Link("delete", link.secret).url(browser.base), "link")


def _show_earlier(link: MadeLink, sending: Outgoing, shows: str, base: str) -> None:
    kind = "view only" if link.is_view_only else "editable copy"
    with st.container(gap="xxsmall"):
        st.markdown(f"{literal(link.title)} :gray[({kind}, {_day(link.changed)}. {_expiry(link)})]")
        copyable(Link("stored", link.token).url(base), "link", "Copy link")
        with st.container(horizontal=True):
            # Those who were given a picture must not get the data by a slip.
            is_same_kind = link.is_view_only == sending.view_only
            is_asked = st.button(
                "Update to this map",
                f"update_{link.token}",
                type="tertiary",
                icon=":material/sync:",
                disabled=link.shows == shows or not is_same_kind,
                help="Everyone who has the link will see the map on screen."
                if is_same_kind
                else f"Choose {kind} first.",
            )
            _offer_withdrawal(link)
    if is_asked:
        updated, content = replace(link, title=_title(sending), shows=shows, changed=time.time()), _content(sending)
        with made_links.changing() as changes:
            if not made_links.store().update(link.secret, content):
                raise InputError("That link has expired or was withdrawn, so it cannot be updated.")
            changes[link.secret] = updated
            st.toast("The link now opens this map.")


def _offer_withdrawal(link: MadeLink) -> None:
    if st.button("Withdraw", f"withdraw_{link.token}", type="tertiary", icon=":material/link_off:"):
        made_links.withdraw(link.secret)


def _offer_to_forget(links: list[MadeLink]) -> None:
    about = "For a shared computer. The links go on working, and only their secret links can then withdraw them."
    if st.button("Forget them in this browser", type="tertiary", help=about):
        with made_links.changing() as changes:
            changes |= dict.fromkeys(link.secret for link in links)


def _content(sending: Outgoing) -> bytes:
    trimmed = sending.trimmed(results.cached)
    return results.on_click(sending.project.analysis, lambda: pack(trimmed))()


def _title(sending: Outgoing) -> str:
    return sending.project.view.title or session().inputs.data.name


def _expiry(link: MadeLink) -> str:
    return "It never expires" if link.expires is None else f"It expires on {_day(link.expires)}"


def _day(seconds: float) -> str:
    day = datetime.fromtimestamp(seconds, UTC) - timedelta(minutes=st.context.timezone_offset or 0)
    return f"{day.day} {day:%B %Y}"
