"""The multistart search for the lowest of the stress's many minima."""

from dataclasses import dataclass, replace

import numpy as np

from mds_core.solvers.stress.descent import LOOSE, ROUGH, Descent, Minimum, Precision, finest
from mds_core.solvers.stress.kernels import RATIO
from mds_core.solvers.stress.pairs import SMALL, Pairs
from mds_core.solvers.stress.sketch import Sketch
from mds_core.solvers.stress.strips import Mapper
from mds_core.support.arrays import Floats
from mds_core.support.parallel import Progress

# A map with a freer transformation or a third axis leans less on its spare one, which then is flattened more gently.
FIRM, GENTLE = np.array([0.45, 0.7, 0.9]), np.array([0.3, 0.6, 0.9])
# Perturbations run in rounds of a fixed size, so that their outcome does not depend on the cores.
ROUND = 4
# A loss under this is a perfect fit, as far as a rough descent can tell.
NEGLIGIBLE = 4e-9
# Above this many objects, the starts stop early and only the better half go on, but at least `FINALISTS`.
RACED, FINALISTS = 400, 2


@dataclass(frozen=True, eq=False)
class Outcome:
    """The lowest minimum of a search, and how many of its starts reached it."""

    best: Minimum
    losses: list[float]
    """Where each start ended."""
    agreeing: int
    """Zero if a perturbation found a lower minimum than any start."""


def search(
    pairs: Pairs,
    sketch: Sketch | None,
    classical: Floats,
    axes: int,
    starts: int,
    seed: int,
    threads: Mapper,
    progress: Progress,
) -> Outcome:
    """The best of the starts, then of perturbations of that one.

    `classical` is the first start, with one axis to spare if the data hold it. Among equally good starts, it wins.
    """
    done = 0.0
    descend = Descent(pairs, lambda: progress(min(done, 1.0), "Fitting the map"))
    # Threads share the starts, or the strips of a lone one. The smallest fits are over before a thread would wake.
    alone, several = replace(descend, mapper=threads), threads if pairs.size > 30 and starts > 1 else map
    if 0 < classical.shape[1] <= axes:
        exact = alone(classical, ROUGH, as_ratio=True, evaluations=1)
        if exact.loss < (1e-24 if pairs.size <= SMALL else 1e-13):
            return Outcome(replace(exact, converged=True), [exact.loss], 1)

    is_race = pairs.size > RACED and starts > FINALISTS

    def strategies(number: int) -> Strategies:
        rng, precision = np.random.default_rng([seed, number]), LOOSE if is_race else ROUGH
        return Strategies(descend if starts > 1 else alone, sketch, axes, rng, precision)

    def start(number: int) -> Minimum:
        nonlocal done
        found = (
            strategies(number).from_random(number) if number else strategies(0).from_classical(classical, starts > 1)
        )
        done += (0.4 if is_race else 0.7) / starts
        return found

    def finish(number: int) -> None:
        nonlocal done
        minima[number] = descend(minima[number].points, ROUGH)
        done += 0.3 / len(finalists)

    def perturb(number: int) -> Minimum:
        return strategies(starts + number).perturbed(best.points, number)

    minima = list(several(start, range(starts)))
    if is_race:
        finalists = sorted(range(starts), key=lambda number: minima[number].loss)[: max(starts // 2, FINALISTS)]
        list(several(finish, finalists))
    losses = [found.loss for found in minima]
    best = next(found for found in minima if is_as_good(found.loss, min(losses)))
    perturbations = _perturbations(pairs.size, starts, count_agreeing(losses, best))
    for first in range(0, perturbations, ROUND):
        if best.loss < NEGLIGIBLE:
            break
        for found in list(several(perturb, range(first, first + ROUND))):
            best = best if is_as_good(best.loss, found.loss) else found
        done += 0.3 * ROUND / perturbations
    agreeing = count_agreeing(losses, best)
    if pairs.size <= SMALL or best.loss < 1e-5:
        polished = alone(best.points, finest(pairs))
        best = replace(polished, converged=polished.converged or best.converged)
    return Outcome(best, losses, agreeing)


def count_agreeing(losses: list[float], best: Minimum) -> int:
    """How many of the starts' losses are as low as the best one, but for the roughness of a descent."""
    return sum(is_as_good(loss, best.loss, 1e-3) for loss in losses)


def _perturbations(size: int, starts: int, agreeing: int) -> int:
    """How many perturbations to try. They pay best on small data whose starts disagree."""
    if starts < ROUND or size > 1000:
        return 0
    return starts // 2 if agreeing > starts / 4 else starts * (4 if size <= 100 else 1)


def is_as_good(loss: float, least: float, share: float = 1e-4) -> bool:
    """Whether a loss is within `share` of the least one."""
    return loss <= least * (1 + share) + NEGLIGIBLE


@dataclass(frozen=True, eq=False)
class Strategies:
    """Ways down to a minimum. Each finds some that the others miss."""

    descend: Descent
    sketch: Sketch | None
    axes: int
    rng: np.random.Generator
    precision: Precision
    """Of a start's last descent."""

    def from_classical(self, classical: Floats, is_thorough: bool) -> Minimum:
        """The minimum below the classical map, by way of its spare axis if it has one."""
        if classical.shape[1] == self.axes:
            return self.descend(classical, ROUGH)
        if classical.shape[1] < self.axes:
            # No gradient leads out of a flat map, so its empty axes get a nudge.
            nudge = 1e-2 * self._random_points(self.axes)[:, classical.shape[1] :]
            nudged = self.descend(np.hstack([classical, nudge]), ROUGH)
            flat = self.descend(classical, ROUGH) if classical.size else nudged
            return flat if flat.loss < NEGLIGIBLE else nudged
        is_cramped = self.descend.pairs.transformation == RATIO and self.axes <= 2
        flattened = self._flattened(classical, FIRM if is_cramped else GENTLE)
        if not is_thorough and len(classical) > SMALL:
            return flattened
        direct = self.descend(classical[:, : self.axes], self.precision)
        return direct if is_as_good(direct.loss, flattened.loss) else flattened

    def from_random(self, number: int) -> Minimum:
        """The minimum below random points: directly, through spare axes or with smoothing, by turns."""
        if number % 4 == 0:
            return self.descend(self._sketched(self._random_points(self.axes)), self.precision)
        if number % 2:
            roomy = self._random_points(self.axes + (1 if number % 4 == 1 else 2))
            penalties = np.array([0.2, 0.5, 1.2]) * self.rng.uniform(0.5, 1.5)
            return self._flattened(self._sketched(roomy, penalty=penalties[0]), penalties)
        points, smoothing = self._random_points(self.axes), self.rng.uniform(0.1, 0.7)
        points = self._sketched(points, smoothing=smoothing)
        for share in (1, 0.5, 0.2):
            points = self.descend(points, LOOSE, smoothing=smoothing * share, as_ratio=True).points
        return self.descend(points, self.precision)

    def perturbed(self, points: Floats, number: int) -> Minimum:
        """A minimum near a known one."""
        points, noise, size = points.copy(), self._random_points(points.shape[1]), len(points)
        if number % 4 == 0:
            points += noise * self.rng.uniform(0, 0.6)
        elif number % 4 == 1:
            # Mirror a neighbourhood.
            nearest = np.argsort(np.square(points - self.rng.choice(points)).sum(axis=1))
            group, normal = nearest[: self.rng.integers(2, size + 1)], noise[0] / np.linalg.norm(noise[0])
            heights = ((points[group] - points[group].mean(axis=0)) * normal).sum(axis=1)
            points[group] -= 2 * np.outer(heights, normal)
        else:
            moved = self.rng.choice(size, self.rng.integers(1, 2 + min(size // 5, 6)), replace=False)
            points[moved] = points.mean(axis=0) + noise[moved]
        if number % 4 < 3:
            points = self.descend(points, LOOSE, smoothing=0.3 * self.rng.random() ** 2).points
        return self.descend(points, ROUGH)

    def _flattened(self, points: Floats, penalties: Floats) -> Minimum:
        """The minimum reached by penalizing spare axes away. Groups can pass each other there, and so get unstuck."""
        for penalty in penalties:
            points = self.descend(points, LOOSE, kept_axes=self.axes, penalty=penalty).points
            if np.abs(points[:, self.axes :]).max() < 0.05 * self.descend.pairs.typical:
                break
        return self.descend(points[:, : self.axes], self.precision)

    def _sketched(self, points: Floats, penalty: float = 0.0, smoothing: float = 0.0) -> Floats:
        """Random points, untangled on the sketch if there is one. That is most of a start's work."""
        if (sketch := self.sketch) is None:
            return points
        descend = replace(self.descend, pairs=sketch.pairs, mapper=map)
        start = points[: sketch.pairs.size] / sketch.scale
        # A freer transformation fits random points with a flat line, which gives them nothing to follow.
        found = descend(start, LOOSE, smoothing=smoothing, as_ratio=True, kept_axes=self.axes, penalty=penalty)
        return sketch.spread(found.points)

    def _random_points(self, axes: int) -> Floats:
        pairs = self.descend.pairs
        return np.asarray(self.rng.normal(scale=pairs.typical / np.sqrt(2 * axes), size=(pairs.size, axes)))
