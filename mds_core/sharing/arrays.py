"""The named arrays of a saved project, and the frames that are made of them."""

from collections.abc import Iterable
from itertools import compress
from typing import Any, Literal

import msgspec
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mds_core.data.limits import MAX_COLUMNS, MAX_MATRIX_OBJECTS, MAX_ROWS
from mds_core.sharing.archive import Reader, Writer, require, require_at_most

ArrayKind = Literal["float", "integer", "text"]
Directory = dict[str, tuple[ArrayKind, int]]
"""Each array's kind and length by its name, in the order of the archive."""

_DTYPES = {"float": "<f8", "integer": "<i8"}
_FLOAT, _INTEGER, _BOOLEAN, _DATE, _TEXT = "fibdt"
_COLUMN_KINDS = {"f": _FLOAT, "i": _INTEGER, "u": _INTEGER, "b": _BOOLEAN, "M": _DATE}


class SavedLabels(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Labels are an array of text or of integers, unless they count the rows."""

    count: int
    name: str | None = None
    counted_from: int | None = None


class SavedFrame(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A frame's arrays are `labels`, and `columns` with `floats`, `integers` and `texts`, or else `triangle`."""

    labels: SavedLabels
    kinds: str | None = None
    """A letter for each column: float, integer, boolean, date or text. A symmetric matrix has none."""


class ArrayWriter:
    def __init__(self) -> None:
        self._writer, self._directory = Writer(), Directory()

    def numbers(self, name: str, kind: ArrayKind, chunks: Iterable[NDArray[Any]]) -> None:
        length = 0
        for chunk in chunks:
            self._writer.numbers(chunk, _DTYPES[kind])
            length += chunk.size
        self._list(name, kind, length)

    def text(self, name: str, values: "pd.Series[Any] | pd.Index[Any]") -> None:
        if len(values):
            self._writer.text(values)
        self._list(name, "text", len(values))

    def labels(self, name: str, labels: "pd.Index[Any]") -> SavedLabels:
        """Whole numbers stay numbers; any other labels are saved as text."""
        saved = SavedLabels(len(labels), None if labels.name is None else str(labels.name))
        if isinstance(labels, pd.RangeIndex) and labels.step == 1:
            saved.counted_from = labels.start
        elif _kind(labels) == _INTEGER:
            self.numbers(name, "integer", [labels.to_numpy()])
        else:
            self.text(name, labels.to_flat_index())
        return saved

    def frame(self, name: str, frame: pd.DataFrame) -> SavedFrame:
        labels = self.labels(f"{name}.labels", frame.index)
        self.text(f"{name}.columns", frame.columns.to_flat_index())
        if (frame.dtypes == np.float64).all():
            self.numbers(f"{name}.floats", "float", frame.to_numpy(dtype=float).T)
            return SavedFrame(labels, _FLOAT * frame.shape[1])
        columns = [(_kind(column), column) for _, column in frame.items()]
        floats = (column.to_numpy(float, na_value=np.nan) for kind, column in columns if kind == _FLOAT)
        self.numbers(f"{name}.floats", "float", floats)
        integers = (column.to_numpy(np.int64) for kind, column in columns if kind in (_INTEGER, _BOOLEAN))
        self.numbers(f"{name}.integers", "integer", integers)
        if texts := [_as_text(column, kind) for kind, column in columns if kind in (_DATE, _TEXT)]:
            self.text(f"{name}.texts", pd.concat(texts, ignore_index=True))
        return SavedFrame(labels, "".join(kind for kind, _ in columns))

    def matrix(self, name: str, frame: pd.DataFrame) -> SavedFrame:
        labels = self.labels(f"{name}.labels", frame.index)
        values = frame.to_numpy(dtype=float)
        # A symmetric matrix is its own transpose, so either memory order gives rows without a copy.
        rows = values.T if values.flags.f_contiguous else values
        self.numbers(f"{name}.triangle", "float", (row[: number + 1] for number, row in enumerate(rows)))
        return SavedFrame(labels)

    def finish(self, manifest: dict[str, Any]) -> bytes:
        return self._writer.finish({**manifest, "arrays": self._directory})

    def _list(self, name: str, kind: ArrayKind, length: int) -> None:
        if length:
            self._directory[name] = kind, length


class ArrayReader:
    """Each array is handed out once, so that a small file cannot fill the memory. One not listed is empty."""

    def __init__(self, reader: Reader) -> None:
        self._directory = msgspec.convert(reader.manifest["arrays"], Directory)
        self._arrays: dict[str, Any] = {
            name: reader.text(length) if kind == "text" else reader.numbers(length, _DTYPES[kind])
            for name, (kind, length) in self._directory.items()
        }
        reader.finish()

    def numbers(self, name: str, kind: ArrayKind) -> NDArray[Any]:
        require(self._kind_of(name) in (kind, None))
        return np.asarray(self._arrays.pop(name, ()), _DTYPES[kind])

    def text(self, name: str) -> "pd.Series[str]":
        require(self._kind_of(name) in ("text", None))
        return pd.Series(self._arrays.pop(name, []), dtype=str)

    def labels(self, name: str, saved: SavedLabels) -> "pd.Index[Any]":
        labels: pd.Index[Any]
        if saved.counted_from is not None:
            labels = pd.RangeIndex(saved.counted_from, saved.counted_from + saved.count, name=saved.name)
        else:
            is_whole = self._kind_of(name) == "integer"
            labels = pd.Index(self.numbers(name, "integer") if is_whole else self.text(name), name=saved.name)
        require(len(labels) == saved.count)
        return labels

    def frame(self, name: str, saved: SavedFrame) -> pd.DataFrame:
        if not saved.kinds:  # With no cells, nothing else bounds the rows.
            require_at_most(MAX_ROWS, saved.labels.count, "objects")
        labels = self.labels(f"{name}.labels", saved.labels)
        if saved.kinds is None:
            return self._matrix(name, labels)
        kinds, size, names = saved.kinds, len(labels), pd.Index(self.text(f"{name}.columns"))
        require_at_most(MAX_COLUMNS, len(kinds), "columns")
        floats = self.numbers(f"{name}.floats", "float").reshape(kinds.count(_FLOAT), size)
        is_float = [kind == _FLOAT for kind in kinds]
        frame = pd.DataFrame(floats.T, labels, list(compress(range(len(kinds)), is_float)), copy=False)
        if not all(is_float):
            frame = pd.concat([frame, self._other_columns(name, kinds, labels)], axis=1).sort_index(axis=1)
        return frame.set_axis(names, axis=1)

    def _other_columns(self, name: str, kinds: str, labels: "pd.Index[Any]") -> pd.DataFrame:
        size, columns = len(labels), dict[int, Any]()
        whole = [at for at, kind in enumerate(kinds) if kind in (_INTEGER, _BOOLEAN)]
        for at, values in zip(
            whole, self.numbers(f"{name}.integers", "integer").reshape(len(whole), size), strict=True
        ):
            columns[at] = values.astype(bool) if kinds[at] == _BOOLEAN else values
        written, texts = [at for at, kind in enumerate(kinds) if kind in (_DATE, _TEXT)], self.text(f"{name}.texts")
        require(len(texts) == len(written) * size)
        for number, at in enumerate(written):
            text = texts.iloc[number * size : (number + 1) * size]
            columns[at] = (pd.to_datetime(text, format="ISO8601") if kinds[at] == _DATE else text).array
        return pd.DataFrame(columns, index=labels)

    def _matrix(self, name: str, labels: "pd.Index[Any]") -> pd.DataFrame:
        size, triangle = len(labels), self.numbers(f"{name}.triangle", "float")
        require_at_most(MAX_MATRIX_OBJECTS, size, "objects in a matrix")
        require(len(triangle) == size * (size + 1) // 2)
        rows = np.split(triangle, np.cumsum(np.arange(1, size)))
        return symmetric_frame(rows, labels)

    def _kind_of(self, name: str) -> ArrayKind | None:
        return self._directory[name][0] if name in self._directory else None


def symmetric_frame(lower_rows: Iterable[NDArray[Any]], labels: "pd.Index[Any]") -> pd.DataFrame:
    values = np.empty((len(labels), len(labels)))
    for number, row in enumerate(lower_rows):
        values[number, : number + 1] = values[: number + 1, number] = row
    return pd.DataFrame(values, index=labels, columns=labels, copy=False)


def _kind(column: "pd.Series[Any] | pd.Index[Any]") -> str:
    kind = _COLUMN_KINDS.get(column.dtype.kind, _TEXT)
    if kind in (_INTEGER, _BOOLEAN) and column.hasnans:
        return _FLOAT
    return _TEXT if column.dtype.kind == "u" and (column >= 2**63).any() else kind


def _as_text(column: "pd.Series[Any]", kind: str) -> "pd.Series[str]":
    return (column.dt.tz_localize(None) if kind == _DATE else column).astype(str)
