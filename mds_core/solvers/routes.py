"""The route from a space to its solution: an exact fit of all the objects, or one of landmarks."""

from dataclasses import replace

import numpy as np

from mds_core.distance.space import Space
from mds_core.errors import InputError
from mds_core.settings import Settings
from mds_core.solvers.classical.fit import solve_by_patterns, solve_weighted
from mds_core.solvers.methods import method_of
from mds_core.solvers.placement.anchors import place_rows, placer, with_far_landmarks
from mds_core.solvers.placement.landmarks import LANDMARKS, Landmarks, choose_landmarks
from mds_core.solvers.solution import Solution, fix_signs, principal_axes
from mds_core.support.parallel import Progress
from mds_core.support.wording import listing


def fit(space: Space, settings: Settings, progress: Progress) -> Solution:
    """The map of a space, by the method in `settings`, which has its defaults filled in."""
    method = method_of(settings)
    if method.needs_every_pair:
        space.require_every_pair(f"{method.name} MDS")
    if method.weights_raters or not needs_matrix(space, settings) or len(space) <= exact_limit(space, settings):
        return _with_axes(method.fit(space, settings, progress))
    if method.is_spectral and (solution := solve_by_patterns(space, settings, progress)):
        return _with_axes(solution)
    return _by_landmarks(space, settings, progress)


def needs_matrix(space: Space, settings: Settings) -> bool:
    """Whether `method.fit` takes the n × n matrix. The eigenvectors of a complete Euclidean table come without it."""
    return space.points is None or not method_of(settings).is_spectral


def exact_limit(space: Space, settings: Settings) -> int:
    """The most objects whose matrix this method fits without landmarks."""
    return int(space.exact_limit * method_of(settings).share_of_exact_limit)


def _by_landmarks(space: Space, settings: Settings, progress: Progress) -> Solution:
    """An approximate map: landmarks are fitted, and the other objects placed around them."""
    limit = exact_limit(space, settings)
    progress(0.0, "Choosing landmarks")
    landmarks = choose_landmarks(space, min(LANDMARKS, limit), settings.seed)
    fitted = _fit_landmarks(space.take(landmarks.rows), landmarks, settings, progress)
    anchors, place = placer(space, landmarks, fitted.points, settings, fitted.constant, len(space))
    points = place_rows(len(space), len(anchors), space.to_anchors(anchors), place, progress)
    points[landmarks.rows] = fitted.points
    if (lost := np.isnan(points[:, 0])).any():
        raise InputError(
            f"{listing(space.labels[lost])} cannot be placed: too few of their distances are known. "
            "Exclude them, or fill the gaps."
        )
    note = (
        f"This map is approximate. Above {limit:,} objects, {len(landmarks.rows):,} well-spread landmarks are fitted "
        "and the rest are placed around them. Stress-1 comes from a sample of the whole map's pairs."
    )
    points = fix_signs(principal_axes(points))
    return replace(
        fitted,
        points=points,
        # The landmarks' own eigenvalues run high, since the axes were chosen to suit them.
        eigenvalues=None if fitted.eigenvalues is None else np.square(points).sum(axis=0),
        landmarks=landmarks.rows,
        landmark_weights=landmarks.weights,
        notes=(*fitted.notes, note),
    )


def _fit_landmarks(space: Space, landmarks: Landmarks, settings: Settings, progress: Progress) -> Solution:
    """The map of the landmarks, which are all of `space`. Far ones count only for the few objects they stand for."""
    method = method_of(settings)
    if method.is_spectral:
        space.require_every_pair(f"{method.name} MDS")
        return _with_axes(solve_weighted(space, landmarks.weights, settings))
    in_bulk = np.flatnonzero(landmarks.in_bulk)
    bulk = method.fit(space.take(in_bulk), settings, progress)
    if len(in_bulk) == len(space):
        return _with_axes(bulk)
    if bulk.points.shape[1] < settings.dimensions:
        # A bulk that is flat, or all on one spot, would leave the far landmarks no axis to stand out on.
        return _with_axes(method.fit(space, settings, progress))
    return replace(bulk, points=with_far_landmarks(space, landmarks.weights, in_bulk, bulk.points, method))


def _with_axes(solution: Solution) -> Solution:
    if solution.points.size == 0:
        raise InputError("Every distance is zero, so the objects would all lie on one point.")
    return solution
