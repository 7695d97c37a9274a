"""Whether cells name the piles of a sort, and are not ratings or answers."""

import re

import numpy as np
import pandas as pd

from mds_core.data import vocabulary
from mds_core.data.read_options import ReadOptions
from mds_core.data.scales import known_scores
from mds_core.reading.grid import Grid
from mds_core.reading.structure import keys, labels
from mds_core.reading.structure.block import Block
from mds_core.support.arrays import Flags, Floats, Indices

MOST_CARDS = 500
"""A larger table is read as a sort only when told to."""
_SERIAL_RATER = re.compile(rf"([pjsr]|{vocabulary.RATER_HEADER.pattern}) ?\d+")


def count_from_one(values: Floats) -> Flags:
    """For each column: with no hole, and to fewer than there are rows. An object that was not sorted may have 0."""
    ordered = np.sort(values, axis=0)
    has_holes = (np.diff(ordered, axis=0) > 1).any(axis=0) | (np.floor(values) < values).any(axis=0)
    return np.asarray(np.isin(ordered[0], (0, 1)) & ~has_holes & (np.fmax.reduce(values, axis=0) < len(values)))


def number_piles(values: Floats) -> bool:
    """Whether each column counts from 1 up to a number of its own, unlike ratings on one scale."""
    if min(values.shape) < 5 or np.isnan(values).mean() > 0.4 or (np.floor(values) < values).any():
        return False
    highest = np.fmax.reduce(values, axis=0)
    if np.mean(np.fmin.reduce(values, axis=0) == 1) < 0.7 or count_from_one(values).mean() < 0.9:
        return False
    if np.median(highest) < 3 or np.unique(np.nan_to_num(values), axis=1).shape[1] < 5:
        return False
    is_in_order_of_use = ~(np.diff(np.fmax.accumulate(values), axis=0, prepend=0) > 1).any(axis=0)
    tops = np.unique(highest, return_counts=True)[1]
    have_own_tops = len(tops) >= 3 and tops.max() <= 0.6 * len(highest)
    return bool(is_in_order_of_use.mean() >= 0.8 or have_own_tops or _are_unordered(values[:60, :60]))


def _are_unordered(values: Floats) -> bool:
    """Objects with the same number go together in the other columns too, but those one apart no more than any."""
    first, second = np.triu_indices(len(values), 1)
    steps = np.abs(values[first] - values[second])
    elsewhere = ((steps == 0).sum(axis=1, keepdims=True) - (steps == 0)) / (steps.shape[1] - 1)
    same, next_, far = (
        np.sum(elsewhere * is_at) / max(is_at.sum(), 1) for is_at in (steps == 0, steps == 1, steps > 1)
    )
    # Where all agree closely, so do ratings; but then on the very numbers.
    return bool(
        same - next_ > max(0.2, 6 * abs(next_ - far)) and pd.DataFrame(values).corr().abs().stack().median() < 0.7
    )


def wide_sort_direction(block: Block, options: ReadOptions) -> bool | None:
    """Whether the objects are in the columns; `None` if this does not look like a sort."""
    body = block.body
    if min(body.height, body.width) > MOST_CARDS or max(body.height, body.width) > labels.SAMPLE or body.width < 5:
        return None
    label = labels.chosen_label_column(block, options)
    is_worded = np.count_nonzero(body.mostly_text) > 0.8 * body.width
    kept = np.flatnonzero(body.mostly_text if is_worded else body.mostly_numbers).tolist()
    cells = body.take(columns=[j for j in kept if j != label])
    words = _words(cells) if is_worded and cells.height * cells.width <= 100_000 else None
    numbers = cells.numbers if words is None else _letters_as_numbers(*words)
    # A table of coded answers has such columns too, but no names for its many rows, and fewer choices.
    has_many_piles = numbers.size > 0 and np.median(np.fmax.reduce(numbers, axis=0)) >= 8 and body.height <= 200
    has_names = label is not None and body.mostly_text[label]
    could_be_cards = body.height <= MOST_CARDS and (body.height <= 60 or has_names or has_many_piles)
    if could_be_cards and not options.transpose and number_piles(numbers):
        return False
    if cells.width <= MOST_CARDS and options.transpose is not False and number_piles(numbers.T):
        return True
    if words is None:
        return None
    is_serial = sum(vocabulary.says(_SERIAL_RATER, name) for name in block.names) >= max(5, body.width - 3)
    stocks = pd.DataFrame(words[0]).nunique()
    if could_be_cards and is_serial and len(words[1]) > 2 * stocks.median():
        return False
    is_by_row = _rows_have_own_words(words[0]) or _columns_have_usual_words(*words)
    return True if options.transpose is not False and cells.width >= 8 and is_by_row else None


def _words(cells: Grid) -> tuple[Indices, list[str]]:
    """Each cell as the number of its text, or -1; and the texts."""
    found = keys.coded(cells.all_texts())
    return np.where(cells.filled, found.codes.reshape(cells.forms.shape), -1), found.names.to_pylist()


def _letters_as_numbers(codes: Indices, texts: list[str]) -> Floats:
    places = [ord(text.lower()) - ord("a") + 1 if re.fullmatch("[A-Za-z]", text) else np.nan for text in texts]
    return np.append(places, np.nan)[codes]


def _rows_have_own_words(codes: Indices) -> bool:
    """Whether many cells hold a word that their row repeats and few others use, unlike the answers on a scale."""
    uses = pd.DataFrame({"row": np.nonzero(codes >= 0)[0], "word": codes[codes >= 0]}).value_counts()
    users = uses.groupby("word").transform("size")
    return bool(len(codes) >= 5 and uses[(uses > 1) & (users <= len(codes) / 4)].sum() >= 0.4 * uses.sum())


def _columns_have_usual_words(codes: Indices, texts: list[str]) -> bool:
    """Whether each row uses most of a few words and each column mainly one, as in a closed sort and not on a scale."""
    if len(codes) < 5 or not 4 <= len(texts) <= codes.shape[1] / 2 or known_scores([text for text in texts if text]):
        return False
    uses = np.array([np.count_nonzero(codes == code, axis=0) for code in range(len(texts))])
    usual = np.bincount(uses.argmax(axis=0))
    is_shared_out = np.count_nonzero(usual) >= 4 and usual.max() <= 0.4 * usual.sum()
    return bool(
        is_shared_out and np.median(uses.max(axis=0)) >= 0.6 * len(codes) and np.median(list(map(len, texts))) > 2
    )
