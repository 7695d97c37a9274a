"""Ordered scores for answers in words, such as "Strongly agree"."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import Any

import pandas as pd

from mds_core.data.levels import GLANCE
from mds_core.data.shape import Scores

MOST_ANSWERS = 15

_POLES = (
    ("disagree", "agree"),
    ("dissatisfied", "satisfied"),
    ("unsatisfied", "satisfied"),
    ("unlikely", "likely"),
    ("unimportant", "important"),
    ("inaccurate", "accurate"),
    ("dislike", "like"),
    ("disapprove", "approve"),
    ("oppose", "support"),
    ("oppose", "favor"),
    ("unfavorable", "favorable"),
    ("unfavorably", "favorably"),
    ("uncomfortable", "comfortable"),
    ("unhappy", "happy"),
    ("difficult", "easy"),
    ("negative", "positive"),
    ("worse", "better"),
)
# Each of these runs from low to high. Words that share a step stand between slashes.
_STRENGTHS = (
    "slightly/a little/mildly, somewhat/tend to/rather/fairly/partly/partially, moderately, mostly/quite, , "
    "very/strongly/much/a lot, very much/very strongly, extremely/completely/totally/entirely/definitely"
)
_DEGREES = (
    "not at all, not, not very/not so/not too, slightly/a little, somewhat, moderately/fairly, quite, , very, extremely"
)
_QUALITIES = "important, likely, satisfied, useful, interested, familiar, confident, concerned, effective, helpful"
_LADDERS = (
    "never, almost never/hardly ever/very rarely, rarely/seldom, occasionally, sometimes, about half the time, "
    "fairly often, often/frequently, usually/most of the time, very often/very frequently, almost always, "
    "always/all the time/all of the time",
    "never, yearly/once a year, a few times a year, less than once a month, monthly/once a month, "
    "a few times a month/several times a month, weekly/once a week, a few times a week/several times a week, "
    "daily/every day/once a day, several times a day",
    "not at all, several days, more than half the days, nearly every day",
    "terrible, very poor/very bad, poor/bad, below average, fair, average/ok/okay/neutral/acceptable/satisfactory, "
    "above average, good, very good, excellent, outstanding",
    "not at all/none at all, very little/not much, a little/slightly/a little bit, somewhat/some, "
    "moderately/a moderate amount, quite a bit, a lot/much/very, very much/a great deal, extremely",
    "none, very low, low, medium/moderate, high, very high",
    "none, mild, moderate, severe, very severe",
    "definitely not, probably not, might or might not/maybe, probably/probably yes, definitely/definitely yes",
    "not like me at all/not at all like me, not like me, a little like me, somewhat like me, like me, "
    "very much like me",
)
_MIDDLES = ("neutral", "neither", "undecided", "no change", "about the same", "indifferent")
_NO_ANSWER = re.compile(
    r"(i )?(don'?t|do not) know|dk|not sure|unsure|no opinion|no answer|n ?/? ?a|not applicable|does not apply|refused|"
    r"can'?t (say|choose)|(i )?prefer not to (say|answer)|.*\(n/a\)|"
)
_NUMBERED = re.compile(
    r"\(?([-+]?\d\d?)(?:\)|\s*[-–=:.(]|$)\s*(?:[^\W\d].*)?"
    r"|(?:[^\W\d].*\(|\(\D+\) ?|[^\W\d]\D* [-–=] )([-+]?\d\d?)\)?"
)


def suggested_scores(frame: pd.DataFrame) -> dict[str, Scores]:
    """Scores for the columns of text that are plainly answers on a scale. Those on one scale share their scores."""
    on_scale: defaultdict[int, dict[str, list[str]]] = defaultdict(dict)
    found: dict[str, Scores] = {}
    for name, column in frame.items():
        if not (answers := _answers_on_some_scale(column)):
            continue
        if scores := _own_numbers(answers):
            found[str(name)] = scores
        for scale in _scales_with(answers):
            on_scale[scale][str(name)] = answers
    # "Never" is on several scales. The one that explains the most columns takes them.
    for scale, columns in sorted(on_scale.items(), key=lambda item: -len(item[1])):
        columns = {name: answers for name, answers in columns.items() if name not in found}
        scores = _scores_on(_scales()[scale], {answer for answers in columns.values() for answer in answers})
        # One column of "low" and "high" is likelier a treatment than an answer.
        if len({score for _, score in scores} - {None}) >= 3 and (len(columns) > 1 or scale < len(_POLES)):
            found |= dict.fromkeys(columns, scores)
    return {name: found[name] for name in frame.columns if name in found}


def known_scores(answers: Collection[str]) -> Scores:
    """From low to high, by the answers' own numbers or a known scale; empty if they have neither."""
    known = (_scores_on(_scales()[scale], answers) for scale in _scales_with(answers))
    return _own_numbers(answers) or next(known, ())


def is_no_answer(answer: str) -> bool:
    return bool(_NO_ANSWER.fullmatch(_plain(answer)))


def _answers_on_some_scale(column: "pd.Series[Any]") -> list[str]:
    for rows in (column.iloc[:GLANCE], column):
        answers = rows.dropna().unique()
        if len(answers) > MOST_ANSWERS:
            return []
        if _said(answers) and not (_own_numbers(answers) or any(True for _ in _scales_with(answers))):
            return []
    return list(answers) if _said(answers) else []


def _plain(answer: str) -> str:
    spelt = answer.casefold().replace("’", "'").replace("favour", "favor").removesuffix(" (neutral)")
    return " ".join(re.sub(r"[,._-]", " ", spelt).split())


def _said(answers: Collection[str]) -> list[str]:
    return [answer for answer in answers if not is_no_answer(answer)]


def _scales_with(answers: Collection[str]) -> Iterator[int]:
    said = {_plain(answer) for answer in _said(answers)}
    return (number for number, scale in enumerate(_scales()) if said <= scale.keys())


def _own_numbers(answers: Collection[str]) -> Scores:
    """`1 - Strongly disagree`, `2`, `3`... Numbered categories such as `1 = North` are told by their words."""
    matches = {answer: _NUMBERED.fullmatch(answer.strip()) for answer in _said(answers)}
    numbers = {answer: float(match[1] or match[2]) for answer, match in matches.items() if match}
    words = {answer: re.sub(r"[-+–=:.()\d]", " ", answer).strip() for answer in numbers}
    said = _said([word for word in words.values() if word])
    if len(numbers) < len(matches) or not said or (all(words.values()) and not list(_scales_with(said))):
        return ()
    scores = {answer: number for answer, number in numbers.items() if not words[answer] or words[answer] in said}
    return _in_order(answers, scores)


def _scores_on(scale: Mapping[str, int], answers: Collection[str]) -> Scores:
    """From 1 up. A scale with two poles is taken to have the mirror image of each step that was used."""
    steps = {answer: scale[_plain(answer)] for answer in _said(answers)}
    used = set(steps.values())
    ladder = sorted(used | {-step for step in used} if min(scale.values()) < 0 else used)
    return _in_order(answers, {answer: ladder.index(step) + 1.0 for answer, step in steps.items()})


def _in_order(answers: Collection[str], scores: Mapping[str, float]) -> Scores:
    ordered = sorted(answers, key=lambda answer: (answer not in scores, scores.get(answer, 0), answer))
    return tuple((answer, scores.get(answer)) for answer in ordered)


def _steps(ladder: str) -> dict[str, int]:
    return {word: step for step, words in enumerate(ladder.split(", "), 1) for word in words.split("/")}


@cache
def _scales() -> list[dict[str, int]]:
    """Each answer's step. The scales with two poles come first, and run from below zero."""
    scales = []
    for low, high in _POLES:
        middles = [f"neither {one} {word} {two}" for one, two in ((low, high), (high, low)) for word in ("nor", "or")]
        scale = dict.fromkeys([*_MIDDLES, *middles], 0)
        for strength, step in _steps(_STRENGTHS).items():
            for pole, sign in ((low, -1), (high, 1)):
                scale[f"{strength} {pole}".strip()] = scale[f"{pole} {strength}".strip()] = sign * step
        scales.append(scale)
    for quality in _QUALITIES.split(", "):
        scale = {f"{degree} {quality}".strip(): step for degree, step in _steps(_DEGREES).items()}
        scales.append(scale | {f"not {quality} at all": 1, "not at all": 1})
    return [*scales, *map(_steps, _LADDERS)]
