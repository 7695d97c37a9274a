"""Metric and non-metric MDS: the least stress that a classical start and seeded random ones can find."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mds_core.distance.space import Space
from mds_core.settings import Settings
from mds_core.solvers.solution import Solution, fix_signs, principal_axes
from mds_core.solvers.stress.collapse import collapse_note
from mds_core.solvers.stress.descent import Descent, Minimum, finest
from mds_core.solvers.stress.gaps import check_gaps
from mds_core.solvers.stress.pairs import SMALL, lay_out
from mds_core.solvers.stress.search import search
from mds_core.solvers.stress.starts import classical_start, start_across_gaps
from mds_core.solvers.stress.strays import without_strays
from mds_core.support.arrays import Floats
from mds_core.support.parallel import CORES, Progress, silent
from mds_core.support.wording import count


def default_starts(size: int) -> int:
    """Local minima bite hardest on small data, where starts are also cheap."""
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
    distances: Floats,
    labels: "pd.Index[Any]",
    *,
    method: str,
    dimensions: int,
    starts: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Solution:
    """`distances` is square, with NaN for a missing pair. Fewer axes come back where more would fit no better."""
    size = len(distances)
    starts = starts or default_starts(size)
    axes = min(dimensions, size - 1)

    def tick() -> None:
        progress(0.0, "Finding a start")

    tick()
    pairs = lay_out(distances, method)
    tick()
    is_complete = pairs.known == len(pairs.given)
    notes = [] if is_complete else check_gaps(distances, labels, axes)
    if pairs.norm == 0:
        return Solution(np.zeros((size, 0)))
    first = (
        classical_start(pairs, axes + 1, tick) if is_complete else start_across_gaps(distances, pairs, axes + 1, tick)
    )
    with ThreadPoolExecutor(CORES) as pool:
        outcome = search(pairs, first, axes, starts, seed, pool.map, progress)
        best, descend = outcome.best, Descent(pairs, lambda: progress(1.0, "Fitting the map"), pool.map)
        if method == "ratio" and is_complete and size > SMALL:
            best = without_strays(descend, distances, best, seed)
        collapse = collapse_note(distances, labels, best.points, best.loss**0.5) if method == "ordinal" else None
        if collapse:
            notes.append(collapse)
        else:
            best = _without_idle_axes(descend, best, method)
    if not best.converged:
        notes.append("The fit stopped before it had converged, so a slightly better map may exist.")
    if (found := best.points.shape[1]) < dimensions:
        notes.append(f"The map has {count(found, 'dimension')}, not {dimensions}: more would fit these data no better.")
    points = fix_signs(principal_axes(best.points) * pairs.unit)
    return Solution(
        points,
        notes=tuple(notes),
        starts=outcome.starts,
        agreeing=outcome.agreeing,
        converged=best.converged,
        collapsed=bool(collapse),
    )


def _without_idle_axes(descend: Descent, best: Minimum, method: str) -> Minimum:
    """An axis that the data do not need shrinks, but slowly: try the map without it."""
    # The order of a few distances can often be kept without an axis that is thin but real.
    thin = 1e-4 if method == "ordinal" else 0.03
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
