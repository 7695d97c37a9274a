"""A column of vectors, such as embeddings, whose numbers are the variables."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from mds_core.data.dataset import Dataset, Source
from mds_core.data.read_options import LeftOut, ReadOptions
from mds_core.data.shape import Role
from mds_core.errors import Answer, Question
from mds_core.reading import sizes
from mds_core.reading.formats.lists import spells_a_short_list, spells_a_vector, vectors_in
from mds_core.reading.layouts.table import row_labels, typed_frame
from mds_core.reading.names import made_unique
from mds_core.reading.notes import Notes, with_notes
from mds_core.reading.structure import labels
from mds_core.reading.structure.block import Block
from mds_core.support.arrays import Floats
from mds_core.support.wording import count, listing


def vector_table_in(block: Block, saved: Mapping[int, Floats], options: ReadOptions) -> Dataset | None:
    """`saved` has the vectors that the file holds as numbers, by their column in the file."""
    body = block.body
    texts, is_told = _first_texts(block), options.value_column is not None
    found = [j for j, text in texts.items() if body.columns[j] in saved or spells_a_vector(text)]
    short = [j for j, text in texts.items() if is_told and spells_a_short_list(text)]
    if not (found or short):
        return None
    if not is_told and len(found) > 1:
        raise which_vectors({block.title(j): block.option_for(j) for j in found})
    column = found[0] if options.value_column is None else block.find(options.value_column)
    if column not in (*found, *short):
        return None
    title, notes = block.title(column), list(block.notes)
    if (source := int(body.columns[column])) in saved:
        vectors = saved[source][body.rows]
    else:
        vectors = vectors_in(pc.if_else(body.is_text[:, column], body.column(column), None), title)
    rest = block.with_columns([j for j in range(body.width) if j not in (*found, column)])
    label = _label_column(rest, options)
    frame = pd.DataFrame(index=row_labels(rest, [] if label is None else [label], notes))
    if rest.body.width > (label is not None):
        frame = typed_frame(rest, label, replace(options, bad_cells="text"), [])[0].set_axis(frame.index)
    chosen = replace(options, kind="table", label_column=rest.option_for(label), value_column=block.option_for(column))
    return vector_dataset(frame, vectors, title, chosen, notes)


def _first_texts(block: Block) -> dict[int, str]:
    body = block.body
    wordy = np.flatnonzero(body.mostly_text)[:200].tolist()
    return {j: body.cell(int(body.take(columns=[j]).is_text.argmax()), j) for j in wordy}


def noting_short_lists(block: Block, options: ReadOptions) -> Block:
    """They may be places or ranges, and so are asked about only where there is little else to map."""
    short = [j for j, text in _first_texts(block).items() if spells_a_short_list(text)]
    if not short:
        return block
    answers = [Answer(f"Map the lists in {block.mention(j)}", {"value_column": block.option_for(j)}) for j in short[:3]]
    words = f"The lists of numbers in {listing([block.title(j) for j in short])}"
    if options.kind is None and np.count_nonzero(block.body.mostly_numbers) <= 2:
        others = Answer("Map the other columns", {"kind": "table"})
        raise Question(f"{words} could be vectors. Are they what should be mapped?", [*answers, others])
    return block.noting(LeftOut(f"{words} were kept as text.", answers[0].options, answers[0].text))


def which_vectors(columns: Mapping[str, str | int]) -> Question:
    """`columns` has the override for each title."""
    answers = [Answer(f"Use '{title}'", {"value_column": column}) for title, column in columns.items()]
    return Question(f"Several columns hold vectors: {listing(columns)}. Which one should be mapped?", answers)


def _label_column(block: Block, options: ReadOptions) -> int | None:
    """The text that was embedded names its row, however long it is."""
    if block.body.width == 0:
        return None
    label = labels.chosen_label_column(block, options)
    if options.label_column is not None or (label is not None and not labels.numbers_the_rows(block)):
        return label
    wordy = np.flatnonzero(block.body.mostly_text).tolist()
    return next((j for j in wordy if labels.distinct_share(block.body, j) > 0.9), label)


def vector_dataset(beside: pd.DataFrame, vectors: Floats, name: str, options: ReadOptions, notes: Notes) -> Dataset:
    """The other columns annotate the objects."""
    sizes.check_enough(len(vectors))
    names = [*beside.columns, *(f"{name} {number}" for number in range(1, vectors.shape[1] + 1))]
    frame = pd.concat([beside, pd.DataFrame(vectors, beside.index, copy=False)], axis=1)
    frame = frame.set_axis(made_unique(pd.Index(names, dtype=str), "column names", notes), axis=1)
    roles: dict[str, Role] = dict.fromkeys(beside.columns, "annotation")
    if roles:
        notes.append(f"The vectors in '{name}' are the variables. The other columns only annotate the objects.")
    summary = f"{count(len(frame), 'object')}, vectors of {count(vectors.shape[1], 'number')} from '{name}'"
    chosen = replace(options, transpose=None, blanks=None, triangle=None, negatives=None, diagonal=None, level=None)
    return with_notes(Dataset("table", frame, roles, source=Source("", summary, chosen), content="vectors"), notes)
