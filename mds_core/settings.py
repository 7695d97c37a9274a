"""Every setting: its allowed values, its default and a line on when to use it."""

import operator
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from numbers import Real
from typing import Any

from mds_core.data.limits import MAX_MATRIX_OBJECTS
from mds_core.errors import InputError
from mds_core.support.wording import listing

MAX_DIMENSIONS = 10
MAX_STARTS = 1000
LOWEST_EXACT_LIMIT = 50


@dataclass(frozen=True)
class Option:
    name: str
    use: str
    rare: bool = False


STANDARDIZATIONS = {
    "zscore": Option("Z-scores", "Gives each variable the same weight. Right for most tables."),
    "range": Option("Range 0 to 1", "For variables with natural bounds, such as ratings on unlike scales."),
    "robust": Option("Median and IQR", "Keeps outliers from setting a variable's scale."),
    "rank": Option("Ranks", "For skewed variables, or where only the order counts.", rare=True),
    "log": Option("log(1 + x)", "For counts or amounts in one unit that span orders of magnitude.", rare=True),
    "hellinger": Option("Hellinger", "For counts of species or words, where shares matter, not totals.", rare=True),
    "none": Option("None", "For variables in one unit, whose differences in spread are meaningful."),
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
METHODS = {
    "classical": Option("Classical", "Exact and instant. Keeps the large distances best."),
    "ratio": Option("Metric (ratio)", "Fits the distances themselves, and copes with missing pairs."),
    "interval": Option("Metric (interval)", "For ratings, whose zero is arbitrary."),
    "ordinal": Option("Non-metric (ordinal)", "Keeps only the order of the distances. Usual in ecology."),
    "sammon": Option("Sammon", "Keeps the small distances best.", rare=True),
}
CORRECTIONS = {
    "none": Option("None", "Leaves negative eigenvalues as they are."),
    "lingoes": Option("Lingoes", "Removes negative eigenvalues by adding a constant to the squared distances."),
    "cailliez": Option("Cailliez", "Removes negative eigenvalues by adding a constant to the distances."),
}
GAP_TREATMENTS = {
    "keep": Option("Keep", "Each pair is compared on the columns that both objects have."),
    "median": Option("Fill with the median", "A gap among numbers takes its column's median."),
    "drop": Option("Leave the rows out", "Only objects with no gap are mapped."),
}


def _choice(default: str | None, title: str, options: Mapping[str, Option]) -> Any:
    return field(default=default, metadata={"title": title, "options": options})


def _number(default: float | None, title: str, kind: type, low: int, high: int) -> Any:
    return field(default=default, metadata={"title": title, "type": kind, "range": (low, high)})


@dataclass(frozen=True)
class Settings:
    """`None` asks for the default that suits the data. An `Analysis` holds its settings with those filled in."""

    standardize: str | None = _choice(None, "Standardization", STANDARDIZATIONS)
    metric: str | None = _choice(None, "Distance metric", METRICS)
    power: float = _number(3.0, "Minkowski power", float, 1, 20)
    gaps: str = _choice("keep", "Gaps", GAP_TREATMENTS)
    conversion: str | None = _choice(None, "Similarity conversion", CONVERSIONS)
    method: str | None = _choice(None, "Method", METHODS)
    correction: str = _choice("none", "Eigenvalue correction", CORRECTIONS)
    dimensions: int = _number(2, "Dimensions", int, 1, MAX_DIMENSIONS)
    starts: int | None = _number(None, "Starts", int, 1, MAX_STARTS)
    seed: int = _number(0, "Seed", int, 0, 2**32 - 1)
    exact_limit: int | None = _number(None, "Most objects fitted exactly", int, LOWEST_EXACT_LIMIT, MAX_MATRIX_OBJECTS)

    def __post_init__(self) -> None:
        for setting in fields(self):
            value = getattr(self, setting.name)
            if value is not None or setting.default is not None:
                object.__setattr__(self, setting.name, _checked(setting.name, value, setting.metadata))
        if self.metric and self.standardize and self.standardize not in METRICS[self.metric].standardizations:
            metric = METRICS[self.metric]
            raise InputError(
                f"{metric.name} distance cannot follow standardize='{self.standardize}': {metric.because}. "
                f"Choose from {listing(metric.standardizations)}."
            )

    def changed(self, **changes: Any) -> "Settings":
        names = [setting.name for setting in fields(self)]
        if unknown := [name for name in changes if name not in names]:
            raise InputError(f"There is no setting {listing(unknown)}. The settings are {listing(names, len(names))}.")
        return replace(self, **changes)

    @property
    def for_distances(self) -> "Settings":
        """Only the settings that the distances depend on."""
        names = ("standardize", "metric", "power", "gaps", "conversion", "exact_limit")
        return Settings(**{name: getattr(self, name) for name in names})


def describe(setting: str) -> Mapping[str, Any]:
    """A setting's `title`, with its `options` or else its `type` and `range`."""
    return Settings.__dataclass_fields__[setting].metadata


def host_exact_limit() -> int:
    """The default and ceiling of `exact_limit`, which a small host lowers through MDS_EXACT_LIMIT."""
    limit = int(os.environ.get("MDS_EXACT_LIMIT") or MAX_MATRIX_OBJECTS)
    return min(max(limit, LOWEST_EXACT_LIMIT), MAX_MATRIX_OBJECTS)


def _checked(name: str, value: Any, rule: Mapping[str, Any]) -> Any:
    if "options" in rule:
        if not isinstance(value, str) or value not in rule["options"]:
            raise InputError(f"{name} cannot be {value!r}. Choose from {listing(rule['options'], 20)}.")
        return value
    low, high = rule["range"]
    whole = rule["type"] is int
    is_number = not isinstance(value, bool) and (hasattr(value, "__index__") if whole else isinstance(value, Real))
    if not is_number or not low <= value <= high:
        raise InputError(f"{name} must be a {'whole ' * whole}number from {low:,} to {high:,}, not {value!r}.")
    return operator.index(value) if whole else float(value)
