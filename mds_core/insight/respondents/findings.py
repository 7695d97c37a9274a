"""What a view asks about the respondents, for the exports; and what a shared copy keeps of it."""

from collections.abc import Iterator
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from mds_core.analysis import Analysis
from mds_core.errors import InputError
from mds_core.insight.on_screen import axis_labels
from mds_core.insight.respondents.agreement import agreement
from mds_core.insight.respondents.panel import has_panel
from mds_core.insight.respondents.preferences import for_likings, shown_preferences
from mds_core.insight.respondents.rankings import rankings_of
from mds_core.insight.respondents.stability import Stability, stability
from mds_core.insight.respondents.weights import weights_sentence
from mds_core.solvers.solution import Solution
from mds_core.support.arrays import Floats
from mds_core.support.caching import Cached, compute
from mds_core.support.parallel import Progress, silent
from mds_core.view import View

SHARED_DECIMALS = 3
MOST_PAIRS, MOST_RATERS = 1000, 20_000
# One export asks for the regions several times: for its map, its tables and its paragraph.
_RESAMPLED: WeakKeyDictionary[Analysis, Stability] = WeakKeyDictionary()


def stability_or_refusal(result: Analysis, progress: Progress = silent) -> Stability | InputError:
    """`stability` at its defaults, or the reason why there can be none."""
    try:
        if result not in _RESAMPLED:
            _RESAMPLED[result] = stability(result, progress=progress)
        return _RESAMPLED[result]
    except InputError as refusal:
        return refusal.with_traceback(None)  # A cache would otherwise keep the data alive.


def shown_stability(result: Analysis, view: View, cached: Cached = compute) -> Stability | None:
    """The regions, if the view asks for them and the data allow them."""
    found = cached(stability_or_refusal, result) if view.regions else None
    return found if isinstance(found, Stability) else None


def shown_likings(result: Analysis, view: View, cached: Cached = compute) -> pd.DataFrame | None:
    """The arrows of the respondents or segments, if the view asks for them and there are any."""
    found: pd.DataFrame | None = cached(shown_preferences, result, for_likings(view)) if view.liking else None
    return None if found is None or found.empty else found


def drawn_rankings(result: Analysis, view: View, cached: Cached) -> list[str]:
    """The variables whose arrows are drawn, and point where the numbers fall."""
    drawn = [*view.arrows, *([view.liking] if view.liking else [])]
    rankings = cached(rankings_of, result, View(rankings=view.rankings)) if drawn else ()
    return [name for name in rankings if name in drawn]


def is_by_respondent(likings: pd.DataFrame) -> bool:
    """Whether each arrow is one person's, and not a segment's."""
    return bool((likings["respondents"] == 1).all())


def without_respondents(result: Analysis, view: View, cached: Cached) -> tuple[Solution, View]:
    """The solution and view of a shared copy. Respondents' weights and arrows lose their names and their order."""
    found, likings = shown_stability(result, view, cached), shown_likings(result, view, cached)
    weights = result.solution.rater_weights
    if weights is not None:
        weights = weights.round(SHARED_DECIMALS)
        weights = weights[np.lexsort(weights.T)]
    if likings is None:
        view = view.changed(liking=None)
    elif is_by_respondent(likings):
        likings = likings.round(SHARED_DECIMALS).sort_values(list(likings.columns))
        likings = likings.set_axis(pd.RangeIndex(1, len(likings) + 1, name="respondent").astype(str))
        view = view.changed(liking_by=None)
    # The copy has neither the shape nor the rows from which rankings are told.
    if drawn_rankings(result, view, cached) or result.dataset.shape.reversed:
        view = view.changed(rankings=cached(rankings_of, result, View(rankings=view.rankings)))
    resampled = found.resampled if found else None
    solution = replace(result.solution, rater_weights=weights, resampled=resampled, preferences=likings)
    return solution, view.changed(regions=found is not None)


def respondent_sentences(result: Analysis, view: View) -> Iterator[str]:
    """The findings in words. They name respondents, unless the analysis is a shared copy."""
    if found := shown_stability(result, view):
        yield found.sentence
    if result.method.weights_raters and len(result.axes) > 1:
        yield weights_sentence(result)
    if _lists_raters(result):
        yield agreement(result).sentence


def respondent_tables(result: Analysis, view: View) -> Iterator[tuple[str, pd.DataFrame]]:
    """With their titles, the tables that apply: of the regions, the pairs, the respondents and their likings."""
    turn, axes = view.turn(len(result.axes)), axis_labels(result, view)
    if found := shown_stability(result, view):
        yield "Regions", _region_table(found, turn, axes)
        pairs = found.pairs.set_index("first")
        if len(pairs) <= MOST_PAIRS:
            yield "Pairs of dots", _in_words(pairs, "told_apart")
        else:
            yield "Pairs not told apart", pairs[~pairs["told_apart"]].drop(columns="told_apart")
    parts = [_in_words(agreement(result).raters, "stand_out")] if _lists_raters(result) else []
    parts += [] if result.rater_weights is None else [result.rater_weights.add_prefix("weight of ")]
    if parts:
        yield "Respondents", pd.concat(parts, axis=1)
    if (likings := shown_likings(result, view)) is not None:
        directions = pd.DataFrame(likings[result.axes].to_numpy() @ turn, likings.index, axes)
        yield "Preferences", directions.join(likings[["r2", "respondents"]])


def _lists_raters(result: Analysis) -> bool:
    """Nobody asked for their agreement, so it must not slow an export."""
    return has_panel(result) and len(result.dataset.raters) <= MOST_RATERS


def _region_table(found: Stability, turn: Floats, axes: list[str]) -> pd.DataFrame:
    """The `covariances`, on the axes as the view turns them."""
    covariances, table = turn.T @ found.covariances @ turn, pd.DataFrame(index=found.labels)
    for one, other in zip(*np.triu_indices(len(axes)), strict=True):
        name = f"variance of {axes[one]}" if one == other else f"covariance of {axes[one]} and {axes[other]}"
        table[name] = covariances[:, one, other]
    return table


def _in_words(table: pd.DataFrame, flag: str) -> pd.DataFrame:
    return table.assign(**{flag: np.where(table[flag], "yes", "no")})
