"""Classical MDS of a space, with notes on what came of it."""

from dataclasses import replace

from mds_core.distance.space import Space
from mds_core.settings import Settings
from mds_core.solvers.classical.patterns import classical_from_patterns, euclidean_patterns
from mds_core.solvers.classical.scaling import classical, classical_from_points
from mds_core.solvers.classical.weighted import weighted_classical
from mds_core.solvers.solution import Solution
from mds_core.support.arrays import Floats
from mds_core.support.parallel import Progress
from mds_core.support.wording import count


def solve(space: Space, settings: Settings, progress: Progress) -> Solution:
    """The classical map, straight from the table where that is Euclidean."""
    if space.points is not None:
        solution = classical_from_points(space.points, settings.dimensions, settings.standardize == "zscore", progress)
    else:
        solution = classical(space.matrix(), settings.dimensions, settings.correction, progress=progress)
    return replace(solution, notes=_notes(solution, settings))


def solve_by_patterns(space: Space, settings: Settings, progress: Progress) -> Solution | None:
    """The uncorrected map of a long Euclidean table whose gaps fall into few patterns; None for other data."""
    if settings.correction != "none" or (patterns := euclidean_patterns(space)) is None:
        return None
    solution = classical_from_patterns(patterns, settings.dimensions, progress)
    return replace(solution, notes=_notes(solution, settings))


def solve_weighted(space: Space, weights: Floats, settings: Settings) -> Solution:
    """The map of landmarks that each stand for `weights` objects."""
    solution = weighted_classical(space.matrix(), weights, settings.dimensions, settings.correction)
    return replace(solution, notes=_notes(solution, settings))


def _notes(solution: Solution, settings: Settings) -> tuple[str, ...]:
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
