"""The guesses that `read` makes, each of which can be overridden."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args

from mds_core.support.validation import Choices, choice, rule

Kind = Literal["table", "dissimilarity", "similarity"]
Triangle = Literal["lower", "upper", "mean"]
Decimal = Literal[".", ","]
BadCells = Literal["gap", "text"]

CHOICES: dict[str, tuple[str, ...]] = {
    "decimal": get_args(Decimal),
    "kind": get_args(Kind),
    "triangle": get_args(Triangle),
    "bad_cells": get_args(BadCells),
}


def _is_delimiter(value: str) -> bool:
    return len(value) == 1 and value.isascii() and value not in '"\r\n\0'


def _is_encoding(value: str) -> bool:
    try:
        "a".encode(value)
    except (LookupError, ValueError):
        return False
    return True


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
    kind: Kind | None = choice(None, CHOICES["kind"])
    triangle: Triangle | None = choice(None, CHOICES["triangle"])
    transpose: bool = rule(False, "True or False")
    bad_cells: BadCells | None = choice(None, CHOICES["bad_cells"])
    """Text among numbers: `gap` empties those cells, and `text` makes their columns text."""
    value_column: str | int | None = _column()
    """The column of a pair list or long table that holds the values: a header, or a column number from 1."""

    @classmethod
    def from_overrides(cls, overrides: Mapping[str, Any]) -> "ReadOptions":
        return cls().changed(**{name: value for name, value in overrides.items() if value is not None})
