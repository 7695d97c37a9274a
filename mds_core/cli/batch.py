"""What `mds analyze` does once its flags are parsed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeGuard

from mds_core import export
from mds_core.analysis import Analysis, analyze
from mds_core.errors import InputError
from mds_core.project import Project
from mds_core.reading import read, read_annotations
from mds_core.sharing import files
from mds_core.support.parallel import Progress


@dataclass(frozen=True)
class Request:
    source: Path | bytes
    read_options: Mapping[str, Any]
    roles: Mapping[str, Any]
    excluded: Sequence[str]
    join: str | None
    join_sheet: str | None
    settings: Mapping[str, Any]
    color: str | None


def run(request: Request, progress: Progress) -> Project:
    """A saved project keeps its map unless the request changes its data or settings."""
    saved = None
    if _is_project(request.source):
        if request.read_options:
            raise InputError("A project holds data that has been read already, so the reading flags do not apply.")
        saved = files.load_project(request.source)
    data = saved.analysis.dataset if saved else read(request.source, **request.read_options)
    if request.roles:
        data = data.with_roles(request.roles)
    if request.excluded:
        data = data.excluding([*data.excluded, *request.excluded])
    if request.join or request.join_sheet:
        data = data.with_annotations(read_annotations(request.join or request.source, sheet=request.join_sheet))

    if saved is None:
        project = Project(analyze(data, progress=progress, **request.settings))
    elif data is saved.analysis.dataset and not request.settings:
        project = saved
    else:
        # What followed from the old metric or method must not bind a new one.
        follows: dict[str, dict[str, Any]] = {"metric": {"standardize": None}, "method": {"correction": "none"}}
        changes = {name: value for key in request.settings for name, value in follows.get(key, {}).items()}
        result = analyze(data, saved.analysis.settings, progress=progress, **{**changes, **request.settings})
        project = Project(result, saved.view.changed(orientation=None, zoom=None))
    if request.color:
        project.analysis.column(request.color)
        project = replace(project, view=project.view.changed(color=request.color, misfit=False, clusters=0))
    return project


def remarks(result: Analysis) -> list[str]:
    lines = [result.dataset.source.summary, *(f"Note: {note}" for note in result.notes)]
    if result.settings.method != "classical":
        lines.append(f"Stress-1 {result.stress1:.4f}; {export.starts_sentence(result)}")
    return [line for line in lines if line]


def coordinates(project: Project) -> bytes:
    return export.coordinates(project.analysis, project.view)


def write(project: Project, path: Path, source: Path | bytes) -> None:
    result, view = project.analysis, project.view
    match path.suffix.lower():
        case ".mds":
            content = files.pack(project)
        case ".xlsx":
            content = export.workbook(result, view)
        case ".html":
            content = export.report(project)
        case ".txt":
            content = (export.methods(result, view) + "\n").encode()
        case ".py":
            named = {"project_file": str(source)} if _is_project(source) else {}
            content = export.script(result, view, **named).encode()
        case _:
            content = coordinates(project)
    files.write_whole(path, content)


def _is_project(source: Path | bytes) -> TypeGuard[Path]:
    return isinstance(source, Path) and source.suffix.lower() == ".mds"
