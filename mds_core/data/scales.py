"""Ordered scores for answers in words, such as "Strongly agree"."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches
from functools import cache
from itertools import pairwise, product
from typing import Any

import pandas as pd

from mds_core.data.levels import GLANCE
from mds_core.data.scale_words import LANGUAGES, NO_ANSWER, Language
from mds_core.data.shape import Scores

MOST_ANSWERS = 15
FEWEST_SHARING = 3
"""Two columns may share numbered categories, as an origin and a destination do."""
SLIPS = 0.02
"""An answer that a larger share of the respondents gave was on offer."""

_NO_ANSWER = re.compile(NO_ANSWER)
_RANK = re.compile(r"(?i)(\d\d?)(?:st|nd|rd|th|\.?[ºª°])(?: choice| place)?")
_NUMBERED = re.compile(
    r"\(?([-+]?\d\d?)(?:\)|\s*[-–=:.(]|$)\s*(?:[^\W\d].*)?"
    r"|(?:[^\W\d].*\(|\(\D+\) ?|[^\W\d]\D* [-–=] )([-+]?\d\d?)\)?"
)


def suggested_scores(frame: pd.DataFrame) -> dict[str, Scores]:
    """Scores for the columns of text that are plainly answers on a scale. Those on one scale share their scores."""
    on_scale: defaultdict[int, dict[str, list[str]]] = defaultdict(dict)
    found: dict[str, Scores] = {}
    numbered: dict[str, list[str]] = {}
    for name, column in frame.items():
        if not (answers := _answers_on_some_scale(column)):
            continue
        if scores := _own_numbers(answers):
            found[str(name)] = scores
        if _are_numbered(answers):
            numbered[str(name)] = answers
        for scale in _scales_with(answers):
            on_scale[scale][str(name)] = answers
    found = _shared_numbers(frame, numbered) | found
    # "Never" is on several scales. The one that explains the most columns takes them.
    for scale, columns in sorted(on_scale.items(), key=lambda item: -len(item[1])):
        columns = {name: answers for name, answers in columns.items() if name not in found}
        scores = _scores_on(_scales()[scale], {answer for answers in columns.values() for answer in answers})
        # Initials such as A, D and N may stand for anything.
        fewest = 4 if all(len(word) <= 3 and word.isascii() for word in _scales()[scale]) else 3
        # One column of "low" and "high" is likelier a treatment than an answer.
        if len({score for _, score in scores} - {None}) >= fewest and (
            len(columns) > 1 or _has_poles(_scales()[scale])
        ):
            found |= dict.fromkeys(columns, scores)
    found |= _with_slips(frame, found)
    return {name: found[name] for name in frame.columns if name in found}


def _with_slips(frame: pd.DataFrame, found: Mapping[str, Scores]) -> dict[str, Scores]:
    """Further questions of a battery, in which a rare answer is misspelt or is none on the scale, and so a gap."""
    batteries = [scores for scores, uses in Counter(found.values()).items() if uses >= 2]
    mended: dict[str, Scores] = {}
    for name in frame.columns.difference(list(found), sort=False) if batteries else ():
        if frame[name].iloc[:GLANCE].nunique() > 2 * MOST_ANSWERS:
            continue
        sizes = frame[name].value_counts()
        for scores in batteries:
            steps = {_key(answer): score for answer, score in scores}
            slips = [answer for answer in _said(sizes.index.tolist()) if _key(answer) not in steps]
            are_rare = (sizes[slips] <= max(2, SLIPS * sizes.sum())).all() and len(slips) <= MOST_ANSWERS
            if are_rare and sizes[slips].sum() < sizes.sum() / 4:
                own = {answer: _nearest_step(answer, steps) for answer in sizes.index} | dict(scores)
                mended[name] = _in_order(own, {answer: score for answer, score in own.items() if score is not None})
                break
    return mended


def _nearest_step(answer: str, steps: Mapping[str, float | None]) -> float | None:
    """A slip is a letter or so off one answer. `Unlikely` is as near to `Likely`, but is a word of the scales."""
    key = _key(answer)
    if key in steps or any(key in scale for scale in _scales()):
        return steps.get(key)
    near = [each for each in get_close_matches(key, steps, 2, 0.8) if abs(len(each) - len(key)) <= 1]
    return steps[near[0]] if near else None


def known_scores(answers: Collection[str]) -> Scores:
    """From low to high, by the answers' own numbers or a known scale; empty if they have neither."""
    known = (_scores_on(_scales()[scale], answers) for scale in _scales_with(answers))
    return _own_numbers(answers) or next(known, ())


def is_no_answer(answer: str) -> bool:
    return bool(_NO_ANSWER.fullmatch(_plain(answer)))


def number_in(answer: str) -> float | None:
    """The number that an answer carries: `1 = Never`, `Agree (4)`, `2nd`, or a bare `3`."""
    match = _NUMBERED.fullmatch(answer.strip()) or _RANK.fullmatch(answer.strip())
    return float(match[match.lastindex or 1]) if match else None


def words_in(answer: str) -> str:
    """Without its number."""
    return re.sub(r"[-+–=:.()\d]", " ", answer).strip()


def _answers_on_some_scale(column: "pd.Series[Any]") -> list[str]:
    for rows in (column.iloc[:GLANCE], column):
        answers = rows.dropna().unique()
        if len(answers) > MOST_ANSWERS:
            return []
        if _said(answers) and not (_are_numbered(answers) or any(True for _ in _scales_with(answers))):
            return []
    return list(answers) if _said(answers) else []


def _plain(answer: str) -> str:
    spelt = answer.casefold().replace("’", "'").replace("favour", "favor").removesuffix(" (neutral)")
    if not spelt.isascii():
        spelt = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spelt)).replace("ı", "i")
    return " ".join(re.sub(r"[,._-]", " ", spelt).split())


def _key(answer: str) -> str:
    """How the scales list an answer. `Satisfecho/a` and `satisfait(e)` lose their endings."""
    return re.sub(r"\([ae]\)|/[ae]\b|[ /']", "", _plain(answer))


def _said(answers: Collection[str]) -> list[str]:
    return [answer for answer in answers if not is_no_answer(answer)]


def _scales_with(answers: Collection[str]) -> Iterator[int]:
    said = {_key(answer) for answer in _said(answers)}
    return (number for number, scale in enumerate(_scales()) if said <= scale.keys())


def _are_numbered(answers: Collection[str]) -> bool:
    return all(number_in(answer) is not None for answer in _said(answers))


def _own_numbers(answers: Collection[str]) -> Scores:
    """`1 - Strongly disagree`, `2`, `3`... Numbered categories such as `1 = North` are told by their words."""
    words = [words_in(answer) for answer in _said(answers)]
    said = _said(words)
    if not _are_numbered(answers) or not said or (all(words) and not list(_scales_with(said))):
        return ()
    return _in_order(answers, _numbers(answers))


def _numbers(answers: Collection[str]) -> dict[str, float]:
    """Without that of `9 = Don't know`."""
    numbers = {answer: number_in(answer) for answer in answers if not words_in(answer) or _said([words_in(answer)])}
    return {answer: number for answer, number in numbers.items() if number is not None}


def _shared_numbers(frame: pd.DataFrame, numbered: Mapping[str, list[str]]) -> dict[str, Scores]:
    """Numbered answers that a battery of questions shares are a scale, whatever their language."""
    batteries: list[tuple[set[str], list[str]]] = []
    for name, answers in sorted(numbered.items(), key=lambda item: -len(item[1])):
        own = _numbers(answers).keys()
        battery = next((each for each in batteries if 2 * len(own & each[0]) > len(own)), None)
        if battery is None:
            batteries.append(battery := (set(), []))
        battery[0].update(answers)
        battery[1].append(name)
    found: dict[str, Scores] = {}
    for stock, names in batteries:
        numbers = _numbers(stock)
        steps = Counter(numbers.values())
        if len(names) < FEWEST_SHARING or len(steps) < 3 or max(steps.values()) > 1 or not any(map(words_in, numbers)):
            continue
        if not all(map(_RANK.fullmatch, numbers)):
            # A first, second and third choice of brand never agree, as ratings often do.
            if not any(frame[one].eq(frame[two]).any() for one, two in pairwise(names)):
                continue
            # A number well past the others, such as 9 after 5, is a code for no answer.
            ladder = sorted(steps)
            ends = (low for low, high in pairwise(ladder[2:]) if high - low > 2 and ladder[2] - ladder[0] == 2)
            last = next(ends, ladder[-1])
            numbers = {answer: number for answer, number in numbers.items() if number <= last}
        found |= dict.fromkeys(names, _in_order(stock, numbers))
    return found


def _has_poles(scale: Mapping[str, int]) -> bool:
    return min(scale.values()) < 0


def _scores_on(scale: Mapping[str, int], answers: Collection[str]) -> Scores:
    """From 1 up. A scale with two poles is taken to have the mirror image of each step that was used."""
    steps = {answer: scale[_key(answer)] for answer in _said(answers)}
    used = set(steps.values())
    ladder = sorted(used | {-step for step in used} if _has_poles(scale) else used)
    return _in_order(answers, {answer: ladder.index(step) + 1.0 for answer, step in steps.items()})


def _in_order(answers: Collection[str], scores: Mapping[str, float]) -> Scores:
    ordered = sorted(answers, key=lambda answer: (answer not in scores, scores.get(answer, 0), answer))
    return tuple((answer, scores.get(answer)) for answer in ordered)


def _steps(ladder: str) -> dict[str, int]:
    return {word: step for step, words in enumerate(ladder.split(", "), 1) for word in words.split("/")}


def _between_poles(language: Language, lows: list[str], highs: list[str]) -> dict[str, int]:
    pairs = [*product(lows, highs), *product(highs, lows)]
    scale = {middle.format(*pair): 0 for middle in language.middles.split("/") for pair in pairs}
    for strength, step in _steps(language.strengths).items():
        for poles, sign in ((lows, -1), (highs, 1)):
            for pole in poles:
                spellings = [pole.replace("_", strength)] if "_" in pole else [strength + pole, pole + strength]
                scale |= dict.fromkeys(spellings, sign * step)
    return scale


@cache
def _scales() -> list[dict[str, int]]:
    """Each answer's step. The scales with two poles come first, and run from below zero."""
    scales = []
    for language in LANGUAGES:
        for poles in filter(None, language.poles.split(", ")):
            scales.append(_between_poles(language, *(side.split("/") for side in poles.split(" > "))))
    for language in LANGUAGES:
        scales += [_steps(language.degrees.replace("_", each)) for each in language.qualities.split(", ") if each]
        scales += map(_steps, language.ladders)
    return [{_key(answer): step for answer, step in scale.items()} for scale in scales]
