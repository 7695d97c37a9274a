"""What a visitor has chosen. It holds inputs only: results come from `results`."""

import hashlib
import os
import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from mds_core import samples
from mds_core.data.read_options import ReadOptions
from mds_core.data.shape import Role
from mds_core.figures.style import Canvas
from mds_core.settings import Settings
from mds_core.sharing.archive import is_archive
from mds_core.support.arrays import Floats
from mds_core.view import View

# The pixels that the controls above a map take, with the first lines of the panel under it.
ABOVE_AND_BELOW_MAP = 330


@dataclass(frozen=True)
class Upload:
    """A file and how to read it. It is compared and hashed by a digest of its whole content."""

    name: str
    digest: str
    content: bytes = field(compare=False, repr=False)
    options: ReadOptions = field(default_factory=ReadOptions)
    sample: str | None = None

    @classmethod
    def of(cls, name: str, content: bytes) -> "Upload":
        return cls(name, hashlib.sha256(content).hexdigest(), content)

    @classmethod
    def of_sample(cls, sample: str) -> "Upload":
        return replace(cls.of(samples.SAMPLES[sample].title, samples.path(sample).read_bytes()), sample=sample)

    @property
    def is_project(self) -> bool:
        return is_archive(self.content) or self.name.lower().endswith(".mds")

    def read_with(self, **options: Any) -> "Upload":
        return replace(self, options=replace(self.options, **options))


@dataclass(frozen=True)
class Inputs:
    """All that an analysis depends on."""

    upload: Upload
    roles: tuple[tuple[str, Role], ...] = ()
    excluded: tuple[str, ...] = ()
    annotations: Upload | None = None
    settings: Settings = field(default_factory=Settings)


@dataclass(frozen=True)
class MadeLink:
    shows: int
    """A hash of what was shared, and for how long."""
    title: str
    token: str
    secret: str


@dataclass(frozen=True, eq=False)
class Lasso:
    corners: Floats
    hidden: tuple[int, ...] = ()
    """The colours that a click on the legend has hidden."""


@dataclass
class Session:
    inputs: Inputs
    view: View
    id: str = field(default_factory=secrets.token_hex)
    incoming: Upload | None = None
    """A file that replaces the data once it has been read. Until then, the data loaded before stay."""
    offered_annotations: Upload | None = None
    earlier: tuple[Inputs, View] | None = None
    """The visitor's own data before the last switch, to go back to."""
    would_annotate: Upload | None = None
    """The file that replaced the earlier data, if it could be their annotations instead."""
    pinned: Inputs | None = None
    new_rows: Upload | None = None
    on_screen: tuple[Inputs, pd.DataFrame] | None = None
    """The last map shown, by a sample of its turned coordinates, for the next one to be aligned to."""
    lasso: Lasso | None = None
    """One that has yet to be applied to the objects that were not drawn."""
    dialog: str | None = None
    fragment: str = ""
    """A link from the address bar that has yet to be acted on."""
    last_link: float = 0
    made_links: list[MadeLink] = field(default_factory=list)
    handlers: dict[str, Callable[[], Any]] = field(default_factory=dict)
    widget_keys: dict[str, str] = field(default_factory=dict)
    room: tuple[int, int] = (Canvas.width, Canvas.height + ABOVE_AND_BELOW_MAP)
    """The width of the page and the height of the window, once the browser has said."""
    last_gesture: float = 0
    """The browser's stamp on the last zoom or camera move that has arrived."""

    @property
    def canvas(self) -> Canvas:
        width, height = self.room
        return Canvas.within(min(max(width, 240), 4000), min(max(height - ABOVE_AND_BELOW_MAP, 440), 800))

    @property
    def upload_bytes(self) -> int:
        kept = [inputs for inputs in (self.inputs, self.pinned, self.earlier and self.earlier[0]) if inputs]
        uploads = [
            self.incoming,
            self.offered_annotations,
            self.new_rows,
            self.would_annotate,
            *(upload for each in kept for upload in (each.upload, each.annotations)),
        ]
        return sum({upload.digest: len(upload.content) for upload in uploads if upload}.values())


def session() -> Session:
    if "session" not in st.session_state:
        fresh = Session(Inputs(Upload.of_sample("airports")), samples.SAMPLES["airports"].view)
        if opened := os.environ.get("MDS_OPEN"):
            fresh.incoming = Upload.of(Path(opened).name, Path(opened).read_bytes())
        st.session_state["session"] = fresh
    current: Session = st.session_state["session"]
    return current


def switch_to(inputs: Inputs, view: View) -> None:
    """Other data, on the page that is open. Their map is not aligned to the last one."""
    state = session()
    state.inputs, state.view, state.on_screen = inputs, view.changed(page=state.view.page), None


def change_view(**changes: Any) -> None:
    session().view = session().view.changed(**changes)


def change_inputs(**changes: Any) -> None:
    session().inputs = replace(session().inputs, **changes)


def change_settings(**changes: Any) -> None:
    change_inputs(settings=session().inputs.settings.changed(**changes))


def select(labels: Iterable[object]) -> None:
    change_view(selection=tuple(dict.fromkeys(map(str, labels))))


def exclude(labels: Iterable[str]) -> None:
    change_inputs(excluded=tuple(dict.fromkeys([*session().inputs.excluded, *labels])))


def open_dialog(name: str | None) -> None:
    session().dialog = name


def receive(upload: Upload | None) -> None:
    session().incoming, session().fragment = upload, ""
