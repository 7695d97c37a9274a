"""The standardizations, metrics, conversions and treatments of gaps that there are to choose from."""

from dataclasses import dataclass

from mds_core.distance.metrics import METRICS
from mds_core.distance.standardizations import STANDARDIZATIONS
from mds_core.support.validation import Option

__all__ = ["CONVERSIONS", "GAP_TREATMENTS", "METRICS", "STANDARDIZATIONS"]


@dataclass(frozen=True, kw_only=True)
class Conversion(Option):
    """A way to turn similarities into dissimilarities."""

    wording: str
    formula: str
    """In LaTeX."""


CONVERSIONS = {
    "standard": Conversion(
        "Standard",
        "For correlations and other similarities with a diagonal.",
        wording="√(sᵢᵢ + sⱼⱼ − 2sᵢⱼ)",
        formula=r"\sqrt{s_{ii} + s_{jj} - 2 s_{ij}}",
    ),
    "max-minus": Conversion(
        "Largest minus similarity", "For ratings and counts.", wording="max(s) − sᵢⱼ", formula=r"\max(s) - s_{ij}"
    ),
}
GAP_TREATMENTS = {
    "keep": Option("Keep", "Each pair is compared on the columns that both objects have."),
    "median": Option("Fill with the median", "A gap among numbers takes its column's median."),
    "drop": Option("Leave the rows out", "Only objects with no gap are mapped."),
}
