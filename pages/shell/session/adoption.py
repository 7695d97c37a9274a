"""What becomes of the visitor's choices when new data take the place of the old."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from mds_core.data.dataset import Dataset
from mds_core.data.labels import among, locate, positions
from mds_core.errors import InputError
from mds_core.project import Project
from mds_core.samples import SAMPLES
from mds_core.view import View
from pages.shell.compute import results
from pages.shell.session.state import Inputs, Upload, session, switch_to
from pages.shell.widgets.controls import button
from pages.shell.widgets.messages import literal


def adopt(upload: Upload, found: Dataset | Project) -> None:
    state, old, earlier = session(), session().inputs, session().earlier
    state.incoming, state.fragment = None, ""
    is_reread = upload.digest == old.upload.digest and upload.options.sheet == old.upload.options.sheet
    if is_reread and isinstance(found, Dataset):
        _read_again(upload, found)
        return
    if old.upload.sample is None:
        state.earlier = old, state.view
    state.new_rows = state.offered_annotations = None
    if isinstance(found, Project):
        result = found.analysis
        state.inputs = Inputs(upload, excluded=result.dataset.excluded, settings=result.settings)
        state.view, state.on_screen, state.pinned = found.view, None, None
    elif earlier and earlier[0].upload == upload:
        switch_to(*earlier)
    elif state.pinned is not None and _is_another_wave(results.dataset(old), found):
        # A file that is to be compared with the pinned map is treated as that one was.
        state.inputs = replace(_carried_over(old, upload, found), excluded=())
    else:
        state.would_annotate = None
        # Old data that cannot be had just now must not keep the new ones out.
        with suppress(InputError):
            if not (old.upload.sample or upload.sample) and _describes(found, results.dataset(old)):
                state.would_annotate = upload
        switch_to(Inputs(upload), SAMPLES[upload.sample].view if upload.sample else View())


def _read_again(upload: Upload, data: Dataset) -> None:
    """What was withheld must not come back unnoticed because the same file is read another way."""
    state, old, before = session(), session().inputs, results.dataset(session().inputs)
    if state.earlier and state.earlier[0].upload == upload:
        state.inputs, state.earlier = state.earlier[0], (old, state.view)
        return
    new = _carried_over(old, upload, data)
    is_relabelled = upload.read_with(label_column=None) == old.upload.read_with(label_column=None)
    if is_relabelled and len(before.labels) == len(data.labels):
        new = replace(new, excluded=tuple(data.labels[positions(before.labels, old.excluded)]))
    if (len(new.excluded), new.roles, new.annotations) != (len(old.excluded), old.roles, old.annotations):
        state.earlier = old, state.view
        st.toast(
            "Some of your roles, exclusions or annotations do not fit the file as now read. "
            "Undo the change to get them back.",
            duration="long",
        )
    state.inputs = new


def offer_as_annotations() -> None:
    """A file of groups is easily dropped where the data go."""
    state = session()
    if state.earlier is None or state.would_annotate != state.inputs.upload:
        return
    inputs, view = state.earlier

    def join() -> None:
        switch_to(inputs, view)
        state.offered_annotations, state.dialog = state.would_annotate, "annotations"
        state.earlier = state.would_annotate = None

    instead = f", instead of {inputs.annotations.name}" if inputs.annotations else ""
    offer = f"These are the objects of {inputs.upload.name}. Use this file to colour that map{instead}"
    button(literal(offer), join, type="primary", wrap=True)


def _describes(new: Dataset, old: Dataset) -> bool:
    """Whether the new data are other facts about the old data's objects."""
    has_labels = new.kind == "table" and bool(new.source.options.label_column)
    is_alike = _is_another_wave(old, new) and _is_another_wave(new, old)
    return has_labels and not is_alike and (locate(new.labels, old.labels) >= 0).mean() > 0.5


def _is_another_wave(old: Dataset, new: Dataset) -> bool:
    """Whether the two have mostly the same columns, which for matrices are the objects."""
    return old.kind == new.kind and (locate(old.frame.columns, new.frame.columns) >= 0).mean() > 0.5


def _carried_over(old: Inputs, upload: Upload, data: Dataset) -> Inputs:
    """The choices that still make sense for the data as now read."""
    columns = data.frame.columns if data.kind == "table" else ()
    return replace(
        old,
        upload=upload,
        annotations=old.annotations if _still_join(old.annotations, data) else None,
        roles=tuple((name, role) for name, role in old.roles if name in columns),
        excluded=among(data.labels, old.excluded),
    )


def _still_join(annotations: Upload | None, data: Dataset) -> bool:
    return annotations is not None and bool(
        (locate(data.labels, results.rows_of(annotations, " annotations").index) >= 0).any()
    )
