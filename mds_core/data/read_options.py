"""The guesses that `read` makes, each of which can be overridden."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal, get_args

from mds_core.support.validation import Choices, choice, rule
from mds_core.support.wording import listing

Kind = Literal["table", "dissimilarity", "similarity"]
FileKind = Literal["table", "dissimilarity", "similarity", "sorting"]
"""A sorting is read into dissimilarities."""
Triangle = Literal["lower", "upper", "mean"]
Decimal = Literal[".", ","]
BadCells = Literal["gap", "text", "limit"]
Filling = Literal["zero", "gap"]
Part = Literal["totals", "units", "notes", "strays", "levels", "sheets", "codes", "lists", "dittos", "text"]
"""What the reader leaves out or takes apart, unless it is told to keep it."""

CHOICES: dict[str, tuple[str, ...]] = {
    "decimal": get_args(Decimal),
    "kind": get_args(FileKind),
    "triangle": get_args(Triangle),
    "bad_cells": get_args(BadCells),
    "blanks": get_args(Filling),
    "negatives": get_args(Filling),
}


def _is_delimiter(value: str) -> bool:
    return len(value) == 1 and value.isascii() and value not in '"\r\n\0'


def _is_encoding(value: str) -> bool:
    try:
        "a".encode(value)
    except (LookupError, ValueError):
        return False
    return True


def _spelled(codes: Any) -> tuple[Any, ...]:
    """From any of the forms that pandas takes for `na_values`. Validation refuses whatever stays no text."""
    if isinstance(codes, Mapping):
        return tuple(f"{name}={code}" for name, own in codes.items() for code in _spelled(own))
    if isinstance(codes, Iterable) and not isinstance(codes, str):
        return tuple(text for code in codes for text in _spelled(code))
    return (str(codes).removesuffix(".0") if isinstance(codes, Real) and not isinstance(codes, bool) else codes,)


def _column() -> Any:
    return rule(None, "a header or a column number", lambda column: isinstance(column, str) or column >= 0)


@dataclass(frozen=True, repr=False)
class ReadOptions(Choices):
    """The overrides of `read`. `None` leaves a choice to the reader."""

    sheet: str | None = rule(None, "the name of a sheet")
    encoding: str | None = rule(None, "a text encoding, such as 'utf-8' or 'cp1252'", _is_encoding)
    delimiter: str | None = rule(None, "one character, such as ';' or a tab", _is_delimiter)
    """A space stands for any run of white space."""
    decimal: Decimal | None = choice(None, CHOICES["decimal"])
    """Settles cells such as `1,234`, which can be read both ways."""
    header_row: int | None = rule(None, "a row number from 1, or 0 for no header", lambda row: row >= 0)
    """As a spreadsheet shows it."""
    label_column: str | int | None = _column()
    """A header, or a column number from 1; 0 numbers the rows."""
    label_also: tuple[str, ...] = rule((), "a list of headers")
    """Further columns that name a long table's objects with the label column: each site in each year."""
    kind: FileKind | None = choice(None, CHOICES["kind"])
    triangle: Triangle | None = choice(None, CHOICES["triangle"])
    transpose: bool | None = rule(None, "True or False")
    """Whether the objects are in the columns."""
    bad_cells: BadCells | None = choice(None, CHOICES["bad_cells"])
    """Text among numbers: `gap` empties those cells, and `text` makes their columns text."""
    value_column: str | int | None = _column()
    """The column of a pair list or long table that holds the values: a header, or a column number from 1."""
    variable_column: str | int | None = _column()
    """The column of a long table that names the variables, where the reader does not find it."""
    blanks: Filling | None = choice(None, CHOICES["blanks"])
    """What a blank cell among a table's numbers means, or a combination that a long table does not list."""
    na_values: tuple[str, ...] = rule((), "a code, a list of codes, or a mapping from headers to codes", all)
    """Codes for "no answer": `99` in any column but labels and IDs, or `age=999` in one."""
    negatives: Filling | None = choice(None, CHOICES["negatives"])
    """What becomes of a dissimilarity below zero."""
    diagonal: bool | None = rule(None, "True or False")
    """Whether a triangle has each object's value with itself."""
    level: str | None = rule(None, "a value of the column that repeats the table")
    """Which table to read, where a file has one for each cutoff, year or subgroup."""
    keep: tuple[Part, ...] = rule((), f"a list of some of {listing(get_args(Part), 10)}")
    """Parts of the file that are read as data, though they look like none."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "na_values", _spelled(self.na_values))
        super().__post_init__()

    @classmethod
    def from_overrides(cls, overrides: Mapping[str, Any]) -> "ReadOptions":
        return cls().changed(**{name: value for name, value in overrides.items() if value is not None})

    def keeping(self, part: Part) -> dict[str, Any]:
        """The override that keeps one part more."""
        return {"keep": tuple(dict.fromkeys([*self.keep, part]))}


@dataclass(frozen=True)
class LeftOut:
    """A part of a file that the reader did not take as data."""

    words: str
    """A sentence that says what it is and where. It may quote the user's cells."""
    restore: Mapping[str, Any] | None = None
    """The overrides that read it, to add to those already given; `None` if there are none."""
    action: str = "Bring back"
    """For the button that applies `restore`."""
