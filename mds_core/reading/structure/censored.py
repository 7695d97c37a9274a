"""Results beyond what a laboratory can measure, such as `<0.05` or `BDL`."""

import numpy as np
import pyarrow.compute as pc

from mds_core.data.read_options import LeftOut
from mds_core.data.reading_facts import LimitsSubstituted
from mds_core.reading import numerals
from mds_core.reading.grid import Grid
from mds_core.reading.numerals import MARK, NUMBER, TEXT, matches
from mds_core.reading.structure.block import Block
from mds_core.reading.structure.cells import Cells, fill_their_columns, titles, with_values
from mds_core.support.arrays import Flags
from mds_core.support.wording import count

CENSORED = r"^(?P<side>[<>≤≥])=? ?(?P<limit>[\d.,]*\d(?:[eE][-+]?\d+)?)$"
UNDETECTED = (
    r"(?i)^(n\.? ?d\.?|b\.?d\.?l?\.?|bql|bl[doq]q?|(< ?|below )?(l\.?o\.?[dqr]\.?|mdl)|< ?(dl|ld|lq|rl)"
    r"|no[nt][- ]?detect(ed)?|below detection( limit)?)$"
)
"""Below a limit that the cell does not state."""


def with_limits_substituted(block: Block) -> Block:
    """Half the limit for a value below it, and the limit for one above. Age bands such as `<25` stay as they are."""
    body = block.body
    columns = np.flatnonzero(body.number_counts)
    cells = Cells.of(body, columns, np.isin(body.forms[:, columns], (TEXT, MARK)))
    cells = cells.where(matches(cells.texts, CENSORED) | matches(cells.texts, UNDETECTED))
    cells = cells.where(fill_their_columns(body, cells))
    if len(cells.rows) == 0:
        return block
    limits, forms = numerals.parse(pc.struct_field(pc.extract_regex(cells.texts, CENSORED), "limit").fill_null(""))
    is_above, is_unstated = matches(cells.texts, "^[>≥]"), matches(cells.texts, UNDETECTED)
    note = "A value below a limit became half of it, and one above became it"
    if is_unstated.any():
        lowest = np.where(body.numbers > 0, body.numbers, np.inf).min(axis=0)
        np.fmin.at(lowest, cells.columns[~is_above], limits[~is_above])
        limits[is_unstated], forms[is_unstated] = np.nan_to_num(lowest, posinf=0)[cells.columns[is_unstated]], NUMBER
        note += f" (for '{cells.texts.filter(is_unstated)[0]}', the lowest limit or value of its column)"
    block = with_values(block, cells, np.where(is_above, limits, limits / 2), forms)
    note += f": {count(len(limits), 'cell')} of {titles(block, cells.columns)}."
    return block.noting(note, LimitsSubstituted(len(limits), int(is_unstated.sum())))


def is_mostly_censored(body: Grid, column: int) -> bool:
    """A trace element is measured, even if few samples have enough of it. Bands such as `<1` stand by whole numbers."""
    top = body.take(slice(1000), [column])
    texts = top.texts(top.is_text[:, 0], 0) if top.text_counts[0] else None
    is_measured = bool((np.floor(top.numbers) < top.numbers).any())
    return is_measured and texts is not None and bool((matches(texts, CENSORED) | matches(texts, UNDETECTED)).all())


def undetected_gaps(block: Block, numeric: Flags) -> list[LeftOut]:
    """`ND` is "no data" as often as "not detected", so it stays a gap until the user says otherwise."""
    top = block.body.take(slice(200))
    columns = np.flatnonzero(numeric & ((block.body.column_forms & MARK) > 0))[:200]
    cells = Cells.of(top, columns, top.forms[:, columns] == MARK)
    cells = cells.where(matches(cells.texts, UNDETECTED))
    if len(cells.rows) == 0:
        return []
    words = f"'{cells.texts[0]}' was read as a gap in {titles(block, cells.columns)}, though it may mean not detected."
    return [LeftOut(words, {"bad_cells": "limit"}, "Take it as half the limit")]
