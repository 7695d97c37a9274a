"""PERMANOVA's inner loop. It runs across the shuffles, so it vectorizes and costs the same for any number of groups."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mds_core.support.arrays import Floats, Indices
from mds_core.support.compiling import for_kernels, kernel


def sum_within(distances: Floats, shuffles: Indices, sizes: Indices) -> Floats:
    """The sum of squares within groups, for each row of group codes. `sizes` has one row, or one for each shuffle."""
    groups = np.ascontiguousarray(shuffles.T, dtype=np.float64)
    to_earlier = np.zeros(groups.shape)
    _sum_to_earlier_members(for_kernels(distances), groups, to_earlier)
    own_sizes = sizes[shuffles] if sizes.ndim == 1 else np.take_along_axis(sizes, shuffles, axis=1)
    return np.asarray((to_earlier / own_sizes.T).sum(axis=0))


@kernel
def _sum_to_earlier_members(distances: Floats, groups: NDArray[Any], out: Floats) -> None:
    size = len(distances)
    # Earlier objects come in blocks that stay in the cache, and four at a time to spare loads and stores.
    for first in range(0, size, 32):
        for i in range(first + 1, size):
            own, sums, row = groups[i], out[i], distances[i]
            j, last = first, min(first + 32, i)
            while j + 4 <= last:
                a, b, c, d = groups[j], groups[j + 1], groups[j + 2], groups[j + 3]
                to_a, to_b, to_c, to_d = row[j] ** 2, row[j + 1] ** 2, row[j + 2] ** 2, row[j + 3] ** 2
                for k in range(len(sums)):
                    group = own[k]
                    sums[k] += (
                        (to_a if a[k] == group else 0.0)
                        + (to_b if b[k] == group else 0.0)
                        + (to_c if c[k] == group else 0.0)
                        + (to_d if d[k] == group else 0.0)
                    )
                j += 4
            for rest in range(j, last):
                a, to_a = groups[rest], row[rest] ** 2
                for k in range(len(sums)):
                    sums[k] += to_a if a[k] == own[k] else 0.0
