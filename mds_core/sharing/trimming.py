"""The one step between what is on screen and what leaves: links and reports are made from its result alone."""

from collections.abc import Collection
from dataclasses import replace
from typing import Literal, overload

import pandas as pd

from mds_core.analysis import Analysis
from mds_core.data.dataset import Dataset
from mds_core.data.facts import ObjectsLeftOut
from mds_core.data.levels import Levels
from mds_core.figures.marks import group_names
from mds_core.figures.paths import paths_of
from mds_core.insight.basis import Basis
from mds_core.insight.findings import nested_columns
from mds_core.insight.respondents.findings import without_respondents
from mds_core.insight.segments.naming import shown_only
from mds_core.project import Project
from mds_core.sharing.picture import Picture, picture_of
from mds_core.sharing.withholding import why_withheld, with_pin_allowed
from mds_core.support.caching import Cached, compute
from mds_core.view import View


@overload
def trim(
    project: Project,
    also: Collection[str] = (),
    *,
    view_only: Literal[False] = False,
    with_pin: bool = False,
    cached: Cached = compute,
) -> Project: ...
@overload
def trim(
    project: Project,
    also: Collection[str] = (),
    *,
    view_only: Literal[True],
    with_pin: bool = False,
    cached: Cached = compute,
) -> Picture: ...
def trim(
    project: Project,
    also: Collection[str] = (),
    *,
    view_only: bool = False,
    with_pin: bool = False,
    cached: Cached = compute,
) -> Project | Picture:
    """What may go out: the mapped objects, the variables in the distance and the columns that the view shows.

    A comparison stays behind if the pinned map was made with a column or row that does, or from other data.

    Parameters:
        project: What is on screen.
        also: More columns to keep.
        view_only: Keep only the picture, with no variable that it does not show, and no distances.
        with_pin: Keep a comparison with a map of other data, whose places roughly give those data away.
        cached: Called for each costly part.
    """
    result, view = project.analysis, project.view
    sent = sent_columns(project, also)
    dataset = _dataset(result, sent, coded_columns(project, also, cached))
    solution, view = without_respondents(result, view, cached)
    analysis = Analysis(dataset, result.settings, replace(result.space, dataset=dataset, omissions=()), solution)
    groups = group_names(result, view, cached) if view.hidden or view.order or view.colors or view.legend_names else ()
    paths = cached(paths_of, result, view.path_by, view.path_order) if view.path_order else None
    comparison = (with_pin_allowed(project) if with_pin else project).comparison
    if comparison is not None and why_withheld(result, comparison.basis, sent) is None:
        comparison = replace(comparison, notes=(), basis=Basis(_among(comparison.basis, sent)))
    else:
        comparison = None
    limited = view.limited_to(result.labels, sent, groups, paths.steps if paths else ()).changed(
        segments=shown_only(result, view, cached)
    )
    trimmed = Project(analysis, limited, comparison, project.placed)
    if not view_only:
        return trimmed
    # A cache knows the analysis on screen, whose mapped rows and columns are the same.
    return picture_of(trimmed, also, lambda function, _, *arguments: cached(function, result, *arguments))


def sent_columns(project: Project, also: Collection[str] = ()) -> set[str]:
    """Those whose values go out with an editable copy."""
    result = project.analysis
    return {*variables(result), *(str(result.column(name).name) for name in (*project.view.columns, *also))}


def coded_columns(project: Project, also: Collection[str] = (), cached: Cached = compute) -> list[str]:
    """Those that a test warns of, such as the patient's name. To warn too, a copy needs only codes for them."""
    view, sent = project.view, sent_columns(project, also)
    tested = View(view.page, color=view.grouped_by, color_as=view.color_as, arrows=view.arrows, design=view.design)
    return [name for name in cached(nested_columns, project.analysis, tested) if name not in sent]


def variables(result: Analysis) -> list[str]:
    """Those that entered the distance."""
    return result.space.table.columns if result.space.table else []


def _dataset(result: Analysis, sent: set[str], coded: list[str]) -> Dataset:
    """Built afresh, so that whatever else a dataset holds stays behind: notes, shape, the rows that it pools."""
    mapped, measured = result.space.dataset, set(variables(result))
    frame, joined, own = mapped.frame, mapped.joined, []
    if mapped.kind == "table":
        frame = _only(frame, sent, coded)
        own = frame.columns.tolist()
    if joined is not None:
        joined = _only(joined, sent, coded)
    left_out = len(result.dataset.labels) - len(result.labels)
    return Dataset(
        mapped.kind,
        frame,
        roles={name: "annotation" for name in own if name not in measured},
        joined=joined,
        weights={name: weight for name, weight in mapped.weights.items() if name in measured},
        facts=(*result.dataset.facts, *([ObjectsLeftOut(left_out)] if left_out else [])),
        content=mapped.content,
        gap_codes={name: codes for name, codes in mapped.gap_codes.items() if name in measured},
        multiple_responses={
            question: replace(each, options=options)
            for question, each in mapped.multiple_responses.items()
            if (options := {name: option for name, option in each.options.items() if name in measured})
        },
    )


def _only(frame: pd.DataFrame, sent: set[str], coded: list[str]) -> pd.DataFrame:
    kept = frame[[name for name in frame.columns if name in sent or name in coded]]
    for name in set(coded) & set(kept.columns):
        levels = Levels.of(kept[name])
        codes = pd.array([f"code {number + 1}" for number in range(len(levels))], dtype="str")
        kept[name] = codes.take(levels.codes, allow_fill=True)
    return kept


def _among(basis: Basis | None, sent: set[str]) -> tuple[str, ...]:
    return tuple(name for name in basis.variables if name in sent) if basis else ()
