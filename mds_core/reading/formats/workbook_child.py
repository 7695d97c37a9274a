"""Parses a workbook in a process of its own, since a small file can claim gigabytes or abort the parser.

It is run as a script, with the workbook on standard input, and imports little so as to start at once. It prints one
line of JSON, then the chosen sheet's row numbers, then its numbers column after column (NaN for other cells).
"""

import contextlib
import gc
import io
import json
import re
import sys
from array import array
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import Any

NAN = float("nan")
NUMBERS = {float, int}
NOTES_SHEET = re.compile(
    r"(?i)notes?|read ?me|info(rmation)?|about|cover|contents|overview|legend|key|code ?book|(data )?dictionary"
    r"|descriptions?|instructions?|meta ?data.*|(.* )?(sources?|references)"
)
SMALL = 2**21
"""Merged cells take a second pass over a sheet, so they are looked for only up to this many bytes."""
BATCH = 256
"""Rows that are Python objects at one time."""

Merge = tuple[tuple[int, int], tuple[int, int]]
Row = tuple[int, list[Any]]
"""Its number from 1, and its cells."""


def main() -> None:
    request = json.loads(sys.argv[1])
    sys.path.append(request["library"])
    import python_calamine

    gc.disable()  # Rows make no cycles, and looking for them takes a tenth of the time.
    _cap_memory(request["memory"])
    content = sys.stdin.buffer.read()
    try:
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        reply, arrays = _reply(book, request, with_merges=len(content) < SMALL)
    except python_calamine.PasswordError:
        reply, arrays = {"error": "password"}, []
    except python_calamine.CalamineError as error:
        reply, arrays = (
            {"error": "memory" if "Cell limit exceeded" in str(error) else "damaged", "detail": str(error)},
            [],
        )
    sys.stdout.buffer.writelines([json.dumps(reply).encode(), b"\n", *arrays])


def _cap_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        for limit, value in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_AS, size)):
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(limit, (value, value))


def _reply(book: Any, request: dict[str, Any], with_merges: bool) -> tuple[dict[str, Any], list[Any]]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    about = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in about]
    visible = [sheet.name for sheet in about if sheet.visible == SheetVisibleEnum.Visible] or names
    wanted = request["sheet"]
    if not names or (wanted is not None and wanted not in names):
        return {"error": "sheet", "sheets": names}, []
    tried = []
    for name in [wanted] if wanted is not None else sorted(visible, key=lambda name: bool(NOTES_SHEET.fullmatch(name))):
        sheet, merges = _opened(book, name, with_merges)
        tried.append((_worth(sheet), sheet, merges))
        if tried[-1][0][0] == 3:
            break
    _, sheet, merges = max(tried, key=lambda entry: entry[0])
    others = [name for name in visible if name != sheet.name and not NOTES_SHEET.fullmatch(name)]
    reply, arrays = _columns(sheet, _rows(sheet, merges), request["cells"])
    return {**reply, "sheets": names, "name": sheet.name, "others": others}, arrays


def _opened(book: Any, name: str, with_merges: bool) -> tuple[Any, list[Merge]]:
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=with_merges)
        return sheet, sheet.merged_cell_ranges if with_merges else []
    except MergedCellsNotSupported:
        return _opened(book, name, with_merges=False)


def _worth(sheet: Any) -> tuple[int, int]:
    """3 for a table of numbers, 2 for another table, 1 for notes and 0 for nothing; then the size."""
    if sheet.start is None:
        return 0, 0
    rows = [[cell for cell in row if cell != ""] for row in islice(sheet.iter_rows(), sheet.start[0] + 200)]
    cells = [cell for row in rows if len(row) > 1 for cell in row]
    numbers = sum(type(cell) in (float, int) or bool(re.fullmatch(r"-?[\d.,]+ ?%?", str(cell))) for cell in cells)
    if len(cells) < 4 or NOTES_SHEET.fullmatch(sheet.name):
        return 1, len(cells)
    return (3, 0) if numbers >= max(3, min(len(cells) / 3, 40)) else (2, len(cells))


def _rows(sheet: Any, merges: list[Merge]) -> Iterator[Row]:
    """Those that are not empty. A merged cell of text is copied down the rows that it spans."""
    if sheet.start is None:
        return
    starting: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, _) in merges:
        starting.setdefault(top, []).append((column - sheet.start[1], bottom))
    spans: list[tuple[int, int, str]] = []
    for number, row in enumerate(sheet.iter_rows(preserve_errors=True)):
        if row.count("") == len(row):
            continue
        if merges:
            spans = [span for span in spans if span[1] >= number]
            for column, _, text in spans:
                row[column] = text
            begun = [(column, bottom) for column, bottom in starting.get(number, ()) if 0 <= column < len(row)]
            spans += [(column, bottom, row[column]) for column, bottom in begun if isinstance(row[column], str)]
        yield number + 1, row


def _columns(sheet: Any, rows: Iterator[Row], most: int) -> tuple[dict[str, Any], list[Any]]:
    """The texts of a column are listed only for the batches of rows in which it has any: start, column, texts."""
    row_numbers, numbers, texts = array("q"), [array("d") for _ in range(sheet.width)], []
    while batch := list(islice(rows, BATCH)):
        for column, cells in enumerate(zip(*(row for _, row in batch), strict=True)):
            if set(map(type, cells)) <= NUMBERS:
                numbers[column].fromlist(list(cells))
                continue
            numbers[column].fromlist([cell if type(cell) in NUMBERS else NAN for cell in cells])
            words = [cell if type(cell) is str else None if type(cell) in NUMBERS else _text(cell) for cell in cells]
            if any(words):
                texts.append((len(row_numbers), column, words))
        row_numbers.extend(number for number, _ in batch)
        if len(row_numbers) * sheet.width > most:
            return {"error": "size", "rows": sheet.height, "columns": sheet.width}, []
    left = sheet.start[1] if sheet.start else 0
    return {"height": len(row_numbers), "width": sheet.width, "left": left, "texts": texts}, [row_numbers, *numbers]


def _text(cell: Any) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(getattr(cell, "value", cell))


if __name__ == "__main__":
    main()
