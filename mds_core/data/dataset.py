"""The objects to be mapped, as `read` understood them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from mds_core.data.facts import Fact
from mds_core.data.judgements import Judgements
from mds_core.data.labels import positions
from mds_core.data.read_options import Kind, ReadOptions
from mds_core.data.shape import Role, Shape
from mds_core.support.lazy import lazy
from mds_core.support.wording import count

Content = Literal["measurements", "counts", "reads", "vectors"]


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


@dataclass(frozen=True, eq=False, repr=False)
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
    weights: Mapping[str, float] = field(default_factory=dict)
    """How much each variable counts in the distance; one that is not listed counts once."""
    has_every_pair: bool = False
    """Set where validating a matrix has shown it, which spares the analysis a pass over memory."""
    notes: tuple[str, ...] = ()
    facts: tuple[Fact, ...] = ()
    source: Source = field(default_factory=Source)
    content: Content = "measurements"
    """What a table's numbers are, which decides the default metric. Reads are counts whose totals are sequencing
    depths."""
    judgements: Judgements | None = None
    """The respondents' own values, where a matrix pools them."""
    unshaped: "Dataset | None" = None
    """What `shape` and `annotations` were applied to; `None` if this is the dataset as read."""
    shape: Shape = field(default_factory=Shape)
    annotations: tuple[pd.DataFrame, ...] = ()
    """The frames that were joined, each as it was given."""

    def __repr__(self) -> str:
        columns = f", {count(len(self.variables), 'variable')}" if self.kind == "table" else ""
        return f"<Dataset: {self.kind}, {count(len(self.labels), 'object')}{columns}>"

    @property
    def as_read(self) -> "Dataset":
        return self.unshaped or self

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
    def has_negatives(self) -> bool:
        """Whether a variable is below zero for an object that is not excluded."""
        return bool((self.included().frame[self.numeric_variables].select_dtypes("number").to_numpy() < 0).any())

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
        return self.with_shape(self.shape.changed(roles={**dict(self.shape.roles), **roles}))

    def excluding(self, labels: Collection[object]) -> "Dataset":
        """The same data with these objects, and no others, kept off the map."""
        excluded = self.labels.astype(str)[np.unique(positions(self.labels, labels))]
        return self.with_shape(self.shape.changed(excluded=excluded))

    def with_annotations(self, annotations: pd.DataFrame) -> "Dataset":
        """The same data with more columns, joined by label. Notes list the labels that found no partner."""
        return self.with_shape(self.shape, (*self.annotations, annotations))

    def with_shape(self, shape: Shape, annotations: tuple[pd.DataFrame, ...] | None = None) -> "Dataset":
        """The data as read, under other choices."""
        from mds_core.data.shaping import shaped  # It makes datasets, and so imports this module.

        return shaped(self.as_read, shape, self.annotations if annotations is None else annotations)

    def included(self) -> "Dataset":
        """Only the objects that are not excluded."""
        if not self.excluded:
            return self
        return self.take(np.delete(np.arange(len(self.labels)), positions(self.labels, self.excluded)))

    def take(self, rows: Any) -> "Dataset":
        """The objects at these positions, as a dataset of their own."""
        frame = self.frame.iloc[rows] if self.kind == "table" else self.frame.iloc[rows, rows]
        joined = None if self.joined is None else self.joined.iloc[rows]
        return replace(
            self, frame=frame, joined=joined, excluded=(), judgements=None, unshaped=None, shape=Shape(), annotations=()
        )
