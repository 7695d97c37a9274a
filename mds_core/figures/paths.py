"""Paths: the dots that share one column, joined in the order of another."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mds_core.analysis import Analysis
from mds_core.data.ordering import in_order
from mds_core.figures.marks import written
from mds_core.figures.scene import Paths, Scene
from mds_core.support.arrays import Floats, Indices


def paths_of(result: Analysis, by: str | None, order: str) -> Paths | None:
    """With no column `by`, all the objects are on one path."""
    ranks, values, guess = in_order(result.column(order))
    members = np.zeros_like(ranks) if by is None else pd.factorize(result.column(by))[0]
    note = f"The dates in {order} are read {guess}." if guess else ""
    return Paths(order, [written(value) for value in values], ranks, members, note) if values else None


@dataclass(frozen=True, eq=False)
class Stops:
    """Where each path is at each of its steps, path by path. Dots that share both make one stop, at their mean."""

    points: Floats
    members: Indices
    ranks: Indices
    rows: Indices
    """For each, one of its objects, whose colour it takes."""

    @classmethod
    def of(cls, scene: Scene, paths: Paths) -> "Stops":
        rows = np.flatnonzero((paths.ranks >= 0) & (paths.members >= 0) & scene.is_kept)
        keys = paths.members[rows] * len(paths.steps) + paths.ranks[rows]
        _, first, stops, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
        points = np.column_stack([np.bincount(stops, axis) / counts for axis in scene.points[rows].T])
        return cls(points, paths.members[rows[first]], paths.ranks[rows[first]], rows[first])

    @property
    def legs(self) -> Indices:
        """The stops from which their path goes on to the next."""
        return np.flatnonzero(self.members[1:] == self.members[:-1])
