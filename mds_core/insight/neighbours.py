"""Are the dots beside each other true neighbours? Trustworthiness and continuity follow Venna and Kaski (2001).

Tied objects share the best of their ranks, and only an object's known pairs count, so that a map is never blamed for
what the data do not say.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mds_core.analysis import Analysis
from mds_core.data.labels import positions
from mds_core.errors import InputError
from mds_core.solvers.stress.disparities import TIE
from mds_core.support.arrays import Floats, Indices
from mds_core.support.parallel import Progress, silent

MOST_OBJECTS = 2000
# Coordinates carry more rounding than given distances do.
MAP_TIE = 1e-9


@dataclass(frozen=True, eq=False)
class Neighbourhoods:
    trustworthiness: float
    """1 if every neighbour on the map is a true one, and about 0.5 for a random map."""
    continuity: float
    """1 if every true neighbour is one on the map."""
    neighbours: int
    """How many were compared: as asked, but fewer than half the objects."""
    objects: pd.DataFrame
    """For each object: its own `trustworthiness` and `continuity`, how many of its map neighbours are `false`, its
    `nearest` dot, and that one's `true_rank` (1 for the truly nearest)."""
    is_sampled: bool
    """If so, neighbours are the nearest within a sample, which `objects` lists."""

    @property
    def misled(self) -> int:
        """How many objects have a nearest dot that is not among their true neighbours."""
        return int((self.objects["true_rank"] > max(self.neighbours, 1)).sum())

    def worst_objects(self, count: int = 10) -> pd.DataFrame:
        return self.objects[self.objects["false"] > 0].nsmallest(count, "trustworthiness")


@dataclass(frozen=True, eq=False)
class Neighbours:
    true: pd.DataFrame
    """The truly nearest, nearest first: `distance`, `map_distance` and `map_rank`."""
    on_map: pd.DataFrame
    """The nearest dots: `distance`, `map_distance`, `true_rank` and `is_true` (NA for a missing pair)."""


def neighbourhoods(result: Analysis, neighbours: int = 5, progress: Progress = silent) -> Neighbourhoods:
    _require_some(neighbours)
    rows = result.space.sample(MOST_OBJECTS, result.settings.seed)
    distances, points, labels = result.space.take(rows).matrix(), result.points[rows], result.labels[rows]
    scores, nearest = np.zeros((len(rows), 5)), np.arange(len(rows))
    for row, given in enumerate(distances):
        if row % 100 == 0:
            progress(row / len(rows), "Comparing neighbours")
        others = np.flatnonzero(~np.isnan(given))
        if len(others := others[others != row]):
            scores[row], dot = _score(given[others], _drawn_from(points, row)[others], neighbours)
            nearest[row] = others[dot]
    intrusion, extrusion, worst, false, true_rank = scores.T
    objects = pd.DataFrame(
        {
            "trustworthiness": 1 - intrusion / np.maximum(worst, 1),
            "continuity": 1 - extrusion / np.maximum(worst, 1),
            "false": np.ceil(false - 1e-9).astype(int),
            "nearest": labels[nearest],
            "true_rank": true_rank.astype(int),
        },
        index=labels,
    )
    trustworthiness, continuity = (float(1 - part.sum() / max(worst.sum(), 1)) for part in (intrusion, extrusion))
    compared = min(neighbours, (len(rows) - 1) // 2)
    return Neighbourhoods(trustworthiness, continuity, compared, objects, len(rows) < len(result.labels))


def neighbours_of(result: Analysis, label: object, count: int = 5) -> Neighbours:
    """One object against all the others, exactly at any size."""
    _require_some(count)
    row = int(positions(result.labels, [label])[0])
    given = result.space.between(slice(row, row + 1))[0]
    drawn = _drawn_from(result.points, row)
    given[row] = drawn[row] = np.nan

    def table(chosen: Indices) -> pd.DataFrame:
        return pd.DataFrame({"distance": given[chosen], "map_distance": drawn[chosen]}, index=result.labels[chosen])

    true, dots = _nearest(given, drawn, count, TIE), _nearest(drawn, given, count, MAP_TIE)
    ranks, missing = _ranks(given, dots, TIE), np.isnan(given[dots])
    true_rank, is_true = pd.arrays.IntegerArray(ranks, missing), pd.arrays.BooleanArray(ranks <= count, missing)
    return Neighbours(
        table(true).assign(map_rank=_ranks(drawn, true, MAP_TIE)),
        table(dots).assign(true_rank=true_rank, is_true=is_true),
    )


def _drawn_from(points: Floats, row: int) -> Floats:
    return np.asarray(np.sqrt(sum(np.square(axis - axis[row]) for axis in points.T)))


def _score(given: Floats, drawn: Floats, neighbours: int) -> tuple[tuple[float, ...], int]:
    """One object's two penalties, the most either could be, its false neighbours and its nearest dot's true rank."""
    k = min(neighbours, len(given) // 2) or 1
    # Dots that tie for the last place share it, so that heaping objects on one spot earns nothing.
    slack, last = MAP_TIE * drawn.max(), np.partition(drawn, k - 1)[k - 1]
    dots = np.flatnonzero(drawn <= last + slack)
    ties = drawn[dots] >= last - slack
    shares = np.where(ties, (k - len(dots)) / ties.sum() + 1, 1)
    ranks = _ranks(given, dots, TIE)
    intrusion = (shares * np.maximum(ranks - k, 0)).sum()
    extrusion = np.maximum(_ranks(drawn, _nearest(given, drawn, k, TIE), MAP_TIE) - k, 0).sum()
    worst = k * (2 * len(given) - 3 * k + 1) / 2
    closest = np.flatnonzero(drawn[dots] <= drawn[dots].min() + slack)
    dot = closest[ranks[closest].argmin()]
    return (intrusion, extrusion, worst, shares[ranks > k].sum(), ranks[dot]), int(dots[dot])


def _nearest(values: Floats, tiebreak: Floats, count: int, tie: float) -> Indices:
    """The positions of the smallest known values, in order."""
    count = min(count, len(values) - int(np.isnan(values).sum()))
    if count == 0:
        return np.empty(0, np.intp)
    slack, last = tie * np.fmax.reduce(values), np.partition(values, count - 1)[count - 1]
    near = np.flatnonzero(values <= last + slack)
    return np.asarray(near[np.lexsort((tiebreak[near], np.minimum(values[near], last - slack)))[:count]])


def _ranks(values: Floats, chosen: Indices, tie: float) -> Indices:
    """One more than the number of values that are clearly smaller."""
    bars = values[chosen] - tie * np.fmax.reduce(values)
    return np.asarray(np.searchsorted(np.sort(values[values < np.fmax.reduce(bars, initial=0)]), bars) + 1)


def _require_some(neighbours: int) -> None:
    if neighbours < 1:
        raise InputError(f"The number of neighbours must be at least 1, not {neighbours}.")
