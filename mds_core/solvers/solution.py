"""What a solver returns, and the fixed rules that make a map independent of the route to it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mds_core.support.arrays import Floats, Indices


@dataclass(frozen=True, eq=False, repr=False)
class Resampled:
    """How a map's objects moved when its respondents were resampled. It holds nothing of any one respondent."""

    scatter: Floats
    """Objects × axes × axes: each one's covariance, with no allowance yet for few respondents. NaN if too few."""
    freedom: Floats
    """The degrees of freedom of each of those."""
    p: Floats
    """For each pair, in the order of `pdist`: the p-value of the two having one place."""
    raters: int
    resamples: int
    seed: int


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """The coordinates that a solver found, and what it has to say of them."""

    points: Floats
    """A row for each object and a column for each axis."""
    eigenvalues: Floats | None = None
    """One for each axis of a classical map."""
    constant: float = 0.0
    """What an eigenvalue correction added."""
    notes: tuple[str, ...] = ()
    starts: int = 1
    agreeing: int = 1
    """How many starts reached the best stress. Zero if it was found only by perturbing the best of them."""
    converged: bool = True
    collapsed: bool = False
    landmarks: Indices | None = None
    """The rows that were fitted, where the others were placed around them."""
    landmark_weights: Floats | None = None
    """How many objects each landmark stands for. None means equal shares."""
    rater_weights: Floats | None = None
    """For INDSCAL, a row for each respondent and a column for each axis; NaN for one who had no part in the fit."""
    stress1: float | None = None
    """Where it is not that of the pooled dissimilarities."""
    resampled: Resampled | None = None
    preferences: pd.DataFrame | None = None
    """With `resampled`, what a shared copy keeps in the place of the respondents' rows."""

    def __repr__(self) -> str:
        return f"<Solution: {self.points.shape[0]:,} × {self.points.shape[1]}>"


def principal_axes(points: Floats) -> Floats:
    """The points centred, and turned so that each axis has more spread than the next."""
    centred = points - points.mean(axis=0)
    _, rotation = np.linalg.eigh(centred.T @ centred)
    return np.asarray(centred @ rotation[:, ::-1])


def fix_signs(points: Floats) -> Floats:
    """Flip axes, in place, so that the object farthest along each is on its positive side; the first, in a tie."""
    for axis in points.T:
        high, low = axis.max(), -axis.min()
        if abs(high - low) <= 1e-7 * high:
            flip = axis[np.argmax(np.abs(axis) >= high * (1 - 1e-7))] < 0
        else:
            flip = low > high
        if flip:
            axis *= -1
    return points
