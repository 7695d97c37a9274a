"""Hierarchical clusters of the original distances, by Ward's method (R's "ward.D2")."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, leaves_list, linkage
from scipy.spatial.distance import pdist, squareform

from mds_core.analysis import Analysis
from mds_core.errors import InputError
from mds_core.solvers.placement.landmarks import choose_landmarks, place_rows
from mds_core.support.arrays import Floats, Indices
from mds_core.support.parallel import Progress, silent

MOST_LEAVES, LANDMARK_LEAVES = 5000, 300
CLUSTER_NAME = "cluster of the distances"


@dataclass(frozen=True, eq=False)
class Tree:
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
    """A missing pair takes its distance on the map."""
    space = result.space
    is_whole = len(space) <= min(MOST_LEAVES, space.exact_limit)
    rows = np.arange(len(space)) if is_whole else choose_landmarks(space, min(LANDMARK_LEAVES, space.exact_limit), 0)
    distances = squareform(space.take(rows).matrix(progress), checks=False)
    if (missing := np.isnan(distances)).any():
        distances[missing] = pdist(result.points[rows])[missing]
    if is_whole:
        return Tree(linkage(distances, "ward"), rows)

    def nearest(block: Floats) -> Floats:
        return np.asarray(np.fmin(block, np.inf, out=block).argmin(axis=1))

    leaf = place_rows(len(space), len(rows), space.to_anchors(rows), nearest, progress)
    return Tree(linkage(distances, "ward"), leaf.astype(np.intp))


def clusters(result: Analysis, number: int) -> "pd.Series[int]":
    """Each object's cluster, numbered from 1 by size."""
    if not 1 <= number <= len(result.labels):
        raise InputError(f"The number of clusters must be from 1 to {len(result.labels):,}, not {number}.")
    return clusters_from(result, tree(result), number)


def clusters_from(result: Analysis, merges: Tree, number: int) -> "pd.Series[int]":
    return pd.Series(merges.cut(number) + 1, index=result.labels, name=CLUSTER_NAME)
