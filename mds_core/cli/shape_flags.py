"""The flags that choose columns and objects, laid over the shape that a project or the reader brought."""

import re
from argparse import Namespace
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from mds_core.data.dataset import Dataset
from mds_core.data.shape import Dots, Filter, Level, Shape
from mds_core.errors import InputError
from mds_core.support.wording import listing

_END = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?|\d{4}-\d\d-\d\d(?:[T ][\d:]+)?"
_RANGE = re.compile(rf"({_END})?\.\.({_END})?")


def without_filters(shape: Shape, given: Namespace, rows_are_dots: bool) -> Shape:
    """With every flag but `--where`, and without the earlier filters on the columns that it names."""
    roles = {"variable": given.variable, "annotation": given.annotation, "ignored": given.ignore}
    scores = {column: dict(answers) for column, answers in shape.scores}
    for column, answer, score in given.score:
        scores.setdefault(column, {})[answer] = None if score == "gap" else _number("--score", score)
    weights = {column: _number("--weight", n) for column, _, n in (text.rpartition("=") for text in given.weight)}
    filtered = {each.column for each in filters(given, lambda column: "rows")}
    shape = shape.with_dots(_dots(shape.dots, given), rows_are_dots and shape.dots.per == "row")
    return shape.changed(
        roles=dict(shape.roles) | {column: role for role, columns in roles.items() for column in columns},
        excluded=list(dict.fromkeys([*shape.excluded, *given.exclude])),
        scores=scores,
        reversed=list(dict.fromkeys([*shape.reversed, *given.reverse])),
        categories=list(dict.fromkeys([*shape.categories, *given.category])),
        label_parts=shape.label_parts or given.label_parts,
        weights=dict(shape.weights) | weights,
        filters=[each for each in shape.filters if each.column not in filtered],
    )


def check_answers(as_read: Dataset, given: Namespace) -> None:
    """A step of a scale may be one that nobody chose here, but a mistyped answer would be scored to no effect."""
    words = as_read.frame.select_dtypes(exclude=["number", "datetime"])
    for column, answer, _ in given.score:
        if column in words.columns and not words.eq(answer).any(axis=None):
            answers = listing(words[column].dropna().unique().tolist(), 15)
            raise InputError(f"Nobody answered '{answer}'. The answers in '{column}' are {answers}.")


def filters(given: Namespace, level_of: Callable[[str], Level]) -> Iterator[Filter]:
    """Several values of one column are alternatives. All other conditions must hold together."""
    values = defaultdict[tuple[str, bool], list[str]](list)
    for condition in given.where:
        if not (found := re.fullmatch("(.+?)(!?)=(.*)", condition, re.DOTALL)):
            raise InputError(f"--where cannot be '{condition}'. Write COLUMN=VALUE, COLUMN=LOW..HIGH or COLUMN!=VALUE.")
        column, keep = found[1], not found[2]
        if (ends := _RANGE.fullmatch(found[3])) and any(ends.groups()):
            yield Filter(column, None, _bound(ends[1]), _bound(ends[2]), keep, level_of(column))
        else:
            values[column, keep].append(found[3])
    for (column, keep), wanted in values.items():
        yield Filter(column, tuple(wanted), keep=keep, on=level_of(column))


def _dots(dots: Dots, given: Namespace) -> Dots:
    if given.one_per is not None:
        dots = Dots("value", given.one_per)
    elif given.one_per_header:
        dots = Dots("header", part=given.one_per_header)
    elif given.one_per_column or given.one_per_respondent:
        dots = Dots("column" if given.one_per_column else "respondent")
    details: dict[str, Any] = {name: value for name in ("rater", "how") if (value := getattr(given, name)) is not None}
    if given.how and dots.per not in ("value", "header"):
        raise InputError("--how needs --one-per or --one-per-header.")
    if given.rater and dots.per in ("row", "respondent"):
        raise InputError("--rater needs --one-per, --one-per-header or --one-per-column.")
    return dots.changed(**details)


def _bound(text: str | None) -> float | str | None:
    try:
        return None if text is None else float(text)
    except ValueError:
        return text  # A date.


def _number(flag: str, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"{flag} must end in a number, not in '{text}'.") from None
