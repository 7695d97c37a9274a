"""The sentences on the map and its fit."""

from collections.abc import Iterator

from mds_core.analysis import Analysis
from mds_core.support.wording import count


def on_map(result: Analysis) -> Iterator[str]:
    """The method, any correction and any landmarks."""
    settings, solution = result.settings, result.solution
    yield (
        f"The objects were mapped in {count(len(result.axes), 'dimension')} by {result.method.citation}, "
        "using MDS Explorer."
    )
    if result.method.weights_raters:
        yield "Each respondent's dissimilarities were scaled to the same sum of squares."
    if solution.constant:
        correction = f"{settings.correction.title()} correction (constant {solution.constant:.4g})"
        yield f"Negative eigenvalues were removed by the {correction}."
    if solution.landmarks is not None:
        yield (
            f"The map is approximate: {len(solution.landmarks):,} landmarks were fitted, "
            "and the other objects placed around them."
        )


def on_fit(result: Analysis) -> Iterator[str]:
    """The share of the eigenvalues or the search among starts, and then the stress."""
    solution = result.solution
    if (explained := result.explained) is not None:
        share = f"an estimated {explained.sum():.1%}" if result.spectrum.is_estimate else f"{explained.sum():.1%}"
        axes = "axes accounted" if len(explained) > 1 else "axis accounted"
        yield f"The {axes} for {share} of the sum of the positive eigenvalues."
    elif solution.starts == 1:
        yield "The fit started from the classical solution."
    else:
        starts = f"{solution.starts} starts"
        kinds = f"one classical and the rest random, with seed {result.settings.seed}"
        if solution.agreeing:
            yield f"The best of {starts} was kept ({kinds}); {solution.agreeing} of them reached its stress."
        else:
            yield f"The best of {starts} ({kinds}) was perturbed and refitted to a lower stress than any start's."
    sample = ", on a sample of pairs" if result.stress1_is_sampled else ""
    if result.method.weights_raters:
        sample = ", as the root mean square over the respondents"
    yield f"Kruskal's Stress-1 was {result.stress1:.3f}{sample}."
    if not solution.converged:
        yield "The fit did not converge."
    if solution.collapsed:
        yield "The solution was degenerate, so its stress says little about the fit."
