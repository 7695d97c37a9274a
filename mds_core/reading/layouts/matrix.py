"""From a square array to a valid matrix: whether it is one, which kind, and which cells count."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mds_core.data.dataset import Dataset, Source
from mds_core.data.judgements import Judgements
from mds_core.data.read_options import Filling, Kind, ReadOptions, Triangle
from mds_core.data.reading_facts import MatrixSymmetrized, NegativesReplaced
from mds_core.errors import Answer, InputError, Question
from mds_core.reading import sizes
from mds_core.reading.layouts import mirror
from mds_core.reading.names import Match, made_unique
from mds_core.reading.notes import Note, Notes, with_notes
from mds_core.reading.vocabulary import NamedKind
from mds_core.support.arrays import Floats
from mds_core.support.lazy import lazy
from mds_core.support.wording import count

AS_TABLE = Answer(
    "It is a table, not a matrix",
    {"kind": "table", **dict.fromkeys(["value_column", "triangle", "negatives", "diagonal"])},
)
NOISE = 1e-7
"""Computed distances miss zero by up to the square root of the rounding error, relative to the largest."""
SIZES = (1e-50, 1e50)
"""Of the largest value. Beyond these, the sums of squares in a fit underflow or overflow."""


@dataclass(frozen=True, eq=False)
class Square:
    """Values with the same objects down and across, as they were given."""

    values: Floats
    labels: "pd.Index[Any]"
    named_kind: NamedKind | None = None
    """What the format, a header or a title says that the values are."""
    notes: Sequence[Note] = ()
    layout: str = "matrix"
    judgements: Judgements | None = None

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
    _check_size(square)
    assert options.kind != "sorting"
    kind = options.kind or _evident_kind(square)
    values, triangle = _symmetric(square, kind, options.triangle, notes)
    missing = (int(np.isnan(values).sum() - np.isnan(values.diagonal()).sum()) // 2) if square.survey.has_gaps else 0
    if missing == n * (n - 1) // 2:
        where = f"The {triangle} triangle" if triangle in ("lower", "upper") else "The matrix"
        raise InputError(f"{where} holds no values off the diagonal.")
    if kind is None:
        raise _near_or_far(replace(square, values=values))
    if kind == "similarity":
        values = _as_similarities(square, values, notes)
    else:
        values = _without_negatives(square, _with_zero_diagonal(square, values, notes), options.negatives, notes)
        missing = int(np.isnan(values).sum()) // 2 if options.negatives == "gap" else missing
    labels = made_unique(square.labels, "labels", notes)
    layout = f"{triangle} triangle" if square.layout == "matrix" and triangle in ("lower", "upper") else square.layout
    summary = f"{count(n, 'object')}, {kind.replace('ty', 'ties')} from {'an' if layout[0] == 'u' else 'a'} {layout}"
    if missing:
        summary += f"; {missing:,} of {count(n * (n - 1) // 2, 'pair')} missing"
    negatives = options.negatives if kind == "dissimilarity" else None
    chosen = replace(
        options, kind=kind, triangle=triangle, negatives=negatives, transpose=None, blanks=None, level=None
    )
    dataset = Dataset(
        kind,
        pd.DataFrame(values, index=labels, columns=labels.set_names([None] * labels.nlevels), copy=False),
        has_every_pair=not square.survey.has_gaps and not missing,
        source=Source(summary=summary, options=chosen),
        judgements=square.judgements and _in_step(square.judgements, values, negatives),
    )
    return with_notes(dataset, notes)


def _check_size(square: Square) -> None:
    scale = square.survey.scale
    if scale > SIZES[1] or 0 < scale < SIZES[0]:
        largest = square.pair(*np.argwhere(np.abs(square.values) == scale)[0])
        advice = "Leave an unknown pair blank" if scale > 1 else "Give the values in a smaller unit"
        raise InputError(f"{largest}, which is too {'large' if scale > 1 else 'small'} to compute with. {advice}.")


def _in_step(judgements: Judgements, values: Floats, negatives: Filling | None) -> Judgements:
    """Such that they pool into these values."""
    rows = judgements.values
    if negatives:
        is_negative = judgements.pooled()[rows["first"], rows["second"]] < 0
        rows = rows[~is_negative] if negatives == "gap" else rows.assign(value=rows["value"].mask(is_negative, 0))
    return replace(judgements, values=rows, diagonal=values.diagonal().copy())


def _has_zero_diagonal(square: Square) -> bool:
    return bool(np.fmax.reduce(np.abs(square.values.diagonal())) <= NOISE * square.survey.scale)


def _evident_kind(square: Square) -> Kind | None:
    named = None if square.named_kind == "either" else square.named_kind
    if np.isnan(square.values.diagonal()).all():
        return named
    if _has_zero_diagonal(square):
        # Co-occurrences and correlations are often saved with the diagonal zeroed.
        is_sure = named == "dissimilarity" or (square.named_kind is None and not _could_be_ties(square.values))
        return "dissimilarity" if is_sure else None
    return "similarity" if diagonal_is_largest(square.values) else named


def _could_be_ties(values: Floats) -> bool:
    """As in a network's counts: most pairs differ by direction, or many are zero between objects that are no twins."""
    top = values[:200, :200]
    if not mirror.only_triangle(top):
        found = mirror.differences(top, float(np.fmax.reduce(np.abs(top), axis=None)))
        if found.serious > max(2, found.compared / 2):
            return True
    top = np.fmax(top, top.T)
    rows, columns = np.nonzero(np.triu(top == 0, 1))
    if len(rows) < max(3, 0.05 * len(top) * (len(top) - 1)):
        return False
    rows, columns = rows[:: 1 + len(rows) // 200], columns[:: 1 + len(rows) // 200]
    return bool(np.mean(np.fmax.reduce(np.abs(top[rows] - top[columns]), axis=1) > 0.2 * np.nanmax(top)) > 0.5)


def _symmetric(
    square: Square, kind: Kind | None, chosen: Triangle | None, notes: Notes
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
        notes.append(MatrixSymmetrized(found.beyond_rounding, triangle))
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


def _with_zero_diagonal(square: Square, values: Floats, notes: Notes) -> Floats:
    if not _has_zero_diagonal(square) and not np.isnan(values.diagonal()).all():
        i = int(np.nanargmax(np.abs(values.diagonal())))
        notes.append(f"The diagonal was set to zero ({square.pair(i, i)} in the data).")
    return _with_diagonal(values, 0) if values.diagonal().any() else values


def _without_negatives(square: Square, values: Floats, chosen: Filling | None, notes: Notes) -> Floats:
    if square.survey.lowest >= 0:
        return values
    is_negative = values < -NOISE * square.survey.scale
    if not (pairs := int(is_negative.sum()) // 2):
        return np.maximum(values, 0)
    lowest = replace(square, values=values).pair(*divmod(int(np.nanargmin(values)), len(values)))
    if chosen is None:
        answers = [
            Answer("Below zero means identical, as in an estimate", {"negatives": "zero"}),
            Answer("Below zero marks an unknown pair", {"negatives": "gap"}),
        ]
        is_mark = bool((values[is_negative] == np.round(np.nanmin(values))).all())
        raise Question(
            f"{lowest}, but a dissimilarity cannot be negative. What does such a value mean?",
            [*answers[:: -1 if is_mark else 1], Answer("They are similarities", {"kind": "similarity"}), AS_TABLE],
        )
    notes.append(f"Negative values ({count(pairs, 'pair')}; {lowest}) became {'zero' if chosen == 'zero' else 'gaps'}.")
    notes.append(NegativesReplaced(pairs, chosen))
    return np.where(is_negative, 0 if chosen == "zero" else np.nan, np.maximum(values, 0))


def _as_similarities(square: Square, values: Floats, notes: Notes) -> Floats:
    blank = np.isnan(values.diagonal())
    if blank.all():
        return values
    if _has_zero_diagonal(square) and square.survey.highest > 0:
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
