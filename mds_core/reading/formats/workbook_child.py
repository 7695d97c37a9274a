"""Parses a workbook, SPSS or Stata file in its own process, as a small file can claim gigabytes or abort the parser.

It is run as a script, with the file on standard input, and imports little so as to start at once. It prints one
line of JSON, then each sheet's row numbers and its numbers, column after column (NaN for other cells).
"""

import contextlib
import gc
import io
import json
import os
import re
import sys
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import chain, islice
from typing import Any

NAN = float("nan")
NUMBERS = {float, int}
NOTES_SHEET = re.compile(
    r"(?i)notes?|read ?me|info(rmation)?|about|cover|contents|overview|legend|key|code ?book|(data )?dictionary"
    r"|descriptions?|instructions?|meta ?data.*|(.* )?(sources?|references)"
)
SERIAL_NAME = re.compile(r"(?i)([a-z]{1,2}|var|item)_?\d[\w.]{0,8}")
STATA_GAP = 2147483621
"""The code of a missing whole number, which the library leaves as it is in files of older formats."""
BATCH = 256
"""Rows that are Python objects at one time."""

Merge = tuple[tuple[int, int], tuple[int, int]]
Row = tuple[int, Sequence[Any]]
"""Its number from 1, and its cells."""


Reply = tuple[dict[str, Any], list[Any]]
"""What is said of a sheet, and its arrays."""


def main() -> None:
    request = json.loads(sys.argv[1])
    sys.path += request["path"]
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Each thread's stack would count towards the cap on memory.
    gc.disable()  # Rows make no cycles, and looking for them takes a tenth of the time.
    _cap_memory(request["memory"])
    file = io.BytesIO(sys.stdin.buffer.read())
    replies = _workbook(file, request) if request["format"] == "workbook" else [_labelled(file, request)]
    about = json.dumps([reply for reply, _ in replies]).encode()
    sys.stdout.buffer.writelines([about, b"\n", *(each for _, arrays in replies for each in arrays)])


def _workbook(file: io.BytesIO, request: dict[str, Any]) -> list[Reply]:
    import python_calamine

    try:
        book = python_calamine.CalamineWorkbook.from_filelike(_without_zip_extras(file))
        return _sheets_alike(book, request) if "alike" in request else [_best_sheet(book, request)]
    except python_calamine.PasswordError:
        return [({"error": "password"}, [])]
    except python_calamine.CalamineError as error:
        return [({"error": "memory" if "Cell limit exceeded" in str(error) else "damaged", "detail": str(error)}, [])]


def _without_zip_extras(file: io.BytesIO) -> io.BytesIO:
    """Hancom Office gives each part a field of times that is too long, for which calamine refuses the workbook."""
    if b"UT\x0d\x00\x02" not in file.getbuffer()[:200].tobytes():
        return file
    import zipfile

    with zipfile.ZipFile(file) as saved, zipfile.ZipFile(plain := io.BytesIO(), "w") as copy:
        for name in saved.namelist():
            copy.writestr(name, saved.read(name))
    plain.seek(0)
    return plain


def _labelled(file: io.BytesIO, request: dict[str, Any]) -> Reply:
    """Values that the file declares missing are blank, and labels stand in for the codes of categories."""
    import pyreadstat

    read = pyreadstat.read_sav if request["format"] == "SPSS" else pyreadstat.read_dta
    try:
        _, about = read(file, metadataonly=True, output_format="dict", encoding=request["encoding"])
        if (rows := about.number_rows or 0) * about.number_columns > request["cells"]:
            return {"error": "size", "rows": rows, "columns": about.number_columns}, []
        file.seek(0)
        columns, about = read(file, output_format="dict", encoding=request["encoding"])
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        is_text = isinstance(error, UnicodeError) or "encoding" in str(error)
        return {"error": "encoding" if is_text else "damaged", "detail": str(error)}, []
    labels = about.variable_value_labels
    sharing = Counter(tuple(each.items()) for each in labels.values())
    scales = []
    gaps = (None, STATA_GAP) if request["format"] == "Stata" else (None,)
    for name, cells in columns.items():
        cells = ["" if cell in gaps or cell != cell else cell for cell in cells]
        if name in labels and set(cells) <= {"", *labels[name]}:
            # Questions that share their answers are a battery, whatever level of measurement was left as the default.
            is_battery = sharing[tuple(labels[name].items())] >= 3
            # Only the ends of many a scale have words.
            is_numbered = sum(str(label).strip().isdecimal() for label in labels[name].values()) >= 3
            if is_battery or is_numbered or (about.variable_measure.get(name) == "ordinal" and len(labels[name]) >= 4):
                scales.append(name)
            else:
                cells = [labels[name].get(cell, "") for cell in cells]
        columns[name] = cells
    cases = chain([_headers(list(columns), about.column_names_to_labels)], zip(*columns.values(), strict=True))
    reply, arrays = _columns(enumerate(cases, 1), len(columns), rows + 1, request["cells"])
    told = [
        (column, [(code, str(label)) for code, label in labels.get(name, {}).items() if type(code) in NUMBERS])
        for column, name in enumerate(columns)
    ]
    return {**reply, "left": 0, "sheets": [], "name": None, "others": [], "scales": scales, "labels": told}, arrays


def _headers(names: list[str], labels: dict[str, str | None]) -> list[str]:
    """A name that only numbers its variable, such as `Q3_1`, is followed by its label."""
    told = {name: (labels.get(name) or "").removeprefix(name).strip(" :.-") for name in names}
    return [f"{name} {told[name]}".strip() if SERIAL_NAME.fullmatch(name) else name for name in names]


def _cap_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        for limit, value in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_AS, size)):
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(limit, (value, value))


def _names(book: Any) -> tuple[list[str], list[str]]:
    """Of the sheets of cells, and of the visible ones."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    about = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in about]
    return names, [sheet.name for sheet in about if sheet.visible == SheetVisibleEnum.Visible] or names


def _sheets_alike(book: Any, request: dict[str, Any]) -> list[Reply]:
    replies, cells = [], request["cells"]
    for name in _names(book)[1]:
        sheet, merges = _opened(book, name)
        height, width = request["alike"]
        if _worth(sheet)[0] == 3 and abs(sheet.width - width) <= 5 and sheet.height <= 5 * height:
            replies.append(_reply(sheet, merges, cells, [], []))
            cells -= sheet.height * sheet.width
    return replies


def _reply(sheet: Any, merges: list[Merge], cells: int, names: list[str], others: list[str]) -> Reply:
    reply, arrays = _columns(_rows(sheet, merges), sheet.width, sheet.height, cells)
    left = sheet.start[1] if sheet.start else 0
    return {**reply, "left": left, "sheets": names, "name": sheet.name, "others": others}, arrays


def _best_sheet(book: Any, request: dict[str, Any]) -> Reply:
    names, visible = _names(book)
    wanted = request["sheet"]
    if not names or (wanted is not None and wanted not in names):
        return {"error": "sheet", "sheets": names}, []
    tried = []
    for name in [wanted] if wanted is not None else sorted(visible, key=lambda name: bool(NOTES_SHEET.fullmatch(name))):
        sheet, merges = _opened(book, name)
        tried.append((_worth(sheet), sheet, merges))
        if tried[-1][0][0] == 3:
            break
    _, sheet, merges = max(tried, key=lambda entry: entry[0])
    others = [name for name in visible if name != sheet.name and not NOTES_SHEET.fullmatch(name)]
    return _reply(sheet, merges, request["cells"], names, others)


def _opened(book: Any, name: str, with_merges: bool = True) -> tuple[Any, list[Merge]]:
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


def _columns(rows: Iterator[Row], width: int, height: int, most: int) -> Reply:
    """The texts of a column are listed only for the batches of rows in which it has any: start, column, texts."""
    row_numbers, numbers, texts = array("q"), [array("d") for _ in range(width)], []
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
        if len(row_numbers) * width > most:
            return {"error": "size", "rows": height, "columns": width}, []
    return {"height": len(row_numbers), "width": width, "texts": texts}, [row_numbers, *numbers]


def _text(cell: Any) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(getattr(cell, "value", cell))


if __name__ == "__main__":
    main()
