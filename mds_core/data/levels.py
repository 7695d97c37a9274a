"""A column as the groups of rows that share a value."""

from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from mds_core.support.arrays import Flags, Indices
from mds_core.support.lazy import lazy

GLANCE = 500
"""So many rows rule out most guesses about a column before the whole of it is looked at."""


@dataclass(frozen=True, eq=False)
class Levels:
    codes: Indices
    """Each row's position in `values`, or -1 for a gap."""
    values: "pd.Index[Any]"

    @classmethod
    def of(cls, column: "pd.Series[Any]", sort: bool = False) -> "Levels":
        codes, values = pd.factorize(column, sort=sort)
        return cls(np.asarray(codes, dtype=np.intp), pd.Index(values, name=column.name))

    def __len__(self) -> int:
        return len(self.values)

    @property
    def labels(self) -> "pd.Index[str]":
        return as_text(self.values)

    @lazy
    def has_gaps(self) -> bool:
        return bool(self.codes.min(initial=0) < 0)

    @lazy
    def sizes(self) -> Indices:
        return np.bincount(self.codes[self.codes >= 0] if self.has_gaps else self.codes, minlength=len(self))

    @lazy
    def examples(self) -> Indices:
        """A row of each level."""
        rows = np.zeros(len(self) + 1, dtype=np.intp)
        rows[self.codes] = np.arange(len(self.codes))
        return rows[:-1]

    def take(self, kept: Flags) -> "Levels":
        """For some of the rows, without the levels that none of them has."""
        some = Levels(self.codes[kept], self.values)
        is_used = some.sizes > 0
        return Levels(np.append(np.cumsum(is_used) - 1, -1)[some.codes], self.values[is_used])

    def head(self, rows: int) -> "Levels":
        """For the first rows, with every level."""
        return Levels(self.codes[:rows], self.values)

    def decides(self, column: "pd.Series[Any]") -> bool:
        """Whether the column has one value within each level."""
        for rows in (slice(GLANCE), slice(None)) if len(self) else ():
            codes, own = self.codes[rows], column.iloc[rows].array
            theirs = column.array.take(self.examples[codes])
            is_same = np.asarray(own == theirs, dtype=bool)
            if not (is_same.all() or (is_same | (own.isna() & theirs.isna()) | (codes < 0)).all()):
                return False
        return True


def cross(*keys: Levels) -> bool:
    """Whether rows share all these keys far more seldom than chance would have it, as those of a design do."""
    is_known = np.all([key.codes >= 0 for key in keys], axis=0)
    codes = [key.codes[is_known] for key in keys]
    if (n := int(is_known.sum())) < 0.9 * len(is_known):
        return False
    sizes = np.unique(np.ravel_multi_index(codes, [len(key) for key in keys]), return_counts=True)[1]
    by_chance = n * (n - 1) * prod(((np.bincount(each) / n) ** 2).sum() for each in codes)
    return bool(by_chance >= 12 and (sizes * (sizes - 1)).sum() <= 0.3 * by_chance)


def are_planned(one: Levels, other: Levels) -> bool:
    """Whether two keys `cross`, or have all their combinations far more evenly than by chance, as with replicates."""
    freedom = (len(one) - 1) * (len(other) - 1)
    if one.has_gaps or other.has_gaps or not 16 <= freedom <= len(one.codes):
        return cross(one, other)
    expected = np.outer(one.sizes, other.sizes).ravel() / len(one.codes)
    found = np.bincount(one.codes * len(other) + other.codes, minlength=len(expected))
    return bool(((found - expected) ** 2 / expected).sum() <= 0.25 * freedom) or cross(one, other)


def as_text(values: "pd.Index[Any]") -> "pd.Index[str]":
    """As a person would type them: 3, not 3.0."""
    text = values.astype(str)
    return text.str.removesuffix(".0") if values.dtype.kind == "f" else text


def is_text(column: "pd.Series[Any]") -> bool:
    return column.dtype.kind not in "fiubM"
