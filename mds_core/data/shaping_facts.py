"""What shaping did to the rows and columns."""

from collections.abc import Iterable
from typing import Literal

from mds_core.data.facts import Fact
from mds_core.support.wording import count


class ColumnsRecoded(Fact, frozen=True):
    """Columns whose values are not those of the file."""

    columns: int
    how: Literal["scores", "reversed", "categories"]

    @property
    def sentence(self) -> str:
        columns = count(self.columns, "column")
        return {
            "scores": f"Answers in words were given ordered scores in {columns}.",
            "reversed": f"The scale was reversed in {columns}.",
            "categories": f"Numbers were treated as categories in {columns}.",
        }[self.how]


class Filtered(Fact, frozen=True):
    """What was left after the filters on one level."""

    kept: int
    of: int
    unit: Literal["row", "respondent", "object"]

    @property
    def sentence(self) -> str:
        return f"Filtering kept {self.kept:,} of {count(self.of, self.unit)}."


class RowsPooled(Fact, frozen=True):
    """Each object stands for the rows that share a value."""

    rows: int
    raters: int
    """0 where the rows do not say whose they are."""
    how: Literal["mean", "sum"]

    @property
    def sentence(self) -> str:
        whose = f" from {count(self.raters, 'respondent')}" if self.raters else ""
        once = ", with each respondent counted once for each object" if self.raters else ""
        done = "summed" if self.how == "sum" else "averaged"
        return f"The values in {count(self.rows, 'row')}{whose} were {done} by object{once}."


class GridPooled(Fact, frozen=True):
    """The file had a column for each attribute of each object."""

    raters: int
    how: Literal["mean", "sum"]

    @property
    def sentence(self) -> str:
        return f"Each object's value on each attribute was the {self.how} over {count(self.raters, 'respondent')}."


class ColumnsCorrelated(Fact, frozen=True):
    """The objects are the file's variables."""

    rows: int
    pairwise: bool

    @property
    def sentence(self) -> str:
        gaps = ", each pair on the rows that had both values" if self.pairwise else ""
        return (
            "The objects were variables, and their similarities Pearson's correlations "
            f"over {count(self.rows, 'row')}{gaps}."
        )


class RespondentsCompared(Fact, frozen=True):
    """The objects are the respondents behind a matrix."""

    pairs: int

    @property
    def sentence(self) -> str:
        return f"The objects were respondents, described by their judgements of {count(self.pairs, 'pair')}."


def steps_in(facts: Iterable[Fact]) -> str:
    """The sentences on filtering and pooling."""
    kinds = (Filtered, RowsPooled, GridPooled, ColumnsCorrelated, RespondentsCompared)
    return " ".join(fact.sentence for fact in facts if isinstance(fact, kinds))
