"""Questions about a file, and the controls that override the reader's guesses."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from mds_core.data.dataset import Source
from mds_core.data.read_options import ReadOptions
from mds_core.errors import InputError, Question
from mds_core.recipe import File
from pages.shell.compute import results
from pages.shell.session.state import session
from pages.shell.widgets.column_form import column_form
from pages.shell.widgets.controls import bound, button
from pages.shell.widgets.messages import literal
from pages.shell.widgets.tables import preview

Receiver = Callable[[File | None], None]

NOT_SPREAD: dict[str, Any] = {"label_column": None, "label_also": (), "variable_column": None, "value_column": None}
MOST_LONG_COLUMNS = 200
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
            "sorting": "Piles: a card sort",
        },
    ),
    "triangle": ("Triangle", {"lower": "Lower", "upper": "Upper", "mean": "Mean of both"}),
    "bad_cells": (
        "Text among numbers",
        {"gap": "Is a gap", "text": "Makes the column text", "limit": "Is half its limit, or a gap"},
    ),
    "blanks": ("A blank among numbers", {"zero": "Means zero", "gap": "Is unknown"}),
}
# These answer questions that few files raise, and are shown only once they have been given.
_RARE_CHOICES: dict[str, tuple[str, Mapping[Any, str]]] = {
    "negatives": ("A negative distance", {"zero": "Means zero", "gap": "Is unknown"}),
    "diagonal": ("The triangle", {True: "Has its diagonal", False: "Has no diagonal"}),
    "level": ("Which of the file's tables", {}),
}


def refusal(error: InputError, file: File, receive: Receiver, way_out: str) -> None:
    """Why a file was not read, with one click for each answer and the overrides for whatever else."""
    is_question = isinstance(error, Question)
    if is_question:
        st.subheader(f"A question about {literal(file.name)}", anchor=False)
        st.info(literal(str(error)), icon=":material/help:")
    else:
        st.error(literal(f"{file.name} was not loaded. {error}"), icon=":material/error:")
    with st.container(horizontal=True):
        for number, answer in enumerate(error.answers if isinstance(error, Question) else ()):
            answered = partial(receive, file.read_with(**answer.options))
            button(literal(answer.text), answered, f"answer_{file.digest}_{number}", type="primary", wrap=True)
        if isinstance(error, Question) and error.among:
            _long_form(file, error.among, receive, f"answer_{file.digest}")
        button(way_out, partial(receive, None), f"way_out_{file.digest}")
    if session().files.is_project(file):
        return
    if is_question:
        _cells(file)
    title = "Change how the file is read" if is_question else "See the cells, or change how they are read"
    with st.expander(title, key=f"cells_{file.digest}_{is_question}", on_change="rerun") as details:
        if details.open:
            if not is_question:
                _cells(file)
            overrides(file, raw_source(file), receive, f"refused_{file.digest}")


def _cells(file: File) -> None:
    with suppress(InputError):
        preview(results.raw_cells(file).cells, in_view=7)


def raw_source(file: File) -> Source:
    """As much as can be told of a file without knowing its layout."""
    try:
        raw = results.raw_cells(file)
    except InputError:
        return Source()
    return Source(options=raw.options, sheets=raw.sheets)


def overrides(file: File, source: Source, receive: Receiver, key: str) -> None:
    """A control left empty leaves the choice to the reader, and shows what that chose."""

    def control(widget: Callable[..., Any], label: str, name: str, **more: Any) -> None:
        bound(
            widget,
            label,
            f"{key}_{name}",
            getattr(file.options, name),
            partial(_change, file, receive, name),
            **more,
        )

    def choice(name: str, label: str, names: Mapping[Any, str]) -> None:
        given, guessed = getattr(file.options, name), getattr(source.options, name)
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
    hidden |= {"triangle"} if source.options.kind == "table" else {"blanks"} if source.options.kind else set()
    columns: dict[Any, str] = {name: name for name in source.headers[:200] if name}
    columns = columns or {number: f"Column {number}" for number in range(1, 31)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if source.sheets:
            choice("sheet", "Sheet", {name: name for name in source.sheets})
        for name, (label, names) in _CHOICES.items():
            if name not in hidden:
                choice(name, label, names)
        for name, (label, names) in _RARE_CHOICES.items():
            if getattr(file.options, name) is not None:
                choice(name, label, names)
        codes = list(file.options.na_values)
        bound(
            st.multiselect,
            'Codes for "no answer"',
            f"{key}_na_values",
            codes,
            partial(_change, file, receive, "na_values"),
            options=codes,
            accept_new_options=True,
            placeholder="Such as 99, or age=999",
            help="They become gaps, besides any that were found. Labels and IDs are spared.",
            width=230,
        )
        if kept := list(file.options.keep):
            change = partial(_change, file, receive, "keep")
            bound(st.multiselect, "Kept as data", f"{key}_keep", kept, change, options=kept, width=230)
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
        is_spread = file.options.variable_column is not None
        if not is_spread:
            choice("label_column", "Label column", {0: "None: number the rows", **columns})
        if source.options.value_column is not None and not is_spread:
            choice("value_column", "Value column", columns)
        if is_spread or (source.options.kind == "table" and len(source.headers) <= MOST_LONG_COLUMNS):
            _long_form(file, source.headers, receive, key)
        is_transposed = source.options.transpose if file.options.transpose is None else file.options.transpose
        change = partial(_change, file, receive, "transpose")
        bound(st.toggle, "Objects are in the columns", f"{key}_transpose", bool(is_transposed), change)


def _long_form(file: File, headers: Sequence[str], receive: Receiver, key: str) -> None:
    """For a table whose rows each hold one value, such as one species' count at one site."""
    given = {name: getattr(file.options, name) for name in NOT_SPREAD}
    among = [*dict.fromkeys([*headers, *given["label_also"], *filter(_is_one, given.values())])]
    with st.popover("Spread a long table"):
        column_form(given, among, lambda chosen: receive(file.read_with(**chosen)), f"{key}_long")
        if file.options.variable_column is not None:
            button("Map the rows again", partial(receive, file.read_with(**NOT_SPREAD)), f"{key}_rows")


def _is_one(column: object) -> bool:
    return isinstance(column, str | int)


def _change(file: File, receive: Receiver, name: str, value: Any) -> None:
    """What was said of one sheet does not hold for the next."""
    receive(replace(file, options=ReadOptions(sheet=value)) if name == "sheet" else file.read_with(**{name: value}))
