"""DataFrames and arrays, whose rows and columns are taken as they are."""

from dataclasses import fields, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from mds_core.data.dataset import Dataset, Source
from mds_core.data.label_column import LabelColumn
from mds_core.data.read_options import ReadOptions
from mds_core.data.shape import Role
from mds_core.errors import InputError
from mds_core.reading import sizes
from mds_core.reading.formats.lists import spells_a_vector, vectors_in
from mds_core.reading.formats.parquet import arrow_sheet
from mds_core.reading.layout import sheet_dataset
from mds_core.reading.layouts.evidence import Square, looks_like_matrix, placed
from mds_core.reading.layouts.matrix import matrix_dataset
from mds_core.reading.layouts.pair_values import named_pairs, pair_square
from mds_core.reading.layouts.vectors import vector_dataset, which_vectors
from mds_core.reading.names import made_unique, match_columns
from mds_core.reading.notes import Notes, with_notes
from mds_core.reading.structure import counts
from mds_core.reading.structure.gaps import blocks, count_gaps
from mds_core.support.parallel import on_every_core
from mds_core.support.wording import count, listing

OPTIONS = ("kind", "triangle", "negatives", "transpose", "value_column")


def frame_dataset(data: Any, options: ReadOptions) -> Dataset:
    if options.kind == "sorting":
        return sheet_dataset(arrow_sheet(pa.Table.from_pandas(typed(as_frame(data)).rename(columns=str))), options)
    given = [field.name for field in fields(options) if getattr(options, field.name) not in (None, ())]
    if unused := [name for name in given if name not in OPTIONS]:
        raise InputError(f"A DataFrame or array is taken as it is, so {listing(unused)} does not apply to it.")
    frame = as_frame(data)
    if options.transpose:
        frame = frame.T
    sizes.check_enough(len(frame))
    if (dataset := _vector_table(frame, options)) is not None:
        return dataset
    frame = typed(frame)
    if options.kind != "table" and (square := _square(frame, forced=options.kind is not None)):
        dataset = matrix_dataset(square, options)
        if np.may_share_memory(dataset.frame.to_numpy(), frame.iloc[:, 0].to_numpy()):
            # Copy-on-write guards the values only while pandas knows that they are shared.
            return replace(dataset, frame=frame.set_axis(dataset.labels).set_axis(dataset.frame.columns, axis=1))
        return dataset
    if options.triangle or options.negatives:
        raise InputError("The DataFrame or array was read as a table, which has no triangle or negative distances.")
    return _table(frame, options, is_named=isinstance(data, pd.DataFrame))


def _vector_table(frame: pd.DataFrame, options: ReadOptions) -> Dataset | None:
    boxed = [j for j, dtype in enumerate(frame.dtypes) if dtype.kind == "O"]
    found = {str(frame.columns[j]): j for j in boxed if _is_vector(next(iter(frame.iloc[:100, j].dropna()), None))}
    if options.value_column is not None and options.value_column not in found:
        raise InputError(f"In a DataFrame, the value column must hold vectors, and '{options.value_column}' does not.")
    if not found:
        return None
    if options.value_column is None and len(found) > 1:
        raise which_vectors({name: name for name in found})
    name, notes = str(options.value_column or next(iter(found))), Notes()
    try:
        cells = pa.array(frame.iloc[:, found[name]].tolist(), from_pandas=True)
    except pa.ArrowException as error:
        raise InputError(f"Column '{name}' holds vectors, but also other things ({error}).") from error
    beside = typed(frame.iloc[:, [j for j in range(frame.shape[1]) if j not in found.values()]]).rename(columns=str)
    beside = beside.set_axis(made_unique(frame.index, "labels", notes))
    return vector_dataset(beside, vectors_in(cells, name), name, replace(options, kind="table"), notes)


def _is_vector(cell: object) -> bool:
    if isinstance(cell, list | tuple | np.ndarray):
        return len(cell) >= 2 and all(isinstance(each, int | float | np.number) for each in cell)
    return isinstance(cell, str) and spells_a_vector(cell)


def as_frame(data: Any) -> pd.DataFrame:
    """A frame that later edits of `data` cannot reach. Copy-on-write sees to that for pandas objects."""
    if isinstance(data, pd.DataFrame | pd.Series):
        frame = pd.DataFrame(data).copy(deep=False)
        sizes.check_grid(*frame.shape)
        return frame.set_axis(_plain(frame.index)).set_axis(_plain(frame.columns), axis=1)
    try:
        array = data if isinstance(data, np.ndarray) else np.asarray(data, dtype=object)
    except ValueError as error:
        raise InputError(f"The rows do not form a table: {error}") from error
    if array.dtype.names:
        return as_frame(pd.DataFrame(array.ravel(), copy=True))
    if array.ndim != 2:
        raise InputError(
            f"An array needs a row for each object and rows of one length, but this one has the shape {array.shape}. "
            "For condensed distances, pass scipy.spatial.distance.squareform(values)."
        )
    sizes.check_grid(*array.shape)
    if array.dtype.kind not in "biuf" or np.ma.isMaskedArray(array):
        return pd.DataFrame(array, copy=True)
    copy = np.empty_like(array, dtype=np.float64, subok=False)
    on_every_core(lambda pair: np.copyto(*pair), zip(blocks(copy), blocks(array, like=copy), strict=True))
    return pd.DataFrame(copy, copy=False)


def _plain(labels: "pd.Index[Any]") -> "pd.Index[Any]":
    """Labels are looked up as text, which several levels or a gap would prevent."""
    if isinstance(labels, pd.MultiIndex):
        return pd.Index([", ".join(map(str, parts)) for parts in labels], dtype=str)
    return labels.astype(str).fillna("(blank)") if labels.hasnans else labels


def typed(frame: pd.DataFrame) -> pd.DataFrame:
    """Every column as float64, text or dates."""
    dtypes = set(frame.dtypes)
    if dtypes <= {np.dtype(np.float64)}:
        return frame
    if all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in dtypes):
        return frame.astype(np.float64)
    columns = [_typed_column(column, str(name)) for name, column in frame.reset_index(drop=True).items()]
    return pd.concat(columns, axis=1).set_axis(frame.index).set_axis(frame.columns, axis=1)


def _typed_column(column: "pd.Series[Any]", name: str) -> "pd.Series[Any]":
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.astype(object).astype(str)
    found = pd.api.types.infer_dtype(column, skipna=True)
    if found in ("floating", "integer", "mixed-integer-float", "decimal", "boolean", "empty"):
        return pd.Series(column.to_numpy(np.float64, na_value=np.nan))
    if found in ("datetime64", "datetime", "date"):
        zone = getattr(column.dtype, "tz", None)
        return pd.to_datetime(column, utc=zone is None, errors="coerce").dt.tz_localize(None)
    if found in ("timedelta64", "timedelta"):
        return pd.to_timedelta(column).dt.total_seconds()
    if found == "complex":
        raise InputError(f"Column '{name}' holds complex numbers. Give their real parts or their moduli.")
    if found.startswith("mixed"):
        filled = column.dropna()
        odd = filled[[not isinstance(cell, int | float | np.number) for cell in filled]]
        if 0 < len(odd) <= len(filled) / 2:
            raise InputError(
                f"Column '{name}' holds numbers, but has {odd.iloc[0]!r} at position {odd.index[0]}. "
                "Correct that cell, or convert the column with pandas.to_numeric or astype(str)."
            )
    return column.astype(str)


def _square(frame: pd.DataFrame, forced: bool) -> Square | None:
    rows, columns = frame.shape
    numeric = (frame.dtypes == np.float64).to_numpy()
    if rows != columns or not numeric.all():
        if forced and columns == 3 and list(numeric) == [False, False, True]:
            notes: Notes = []
            first, second = (pa.array(frame.iloc[:, j].astype(str).fillna("").tolist(), pa.string()) for j in (0, 1))
            return pair_square(named_pairs(first, second, frame.iloc[:, 2].to_numpy(), notes), None, notes)
        if forced:
            found = (
                f"has {count(rows, 'row')} and {count(columns, 'column')}" if numeric.all() else "holds text or dates"
            )
            raise InputError(
                f"A matrix must be square and numeric, with its labels as the index, but this {found}. "
                "A pair list must have two columns of text and one of numbers."
            )
        return None
    square = Square(frame.to_numpy(), frame.index)
    # Positions that pandas filled in are no evidence, and say nothing of the order.
    is_labelled = not any(isinstance(axis, pd.RangeIndex) for axis in frame.axes)
    evident = is_labelled and frame.index.equals(frame.columns)
    if not frame.index.equals(frame.columns):
        match = match_columns(*([str(label) for label in axis] for axis in frame.axes))
        if match and (is_labelled or (match.by_label and not match.note and len(match.labels) == rows)):
            labels = frame.index if len(match.labels) == rows else pd.Index(match.labels)
            square = Square(placed(square.values, match), labels, notes=[match.note] * bool(match.note))
            evident = is_labelled and match.by_label
    return square if forced or evident or looks_like_matrix(square) else None


def _table(frame: pd.DataFrame, options: ReadOptions, is_named: bool) -> Dataset:
    sizes.check_table(*frame.shape)
    notes: Notes = []
    names = made_unique(pd.Index([str(name) for name in frame.columns], dtype=str), "column names", notes)
    given = frame.index
    frame = frame.set_axis(names, axis=1).set_axis(labels := made_unique(given, "labels", notes))
    dtypes = dict(zip(names, frame.dtypes, strict=True))
    roles: dict[str, Role] = {name: "annotation" for name, dtype in dtypes.items() if dtype.kind == "M"}
    if len(roles) == len(names):
        raise InputError("There is no column of numbers or categories to map.")
    numeric = [name for name, dtype in dtypes.items() if dtype == np.float64]
    gaps = count_gaps(frame if len(numeric) == len(names) else frame[numeric])
    summary = f"{count(len(frame), 'object')}, {count(len(numeric), 'numeric variable')}"
    summary += f"; {count(gaps, 'gap')}" if gaps else ""
    source = Source(summary=summary, options=replace(options, kind="table"))
    # A bare array is only numbers, and may as well be pixels or codes as counts.
    content = counts.content_of(counts.sample_of(frame, numeric), numeric) if is_named else "measurements"
    return with_notes(
        Dataset("table", frame, roles, source=source, content=content, label_column=LabelColumn.of(labels, given)),
        notes,
    )
