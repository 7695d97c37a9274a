"""The map again, from respondents who each count as often as a resample drew them."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd
import scipy

from mds_core.analysis import Analysis
from mds_core.distance.pairwise import from_similarities
from mds_core.distance.space import measure
from mds_core.errors import InputError
from mds_core.insight.alignment import superimposed
from mds_core.insight.respondents.panel import Panel, pooled_variables
from mds_core.solvers.classical.scaling import classical
from mds_core.support.arrays import Floats

Refit = Callable[[Floats, Floats], Floats]
"""From how often each respondent counts, and the `matrix_of` that, to the objects' places, laid on the map."""

# A stress refit sets out from the map twice: as it is, and with distances smoothed at first. Smoothing lets objects
# pass each other, to a minimum that the resample may prefer.
SMOOTHING = 0.7


def refitter(result: Analysis, tick: Callable[[], None]) -> Refit:
    """The refit that suits the result's method. Raising from `tick` cancels it."""
    if result.method.weights_raters:
        return _indscal(result, tick)
    fit = _classical if result.method.is_spectral else _stress
    # The size of an interval or ordinal map is a convention. That of the others is in the units of the data.
    lay = _turned_onto if result.method.transformation == "ratio" else superimposed
    return lambda _, matrix: lay(fit(result, matrix, tick), result.points)


def matrix_of(result: Analysis, panel: Panel, times: Floats) -> Floats:
    """A resample's dissimilarities. A table's value that nobody in it gave stays as it was."""
    space, values = result.space, panel.pooled(times)
    if space.table is None:
        return from_similarities(values, space.settings.conversion)[0] if space.settings.conversion else values
    frame, names = space.dataset.frame, pooled_variables(result.dataset)
    if np.isnan(values).any():
        values = np.where(np.isnan(values), frame[names], values)
    others = frame.iloc[:, len(names) :]
    frame = pd.DataFrame(values, index=frame.index, columns=names)
    again = measure(replace(space.dataset, frame=frame.join(others) if others.size else frame), space.settings)
    if len(again) < len(space):
        raise InputError("An object cannot be measured without some of its respondents.")
    return again.matrix()


def contrasts(matrix: Floats, distances: Floats) -> Floats:
    """For each pair, how far their dissimilarities to the others differ in the way that their distances do.

    It is zero on average for two objects that are interchangeable, and NaN for two with no other in common.
    """
    known = (~np.isnan(matrix) & ~np.eye(len(matrix), dtype=bool)).astype(float)
    dissimilarities, distances = np.nan_to_num(matrix) * known, distances * known
    half = (dissimilarities * distances) @ known - dissimilarities @ distances
    with np.errstate(invalid="ignore", divide="ignore"):
        means = (half + half.T) / (known @ known) / (dissimilarities.sum() / known.sum())
    return np.asarray(scipy.spatial.distance.squareform(means, checks=False))


def _classical(result: Analysis, matrix: Floats, tick: Callable[[], None]) -> Floats:
    if (lost := np.isnan(matrix)).any():
        matrix = np.where(lost, result.space.matrix(), matrix)
    axes = len(result.axes)
    points = classical(matrix, axes, result.settings.correction, tolerance=1e-6).points
    return points if points.shape[1] == axes else np.pad(points, [(0, 0), (0, axes - points.shape[1])])


def _stress(result: Analysis, matrix: Floats, tick: Callable[[], None]) -> Floats:
    from mds_core.solvers.stress.descent import LOOSE, ROUGH, Descent  # Only stress fits pay for importing numba.
    from mds_core.solvers.stress.pairs import lay_out

    if (loose := (~np.isnan(matrix)).sum(axis=1) <= len(result.axes) + 1).any():
        matrix = np.where(np.isnan(matrix) & (loose | loose[:, None]), result.space.matrix(), matrix)
    pairs = lay_out(matrix, result.method)
    if pairs.norm == 0:
        return np.zeros_like(result.points)
    descend, start = Descent(pairs, tick), result.points / pairs.unit
    minima = (descend(each, ROUGH) for each in (start, descend(start, LOOSE, smoothing=SMOOTHING).points))
    return min(minima, key=lambda found: found.loss).points * pairs.unit


def _indscal(result: Analysis, tick: Callable[[], None]) -> Refit:
    from mds_core.solvers.indscal.descent import Individual, descend  # As above.
    from mds_core.solvers.indscal.entries import entries_of
    from mds_core.solvers.indscal.fit import CLOSE

    weights, points = result.solution.rater_weights, result.points
    assert weights is not None
    axes = min(result.settings.dimensions, len(points) - 1)
    entries = entries_of(result.space, axes, result.method.transformation == "interval")
    unit = np.sqrt(np.square(scipy.spatial.distance.pdist(points)).mean())
    start = Individual(points / unit, weights[entries.raters])

    def refit(times: Floats, _: Floats) -> Floats:
        if not times[entries.raters].any():
            raise InputError("Too few respondents gave enough values.")
        found = descend(entries.counted(times[entries.raters]), start, CLOSE, tick).points
        return _axis_on_axis(found - found.mean(axis=0), points)

    return refit


def _turned_onto(source: Floats, target: Floats) -> Floats:
    """`source`, centred and turned to lie on the centred `target`, at its own size."""
    source = source - source.mean(axis=0)
    left, _, right = np.linalg.svd(source.T @ target)
    return np.asarray(source @ (left @ right))


def _axis_on_axis(source: Floats, target: Floats) -> Floats:
    """Centred points, with their axes ordered, flipped and scaled as one to lie on `target`, but not turned."""
    products = target.T @ source
    ours, theirs = scipy.optimize.linear_sum_assignment(np.abs(products), maximize=True)
    matched = products[ours, theirs]
    return np.asarray(source[:, theirs] * np.sign(matched) * (np.abs(matched).sum() / np.square(source).sum()))
