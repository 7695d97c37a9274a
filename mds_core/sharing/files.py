"""The saved format, which serves `.mds` files and links alike. docs/sharing.md describes it."""

import os
import zipfile
import zlib
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from mds_core.analysis import Analysis, axis_names
from mds_core.distance.space import measure
from mds_core.errors import InputError
from mds_core.insight.comparison import Comparison
from mds_core.project import Project, as_project
from mds_core.settings import MAX_DIMENSIONS, Settings
from mds_core.sharing import datasets
from mds_core.sharing.archive import MOST_BYTES, Reader, Writer
from mds_core.solvers.solution import Solution
from mds_core.support.arrays import Floats
from mds_core.support.parallel import Progress, silent
from mds_core.view import View

VERSION = 1
_DAMAGE = (
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    ArithmeticError,
    RuntimeError,
    EOFError,
    OSError,
    zipfile.BadZipFile,
    zlib.error,
)


def save(result: Analysis | Project, target: str | os.PathLike[str] | IO[bytes], view: View | None = None) -> None:
    """Write a project file. It holds the whole dataset; `trim` first, to hold only what a link would."""
    content = pack(as_project(result, view))
    if isinstance(target, str | os.PathLike):
        write_whole(Path(target), content)
    else:
        target.write(content)


def load(source: str | os.PathLike[str] | IO[bytes]) -> Analysis:
    """The saved analysis, with the coordinates as they were saved."""
    return load_project(source).analysis


def load_project(source: str | os.PathLike[str] | IO[bytes]) -> Project:
    """The saved analysis with its view."""
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).open("rb") as file:
                return load_project(file)
        except OSError as error:
            raise InputError(f"Cannot open '{source}': {error.strerror}.") from error
    most, chunks = sum(MOST_BYTES.values()), []
    while chunk := source.read(2**24):
        chunks.append(chunk)
        if sum(map(len, chunks)) > most:
            raise InputError(f"The file is too large to be a project: the limit is {most / 2**20:,.0f} MB.")
    return unpack(b"".join(chunks))


def write_whole(path: Path, content: bytes) -> None:
    """A failed write leaves an older file of that name as it was."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from error


def pack(project: Project) -> bytes:
    result, solution, writer = project.analysis, project.analysis.solution, Writer()
    writer.text(pd.Index(project.view.selection, dtype=str))
    manifest = {
        "version": VERSION,
        "settings": asdict(result.settings),
        "view": {**vars(project.view), "selection": len(project.view.selection)},
        "dataset": datasets.write(result.dataset, writer),
        "map": {
            "shape": result.points.shape,
            "eigenvalues": None if solution.eigenvalues is None else solution.eigenvalues.tolist(),
            "landmarks": None if solution.landmarks is None else solution.landmarks.tolist(),
            "notes": solution.notes,
            **{name: kind(getattr(solution, name)) for name, kind in _SOLUTION_SCALARS.items()},
        },
    }
    writer.numbers(result.points)
    if (comparison := project.comparison) is not None:
        manifest["comparison"] = {
            "m2": comparison.m2,
            "mantel_r": None if np.isnan(comparison.mantel_r) else comparison.mantel_r,
            "mantel_is_sampled": comparison.mantel_is_sampled,
            "notes": comparison.notes,
            "labels": _write_points(comparison.aligned, writer),
        }
        writer.numbers(comparison.moves.reindex(comparison.aligned.index))
    if project.placed is not None:
        manifest["placed"] = {"labels": _write_points(project.placed, writer)}
    return writer.finish(manifest)


def unpack(content: bytes, progress: Progress = silent) -> Project:
    try:
        reader = Reader(content)
        if (version := reader.manifest["version"]) > VERSION:
            raise InputError(
                f"This project is in format version {version}, and this MDS Explorer reads up to version {VERSION}. "
                "Upgrade MDS Explorer to open it."
            )
        return _read_project(reader, progress)
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(
            "This is not an MDS Explorer project, or it is damaged or cut off. Ask for a new copy."
        ) from error


def size_and_settings(content: bytes) -> tuple[int, Settings]:
    """How many objects a project maps, and how, without unpacking it. For a damaged one, `unpack` says why."""
    try:
        manifest = Reader(content).manifest
        return int(manifest["map"]["shape"][0]), Settings(**manifest["settings"])
    except _DAMAGE:
        return 0, Settings()


_SOLUTION_SCALARS = {"constant": float, "starts": int, "agreeing": int, "converged": bool, "collapsed": bool}


def _read_project(reader: Reader, progress: Progress) -> Project:
    manifest = reader.manifest
    settings, saved = Settings(**manifest["settings"]), manifest["map"]
    view = View(**{**manifest["view"], "selection": datasets.read_names(manifest["view"]["selection"], reader)})
    dataset = datasets.read(manifest["dataset"], reader)
    rows, dimensions = saved["shape"]
    datasets.require(1 <= dimensions <= MAX_DIMENSIONS and settings.method is not None)
    solution = Solution(
        _finite(reader.numbers(rows * dimensions)).reshape(rows, dimensions),
        eigenvalues=saved["eigenvalues"] and _finite(np.array(saved["eigenvalues"], float)).reshape(dimensions),
        landmarks=saved["landmarks"] and np.unique(np.arange(rows)[saved["landmarks"]]),
        notes=tuple(map(str, saved["notes"])),
        **{name: kind(saved[name]) for name, kind in _SOLUTION_SCALARS.items()},
    )
    datasets.require(saved["eigenvalues"] != [] and saved["landmarks"] != [])
    comparison = placed = None
    if compared := manifest.get("comparison"):
        aligned = _read_points(compared["labels"], dimensions, reader)
        moves = pd.Series(_finite(reader.numbers(len(aligned))), index=aligned.index, name="moved")
        comparison = Comparison(
            m2=float(compared["m2"]),
            mantel_r=np.nan if compared["mantel_r"] is None else float(compared["mantel_r"]),
            aligned=aligned,
            moves=moves.sort_values(ascending=False, kind="stable"),
            mantel_is_sampled=bool(compared["mantel_is_sampled"]),
            notes=tuple(map(str, compared["notes"])),
        )
    if "placed" in manifest:
        placed = _read_points(manifest["placed"]["labels"], dimensions, reader)
    reader.finish()
    space = measure(dataset, settings, progress)
    datasets.require(len(space) == rows)
    return Project(Analysis(dataset, settings, space, solution), view, comparison, placed)


def _write_points(points: pd.DataFrame, writer: Writer) -> dict[str, Any]:
    labels = datasets.write_labels(points.index, writer)
    writer.numbers(points)
    return labels


def _read_points(labels: Any, dimensions: int, reader: Reader) -> pd.DataFrame:
    index = datasets.read_labels(labels, reader)
    points = _finite(reader.numbers(len(index) * dimensions)).reshape(len(index), dimensions)
    return pd.DataFrame(points, index=index, columns=axis_names(dimensions))


def _finite(values: Floats) -> Floats:
    datasets.require(np.isfinite(values).all())
    return values
