"""From a dataset as read, and a `Shape`, to the objects and variables that are mapped."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, count

import pandas as pd

from mds_core.data.dataset import Dataset
from mds_core.data.labels import among, join_by_label, locate, positions
from mds_core.data.shape import Shape
from mds_core.errors import InputError
from mds_core.support.wording import listing


def shaped(as_read: Dataset, shape: Shape, annotations: tuple[pd.DataFrame, ...] = ()) -> Dataset:
    """Raises `InputError` for a choice that does not apply to these data."""
    if shape == Shape() and not annotations:
        return as_read
    columns = _columns(as_read)
    if unknown := [name for name, _ in shape.roles if name not in columns]:
        raise InputError(f"There is no column {listing(unknown)}. The columns are {listing(columns, 20) or 'none'}.")
    positions(as_read.labels, shape.excluded)
    data = replace(as_read, roles={**as_read.roles, **dict(shape.roles)}, excluded=shape.excluded)
    for frame in annotations:
        data = _joined(data, frame)
    return replace(data, unshaped=as_read, shape=shape, annotations=annotations)


def applicable(
    as_read: Dataset, shape: Shape, annotations: tuple[pd.DataFrame, ...] = ()
) -> tuple[Shape, tuple[pd.DataFrame, ...], list[str]]:
    """The choices and annotations that apply to these data, and a phrase for each kind of the others, which rest."""
    columns, resting = _columns(as_read), []
    if lacking := [name for name, _ in shape.roles if name not in columns]:
        resting.append(f"the role of {listing(lacking)}")
    excluded = among(as_read.labels, shape.excluded)
    if absent := sorted(set(shape.excluded) - set(excluded)):
        resting.append(f"the exclusion of {listing(absent)}")
    joining = tuple(frame for frame in annotations if (locate(as_read.labels, frame.index) >= 0).any())
    if len(joining) < len(annotations):
        resting.append("the annotations")
    roles = [(name, role) for name, role in shape.roles if name in columns]
    return shape.changed(roles=roles, excluded=excluded), joining, resting


def _columns(data: Dataset) -> "pd.Index[str]":
    return data.frame.columns if data.kind == "table" else pd.Index([], dtype=str)


def _joined(data: Dataset, annotations: pd.DataFrame) -> Dataset:
    joined, notes = join_by_label(data.labels, annotations, "the annotations")
    joined = joined.set_axis(_free_names(joined.columns, {*_columns(data), *data.attributes.columns}), axis=1)
    if data.joined is not None:
        joined = pd.concat([data.joined, joined], axis=1)
    return replace(data, joined=joined, notes=(*data.notes, *notes))


def _free_names(names: Iterable[object], taken: set[str]) -> list[str]:
    free = []
    for name in names:
        spellings = chain([str(name), f"{name} (joined)"], (f"{name} (joined {number})" for number in count(2)))
        free.append(next(spelling for spelling in spellings if spelling not in taken))
        taken.add(free[-1])
    return free
