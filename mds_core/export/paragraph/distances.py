"""The sentences on the data and their distances."""

import re
from collections.abc import Iterator

import numpy as np

from mds_core.analysis import Analysis
from mds_core.data.dataset import Dataset
from mds_core.distance.options import CONVERSIONS, METRICS
from mds_core.support.wording import count

_STANDARDIZED = {
    "zscore": "each standardized to z-scores",
    "range": "each scaled to the range 0 to 1",
    "robust": "each centred on its median and divided by its interquartile range "
    "(or, where that was zero, by its standard deviation)",
    "rank": "each replaced by its ranks",
    "log": "transformed by log(1 + x)",
    "hellinger": "after a Hellinger transformation",
    "none": "without transformation",
}
# Reading says in a note that it pooled repeats, and notes are all of its findings that a saved project keeps.
_POOLED = re.compile(r"[\d,]+ values were averaged by pair\..* with ([\d,]+(?: to [\d,]+)?) for each\.")


def on_distances(result: Analysis, untrimmed: Dataset) -> Iterator[str]:
    settings, table, size = result.settings, result.space.table, len(result.labels)
    if table is None:
        values = "similarities" if settings.conversion else "distances"
        pooled = next(filter(None, map(_POOLED.fullmatch, untrimmed.notes)), None)
        yield f"The data were the {values} between {size:,} objects" + (
            f", each the mean of {pooled[1]} values." if pooled else "."
        )
    else:
        power = f" (power {settings.power:g})" * (settings.metric == "minkowski")
        yield (
            f"{METRICS[str(settings.metric)].name} distances{power} between {size:,} objects were computed from "
            f"{count(len(table.columns), 'variable')}, {_STANDARDIZED[str(settings.standardize)]}."
        )
    if left_out := len(untrimmed.labels) - size:
        yield f"A further {count(left_out, 'object')} {'was' if left_out == 1 else 'were'} left out."
    if settings.conversion:
        yield f"Similarities were converted to distances as {CONVERSIONS[settings.conversion].formula}."
    if settings.gaps == "median":
        yield "Any missing number was replaced by the variable's median."
    if table and not table.complete:
        yield "Where values were missing, each pair was compared on the variables that both objects had."
    if result.space.has_missing_pairs:
        held = result.space.held
        missing = None if held is None else np.count_nonzero(np.isnan(held)) // 2
        some = "Some pairs" if missing is None else f"Of the {size * (size - 1) // 2:,} pairs, {missing:,}"
        yield f"{some} {'was' if missing == 1 else 'were'} missing and had no weight in the fit."
