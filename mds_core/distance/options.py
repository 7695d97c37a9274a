"""The standardizations, metrics, conversions and treatments of gaps that there are to choose from."""

from dataclasses import dataclass

from mds_core.support.validation import Option


@dataclass(frozen=True)
class Standardization(Option):
    needs_amounts: bool = False
    """Negative values have no meaning to it."""


STANDARDIZATIONS = {
    "zscore": Standardization("Z-scores", "Gives each variable the same weight. Right for most tables."),
    "range": Standardization("Range 0 to 1", "For variables with natural bounds, such as ratings on unlike scales."),
    "robust": Standardization("Median and IQR", "Keeps outliers from setting a variable's scale."),
    "rank": Standardization("Ranks", "For skewed variables, or where only the order counts.", rare=True),
    "log": Standardization(
        "log(1 + x)", "For counts or amounts in one unit that span orders of magnitude.", rare=True, needs_amounts=True
    ),
    "hellinger": Standardization(
        "Hellinger", "For counts of species or words, where shares matter, not totals.", rare=True, needs_amounts=True
    ),
    "none": Standardization("None", "For variables in one unit, whose differences in spread are meaningful."),
}
_ANY = tuple(STANDARDIZATIONS)
_NEVER_NEGATIVE = ("none", "range", "rank", "log", "hellinger")


@dataclass(frozen=True)
class Metric(Option):
    """Its function is the one of the same key in `metrics.py`."""

    standardizations: tuple[str, ...] = _ANY
    """Those that it allows, the default first."""
    because: str = ""
    takes_text: bool = False
    fewest_variables: int = 1
    """With fewer, its distances say next to nothing, and the dashboard does not offer it."""
    needs_amounts: bool = False
    """Negative values have no meaning to it."""
    sees_constants: bool = False
    """A column that never varies still changes how the distances compare."""


METRICS = {
    "euclidean": Metric("Euclidean", "The straight line. Right for most numeric tables."),
    "manhattan": Metric("Manhattan", "Adds up the differences, so that one large one counts for less."),
    "chebyshev": Metric("Chebyshev", "Only the largest difference counts.", rare=True),
    "minkowski": Metric("Minkowski", "Between Manhattan (power 1) and Chebyshev (high powers).", rare=True),
    "cosine": Metric(
        "Cosine", "Compares the direction of two rows, not their size.", fewest_variables=2, sees_constants=True
    ),
    "correlation": Metric(
        "Correlation", "Compares the shape of two rows, not their level.", fewest_variables=3, sees_constants=True
    ),
    "mahalanobis": Metric("Mahalanobis", "Counts correlated variables only once.", rare=True),
    "canberra": Metric(
        "Canberra",
        "Relative differences, so that small amounts count as much as large ones.",
        rare=True,
        standardizations=_NEVER_NEGATIVE,
        because="it divides by each value's distance from a true zero",
    ),
    "braycurtis": Metric(
        "Bray-Curtis",
        "For abundances: species, purchases, words.",
        standardizations=_NEVER_NEGATIVE,
        because="it compares amounts, which cannot be negative",
        needs_amounts=True,
        sees_constants=True,
    ),
    "jaccard": Metric(
        "Jaccard",
        "For presence or absence. Shared absences do not count.",
        standardizations=("none",),
        because="it reads a zero as absence",
        needs_amounts=True,
        sees_constants=True,
    ),
    "hamming": Metric(
        "Hamming",
        "The share of columns that differ. For categories and codes.",
        rare=True,
        standardizations=("none",),
        because="it asks only whether two values are equal",
        takes_text=True,
    ),
    "gower": Metric(
        "Gower",
        "For a mix of numbers and categories.",
        standardizations=("none", "rank", "log"),
        because="it scales each column by its range itself",
        takes_text=True,
    ),
}


@dataclass(frozen=True)
class Conversion(Option):
    formula: str = ""


CONVERSIONS = {
    "standard": Conversion(
        "Standard", "For correlations and other similarities with a diagonal.", formula="√(sᵢᵢ + sⱼⱼ − 2sᵢⱼ)"
    ),
    "max-minus": Conversion("Largest minus similarity", "For ratings and counts.", formula="max(s) − sᵢⱼ"),
}
GAP_TREATMENTS = {
    "keep": Option("Keep", "Each pair is compared on the columns that both objects have."),
    "median": Option("Fill with the median", "A gap among numbers takes its column's median."),
    "drop": Option("Leave the rows out", "Only objects with no gap are mapped."),
}
