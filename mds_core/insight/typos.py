"""Finding a mistyped dissimilarity: the one pair whose removal makes the others agree.

Its residual will not give it away, since a typo can bend the map until it fits.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from mds_core.solvers.classical.b_matrix import b_matrix
from mds_core.support.arrays import Floats, Indices
from mds_core.support.parallel import spans

# Among fewer objects, one pair often stands out by chance.
FEWEST_OBJECTS = 6
# Every pair is a candidate up to this many objects.
EVERY_PAIR = 120
# If more pairs than this stand out, the data are simply not metric.
MOST_SUSPECTS = 3
# A suspect is out by this factor at least, and its removal leaves at most this share of the disagreement.
LEAST_FACTOR, MOST_LEFT = 1.5, 0.3
# Rounding breaks triangles too, but by less than this share of a typical dissimilarity.
LEAST_VIOLATION = 0.3
# A suspect's violations sum to at least this many times its worst.
LEAST_WITNESSES = 1.5
# Where triangles cannot decide, this many candidates of each kind are tried on a map of this many objects.
TRIED, WITNESSES = 6, 30


@dataclass(frozen=True)
class Suspect:
    """A pair, by its positions, that looks mistyped."""

    first: int
    second: int
    is_too_long: bool
    detour: float
    """The shortest route between the two through a third object."""


def suspects(dissimilarities: Floats, candidates: Indices, dimensions: int) -> list[Suspect]:
    """The pairs that look mistyped, or none when unsure. `candidates` are pairs, the worst drawn first."""
    size = len(dissimilarities)
    if size < FEWEST_OBJECTS:
        return []
    pairs = np.column_stack(np.triu_indices(size, 1)) if size <= EVERY_PAIR else np.unique(np.sort(candidates), axis=0)
    pairs = pairs[~np.isnan(dissimilarities[tuple(pairs.T)])]
    violations = _violations(dissimilarities, pairs)
    ranked = pairs[np.argsort(-violations, kind="stable")]
    found = _by_triangles(dissimilarities, pairs, violations)
    tried = np.unique(np.sort(np.vstack([ranked[:TRIED], candidates[:TRIED]])), axis=0)
    return found or _by_geometry(dissimilarities, tried, max(dimensions, 2))


def _violations(dissimilarities: Floats, pairs: Indices, removed: tuple[Suspect, ...] = ()) -> Floats:
    """For each pair, how far its triangles break the triangle inequality, summed over those without a removed pair."""
    sums = np.zeros(len(pairs))
    for span in spans(len(pairs), 2**18 // len(dissimilarities)):
        first, second = pairs[span].T
        one, other = _rows(dissimilarities, first, removed), _rows(dissimilarities, second, removed)
        own = one[np.arange(len(first)), second, None]
        sums[span] = np.fmax(np.maximum(own - one - other, np.abs(one - other) - own), 0).sum(axis=1)
    return sums


def _rows(dissimilarities: Floats, rows: Indices, removed: tuple[Suspect, ...]) -> Floats:
    values = dissimilarities[rows]
    for pair in removed:
        values[rows == pair.first, pair.second] = values[rows == pair.second, pair.first] = np.nan
    return values


def _by_triangles(dissimilarities: Floats, pairs: Indices, violations: Floats) -> list[Suspect]:
    """Pairs are removed, the largest sum of violations first, as long as the rest then break no triangle by much."""
    removed: tuple[Suspect, ...] = ()
    found: list[Suspect] = []
    least = LEAST_VIOLATION * np.nanmedian(dissimilarities[:: len(dissimilarities) // WITNESSES + 1])
    while len(removed) < min(MOST_SUSPECTS, len(dissimilarities) // 5) and violations.any():
        first, second = pairs[violations.argmax()].tolist()
        one, other = (
            np.delete(row, [first, second]) for row in _rows(dissimilarities, np.array([first, second]), removed)
        )
        own, longest, shortest = dissimilarities[first, second], np.nanmin(one + other), np.nanmax(np.abs(one - other))
        worst = max(own - longest, shortest - own)
        # The three sides of one broken triangle are equally to blame, so others must bear it out.
        has_few_witnesses = violations.max() <= LEAST_WITNESSES * worst
        if has_few_witnesses or worst < least or shortest / LEAST_FACTOR <= own <= longest * LEAST_FACTOR:
            break
        removed = (*removed, Suspect(first, second, bool(own > longest), float(longest)))
        left = _violations(dissimilarities, pairs, removed)
        # Among few objects, a pair can stand out of much disorder by chance.
        is_orderly = left.sum() <= violations.max() * (len(dissimilarities) / 10) ** 3
        if is_orderly and left.max() <= MOST_LEFT * violations.max():
            found = list(removed)
        violations = left
    return found


def _by_geometry(dissimilarities: Floats, pairs: Indices, dimensions: int) -> list[Suspect]:
    """The pair without which the others fit a map, if no other pair's removal comes near that."""
    others = np.linspace(0, len(dissimilarities) - 1, WITNESSES).astype(np.intp)
    rows = np.union1d(pairs, others)
    among = dissimilarities[np.ix_(rows, rows)]
    if len(rows) < dimensions + 6 or len(pairs) < 2 or np.isnan(among).any():
        return []
    trials = [
        min(_without(among, first, second, dimensions), _without(among, second, first, dimensions))
        for first, second in np.searchsorted(rows, pairs)
    ]
    best, runner_up = np.argsort([error for error, _ in trials])[:2]
    (error, expected), (first, second) = trials[best], pairs[best].tolist()
    own = dissimilarities[first, second]
    if error >= MOST_LEFT * trials[runner_up][0] or expected / LEAST_FACTOR <= own <= expected * LEAST_FACTOR:
        return []
    if abs(own - expected) * MOST_LEFT <= max(error, 1e-6 * among.max()):
        return []
    routes = np.delete(dissimilarities[first] + dissimilarities[second], [first, second])
    return [Suspect(first, second, bool(own > expected), float(np.nanmin(routes)))]


def _without(dissimilarities: Floats, placed: int, partner: int, dimensions: int) -> tuple[float, float]:
    """How badly the other pairs fit a map made without this one, and the pair's own distance on that map.

    All but one object are mapped classically, and that one is placed by its distances to all but its partner.
    """
    mapped = np.delete(np.arange(len(dissimilarities)), placed)
    values, vectors = np.linalg.eigh(b_matrix(dissimilarities[np.ix_(mapped, mapped)]))
    points = np.zeros((len(dissimilarities), dimensions))
    points[mapped] = vectors[:, -dimensions:] * np.sqrt(np.maximum(values[-dimensions:], 0))
    anchors = mapped[mapped != partner]
    excess = np.square(points[anchors]).sum(axis=1) - np.square(dissimilarities[placed, anchors])
    points[placed] = np.linalg.lstsq(
        2 * (points[anchors] - points[anchors].mean(axis=0)), excess - excess.mean(), 1e-6
    )[0]
    distances = cdist(points, points)
    residuals = distances - dissimilarities
    residuals[placed, partner] = residuals[partner, placed] = 0
    return float(np.linalg.norm(residuals) / np.sqrt(2)), float(distances[placed, partner])
