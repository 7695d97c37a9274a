"""The line through a Shepard diagram, as a function that serves pairs on which it was not fitted, too."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mds_core.solvers.stress.disparities import TIE, rises_in
from mds_core.support.arrays import Floats, Indices
from mds_core.support.lazy import lazy

MOST_KNOTS = 4000
GUIDE_STEPS = 2**17


@dataclass(frozen=True, eq=False)
class Curve:
    """Disparities as a function of dissimilarities."""

    knots: Floats
    low: Floats
    high: Floats
    """Above `low` where tied pairs have parted."""
    is_straight: bool

    def __call__(self, dissimilarities: Floats, distances: Floats) -> Floats:
        """The disparities of any pairs."""
        if self.is_straight:
            run = self.knots[-1] - self.knots[0]
            slope = (self.low[-1] - self.low[0]) / run if run else 0.0
            return np.asarray(self.low[0] + slope * (dissimilarities - self.knots[0]))
        levels = np.concatenate([[0], np.column_stack([self.low, self.high]).ravel(), [np.inf]])
        at = self._edges_below(dissimilarities)
        return np.asarray(np.clip(distances, levels.take(at), levels[1:].take(at)))

    @lazy
    def _edges(self) -> Floats:
        """A pair that ties with a knot has that knot's range, and one between knots the range between them."""
        slack = 2 * TIE * self.knots[-1]
        return np.maximum.accumulate(np.column_stack([self.knots - slack, self.knots + slack]).ravel())

    @lazy
    def _guide(self) -> Indices:
        """For each even step along the dissimilarities, the edges below it; -1 if it holds one."""
        within = np.bincount(self._step(self._edges), minlength=GUIDE_STEPS + 1)
        return np.where(within == 0, np.cumsum(within), -1)

    def _step(self, dissimilarities: Floats) -> Indices:
        return np.clip(dissimilarities * (GUIDE_STEPS / (self.knots[-1] or 1.0)), 0, GUIDE_STEPS).astype(np.intp)

    def _edges_below(self, dissimilarities: Floats) -> Indices:
        """A binary search for every pair would take most of the time of `misfit`."""
        below = self._guide.take(self._step(dissimilarities))
        unsure = np.flatnonzero(below < 0)
        below.put(unsure, np.searchsorted(self._edges, dissimilarities.take(unsure), side="right"))
        return below

    def corners(self) -> pd.DataFrame:
        disparities = np.column_stack([self.low, self.high]).ravel()
        return pd.DataFrame({"given": self.knots.repeat(2), "fitted": disparities}).drop_duplicates(ignore_index=True)


def curve_through(dissimilarities: Floats, disparities: Floats, transformation: str) -> Curve:
    if len(dissimilarities) == 0:
        return Curve(np.zeros(1), np.zeros(1), np.zeros(1), is_straight=True)
    if transformation != "ordinal":
        ends = [dissimilarities.argmin(), dissimilarities.argmax()]
        return Curve(dissimilarities[ends], disparities[ends], disparities[ends], is_straight=True)
    # The fit is monotone, so the two can be sorted apart.
    dissimilarities, disparities = np.sort(dissimilarities), np.sort(disparities)
    starts = np.flatnonzero(rises_in(dissimilarities))
    knots, low, high = (
        dissimilarities[starts],
        disparities[starts],
        disparities[np.append(starts[1:], len(dissimilarities)) - 1],
    )
    # The inside of a flat stretch needs no knots.
    bends = np.flatnonzero(np.append(-np.inf, low[:-1]) < np.append(high[1:], np.inf))
    if len(bends) > MOST_KNOTS:
        bends = bends[np.linspace(0, len(bends) - 1, MOST_KNOTS).round().astype(int)]
    return Curve(knots[bends], low[bends], high[bends], is_straight=False)
