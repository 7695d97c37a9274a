"""The parts of the page that are scripts of our own."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, Literal

import streamlit as st

from pages.shell.state import session


def component(name: str) -> Callable[..., Any]:
    """The component in the script of this name. It is registered at each use, as each runtime has its own registry."""
    return st.components.v2.component(f"mds_{name}", js=_script(name), isolate_styles=False)


@cache
def _script(name: str) -> str:
    if name != "plotly":
        return Path(__file__).with_name(f"{name}.js").read_text("utf-8")
    from plotly.offline import get_plotlyjs

    # Streamlit sets `window.Plotly` too, so ours goes under a name of its own.
    return (
        f"const module = {{ exports: {{}} }};\n(function () {{ {get_plotlyjs()}\n}}).call(window);\n"
        "window.MdsPlotly = module.exports; window.dispatchEvent(new Event('mds-plotly'));\n"
        "export default ({ setTriggerValue }) => { setTriggerValue('loaded', true); };"
    )


def load_plotly() -> None:
    """The library crosses the socket once, and needs no CDN."""
    if not session().has_plotly:
        component("plotly")(key="plotly", on_loaded_change=lambda: setattr(session(), "has_plotly", True))


def copyable(text: str, look: Literal["link", "prose", "script"], label: str = "Copy") -> None:
    component("copy")(data={"text": text, "look": look, "label": label})
