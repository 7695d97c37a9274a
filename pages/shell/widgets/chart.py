"""Plotly in a component of our own. `st.plotly_chart` drops 3D clicks, and resets the camera at every change."""

import base64
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from mds_core.errors import InputError
from mds_core.figures.lasso import lassoed
from mds_core.figures.pictures import Size
from mds_core.figures.style import CONFIG, Spec, to_json
from pages.shell.compute import results
from pages.shell.session import screen
from pages.shell.session.state import change_view, open_dialog, select, session
from pages.shell.widgets.components import component


def show(spec: Spec, key: str, *, fills_canvas: bool = False, is_map: bool = False, is_editable: bool = True) -> None:
    """A map reports clicks, its zoom, its camera and hidden groups; an editable one lassos and dragged labels too."""
    on = partial(on_event, key)
    data = {
        "figure": to_json({**spec, "config": CONFIG}),
        "name": key,
        "is_map": is_map,
        "is_editable": is_editable,
        "room": session().room if fills_canvas else None,
        "last_gesture": session().last_gesture,
    }
    component("chart")(
        key=key,
        data=data,
        on_room_change=on("room", _resized),
        on_gesture_change=on("gesture", _moved),
        on_pick_change=on("pick", _picked if is_editable else lambda pick: select(pick["labels"])),
        on_picture_change=on("picture", lambda _: open_dialog("export")),
    )


def on_event(key: str, event: str, act: Callable[[Any], object]) -> Callable[[], None]:
    """The callback for an event of the component with this key."""

    def handle() -> None:
        # An event can arrive after its component has left the page. Nor is an impossible zoom worth a message.
        if key in st.session_state:
            with suppress(InputError):
                act(st.session_state[key][event])

    return handle


def show_picture(spec: Spec, size: Size, name: str) -> None:
    """A preview, and buttons that save it. The browser draws both, so the server needs none of its own."""
    resolution, sides = base64.b64encode(size.png_resolution).decode(), size.svg_sides(spec["layout"]["height"])
    file = {"name": name, "scale": size.scale, "resolution": resolution, "sides": sides}
    component("chart")(key="picture", data={"figure": to_json(spec), "file": file})


def _resized(room: list[int]) -> None:
    session().room = int(room[0]), int(room[1])


def _moved(gesture: dict[str, Any]) -> None:
    session().last_gesture = gesture["stamp"]
    change_view(**{name: gesture[name] for name in ("zoom", "camera", "hidden") if name in gesture})
    if dragged := gesture.get("dragged"):
        view = screen.view()
        kind, _, name = dragged["name"].partition(":")
        field = {"label": "label_offsets", "arrow": "arrow_offsets"}[kind]
        offset = round(dragged["right"] / view.text_pixels, 2), round(-dragged["down"] / view.text_pixels, 2)
        change_view(**{field: dict(getattr(view, field)) | {name: offset}})


def _picked(pick: dict[str, Any]) -> None:
    """With Shift, objects are added. A click on the only selected object lets go of it."""
    project, labels = screen.project(), tuple(pick["labels"])
    before = project.view.selection
    if lasso := pick["lasso"]:
        corners = np.column_stack([lasso["x"], lasso["y"]]).astype(float)
        labels = tuple(lassoed(project.analysis, project.view, corners, results.cached).tolist())
    select([*before, *labels] if pick["adds"] else () if labels == before and len(labels) == 1 else labels)
