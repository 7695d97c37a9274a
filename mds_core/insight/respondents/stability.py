"""How sure is the map? Whole respondents are resampled, and the map is fitted again and laid on the first."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
import scipy

from mds_core.analysis import Analysis
from mds_core.data.judgements import Judgements
from mds_core.data.labels import positions
from mds_core.errors import InputError
from mds_core.insight.alignment import superimposed
from mds_core.insight.respondents.panel import Panel, has_panel, panel_of, raters_of_each
from mds_core.insight.respondents.resampling import contrasts, matrix_of, refitter
from mds_core.solvers.solution import Resampled
from mds_core.solvers.stress.gaps import linked_sets
from mds_core.support.arrays import Floats
from mds_core.support.parallel import Progress, on_every_core, silent, spans
from mds_core.support.wording import count, joined, listing

LEVEL = 0.95
RESAMPLES, FEWEST_RESAMPLES, MOST_RESAMPLES = 200, 50, 10_000
FEWEST_RATERS = 5
FEWEST_FOR_A_PAIR = 3
MOST_OBJECTS = 500
# No place is taken to be surer than this share of the map's size, which is about as far as a refit converges.
RESOLUTION = 1e-4
# Beyond this share, the resamples that could be mapped would no longer stand for them all.
MOST_FAILED = 0.1
# A pair on which a few sorters all agree never varies in a resample, so a sort knows its scatter less well than ratings
# do. This share brings its regions to their level in simulations. An ordinal refit wanders enough to make up for it.
FREEDOM_OF_SORTS = 0.7
MOST_NAMED = 3
# So many resamples are held at a time, each with a number for every pair.
BLOCK = 50


@dataclass(frozen=True, eq=False, repr=False)
class Stability:
    """A 95 % region around each object, and the pairs that cannot be told apart."""

    labels: "pd.Index[Any]"
    resampled: Resampled

    def __repr__(self) -> str:
        return f"<Stability: {self.sentence}>"

    @property
    def covariances(self) -> Floats:
        """Objects × axes × axes. A region is x' C⁻¹ x ≤ the 95 % chi-square. NaN for an object with too few raters."""
        axes = self.resampled.scatter.shape[1]
        return np.asarray(self.shapes(np.eye(axes)) / scipy.special.chdtri(axes, 1 - LEVEL))

    def shapes(self, turn: Floats) -> Floats:
        """Hotelling's ellipsoids on the axes that `turn` takes the map to, each as the S of x' S⁻¹ x ≤ 1."""
        axes, freedom = turn.shape[1], self.resampled.freedom
        reach = scipy.special.fdtri(axes, freedom - axes + 1, LEVEL) * axes * freedom / (freedom - axes + 1)
        return np.asarray(turn.T @ self.resampled.scatter @ turn * reach[:, None, None])

    @property
    def pairs(self) -> pd.DataFrame:
        """A row for each pair, the least distinct first: `first`, `second`, `p` and `told_apart`."""
        first, second = np.triu_indices(len(self.labels), 1)
        p = self.resampled.p
        pairs = pd.DataFrame({"first": self.labels[first], "second": self.labels[second], "p": p})
        pairs = pairs.assign(told_apart=p <= 1 - LEVEL)[~np.isnan(p)]
        return pairs.sort_values("p", ascending=False, kind="stable", ignore_index=True)

    @property
    def sentence(self) -> str:
        """Which objects cannot be told apart on this map."""
        is_alike = scipy.spatial.distance.squareform(self.resampled.p > 1 - LEVEL)
        alike, tested = int(is_alike.sum()) // 2, int((~np.isnan(self.resampled.p)).sum())
        unsure = self.labels[np.isnan(self.resampled.freedom)]
        rest = f" Too few respondents judged {listing(unsure, 3)} to say." if len(unsure) else ""
        if not alike:
            return f"Every pair of dots can be told apart.{rest}"
        if alike == tested:
            return f"No two dots can be told apart.{rest}"
        sets = [members for members in linked_sets(is_alike) if len(members) > 1]
        # A set is named as one only if each of its pairs is alike: A may be like B, and B like C, but not A like C.
        are_whole = sum(len(each) * (len(each) - 1) // 2 for each in sets) == alike
        if are_whole and len(sets) <= MOST_NAMED:
            named, more = [listing(self.labels[members]) for members in sets], 0
        else:
            pairs = self.pairs.head(min(alike, MOST_NAMED))
            named, more = [listing(pair) for pair in pairs[["first", "second"]].to_numpy()], alike - len(pairs)
        others = [*named[1:], *([count(more, "more pair")] if more else [])]
        nor = f", nor can {', nor '.join(others)}" if others else ""
        return f"{named[0]} cannot be told apart{nor}.{rest}"

    def of_pair(self, first: object, second: object) -> str:
        """The sentence on two objects."""
        one, other = positions(self.labels, [first, second])
        p, both = scipy.spatial.distance.squareform(self.resampled.p)[one, other], joined([f"'{first}'", f"'{second}'"])
        if np.isnan(p):
            return f"Too few respondents judged {both} to say whether they differ."
        figure = "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
        return f"{both} {'can' if p <= 1 - LEVEL else 'cannot'} be told apart ({figure})."


def stability(result: Analysis, resamples: int = RESAMPLES, seed: int = 0, progress: Progress = silent) -> Stability:
    """Confidence regions from resampling whole respondents. Raises `InputError` where there are none, or too few.

    Args:
        result: A map of pooled ratings, a sort, a matrix for each respondent, or correlations.
        resamples: How many times to draw the respondents, with replacement.
        seed: For those draws.
        progress: Told of the work as it goes. Raising from it cancels the work.
    """
    if not (isinstance(resamples, Integral) and FEWEST_RESAMPLES <= resamples <= MOST_RESAMPLES):
        raise InputError(f"`resamples` must be a whole number from {FEWEST_RESAMPLES} to {MOST_RESAMPLES:,}.")
    if not (isinstance(seed, Integral) and seed >= 0):
        raise InputError("`seed` must be a whole number from 0 up.")
    kept = result.solution.resampled
    if kept is not None and not has_panel(result):
        if (resamples, seed) not in ((RESAMPLES, 0), (kept.resamples, kept.seed)):
            raise InputError("A shared copy keeps its regions, but not the respondents from whom to draw others.")
        return Stability(result.labels, kept)
    panel = panel_of(result)
    if reason := _obstacle(result, panel):
        raise InputError(reason)
    places, ceilings = _resample(result, panel, int(resamples), int(seed), progress)
    return Stability(result.labels, _summary(result, panel, places, ceilings, int(seed)))


def why_no_stability(result: Analysis) -> str | None:
    """The reason why `stability` would refuse this map, if it would."""
    if result.solution.resampled is not None:
        return None
    try:
        return _obstacle(result, panel_of(result))
    except InputError as refusal:
        return str(refusal)


def _obstacle(result: Analysis, panel: Panel) -> str | None:
    if len(result.labels) > MOST_OBJECTS or result.is_approximate:
        return f"Stability takes exact maps of up to {MOST_OBJECTS} objects, and this has {len(result.labels):,}."
    if result.solution.collapsed:
        return "The ordinal fit collapsed, so its places mean little. Use a metric fit."
    if (~np.isnan(_raters(result, panel))).sum() < 2:
        return (
            f"Stability in {count(len(result.axes), 'dimension')} takes at least {_fewest(result)} respondents for "
            f"each object, and here there are {np.sort(raters_of_each(result, panel))[-2]}."
        )
    if result.method.is_spectral and isinstance(panel, Judgements) and not panel.is_sort:
        size = len(result.labels)
        if len(panel.values) < FEWEST_FOR_A_PAIR * size * (size - 1) // 2:
            return (
                f"The pairs have fewer than {FEWEST_FOR_A_PAIR} values each, so resamples would lack many of them. "
                "Use a metric fit, which does without."
            )
    return None


def _fewest(result: Analysis) -> int:
    return max(FEWEST_RATERS, len(result.axes) + 3)


def _raters(result: Analysis, panel: Panel) -> Floats:
    """How many stand behind each object; NaN where they are too few."""
    raters = raters_of_each(result, panel)
    return np.where(raters >= _fewest(result), raters, np.nan)


def _resample(result: Analysis, panel: Panel, resamples: int, seed: int, progress: Progress) -> tuple[Floats, Floats]:
    """The places, as resamples × objects × axes; and for each pair, the most that its T² may count for.

    A stress map keeps even twins a step apart, and that step varies little. So there a pair's `contrasts` must stand
    out from their own resamples too.
    """
    raters, done, refusals = len(panel.raters), 0, []

    def tick() -> None:
        progress(done / resamples, "Resampling the respondents")

    refit, is_spectral = refitter(result, tick), result.method.is_spectral
    distances = scipy.spatial.distance.cdist(result.points, result.points)
    observed = np.array([np.inf]) if is_spectral else contrasts(result.space.matrix(), distances)

    def resample(number: int) -> tuple[Floats, Floats] | None:
        nonlocal done
        tick()
        done += 1
        drawn = np.random.default_rng([seed, number]).integers(raters, size=raters)
        times = np.bincount(drawn, minlength=raters).astype(float)
        try:
            matrix = matrix_of(result, panel, times)
            return refit(times, matrix), np.ones(1) if is_spectral else contrasts(matrix, distances) - observed
        except InputError as refusal:
            refusals.append(str(refusal))
            return None

    places, squares, counts = [], np.zeros(len(observed)), np.zeros(len(observed))
    for block in spans(resamples, BLOCK):
        # Classical fits spend their time in BLAS, which has threads of its own.
        numbers = range(resamples)[block]
        for points, change in filter(None, map(resample, numbers) if is_spectral else on_every_core(resample, numbers)):
            places.append(points)
            squares += np.nan_to_num(change) ** 2
            counts += ~np.isnan(change)
    if len(refusals) > MOST_FAILED * resamples:
        raise InputError(f"{len(refusals)} of {resamples} resamples could not be mapped. {min(refusals)}")
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.array(places), observed**2 / (squares / counts)


def _freedom(result: Analysis, panel: Panel, raters: Floats, resamples: int) -> Floats:
    """Of each object's scatter. The resamples are themselves a finite sample, which costs a little."""
    freedom, spent = raters - 1, len(result.axes) - 1
    if isinstance(panel, Judgements) and panel.is_sort and result.method.transformation != "ordinal":
        freedom = spent + FREEDOM_OF_SORTS * (freedom - spent)
    return np.asarray(1 / (1 / freedom + 1 / resamples))


def _summary(result: Analysis, panel: Panel, places: Floats, ceilings: Floats, seed: int) -> Resampled:
    raters = _raters(result, panel)
    # A resample varies less than the sample did, by (n − 1)/n.
    unbiased, freedom = raters / (raters - 1), _freedom(result, panel, raters, len(places))
    # About the map itself, and not the resamples' mean: noise also shifts a place, as it lengthens short distances.
    moves = places - result.points
    scatter = (np.einsum("ria,rib->iab", moves, moves) / len(places) + _floor(result)) * unbiased[:, None, None]
    if not result.method.can_rotate:
        # Doubt about the axes' directions widens the regions, but brings no two dots together.
        places = np.array([superimposed(each, result.points) for each in places])
    first, second = np.triu_indices(len(raters), 1)
    t2 = np.fmin(_t_squares(result, places), ceilings) / np.maximum(unbiased[first], unbiased[second])
    axes, nu = len(result.axes), np.minimum(freedom[first], freedom[second])
    p = scipy.special.fdtrc(axes, nu - axes + 1, t2 * (nu - axes + 1) / (nu * axes))
    return Resampled(scatter, freedom, p, len(panel.raters), len(places), seed)


def _t_squares(result: Analysis, places: Floats) -> Floats:
    """For each pair: the step between the two, against that step's own scatter among the resamples."""
    resamples, size, axes = places.shape
    moves, (first, second) = (places - result.points).reshape(resamples, -1), np.triu_indices(size, 1)
    products = (moves.T @ moves / resamples).reshape(size, axes, size, axes)
    own, across = np.einsum("iaib->iab", products), products[first, :, second]
    scatter = own[first] + own[second] - across - across.transpose(0, 2, 1) + _floor(result)
    steps = result.points[first] - result.points[second]
    return np.asarray(np.einsum("pa,pa->p", steps, np.linalg.solve(scatter, steps[:, :, None])[:, :, 0]))


def _floor(result: Analysis) -> Floats:
    return np.asarray(np.eye(len(result.axes)) * RESOLUTION**2 * result.points.var(axis=0).sum())
