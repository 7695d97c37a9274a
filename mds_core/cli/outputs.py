"""What `mds analyze` writes, by the ending of a file's name, and where it may write."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from mds_core import export
from mds_core.errors import InputError
from mds_core.sharing.writing import check_writable

if TYPE_CHECKING:
    from mds_core.project import Project


def _project_file(project: "Project", _: str) -> bytes:
    from mds_core.sharing.files import pack

    return pack(project)


def own_table(project: "Project", _: str) -> bytes:
    return export.table(project)


WRITERS: dict[str, Callable[["Project", str], bytes]] = {
    ".csv": lambda project, _: export.coordinates(project.analysis, project.view),
    ".png": lambda project, _: export.picture(project, format="png"),
    ".svg": lambda project, _: export.picture(project, format="svg"),
    ".pdf": lambda project, _: export.picture(project, format="pdf"),
    ".xlsx": lambda project, _: export.workbook(project),
    ".html": lambda project, _: export.report(project),
    ".mds": _project_file,
    ".txt": lambda project, _: f"{export.methods(project.analysis, project.view)}\n".encode(),
    ".py": lambda project, saved: export.script(project, project_file=saved).encode(),
}
"""Each takes the project, and the name of the project file in which a script finds data that have no other."""


def check(given: Namespace) -> None:
    """Refuse, before any work, an output that cannot be written or that is one of the inputs."""
    inputs = [Path(name).stat() for name in (given.file, given.join, given.like) if name and Path(name).exists()]
    if given.file == "-":
        with suppress(OSError):  # Standard input need not be a file.
            inputs.append(os.fstat(sys.stdin.fileno()))
    for path in given.output:
        if path.suffix.lower() not in WRITERS:
            raise InputError(f"Cannot tell what to write to '{path}'. End its name in one of {', '.join(WRITERS)}.")
        if path.exists() and any(os.path.samestat(path.stat(), each) for each in inputs):
            raise InputError(f"Writing to '{path}' would overwrite the input. Choose another name.")
        check_writable(path)
