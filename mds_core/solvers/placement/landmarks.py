"""Maps of more objects than can be fitted exactly: fit a well-spread subset, and place the rest around it."""

from collections.abc import Callable

import numpy as np
import scipy

from mds_core.distance.pairwise import TILE_CELLS
from mds_core.distance.space import Space
from mds_core.settings import Settings
from mds_core.solvers.methods import method_of
from mds_core.solvers.placement.classical import Placer, classical_placer
from mds_core.support.arrays import Floats, Indices
from mds_core.support.parallel import Progress, on_every_core, silent, spans

LANDMARKS = 1000
# Placing by stress repeats its pass over the anchors, so it takes fewer.
STRESS_ANCHORS = 400
POOL = 40_000


def choose_landmarks(space: Space, most: int, seed: int) -> Indices:
    """Every so-many-th row along a k-d tree: each region of the data gets landmarks in proportion to its rows.

    Picking the most distant rows instead would spread them wider, but would let outliers turn the axes.
    """
    pool = np.random.default_rng(seed).choice(len(space), min(len(space), POOL), replace=False)
    if space.table is not None:
        values = space.table.values[pool, :50]
        middle = np.nansum(values, axis=0) / np.maximum((~np.isnan(values)).sum(axis=0), 1)
        pool = pool[scipy.spatial.KDTree(np.where(np.isnan(values), middle, values)).indices]
    size = min(most, len(pool))
    return np.sort(pool[((np.arange(size) + 0.5) * len(pool) / size).astype(int)])


def placer(
    space: Space, fitted: Indices, points: Floats, settings: Settings, constant: float
) -> tuple[Indices, Placer]:
    """The anchors among the `fitted` rows, which lie at `points`, and what places other objects from them."""
    if method_of(settings).is_spectral:
        return fitted, classical_placer(points, space.take(fitted).matrix(), settings.correction, constant)
    from mds_core.solvers.placement.stress import stress_placer  # Only stress fits pay for importing numba.

    chosen = choose_landmarks(space.take(fitted), min(STRESS_ANCHORS, space.exact_limit), seed=0)
    return fitted[chosen], stress_placer(points[chosen], space.take(fitted[chosen]).matrix(), str(settings.method))


def place_rows(
    size: int, anchors: int, to_anchors: Callable[[slice], Floats], place: Placer, progress: Progress = silent
) -> Floats:
    """Coordinates for `size` rows, a block at a time. A row with no known distance to any anchor gets NaN."""

    def block(rows: slice) -> Floats:
        progress(rows.start / size, "Placing the rows")
        return place(to_anchors(rows))

    return np.concatenate(on_every_core(block, spans(size, TILE_CELLS // anchors)))
