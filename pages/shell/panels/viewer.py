"""The page of a view-only link: the title and the map, with no sidebar or settings."""

from dataclasses import replace
from html import escape

import pandas as pd
import streamlit as st

from mds_core.data.labels import among
from mds_core.figures.details import lines_of
from mds_core.figures.finding import best_matches
from mds_core.figures.style import Canvas
from mds_core.figures.weights import weights_spec
from mds_core.recipe import File
from mds_core.sharing.files import is_picture, unpack_picture
from mds_core.sharing.picture import Picture
from pages.shell.compute import costs, jobs
from pages.shell.session.files import sample_recipe
from pages.shell.session.state import FIRST_SAMPLE, edit, session
from pages.shell.widgets import chart, explorer
from pages.shell.widgets.components import STATIC
from pages.shell.widgets.messages import literal

# The pixels that the title and the search take. On a narrow screen the buttons take another row.
AROUND_MAP, AROUND_NARROW_MAP, NARROW = 150, 190, 640
BYTES_AN_OBJECT = 600


def is_for(file: File) -> bool:
    """Whether the file is a view-only project."""
    files = session().files
    return not file.part and files.is_project(file) and is_picture(files.content(file))


def picture_in(file: File) -> Picture:
    content = session().files.content(file)
    found: Picture = jobs.get(
        "picture",
        (("picture", file.digest),),
        lambda _: unpack_picture(content),
        lambda: costs.of_reading(content),
        lambda picture: BYTES_AN_OBJECT * len(picture.scene.labels),
    )
    return found


def show(file: File) -> None:
    """The session's view starts as the picture's, and holds what the visitor has found, hidden and zoomed in on."""
    st.html(STATIC / "viewer.css")
    picture, looking = picture_in(file), session().view
    scene, labels = picture.scene, pd.Index(picture.scene.labels)
    selection = among(labels, looking.selection)
    looks = {name: getattr(looking, name) for name in ("hidden", "zoom", "camera", "spin", "path_step")}
    view = scene.view.changed(title="", selection=selection, **looks)
    scene = replace(scene, view=view, neighbours=scene.neighbours if selection == scene.view.selection else None)
    with st.container(key="viewer"):
        with st.container(key="viewer_title"):
            st.text(picture.title, width="stretch")
        explorer.show(scene, _canvas(), find=lambda pick: _found(file, pick["text"]))
        if len(selection) == 1:  # A finger cannot hover.
            details = lines_of(scene.details, scene.selected_rows)[0].splitlines()
            st.markdown(literal(" · ".join(filter(None, [selection[0], *details]))))
        if scene.regions:
            st.markdown(literal(scene.regions.sentence))
        _segments(picture)
        _weights(picture)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("Objects that are alike lie close together. Shared from MDS Explorer, for viewing only.")
            st.button("Make a map of your own", type="tertiary", on_click=_leave)


def _weights(picture: Picture) -> None:
    if picture.weights:
        with st.expander("The respondents' weights", key="viewer_weights", on_change="rerun") as expander:
            if expander.open:
                st.markdown(literal(picture.on_weights))
                chart.show(weights_spec(picture.weights, _canvas()), "rater_weights")


def _segments(picture: Picture) -> None:
    groups = picture.scene.groups
    colors = dict(zip(groups.names, groups.colors, strict=True)) if groups else {}
    lines = (
        f'<p style="margin: 0.3em 0"><span style="color: {colors[each.name]}">●</span> <b>{escape(each.name)}</b> · '
        f"{escape(' · '.join(filter(None, [each.size_among(picture.objects), each.words])))}</p>"
        for each in picture.segments
        if each.name in colors
    )
    if listed := "".join(lines):
        st.html(listed)


def _found(file: File, text: str) -> list[str]:
    scene = picture_in(file).scene
    is_shown = replace(scene, view=scene.view.changed(hidden=session().view.hidden)).is_shown
    names = [pd.Index(each) for each in (scene.labels, scene.texts) if each]
    return names[0][best_matches(names, text, is_shown)].tolist()


def _canvas() -> Canvas:
    width, height = session().room
    around = AROUND_MAP if width >= NARROW else AROUND_NARROW_MAP
    return Canvas.within(min(max(width, 240), 4000), min(max(height - around, 320), 900))


def _leave() -> None:
    edit(lambda _: sample_recipe(FIRST_SAMPLE))
