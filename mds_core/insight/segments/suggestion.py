"""How many segments there are, if the objects come in separate groups at all.

Ward's method cuts any cloud into tidy slices, and a silhouette is high for a uniform or a skewed one. So a number is
called clear only if a gap parts every two of its segments, deeper than those of clouds that have no groups.
"""

from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
from scipy.cluster.hierarchy import linkage

from mds_core.analysis import Analysis
from mds_core.data.segments import MAX_SEGMENTS
from mds_core.insight.clusters import Tree, dissimilarities_among, tree
from mds_core.support.arrays import Floats, Indices
from mds_core.support.parallel import Progress, silent

MOST_SAMPLED, MOST_AXES, CLOUDS = 500, 50, 30
# A smaller segment is a few stray objects, around which no gap can be told from chance.
FEWEST_MEMBERS, SMALLEST_SHARE, MOST_STRAYS = 3, 0.02, 0.1
LEAST_GAP, FEW = 2.0, 30
NEARLY_AS_TIDY = 0.75
"""Of several clear cuts, the finest is suggested whose silhouette is at least this share of the best."""


@dataclass(frozen=True)
class Suggestion:
    """A number of segments, and whether the data bear it out."""

    number: int
    is_clear: bool
    """If not, `number` is only the cut with the highest mean silhouette."""
    are_few: bool = False
    """Whether the objects are so few that only a very wide gap would be clear."""

    @property
    def sentence(self) -> str:
        if self.is_clear:
            return f"The data suggest {self.number} segments: gaps part them, wider than chance would leave."
        if self.are_few:
            return (
                "There is no clear number of segments: among so few objects, gaps as wide as these arise by chance. "
                f"The tidiest cut has {self.number}."
            )
        return (
            "There is no clear number of segments: at every number, some have no clear gap between them. "
            f"Take their borders as convenient, not natural. The tidiest cut has {self.number}."
        )


def suggest_segments(result: Analysis, progress: Progress = silent) -> Suggestion:
    """How many of Ward's clusters the objects fall into, and whether that is clear.

    Args:
        result: The analysis whose dissimilarities are clustered.
        progress: Told of the work as it goes.
    """
    return suggestion_from(result, tree(result, progress), progress)


def suggestion_from(result: Analysis, merges: Tree, progress: Progress = silent) -> Suggestion:
    rows = result.space.sample(MOST_SAMPLED)
    dissimilarities = dissimilarities_among(result, rows)
    if len(rows) < 4 or not dissimilarities.any():
        return Suggestion(2, is_clear=False, are_few=len(rows) < FEW)
    dissimilarities = dissimilarities / dissimilarities.max()
    numbers = range(2, min(MAX_SEGMENTS, len(rows) // 2) + 1)
    points, cuts = _principal_coordinates(dissimilarities), {number: merges.cut(number)[rows] for number in numbers}
    by_chance = cache(lambda: _widest_by_chance(points, numbers, progress))

    def is_clear(number: int) -> bool:
        gap, pair = _narrowest_gap(points, cuts[number])
        # Real groups stretch the whole cloud, and chance parts the round inside of one group more readily than that.
        return gap >= LEAST_GAP and gap > by_chance() and gap > _widest_by_chance(pair, range(2, 3), progress)

    widths = {number: silhouette(dissimilarities, codes) for number, codes in cuts.items()}
    clear = [number for number in numbers if widths[number] > 0 and is_clear(number)]
    if not clear:
        return Suggestion(max(numbers, key=widths.__getitem__), is_clear=False, are_few=len(rows) < FEW)
    tidy = [number for number in clear if widths[number] >= NEARLY_AS_TIDY * max(widths[each] for each in clear)]
    return Suggestion(max(tidy, key=lambda number: len(_sizeable(cuts[number]))), is_clear=True)


def silhouette(dissimilarities: Floats, codes: Indices) -> float:
    """Rousseeuw's mean silhouette width, from a square matrix. An object that is alone counts as 0."""
    codes = np.unique(codes, return_inverse=True)[1]
    sizes, own = np.bincount(codes), (np.arange(len(codes)), codes)
    if len(sizes) < 2:
        return 0.0
    sums = dissimilarities @ (codes[:, None] == np.arange(len(sizes)))
    within, means = sums[own] / np.maximum(sizes[codes] - 1, 1), sums / sizes
    means[own] = np.inf
    nearest = means.min(axis=1)
    larger = np.maximum(within, nearest)
    return float(np.mean((nearest - within) / np.where(larger > 0, larger, 1) * (sizes[codes] > 1)))


def _principal_coordinates(dissimilarities: Floats) -> Floats:
    squares = dissimilarities**2
    means = squares.mean(axis=0)
    values, vectors = np.linalg.eigh((means + means[:, None] - means.mean() - squares) / 2)
    kept = np.flatnonzero(values > 1e-9 * values[-1])[-MOST_AXES:]
    return np.asarray(vectors[:, kept] * np.sqrt(values[kept]))


def _sizeable(codes: Indices) -> Indices:
    return np.flatnonzero(np.bincount(codes) >= max(FEWEST_MEMBERS, SMALLEST_SHARE * len(codes)))


def _narrowest_gap(points: Floats, codes: Indices) -> tuple[float, Floats]:
    """With the points of the two segments that it parts."""
    members = [points[codes == code] for code in _sizeable(codes)]
    if sum(map(len, members)) < (1 - MOST_STRAYS) * len(points):
        return 0.0, points
    gaps = [(_gap(*pair), pair) for pair in combinations(members, 2)]
    gap, pair = min(gaps, key=lambda each: each[0], default=(0.0, (points,)))
    return gap, np.vstack(pair)


def _gap(first: Floats, second: Floats) -> float:
    """On the line between two centroids: by how many standard errors the middle is emptier than the emptier end."""
    start = first.mean(axis=0)
    line = second.mean(axis=0) - start
    along = (np.vstack([first, second]) - start) @ line / (line @ line or 1)
    at_first, between, at_second = (int((np.abs(along - place) < 0.25).sum()) for place in (0, 0.5, 1))
    end = min(at_first, at_second)
    # Counts in small segments are soon at their limit, so a void that is wider than the window counts for more.
    void = along[along > 0.5].min(initial=1) - along[along <= 0.5].max(initial=0)
    return float((end - between) / np.sqrt(max(end + between, 1)) * max(2 * void, 1))


def _widest_by_chance(points: Floats, numbers: range, progress: Progress) -> float:
    """In uniform clouds with the same principal variances: of all clouds with one peak, the readiest to show gaps."""
    rng, widest = np.random.default_rng(0), 0.0
    spreads = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    for done in range(CLOUDS):
        progress(done / CLOUDS, "Looking for gaps between segments")
        cloud = rng.random((len(points), len(spreads))) * spreads
        merges = Tree(linkage(cloud, "ward"), np.arange(len(cloud)))
        widest = max(widest, *(_narrowest_gap(cloud, merges.cut(number))[0] for number in numbers))
    return widest
