"""The route from a space to its solution: which solver, and whether on all the objects or on landmarks."""

from dataclasses import replace

import numpy as np

from mds_core.distance.space import Space
from mds_core.errors import InputError
from mds_core.settings import Settings
from mds_core.solvers.methods import method_of
from mds_core.solvers.placement.landmarks import LANDMARKS, choose_landmarks, place_rows, placer
from mds_core.solvers.solution import Solution, fix_signs, principal_axes
from mds_core.support.parallel import Progress
from mds_core.support.wording import listing


def fit(space: Space, settings: Settings, progress: Progress) -> Solution:
    """The map of a space, by the method in `settings`, which has its defaults filled in."""
    method = method_of(settings)
    if method.needs_every_pair:
        space.require_every_pair(f"{method.name} MDS")
    if needs_matrix(space, settings) and len(space) > exact_limit(space, settings):
        return _by_landmarks(space, settings, progress)
    solution = method.fit(space, settings, progress)
    if solution.points.size == 0:
        raise InputError("Every distance is zero, so the objects would all lie on one point.")
    return solution


def needs_matrix(space: Space, settings: Settings) -> bool:
    """Whether an exact fit takes the n × n matrix. The eigenvectors of a Euclidean table come without it."""
    return space.points is None or not method_of(settings).is_spectral


def exact_limit(space: Space, settings: Settings) -> int:
    """The most objects whose matrix this method fits without landmarks."""
    return int(space.exact_limit * method_of(settings).share_of_exact_limit)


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
