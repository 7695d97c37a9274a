"""Files that hold a table for each cutoff, year or subgroup, of which one is read."""

from dataclasses import replace

import pyarrow.compute as pc

from mds_core.data.read_options import LeftOut
from mds_core.errors import InputError
from mds_core.reading.notes import Skipped, kept_by
from mds_core.reading.numerals import Texts, flags
from mds_core.reading.structure.block import Block
from mds_core.support.wording import listing

MOST_OFFERED = 8


def at_level(block: Block, levels: Texts, level: str, what: str) -> Block:
    """Only the rows whose cell in `levels` is `level`. `what` is how the notes call that column."""
    names = levels.unique().to_pylist()
    if level not in names:
        raise InputError(f"There is no level '{level}' in {what}, which has {listing(names, 20)}.")
    if not (others := [name for name in names if name != level]):
        return replace(block, level=level)
    words = f"Only the rows with '{level}' in {what} were read, and not those with {listing(others)}."
    notes = [
        LeftOut(words, {"level": None, **kept_by("levels")}),
        *(
            Skipped(f"The rows with '{name}' in {what}.", {"level": name}, "Read these instead")
            for name in others[:MOST_OFFERED]
        ),
    ]
    return replace(block, body=block.body.take(flags(pc.equal(levels, level))), level=level).noting(*notes)
