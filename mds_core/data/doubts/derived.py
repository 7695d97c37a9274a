"""Columns that were computed from others, and would make those count twice."""

import numpy as np
import pandas as pd

from mds_core.data.doubts.codes import are_whole
from mds_core.support.arrays import Flags, Floats

MOST_COMPARED = 150
"""Columns, each with all the others."""


def derived(numbers: pd.DataFrame) -> Flags:
    """A weighted sum of other columns, or the ranks of one. The last of some shares of a whole is neither."""
    found = np.zeros(numbers.shape[1], dtype=bool)
    filled = np.flatnonzero(numbers.count() >= 0.9 * len(numbers))
    table = numbers.iloc[:, filled].dropna()
    if not 4 <= len(filled) <= min(MOST_COMPARED, len(table) - 4):
        return found
    distinct = 1 + np.count_nonzero(np.diff(np.sort(table.to_numpy(), axis=0), axis=0), axis=0)
    # A rare species is the sum of others that were found in its few samples.
    is_varied = (distinct >= 8) & (table == 0).mean().lt(0.5).to_numpy()
    # Scores are centred, and what they were made from is not. A column is held against those before it.
    order = np.argsort(((table.mean().abs() < 0.1 * table.std()) & (table.min() < 0)).to_numpy(), kind="stable")
    found[filled[order][_weighted_sums((table - table.mean()).to_numpy()[:, order], is_varied[order])]] = True
    in_step = np.tril(np.abs(np.corrcoef(table.rank().to_numpy().T)) > 1 - 1e-9, -1).any(axis=1)
    is_trend = ((table.diff() >= 0).mean() > 0.9).to_numpy()
    found[filled] |= in_step & (distinct >= 15) & ~is_trend
    return np.asarray(found & (found.mean() <= 0.4))


def means_of_items(numbers: pd.DataFrame) -> Flags:
    """Fractions after many whole answers, on their scale and close to some: means, in too few rows to show exactly."""
    lows, highs, is_whole = numbers.min().to_numpy(), numbers.max().to_numpy(), are_whole(numbers.to_numpy())
    is_item = is_whole & (lows >= 0) & (highs >= 3) & (highs <= 10)
    found = ~is_whole & (np.cumsum(is_item) >= 10) & (lows >= 0) & (highs <= highs[is_item].max(initial=0))
    found &= found.sum() <= min(30, is_item.sum() / 2)
    for column in np.flatnonzero(found).tolist():
        with_items = numbers.loc[:, is_item].corrwith(numbers[numbers.columns[int(column)]])
        found[column] = (with_items.abs() > 0.65).sum() >= 2
    return np.asarray(found)


def _weighted_sums(centred: Floats, could: Flags) -> list[int]:
    """Exact ones; and scores that are rounded or rescaled, in a table whose other columns vary freely."""
    rows, columns = centred.shape
    spreads = np.linalg.norm(centred, axis=0)
    unexplained = np.abs(np.diagonal(np.linalg.qr(centred, mode="r"))) / spreads
    is_given = unexplained < (1e-3 if rows >= columns + 15 else 1e-8)
    by_one = np.sqrt(1 - np.square(np.tril(np.corrcoef(centred.T), -1)).max(axis=1))
    is_near = (unexplained < np.fmin(0.1, by_one / 3)) & (rows >= 3 * columns) & (np.nanmedian(unexplained) > 0.5)
    found = []
    for column in np.flatnonzero(could & (is_given | is_near))[:30]:
        earlier = centred[:, :column] * ~is_given[:column]
        weights = np.append(np.linalg.lstsq(earlier, centred[:, column], rcond=1e-10)[0], -1)
        least = (0.02 if is_given[column] else 0.1) * spreads[column]
        parts = np.flatnonzero(np.abs(weights) * spreads[: column + 1] > least)
        added, taken = parts[weights[parts] > 0], parts[weights[parts] < 0]
        if len(added) and (is_given[column] or len(taken) == 1):
            # The total is alone on its side of the equation, and may stand before its parts.
            found.append(int(added[0] if len(added) == 1 < len(taken) else column))
    return found
