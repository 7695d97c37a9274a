"""Excel and OpenDocument workbooks, and SPSS and Stata files, parsed by a child process."""

import codecs
import contextlib
import io
import json
import re
import subprocess
import sys
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from mds_core.data import limits
from mds_core.errors import Answer, InputError, Question
from mds_core.reading import sizes
from mds_core.reading.grid import Sheet, grid_of
from mds_core.reading.notes import Notes, Skipped
from mds_core.support.wording import listing

CODE_PAGES = {"cp1252": "Western European", "cp1250": "Central European", "cp1251": "Cyrillic", "gb18030": "Chinese"}
CHILD = Path(__file__).with_name("workbook_child.py")


def workbook_sheet(content: bytes, wanted: str | None) -> Sheet:
    (sheet,) = _sheets(content, {"format": "workbook", "sheet": wanted})
    size = [sheet.grid.height, sheet.grid.width]
    return replace(sheet, sheets_alike=lambda: _sheets(content, {"format": "workbook", "alike": size}))


def labelled_sheet(content: bytes, program: str, encoding: str | None) -> Sheet:
    """The cases of an SPSS or Stata file, under the names of their variables."""
    (sheet,) = _sheets(content, {"format": program, "encoding": encoding and codecs.lookup(encoding).name})
    return replace(sheet, header_row=1, encoding=encoding)


def _sheets(content: bytes, request: dict[str, Any]) -> list[Sheet]:
    replies, arrays = _parsed(content, request)
    sheets = []
    for reply in replies:
        if "error" in reply:
            raise _refusal(reply, content, request)
        size = 8 * reply["height"] * (1 + reply["width"])
        sheets.append(_sheet(reply, arrays[:size]))
        arrays = arrays[size:]
    return sheets


def _sheet(reply: dict[str, Any], arrays: memoryview) -> Sheet:
    height, width, left = reply["height"], reply["width"], reply["left"]
    sizes.check_grid(height, left + width)
    saved = np.full((left + width) * height, np.nan)
    saved[left * height :] = np.frombuffer(arrays, dtype=np.float64, offset=8 * height)
    where = np.full(len(saved), -1, dtype=np.int32)
    texts: list[str | None] = []
    for row, column, cells in reply["texts"]:
        where[(left + column) * height + row :][: len(cells)] = len(texts) + np.arange(len(cells))
        texts += cells
    sizes.check_unpacked(sum(map(len, filter(None, texts))))
    store = pa.array(texts, pa.string()).take(pa.array(where, mask=where < 0))
    grid = grid_of(store, np.frombuffer(arrays, dtype=np.int64, count=height).astype(np.intp), saved)
    notes: Notes = [Skipped(f"Sheet '{name}'.", {"sheet": name}, "Read it instead") for name in reply["others"][:8]]
    if reply["others"]:
        notes.append(f"Sheet '{reply['name']}' was read. The workbook also has {listing(reply['others'], 8)}.")
    if coded := reply.get("scales"):
        notes.append(f"Answers on a scale were read as their codes, and not their labels: {listing(coded)}.")
    labels = {column: dict(pairs) for column, pairs in reply.get("labels", ()) if pairs}
    return Sheet(grid, name=reply["name"], sheets=tuple(reply["sheets"]), notes=tuple(notes), value_labels=labels)


def _parsed(content: bytes, request: dict[str, Any]) -> tuple[list[dict[str, Any]], memoryview]:
    request = {
        **request,
        "path": [folder for folder in sys.path if Path(folder).is_absolute()],
        "memory": min(limits.WORKBOOK_MEMORY_BYTES + 100 * len(content), limits.MAX_WORKBOOK_MEMORY_BYTES),
        "cells": limits.MAX_CELLS + limits.MAX_ROWS,
    }
    try:
        done = subprocess.run(
            [sys.executable, "-I", "-S", str(CHILD), json.dumps(request)],
            input=content,
            capture_output=True,
            timeout=limits.MAX_WORKBOOK_SECONDS,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise InputError(
            f"The file was still not read after {limits.MAX_WORKBOOK_SECONDS} seconds. Save the data as CSV."
        ) from error
    if done.returncode == 0:
        end = done.stdout.index(b"\n")
        return json.loads(done.stdout[:end]), memoryview(done.stdout)[end + 1 :]
    is_memory = re.search(rb"memory allocation|MemoryError|capacity overflow", done.stderr)
    return [{"error": "memory" if is_memory else "damaged", "detail": "the parser gave up"}], memoryview(b"")


def _farthest_cell(content: bytes) -> str:
    """By the ranges that an xlsx file declares at the top of its sheets."""
    cells: list[tuple[bytes, bytes]] = []
    with contextlib.suppress(zipfile.BadZipFile, zlib.error, OSError, RuntimeError, EOFError, ValueError):
        book = zipfile.ZipFile(io.BytesIO(content))
        for name in [name for name in book.namelist() if name.startswith("xl/worksheets/")][:100]:
            cells += re.findall(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,8})"', book.open(name).read(4096))
    return b"".join(max(cells, key=lambda cell: int(cell[0], 36) * int(cell[1]), default=())).decode()


def _refusal(reply: dict[str, Any], content: bytes, request: dict[str, Any]) -> InputError:
    wanted = request.get("sheet")
    match reply["error"]:
        case "memory" | "damaged" if request["format"] != "workbook":
            cause = "takes too much memory" if reply["error"] == "memory" else f"is damaged ({reply['detail']})"
            return InputError(f"The {request['format']} file {cause}. Save the data again, or as CSV.")
        case "encoding":
            return Question(
                f"The text in the {request['format']} file is not in the encoding that was expected. Which is it in?",
                [Answer(f"{name} ({encoding})", {"encoding": encoding}) for encoding, name in CODE_PAGES.items()],
            )
        case "password":
            return InputError("The workbook is protected by a password. Save a copy without one.")
        case "sheet" if reply["sheets"]:
            return InputError(f"There is no sheet '{wanted}'. The sheets are {listing(reply['sheets'], 20)}.")
        case "sheet":
            return InputError("The workbook has no sheet of cells.")
        case "memory":
            far = f"cell {cell}" if (cell := _farthest_cell(content)) else "a far cell"
            return InputError(
                f"A sheet reaches to {far}, which takes the workbook past its limit on memory. If that cell is a "
                "stray one, delete its row and column (Ctrl+End finds it). Otherwise save the sheet as CSV."
            )
        case "size":
            sizes.check_table(reply["rows"], reply["columns"])
    return InputError(
        f"The file is not a spreadsheet, or is a damaged one ({reply.get('detail')}). If it is a zip archive, unpack "
        "it first. Otherwise save the data again as xlsx or CSV."
    )
