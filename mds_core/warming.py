"""Runs each compiled kernel once, which compiles it or loads it from numba's cache on disk."""

import numpy as np
from scipy.spatial.distance import cdist

from mds_core import columnwise
from mds_core.insight.shuffles import sum_within
from mds_core.solvers import stress
from mds_core.solvers.stress_placement import stress_placer


def warm_up() -> None:
    """No later fit waits for the compiler, and most distances get faster."""
    points = np.random.default_rng(0).normal(size=(4, 2))
    columnwise.load_kernels()
    for kind in columnwise.KINDS:
        columnwise.total(kind, points, points)
    stress.warm_up()
    distances = cdist(points, points)
    stress_placer(points, distances, "ratio")(distances)
    distances.flags.writeable = False
    sum_within(distances, np.array([[0, 0, 1, 1]] * 2), np.array([2, 2]))
