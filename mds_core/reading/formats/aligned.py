"""Text whose cells are parted by white space: typed triangles and printed tables.

Each rule rewrites lines so that splitting them at white space gives the right cells.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mds_core.errors import InputError
from mds_core.reading.grid import Sheet, grid_of, padded

GLUE = "\ufdd0"
"""A non-character that stands for a space inside a cell, or alone for a blank cell."""
_VALUE = r"(?:[-+−(]?[$€£]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?[%)*]*|NA|NaN|nan|<NA>|#[A-Z]\S+|[-–—.]+)"
IS_VALUE = re.compile(_VALUE)
LABEL = re.compile(rf"\s*\S+(?:\s+(?!{_VALUE}(?:\s|$))\S+)*")
_QUOTED = re.compile(r'(?<!\S)"((?:[^"\n\\]|\\.|"")*)"(?!\S)')
_ASIDE = re.compile(r"> |#| *(<\w+> *)+$")
"""R's prompt, a comment, or the types under a tibble's header."""
TOKEN = re.compile(r"\S+")


def aligned_sheet(data: bytes) -> Sheet:
    text = data.decode()
    if text.startswith("## "):
        text = re.sub(r"(?m)^## ?", "", text)
    if '"' in text:
        text = _QUOTED.sub(lambda found: glued(found[1].replace('\\"', '"').replace('""', '"')), text)
    lines = text.split("\n")
    return split_sheet(lines if _is_regular(lines) else _in_columns(lines))


def without_r_indices(data: bytes) -> bytes:
    """R prints `[,1]` and `[1,]` where a matrix has no names."""
    if not re.search(rb"\[,1\]|\[1,\]", data[:4096]):
        return data
    return re.sub(rb"\[,?(\d+),?\]", rb"   \1", data)


def glued(cell: str) -> str:
    return GLUE.join(cell.split()) or GLUE


def split_sheet(lines: Sequence[str]) -> Sheet:
    rows = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(pa.array(lines, pa.string())))
    offsets = rows.offsets.to_numpy().astype(np.intp)
    cells, lengths = rows.values, np.diff(offsets)
    if any(GLUE in line for line in lines):
        cells = pc.replace_substring(cells, GLUE, " ")
    store = padded(cells, offsets[:-1], np.ones_like(lengths), lengths)
    return Sheet(grid_of(store, np.arange(1, len(lines) + 1)), delimiter=" ", lengths=lengths)


def _is_regular(lines: Sequence[str]) -> bool:
    """Whether a long file needs none of the rules, which work a line at a time."""
    if len(lines) < 5000:
        return False
    rows = pc.ascii_trim_whitespace(pa.array(lines[1:], pa.string()))
    counts = pc.list_value_length(pc.ascii_split_whitespace(rows.filter(pc.not_equal(rows, "")))).unique()
    return len(counts) == 1 and 0 <= counts[0].as_py() - len(lines[0].split()) <= 1


def _in_columns(lines: list[str]) -> list[str]:
    lines = ["" if _ASIDE.match(line) else line.expandtabs() for line in lines]
    if unwrapped := _unwrapped(lines):
        return unwrapped
    has_values = [row for row, line in enumerate(lines) if _ends_in_value(line)]
    if len(has_values) < 2:
        return _with_wide_gaps(lines)
    first, last = _table_span(lines, has_values)
    above = next((row for row in range(first - 1, -1, -1) if lines[row].strip()), None)
    body = _with_blanks(_with_whole_labels(lines[first : last + 1]), first)
    head = [glued(line) if line.strip() else "" for line in lines[:first]]
    if above is not None:
        head[above] = _header(lines[above], body)
    return [*head, *body, *(glued(line) if line.strip() else "" for line in lines[last + 1 :])]


def _ends_in_value(line: str) -> bool:
    """Within its last few cells, as categories may follow the numbers."""
    return any(map(IS_VALUE.fullmatch, line.rsplit(None, 8)[-8:]))


def _table_span(lines: Sequence[str], has_values: Sequence[int]) -> tuple[int, int]:
    """The first and last line of data. A title or a note may hold a number too, but is mostly words."""

    def wordiness(row: int) -> int:
        return sum(not IS_VALUE.fullmatch(token) for token in lines[row].split(None, 40)[:40])

    usual = max(wordiness(row) for row in has_values[len(has_values) // 3 :][: min(30, len(has_values) // 3 + 1)])

    def is_data(row: int) -> bool:
        tokens = lines[row].split()
        ends_in_values = all(map(IS_VALUE.fullmatch, tokens[-2:])) and "  " in lines[row].strip()
        if len(tokens) == len(lines[has_values[len(has_values) // 2]].split()) >= 2 * wordiness(row):
            return True
        return wordiness(row) <= usual + (2 if IS_VALUE.fullmatch(tokens[-1]) else 0) or ends_in_values

    first, last = next(filter(is_data, has_values)), next(filter(is_data, reversed(has_values)))
    # A triangle's first or last object may stand alone on its line, under a header.
    if first >= 2 and len(lines[first - 1].split()) == 1 and lines[first - 2].strip():
        first -= 1
    return first, last


def _with_whole_labels(body: list[str]) -> list[str]:
    """`New York 1 2` beside `Boston 3 4`. Where each line has as many words, they are columns of their own."""
    if end := _label_width(body):
        return [_glue_words(line, end) for line in body]
    starts = [line.split(None, 2)[:2] for line in body if line.strip()]
    if all(start[0] == starts[0][0] and start[0].isalpha() and start[-1].isdigit() for start in starts) and len(
        {start[-1] for start in starts}
    ) == len(starts):
        return [re.sub(r"(?<=\S) +", GLUE, line, count=1) for line in body]
    labels = [LABEL.match(line) for line in body]
    if len({len(label[0].split()) for label in labels if label}) > 1:
        if len({len(line.split()) for line in body if line.strip()}) == 1:
            return body
        return [_glue_words(line, label.end()) if label else "" for line, label in zip(body, labels, strict=True)]
    # `Firm 1   10  320`: in aligned text, one space does not part a label that always has it.
    parts = [re.match(r" *[^\W\d]\S*(?: \S+)+(?=  |$)", line) for line in body if line.strip()]
    if all(part and len(part[0].split()) <= 3 for part in parts) and all("  " in line.strip() for line in body[1:]):
        found = iter(parts)
        return [_glue_words(line, part.end()) if line.strip() and (part := next(found)) else "" for line in body]
    return body


def _label_width(body: Sequence[str]) -> int:
    """`Hornet 4 Drive` and `Merc 230` in a printed table: all before the first cell that ends in line on every row."""
    lines = [line.rstrip() for line in body if line.strip()]
    if len(lines) < 3 or len(set(map(len, lines))) > 1 or len({len(line.split()) for line in lines}) == 1:
        return 0
    ends = set.intersection(*({cell.end() for cell in TOKEN.finditer(line, 0, 200)} for line in lines[:500]))
    labels = [line[: min(ends)].rpartition(" ")[0] for line in lines] if ends else [""]
    return (
        max(len(label.rstrip()) for label in labels)
        if all(re.fullmatch(r" *\S+( \S+)* *", text) for text in labels)
        else 0
    )


def _glue_words(line: str, end: int) -> str:
    """Words that one space parts, up to `end`, become one cell. Every character keeps its place."""
    return re.sub(r"(?<=\S) (?=\S)", GLUE, line[:end]) + line[end:]


def _with_blanks(body: list[str], first: int) -> list[str]:
    """A short line has a blank cell wherever it has nothing under the cells of the full lines."""
    counts = [len(line.split()) for line in body]
    steps = {b - a for a, b in pairwise([count for count in counts if count][1:])}
    if len({count for count in counts if count}) == 1 or steps in ({1}, {-1}):
        return body
    full = max(counts)
    complete = [line for line, count in zip(body, counts, strict=True) if count == full][:1000]
    columns = np.array([[cell.span() for cell in TOKEN.finditer(line)] for line in complete])
    left, right = columns[:, :, 0].min(axis=0), columns[:, :, 1].max(axis=0)
    is_aligned = bool((left[1:] >= right[:-1]).all()) and any("  " in line.strip() for line in body)
    lines = list(body)
    for row, line in enumerate(body):
        if counts[row] in (0, 1, full) or (row == 0 and counts[0] == full - 1) or line.lstrip().startswith("Total"):
            continue
        cells = list(TOKEN.finditer(line))
        under = [np.flatnonzero((left < cell.end()) & (right > cell.start())) for cell in cells]
        if not is_aligned or any(len(found) != 1 for found in under) or len({int(u[0]) for u in under}) < len(cells):
            raise InputError(
                f"Line {first + row + 1} has {counts[row]} cells where another has {full}, and spaces alone do not "
                "show which belong together. Write NA for a gap, quote labels that hold spaces, or save it as CSV."
            )
        placed = {int(found[0]): cell[0] for found, cell in zip(under, cells, strict=True)}
        lines[row] = " ".join(placed.get(column, GLUE) for column in range(full))
    return lines


def _header(line: str, body: Sequence[str]) -> str:
    """Headers may hold spaces too. They repeat the row labels, or wider gaps part them."""
    width = max(len(row.split()) for row in (*body[:50], *body[-50:]))
    labels = {row.split(None, 1)[0] for row in body[:20_000] if GLUE in row}
    for label in sorted(labels - {GLUE}, key=len, reverse=True) if len(line.split()) >= width else ():
        line = re.sub(rf"(?<!\S){re.escape(label.replace(GLUE, ' '))}(?!\S)", label.replace("\\", r"\\"), line)
    for candidate in (*_over_columns(line, body[0]), line, _glue_words(line, len(line))):
        if width - 1 <= len(candidate.split()) <= width:
            return candidate
    return line if len(line.split()) == width + 1 and len(body[0].split()) != len(body[-1].split()) else glued(line)


def _over_columns(line: str, row: str) -> list[str]:
    """A printed header has nothing over the labels, and each name ends where its column does."""
    ends = [cell.end() for cell in TOKEN.finditer(row)]
    words = list(TOKEN.finditer(line))
    if len(ends) < 3 or len(words) < len(ends) or words[0].start() < ends[0]:
        return []
    if not {word.end() for word in words} >= set(ends[1:-1]):
        return []
    names = [line[start:end] for start, end in pairwise([*ends[:-1], len(line)])]
    return [" ".join(map(glued, names))]


def _with_wide_gaps(lines: list[str]) -> list[str]:
    """Lines without numbers are a table only if they have equally many cells."""
    for candidate in (lines, [_glue_words(line, len(line)) for line in lines]):
        counts = [len(line.split()) for line in candidate if line.strip()]
        if len(set(counts[1:])) == 1 and 0 <= counts[1] - counts[0] <= 1:
            return candidate
    return [glued(line) for line in lines]


def _unwrapped(lines: Sequence[str]) -> list[str] | None:
    """R and pandas print a wide table as blocks of columns, each with an indented header and every row label."""
    rows = [line.removesuffix("\\").rstrip() for line in lines if line.strip()]
    if len(rows) < 6 or not rows[0].startswith(" "):
        return None
    labels = [label[0].strip() if (label := LABEL.match(row)) else "" for row in rows]
    labels = [re.split("  +", label)[0] for label in labels]
    if labels[1] not in labels[2:]:
        return None
    period = labels.index(labels[1], 2) - 1
    starts = range(0, len(rows), period)
    if len(rows) % period or any(labels[start + 1 : start + period] != labels[1:period] for start in starts):
        return None
    if period < 3 or not all(rows[start].startswith(" ") for start in starts):
        return None
    joined = [GLUE, *map(glued, labels[1:period])]
    for start in starts:
        block = [rows[row].strip()[len(labels[row]) :].split() for row in range(start + 1, start + period)]
        width = max(map(len, block))
        names = _header(rows[start], [" ".join([label, *["0"] * width]) for label in map(glued, labels[1:period])])
        for row, cells in enumerate([names.split(), *block]):
            joined[row] += " " + " ".join(cells + [GLUE] * (width - len(cells)))
    return joined
