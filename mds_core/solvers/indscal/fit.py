"""INDSCAL by least squares (the model is Carroll and Chang's, 1970): the best of several starts."""

from typing import Any

import numpy as np
import pandas as pd

from mds_core.distance.space import Space
from mds_core.settings import Settings
from mds_core.solvers.indscal.descent import Individual, descend
from mds_core.solvers.indscal.entries import Entries, entries_of
from mds_core.solvers.methods import method_of
from mds_core.solvers.solution import Solution, fix_signs
from mds_core.solvers.stress.descent import LOOSE, Precision
from mds_core.solvers.stress.fit import fit_stress, search_notes
from mds_core.solvers.stress.search import is_as_good
from mds_core.support.arrays import Floats
from mds_core.support.parallel import Progress, on_every_core
from mds_core.support.wording import count

# The stress changes little as the axes turn, so a rougher descent would stop with them askew.
CLOSE, FINE = Precision(1e-7, 1e-14), Precision(1e-11, 1e-22)
# Respondents' departures from the mean weights that are this small leave the axes' directions to chance.
LEAST_DIFFERENCE = 1e-3


def default_starts(entries: int) -> int:
    """How many starts to try. Few values leave many minima, and make starts cheap."""
    return min(max(400_000 // entries, 2), 20)


def solve(space: Space, settings: Settings, progress: Progress) -> Solution:
    """The common map, in the units of the pooled dissimilarities, and each respondent's weights."""
    progress(0.0, "Finding a start")
    axes = min(settings.dimensions, len(space) - 1)
    entries = entries_of(space, axes, method_of(settings).transformation == "interval")
    starts = settings.starts or default_starts(len(entries.pair))
    best, agreeing, notes = fit_individuals(entries, space.labels, settings.dimensions, starts, settings.seed, progress)
    order = np.argsort(-best.points.var(axis=0), kind="stable")
    unit = np.sqrt(np.square(space.matrix()[entries.first, entries.second]).mean())
    weights = np.full((len(space.dataset.raters), len(order)), np.nan)
    weights[entries.raters] = best.weights[:, order]
    if idle := len(weights) - len(entries.raters):
        notes.append(
            f"{count(idle, 'respondent')} gave too few differing values for weights, and had no part in the fit."
        )
    if len(order) > 1 and (best.weights / best.weights.mean(axis=1)[:, None]).std(axis=0).max() < LEAST_DIFFERENCE:
        notes.append("The respondents weight the axes alike, so nothing settles the axes' directions.")
    return Solution(
        fix_signs((best.points - best.points.mean(axis=0))[:, order] * unit),
        notes=(*notes, *search_notes(starts, agreeing, best.loss, best.converged)),
        starts=starts,
        agreeing=agreeing,
        converged=best.converged,
        rater_weights=weights,
        stress1=best.loss**0.5,
    )


def fit_individuals(
    entries: Entries, labels: "pd.Index[Any]", dimensions: int, starts: int, seed: int, progress: Progress
) -> tuple[Individual, int, list[str]]:
    """The lowest minimum, how many starts reached it, and notes on missing pairs and idle axes.

    The first start is the stress map of the mean matrix. The others are that map turned and shaken, or random.
    """
    done = 0

    def tick(*_: object) -> None:
        progress(done / (starts + 1), "Fitting the map and the weights")

    method = "interval" if entries.is_interval else "ratio"
    pooled = fit_stress(entries.mean_matrix(), labels, method=method, dimensions=dimensions, starts=1, progress=tick)
    even = np.ones((len(entries.raters), pooled.points.shape[1]))

    def start(number: int) -> Individual:
        nonlocal done
        found = Individual(_start(pooled.points, number, np.random.default_rng([seed, number])), even)
        if number % 3 == 2:
            found = descend(entries, found, LOOSE, tick, smoothing=0.4)
        found = descend(entries, found, CLOSE, tick)
        done += 1
        return found

    minima = on_every_core(start, range(starts))
    least = min(each.loss for each in minima)
    best = descend(entries, next(each for each in minima if is_as_good(each.loss, least, 1e-6)), FINE, tick)
    return best, sum(is_as_good(each.loss, best.loss, 1e-3) for each in minima), list(pooled.notes)


def _start(pooled: Floats, number: int, rng: np.random.Generator) -> Floats:
    if number == 0:
        return pooled
    axes = pooled.shape[1]
    noise = rng.normal(scale=np.sqrt(0.5 / axes), size=pooled.shape)
    if number % 3 == 2:
        return noise
    return np.asarray(pooled @ np.linalg.qr(rng.normal(size=(axes, axes)))[0] + rng.uniform(0, 0.5) * noise)
