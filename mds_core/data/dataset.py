"""The objects to be mapped, as `read` understood them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from mds_core.data.read_options import Kind, ReadOptions
from mds_core.errors import InputError
from mds_core.support.arrays import Indices
from mds_core.support.lazy import lazy
from mds_core.support.wording import count, listing

Role = Literal["variable", "annotation", "ignored"]
ROLES: tuple[Role, ...] = get_args(Role)


@dataclass(frozen=True)
class Source:
    """Where a dataset came from and how it was read. It is never shared."""

    name: str = ""
    summary: str = ""
    """One sentence on what was understood."""
    options: ReadOptions = field(default_factory=ReadOptions)
    """The choices made, guessed or given; `None` where one does not apply to the file."""
    sheets: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()
    """The columns that could hold the labels."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table or a matrix with unique labels as its index.

    A table's columns have unique text names, and hold float64 (NaN for a gap, never infinite), text (`str`) or
    dates (`datetime64`). A matrix is float64, square and symmetric, with NaN where a pair is missing. Its diagonal
    is zero for dissimilarities, and NaN for similarities that came without one.
    """

    kind: Kind
    frame: pd.DataFrame
    roles: Mapping[str, Role] = field(default_factory=dict)
    """The role of each of a table's columns; one that is not listed is a variable."""
    joined: pd.DataFrame | None = None
    """Annotations from a second source, with the index of `frame`."""
    excluded: tuple[str, ...] = ()
    """The labels of objects that stay in `frame` but off the map."""
    has_every_pair: bool = False
    """Set where validating a matrix has shown it, which spares the analysis a pass over memory."""
    notes: tuple[str, ...] = ()
    source: Source = field(default_factory=Source)

    @property
    def labels(self) -> "pd.Index[Any]":
        return self.frame.index

    def role(self, column: str) -> Role:
        return self.roles.get(column, "variable")

    @property
    def variables(self) -> list[str]:
        """The columns that may enter the distance. Text among them does so only under Gower and Hamming."""
        return [name for name in self.frame.columns if self.role(name) == "variable"] if self.kind == "table" else []

    @property
    def numeric_variables(self) -> list[str]:
        is_text = {name: pd.api.types.is_string_dtype(dtype) for name, dtype in self.frame.dtypes.items()}
        return [name for name in self.variables if not is_text[name]]

    @lazy
    def attributes(self) -> pd.DataFrame:
        """Every column that can colour or group the map: variables and annotations, own or joined."""
        own = [name for name in self.frame.columns if self.role(name) != "ignored"] if self.kind == "table" else []
        return self.frame[own] if self.joined is None else pd.concat([self.frame[own], self.joined], axis=1)

    @property
    def nbytes(self) -> int:
        return sum(int(frame.memory_usage().sum()) for frame in (self.frame, self.joined) if frame is not None)

    def with_roles(self, roles: Mapping[str, Role]) -> "Dataset":
        """The same data with other roles for some columns."""
        columns = self.frame.columns if self.kind == "table" else ()
        if unknown := [name for name in roles if name not in columns]:
            raise InputError(
                f"There is no column {listing(unknown)}. The columns are {listing(columns, 20) or 'none'}."
            )
        if wrong := [role for role in roles.values() if role not in ROLES]:
            raise InputError(f"{listing(wrong)} is not a role. Choose from {listing(ROLES)}.")
        return replace(self, roles={**self.roles, **roles})

    def excluding(self, labels: Collection[object]) -> "Dataset":
        """The same data with these objects, and no others, kept off the map."""
        return replace(
            self, excluded=tuple(self.labels.astype(str)[np.unique(positions(self.labels, labels))].tolist())
        )

    def included(self) -> "Dataset":
        """Only the objects that are not excluded."""
        if not self.excluded:
            return self
        return self.take(np.delete(np.arange(len(self.labels)), positions(self.labels, self.excluded)))

    def take(self, rows: Any) -> "Dataset":
        """The objects at these positions."""
        frame = self.frame.iloc[rows] if self.kind == "table" else self.frame.iloc[rows, rows]
        joined = None if self.joined is None else self.joined.iloc[rows]
        return replace(self, frame=frame, joined=joined, excluded=())

    def with_annotations(self, annotations: pd.DataFrame) -> "Dataset":
        """The same data with more columns, joined by label. Notes list the labels that found no partner."""
        joined, notes = join_by_label(self.labels, annotations, "the annotations")
        taken = set(self.frame.columns if self.kind == "table" else ()) | set(self.attributes.columns)
        joined = joined.rename(columns=lambda name: f"{name} (joined)" if str(name) in taken else str(name))
        if self.joined is not None:
            joined = pd.concat([self.joined, joined], axis=1)
        return replace(self, joined=joined, notes=(*self.notes, *notes))


def locate(labels: "pd.Index[Any]", wanted: Collection[object]) -> Indices:
    """Where each wanted label stands, or -1. Labels are compared as text, so 7 finds "7"."""
    asked = wanted if isinstance(wanted, pd.Index) else pd.Index(list(wanted), dtype=object, tupleize_cols=False)
    text, asked = labels.astype(str), asked.astype(str)
    if labels.dtype.kind == "M":
        # A date is written with its time alone, and without it among other dates.
        asked = pd.Index([text[labels.get_loc(label)] if label in labels else label for label in asked], dtype=str)
    if len(asked) >= len(text) / 20:
        return text.get_indexer(asked)
    # Scanning a million labels for a few is far quicker than building their hash table, but `isin` is slow for many.
    candidates = np.flatnonzero(text.isin(asked))
    return np.asarray(np.append(candidates, -1)[text[candidates].get_indexer(asked)])


def among(labels: "pd.Index[Any]", wanted: Collection[str]) -> tuple[str, ...]:
    """The wanted labels that exist."""
    return tuple(compress(wanted, locate(labels, wanted) >= 0))


def positions(labels: "pd.Index[Any]", wanted: Collection[object]) -> Indices:
    """`locate`, for labels that must all be there."""
    found = locate(labels, wanted)
    if (found < 0).any():
        unknown = list(compress(wanted, found < 0))
        raise InputError(f"There is no object {listing(unknown)}. Labels look like {listing(labels, 3)}.")
    return found


def join_by_label(labels: "pd.Index[Any]", other: pd.DataFrame, what: str) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """The rows of `other` in the order of `labels` (gaps where it has none), and notes on the unmatched labels."""
    if labels.equals(other.index):
        return other.set_axis(labels), ()
    ours, theirs = labels.astype(str), other.index.astype(str)
    if theirs.has_duplicates:
        raise InputError(
            f"Labels repeat in {what}: {listing(theirs[theirs.duplicated()].unique())}. Keep one row each."
        )
    found = theirs.get_indexer(ours)
    lacking, spare = ours[found < 0], theirs.delete(found[found >= 0])
    if len(lacking) and isinstance(other.index, pd.RangeIndex) and other.index.start == 0 and labels.dtype.kind != "i":
        raise InputError(
            f"The rows of {what} are numbered from 0, as pandas does by default, but the objects are labelled "
            f"{listing(ours, 3)}. Put the labels in the index: `.set_axis(data.labels)` if the order is the same."
        )
    if len(lacking) == len(ours):
        raise InputError(
            f"No label in {what} matches an object. The objects look like {listing(ours, 3)}, "
            f"but the labels there look like {listing(theirs, 3)}."
        )
    notes = []
    if len(lacking):
        notes.append(f"{count(len(lacking), 'object')} not found in {what}: {listing(lacking, 20)}.")
    if len(spare):
        notes.append(f"{count(len(spare), 'label')} in {what} matched no object: {listing(spare, 20)}.")
    return other.reset_index(drop=True).reindex(found).set_axis(labels), tuple(notes)
