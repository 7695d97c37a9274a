"""The one place where the steps are chained, and the result that every page, figure and export is made from."""

from dataclasses import dataclass, replace
from html import escape
from typing import Any

import pandas as pd

from mds_core.data.dataset import Dataset
from mds_core.distance.pairwise import has_diagonal
from mds_core.distance.space import Space, measure
from mds_core.errors import InputError
from mds_core.settings import Settings
from mds_core.solvers.classical.b_matrix import b_matrix
from mds_core.solvers.classical.spectrum import Spectrum, comes_from_landmarks, spectrum_of
from mds_core.solvers.methods import METHODS, Method, method_of
from mds_core.solvers.routes import fit
from mds_core.solvers.solution import Solution
from mds_core.solvers.stress.disparities import stress_of
from mds_core.solvers.stress.sampled import sampled_stress1
from mds_core.support.arrays import Floats, read_only
from mds_core.support.lazy import lazy
from mds_core.support.parallel import Progress, silent
from mds_core.support.wording import count, listing

# Stress-1 takes every pair up to this many objects, and a sample of pairs above it.
ALL_PAIRS_LIMIT = 5000
QUICK_SPECTRUM_LIMIT = 800


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """A map, with the data, settings and distances that it was made from.

    Its frames are made anew at each request, so editing one changes nothing here.
    """

    dataset: Dataset
    """As given. `space.dataset` has only the objects on the map."""
    settings: Settings
    """With the defaults filled in."""
    space: Space
    solution: Solution

    def __repr__(self) -> str:
        settings = self.settings
        steps = filter(None, [settings.standardize, settings.metric, settings.conversion, settings.method])
        return f"<Analysis: {len(self.labels):,} objects in {count(len(self.axes), 'dimension')}; {', '.join(steps)}>"

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        return f"<p>{escape(repr(self).strip('<>'))}</p>{self.coordinates.to_html(max_rows=10)}"

    @property
    def method(self) -> Method:
        """The record of the method that made the map. `settings.method` is its name."""
        return method_of(self.settings)

    @property
    def labels(self) -> "pd.Index[Any]":
        """The names of the objects on the map."""
        return self.space.labels

    @property
    def points(self) -> Floats:
        """The coordinates as a read-only array."""
        return read_only(self.solution.points)

    @property
    def axes(self) -> list[str]:
        """The names of the axes."""
        return axis_names(self.points.shape[1])

    @property
    def coordinates(self) -> pd.DataFrame:
        """A row for each object and a column for each axis."""
        return pd.DataFrame(self.points, index=self.labels, columns=self.axes, copy=True)

    @property
    def notes(self) -> tuple[str, ...]:
        """What the reader of the map should know: from reading, measuring and fitting, in that order."""
        return (*self.dataset.notes, *self.space.notes, *self.solution.notes)

    def column(self, name: str) -> "pd.Series[Any]":
        """A variable or annotation, for the objects on the map."""
        attributes = self.space.dataset.attributes
        if name not in attributes.columns:
            raise InputError(
                f"There is no column '{name}'. The columns are {listing(attributes.columns, 20) or 'none'}."
            )
        return attributes[name]

    @property
    def is_approximate(self) -> bool:
        """Whether landmarks were fitted and the other objects placed around them."""
        return self.solution.landmarks is not None

    @property
    def eigenvalues(self) -> "pd.Series[float] | None":
        """One for each axis of a classical map; `spectrum` has the rest."""
        values = self.solution.eigenvalues
        return None if values is None else pd.Series(values, index=self.axes, name="eigenvalue", copy=True)

    @property
    def explained(self) -> "pd.Series[float] | None":
        """Each axis's share of the sum of the positive eigenvalues, for a classical map."""
        values = self.eigenvalues
        return None if values is None else (values / self.spectrum.positive_sum).clip(upper=1).rename("explained")

    @property
    def spectrum(self) -> Spectrum:
        """The eigenvalues of B."""
        if self._spectrum_key not in self.space.spectra:
            self.space.spectra[self._spectrum_key] = spectrum_of(self.space, self.solution, self.settings.correction)
        found: Spectrum = self.space.spectra[self._spectrum_key]
        return found

    @property
    def spectrum_is_quick(self) -> bool:
        """Whether `spectrum` and `explained` come without a wait."""
        points = self.space.points
        size = len(self.space) if points is None else min(points.shape)
        is_small = size <= QUICK_SPECTRUM_LIMIT or comes_from_landmarks(self.space, self.solution)
        return is_small or self._spectrum_key in self.space.spectra

    @lazy
    def stress1(self) -> float:
        """Kruskal's Stress-1 of the whole map. For INDSCAL, the root mean square of the respondents' own."""
        if self.solution.stress1 is not None:
            return self.solution.stress1
        if not self.stress1_is_sampled:
            return stress_of(self.space.matrix(), self.points, self.method.transformation)
        return sampled_stress1(self.space, self.points, self.method.transformation)

    @property
    def stress1_is_sampled(self) -> bool:
        """Whether `stress1` is estimated from a sample of pairs."""
        is_large = len(self.space) > min(ALL_PAIRS_LIMIT, self.space.exact_limit)
        return self.solution.stress1 is None and (self.is_approximate or is_large)

    @property
    def rater_weights(self) -> pd.DataFrame | None:
        """For INDSCAL, the factor by which each respondent stretches each axis. A shared copy only numbers them."""
        weights = self.solution.rater_weights
        if weights is None:
            return None
        raters = self.dataset.raters if len(self.dataset.raters) else pd.RangeIndex(1, len(weights) + 1)
        return pd.DataFrame(weights, index=raters.rename("respondent"), columns=self.axes, copy=True)

    @property
    def standardized(self) -> pd.DataFrame | None:
        """Z: the variables as they enter the distance. A matrix has none."""
        return self.standardized_rows(slice(None)) if self.space.table else None

    def standardized_rows(self, rows: slice) -> pd.DataFrame:
        """Some rows of Z, for a table too long to show whole."""
        table = self.space.table
        assert table is not None
        z = pd.DataFrame(table.standardized[rows], index=self.labels[rows], columns=table.columns, copy=True)
        for name in table.categories:
            z[name] = self.space.dataset.frame[name].iloc[rows]
        return z

    @property
    def distances(self) -> pd.DataFrame:
        """D, before any correction."""
        return pd.DataFrame(self.space.matrix(), index=self.labels, columns=self.labels, copy=True)

    @property
    def b_matrix(self) -> pd.DataFrame:
        """B, after any correction."""
        self.space.require_every_pair("B")
        b = b_matrix(self.space.matrix(), self.settings.correction, self.solution.constant)
        return pd.DataFrame(b, index=self.labels, columns=self.labels, copy=False)

    @property
    def _spectrum_key(self) -> tuple[object, ...]:
        settings = self.settings
        if comes_from_landmarks(self.space, self.solution):
            return settings.correction, settings.seed, settings.method, settings.dimensions
        return (settings.correction,)


def axis_names(dimensions: int) -> list[str]:
    """`Axis 1`, `Axis 2` and so on."""
    return [f"Axis {number + 1}" for number in range(dimensions)]


def analyze(data: Any, settings: Settings | None = None, *, progress: Progress = silent, **changes: Any) -> Analysis:
    """Map the objects of some data.

    Args:
        data: A `Dataset`, or anything that `read` takes.
        settings: How to measure and fit; by default, as suits the data.
        progress: Told of the work as it goes. Raising from it cancels the work.
        **changes: Fields of `Settings`, which override those of `settings`.
    """
    settings = (settings or Settings()).changed(**changes)
    if not isinstance(data, Dataset):
        from mds_core.reading import read  # The dashboard and most notebooks have read their data already.

        data = read(data)
    return solve(data, measure(data, settings, progress), settings, progress)


def solve(dataset: Dataset, space: Space, settings: Settings, progress: Progress = silent) -> Analysis:
    """The second half of `analyze`, for a caller that keeps the `measure`d space."""
    settings = resolve(space, settings)
    return Analysis(dataset, settings, space, fit(space, settings, progress))


def default_method(space: Space) -> str:
    """The method that suits the data: classical, unless pairs are missing or similarities have no zero."""
    if space.dataset.kind == "similarity" and not has_diagonal(space.dataset.frame.to_numpy()):
        return "interval"
    return "ratio" if space.has_missing_pairs else "classical"


def resolve(space: Space, settings: Settings) -> Settings:
    """The settings with the defaults that suit this space, and without those that the method has no use for."""
    method = settings.method or default_method(space)
    if not METHODS[method].takes_correction and settings.correction != "none":
        raise InputError(f"The correction '{settings.correction}' is for the classical method, not for '{method}'.")
    starts = settings.starts if METHODS[method].takes_starts else None
    return replace(settings.with_distances_of(space.settings), method=method, starts=starts)
