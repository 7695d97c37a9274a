"""Any frozen dataclass in the saved format, by the types of its fields, so that a new field needs no code here.

A field at its default is left out, which keeps links short. An array is named by the path to its field.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import MISSING, Field, fields, is_dataclass
from functools import cache, reduce
from operator import or_
from types import NoneType, SimpleNamespace, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import msgspec
import numpy as np
import pandas as pd

from mds_core.data.dataset import Dataset
from mds_core.data.facts import Fact, kinds_of_fact
from mds_core.errors import InputError
from mds_core.sharing.archive import require
from mds_core.sharing.arrays import ArrayKind, ArrayReader, ArrayWriter, SavedFrame, SavedLabels

LONGEST_LIST = 1000
"""A longer list of text, such as a large selection, becomes an array."""
# Only pandas' stubs take a parameter, so "pd.Series[float]" cannot be evaluated with pandas itself.
_PANDAS = SimpleNamespace(
    DataFrame=pd.DataFrame, Series=defaultdict(lambda: pd.Series), Index=defaultdict(lambda: pd.Index)
)


class SavedArray(msgspec.Struct, forbid_unknown_fields=True):
    shape: tuple[int, ...]
    dtype: str


def newer(what: str) -> InputError:
    return InputError(f"This project was saved by a newer MDS Explorer: {what}. Upgrade MDS Explorer to open it.")


def write(value: Any, path: str, arrays: ArrayWriter) -> Any:
    """The value as JSON can hold it, with its arrays and frames handed to `arrays`."""
    match value:
        case np.generic():
            return write(value.item(), path, arrays)
        case float() if not math.isfinite(value):
            return {"$float": repr(value)}
        case np.ndarray():
            return msgspec.to_builtins(_write_array(value, path, arrays))
        case pd.DataFrame():
            return msgspec.to_builtins(arrays.frame(path, value))
        case pd.Series():
            return write(value.to_frame("" if value.name is None else value.name), path, arrays)
        case pd.Index():
            return msgspec.to_builtins(arrays.labels(path, value))
        case Mapping():
            return [[key, write(each, _within(path, key), arrays)] for key, each in value.items()]
        case tuple() | list() if len(value) > LONGEST_LIST and set(map(type, value)) == {str}:
            arrays.text(path, pd.Index(value, dtype=str))
            return {"$text": path}
        case tuple() | list():
            return [write(each, _within(path, at), arrays) for at, each in enumerate(value)]
    return _write_record(value, path, arrays) if is_dataclass(value) else msgspec.to_builtins(value)


def read(saved: Any, hint: Any, path: str, arrays: ArrayReader) -> Any:
    """The value of this type that `write` saved. Raises `ValueError` or `TypeError` for any other."""
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if origin in (Union, UnionType) and len(arguments) == 2 and arguments[1] is NoneType:
        return None if saved is None else read(saved, arguments[0], path, arrays)
    if is_dataclass(origin):
        return _read_record(msgspec.convert(saved, dict[str, Any]), hint, path, arrays)
    if origin is np.ndarray:
        return _read_array(msgspec.convert(saved, SavedArray), hint, path, arrays)
    if origin is pd.DataFrame:
        return arrays.frame(path, msgspec.convert(saved, SavedFrame))
    if origin is pd.Series:
        ((name, column),) = read(saved, pd.DataFrame, path, arrays).items()
        return column.rename(name or None)
    if origin is pd.Index:
        return arrays.labels(path, msgspec.convert(saved, SavedLabels))
    if origin is Fact:
        return _read_fact(saved)
    if origin in (Mapping, dict):
        pairs = msgspec.convert(saved, list[tuple[arguments[0], Any]])  # type: ignore[valid-type]
        return {key: read(each, arguments[1], _within(path, key), arrays) for key, each in pairs}
    is_sequence = origin is list or (origin is tuple and arguments[-1] is ...)
    if origin in (tuple, list) and isinstance(saved, list):
        hints = arguments[:1] * len(saved) if is_sequence else arguments
        items = enumerate(zip(saved, hints, strict=True))
        return origin(read(each, kind, _within(path, at), arrays) for at, (each, kind) in items)
    return msgspec.convert(_unmarked(saved, arrays), hint)


def _write_record(record: Any, path: str, arrays: ArrayWriter) -> dict[str, Any]:
    saved = {}
    for field in fields(record):
        value, name = getattr(record, field.name), _within(path, field.name)
        if isinstance(record, Dataset) and record.kind != "table" and field.name == "frame":
            saved[field.name] = msgspec.to_builtins(arrays.matrix(name, value))
        elif not _is_default(value, field):
            saved[field.name] = write(value, name, arrays)
    return saved


def _read_record(saved: dict[str, Any], record: Any, path: str, arrays: ArrayReader) -> Any:
    hints = _hints(record)
    if unknown := [name for name in saved if name not in hints]:
        raise newer(f"it has the field '{_within(path, unknown[0])[:80]}'")
    return record(**{name: read(each, hints[name], _within(path, name), arrays) for name, each in saved.items()})


def _is_default(value: Any, field: Field[Any]) -> bool:
    default = field.default if field.default_factory is MISSING else field.default_factory()
    return type(value) is type(default) and (value == default) is True


def _write_array(array: Any, path: str, arrays: ArrayWriter) -> SavedArray:
    if array.dtype.kind in "OUT":
        arrays.text(path, pd.Index(array.ravel(), dtype=str))
        return SavedArray(array.shape, "str")
    arrays.numbers(path, _array_kind(array.dtype), [array])
    return SavedArray(array.shape, array.dtype.name)


def _read_array(saved: SavedArray, hint: Any, path: str, arrays: ArrayReader) -> Any:
    require(min(saved.shape, default=0) >= 0)
    if saved.dtype == "str":
        array = arrays.text(path).to_numpy(dtype=object)
    else:
        dtype = np.dtype(saved.dtype)
        require(dtype.kind in "fiub")
        array = arrays.numbers(path, _array_kind(dtype)).astype(dtype, copy=False)
    if (wanted := _scalar_type(hint)) is not None:
        array = array.astype(wanted, casting="same_kind", copy=False)
    return array.reshape(saved.shape)


def _array_kind(dtype: np.dtype[Any]) -> ArrayKind:
    return "float" if dtype.kind == "f" else "integer"


def _scalar_type(hint: Any) -> Any:
    """That of `Floats`, `Indices` or `Flags`."""
    scalar = get_args(get_args(hint)[1])[0] if get_args(hint) else None
    return scalar if scalar in (np.float64, np.intp, np.bool_) else None


def _read_fact(saved: Any) -> Fact:
    kinds = kinds_of_fact()
    if (tag := msgspec.convert(saved["fact"], str)) not in [kind.__name__ for kind in kinds]:
        raise newer(f"it has the fact '{tag[:80]}'")
    fact: Fact = msgspec.convert(saved, reduce(or_, kinds))
    return fact


def _unmarked(saved: Any, arrays: ArrayReader) -> Any:
    match saved:
        case {"$float": str(text)}:
            return float(text)
        case {"$text": str(name)}:
            return arrays.text(name).tolist()
    return saved


@cache
def _hints(record: type) -> dict[str, Any]:
    hints = get_type_hints(record, localns={"pd": _PANDAS}, include_extras=True)
    return {field.name: hints[field.name] for field in fields(record)}


def _within(path: str, step: object) -> str:
    return f"{path}.{step}" if path else str(step)
