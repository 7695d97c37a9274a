"""Quick fits of a few of the objects by a result's own method, for measures that need many maps."""

import numpy as np
import pandas as pd

from mds_core.analysis import Analysis
from mds_core.distance.space import Space
from mds_core.solvers.classical.scaling import classical
from mds_core.support.arrays import Floats
from mds_core.support.parallel import Progress


def few_objects(result: Analysis, most: int) -> Space:
    """All the objects, or a sample. Where pairs are missing, it is one that known pairs hold together."""
    space, seed = result.space, result.settings.seed
    if len(space) <= min(most, space.exact_limit):
        return space
    sample = space.take(space.sample(most, seed))
    if not space.has_missing_pairs or (~np.isnan(sample.matrix())).mean(axis=1).min() > 0.5:
        return sample
    pool = space if space.held is not None else space.take(space.sample(2000, seed))
    known = ~np.isnan(pool.matrix())
    # Grow from the best-known object, always by the one with most known pairs to those taken.
    taken, links = [int(known.sum(axis=1).argmax())], np.random.default_rng(seed).random(len(pool))
    while len(taken) < len(sample):
        links += known[taken[-1]]
        links[taken[-1]] = -np.inf
        if links.max() < 1:
            break
        taken.append(int(links.argmax()))
    return pool.take(np.sort(taken))


def refit(result: Analysis, distances: Floats, dimensions: int, starts: int, progress: Progress) -> Floats:
    """The points of a map of `distances`, made as `result` was but with at most so many starts.

    One matrix has no respondents to weight, so INDSCAL gives way to the stress fit of its transformation.
    """
    settings = result.settings
    if result.method.is_spectral:
        return classical(distances, dimensions, settings.correction, tolerance=1e-6).points
    from mds_core.solvers.stress.fit import fit_stress  # Only stress fits pay for importing numba.

    return fit_stress(
        distances,
        pd.RangeIndex(len(distances)),
        method=result.method.transformation if result.method.weights_raters else str(settings.method),
        dimensions=dimensions,
        starts=max(min(starts, settings.starts or starts), 1),
        seed=settings.seed,
        progress=progress,
    ).points


def individual_stress(result: Analysis, dimensions: int, progress: Progress) -> float:
    """The Stress-1 of an INDSCAL map of the result's respondents in so many dimensions, from one start."""
    from mds_core.solvers.indscal.entries import entries_of  # As above.
    from mds_core.solvers.indscal.fit import fit_individuals

    if dimensions == result.settings.dimensions:
        return result.stress1
    entries = entries_of(result.space, len(result.axes), result.method.transformation == "interval")
    return float(fit_individuals(entries, result.labels, dimensions, 1, result.settings.seed, progress)[0].loss ** 0.5)
