"""Do groups differ? PERMANOVA (Anderson 2001) and a test of spread (Anderson 2006), on the original distances."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mds_core.analysis import Analysis
from mds_core.data.labels import join_by_label
from mds_core.errors import InputError
from mds_core.insight.clusters import CLUSTER_NAME
from mds_core.support.arrays import Floats, Indices
from mds_core.support.parallel import Progress, on_every_core, silent, spans
from mds_core.support.wording import count, listing

MOST_OBJECTS, SAMPLED_OBJECTS = 5000, 3000
MAX_PERMUTATIONS = 99_999
SIGNIFICANCE = 0.05
# This many permutations share one pass over the distances.
BATCH = 256


@dataclass(frozen=True)
class GroupTest:
    f: float
    r2: float
    p: float
    dispersion_f: float
    dispersion_p: float
    groups: int
    objects: int
    permutations: int
    notes: tuple[str, ...] = ()

    @property
    def sentence(self) -> str:
        differ, spread_differs = self.p <= SIGNIFICANCE, self.dispersion_p <= SIGNIFICANCE
        opening = (
            f"The {self.groups} groups differ"
            if differ
            else f"The {self.groups} groups differ no more than chance would make them"
        )
        location = (
            f"{opening}: they account for {self.r2:.0%} of the variation (PERMANOVA, F = {self.f:.2f}, "
            f"p = {self.p:.3g})."
        )
        if np.isnan(self.dispersion_p):
            return f"{location} The groups are too small or too even for a test of their spread."
        figures = f"(F = {self.dispersion_f:.2f}, p = {self.dispersion_p:.3g})"
        if spread_differs:
            caution = ", so the difference may lie in spread as well as in position" if differ else ""
            return f"{location} Some are more spread out than others {figures}{caution}."
        reading = ", so the difference is most likely one of position" if differ else ""
        return f"{location} No difference in their spread was found {figures}{reading}."


def permanova(
    result: Analysis, groups: Any, permutations: int = 999, seed: int = 0, progress: Progress = silent
) -> GroupTest:
    """`groups` is a column's name, a Series or mapping (joined by label), or a sequence in the dataset's order."""
    if not 1 <= permutations <= MAX_PERMUTATIONS:
        raise InputError(f"permutations must be from 1 to {MAX_PERMUTATIONS:,}, not {permutations}.")
    column, notes = _by_label(result, groups)
    if reason := why_circular(result, column.name):
        raise InputError(reason)
    rows = np.flatnonzero(column.notna())
    if len(rows) < len(column):
        notes.append(
            f"{count(len(column) - len(rows), 'object')} with no group left out: "
            f"{listing(column.index[column.isna()])}."
        )
    rng = np.random.default_rng(seed)
    if len(rows) > min(MOST_OBJECTS, result.space.exact_limit):
        rows = np.sort(rng.choice(rows, min(SAMPLED_OBJECTS, result.space.exact_limit), replace=False))
        notes.append(f"The tests use a random sample of {len(rows):,} objects.")
    codes = pd.factorize(column.iloc[rows])[0]
    sizes = np.bincount(codes)
    if not 2 <= len(sizes) < len(rows):
        raise InputError(
            f"A test needs two groups or more, and some with several members, but {count(len(rows), 'object')} "
            f"fall into {count(len(sizes), 'group')}. Choose another column."
        )
    distances = result.space.take(rows).matrix(progress)
    to_own_group, total = _sums_of_squares(distances, codes)
    if np.isnan(total):
        raise InputError(
            "A test of groups needs every pair's distance, and some are missing. Fill the gaps, "
            "or leave those rows out."
        )
    if not total:
        raise InputError("The objects in these groups are all identical, so there is nothing to test.")

    # The distance to a group's centroid follows from the distances alone, as in vegan's betadisper.
    within_each = np.bincount(codes, to_own_group) / (2 * sizes)
    spread = np.sqrt(np.maximum((to_own_group - within_each[codes]) / sizes[codes], 0))
    residuals = spread - (np.bincount(codes, spread) / sizes)[codes]
    within, freedom = float(within_each.sum()), (len(rows) - len(sizes)) / (len(sizes) - 1)

    shuffled_within, shuffled_between = _shuffled(distances, codes, residuals, permutations, rng, progress)
    dispersion_f = dispersion_p = np.nan
    if (unexplained := float(residuals @ residuals)) > 1e-14 * total:
        dispersion_f = float(((spread - residuals - spread.mean()) ** 2).sum()) / unexplained * freedom
        reached = shuffled_between * freedom >= dispersion_f * (1 - 1e-9) * (unexplained - shuffled_between)
        dispersion_p = (1 + int(reached.sum())) / (1 + permutations)
    return GroupTest(
        f=(total - within) / within * freedom if within else np.inf,
        r2=1 - within / total,
        p=(1 + int((shuffled_within <= within + 1e-10 * total).sum())) / (1 + permutations),
        dispersion_f=dispersion_f,
        dispersion_p=dispersion_p,
        groups=len(sizes),
        objects=len(rows),
        permutations=permutations,
        notes=tuple(notes),
    )


def why_circular(result: Analysis, name: object) -> str | None:
    """The reason why these groups cannot be tested, if they were made from the distances or went into them."""
    if name == CLUSTER_NAME:
        return "Clusters are made from these very distances, so they would always seem to differ. No test is offered."
    table = result.space.table
    if table and name in table.columns:
        return (
            f"'{name}' went into the distances, so its groups are bound to differ. "
            "To test it, make it an annotation instead of a variable."
        )
    return None


def _by_label(result: Analysis, groups: Any) -> tuple["pd.Series[Any]", list[str]]:
    if isinstance(groups, str):
        return result.column(groups), []
    if not isinstance(groups, pd.Series | Mapping):
        labels = result.dataset.labels if len(groups) == len(result.dataset.labels) else result.labels
        if len(groups) != len(labels):
            raise InputError(f"There are {len(labels):,} objects but {len(groups):,} group labels. Give one for each.")
        return pd.Series(list(groups), index=labels).reindex(result.labels), []
    series = pd.Series(groups)
    joined, notes = join_by_label(result.labels, series.to_frame(), "the groups")
    return pd.Series(joined.iloc[:, 0], name=series.name), list(notes)


def _sums_of_squares(distances: Floats, codes: Indices) -> tuple[Floats, float]:
    """Each object's squared distances summed over its own group, and the total sum of squares."""

    def sums(rows: slice) -> Floats:
        squares = np.square(distances[rows])
        return np.array([squares.sum(axis=1, where=codes[rows, None] == codes), squares.sum(axis=1)])

    own, everyone = np.hstack(on_every_core(sums, spans(len(codes), 64)))
    return own, float(everyone.sum()) / (2 * len(codes))


def _shuffled(
    distances: Floats,
    codes: Indices,
    residuals: Floats,
    permutations: int,
    rng: np.random.Generator,
    progress: Progress,
) -> tuple[Floats, Floats]:
    """For each shuffle of the groups: the distances' sum of squares within groups, and the residuals' between them."""
    from mds_core.insight.shuffles import sum_within  # Only a test pays for importing numba.

    sizes, batches = np.bincount(codes), spans(permutations, BATCH)

    def run(job: tuple[slice, np.random.Generator]) -> Floats:
        batch, generator = job
        progress(batch.start / permutations, "Shuffling the groups")
        shuffles = generator.permuted(np.tile(codes, (batch.stop - batch.start, 1)), axis=1)
        between = [(np.bincount(shuffle, residuals) ** 2 / sizes).sum() for shuffle in shuffles]
        return np.array([sum_within(distances, shuffles, sizes), between])

    within, between = np.hstack(on_every_core(run, zip(batches, rng.spawn(len(batches)), strict=True)))
    return within, between
