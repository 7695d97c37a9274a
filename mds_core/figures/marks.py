"""How columns become colours, sizes, symbols and hovers, and which objects of a large map are drawn."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mds_core.analysis import Analysis
from mds_core.figures.style import GREY, PALETTE, Cached, compute, plain
from mds_core.insight.clusters import tree
from mds_core.insight.fit import misfit
from mds_core.support.arrays import Floats, Indices
from mds_core.view import View

MOST_DRAWN = 10_000
# All of a group this small is drawn, and this many of any other.
SMALL_GROUP = 30
# A numeric column of this few whole values is taken for groups.
FEW_LEVELS = 6
# The symbols that Plotly has both in 2D and in 3D.
SYMBOLS = ("circle", "square", "diamond", "cross", "x", "circle-open", "square-open", "diamond-open")
HOVERED_COLUMNS = 6
BLANK = "(blank)"


@dataclass(frozen=True, eq=False)
class Groups:
    title: str
    codes: Indices
    names: list[str]
    real: int
    """How many names are the column's own. After them may come one for the rarest values and one for gaps."""

    def color(self, code: int) -> str:
        return PALETTE[code] if code < self.real else GREY if code == self.real else "#B8B8B8"


@dataclass(frozen=True, eq=False)
class Amounts:
    title: str
    values: Floats


@dataclass(frozen=True, eq=False)
class Sizes:
    title: str
    shares: Floats
    """From 0 to 1 for each object, and 0 for a gap."""
    examples: dict[str, float]
    """For the legend."""


def coloring(result: Analysis, view: View, cached: Cached) -> Groups | Amounts | None:
    if view.misfit:
        return Amounts("Misfit", cached(misfit, result).objects["misfit"].to_numpy())
    if view.clusters:
        codes = cached(tree, result).cut(view.clusters)
        return Groups("Cluster", codes, [str(code + 1) for code in range(codes.max() + 1)], codes.max() + 1)
    if view.color is None:
        return None
    is_grouping = view.outline != "none" or cached(is_categorical, result, view.color)
    found: Groups | Amounts = (
        cached(groups, result, view.color, len(PALETTE)) if is_grouping else amounts(result, view.color)
    )
    return found


def is_categorical(result: Analysis, name: str) -> bool:
    column = result.column(name)
    if not pd.api.types.is_numeric_dtype(column):
        return column.dtype.kind != "M"
    levels = column.dropna().unique()
    return len(levels) <= min(FEW_LEVELS, len(column) // 2) and bool((levels % 1 == 0).all())


def groups(result: Analysis, name: str, most: int) -> Groups:
    """At most `most` of a column's values, the commonest; or its quartiles, if it has more numbers than that."""
    column = result.column(name)
    codes, levels = pd.factorize(column, sort=True)
    if len(levels) > most and not is_categorical(result, name):
        codes = pd.factorize(pd.qcut(column.rank(method="min"), 4, labels=False, duplicates="drop"), sort=True)[0]
        ends = column[codes >= 0].groupby(codes[codes >= 0]).agg(["min", "max"])
        names = [f"{written(low)} to {written(high)}" for low, high in ends.itertuples(index=False)]
        return _with_gaps(name, codes, names, len(names))
    if len(levels) <= most:
        return _with_gaps(name, codes, [written(level) for level in levels], len(levels))
    kept = np.sort(np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")[: most - 1])
    recoded = np.full(len(levels) + 1, len(kept))
    recoded[kept], recoded[-1] = np.arange(len(kept)), -1
    return _with_gaps(
        name, recoded[codes], [*map(written, levels[kept]), f"({len(levels) - len(kept):,} others)"], len(kept)
    )


def grouping(result: Analysis, name: str) -> "pd.Series[Any]":
    """A column as groups to be tested: its own values, or else the quartiles that the map shows."""
    if is_categorical(result, name):
        return result.column(name)
    found = groups(result, name, len(PALETTE))
    return pd.Series(found.codes, index=result.labels, name=name).where(found.codes < found.real)


def _with_gaps(title: str, codes: Indices, names: list[str], real: int) -> Groups:
    if (codes < 0).any():
        codes, names = np.where(codes < 0, len(names), codes), [*names, BLANK]
    return Groups(title, codes, names, real)


def amounts(result: Analysis, name: str) -> Amounts:
    """Dates count in years."""
    column = result.column(name)
    if column.dtype.kind == "M":
        column = column.dt.year + (column.dt.day_of_year - 1) / 366
    return Amounts(name, column.to_numpy(dtype=float, na_value=np.nan))


def sizes(result: Analysis, name: str) -> Sizes:
    if is_categorical(result, name):
        found = groups(result, name, FEW_LEVELS)
        steps = np.linspace(0, 1, len(found.names)) * (np.arange(len(found.names)) < found.real)
        return Sizes(name, steps[found.codes], dict(zip(found.names, steps.tolist(), strict=True)))
    values = amounts(result, name).values
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    examples = {rounded(low + share * (high - low)): share for share in (0.0, 0.5, 1.0)}
    return Sizes(name, np.nan_to_num((values - low) / (high - low or 1)), examples)


def written(value: Any) -> str:
    if pd.isna(value):
        return BLANK
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return _number(value) if isinstance(value, float) else str(value)


def rounded(value: float) -> str:
    return _number(float(f"{value:.4g}"))


def _number(value: float) -> str:
    return BLANK if value != value else f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.6g}"


def hovers(result: Analysis, drawn: tuple[int, ...] | None, shown: tuple[str, ...]) -> list[str]:
    """For the `drawn` rows or else all: the label, the columns that the view shows, and the first few others."""
    attributes, rows = result.space.dataset.attributes, slice(None) if drawn is None else list(drawn)
    names = list(dict.fromkeys([*shown, *attributes.columns[:HOVERED_COLUMNS]]))[:HOVERED_COLUMNS]
    lines = [[f"<b>{plain(label)}</b>" for label in result.labels[rows].tolist()]]
    for name in names:
        column, heading = attributes[name].iloc[rows], plain(name, 40)
        if column.dtype == np.float64:
            lines.append([f"{heading}: {_number(value)}" for value in column.tolist()])
        else:
            codes, values = pd.factorize(column, use_na_sentinel=False)
            texts = [f"{heading}: {plain(written(value), 60)}" for value in values.tolist()]
            lines.append([texts[code] for code in codes.tolist()])
    return ["<br>".join(parts) for parts in zip(*lines, strict=True)]


def sample_rows(result: Analysis) -> Indices:
    """Objects at random, after those that stand alone or at the ends of an axis."""
    points = result.points
    if len(points) <= MOST_DRAWN:
        return np.arange(len(points))
    cell = np.zeros(len(points), dtype=np.intp)
    for axis in points.T[:3]:
        cell = cell * 17 + ((axis - axis.min()) * (16 / (np.ptp(axis) or 1))).astype(np.intp)
    company = np.bincount(cell)[cell]
    lonely = np.flatnonzero(company <= SMALL_GROUP)
    lonely = lonely[np.argsort(company[lonely], kind="stable")[: MOST_DRAWN // 10]]
    ends = [end for axis in points.T for end in (axis.argmin(), axis.argmax())]
    at_random = np.random.default_rng(0).choice(len(points), MOST_DRAWN - len(lonely) - len(ends), replace=False)
    return np.unique(np.concatenate([lonely, ends, at_random]))


def with_small_groups(rows: Indices, found: Groups) -> Indices:
    """The sample, with more of each group that it all but missed."""
    scarce = np.flatnonzero(np.bincount(found.codes[rows], minlength=len(found.names)) < SMALL_GROUP)
    return np.unique(np.concatenate([rows, *(np.flatnonzero(found.codes == code)[:SMALL_GROUP] for code in scarce)]))


def group_names(result: Analysis, view: View, cached: Cached = compute) -> list[str]:
    """The groups that the map is coloured by, if any."""
    color = None if view.misfit else coloring(result, view, cached)
    return color.names if isinstance(color, Groups) else []
