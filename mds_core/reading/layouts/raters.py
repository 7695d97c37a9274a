"""Who the respondents behind a matrix are."""

from collections.abc import Iterable

import pandas as pd

from mds_core.data.read_options import ReadOptions
from mds_core.reading.layouts.table import row_labels, typed_frame
from mds_core.reading.names import made_unique
from mds_core.reading.structure import keys, labels
from mds_core.reading.structure.block import Block
from mds_core.reading.structure.keys import Coded


def raters_in(block: Block, rater: Coded, column: int | None, others: Iterable[int]) -> pd.DataFrame:
    """A row for each respondent, labelled from `column`, with those other columns that have one value for each."""
    index = row_labels(block.with_rows(rater.firsts), [] if column is None else [column], [])
    beside = keys.constant_within(block, rater, [j for j in others if j != column])
    if beside.body.width == 0:
        return pd.DataFrame(index=index)
    return typed_frame(beside, None, ReadOptions(bad_cells="text"), [])[0].set_axis(index)


def each_row(block: Block) -> Coded:
    """For a file with a row for each respondent."""
    return keys.coded(labels.numbered(block.body.height))


def named(names: Iterable[str]) -> pd.DataFrame:
    """Respondents of whom only the names are known."""
    return pd.DataFrame(index=made_unique(pd.Index(list(names), dtype=str), "respondents", []))
