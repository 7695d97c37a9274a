"""Classical MDS of a long Euclidean table with gaps, with no n × n matrix.

A pair's squared distance is Σ(x² − 2xy + y²) over the columns that both rows have, scaled up to all the columns. The
scale depends only on the two rows' patterns of gaps, so a product with D⁽²⁾ needs only sums within each pattern.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from mds_core.distance.space import Space
from mds_core.solvers.classical.scaling import ZERO, classical_from_points
from mds_core.solvers.solution import Solution, fix_signs
from mds_core.support.arrays import Floats, Indices
from mds_core.support.parallel import Progress, spans

# A product takes the square of the patterns times the columns. Beyond these limits, landmarks are quicker.
MOST_PATTERNS, MOST_TERMS = 2500, 10**8
SPARE_AXES, MOST_PRODUCTS, TOLERANCE = 6, 12, 1e-4


@dataclass(frozen=True, eq=False)
class Patterns:
    """The rows of a table, sorted by which of their cells are known."""

    known: Floats
    """A row of ones and zeros for each pattern."""
    values: Floats
    """The sorted rows less `centre`, with zero for a gap."""
    centre: Floats
    weights: Floats
    """Of the columns. The values hold them already, but they also set how far a pair is scaled up."""
    order: Indices
    """Where each sorted row is in the table."""
    blocks: list[tuple[int, slice]]
    """Runs of sorted rows, short enough to stay in a core's cache, each with its pattern."""


def patterns_of(values: Floats, weights: Floats, centre: Floats | None = None) -> Patterns | None:
    """The rows by pattern, or None if the patterns are too many. `centre` is by default the columns' means."""
    packed = np.ascontiguousarray(np.packbits(np.isnan(values), axis=1))
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    order = np.lexsort(packed.T)
    firsts = np.flatnonzero(np.append(True, keys[order[1:]] != keys[order[:-1]]))
    if len(firsts) > MOST_PATTERNS or len(firsts) ** 2 * values.shape[1] > MOST_TERMS:
        return None
    rows = values[order]
    gaps = np.isnan(rows)
    rows[gaps] = 0
    centre = rows.sum(axis=0) / (len(rows) - gaps.sum(axis=0)) if centre is None else centre
    rows -= centre
    rows[gaps] = 0
    blocks = [
        (pattern, slice(first + span.start, first + span.stop))
        for pattern, (first, size) in enumerate(zip(firsts, np.diff(firsts, append=len(rows)), strict=True))
        for span in spans(size, 2**16 // rows.shape[1])
    ]
    return Patterns((~gaps[firsts]).astype(float), rows, centre, weights, order, blocks)


def euclidean_patterns(space: Space) -> Patterns | None:
    """The patterns of a Euclidean table; None for other data."""
    if (table := space.table) is None or table.metric.name != "euclidean":
        return None
    return patterns_of(table.values, np.ones(table.values.shape[1]) if table.weights is None else table.weights)


def classical_from_patterns(table: Patterns, dimensions: int, progress: Progress) -> Solution:
    """The classical map, by subspace iteration from the map that has each gap at its column's mean."""
    size, width = len(table.values), min(dimensions + SPARE_AXES, len(table.values) - 1)
    image = np.asfortranarray(np.random.default_rng(0).standard_normal((size, width)))
    start = classical_from_points(table.values, width, is_centred=True).points
    image[:, : start.shape[1]] = start
    del start
    for step in range(MOST_PRODUCTS):
        progress(step / (step + 2), "Finding the axes")
        image -= image.mean(axis=0)
        basis = np.asarray(scipy.linalg.qr(image, mode="economic", overwrite_a=True, check_finite=False)[0], float)
        image = _times_squares(table, _sums(table, basis), table.known)
        image -= image.mean(axis=0)
        image *= -0.5
        values, rotation = np.linalg.eigh(basis.T @ image)
        axes = np.flatnonzero(values > max(ZERO * values[-1], 0))[::-1][:dimensions]
        values, vectors = values[axes], image @ (rotation[:, axes] / values[axes])
        if (np.linalg.norm(vectors - basis @ rotation[:, axes], axis=0) < TOLERANCE).all():
            break
    points = np.empty_like(vectors)
    points[table.order] = vectors * np.sqrt(values)
    return Solution(fix_signs(points), values)


def place_by_patterns(table: Patterns, points: Floats, rows: Floats) -> Floats | None:
    """Gower's formula for new `rows` against every row of the table, which lies at `points`.

    None if the rows have too many patterns, or if one shares no column with some row of the table.
    """
    new = patterns_of(rows, table.weights, table.centre)
    if new is None or not (new.known @ table.known.T).all():
        return None
    inverse = np.linalg.pinv(points[table.order] - points.mean(axis=0)).T
    means = _times_squares(table, _sums(table, np.full((len(points), 1), 1 / len(points))), table.known)
    placed = np.empty((len(rows), points.shape[1]))
    placed[new.order] = (means.T @ inverse - _times_squares(new, _sums(table, inverse), table.known)) / 2
    return np.asarray(placed + points.mean(axis=0))


def _sums(table: Patterns, vectors: Floats) -> Floats:
    """Σy⁰v, Σyv and Σy²v over each pattern's known cells y: an array of patterns × 3 × columns × vectors."""
    sums = np.zeros((len(table.known), 3, table.values.shape[1], vectors.shape[1]))
    for pattern, rows in table.blocks:
        values, part = table.values[rows], vectors[rows]
        sums[pattern, 0] += np.outer(table.known[pattern], part.sum(axis=0))
        sums[pattern, 1] += values.T @ part
        sums[pattern, 2] += np.square(values).T @ part
    return sums


def _times_squares(left: Patterns, sums: Floats, known: Floats) -> Floats:
    """D⁽²⁾V for the rows of `left`, from the `_sums` of V over a table whose patterns are `known`."""
    scaled = np.tensordot(left.weights.sum() / ((left.known * left.weights) @ known.T), sums, axes=1)
    product = np.empty((len(left.values), sums.shape[-1]), order="F")
    for pattern, rows in left.blocks:
        values, (zeroth, first, second) = left.values[rows], scaled[pattern]
        product[rows] = np.square(values) @ zeroth - values @ (2 * first) + left.known[pattern] @ second
    return product
