"""A column for each pair, headed such as `Coke vs Pepsi`, and a row for each respondent; or the other way round."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from mds_core.data import vocabulary
from mds_core.data.dataset import Dataset
from mds_core.data.read_options import ReadOptions
from mds_core.reading.layouts import raters
from mds_core.reading.layouts.matrix import matrix_dataset
from mds_core.reading.layouts.pair_values import named_pairs, pair_square
from mds_core.reading.structure import columns, labels
from mds_core.reading.structure.block import Block
from mds_core.reading.structure.pair_names import pairs_named
from mds_core.reading.structure.totals import without_totals

MOST_PAIRS = 20_000


def pair_headers_in(block: Block, options: ReadOptions) -> Dataset | None:
    body = block.body
    if options.value_column is not None or body.height == 0:
        return None
    numeric = {j: block.names[j] for j in np.flatnonzero(body.mostly_numbers)[:MOST_PAIRS].tolist()}
    if found := pairs_named(numeric):
        label = labels.chosen_label_column(block, options)
        label = None if label in found[0] else label
        block = without_totals(block, label) if "totals" not in block.keep and label is not None else block
        others = [j for j in range(block.body.width) if j not in found[0]]
        who = raters.raters_in(block, raters.each_row(block), label, others)
        cells = block.with_columns(list(found[0]))
    elif (
        body.mostly_text[0]
        and body.height <= MOST_PAIRS
        and (found := pairs_named(dict(enumerate(body.column(0).to_pylist()))))
    ):
        label, rated = 0, block.with_columns(list(numeric)).with_rows(list(found[0]))
        who = raters.named(rated.title(j) for j in range(rated.body.width))
        cells = replace(rated, body=rated.body.transpose(), names=[""] * rated.body.height)
    else:
        return None
    if not numeric:
        return None
    (split, question), notes = found, list(block.notes)
    titles = [cells.title(j) for j in range(cells.body.width)]
    notes += filter(None, [columns.check_bad_cells(cells.body, cells.body.is_text, titles, options.bad_cells, False)])
    first, second = (pa.array(names) for names in zip(*split.values(), strict=True))
    pairs = named_pairs(first, second, cells.body.numbers.ravel(), notes)
    pairs = replace(pairs, first=np.tile(pairs.first, len(who)), second=np.tile(pairs.second, len(who)))
    if len(who) > 1:
        pairs = replace(pairs, raters=who, rater=np.repeat(np.arange(len(who)), len(split)))
    kind = vocabulary.kind_named_in(who.index[0] if len(who) == 1 else "", (question, *block.context))
    square = pair_square(pairs, kind, notes, layout="list of named pairs")
    return matrix_dataset(square, replace(options, label_column=block.option_for(label), diagonal=None))
