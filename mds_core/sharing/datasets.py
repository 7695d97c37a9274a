"""A `Dataset` in the saved format."""

from typing import Any, get_args

import numpy as np
import pandas as pd

from mds_core.data.dataset import Dataset
from mds_core.data.limits import MAX_MATRIX_OBJECTS, MAX_ROWS
from mds_core.data.read_options import Kind
from mds_core.errors import InputError
from mds_core.sharing.archive import Reader, Writer


def write(dataset: Dataset, writer: Writer) -> dict[str, Any]:
    saved: dict[str, Any] = {
        "kind": dataset.kind,
        "labels": write_labels(dataset.labels, writer),
        "notes": dataset.notes,
    }
    if dataset.kind == "table":
        saved["columns"] = _write_columns(dataset.frame, writer)
        saved["roles"] = {name: role for name, role in dataset.roles.items() if role != "variable"}
    else:
        for number, row in enumerate(dataset.frame.to_numpy()):
            writer.numbers(row[: number + 1])
    saved["joined"] = None if dataset.joined is None else _write_columns(dataset.joined, writer)
    saved["excluded"] = len(dataset.excluded)
    writer.text(pd.Index(dataset.excluded, dtype=str))
    return saved


def read(saved: Any, reader: Reader) -> Dataset:
    kind, labels = saved["kind"], read_labels(saved["labels"], reader)
    require(kind in get_args(Kind))
    frame = _read_columns(saved["columns"], labels, reader) if kind == "table" else _read_matrix(kind, labels, reader)
    joined = None if saved["joined"] is None else _read_columns(saved["joined"], labels, reader)
    dataset = Dataset(kind, frame, joined=joined, notes=tuple(map(str, saved["notes"])))
    dataset = dataset.with_roles(saved.get("roles", {})).excluding(read_names(saved["excluded"], reader))
    require(dataset.attributes.columns.is_unique)
    return dataset


def write_labels(labels: "pd.Index[Any]", writer: Writer) -> dict[str, Any]:
    """Whole numbers stay numbers; any other labels are saved as text."""
    is_whole = labels.dtype.kind in "iu"
    writer.text(labels)
    return {"count": len(labels), "name": None if labels.name is None else str(labels.name), "whole": is_whole}


def read_labels(saved: Any, reader: Reader) -> "pd.Index[Any]":
    if saved["count"] > MAX_ROWS:
        raise InputError(f"The project is too large: it has {saved['count']:,} objects, and the limit is {MAX_ROWS:,}.")
    labels = pd.Index(reader.text(saved["count"]), name=saved["name"] and str(saved["name"]))
    require(labels.is_unique and not labels.hasnans)
    return labels.astype(np.int64) if saved["whole"] else labels


def read_names(count: int, reader: Reader) -> list[str]:
    return read_labels({"count": count, "name": None, "whole": False}, reader).tolist()


def require(is_sound: object) -> None:
    if not is_sound:
        raise ValueError("the parts of the project do not fit together")


def _write_columns(frame: pd.DataFrame, writer: Writer) -> list[tuple[str, str]]:
    columns = []
    for name, column in frame.items():
        if pd.api.types.is_numeric_dtype(column):
            kind = "number"
            writer.numbers(column.to_numpy(dtype=float, na_value=np.nan))
        else:
            kind = "date" if column.dtype.kind == "M" else "text"
            writer.text(column.dt.tz_localize(None) if kind == "date" else column)
        columns.append((str(name), kind))
    return columns


def _read_columns(saved: Any, labels: "pd.Index[Any]", reader: Reader) -> pd.DataFrame:
    columns: dict[str, Any] = {}
    for name, kind in saved:
        require(isinstance(name, str) and name not in columns and kind in ("number", "date", "text"))
        if kind == "number":
            columns[name] = reader.numbers(len(labels))
            require(not np.isinf(columns[name]).any())
        else:
            text = reader.text(len(labels))
            columns[name] = (pd.to_datetime(text, format="ISO8601") if kind == "date" else text).array
    return pd.DataFrame(columns, index=labels)


def _read_matrix(kind: str, labels: "pd.Index[Any]", reader: Reader) -> pd.DataFrame:
    size = len(labels)
    if size > MAX_MATRIX_OBJECTS:
        raise InputError(
            f"The project is too large: its matrix has {size:,} objects, and the limit is {MAX_MATRIX_OBJECTS:,}."
        )
    values = np.empty((size, size))
    for number in range(size):
        row = reader.numbers(number + 1)
        require(not np.isinf(row).any() and (kind == "similarity" or (row[-1] == 0 and not (row < 0).any())))
        values[number, : number + 1] = values[: number + 1, number] = row
    return pd.DataFrame(values, index=labels, columns=labels, copy=False)
