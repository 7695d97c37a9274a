"""The route from a space to its solution: which solver, and whether on all the objects or on landmarks."""

from dataclasses import replace

import numpy as np

from mds_core.distance.space import Space
from mds_core.errors import InputError
from mds_core.settings import Settings
from mds_core.solvers.classical.scaling import classical, classical_from_points
from mds_core.solvers.placement.landmarks import LANDMARKS, choose_landmarks, place_rows, placer
from mds_core.solvers.solution import Solution, fix_signs, principal_axes
from mds_core.support.parallel import Progress
from mds_core.support.wording import count, listing


def fit(space: Space, settings: Settings, progress: Progress) -> Solution:
    """`settings` has its defaults filled in."""
    if settings.method == "classical":
        space.require_every_pair("Classical MDS")
    if settings.method == "classical" and space.points is not None:
        solution = classical_from_points(space.points, settings.dimensions, settings.standardize == "zscore", progress)
    elif len(space) > exact_limit(space, settings):
        return _by_landmarks(space, settings, progress)
    elif settings.method == "classical":
        solution = classical(space.matrix(), settings.dimensions, settings.correction, progress=progress)
    else:
        from mds_core.solvers.stress.fit import fit_stress  # Only stress fits pay for importing numba.

        solution = fit_stress(
            space.matrix(progress),
            space.labels,
            method=str(settings.method),
            dimensions=settings.dimensions,
            starts=settings.starts,
            seed=settings.seed,
            progress=progress,
        )
    if solution.points.size == 0:
        raise InputError("Every distance is zero, so the objects would all lie on one point.")
    return replace(solution, notes=_classical_notes(solution, settings)) if settings.method == "classical" else solution


def exact_limit(space: Space, settings: Settings) -> int:
    """An ordinal fit sorts its pairs, and so takes more memory for each."""
    return space.exact_limit // 2 if settings.method == "ordinal" else space.exact_limit


def _by_landmarks(space: Space, settings: Settings, progress: Progress) -> Solution:
    limit = exact_limit(space, settings)
    rows = choose_landmarks(space, min(LANDMARKS, limit), settings.seed)
    fitted = fit(space.take(rows), settings, progress)
    anchors, place = placer(space, rows, fitted.points, settings, fitted.constant)
    points = place_rows(len(space), len(anchors), space.to_anchors(anchors), place, progress)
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


def _classical_notes(solution: Solution, settings: Settings) -> tuple[str, ...]:
    notes = []
    if (found := solution.points.shape[1]) < settings.dimensions:
        notes.append(
            f"The data hold only {count(found, 'dimension')}: no further eigenvalue is positive, "
            f"so the map has {count(found, 'axis', 'axes')}, not {settings.dimensions}."
        )
    if solution.constant:
        added = (
            "{:.6g} to every distance" if settings.correction == "cailliez" else "2 × {:.6g} to every squared distance"
        )
        notes.append(f"The {settings.correction.title()} correction added {added.format(solution.constant)}.")
    if settings.metric == "mahalanobis":
        notes.append("Mahalanobis distance gives every direction the same spread, so no axis is better than another.")
    return tuple(notes)
