"""Columns with other values than the file's: scores for words, reversed scales, and numbers as categories."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from mds_core.data.dataset import Dataset
from mds_core.data.levels import Levels, is_text
from mds_core.data.scales import is_no_answer, suggested_scores
from mds_core.data.shape import Inapplicable, Scores, Shape, no_column
from mds_core.data.shaping_facts import ColumnsRecoded
from mds_core.errors import InputError
from mds_core.support.wording import count, listing


def recoded(as_read: Dataset, shape: Shape) -> Dataset:
    """Raises `Inapplicable` for a column that is absent or of the wrong type."""
    if not (shape.scores or shape.reversed or shape.categories):
        return as_read
    _check(as_read, shape)
    facts = [
        ColumnsRecoded(len(columns), how)
        for how in ("scores", "reversed", "categories")
        if (columns := getattr(shape, how))
    ]
    notes = list(_on_scores(shape))
    frame = recoded_like(as_read, shape, as_read.frame)
    content = "measurements" if shape.reversed and as_read.content != "vectors" else as_read.content
    return replace(
        as_read, frame=frame, content=content, facts=(*as_read.facts, *facts), notes=(*as_read.notes, *notes)
    )


def span_of(scores: Scores) -> str:
    ends = sorted(((answer, score) for answer, score in scores if score is not None), key=lambda pair: pair[1])
    return " to ".join(f"'{answer}' = {score:g}" for answer, score in ends[:: len(ends) - 1 or 1])


def _on_scores(shape: Shape) -> Iterator[str]:
    if not shape.scores:
        return
    span = span_of(shape.scores[0][1])
    yield f"Answers in words were scored in {count(len(shape.scores), 'column')}{span and f', such as {span}'}."
    alike = (
        f"'{one}' and '{other}'"
        for scores in dict.fromkeys(scores for _, scores in shape.scores)
        for (one, score), (other, its) in pairwise(scores)
        if score == its and score is not None
    )
    if pairs := list(dict.fromkeys(alike))[:5]:
        yield f"Scored alike: {'; '.join(pairs)}."
    unscored = [answer for _, scores in shape.scores for answer, score in scores if score is None]
    if others := [answer for answer in dict.fromkeys(unscored) if not is_no_answer(answer)]:
        yield f"Answers with no score became gaps: {listing(others)}."


def read_like(as_read: Dataset, frame: pd.DataFrame) -> pd.DataFrame:
    """New rows, with the gaps and the indicators that the reader gave the old ones."""
    coded = [name for name in as_read.gap_codes if name in frame.columns]
    frame = frame.assign(**{name: frame[name].mask(frame[name].isin(as_read.gap_codes[name])) for name in coded})
    ticks = [each.indicators(frame[name]) for name, each in as_read.multiple_responses.items() if name in frame.columns]
    made = [name for each in ticks for name in each.columns]
    return pd.concat([frame.drop(columns=made, errors="ignore"), *ticks], axis=1)


def recoded_like(as_read: Dataset, shape: Shape, frame: pd.DataFrame) -> pd.DataFrame:
    """Any rows with the columns of `as_read`, such as new ones to place, on the scales that `shape` gives them."""
    changed: dict[str, Any] = {}
    for name, scores in shape.scores:
        if name in frame.columns and is_text(frame[name]):
            changed[name] = _scored(frame[name], scores)
    for name, (low, high) in _ends(as_read, shape).items():
        if name in frame.columns and not is_text(column := changed.get(name, frame[name])):
            changed[name] = low + high - column
    for name in shape.categories:
        if name in frame.columns:
            levels = Levels.of(changed.get(name, frame[name]))
            changed[name] = levels.labels.array.take(levels.codes, allow_fill=True)
    if not changed:
        return frame
    kept = frame.drop(columns=list(changed))
    return pd.concat([kept, pd.DataFrame(changed, index=frame.index)], axis=1)[frame.columns]


def default_scores(as_read: Dataset) -> dict[str, Scores]:
    """For the variables that are answers on a scale."""
    if as_read.kind != "table":
        return {}
    text = as_read.frame.select_dtypes(exclude=["number", "datetime"])
    return suggested_scores(text[[name for name in text.columns if as_read.role(name) == "variable"]])


def _usual_scale(numbers: pd.DataFrame) -> tuple[float, float]:
    """The lowest and the highest value that most columns have."""
    lows, highs = numbers.min().mode(), numbers.max().mode()
    return float(lows.min()), float(highs.max())


def _scored(column: "pd.Series[Any]", scores: Scores) -> "pd.Series[float]":
    levels, table = Levels.of(column), dict(scores)
    if unscored := [answer for answer in levels.values if answer not in table]:
        raise InputError(_no_score(str(column.name), unscored))
    numbers = np.array([*(table[answer] for answer in levels.values), None], dtype=float)
    return pd.Series(numbers[levels.codes], index=column.index)


def _no_score(name: str, answers: Collection[str]) -> str:
    return f"'{name}' has no score for {listing(answers)}. Give each answer a number, or None to make it a gap."


def _ends(as_read: Dataset, shape: Shape) -> Mapping[str, tuple[float, float]]:
    """Of each reversed scale. Nobody may have used an end of it, so a column takes the ends of those like it."""
    scores, ends = dict(shape.scores), {}
    usual = None
    for name in shape.reversed:
        if name in scores:
            numbers = [score for _, score in scores[name] if score is not None] or [0]
            ends[name] = min(numbers), max(numbers)
            continue
        usual = usual or _usual_scale(as_read.frame.select_dtypes("number").drop(columns=list(as_read.indicators)))
        low, high = float(as_read.frame[name].min()), float(as_read.frame[name].max())
        is_usual = usual[0] <= low and high <= usual[1] and 3 * (high - low) >= usual[1] - usual[0]
        ends[name] = usual if is_usual else (low, high)
    return ends


def _check(as_read: Dataset, shape: Shape) -> None:
    frame = as_read.frame if as_read.kind == "table" else pd.DataFrame()
    scored = dict(shape.scores)

    def refusal(names: list[str], needed: str) -> str:
        absent = [name for name in names if name not in frame.columns]
        return no_column(absent, frame.columns) if absent else f"{listing(names)} must hold {needed}."

    if wrong := [name for name in scored if name not in frame.columns or not is_text(frame[name])]:
        others = {name: scores for name, scores in scored.items() if name not in wrong}
        raise Inapplicable(refusal(wrong, "words to be scored"), f"the scores of {listing(wrong)}", scores=others)
    lacking = {name: sorted(set(frame[name].dropna().unique()) - dict(scored[name]).keys()) for name in scored}
    if wrong := [name for name in scored if lacking[name]]:
        # A new answer shifts the others, in every column that shares the scale.
        stale, fresh = {scored[name] for name in wrong}, default_scores(as_read)
        mended = {name: fresh.get(name) if scores in stale else scores for name, scores in scored.items()}
        mended = {name: scores for name, scores in mended.items() if scores}
        raise Inapplicable(
            _no_score(wrong[0], lacking[wrong[0]]), f"the earlier scores of {listing(wrong)}", scores=mended
        )
    numeric = {*frame.select_dtypes("number").columns, *scored}
    for choice, phrase, needed in (
        ("reversed", "the reversal of {}", "numbers or scores to be reversed"),
        ("categories", "{} as categories", "numbers to be treated as categories"),
    ):
        if wrong := [name for name in getattr(shape, choice) if name not in numeric]:
            rest = [name for name in getattr(shape, choice) if name in numeric]
            raise Inapplicable(refusal(wrong, needed), phrase.format(listing(wrong)), **{choice: rest})
