"""The guesses that `read` makes, each of which can be overridden."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal, get_args

from mds_core.errors import InputError
from mds_core.support.wording import listing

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


@dataclass(frozen=True)
class ReadOptions:
    """`None` leaves a choice to the reader."""

    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    """One character; a space stands for any run of white space."""
    decimal: Decimal | None = None
    """Settles cells such as `1,234`, which can be read both ways."""
    header_row: int | None = None
    """The row number as a spreadsheet shows it, from 1; 0 for no header."""
    label_column: str | int | None = None
    """A header, or a column number from 1; 0 numbers the rows."""
    kind: Kind | None = None
    triangle: Triangle | None = None
    transpose: bool = False
    bad_cells: BadCells | None = None
    """Text among numbers: `gap` empties those cells, and `text` makes their columns text."""
    value_column: str | int | None = None
    """The column of a pair list or long table that holds the values: a header, or a column number from 1."""

    def __post_init__(self) -> None:
        for name, allowed in CHOICES.items():
            self._require(name, getattr(self, name) in allowed, f"one of {listing(allowed)}")
        self._require("sheet", isinstance(self.sheet, str), "the name of a sheet")
        self._require("encoding", _is_encoding(self.encoding), "a text encoding, such as 'utf-8' or 'cp1252'")
        self._require("delimiter", _is_delimiter(self.delimiter), "one character, such as ';' or a tab")
        self._require("header_row", _is_position(self.header_row), "a row number from 1, or 0 for no header")
        self._require("transpose", isinstance(self.transpose, bool), "True or False")
        for name in ("label_column", "value_column"):
            column = getattr(self, name)
            self._require(name, isinstance(column, str) or _is_position(column), "a header or a column number")

    def _require(self, name: str, is_right: bool, wanted: str) -> None:
        if not is_right and getattr(self, name) is not None:
            raise InputError(f"{name} cannot be {getattr(self, name)!r}. It must be {wanted}.")

    @classmethod
    def from_overrides(cls, overrides: Mapping[str, Any]) -> "ReadOptions":
        known = [field.name for field in fields(cls)]
        if unknown := [name for name in overrides if name not in known]:
            raise InputError(f"There is no reading option {listing(unknown)}. The options are {listing(known, 20)}.")
        return cls(**{name: value for name, value in overrides.items() if value is not None})


def _is_position(value: object) -> bool:
    return isinstance(value, int) and not isinstance(value, bool) and value >= 0


def _is_delimiter(value: object) -> bool:
    return isinstance(value, str) and len(value) == 1 and value.isascii() and value not in '"\r\n\0'


def _is_encoding(value: Any) -> bool:
    try:
        "a".encode(value)
    except (LookupError, TypeError, ValueError):
        return False
    return True
