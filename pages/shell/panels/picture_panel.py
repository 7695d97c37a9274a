"""The map as a picture for a slide or a journal."""

import streamlit as st

from mds_core.figures.pictures import BACKGROUNDS, SIZES, picture_spec
from mds_core.figures.scenery import scene_of
from mds_core.project import Project
from pages.shell.compute import results
from pages.shell.widgets import chart
from pages.shell.widgets.controls import view_control


def show(project: Project, stem: str) -> None:
    """`stem` is the file's name without its ending."""
    view = project.view
    with st.container(horizontal=True):
        view_control(
            st.segmented_control,
            "Picture for",
            "picture_size",
            options=list(SIZES),
            format_func=lambda name: SIZES[name].name,
            required=True,
        )
        view_control(
            st.segmented_control, "On", "background", options=list(BACKGROUNDS), format_func=str.title, required=True
        )
    size = SIZES[view.picture_size]
    chart.show_picture(picture_spec(scene_of(project, results.cached, hovered=())), size, f"{stem} map")
    st.caption(
        f"{size.millimetres:.0f} mm wide, with text of {view.text_pixels * size.points_a_pixel:.0f} pt. "
        f"The PNG has {size.dots_per_inch} dots an inch. The Style menu on Map sets the title, names and colours."
    )
