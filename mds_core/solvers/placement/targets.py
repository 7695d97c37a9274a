"""The Shepard curve of a fitted map, as a table that gives any new pair its target distance."""

from typing import NamedTuple

import numpy as np

from mds_core.solvers.methods import Method
from mds_core.solvers.stress.disparities import TIE, disparities, known_pairs, rises_in
from mds_core.support.arrays import Floats, Indices

GUIDE_STEPS = 8192


class Targets(NamedTuple):
    """Disparities as straight segments along the dissimilarities. A tied block's segment is a band."""

    starts: Floats
    """The dissimilarity at which each segment begins, and then infinity."""
    segments: Floats
    """A row for each: the disparity at its start, its slope, and the height of its band."""
    guide: Indices
    """The segment at each even step along the dissimilarities, which spares a search."""
    steps_per_unit: float
    floor: float
    """The dissimilarity under which Sammon's weights grow no more; zero for the other methods."""
    typical: float
    """The root mean square of the map's distances."""


def targets_of(matrix: Floats, points: Floats, weights: Floats, method: Method) -> Targets:
    """The curve through the pairs of some mapped objects, each of which stands for `weights` objects."""
    dissimilarities, distances, known = known_pairs(matrix, points)
    first, second = np.triu_indices(len(points), 1)
    is_apart = dissimilarities > TIE * dissimilarities.max(initial=0)
    pair_weights = (weights[first] * weights[second])[known][is_apart]
    dissimilarities, distances = dissimilarities[is_apart], distances[is_apart]
    if not distances.any():
        dissimilarities = distances = pair_weights = np.ones(1)
    typical = np.sqrt(np.average(distances**2, weights=pair_weights))
    floor = dissimilarities.min() if method.has_sammon_weights else 0.0
    if floor:
        pair_weights = pair_weights * floor / dissimilarities
    fitted = disparities(dissimilarities, distances, method.transformation, pair_weights)

    # The fit is monotone, so the two can be sorted apart.
    starts, segments = _segments(np.sort(dissimilarities), np.sort(fitted), method.transformation == "ordinal")
    steps_per_unit = GUIDE_STEPS / starts[-1]
    guide = np.searchsorted(starts, np.arange(GUIDE_STEPS + 1) / steps_per_unit, side="right") - 1
    return Targets(np.append(starts, np.inf), segments, guide, *map(float, (steps_per_unit, floor, typical)))


def _segments(dissimilarities: Floats, fitted: Floats, is_ordinal: bool) -> tuple[Floats, Floats]:
    """From ascending pairs: a ramp up from zero, a band at each knot with a ramp to the next, and a ray beyond."""
    firsts = np.flatnonzero(rises_in(dissimilarities))
    knots, low, high = dissimilarities[firsts], fitted[firsts], fitted[np.append(firsts[1:], len(fitted)) - 1]
    # A line needs only its ends, and a flat stretch of steps likewise.
    is_needed = np.append(-np.inf, low[:-1]) < np.append(high[1:], np.inf) if is_ordinal else np.zeros(len(knots), bool)
    is_needed[[0, -1]] = True
    knots, low, high = knots[is_needed], low[is_needed], high[is_needed]

    slack = 0.4 * TIE * knots[-1]
    starts = np.append(0, np.column_stack([knots - slack, knots + slack]))
    segments = np.zeros((len(starts), 3))
    segments[1::2, 0], segments[1::2, 2], segments[2::2, 0] = low, high - low, high
    segments[:-1:2, 1] = (low - np.append(0, high[:-1])) / np.diff(knots, prepend=0)
    segments[-1, 1] = high[-1] / knots[-1] if is_ordinal else segments[-3, 1]
    return starts, segments
