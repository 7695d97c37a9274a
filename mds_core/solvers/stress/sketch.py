"""A sample of the objects, on which a random start takes shape at a small part of the cost."""

from dataclasses import dataclass

import numpy as np

from mds_core.solvers.methods import Method
from mds_core.solvers.stress.pairs import SMALL, Pairs, lay_out
from mds_core.support.arrays import Floats, Indices

# Above this many objects, a sketch takes one in `THINNING`, up to `LARGEST`.
SKETCHED, THINNING, LARGEST = 400, 6, 400


@dataclass(frozen=True, eq=False)
class Sketch:
    """The pairs of a sample, and how a map of them becomes one of all the objects."""

    pairs: Pairs
    nearest: Indices
    """For each object, its nearest in the sample."""
    scale: float
    """From the sample's units to those of all the pairs."""

    def spread(self, points: Floats) -> Floats:
        """Each object at the point of its nearest in the sample."""
        return points[self.nearest] * self.scale


def sketch_of(matrix: Floats, pairs: Pairs, method: Method, seed: int) -> Sketch | None:
    """None for few objects, and where the sample says too little: it is all on one spot, or knows few pairs."""
    if pairs.size <= SKETCHED:
        return None
    size = min(max(pairs.size // THINNING, SMALL + 1), LARGEST)
    sample = np.random.default_rng(seed).choice(pairs.size, size, replace=False)
    rows = matrix[sample]
    among, missing = rows[:, sample], np.isnan(rows)
    if missing.mean(axis=0).max() > 0.75 or not np.nanmax(among):
        return None
    rows[missing] = np.inf
    sampled = lay_out(among, method)
    return Sketch(sampled, rows.argmin(axis=0), sampled.unit / pairs.unit)
