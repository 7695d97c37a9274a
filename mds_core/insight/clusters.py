"""Hierarchical clusters of the original distances, by Ward's method (R's "ward.D2")."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, leaves_list, linkage
from scipy.spatial.distance import pdist, squareform

from mds_core.analysis import Analysis
from mds_core.errors import InputError
from mds_core.solvers.placement.anchors import place_rows
from mds_core.solvers.placement.landmarks import choose_landmarks
from mds_core.support.arrays import Floats, Indices
from mds_core.support.parallel import Progress, silent

MOST_LEAVES, LANDMARK_LEAVES = 5000, 300
CLUSTER_NAME = "cluster of the distances"


@dataclass(frozen=True, eq=False)
class Tree:
    """A hierarchy of clusters, with `merges` as SciPy's linkage matrix."""

    merges: Floats
    leaf: Indices
    """Each object's leaf. In a large table, that is its nearest landmark."""

    @property
    def is_sampled(self) -> bool:
        return len(self.merges) + 1 < len(self.leaf)

    def cut(self, number: int) -> Indices:
        """Each object's cluster, from 0, the largest first."""
        found = fcluster(self.merges, number, "maxclust")[self.leaf] - 1
        return np.argsort(np.argsort(-np.bincount(found), kind="stable"))[found]

    @property
    def order(self) -> Indices:
        """The objects, with alike ones adjacent."""
        return np.argsort(np.argsort(leaves_list(self.merges))[self.leaf], kind="stable")


def tree(result: Analysis, progress: Progress = silent) -> Tree:
    """Ward's tree of the objects, or of weighted landmarks."""
    space = result.space
    is_whole = len(space) <= min(MOST_LEAVES, space.exact_limit)
    leaves = choose_landmarks(space, len(space) if is_whole else min(LANDMARK_LEAVES, space.exact_limit), seed=0)
    rows = leaves.rows
    dissimilarities = dissimilarities_among(result, rows, progress)
    if is_whole:
        return Tree(linkage(squareform(dissimilarities, checks=False), "ward"), rows)

    def nearest(block: Floats) -> Floats:
        return np.asarray(np.fmin(block, np.inf, out=block).argmin(axis=1))

    leaf = place_rows(len(space), len(rows), space.to_anchors(rows), nearest, progress)
    return Tree(weighted_ward(dissimilarities, leaves.weights), leaf.astype(np.intp))


def dissimilarities_among(result: Analysis, rows: Indices, progress: Progress = silent) -> Floats:
    """The square matrix of some objects. A missing pair takes its distance on the map."""
    matrix = result.space.take(rows).matrix(progress)
    missing = np.isnan(matrix)
    return np.where(missing, squareform(pdist(result.points[rows])), matrix) if missing.any() else matrix


def weighted_ward(matrix: Floats, weights: Floats) -> Floats:
    """SciPy's Ward linkage, for a few hundred leaves that each stand for `weights` objects."""
    size, weights = len(matrix), weights.copy()
    costs = 2 * np.outer(weights, weights) / np.add.outer(weights, weights) * matrix**2
    np.fill_diagonal(costs, np.inf)
    names, leaves, merges = np.arange(size), np.ones(size), np.empty((size - 1, 4))
    for step in range(size - 1):
        kept, gone = divmod(int(costs.argmin()), size)
        cost, joint = costs[kept, gone], weights[kept] + weights[gone]
        leaves[kept] += leaves[gone]
        merges[step] = *sorted(names[[kept, gone]]), np.sqrt(cost), leaves[kept]
        # Lance and Williams's update.
        updated = (weights + weights[kept]) * costs[kept] + (weights + weights[gone]) * costs[gone] - weights * cost
        costs[kept] = costs[:, kept] = np.maximum(updated / (weights + joint), cost)
        costs[gone] = costs[:, gone] = np.inf
        names[kept], weights[kept] = size + step, joint
    return merges


def clusters(result: Analysis, number: int) -> "pd.Series[int]":
    """Each object's cluster, numbered from 1 by size.

    Args:
        result: The analysis whose dissimilarities are clustered.
        number: How many clusters.
    """
    if not 1 <= number <= len(result.labels):
        raise InputError(f"The number of clusters must be from 1 to {len(result.labels):,}, not {number}.")
    return pd.Series(tree(result).cut(number) + 1, index=result.labels, name=CLUSTER_NAME)
