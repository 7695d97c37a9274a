"""Questions about a file, and the controls that override the reader's guesses."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from mds_core.data.dataset import Source
from mds_core.data.read_options import ReadOptions
from mds_core.errors import InputError, Question
from pages.shell.compute import results
from pages.shell.session.state import Upload
from pages.shell.widgets.controls import bound, button
from pages.shell.widgets.messages import literal
from pages.shell.widgets.tables import preview

Receiver = Callable[[Upload | None], None]

_ENCODINGS = (
    "utf-8",
    "utf-16",
    "cp1252",
    "cp1250",
    "cp1251",
    "iso-8859-15",
    "mac-roman",
    "cp932",
    "gb18030",
    "big5",
    "cp949",
)
_CHOICES: dict[str, tuple[str, Mapping[Any, str]]] = {
    "encoding": ("Encoding", {name: name for name in _ENCODINGS}),
    "delimiter": ("Delimiter", {",": "Comma", ";": "Semicolon", "\t": "Tab", " ": "Spaces", "|": "Bar"}),
    "decimal": ("Decimal mark", {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}),
    "kind": (
        "Kind",
        {
            "table": "Table of variables",
            "dissimilarity": "Distances: large is far",
            "similarity": "Similarities: large is near",
        },
    ),
    "triangle": ("Triangle", {"lower": "Lower", "upper": "Upper", "mean": "Mean of both"}),
    "bad_cells": ("Text among numbers", {"gap": "Is a gap", "text": "Makes the column text"}),
}


def refusal(error: InputError, upload: Upload, receive: Receiver, way_out: str) -> None:
    """Why a file was not read, with one click for each answer and the overrides for whatever else."""
    is_question = isinstance(error, Question)
    if is_question:
        st.subheader(f"A question about {literal(upload.name)}", anchor=False)
        st.info(literal(str(error)), icon=":material/help:")
    else:
        st.error(literal(f"{upload.name} was not loaded. {error}"), icon=":material/error:")
    with st.container(horizontal=True):
        for number, answer in enumerate(error.answers if isinstance(error, Question) else ()):
            answered = partial(receive, upload.read_with(**answer.options))
            button(literal(answer.text), answered, f"answer_{upload.digest}_{number}", type="primary", wrap=True)
        button(way_out, partial(receive, None), f"way_out_{upload.digest}")
    if upload.is_project:
        return
    if is_question:
        _cells(upload)
    title = "Change how the file is read" if is_question else "See the cells, or change how they are read"
    with st.expander(title, key=f"cells_{upload.digest}_{is_question}", on_change="rerun") as details:
        if details.open:
            if not is_question:
                _cells(upload)
            overrides(upload, raw_source(upload), receive, f"refused_{upload.digest}")


def _cells(upload: Upload) -> None:
    with suppress(InputError):
        preview(results.raw_cells(upload).cells, in_view=7)


def raw_source(upload: Upload) -> Source:
    """As much as can be told of a file without knowing its layout."""
    try:
        raw = results.raw_cells(upload)
    except InputError:
        return Source()
    return Source(options=raw.options, sheets=raw.sheets)


def overrides(upload: Upload, source: Source, receive: Receiver, key: str) -> None:
    """A control left empty leaves the choice to the reader, and shows what that chose."""

    def control(widget: Callable[..., Any], label: str, name: str, **more: Any) -> None:
        bound(
            widget,
            label,
            f"{key}_{name}",
            getattr(upload.options, name),
            lambda value: receive(_with(upload, name, value)),
            **more,
        )

    def choice(name: str, label: str, names: Mapping[Any, str]) -> None:
        given, guessed = getattr(upload.options, name), getattr(source.options, name)
        control(
            st.selectbox,
            label,
            name,
            options=list(dict.fromkeys([*names, *([] if given is None else [given])])),
            index=None,
            format_func=lambda value: names.get(value, str(value)),
            placeholder="Automatic" if guessed is None else f"{names.get(guessed, guessed)} (guessed)",
            width=230,
        )

    hidden = {"encoding", "delimiter"} if source.sheets else set()
    hidden |= {"triangle"} if source.options.kind == "table" else set()
    columns: dict[Any, str] = {name: name for name in source.headers[:200] if name}
    columns = columns or {number: f"Column {number}" for number in range(1, 31)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if source.sheets:
            choice("sheet", "Sheet", {name: name for name in source.sheets})
        for name, (label, names) in _CHOICES.items():
            if name not in hidden:
                choice(name, label, names)
        guessed = "Automatic" if source.options.header_row is None else f"{source.options.header_row} (guessed)"
        control(
            st.number_input,
            "Header row (0 for none)",
            "header_row",
            value=None,
            min_value=0,
            step=1,
            placeholder=guessed,
            width=230,
        )
        choice("label_column", "Label column", {0: "None: number the rows", **columns})
        if source.options.value_column is not None:
            choice("value_column", "Value column", columns)
        control(st.toggle, "Objects are in the columns", "transpose")


def _with(upload: Upload, name: str, value: Any) -> Upload:
    """What was said of one sheet does not hold for the next."""
    return replace(upload, options=ReadOptions(sheet=value)) if name == "sheet" else upload.read_with(**{name: value})
