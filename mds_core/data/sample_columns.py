"""Among columns that may be samples: those that are named as a series, and those that only describe the rows."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from mds_core.support.arrays import Flags, Floats

MOST_AT_AN_EDGE = 8


def in_a_series(names: Sequence[str]) -> Flags:
    """As `S01` and `S02` are: the same as another, but for the digits."""
    patterns = pd.Series([re.sub(r"\d+", "#", name) for name in names], dtype=object)
    return np.asarray(patterns.duplicated(keep=False))


def describing(values: Floats, names: Sequence[str], is_apart: Flags | bool = False) -> Flags:
    """A length or a retention time, say: at an edge, outside any series, and unlike the others in its numbers."""
    if min(values.shape) < 5:
        return np.zeros(len(names), dtype=bool)
    is_serial, is_whole = in_a_series(names), np.asarray(~(np.floor(values) < values).any(axis=0))
    absent, table = np.mean(~(values > 0), axis=0), pd.DataFrame(values)
    is_unlike = (~is_whole & (is_whole.mean() >= 0.8)) | ((absent == 0) & (np.median(absent) * len(values) >= 10))
    if is_serial.mean() >= 0.6:
        # Among named sites, one may well be rich, or stand alone after its transect's total. A blank has zeros.
        sizes = np.log10(table.abs().mean().clip(lower=1e-300).to_numpy())
        is_unlike |= (
            ((np.abs(sizes - np.median(sizes)) > 1.3) & (absent == 0))
            | (table.diff() > 0)[1:].all().to_numpy()
            | is_apart
        )
    could = is_unlike & ~is_serial
    found = (np.cumsum(~could) == 0) | (np.cumsum(~could[::-1]) == 0)[::-1]
    return np.asarray(found & (found.sum() <= min(MOST_AT_AN_EDGE, len(found) / 3)))
