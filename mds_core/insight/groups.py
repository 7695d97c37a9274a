"""Do groups differ, or does a trend run through the objects? PERMANOVA on the original distances."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from mds_core.analysis import Analysis
from mds_core.errors import InputError
from mds_core.insight.circularity import parting_variables, why_circular
from mds_core.insight.nesting import nested_in
from mds_core.insight.partition import partition
from mds_core.insight.permutations import PERMUTATIONS, SIGNIFICANCE, require_permutations
from mds_core.insight.spread import Spread, spread_test
from mds_core.insight.study import Column, Study, require_testable, sampled, study_of
from mds_core.support.parallel import Progress, silent
from mds_core.support.wording import count, listing


@dataclass(frozen=True, repr=False)
class GroupTest:
    """A PERMANOVA of one column and, for groups, a test of their spread."""

    f: float
    r2: float
    """The column's share of the total sum of squares, net of any covariate."""
    p: float
    dispersion_f: float
    dispersion_p: float
    """NaN for a trend, and for groups that are too small."""
    groups: int
    """0 for a trend."""
    objects: int
    permutations: int
    notes: tuple[str, ...]
    name: str | None
    freedom: tuple[int, int]
    """The degrees of freedom of `f`."""
    dispersion_freedom: tuple[int, int]
    least_p: float
    """The design allows no lower p-value, whatever the data."""
    net_of: str | None
    """The covariate in words: "'depth' as a trend"."""
    shuffling: tuple[str, ...]
    """A phrase for the units, and one for the blocks, where the design has them."""
    nested: tuple[str, ...]
    """Columns that are nested in the groups, but that the design ignores."""
    unanswered: tuple[str, ...]
    """Those of them whose rows have not been declared independent."""
    parted_by: tuple[str, ...]
    """Variables in the distance that each part the groups perfectly."""

    def __repr__(self) -> str:
        tested = "a trend" if self.is_trend else count(self.groups, "group")
        return f"<GroupTest: {tested}, F = {self.f:.2f}, R² = {self.r2:.2f}, p = {self.p:.3g}>"

    @property
    def is_trend(self) -> bool:
        return not self.groups

    @property
    def is_significant(self) -> bool:
        return self.p <= SIGNIFICANCE and not self.is_too_small

    @property
    def is_too_small(self) -> bool:
        """Whether no data could have given a p-value below the usual threshold."""
        return self.least_p > SIGNIFICANCE * (1 - 1e-9) or 1 / (1 + self.permutations) > SIGNIFICANCE

    @property
    def design(self) -> tuple[str, ...]:
        """A phrase for each part of the design."""
        return self.shuffling if self.net_of is None else (f"net of {self.net_of}", *self.shuffling)

    @property
    def title(self) -> str:
        return f"Trend with {self.name}" if self.is_trend else f"Groups by {self.name}"

    @property
    def sentence(self) -> str:
        """The finding in plain words, with all that qualifies it."""
        return " ".join([self._on_position(), *self._on_spread(), *self.caveats()])

    def caveats(self) -> Iterator[str]:
        """The reasons to doubt the p-value."""
        if self.unanswered:
            yield (
                f"Rows that share a value of {listing(self.unanswered[:1])} always share their "
                f"{'value of the trend' if self.is_trend else 'group'}. The test takes them to be independent; if they "
                f"are not, p is too low, and {listing(self.unanswered[:1])} should be the unit that is shuffled."
            )
        elif self.nested:
            yield f"Rows that share a value of {listing(self.nested)} were declared independent."
        if self.parted_by:
            does = "follows the trend" if self.is_trend else "parts the groups"
            subject = (
                f"The variable {listing(self.parted_by)}"
                if len(self.parted_by) == 1
                else f"Each of {listing(self.parted_by, 3)}"
            )
            yield (
                f"{subject} went into the distances and {does} perfectly. If one was made from the other, "
                "the test is circular and shows nothing."
            )

    def _on_position(self) -> str:
        figures = f"(PERMANOVA, {', '.join([f'F = {self.f:.2f}', f'p = {self.p:.3g}', *self.design])})"
        trend = "the given numbers" if self.name is None else f"'{self.name}'"
        subject = f"a trend with {trend}" if self.is_trend else f"a difference between the {self.groups:,} groups"
        accounts = "it accounts" if self.is_trend else "they account"
        share = f"{accounts} for {max(self.r2, 0):.0%} of the variation {figures}."
        if self.is_too_small:
            least = max(self.least_p, 1 / (1 + self.permutations))
            cause = "The study is too small" if least == self.least_p else "There are too few permutations"
            return f"{cause} to show {subject}, since p cannot fall below {least:.2g}; {share}"
        if not self.is_significant:
            return f"The test found no evidence of {subject}: {share}"
        return (
            f"The objects follow {subject}: {share}" if self.is_trend else f"The {self.groups:,} groups differ: {share}"
        )

    def _on_spread(self) -> Iterator[str]:
        if self.is_trend:
            return
        if np.isnan(self.dispersion_p):
            yield "The groups are too small or too even for a test of their spread."
            return
        figures = f"(F = {self.dispersion_f:.2f}, p = {self.dispersion_p:.3g})"
        if self.dispersion_p <= SIGNIFICANCE:
            finding, reading = "Some are more spread out than others", "may lie in spread as well as in position"
        else:
            finding, reading = "No difference in their spread was found", "is most likely one of position"
        yield f"{finding} {figures}, so the difference {reading}." if self.is_significant else f"{finding} {figures}."


def permanova(
    result: Analysis,
    groups: Column,
    permutations: int = PERMUTATIONS,
    seed: int = 0,
    progress: Progress = silent,
    *,
    treat_as: str | None = None,
    unit: Column = None,
    within: Column = None,
    after: Column = None,
    after_as: str | None = None,
    independent: Collection[str] = (),
) -> GroupTest:
    """A test of whether the distances differ between groups, or follow a trend (Anderson 2001).

    Parameters
    ----------
    result
        The analysis whose original distances are tested.
    groups
        A column's name, a Series or mapping (joined by label), or a sequence in the dataset's order.
    permutations, seed
        How many shuffles to make, and their seed.
    progress
        Called with the share done.
    treat_as
        "groups" or "trend". By default, whole numbers that repeat are groups, and other numbers a trend.
    unit
        A column, given as `groups` is. Rows that share a value are shuffled together.
    within
        A column of blocks. Rows, or units, are shuffled only inside their block.
    after, after_as
        A covariate, whose effect is taken out first, and its `treat_as`.
    independent
        Columns that are nested in the groups, but whose rows are known to be independent.
    """
    require_permutations(permutations)
    rng = np.random.default_rng(seed)
    whole = study_of(result, groups, treat_as, unit, within, after, after_as)
    study, parted_by = ready_to_test(result, whole, rng)
    term, distances = study.term, result.space.take(study.rows).matrix(progress)
    found = partition(distances, study, permutations, rng, progress)
    spread = Spread() if term.is_trend else spread_test(distances, term.codes, study.scheme, permutations, rng)
    notes, nested = list(study.notes), nested_in(result, whole)
    if spread.left_out and not np.isnan(spread.p):
        notes.append(f"The test of spread leaves out {count(spread.left_out, 'group')} with a single member.")
    return GroupTest(
        f=found.f,
        r2=found.r2,
        p=found.p,
        dispersion_f=spread.f,
        dispersion_p=spread.p,
        groups=0 if term.is_trend else term.width + 1,
        objects=len(study.rows),
        permutations=permutations,
        notes=tuple(notes),
        name=term.name,
        freedom=found.freedom,
        dispersion_freedom=spread.freedom,
        least_p=found.least_p,
        net_of=study.covariate.in_words if study.covariate else None,
        shuffling=tuple(_shuffling(study)),
        nested=nested,
        unanswered=tuple(name for name in nested if name not in independent),
        parted_by=parted_by,
    )


def ready_to_test(result: Analysis, study: Study, rng: np.random.Generator) -> tuple[Study, tuple[str, ...]]:
    """The study or a sample of it, and the variables that part its groups. A circular or void test is refused."""
    if reason := why_circular(result, study.term.name):
        raise InputError(reason)
    require_testable(study)
    sample = sampled(study, result.space.exact_limit, rng)
    return sample, parting_variables(result, sample.term, sample.rows)


def _shuffling(study: Study) -> Iterator[str]:
    if study.unit:
        yield f"shuffling {study.unit.width + 1:,} whole units of {study.unit.quoted}"
    if study.block:
        yield f"shuffling within {study.block.quoted}"
