"""Every call from a page into the core, through the one cache."""

import inspect
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

import pandas as pd

from mds_core.analysis import Analysis, resolve, solve
from mds_core.data.dataset import Dataset
from mds_core.distance.space import Space, measure
from mds_core.project import Project
from mds_core.reading import Peek, peek, read, read_annotations
from mds_core.sharing.files import unpack
from mds_core.support.parallel import Progress
from pages.shell.compute import costs, jobs
from pages.shell.compute.cache import Cost, Key, weight
from pages.shell.session.state import Inputs, Upload, session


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

    found: Dataset | Project = jobs.get(f"{purpose} file", (upload,), work, lambda: costs.of_reading(upload), weigh)
    return found


def raw_cells(upload: Upload) -> Peek:
    found: Peek = jobs.get(
        "peek",
        (("peek", upload),),
        lambda _: peek(upload.content, **asdict(upload.options)),
        lambda: costs.of_reading(upload),
    )
    return found


def rows_of(upload: Upload, purpose: str) -> pd.DataFrame:
    """A file of annotations or of new rows."""
    found: pd.DataFrame = jobs.get(
        purpose,
        (("rows", upload),),
        lambda _: read_annotations(upload.content, **asdict(upload.options)),
        lambda: costs.of_reading(upload),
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

    edited: Dataset = jobs.get(f"{purpose} data", _data_key(inputs), work, weigh=lambda data: weight(data.joined))
    return edited


def has_negatives(inputs: Inputs) -> bool:
    data = dataset(inputs)

    def work(_: Progress) -> bool:
        numbers = data.included().frame[data.numeric_variables].select_dtypes("number")
        return bool((numbers.to_numpy() < 0).any())

    return bool(jobs.get("negatives", (*_data_key(inputs), "negatives"), work))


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

    found: Space = jobs.get(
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
    found: Analysis = jobs.get(
        f"{purpose} fit",
        _analysis_key(inputs),
        lambda progress: solve(data, measured, settings, progress),
        lambda: costs.of_solving(measured, settings),
        lambda result: weight(result.solution),
    )
    return found


def cached(function: Callable[..., Any], result: Analysis, *arguments: Any) -> Any:
    """`function(result, *arguments)` for the analysis on screen. A function that reports progress counts as heavy."""
    return derived(
        function.__name__, arguments, result, lambda **progress: function(result, *arguments, **progress), function
    )


def derived(
    name: str, arguments: Any, result: Analysis, work: Callable[..., Any], signature: Callable[..., Any] | None = None
) -> Any:
    """The same, for work whose `arguments` only identify it."""
    is_heavy = "progress" in inspect.signature(signature or work).parameters
    return jobs.get(
        name,
        (*_analysis_key(session().inputs), (name, arguments)),
        lambda progress: work(progress=progress) if is_heavy else work(),
        lambda: costs.of_insight(result) if is_heavy else Cost(),
    )


def on_click(result: Analysis, build: Callable[[], bytes]) -> Callable[[], bytes]:
    """A download's maker. It runs outside the page, so it takes along what it needs to wait its turn."""
    visitor, key = session().id, _analysis_key(session().inputs)

    def download() -> bytes:
        job = jobs.CACHE.request(
            visitor, f"download {id(build)}", (*key, object()), lambda _: build(), lambda: costs.of_insight(result)
        )
        job.done.wait()
        try:
            content: bytes = job.result()
            return content
        finally:
            job.value, job.nbytes = None, 0

    return download
