"""The one step between what is on screen and what leaves: links and reports are made from its result alone."""

from collections.abc import Collection
from dataclasses import replace

from mds_core.analysis import Analysis
from mds_core.data.dataset import Dataset
from mds_core.data.facts import ObjectsLeftOut
from mds_core.data.labels import among
from mds_core.project import Project
from mds_core.support.wording import count, listing


def trim(project: Project, also: Collection[str] = ()) -> Project:
    """Keep the mapped objects, the variables in the distance, the columns that the view shows, and `also`."""
    result, view = project.analysis, project.view
    mapped, variables = result.space.dataset, _variables(result)
    kept = {*variables, *(str(result.column(name).name) for name in (*view.columns, *also))}
    frame, joined = mapped.frame, mapped.joined
    if mapped.kind == "table":
        frame = frame[[name for name in frame.columns if name in kept]]
    if joined is not None:
        joined = joined[[name for name in joined.columns if name in kept]]
    roles = {name: "annotation" for name in frame.columns if name not in variables} if mapped.kind == "table" else {}
    # Notes on reading and on what was left out quote rows and columns that stay behind.
    left_out = len(result.dataset.labels) - len(result.labels)
    dataset = Dataset(
        mapped.kind,
        frame,
        roles,  # type: ignore[arg-type]
        joined,
        weights={name: weight for name, weight in mapped.weights.items() if name in variables},
        facts=(*result.dataset.facts, *([ObjectsLeftOut(left_out)] if left_out else [])),
        content=mapped.content,
    )
    space = replace(result.space, dataset=dataset, omissions=())

    view = view.changed(
        selection=among(result.labels, view.selection),
        color=view.color if view.color in kept else None,
    )
    comparison = project.comparison and replace(project.comparison, notes=())
    return Project(Analysis(dataset, result.settings, space, result.solution), view, comparison, project.placed)


def optional_columns(project: Project) -> list[str]:
    """The annotations that go out only when asked for."""
    needed = {*_variables(project.analysis), *project.view.columns}
    return [name for name in project.analysis.space.dataset.attributes.columns if name not in needed]


def contents(trimmed: Project) -> str:
    """What goes out, in a sentence."""
    result = trimmed.analysis
    variables = _variables(result)
    values = f"{count(len(variables), 'variable')} ({listing(variables)})" if variables else "the values between them"
    parts = [f"{count(len(result.labels), 'object')} with their labels", values]
    if others := [name for name in result.dataset.attributes.columns if name not in variables]:
        parts.append(f"the {'column' if len(others) == 1 else 'columns'} {listing(others, 20)}")
    if trimmed.comparison is not None:
        parts.append("their places on the pinned map")
    if trimmed.placed is not None:
        parts.append(f"the labels and places of {count(len(trimmed.placed), 'new row')}")
    return f"{', '.join(parts)}, and the settings, map and view."


def _variables(result: Analysis) -> list[str]:
    return result.space.table.columns if result.space.table else []
