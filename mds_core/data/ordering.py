"""The order in which a column's values follow one another: by number, by date or by the calendar's words."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from mds_core.support.arrays import Indices

# In English, German, French, Spanish, Italian, Portuguese and Dutch, without accents. A word may be cut short.
_MONTHS = (
    "january januar janner janvier enero gennaio janeiro januari",
    "february februar fevrier febrero febbraio fevereiro februari",
    "march marz maerz mrz mars marzo marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_SEASONS = ("spring", "summer", "autumn fall", "winter")
_PHASES = ("baseline before pretest", "during midpoint", "after posttest", "followup")

Key = tuple[Any, ...]
Reading = Callable[[str], Key | None]


def in_order(column: "pd.Series[Any]") -> tuple[Indices, list[Any], str]:
    """Each row's rank or -1 for a gap, the values by rank, and how they were read if that was a guess.

    Text that is no date goes by the numbers in it, so that week 2 precedes week 10, or else as the file has it.
    """
    is_ordered = isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered
    if is_ordered or column.dtype.kind in "biufMm":
        ranks, values = pd.factorize(column, sort=True)
        return ranks, list(values), ""
    codes, values = pd.factorize(column)
    order, guess = _order_of([_folded(str(value)) for value in values])
    return np.append(np.argsort(order), -1).astype(np.intp)[codes], [values[at] for at in order], guess


def _order_of(texts: list[str]) -> tuple[list[int], str]:
    as_given = list(range(len(texts)))
    day_first, month_first = (_sorted_by(texts, each) for each in (_day_first, _month_first))
    if day_first and month_first and day_first != month_first:
        return (month_first, "month first") if month_first == as_given else (day_first, "day first")
    found = filter(None, (_sorted_by(texts, each) for each in (_named_month, _quarter, _named_period, _numbered)))
    return day_first or month_first or next(found, as_given), ""


def _sorted_by(texts: list[str], read: Reading) -> list[int] | None:
    keys = []
    for text in texts:
        if (key := read(text)) is None:
            return None
        keys.append(key)
    return sorted(range(len(keys)), key=keys.__getitem__)


def _folded(text: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))


def _numbers(text: str) -> list[int]:
    return [int(each) for each in re.findall("[0-9]{1,18}", text)]


def _year(number: int) -> int:
    """Two digits are read as POSIX has it."""
    return number if number > 99 else number + (1900 if number > 68 else 2000)


def _clock(text: str) -> tuple[str, Key]:
    """The text without its time of day, and that time."""
    if not (found := re.search(r"(\d\d?):(\d\d)(?::(\d\d))? ?([ap]m)?", text)):
        return text, ()
    hour = int(found[1]) % 12 + 12 * (found[4] == "pm") if found[4] else int(found[1])
    return text.replace(found[0], "").strip(), (hour, int(found[2]), int(found[3] or 0))


def _day_first(text: str, month_at: int = 2) -> Key | None:
    text, time = _clock(text)
    if not (found := re.fullmatch(r"(\d\d?)[-./](\d\d?)[-./](\d\d|\d{4}),?", text)):
        return None
    month, day = int(found[month_at]), int(found[3 - month_at])
    return (_year(int(found[3])), month, day, *time) if 1 <= month <= 12 and 1 <= day <= 31 else None


def _month_first(text: str) -> Key | None:
    return _day_first(text, month_at=1)


def _position(word: str, names: tuple[str, ...]) -> int | None:
    found = [at for at, each in enumerate(names) if any(name.startswith(word) for name in each.split())]
    return found[0] if len(found) == 1 and len(word) >= 3 else None


def _named_month(text: str) -> Key | None:
    """March, Mar-21, 3 March 2021, March 3rd, 2021 and 2021-Mar-03."""
    text, time = _clock(text)
    months = [at for word in re.findall("[a-z]+", text) if (at := _position(word, _MONTHS)) is not None]
    numbers = _numbers(text)
    if len(months) != 1 or len(numbers) > 2:
        return None
    if len(numbers) == 2:
        year, day = numbers if numbers[0] > 31 else numbers[::-1]
        return (_year(year), months[0], day, *time)
    # Spreadsheets write a month as Mar-21, and a day as 21-Mar or Mar 21.
    is_year = bool(numbers) and (numbers[0] > 31 or bool(re.search(r"[a-z]\.? ?[-'/’]\d\d$", text)))
    return (_year(numbers[0]), months[0], 0, *time) if is_year else (0, months[0], sum(numbers), *time)


def _quarter(text: str) -> Key | None:
    """A part of a year that is written before it: Q1 2021, H2 '21, 03/2021."""
    found = re.fullmatch(r"[qh](\d)[-/ ']*(?:fy)?(\d\d|\d{4})|(\d\d?)[-./](\d{4})", text)
    return (_year(int(found[2] or found[4])), int(found[1] or found[3])) if found else None


def _named_period(text: str) -> Key | None:
    word = "".join(re.findall("[a-z]+", text))
    found = (_position(word, names) for names in (_WEEKDAYS, _SEASONS, _PHASES))
    return next(((_numbers(text), at) for at in found if at is not None), None)


def _numbered(text: str) -> Key | None:
    """By its numbers alone, so that 2021-03-07 and week 10 fall into place. A baseline comes before them all."""
    if re.fullmatch(r"(?:[a-z]+ )?(-?\d+(\.\d+)?) ?[a-z%]*", text):
        return (float(re.findall(r"-?\d+(?:\.\d+)?", text)[0]),)
    return (-np.inf,) if text == "baseline" else tuple(_numbers(text)) or None
