"""The standardizations. Each is one record in `STANDARDIZATIONS`: how it is learnt, its formula and its wording.

Like `metrics.py`, this module imports no NumPy: it works through the methods of `Columns`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mds_core.support.validation import Option

if TYPE_CHECKING:
    from mds_core.distance.standardize import Columns, Scale


@dataclass(frozen=True, kw_only=True)
class Standardization(Option):
    """A way to put the variables on one scale."""

    learn: Callable[[Columns], Scale]
    """From the table to the function that standardizes its rows, and new ones like them."""
    formula: str
    """In LaTeX. `$row_total` is filled in by `formulas.py`."""
    legend: str = ""
    wording: str
    """What follows "computed from 4 variables," in the methods paragraph."""
    needs_amounts: bool = False
    """Negative values have no meaning to it."""
    by_row: bool = False
    """It divides by the row's total, to which even a constant column adds."""
    keeps_constants: bool = False
    """It does not divide by a column's spread."""
    is_linear: bool = False
    """A far value stays as far from the rest of its column."""
    is_bounded: bool = False
    """Each column comes out with a moderate size and spread, whatever the data."""


STANDARDIZATIONS = {
    "zscore": Standardization(
        "Z-scores",
        "Gives each variable the same weight. Right for most tables.",
        learn=lambda columns: columns.linear(columns.moments.mean, columns.moments.deviation),
        formula=r"\frac{x_{ik} - \bar{x}_k}{s_k}",
        legend="The standard deviation sₖ divides by one less than the count of the column's values.",
        wording="each standardized to z-scores",
        is_linear=True,
        is_bounded=True,
    ),
    "range": Standardization(
        "Range 0 to 1",
        "For variables with natural bounds, such as ratings on unlike scales.",
        learn=lambda columns: columns.linear(columns.lowest, columns.highest - columns.lowest),
        formula=r"\frac{x_{ik} - \text{min}_k}{\text{max}_k - \text{min}_k}",
        wording="each scaled to the range 0 to 1",
        is_linear=True,
        is_bounded=True,
    ),
    "robust": Standardization(
        "Median and IQR",
        "Keeps outliers from setting a variable's scale.",
        learn=lambda columns: columns.linear(*columns.medians_and_spreads()),
        formula=r"\frac{x_{ik} - \text{median}_k}{\text{IQR}_k}",
        legend="Where the interquartile range is zero, the standard deviation takes its place.",
        wording="each centred on its median and divided by its interquartile range "
        "(or, where that was zero, by its standard deviation)",
        is_linear=True,
    ),
    "rank": Standardization(
        "Ranks",
        "For skewed variables, or where only the order counts.",
        rare=True,
        learn=lambda columns: columns.ranks(),
        formula=r"\text{the rank of } x_{ik} \text{ in column } k",
        legend="Tied values share the mean of their ranks.",
        wording="each replaced by its ranks",
        is_bounded=True,
    ),
    "log": Standardization(
        "log(1 + x)",
        "For counts or amounts in one unit that span orders of magnitude.",
        rare=True,
        learn=lambda columns: columns.logarithms(),
        formula=r"\ln(1 + x_{ik})",
        wording="transformed by log(1 + x)",
        needs_amounts=True,
        keeps_constants=True,
    ),
    "relative": Standardization(
        "Relative abundance",
        "For counts whose totals differ by effort, such as sequencing depth.",
        rare=True,
        learn=lambda columns: columns.shares(),
        formula=r"\frac{x_{ik}}{$row_total}",
        legend="A row of zeros stays so.",
        wording="as relative abundances (each object's values divided by their total)",
        needs_amounts=True,
        by_row=True,
    ),
    "hellinger": Standardization(
        "Hellinger",
        "For counts of species or words, where shares matter, not totals.",
        rare=True,
        learn=lambda columns: columns.shares(power=0.5),
        formula=r"\sqrt{\frac{x_{ik}}{$row_total}}",
        legend="A row of zeros stays so.",
        wording="after a Hellinger transformation",
        needs_amounts=True,
        by_row=True,
    ),
    "none": Standardization(
        "None",
        "For variables in one unit, whose differences in spread are meaningful.",
        learn=lambda columns: columns.unchanged(),
        formula=r"x_{ik}",
        wording="without transformation",
        keeps_constants=True,
        is_linear=True,
    ),
}
