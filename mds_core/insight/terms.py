"""The one rule for whether a column stands for groups or for a trend. Colours, outlines and tests all follow it."""

from typing import Any

import numpy as np
import pandas as pd

from mds_core.analysis import Analysis
from mds_core.support.arrays import Floats

# More whole numbers than this are codes only if they look the part: ages and weights repeat too.
FEW_CODES = 30


def is_grouping(result: Analysis, name: str, treat_as: str | None = None) -> bool:
    """Whether a column of the map stands for groups. `treat_as` is a view's `color_as`."""
    return holds_groups(result.column(name), treat_as)


def holds_groups(column: "pd.Series[Any]", treat_as: str | None = None) -> bool:
    """Whether values are groups: text always, and whole numbers that repeat unless `treat_as` is "trend"."""
    if not can_be_trend(column):
        return True
    if treat_as is not None:
        return treat_as == "groups"
    if column.dtype.kind == "M":
        return False
    values = as_numbers(column)
    values = values[~np.isnan(values)]
    if not (values == np.round(values)).all():
        return False
    sizes = pd.Series(values).value_counts(sort=False)
    repeats = len(sizes) <= len(values) / 2 or sizes[sizes > 1].sum() > 2 / 3 * len(values)
    if not repeats or len(sizes) <= FEW_CODES:
        return bool(repeats)
    is_numbering = np.ptp(values) == len(sizes) - 1
    return bool(is_numbering or sizes.min() == sizes.max())


def can_be_trend(column: "pd.Series[Any]") -> bool:
    """Whether a column holds numbers or dates, so that there is a choice to offer."""
    return column.dtype.kind in "iufM"


def as_numbers(column: "pd.Series[Any]") -> Floats:
    """Numbers, or dates in days; NaN for a gap."""
    if column.dtype.kind == "M":
        column = (column - column.min()) / pd.Timedelta(days=1)
    return column.to_numpy(dtype=float, na_value=np.nan)
