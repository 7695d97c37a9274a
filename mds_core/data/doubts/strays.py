"""Columns of numbers that may only identify, place or sum up the rows, and so belong outside the distance."""

import numpy as np
import pandas as pd

from mds_core.data import vocabulary
from mds_core.data.dataset import Dataset
from mds_core.data.doubts import hints
from mds_core.data.doubts.codes import MOST_CODES, are_whole
from mds_core.data.doubts.derived import derived, means_of_items
from mds_core.data.doubts.doubt import are_of_one_kind
from mds_core.data.levels import GLANCE, Levels, is_text
from mds_core.support.arrays import Flags, Floats

FEWEST_ROWS = 8
LEADING = 8
"""Keys stand among the first columns."""


def suspected_strays(data: Dataset, numbers: pd.DataFrame) -> dict[str, str]:
    """Each with what it looks like."""
    if len(numbers) < FEWEST_ROWS or len(data.variables) < 4 or numbers.empty or are_of_one_kind(data):
        return {}
    found = dict.fromkeys(numbers.columns.intersection(_numbering_names(data)), "codes")
    found |= dict.fromkeys(_averaging_one(data, numbers), "survey weights")
    for what, rule in _AMONG_MEASUREMENTS if data.content == "measurements" else _AMONG_COUNTS:
        found = dict.fromkeys(numbers.columns[rule(numbers)], what) | found
    is_most = len(found) > len(data.variables) / 2
    return {name: found[name] for name in numbers.columns if name in found and not is_most}


def _numbering_names(data: Dataset) -> list[str]:
    """Whole numbers that repeat just as the names in another column do."""
    top = data.frame.iloc[:GLANCE, :LEADING]
    texts = [key for name in top if is_text(top[name]) and 3 <= len(key := Levels.of(top[name])) <= len(top) / 2]
    whole = [name for name in top.select_dtypes("number").columns if not (top[name] % 1 > 0).any()] if texts else []
    return [name for name in whole if any(np.array_equal(Levels.of(top[name]).codes, key.codes) for key in texts)]


def _averaging_one(data: Dataset, numbers: pd.DataFrame) -> list[str]:
    """Far more exactly than chance would have it, as survey weights do over all the rows."""
    could = ((numbers.mean() - 1).abs() < 0.2) & (numbers.min() > 0) & ~are_whole(numbers.to_numpy())
    could &= len(numbers) >= 50
    whole = data.frame[numbers.columns[could & (could.sum() <= max(2, 0.2 * len(could)))]]
    return list(whole.columns[(whole.mean() - 1).abs() < 0.1 * whole.std() / np.sqrt(whole.count())])


def _beside_counts(numbers: pd.DataFrame) -> Flags:
    """At an edge of the counts: steadier and larger than any species, not whole, or alone in having no zero."""
    if numbers.shape[1] < 3:
        return np.zeros(numbers.shape[1], dtype=bool)
    means, zeros = numbers.mean(), (numbers == 0).mean().to_numpy()
    is_at_an_edge = (np.cumsum(zeros > 0.3) == 0) | (np.cumsum(zeros[::-1] > 0.3) == 0)[::-1]
    common, is_whole = means[~is_at_an_edge].max(), are_whole(numbers.to_numpy())
    stands_out = (numbers.std() < 0.7 * means) & (means > 2 * common) | (~is_whole & is_whole[~is_at_an_edge].all())
    is_outermost = (np.cumsum(zeros > 0) == 0) | (np.cumsum(zeros[::-1] > 0) == 0)[::-1]
    is_by_abundance = abs(np.corrcoef(means.rank(), np.arange(len(means)))[0, 1]) > 0.8
    is_alone = len(numbers) >= 15 and np.mean(zeros == 0) <= 0.15
    # Among a few samples, many species are never absent. But they do not all stand at an edge.
    is_alone |= is_outermost.sum() >= max(2, 0.5 * np.sum(zeros == 0)) and is_outermost.mean() < 0.4
    is_alone &= not is_by_abundance
    return np.asarray((is_at_an_edge & stands_out) | (is_outermost & is_alone))


def _off_a_shared_scale(numbers: pd.DataFrame) -> Flags:
    """Far outside the one range that most of the columns have, as an ID is among ratings. Ages may stay."""
    lows, highs = numbers.min(), numbers.max()
    low, high, uppers = lows.median(), highs.median(), numbers.quantile(0.75)
    is_on = ((lows - low).abs() <= (high - low) / 2) & ((highs - high).abs() <= (high - low) / 2)
    is_far = (uppers > high + (high - low)) | (uppers < low - (high - low))
    # Flags stand beside amounts in any table of customers.
    is_shared = is_far.any() and is_on.sum() >= max(6, 0.6 * len(is_on)) and numbers.nunique().median() > 2
    could_be_age = is_far & (lows >= 10) & (highs < 100) & is_shared
    for name in numbers.columns[could_be_age]:  # The total of a scale goes with its items.
        could_be_age[name] = numbers.loc[:, is_on].corrwith(numbers[name]).abs().max() < 0.6
    return np.asarray(is_far & ~could_be_age & is_shared)


def _serial(numbers: pd.DataFrame) -> Flags:
    """Whole numbers that mostly count up by one; or that never repeat, though measurements so close together would."""
    values = numbers.to_numpy()
    ordered = np.sort(values, axis=0)
    gaps, steps = np.diff(ordered, axis=0), np.diff(values, axis=0)
    # The ties to be expected, by how densely each number's neighbours lie.
    is_telling = np.nansum(4 / (ordered[5:] - ordered[:-5]), axis=0) / 2 >= 7
    is_telling[0] |= len(values) >= 15 and bool((steps[:, 0] > 0).all() or _are_vast(values))
    enough = np.where(np.mean(gaps > 0, axis=0) > 0.8, 0.3, 0.6)  # Few values follow each other by chance.
    counts_up = (np.mean(steps == 1, axis=0) > enough) & (len(values) >= 15)
    return np.asarray(are_whole(values) & (counts_up | (is_telling & ~(gaps == 0).any(axis=0))))


def _are_vast(values: Floats) -> bool:
    """Whether the first column alone has a million times the size of the others."""
    sizes = np.fmax.reduce(np.abs(values), axis=0)
    return bool(np.fmin.reduce(values[:, 0]) >= 1e6 * max(1, sizes[1:].max(initial=0)))


def _numbering_runs(numbers: pd.DataFrame) -> Flags:
    """Whole numbers in the first columns that stay the same for some rows, and then go up by one."""
    steps = np.diff(numbers.to_numpy(), axis=0)
    changes, is_leading = np.count_nonzero(steps, axis=0), np.arange(numbers.shape[1]) < 4
    is_numbering = (changes >= 3) & (changes <= len(steps) / 2) & (np.sum(steps == 1, axis=0) >= 0.7 * changes)
    return np.asarray(is_numbering & is_leading & are_whole(numbers.to_numpy()) & (numbers.min() >= 1))


def _before_measurements(numbers: pd.DataFrame) -> Flags:
    """One or two columns of whole numbers that repeat, in front of a table of decimals. Ages may stay."""
    is_whole = are_whole(numbers.to_numpy())
    found = np.cumsum(~is_whole) == 0
    if not 1 <= found.sum() <= 3 or np.sum(~is_whole) < max(4, 0.75 * np.sum(~found)):
        return np.zeros(len(found), dtype=bool)
    front = numbers.loc[:, found]
    is_age = (front.min() >= 10) & (front.max() < 100) & (front.nunique() > 10)
    is_measure = [vocabulary.says(vocabulary.MEASURE_HEADER, name) for name in front.columns]
    found[found] = front.nunique().between(3, len(front) / 2) & ~is_age & ~np.array(is_measure)
    return np.asarray(found)


def _every_number(numbers: pd.DataFrame) -> Flags:
    """All from 1 to many, with no tail: as interviewers or schools are numbered. A battery has many such columns."""
    values, highs = numbers.to_numpy(), numbers.max().to_numpy()
    found = are_whole(values) & (numbers.min() == 1).to_numpy() & (highs > MOST_CODES) & (highs <= len(values) / 3)
    for column in np.flatnonzero(found):
        known = values[~np.isnan(values[:, column]), column]
        found[column] = len(np.unique(known)) >= 0.95 * highs[column] and np.mean(known > 0.8 * highs[column]) > 0.08
    return np.asarray(found & (found.sum() <= 2))


def _ranks(numbers: pd.DataFrame) -> Flags:
    """From 1 to the number of rows, with few ties. Many such columns are rankings."""
    rows = numbers.count()
    is_rank = (numbers.min() == 1) & numbers.max().between(0.9 * rows, rows)
    if is_rank.any():
        is_rank &= (numbers.nunique() >= 0.8 * rows) & are_whole(2 * numbers.to_numpy())
    return np.asarray(is_rank & (rows >= 15) & (is_rank.sum() <= 2))


def _far_from_zero(numbers: pd.DataFrame) -> Flags:
    """Map grids, clocks and long codes: large, and nearly all much the same or of one length."""
    lows, highs = (numbers.quantile(share, interpolation="nearest") for share in (0.1, 0.9))
    is_as_long = (lows >= 1e7) & (np.floor(np.log10(lows)) == np.floor(np.log10(highs)))
    is_far = ((lows >= 1e5) & (highs - lows <= 0.1 * lows)) | (is_as_long & are_whole(numbers.to_numpy()))
    return np.asarray(is_far & (is_far.sum() <= max(1, 0.3 * len(is_far))))


_ANYWHERE = (
    ("IDs", _serial),
    ("ranks", _ranks),
    ("codes", _numbering_runs),
    ("codes", _every_number),
    ("codes", hints.codes),
    ("coordinates", hints.places),
    ("dates", hints.dates),
    ("totals", hints.totals),
    ("the axes of an earlier map", hints.axes),
    ("sums or copies of other columns", derived),
    ("codes, times or coordinates", _far_from_zero),
)
_AMONG_MEASUREMENTS = (
    *_ANYWHERE,
    ("survey weights", hints.weights),
    ("codes", _before_measurements),
    ("sums or copies of other columns", means_of_items),
    ("another kind of number", _off_a_shared_scale),
)
_AMONG_COUNTS = (*_ANYWHERE, ("descriptions of the samples", _beside_counts))
