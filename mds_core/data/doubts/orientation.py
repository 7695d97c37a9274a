"""Whether the samples are in the columns, and the rows are species, genes or words."""

import re
from typing import Any

import numpy as np
import pandas as pd

from mds_core.data import vocabulary
from mds_core.data.dataset import Dataset
from mds_core.data.doubts.doubt import Doubt
from mds_core.data.sample_columns import describing, in_a_series
from mds_core.data.surveys import has_names, names_attributes
from mds_core.errors import Answer
from mds_core.support.arrays import Floats

MOST_CELLS = 5_000_000
"""That are added up. A few species make most of a sample's total, and a glance at the rows would miss them."""
_PLACE_ON_A_SCALE = re.compile(r"X?(\d{3,}|\d+[./-][\d./-]+)|.*(19|20)\d\d(\D.*)?")


def samples_in_columns(data: Dataset, numbers: pd.DataFrame) -> Doubt | None:
    """A few species are common and most are rare, so their totals differ more than those of samples do."""
    options = data.source.options
    is_settled = options.transpose is not None or options.value_column or options.variable_column
    are_counts = data.content != "measurements"
    if is_settled or numbers.empty:
        return None
    names = numbers.columns.tolist()
    is_serial = in_a_series(names)
    is_numbered = is_serial.mean() >= 0.7 and not vocabulary.most_are(_PLACE_ON_A_SCALE, names)
    numbers = numbers.loc[:, is_serial if is_numbered and not are_counts else ~describing(numbers.to_numpy(), names)]
    if not (are_counts or _could_list_features(data, numbers)):
        return None
    step = -(-len(data.labels) * numbers.shape[1] // MOST_CELLS)
    values = data.frame.iloc[::step][numbers.columns].to_numpy(np.float64)
    rows, columns = (_spread(np.nansum(values, axis=axis)) for axis in (1, 0))
    # Samples go by numbers more often than species do, and are seldom many times as numerous.
    lead = _numbered_share(numbers.index) - _numbered_share(numbers.columns)
    is_wide = numbers.shape[1] > 3 * len(data.labels)
    factor = 0.5 if lead < -0.5 else 2 if lead > 0.5 or is_wide else 1
    if are_counts or _lists_features(data, numbers):
        is_a_lexicon = has_names(data) and len(data.labels) >= 100 * max(numbers.shape[1], 10) and rows >= 1
        is_likely = rows >= factor * columns or is_a_lexicon
    else:
        is_likely = rows >= max(0.7, 2.5 * factor * columns) and (is_numbered or bool((values == 0).mean() > 0.05))
    return _about_columns(numbers) if is_likely else None


def _spread(totals: Floats) -> float:
    return float(pd.Series(np.log(totals[totals > 0])).std(ddof=0))


def _could_list_features(data: Dataset, numbers: pd.DataFrame) -> bool:
    """The rows have names, and the columns are all on one scale, as traits are not."""
    has_amounts = numbers.shape[1] >= 3 and has_names(data) and not (numbers < 0).any(axis=None)
    return bool(has_amounts and np.log(numbers.mean()).std() < 0.8)


def _lists_features(data: Dataset, numbers: pd.DataFrame) -> bool:
    """Taxa or genes, by the header of the labels or since they are many and every column ranks them alike.

    The columns have names, as years and wavelengths do not.
    """
    if vocabulary.says(vocabulary.FEATURE_HINT, str(data.labels.name)):
        return True
    is_series = vocabulary.most_are(_PLACE_ON_A_SCALE, numbers.columns[:200].tolist())
    if is_series or numbers.shape[1] < (4 if len(data.labels) >= 1000 else 6):
        return False
    agreement = np.median(numbers.iloc[:, :20].rank().corr())
    return bool(agreement >= (0.6 if len(data.labels) >= 4 * numbers.shape[1] else 0.9) and len(numbers) >= 5)


def _numbered_share(names: "pd.Index[Any]") -> float:
    return float(names[:200].astype(str).str.contains(r"\d").mean())


def closed_columns(data: Dataset, numbers: pd.DataFrame) -> Doubt | None:
    """Shares add up within an object."""
    if data.source.options.transpose is not None or len(numbers.columns) < 4 or (numbers < 0).any(axis=None):
        return None
    down, across = data.frame[numbers.columns[:20]].sum(), numbers.sum(axis=1)
    is_closed = (down / down.median() - 1).abs().lt(1e-3).mean() >= 0.9 and across.std() > 0.05 * across.mean()
    return _about_columns(numbers) if is_closed and down.median() > 0 else None


def variables_in_rows(data: Dataset, numbers: pd.DataFrame) -> Doubt | None:
    """By the header of the labels; or since a map of so few dots from so many columns is seldom the aim."""
    options = data.source.options
    if options.transpose is not None or options.value_column or options.variable_column or not has_names(data):
        return None
    is_headed = names_attributes(data.labels.name) and numbers.shape[1] >= 3
    are_few = len(data.labels) <= 4 and numbers.shape[1] >= 6 * len(data.labels)
    return _about_columns(numbers) if is_headed or are_few else None


def _about_columns(numbers: pd.DataFrame) -> Doubt:
    question = f"Are the samples in the columns, such as '{numbers.columns[-1]}'?"
    return Doubt("samples", question, (Answer("Map the columns", {"transpose": True}),), "They are the rows")
