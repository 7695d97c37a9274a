"""The Data page's editors: roles, gaps, exclusions and annotations."""

from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from mds_core.data.dataset import Dataset
from mds_core.data.read_options import ReadOptions
from mds_core.data.shape import ROLES
from mds_core.distance.options import GAP_TREATMENTS
from mds_core.errors import InputError
from mds_core.figures.style import PALETTE
from mds_core.support.wording import count, listing
from pages.shell.compute import results
from pages.shell.panels import reading_controls
from pages.shell.panels.map_controls import by_kind
from pages.shell.session.state import Upload, change_inputs, change_settings, change_view, exclude, session
from pages.shell.widgets.controls import bound, object_picker, uploader
from pages.shell.widgets.handlers import handler
from pages.shell.widgets.messages import literal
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
    key = f"roles_{hash((inputs.upload, inputs.roles))}"

    def edited() -> None:
        changes = {
            names[row]: cells["role"]
            for row, cells in st.session_state[key]["edited_rows"].items()
            if cells.get("role")
        }
        change_inputs(roles=tuple({**dict(inputs.roles), **changes}.items()))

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
    excluded = session().inputs.excluded
    if 0 < len(excluded) <= 30:
        bound(
            st.multiselect,
            "Excluded",
            "excluded",
            list(excluded),
            lambda kept: change_inputs(excluded=tuple(kept)),
            options=excluded,
        )
    elif excluded:
        st.button(f"Bring back all {len(excluded):,} excluded objects", on_click=change_inputs, kwargs={"excluded": ()})


def annotations(data: Dataset) -> None:
    state = session()
    st.caption("Groups or other facts about the objects, from a second file or sheet. They are joined by label.")
    uploader("A file of annotations", "annotations", _offer, label_visibility="collapsed")
    source = state.offered_annotations or state.inputs.annotations or state.inputs.upload
    is_own = source.digest == state.inputs.upload.digest
    if sheets := [name for name in data.source.sheets if name != data.source.options.sheet]:
        chosen = source.options.sheet if is_own and source.options.sheet in sheets else None
        own = state.inputs.upload
        bound(
            st.selectbox,
            "Or another sheet of this workbook",
            "annotation_sheet",
            chosen,
            lambda sheet: _offer(sheet and replace(own, options=ReadOptions(sheet=sheet))),
            options=sheets,
            index=None,
        )
    if (offered := state.offered_annotations) is not None:
        try:
            annotated = results.dataset(replace(state.inputs, annotations=offered), "offered")
        except InputError as error:
            reading_controls.refusal(error, offered, _reconsider, "Never mind")
            return
        change_inputs(annotations=offered)
        state.offered_annotations = None
        if state.dialog and annotated.joined is not None:
            state.dialog = None
            _color_by_groups_in(annotated.joined.iloc[:, -results.rows_of(offered, " annotations").shape[1] :])
        st.rerun()
    if (joined := state.inputs.annotations) is not None and data.joined is not None:
        st.success(
            literal(f"Joined from {joined.options.sheet or joined.name}: {', '.join(data.joined.columns[:12])}.")
        )
        with st.container(horizontal=True):
            st.button("Remove them", on_click=_offer, args=(None,))
            if not is_own:
                with st.popover("Change how they are read"):
                    reading_controls.overrides(joined, reading_controls.raw_source(joined), _offer, "joined")


def _color_by_groups_in(added: pd.DataFrame) -> None:
    """Never by names or addresses: the column that colours a map goes out with its link."""
    most = min(len(PALETTE), len(added) // 2)
    if groups := [name for name in by_kind(added)[0] if 2 <= added[name].nunique() <= most]:
        change_view(color=groups[0], misfit=False, clusters=0)
    else:
        st.toast(literal(f"You can now colour the map by {listing(added.columns)}."))


def _offer(upload: Upload | None) -> None:
    """Like any file, annotations replace the old ones only once they have been read and have matched."""
    _reconsider(upload)
    if upload is None:
        change_inputs(annotations=None)


def _reconsider(upload: Upload | None) -> None:
    session().offered_annotations = upload
