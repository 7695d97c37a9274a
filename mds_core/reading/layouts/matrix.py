"""From a square array to a valid matrix: whether it is one, which kind, and which cells count."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mds_core.data.dataset import Dataset, Source
from mds_core.data.read_options import Kind, ReadOptions, Triangle
from mds_core.errors import Answer, InputError, Question
from mds_core.reading import sizes
from mds_core.reading.layouts import mirror
from mds_core.reading.names import Match, made_unique
from mds_core.support.arrays import Floats
from mds_core.support.lazy import lazy
from mds_core.support.wording import count

AS_TABLE = Answer("It is a table, not a matrix", {"kind": "table", "value_column": None})
NOISE = 1e-7
"""Computed distances miss zero by up to the square root of the rounding error, relative to the largest."""


@dataclass(frozen=True, eq=False)
class Square:
    """Values with the same objects down and across, as they were given."""

    values: Floats
    labels: "pd.Index[Any]"
    named_kind: Kind | None = None
    """What the format, a header or a title says that the values are."""
    notes: Sequence[str] = ()
    layout: str = "matrix"

    @lazy
    def survey(self) -> mirror.Survey:
        return mirror.survey(self.values)

    def pair(self, i: int, j: int) -> str:
        return f"'{self.labels[i]}' to '{self.labels[j]}' is {self.values[i, j]:.10g}"


def placed(values: Floats, match: Match) -> Floats:
    """The values with a row and a column for each object, in the same order."""
    n = len(match.labels)
    if values.shape == (n, n) and np.array_equal(match.rows, match.columns):
        return values
    square = np.full((n, n), np.nan)
    square[np.ix_(match.rows, match.columns)] = values
    return square


def looks_like_matrix(square: Square) -> bool:
    """Evidence in the numbers alone: a triangle, or symmetry with a constant diagonal."""
    values, diagonal = square.values, square.values.diagonal()
    if len(values) < 3:
        return bool(len(values) == 2 and not diagonal.any() and values[0, 1] == values[1, 0] > 0)
    if not has_constant_diagonal(values):
        return is_blank_triangle(values)
    if square.survey.symmetric:
        return square.survey.highest > square.survey.lowest or bool(np.isnan(diagonal).all())
    # A sparse table may look like either by chance, so a good share of the pairs must bear it out.
    pairs = len(values) * (len(values) - 1) / 2
    if mirror.only_triangle(values):
        return bool(np.count_nonzero((values > 0) | (values < 0)) - (np.abs(diagonal) > 0).sum() > 0.7 * pairs)
    found = mirror.differences(values, square.survey.scale)
    return found.compared - found.serious > max(found.compared / 2, pairs / 4)


def has_constant_diagonal(values: Floats) -> bool:
    known = values.diagonal()[~np.isnan(values.diagonal())]
    scale = np.fmax.reduce(np.abs(values[0]))
    return len(known) == 0 or (len(known) > len(values) / 2 and bool(known.max() <= known.min() + NOISE * scale))


def is_blank_triangle(values: Floats) -> bool:
    if not (np.isnan(values[0, 1:]).all() or np.isnan(values[1:, 0]).all()):
        return False
    known = ~np.isnan(values)
    fewer, more = sorted([np.tril(known, -1).sum(), np.triu(known, 1).sum()])
    return bool(fewer == 0 and more > 0.35 * len(values) * (len(values) - 1))


def diagonal_is_largest(values: Floats) -> bool:
    """As in correlations and confusions, where it tops most rows, or in covariances, which it bounds."""
    diagonal = values.diagonal()
    if (
        np.mean(diagonal >= np.fmax.reduce(values, axis=1)) >= 0.75
        and np.mean(diagonal >= np.fmax.reduce(values)) > 0.5
    ):
        return True
    spread = np.sqrt(np.abs(diagonal[:500]))
    return bool((diagonal > 0).all()) and not (np.abs(values[:500, :500]) > 1.001 * np.outer(spread, spread)).any()


def matrix_dataset(square: Square, options: ReadOptions) -> Dataset:
    n, notes = len(square.values), list(square.notes)
    sizes.check_enough(n)
    sizes.check_matrix(n)
    if np.isinf(square.survey.scale):
        raise InputError(f"{square.pair(*np.argwhere(np.isinf(square.values))[0])}. Leave an unknown pair blank.")
    kind = options.kind or _evident_kind(square)
    values, triangle = _symmetric(square, kind, options.triangle, notes)
    missing = (int(np.isnan(values).sum() - np.isnan(values.diagonal()).sum()) // 2) if square.survey.has_gaps else 0
    if missing == n * (n - 1) // 2:
        where = f"The {triangle} triangle" if triangle in ("lower", "upper") else "The matrix"
        raise InputError(f"{where} holds no values off the diagonal.")
    if kind is None:
        raise _near_or_far(replace(square, values=values))
    settle = _as_dissimilarities if kind == "dissimilarity" else _as_similarities
    values = settle(square, values, notes)
    labels = made_unique(square.labels, "labels", notes)
    layout = f"{triangle} triangle" if square.layout == "matrix" and triangle in ("lower", "upper") else square.layout
    summary = f"{count(n, 'object')}, {kind.replace('ty', 'ties')} from {'an' if layout[0] == 'u' else 'a'} {layout}"
    if missing:
        summary += f"; {missing:,} of {count(n * (n - 1) // 2, 'pair')} missing"
    return Dataset(
        kind,
        pd.DataFrame(values, index=labels, columns=labels.set_names([None] * labels.nlevels), copy=False),
        has_every_pair=not square.survey.has_gaps,
        notes=tuple(notes),
        source=Source(summary=summary, options=replace(options, kind=kind, triangle=triangle)),
    )


def _has_zero_diagonal(square: Square) -> bool:
    return bool(np.fmax.reduce(np.abs(square.values.diagonal())) <= NOISE * square.survey.scale)


def _evident_kind(square: Square) -> Kind | None:
    if np.isnan(square.values.diagonal()).all():
        return square.named_kind
    if _has_zero_diagonal(square):
        # Co-occurrences and correlations are often saved with the diagonal zeroed.
        return None if square.named_kind == "similarity" else "dissimilarity"
    return "similarity" if diagonal_is_largest(square.values) else square.named_kind


def _symmetric(
    square: Square, kind: Kind | None, chosen: Triangle | None, notes: list[str]
) -> tuple[Floats, Triangle | None]:
    if square.survey.symmetric:
        return square.values, chosen
    only = mirror.only_triangle(square.values)
    if only:
        triangle: Triangle = chosen if chosen in ("lower", "upper") else only
        return mirror.mirrored(square.values, triangle), triangle
    found = mirror.differences(square.values, square.survey.scale)
    examples = "; ".join(f"{square.pair(i, j)} but {square.pair(j, i)}" for i, j in found.worst)
    # In a confusion matrix, unequal mirror cells are the rule and no mistake.
    confusions = (
        kind == "similarity"
        and not has_constant_diagonal(square.values)
        and found.serious >= max(2, found.compared / 2)
    )
    if found.serious and not (chosen or confusions):
        raise Question(
            f"The two directions disagree for {count(found.serious, 'pair')}: {examples}. "
            "Correct the cells, or choose which triangle to use.",
            [
                Answer("Use the lower triangle", {"triangle": "lower"}),
                Answer("Use the upper triangle", {"triangle": "upper"}),
                Answer("Average the two", {"triangle": "mean"}),
                AS_TABLE,
            ],
        )
    triangle = chosen or "mean"
    if found.beyond_rounding:
        done = "They were averaged" if triangle == "mean" else f"The {triangle} triangle was used"
        i, j = found.worst[0]
        notes.append(
            f"The two directions differ for {count(found.beyond_rounding, 'pair')} "
            f"({square.pair(i, j)} but {square.pair(j, i)}). {done}."
        )
    return mirror.mirrored(square.values, triangle), triangle


def _near_or_far(square: Square) -> Question:
    pairs = _with_diagonal(square.values, np.nan)
    (a, b), (c, d) = (divmod(int(find(pairs)), len(pairs)) for find in (np.nanargmin, np.nanargmax))
    if_far = f"'{square.labels[a]}' and '{square.labels[b]}' ({pairs[a, b]:.6g})"
    if_near = f"'{square.labels[c]}' and '{square.labels[d]}' ({pairs[c, d]:.6g})"
    return Question(
        f"Does a large value mean far or near? As dissimilarities (distances), the closest pair is {if_far}. "
        f"As similarities, it is {if_near}.",
        [
            Answer(f"Large means far: {if_far} are closest", {"kind": "dissimilarity"}),
            Answer(f"Large means near: {if_near} are closest", {"kind": "similarity"}),
            AS_TABLE,
        ],
    )


def _as_dissimilarities(given: Square, values: Floats, notes: list[str]) -> Floats:
    if not _has_zero_diagonal(given) and not np.isnan(values.diagonal()).all():
        i = int(np.nanargmax(np.abs(values.diagonal())))
        notes.append(f"The diagonal was set to zero ({given.pair(i, i)} in the data).")
    if values.diagonal().any():
        values = _with_diagonal(values, 0)
    if given.survey.lowest >= 0:
        return values
    i, j = divmod(int(np.nanargmin(values)), len(values))
    if values[i, j] < -NOISE * given.survey.scale:
        raise Question(
            f"{replace(given, values=values).pair(i, j)}, but a dissimilarity cannot be negative. Leave an unknown "
            "pair blank, or read the values as similarities if large means near.",
            [Answer("They are similarities", {"kind": "similarity"}), AS_TABLE],
        )
    return np.maximum(values, 0)


def _as_similarities(given: Square, values: Floats, notes: list[str]) -> Floats:
    blank = np.isnan(values.diagonal())
    if blank.all():
        return values
    if _has_zero_diagonal(given) and given.survey.highest > 0:
        notes.append("The zeros on the diagonal were taken as blank, since no object is least similar to itself.")
        return _with_diagonal(values, np.nan)
    if not blank.any():
        return values
    if has_constant_diagonal(values):
        return _with_diagonal(values, np.nanmax(values.diagonal()))
    notes.append("The diagonal was not used, since part of it is blank.")
    return _with_diagonal(values, np.nan)


def _with_diagonal(values: Floats, value: float) -> Floats:
    result = values.copy()
    np.fill_diagonal(result, value)
    return result
