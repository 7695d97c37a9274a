"""The Data page's editors: roles, gaps, exclusions and annotations."""

import numpy as np
import pandas as pd
import streamlit as st

from mds_core.data.dataset import Dataset
from mds_core.data.shape import ROLES
from mds_core.distance.options import GAP_TREATMENTS
from mds_core.support.wording import count
from pages.shell.session.state import change_settings, change_shape, exclude, session
from pages.shell.widgets.controls import bound, object_picker
from pages.shell.widgets.handlers import handler
from pages.shell.widgets.tables import PREVIEW_ROWS, preview


def roles(data: Dataset) -> None:
    st.markdown("#### Columns")
    st.caption(
        "A variable enters the distance. An annotation only colours and groups the map. "
        "Double-click a role to change it."
    )
    inputs, names = session().inputs, list(data.frame.columns)
    kinds = ["date" if dtype.kind == "M" else "number" if dtype.kind == "f" else "text" for dtype in data.frame.dtypes]
    table = pd.DataFrame(
        {"column": names, "role": map(data.role, names), "holds": kinds, "gaps": data.frame.isna().sum().to_numpy()}
    )
    # The editor keeps edits by row number, so each state of the data gets a fresh one.
    key = f"roles_{hash((inputs.data, inputs.shape))}"

    def edited() -> None:
        changes = {
            names[row]: cells["role"]
            for row, cells in st.session_state[key]["edited_rows"].items()
            if cells.get("role")
        }
        change_shape(roles={**dict(session().inputs.shape.roles), **changes})

    role = st.column_config.SelectboxColumn(options=ROLES, required=True)
    st.data_editor(
        table,
        key=key,
        on_change=handler(key, edited),
        hide_index=True,
        disabled=["column", "holds", "gaps"],
        column_config={"role": role},
    )


def gaps(data: Dataset) -> None:
    is_table = data.kind == "table"
    blank = (data.frame[data.variables] if is_table else data.frame).isna().to_numpy(copy=True)
    if not is_table:
        blank = np.triu(blank, 1)
    treatment = session().inputs.settings.gaps
    if not blank.any() and treatment == "keep":
        return
    st.markdown(f"#### {count(int(blank.sum()), 'gap' if is_table else 'missing pair')}")
    columns, rows = pd.Index(data.variables if is_table else data.labels).astype(str), np.flatnonzero(blank.any(axis=1))
    listed = pd.DataFrame(
        {
            "object": data.labels[rows[:PREVIEW_ROWS]],
            "lacks": [", ".join(columns[blank[row]][:20]) for row in rows[:PREVIEW_ROWS]],
        }
    )
    preview(listed, in_view=4, rows=len(rows), hide_index=True)
    if is_table:
        bound(
            st.radio,
            "Treatment of gaps",
            "gaps",
            treatment,
            lambda choice: change_settings(gaps=choice),
            options=list(GAP_TREATMENTS),
            format_func=lambda name: GAP_TREATMENTS[name].name,
            captions=[option.use for option in GAP_TREATMENTS.values()],
        )


def exclusions(data: Dataset) -> None:
    st.markdown("#### Objects")
    object_picker("Exclude an object", "exclude", data.labels, None, lambda label: exclude([label] if label else []))
    excluded = data.excluded
    if 0 < len(excluded) <= 30:
        bound(
            st.multiselect,
            "Excluded",
            "excluded",
            list(excluded),
            lambda kept: change_shape(excluded=tuple(kept)),
            options=excluded,
        )
    elif excluded:
        st.button(f"Bring back all {len(excluded):,} excluded objects", on_click=change_shape, kwargs={"excluded": ()})
