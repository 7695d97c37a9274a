"""From a table's columns to the standardized numbers that a metric measures."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mds_core.data.dataset import Dataset
from mds_core.distance import standardize
from mds_core.distance.metrics import DistanceFunction
from mds_core.distance.options import METRICS, STANDARDIZATIONS
from mds_core.errors import InputError
from mds_core.settings import Settings
from mds_core.support.arrays import Flags, Floats
from mds_core.support.wording import count, listing


@dataclass(frozen=True, eq=False)
class Table:
    """The variables that enter the distance, and all that was learnt from them."""

    columns: list[str]
    """Numbers first, then categories."""
    categories: Mapping[str, "pd.Index[Any]"]
    medians: Floats | None
    """What fills the gaps among numbers, if anything does."""
    scale: standardize.Scale
    frame_of_reference: Floats | None
    """What a standardized row is multiplied by for the metric: a whitening matrix, or one over each range."""
    settings: Settings
    complete: bool
    standardized: Floats
    """Z, with a code for each category."""
    values: Floats
    """What the metric measures: Z itself, but for Mahalanobis and Gower."""
    notes: tuple[str, ...]

    @property
    def metric(self) -> DistanceFunction:
        return DistanceFunction(
            str(self.settings.metric), self.settings.power, len(self.columns) - len(self.categories)
        )

    def take(self, rows: Any) -> "Table":
        values = self.values[rows]
        same = self.values is self.standardized
        return replace(self, standardized=values if same else self.standardized[rows], values=values)

    def encode(self, frame: pd.DataFrame) -> Floats:
        """New rows as the metric measures them, on the scale of the old ones."""
        if lacking := [name for name in self.columns if name not in frame.columns]:
            raise InputError(f"The new rows lack {listing(lacking)}. They need every variable of the map.")
        numeric = self.columns[: self.metric.numeric]
        numbers = _filled(_numbers(frame, numeric), self.medians)
        _check_signs(numbers, frame.index, numeric, self.settings)
        rows = _beside(standardize.applied(self.scale, numbers), _codes(frame, self.categories))
        _check_rows(rows, frame.index, self.settings, complete=not np.isnan(rows).any())
        return _for_metric(rows, self.frame_of_reference)


def prepare(dataset: Dataset, settings: Settings) -> tuple[Dataset, Table, list[str]]:
    """The objects that can be mapped, their standardized variables, and notes on what was left out."""
    metric = METRICS[str(settings.metric)]
    numeric = dataset.numeric_variables
    notes: list[str] = []
    text = sorted(set(dataset.variables) - set(numeric), key=dataset.variables.index) if metric.takes_text else []
    if not numeric and not text:
        advice = "Choose the Gower distance for categories" if dataset.variables else "Make a column a variable"
        raise InputError(f"No variable holds numbers, so there is nothing to measure. {advice}.")

    numbers = _numbers(dataset.frame, numeric)
    summary = standardize.moments(numbers)
    if text or (summary.known < len(numbers)).any():
        dropped, notes = _rows_to_leave_out(dataset, numbers, text, settings.gaps)
        if dropped.any():
            dataset = dataset.take(np.flatnonzero(~dropped))
            require_two(dataset, " ".join(notes))
            numbers = _numbers(dataset.frame, numeric)
            summary = standardize.moments(numbers)

    keeps_constants = settings.standardize == "hellinger" or (
        metric.sees_constants and settings.standardize in ("none", "log")
    )
    useful = summary.known > 0 if keeps_constants else summary.deviation > 0
    categories = {name: pd.Index(dataset.frame[name].dropna().unique()) for name in text}
    constant = [name for name, keep in zip(numeric, useful, strict=True) if not keep]
    constant += [name for name, levels in categories.items() if len(levels) < 2]
    if len(constant) == len(numeric) + len(text):
        raise InputError("No variable differs between the objects, so they would all lie on one point.")
    if constant:
        notes.append(f"{count(len(constant), 'column')} left out for being empty or constant: {listing(constant)}.")
        # Without them, further rows may have no values.
        dataset, table, more = prepare(dataset.with_roles(dict.fromkeys(constant, "annotation")), settings)
        return dataset, table, [*notes, *more]

    remarks = []
    medians = np.nanmedian(numbers, axis=0) if settings.gaps == "median" and numeric else None
    if medians is not None and (gaps := int((len(numbers) - summary.known).sum())):
        remarks.append(f"{count(gaps, 'gap')} filled with the column's median.")
        numbers = _filled(numbers, medians)
        summary = standardize.moments(numbers)

    _check_signs(numbers, dataset.labels, numeric, settings)
    remarks += _dominance(summary, numeric, settings)
    scale = standardize.learn(str(settings.standardize), numbers, summary)
    codes = _codes(dataset.frame, categories)
    z = _beside(standardize.applied(scale, numbers), codes)
    complete = bool((summary.known == len(z)).all()) and not np.isnan(codes).any()
    _check_rows(z, dataset.labels, settings, complete)
    reference = _frame_of_reference(z, len(numeric), str(settings.metric))
    columns, values = [*numeric, *categories], _for_metric(z, reference)
    return (
        dataset,
        Table(columns, categories, medians, scale, reference, settings, complete, z, values, tuple(remarks)),
        notes,
    )


def require_two(dataset: Dataset, why: str = "") -> None:
    if len(dataset.labels) < 2:
        raise InputError(f"A map needs at least two objects, and there would be {len(dataset.labels)}. {why}".strip())


def _numbers(frame: pd.DataFrame, names: list[str]) -> Floats:
    """Dates count in days."""
    chosen = frame if list(frame.columns) == names else frame[names]
    dtypes = chosen.dtypes
    if (dtypes == np.float64).all():
        return chosen.to_numpy(dtype=float)
    if text := [name for name, dtype in dtypes.items() if pd.api.types.is_string_dtype(dtype)]:
        raise InputError(f"{listing(text)} must hold numbers, as on the map, but holds text.")
    dates = [str(name) for name, dtype in dtypes.items() if dtype.kind == "M"]
    days = {name: (chosen[name].dt.tz_localize(None) - pd.Timestamp(0)) / pd.Timedelta(days=1) for name in dates}
    return chosen.assign(**days).to_numpy(dtype=float)


def _codes(frame: pd.DataFrame, categories: Mapping[str, "pd.Index[Any]"]) -> Floats:
    """A category that was never seen gets -1, and so differs from all the others."""
    codes = [
        np.where(frame[name].isna(), np.nan, levels.get_indexer(pd.Index(frame[name])))
        for name, levels in categories.items()
    ]
    return np.reshape(codes, (len(categories), len(frame))).T


def _beside(numbers: Floats, codes: Floats) -> Floats:
    return np.hstack([numbers, codes]) if codes.size else numbers


def _filled(numbers: Floats, medians: Floats | None) -> Floats:
    return numbers if medians is None else np.where(np.isnan(numbers), medians, numbers)


def _rows_to_leave_out(dataset: Dataset, numbers: Floats, text: list[str], gaps: str) -> tuple[Flags, list[str]]:
    blank = np.hstack([np.isnan(numbers), dataset.frame[text].isna().to_numpy(dtype=bool)])
    blank = blank[:, ~blank.all(axis=0)]
    dropped = np.asarray(blank.any(axis=1) if gaps == "drop" else blank.all(axis=1))
    reason = "having gaps" if gaps == "drop" else "having no values"
    note = f"{count(int(dropped.sum()), 'row')} left out for {reason}: {listing(dataset.labels[dropped])}."
    return dropped, [note] if dropped.any() else []


def _check_signs(numbers: Floats, labels: "pd.Index[Any]", names: list[str], settings: Settings) -> None:
    metric = METRICS[str(settings.metric)]
    if settings.standardize in ("log", "hellinger"):
        needy = f"The standardization '{STANDARDIZATIONS[settings.standardize].name}'"
    elif metric.needs_amounts and settings.standardize == "none":
        needy = f"{metric.name} distance"
    else:
        return
    if (negative := numbers < 0).any():
        row, column = np.unravel_index(negative.argmax(), negative.shape)
        raise InputError(
            f"{needy} is for amounts, but '{labels[int(row)]}' has {numbers[row, column]:g} under '{names[column]}'. "
            "Correct the cell, leave the column out, or choose another setting."
        )


def _check_rows(z: Floats, labels: "pd.Index[Any]", settings: Settings, complete: bool) -> None:
    """Refuse the rows for which the metric has no answer."""
    metric = METRICS[str(settings.metric)]
    if settings.metric == "mahalanobis" and not complete:
        raise InputError("Mahalanobis distance cannot skip gaps. Fill them with the median, or leave those rows out.")
    if settings.metric in ("braycurtis", "cosine"):
        undefined, cause = ~(np.abs(z) > 0).any(axis=1), "is all zeros"
    elif settings.metric == "correlation":
        undefined, cause = ~(np.fmax.reduce(z, axis=1) > np.fmin.reduce(z, axis=1)), "has one value throughout"
    else:
        return
    if undefined.any():
        after = "" if settings.standardize == "none" else " once standardized"
        raise InputError(
            f"{metric.name} distance is undefined for a row that {cause}{after}: "
            f"{listing(labels[np.flatnonzero(undefined)])}. "
            "Exclude such rows, or choose another metric."
        )


def _dominance(summary: standardize.Moments, names: list[str], settings: Settings) -> list[str]:
    if settings.standardize != "none" or len(names) < 2:
        return []
    if settings.metric not in ("euclidean", "manhattan", "chebyshev", "minkowski"):
        return []
    shares = summary.deviation**2 / (summary.deviation**2).sum()
    if shares.max() < 0.9:
        return []
    return [
        f"'{names[shares.argmax()]}' holds {min(shares.max(), 0.999):.1%} of the variance, so the map shows little "
        "else. Standardize to give the other variables a say."
    ]


def _frame_of_reference(z: Floats, numeric: int, metric: str) -> Floats | None:
    if metric == "gower":
        ranges = np.fmax.reduce(z, axis=0) - np.fmin.reduce(z, axis=0)
        return np.where(np.arange(z.shape[1]) < numeric, 1 / ranges, 1)
    if metric != "mahalanobis":
        return None
    if z.shape[1] >= len(z) - 1:
        raise InputError(
            f"Mahalanobis distance needs more objects than variables: with {count(len(z), 'object')} and "
            f"{count(z.shape[1], 'variable')}, all distances come out equal. Choose another metric."
        )
    covariance = np.atleast_2d(np.cov(z, rowvar=False))
    deviation = np.sqrt(covariance.diagonal())
    deviation = np.where(deviation > 0, deviation, 1)
    variances, directions = np.linalg.eigh(covariance / np.outer(deviation, deviation))
    # A variable that is a sum of others adds no direction.
    real = variances > 1e-12 * variances[-1]
    return np.asarray((directions[:, real] / np.sqrt(variances[real]) / deviation[:, None])[:, ::-1])


def _for_metric(z: Floats, reference: Floats | None) -> Floats:
    if reference is None:
        return z
    return z * reference if reference.ndim == 1 else z @ reference
