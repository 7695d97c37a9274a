"""The analysis in words for a paper: the data, the distances, the map, its fit and any test of groups."""

import re
from collections.abc import Iterator

import numpy as np

from mds_core.analysis import Analysis
from mds_core.data.dataset import Dataset
from mds_core.distance.options import CONVERSIONS, METRICS
from mds_core.errors import InputError
from mds_core.figures.marks import grouping, is_categorical
from mds_core.insight.groups import GroupTest, permanova
from mds_core.insight.orientation import axis_labels
from mds_core.support.wording import count
from mds_core.view import View

_STANDARDIZED = {
    "zscore": "each standardized to z-scores",
    "range": "each scaled to the range 0 to 1",
    "robust": "each centred on its median and divided by its interquartile range "
    "(or, where that was zero, by its standard deviation)",
    "rank": "each replaced by its ranks",
    "log": "transformed by log(1 + x)",
    "hellinger": "after a Hellinger transformation",
    "none": "without transformation",
}
_METHODS = {
    "classical": "classical multidimensional scaling (principal coordinates analysis; Torgerson 1952; Gower 1966)",
    "ratio": "metric (ratio) least-squares multidimensional scaling (Borg and Groenen 2005)",
    "interval": "metric (interval) least-squares multidimensional scaling (Borg and Groenen 2005)",
    "ordinal": "non-metric multidimensional scaling (Kruskal 1964; primary approach to ties)",
    "sammon": "Sammon mapping (Sammon 1969)",
}
# Reading says in a note that it pooled repeats, and notes are all of its findings that a saved project keeps.
_POOLED = re.compile(r"[\d,]+ values were averaged by pair\..* with ([\d,]+(?: to [\d,]+)?) for each\.")


def methods(result: Analysis, view: View | None = None) -> str:
    """A paragraph that states what was done, with a test of the groups that colour the view."""
    view = view or View()
    return paragraph(result, result.dataset, view, group_test(result, view))


def group_test(result: Analysis, view: View) -> GroupTest | InputError | None:
    """The test of the groups that the view shows, if it shows any, or the reason why there can be none."""
    name = view.grouped_by
    if not name or not (view.outline != "none" or view.page == "explain" or is_categorical(result, name)):
        return None
    try:
        return permanova(result, grouping(result, name))
    except InputError as refusal:
        return refusal


def paragraph(result: Analysis, untrimmed: Dataset, view: View, test: GroupTest | InputError | None) -> str:
    """`untrimmed` gives counts alone, never a name or a value."""
    sentences = [*_on_distances(result, untrimmed), *_on_map(result), *_on_fit(result)]
    if axis_labels(result, view) != result.axes:
        sentences.append("The map was rotated for display.")
    if isinstance(test, GroupTest):
        sentences += _on_groups(test, str(view.grouped_by), len(result.labels))
    return " ".join(sentences)


def _on_distances(result: Analysis, untrimmed: Dataset) -> Iterator[str]:
    settings, table, size = result.settings, result.space.table, len(result.labels)
    if table is None:
        values = "similarities" if settings.conversion else "distances"
        pooled = next(filter(None, map(_POOLED.fullmatch, untrimmed.notes)), None)
        yield f"The data were the {values} between {size:,} objects" + (
            f", each the mean of {pooled[1]} values." if pooled else "."
        )
    else:
        power = f" (power {settings.power:g})" * (settings.metric == "minkowski")
        yield (
            f"{METRICS[str(settings.metric)].name} distances{power} between {size:,} objects were computed from "
            f"{count(len(table.columns), 'variable')}, {_STANDARDIZED[str(settings.standardize)]}."
        )
    if left_out := len(untrimmed.labels) - size:
        yield f"A further {count(left_out, 'object')} {'was' if left_out == 1 else 'were'} left out."
    if settings.conversion:
        yield f"Similarities were converted to distances as {CONVERSIONS[settings.conversion].formula}."
    if settings.gaps == "median":
        yield "Any missing number was replaced by the variable's median."
    if table and not table.complete:
        yield "Where values were missing, each pair was compared on the variables that both objects had."
    if result.space.has_missing_pairs:
        held = result.space.held
        missing = None if held is None else np.count_nonzero(np.isnan(held)) // 2
        some = "Some pairs" if missing is None else f"Of the {size * (size - 1) // 2:,} pairs, {missing:,}"
        yield f"{some} {'was' if missing == 1 else 'were'} missing and had no weight in the fit."


def _on_map(result: Analysis) -> Iterator[str]:
    settings, solution = result.settings, result.solution
    yield (
        f"The objects were mapped in {count(len(result.axes), 'dimension')} by {_METHODS[str(settings.method)]}, "
        "using MDS Explorer."
    )
    if solution.constant:
        correction = f"{settings.correction.title()} correction (constant {solution.constant:.4g})"
        yield f"Negative eigenvalues were removed by the {correction}."
    if solution.landmarks is not None:
        yield (
            f"The map is approximate: {len(solution.landmarks):,} landmarks were fitted, "
            "and the other objects placed around them."
        )


def _on_fit(result: Analysis) -> Iterator[str]:
    solution = result.solution
    if (explained := result.explained) is not None:
        about = "an estimated " * result.spectrum.is_estimate
        axes = "axes accounted" if len(explained) > 1 else "axis accounted"
        yield f"The {axes} for {about}{explained.sum():.1%} of the sum of the positive eigenvalues."
    elif solution.starts == 1:
        yield "The fit started from the classical solution."
    else:
        yield (
            f"The best of {solution.starts} starts was kept (one classical and the rest random, with seed "
            f"{result.settings.seed}); {solution.agreeing} of them reached its stress."
        )
    yield f"Kruskal's Stress-1 was {result.stress1:.3f}{', on a sample of pairs' * result.stress1_is_sampled}."
    if not solution.converged:
        yield "The fit did not converge."
    if solution.collapsed:
        yield "The solution was degenerate, so its stress says little about the fit."


def _on_groups(test: GroupTest, name: str, size: int) -> Iterator[str]:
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
