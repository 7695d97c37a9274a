"""Labels and headers: making them unique, and matching a matrix's columns to its rows."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mds_core.reading.notes import Notes
from mds_core.reading.numerals import Texts, surely_differ
from mds_core.support.arrays import Indices
from mds_core.support.wording import listing


def made_unique(names: "pd.Index[Any]", what: str, notes: Notes) -> "pd.Index[Any]":
    """`a, a, b` becomes `a, a (2), b`, with a note."""
    if _are_unique(names):
        return names
    texts = pd.Series(names.to_flat_index().astype(str)).fillna("nan")
    notes.append(f"Repeated {what} were numbered to tell them apart: {listing(texts[texts.duplicated()].unique())}.")
    while not texts.is_unique:
        turn = texts.groupby(texts, sort=False).cumcount() + 1
        texts = texts.where(turn == 1, texts + " (" + turn.astype(str) + ")")
    unique: pd.Index[Any] = pd.Index(texts, name=names.name)
    return unique


def _are_unique(names: "pd.Index[Any]") -> bool:
    """pandas would make a Python object of each name."""
    if not isinstance(names.dtype, pd.StringDtype):
        return names.is_unique
    texts = pa.table([pa.array(names)], ["names"]).column(0).cast(pa.string()).combine_chunks().fill_null("")
    return surely_differ(texts) or len(texts.unique()) == len(texts)


def one_spelling(texts: Texts, where: str, notes: Notes) -> Texts:
    """`Retail` and `retail.` are one name, as are `West Asia` and R's `West.Asia`.

    Codes keep their case, as `Aa` and `AA` may well differ."""
    found = pc.value_counts(texts.drop_null()).to_pylist()
    usual: dict[str, str] = {}
    changed, has_spaces = {}, any(" " in entry["values"] for entry in found)
    for text in [entry["values"] for entry in sorted(found, key=lambda entry: -entry["counts"])]:
        key = unicodedata.normalize("NFKC", text)
        key = key.rstrip(".") if key[:3].isalpha() else key
        is_word = key.isalpha() and (key[1:].islower() or key.isupper()) and (len(key) > 2 or key.lower() == "no")
        key = re.sub(r"(?<=[^\W\d_]{2})\.(?=[^\W\d_]{2})", " ", key) if has_spaces else key
        key = key.casefold() if is_word or " " in key else key
        if usual.setdefault(key, text) != text:
            changed[text] = usual[key]
    if not changed:
        return texts
    merged = [f"{rare}' as '{common}" for rare, common in changed.items()]
    notes.append(f"Spellings in {where} were merged: {listing(merged)}.")
    return pc.coalesce(pa.array(list(changed.values())).take(pc.index_in(texts, pa.array(list(changed)))), texts)


@dataclass(frozen=True)
class Match:
    """The objects of a matrix, and the object that each row and each column stands for."""

    labels: list[str]
    rows: Indices
    columns: Indices
    by_label: bool
    """Whether the labels agree well enough to show that this is a matrix."""
    note: str = ""


def match_columns(rows: Sequence[str], columns: Sequence[str]) -> Match | None:
    """Columns go to rows by label, then by position. `None` if these cannot be the two sides of one matrix."""
    partners = _partners(rows, columns)
    found, n = int((partners >= 0).sum()), len(rows)
    if n == len(columns) and found == n - 1 >= 1:
        # A triangle printed without its diagonal has no row for its first object and no column for its last.
        if np.array_equal(partners, np.arange(-1, n - 1)):
            return Match([columns[0], *rows], np.arange(1, n + 1), np.arange(n), by_label=n > 2)
        if np.array_equal(partners[:-1], np.arange(1, n)):
            return Match([*rows, columns[-1]], np.arange(n), np.arange(1, n + 1), by_label=n > 2)
    if n == len(columns):
        return _square_match(rows, columns, partners)
    if found < max(2, min(n, len(columns))) or n - found > max(2, n / 5) or len(columns) - found > max(4, n / 5):
        return None
    if n > len(columns):
        return Match(list(rows), np.arange(n), partners, by_label=True)
    order = np.argsort(np.where(partners < 0, n, partners), kind="stable")[:n]
    return Match(list(columns), order, np.arange(len(columns)), by_label=True)


def _square_match(rows: Sequence[str], columns: Sequence[str], partners: Indices) -> Match:
    n, lone = len(rows), np.flatnonzero(partners < 0)
    by_label = len(lone) < n / 2
    if by_label:
        partners[lone] = np.setdiff1d(np.arange(n), partners)
    else:
        partners = np.arange(n)
    differing = [f"{columns[column]}' as '{rows[partners[column]]}" for column in lone.tolist()]
    note = f"Columns whose headers match no row label were matched by position: {listing(differing, 3)}."
    return Match(list(rows), np.arange(n), partners, by_label, note if differing else "")


def _partners(rows: Sequence[str], columns: Sequence[str]) -> Indices:
    """The row with each column's label, or -1. Exact matches come first, then ever looser ones."""
    partners = np.full(len(columns), -1)
    keys: tuple[Callable[[str], str], ...] = (str, _spelling, _unmangled, serial)
    for key in keys:
        free: dict[str, list[int]] = {}
        for row in np.setdiff1d(np.arange(len(rows)), partners)[::-1]:
            free.setdefault(key(rows[row]), []).append(int(row))
        free.pop("", None)
        for column in np.flatnonzero(partners < 0).tolist():
            if waiting := free.get(key(columns[column])):
                partners[column] = waiting.pop()
    return partners


def _spelling(label: str) -> str:
    """Without case, accents and punctuation: R writes the column of `Hook of Holland` as `Hook.of.Holland`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", label).casefold()))


def _unmangled(label: str) -> str:
    """Without the `X` or `V` that R puts before a number."""
    return re.sub(r"^[xv](?=\d)", "", _spelling(label))


def serial(label: str) -> str:
    """Journals number the rows, as in `1. Age`, and head the columns with the numbers alone."""
    found = re.match(r"\(?(\d+)(?:[.):]?$|[.):]? *[^\W\d])", label)
    return found[1] if found else ""
