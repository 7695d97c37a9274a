"""Two maps of the same objects, matched by label."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import scipy

from mds_core.analysis import Analysis
from mds_core.errors import InputError
from mds_core.support.arrays import Floats, Indices
from mds_core.support.wording import count, listing

MANTEL_OBJECTS = 3000


@dataclass(frozen=True, eq=False)
class Comparison:
    m2: float
    """Procrustes m²: 0 for maps of one shape, 1 for maps with nothing in common."""
    mantel_r: float
    """The Pearson correlation of the two sets of original distances."""
    aligned: pd.DataFrame
    """The other map's common objects, shifted, turned and scaled to lie on this one."""
    moves: "pd.Series[float]"
    """How far each common object is from its other self, largest first."""
    mantel_is_sampled: bool = False
    notes: tuple[str, ...] = ()

    @property
    def sentence(self) -> str:
        sampled = ", on a sample of objects" * self.mantel_is_sampled
        return (
            f"Over {len(self.moves):,} common objects, Procrustes m² is {self.m2:.3f} (0 for one shape, 1 for none in "
            f"common). The Mantel correlation of the original distances is {self.mantel_r:.3f}{sampled}."
        )


def compare(result: Analysis, other: Analysis) -> Comparison:
    ours, theirs = common_rows(result.labels, other.labels)
    if len(ours) < 3:
        raise InputError(
            f"The maps have {count(len(ours), 'label')} in common, and a comparison needs three. One has labels like "
            f"{listing(result.labels, 3)}, the other like {listing(other.labels, 3)}."
        )
    width = max(len(result.axes), len(other.axes))
    target, source = (
        np.pad(points - points.mean(axis=0), [(0, 0), (0, width - points.shape[1])])
        for points in (result.points[ours], other.points[theirs])
    )
    size, other_size = np.linalg.norm(target), np.linalg.norm(source)
    if not size or not other_size:
        raise InputError("The objects that the maps have in common lie on one point, so there is no shape to compare.")
    turn, agreement = scipy.linalg.orthogonal_procrustes(source / other_size, target / size)
    fitted = source @ turn * (agreement * size / other_size)

    labels = result.labels[ours]
    aligned = fitted[:, : len(result.axes)] + result.points[ours].mean(axis=0)
    moves = pd.Series(np.linalg.norm(fitted - target, axis=1), index=labels, name="moved")
    most = min(MANTEL_OBJECTS, result.space.exact_limit, other.space.exact_limit)
    sample = np.sort(np.random.default_rng(0).permutation(len(ours))[:most])
    distances = (
        scipy.spatial.distance.squareform(each.space.take(rows[sample]).matrix(), checks=False)
        for each, rows in ((result, ours), (other, theirs))
    )
    notes = [
        f"{count(len(only), 'object')} only on {which} map: {listing(only)}."
        for which, only in (("this", result.labels.delete(ours)), ("the other", other.labels.delete(theirs)))
        if len(only)
    ]
    return Comparison(
        m2=max(1 - float(agreement) ** 2, 0.0),
        mantel_r=_correlation(*distances),
        aligned=pd.DataFrame(aligned, index=labels, columns=result.axes),
        moves=moves.sort_values(ascending=False, kind="stable"),
        mantel_is_sampled=len(sample) < len(ours),
        notes=tuple(notes),
    )


def common_rows(labels: "pd.Index[Any]", others: "pd.Index[Any]") -> tuple[Indices, Indices]:
    """The positions, in each, of the labels that both have."""
    if labels.equals(others):
        return np.arange(len(labels)), np.arange(len(labels))
    found = others.astype(str).get_indexer(labels.astype(str))
    return np.flatnonzero(found >= 0), found[found >= 0]


def _correlation(x: Floats, y: Floats) -> float:
    known = ~np.isnan(x + y)
    with np.errstate(invalid="ignore", divide="ignore"):
        return float(np.corrcoef(x[known], y[known])[0, 1]) if known.sum() > 1 else np.nan
