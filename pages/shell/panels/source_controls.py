"""The top of the sidebar: where the data come from."""

import streamlit as st

from mds_core.samples import SAMPLES
from pages.shell.session.state import Upload, receive, session, switch_to
from pages.shell.widgets.controls import bound, uploader

PASTED = "Pasted cells"


def upload() -> None:
    st.header("MDS Explorer", anchor=False)
    uploader(
        "Your spreadsheet",
        "upload",
        receive,
        help="CSV, TSV or text; Excel or OpenDocument; Parquet; or a saved .mds project. A table of variables, "
        "a matrix or a list of pairs.",
    )


def samples() -> None:
    state = session()
    names = {sample: about.title for sample, about in SAMPLES.items()}
    if state.earlier and state.earlier[0].upload != state.inputs.upload:
        names = {"earlier": f"Back to {state.earlier[0].upload.name}", **names}
    if state.inputs.upload.sample is None:
        names = {"own": state.inputs.upload.name, **names}

    def switch(choice: str) -> None:
        if choice == "earlier" and state.earlier:
            (inputs, view), leaving = state.earlier, (state.inputs, state.view)
            state.earlier = leaving if state.inputs.upload.sample is None else None
            switch_to(inputs, view)
        receive(Upload.of_sample(choice) if choice in SAMPLES else None)

    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        label = "Or a sample" if state.inputs.upload.sample else "Data"
        bound(
            st.selectbox,
            label,
            "sample",
            state.inputs.upload.sample or "own",
            switch,
            options=list(names),
            format_func=names.get,
        )
        with st.popover("Paste", help="Cells copied from a spreadsheet"), st.form("paste", border=False):
            st.text_area("Cells copied from a spreadsheet", key="pasted", height=160, width=360)
            st.form_submit_button(
                "Map these cells", on_click=lambda: receive(Upload.of(PASTED, st.session_state["pasted"].encode()))
            )
