"""The numbers of several ticked options, such as `1,3`, which would pass for decimals."""

import numpy as np
import pyarrow.compute as pc

from mds_core.data.multiple_response import MOST_OPTIONS
from mds_core.data.read_options import Decimal, LeftOut
from mds_core.reading.grid import Grid
from mds_core.reading.numerals import COMMA, TEXT, matches
from mds_core.reading.structure.block import Block
from mds_core.reading.structure.cells import Cells, titles, with_values

SAMPLE = 500
FEWEST_LISTS = 5
"""So many different decimals seldom all have a larger digit after the comma than before it."""


def with_code_lists_as_text(block: Block, given: Decimal | None, delimiter: str | None) -> Block:
    """Lists of two pass for decimals where the file has others, or the user says so."""
    body = block.body
    with_commas = np.flatnonzero(body.column_forms & COMMA)
    may_be_pairs = given != "," and delimiter != ";"
    found = []
    for j in with_commas.tolist():
        if (may_be_pairs or body.text_counts[j]) and _holds_lists(body, j):
            found.append(j)
        else:
            may_be_pairs = False
    found = [j for j in found if may_be_pairs or body.text_counts[j]]
    if not found:
        return block
    cells = Cells.of(body, np.array(found), body.is_number[:, found])
    example = cells.texts.filter(matches(cells.texts, ","))[0]
    words = f"Cells such as '{example}' in {titles(block, found)} were read as lists of options, not as decimals."
    note = words if body.text_counts[found].all() else LeftOut(words, {"decimal": ","}, "Read them as decimals")
    return with_values(block, cells, np.nan, TEXT).noting(note)


def _holds_lists(body: Grid, column: int) -> bool:
    """Each option comes once and in its turn, whereas a decimal may be `3,2` or `2,0`."""
    top = body.take(slice(SAMPLE), [column])
    texts = pc.unique(top.texts(top.is_number[:, 0] | top.is_text[:, 0], 0))
    if not matches(texts, r"^[1-9]\d?(,[1-9]\d?)*$").all():
        return False
    answers = [[int(code) for code in text.split(",")] for text in texts.to_pylist()]
    if not all(each == sorted(set(each)) and each[-1] <= MOST_OPTIONS for each in answers):
        return False
    lists = [each for each in answers if len(each) > 1]
    # In `1,25` and `2,5`, what follows the comma is nothing that ever stands before one or alone.
    firsts, lasts = {each[0] for each in answers}, {each[-1] for each in lists}
    is_one_stock = len(lists) >= FEWEST_LISTS and 2 * len(lasts & firsts) >= len(lasts)
    return is_one_stock or sum(len(each) > 2 for each in lists) >= 2
