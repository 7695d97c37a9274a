"""B and D cut down to what a heatmap can show, without forming either in full."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mds_core.analysis import Analysis
from mds_core.insight.clusters import tree
from mds_core.solvers.classical.b_matrix import b_matrix, corrected_squares, double_centred
from mds_core.support.arrays import Floats, Indices
from mds_core.support.parallel import Progress, on_every_core, silent, spans

MOST_BLOCKS = 300
CORNER = 50
SAMPLED_OBJECTS = 3000


@dataclass(frozen=True, eq=False, repr=False)
class Blocks:
    """A square matrix that is small enough to draw, with a name for each row."""

    values: Floats
    names: list[str]
    note: str
    """Says so where the cells are averages or come from a sample."""


def matrix_blocks(result: Analysis, matrix: str, by_similarity: bool, progress: Progress = silent) -> Blocks:
    """The matrix "B" or "D". B needs every pair."""
    space = result.space
    rows = np.arange(len(space)) if len(space) <= space.exact_limit else space.sample(SAMPLED_OBJECTS)
    if by_similarity:
        order = tree(result, progress).order
        rows = order[np.isin(order, rows)]
    labels = space.labels[rows]
    if matrix == "B":
        space.require_every_pair("B")
    # Taking a table's rows once spares every strip from gathering them.
    ordered, rows = (space.take(rows), np.arange(len(rows))) if space.held is None else (space, rows)

    def strip(block: slice) -> Floats:
        progress(block.start / len(rows), "Averaging blocks")
        values = ordered.between(rows[block], rows)
        if matrix == "B":
            values = corrected_squares(values, result.settings.correction, result.solution.constant)
            np.fill_diagonal(values[:, block], 0)
        return values

    blocks = averaged(strip, labels, len(space))
    if matrix == "B":
        double_centred(blocks.values, np.diff(_starts(len(rows)), append=len(rows)).astype(float))
    return blocks


def matrix_corner(result: Analysis, matrix: str, progress: Progress = silent) -> pd.DataFrame:
    """The cells of "B" or "D" among the first few objects. Those of B need a mean over all objects, or a sample."""
    space = result.space
    first = np.arange(min(len(space), CORNER))
    if matrix == "D":
        values = space.between(first, first)
    elif space.points is not None:
        centred = space.points[first] - space.points.mean(axis=0)
        values = centred @ centred.T
    else:
        space.require_every_pair("B")
        rows = np.union1d(first, space.sample(min(SAMPLED_OBJECTS, space.exact_limit - CORNER)))
        rows = rows if space.held is None else np.arange(len(space))
        values = b_matrix(space.take(rows).matrix(progress), result.settings.correction, result.solution.constant)
        values = values[: len(first), : len(first)].copy()
    return pd.DataFrame(values, index=space.labels[first], columns=space.labels[first].astype(str))


def averaged(strip: Callable[[slice], Floats], labels: "pd.Index[Any]", objects: int) -> Blocks:
    """The means of the known cells in each block of a square matrix, which `strip` gives by rows."""
    starts = _starts(len(labels))
    step = int(starts[1])

    def means(rows: slice) -> Floats:
        values = strip(rows)
        known = ~np.isnan(values)
        sums, counts = (
            np.add.reduceat(np.add.reduceat(part, starts, axis=1, dtype=float), np.arange(0, len(part), step))
            for part in (np.where(known, values, 0), known)
        )
        return np.asarray(sums / np.where(counts > 0, counts, np.nan))

    values = np.vstack(on_every_core(means, spans(len(labels), step * max(64 // step, 1))))
    blocks = spans(len(labels), step)
    names = [
        f"{labels[b.start]} … {labels[b.stop - 1]}" if b.stop - b.start > 1 else str(labels[b.start]) for b in blocks
    ]
    notes = []
    if len(labels) < objects:
        notes.append(f"From a random sample of {len(labels):,} of the {objects:,} objects.")
    if step > 1:
        notes.append(f"Each cell is the average of a block of {step} × {step} objects.")
    return Blocks(values, names, " ".join(notes))


def _starts(size: int) -> Indices:
    return np.arange(0, size, -(-size // MOST_BLOCKS))
