"""The objects to be mapped, as `read` understood them."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from mds_core.data import shaping_facts  # noqa: F401 (`kinds_of_fact` lists those that have been imported)
from mds_core.data.facts import Fact
from mds_core.data.filtering import filter_of
from mds_core.data.judgements import Judgements
from mds_core.data.label_column import LabelColumn
from mds_core.data.labels import positions
from mds_core.data.multiple_response import MultipleResponse
from mds_core.data.pools import Pool
from mds_core.data.read_options import Kind, LeftOut, ReadOptions
from mds_core.data.shape import Dots, How, Level, Part, Role, Shape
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
    left_out: tuple[LeftOut, ...] = ()
    advice: tuple[str, ...] = ()
    """The notes on other ways to take the rows. They no longer hold once those are pooled."""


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
    pool: Pool | None = None
    """The rows behind objects that shaping has pooled."""
    set_aside: Mapping[str, str] = field(default_factory=dict)
    """The file's variables that pooling had no use for, each with the reason."""
    unshaped: "Dataset | None" = None
    """What `shape` and `annotations` were applied to; `None` if this is the dataset as read."""
    shape: Shape = field(default_factory=Shape)
    annotations: tuple[pd.DataFrame, ...] = ()
    """The frames that were joined, each as it was given."""
    label_column: LabelColumn | None = None
    """How the labels stood in the file. By default they came first, as they are."""
    gap_codes: Mapping[str, tuple[float | str, ...]] = field(default_factory=dict)
    """The codes for "no answer" that became gaps in each column, as they do in new rows."""
    multiple_responses: Mapping[str, MultipleResponse] = field(default_factory=dict)
    """The columns of lists whose options have indicator columns."""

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
        return list(self._variable_kinds)

    @property
    def numeric_variables(self) -> list[str]:
        return [name for name, kind in self._variable_kinds.items() if kind in "fiubM"]

    @lazy
    def indicators(self) -> dict[str, str]:
        """The columns that say whether an option was ticked, each with its question's column."""
        return {name: question for question, each in self.multiple_responses.items() for name in each.options}

    @lazy
    def _variable_kinds(self) -> dict[str, str]:
        if self.kind != "table":
            return {}
        columns = zip(self.frame.columns.tolist(), self.frame.dtypes.tolist(), strict=True)
        return {name: dtype.kind for name, dtype in columns if self.role(name) == "variable"}

    @lazy
    def has_negatives(self) -> bool:
        """Whether a variable is below zero for an object that is not excluded."""
        return bool((self.included().frame[self.numeric_variables].select_dtypes("number").to_numpy() < 0).any())

    @lazy
    def empty_rows(self) -> list[str]:
        """The labels of a table's rows with no number above zero."""
        numbers = self.frame[self.numeric_variables].select_dtypes("number").to_numpy()
        return list(self.labels[np.asarray(~(numbers > 0).any(axis=1))].astype(str)) if numbers.size else []

    @lazy
    def attributes(self) -> pd.DataFrame:
        """Every column that can colour or group the map: variables and annotations, own or joined."""
        ignored = [name for name, role in self.roles.items() if role == "ignored"]
        own = self.frame.drop(columns=ignored, errors="ignore") if self.kind == "table" else self.frame[[]]
        return own if self.joined is None else pd.concat([own, self.joined], axis=1)

    @property
    def nbytes(self) -> int:
        own = sum(int(frame.memory_usage().sum()) for frame in (self.frame, self.joined) if frame is not None)
        return own + (self.respondents.nbytes if self.respondents else 0)

    @property
    def rows_are_dots(self) -> bool:
        return self.kind == "table" and self.shape.dots.per == "row"

    @property
    def respondents(self) -> Judgements | Pool | None:
        """What the objects were pooled from. Its `pooled(weights)` gives the numbers of `frame` for a resample."""
        return self.pool or self.judgements

    @property
    def raters(self) -> "pd.Index[Any]":
        """The labels of the respondents behind the objects; empty if there are none."""
        return self.respondents.raters.index if self.respondents else pd.Index([], dtype=str)

    def where(
        self,
        column: str | None,
        values: Any = None,
        *,
        low: Any = None,
        high: Any = None,
        keep: bool = True,
        on: Level | None = None,
    ) -> "Dataset":
        """The data that meet one more condition.

        column: A column of the file, of the annotations or of the respondents; `None` for the labels.
        values: One value or several; `None` among them stands for a gap.
        low, high: The ends of a range of numbers or dates, which it includes.
        keep: `False` leaves out what meets the condition.
        on: "rows" (or respondents) before pooling, or "dots" after it. By default, the dots if they have the column.
        """
        added = filter_of(column, values, low, high, keep, on or self.level_of(column))
        return self._changed(filters=(*self.shape.filters, added))

    def level_of(self, column: str | None) -> Level:
        """Where a filter belongs: on the dots if they have the column, and otherwise on the rows behind them."""
        if self.rows_are_dots:
            return "rows"
        is_own = column is None or column in self.attributes.columns or not self.respondents
        return "dots" if is_own else "rows"

    def one_per(self, column: str, rater: str | None = None, how: How | None = None) -> "Dataset":
        """An object for each value of a column.

        column: Names the objects.
        rater: Names the respondents, who each count once for each object. It is found if evident; "" for none.
        how: "mean" or "sum". By default counts are summed, and anything else is averaged.
        """
        return self._as_rows().with_dots(Dots("value", column, rater=rater, how=how))

    def one_per_header(self, part: Part = "last", rater: str | None = None, how: How | None = None) -> "Dataset":
        """An object for each name in the `part` ("first" or "last") of headers such as `fresh_Zest`; as `one_per`."""
        return self._as_rows().with_dots(Dots("header", part=part, rater=rater, how=how))

    def one_per_column(self, rater: str | None = None) -> "Dataset":
        """The numeric variables as objects, with Pearson's r as their similarity. Several rows may be one `rater`'s."""
        return self._as_rows().with_dots(Dots("column", rater=rater))

    def one_per_respondent(self) -> "Dataset":
        """The respondents behind a matrix or a sort as objects, with a variable for each pair."""
        return self.with_dots(Dots("respondent"))

    def _as_rows(self) -> "Dataset":
        """To pool what is pooled already, it takes the place of the file."""
        if self.shape.dots.per == "row":
            return self
        return replace(self.included().take(slice(None)), source=Source(), set_aside={})

    def with_dots(self, dots: Dots) -> "Dataset":
        """The data as read, with these dots in the place of the present ones."""
        return self.with_shape(self.shape.with_dots(dots, self.rows_are_dots))

    def alternatives(self) -> "Mapping[str, Dataset]":
        """The other things that a dot could stand for, by words such as "each brand (14)". Each is made on request."""
        from mds_core.data.offers import Alternatives  # As in `with_shape`.

        return Alternatives(self)

    def with_roles(self, roles: Mapping[str, Role]) -> "Dataset":
        """The same data with other roles for some columns."""
        return self._changed(roles={**dict(self.shape.roles), **roles})

    def with_weights(self, weights: Mapping[str, float]) -> "Dataset":
        """The same data with other weights for some variables. One of weight 2 counts as if it were there twice."""
        return self._changed(weights={**dict(self.shape.weights), **weights})

    def with_scores(self, scores: Mapping[str, Mapping[str, float | None] | None]) -> "Dataset":
        """The same data with a number (or `None`, a gap) for each answer in some columns. `None` keeps the words."""
        merged = {**dict(self.shape.scores), **scores}
        return self._changed(scores={name: each for name, each in merged.items() if each is not None})

    def with_reversed(self, columns: Iterable[str]) -> "Dataset":
        """The same data with the scales or rankings of these columns, and no others, running the other way."""
        return self._changed(reversed=_names(columns))

    def with_categories(self, columns: Iterable[str]) -> "Dataset":
        """The same data with the numbers of these columns, and no others, as names."""
        return self._changed(categories=_names(columns))

    def with_label_parts(self) -> "Dataset":
        """The same data with an annotation for each part of the labels: the plot and the year of `plot3_2021`."""
        return self._changed(label_parts=True)

    def _changed(self, **changes: Any) -> "Dataset":
        return self.with_shape(self.shape.changed(**changes))

    def excluding(self, labels: Collection[object]) -> "Dataset":
        """The same data with these objects, and no others, kept off the map."""
        excluded = self.labels.astype(str)[np.unique(positions(self.labels, labels))]
        return self._changed(excluded=excluded)

    def without_empty_rows(self) -> "Dataset":
        """The same data with the samples in which nothing was counted excluded too, as Bray-Curtis needs."""
        return self.excluding([*self.excluded, *self.empty_rows])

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
        alone = replace(self, judgements=None, pool=None, unshaped=None, shape=Shape(), annotations=())
        return replace(alone, frame=frame, joined=joined, excluded=())


def _names(columns: Iterable[str]) -> list[str]:
    return [columns] if isinstance(columns, str) else list(dict.fromkeys(columns))
