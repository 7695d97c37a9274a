"""What the reader did to a file's values."""

from typing import Literal

from mds_core.data.facts import Fact
from mds_core.support.wording import count


class PairsAveraged(Fact, frozen=True):
    """Each pair's value is the mean of several."""

    fewest: int
    most: int
    raters: int = 0
    """0 where the file does not say whose the values are."""

    @property
    def sentence(self) -> str:
        each = f"{self.fewest:,} to {self.most:,} values" if self.most > self.fewest else count(self.most, "value")
        whose = f", from {count(self.raters, 'respondent')}" if self.raters else ""
        return f"The pairs' values were each the mean of {each}{whose}."


class SortsPooled(Fact, frozen=True):
    """The dissimilarities come from piles."""

    raters: int

    @property
    def sentence(self) -> str:
        return (
            f"The objects were sorted into piles by {count(self.raters, 'respondent')}, and a pair's dissimilarity was "
            "the share of those who sorted both that put them in different piles."
        )


class MatrixSymmetrized(Fact, frozen=True):
    """The two directions of some pairs differed."""

    pairs: int
    triangle: Literal["lower", "upper", "mean"]

    @property
    def sentence(self) -> str:
        done = "they were averaged" if self.triangle == "mean" else f"the {self.triangle} triangle was used"
        return f"The two directions differed for {count(self.pairs, 'pair')}, and {done}."


class NegativesReplaced(Fact, frozen=True):
    """Dissimilarities below zero."""

    pairs: int
    by: Literal["zero", "gap"]

    @property
    def sentence(self) -> str:
        done = "set to zero" if self.by == "zero" else "treated as missing"
        return f"Negative dissimilarities ({count(self.pairs, 'pair')}) were {done}."


class RepeatsCombined(Fact, frozen=True):
    """A long table had several rows for one object and variable."""

    cells: int
    how: Literal["sum", "mean"]

    @property
    def sentence(self) -> str:
        done = "summed" if self.how == "sum" else "averaged"
        return f"Repeated records of one object and variable were {done} ({count(self.cells, 'combination')})."


class BlanksAsZero(Fact, frozen=True):
    """Blank cells among counts, or combinations that a long table of counts does not list."""

    cells: int

    @property
    def sentence(self) -> str:
        return f"Counts that were not recorded ({count(self.cells, 'cell')}) were taken as zero."


class LimitsSubstituted(Fact, frozen=True):
    """Censored values, such as `<0.05`."""

    cells: int
    unstated: int = 0
    """Those, such as `BDL`, that do not give their limit."""

    @property
    def sentence(self) -> str:
        rest = f" For {self.unstated:,}, the limit was taken as the variable's lowest limit or value."
        return (
            f"Censored values ({count(self.cells, 'cell')}) were replaced by half the limit if below it, "
            f"and by the limit if above.{rest if self.unstated else ''}"
        )


class CoversTransformed(Fact, frozen=True):
    """Braun-Blanquet classes, such as `r`, `+` and `2a`."""

    cells: int

    @property
    def sentence(self) -> str:
        return (
            f"Braun-Blanquet cover classes ({count(self.cells, 'record')}) were transformed to the ordinal scale "
            "from 1 to 9 of van der Maarel (1979)."
        )


class CodesAsGaps(Fact, frozen=True):
    """Cells that held a code for "no answer", such as 99."""

    cells: int

    @property
    def sentence(self) -> str:
        return f"Codes for non-response ({count(self.cells, 'cell')}) were treated as missing."


class ListsSplit(Fact, frozen=True):
    """Columns whose cells listed several answers."""

    questions: int
    options: int

    @property
    def sentence(self) -> str:
        return (
            f"The answers to {count(self.questions, 'multiple-response question')} were coded as "
            f"{count(self.options, 'binary indicator')}, and a question's indicators shared the weight of one variable."
        )
