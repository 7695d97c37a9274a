"""Stress against the number of dimensions, and how many to use."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mds_core.analysis import Analysis
from mds_core.insight.refit import few_objects, individual_stress, refit
from mds_core.insight.respondents.panel import has_panel
from mds_core.settings import MAX_DIMENSIONS
from mds_core.solvers.stress.disparities import stress_of
from mds_core.support.arrays import Floats
from mds_core.support.parallel import Progress, on_every_core, silent
from mds_core.support.wording import count

MOST_FOR_CLASSICAL = 1000
MOST_FOR_STRESS = 250
# About what one axis leaves of shapeless data. The first axis is credited with the fall from here.
SHAPELESS = 0.55
# A fall in Stress-1 that no reader of a map would notice.
NEGLIGIBLE = 0.002
# At an elbow, a dimension gains several times as much as any later one, and those gain little.
ELBOW, FLAT = 3, 0.04


@dataclass(frozen=True, eq=False, repr=False)
class StressByDimensions:
    """The scree of Stress-1, with advice on how many dimensions to use."""

    stress1: "pd.Series[float]"
    """By the number of dimensions, from 1."""
    advised: int
    has_elbow: bool
    advice: str
    objects: int
    is_sampled: bool

    def __repr__(self) -> str:
        return f"<StressByDimensions: {self.advice}>"


def stress_by_dimensions(result: Analysis, progress: Progress = silent) -> StressByDimensions:
    """Stress-1 in 1 to 10 dimensions, by the result's own method.

    Args:
        result: The analysis whose dissimilarities are mapped again.
        progress: Told of the work as it goes.
    """
    method = result.method
    is_individual = method.weights_raters and has_panel(result)
    limit = MOST_FOR_CLASSICAL if method.is_spectral else MOST_FOR_STRESS
    space = result.space if is_individual else few_objects(result, limit)
    distances, size, done = space.matrix(), len(space), 0
    most = max(min(MAX_DIMENSIONS, size - 1), 1)

    def report(*_: object) -> None:
        progress(done / most, "Mapping in each number of dimensions")

    # Classical maps are nested: the first axes of the widest are the narrower ones.
    widest = refit(result, distances, most, 1, report) if method.is_spectral else None

    def fit(dimensions: int) -> float:
        nonlocal done
        report()
        if is_individual:
            done += 1
            return individual_stress(result, dimensions, report)
        if size == len(result.labels) and dimensions == result.settings.dimensions:
            points = result.points
        elif widest is not None:
            points = widest[:, :dimensions]
        else:
            # Local minima thin out as dimensions are added.
            points = refit(result, distances, dimensions, 4000 // (size * dimensions**2), report)
        done += 1
        return stress_of(distances, points, method.transformation)

    stress = np.array(on_every_core(fit, range(1, most + 1)))
    advised, has_elbow, advice = _advise(stress)
    if method.transformation == "ordinal" and size <= 4 * advised:
        advice += f" With only {size} objects, an ordinal fit in so many is good even for noise."
    if is_sampled := size < len(result.labels):
        advice += f" The figures are for a sample of {size:,} objects."
    if method.weights_raters and not is_individual:
        advice += " This copy has no respondents, so the figures are for the mean of their matrices."
    series = pd.Series(stress, index=pd.RangeIndex(1, most + 1, name="dimensions"), name="stress1")
    return StressByDimensions(series, advised, has_elbow, advice, size, is_sampled)


def _advise(stress: Floats) -> tuple[int, bool, str]:
    """The advised number, whether it is an elbow (its gain far outweighs any later one), and a sentence."""
    stress = np.minimum.accumulate(stress)
    gains = -np.diff(stress, prepend=max(SHAPELESS, stress[0]))
    # The dimension after the last one tried might gain as much as that one did, if as much is left.
    later = np.maximum.accumulate(np.append(gains[1:], min(gains[-1], stress[-1]))[::-1])[::-1]
    sharpness = np.where(later < FLAT, gains / (later + NEGLIGIBLE), 0)
    if sharpness.max() >= ELBOW:
        at = int(sharpness.argmax())
        after = (
            "nothing is left to gain" if stress[at] < 5e-4 else f"no further one takes off more than {later[at]:.3f}"
        )
        return at + 1, True, f"Use {count(at + 1, 'dimension')}: Stress-1 falls to {stress[at]:.3f} there, and {after}."
    at = int(np.argmax(np.append(later[:-1], 0) <= 0.1 * stress[0]))
    advice = (
        f"Stress-1 falls gradually, so no number of dimensions stands out. After {at + 1}, where it is "
        f"{stress[at]:.3f}, each further one adds little. A map in fewer is a summary: check its worst objects."
    )
    return at + 1, False, advice
