"""The respondents' dissimilarities in long form, laid out once for all the starts of a fit."""

from dataclasses import dataclass, replace

import numpy as np

from mds_core.data.judgements import Judgements
from mds_core.distance.space import Space
from mds_core.errors import InputError
from mds_core.solvers.methods import METHODS
from mds_core.solvers.stress.disparities import TIE
from mds_core.support.arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class Entries:
    """One entry for each pair that a respondent judged, respondent by respondent."""

    objects: int
    first: Indices
    second: Indices
    """The objects of each pair that anyone judged."""
    pair: Indices
    """Each entry's position in `first` and `second`."""
    dissimilarities: Floats
    """With a mean square of 1 for each respondent."""
    edges: Indices
    """Where each respondent's entries start, and where the last ones end."""
    raters: Indices
    """The respondents' positions among all of them."""
    shares: Floats
    """The weight of each entry of a respondent. It gives everyone the same sum of squares, whatever they skipped."""
    is_interval: bool

    @property
    def counts(self) -> Indices:
        return np.diff(self.edges)

    def counted(self, times: Floats) -> "Entries":
        """With each of the respondents in `raters` counted so many times, as in a resample."""
        return replace(self, shares=times / self.counts)

    def mean_matrix(self) -> Floats:
        """The square matrix of each pair's mean; NaN where nobody judged it."""
        matrix = np.where(np.eye(self.objects), 0.0, np.nan)
        means = np.bincount(self.pair, self.dissimilarities) / np.bincount(self.pair)
        matrix[self.first, self.second] = matrix[self.second, self.first] = means
        return matrix


def own_dissimilarities(space: Space, judgements: Judgements) -> Floats:
    """Each of `judgements.values` as a dissimilarity, by the conversion that the pooled matrix had."""
    entries = judgements.values
    values = entries["value"].to_numpy(dtype=float)
    if space.settings.conversion == "standard":
        selves = (
            judgements.diagonal[entries["first"].to_numpy(int)] + judgements.diagonal[entries["second"].to_numpy(int)]
        )
        return np.asarray(np.sqrt(np.maximum(selves - 2 * values, 0)))
    if space.settings.conversion:
        return np.asarray(np.nanmax(np.append(values, judgements.diagonal)) - values)
    return values


def entries_of(space: Space, axes: int, is_interval: bool) -> Entries:
    """Those of the respondents whose values can settle a weight for each axis."""
    judgements = space.dataset.judgements
    if judgements is None or not METHODS["indscal"].suits(space):
        raise InputError(
            "INDSCAL needs a matrix of dissimilarities or similarities for each of several respondents, "
            "and these data have none. Choose another method."
        )
    rater, first, second = (judgements.values[name].to_numpy(np.intp) for name in ("rater", "first", "second"))
    values, everyone = own_dissimilarities(space, judgements), len(judgements.raters)
    values = values / (values.max(initial=0) or 1)
    counts, sums, squares = (np.bincount(rater, each, everyone) for each in (None, values, values**2))
    spreads = squares - sums**2 / np.maximum(counts, 1) if is_interval else squares
    raters = np.flatnonzero((counts > axes + is_interval) & (spreads > 100 * TIE * squares))
    if len(raters) < 2:
        raise InputError(
            f"INDSCAL needs two respondents or more who each gave differing values to over {axes + is_interval} "
            "of the mapped pairs. Choose another method, or fewer dimensions."
        )
    order = np.argsort(rater, kind="stable")
    order = order[np.isin(rater[order], raters)] if len(raters) < everyone else order
    cells = (first * len(space) + second)[order]
    is_judged = np.zeros(len(space) ** 2, dtype=bool)
    is_judged[cells] = True
    judged, counts = np.flatnonzero(is_judged), counts[raters].astype(np.intp)
    return Entries(
        len(space),
        judged // len(space),
        judged % len(space),
        (np.cumsum(is_judged) - 1)[cells],
        values[order] / np.repeat(np.sqrt(squares[raters] / counts), counts),
        np.append(0, np.cumsum(counts)),
        raters,
        1 / counts,
        is_interval,
    )
