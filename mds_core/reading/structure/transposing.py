"""A table whose objects are its columns: which columns are objects, and which rows are variables."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from mds_core.data import vocabulary
from mds_core.data.read_options import LeftOut
from mds_core.data.sample_columns import describing
from mds_core.reading.names import made_unique
from mds_core.reading.notes import Notes, kept_by
from mds_core.reading.structure import labels
from mds_core.reading.structure.block import Block
from mds_core.support.wording import count, listing

ROWS = 2000


def transposed(block: Block, label: int | None, notes: Notes) -> tuple[Block, "pd.Index[Any]"]:
    """The headers become labels and the labels headers. A column of text or of IDs is no object."""
    body = block.body
    names = [""] * body.height if label is None else body.column(label).to_pylist()
    wordy = np.flatnonzero(body.mostly_text & (body.number_counts < body.height / 4) & body.is_number.any()).tolist()
    # Ranks and counts are consecutive by chance, so an ID must be headed as one, or count the rows.
    ids = [j for j in labels.id_columns(block) if j == 0 or vocabulary.says(vocabulary.ID_HEADER, block.names[j])]
    own = [j for j, name in enumerate(block.names[:100]) if block.program.owns(name)]
    last = [body.width - 1] if vocabulary.names_a_summary(block.names[-1]) and "totals" not in block.keep else []
    no_objects = {*wordy, *ids, *own, *last} - {label}
    if no_objects:
        titles = listing([block.title(j) for j in sorted(no_objects)])
        notes.append(LeftOut(f"Columns of text, IDs or totals were left out before transposing: {titles}."))
    samples = [j for j in range(body.width) if j != label and j not in no_objects]
    if "strays" not in block.keep and (beside := _beside_the_samples(block, samples)):
        titles = listing([block.title(j) for j in beside])
        notes.append(LeftOut(f"Columns that describe the rows are no objects: {titles}.", kept_by("strays")))
        no_objects |= set(beside)
    rows = _of_lowest_rank(names, notes) if "totals" not in block.keep else slice(None)
    kept = block.with_columns([j for j in samples if j not in no_objects]).with_rows(rows)
    texts = pa.array(kept.names, pa.string()) if any(kept.names) else labels.numbered(len(kept.names))
    index = made_unique(labels.label_index(texts, None, notes), "labels", notes)
    return replace(block, body=kept.body.transpose(), names=np.array(names, dtype=object)[rows].tolist()), index


def _beside_the_samples(block: Block, columns: list[int]) -> list[int]:
    """Those that are unlike the samples, or that an empty column, text or a total parts from them."""
    values = block.body.numbers[:: 1 + block.body.height // ROWS][:, columns]
    runs = np.cumsum(np.diff(block.body.columns[columns], prepend=-1) > 1)
    is_apart = runs != np.bincount(runs).argmax() if columns else runs > 0
    return [columns[j] for j in np.flatnonzero(describing(values, [block.names[j] for j in columns], is_apart))]


def _of_lowest_rank(names: list[str], notes: Notes) -> Any:
    """Where `Bacteria|Firmicutes` has a row beside `Bacteria`, each abundance would count once for every rank."""
    if not any("|" in name for name in names[:50]):
        return slice(None)
    parents = {name.rpartition("|")[0] for name in names} & set(names) - {""}
    if parents:
        words = f"Left out {count(len(parents), 'row')} of higher ranks: {listing(sorted(parents), 2)}."
        notes.append(LeftOut(words, kept_by("totals")))
    return [row for row, name in enumerate(names) if name not in parents]
