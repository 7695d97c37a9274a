"""The sentences on the test of groups."""

from collections.abc import Iterator

import numpy as np

from mds_core.analysis import Analysis
from mds_core.errors import InputError
from mds_core.figures.marks import grouping, is_categorical
from mds_core.insight.groups import GroupTest, permanova
from mds_core.view import View


def group_test(result: Analysis, view: View) -> GroupTest | InputError | None:
    """The test of the groups that the view shows, if it shows any, or the reason why there can be none."""
    name = view.grouped_by
    if not name or not (view.outline != "none" or view.page == "explain" or is_categorical(result, name)):
        return None
    try:
        return permanova(result, grouping(result, name))
    except InputError as refusal:
        return refusal


def on_groups(test: GroupTest, name: str, size: int) -> Iterator[str]:
    f = f"F({test.groups - 1:,}, {test.objects - test.groups:,})"
    among = f" between {test.objects:,} of the objects" * (test.objects < size)
    yield (
        f"Differences between the {test.groups:,} groups of {name} were tested on the original distances{among} by "
        f"PERMANOVA (Anderson 2001) with {test.permutations:,} permutations: pseudo-{f} = {test.f:.2f}, "
        f"R² = {test.r2:.2f}, p = {test.p:.3g}."
    )
    if not np.isnan(test.dispersion_p):
        yield (
            "Differences in spread were tested on the distances to the group centroids (Anderson 2006), with as many "
            f"permutations: {f} = {test.dispersion_f:.2f}, p = {test.dispersion_p:.3g}."
        )
