"""Every call from a page into the core, through the one cache."""

import asyncio
import inspect
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import asdict, replace
from typing import Any

import pandas as pd
import streamlit as st
from streamlit import runtime
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mds_core.analysis import Analysis, resolve, solve
from mds_core.dataset import Dataset
from mds_core.parallel import Progress
from mds_core.project import Project
from mds_core.reading import Peek, peek, read, read_annotations
from mds_core.sharing.files import unpack
from mds_core.space import Space, measure
from pages.shell import costs
from pages.shell.cache import Cache, Cancelled, Cost, Key, weight
from pages.shell.memory import MB, limit_allocator_slack
from pages.shell.state import Inputs, Session, Upload, session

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


def _get(
    purpose: str,
    key: Key,
    work: Callable[[Progress], Any],
    cost: Callable[[], Cost] = Cost,
    weigh: Callable[[Any], int] | None = None,
) -> Any:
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


def opened(upload: Upload, purpose: str = "") -> Dataset | Project:
    """`purpose` tells apart the files that a visitor needs at one time."""

    def work(progress: Progress) -> Dataset | Project:
        progress(0, "Reading the file")
        if upload.is_project:
            return unpack(upload.content, progress)
        name = f"{upload.sample}.csv" if upload.sample else upload.name
        return read(upload.content, name=name, **asdict(upload.options))

    def weigh(found: Dataset | Project) -> int:
        if isinstance(found, Dataset):
            return found.nbytes
        return found.analysis.dataset.nbytes + weight(
            [found.analysis.space, found.analysis.solution, found.comparison, found.placed]
        )

    found: Dataset | Project = _get(
        f"{purpose} file", (upload,), work, lambda: costs.of_reading(upload, CACHE.budget), weigh
    )
    return found


def raw_cells(upload: Upload) -> Peek:
    found: Peek = _get(
        "peek",
        (("peek", upload),),
        lambda _: peek(upload.content, **asdict(upload.options)),
        lambda: costs.of_reading(upload, CACHE.budget),
    )
    return found


def rows_of(upload: Upload, purpose: str) -> pd.DataFrame:
    """A file of annotations or of new rows."""
    found: pd.DataFrame = _get(
        purpose,
        (("rows", upload),),
        lambda _: read_annotations(upload.content, **asdict(upload.options)),
        lambda: costs.of_reading(upload, CACHE.budget),
    )
    return found


def _data_key(inputs: Inputs) -> Key:
    return inputs.upload, (inputs.roles, inputs.excluded, inputs.annotations)


def dataset(inputs: Inputs, purpose: str = "") -> Dataset:
    """With the visitor's roles, exclusions and annotations."""
    found = opened(inputs.upload, purpose)
    as_read = found.analysis.dataset if isinstance(found, Project) else found
    if not inputs.roles and inputs.excluded == as_read.excluded and inputs.annotations is None:
        return as_read
    annotations = rows_of(inputs.annotations, f"{purpose} annotations") if inputs.annotations else None

    def work(_: Progress) -> Dataset:
        edited = as_read.with_roles(dict(inputs.roles)).excluding(inputs.excluded)
        return edited if annotations is None else edited.with_annotations(annotations)

    edited: Dataset = _get(f"{purpose} data", _data_key(inputs), work, weigh=lambda data: weight(data.joined))
    return edited


def has_negatives(inputs: Inputs) -> bool:
    data = dataset(inputs)

    def work(_: Progress) -> bool:
        numbers = data.included().frame[data.numeric_variables].select_dtypes("number")
        return bool((numbers.to_numpy() < 0).any())

    return bool(_get("negatives", (*_data_key(inputs), "negatives"), work))


def saved(inputs: Inputs, purpose: str = "") -> Project | None:
    """The opened project, for as long as its map still answers to the inputs."""
    found = opened(inputs.upload, purpose)
    if not isinstance(found, Project) or inputs.roles or inputs.excluded != found.analysis.dataset.excluded:
        return None
    return found if inputs.settings == found.analysis.settings else None


def space(inputs: Inputs, purpose: str = "") -> Space:
    data, project = dataset(inputs, purpose), saved(inputs, purpose)
    if project and project.analysis.dataset is data:
        return project.analysis.space
    settings = inputs.settings.for_distances

    def weigh(found: Space) -> int:
        is_view_of_data = data.kind == "dissimilarity"
        return found.nbytes * (not is_view_of_data) + found.dataset.nbytes * (found.dataset is not data)

    found: Space = _get(
        f"{purpose} distances",
        (*_data_key(inputs), settings),
        lambda progress: measure(data, settings, progress),
        lambda: costs.of_measuring(data, settings),
        weigh,
    )
    return found


def _analysis_key(inputs: Inputs) -> Key:
    return *_data_key(inputs), inputs.settings.for_distances, inputs.settings


def analysis(inputs: Inputs, purpose: str = "") -> Analysis:
    data, measured, project = dataset(inputs, purpose), space(inputs, purpose), saved(inputs, purpose)
    if project:
        return (
            project.analysis
            if project.analysis.dataset is data
            else replace(project.analysis, dataset=data, space=measured)
        )
    settings = resolve(measured, inputs.settings)
    found: Analysis = _get(
        f"{purpose} fit",
        _analysis_key(inputs),
        lambda progress: solve(data, measured, settings, progress),
        lambda: costs.of_solving(measured, settings),
        lambda result: weight(result.solution),
    )
    return found


def recall(function: Callable[..., Any], result: Analysis, *arguments: Any) -> Any:
    """`function(result, *arguments)` for the analysis on screen. A function that reports progress counts as heavy."""
    return derived(
        function.__name__, arguments, result, lambda **progress: function(result, *arguments, **progress), function
    )


def derived(
    name: str, arguments: Any, result: Analysis, work: Callable[..., Any], signature: Callable[..., Any] | None = None
) -> Any:
    """The same, for work whose `arguments` only identify it."""
    is_heavy = "progress" in inspect.signature(signature or work).parameters
    return _get(
        name,
        (*_analysis_key(session().inputs), (name, arguments)),
        lambda progress: work(progress=progress) if is_heavy else work(),
        lambda: costs.of_insight(result) if is_heavy else Cost(),
    )


def on_click(result: Analysis, build: Callable[[], bytes]) -> Callable[[], bytes]:
    """A download's maker. It runs outside the page, so it takes along what it needs to wait its turn."""
    visitor, key = session().id, _analysis_key(session().inputs)

    def download() -> bytes:
        job = CACHE.request(
            visitor, f"download {id(build)}", (*key, object()), lambda _: build(), lambda: costs.of_insight(result)
        )
        job.done.wait()
        try:
            content: bytes = job.result()
            return content
        finally:
            job.value, job.nbytes = None, 0

    return download
