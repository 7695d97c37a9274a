"""The saved format, which serves `.mds` files and links alike. docs/format.md describes it."""

import hashlib
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING

import msgspec

from mds_core.analysis import Analysis
from mds_core.errors import InputError
from mds_core.project import Project, as_project
from mds_core.settings import Settings
from mds_core.sharing import records, version1
from mds_core.sharing.archive import MOST_BYTES, Reader
from mds_core.sharing.arrays import ArrayReader, ArrayWriter
from mds_core.sharing.opening import opened
from mds_core.sharing.saving import saved_form
from mds_core.sharing.schema import VERSION, Saved
from mds_core.sharing.writing import write_whole
from mds_core.support.parallel import Progress, silent
from mds_core.view import View

if TYPE_CHECKING:
    from mds_core.sharing.picture import Picture

Place = str | os.PathLike[str] | IO[bytes]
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


def save(result: "Analysis | Project | Picture", target: Place, view: View | None = None) -> None:
    """Write a project file. It holds the whole dataset; `trim` first, to hold only what a link would.

    Parameters:
        result: An analysis, a project, or the picture that `trim` makes for viewing only.
        target: A path, or a file that is open for writing bytes.
        view: Takes the place of a project's own.
    """
    content = pack(as_project(result, view) if isinstance(result, Analysis | Project) else result)
    if isinstance(target, str | os.PathLike):
        write_whole(Path(target), content)
    else:
        target.write(content)


def load(source: Place) -> Analysis:
    """The analysis in a project file (a path, or an open file), with the coordinates as they were saved."""
    return unpack(content_of(source)).analysis


def load_project(source: Place) -> "Project | Picture":
    """The project in a file (a path, or an open file); a picture, if it was trimmed for viewing only."""
    content = content_of(source)
    return unpack_picture(content) if is_picture(content) else unpack(content)


def content_of(source: Place) -> bytes:
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).open("rb") as file:
                return content_of(file)
        except OSError as error:
            raise InputError(f"Cannot open '{source}': {error.strerror}.") from error
    most, chunks = sum(MOST_BYTES.values()), []
    while chunk := source.read(2**24):
        chunks.append(chunk)
        if sum(map(len, chunks)) > most:
            raise InputError(f"The file is too large to be a project: the limit is {most / 2**20:,.0f} MB.")
    return b"".join(chunks)


def pack(project: "Project | Picture") -> bytes:
    arrays = ArrayWriter()
    kind, saved = ("project", saved_form(project)) if isinstance(project, Project) else ("picture", project)
    return arrays.finish({"version": VERSION, kind: records.write(saved, "", arrays)})


def unpack(content: bytes, progress: Progress = silent) -> Project:
    """The project with its recipe, whose files are `parts` of this content."""
    with _refusing_damage():
        return opened(saved_form_in(content), hashlib.sha256(content).hexdigest(), progress)


def unpack_picture(content: bytes) -> "Picture":
    from mds_core.sharing.picture import Picture  # The command writes coordinates without importing Plotly.

    with _refusing_damage():
        reader = _reader(content)
        picture: Picture = records.read(reader.manifest["picture"], Picture, "", ArrayReader(reader))
        return picture


def is_picture(content: bytes) -> bool:
    """Whether this is a view-only project, without unpacking it."""
    try:
        return "picture" in Reader(content).manifest
    except _DAMAGE:
        return False


def saved_form_in(content: bytes) -> Saved:
    """What a project file holds, before any distance is measured."""
    with _refusing_damage():
        reader = _reader(content)
        if "picture" in reader.manifest:
            raise InputError("This map was shared for viewing only, so it holds no data. Ask for an editable copy.")
        if reader.manifest["version"] == 1:
            return version1.migrated(reader)
        saved: Saved = records.read(reader.manifest["project"], Saved, "", ArrayReader(reader))
        return saved


def size_and_settings(content: bytes) -> tuple[int, Settings]:
    """How many objects a project maps, and how, without unpacking it. For a damaged one, `unpack` says why."""
    try:
        manifest = Reader(content).manifest
        if manifest["version"] == 1:
            return int(manifest["map"]["shape"][0]), Settings(**manifest["settings"])
        saved = manifest["project"]["map"]
        return int(saved["solution"]["points"]["shape"][0]), Settings(**saved["settings"])
    except _DAMAGE:
        return 0, Settings()


def _reader(content: bytes) -> Reader:
    reader = Reader(content)
    if (version := msgspec.convert(reader.manifest["version"], int)) > VERSION:
        raise records.newer(f"it is in format version {version}, and this one reads up to version {VERSION}")
    return reader


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(
            "This is not an MDS Explorer project, or it is damaged or cut off. Ask for a new copy."
        ) from error
