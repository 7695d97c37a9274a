"""Shuffling rows as a study's design allows, and the p-value that comes of it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from mds_core.errors import InputError
from mds_core.insight.terms import Term, renumbered, representatives
from mds_core.support.arrays import Floats, Indices
from mds_core.support.parallel import Progress, on_every_core, silent, spans

PERMUTATIONS, MAX_PERMUTATIONS = 999, 99_999
SIGNIFICANCE = 0.05
# This many permutations share one pass over the distances.
BATCH = 256
# Statistics are shares of a sum of squares. Those that differ by less than this are tied.
ROUNDING = 1e-10

Statistic = Callable[[Indices], Floats]
"""From shuffles, a row each, to a share for each. A shuffle names the row from which each row takes its values."""


@dataclass(frozen=True, eq=False)
class Scheme:
    """What may trade places: whole units, inside their blocks. Both are codes from 0, with one for each row."""

    units: Indices
    blocks: Indices

    @classmethod
    def of(cls, size: int, units: Indices | None = None, blocks: Indices | None = None) -> "Scheme":
        """By default each row is a unit, and all are in one block."""
        return cls(
            np.arange(size) if units is None else renumbered(units),
            np.zeros(size, np.intp) if blocks is None else renumbered(blocks),
        )

    @property
    def has_units(self) -> bool:
        """Whether any unit has several rows."""
        return bool(self.units.max() + 1 < len(self.units))

    @property
    def unshuffled(self) -> Indices:
        return np.arange(len(self.units))[None]

    def take(self, rows: Indices) -> "Scheme":
        return Scheme.of(len(rows), self.units[rows], self.blocks[rows])

    def draw(self, count: int, rng: np.random.Generator) -> Indices:
        """`count` random shuffles."""
        rows = representatives(self.units) if self.has_units else np.arange(len(self.units))
        if self.blocks.any():
            blocks, shuffles = self.blocks[rows], np.empty((count, len(rows)), np.intp)
            shuffles[:, np.argsort(blocks)] = rows[np.argsort(blocks + rng.random(shuffles.shape) / 2)]
        else:
            shuffles = np.tile(rows, (count, 1))
            rng.permuted(shuffles, axis=1, out=shuffles)
        return shuffles[:, self.units] if self.has_units else shuffles

    def least_p(self, term: Term) -> float:
        """The p-value below which no data could go: the share of the shuffles that restate the term."""
        rows = representatives(self.units)
        codes, blocks = term.codes[rows], self.blocks[rows]
        cells, sizes = np.unique(codes * len(rows) + blocks, return_counts=True)
        arrangements = gammaln(np.bincount(blocks) + 1).sum() - gammaln(sizes + 1).sum()
        if term.is_trend:
            values = term.values[rows] - term.values[rows].mean()
            rising, falling = (np.lexsort((side, blocks)) for side in (values, -values))
            is_symmetric = np.allclose(values[rising], -values[falling], atol=ROUNDING * np.ptp(values))
            return float(np.exp(-arrangements)) * (2 if is_symmetric else 1)
        # Groups that are as large as each other in every block can trade names.
        code, block = np.divmod(cells, len(rows))
        profiles = np.split(np.column_stack([block, sizes]), np.flatnonzero(np.diff(code)) + 1)
        renamings = sum(gammaln(alike + 1) for alike in Counter(each.tobytes() for each in profiles).values())
        return float(np.exp(renamings - arrangements))


def p_value(
    statistic: Statistic,
    scheme: Scheme,
    observed: float,
    permutations: int,
    rng: np.random.Generator,
    progress: Progress = silent,
    batch: int = BATCH,
) -> float:
    """The share of the shuffles, the data counted among them, whose statistic is at least the `observed` one."""

    def reaching(job: tuple[slice, np.random.Generator]) -> int:
        span, generator = job
        progress(span.start / permutations, "Shuffling the rows")
        return int((statistic(scheme.draw(span.stop - span.start, generator)) >= observed - ROUNDING).sum())

    batches = spans(permutations, batch)
    return (1 + sum(on_every_core(reaching, zip(batches, rng.spawn(len(batches)), strict=True)))) / (1 + permutations)


def require_permutations(permutations: int) -> None:
    if not 1 <= permutations <= MAX_PERMUTATIONS:
        raise InputError(f"permutations must be from 1 to {MAX_PERMUTATIONS:,}, not {permutations}.")
