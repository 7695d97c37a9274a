"""From rows that each name two objects and give a value, to a square of values."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from mds_core.data.read_options import Kind
from mds_core.reading import sizes
from mds_core.reading.layouts.matrix import Square
from mds_core.reading.names import one_spelling
from mds_core.reading.numerals import Texts
from mds_core.support.arrays import Floats, Indices
from mds_core.support.wording import count


def pair_square(
    first: Texts, second: Texts, given: Floats, has_raters: bool, kind: Kind | None, notes: Sequence[str]
) -> Square:
    """The objects are in the order in which they first appear."""
    notes = list(notes)
    in_turn = np.arange(2 * len(first)).reshape(2, -1).T.ravel()
    names = pa.concat_arrays([first, second]).take(in_turn)
    sizes.check_matrix(len(names.unique()))
    coded = one_spelling(names, "the pairs", notes).dictionary_encode()
    codes = coded.indices.to_numpy().astype(np.intp)
    values = _pair_values(len(coded.dictionary), codes[0::2], codes[1::2], given, has_raters, notes)
    return Square(values, pd.Index(pd.array(coded.dictionary, dtype="str")), kind, notes, layout="pair list")


def _pair_values(n: int, first: Indices, second: Indices, given: Floats, has_raters: bool, notes: list[str]) -> Floats:
    """Repeats are averaged, whichever way round they name the pair. Single values are kept as mirror cells."""
    known = ~np.isnan(given)
    first, second, given = first[known], second[known], given[known]
    values = np.full((n, n), np.nan)
    values[first, second] = given
    if not has_raters and np.count_nonzero(~np.isnan(values)) == len(given):
        # A pair listed once counts in both directions, so that a list is never taken for a triangle of zeros.
        values[second, first] = np.where(np.isnan(values[second, first]), given, values[second, first])
        return values
    pairs, which, counts = np.unique(
        np.minimum(first, second) * n + np.maximum(first, second), return_inverse=True, return_counts=True
    )
    rows, columns = np.divmod(pairs, n)
    values[rows, columns] = values[columns, rows] = np.bincount(which, given / counts[which])
    counts = counts[rows != columns]
    if len(counts) and counts.max() > 1:
        each = f"{counts.min():,}" + (f" to {counts.max():,}" if counts.max() > counts.min() else "")
        notes.append(
            f"{count(int(counts.sum()), 'value')} were averaged by pair. They cover {len(counts):,} of "
            f"{count(n * (n - 1) // 2, 'pair')}, with {each} for each."
        )
    return values
