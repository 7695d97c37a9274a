"""From a square array to a valid matrix: which cells count, and what is asked about."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mds_core.data.dataset import Dataset, Source
from mds_core.data.judgements import Judgements
from mds_core.data.read_options import Filling, Kind, ReadOptions, Triangle
from mds_core.data.reading_facts import MatrixSymmetrized, NegativesReplaced
from mds_core.errors import Answer, InputError, Question
from mds_core.reading import sizes
from mds_core.reading.layouts import mirror
from mds_core.reading.layouts.evidence import NOISE, Square, evident_kind, has_constant_diagonal, has_zero_diagonal
from mds_core.reading.names import made_unique
from mds_core.reading.notes import Notes, with_notes
from mds_core.support.arrays import Floats
from mds_core.support.wording import count

AS_TABLE = Answer(
    "It is a table, not a matrix",
    {"kind": "table", **dict.fromkeys(["value_column", "triangle", "negatives", "diagonal"])},
)
SIZES = (1e-50, 1e50)
"""Of the largest value. Beyond these, the sums of squares in a fit underflow or overflow."""


def matrix_dataset(square: Square, options: ReadOptions) -> Dataset:
    n, notes = len(square.values), list(square.notes)
    sizes.check_enough(n)
    sizes.check_matrix(n)
    _check_size(square)
    assert options.kind != "sorting"
    kind = options.kind or evident_kind(square)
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
    if not has_zero_diagonal(square) and not np.isnan(values.diagonal()).all():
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
    if has_zero_diagonal(square) and square.survey.highest > 0:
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
