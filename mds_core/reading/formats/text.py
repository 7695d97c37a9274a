"""Text files: their encoding and their delimiter."""

import re
from dataclasses import replace

import numpy as np

from mds_core.data.read_options import ReadOptions
from mds_core.errors import InputError
from mds_core.reading.formats import aligned, lists, oversize, phylip
from mds_core.reading.formats.delimited import delimited_sheet, scanned_sheet
from mds_core.reading.grid import Sheet
from mds_core.support.arrays import Indices
from mds_core.support.parallel import on_every_core, spans

FORMATS = "Save the data as CSV, xlsx, xls, ods or Parquet."
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"),
    *("cp932", "euc-jp", "gb18030", "big5", "cp949"),
)
"""Those that spreadsheets are saved in. Among all that the detector knows, a short file fits a rare one by chance."""
SAMPLE_LINES, SAMPLE_WIDTH = 30, 300
_NUMBER_IN_CELL = re.compile(
    r"(?<![^;|])[^,;|]{0,20}\d(,\d+)+[^,;|]{0,6}(?=[;|])|(?<=[;|])[^,;|]{0,20}\d,\d+[^,;|]{0,6}$"
)
_NUMBER_IN_SPACES = re.compile(r"(?<!\S)[-(]?[\d.]+,[\d.]+\)?(?!\S)")
_DECIMAL = r"-?(?:\d+\.\d+|\d(?=[eE]))(?:[eE][-+]?\d+)?+"
_VECTORS_IN_CELLS = [
    re.compile(rf"(?<=[{others}]){run}(?![^{others}])|^{run}(?=[{others}].)")
    for mark, others in ((",", ";|"), (";", ",|"), ("|", ",;"))
    for run in [rf"{_DECIMAL}(?:[{mark}] ?(?:{_DECIMAL}|0)){{{2 * lists.SHORTEST},}}+"]
]
"""Many decimals that one mark parts and another encloses."""
_SPACED_NUMBERS = re.compile(r"\d\.\d+ +-?\d|\d  +-?\d")
_QUOTED_CELL = re.compile(rb'(?<![^,;|\s])(?:"[^"]*")+(?![^,;|\s])')
_OTHER_FORMATS = {
    "HTML or XML": re.compile(rb"(?i)\s*<(\?xml|!doctype|html|table|head|meta|body|svg)\b"),
    "JSON": re.compile(rb'\s*(\[\s*)?(\{\s*"|\[\s*\[)'),
    "RTF": re.compile(rb"\{\\rtf"),
}


def text_sheet(content: bytes | str, options: ReadOptions) -> Sheet:
    data, encoding = _as_utf8(content, options.encoding)
    for name, start in _OTHER_FORMATS.items():
        if start.match(data):
            raise InputError(f"The file is {name}, not a spreadsheet. {FORMATS}")
    if b"\r" in data:
        data = _with_line_feeds(data)
    data = _without_blank_end(data)
    if not data:
        raise InputError("The file is empty.")
    delimiter = options.delimiter
    if declared := re.match(rb'(?i)"?sep=([ -~\t])"?[,;\t]*\n', data):
        delimiter, data = delimiter or declared[1].decode(), data[declared.end() - 1 :]
    if delimiter in (None, " ") and (sheet := phylip.phylip_sheet(phylip.mega_as_phylip(data))):
        return replace(sheet, encoding=encoding)
    data = lists.without_brackets(aligned.without_r_indices(data))
    sample = _sample(data)
    delimiter = delimiter or _delimiter(sample)
    if delimiter == "\t" and _tabs_only_align(sample):
        data, sample = re.sub(rb"(?<=[^\t\n])\t\t+", b"\t", data), [re.sub(r"\t+", "\t", line) for line in sample]
        data = re.sub(rb"(?m)^\t+", b"\t", data)
    if delimiter != " " and (sheet := scanned_sheet(data, delimiter, sample)):
        return replace(sheet, encoding=encoding)

    def split(part: bytes) -> Sheet:
        return aligned.aligned_sheet(part) if delimiter == " " else delimited_sheet(part, delimiter, sample)

    oversize.check_text(data, delimiter, split, options)
    return replace(split(data), encoding=encoding)


def _as_utf8(content: bytes | str, encoding: str | None) -> tuple[bytes, str | None]:
    if isinstance(content, str):
        return content.removeprefix("\ufeff").encode(errors="replace"), None
    if encoding is None:
        import chardet

        words = _words_of(content)
        found = chardet.detect(words, max_bytes=len(words), compat_names=False, include_encodings=ENCODINGS)
        if (encoding := found["encoding"]) is None:
            what = found["mime_type"] if found["mime_type"] != "application/octet-stream" else "binary data"
            raise InputError(f"The file is not a spreadsheet or a text table: it holds {what}. {FORMATS}")
        if encoding == "ascii":
            # It is UTF-8 already. That name is reported for reuse, as it still fits when the file gains an accent.
            return content, "utf-8"
    try:
        text = content.decode(encoding)
    except UnicodeError as error:
        raise InputError(f"The file is not {encoding} text ({error}). Choose another encoding.") from error
    if encoding == "utf-8" and not text.startswith("\ufeff"):
        return content, encoding
    return text.removeprefix("\ufeff").encode(errors="replace"), encoding


def _words_of(content: bytes) -> bytes:
    """What the detector is shown. It knows languages, and among a table's numbers and repeats takes French for Thai."""
    if b"\0" in content[:4096]:
        return content
    words = re.findall(rb"[@-~\x80-\xff]+", b" ".join([content[:4096].rpartition(b"\n")[0], *_accented_lines(content)]))
    # The first bytes tell a file that is no text at all.
    return re.split(rb"[\x80-\xff]", content[:8])[0] + b" ".join(dict.fromkeys(words))


def _accented_lines(content: bytes) -> list[bytes]:
    """Those that are not ASCII; of many, some thousands, evenly spread."""
    codes = np.frombuffer(content, dtype=np.uint8)
    parts = spans(len(codes), oversize.BLOCK)
    if max(on_every_core(lambda part: codes[part].max(), parts), default=0) < 128:
        return []

    def breaks_in(part: slice) -> Indices:
        return np.asarray(np.flatnonzero((codes[part] == ord("\n")) | (codes[part] == ord("\r"))) + part.start)

    edges = np.concatenate([[0], *on_every_core(breaks_in, parts), [len(codes)]])
    lines = np.flatnonzero(np.maximum.reduceat(codes, edges[:-1]) >= 128)
    return [content[edges[line] : edges[line + 1]] for line in lines[:: 1 + len(lines) // 5000]]


def _with_line_feeds(data: bytes) -> bytes:
    """Windows ends a line with CR LF, and old Macs with CR. Dropping one byte is far quicker than replacing two."""
    codes = np.frombuffer(data, dtype=np.uint8)

    def has_bare_return(part: slice) -> bool:
        return bool(((codes[:-1][part] == ord("\r")) & (codes[1:][part] != ord("\n"))).any())

    if data.endswith(b"\r") or any(on_every_core(has_bare_return, spans(len(codes), oversize.BLOCK))):
        return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data.replace(b"\r", b"")


def _without_blank_end(data: bytes) -> bytes:
    """Excel may save a million rows of bare delimiters."""
    blank = b" \t\n,;\x1a\0"
    tail = data[-4096:].rstrip(blank)
    last = len(data) - len(data[-4096:]) + len(tail) if tail else len(data.rstrip(blank))
    end = data.find(b"\n", last)
    return b"" if not last else data if end in (-1, len(data) - 1) else data[:end]


def _sample(data: bytes) -> list[str]:
    """Whole rows from near the top, without comments."""
    top = data[: 2**21]
    if any(line.count(b'"') % 2 for line in top.split(b"\n", 300)[:300]):
        top = _QUOTED_CELL.sub(lambda cell: cell[0].replace(b"\n", b" "), top)
    lines = top.split(b"\n", 300)[:300]
    lines = [line for line in lines if line.strip()]
    return [line.decode(errors="ignore") for line in [line for line in lines if line[:1] != b"#"] or lines]


def _tabs_only_align(sample: list[str]) -> bool:
    """People type two tabs after a short label. Then the rows have equally many values, but not equally many cells."""
    rows = [line.split("\t") for line in sample if "\t" in line][1:]
    if len({len(row) for row in rows}) < 2 or len({len(row) - row.count("") for row in rows}) > 1:
        return False
    return all(row[0] and row[-1] for row in rows)


def _delimiter(sample: list[str]) -> str:
    """The sniffer alone takes decimal commas and the punctuation of titles for delimiters, so it is not shown them."""
    if mark := _only_even_mark(sample):
        return mark
    lines = _skeleton(sample)
    data = [line for line in lines if "0" in line]
    data = (data if len(data) > len(lines) / 2 else lines)[-SAMPLE_LINES:]
    marks = [mark for mark in "\t;|," if sum(mark in line for line in data) >= max(1, len(data) / 2)]
    # A header has as many delimiters as the rows, but none of the marks within their lists.
    parted = [line for line in lines if any(mark in line for mark in marks)]
    even = [mark for mark in marks if len({line.count(mark) for line in parted}) == 1]
    if len(marks := even or marks) < 2:
        return marks[0] if marks else " "
    import clevercsv

    shown = [line for line in lines if any(mark in line for mark in marks)][:SAMPLE_LINES]
    dialect = clevercsv.Sniffer().sniff("\n".join(shown), delimiters=marks)
    return str((dialect and dialect.delimiter) or marks[0])


def _only_even_mark(sample: list[str]) -> str | None:
    """The one that the header and each row have equally often, where the rows have others too, as in lineages."""
    lines = [re.sub(r'"[^"]*"', "", line) for line in sample[:-1][:SAMPLE_LINES]]
    marks = [mark for mark in "\t;|," if any(mark in line for line in lines)]
    in_header = [mark for mark in marks if mark in lines[0]]
    is_even = len(in_header) == 1 < len(marks) and len({line.count(in_header[0]) for line in lines}) == 1
    return in_header[0] if is_even and len(lines) >= 3 else None


def _without_long_cells(line: str) -> str:
    """Its start, where a quoted cell or a vector takes next to no room."""
    line = re.sub(r'"[^"]*("|$)', "q", line[:100_000])
    for vector in _VECTORS_IN_CELLS if sum(mark in line for mark in ",;|") > 1 else ():
        line = vector.sub("q0", line)
    return line[:SAMPLE_WIDTH].replace("\0", "")


def _skeleton(sample: list[str]) -> list[str]:
    """The lines without the punctuation that belongs to a cell: in quotes, numbers, `Smith, J` and Eurostat's keys."""
    lines = [_without_long_cells(line) for line in sample]
    headers = [line for line in lines if not re.search(r"\d", line)][-1:]
    has_plain_header = bool(headers) and not any("," in line for line in lines[:10] if not re.search(r"\d", line))
    for row, line in enumerate(lines):
        if "\t" in line:
            line = line.replace("\t", " ") if _SPACED_NUMBERS.search(line) else re.sub("[,;|]", "", line)
        if re.match(r"[^,;|]+, [^\W\d][^,;|]*[;|][-\d]", line):
            line = line.replace(",", "", 1)
        if ";" in line or "|" in line:
            line = _NUMBER_IN_CELL.sub("0", line)
        if len(_NUMBER_IN_SPACES.findall(line)) >= 2 - (has_plain_header and line.count(" ") > 1):
            line = _NUMBER_IN_SPACES.sub("0", line)
        lines[row] = re.sub(r"\d+", "0", line)
    return lines
