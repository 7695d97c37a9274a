"""Where the map's distances depart from the dissimilarities: pair by pair, and object by object."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist, squareform

from mds_core.analysis import Analysis
from mds_core.insight.curve import Curve, curve_through
from mds_core.insight.typos import TRIED, suspects
from mds_core.solvers.stress.disparities import disparities, known_pairs, sammon_weights
from mds_core.support.arrays import Flags, Floats, Indices
from mds_core.support.parallel import Progress, on_every_core, silent, spans
from mds_core.support.wording import count, listing

FORMULA = "Stress-1 = √(Σ(d − d̂)² / Σd²)"
# Above this many objects, the Shepard diagram, the heatmap and the fitted curve come from a sample of them.
MOST_OBJECTS = 2000
# How many distances `misfit` may measure anew, and how many columns in all. Those that are held are all read.
MOST_PAIRS, MOST_TERMS = 25_000_000, 2_500_000_000
LEAST_PARTNERS = 24
# A pair that is too long can draw the map after it, so the longest are candidates for a typo whatever their residuals.
LONGEST, MOST_CANDIDATES = 30, 200


@dataclass(frozen=True, eq=False, repr=False)
class Shepard:
    """The points and the line of a Shepard diagram. The arrays have a value for each known pair."""

    dissimilarities: Floats
    distances: Floats
    disparities: Floats
    first: Indices
    """The position of the pair's first object in the result's labels."""
    second: Indices
    curve: pd.DataFrame
    """`given` and `fitted` at the corners of the line to draw. It climbs straight up where ties have parted."""
    objects: int
    is_sampled: bool

    def __repr__(self) -> str:
        return f"<Shepard: {count(len(self.distances), 'pair')}>"


@dataclass(frozen=True, eq=False, repr=False)
class Residuals:
    """The error of every pair, as a matrix."""

    frame: pd.DataFrame
    """d − d̂, square: positive where a pair is drawn too far apart, and NaN where it is missing."""
    is_sampled: bool

    def __repr__(self) -> str:
        return f"<Residuals: {count(len(self.frame), 'object')}>"


@dataclass(frozen=True, eq=False, repr=False)
class Misfit:
    """The objects and the pairs that the map draws worst."""

    objects: pd.DataFrame
    """Every object, in the map's order: its `misfit`, which is Stress-1 as it would be if all objects were drawn as
    badly, and its `share` of the squared error."""
    pairs: pd.DataFrame
    """The worst pairs, worst first: `first`, `second`, `given`, `drawn`, `fitted`, `residual` and `share`.
    A pair that looks `mistyped` ("too long" or "too short") leads the list whatever its residual, since it can bend
    the map until it fits. `detour` is the shortest route through a third object, for a pair that is too long."""
    partners: int
    """How many objects each one was compared with."""
    is_sampled: bool

    def __repr__(self) -> str:
        return f"<Misfit: {count(len(self.objects), 'object')}, worst {listing(self.worst_objects(3).index)}>"

    def worst_objects(self, count: int = 10) -> pd.DataFrame:
        return self.objects.nlargest(count, "misfit")


def disparities_in_words(result: Analysis) -> str:
    """What d̂ is under the map's method."""
    if result.method.is_spectral:
        return (
            "the given distance, rescaled by the one factor that suits the map best, since a classical map's "
            "distances tend to fall short"
        )
    return {
        "ratio": "the given distance, rescaled by the one factor that suits the map best",
        "interval": "the given distance, shifted and rescaled to suit the map best",
        "ordinal": "the nearest value that keeps the order of the given distances",
    }[result.method.transformation]


def shepard(result: Analysis) -> Shepard:
    """The Shepard diagram. Above `MOST_OBJECTS` objects, that of a sample."""
    rows, dissimilarities, distances, known = _sampled_pairs(result)
    fitted = disparities(dissimilarities, distances, result.method.transformation)
    first, second = (rows[side[known]] for side in np.triu_indices(len(rows), 1))
    curve = curve_through(dissimilarities, fitted, result.method.transformation).corners()
    return Shepard(dissimilarities, distances, fitted, first, second, curve, len(rows), len(rows) < len(result.labels))


def residuals(result: Analysis) -> Residuals:
    """The residuals, ordered along the first axis so that objects which are drawn together form blocks."""
    rows, dissimilarities, distances, known = _sampled_pairs(result)
    flat = np.full(len(known), np.nan)
    flat[known] = distances - disparities(dissimilarities, distances, result.method.transformation)
    order = np.argsort(result.points[rows, 0], kind="stable")
    labels = result.labels[rows[order]]
    frame = pd.DataFrame(squareform(flat, checks=False)[np.ix_(order, order)], labels, labels, copy=False)
    return Residuals(frame, len(rows) < len(result.labels))


def sammon_loss(result: Analysis) -> float:
    """Σ(δ − d)²/δ over Σδ, with the map as drawn. Above `MOST_OBJECTS` objects, that of a sample."""
    _, dissimilarities, distances, _ = _sampled_pairs(result)
    if not dissimilarities.any():
        return 0.0
    return float((sammon_weights(dissimilarities) * (dissimilarities - distances) ** 2).sum() / dissimilarities.sum())


def misfit(result: Analysis, worst_pairs: int = 20, progress: Progress = silent) -> Misfit:
    """The error of each object, against all the others or, in a long table, against one sample of them.

    Parameters
    ----------
    result
        The map.
    worst_pairs
        How many pairs to list.
    progress
        Called with the share done.
    """
    space, points, size = result.space, result.points, len(result.labels)
    transformation = result.method.transformation
    _, dissimilarities, distances, _ = _sampled_pairs(result)
    curve = curve_through(dissimilarities, disparities(dissimilarities, distances, transformation), transformation)
    partners = _partners(result)
    columns = slice(None) if len(partners) == size else partners
    # The column of each object among the partners, or one past them.
    column_of = np.full(size, len(partners))
    column_of[partners] = np.arange(len(partners))
    errors, counts = np.empty(size), np.empty(size)

    def survey(rows: slice) -> tuple[float, Floats]:
        progress(rows.start / size, "Comparing the map with the data")
        dissimilarities, distances = space.between(rows, columns), cdist(points[rows], points[partners])
        own = column_of[rows]
        dissimilarities[own < len(partners), own[own < len(partners)]] = np.nan
        missing = np.isnan(dissimilarities)
        dissimilarities[missing] = distances[missing] = 0
        squares = np.square(distances - curve(dissimilarities, distances))
        squares[missing] = 0
        errors[rows], counts[rows] = squares.sum(axis=1), len(partners) - missing.sum(axis=1)
        # A pair of two partners is met twice, and listed once.
        missing |= (own[:, None] < len(partners)) & (own[:, None] > np.arange(len(partners)))
        squares[missing] = -1
        cells = _largest(squares, max(worst_pairs, TRIED))
        if space.table is None:
            cells = np.union1d(cells, _largest(np.where(missing, -1, dissimilarities), LONGEST))
        row, column = np.divmod(cells, len(partners))
        found = [rows.start + row, partners[column], dissimilarities[row, column], distances[row, column]]
        return float(np.square(distances).sum()), np.column_stack(found)

    parts = on_every_core(survey, spans(size, 2**17 // len(partners)))
    typical = sum(total for total, _ in parts) / max(counts.sum(), 1)
    total = errors.sum() or 1.0
    mean_errors = np.divide(errors, counts, out=np.full(size, np.nan), where=counts > 0)
    objects = pd.DataFrame({"misfit": np.sqrt(mean_errors / (typical or 1)), "share": errors / total}, result.labels)
    pairs = _worst_pairs(result, curve, np.concatenate([found for _, found in parts]), worst_pairs)
    pairs.insert(6, "share", pairs["residual"] ** 2 / (total / 2 * size / len(partners)))
    return Misfit(objects, pairs, min(len(partners), size - 1), len(partners) < size)


def _worst_pairs(result: Analysis, curve: Curve, found: Floats, most: int) -> pd.DataFrame:
    """`found` has a row for each candidate: its two positions, its dissimilarity and its distance."""
    found = found[np.argsort(-np.abs(found[:, 3] - curve(found[:, 2], found[:, 3])), kind="stable")]
    mistyped = {}
    if result.space.table is None:
        matrix, points = result.space.matrix(), result.points
        longest = found[np.argsort(-found[:, 2], kind="stable")[:LONGEST]]
        candidates = np.vstack([found[:MOST_CANDIDATES], longest])[:, :2].astype(np.intp)
        mistyped = {(each.first, each.second): each for each in suspects(matrix, candidates, points.shape[1])}
        leading = [[*pair, matrix[pair], np.linalg.norm(points[pair[0]] - points[pair[1]])] for pair in mistyped]
        found = np.vstack([np.array(leading, dtype=float).reshape(-1, 4), found])
    pairs = pd.DataFrame(found[: most + len(mistyped)], columns=["first", "second", "given", "drawn"])
    pairs = (
        pairs.astype({"first": int, "second": int}).drop_duplicates(["first", "second"], ignore_index=True).head(most)
    )
    fitted = curve(pairs["given"].to_numpy(), pairs["drawn"].to_numpy())
    return pairs.assign(
        first=result.labels[pairs["first"]],
        second=result.labels[pairs["second"]],
        fitted=fitted,
        residual=pairs["drawn"] - fitted,
        detour=pd.Series([each.detour if each.is_too_long else np.nan for each in mistyped.values()], dtype=float),
        mistyped=pd.Series(
            ["too long" if each.is_too_long else "too short" for each in mistyped.values()], dtype="str"
        ),
    )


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


def _largest(values: Floats, count: int) -> Indices:
    """The flat positions of the `count` largest values that are not negative."""
    rows = np.argsort(-values.max(axis=1), kind="stable")[:count]
    flat = values[rows].ravel()
    top = np.argpartition(-flat, min(count, len(flat)) - 1)[:count]
    row, column = np.divmod(top[flat[top] >= 0], values.shape[1])
    return np.sort(rows[row] * values.shape[1] + column)
