"""Plotly in a component of our own. `st.plotly_chart` drops 3D clicks, and resets the camera at every change."""

import base64
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import streamlit as st

from mds_core.errors import InputError
from mds_core.figures.pictures import Size
from mds_core.figures.style import CONFIG, Spec, to_json
from pages.shell.session.state import session
from pages.shell.widgets.components import component


def show(spec: Spec, key: str, *, fills_canvas: bool = False) -> None:
    """Any figure but the map, which is `explorer`'s."""
    data = {
        "figure": to_json({**spec, "config": CONFIG}),
        "name": key,
        "room": session().room if fills_canvas else None,
    }
    component("chart")(key=key, data=data, on_room_change=on_event(key, "room", resized))


def on_event(key: str, event: str, act: Callable[[Any], object]) -> Callable[[], None]:
    """The callback for an event of the component with this key."""

    def handle() -> None:
        # An event can arrive after its component has left the page. Nor is an impossible value worth a message.
        if key in st.session_state:
            with suppress(InputError):
                act(st.session_state[key][event])

    return handle


def show_picture(spec: Spec, size: Size, name: str) -> None:
    """A preview, and buttons that save it. The browser draws both, so the server needs none of its own."""
    resolution, sides = base64.b64encode(size.png_resolution).decode(), size.svg_sides(spec["layout"]["height"])
    file = {"name": name, "scale": size.scale, "resolution": resolution, "sides": sides}
    component("chart")(key="picture", data={"figure": to_json(spec), "file": file})


def resized(room: list[int]) -> None:
    session().room = int(room[0]), int(room[1])
