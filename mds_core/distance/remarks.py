"""Notes on tables that can be mapped, but whose maps may mislead.

They go out with links, so they name only mapped objects and variables in the distance, and quote no value.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from mds_core.distance.options import METRICS, STANDARDIZATIONS
from mds_core.distance.refusals import Cells
from mds_core.distance.standardize import Columns
from mds_core.settings import Settings
from mds_core.support.arrays import Floats
from mds_core.support.wording import count, listing

NEARLY_ALL = 0.9
# Among few rows, chance alone gives one of them most of the spread. These keep that under about one column in 500.
FEWEST_ROWS, FEW_ROWS, NEARLY_ALL_OF_FEW = 5, 10, 0.99


def on_sparse_rows(numbers: Floats, codes: Floats, labels: "pd.Index[Any]") -> Iterator[str]:
    """Names the objects that lack most of their values."""
    width = numbers.shape[1] + codes.shape[1]
    gaps = np.isnan(numbers).sum(axis=1) + np.isnan(codes).sum(axis=1)
    rows = np.flatnonzero(2 * gaps > width)
    if len(rows):
        emptiest_first = labels[rows[np.argsort(-gaps[rows], kind="stable")]]
        lack, places = ("lacks", "its place is") if len(rows) == 1 else ("lack", "their places are")
        yield (
            f"{count(len(rows), 'object')} {lack} most of the {width:,} values, so {places} uncertain: "
            f"{listing(emptiest_first)}."
        )


def on_dominant_variable(columns: Columns, names: list[str], settings: Settings) -> Iterator[str]:
    """Names an unstandardized variable that holds nearly all of the variance."""
    if settings.standardize != "none" or len(names) < 2 or not METRICS[str(settings.metric)].keeps_units:
        return
    deviation = columns.moments.deviation
    variances = (deviation / deviation.max()) ** 2 * (1 if columns.weights is None else columns.weights)
    if (share := variances.max() / variances.sum()) >= NEARLY_ALL:
        yield (
            f"'{names[variances.argmax()]}' holds {min(share, 0.999):.1%} of the variance, so the map shows little "
            "else. Standardize to give the other variables a say."
        )


def on_dominant_rows(cells: Cells, columns: Columns, settings: Settings) -> Iterator[str]:
    """Names the objects that hold nearly all of a variable's sum of squares."""
    if not (METRICS[str(settings.metric)].follows_spread and STANDARDIZATIONS[str(settings.standardize)].is_linear):
        return
    summary = columns.moments
    suspects = np.flatnonzero(summary.is_lopsided & (summary.known >= FEWEST_ROWS) & (summary.deviation > 0))
    known = summary.known[suspects]
    scores = np.nan_to_num(np.abs(columns.values[:, suspects] - summary.mean[suspects]) / summary.deviation[suspects])
    # The part of the sum of squares that would go with the row.
    shares = scores.max(axis=0) ** 2 * known / (known - 1) ** 2
    found = shares >= np.where(known < FEW_ROWS, NEARLY_ALL_OF_FEW, NEARLY_ALL)
    if not found.any():
        return
    rows, names = scores.argmax(axis=0)[found], [cells.names[column] for column in suspects[found]]
    objects = cells.labels[pd.unique(rows)]
    if len(objects) == 1:
        opening, them = f"{listing(objects)} holds nearly all of the spread of {listing(names)}", "it"
    else:
        opening, them = f"In each of {listing(names)}, one object holds nearly all of the spread", "them"
        opening += f" ({listing(objects)})"
    yield f"{opening}, so the others hardly differ there. Check the values, exclude {them}, or standardize by ranks."
