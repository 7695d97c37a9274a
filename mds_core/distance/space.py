"""The objects and the distances between them: all that a solver or an insight needs to know of the data."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from mds_core.data.dataset import Dataset
from mds_core.data.limits import MAX_MATRIX_OBJECTS
from mds_core.distance import pairwise
from mds_core.distance.defaults import default_metric, default_standardization, on_empty_rows
from mds_core.distance.omissions import Omission
from mds_core.distance.options import CONVERSIONS, METRICS
from mds_core.distance.table import Table, prepare, require_two
from mds_core.errors import InputError
from mds_core.settings import Settings, host_exact_limit
from mds_core.support.arrays import Floats, Indices, read_only
from mds_core.support.lazy import lazy
from mds_core.support.parallel import Progress, silent
from mds_core.support.wording import count, listing


@dataclass(frozen=True, eq=False, repr=False)
class Space:
    """The mapped objects and their dissimilarities, which are held as a matrix or measured when asked for."""

    dataset: Dataset
    """The mapped objects: those given, less any rows that were left out."""
    settings: Settings
    """The settings of the distances, with defaults filled in and `None` for those that do not apply."""
    table: Table | None
    held: Floats | None
    """The square matrix, unless the table is too long for it or is complete and Euclidean."""
    omissions: tuple[Omission, ...] = ()
    """What was left out. It is never shared."""
    spectra: dict[Any, Any] = field(default_factory=dict, repr=False)
    """Where analyses keep the eigenvalues of B, which do not depend on their dimensions."""

    def __repr__(self) -> str:
        steps = filter(None, [self.settings.standardize, self.settings.metric, self.settings.conversion])
        return f"<Space: {count(len(self), 'object')}; {', '.join(steps) or 'dissimilarities as given'}>"

    def __len__(self) -> int:
        return len(self.dataset.labels)

    @property
    def labels(self) -> "pd.Index[Any]":
        return self.dataset.labels

    @property
    def notes(self) -> tuple[str, ...]:
        left_out = [omission.note for omission in self.omissions]
        if conversion := self.settings.conversion:
            return (*left_out, f"Similarities were turned into distances by {CONVERSIONS[conversion].wording}.")
        return (*left_out, *(self.table.notes if self.table else ()))

    @property
    def exact_limit(self) -> int:
        return self.settings.exact_limit or host_exact_limit()

    @property
    def points(self) -> Floats | None:
        """Coordinates whose Euclidean distances are the given ones, where the table itself holds such."""
        table = self.table
        is_euclidean = table and table.complete and METRICS[table.metric.name].is_euclidean
        return table.values if table and is_euclidean else None

    @lazy
    def missing_pair(self) -> tuple[int, int] | None:
        """The positions of one pair whose distance is unknown, if there is any."""
        if self.table.complete if self.table else self.dataset.has_every_pair:
            return None
        if self.table is None or self.held is not None:
            return pairwise.missing_pair(self.matrix())
        # A few metrics can fail on shared columns too, which only a sample can show here.
        rows = self.sample(1000)
        sampled = pairwise.missing_pair(self.take(rows).matrix())
        return (rows[sampled[0]], rows[sampled[1]]) if sampled else pairwise.disjoint_pair(self.table.values)

    @property
    def has_missing_pairs(self) -> bool:
        return self.missing_pair is not None

    def require_every_pair(self, needy: str) -> None:
        if self.missing_pair is not None:
            first, second = self.labels[list(self.missing_pair)]
            raise InputError(
                f"{needy} needs every pair, but the distance from '{first}' to '{second}' is unknown. "
                "The methods 'ratio', 'interval' and 'ordinal' do without."
            )

    @property
    def nbytes(self) -> int:
        arrays = [self.held] if self.table is None else [self.held, self.table.standardized, self.table.values]
        return sum({id(array): array.nbytes for array in arrays if array is not None}.values())

    def between(self, rows: Indices | slice, others: Indices | slice = slice(None)) -> Floats:
        """The distances from some objects to others, by position; NaN for a missing pair."""
        if self.held is not None:
            both_listed = not isinstance(rows, slice) and not isinstance(others, slice)
            return self.held[np.ix_(rows, others)] if both_listed else self.held[rows, others].copy()  # type: ignore[arg-type]
        assert self.table is not None
        return pairwise.between(self.table.metric, self.table.values[rows], self.table.values[others])

    def to_anchors(self, anchors: Indices) -> Callable[[slice], Floats]:
        """From a block of the objects to its distances, for a job that will take every block."""
        if self.table is None or self.held is not None:
            return lambda block: self.between(block, anchors)
        return pairwise.to_anchors(self.table.metric, self.table.values, self.table.values[anchors])

    def matrix(self, progress: Progress = silent) -> Floats:
        """All the distances, read-only. Where they are not held, they are computed anew and not kept."""
        if self.held is not None:
            return self.held
        assert self.table is not None
        if len(self) > self.exact_limit:
            raise InputError(
                f"A full matrix of {len(self):,} objects would take {_in_bytes(len(self) ** 2 * 8)}; "
                f"the limit is {self.exact_limit:,} objects. Use fewer rows."
            )
        return read_only(pairwise.pairwise(self.table.metric, self.table.values, progress))

    def sample(self, size: int, seed: int = 0) -> Indices:
        """The positions, in order, of at most `size` objects (and no more than the exact limit), drawn at random."""
        size = min(size, len(self), self.exact_limit)
        return np.sort(np.random.default_rng(seed).choice(len(self), size, replace=False))

    def take(self, rows: Indices) -> "Space":
        """Some of the objects, at the same distances from each other."""
        if len(rows) == len(self) and (rows == np.arange(len(rows))).all():
            return self
        held = None if self.held is None else read_only(self.between(rows, rows))
        return Space(self.dataset.take(rows), self.settings, self.table and self.table.take(rows), held)


def measure(dataset: Dataset, settings: Settings, progress: Progress = silent) -> Space:
    """Standardize and measure. Settings that do not apply to this kind of data are passed over."""
    excluded = (Omission("excluded", dataset.excluded),) if dataset.excluded else ()
    given, dataset = dataset, dataset.included()
    require_two(dataset, *(omission.note for omission in excluded))
    resolved = resolve_distances(given, settings)
    if dataset.kind == "table":
        mapped, table, left_out = prepare(dataset, resolved)
        if not settings.metric:
            table = replace(table, notes=(*on_empty_rows(given, mapped.labels), *table.notes))
        space = Space(mapped, resolved, table, None, (*excluded, *left_out))
        is_worth_holding = space.points is None and len(space) <= space.exact_limit
        return replace(space, held=space.matrix(progress)) if is_worth_holding else space

    if given.judgements and given.excluded:
        dataset = replace(dataset, judgements=given.judgements.of_objects(given.labels.get_indexer(dataset.labels)))
    # A symmetric matrix is its own transpose, so either memory order gives rows without a copy.
    values = dataset.frame.to_numpy(dtype=float)
    values = np.ascontiguousarray(values.T if values.flags.f_contiguous else values)
    if dataset.kind == "dissimilarity":
        return Space(dataset, resolved, None, read_only(values), excluded)
    values, conversion = pairwise.from_similarities(values, settings.conversion)
    return Space(dataset, replace(resolved, conversion=conversion), None, read_only(values), excluded)


def resolve_distances(dataset: Dataset, settings: Settings) -> Settings:
    """The settings of the distances, with the defaults that suit the data. Those of no use to it are reset."""
    unset = Settings()
    limit = min(settings.exact_limit or MAX_MATRIX_OBJECTS, host_exact_limit())
    resolved = replace(settings.for_distances, exact_limit=limit, conversion=None)
    if dataset.kind != "table":
        return replace(resolved, metric=None, standardize=None, power=unset.power, gaps=unset.gaps)
    name = settings.metric or default_metric(dataset, settings.standardize)
    metric = METRICS[name]
    if settings.standardize not in (None, *metric.standardizations):
        raise InputError(
            f"{metric.name} distance cannot follow standardize='{settings.standardize}': {metric.because}. "
            f"Choose from {listing(metric.standardizations)}."
        )
    return replace(
        resolved,
        metric=name,
        standardize=settings.standardize or default_standardization(dataset, name),
        power=settings.power if metric.takes_power else unset.power,
    )


def _in_bytes(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e8 else f"{size / 1e6:.2g} MB"
