"""Placing objects on a fixed stress map: each goes where its own distances to the anchors fit best."""

import numpy as np

from mds_core.solvers.placement.classical import Placer, classical_placer
from mds_core.solvers.stress.disparities import TIE, disparities, known_pairs
from mds_core.support.arrays import Floats
from mds_core.support.compiling import kernel

CURVE_STEPS = 2048


def stress_placer(anchors: Floats, among: Floats, method: str) -> Placer:
    """Distances pass through the curve that the fit found between the anchors' given and drawn distances."""
    given, drawn, _ = known_pairs(among, anchors)
    reach = float(given.max(initial=0)) or 1.0
    steps = np.linspace(0, reach, CURVE_STEPS + 1)
    order = np.argsort(given)
    fitted = np.maximum(disparities(given, drawn, method), 0)
    # At distance zero an object lies on its twin, whatever the curve's intercept.
    curve = np.interp(steps, np.append(0, given[order]), np.append(0, fitted[order]))
    floor = given.min(initial=reach, where=given > TIE * reach) if method == "sammon" else 0.0
    first_guess, by_axis = classical_placer(anchors, among), np.ascontiguousarray(anchors.T)

    def place(distances: Floats) -> Floats:
        points = np.ascontiguousarray(first_guess(distances))
        # A few rows can afford all the digits; a million need only what a screen shows.
        tolerance = curve[-1] * (1e-10 if distances.size < 100_000 else 1e-4)
        scratch = np.empty((4, len(anchors)))
        _settle(np.ascontiguousarray(distances), by_axis, curve, reach, floor, tolerance, points, scratch)
        return points

    return place


@kernel
def _pull(point: Floats, anchors: Floats, targets: Floats, weights: Floats, out: Floats) -> float:
    """The point's stress. Leaves each anchor's weight × target / distance in `out`."""
    out[:] = 1e-280
    for axis in range(len(point)):
        here, others = point[axis], anchors[axis]
        for j in range(len(out)):
            out[j] += (here - others[j]) * (here - others[j])
    stress = 0.0
    for j in range(len(out)):
        distance = np.sqrt(out[j])
        stress += weights[j] * (distance - targets[j]) * (distance - targets[j])
        out[j] = weights[j] * targets[j] / distance
    return stress


@kernel
def _settle(
    distances: Floats,
    anchors: Floats,
    curve: Floats,
    reach: float,
    floor: float,
    tolerance: float,
    points: Floats,
    scratch: Floats,
) -> None:
    """Majorization for one point at a time, from its first guess or its nearest anchor, whichever fits better."""
    targets, weights, pulls, twin = scratch[0], scratch[1], scratch[2], scratch[3, : len(anchors)]
    last = len(curve) - 1
    for row in range(len(points)):
        point, nearest, least, total = points[row], -1, np.inf, 0.0
        for j in range(len(targets)):
            given = distances[row, j]
            targets[j] = weights[j] = 0.0
            if given >= 0:  # A missing pair is NaN.
                position = given / reach * last
                step = min(int(position), last - 1)
                inside = curve[step] + (position - step) * (curve[step + 1] - curve[step])
                targets[j] = inside if given <= reach else curve[last] * given / reach
                weights[j] = floor / max(given, floor) if floor else 1.0
                total += weights[j]
                if given < least:
                    nearest, least = j, given
        if nearest < 0:
            continue
        for axis in range(len(point)):
            twin[axis] = anchors[axis, nearest]
        if least == 0 or _pull(twin, anchors, targets, weights, pulls) < _pull(point, anchors, targets, weights, pulls):
            for axis in range(len(point)):
                point[axis] = twin[axis]
        for _ in range(500 if least > 0 else 0):
            _pull(point, anchors, targets, weights, pulls)
            moved = 0.0
            for axis in range(len(point)):
                here, others, shift = point[axis], anchors[axis], 0.0
                for j in range(len(pulls)):
                    shift += (pulls[j] - weights[j]) * (here - others[j])
                # Any stretch of the step under two still lowers the stress, and gets there sooner.
                point[axis] = here + 1.5 * shift / total
                moved = max(moved, abs(shift / total))
            if moved < tolerance:
                break
