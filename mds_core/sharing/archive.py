"""The container of the saved format: a ZIP of one JSON manifest, one run of numbers and one run of text."""

import io
import json
import zipfile
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from mds_core.data.limits import MAX_CELLS, MAX_FILE_BYTES, MAX_ROWS
from mds_core.errors import InputError
from mds_core.support.arrays import Floats

MANIFEST, NUMBERS, TEXT = "project.json", "numbers", "text"
# Room for the largest table or matrix, with its labels, coordinates and a comparison.
MOST_BYTES = {MANIFEST: 16 * 2**20, NUMBERS: 8 * (MAX_CELLS + 25 * MAX_ROWS), TEXT: 2 * MAX_FILE_BYTES}


class Writer:
    """Values are appended in order; the manifest must say enough to take them out in that order."""

    def __init__(self) -> None:
        self._parts: dict[str, list[Any]] = {NUMBERS: [], TEXT: []}

    def numbers(self, values: ArrayLike, dtype: str = "<f8") -> None:
        self._parts[NUMBERS].append(np.ascontiguousarray(values, dtype=dtype).ravel().view(np.uint8))

    def text(self, values: "pd.Series[Any] | pd.Index[Any]") -> None:
        """Each string's length in bytes (NaN for a gap) goes among the numbers."""
        strings = pa.chunked_array(pa.array(values.astype(str))).combine_chunks().cast(pa.large_string())
        self.numbers(pc.binary_length(strings).to_numpy(zero_copy_only=False))
        everything = pa.LargeListArray.from_arrays([0, len(strings)], strings.fill_null(""))
        joined = pc.binary_join(everything, pa.scalar("", pa.large_string()))[0].as_buffer()
        self._parts[TEXT].append(np.frombuffer(joined, np.uint8))

    def finish(self, manifest: dict[str, Any]) -> bytes:
        parts = {MANIFEST: [json.dumps(manifest, separators=(",", ":"), allow_nan=False).encode()], **self._parts}
        sizes = {name: sum(map(len, chunks)) for name, chunks in parts.items()}
        _check_sizes(sizes)
        packed, is_small = io.BytesIO(), sum(sizes.values()) < 2**20
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=9 if is_small else 1) as archive:
            for name, chunks in parts.items():
                with archive.open(name, "w") as entry:
                    for chunk in chunks:
                        entry.write(chunk)
        return packed.getvalue()


class Reader:
    """Raises `ValueError`, or an error of `zipfile` or `zlib`, on damage. Takes no more memory than is asked for."""

    def __init__(self, packed: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(packed))
        self.manifest: Any = json.loads(self._open(MANIFEST).read(MOST_BYTES[MANIFEST]))
        self._entries: dict[str, Any] = {}

    def numbers(self, length: int, dtype: str = "<f8") -> Floats:
        return np.frombuffer(self._take(NUMBERS, 8 * length), dtype)

    def text(self, length: int) -> "pd.Series[str]":
        lengths = self.numbers(length)
        known = ~np.isnan(lengths)
        if not ((lengths[known] >= 0) & (lengths[known] <= MOST_BYTES[TEXT])).all():
            raise ValueError("a text has an impossible length")
        offsets = np.append(0, np.cumsum(np.where(known, lengths, 0).astype(np.int64)))
        buffers = np.packbits(known, bitorder="little"), offsets, self._take(TEXT, int(offsets[-1]))
        strings = pa.Array.from_buffers(pa.large_string(), length, [pa.py_buffer(buffer) for buffer in buffers])
        strings.validate(full=True)
        return pd.Series(strings, dtype=str)

    def finish(self) -> None:
        """Reading an entry to its end is what verifies its checksum."""
        if any(entry.read(1) for entry in self._entries.values()):
            raise ValueError("values are left over")

    def _open(self, name: str) -> Any:
        entry = self._archive.getinfo(name)
        _check_sizes({name: entry.file_size})
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("only deflate unpacks in bounded steps")
        return self._archive.open(entry)

    def _take(self, name: str, size: int) -> Any:
        if name not in self._entries:
            self._entries[name] = self._open(name)
        entry = self._entries[name]
        if not 0 <= size <= self._archive.getinfo(name).file_size - entry.tell():
            raise ValueError("values are missing")
        taken = np.empty(size, np.uint8)
        for start in range(0, size, 2**24):
            taken[start : start + 2**24] = np.frombuffer(entry.read(min(2**24, size - start)), np.uint8)
        return taken


def is_archive(content: bytes) -> bool:
    """A ZIP's first entry has its name at byte 30."""
    return content.startswith(b"PK\x03\x04") and content.startswith(MANIFEST.encode(), 30)


def require(is_sound: object) -> None:
    if not is_sound:
        raise ValueError("the parts of the project do not fit together")


def require_at_most(limit: int, size: int, things: str) -> None:
    if size > limit:
        raise InputError(f"The project is too large: it has {size:,} {things}, and the limit is {limit:,}.")


def _check_sizes(sizes: dict[str, int]) -> None:
    for name, size in sizes.items():
        if size > MOST_BYTES[name]:
            raise InputError(
                f"The project is too large: its '{name}' part unpacks to {size / 2**20:,.0f} MB, "
                f"and the limit is {MOST_BYTES[name] / 2**20:,.0f} MB."
            )
