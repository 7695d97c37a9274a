"""The server's one cache, as a page sees it: waiting for a job, and letting go when the visitor leaves."""

import asyncio
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mds_core.support.parallel import Progress
from pages.shell.compute.cache import Cache, Cancelled, Cost, Key
from pages.shell.compute.memory import MB, limit_allocator_slack
from pages.shell.session.state import Session, session

# What Python, the libraries and the allocator's slack take before any data.
FIXED_MB = 600
CACHE = Cache(max(int(os.environ.get("MDS_MEMORY_MB") or 4096) - FIXED_MB, 100) * MB)
limit_allocator_slack()

_progress_slot: ContextVar[DeltaGenerator] = ContextVar("progress_slot")


@contextmanager
def progress_in(container: DeltaGenerator) -> Iterator[None]:
    """Waits show in one fixed place: a bar that came and went would shift the charts, and so redraw them."""
    token = _progress_slot.set(container.empty())
    try:
        yield
    finally:
        _progress_slot.reset(token)


def _left(visit: tuple[Session, str]) -> None:
    """Runs on the server's event loop, when a browser disconnects."""
    state, streamlit_id = visit
    state.handlers.clear()
    CACHE.leave(state.id)

    def close() -> None:
        if not runtime.get_instance().is_active_session(streamlit_id):
            runtime.get_instance().close_session(streamlit_id)
            CACHE.release_uploads(state.id)

    # Left to itself, Streamlit keeps a departed visitor's uploads until the next one departs.
    with suppress(RuntimeError):
        asyncio.get_running_loop().call_later(st.get_option("server.disconnectedSessionTTL") - 5, close)


@st.cache_resource(scope="session", on_release=_left, show_spinner=False)
def _visit() -> tuple[Session, str]:
    context = get_script_run_ctx()
    return session(), context.session_id if context else ""


def get(
    purpose: str,
    key: Key,
    work: Callable[[Progress], Any],
    cost: Callable[[], Cost] = Cost,
    weigh: Callable[[Any], int] | None = None,
) -> Any:
    """The result of `work`, from the cache or after a wait with a progress bar."""
    _visit()
    job = CACHE.request(session().id, purpose, key, work, cost, weigh)
    if not job.done.wait(0.4):
        # Each call into Streamlit is also where a click can end this run. The job goes on regardless.
        while not job.done.is_set():
            doing = "Waiting for other work on this server to finish" if job.is_queued else job.doing
            _progress_slot.get().progress(min(max(job.share, 0.0), 1.0), f"{doing}…")
            job.done.wait(0.2)
        _progress_slot.get().empty()
    if isinstance(job.error, Cancelled):
        st.stop()
    return job.result()
