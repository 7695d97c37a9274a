"""Do the respondents agree? How well the map fits each one's own answers."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from mds_core.analysis import Analysis
from mds_core.data.dataset import Dataset
from mds_core.data.judgements import Judgements
from mds_core.data.pools import Answers, Pool
from mds_core.data.shape import Filter
from mds_core.insight.respondents.panel import panel_of, pooled_variables, profiles_of
from mds_core.insight.respondents.preferences import fitted_arrows
from mds_core.solvers.indscal.entries import own_dissimilarities
from mds_core.support.arrays import Flags, Floats, Indices
from mds_core.support.parallel import Progress, silent, spans
from mds_core.support.wording import count, listing

FEWEST_VALUES = 3
# A respondent stands out by this many robust standard deviations, and by at least this much of a correlation.
FAR, LEAST_GAP = 3.0, 0.05
_BLOCK_CELLS = 2**21


@dataclass(frozen=True, eq=False, repr=False)
class Agreement:
    """Each respondent's correlation with the map."""

    raters: pd.DataFrame
    """A row for each, the worst first: `r`, the number of `values` behind it, and whether they `stand_out`. `r` is 0
    for one who gave the same answer throughout, and NaN for one who gave too few."""
    measure: str
    """What `r` is, in words."""

    def __repr__(self) -> str:
        return f"<Agreement: {self.sentence}>"

    @property
    def sentence(self) -> str:
        """It names respondents, and so is never shared."""
        r, odd = self.raters["r"].dropna(), self.raters.index[self.raters["stand_out"]]
        if r.empty:
            return "No respondent gave enough values to be compared with the map."
        usual = f"Half of the {count(len(r), 'respondent')} agree with the map at r = {r.median():.2f} or better."
        if odd.empty:
            return f"{usual} Nobody fits far worse than the rest."
        return f"{usual} {listing(odd)} {'fits' if len(odd) == 1 else 'fit'} far worse than the rest."


def agreement(result: Analysis, progress: Progress = silent) -> Agreement:
    """How well a pooled map fits each respondent. Raises `InputError` if there are none.

    Args:
        result: A map of pooled ratings, a sort, a matrix for each respondent, or correlations.
        progress: Told of the work as it goes.
    """
    panel = panel_of(result)
    progress(0, "Comparing each respondent with the map")
    if isinstance(panel, Answers):
        measure = "the multiple correlation of a respondent's answers with the axes"
        r, values = _of_answers(result, panel)
    elif isinstance(panel, Pool):
        measure = "the correlation of a respondent's ratings with those that the map implies, each about its mean"
        r, values = _of_ratings(result, panel)
    elif panel.is_sort:
        measure = "the correlation between a respondent's parting two objects and their distance on the map"
        r, values = _of_sorts(result, panel)
    else:
        whose = "their own stretching of the map" if result.method.weights_raters else "the map"
        measure = f"the correlation of a respondent's dissimilarities with the distances on {whose}"
        r, values = _of_matrices(result, panel)
    r = np.where(values >= FEWEST_VALUES, np.clip(r, -1, 1), np.nan)
    table = pd.DataFrame({"r": r, "values": values.astype(int), "stand_out": _are_far_below(r)}, panel.raters.index)
    return Agreement(table.rename_axis("respondent").sort_values("r", kind="stable"), measure)


def without_raters(data: Dataset, raters: Collection[str]) -> Filter:
    """The filter of the shape that leaves these respondents out."""
    pool = data.pool
    if pool is None or pool.rater is None:
        return Filter(values=tuple(raters), keep=False)
    name = pool.rater.values.name
    if name in pool.about.columns and not pool.about[name].hasnans:
        return Filter(str(name), tuple(raters), keep=False)
    rows = pool.about.index[pool.rater.labels.isin(raters)[pool.rater.codes]]
    return Filter(values=tuple(rows.astype(str)), keep=False)


def _are_far_below(r: Floats) -> Flags:
    """On Fisher's scale, where correlations spread evenly. One answer throughout is always far."""
    if np.isnan(r).all():
        return np.zeros(len(r), dtype=bool)
    z = np.arctanh(np.clip(r, -0.999, 0.999))
    spread = 1.4826 * np.nanmedian(np.abs(z - np.nanmedian(z)))
    is_far = (z < np.nanmedian(z) - FAR * spread) | (r == 0)
    return np.asarray(is_far & (r < np.nanmedian(r) - LEAST_GAP))


def _correlations(products: Floats, own: Floats, theirs: Floats) -> Floats:
    """From each respondent's sums of products and of squares, about the means."""
    scale = np.sqrt(np.maximum(own, 0) * np.maximum(theirs, 0))
    return np.asarray(np.divide(products, scale, out=np.zeros(len(scale)), where=scale > 1e-12 * scale.max()))


def _centred_sums(rater: Indices, own: Floats, theirs: Floats, raters: int) -> Floats:
    """The three arguments of `_correlations`, and the counts."""
    counts = np.bincount(rater, minlength=raters)
    x, y = (each - (np.bincount(rater, each, raters) / np.maximum(counts, 1))[rater] for each in (own, theirs))
    return np.array([*(np.bincount(rater, each, raters) for each in (x * y, x * x, y * y)), counts])


def _of_matrices(result: Analysis, panel: Judgements) -> tuple[Floats, Floats]:
    rater, first, second = (panel.values[name].to_numpy(np.intp) for name in ("rater", "first", "second"))
    weights, squares = result.solution.rater_weights, np.zeros(len(rater))
    for axis, along in enumerate(result.points.T):
        stretch = 1 if weights is None else np.nan_to_num(weights[:, axis], nan=1)[rater]
        squares += np.square((along[first] - along[second]) * stretch)
    *sums, counts = _centred_sums(rater, own_dissimilarities(result.space, panel), np.sqrt(squares), len(panel.raters))
    return _correlations(*sums), counts


def _of_sorts(result: Analysis, panel: Judgements) -> tuple[Floats, Floats]:
    """By sums over each respondent's objects and over each pile, so that no pair is written out for each."""
    distances = scipy.spatial.distance.cdist(result.points, result.points)
    rater, objects, piles = (panel.values[name].to_numpy(np.intp) for name in ("rater", "object", "pile"))

    def over_pairs(sets: Indices, matrix: Floats) -> Floats:
        members = scipy.sparse.csr_array((np.ones(len(sets)), (sets, objects)), (sets.max() + 1, len(matrix)))
        blocks = (members[rows] for rows in spans(members.shape[0], _BLOCK_CELLS // len(matrix)))
        of_sets = np.concatenate(
            [np.einsum("so,so->s", block.toarray(), np.asarray(block @ matrix)) for block in blocks]
        )
        return np.bincount(rater, (of_sets / np.maximum(np.bincount(sets), 1))[sets], len(panel.raters)) / 2

    ones = 1 - np.eye(len(distances))
    pairs, total, squares = (over_pairs(rater, each) for each in (ones, distances, distances**2))
    parted = np.round(pairs - over_pairs(piles, ones))
    share, mean = parted / np.maximum(pairs, 1), total / np.maximum(pairs, 1)
    products = total - over_pairs(piles, distances) - parted * mean
    return _correlations(products, parted * (1 - share), squares - total * mean), np.round(pairs)


def _of_ratings(result: Analysis, panel: Pool) -> tuple[Floats, Floats]:
    """Each variable counts as much as it does in the distances."""
    table, profiles = result.space.table, profiles_of(panel, len(result.labels))
    assert table is not None
    sums, axes = np.zeros((4, len(panel.raters))), np.column_stack([result.points, np.ones(len(result.labels))])
    places = {name: at for at, name in enumerate(table.columns)}
    for name, own in zip(pooled_variables(result.dataset), profiles.values.T, strict=True):
        if name not in places:
            continue
        pooled = result.space.dataset.frame[name].to_numpy(dtype=float)
        known, given = ~np.isnan(pooled), ~np.isnan(own)
        implied = axes @ np.linalg.lstsq(axes[known], pooled[known])[0]
        scale = np.nanstd(table.standardized[:, places[name]]) / (np.nanstd(pooled) or np.inf)
        scale *= 1 if table.weights is None else np.sqrt(table.weights[places[name]])
        found = _centred_sums(profiles.rater[given], own[given], implied[profiles.object[given]], len(panel.raters))
        # A lone value equals its own mean, and says nothing.
        sums += [*found[:3] * scale**2, np.where(found[3] > 1, found[3], 0)]
    return _correlations(*sums[:3]), sums[3]


def _of_answers(result: Analysis, panel: Answers) -> tuple[Floats, Floats]:
    """The answers are standardized by question, as they are for the correlations."""
    profiles, raters = profiles_of(panel, len(result.labels)), len(panel.raters)
    answers = pd.Series(profiles.values[:, 0])
    by_question = answers.groupby(profiles.object)
    z = ((answers - by_question.transform("mean")) / by_question.transform("std")).fillna(0).to_numpy()
    r2 = fitted_arrows(result.points[profiles.object], z, profiles.rater, raters)[1]
    varies = answers.groupby(profiles.rater).std().reindex(range(raters)).to_numpy() > 0
    counts = np.bincount(profiles.rater, minlength=raters)
    return np.where(varies | (counts < FEWEST_VALUES), np.sqrt(r2), 0), counts.astype(float)
