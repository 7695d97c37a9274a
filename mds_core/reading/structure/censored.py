"""Results beyond what a laboratory can measure, such as `<0.05`."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from mds_core.data.reading_facts import LimitsSubstituted
from mds_core.reading import numerals
from mds_core.reading.structure.block import Block
from mds_core.support.wording import count, listing

CENSORED = r"^(?P<side>[<>≤≥])=? ?(?P<limit>[\d.,]*\d(?:[eE][-+]?\d+)?)$"


def with_limits_substituted(block: Block) -> Block:
    """Half the limit for a value below it, and the limit for one above. Age bands such as `<25` stay as they are."""
    body = block.body
    rows, columns = np.nonzero(body.is_text & (body.number_counts > 0))
    found = pc.extract_regex(body.texts(rows, columns), CENSORED)
    limits, forms = numerals.parse(pc.struct_field(found, "limit").fill_null(""))
    known = body.number_counts + np.bincount(columns, ~np.isnan(limits), body.width)
    taken = ~np.isnan(limits) & (2 * known >= body.number_counts + body.text_counts)[columns]
    if not taken.any():
        return block
    is_below = numerals.matches(pc.struct_field(found, "side").fill_null(""), "[<≤]")
    numbers, all_forms = body.numbers.copy(order="F"), body.forms.copy(order="F")
    cells = rows[taken], columns[taken]
    numbers[cells], all_forms[cells] = np.where(is_below, limits / 2, limits)[taken], forms[taken]
    names = listing([block.title(j) for j in np.unique(columns[taken])])
    note = (
        f"A value below a limit became half of it, and one above became it: {count(len(cells[0]), 'cell')} of {names}."
    )
    block = replace(block, body=replace(body, numbers=numbers, forms=all_forms))
    return block.noting(note, LimitsSubstituted(len(cells[0])))
