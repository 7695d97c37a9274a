"""Names that are typed once, at the head of their rows, as in a field book or a pivot table."""

from dataclasses import replace

import numpy as np

from mds_core.data.read_options import LeftOut
from mds_core.reading.grid import Grid
from mds_core.reading.notes import kept_by
from mds_core.reading.structure import keys
from mds_core.reading.structure.block import Block
from mds_core.support.arrays import Indices
from mds_core.support.wording import listing


def filled_down(block: Block) -> Block:
    """The first columns, where they have long runs of blanks, and the first full one tells each run's rows apart."""
    body = block.body
    if "dittos" in block.keep or body.width < 3 or not 2 <= body.filled_counts[0] <= 0.6 * body.height:
        return block
    width = int((body.filled_counts[: keys.LEADING] == body.height).argmax())
    heads = body.filled[:, :width]
    # A new site begins a new plot, and each begins with the first row.
    if not width or not heads[0].all() or (heads[:, :-1] > heads[:, 1:]).any():
        return block
    above = np.maximum.accumulate(np.where(heads, np.arange(body.height)[:, None], 0))
    if not _head_lists(body, above[:, 0], width):
        return block
    sources = np.tile(np.arange(len(body.row_numbers)), (width, 1))
    sources[:, body.rows] = body.rows[above.T]
    typed = above, np.arange(width)
    filled = body.with_cells(np.s_[:, :width], body.numbers[typed], body.forms[typed])
    filled = replace(filled, dittos=dict(zip(body.columns[:width].tolist(), sources, strict=True)))
    words = f"A blank in {listing([block.title(j) for j in range(width)])} was taken for the cell above it."
    return replace(block, body=filled).noting(LeftOut(words, kept_by("dittos"), "Keep them blank"))


def _head_lists(body: Grid, runs: Indices, listed: int) -> bool:
    """Names or rising numbers, each over entries from one stock. Sparse amounts and remarks are neither."""
    numbers = body.numbers[:, : listed + 1]
    if (numbers % 1 > 0).any() or (np.diff(numbers[runs, 0]) < 0).any() or body.mostly_numbers[1:listed].any():
        return False
    entries = keys.coded(body.column(listed))
    different = len(np.unique(runs * len(entries) + entries.codes))
    return len(entries) <= 0.7 * body.height and different >= 0.9 * body.height
