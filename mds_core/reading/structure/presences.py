"""Marks for what is present: ticks beside dashes or blanks, and the Braun-Blanquet classes of cover."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mds_core.data.reading_facts import CoversTransformed
from mds_core.reading.grid import Grid
from mds_core.reading.numerals import Texts, flags, matches
from mds_core.reading.structure.block import Block
from mds_core.reading.structure.cells import Cells, as_numbers, titles, with_values
from mds_core.support.arrays import Floats, Indices

TICK = "^[xX×✓✔√+]$"
_DASH = "^[-–—−.·0✗✘]$"
_UNKNOWN = r"(?i)^(\?|n/?a)$"
COVERS = {"r": 1, "+": 2, "1": 3, "2m": 4, "2a": 5, "2": 5, "2b": 6, "3": 7, "4": 8, "5": 9}
"""The ordinal transform of van der Maarel (1979), Vegetatio 39, 97-114."""
_COVER = r"^([r+1-5]|2[mab])$"
FEWEST_COLUMNS = 3


def presences(texts: Texts) -> Floats | None:
    """1 for a tick and 0 for a dash. A blank is 0 too, unless dashes are the usual way to say so."""
    ticked, dashed, blank = (matches(texts.fill_null(""), pattern) for pattern in (TICK, _DASH, "^$"))
    if matches(texts, "^[✓✔√]$").any():
        # Beside a tick, a cross means no.
        crossed = matches(texts, "^[xX×]$")
        ticked, dashed = ticked & ~crossed, dashed | crossed
    if all(matches(texts, mark).any() for mark in (r"^\+$", "^[-–−]$", "^[xX×]$")):
        return None  # Beside plus and minus, a cross is a third answer.
    if not (ticked | dashed | blank | matches(texts, _UNKNOWN)).all() or ticked.all() or not ticked.any():
        return None
    return np.where(ticked | dashed | (blank & (blank.sum() >= dashed.sum())), ticked, np.nan)


def with_presences(block: Block, seen: Cells) -> Block:
    """A block of ticks, read as a whole: a species may be everywhere, or nowhere."""
    body = block.body
    if len(seen.columns_with(TICK)) < FEWEST_COLUMNS:
        return block
    columns = _run_of(body, seen, TICK)
    cells = _all_in(body, columns[~(np.abs(body.numbers[:, columns]) > 0).any(axis=0)], TICK)
    # A matrix may have crosses on its diagonal.
    if len(np.unique(cells.columns)) < FEWEST_COLUMNS or (values := presences(cells.texts)) is None:
        return block
    note = f"A tick such as '{cells.texts[int(np.argmax(values == 1))]}' was read as 1, and its absence as 0, in "
    known = ~np.isnan(values)
    block = with_values(block, cells.where(known), values[known])
    return block.noting(as_numbers(f"{note}{titles(block, cells.columns)}."))


def with_covers(block: Block, seen: Cells) -> Block:
    """`r` and `+` are the smallest covers, and usually most of the records."""
    body = block.body
    if not body.number_counts[seen.columns_with(_COVER)].any():
        return block
    cells = _all_in(body, _run_of(body, seen, _COVER), _COVER)
    classes = pc.index_in(cells.texts, pa.array(list(COVERS))).fill_null(-1).to_numpy()
    used = {list(COVERS)[each] for each in np.unique(classes[classes >= 0])}
    # A stray `+` among ratings is a slip, and `2a` beside `2b` may be a school class.
    if matches(cells.texts, "^[r+]$").sum() < max(3, 0.02 * len(classes)) or "+" not in used or len(used) < 3:
        return block
    is_list = len(np.unique(cells.columns)) == 1
    known = (classes >= 0) | matches(cells.texts, _DASH if is_list else f"{_DASH}|^$")
    values = np.array([*COVERS.values(), 0])[classes]
    note = (
        f"The Braun-Blanquet covers in {titles(block, cells.columns)} were put on van der Maarel's ordinal scale: "
        "r = 1, + = 2, 1 = 3, 2m = 4, 2 and 2a = 5, 2b = 6, 3 = 7, 4 = 8, 5 = 9, and absent = 0."
    )
    block = with_values(block, cells.where(known), values[known])
    return block.noting(as_numbers(note), CoversTransformed(int(np.count_nonzero(classes >= 0))))


def _run_of(body: Grid, seen: Cells, mark: str) -> Indices:
    """The columns that may hold the marks: those that show one and, in a wide table, any others with no other text."""
    marked = seen.columns_with(mark)
    wordy = seen.columns[~matches(seen.texts, f"{mark}|{_DASH}")]
    if len(marked) < FEWEST_COLUMNS:
        return np.setdiff1d(marked, wordy)
    # Before the first mark, a column that is never absent numbers the plots or describes them.
    is_full = (body.numbers[:, : marked[0]] > 0).all(axis=0)
    return np.setdiff1d(np.arange(body.width), [*wordy, *np.flatnonzero(is_full)])


def _all_in(body: Grid, columns: Indices, mark: str) -> Cells:
    """Every cell of those columns that hold only marks and absences. An empty one counts if it stands among them."""
    cells = Cells.of(body, columns, np.ones((body.height, len(columns)), dtype=bool))
    unfit = cells.columns[~matches(cells.texts, f"{mark}|{_DASH}|^$|(?:{_UNKNOWN})")]
    filled = np.setdiff1d(cells.columns[flags(pc.not_equal(cells.texts, ""))], unfit)
    if len(filled) == 0:
        return cells.where(np.zeros(len(cells.rows), dtype=bool))
    return cells.where(~np.isin(cells.columns, unfit) & (cells.columns >= filled[0]) & (cells.columns <= filled[-1]))
