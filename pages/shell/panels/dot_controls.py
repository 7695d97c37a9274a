"""The line that says what a dot stands for, and changes it."""

from contextlib import suppress
from functools import partial
from typing import get_args

import pandas as pd
import streamlit as st

from mds_core.data import outline, pooling
from mds_core.data.offers import offers
from mds_core.data.shape import Dots, How
from mds_core.errors import InputError
from mds_core.support.wording import listing
from pages.shell.panels import filter_controls
from pages.shell.panels.column_controls import set_role
from pages.shell.session import screen
from pages.shell.session.outlines import as_read, outlined, rows_are_dots, shape
from pages.shell.session.state import change_inputs, change_shape, change_view, session, settle
from pages.shell.widgets.controls import bound, button
from pages.shell.widgets.messages import literal

# Past these, the choices would not fit on one line, and go into a list.
MOST_PILLS, MOST_LETTERS = 6, 85
MOST_LISTED, MOST_IN_SIGHT = 300, 100


def line() -> None:
    """With the menus of the filters and of the pooling. A lone matrix has nothing to choose, and gets no line."""
    offered: dict[Dots, str] = outlined(offers)
    present, can_filter = shape().dots, bool(outlined(outline.filter_columns))
    with st.container(horizontal=True, vertical_alignment="center", gap="small", key="dots_line"):
        if len(offered) > 1:
            st.markdown("One dot for each", width="content")
            _choice(offered, present.objects)
        elif can_filter:
            st.markdown(f"One dot for each **{literal(offered[present.objects])}**", width="content")
        if present.per in ("value", "header"):
            _pooling_menu(present)
        if present.per == "column":
            _columns_menu()
        if present.per in ("value", "column"):
            _demographics_button(present)
        if present.per == "row" and as_read().kind == "table" and as_read().frame.shape[1] <= MOST_IN_SIGHT:
            _variables_menu()
        if can_filter:
            filter_controls.menu()
        filter_controls.line()


def _choice(offered: dict[Dots, str], present: Dots) -> None:
    by_words = {words: dots for dots, words in offered.items()}

    def choose(words: str) -> None:
        chosen = session().inputs.shape.with_dots(shape().dots, rows_are_dots=False)  # Its own dots may be resting.
        change_inputs(shape=chosen.with_dots(by_words[words], rows_are_dots()))
        settle("dots")
        change_view(selection=(), only=())  # The same labels may now mean other objects.

    control = partial(bound, options=list(by_words), label_visibility="collapsed")
    if len(by_words) <= MOST_PILLS and sum(map(len, by_words)) <= MOST_LETTERS:
        control(
            st.pills, "One dot for each", "dots_pills", offered[present], choose, format_func=literal, required=True
        )
    else:
        control(st.selectbox, "One dot for each", "dots_list", offered[present], choose, width=260)


def _pooling_menu(present: Dots) -> None:
    def change(name: str, value: str | None) -> None:
        change_shape(dots=shape().dots.changed(**{name: value}))

    with st.popover("Pooling", icon=":material/functions:", type="tertiary", key="pooling", on_change="rerun") as menu:
        if not menu.open:
            return
        how, found = pooling.how_of(as_read(), present), None
        with suppress(InputError):
            found = screen.dataset().raters.name
        control = partial(st.radio, options=get_args(How), format_func=str.capitalize, horizontal=True)
        bound(control, "A dot's value", "dots_how", how, partial(change, "how"))
        bound(
            st.selectbox,
            "The column that names the respondents",
            "dots_rater",
            present.rater,
            partial(change, "rater"),
            options=["", *outlined(outline.rater_columns)],
            format_func=lambda name: name or "None: every row counts once",
            index=None,
            placeholder=f"{found} (guessed)" if found else "Automatic",
            help="Each respondent counts once for each object, however many rows they have for it.",
        )


def _columns_menu() -> None:
    with st.popover("Columns", icon=":material/checklist:", type="tertiary", key="mapped", on_change="rerun") as menu:
        if menu.open:
            _mapped_columns()


def _demographics_button(present: Dots) -> None:
    others: list[str] = outlined(outline.demographics)
    if others and present.per == "value":
        with suppress(InputError):
            others = [name for name in others if name in screen.dataset().variables]
    if others:
        button(
            literal(f"Leave out {listing(others, 2)}"),
            partial(set_role, others, "annotation"),
            "leave_out_demographics",
            type="tertiary",
            icon=":material/person_off:",
            help="Not on the scale that the other columns share.",
        )


def _variables_menu() -> None:
    """An ID that was taken for an amount is easily missed on Data."""
    roles = _roles_of_numbers()
    if len(roles) < 2:
        return
    names, used = list(roles.index), list(roles.index[roles == "variable"])

    def change(chosen: list[str]) -> None:
        set_role([name for name in used if name not in chosen], "annotation")
        set_role([name for name in chosen if name not in used], "variable")

    title = f"Columns ({len(used)})"
    with st.popover(title, icon=":material/checklist:", type="tertiary", key="variables", on_change="rerun") as menu:
        if menu.open:
            st.caption("Take out any that only identify, place or sum up the rows. Data has more choices.")
            bound(st.multiselect, "Numbers in the distance", "in_the_distance", used, change, options=names, width=420)


def _roles_of_numbers() -> "pd.Series[str]":
    table: pd.DataFrame = outlined(outline.columns)
    return table["role"][table["holds"].isin(["number", "score"])]


def _mapped_columns() -> None:
    roles = _roles_of_numbers()
    if len(roles) > MOST_LISTED:
        st.caption("Choose among so many columns on the Data page.")
        return
    names, off_the_map = list(roles.index), list(roles.index[roles != "variable"])

    def change(chosen: list[str]) -> None:
        set_role([name for name in chosen if name not in off_the_map], "annotation")
        set_role([name for name in off_the_map if name not in chosen], "variable")

    st.caption("Columns that go together, by their correlation, lie close together.")
    bound(st.multiselect, "Columns to leave out", "unmapped", off_the_map, change, options=names, width=360)
