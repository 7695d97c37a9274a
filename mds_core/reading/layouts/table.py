"""A block as a table: one object in each row."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mds_core.data.dataset import Dataset, Source
from mds_core.data.label_column import LabelColumn
from mds_core.data.read_options import ReadOptions
from mds_core.data.reading_facts import BlanksAsZero
from mds_core.data.shape import Role
from mds_core.errors import InputError
from mds_core.reading import sizes
from mds_core.reading.names import made_unique
from mds_core.reading.notes import Notes, with_notes
from mds_core.reading.numerals import CODE
from mds_core.reading.structure import columns, counts, keys, labels
from mds_core.reading.structure.block import Block
from mds_core.reading.structure.censored import is_mostly_censored, undetected_gaps
from mds_core.reading.structure.gaps import count_gaps
from mds_core.reading.structure.responses import with_indicators
from mds_core.reading.structure.roles import mostly_codes, set_aside
from mds_core.reading.structure.totals import without_totals
from mds_core.reading.structure.transposing import transposed
from mds_core.reading.structure.units import without_own_units
from mds_core.support.wording import count, listing

_NOT_FOR_A_TABLE = dict.fromkeys(["value_column", "variable_column", "triangle", "negatives", "diagonal", "level"])


def table_dataset(block: Block, options: ReadOptions) -> Dataset:
    label = labels.chosen_label_column(block, options)
    if label is None and options.label_column is None:
        # A total under a column of IDs hides them, and a row labelled Total makes no label column.
        label = labels.chosen_label_column(without_totals(block, None), options)
    block = without_totals(block, label)
    transpose = counts.has_samples_in_columns(block, label) if options.transpose is None else options.transpose
    naming = [] if transpose else keys.identifying(block, label, is_given=options.label_column is not None)
    naming = naming or ([] if label is None else [label])
    chosen = replace(options, kind="table", label_column=block.option_for(naming[0] if naming else None))
    chosen = chosen.changed(transpose=transpose, **_NOT_FOR_A_TABLE)
    notes = list(block.notes)
    if not block.header_row:
        notes.append("No header row was found, so the first row is an object. If not, choose the header row.")
    if naming == [label] and block.body.number_counts[label] > block.body.height / 2:
        notes.append(f"The numbers in {block.mention(naming[0])} were taken as labels, not as a variable.")
    if transpose:
        block, index = transposed(block, label, notes)
        naming, origin = [], ", objects taken from the columns"
    else:
        index = row_labels(block, naming, notes)
        origin = f", labels from {_mentions(block, naming)}" if naming else ""
    # A column whose names repeat stays, to group the rows by.
    is_used_up = len(naming) == 1 and labels.distinct_share(block.body, naming[0]) > 0.5
    sizes.check_enough(block.body.height)
    sizes.check_table(block.body.height, block.body.width - is_used_up)
    used_up = naming[0] if is_used_up else None
    frame, roles = typed_frame(block, used_up, options, notes, annotations=keys.with_those_between(block, naming))
    typed = LabelColumn(0 if transpose else None)
    if is_used_up:
        typed = LabelColumn.of(index, block.body.column(naming[0]), naming[0])
    codes = {name: own for name, own in block.gap_codes.items() if name in frame.columns and not transpose}
    dataset = Dataset("table", frame.set_axis(index), roles, label_column=typed, gap_codes=codes)
    dataset = with_indicators(_with_content(dataset, block, used_up, options, notes), block, notes)
    return with_notes(replace(dataset, source=Source(summary=_summary(dataset, origin, notes), options=chosen)), notes)


def _mentions(block: Block, columns: list[int]) -> str:
    return block.mention(columns[0]) if len(columns) == 1 else listing([block.title(j) for j in columns])


def row_labels(block: Block, naming: list[int], notes: Notes) -> "pd.Index[Any]":
    """Unique labels, from the columns that name the rows; numbers if there are none."""
    if not naming:
        return labels.label_index(labels.numbered(block.body.height), None, notes)
    name = " ".join(block.names[j] for j in naming).strip()
    return made_unique(labels.label_index(keys.joined_labels(block, naming), name, notes), "labels", notes)


def _with_content(dataset: Dataset, block: Block, label: int | None, options: ReadOptions, notes: Notes) -> Dataset:
    """Settles what blanks mean, and then whether the numbers are counts."""
    variables, frame = dataset.numeric_variables, dataset.frame
    values = counts.sample_of(frame, variables)
    may_be_zero = options.blanks is None and not block.program.leaves_gaps
    if may_be_zero and np.isnan(values).any() and not counts.are_marked_unknown(block.body):
        counts.check_blanks(values)
    if options.blanks == "zero" and (gaps := count_gaps(frame[variables])):
        is_unknown = np.delete(
            (block.body.forms == CODE) | block.body.is_text, [] if label is None else [label], axis=1
        )
        is_unknown &= frame.isna().to_numpy()
        filled = frame[variables].fillna(0.0).mask(is_unknown[:, frame.columns.get_indexer(pd.Index(variables))])
        frame = pd.concat([filled, frame.drop(columns=variables)], axis=1)[frame.columns]
        blanks = gaps - count_gaps(filled)
        values = np.nan_to_num(values)
        notes += [f"{count(blanks, 'blank cell')} became zero.", BlanksAsZero(blanks)] if blanks else []
    is_by_sample = block.body.transposed == block.program.objects_in_columns
    content = (block.program.content if is_by_sample else None) or counts.content_of(values, variables)
    if content == "measurements" and options.blanks == "zero" and not (values < 0).any():
        content = "counts"
    return replace(dataset, frame=frame, content=content)


def typed_frame(
    block: Block, label: int | None, options: ReadOptions, notes: Notes, annotations: Collection[int] = ()
) -> tuple[pd.DataFrame, dict[str, Role]]:
    """Every column but the labels, and the roles of those that are no variables."""
    kept = [j for j in range(len(block.names)) if j != label]
    ids = [] if block.columns_were_rows else [kept.index(j) for j in labels.id_columns(block) if j != label]
    naming = [kept.index(j) for j in annotations if j != label]
    block = without_own_units(block.with_columns(kept), notes)
    body = block.body
    titles = [block.title(j) for j in range(body.width)]
    names = made_unique(pd.Index(titles, dtype=str), "column names", notes)
    titles = list(names)
    words, known = body.text_counts, body.number_counts
    # Codes are kept as they were typed if they would lose digits or letters as numbers.
    codes = [j for j in ids if words[j] or not labels.survives_as_numbers(body, j)]
    currencies = columns.mixed_currencies(body)
    numeric = (known >= words) & ~np.isin(np.arange(body.width), [*codes, *currencies])
    numeric[[j for j in np.flatnonzero(numeric & (words > 1))[:100] if keys.is_a_factor(body, j)]] = False
    numeric[[j for j in np.flatnonzero((words > known) & (known > 0))[:1000] if is_mostly_censored(body, j)]] = True
    if coded_answers := mostly_codes(block, [j for j in np.flatnonzero(numeric).tolist() if j not in ids + naming]):
        numeric[coded_answers] = False
        notes.append(f"Codes were read as categories, not as amounts: {listing([titles[j] for j in coded_answers])}.")
    if (mixed := numeric & (words > 0)).any():
        notes.append(columns.check_bad_cells(body, body.is_text & mixed, titles, options.bad_cells, can_be_text=True))
        numeric &= ~mixed | (options.bad_cells != "text")
    notes += undetected_gaps(block, numeric)
    roles: dict[str, Role] = {}
    others: dict[str, Any] = {}
    for j, signs in currencies.items():
        others[titles[j]], roles[titles[j]] = columns.as_typed(body.column(j)), "annotation"
        notes.append(
            f"'{titles[j]}' was kept as text and off the map, since it mixes currencies ({listing(signs)}). "
            "Convert the amounts to one."
        )
    for j in [j for j in np.flatnonzero(~numeric).tolist() if j not in currencies]:
        values, role = columns.from_text(body.column(j), titles[j], notes, keep_text="text" in block.keep)
        others[titles[j]] = values
        if role != "variable":
            roles[titles[j]] = role
        if j not in ids and words[j] > known[j] >= max(2, words[j] / 4) and not isinstance(values, np.ndarray):
            notes.append(f"'{titles[j]}' has more text than numbers, and was read as text.")
    roles |= {titles[j]: "annotation" for j in naming}
    own = [j for j, name in enumerate(block.names) if block.program.owns(name)] if block.program.name else []
    aside = {f"{block.program.name}'s own columns": own, "identifiers": [j for j in ids if j not in naming + own]}
    taken = {*own, *ids, *naming}
    unused = [j for j, title in enumerate(titles) if title in roles and j not in taken and j not in currencies]
    if unread := [titles[j] for j in unused if columns.look_like_amounts(body.texts(slice(50), j))]:
        notes.append(f"Text that looks like numbers, but is not plain, stays out of the distance: {listing(unread)}.")
    aside |= set_aside(block, [j for j in np.flatnonzero(numeric & (known > 0)).tolist() if j not in taken])
    for what, found in aside.items():
        if found:
            roles |= {titles[j]: "annotation" for j in found}
            notes.append(f"Taken as {what}, not as variables: {listing([titles[j] for j in found])}.")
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


def _summary(dataset: Dataset, origin: str, notes: Notes) -> str:
    variables, numeric = dataset.variables, dataset.numeric_variables
    if not variables:
        found = f"Its columns ({listing(dataset.frame.columns)}) hold only names, IDs, dates or nothing."
        found = found if len(dataset.frame.columns) else "It has only a column of labels."
        raise InputError(
            " ".join(["The file has no numbers or categories to map.", found, *with_notes(dataset, notes).notes])
        )
    parts = [count(len(dataset.frame), "object"), count(len(numeric), "numeric variable")]
    if len(variables) > len(numeric):
        parts.append(count(len(variables) - len(numeric), "categorical variable"))
    gaps = count_gaps(dataset.frame[numeric]) + sum(
        dataset.frame[name].isna().sum() for name in {*variables} - {*numeric}
    )
    return ", ".join(parts) + origin + (f"; {count(gaps, 'gap')}" if gaps else "")
