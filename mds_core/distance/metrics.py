"""The distance metrics. Each is one record in `METRICS`: its function, its terms, its formula and what it allows.

The command lists them, and must start at once. So this module imports no NumPy: the functions work through the
methods of a `Tile`, and through operators.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mds_core.distance.standardizations import STANDARDIZATIONS
from mds_core.support.validation import Option

if TYPE_CHECKING:
    from mds_core.distance.standardize import Columns
    from mds_core.distance.tiles import Pair, Tile
    from mds_core.support.arrays import Flags, Floats

# A solver takes the fourth power of a distance, which must stay a finite number.
LARGEST_TO_SQUARE, LARGEST_TO_ADD = 1e60, 1e300
_NEVER_NEGATIVE = ("none", "relative", "range", "rank", "log", "hellinger")


@dataclass(frozen=True)
class Blind:
    """The rows for which a metric has no answer."""

    cause: str
    size: Callable[[Floats, Floats], Floats]
    """From each row's lowest and highest value, a size that is zero for such a row."""


ALL_ZEROS = Blind("is all zeros", lambda low, high: abs(low) + abs(high))
ONE_VALUE = Blind("has one value throughout", lambda low, high: high - low)


@dataclass(frozen=True, kw_only=True)
class Metric(Option):
    """A way to measure the distance between two rows of a table."""

    distances: Callable[[Tile], Floats]
    terms: Callable[[Pair], Floats | Flags]
    """What each column adds, before its weight, to the sum from which one pair's distance is made."""
    formula: str
    """In LaTeX, with the placeholders that `formulas.py` fills in for gaps and weights."""
    definitions: tuple[str, ...] = ()
    """Of the formula's own symbols, likewise."""
    legend: str = ""
    rescaling: Callable[[Columns], Floats | None] = lambda columns: None
    """What standardized rows are multiplied by before they are measured: a factor for each column, or a matrix."""
    standardizations: tuple[str, ...] = tuple(STANDARDIZATIONS)
    """Those that it allows, the default first."""
    because: str = ""
    """Why it allows no others."""
    summed_power: Callable[[float], float] | None = None
    """From the setting `power`, the power of the distance that is a plain sum over the columns, if any is."""
    takes_text: bool = False
    takes_power: bool = False
    takes_gaps: bool = True
    takes_weights: bool = True
    """A weight stands for repeats of a column, and to some metrics those make no difference."""
    fewest_variables: int = 1
    """With fewer, its distances say next to nothing, and the dashboard does not offer it."""
    needs_amounts: bool = False
    """Negative values have no meaning to it."""
    sees_constants: bool = False
    """A column that never varies still changes how the distances compare."""
    skips_double_zeros: bool = False
    is_euclidean: bool = False
    """The rescaled rows are coordinates, between which it is the straight line."""
    keeps_units: bool = False
    """A variable in larger units counts for more, and the distances are in those units."""
    follows_spread: bool = False
    """One far value can leave the rest of its variable with no say."""
    blind_to: Blind | None = None
    largest: float = LARGEST_TO_SQUARE
    """The largest value that it can measure. Differences must reach one over that."""

    @property
    def scales_up(self) -> bool:
        """Whether a sum over the shared columns is scaled up to all of them."""
        return "$scale_up" in self.formula


def _euclidean(tile: Tile) -> Floats:
    """The rows come rescaled, with their weights in them."""
    squares = tile.scaled_up(tile.unweighted.total("square"))
    squares **= 0.5
    return squares


def _canberra(tile: Tile) -> Floats:
    """As in R, a column in which both rows are zero counts as a gap."""
    total = tile.total("relative")
    total *= tile.width
    return tile.per_column(total, tile.shared - tile.count(tile.a == 0, tile.b == 0))


def _bray_curtis(tile: Tile) -> Floats:
    differences = tile.total("absolute")
    differences /= tile.amounts()
    return differences


def _jaccard(tile: Tile) -> Floats:
    both, either = tile.count(tile.a > 0, tile.b > 0), tile.presences.amounts()
    either -= both
    return tile.per_column(either - both, either)


def _hamming(tile: Tile) -> Floats:
    mismatches = tile.total("unequal")
    mismatches /= tile.shared
    return mismatches


def _gower(tile: Tile) -> Floats:
    """The numbers come scaled to a range of one."""
    total = tile.numbers.total("absolute")
    if tile.categories.width:
        total += tile.categories.total("unequal")
    total /= tile.shared
    return total


def _differences(pair: Pair) -> Floats:
    return abs(pair.x - pair.y)


def _chord_terms(pair: Pair, centred: bool = False) -> Floats:
    """1 − cosine is half the squared distance between the rows, once each has a length of one."""

    def unit(row: Floats) -> Floats:
        row = row - row @ pair.weights / pair.weights.sum() if centred else row
        return row / float(row**2 @ pair.weights) ** 0.5  # type: ignore[no-any-return]

    return (unit(pair.x) - unit(pair.y)) ** 2 / 2


def _mahalanobis_terms(pair: Pair) -> Floats:
    """With correlated variables, a term can be negative."""
    step = pair.x - pair.y
    return step * (pair.rescaling @ (step @ pair.rescaling))


METRICS = {
    "euclidean": Metric(
        "Euclidean",
        "The straight line. Right for most numeric tables.",
        distances=_euclidean,
        summed_power=lambda power: 2,
        terms=lambda pair: _differences(pair) ** 2,
        formula=r"\sqrt{$scale_up $sum ($x - $y)^2}",
        rescaling=lambda columns: None if columns.weights is None else columns.weights**0.5,
        is_euclidean=True,
        keeps_units=True,
        follows_spread=True,
    ),
    "manhattan": Metric(
        "Manhattan",
        "Adds up the differences, so that one large one counts for less.",
        distances=lambda tile: tile.scaled_up(tile.total("absolute")),
        summed_power=lambda power: 1,
        terms=_differences,
        formula=r"$scale_up $sum |$x - $y|",
        keeps_units=True,
        follows_spread=True,
    ),
    "chebyshev": Metric(
        "Chebyshev",
        "Only the largest difference counts.",
        rare=True,
        distances=lambda tile: tile.unless_disjoint(tile.total("largest")),
        terms=lambda pair: _differences(pair) == _differences(pair).max(),
        formula=r"$max |$x - $y|",
        takes_weights=False,
        keeps_units=True,
        follows_spread=True,
    ),
    "minkowski": Metric(
        "Minkowski",
        "Between Manhattan (power 1) and Chebyshev (high powers).",
        rare=True,
        distances=lambda tile: tile.root(tile.scaled_up(tile.total_of_powers())),
        summed_power=lambda power: power,
        terms=lambda pair: _differences(pair) ** pair.power,
        formula=r"\left( $scale_up $sum |$x - $y|^{$power} \right)^{\frac{1}{$power}}",
        takes_power=True,
        keeps_units=True,
        follows_spread=True,
    ),
    "cosine": Metric(
        "Cosine",
        "Compares the direction of two rows, not their size.",
        distances=lambda tile: tile.one_minus(tile.cosines()),
        terms=_chord_terms,
        formula=r"1 - \frac{$sum $x $y}{\sqrt{$sum $x^2} \sqrt{$sum $y^2}}",
        fewest_variables=2,
        sees_constants=True,
        blind_to=ALL_ZEROS,
    ),
    "correlation": Metric(
        "Correlation",
        "Compares the shape of two rows, not their level.",
        distances=lambda tile: tile.one_minus(tile.correlations()),
        terms=lambda pair: _chord_terms(pair, centred=True),
        formula=r"1 - \frac{$sum ($x - m_i) ($y - m_j)}{\sqrt{$sum ($x - m_i)^2} \sqrt{$sum ($y - m_j)^2}}",
        definitions=(r"m_i = \frac{$sum $x}{$count}", r"m_j = \frac{$sum $y}{$count}"),
        fewest_variables=3,
        sees_constants=True,
        blind_to=ONE_VALUE,
    ),
    "mahalanobis": Metric(
        "Mahalanobis",
        "Counts correlated variables only once.",
        rare=True,
        distances=_euclidean,
        terms=_mahalanobis_terms,
        formula=r"\sqrt{(z_i - z_j)^\top S^{+} (z_i - z_j)}",
        legend="S⁺ is the inverse of the covariance matrix of Z, or its pseudo-inverse if it has none.",
        rescaling=lambda columns: columns.whitening(),
        takes_gaps=False,
        takes_weights=False,
        is_euclidean=True,
        follows_spread=True,
    ),
    "canberra": Metric(
        "Canberra",
        "Relative differences, so that small amounts count as much as large ones.",
        rare=True,
        distances=_canberra,
        terms=lambda pair: _differences(pair) / (abs(pair.x) + abs(pair.y)),
        formula=r"$scale_up $sum \frac{|$x - $y|}{|$x| + |$y|}",
        standardizations=_NEVER_NEGATIVE,
        because="it divides by each value's distance from a true zero",
        skips_double_zeros=True,
        largest=LARGEST_TO_ADD,
    ),
    "braycurtis": Metric(
        "Bray-Curtis",
        "For abundances: species, purchases, words.",
        distances=_bray_curtis,
        terms=_differences,
        formula=r"\frac{$sum |$x - $y|}{$sum ($x + $y)}",
        standardizations=_NEVER_NEGATIVE,
        because="it compares amounts, which cannot be negative",
        needs_amounts=True,
        sees_constants=True,
        blind_to=ALL_ZEROS,
        largest=LARGEST_TO_ADD,
    ),
    "jaccard": Metric(
        "Jaccard",
        "For presence or absence. Shared absences do not count.",
        distances=_jaccard,
        terms=lambda pair: (pair.x > 0) != (pair.y > 0),
        formula=r"\frac{$sum |[$x > 0] - [$y > 0]|}{$sum [$x + $y > 0]}",
        legend="A bracket is 1 if it holds, and 0 if not. Two objects with nothing present are at distance 0.",
        standardizations=("none",),
        because="it reads a zero as absence",
        needs_amounts=True,
        sees_constants=True,
        largest=LARGEST_TO_ADD,
    ),
    "hamming": Metric(
        "Hamming",
        "The share of columns that differ. For categories and codes.",
        rare=True,
        distances=_hamming,
        terms=lambda pair: pair.x != pair.y,
        formula=r"\frac{$sum [$x \ne $y]}{$count}",
        legend="A bracket is 1 if it holds, and 0 if not.",
        standardizations=("none",),
        because="it asks only whether two values are equal",
        takes_text=True,
        largest=LARGEST_TO_ADD,
    ),
    "gower": Metric(
        "Gower",
        "For a mix of numbers and categories.",
        distances=_gower,
        terms=lambda pair: _differences(pair) * pair.rescaling * pair.is_number + (pair.x != pair.y) * ~pair.is_number,
        formula=r"\frac{$sum g_k}{$count}",
        definitions=(
            r"g_k = \begin{cases} \frac{|$x - $y|}{R_k} & \text{numbers} "
            r"\\ {[$x \ne $y]} & \text{categories} \end{cases}",
        ),
        legend="Rₖ is the range of column k of Z. The bracket is 1 if it holds, and 0 if not.",
        rescaling=lambda columns: columns.inverse_ranges(),
        standardizations=("none", "rank", "log"),
        because="it scales each column by its range itself",
        takes_text=True,
        follows_spread=True,
    ),
}
