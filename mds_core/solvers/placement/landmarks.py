"""Landmarks: a weighted sample that follows the bulk of the objects and also reaches the rare, far ones."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from mds_core.distance import pairwise
from mds_core.distance.space import Space
from mds_core.solvers.solution import Solution
from mds_core.support.arrays import Flags, Floats, Indices
from mds_core.support.parallel import on_every_core, spans

LANDMARKS = 1000
POOL = 40_000
# A landmark with fewer neighbours than this was drawn from a rare group by luck, and would overstate it.
NEIGHBOURS = 3
# At most this share of the landmarks goes to far objects.
FAR_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class Landmarks:
    """Some of the objects, standing for all."""

    rows: Indices
    """Their positions, in order."""
    weights: Floats
    """How many objects each one stands for."""

    @classmethod
    def evenly(cls, rows: Indices, objects: int) -> "Landmarks":
        """Rows that stand for equal shares of so many objects."""
        return cls(rows, np.full(len(rows), objects / len(rows)))

    @property
    def in_bulk(self) -> Flags:
        """Marks the landmarks that were drawn in proportion to the data, which all have one weight."""
        return np.asarray(self.weights == np.sort(self.weights)[len(self.weights) // 2])


def landmarks_of(space: Space, solution: Solution, most: int = LANDMARKS) -> Landmarks:
    """The landmarks of an approximate map. For an exact one, at most `most` that are chosen now."""
    if solution.landmarks is None:
        return choose_landmarks(space, min(most, space.exact_limit), seed=0)
    if solution.landmark_weights is None:
        return Landmarks.evenly(solution.landmarks, len(space))
    return Landmarks(solution.landmarks, solution.landmark_weights)


def choose_landmarks(space: Space, most: int, seed: int) -> Landmarks:
    """At most `most` landmarks: a sample of the bulk, and one of the objects that it leaves out of reach.

    A sample alone would miss a rare group. The farthest objects alone would let outliers turn the axes.
    """
    if len(space) <= most:
        return Landmarks.evenly(np.arange(len(space)), len(space))
    rng = np.random.default_rng(seed)
    bulk, reach = _without_isolated(space, _thinned(_along_tree(space, rng), most))
    far, gaps = _out_of_reach(space, bulk, reach, rng)
    rare, counts = _far_landmarks(space, far, gaps, reach, int(most * FAR_SHARE), rng)
    bulk = _thinned(bulk, most - len(rare))
    rows = np.append(bulk, rare)
    weights = np.append(np.full(len(bulk), (len(space) - counts.sum()) / len(bulk)), counts)
    return Landmarks(np.sort(rows), weights[np.argsort(rows)])


def _along_tree(space: Space, rng: np.random.Generator) -> Indices:
    """A pool of rows in the order of a k-d tree, so that even steps along it give each region its share."""
    pool = rng.choice(len(space), min(len(space), POOL), replace=False)
    if space.table is None:
        return pool
    values = space.table.values[pool, :50]
    middle = np.nansum(values, axis=0) / np.maximum((~np.isnan(values)).sum(axis=0), 1)
    return np.asarray(pool[scipy.spatial.KDTree(np.where(np.isnan(values), middle, values)).indices])


def _thinned(rows: Indices, most: int) -> Indices:
    """At most `most` of the rows, at even steps."""
    size = min(most, len(rows))
    return rows.take(((np.arange(size) + 0.5) * len(rows) / size).astype(np.intp))


def _to_witnesses(space: Space, witnesses: Indices) -> Callable[[Indices, slice], Floats]:
    """From some objects to their dissimilarities to a span of the witnesses, whose gaps take the column's median.

    A witness that lacked the very column in which an outlier stands out would otherwise seem close to it.
    """
    if (table := space.table) is None:
        return lambda rows, span: space.between(rows, witnesses[span])
    values = table.values[witnesses]
    values = np.where(np.isnan(values), pd.DataFrame(values).median().to_numpy(), values)
    return lambda rows, span: pairwise.between(table.metric, table.values[rows], values[span])


def _without_isolated(space: Space, sample: Indices) -> tuple[Indices, float]:
    """The rows of a sample that have neighbours in it, and the reach: the dissimilarity within which those lie."""
    matrix = _to_witnesses(space, sample)(sample, slice(None))
    spacing = np.partition(matrix, NEIGHBOURS, axis=1)[:, NEIGHBOURS]
    if np.isnan(spacing).all():
        return sample, np.inf
    # Under a bounded metric, an object that has nothing in common with any other must still count as far.
    reach = min(2 * np.nanquantile(spacing, 0.95), 0.999 * np.nanmax(matrix))
    isolated = spacing > reach
    return (sample, np.inf) if isolated.mean() > FAR_SHARE else (sample[~isolated], float(reach))


def _out_of_reach(space: Space, bulk: Indices, reach: float, rng: np.random.Generator) -> tuple[Indices, Floats]:
    """The objects with no landmark within `reach`, and how far each is from its nearest."""
    to_witnesses = _to_witnesses(space, rng.permutation(bulk))
    # Most objects are within reach of the first few landmarks, and need not meet the others.
    batches = [slice(first, 3 * first + 8) for first in (0, 8, 32, 104, 320, 968) if first < len(bulk)]

    def search(block: slice) -> tuple[Indices, Floats]:
        rows = np.arange(block.start, block.stop)
        gaps = np.full(len(rows), np.nan)
        for batch in batches:
            gaps = np.fmin(gaps, np.fmin.reduce(to_witnesses(rows, batch), axis=1))
            is_open = ~(gaps <= reach)
            rows, gaps = rows[is_open], gaps[is_open]
            if not len(rows):
                break
        is_far = (gaps > reach) & ~np.isin(rows, bulk)
        return rows[is_far], gaps[is_far]

    rows, gaps = zip(*on_every_core(search, spans(len(space), 8192)), strict=True)
    return np.concatenate(rows), np.concatenate(gaps)


def _far_landmarks(
    space: Space, far: Indices, gaps: Floats, reach: float, most: int, rng: np.random.Generator
) -> tuple[Indices, Floats]:
    """At most `most` of the `far` objects, and how many each stands for.

    Up to half are taken farthest first, each for those within its reach. The others are a sample of what is left.
    """
    rows: list[int] = []
    counts: list[float] = []
    while len(far) > most - len(rows) and len(rows) < most // 2:
        farthest = int(gaps.argmax())
        to_farthest = space.between(far, far[[farthest]])[:, 0]
        to_farthest[farthest] = 0
        is_left = ~(to_farthest <= reach)
        rows.append(far[farthest])
        counts.append(len(far) - is_left.sum())
        far, gaps = far[is_left], np.fmin(gaps, to_farthest)[is_left]
    sample = rng.permutation(far)[: most - len(rows)]
    shares = np.full(len(sample), len(far) / max(len(sample), 1))
    return np.append(np.array(rows, np.intp), sample), np.append(counts, shares)
