"""The analysis as a script that reproduces it."""

from dataclasses import asdict

import numpy as np

from mds_core.analysis import Analysis
from mds_core.export.summary import settings_in_force
from mds_core.view import View


def script(result: Analysis, view: View | None = None, *, project_file: str = "map.mds") -> str:
    """A few lines of Python that give these coordinates. Data with no file of its own come from `project_file`."""
    data, source = result.dataset, result.dataset.source
    lines = ["import mds_core as mds", ""]
    if source.name:
        options = {
            name: value for name, value in asdict(source.options).items() if value is not None and value is not False
        }
        lines.append(f"data = mds.read({_arguments(repr(source.name), options)})")
    else:
        lines.append(f"data = mds.load({project_file!r}).dataset  # the project file of this map")
    if data.roles:
        lines.append(f"data = data.with_roles({dict(data.roles)!r})")
    if data.excluded or not source.name:
        lines.append(f"data = data.excluding({list(data.excluded)!r})")
    lines.append(f"result = mds.analyze({_arguments('data', settings_in_force(result))})")
    turn = (view or View()).turn(len(result.axes))
    if (turn == np.eye(len(turn))).all():
        lines.append("coordinates = result.coordinates")
    else:
        lines.append(f"coordinates = mds.oriented(result, mds.View(orientation={turn.tolist()!r}))")
    return "\n".join([*lines, "print(coordinates)", ""])


def _arguments(first: str, keywords: dict[str, object]) -> str:
    return ", ".join([first, *(f"{name}={value!r}" for name, value in keywords.items())])
