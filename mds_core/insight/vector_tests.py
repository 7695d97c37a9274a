"""Does a joined variable go with the map? A permutation test of its arrow's R², as vegan's `envfit`."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mds_core.analysis import Analysis
from mds_core.errors import InputError
from mds_core.insight.circularity import parting_variables, why_circular
from mds_core.insight.nesting import nested_in
from mds_core.insight.partition import MOST_COLUMNS, orthonormal
from mds_core.insight.permutations import PERMUTATIONS, Scheme, p_value, require_permutations
from mds_core.insight.study import Column, Study, require_testable, require_units_in_blocks, sampled, study_of
from mds_core.insight.terms import is_constant_within, means_within
from mds_core.insight.vectors import Variables, fit_vectors, numeric_variables, seen_through
from mds_core.support.arrays import Floats, Indices
from mds_core.support.parallel import Progress, silent
from mds_core.view import View

MADE_THE_DISTANCES = "It went into the distances."


def vector_tests(
    result: Analysis,
    variables: Variables = None,
    view: View | None = None,
    permutations: int = PERMUTATIONS,
    seed: int = 0,
    progress: Progress = silent,
    *,
    unit: Column = None,
    within: Column = None,
    after: Column = None,
    after_as: str | None = None,
    independent: Collection[str] = (),
) -> pd.DataFrame:
    """The frame of `fit_vectors`, with each variable's `p`, a column that is `nested` in it, and `why_untested`.

    Variables that made the distance get no p-value, since the map is bound to follow them.

    Parameters
    ----------
    result, variables, view
        As for `fit_vectors`.
    permutations, seed, progress, unit, within, after, after_as, independent
        As for `permanova`. A variable that changes inside the units is shuffled within them.
    """
    require_permutations(permutations)
    frame = numeric_variables(result, variables)
    points = result.points @ seen_through(result, view)[0]
    rows: list[tuple[float, Any, Any]] = []
    for number, name in enumerate(frame.columns):
        progress(number / frame.shape[1], "Testing the arrows")
        if why_circular(result, name):
            rows.append((np.nan, None, MADE_THE_DISTANCES))
            continue
        try:
            study = _for_an_arrow(study_of(result, frame[name], "trend", unit, within, after, after_as))
            p = _p_value(result, points, study, permutations, np.random.default_rng(seed))
            rows.append((p, next((each for each in nested_in(result, study) if each not in independent), None), None))
        except InputError as refusal:
            rows.append((np.nan, None, str(refusal)))
    tests = pd.DataFrame(rows, index=frame.columns, columns=["p", "nested", "why_untested"])
    return fit_vectors(result, variables, view).join(tests.astype({"p": float, "nested": "str", "why_untested": "str"}))


def _for_an_arrow(study: Study) -> Study:
    require_units_in_blocks(study)
    if study.unit and not is_constant_within(study.term.codes, study.unit.codes):
        study = replace(study, unit=None, block=study.unit)
    require_testable(study)
    return study


def _p_value(result: Analysis, points: Floats, study: Study, permutations: int, rng: np.random.Generator) -> float:
    """With a covariate, what it leaves of the variable is shuffled against what it leaves of the axes."""
    study = sampled(study, result.space.exact_limit, rng)
    parting_variables(result, study.term, study.rows)
    scheme, size = study.scheme, len(study.rows)
    given, variable = _given(study, scheme)
    axes = points[study.rows] - points[study.rows].mean(axis=0)
    axes /= np.linalg.norm(axes) or 1
    axes = orthonormal(axes - given @ (given.T @ axes))
    if given.shape[1] + axes.shape[1] >= size:
        raise InputError("There are so few objects that any variable would fit the map exactly.")

    def share(shuffles: Indices) -> Floats:
        values = variable[shuffles]
        left = np.square(values).sum(axis=1) - np.square(values @ given).sum(axis=1)
        return np.asarray(np.square(values @ axes).sum(axis=1) / np.maximum(left, 1e-12))

    p = p_value(share, scheme, float(share(scheme.unshuffled)[0]), permutations, rng)
    return min(max(p, scheme.least_p(study.term)), 1.0)


def _given(study: Study, scheme: Scheme) -> tuple[Floats, Floats]:
    """An orthonormal basis of the mean and the covariate, and the variable net of those, constant within units."""
    size, variable = len(study.rows), study.term.model_matrix()[:, 0]
    mean = np.full((size, 1), size**-0.5)
    if study.covariate is None or not study.covariate.width:
        return mean, variable
    if study.covariate.width > MOST_COLUMNS:
        raise InputError(f"The covariate, {study.covariate.quoted}, has too many groups to be taken out first.")
    covariate = study.covariate.model_matrix()
    by_unit = orthonormal(means_within(covariate, scheme.units))
    rest = variable - by_unit @ (by_unit.T @ variable)
    if rest @ rest < 1e-10:
        raise InputError(f"The covariate, {study.covariate.quoted}, restates it.")
    return np.hstack([mean, orthonormal(covariate)]), rest
