"""Placing objects on a fixed stress map: each goes where its own stress against the anchors is least."""

from dataclasses import dataclass

import numpy as np

from mds_core.solvers.methods import Method
from mds_core.solvers.placement.classical import Placer, classical_placer
from mds_core.solvers.placement.landmarks import Landmarks
from mds_core.solvers.placement.targets import Targets, targets_of
from mds_core.support.arrays import Floats
from mds_core.support.compiling import kernel

MOST_STEPS = 2000
# Multiples of the majorizing step. Any under two lowers the stress for certain; a bolder one usually does.
SAFE_STRETCH, BOLD_STRETCH = 1.5, 4.0
# The rows of the kernels' workspace, each with a number for every anchor.
LOW, HIGH, WEIGHT, COEFFICIENT = range(4)


@dataclass(frozen=True, eq=False)
class StressPlacer:
    """A `Placer` that majorizes the stress of one object at a time."""

    anchors: Floats
    weights: Floats
    """How many objects each anchor stands for."""
    targets: Targets
    scale: float
    """Least-squares disparities fall short of the map by 1 − Stress-1². Times this, they leave the anchors at rest."""
    first_guess: Placer

    def __call__(self, dissimilarities: Floats) -> Floats:
        points = np.ascontiguousarray(self.first_guess(dissimilarities))
        # A few rows can afford all the digits; a million need only what a screen shows.
        tolerance = self.targets.typical * (1e-10 if dissimilarities.size < 50_000 else 3e-4)
        by_axis, work = np.array(self.anchors.T, order="C"), np.empty((4, len(self.anchors)))
        block = np.ascontiguousarray(dissimilarities)
        _place(block, by_axis, self.weights, self.targets, self.scale, tolerance, points, work, np.empty(len(by_axis)))
        return points


def stress_placer(
    anchors: Floats, weights: Floats, sample: Landmarks, to_anchors: Floats, method: Method
) -> StressPlacer:
    """What places objects among the anchors of a stress map.

    Args:
        anchors: Their coordinates.
        weights: How many objects each stands for.
        sample: Some of the anchors, from which the Shepard curve is learnt.
        to_anchors: The dissimilarities from the sample to all the anchors.
        method: The map's method.
    """
    columns = slice(len(sample.rows)) if sample.rows[-1] < len(sample.rows) else sample.rows
    points, matrix = anchors[sample.rows], to_anchors[:, columns]
    classical = classical_placer(points, matrix, sample.weights)
    targets = targets_of(matrix, points, sample.weights, method)
    scale = _resting_scale(anchors, weights, sample, to_anchors, targets)
    return StressPlacer(anchors, weights, targets, scale, lambda block: classical(block[:, columns]))


def _resting_scale(anchors: Floats, weights: Floats, sample: Landmarks, to_anchors: Floats, targets: Targets) -> float:
    """The factor on the disparities that best cancels the gradient of each sampled anchor's own stress."""
    work, by_axis = np.empty((4, len(anchors))), np.array(anchors.T, order="C")
    inward, outward = np.empty((2, len(sample.rows), anchors.shape[1]))
    for row, point in enumerate(np.ascontiguousarray(anchors[sample.rows])):
        _look_up(to_anchors[row].copy(), weights, targets, work)
        _loss(point, by_axis, 1.0, work)
        inward[row], outward[row] = (work[WEIGHT], work[WEIGHT] + work[COEFFICIENT]) @ (point - anchors)
    weighted = sample.weights[:, None] * outward
    return float(np.vdot(weighted, inward) / np.vdot(weighted, outward)) if weighted.any() else 1.0


@kernel
def _look_up(dissimilarities: Floats, weights: Floats, targets: Targets, work: Floats) -> int:
    """Fill in one object's bands and weights. Returns its nearest anchor, or −1 if it has no known pair."""
    starts, segments, guide, floor = targets.starts, targets.segments, targets.guide, targets.floor
    nearest, least, last = -1, np.inf, len(guide) - 1
    for j in range(len(dissimilarities)):
        value = dissimilarities[j]
        if 0 <= value < np.inf:  # A missing pair is NaN.
            at = guide[np.uint64(min(value * targets.steps_per_unit, last))]
            while starts[np.uint64(at + 1)] <= value:
                at += 1
            k = np.uint64(at)
            low = max(segments[k, 0] + segments[k, 1] * (value - starts[k]), 0.0)
            work[LOW, j], work[HIGH, j] = low, low + segments[k, 2]
            work[WEIGHT, j] = weights[j] * floor / max(value, floor) if floor else weights[j]
            if value < least:
                nearest, least = j, value
        else:
            work[LOW, j] = work[HIGH, j] = work[WEIGHT, j] = 0.0
    return nearest


@kernel
def _loss(point: Floats, anchors: Floats, scale: float, work: Floats) -> float:
    """The point's stress, but for a constant. Leaves each anchor's w(s·d̂/d − 1) among the coefficients."""
    low, high, weights, out = work[LOW], work[HIGH], work[WEIGHT], work[COEFFICIENT]
    out[:] = 1e-280
    for axis in range(len(point)):
        here, others = point[axis], anchors[axis]
        for j in range(len(out)):
            out[j] += (here - others[j]) * (here - others[j])
    loss = 0.0
    for j in range(len(out)):
        distance = np.sqrt(out[j])
        disparity = distance if distance > low[j] else low[j]
        disparity = disparity if disparity < high[j] else high[j]
        loss += weights[j] * (out[j] - scale * disparity * (2 * distance - disparity))
        out[j] = weights[j] * (scale * disparity / distance - 1)
    return loss


@kernel
def _place(
    dissimilarities: Floats,
    anchors: Floats,
    weights: Floats,
    targets: Targets,
    scale: float,
    tolerance: float,
    points: Floats,
    work: Floats,
    shifts: Floats,
) -> None:
    """Move each point down to a minimum, from its nearest anchor or its first guess, whichever fits better."""
    for row in range(len(points)):
        point, nearest = points[row], _look_up(dissimilarities[row], weights, targets, work)
        if nearest < 0:
            continue
        twin, is_copy = anchors[:, nearest], dissimilarities[row, nearest] == 0
        at_twin, loss = _loss(twin, anchors, scale, work), _loss(point, anchors, scale, work)
        if is_copy or not loss < at_twin:
            for axis in range(len(point)):
                point[axis] = twin[axis]
            loss = _loss(point, anchors, scale, work)
        if not is_copy:
            _settle(point, loss, anchors, scale, tolerance, work, shifts)


@kernel
def _settle(
    point: Floats, loss: float, anchors: Floats, scale: float, tolerance: float, work: Floats, shifts: Floats
) -> None:
    """Majorize, from where `_loss` was last taken. Each step is stretched by the curvature that the last one met."""
    coefficients, total = work[COEFFICIENT], work[WEIGHT].sum()
    stretch, longest, previous_square = SAFE_STRETCH, BOLD_STRETCH, 0.0
    shifts[:] = 0
    for _ in range(MOST_STEPS):
        square, overlap = 0.0, 0.0
        for axis in range(len(point)):
            here, others, pull = point[axis], anchors[axis], 0.0
            for j in range(len(coefficients)):
                pull += coefficients[j] * (here - others[j])
            shift = pull / total
            square, overlap, shifts[axis] = square + shift * shift, overlap + shift * shifts[axis], shift
        if overlap < previous_square:
            stretch = max(stretch * previous_square / (previous_square - overlap), 1.0)
        stretch, previous_square = min(stretch, longest), square
        for axis in range(len(point)):
            point[axis] += stretch * shifts[axis]
        if square < tolerance * tolerance:
            break
        previous_loss, loss = loss, _loss(point, anchors, scale, work)
        if loss > previous_loss:
            longest = SAFE_STRETCH
