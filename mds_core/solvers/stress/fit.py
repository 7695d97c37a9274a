"""Metric and non-metric MDS: the least stress that a classical start and seeded random ones can find."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mds_core.distance.space import Space
from mds_core.settings import Settings
from mds_core.solvers.methods import METHODS
from mds_core.solvers.solution import Solution, fix_signs, principal_axes
from mds_core.solvers.stress.collapse import collapse_note
from mds_core.solvers.stress.descent import Descent, Minimum, finest
from mds_core.solvers.stress.gaps import check_gaps
from mds_core.solvers.stress.pairs import SMALL, lay_out
from mds_core.solvers.stress.search import count_agreeing, search
from mds_core.solvers.stress.sketch import sketch_of
from mds_core.solvers.stress.starts import classical_start, start_across_gaps
from mds_core.solvers.stress.stranded import relocate_stranded
from mds_core.support.arrays import Floats
from mds_core.support.parallel import CORES, Progress, silent
from mds_core.support.wording import count

# Fewer starts than this say little by disagreeing, and a map with less stress leaves no better one to find.
FEWEST_TO_COMPARE, NEGLIGIBLE_STRESS = 4, 0.005


def default_starts(size: int) -> int:
    """How many starts to try. Local minima bite hardest on small data, where starts are also cheap."""
    return min(max(5000 // size, 4 if size <= 2500 else 2), 100)


def solve(space: Space, settings: Settings, progress: Progress) -> Solution:
    """The stress map of a space."""
    return fit_stress(
        space.matrix(progress),
        space.labels,
        method=str(settings.method),
        dimensions=settings.dimensions,
        starts=settings.starts,
        seed=settings.seed,
        progress=progress,
    )


def fit_stress(
    matrix: Floats,
    labels: "pd.Index[Any]",
    *,
    method: str,
    dimensions: int,
    starts: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Solution:
    """The map of least stress. Fewer axes come back where more would fit no better.

    Args:
        matrix: The square dissimilarities, with NaN for a missing pair.
        labels: The objects' names, for notes and errors.
        method: The name of a stress method in `METHODS`.
        dimensions: The most axes.
        starts: How many starts, the classical one included; by default, `default_starts`.
        seed: For the random starts and perturbations.
        progress: Told of the work as it goes.
    """
    size, record = len(matrix), METHODS[method]
    is_ordinal = record.transformation == "ordinal"
    starts = starts or default_starts(size)
    axes = min(dimensions, size - 1)

    def tick() -> None:
        progress(0.0, "Finding a start")

    tick()
    pairs = lay_out(matrix, record)
    tick()
    is_complete = pairs.known == len(pairs.dissimilarities)
    notes = [] if is_complete else check_gaps(matrix, labels, axes)
    if pairs.norm == 0:
        return Solution(np.zeros((size, 0)))
    first = classical_start(pairs, axes + 1, tick) if is_complete else start_across_gaps(matrix, pairs, axes + 1, tick)
    sketch = sketch_of(matrix, pairs, record, seed) if starts > 1 else None
    with ThreadPoolExecutor(CORES) as pool:
        outcome = search(pairs, sketch, first, axes, starts, seed, pool.map, progress)
        best, descend = outcome.best, Descent(pairs, lambda: progress(1.0, "Fitting the map"), pool.map)
        starts, agreeing = len(outcome.losses), outcome.agreeing
        if record.transformation == "ratio" and not len(pairs.weights) and size > SMALL:
            best = relocate_stranded(descend, matrix, best, seed)
            agreeing = min(agreeing, count_agreeing(outcome.losses, best))
        collapse = collapse_note(matrix, labels, best.points, best.loss**0.5) if is_ordinal else None
        if collapse:
            notes.append(collapse)
        else:
            best = _without_idle_axes(descend, best, is_ordinal)
    notes += search_notes(starts, agreeing, 0.0 if collapse else best.loss, best.converged)
    if (found := best.points.shape[1]) < dimensions:
        notes.append(f"The map has {count(found, 'dimension')}, not {dimensions}: more would fit these data no better.")
    points = fix_signs(principal_axes(best.points) * pairs.unit)
    return Solution(
        points,
        notes=tuple(notes),
        starts=starts,
        agreeing=agreeing,
        converged=best.converged,
        collapsed=bool(collapse),
    )


def search_notes(starts: int, agreeing: int, loss: float, converged: bool) -> list[str]:
    """The reasons to think that a better map exists."""
    notes = []
    if starts >= FEWEST_TO_COMPARE and agreeing < 2 and loss > NEGLIGIBLE_STRESS**2:
        notes.append(
            f"Few starts agree: {agreeing or 'none'} of {starts} reached the lowest stress that was found, so a better "
            "map may exist. Raise the number of starts, or try another seed."
        )
    if not converged:
        notes.append("The fit stopped before it had converged, so a slightly better map may exist.")
    return notes


def _without_idle_axes(descend: Descent, best: Minimum, is_ordinal: bool) -> Minimum:
    """The map without the axes that do not lower its stress. A descent shrinks those, but slowly."""
    # The order of a few distances can often be kept without an axis that is thin but real.
    thin = 1e-4 if is_ordinal else 0.03
    while best.points.shape[1] > 1:
        points = principal_axes(best.points)
        if points[:, -1].std() > thin * points[:, 0].std():
            break
        precision = finest(descend.pairs)
        flatter = descend(points[:, :-1], precision)
        if flatter.loss > best.loss * (1 + max(precision.share, 1e-8)) + 100 * precision.floor:
            break
        best = replace(flatter, converged=flatter.converged or best.converged)
    return best
