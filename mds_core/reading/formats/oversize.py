"""Refuses a file that is past a limit from its outline, before its cells take time and memory.

Every count here errs low. Whatever gets through is checked again, exactly, once it has been read.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mds_core.data import limits, vocabulary
from mds_core.data.read_options import ReadOptions
from mds_core.reading import sizes
from mds_core.reading.grid import Sheet
from mds_core.reading.structure import labels, summaries, totals
from mds_core.reading.structure.block import find_block
from mds_core.support.arrays import Indices
from mds_core.support.lazy import lazy
from mds_core.support.parallel import on_every_core, spans

SMALL = 2**20
"""Fewer bytes than this are read in less time than a refusal may take."""
BLOCK = 2**19
ODD_LINES = 10
TOP_CELLS = 500_000
"""About so many cells from the top are read, to see which columns count towards the limit."""


@dataclass(frozen=True)
class Lines:
    data: bytes
    delimiter: str
    starts: Indices
    """Of the lines that are not empty, and then the end of the data."""

    def __len__(self) -> int:
        return len(self.starts) - 1

    def cells(self, line: int) -> list[bytes]:
        text = re.sub(
            rb'"[^"]*"', lambda cell: cell[0].translate(None, b"\n" + self.delimiter.encode()), self.text(line)
        )
        # An inch mark looks like a quotation mark that is never closed, and joins all the lines after it.
        return text.partition(b"\n")[0].split(None if self.delimiter == " " else self.delimiter.encode())

    def text(self, line: int) -> bytes:
        return self.data[self.starts[line] : self.starts[line + 1]].rstrip(b"\n")

    @lazy
    def numbers(self) -> Indices:
        """How many cells on each line begin as a number does; none on the summaries at the end."""
        codes = np.frombuffer(self.data, dtype=np.uint8)

        def tally(lines: slice) -> Indices:
            part = codes[self.starts[lines.start] : self.starts[lines.stop]]
            begins = part - ord("-") <= ord("9") - ord("-")
            begins[1:] &= (part[:-1] == ord(self.delimiter)) | (part[:-1] <= ord(" "))
            return np.add.reduceat(begins, self.starts[lines] - self.starts[lines.start], dtype=np.intp)

        numbers = np.concatenate(on_every_core(tally, spans(len(self), BLOCK * len(self) // len(codes))))
        for line in range(len(self))[-summaries.EDGE :]:
            label = self.text(line).partition(self.delimiter.encode())[0].decode()
            numbers[line] *= bool(label) and not vocabulary.names_a_summary(label)
        return numbers


def check_text(data: bytes, delimiter: str, split: Callable[[bytes], Sheet], options: ReadOptions) -> None:
    if len(data) < SMALL:
        return
    lines = Lines(data, delimiter, _line_starts(data))
    if len(lines) >= limits.MAX_MATRIX_OBJECTS and len(data) > limits.MAX_MATRIX_OBJECTS**2:
        sizes.check_matrix(_triangle_objects(lines))
    # The very longest lines may be comments. Spaces part the words of a label too.
    lengths, rank = np.diff(lines.starts), -1 - min(ODD_LINES, len(lines) // 2)
    long_line = int((lengths == np.partition(lengths, rank)[rank]).argmax())
    width = int(lines.numbers.max()) if delimiter == " " else len(lines.cells(long_line))
    sizes.check_grid(len(lines), width)
    if could_have_too_many_cells(len(lines), width):
        top = min(rows_to_read(width) + (options.header_row or 0), len(lines))
        is_row = lines.numbers > np.median(lines.numbers) / 2
        check_table(split(data[: lines.starts[top]]), int(is_row[top:].sum()), options)


def could_have_too_many_cells(rows: int, columns: int) -> bool:
    return rows * columns > limits.MAX_CELLS and not sizes.could_be_square(rows, columns)


def rows_to_read(columns: int) -> int:
    return max(20, TOP_CELLS // columns)


def check_table(top: Sheet, more_rows: int, options: ReadOptions) -> None:
    """The top of a table shows its header, labels and totals, which do not count towards the limit."""
    block = find_block(top, options)
    label = labels.chosen_label_column(block, options)
    body = totals.without_totals(block, label).body
    sizes.check_table(body.height + more_rows, body.width - (label is not None))


def _line_starts(data: bytes) -> Indices:
    """A line break between quotation marks belongs to its cell."""
    codes = np.frombuffer(data, dtype=np.uint8)

    def starts_in(part: slice) -> tuple[Indices, Indices, int]:
        """Those that follow its line breaks, the count of quotation marks before each, and their count in all."""
        breaks = np.flatnonzero(codes[:-1][part] == ord("\n"))
        breaks = breaks[codes[1:][part][breaks] != ord("\n")]
        has_quotes = data.find(b'"', part.start, part.stop) >= 0
        quotes = np.flatnonzero(codes[part] == ord('"')) if has_quotes else breaks[:0]
        return breaks + (part.start + 1), np.searchsorted(quotes, breaks), len(quotes)

    found, passed = [np.flatnonzero(codes[:1] != ord("\n"))], 0
    for starts, before, quotes in on_every_core(starts_in, spans(len(codes), BLOCK)):
        found.append(starts[(passed + before) % 2 == 0] if passed + quotes else starts)
        passed += quotes
    return np.concatenate([*found, [len(data)]])


def _triangle_objects(lines: Lines) -> int:
    """Each row of a triangle holds one number more than its neighbour."""
    steps = np.diff(lines.numbers) * (np.minimum(lines.numbers[1:], lines.numbers[:-1]) > 0)
    rising, falling = np.flatnonzero(steps == 1), np.flatnonzero(steps == -1)
    if len(rising) < len(lines) / 2:
        return len(falling) + 1 if len(falling) > len(lines) / 2 else 0
    # A lower triangle with no diagonal starts with a bare label, and its rows end in different values.
    is_bare = rising[0] > 0 and sum(map(bool, lines.cells(rising[0] - 1))) == 1
    ends = {next(filter(None, reversed(lines.cells(line)))) for line in rising[:20]}
    return len(rising) + 1 + int(is_bare and len(ends) > 1)
