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
    given: Floats
    low: Floats
    high: Floats
    """Above `low` where tied pairs have parted."""
    is_straight: bool

    def __call__(self, given: Floats, drawn: Floats) -> Floats:
        """The disparities of any pairs."""
        if self.is_straight:
            run = self.given[-1] - self.given[0]
            slope = (self.low[-1] - self.low[0]) / run if run else 0.0
            return np.asarray(self.low[0] + slope * (given - self.given[0]))
        levels = np.concatenate([[0], np.column_stack([self.low, self.high]).ravel(), [np.inf]])
        at = self._edges_below(given)
        return np.asarray(np.clip(drawn, levels.take(at), levels[1:].take(at)))

    @lazy
    def _edges(self) -> Floats:
        """A pair that ties with a knot has that knot's range, and one between knots the range between them."""
        slack = 2 * TIE * self.given[-1]
        return np.maximum.accumulate(np.column_stack([self.given - slack, self.given + slack]).ravel())

    @lazy
    def _guide(self) -> Indices:
        """For each even step along the distances, the edges below it; -1 if it holds one."""
        within = np.bincount(self._step(self._edges), minlength=GUIDE_STEPS + 1)
        return np.where(within == 0, np.cumsum(within), -1)

    def _step(self, given: Floats) -> Indices:
        return np.clip(given * (GUIDE_STEPS / (self.given[-1] or 1.0)), 0, GUIDE_STEPS).astype(np.intp)

    def _edges_below(self, given: Floats) -> Indices:
        """A binary search for every pair would take most of the time of `misfit`."""
        below = self._guide.take(self._step(given))
        unsure = np.flatnonzero(below < 0)
        below.put(unsure, np.searchsorted(self._edges, given.take(unsure), side="right"))
        return below

    def corners(self) -> pd.DataFrame:
        fitted = np.column_stack([self.low, self.high]).ravel()
        return pd.DataFrame({"given": self.given.repeat(2), "fitted": fitted}).drop_duplicates(ignore_index=True)


def curve_through(given: Floats, fitted: Floats, method: str) -> Curve:
    if len(given) == 0:
        return Curve(np.zeros(1), np.zeros(1), np.zeros(1), is_straight=True)
    if method != "ordinal":
        ends = [given.argmin(), given.argmax()]
        return Curve(given[ends], fitted[ends], fitted[ends], is_straight=True)
    # The fit is monotone, so the two can be sorted apart.
    given, fitted = np.sort(given), np.sort(fitted)
    starts = np.flatnonzero(rises_in(given))
    knots, low, high = given[starts], fitted[starts], fitted[np.append(starts[1:], len(given)) - 1]
    # The inside of a flat stretch needs no knots.
    bends = np.flatnonzero(np.append(-np.inf, low[:-1]) < np.append(high[1:], np.inf))
    if len(bends) > MOST_KNOTS:
        bends = bends[np.linspace(0, len(bends) - 1, MOST_KNOTS).round().astype(int)]
    return Curve(knots[bends], low[bends], high[bends], is_straight=False)
