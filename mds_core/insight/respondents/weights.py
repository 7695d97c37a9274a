"""What INDSCAL's weights say: who stretches the common map unlike the others."""

import numpy as np
import pandas as pd

from mds_core.analysis import Analysis
from mds_core.insight.respondents.panel import has_panel
from mds_core.support.wording import count, listing

# A respondent stands out by this many robust standard deviations, and by at least this angle in radians.
FAR, LEAST_ANGLE = 3.0, 0.1


def standing_out(weights: pd.DataFrame) -> "pd.Series[float]":
    """The angles from the median weights of those who lie far from them, widest first. Only a row's ratios count."""
    directions = _directions(weights)
    usual = directions.median() / np.linalg.norm(directions.median())
    angles = pd.Series(np.arccos(np.clip(directions.to_numpy() @ usual.to_numpy(), -1, 1)), directions.index)
    return angles[angles > max(FAR * 1.4826 * angles.median(), LEAST_ANGLE)].sort_values(ascending=False)


def weights_sentence(result: Analysis) -> str:
    """Who stands out on an INDSCAL map, and how. A shared copy only counts them."""
    weights = result.rater_weights
    assert weights is not None
    odd = standing_out(weights).index
    if odd.empty:
        return f"Of the {count(len(weights.dropna()), 'respondent')}, none weights the axes very unlike the others."
    who = listing(odd) if has_panel(result) else count(len(odd), "respondent")
    stand = "stands" if len(odd) == 1 else "stand"
    theirs = weights.loc[odd]
    lowest, highest = theirs.idxmin(axis=1), theirs.idxmax(axis=1)
    if lowest.nunique() > 1 or highest.nunique() > 1:
        return f"{who} {stand} out, by weighting the axes unlike the others."
    low, high = lowest.iloc[0], highest.iloc[0]
    ratio, usual = ((each[low] / each[high]).median() for each in (theirs, weights))
    return (
        f"{who} {stand} out: for them, {low} has {ratio:.2f} times the weight of {high}, "
        f"against {usual:.2f} for the typical respondent."
    )


def _directions(weights: pd.DataFrame) -> pd.DataFrame:
    known = weights.dropna()
    return known.div(np.linalg.norm(known, axis=1), axis=0)
