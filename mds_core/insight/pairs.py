"""Which groups differ from which? A PERMANOVA of every pair, with Holm's correction."""

from itertools import combinations

import numpy as np
import pandas as pd

from mds_core.analysis import Analysis
from mds_core.errors import InputError
from mds_core.insight.groups import ready_to_test
from mds_core.insight.partition import partition
from mds_core.insight.permutations import PERMUTATIONS, require_permutations
from mds_core.insight.study import Column, require_testable, study_of
from mds_core.support.arrays import Floats
from mds_core.support.parallel import Progress, silent

MOST_GROUPS = 20
# Holm multiplies the lowest p-value by the number of pairs, so many pairs need more shuffles to show anything.
SHUFFLES_A_PAIR, MOST_SHUFFLES = 100, 9999


def permanova_pairs(
    result: Analysis,
    groups: Column,
    permutations: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
    *,
    unit: Column = None,
    within: Column = None,
    after: Column = None,
    after_as: str | None = None,
) -> pd.DataFrame:
    """A row for each pair of groups: `first`, `second`, `f`, `r2`, `p`, and `p_adjusted` by Holm's (1979) method.

    A pair that the design cannot test has NaN, and does not count towards the correction.

    Parameters
    ----------
    result, groups, seed, progress, unit, within, after, after_as
        As for `permanova`, but numbers are always groups.
    permutations
        For each pair. By default 999, and up to 9,999 where there are many pairs.
    """
    whole = study_of(result, groups, "groups", unit, within, after, after_as)
    levels = whole.term.levels
    assert levels is not None
    if len(levels) > MOST_GROUPS:
        raise InputError(
            f"Pairs are tested among up to {MOST_GROUPS} groups, and {whole.term.quoted} has {len(levels):,}."
        )
    pairs = list(combinations(range(len(levels)), 2))
    permutations = permutations_for(len(pairs)) if permutations is None else permutations
    require_permutations(permutations)
    rng = np.random.default_rng(seed)
    study, _ = ready_to_test(result, whole, rng)
    distances = result.space.take(study.rows).matrix(progress)
    figures, refusals = np.full((len(pairs), 3), np.nan), []
    for number, pair in enumerate(pairs):

        def report(share: float, _: str, done: int = number) -> None:
            progress((done + share) / len(pairs), "Testing the pairs of groups")

        rows = np.flatnonzero(np.isin(study.term.values, pair))
        try:
            require_testable(both := study.take(rows))
            found = partition(distances[np.ix_(rows, rows)], both, permutations, rng, report)
            figures[number] = found.f, found.r2, found.p
        except InputError as refusal:
            refusals.append(refusal)
    if len(refusals) == len(pairs):
        raise refusals[0]
    first, second = (levels[list(side)] for side in zip(*pairs, strict=True))
    f, r2, p = figures.T
    return pd.DataFrame({"first": first, "second": second, "f": f, "r2": r2, "p": p, "p_adjusted": holm(p)})


def permutations_for(pairs: int) -> int:
    """The default number of shuffles for each of this many pairs."""
    return min(max(SHUFFLES_A_PAIR * pairs - 1, PERMUTATIONS), MOST_SHUFFLES)


def holm(p: Floats) -> Floats:
    """Holm's step-down adjustment of the p-values that are not NaN."""
    order = np.argsort(p)[: np.isfinite(p).sum()]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted
