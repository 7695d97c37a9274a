"""The question that a file leaves open, above the map of its likelier reading."""

from collections.abc import Mapping
from contextlib import nullcontext
from functools import partial
from typing import Any

import streamlit as st

from mds_core.analysis import Analysis
from mds_core.data.doubts import doubts
from mds_core.data.doubts.doubt import Doubt, rereads
from mds_core.data.offers import answered
from pages.shell.session import screen
from pages.shell.session.files import sample_of
from pages.shell.session.state import change_inputs, receive, session, settle
from pages.shell.widgets.column_form import column_form, has_form
from pages.shell.widgets.controls import button
from pages.shell.widgets.messages import literal

MOST_LETTERS = 45
"""Longer answers would not fit on the question's line, and go into a menu."""


def show(result: Analysis) -> None:
    """One question at a time. Whoever saved a project has had theirs."""
    recipe = session().recipe
    is_asked = not (recipe.inputs.data.part or sample_of(recipe.inputs.data))
    found = doubts(result.dataset, recipe.inputs.settings.metric) if is_asked else []
    doubt = next((each for each in found if each.topic not in recipe.settled), None)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="doubt_line"):
        if doubt is None:
            return
        st.markdown(f":material/help: {literal(doubt.question)}", width="content")
        _answers(doubt)
        button(doubt.as_it_is, partial(settle, doubt.topic), "doubt_no")


def _answers(doubt: Doubt) -> None:
    """Buttons; and a form, filled in with the first of the answers that name columns."""
    plain = [answer for answer in doubt.answers if not has_form(answer.options)]
    suggested = next((answer for answer in doubt.answers if has_form(answer.options)), None)
    is_short = not suggested and sum(len(answer.text) for answer in plain) <= MOST_LETTERS
    with nullcontext() if is_short else st.popover(doubt.answers[0].text if len(doubt.answers) == 1 else "Yes"):
        for number, answer in enumerate(plain):
            button(literal(answer.text), partial(_apply, doubt.topic, answer.options), f"doubt_{number}")
        if plain and suggested:
            st.caption("That pools the rows as they are. Or spread them, if each is one cell of a table:")
        if suggested:
            column_form(suggested.options, doubt.among, partial(_apply, doubt.topic), "doubt")


def _apply(topic: str, options: Mapping[str, Any]) -> None:
    inputs = session().inputs
    if rereads(options):
        receive(inputs.data.read_with(**options))
        return
    settings = inputs.settings.changed(metric=options.get("metric", inputs.settings.metric))
    change_inputs(shape=answered(screen.dataset(), inputs.shape, options), settings=settings)
    settle(topic)
