"""Columns that are nested in the groups, such as the animal in a test of sex. Their rows may not be independent."""

from typing import Any

import numpy as np
import pandas as pd

from mds_core.analysis import Analysis
from mds_core.insight.study import Study
from mds_core.insight.terms import Term, as_numbers, can_be_trend, is_constant_within, renumbered, representatives
from mds_core.support.arrays import Indices

# A column counts as nested only if chance would seldom keep its repeats inside the groups.
BY_CHANCE = 0.05
# Most columns show within their first rows that they are not nested.
FIRST_LOOK = 2000
# A trend with fewer values than this, each with a name of its own, is a set of treatments.
FEWEST_UNITS = 5


def nested_in(result: Analysis, study: Study) -> tuple[str, ...]:
    """The annotations that are nested in the study's term and that its design ignores, the likeliest unit first."""
    attributes, table = result.space.dataset.attributes, result.space.table
    terms = (study.term, study.covariate, study.unit, study.block)
    taken = {*(table.columns if table else ()), *(term.name for term in terms if term)}
    # Units that are shuffled whole count once each, and only a column that joins them matters.
    by_unit = study if study.unit is None else study.take(representatives(study.unit.codes))
    levels = {}
    for name in (name for name in attributes.columns if name not in taken):
        column = attributes[name]
        if not all(_stays_inside(column, study.term, rows) for rows in (study.rows[:FIRST_LOOK], study.rows)):
            continue
        if study.unit is None or is_constant_within(pd.factorize(column.iloc[study.rows])[0], study.unit.codes):
            levels[name] = _units(column.iloc[by_unit.rows], by_unit.term)
    # Text is more likely to name the units than a number that was measured on each.
    nested = sorted(levels, key=lambda name: (can_be_trend(result.column(name)), levels[name]))
    return tuple(name for name in nested if levels[name])


def _stays_inside(column: "pd.Series[Any]", term: Term, rows: Indices) -> bool:
    """Whether the column could name units, and each of its values goes with one value of the term."""
    column = column.iloc[rows]
    if column.dtype.kind == "f" and (as_numbers(column) % 1 > 0).any():
        return False
    codes = pd.factorize(column)[0]
    known = codes >= 0
    return not known.any() or is_constant_within(term.values[: len(rows)][known], codes[known])


def _units(column: "pd.Series[Any]", term: Term) -> int:
    """How many units a column that stays inside the groups has; 0 if it merely renames them, or hardly repeats."""
    codes = pd.factorize(column)[0]
    if not (known := codes >= 0).any():
        return 0
    sizes, groups = np.bincount(codes[known]), np.bincount(renumbered(term.values[known]))
    fewest = max(len(groups), FEWEST_UNITS) if term.is_trend else len(groups) + 1
    if len(sizes) < fewest or 2 * sizes[sizes > 1].sum() < len(codes):
        return 0
    shares = groups / groups.sum()
    repeats, times = np.unique(sizes, return_counts=True)
    chance = np.prod([(shares**size).sum() ** number for size, number in zip(repeats, times, strict=True)])
    return len(sizes) if chance < BY_CHANCE else 0
