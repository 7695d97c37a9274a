"""From a table's columns to the standardized numbers that a metric measures."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mds_core.data.dataset import Dataset
from mds_core.distance import refusals, remarks
from mds_core.distance.omissions import Omission
from mds_core.distance.options import METRICS, STANDARDIZATIONS
from mds_core.distance.refusals import Cells
from mds_core.distance.standardize import Columns, Moments, Scale, applied, moments
from mds_core.distance.tiles import DistanceFunction, Pair
from mds_core.errors import InputError
from mds_core.settings import Settings
from mds_core.support.arrays import Flags, Floats
from mds_core.support.wording import count, listing


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """The variables that enter the distance, and all that was learnt from them."""

    columns: list[str]
    """Numbers first, then categories."""
    categories: Mapping[str, "pd.Index[Any]"]
    weights: Floats | None
    """One for each column, or `None` if each counts once."""
    medians: Floats | None
    """What fills the gaps among numbers, if anything does."""
    scale: Scale
    rescaling: Floats | None
    """What the metric multiplies standardized numbers by: a factor for each, or a whitening matrix."""
    settings: Settings
    complete: bool
    standardized: Floats
    """Z, with a code for each category."""
    values: Floats
    """What the metric measures: Z, after any rescaling."""
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Table: {count(len(self.values), 'object')}, {count(len(self.columns), 'variable')}>"

    @property
    def metric(self) -> DistanceFunction:
        numeric = len(self.columns) - len(self.categories)
        return DistanceFunction(str(self.settings.metric), self.settings.power, numeric, self.weights)

    def take(self, rows: Any) -> "Table":
        """The objects at these positions, on the same scale."""
        values = self.values[rows]
        same = self.values is self.standardized
        return replace(self, standardized=values if same else self.standardized[rows], values=values)

    def encode(self, frame: pd.DataFrame) -> Floats:
        """New rows as the metric measures them, on the scale of the old ones."""
        if lacking := [name for name in self.columns if name not in frame.columns]:
            raise InputError(f"The new rows lack {listing(lacking)}. They need every variable of the map.")
        numeric = self.columns[: self.metric.numeric]
        cells = Cells(_filled(numbers_of(frame, numeric), self.medians), frame.index, numeric)
        refusals.check_signs(cells, self.settings)
        z, codes = applied(self.scale, cells.numbers), _codes(frame, self.categories)
        measured = _rescaled(z, self.rescaling)
        refusals.check_size(cells, Columns(measured), self.settings)
        refusals.check_rows(z, frame.index, self.settings, complete=not np.isnan(z).any())
        return _beside(measured, codes)

    def encode_numbers(self, numbers: Floats) -> Floats:
        """Rows of a table with no categories, as the metric measures them. Nothing is checked."""
        return _rescaled(self.scale(_filled(numbers, self.medians)), self.rescaling)

    def terms(self, first: int, second: int) -> Floats:
        """What each column adds to the sum from which the distance between two objects is made."""
        x, y = self.standardized[[first, second]]
        shared, terms = ~np.isnan(x + y), np.zeros(len(x))
        if not shared.any():
            return terms
        weights = np.ones(len(x)) if self.weights is None else self.weights
        rescaling = np.ones(0) if self.rescaling is None else self.rescaling
        if rescaling.ndim == 1:
            rescaling = np.pad(rescaling, (0, len(x) - len(rescaling)), constant_values=1)
        is_number = np.arange(len(x)) < self.metric.numeric
        pair = Pair(x[shared], y[shared], weights[shared], is_number[shared], self.settings.power, rescaling[shared])
        with np.errstate(invalid="ignore", divide="ignore"):
            terms[shared] = np.nan_to_num(METRICS[self.metric.name].terms(pair) * pair.weights)
        return terms


@dataclass(frozen=True, eq=False)
class _Usable:
    """The rows and columns that can be measured."""

    dataset: Dataset
    cells: Cells
    moments: Moments
    categories: Mapping[str, "pd.Index[Any]"]


def prepare(dataset: Dataset, settings: Settings) -> tuple[Dataset, Table, list[Omission]]:
    """The objects that can be mapped, their standardized variables, and what was left out."""
    omissions: list[Omission] = []
    if weightless := [name for name in dataset.variables if dataset.weights.get(name) == 0]:
        omissions.append(Omission("no weight", weightless))
        dataset = _without_variables(dataset, weightless)
    usable = _usable(dataset, settings, omissions)
    return usable.dataset, _standardized(usable, settings), omissions


def _usable(dataset: Dataset, settings: Settings, omissions: list[Omission]) -> _Usable:
    """Adds to `omissions`. Projects of version 1 do not record their rows, and rely on the same ones being left out."""
    metric, standardization = METRICS[str(settings.metric)], STANDARDIZATIONS[str(settings.standardize)]
    numeric = dataset.numeric_variables
    text = sorted(set(dataset.variables) - set(numeric), key=dataset.variables.index) if metric.takes_text else []
    if not numeric and not text:
        advice = "Choose the Gower distance for categories" if dataset.variables else "Make a column a variable"
        raise InputError(f"No variable holds numbers, so there is nothing to measure. {advice}.")

    numbers = numbers_of(dataset.frame, numeric)
    summary = moments(numbers)
    if text or (summary.known < len(numbers)).any():
        dropped = _rows_to_leave_out(dataset, numbers, text, settings.gaps)
        if dropped.any():
            omissions.append(Omission("gaps" if settings.gaps == "drop" else "no values", dataset.labels[dropped]))
            dataset = dataset.take(np.flatnonzero(~dropped))
            require_two(dataset, omissions[-1].note)
            numbers = numbers_of(dataset.frame, numeric)
            summary = moments(numbers)

    keeps_constants = standardization.by_row or (metric.sees_constants and standardization.keeps_constants)
    useful = summary.known > 0 if keeps_constants else summary.deviation > 0
    categories = {name: pd.Index(dataset.frame[name].dropna().unique()) for name in text}
    constant = [name for name, keep in zip(numeric, useful, strict=True) if not keep]
    constant += [name for name, levels in categories.items() if len(levels) < 2]
    if len(constant) == len(numeric) + len(text):
        raise InputError("No variable differs between the objects, so they would all lie on one point.")
    if not constant:
        return _Usable(dataset, Cells(numbers, dataset.labels, numeric), summary, categories)
    omissions.append(Omission("constant", constant))
    # Without them, further rows may have no values.
    return _usable(_without_variables(dataset, constant), settings, omissions)


def _standardized(usable: _Usable, settings: Settings) -> Table:
    metric, standardization = METRICS[str(settings.metric)], STANDARDIZATIONS[str(settings.standardize)]
    cells, summary, codes = usable.cells, usable.moments, _codes(usable.dataset.frame, usable.categories)
    names, gaps = [*cells.names, *usable.categories], int((len(codes) - summary.known).sum())
    weights, notes = _weights(usable.dataset, names, settings)
    numeric_weights = None if weights is None else weights[: len(cells.names)]
    has_blank_category = bool(np.isnan(codes).any())
    if gaps or has_blank_category:
        notes += remarks.on_sparse_rows(cells.numbers, codes, cells.labels)

    medians = np.nanmedian(cells.numbers, axis=0) if settings.gaps == "median" and cells.names else None
    if medians is not None and gaps:
        notes.insert(0, f"{count(gaps, 'gap')} filled with the column's median.")
        cells = replace(cells, numbers=_filled(cells.numbers, medians))
        summary, gaps = moments(cells.numbers), 0
    given, complete = Columns(cells.numbers, numeric_weights, summary), not gaps and not has_blank_category
    refusals.check_signs(cells, settings)
    refusals.check_representable(cells, given)

    scale = standardization.learn(given)
    z = applied(scale, cells.numbers)
    standardized = given if z is cells.numbers else Columns(z, numeric_weights)
    if not standardization.is_bounded:
        refusals.check_representable(cells, standardized)
    refusals.check_rows(z, cells.labels, settings, complete)
    rescaling = metric.rescaling(standardized)
    measured = standardized if rescaling is None else Columns(_rescaled(z, rescaling))
    if not standardization.is_bounded:
        refusals.check_size(cells, measured, settings)
        refusals.check_spread(cells, measured, settings)

    notes += remarks.on_dominant_variable(given, cells.names, settings)
    notes += remarks.on_dominant_rows(cells, given, settings)
    z = _beside(z, codes)
    values = z if rescaling is None else _beside(measured.values, codes)
    return Table(
        names, usable.categories, weights, medians, scale, rescaling, settings, complete, z, values, tuple(notes)
    )


def require_two(dataset: Dataset, why: str = "") -> None:
    if len(dataset.labels) < 2:
        raise InputError(f"A map needs at least two objects, and there would be {len(dataset.labels)}. {why}".strip())


def numbers_of(frame: pd.DataFrame, names: list[str]) -> Floats:
    """Some columns as an array. Dates count in days."""
    chosen = frame if list(frame.columns) == names else frame[names]
    dtypes = chosen.dtypes
    if (dtypes == np.float64).all():
        return chosen.to_numpy(dtype=float)
    if text := [name for name, dtype in dtypes.items() if pd.api.types.is_string_dtype(dtype)]:
        raise InputError(f"{listing(text)} must hold numbers, as on the map, but holds text.")
    dates = [str(name) for name, dtype in dtypes.items() if dtype.kind == "M"]
    days = {name: (chosen[name].dt.tz_localize(None) - pd.Timestamp(0)) / pd.Timedelta(days=1) for name in dates}
    return chosen.assign(**days).to_numpy(dtype=float)


def _without_variables(dataset: Dataset, names: list[str]) -> Dataset:
    return replace(dataset, roles={**dataset.roles, **dict.fromkeys(names, "annotation")})


def _weights(dataset: Dataset, names: list[str], settings: Settings) -> tuple[Floats | None, list[str]]:
    """The weights that apply, and a note if they rest."""
    metric, weights = METRICS[str(settings.metric)], np.array([dataset.weights.get(name, 1.0) for name in names], float)
    if (weights == 1).all():
        return None, []
    if not metric.takes_weights:
        return None, [f"The weights have no effect: to {metric.name} distance, repeating a variable changes nothing."]
    return weights, []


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


def _rows_to_leave_out(dataset: Dataset, numbers: Floats, text: list[str], gaps: str) -> Flags:
    blank = np.hstack([np.isnan(numbers), dataset.frame[text].isna().to_numpy(dtype=bool)])
    blank = blank[:, ~blank.all(axis=0)]
    return np.asarray(blank.any(axis=1) if gaps == "drop" else blank.all(axis=1))


@np.errstate(over="ignore")
def _rescaled(z: Floats, rescaling: Floats | None) -> Floats:
    if rescaling is None:
        return z
    return z * rescaling if rescaling.ndim == 1 else z @ rescaling
