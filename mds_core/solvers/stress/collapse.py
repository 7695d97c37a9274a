"""Recognizing an ordinal map that owes its low stress to heaping objects on a few spots."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from mds_core.solvers.stress.disparities import TIE
from mds_core.solvers.stress.gaps import linked_sets, name_sets
from mds_core.support.arrays import Floats, Indices
from mds_core.support.wording import listing

# A collapse takes the stress to zero, or close to it where a few pairs stand in the way.
SUSPECT_STRESS = 0.03
SAMPLE = 1000
ADVICE = "The low stress means little. Choose a metric fit (ratio), or exclude the outliers, or map each set alone."


def collapse_note(matrix: Floats, labels: "pd.Index[Any]", points: Floats, stress: float) -> str | None:
    """A note that names the cause of a degenerate ordinal map, or None for a sound one."""
    if stress > SUSPECT_STRESS:
        return None
    rows = _telling_rows(points)
    dissimilarities, distances, labels = matrix[np.ix_(rows, rows)], cdist(points[rows], points[rows]), labels[rows]
    dissimilarities, distances = dissimilarities / np.nanmax(dissimilarities), distances / distances.max()

    if len(rows) > 3 and np.nanmin(dissimilarities + np.eye(len(rows))) > 1 - TIE:
        return "The ordinal fit means nothing: the distances are all equal, so any map keeps their order."
    together = distances < 0.01
    crushed = together & (dissimilarities > 10 * distances + TIE)
    if crushed.sum() >= max(0.1 * np.count_nonzero(dissimilarities > TIE), 4):
        sets = linked_sets(together)
        if 2 * len(sets[0]) > len(rows) and len(sets) > 1:
            apart = labels[np.concatenate(sets[1:])]
            verb = "is" if len(apart) == 1 else "are"
            cause = f"{listing(apart)} {verb} so far from the other objects that those were drawn on one spot"
        else:
            cause = f"the objects were drawn on a few spots, in the sets {name_sets(sets, labels)}"
        return f"The ordinal fit collapsed: {cause}. {ADVICE}"

    # With nothing in common, any distance beyond the others fits, even where the search stopped short of a heap.
    sets = linked_sets(dissimilarities < 1 - TIE)
    if stress < 1e-3 and len(sets) > 1 and len(sets[0]) > 3:
        apart = labels[np.concatenate(sets[1:])]
        return (
            f"The ordinal fit is free to collapse: every distance from {listing(apart)} to the other objects is the "
            f"largest there is, so any position far enough away fits. {ADVICE}"
        )
    return None


def _telling_rows(points: Floats) -> Indices:
    """All the objects, or an even sample with those farthest from the middle."""
    if len(points) <= SAMPLE:
        return np.arange(len(points))
    farthest = np.argsort(np.square(points - np.median(points, axis=0)).sum(axis=1))[-20:]
    return np.union1d(farthest, np.random.default_rng(0).choice(len(points), SAMPLE, replace=False))
