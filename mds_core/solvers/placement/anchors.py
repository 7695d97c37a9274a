"""Placing rows around anchors: the choice of anchors and placer for a map, and the pass over the rows."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from mds_core.distance.pairwise import TILE_CELLS
from mds_core.distance.space import Space
from mds_core.settings import Settings
from mds_core.solvers.methods import Method, method_of
from mds_core.solvers.placement.classical import Placer, classical_placer
from mds_core.solvers.placement.landmarks import Landmarks, choose_landmarks
from mds_core.support.arrays import Floats, Indices
from mds_core.support.parallel import Progress, on_every_core, silent, spans

if TYPE_CHECKING:
    from mds_core.solvers.placement.stress import StressPlacer

# Placing by stress repeats its pass over the anchors, so beyond this many pairs it takes only a sample of them.
MOST_PAIRS, STRESS_ANCHORS = 10**7, 400
SWEEPS = 2


def placer(
    space: Space, fitted: Landmarks, points: Floats, settings: Settings, constant: float, rows: int
) -> tuple[Indices, Placer]:
    """The positions of the anchors, and what places other objects from their dissimilarities to those.

    Args:
        space: The objects of the map.
        fitted: Those that may serve as anchors.
        points: Their coordinates.
        settings: The map's settings.
        constant: What the map's correction added.
        rows: How many objects are to be placed.
    """
    method, anchors = method_of(settings), space.take(fitted.rows)
    if method.is_spectral:
        return fitted.rows, classical_placer(points, anchors.matrix(), fitted.weights, settings.correction, constant)
    chosen, place = _by_stress(anchors, fitted.weights, points, method, rows * len(points) <= MOST_PAIRS)
    return fitted.rows[chosen], place


def with_far_landmarks(landmarks: Space, weights: Floats, in_bulk: Indices, bulk: Floats, method: Method) -> Floats:
    """The stress map of all the landmarks, from that of the bulk.

    The far ones join singly and then move in turn, so that they also keep their distances from each other.
    """
    _, place = _by_stress(landmarks.take(in_bulk), weights[in_bulk], bulk, method, takes_all=True)
    order = np.append(in_bulk, np.setdiff1d(np.arange(len(landmarks)), in_bulk))
    points, weights = np.vstack([bulk, np.zeros((len(order) - len(bulk), bulk.shape[1]))]), weights[order]
    rows = landmarks.between(order[len(bulk) :], order)
    for own, row in enumerate(rows, len(bulk)):
        points[own] = replace(place, anchors=points[:own], weights=weights[:own])(row[None, :own])[0]
    for own, row in list(enumerate(rows, len(bulk))) * SWEEPS:
        # As its own nearest anchor, though one of no weight, it sets out from where it is.
        row[own] = np.finfo(float).tiny
        others = np.where(np.arange(len(order)) == own, 0, weights)
        points[own] = replace(place, anchors=points, weights=others)(row[None])[0]
    return points[np.argsort(order)]


def place_rows(
    size: int, anchors: int, to_anchors: Callable[[slice], Floats], place: Placer, progress: Progress = silent
) -> Floats:
    """Coordinates for `size` rows, a block at a time. A row with no known dissimilarity to any anchor gets NaN."""

    def block(rows: slice) -> Floats:
        progress(rows.start / size, "Placing the rows")
        return place(to_anchors(rows))

    return np.concatenate(on_every_core(block, spans(size, TILE_CELLS // anchors)))


def _by_stress(
    anchors: Space, weights: Floats, points: Floats, method: Method, takes_all: bool
) -> tuple[Indices, "StressPlacer"]:
    """Which of the anchors are used, all or a sample, and their placer."""
    from mds_core.solvers.placement.stress import stress_placer  # Only stress fits pay for importing numba.

    sample = choose_landmarks(anchors, min(STRESS_ANCHORS, anchors.exact_limit), seed=0)
    weighted = Landmarks(sample.rows, sample.weights * weights[sample.rows])
    used = Landmarks(np.arange(len(points)), weights) if takes_all else weighted
    among_used = Landmarks(np.searchsorted(used.rows, sample.rows), weighted.weights)
    to_anchors = anchors.between(sample.rows, used.rows)
    return used.rows, stress_placer(points[used.rows], used.weights, among_used, to_anchors, method)
