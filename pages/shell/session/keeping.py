"""The browser's copy of the work, which outlives a reload, a lost connection and the server. See static/keeper/."""

import base64
import os
import zlib
from dataclasses import dataclass, replace
from itertools import accumulate, count, takewhile
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import streamlit as st

from mds_core.recipe import File
from pages.shell.session.files import sample_of
from pages.shell.session.history import History
from pages.shell.session.state import Arrival, session
from pages.shell.widgets.components import component

Item = TypeVar("Item")
# The copy is sent after every change, so only this much of the past, the future and the shelf goes with it.
MOST_HISTORY_BYTES = 100_000
MOST_WORK_BYTES = 2**27
_VERSIONS = count()


@dataclass(frozen=True)
class Work:
    """All that a tab keeps beside its files."""

    history: History
    links: dict[str, str]


def restore(answer: dict[str, Any]) -> None:
    """Take in what the browser said to a new session. With no work there, start on the host's file, if it has one."""
    if session().is_restored:
        return
    work, hosted = _decoded(answer.pop("work", None)), None
    if (path := os.environ.get("MDS_OPEN")) and Path(path).is_file():
        hosted = session().files.add(Path(path).name, Path(path).read_bytes())
    state = session()
    if work:
        state.history, state.files.links = work.history, work.links
    elif hosted:
        state.incoming = Arrival(hosted, is_new=True)
    state.is_restored = True
    _hear(answer.get("link"))


def listen() -> None:
    """For a link in the address bar. The script also reruns the page when the websocket has reconnected."""
    # State, unlike an event, cannot be lost among reruns.
    heard = component("keeper")(key="address", data={"listen": True}, on_link_change=bool, on_woke_change=bool)
    _hear(heard.get("link"))


def keep(slot: str) -> None:
    """Give the browser the work as it now stands. A run does so before its long waits, and again at its end."""
    state = session()
    kept = st.session_state.get("kept")
    if kept is None or kept[0] is not state.history:
        kept = st.session_state["kept"] = state.history, _for_browser(state.history)
    heard = 0 if state.fragment else state.last_link
    component("keeper")(key=f"keep_{slot}", data={**kept[1], "heard": heard})


def ask_for(files: list[File], uploader: str) -> set[str]:
    """Have the browser put these files into the uploader of that key. Returns the digests of those that it lacks."""
    wanted = {file.digest: file.name for file in files}
    data = {"wanted": wanted, "uploader": uploader, "visit": session().id}
    return set(component("keeper")(key=f"ask_{uploader}", data=data, on_lacking_change=bool).get("lacking") or ())


def _hear(link: Any) -> None:
    state = session()
    if link and link["stamp"] > state.last_link:
        state.last_link, state.fragment = link["stamp"], str(link["fragment"])


def _for_browser(history: History) -> dict[str, Any]:
    files = session().files
    history = replace(history, past=_few(history.past), future=_few(history.future), shelf=_few(history.shelf))
    digests = dict.fromkeys(file.digest for file in history.files if not sample_of(file))
    links = {digest: fragment for digest, fragment in files.links.items() if digest in digests}
    own = [digest for digest in digests if digest not in links]
    in_use = {file.digest for file in history.recipe.files}
    return {
        "version": [session().id, next(_VERSIONS)],
        "work": base64.b64encode(zlib.compress(msgspec.json.encode(Work(history, links)), 1)).decode(),
        # The browser has seen each upload, and knows it again by its size.
        "files": [
            {"digest": each, "size": len(files.contents.get(each, b"")), "isInUse": each in in_use} for each in own
        ],
        "link": links.get(history.recipe.inputs.data.digest),
    }


def _few(items: tuple[Item, ...]) -> tuple[Item, ...]:
    sizes = accumulate(len(msgspec.json.encode(item)) for item in items)
    return items[: sum(1 for _ in takewhile(lambda size: size <= MOST_HISTORY_BYTES, sizes))]


def _decoded(text: str | None) -> Work | None:
    if not text:
        return None
    try:
        return msgspec.json.decode(zlib.decompressobj().decompress(base64.b64decode(text), MOST_WORK_BYTES), type=Work)
    except (msgspec.DecodeError, zlib.error, ValueError, TypeError):
        st.toast("The work that this tab held could not be read back, so it starts afresh.", duration="long")
        return None
