"""The analysis in words for a paper."""

from contextlib import suppress

import numpy as np

from mds_core.analysis import Analysis
from mds_core.errors import InputError
from mds_core.figures.marks import grouping
from mds_core.insight.groups import GroupTest, permanova
from mds_core.insight.orientation import axis_labels
from mds_core.settings import CONVERSIONS, METRICS
from mds_core.view import View
from mds_core.wording import count

_STANDARDIZED = {
    "zscore": "Variables were standardized to z-scores",
    "range": "Variables were scaled to the range 0 to 1",
    "robust": "Variables were centred on their medians and divided by their interquartile ranges",
    "rank": "Variables were replaced by their ranks",
    "log": "Values were transformed by log(1 + x)",
    "hellinger": "Values were Hellinger-transformed",
    "none": "Values were not standardized",
}
_METHODS = {
    "classical": "classical multidimensional scaling (principal coordinates analysis; Torgerson 1952; Gower 1966)",
    "ratio": "metric (ratio) least-squares multidimensional scaling (Borg and Groenen 2005)",
    "interval": "metric (interval) least-squares multidimensional scaling (Borg and Groenen 2005)",
    "ordinal": "non-metric multidimensional scaling (Kruskal 1964), with the primary approach to ties",
    "sammon": "Sammon mapping (Sammon 1969)",
}


def methods(result: Analysis, view: View | None = None) -> str:
    """A paragraph that states what was done, and the test of the groups if the view is on the Explain page."""
    settings, solution = result.settings, result.solution
    sentences = [
        f"We mapped {count(len(result.labels), 'object')} in {count(len(result.axes), 'dimension')} by "
        f"{_METHODS[str(settings.method)]}, using MDS Explorer."
    ]
    if left_out := len(result.dataset.labels) - len(result.labels):
        sentences.append(f"A further {count(left_out, 'object')} {'was' if left_out == 1 else 'were'} left out.")
    sentences += _on_distances(result)
    if solution.constant:
        sentences.append(
            f"Negative eigenvalues were removed by the {settings.correction.title()} correction (constant "
            f"{solution.constant:.4g})."
        )
    if solution.landmarks is not None:
        sentences.append(
            f"The map is approximate: {len(solution.landmarks):,} landmarks were fitted, "
            "and the other objects placed around them."
        )
    if (explained := result.explained) is not None:
        about = "an estimated " * result.spectrum.is_estimate
        sentences.append(
            f"The {'axes account' if len(explained) > 1 else 'axis accounts'} for {about}{explained.sum():.1%} of "
            "the sum of the positive eigenvalues."
        )
    else:
        sentences.append(f"With seed {settings.seed}, {starts_sentence(result)}")
    sentences.append(
        f"Kruskal's Stress-1 was {result.stress1:.3f}{', on a sample of pairs' * result.stress1_is_sampled}."
    )
    if view and axis_labels(result, view) != result.axes:
        sentences.append("The map was rotated for display.")
    if view and view.page == "explain" and view.grouped_by:
        with suppress(InputError):
            test = permanova(result, grouping(result, view.grouped_by))
            sentences.append(
                f"Groups by {view.grouped_by} were compared on the original distances, with {test.permutations} "
                f"permutations, by PERMANOVA (Anderson 2001; F = {test.f:.2f}, R² = {test.r2:.2f}, p = {test.p:.3g})"
                + _on_dispersion(test)
            )
    return " ".join(sentences)


def _on_dispersion(test: GroupTest) -> str:
    if np.isnan(test.dispersion_p):
        return "."
    return (
        f" and by their distances to the group centroids (Anderson 2006; F = {test.dispersion_f:.2f}, "
        f"p = {test.dispersion_p:.3g})."
    )


def starts_sentence(result: Analysis) -> str:
    solution = result.solution
    outcome = "converged" if solution.converged else "did not converge"
    if solution.starts == 1:
        return f"the fit from one classical start {outcome}."
    return f"{solution.agreeing} of {solution.starts} starts reached the lowest stress, and the fit {outcome}."


def _on_distances(result: Analysis) -> list[str]:
    settings, table = result.settings, result.space.table
    sentences = []
    if table is not None:
        power = f" (power {settings.power:g})" * (settings.metric == "minkowski")
        sentences.append(
            f"{_STANDARDIZED[str(settings.standardize)]}, and {METRICS[str(settings.metric)].name} distances{power} "
            f"were computed over {count(len(table.columns), 'variable')}."
        )
        if settings.gaps == "median":
            sentences.append("Missing numbers were replaced by the variable's median.")
        if not table.complete:
            sentences.append(
                "Where values were missing, each pair was compared on the variables that both objects had."
            )
    elif settings.conversion:
        sentences.append(f"Similarities were converted to distances as {CONVERSIONS[settings.conversion].formula}.")
    if result.space.has_missing_pairs:
        sentences.append("Missing pairs had no weight.")
    return sentences
