"""Whether the numbers are counts, or some of them are."""

import numpy as np
import pandas as pd

from mds_core.data import vocabulary
from mds_core.data.dataset import Dataset
from mds_core.data.doubts.codes import are_whole
from mds_core.data.doubts.doubt import LETTERS, MOST_COLUMNS, Doubt, are_of_one_kind, spoken_for
from mds_core.errors import Answer
from mds_core.support.wording import listing

_BRAY_CURTIS = {"without_empty_rows": True, "metric": "braycurtis"}


def counts_among_measurements(data: Dataset, numbers: pd.DataFrame) -> Doubt | None:
    """Field sheets have the conditions at each site, and then a column for each species."""
    if are_of_one_kind(data) or len(numbers) < 6 or not 6 <= numbers.shape[1] <= MOST_COLUMNS:
        return None
    block = _sparsest_block(numbers)
    others = numbers.drop(columns=[*block.columns, *spoken_for(data.shape)], errors="ignore")
    if others.columns.empty or not _are_counts(block, numbers.shape[1]):
        return None
    # Where all were taken for counts, those beside the block may be the commonest species.
    is_unlike = (others.std() < 0.7 * others.mean()) | (others.min() < 0)
    if data.content == "counts" and is_unlike.sum() < max(3, len(is_unlike) / 2):
        return None
    first, last = (listing([name], 1, LETTERS) for name in block.columns[[0, -1]])
    question = f"Are {first} to {last} counts, which the other numbers only describe?"
    answers = [Answer("Map the counts", {"annotation": list(others.columns), "metric": "braycurtis"})]
    answers += [Answer("All are measurements", {"metric": "euclidean"})] * (data.content == "counts")
    return Doubt("abundances", question, tuple(answers), f"All are {data.content}", tuple(data.numeric_variables))


def _are_counts(block: pd.DataFrame, among: int) -> bool:
    """Flags, ticks and ratings have zeros too. Presences are flags alone, and many."""
    highs = block.max()
    if block.columns.empty or np.mean(block.to_numpy() == 0) < 0.35:
        return False
    if _names_taxa(block):
        return len(highs) >= max(4, 0.2 * among)
    if (highs == highs.median()).mean() > 0.5 or ((highs == 1).mean() > 0.25 and len(highs) < 20):
        return bool((highs == 1).all() and len(highs) >= max(12, 0.7 * among))
    return len(highs) >= max(6, 0.45 * among)


def _sparsest_block(numbers: pd.DataFrame) -> pd.DataFrame:
    """The run of columns in which those that are often zero most outnumber those that cannot be counts."""
    values = numbers.to_numpy()
    zeros, is_whole = np.mean(values == 0, axis=0), are_whole(values)
    is_sparse = zeros >= 0.25
    is_foreign = (values < 0).any(axis=0) | (~is_whole & (np.sum(is_sparse & is_whole) >= 0.8 * is_sparse.sum()))
    is_taxon = np.array([_is_a_taxon(name) for name in numbers.columns])
    merits = np.where(is_foreign, -3, np.where(is_sparse | is_taxon, 1, np.where(zeros > 0, 0.1, -1)))
    running = np.concatenate([[0], np.cumsum(merits)])
    end = int(np.argmax(running - np.minimum.accumulate(running)))
    block = slice(int(np.argmin(running[: end + 1])), end)
    return numbers.iloc[:, block].drop(columns=numbers.columns[numbers.min() < 0], errors="ignore")


def abundances(data: Dataset, numbers: pd.DataFrame) -> Doubt | None:
    if data.content != "measurements" or numbers.empty or (numbers < 0).any(axis=None):
        return None
    # The values of a long table are all of one kind, so a few zeros say more.
    is_spread = bool(data.source.options.value_column) and np.mean(numbers.to_numpy() == 0) >= 0.15
    is_wide = len(numbers.columns) >= max(5, len(data.variables) / 2)
    if not (is_spread or (is_wide and (_names_taxa(numbers) or _spread_like_abundances(numbers)))):
        return None
    answers = (Answer("Use Bray-Curtis", _BRAY_CURTIS if _empty_rows(data) else {"metric": "braycurtis"}),)
    return Doubt("abundances", "Are the numbers counts or abundances?", answers, "They are measurements")


def empty_samples(data: Dataset, numbers: pd.DataFrame) -> Doubt | None:
    empty = [] if data.content == "measurements" else _empty_rows(data)
    if not 0 < len(empty) <= len(data.labels) - len(data.excluded) - 3 or data.has_negatives:
        return None
    question = f"Nothing was counted in {listing(empty, 2, LETTERS)}. Should such rows go, so that Bray-Curtis applies?"
    return Doubt("empty", question, (Answer("Leave them out", _BRAY_CURTIS),), "Keep them")


def _empty_rows(data: Dataset) -> list[str]:
    excluded = set(data.excluded)
    return [label for label in data.empty_rows if label not in excluded]


def _spread_like_abundances(numbers: pd.DataFrame) -> bool:
    """Mostly absent, or each near zero in some rows; and varying about as much as their mean."""
    values = numbers.to_numpy()
    highs, zeros = np.fmax.reduce(values, axis=0), np.mean(values == 0, axis=0)
    is_scarce = np.mean(np.fmin.reduce(values, axis=0) <= highs / 10) >= (0.9 if len(values) > 6 else 0.6)
    is_sparse = np.mean(zeros >= 0.3) >= 0.7 and zeros.mean() >= 0.4
    if not (is_sparse or is_scarce) or not (numbers.std() / numbers.mean()).median() >= 0.8:
        return False
    # Flags, alone or beside amounts, describe customers or patients unless they are many.
    flags = np.mean((numbers.nunique() == 2).to_numpy() & (highs == 1))
    if flags > 0.2 and (np.mean(highs > 5) > 0.1 or (values.shape[1] < 12 and (flags < 1 or zeros.mean() < 0.65))):
        return False
    is_whole, is_wide = not (np.floor(values) < values).any(), values.shape[1] >= 2 * len(values)
    return bool(is_wide or zeros.mean() >= (0.03 if is_whole else 0.2))


def other_sparse_numbers(data: Dataset, numbers: pd.DataFrame) -> Doubt | None:
    """Ratings nearly all reach the top of their scale, as rare species do not. Hours and areas have many decimals."""
    if data.content != "counts" or numbers.empty or data.source.options.blanks or _names_taxa(numbers):
        return None
    highs, values = numbers.max(), numbers.to_numpy()
    answers = (Answer("Use Euclidean distance", {"metric": "euclidean"}),)
    if 2 <= highs.median() <= 10 and (highs == highs.median()).mean() >= 0.7:
        return Doubt("sparse", f"Are the numbers ratings from 0 to {highs.median():g}?", answers, "They are counts")
    # A laboratory leaves gaps, as a census does not.
    could_be_measured = values.shape[1] <= 30 or np.isnan(values).mean() > 0.05
    is_continuous = could_be_measured and np.mean(values[values > 0] % 0.5 > 0) > 0.5
    are_shares = np.ptp(np.percentile(np.nansum(values, axis=1), [25, 75])) < 0.01 * np.nansum(values) / len(values)
    if not is_continuous or are_shares:
        return None
    return Doubt("sparse", "Are the numbers measurements, rather than abundances?", answers, "They are abundances")


def _names_taxa(numbers: pd.DataFrame) -> bool:
    return bool(np.mean([_is_a_taxon(name) for name in numbers.columns[:200]]) > 0.6) if numbers.shape[1] else False


def _is_a_taxon(name: str) -> bool:
    return bool(vocabulary.LATIN.fullmatch(name) or vocabulary.SHORT_TAXON.fullmatch(name))
