"""Counts the gaps in a table of numbers, on every core."""

import numpy as np
import pandas as pd

from mds_core.errors import InputError
from mds_core.support.arrays import Floats
from mds_core.support.parallel import on_every_core, spans

BLOCK = 2**18
"""Cells that one thread takes at a time."""


def blocks(array: Floats, like: Floats | None = None) -> list[Floats]:
    """Parts of an array that each lie together in memory."""
    if (array if like is None else like).flags.f_contiguous:
        array = array.T
    return [array[rows] for rows in spans(len(array), BLOCK // max(array.shape[1], 1))]


def count_gaps(numbers: pd.DataFrame) -> int:
    """The same pass refuses infinities."""
    if numbers.empty:
        return 0
    # Columns that lie apart in memory would be copied by `to_numpy`.
    if len(numbers) > BLOCK / 16 and numbers.iloc[:, 0].to_numpy().flags.c_contiguous:
        parts = [column.to_numpy() for _, column in numbers.items()]
    else:
        parts = blocks(numbers.to_numpy())

    def tally(block: Floats) -> tuple[int, bool]:
        gaps = block.size - np.count_nonzero(np.isfinite(block))
        return int(gaps), bool(gaps and np.isinf(block).any())

    gaps, infinite = zip(*on_every_core(tally, parts), strict=True)
    if any(infinite):
        row, column = np.argwhere(np.isinf(numbers.to_numpy()))[0]
        raise InputError(
            f"The value in row '{numbers.index[row]}', column '{numbers.columns[column]}' is infinite. "
            "Correct it, or make it NaN to leave a gap."
        )
    return int(sum(gaps))
