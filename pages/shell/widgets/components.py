"""The parts of the page that are scripts of our own."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, Literal

import plotly
import streamlit as st
from streamlit.components.v1 import declare_component

from mds_core.figures.live import explorer_source

STATIC = Path(__file__).parent.parent / "static"


def component(name: str) -> Callable[..., Any]:
    """The component in the script of this name. It is registered at each use, as each runtime has its own registry."""
    return st.components.v2.component(
        f"mds_{name}", js=_joined(name, "js"), css=_joined(name, "css"), isolate_styles=False
    )


@cache
def _joined(name: str, suffix: str) -> str | None:
    """A component is one file, or a folder of files that are read as one, in the order of their names."""
    files = sorted([*STATIC.glob(f"{name}.{suffix}"), *STATIC.glob(f"{name}/*.{suffix}")])
    # Reports have the explorer too, so it is part of the core.
    shared = [explorer_source(suffix)] if name == "chart" else []
    return "\n".join([*shared, *(file.read_text("utf-8") for file in files)]) or None


def load_plotly() -> None:
    """The library comes from the installed package, compressed and cached, and needs no CDN."""
    # Declaring a component is how an app has Streamlit serve a folder.
    folder = declare_component(f"plotly-{plotly.__version__}", Path(plotly.__file__).with_name("package_data"))
    component("plotly")(key="plotly", data={"path": f"component/{folder.name}/plotly.min.js"})


def copyable(text: str, look: Literal["link", "prose", "script"], label: str = "Copy") -> None:
    component("copy")(data={"text": text, "look": look, "label": label})
