"""The Export dialog."""

from dataclasses import replace
from pathlib import PurePath
from typing import Any

import streamlit as st

from mds_core import export
from mds_core.analysis import Analysis
from mds_core.data.dataset import Source
from mds_core.project import Project
from mds_core.sharing.files import pack
from mds_core.sharing.trimming import contents, optional_columns, trim
from mds_core.support.parallel import Progress
from mds_core.view import View
from pages.shell.compute import results
from pages.shell.session import screen
from pages.shell.session.files import sample_of
from pages.shell.session.state import session
from pages.shell.widgets.components import copyable
from pages.shell.widgets.messages import literal
from pages.shell.widgets.tables import download


def show() -> None:
    plain, stem = screen.project(), _stem()
    project, whole = screen.as_shown(plain), screen.whole()
    result, view = project.analysis, project.view
    with st.container(horizontal=True):
        download(
            "Coordinates (CSV)",
            f"{stem} coordinates.csv",
            result,
            lambda: export.coordinates(result, view),
            mime="text/csv",
        )
        download(
            "Workbook (Excel)",
            f"{stem} results.xlsx",
            result,
            lambda: export.workbook(result, view),
            help="Coordinates, eigenvalues, fit, distances, B, settings and notes",
        )
        download(
            "Project (.mds)",
            f"{stem}.mds",
            result,
            lambda: pack(whole),
            help="To go on later. It holds all your data, ignored columns and excluded rows too.",
        )
    st.caption("For a picture, use PNG or SVG at the top right of any figure.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        before = st.container(width="content")
        also = opted_in(project, "report_also")
        with before:
            download_report(project, also)
    st.caption(f"One file that opens offline. It holds at most {literal(contents(trim(project, also)))}")

    st.markdown("**Methods paragraph**")
    described = View(view.page, color=view.grouped_by, orientation=view.orientation, turned_by_hand=view.turned_by_hand)
    copyable(results.cached(_methods, result, described), "prose")
    st.markdown("**The same result in Python**")
    copyable(_script(result, view), "script")


def opted_in(project: Project, key: str) -> tuple[str, ...]:
    if not (optional := optional_columns(project)):
        return ()
    return tuple(st.multiselect("Also include these columns", optional, key=key, placeholder="None"))


def download_report(project: Project, also: tuple[str, ...], **more: Any) -> None:
    name = f"{_stem()} report.html"
    download("Report (HTML)", name, project.analysis, lambda: export.report(project, also=also), **more)


def _stem() -> str:
    return PurePath(session().inputs.data.name).stem or "map"


def _methods(result: Analysis, view: View, progress: Progress) -> str:
    progress(0, "Measuring the fit")
    return export.methods(result, view)


def _script(result: Analysis, view: View) -> str:
    upload = session().inputs.data
    if sample_of(upload) or not PurePath(upload.name).suffix:
        # Samples and pasted cells have no file on the visitor's disk.
        result = replace(result, dataset=replace(result.dataset, source=Source()))
    return export.script(result, view, project_file=upload.name if upload.name.endswith(".mds") else f"{_stem()}.mds")
