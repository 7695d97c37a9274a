"""Each respondent's own values, behind a matrix that pools them."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True, eq=False)
class Judgements:
    """Kept in long form, so that memory grows with the file and not with respondents times pairs."""

    raters: pd.DataFrame
    """A row for each respondent, by label, with any columns that the file has about them."""
    values: pd.DataFrame
    """Numbers. `rater` is a row of `raters`. Then `first`, `second` (positions of objects) and `value`; or, for a
    sort, `object` and `pile`."""

    @property
    def nbytes(self) -> int:
        return int(self.raters.memory_usage().sum() + self.values.memory_usage().sum())
