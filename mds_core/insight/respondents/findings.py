"""What a view asks about the respondents, for the exports; and what a shared copy keeps of it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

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
from mds_core.support.parallel import Progress, silent
from mds_core.view import View

Cached = Callable[..., Any]
"""Called as `cached(function, result, *arguments)` for each costly part."""
SHARED_DECIMALS = 3


def stability_or_refusal(result: Analysis, progress: Progress = silent) -> Stability | InputError:
    """`stability` at its defaults, or the reason why there can be none."""
    try:
        return stability(result, progress=progress)
    except InputError as refusal:
        return refusal.with_traceback(None)  # A cache would otherwise keep the data alive.


def shown_stability(result: Analysis, view: View, cached: Cached) -> Stability | None:
    """The regions, if the view asks for them and the data allow them."""
    found = cached(stability_or_refusal, result) if view.regions else None
    return found if isinstance(found, Stability) else None


def shown_likings(result: Analysis, view: View, cached: Cached) -> pd.DataFrame | None:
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


def without_respondents(result: Analysis, view: View, cached: Cached) -> Solution:
    """The solution with what the view shows of the respondents. Their weights and arrows lose their names and order."""
    found, likings = shown_stability(result, view, cached), shown_likings(result, view, cached)
    weights = result.solution.rater_weights
    if weights is not None:
        weights = weights.round(SHARED_DECIMALS)
        weights = weights[np.lexsort(weights.T)]
    if likings is not None and is_by_respondent(likings):
        likings = likings.round(SHARED_DECIMALS).sort_values(list(likings.columns))
        likings = likings.set_axis(pd.RangeIndex(1, len(likings) + 1, name="respondent").astype(str))
    return replace(result.solution, rater_weights=weights, resampled=found and found.resampled, preferences=likings)


def respondent_sentences(result: Analysis, view: View, cached: Cached) -> Iterator[str]:
    """The findings in words. They name respondents, unless the analysis is a shared copy."""
    if found := shown_stability(result, view, cached):
        yield found.sentence
    if result.method.weights_raters:
        yield weights_sentence(result)
    if has_panel(result):
        yield cached(agreement, result).sentence


def respondent_tables(result: Analysis, view: View, cached: Cached) -> Iterator[tuple[str, pd.DataFrame]]:
    """With their titles, the tables that apply: "Regions", "Pairs told apart", "Respondents" and "Preferences"."""
    turn, axes = view.turn(len(result.axes)), axis_labels(result, view)
    if found := shown_stability(result, view, cached):
        covariances = turn.T @ found.covariances @ turn
        columns = {
            f"variance of {axes[one]}" if one == other else f"covariance of {axes[one]} and {axes[other]}": (
                covariances[:, one, other]
            )
            for one, other in zip(*np.triu_indices(len(axes)), strict=True)
        }
        yield "Regions", pd.DataFrame(columns, result.labels)
        pairs = found.pairs.set_index("first")
        yield "Pairs told apart", pairs.assign(told_apart=np.where(pairs["told_apart"], "yes", "no"))
    parts = [] if result.rater_weights is None else [result.rater_weights.add_prefix("weight of ")]
    if has_panel(result):
        raters = cached(agreement, result).raters
        parts.insert(0, raters.assign(stand_out=np.where(raters["stand_out"], "yes", "no")))
    if parts:
        yield "Respondents", pd.concat(parts, axis=1)
    if (likings := shown_likings(result, view, cached)) is not None:
        directions = pd.DataFrame(likings[result.axes].to_numpy() @ turn, likings.index, axes)
        yield "Preferences", directions.join(likings[["r2", "respondents"]])
