"""The values that a standardization or a metric cannot take. Each refusal names the cell, row or column."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mds_core.distance.metrics import LARGEST_TO_ADD, LARGEST_TO_SQUARE, METRICS
from mds_core.distance.standardizations import STANDARDIZATIONS
from mds_core.distance.standardize import Columns
from mds_core.errors import InputError
from mds_core.settings import Settings
from mds_core.support.arrays import Flags, Floats
from mds_core.support.wording import listing


@dataclass(frozen=True, eq=False)
class Cells:
    """Numbers as they were given, with the names of their rows and columns."""

    numbers: Floats
    labels: "pd.Index[Any]"
    names: list[str]

    def first(self, marked: Flags) -> str:
        row, column = np.unravel_index(marked.argmax(), marked.shape)
        return f"'{self.labels[int(row)]}' has {self.numbers[row, column]:g} under '{self.names[column]}'"


def check_signs(cells: Cells, settings: Settings) -> None:
    metric, standardization = METRICS[str(settings.metric)], STANDARDIZATIONS[str(settings.standardize)]
    if standardization.needs_amounts:
        needy = f"The standardization '{standardization.name}'"
    elif metric.needs_amounts and settings.standardize == "none":
        needy = f"{metric.name} distance"
    else:
        return
    if (negative := cells.numbers < 0).any():
        raise InputError(
            f"{needy} is for amounts, but {cells.first(negative)}. "
            "Correct the cell, leave the column out, or choose another setting."
        )


def check_rows(z: Floats, labels: "pd.Index[Any]", settings: Settings, complete: bool) -> None:
    """Refuse the standardized rows for which the metric has no answer."""
    metric = METRICS[str(settings.metric)]
    if not metric.takes_gaps and not complete:
        raise InputError(
            f"{metric.name} distance cannot skip gaps. Fill them with the median, or leave those rows out."
        )
    if metric.blind_to is None:
        return
    sizes = metric.blind_to.size(np.fmin.reduce(z, axis=1), np.fmax.reduce(z, axis=1))
    after = "" if settings.standardize == "none" else " once standardized"
    if (undefined := ~(sizes > 0)).any():
        raise InputError(
            f"{metric.name} distance is undefined for a row that {metric.blind_to.cause}{after}: "
            f"{listing(labels[np.flatnonzero(undefined)])}. Exclude such rows, or choose another metric."
        )
    if (faint := sizes < 1 / metric.largest).any():
        raise InputError(
            f"The values of {listing(labels[np.flatnonzero(faint)])} are too small{after} for {metric.name} distance "
            f"(under {1 / metric.largest:.0e}). Correct them, or give them in a smaller unit."
        )


def check_representable(cells: Cells, columns: Columns) -> None:
    """Refuse the numbers that even a sum or a reciprocal would lose, whatever the settings."""
    if (huge := _larger_than(columns, LARGEST_TO_ADD)) is not None:
        raise InputError(f"{cells.first(huge)}, which is too large to compute with. Correct the cell.")
    deviation = columns.moments.deviation
    if (faint := (deviation > 0) & (deviation < 1 / LARGEST_TO_ADD)).any():
        raise InputError(
            f"The values of '{cells.names[faint.argmax()]}' are too small to compute with. Give them in a smaller unit."
        )


def check_size(cells: Cells, measured: Columns, settings: Settings) -> None:
    """Refuse the rows, as the metric measures them, whose distances would overflow."""
    metric, largest = METRICS[str(settings.metric)], _largest(settings)
    if (huge := _larger_than(measured, largest)) is None:
        return
    if huge.shape != cells.numbers.shape or (metric.is_euclidean and not metric.keeps_units):
        # The measured columns are not the given ones.
        magnitudes = np.nan_to_num(np.abs(cells.numbers)) * huge.any(axis=1, keepdims=True)
        huge = magnitudes == magnitudes.max()
    raise InputError(
        f"{cells.first(huge)}, which is too large for {metric.name} distance on this scale. "
        "Correct the cell, leave the column out, or standardize by ranks."
    )


def check_spread(cells: Cells, measured: Columns, settings: Settings) -> None:
    """Refuse a table whose distances would all underflow."""
    metric, deviation = METRICS[str(settings.metric)], measured.moments.deviation
    if STANDARDIZATIONS[str(settings.standardize)].by_row and 0 < deviation.max() < 1 / LARGEST_TO_SQUARE:
        raise InputError(
            f"The values of '{cells.names[measured.moments.mean.argmax()]}' are too large beside the others: they "
            "make up the whole of each row's total. Correct them, or leave the column out."
        )
    if metric.keeps_units and 0 < deviation.max() < 1 / _largest(settings):
        raise InputError(
            f"The values are too small for {metric.name} distance on this scale: '{cells.names[deviation.argmax()]}' "
            f"varies most, by about {deviation.max():.0e}. Give them in a smaller unit, or standardize to z-scores."
        )


def _largest(settings: Settings) -> float:
    metric = METRICS[str(settings.metric)]
    return min(metric.largest, LARGEST_TO_ADD ** (1 / settings.power) / 2) if metric.takes_power else metric.largest


@np.errstate(over="ignore", invalid="ignore")
def _larger_than(columns: Columns, limit: float) -> Flags | None:
    """The cells beyond a limit, if any. The moments bound every value, which spares most tables a pass over memory."""
    summary = columns.moments
    if (np.abs(summary.mean) + summary.deviation * np.sqrt(summary.known) <= limit).all():
        return None
    beyond = np.abs(columns.values) > limit
    return beyond if beyond.any() else None
