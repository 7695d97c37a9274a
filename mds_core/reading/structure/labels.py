"""Which column names the objects, and which others identify them and so must not become axes."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mds_core.data import vocabulary
from mds_core.data.multiple_response import separator_of
from mds_core.data.read_options import ReadOptions
from mds_core.data.sample_columns import in_a_series
from mds_core.reading.grid import Grid
from mds_core.reading.notes import Notes
from mds_core.reading.numerals import Texts, flags, matches
from mds_core.reading.structure.block import Block
from mds_core.support.arrays import Floats

SAMPLE = 5000


def numbered(count: int) -> Texts:
    return pa.array(np.arange(1, count + 1)).cast(pa.string())


def label_texts(body: Grid, column: int) -> Texts:
    """As typed, but for whole numbers that a program has dressed: `1001.0` and `1,001` are the ID 1001."""
    texts, values = body.column(column), body.numbers[:, column]
    is_whole = body.number_counts[column] == body.height and (np.floor(values) == values).all()
    if not is_whole or np.abs(values).max(initial=0) > 2**53:
        return texts
    return pc.if_else(
        matches(texts, r"^\d+[.,' ][\d.,' ]+$"), pa.array(values.astype(np.int64)).cast(pa.string()), texts
    )


def label_index(texts: Texts, name: str | None, notes: Notes) -> "pd.Index[Any]":
    blank = flags(pc.equal(texts, ""))
    if blank.any():
        texts = pc.if_else(blank, pc.binary_join_element_wise("(row ", numbered(len(texts)), ")", ""), texts)
        notes.append(f"Objects with no label ({blank.sum():,}) were named by their place in the table.")
    return pd.Index(pd.array(texts, dtype="str"), name=name or None)


def distinct_share(body: Grid, column: int) -> float:
    texts = body.texts(slice(SAMPLE), column)
    return len(pc.unique(texts.filter(pc.not_equal(texts, "")))) / len(texts)


def numbers_the_rows(block: Block) -> bool:
    """Whether the first column is the count of rows that R and pandas write."""
    is_unnamed = vocabulary.says(vocabulary.ROW_NUMBER_HEADER, block.names[0])
    return is_unnamed and any(block.names) and bool((np.diff(block.body.numbers[:SAMPLE, 0]) == 1).all())


def id_columns(block: Block) -> list[int]:
    """Numbers that identify: by their header, by leading zeros, or by being whole, unique and nearly consecutive."""
    body = block.body
    top = body.numbers[:200]
    whole = ~(np.floor(top) < top).any(axis=0) & ~(top < 0).any(axis=0) & (body.number_counts > body.height / 2)
    unique = whole & ~(np.diff(np.sort(top, axis=0), axis=0) == 0).any(axis=0)
    # Among thousands of counts, an ID stands near an edge.
    whole[500:-500] = False
    marked = [int(j) for j in np.flatnonzero(whole) if _holds_codes(block, int(j)) or _has_id_header(block, int(j))]
    # `id_1` to `id_16` are samples, or questions about identity.
    is_serial = in_a_series([block.names[j] for j in marked])
    items = [j for at, j in enumerate(marked) if is_serial[at] or np.fmax.reduce(top[:, j]) <= 10]
    if len(items) >= 5:
        marked = [j for j in marked if j not in items or j == 0]
    consecutive = [int(j) for j in np.flatnonzero(whole & unique) if j not in marked and _is_consecutive(block, int(j))]
    # pandas writes nothing over its index, which may be of depths or times.
    # Stations may be numbered 1, 2, 2.1, 3.
    is_numbering = (top[:1, 0] == 1).any() and vocabulary.says(
        vocabulary.THING_HEADER, block.names[0].removesuffix("s")
    )
    if (
        (block.has_blank_corner or (is_numbering and (np.diff(top[:, 0]) > 0).all()))
        and 0 not in marked + consecutive
        and body.number_counts[0] == body.height
    ):
        marked += [0] * (distinct_share(body, 0) == 1)
    # Many such columns are rankings.
    return sorted(marked + (consecutive if len(consecutive) <= 2 else []))


def _holds_codes(block: Block, column: int) -> bool:
    """Keys, postcodes and dates, which may well repeat."""
    body, name = block.body, block.names[column]
    return (
        vocabulary.says(vocabulary.KEY_HEADER, name)
        or (vocabulary.says(vocabulary.DATE_HEADER, name) and _are_dates(body.numbers[:200, column]))
        or (column == 0 and vocabulary.says(vocabulary.THING_HEADER, name))
        or (column == 0 and (_are_serials(body.numbers[:200, 0]) or _count_again(body.numbers[:200, 0])))
        or (min(column, body.width - column) < 8 and _has_leading_zeros(body, column))
    )


def _has_id_header(block: Block, column: int) -> bool:
    name = block.names[column]
    if name.lower().endswith("no") and any(other.lower().endswith("yes") for other in block.names):
        return False
    is_id_like = vocabulary.says(vocabulary.ID_HEADER, name) or (column == 0 and block.has_blank_corner)
    return is_id_like and distinct_share(block.body, column) >= (0.9 if column else 0.5)


def _count_again(values: Floats) -> bool:
    """1, 2, 3 and so on, which starts again for each group of rows."""
    steps = np.diff(values, prepend=0)
    return len(values) >= 15 and bool(np.mean(steps == 1) >= 0.8 and (steps < 0).any())


def _are_serials(values: Floats) -> bool:
    """All different and all as long, and too long for that to be chance."""
    digits = np.floor(np.log10(values))
    return len(np.unique(values)) == len(values) >= 5 and bool(digits.min() == digits.max() >= 6)


def _are_dates(values: Floats) -> bool:
    """Excel's day numbers, dates such as 20240131, or Unix times."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    return any(start <= low and high <= end for start, end in ((10_000, 55_000), (1.8e7, 2.1e7), (1e9, 3e12)))


def _has_leading_zeros(body: Grid, column: int) -> bool:
    texts = body.texts(slice(200), column)
    return (
        bool(matches(texts, r"^0\d{2,}$").any() and matches(texts, r"^\d*$").all())
        and distinct_share(body, column) > 0.5
    )


def survives_as_numbers(body: Grid, column: int) -> bool:
    return not matches(body.column(column), r"^0\d|\d{16}").any()


def _is_consecutive(block: Block, column: int) -> bool:
    """A handful of small measurements may be consecutive by chance, so short columns need to count up from the left."""
    body = block.body
    values = np.sort(body.numbers[:, column])
    if not (np.diff(values) >= 1).all() or values[-1] - values[0] + 1 > 1.2 * len(values) or (values % 1).any():
        return False
    counts_up = column == 0 and (np.diff(body.numbers[:, 0]) > 0).all()
    if len(values) < (8 if values[0] < 100 and column else 4 if counts_up or values[0] >= 100 else 6):
        return False
    # A league table's ranks only repeat the order of its rows.
    is_league = counts_up and values[0] == 1 and len(values) >= 10 and np.count_nonzero(body.number_counts) > 4
    is_measure = vocabulary.says(vocabulary.MEASURE_HEADER, block.names[column]) and not is_league
    return bool(np.count_nonzero(body.number_counts) > 1) and not is_measure


def chosen_label_column(block: Block, options: ReadOptions) -> int | None:
    if options.label_column is None and block.program.label and block.program.label in block.names:
        return block.names.index(block.program.label)
    if options.label_column is None:
        return label_column(block, id_columns(block))
    is_numbered = options.label_column == 0 or (options.label_column == "0" and "0" not in block.names)
    return None if is_numbered else block.find(options.label_column)


def label_column(block: Block, ids: list[int]) -> int | None:
    """Names beat numbers, and the first column beats the others."""
    body = block.body
    if body.width < 2:
        return None
    is_text = body.mostly_text | ((body.number_counts == 0) & body.take(slice(SAMPLE)).filled.all(axis=0))
    is_announced = block.has_blank_corner or vocabulary.names_things(block.names[0])
    is_text[0] |= body.text_counts[0] > 0 and is_announced
    shares = {int(column): distinct_share(body, int(column)) for column in np.flatnonzero(is_text)[:200]}
    names = [column for column, share in shares.items() if share >= 0.9 and _reads_as_names(body, column)]
    first = shares.get(0, 0)
    keys = [column for column in ids if distinct_share(body, column) > (0.5 if column == 0 else 0.99)]
    is_unique = 0 in names or (first > 0 and block.has_blank_corner) or (first >= 0.9 and is_announced)
    best_first = [
        *([0] if is_unique else []),
        *(j for j in names if vocabulary.names_things(block.names[j]) or set(range(j)) <= set(ids)),
        *([0] if (first > 0.5 and is_announced) or 0 in keys else []),
        # In a few rows, even categories may all differ.
        *(names if body.height >= 6 or first <= 0.5 else []),
        *([0] if first >= 0.9 or (first > 0.5 and body.number_counts.any()) else []),
        *keys,
    ]
    return best_first[0] if best_first else None


def _reads_as_names(body: Grid, column: int) -> bool:
    """Not remarks, addresses, dates, lists of answers or amounts with a unit."""
    texts = body.texts(slice(200), column)
    others = matches(texts, r"@.*\.|://|^\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|^[\d.,]+ \S{1,5}$")
    is_short = column == 0 or pc.mean(pc.utf8_length(texts)).as_py() <= 40
    return others.mean() < 0.5 and is_short and not holds_lists(body, column)


def holds_lists(body: Grid, column: int) -> bool:
    return separator_of(pc.unique(body.texts(slice(200), column)).to_pylist()) is not None
