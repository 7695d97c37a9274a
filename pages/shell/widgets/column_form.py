"""A few choices of columns that only make sense together, and so are applied together."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from pages.shell.widgets.controls import button, telling_apart

_TITLES = {
    "annotation": "Out of the distance",
    "category": "Categories, not amounts",
    "label_column": "One dot for each",
    "label_also": "And each",
    "variable_column": "A variable for each",
    "value_column": "With the values in",
}
_NO_VALUES = "No column: count the rows "
"""No header ends with a space."""
WIDTH = 360


def has_form(choices: Mapping[str, Any]) -> bool:
    return not _TITLES.keys().isdisjoint(choices)


def column_form(
    suggested: Mapping[str, Any], among: Sequence[Any], apply: Callable[[dict[str, Any]], object], key: str
) -> None:
    """A control for each of the `suggested` choices that holds a column or a list of them. Others go along."""
    keys = {name: f"{key}_{name}_{hash((*among, repr(suggested)))}" for name in suggested if name in _TITLES}
    shared: dict[str, Any] = {"width": WIDTH, "format_func": telling_apart(among)}
    for name in keys:
        value = suggested[name]
        if isinstance(value, list | tuple):
            st.multiselect(_TITLES[name], among, value, key=keys[name], placeholder="None", **shared)
            continue
        options = [*among, _NO_VALUES] if name == "value_column" else list(among)
        index = next((options.index(each) for each in (value, _NO_VALUES) if each in options), None)
        st.selectbox(_TITLES[name], options, index, key=keys[name], placeholder="Choose a column", **shared)

    def chosen() -> None:
        values = {name: st.session_state[each] for name, each in keys.items()}
        apply({**suggested, **{name: None if value == _NO_VALUES else value for name, value in values.items()}})

    button("Apply", chosen, f"{key}_apply", type="primary")
