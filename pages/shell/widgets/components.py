"""The parts of the page that are scripts of our own."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, Literal

import streamlit as st

STATIC = Path(__file__).parent.parent / "static"


def component(name: str) -> Callable[..., Any]:
    """The component in the script of this name. It is registered at each use, as each runtime has its own registry."""
    return st.components.v2.component(f"mds_{name}", js=_script(name), css=_joined(name, "css"), isolate_styles=False)


@cache
def _joined(name: str, suffix: str) -> str | None:
    """A component is one file, or a folder of files that are read as one, in the order of their names."""
    files = sorted([*STATIC.glob(f"{name}.{suffix}"), *STATIC.glob(f"{name}/*.{suffix}")])
    return "\n".join(file.read_text("utf-8") for file in files) or None


@cache
def _script(name: str) -> str | None:
    if name != "plotly":
        return _joined(name, "js")
    from plotly.offline import get_plotlyjs

    # Streamlit sets `window.Plotly` too, so ours goes under a name of its own.
    return (
        f"const module = {{ exports: {{}} }};\n(function () {{ {get_plotlyjs()}\n}}).call(window);\n"
        "window.MdsPlotly = module.exports; window.dispatchEvent(new Event('mds-plotly'));\n"
        "export default ({ setStateValue }) => { setStateValue('loaded', true); };"
    )


def load_plotly() -> bool:
    """Whether the browser has the library. It crosses the socket once, and needs no CDN."""
    if "has_plotly" in st.session_state:
        return True
    component("plotly")(key="plotly", on_loaded_change=lambda: st.session_state.update(has_plotly=True))
    return False


def copyable(text: str, look: Literal["link", "prose", "script"], label: str = "Copy") -> None:
    component("copy")(data={"text": text, "look": look, "label": label})
