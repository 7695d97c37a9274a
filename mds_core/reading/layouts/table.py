"""A block as a table: one object in each row."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from mds_core.data.dataset import Dataset, Source
from mds_core.data.read_options import ReadOptions
from mds_core.data.shape import Role
from mds_core.errors import InputError
from mds_core.reading import sizes
from mds_core.reading.frames import count_gaps
from mds_core.reading.names import made_unique
from mds_core.reading.structure import columns, labels
from mds_core.reading.structure.block import Block
from mds_core.reading.structure.totals import without_totals
from mds_core.support.wording import count, listing


def table_dataset(block: Block, options: ReadOptions) -> Dataset:
    label = labels.chosen_label_column(block, options)
    if label is None and options.label_column is None:
        # A total under a column of IDs hides them, and a row labelled Total makes no label column.
        label = labels.chosen_label_column(without_totals(block, None), options)
    block = without_totals(block, label)
    options = replace(options, kind="table", label_column=block.option_for(label))
    notes = list(block.notes)
    origin = "" if label is None else f", labels from {block.mention(label)}"
    if not block.header_row:
        notes.append("No header row was found, so the first row is an object. If not, choose the header row.")
    if label is not None and block.body.number_counts[label] > block.body.height / 2:
        notes.append(f"The numbers in {block.mention(label)} were taken as labels, not as a variable.")
    if options.transpose:
        block, headers = _transposed(block, label, notes)
        label = None
        texts = pa.array(headers, pa.string()) if any(headers) else labels.numbered(len(headers))
        index, origin = labels.label_index(texts, None, notes), ", objects taken from the columns"
    else:
        texts = labels.numbered(block.body.height) if label is None else labels.label_texts(block.body, label)
        index = labels.label_index(texts, None if label is None else block.names[label], notes)
    sizes.check_enough(block.body.height)
    sizes.check_table(block.body.height, block.body.width - (label is not None))
    frame, roles = typed_frame(block, label, options, notes)
    frame.index = index if label is None and not options.transpose else made_unique(index, "labels", notes)
    dataset = Dataset("table", frame, roles, notes=tuple(dict.fromkeys(notes)))
    return replace(dataset, source=Source(summary=_summary(dataset, origin), options=options))


def _transposed(block: Block, label: int | None, notes: list[str]) -> tuple[Block, list[str]]:
    """The headers become labels and the labels headers. A column of text, such as a taxonomy, is no object."""
    body = block.body
    names = [""] * body.height if label is None else body.column(label).to_pylist()
    wordy = (body.number_counts == 0) & body.is_number.any()
    if left_out := [block.title(int(j)) for j in np.flatnonzero(wordy) if j != label]:
        notes.append(f"Columns without numbers were left out before transposing: {listing(left_out)}.")
    kept = block.with_columns([j for j in range(body.width) if j != label and not wordy[j]])
    return replace(block, body=kept.body.transpose(), names=names), kept.names


def typed_frame(
    block: Block, label: int | None, options: ReadOptions, notes: list[str]
) -> tuple[pd.DataFrame, dict[str, Role]]:
    """Every column but the labels, and the roles of those that are no variables."""
    kept = [j for j in range(len(block.names)) if j != label]
    ids = [kept.index(j) for j in labels.id_columns(block) if j != label]
    block = block.with_columns(kept)
    body = block.body
    titles = [block.title(j) for j in range(body.width)]
    names = made_unique(pd.Index(titles, dtype=str), "column names", notes)
    titles = list(names)
    words, known = body.text_counts, body.number_counts
    # Codes are kept as they were typed if they would lose digits or letters as numbers.
    codes = [j for j in ids if words[j] or not labels.survives_as_numbers(body, j)]
    currencies = columns.mixed_currencies(body)
    numeric = (known >= words) & ~np.isin(np.arange(body.width), [*codes, *currencies])
    if (mixed := numeric & (words > 0)).any():
        notes.append(columns.check_bad_cells(body, body.is_text & mixed, titles, options.bad_cells, can_be_text=True))
        numeric &= ~mixed | (options.bad_cells == "gap")
    roles: dict[str, Role] = {}
    others: dict[str, Any] = {}
    for j, signs in currencies.items():
        others[titles[j]], roles[titles[j]] = columns.as_typed(body.column(j)), "annotation"
        notes.append(
            f"'{titles[j]}' was kept as text and off the map, since it mixes currencies ({listing(signs)}). "
            "Convert the amounts to one."
        )
    for j in [j for j in np.flatnonzero(~numeric).tolist() if j not in currencies]:
        values, role = columns.from_text(body.column(j), titles[j], notes)
        others[titles[j]] = values
        if role != "variable":
            roles[titles[j]] = role
        if j not in ids and words[j] > known[j] >= max(2, words[j] / 4) and not isinstance(values, np.ndarray):
            notes.append(f"'{titles[j]}' has more text than numbers, and was read as text.")
    lowest = np.fmin.reduce(body.numbers, axis=0, initial=0)
    if coded := [titles[j] for j in np.flatnonzero(numeric & np.isin(lowest, (-999, -9999, -99999)))]:
        notes.append(
            f"The lowest value in {listing(coded)} is -999 or the like. If that means a gap, blank those cells."
        )
    if ids:
        roles |= {titles[j]: "annotation" for j in ids}
        notes.append(f"Taken as identifiers, not as variables: {listing([titles[j] for j in ids])}.")
    if empty := [titles[j] for j in np.flatnonzero(numeric & (known == 0))]:
        roles |= dict.fromkeys(empty, "ignored")
        notes.append(f"Ignored {count(len(empty), 'column')} with no values: {listing(empty)}.")
    return _assembled(body.numbers, numeric, others, names), roles


def _assembled(numbers: Any, numeric: Any, others: dict[str, Any], names: "pd.Index[Any]") -> pd.DataFrame:
    positions = np.flatnonzero(numeric)
    is_run = len(positions) and positions[-1] - positions[0] == len(positions) - 1
    values = numbers[:, positions[0] : positions[-1] + 1] if is_run else numbers.T[positions].T
    frame = pd.DataFrame(values, columns=names[positions], copy=False)
    return pd.concat([frame, pd.DataFrame(others, copy=False)], axis=1)[names] if others else frame


def _summary(dataset: Dataset, origin: str) -> str:
    variables, numeric = dataset.variables, dataset.numeric_variables
    if not variables:
        found = f"Its columns ({listing(dataset.frame.columns)}) hold only names, IDs, dates or nothing."
        found = found if len(dataset.frame.columns) else "It has only a column of labels."
        raise InputError(" ".join(["The file has no numbers or categories to map.", found, *dataset.notes]))
    parts = [count(len(dataset.frame), "object"), count(len(numeric), "numeric variable")]
    if len(variables) > len(numeric):
        parts.append(count(len(variables) - len(numeric), "categorical variable"))
    gaps = count_gaps(dataset.frame[numeric]) + sum(
        dataset.frame[name].isna().sum() for name in {*variables} - {*numeric}
    )
    return ", ".join(parts) + origin + (f"; {count(gaps, 'gap')}" if gaps else "")
