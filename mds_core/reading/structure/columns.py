"""The type and role of a table's columns, and what to do about text among numbers."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from mds_core.data.read_options import BadCells
from mds_core.data.scales import suggested_scores
from mds_core.data.shape import Role
from mds_core.errors import Answer, InputError, Question
from mds_core.reading import numerals
from mds_core.reading.grid import Grid
from mds_core.reading.names import one_spelling
from mds_core.reading.notes import Notes
from mds_core.reading.numerals import MARK, MONEY, Texts, flags, matches
from mds_core.reading.structure.block import Block
from mds_core.reading.structure.censored import CENSORED, UNDETECTED
from mds_core.reading.structure.labels import SAMPLE
from mds_core.reading.structure.presences import TICK, presences
from mds_core.support.arrays import Flags, Floats
from mds_core.support.wording import count, listing

MOST_IN_A_LIST = 12
"""A table with more columns than this is no pair list or long table."""
_DATE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d){1,2}|\d\d?[- ]\w{3}[- ](\d\d){1,2})([ T]\d\d?:\d\d.*)?"
)
_AMOUNT = re.compile(
    r"[-+<>~≈]? ?(?:[^\w\s#]|[A-Z][A-Za-z]{1,2} (?=\d+[.,]))?\d+(?:[ .,:'/±–-]+\d+){0,2} ?[^\d\s]{0,6}"
)


def mixed_currencies(body: Grid) -> dict[int, list[str]]:
    """The columns whose amounts are in several currencies, and so cannot be compared."""
    # A number beside a mark for a gap gives a column the same bits.
    hopeful = np.flatnonzero((body.column_forms & MONEY) == MONEY)
    is_money = (body.forms[:, hopeful] & MONEY) == MONEY
    found = {
        int(hopeful[j]): numerals.currencies(body.texts(is_money[:, j], hopeful[j]))
        for j in np.flatnonzero(is_money.any(axis=0))
    }
    return {column: signs for column, signs in found.items() if len(signs) > 1}


def check_one_currency(cells: Grid) -> None:
    """For cells that are all compared with each other, as in a matrix."""
    is_money = (cells.forms & MONEY) == MONEY
    if is_money.any() and len(signs := numerals.currencies(cells.texts(*np.nonzero(is_money)))) > 1:
        raise InputError(f"The values are in different currencies ({listing(signs)}). Convert them to one.")


def check_bad_cells(body: Grid, bad: Flags, titles: Sequence[str], given: BadCells | None, can_be_text: bool) -> str:
    """Asks about text among numbers. Once that is answered, gives the note that says what was done."""
    rows, columns = np.nonzero(bad)
    if len(rows) == 0:
        return ""
    shown = [f"{body.address(i, j)} ('{body.cell(i, j)[:40]}')" for i, j in zip(rows[:4], columns[:4], strict=True)]
    cells = ", ".join(shown) + (f" and {len(rows) - 4:,} more" if len(rows) > 4 else "")
    names = listing([titles[column] for column in np.unique(columns)])
    if given in ("gap", "limit"):
        return f"{count(len(rows), 'cell')} of text among the numbers of {names} became gaps: {cells}."
    if given == "text" and can_be_text:
        return f"{names} was read as text, because of {cells}."
    one = len(rows) == 1
    answers = [Answer(f"Treat {'it as a gap' if one else 'them as gaps'}", {"bad_cells": "gap"})]
    answers += [Answer(f"Read {names} as text", {"bad_cells": "text"})] * can_be_text
    first = body.texts(rows[:SAMPLE], columns[:SAMPLE])
    is_censored = matches(first, CENSORED) | matches(first, UNDETECTED)
    if limits := first.filter(is_censored & ~matches(first, "^[>≥]")).to_pylist():
        rest = "" if is_censored.all() else ", and other text as gaps"
        answers.insert(0, Answer(f"Take '{limits[0]}' and the like as half the limit{rest}", {"bad_cells": "limit"}))
    # Whole rows of words among rows of numbers are variables.
    if can_be_text and not body.transposed and len(rows) >= 0.8 * len(np.unique(rows)) * (body.width - 1) >= 8:
        answers.insert(0, Answer("The objects are in the columns", {"transpose": True}))
    raise Question(
        f"{'Cell' if one else 'Cells'} {cells} {'is not a number' if one else 'are not numbers'}, unlike the rest of "
        f"{names}. Correct {'it' if one else 'them'} in the file, or choose how to read {'it' if one else 'them'}.",
        answers,
    )


def listed_values(block: Block, column: int, given: BadCells | None, notes: Notes) -> Floats:
    """The one column that holds every value of a pair list or a long table."""
    cells = block.body.take(columns=[column])
    check_one_currency(cells)
    notes += filter(None, [check_bad_cells(cells, cells.is_text, [block.title(column)], given, can_be_text=False)])
    return cells.numbers[:, 0]


def as_typed(texts: Texts) -> Any:
    return pd.array(_without_blanks(texts), dtype="str")


def _without_blanks(texts: Texts) -> Texts:
    return pc.if_else(pc.equal(texts, ""), None, texts)


def from_text(texts: Texts, name: str, notes: Notes, keep_text: bool = False) -> tuple[Any, Role]:
    """The values and role of a column whose cells are not plain numbers."""
    texts = _without_blanks(texts)
    sample = texts.drop_null()[:SAMPLE]
    first = sample[:50].to_pylist()
    if first and name.endswith(first[0]) and texts.null_count and len(pc.unique(texts.drop_null())) == 1:
        notes.append("In columns that only repeat their header, as a survey's choices do, that is 1 and a blank 0.")
        return flags(texts.is_valid()).astype(np.float64), "variable"
    readings = (("(?i)true$|false$", _truth_values), (TICK, _presences))
    for start, convert in () if keep_text else readings:
        if any(re.match(start, text) for text in first) and (numbers := convert(texts, name, notes)) is not None:
            return numbers, "variable"
    if sum(bool(_DATE.fullmatch(text)) for text in first) > len(first) / 2:
        return _dates(texts), "annotation"
    distinct = len(pc.unique(sample))
    is_free_text = distinct > max(30, len(sample) / 2)
    if is_free_text or (distinct > 0.9 * len(sample) and len(sample) >= 5 and not _are_answers(texts)):
        return pd.array(texts, dtype="str"), "annotation"
    return pd.array(one_spelling(texts, f"'{name}'", notes) if distinct < 1000 else texts, dtype="str"), "variable"


def look_like_amounts(texts: Texts) -> bool:
    """Such as `6:32`, `5'11"` or `12-15 kg`, but no dates, addresses or codes."""
    cells = [text for text in texts.to_pylist() if text]
    return sum(bool(_AMOUNT.fullmatch(text) and not _DATE.fullmatch(text)) for text in cells) > len(cells) / 2


def _are_answers(texts: Texts) -> bool:
    """In a few rows, even "Agree" and "Disagree" may all differ."""
    return len(texts) <= 10 and bool(suggested_scores(pd.DataFrame({"answers": pd.array(texts, dtype="str")})))


def _known(texts: Texts) -> Flags:
    return np.asarray(numerals.parse(texts.fill_null(""))[1] > MARK)


def _truth_values(texts: Texts, name: str, notes: Notes) -> Floats | None:
    true, false = (matches(texts, f"(?i)^{word}$") for word in ("true", "false"))
    if not (true | false).any() or (_known(texts) & ~true & ~false).any():
        return None
    return np.where(true | false, true, np.nan)


def _dates(texts: Texts) -> Any:
    """Only year-first dates are converted: 01/02/2024 could be either of two days, and stays text."""
    column = pd.Series(pd.array(texts, dtype="str"))
    if not matches(texts.drop_null()[:200], r"^\d{4}").any():
        return column.array
    dates = pd.to_datetime(column, format="ISO8601", errors="coerce", utc=True).dt.tz_localize(None)
    return column.array if (dates.isna().to_numpy() & _known(texts)).any() else dates.array


def _presences(texts: Texts, name: str, notes: Notes) -> Floats | None:
    if (values := presences(texts)) is not None:
        notes.append("In columns of ticks, such as x, a tick was read as 1 and a blank or a dash as 0.")
    return values
