"""Empties the cells that hold a code for "no answer": those that the user names, and those that are plain."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mds_core.data.grids import MOST_COLUMNS
from mds_core.data.read_options import LeftOut, ReadOptions
from mds_core.data.reading_facts import CodesAsGaps
from mds_core.data.surveys import names_people
from mds_core.errors import InputError
from mds_core.reading import numerals
from mds_core.reading.grid import Grid
from mds_core.reading.notes import Notes, kept_by
from mds_core.reading.numerals import CODE, MARK, TEXT
from mds_core.reading.structure import counts, labels
from mds_core.reading.structure.block import Block
from mds_core.reading.structure.crossings import holds_counts
from mds_core.reading.structure.missing_codes import CODES, LONGEST_SCALE, Tally, by_labels, may_hold_codes, plain_codes
from mds_core.reading.structure.totals import without_totals
from mds_core.support.arrays import Flags, Floats
from mds_core.support.wording import count, joined, listing

SAMPLE_ROWS = 100, 1000
"""Of the widest table, and of the narrowest."""
MOST_PEERS = 300
"""Columns with no code, which show what the scales are."""
Code = float | str
Codes = Mapping[int, Collection[Code]]
"""By column."""


def with_coded_gaps(block: Block, options: ReadOptions, value_labels: Mapping[int, Mapping[float, str]]) -> Block:
    """`value_labels` are those of an SPSS or Stata file, by its columns."""
    is_sought = "codes" not in options.keep and bool(value_labels or _by_structure(block, at_a_glance=True))
    if not (options.na_values or is_sought):
        return block
    # A total may be 99, and once the codes that it adds up are gone, it would no longer show as one.
    coded, notes = without_totals(block, labels.chosen_label_column(block, options)), Notes()
    if options.na_values:
        coded, what = _emptied(coded, _named(coded, options, notes))
        notes.append(LeftOut(f"As you asked, {what}.", {"na_values": ()}))
    if is_sought and (found := _found(coded, options, value_labels)):
        coded, what = _emptied(coded, found)
        notes.append(LeftOut(f'Taken as codes for "no answer", {what}.', kept_by("codes"), "Keep them as amounts"))
    return coded.noting(*notes, CodesAsGaps(int(np.count_nonzero(coded.body.forms == CODE)))) if notes else block


def _identifying(block: Block, options: ReadOptions) -> set[int]:
    """Respondent 99 did answer."""
    people = [j for j, name in enumerate(block.names[:MOST_COLUMNS]) if names_people(name)]
    label = labels.chosen_label_column(block, options)
    return {*labels.id_columns(block), *people, *([] if label is None else [label])}


def _named(block: Block, options: ReadOptions, notes: Notes) -> Codes:
    titles = {block.title(j): j for j in range(block.body.width)}
    everywhere = sorted(set(range(block.body.width)) - _identifying(block, options))
    found, absent = defaultdict[int, set[Code]](set), []
    for entry in options.na_values:
        title, _, text = entry.rpartition("=")
        columns, code = ([titles[title]], _code(text)) if title in titles else (everywhere, _code(entry))
        holders = [j for j in columns if _holding(block.body, j, code).any()]
        if not holders and title and title not in titles:
            block.find(title)
        for j in holders:
            found[j].add(code)
        absent += [] if holders else [entry]
    if not found:
        raise InputError(
            f"No cell holds {listing(absent)}, apart from labels and IDs. Clear those codes, or correct them."
        )
    if absent:
        notes.append(f"No cell holds {listing(absent)}.")
    return found


def _code(text: str) -> Code:
    number = float(numerals.parse(pa.array([text.strip()]))[0][0])
    return text.strip() if np.isnan(number) else number


def _holding(body: Grid, column: int, code: Code) -> Flags:
    if not isinstance(code, str):
        return np.asarray(body.numbers[:, column] == code)
    is_worded = (body.forms[:, column] == TEXT) | (body.forms[:, column] == MARK)
    return numerals.flags(pc.equal(body.column(column), code)) if is_worded.any() else is_worded


def _found(block: Block, options: ReadOptions, value_labels: Mapping[int, Mapping[float, str]]) -> Codes:
    body = block.body
    found = _by_structure(block)
    found = found and _sparing_counts(block, found, bool(options.transpose))
    for j, source in enumerate(body.columns.tolist() if value_labels else ()):
        if source in value_labels:
            found[j] = by_labels(body.numbers[:, j], value_labels[source], found.get(j, set()))
    columns = {j for j, codes in found.items() if codes}
    return {j: found[j] for j in sorted(columns - _identifying(block, options))} if columns else {}


def _by_structure(block: Block, at_a_glance: bool = False) -> dict[int, set[float]]:
    """A glance clears most files. It takes in a sample of the rows and each column's ends, as a code may be alone."""
    numbers, is_numeric = block.body.numbers, block.body.mostly_numbers
    if at_a_glance and _ends_in_totals(numbers):
        numbers = numbers[:-1]
    sample = numbers[:: 1 + len(numbers) // int(np.clip(counts.SAMPLE_CELLS // numbers.shape[1], *SAMPLE_ROWS))]
    is_whole = np.asarray(~(np.floor(sample) < sample).any(axis=0)) & is_numeric
    # Among decimals, the sample's highest values spare a pass.
    ends = np.array([np.fmin.reduce(numbers, axis=0), np.fmax.reduce(numbers if is_whole.any() else sample, axis=0)])
    if not (is_suspect := may_hold_codes(sample, ends, is_whole) & is_numeric).any():
        return {}
    is_short = is_whole & (np.abs(ends) <= LONGEST_SCALE).all(axis=0) & ~is_suspect
    columns = [*np.flatnonzero(is_suspect)[:MOST_COLUMNS], *np.flatnonzero(is_short)[:MOST_PEERS]]
    # Thrice, as the ends may well recur among the other rows.
    rows = np.vstack([sample, ends, ends, ends]) if at_a_glance and len(sample) < len(numbers) else numbers
    return plain_codes({int(j): Tally.of(rows[:, j]) for j in columns})


def _ends_in_totals(numbers: Floats) -> bool:
    """Those would hide the highest values."""
    tops = numbers[-1] > np.fmax.reduce(numbers[:-1][:100], axis=0, initial=0)
    return len(numbers) > 2 and np.count_nonzero(tops & ~np.isin(numbers[-1], list(CODES))) > tops.size / 3


def _sparing_counts(block: Block, found: dict[int, set[float]], is_transposed: bool) -> dict[int, set[float]]:
    """A rare species may number 99 at one site, as may an age in a column of answers. Neither is ever negative."""
    columns = np.setdiff1d(np.flatnonzero(block.body.mostly_numbers), labels.id_columns(block)).tolist() or list(found)
    step = 1 + block.body.height * len(columns) // counts.SAMPLE_CELLS
    values = block.body.numbers[::step][:, columns]
    for at, j in enumerate(columns):
        if j in found:
            values[np.isin(values[:, at], list(found[j])), at] = np.nan
    highs = np.fmax.reduce(values, axis=0)
    # Answers from 0 to 3 are as sparse as counts, but have no large values.
    is_unlike_answers = is_transposed or counts.content_of(values, [block.names[j] for j in columns]) != "measurements"
    are_counts = is_unlike_answers and np.mean(highs > LONGEST_SCALE) > 0.02
    may_be_dense_counts = np.mean(highs > LONGEST_SCALE) > 0.3 and len(columns) >= 20 and not (values % 1 > 0).any()

    def may_be_real(column: int, code: float) -> bool:
        is_rare = code <= np.fmax.reduce(highs) and np.count_nonzero(block.body.numbers[:, column] == code) < 3
        return code > 0 and bool(are_counts or holds_counts(block, column) or (may_be_dense_counts and is_rare))

    return {j: {code for code in codes if not may_be_real(j, code)} for j, codes in found.items()}


def _emptied(block: Block, codes: Codes) -> tuple[Block, str]:
    """Also words for what was done."""
    body = block.body
    numbers, forms, cells = body.numbers.copy(order="F"), body.forms.copy(order="F"), 0
    gap_codes = dict(block.gap_codes)
    for j, own in codes.items():
        is_code = np.logical_or.reduce([_holding(body, j, code) for code in own])
        numbers[is_code, j], forms[is_code, j] = np.nan, CODE
        cells += int(is_code.sum())
        gap_codes[block.title(j)] = (*gap_codes.get(block.title(j), ()), *sorted(own, key=str))
    every = sorted({code for own in codes.values() for code in own}, key=lambda code: (isinstance(code, str), code))
    named = joined([f"'{code}'" if isinstance(code, str) else f"{code:.10g}" for code in every])
    where = listing([block.title(j) for j in codes], 5, 40)
    what = f"{named} became {'gaps' if cells > 1 else 'a gap'} in {count(cells, 'cell')} of {where}"
    return replace(block, body=replace(body, numbers=numbers, forms=forms, has_codes=True), gap_codes=gap_codes), what
