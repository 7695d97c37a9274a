"""Each respondent's own values, behind a matrix that pools them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mds_core.data.reading_facts import PairsAveraged, SortsPooled
from mds_core.support.arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class Judgements:
    """Respondents' values for pairs, or their piles. In long form, so that memory grows only with the file."""

    raters: pd.DataFrame
    """A row for each respondent, by label, with any columns that the file has about them."""
    values: pd.DataFrame
    """Numbers. `rater` is a row of `raters`. Then `first` < `second` (positions of objects) and `value`, once for
    each pair that the rater judged; or, for a sort, `object` and `pile`. No two raters share a pile's number."""
    diagonal: Floats
    """Of the pooled matrix."""

    @property
    def nbytes(self) -> int:
        return int(self.raters.memory_usage().sum() + self.values.memory_usage().sum())

    @property
    def is_sort(self) -> bool:
        return "pile" in self.values.columns

    @property
    def fact(self) -> PairsAveraged | SortsPooled:
        """How these respondents are pooled, for the methods paragraph."""
        if self.is_sort:
            return SortsPooled(len(self.raters))
        counts = np.unique(self._cells(), return_counts=True)[1] if len(self.values) else np.zeros(1)
        return PairsAveraged(int(counts.min()), int(counts.max()), len(self.raters))

    def pooled(self, weights: Floats | None = None) -> Floats:
        """The square matrix of each pair's mean, or of the share of respondents who parted it; NaN if none judged it.

        `weights` says how often each respondent counts, as in a resample.
        """
        row_weights = (np.ones(len(self.raters)) if weights is None else np.asarray(weights, float))[self._of("rater")]
        n = len(self.diagonal)
        if self.is_sort:
            counts = self._shared("rater", row_weights)
            sums = np.maximum(counts - self._shared("pile", row_weights), 0)
        else:
            sums, counts = (
                np.asarray(np.bincount(self._cells(), each, n * n), dtype=float).reshape(n, n)
                for each in (row_weights * self.values["value"].to_numpy(), row_weights)
            )
            sums, counts = sums + sums.T, counts + counts.T
        matrix: Floats = np.divide(sums, counts, out=np.full((n, n), np.nan), where=counts > 0)
        np.fill_diagonal(matrix, self.diagonal)
        return matrix

    def of_raters(self, rows: Any) -> "Judgements":
        """Only the respondents at these positions (each at most once), or under this mask."""
        kept = np.arange(len(self.raters))[rows]
        return replace(self, raters=self.raters.iloc[kept], values=self._renumbered(["rater"], kept, len(self.raters)))

    def of_objects(self, rows: Any) -> "Judgements":
        """Only the objects at these positions (each at most once), or under this mask."""
        kept = np.arange(len(self.diagonal))[rows]
        values = self._renumbered(["object"] if self.is_sort else ["first", "second"], kept, len(self.diagonal))
        if not self.is_sort:
            ends = np.sort(values[["first", "second"]].to_numpy(), axis=1)
            values = values.assign(first=ends[:, 0], second=ends[:, 1])
        return replace(self, values=values, diagonal=self.diagonal[kept])

    def _of(self, column: str) -> Indices:
        return np.asarray(self.values[column].to_numpy(), dtype=np.intp)

    def _cells(self) -> Indices:
        return self._of("first") * len(self.diagonal) + self._of("second")

    def _renumbered(self, columns: list[str], kept: Indices, before: int) -> pd.DataFrame:
        places = np.full(before, -1)
        places[kept] = np.arange(len(kept))
        moved = {column: places[self._of(column)] for column in columns}
        is_kept = np.min(list(moved.values()), axis=0) >= 0
        values: pd.DataFrame = self.values.assign(**moved)[is_kept]
        return values.reset_index(drop=True)

    def _shared(self, column: str, row_weights: Floats) -> Floats:
        """For each pair of objects, the weight of the raters or piles that have both."""
        from scipy.sparse import csr_array

        where = (self._of("object"), self._of(column))
        shape = (len(self.diagonal), int(where[1].max(initial=0)) + 1)
        members = csr_array((np.ones(len(row_weights)), where), shape)
        return np.asarray((csr_array((row_weights, where), shape) @ members.T).toarray())
