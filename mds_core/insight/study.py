"""The rows that a test takes, with their groups or trend, covariate, units and blocks."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mds_core.analysis import Analysis
from mds_core.data.design import TERM_KINDS, Design
from mds_core.data.labels import join_by_label
from mds_core.errors import InputError
from mds_core.insight.permutations import Scheme
from mds_core.insight.terms import Term, as_numbers, holds_groups, is_constant_within, representatives
from mds_core.support.arrays import Floats, Indices
from mds_core.support.wording import count, listing

MOST_OBJECTS, SAMPLED_OBJECTS = 5000, 3000
# A sample keeps this many of each group, where there is room.
FEWEST_SAMPLED = 30

Column = Any
"""A column's name, a Series or mapping (joined by label), or a sequence in the dataset's order."""


@dataclass(frozen=True, eq=False)
class Study:
    """Some objects of a map, and the model and design under which they are tested."""

    rows: Indices
    """The objects' positions on the map."""
    term: Term
    covariate: Term | None
    unit: Term | None
    block: Term | None
    weights: Floats
    """How many objects each row stands for: one, but in a sample."""
    notes: tuple[str, ...]

    @property
    def scheme(self) -> Scheme:
        units, blocks = (term.codes if term else None for term in (self.unit, self.block))
        return Scheme.of(len(self.rows), units, blocks)

    def take(self, rows: Indices) -> "Study":
        covariate, unit, block = (term and term.take(rows) for term in (self.covariate, self.unit, self.block))
        return Study(self.rows[rows], self.term.take(rows), covariate, unit, block, self.weights[rows], self.notes)


def study_of(
    result: Analysis,
    groups: Column,
    treat_as: str | None = None,
    unit: Column = None,
    within: Column = None,
    after: Column = None,
    after_as: str | None = None,
) -> Study:
    """The objects that have a value in each of the columns, which are as `permanova` takes them."""
    for kind in (treat_as, after_as):
        if kind not in (None, *TERM_KINDS):
            raise InputError(f"A column cannot be treated as {kind!r}. Choose from {listing(TERM_KINDS)}.")
    wanted = {
        "group": (groups, treat_as),
        "covariate": (after, after_as),
        "unit": (unit, "groups"),
        "block": (within, "groups"),
    }
    notes: list[str] = []
    columns, known = {}, np.ones(len(result.labels), bool)
    for role, (given, kind) in wanted.items():
        if given is None and role != "group":
            continue
        column, unmatched = _by_label(result, given, role)
        is_groups = holds_groups(column, kind)
        columns[role] = column, is_groups
        notes += unmatched
        if (lacking := known & (column.isna().to_numpy() if is_groups else ~np.isfinite(as_numbers(column)))).any():
            lack = role if is_groups or role != "group" else "value"
            notes.append(
                f"{count(int(lacking.sum()), 'object')} with no {lack} left out: {listing(result.labels[lacking])}."
            )
            known &= ~lacking
    rows = np.flatnonzero(known)
    if len(rows) < 3:
        raise InputError(
            f"A test needs three objects or more, and there would be {len(rows)}. {' '.join(notes)}".strip()
        )
    terms = {role: Term.of(column.iloc[rows], is_groups) for role, (column, is_groups) in columns.items()}
    return Study(
        rows,
        terms["group"],
        terms.get("covariate"),
        terms.get("unit"),
        terms.get("block"),
        np.ones(len(rows)),
        tuple(notes),
    )


def keywords_of(design: Design) -> dict[str, Any]:
    """A design as the keywords that the tests take."""
    return {"unit": design.unit, "within": design.within, "after": design.after, "after_as": design.after_as}


def require_testable(study: Study) -> None:
    """Refuse a design under which the term cannot be shuffled, and say why."""
    term, size = study.term, len(study.rows)
    distinct = int(term.codes.max()) + 1
    if term.is_trend and distinct < 2:
        raise InputError(f"There is one value of {term.quoted} throughout, so there is no trend to test.")
    if not term.is_trend and not 2 <= distinct < size:
        raise InputError(
            f"A test needs two groups or more, and some with several members, but {count(size, 'object')} "
            f"fall into {count(distinct, 'group')}. Choose another column."
        )
    if study.unit:
        _require_whole_units(study, study.unit)
    if study.block and is_constant_within(term.codes, study.block.codes):
        raise InputError(
            f"Within each value of {study.block.quoted}, {term.quoted} never changes, so no shuffle within them "
            f"could change anything. Make {study.block.quoted} the unit, whose rows are shuffled together."
        )


def sampled(study: Study, exact_limit: int, rng: np.random.Generator) -> Study:
    """The whole study if its distances can be held, and otherwise a sample that keeps every group and the design."""
    if len(study.rows) <= min(MOST_OBJECTS, exact_limit):
        return study
    most = min(SAMPLED_OBJECTS, exact_limit)
    sample = study
    if study.unit:
        units = study.unit.codes
        quota = max(most // (int(units.max()) + 1), 1)
        sample = _first_of_each(study, units, np.full(units.max() + 1, quota), rng.random(len(units)))
    if len(sample.rows) > most:
        sample = _by_group(sample, most, rng)
    which = "" if study.term.is_trend else ", in which every group has a place"
    note = f"The tests use a random sample of {len(sample.rows):,} objects{which}; R² is estimated for all of them."
    return replace(sample, notes=(*study.notes, note))


def _by_group(study: Study, most: int, rng: np.random.Generator) -> Study:
    """A few of each group, and the rest in proportion."""
    strata = np.zeros(len(study.rows), np.intp) if study.term.is_trend else study.term.codes
    sizes = np.bincount(strata)
    if 2 * len(sizes) > most:
        raise InputError(
            f"A test of {len(study.rows):,} objects takes a sample of {most:,}, which cannot hold two from each of "
            f"{len(sizes):,} groups. Choose a column with fewer groups, or use fewer rows."
        )
    floors = np.minimum(sizes, np.clip(most // (2 * len(sizes)), 2, FEWEST_SAMPLED))
    spare = sizes - floors
    quotas = floors + np.diff(spare.cumsum() * (most - floors.sum()) // spare.sum(), prepend=0)
    order = rng.random(len(strata))
    # Small blocks are taken whole: a row without its partners could not be shuffled.
    if study.block and study.block.codes.max() > most / 10:
        order = rng.random(study.block.codes.max() + 1)[study.block.codes]
    return _first_of_each(study, strata, quotas, order)


def _first_of_each(study: Study, strata: Indices, quotas: Indices, order: Floats) -> Study:
    """The rows of each stratum that are lowest in `order`, a number below 1, weighted to stand for the others."""
    sizes, ranked = np.bincount(strata), np.argsort(strata + order / 2)
    place = np.arange(len(strata)) - (sizes.cumsum() - sizes).repeat(sizes)
    rows = np.sort(ranked[place < quotas.repeat(sizes)])
    sample = study.take(rows)
    return replace(sample, weights=sample.weights * np.maximum(sizes / quotas, 1)[strata[rows]])


def _require_whole_units(study: Study, unit: Term) -> None:
    term = study.term
    if not is_constant_within(term.codes, unit.codes):
        raise InputError(
            f"Rows that share a value of {unit.quoted} differ in {term.quoted}, so they cannot be shuffled together. "
            f"Shuffle within {unit.quoted} instead."
        )
    require_units_in_blocks(study)
    units = np.bincount(term.codes[representatives(unit.codes)])
    if term.levels is not None and (units < 2).any():
        lone = term.levels[np.unique(term.values).astype(int)[units < 2]]
        raise InputError(
            f"There is only one {unit.quoted} in {listing(lone)}, so a difference between the groups cannot be told "
            "from one between units. Each group needs two units or more."
        )


def require_units_in_blocks(study: Study) -> None:
    if study.unit and study.block and not is_constant_within(study.block.codes, study.unit.codes):
        raise InputError(
            f"Rows that share a value of {study.unit.quoted} lie in different blocks of {study.block.quoted}, so they "
            "cannot both move together and stay in their block. Choose one of the two."
        )


def _by_label(result: Analysis, given: Column, role: str) -> tuple["pd.Series[Any]", tuple[str, ...]]:
    if isinstance(given, str):
        return result.column(given), ()
    if not isinstance(given, pd.Series | Mapping):
        labels = result.dataset.labels if len(given) == len(result.dataset.labels) else result.labels
        if len(given) != len(labels):
            raise InputError(f"There are {len(labels):,} objects but {len(given):,} {role} labels. Give one for each.")
        return pd.Series(list(given), index=labels).reindex(result.labels), ()
    series = pd.Series(given)
    joined, notes = join_by_label(result.labels, series.to_frame(), f"the {role}s")
    return joined.iloc[:, 0].rename(None if series.name is None else str(series.name)), notes
