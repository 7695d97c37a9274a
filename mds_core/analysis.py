"""The one place where the steps are chained, and the result that every page, figure and export is made from."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

from mds_core.arrays import Floats, Indices
from mds_core.dataset import Dataset
from mds_core.distances import has_diagonal
from mds_core.errors import InputError
from mds_core.lazy import lazy
from mds_core.parallel import Progress, silent, spans
from mds_core.settings import Settings
from mds_core.solvers import landmarks, spectrum
from mds_core.solvers.b_matrix import b_matrix
from mds_core.solvers.classical import classical, classical_from_points
from mds_core.solvers.disparities import stress1
from mds_core.solvers.solution import Solution, fix_signs, principal_axes
from mds_core.solvers.spectrum import Spectrum
from mds_core.space import Space, measure
from mds_core.wording import count, listing

# Stress-1 takes every pair up to this many objects, and a sample of pairs above it.
ALL_PAIRS_LIMIT = 5000
QUICK_SPECTRUM_LIMIT = 800


@dataclass(frozen=True, eq=False)
class Analysis:
    """Frames are made anew at each request, so editing one changes nothing here."""

    dataset: Dataset
    """As given. `space.dataset` has only the objects on the map."""
    settings: Settings
    """With the defaults filled in."""
    space: Space
    solution: Solution

    @property
    def labels(self) -> "pd.Index[Any]":
        return self.space.labels

    @property
    def points(self) -> Floats:
        """The coordinates as a read-only array."""
        points = self.solution.points.view()
        points.flags.writeable = False
        return points

    @property
    def axes(self) -> list[str]:
        return axis_names(self.points.shape[1])

    @property
    def coordinates(self) -> pd.DataFrame:
        return pd.DataFrame(self.points, index=self.labels, columns=self.axes, copy=True)

    @property
    def notes(self) -> tuple[str, ...]:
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
            self.space.spectra[self._spectrum_key] = self._find_spectrum()
        found: Spectrum = self.space.spectra[self._spectrum_key]
        return found

    @property
    def spectrum_is_quick(self) -> bool:
        """Whether `spectrum` and `explained` come without a wait."""
        points = self.space.points
        size = len(self.space) if points is None else min(points.shape)
        return self._spectrum_key in self.space.spectra or self.is_approximate or size <= QUICK_SPECTRUM_LIMIT

    @lazy
    def stress1(self) -> float:
        """Kruskal's Stress-1."""
        return stress1(*self._pairs(), str(self.settings.method))

    @property
    def stress1_is_sampled(self) -> bool:
        return self.is_approximate or len(self.space) > min(ALL_PAIRS_LIMIT, self.space.exact_limit)

    @property
    def standardized(self) -> pd.DataFrame | None:
        """Z: the variables as they enter the distance. A matrix has none."""
        return self.standardized_rows(slice(None)) if self.space.table else None

    def standardized_rows(self, rows: slice) -> pd.DataFrame:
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
        self.require_b()
        b = b_matrix(self.space.matrix(), self.settings.correction, self.solution.constant)
        return pd.DataFrame(b, index=self.labels, columns=self.labels, copy=False)

    def require_b(self) -> None:
        """Refuse, naming a pair, where missing pairs leave B undefined."""
        _require_every_pair(self.space, "B")

    @property
    def _spectrum_key(self) -> tuple[str, int | None]:
        return self.settings.correction, self.settings.seed if self.is_approximate else None

    def _find_spectrum(self) -> Spectrum:
        if self.space.points is not None:
            return spectrum.of_points(self.space.points)
        fitted = self.space if self.solution.landmarks is None else self.space.take(self.solution.landmarks)
        _require_every_pair(fitted, "B")
        found = spectrum.of_distances(fitted.matrix(), self.settings.correction, self.solution.constant)
        if fitted is self.space:
            return found
        growth = len(self.space) / len(fitted)
        leading = found.eigenvalues[: spectrum.LEADING] * growth
        return Spectrum(leading, found.positive_sum * growth, found.negative_sum * growth, is_estimate=True)

    def _pairs(self) -> tuple[Floats, Floats]:
        """Given and drawn distances of the known pairs, or of a sample that leaves the landmarks out."""
        if self.stress1_is_sampled:
            rows = np.random.default_rng(0).choice(len(self.space), min(len(self.space), 20_000), replace=False)
            held_out = rows[~np.isin(rows, self.solution.landmarks)] if self.is_approximate else rows  # type: ignore[arg-type]
            rows = held_out if len(held_out) >= 20 else rows
            groups: list[Indices] = [rows[group] for group in spans(len(rows), 100)]
            given = np.concatenate([squareform(self.space.between(group, group), checks=False) for group in groups])
            drawn = np.concatenate([pdist(self.points[group]) for group in groups])
        else:
            given, drawn = squareform(self.space.matrix(), checks=False), pdist(self.points)
        known = ~np.isnan(given)
        return (given, drawn) if known.all() else (given[known], drawn[known])


def axis_names(dimensions: int) -> list[str]:
    return [f"Axis {number + 1}" for number in range(dimensions)]


def analyze(data: Any, settings: Settings | None = None, *, progress: Progress = silent, **changes: Any) -> Analysis:
    """Map a `Dataset`, or anything that `read` takes. Keywords are the fields of `Settings`."""
    settings = (settings or Settings()).changed(**changes)
    if not isinstance(data, Dataset):
        from mds_core.reading import read  # The dashboard and most notebooks have read their data already.

        data = read(data)
    return solve(data, measure(data, settings, progress), settings, progress)


def solve(dataset: Dataset, space: Space, settings: Settings, progress: Progress = silent) -> Analysis:
    """The second half of `analyze`, for a caller that keeps the `measure`d space."""
    settings = resolve(space, settings)
    method = str(settings.method)
    if method == "classical":
        _require_every_pair(space, "Classical MDS")
    if method == "classical" and space.points is not None:
        is_centred = space.settings.standardize == "zscore"
        solution = classical_from_points(space.points, settings.dimensions, is_centred, progress)
    elif len(space) <= (limit := exact_limit(space, settings)):
        solution = _fit(space, settings, progress)
    else:
        solution = _fit_landmarks(space, settings, limit, progress)

    found = solution.points.shape[1]
    if found == 0:
        raise InputError("Every distance is zero, so the objects would all lie on one point.")
    notes = []
    if method == "classical" and found < settings.dimensions:
        notes.append(
            f"The data hold only {count(found, 'dimension')}: no further eigenvalue is positive, "
            f"so the map has {count(found, 'axis', 'axes')}, not {settings.dimensions}."
        )
    if solution.constant:
        added = (
            "{:.6g} to every distance" if settings.correction == "cailliez" else "2 × {:.6g} to every squared distance"
        )
        notes.append(f"The {settings.correction.title()} correction added {added.format(solution.constant)}.")
    if settings.metric == "mahalanobis" and method == "classical":
        notes.append("Mahalanobis distance gives every direction the same spread, so no axis is better than another.")
    return Analysis(dataset, settings, space, replace(solution, notes=(*solution.notes, *notes)))


def exact_limit(space: Space, settings: Settings) -> int:
    """An ordinal fit sorts its pairs, and so takes more memory for each."""
    return space.exact_limit // 2 if settings.method == "ordinal" else space.exact_limit


def default_method(space: Space) -> str:
    if space.dataset.kind == "similarity" and not has_diagonal(space.dataset.frame.to_numpy()):
        return "interval"
    return "ratio" if space.has_missing_pairs else "classical"


def resolve(space: Space, settings: Settings) -> Settings:
    """The settings with the defaults that suit this space, and without those that the method has no use for."""
    method = settings.method or default_method(space)
    if method != "classical" and settings.correction != "none":
        raise InputError(f"The correction '{settings.correction}' is for the classical method, not for '{method}'.")
    return replace(
        space.settings,
        method=method,
        correction=settings.correction,
        dimensions=settings.dimensions,
        starts=None if method == "classical" else settings.starts,
        seed=settings.seed,
    )


def _fit(space: Space, settings: Settings, progress: Progress) -> Solution:
    if settings.method == "classical":
        _require_every_pair(space, "Classical MDS")
        return classical(space.matrix(), settings.dimensions, settings.correction, progress=progress)
    from mds_core.solvers.stress import fit_stress  # Only stress fits pay for importing numba.

    return fit_stress(
        space.matrix(progress),
        space.labels,
        method=str(settings.method),
        dimensions=settings.dimensions,
        starts=settings.starts,
        seed=settings.seed,
        progress=progress,
    )


def _fit_landmarks(space: Space, settings: Settings, limit: int, progress: Progress) -> Solution:
    rows = landmarks.choose_landmarks(space, min(landmarks.LANDMARKS, limit), settings.seed)
    fitted = _fit(space.take(rows), settings, progress)
    if fitted.points.size == 0:
        return fitted
    method = str(settings.method)
    anchors, place = landmarks.placer(space, rows, fitted.points, method, settings.correction, fitted.constant)
    points = landmarks.place_rows(len(space), len(anchors), space.to_anchors(anchors), place, progress)
    points[rows] = fitted.points
    if (lost := np.isnan(points[:, 0])).any():
        raise InputError(
            f"{listing(space.labels[lost])} cannot be placed: too few of their distances are known. "
            "Exclude them, or fill the gaps."
        )
    note = (
        f"This map is approximate. Above {limit:,} objects, {len(rows):,} well-spread landmarks are fitted and the "
        "rest are placed around them. Stress-1 comes from a sample of pairs that the fit did not see."
    )
    values = fitted.eigenvalues
    return replace(
        fitted,
        points=fix_signs(principal_axes(points) if values is None else points - points.mean(axis=0)),
        eigenvalues=None if values is None else values * len(space) / len(rows),
        landmarks=rows,
        notes=(*fitted.notes, note),
    )


def _require_every_pair(space: Space, needy: str) -> None:
    if space.missing_pair is not None:
        first, second = space.labels[list(space.missing_pair)]
        raise InputError(
            f"{needy} needs every pair, but the distance from '{first}' to '{second}' is unknown. "
            "The methods 'ratio', 'interval' and 'ordinal' do without."
        )
