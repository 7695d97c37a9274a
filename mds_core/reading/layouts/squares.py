"""Finds a matrix or a triangle in a block."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from mds_core.data import vocabulary
from mds_core.data.dataset import Dataset
from mds_core.data.read_options import LeftOut, ReadOptions
from mds_core.errors import Answer, InputError, Question
from mds_core.reading import sizes
from mds_core.reading.layouts import evidence, matrix
from mds_core.reading.layouts.evidence import Square
from mds_core.reading.layouts.table import typed_frame
from mds_core.reading.names import Match, match_columns, serial
from mds_core.reading.structure import columns, labels
from mds_core.reading.structure.block import Block
from mds_core.reading.structure.totals import without_totals
from mds_core.support.arrays import Flags, Floats
from mds_core.support.wording import listing

UNNAMED = "(unnamed)"


@dataclass(frozen=True, eq=False)
class Found:
    square: Square
    cells: Block
    """The part of the block that holds the values."""
    match: Match
    label: str | int
    beside: Block
    """Other columns, which annotate the objects."""
    evident: bool


def matrix_in(block: Block, options: ReadOptions) -> Dataset | None:
    found = _found(block, options)
    return _dataset(found, options) if found and found.evident else None


def declared_matrix_in(block: Block, options: ReadOptions) -> Dataset | None:
    """Any square will do once the kind is given, though ten respondents' answers on ten pairs make one too."""
    found = _found(block, options) if options.kind else None
    return _dataset(found, options) if found else None


def holds_a_matrix(block: Block, options: ReadOptions) -> bool:
    """Not if the options name what it lacks."""
    with suppress(InputError):
        return _found(block, options) is not None
    return False


def _found(block: Block, options: ReadOptions) -> Found | None:
    if not sizes.could_be_square(*block.body.forms.shape) or not block.body.is_number.any():
        return None
    return found_in(block, options) or _found_among_remarks(block, options)


def _found_among_remarks(block: Block, options: ReadOptions) -> Found | None:
    """Rows with a word or two and no cells, such as `end;` or the heading of a group, spoil the square."""
    remarks = block.body.filled[:, 1:].sum(axis=1) + block.body.is_number[:, 0] == 0
    if not remarks.any():
        return None
    words = f"Rows with no values were left out: {listing(block.body.take(remarks).column(0).to_pylist())}."
    return found_in(block.with_rows(~remarks).noting(LeftOut(words)), options)


def found_in(block: Block, options: ReadOptions) -> Found | None:
    """The matrix, as it stands in the block."""
    readings = []
    for found in filter(None, (_read(block, label, options.diagonal) for label in _label_columns(block, options))):
        if found.match.by_label:
            return found
        readings.append(found)
    readings = [found for found in readings if found.evident] or (readings if options.kind else [])
    return readings[0] if readings else None


def _label_columns(block: Block, options: ReadOptions) -> list[int | None]:
    if options.label_column is not None:
        return [labels.chosen_label_column(block, options)]
    body = block.body
    wordy = body.mostly_text & (body.text_counts > 1)
    text: list[int | None] = [int(column) for column in np.flatnonzero(wordy)[:4]]
    if text and (wordy[:3].any() or not any(block.names)):
        return text
    return [*text, *_numeric_label_columns(block)]


def _numeric_label_columns(block: Block) -> list[int | None]:
    body = block.body
    if block.has_blank_corner:
        return [0]
    return [0, None] if body.text_counts[0] or 0 in labels.id_columns(block.with_columns([0, -1])) else [None, 0]


def _read(block: Block, label: int | None, has_diagonal: bool | None) -> Found | None:
    block = without_totals(block, label)
    body, notes = block.body, list(block.notes)
    wordy = (body.text_counts > np.maximum(body.number_counts, 1)) & ~_all_crosses(block)
    # Numbers before the labels count the rows, unless the labels stand at the right.
    start = 0 if label is None or label >= min(3, body.width - 1) else label + 1
    kept = [j for j in range(start, body.width) if not wordy[j] and j != label]
    if not kept:
        return None
    kept = _without_trailing_numbers(block, kept)
    rows = [] if label is None else labels.label_texts(body, label).to_pylist()
    if "SD" not in rows and [block.names[j] for j in kept[:2]] in (["M", "SD"], ["Mean", "SD"]):
        kept = kept[2:] or kept
    heads = [block.names[j] for j in kept] if any(block.names[j] for j in kept) else []
    cells = block.with_columns(kept)
    values = right_aligned(cells.body.numbers)
    match = match_columns(rows, heads) if rows and heads else None
    if match and match.by_label and (lone := _strangers(values, match)):
        notes.append(LeftOut(f"Left out of the matrix, for want of both a row and a column: {listing(lone)}."))
        down, across = np.isin(match.rows, match.columns), np.isin(match.columns, match.rows)
        block, kept = replace(block, body=body.take(down)), np.array(kept)[across].tolist()
        cells, values = block.with_columns(kept), values[down][:, across]
        match = match_columns(np.array(rows)[down].tolist(), cells.names)
        # Rows and columns that are merely numbered alike are no evidence.
        if not match or not evidence.looks_like_matrix(Square(evidence.placed(values, match), pd.Index(match.labels))):
            return None
    if not (match and match.by_label):
        match = _by_position(values, rows, heads, match, has_diagonal)
    if match is None:
        return None
    corner = "" if label is None else block.names[label]
    index = labels.label_index(pa.array(match.labels, pa.string()), corner, notes)
    kind = vocabulary.kind_named_in(corner, block.context) or block.kind
    square = Square(evidence.placed(values, match), index, kind, [*notes, *filter(None, [match.note])])
    beside = block.with_columns([j for j in np.setdiff1d(range(body.width), kept).tolist() if j != label])
    evident = match.by_label or evidence.looks_like_matrix(square)
    return Found(square, cells, match, block.option_for(label), beside, evident)


def _without_trailing_numbers(block: Block, kept: list[int]) -> list[int]:
    """Where the first columns make a full symmetric square, those after them describe the objects."""
    n = block.body.height
    if not 5 <= n < len(kept):
        return kept
    corner = block.body.numbers[:50][:, kept[: min(n, 50)]]
    return kept[:n] if np.array_equal(corner, corner.T) and len(np.unique(corner)) > 2 else kept


def _strangers(values: Floats, match: Match) -> list[str]:
    """The labels on one side only, such as `M` and `SD`.

    A triangle may rightly have one, whose row or column would have held no more than the diagonal. Under
    correlations, that may as well be a row of reliabilities, unless it is numbered as the others are.
    """
    lone = [match.labels[position] for position in np.setxor1d(match.rows, match.columns)]
    if len(match.rows) == len(match.columns):
        return []
    if len(lone) > 1 or vocabulary.words(lone[0]) in ("m", "n", "mean", "sd") or vocabulary.names_a_summary(lone[0]):
        return lone
    square = evidence.placed(values, match)
    is_an_object = not np.nan_to_num(square.diagonal()).any() or serial(lone[0])
    return [] if is_an_object and evidence.is_blank_triangle(square) else lone


def _all_crosses(block: Block) -> Flags:
    """The columns whose only text is the `x` with which people strike out a diagonal or a triangle."""
    body, found = block.body, np.zeros(block.body.width, dtype=bool)
    for column in np.flatnonzero(body.text_counts):
        texts = body.texts(np.flatnonzero(body.is_text[:, column])[:20], column).to_pylist()
        found[column] = all(re.fullmatch("[xX×]+", text) for text in texts)
    return found


def right_aligned(values: Floats) -> Floats:
    """An upper triangle typed without its blanks has every row begin at the left."""
    height, width = values.shape
    first = int((~np.isnan(values[0])).sum())
    if first < max(2, width - 1) or height not in (first, first + 1) or not np.isnan(values[1, first - 1]):
        return values
    if not np.array_equal(~np.isnan(values), np.arange(width) < first - np.arange(height)[:, None]):
        return values
    aligned = np.full(values.shape, np.nan)
    for row in range(first):
        aligned[row, width - first + row :] = values[row, : first - row]
    return aligned


def _by_position(
    values: Floats, rows: list[str], heads: list[str], unmatched: Match | None, has_diagonal: bool | None
) -> Match | None:
    """Where labels do not tell, the shape does. A triangle without its diagonal lacks a row, a column or both."""
    height, width = values.shape
    down, across, blank = np.arange(height), np.arange(width), np.isnan(values)
    numbered = labels.numbered(height + 1).to_pylist()
    note = "The columns were matched to the rows by position, as their labels differ." if rows and heads else ""
    if height == width and _lacks_diagonal(values, rows, heads, has_diagonal):
        is_lower, given = blank[0, -1], rows or heads
        extra = (heads[0] if is_lower else heads[-1]) if rows and heads else UNNAMED
        names = [extra, *given] if is_lower == bool(rows) else [*given, extra]
        note = f"The triangle was taken to have no diagonal, and so to hold {height + 1:,} objects."
        return Match(names if given else numbered, down + is_lower, across + (not is_lower), False, note)
    if height == width:
        return unmatched or Match(rows or heads or numbered[:-1], down, across, False)
    if height == width + 1 and (blank[0].all() or blank[-1].all()):
        return Match(rows or numbered[:-1], down, across + (not blank[0].all()), False, note)
    if width == height + 1 and heads and (blank[:, 0].all() or blank[:, -1].all()):
        return Match(heads, down + blank[:, -1].all(), across, False, note)
    return None


def _lacks_diagonal(values: Floats, rows: list[str], heads: list[str], has_diagonal: bool | None) -> bool:
    if len(values) < 2 or not evidence.is_blank_triangle(values):
        return False
    if has_diagonal is not None or evidence.has_constant_diagonal(values):
        return has_diagonal is False
    if len(values) < 4 or not evidence.diagonal_is_largest(values):
        return True
    if rows and not heads:
        # Covariances bound their rows, but so do the similarities of neighbours in a series.
        end = "last" if np.isnan(values[0, -1]) else "first"
        raise Question(
            f"Is the {end} value in each row that of the object with itself, as for '{rows[0]}' ({values[0, 0]:g})?",
            [
                Answer(f"Yes: there are {len(rows):,} objects", {"diagonal": True}),
                Answer(f"No: there are {len(rows) + 1:,} objects, and one has no row", {"diagonal": False}),
            ],
        )
    return not rows


def checked(found: Found, options: ReadOptions) -> Square:
    """The square, once any text among its cells is settled."""
    sizes.check_matrix(len(found.match.labels))
    body, notes = found.cells.body, list(found.square.notes)
    columns.check_one_currency(body)
    if body.text_counts.any():
        bad = (
            body.is_text & (found.match.rows[:, None] != found.match.columns)
            if _diagonal_is_text(found)
            else body.is_text
        )
        bad = bad & ~_all_crosses(found.cells)
        titles = [found.cells.title(j) for j in range(body.width)]
        notes += filter(None, [columns.check_bad_cells(body, bad, titles, options.bad_cells, can_be_text=False)])
    return found.square if len(notes) == len(found.square.notes) else replace(found.square, notes=notes)


def _dataset(found: Found, options: ReadOptions) -> Dataset:
    square = checked(found, options)
    diagonal = None if found.match.by_label else options.diagonal
    dataset = matrix.matrix_dataset(
        square, replace(options, label_column=found.label, value_column=None, diagonal=diagonal)
    )
    if found.beside.body.width == 0:
        return dataset
    beside, _ = typed_frame(found.beside, None, replace(options, bad_cells="text"), [])
    return replace(
        dataset, joined=beside.set_axis(found.match.rows).reindex(range(len(square.values))).set_axis(dataset.labels)
    )


def _diagonal_is_text(found: Found) -> bool:
    return bool(np.isnan(found.square.values.diagonal()).all())
