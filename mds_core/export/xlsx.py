"""The Excel workbook."""

import io
from dataclasses import replace
from math import isfinite
from typing import Any

import pandas as pd
import xlsxwriter

from mds_core.analysis import Analysis
from mds_core.export import summary
from mds_core.export.excel_chart import MapChart
from mds_core.export.paragraph import methods
from mds_core.export.tables import label_header
from mds_core.figures.scenery import scene_of
from mds_core.insight.findings import finding_tables
from mds_core.insight.orientation import oriented
from mds_core.insight.respondents.findings import respondent_sentences
from mds_core.insight.segments.membership import as_column, partitions
from mds_core.insight.segments.profiles import described
from mds_core.project import Project, as_project
from mds_core.support.parallel import Progress, silent
from mds_core.view import View

SHEET_ROWS = 1_048_575
# A million cells a sheet: more would take minutes to write and to open.
MOST_MATRIX_OBJECTS = 1000
CHART_DATA = "Map data"


def workbook(result: Analysis | Project, view: View | None = None, progress: Progress = silent) -> bytes:
    """The results as sheets. It opens on the map, as a chart that Excel and PowerPoint can edit.

    Parameters
    ----------
    result
        An analysis, or a project with its new rows.
    view
        Takes the place of a project's own. A 3D view is charted by its first two axes.
    progress
        Told how far the writing is.
    """
    project = as_project(result, view)
    result, view = project.analysis, project.view
    sheets, notes = _sheets(result, view)
    chart = MapChart.of(scene_of(replace(project, view=view.changed(three_d=False, selection=())), hovered=()))
    sheets["Settings"] = summary.settings_table(result)
    notes += respondent_sentences(result, view)
    sheets["Notes"] = pd.DataFrame(index=pd.Index([*result.notes, *notes, methods(result, view)], name="note"))
    sheets[CHART_DATA] = pd.DataFrame(chart.rows(), columns=["series", "label", "across", "up"]).set_index("series")
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"constant_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for name, frame in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 1)
            sheet.set_column(0, 0, 120 if name == "Notes" else 40 if name in ("Fit", "Settings") else 22)
            sheet.set_column(1, max(frame.shape[1], 1), 14)
            _write(sheet, frame, bold, progress)
            # The coordinates stay first, since a program that reads a workbook takes its first sheet.
            if name == "Coordinates" and chart.series:
                chart.draw(book, front := book.add_worksheet("Map"), CHART_DATA)
                front.activate()
    return content.getvalue()


def _sheets(result: Analysis, view: View) -> tuple[dict[str, pd.DataFrame], list[str]]:
    """None has the analyst's rows: a chart that is pasted into a slide can take its whole workbook along."""
    divisions, notes = list(partitions(result, view)), []
    points = oriented(result, view).assign(**{each.column: as_column(result, each).array for each in divisions})
    sheets = {
        f"Coordinates {part + 1}" if part else "Coordinates": points.iloc[start : start + SHEET_ROWS]
        for part, start in enumerate(range(0, len(points), SHEET_ROWS))
    }
    for found in divisions:
        about = described(result, found)
        sheets[f"{found.title}s"] = about.summary
        if len(about.profile):
            sheets[f"{found.title} profiles"] = about.profile
    if result.eigenvalues is not None:
        sheets["Eigenvalues"] = summary.eigenvalue_table(result)
    sheets["Fit"] = summary.fit_table(result)
    sheets |= finding_tables(result, view)
    if len(points) > (most := min(MOST_MATRIX_OBJECTS, result.space.exact_limit)):
        notes.append(f"The distances and B are left out of a workbook above {most:,} objects.")
    else:
        sheets["Distances"] = result.distances
        if result.space.has_missing_pairs:
            notes.append("There is no B, since some pairs are missing.")
        else:
            sheets["B"] = result.b_matrix
    return sheets, notes


def _write(sheet: Any, frame: pd.DataFrame, bold: Any, progress: Progress) -> None:
    """`write_string` never makes a formula or a link of its text, whereas `write` would."""
    for column, name in enumerate([label_header(frame), *frame.columns]):
        sheet.write_string(0, column, _inert(str(name)), bold)
    for row, (label, values) in enumerate(zip(frame.index.tolist(), frame.to_numpy(), strict=True), start=1):
        if row % 200 == 0:
            progress(row / len(frame), f"Writing {sheet.name}")
        for column, value in enumerate([label, *values.tolist()]):
            if isinstance(value, int | float) and isfinite(value):
                sheet.write_number(row, column, value)
            elif not pd.isna(value):
                sheet.write_string(row, column, _inert(str(value)))


def _inert(text: str) -> str:
    """XlsxWriter copies a string of this form into the sheet as XML, taking it for rich text."""
    return text + " " if text.startswith("<r>") and text.endswith("</r>") else text
