"""The body of the report. Every piece of users' text passes through `escape`, here or in a figure."""

from collections.abc import Iterator
from dataclasses import replace
from html import escape

import pandas as pd

from mds_core.data.dataset import Dataset
from mds_core.errors import InputError
from mds_core.export import summary
from mds_core.export.paragraph import paragraph
from mds_core.export.paragraph.groups import group_test
from mds_core.figures import charts, heatmaps
from mds_core.figures.marks import rounded, written
from mds_core.figures.scatter import map_spec
from mds_core.figures.style import CONFIG, Canvas, Spec, to_json
from mds_core.insight.contrast import contrast, contributions
from mds_core.insight.fit import FORMULA, misfit
from mds_core.insight.groups import GroupTest
from mds_core.insight.neighbours import neighbourhoods, neighbours_of
from mds_core.insight.noise import verdict
from mds_core.insight.vectors import axis_correlations
from mds_core.project import Project

CANVAS = Canvas()


def sections(project: Project, untrimmed: Dataset) -> Iterator[str]:
    result, view = project.analysis, project.view
    test = group_test(result, view)
    yield _text("h1", f"Map of {len(result.labels):,} objects")
    yield _text("p", paragraph(result, untrimmed, view, test))
    yield from (_text("p", f"Note: {note}") for note in result.notes)
    for three_d in (view.three_d, not view.three_d) if len(result.axes) >= 3 else (False,):
        yield _text("h2", "Map in 3D" if three_d else "Map")
        yield _figure(map_spec(replace(project, view=view.changed(three_d=three_d)), CANVAS))
    yield from _explanations(project, test)
    yield _text("h2", "Distances" if result.space.has_missing_pairs or view.heatmap == "D" else "The B matrix")
    yield _figure(heatmaps.matrix_spec(result, view, CANVAS))
    if result.eigenvalues is not None:
        yield _text("h2", "Eigenvalues") + _figure(charts.scree_spec(result))
    yield from _fit(project)
    yield _text("h2", "Settings") + _table(summary.settings_table(result))


def _explanations(project: Project, test: GroupTest | InputError | None) -> Iterator[str]:
    result, view = project.analysis, project.view
    if len(view.selection) == 1 and view.neighbours:
        yield _text("h2", f"True neighbours of {view.selection[0]}")
        yield _table(neighbours_of(result, view.selection[0], view.neighbours).true)
    elif len(view.selection) == 2 and result.space.table:
        yield _text("h2", f"What parts {view.selection[0]} from {view.selection[1]}")
        yield _table(contributions(result, *view.selection).head(10))
    elif 2 < len(view.selection) < len(result.labels):
        yield _text("h2", f"What sets the {len(view.selection):,} selected objects apart")
        yield _table(contrast(result, view.selection).head(10))
    if view.arrows:
        yield _text("h2", "What the axes correlate with") + _table(axis_correlations(result, view.arrows, view))
    if test is not None:
        findings = " ".join([test.sentence, *test.notes]) if isinstance(test, GroupTest) else str(test)
        yield _text("h2", f"Groups by {view.grouped_by}") + _text("p", findings)
    if (comparison := project.comparison) is not None:
        yield _text("h2", "Against the pinned map") + _text("p", comparison.sentence)
        yield _table(comparison.moves.head(10).to_frame())


def _fit(project: Project) -> Iterator[str]:
    result = project.analysis
    judged, errors, near = verdict(result), misfit(result), neighbourhoods(result)
    yield _text("h2", f"Fit: {judged.headline.lower()}") + _text("p", judged.text) + _text("p", FORMULA)
    yield _table(summary.fit_table(result)) + _text("p", summary.neighbourhood_sentence(near))
    yield _text("h3", "Shepard diagram") + _figure(charts.shepard_spec(result))
    yield _text("h3", "Worst objects") + _table(errors.worst_objects(5))
    yield _text("h3", "Worst pairs") + _table(errors.pairs.head(5).set_index("first").dropna(axis=1, how="all"))


def _text(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag}>"


def _table(frame: pd.DataFrame) -> str:
    heading = "".join(_text("th", str(name).replace("_", " ")) for name in ["", *frame.columns])
    rows = (
        "".join(_text("td", rounded(cell) if isinstance(cell, float) else written(cell)) for cell in row)
        for row in frame.itertuples()
    )
    return f"<table><tr>{heading}</tr>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _figure(spec: Spec) -> str:
    return f'<div class="figure"><script type="application/json">{to_json({**spec, "config": CONFIG})}</script></div>'
