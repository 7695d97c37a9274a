"""The saved format, which serves `.mds` files and links alike. docs/format.md describes it."""

import hashlib
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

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


def pack(project: Project) -> bytes:
    arrays = ArrayWriter()
    return arrays.finish({"version": VERSION, "project": records.write(saved_form(project), "", arrays)})


def unpack(content: bytes, progress: Progress = silent) -> Project:
    """The project with its recipe, whose files are `parts` of this content."""
    with _refusing_damage():
        return opened(_read(content), hashlib.sha256(content).hexdigest(), progress)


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


def _read(content: bytes) -> Saved:
    reader = Reader(content)
    version = msgspec.convert(reader.manifest["version"], int)
    if version > VERSION:
        raise records.newer(f"it is in format version {version}, and this one reads up to version {VERSION}")
    if version == 1:
        return version1.migrated(reader)
    saved: Saved = records.read(reader.manifest["project"], Saved, "", ArrayReader(reader))
    return saved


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
