"""Where the map's distances depart from the given ones: pair by pair, and object by object."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist, squareform

from mds_core.analysis import Analysis
from mds_core.insight.curve import curve_through
from mds_core.solvers.stress.disparities import disparities, known_pairs, sammon_weights
from mds_core.support.arrays import Flags, Floats, Indices
from mds_core.support.parallel import Progress, on_every_core, silent, spans

FORMULA = "Stress-1 = √(Σ(d − d̂)² / Σd²)"
# Above this many objects, the Shepard diagram, the heatmap and the fitted curve come from a sample of them.
MOST_OBJECTS = 2000
# How many distances `misfit` may measure anew, and how many columns in all. Those that are held are all read.
MOST_PAIRS, MOST_TERMS = 25_000_000, 2_500_000_000
LEAST_PARTNERS = 24
# A few of the longest pairs may look mistyped. If more do, the data are simply not metric.
LONGEST, MOST_SUSPECTS, DETOUR_FACTOR = 30, 3, 2.5


@dataclass(frozen=True, eq=False)
class Shepard:
    """The arrays have a value for each known pair."""

    given: Floats
    drawn: Floats
    fitted: Floats
    first: Indices
    """The position of the pair's first object in the result's labels."""
    second: Indices
    curve: pd.DataFrame
    """`given` and `fitted` at the corners of the line to draw. It climbs straight up where ties have parted."""
    objects: int
    is_sampled: bool


@dataclass(frozen=True, eq=False)
class Residuals:
    frame: pd.DataFrame
    """d − d̂, square: positive where a pair is drawn too far apart, and NaN where it is missing."""
    is_sampled: bool


@dataclass(frozen=True, eq=False)
class Misfit:
    objects: pd.DataFrame
    """Every object, in the map's order: its `misfit`, which is Stress-1 as it would be if all objects were drawn as
    badly, and its `share` of the squared error."""
    pairs: pd.DataFrame
    """The worst pairs, worst first: `first`, `second`, `given`, `drawn`, `fitted`, `residual`, `share` and
    `detour`. That is NaN but for a pair that looks mistyped, being far longer than this route through a third object.
    Such a pair leads the list whatever its residual, since it can bend the map until it fits."""
    partners: int
    """How many objects each one was compared with."""
    is_sampled: bool

    def worst_objects(self, count: int = 10) -> pd.DataFrame:
        return self.objects.nlargest(count, "misfit")


def shepard(result: Analysis) -> Shepard:
    rows, given, drawn, known = _sampled_pairs(result)
    fitted = disparities(given, drawn, str(result.settings.method))
    first, second = (rows[side[known]] for side in np.triu_indices(len(rows), 1))
    curve = curve_through(given, fitted, str(result.settings.method)).corners()
    return Shepard(given, drawn, fitted, first, second, curve, len(rows), len(rows) < len(result.labels))


def residuals(result: Analysis) -> Residuals:
    """Rows and columns run along the first axis, so that objects which are drawn together form blocks."""
    rows, given, drawn, known = _sampled_pairs(result)
    flat = np.full(len(known), np.nan)
    flat[known] = drawn - disparities(given, drawn, str(result.settings.method))
    order = np.argsort(result.points[rows, 0], kind="stable")
    labels = result.labels[rows[order]]
    frame = pd.DataFrame(squareform(flat, checks=False)[np.ix_(order, order)], labels, labels, copy=False)
    return Residuals(frame, len(rows) < len(result.labels))


def sammon_loss(result: Analysis) -> float:
    """Σ(δ − d)²/δ over Σδ, with the map as drawn. Above `MOST_OBJECTS` objects, that of a sample."""
    _, given, drawn, _ = _sampled_pairs(result)
    return float((sammon_weights(given) * (given - drawn) ** 2).sum() / given.sum()) if given.any() else 0.0


def misfit(result: Analysis, worst_pairs: int = 20, progress: Progress = silent) -> Misfit:
    """Each object against all the others or, in a long table, against one sample of them."""
    space, points, size, method = result.space, result.points, len(result.labels), str(result.settings.method)
    _, given, drawn, _ = _sampled_pairs(result)
    curve = curve_through(given, disparities(given, drawn, method), method)
    partners = _partners(result)
    columns = slice(None) if len(partners) == size else partners
    # The column of each object among the partners, or one past them.
    column_of = np.full(size, len(partners))
    column_of[partners] = np.arange(len(partners))
    errors, counts = np.empty(size), np.empty(size)

    def survey(rows: slice) -> tuple[float, Floats]:
        progress(rows.start / size, "Comparing the map with the data")
        given, drawn, own = space.between(rows, columns), cdist(points[rows], points[partners]), column_of[rows]
        given[own < len(partners), own[own < len(partners)]] = np.nan
        missing = np.isnan(given)
        given[missing] = drawn[missing] = 0
        fitted = curve(given, drawn)
        squares = np.square(drawn - fitted)
        squares[missing] = 0
        errors[rows], counts[rows] = squares.sum(axis=1), len(partners) - missing.sum(axis=1)
        # A pair of two partners is met twice, and listed once.
        missing |= (own[:, None] < len(partners)) & (own[:, None] > np.arange(len(partners)))
        squares[missing] = -1
        cells = _largest(squares, worst_pairs)
        if space.table is None:
            cells = np.union1d(cells, _largest(np.where(missing, -1, given), LONGEST))
        row, column = np.divmod(cells, len(partners))
        found = [rows.start + row, partners[column], given[row, column], drawn[row, column], fitted[row, column]]
        return float(np.square(drawn).sum()), np.column_stack(found)

    parts = on_every_core(survey, spans(size, 2**17 // len(partners)))
    typical = sum(total for total, _ in parts) / max(counts.sum(), 1)
    total = errors.sum() or 1.0
    mean_errors = np.divide(errors, counts, out=np.full(size, np.nan), where=counts > 0)
    objects = pd.DataFrame({"misfit": np.sqrt(mean_errors / (typical or 1)), "share": errors / total}, result.labels)

    found = np.concatenate([pairs for _, pairs in parts])
    detours = _detours(result, found)
    worst = np.lexsort((-np.abs(found[:, 3] - found[:, 4]), np.isnan(detours)))[:worst_pairs]
    first, second, given, drawn, fitted = found[worst].T
    pairs = pd.DataFrame({"first": result.labels[first.astype(int)], "second": result.labels[second.astype(int)]})
    share = (drawn - fitted) ** 2 / (total / 2 * size / len(partners))
    pairs = pairs.assign(given=given, drawn=drawn, fitted=fitted, residual=drawn - fitted, share=share)
    pairs["detour"] = detours[worst]
    return Misfit(objects, pairs, min(len(partners), size - 1), len(partners) < size)


def _sampled_pairs(result: Analysis) -> tuple[Indices, Floats, Floats, Flags]:
    """At most `MOST_OBJECTS` of the objects, and their `known_pairs`."""
    rows = result.space.sample(MOST_OBJECTS, result.settings.seed)
    return rows, *known_pairs(result.space.take(rows).matrix(), result.points[rows])


def _partners(result: Analysis) -> Indices:
    """All the objects, or a sample taken evenly along the first axis, so that it favours no side of the map."""
    size, table = len(result.labels), result.space.table
    if table is None or result.space.held is not None or size <= min(MOST_OBJECTS, result.space.exact_limit):
        return np.arange(size)
    count = max(min(MOST_PAIRS, MOST_TERMS // len(table.columns)) // size, LEAST_PARTNERS)
    if count >= size:
        return np.arange(size)
    pool = np.random.default_rng(result.settings.seed).choice(size, min(size, 50 * count), replace=False)
    pool = pool[np.argsort(result.points[pool, 0])]
    return np.sort(pool[((np.arange(count) + 0.5) * len(pool) / count).astype(int)])


def _detours(result: Analysis, pairs: Floats) -> Floats:
    """For the pairs of a matrix that look mistyped, the shortest route through a third object; otherwise NaN."""
    detours = np.full(len(pairs), np.nan)
    if result.space.table is None:
        for pair in np.argsort(-pairs[:, 2], kind="stable")[:LONGEST]:
            ends = pairs[pair, :2].astype(np.intp)
            shortest = np.nanmin(result.space.between(ends).sum(axis=0))
            detours[pair] = shortest if pairs[pair, 2] > DETOUR_FACTOR * shortest else np.nan
    return detours if np.isfinite(detours).sum() <= MOST_SUSPECTS else np.full(len(pairs), np.nan)


def _largest(values: Floats, count: int) -> Indices:
    """The flat positions of the `count` largest values that are not negative."""
    rows = np.argsort(-values.max(axis=1), kind="stable")[:count]
    flat = values[rows].ravel()
    top = np.argpartition(-flat, min(count, len(flat)) - 1)[:count]
    row, column = np.divmod(top[flat[top] >= 0], values.shape[1])
    return np.sort(rows[row] * values.shape[1] + column)
