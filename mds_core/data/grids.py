"""Grids: a column for each attribute of each object, and a row for each respondent."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import prod
from typing import get_args

import numpy as np
import pandas as pd

from mds_core.data.dataset import Dataset
from mds_core.data.levels import as_text
from mds_core.data.shape import Part, other_part
from mds_core.support.phrases import shared_ends, without_codes

MOST_COLUMNS = 5000
"""Of a questionnaire."""
FEWEST_COLUMNS = 6
_SEPARATORS = ("_", " - ", ": ", ".", " [", " (", "|", "-", " ")
_CAMEL_CASES = (re.compile(r"(\w+?[a-z])([A-Z]\w*)"), re.compile(r"(\w+[a-z])([A-Z]\w*)"))
_REPEAT = re.compile(r"(.+?)( \(\d+\)|[._ ]?\d+)")
"""How the reader, Microsoft Forms and pandas number a header that comes again."""
_SERIAL = re.compile(r"\D{0,4}\d+\w?")
_TREATMENT = re.compile(r"(?![QIVXRC]\d)[A-Z]\d\d?")
"""`F0` or `T1`, but not with the letters that number questions, variables, rows and columns."""

Split = dict[str, tuple[str, str]]


@dataclass(frozen=True)
class Headers:
    """Headers that each join an object's name and an attribute's, such as `fresh_Zest`."""

    parts: Split

    def names(self, part: Part) -> list[str]:
        return list(dict.fromkeys(pair[part == "last"] for pair in self.parts.values()))

    @property
    def likeliest(self) -> Part:
        """The objects are the coded ones, the proper names, or else the more numerous."""
        first, last = (
            (_are_codes(names := self.names(part)), _are_proper(names), self._stand_in_a_sentence(part), len(names))
            for part in get_args(Part)
        )
        return "first" if first > last else "last"

    @property
    def is_side_certain(self) -> bool:
        """Proper names stand against plain words. `Quality` has its capital too, and `1` may number anything."""
        objects, attributes = self.names(self.likeliest), self.names(other_part(self.likeliest))
        return _are_proper(objects) and _are_plain_words(attributes)

    @property
    def names_things(self) -> bool:
        """`Q1_2` and `anx_3` only number a battery's questions, unless many names have each."""
        sides = [self.names(part) for part in get_args(Part)]
        named = [names for names in sides if are_blinding_codes(names) or _share(_SERIAL.fullmatch, names) < 0.5]
        is_full = len(self.parts) == len(sides[0]) * len(sides[1])
        are_samples = any(_are_codes(names) or names[0] == "Set 1" for names in sides)
        has_one_side = is_full and any(are_samples or len(names) >= 6 for names in named)
        return min(map(len, sides)) >= 3 and (len(named) == 2 or has_one_side)

    def _stand_in_a_sentence(self, part: Part) -> bool:
        header, pair = next(iter(self.parts.items()))
        return re.search(rf"\b[a-z]+ {re.escape(pair[part == 'last'])}", header) is not None


def grid_headers(rows: Dataset) -> Headers | None:
    """The largest grid among the numeric variables."""
    return grid_among(rows.numeric_variables, rows.frame)


def grid_of_things(rows: Dataset) -> Headers | None:
    grid = grid_headers(rows)
    return grid if grid and 2 * len(grid.parts) >= len(rows.numeric_variables) and grid.names_things else None


def grid_among(names: Sequence[str], frame: pd.DataFrame | None = None) -> Headers | None:
    """The `frame`'s other columns may name the samples for which the same headers come again."""
    if not FEWEST_COLUMNS <= len(names) <= MOST_COLUMNS:
        return None
    best = max(_best_split(tuple(names)), _grid_in(_repeats(names, frame)), key=len)
    if len(best) < FEWEST_COLUMNS:
        return None
    first, last = (_own_words(Headers(best).names(part)) for part in get_args(Part))
    return Headers({name: (first[pair[0]], last[pair[1]]) for name, pair in best.items()})


# Several rules ask about the same headers in turn.
@lru_cache(maxsize=2)
def _best_split(names: tuple[str, ...]) -> Split:
    return max(map(_grid_in, _splits(names)), key=len)


def _grid_in(split: Split) -> Split:
    """The headers both of whose parts come again, if they have most of the combinations."""
    firsts, lasts = (Counter(pair[side] for pair in split.values()) for side in (0, 1))
    parts = {name: pair for name, pair in split.items() if firsts[pair[0]] > 1 and lasts[pair[1]] > 1}
    combinations = prod(len(Headers(parts).names(part)) for part in get_args(Part))
    return parts if len(set(parts.values())) == len(parts) >= 0.75 * combinations else {}


def _splits(names: Sequence[str]) -> Iterator[Split]:
    for texts in dict.fromkeys([tuple(names), tuple(without_codes(names))]):
        for separator in _SEPARATORS:
            joined = {name: text for name, text in zip(names, texts, strict=True) if separator in text}
            closing = {" [": "]", " (": ")"}.get(separator, "")
            for cut in (str.rpartition, str.partition) if len(joined) >= FEWEST_COLUMNS else ():
                pieces = {name: cut(text.removesuffix(closing), separator) for name, text in joined.items()}
                pairs = {name: (first.strip(), last.strip()) for name, (first, _, last) in pieces.items()}
                yield {name: pair for name, pair in pairs.items() if all(pair)}
    for pattern in _CAMEL_CASES:
        yield {name: (found[1], found[2]) for name in names if (found := pattern.fullmatch(name))}


def _repeats(names: Sequence[str], frame: pd.DataFrame | None) -> Split:
    """The same questions, asked once for each sample. Only the first time do their headers have no number."""
    known = set(names)
    again = {name: (found[1], found[2]) for name in names if (found := _REPEAT.fullmatch(name)) and found[1] in known}
    bases = {base for base, _ in again.values()}
    split = {name: again.get(name, (name, "")) for name in names if name in again or name in bases}
    suffixes = list(dict.fromkeys(suffix for _, suffix in split.values()))
    samples = _samples(frame, suffixes) if split and frame is not None else {}
    samples = samples or {suffix: f"Set {number}" for number, suffix in enumerate(suffixes, 1)}
    return {name: (base, samples[suffix]) for name, (base, suffix) in split.items()}


def _samples(frame: pd.DataFrame, suffixes: list[str]) -> dict[str, str]:
    """From a column that comes again with the questions, and holds another name each time."""
    for base in frame.columns:
        if all(f"{base}{suffix}" in frame.columns for suffix in suffixes):
            found = [as_text(pd.Index(frame[f"{base}{suffix}"].dropna().unique())) for suffix in suffixes]
            if all(len(each) == 1 for each in found) and len({each[0] for each in found}) == len(found):
                return {suffix: each[0] for suffix, each in zip(suffixes, found, strict=True)}
    return {}


def _own_words(names: list[str]) -> dict[str, str]:
    """Each name without the question around it: `Nike` for `2. How is Nike rated?`."""
    bare = without_codes(names)
    start, end = shared_ends(bare)
    own = [name.removeprefix(start).removesuffix(end) for name in bare]
    if _share(lambda name: len(name) == 1 or name[:1].isdigit(), own) == 1 and not are_blinding_codes(own):
        # `Product A` and `5 % sugar` need their nouns.
        noun = re.search(r"\S*\s?$", start)
        own = [f"{noun[0] if noun else ''}{name}" for name in own] if start else bare
    return dict(zip(names, own if all(own) and len(set(own)) == len(own) else names, strict=True))


def are_blinding_codes(names: list[str]) -> bool:
    """Three digits drawn at random, as products get in a tasting: neither round nor in even steps."""
    if len(names) < 3 or not all(re.fullmatch("[1-9][0-9]{2}", name) for name in names):
        return False
    codes = np.sort(np.array(names, dtype=int))
    return bool(np.ptp(codes) >= 15 * len(codes) and len(set(np.diff(codes))) > 1 and np.mean(codes % 5 == 0) <= 0.5)


def _are_codes(names: list[str]) -> bool:
    return are_blinding_codes(names) or _share(_TREATMENT.fullmatch, names) == 1


def _are_proper(names: list[str]) -> bool:
    """Capitals begin their words, as they do not in a statement. A few may be spelt as `eBay` is."""
    words = [word for name in names for word in name.split()[1:] if len(word) > 3]
    are_titled = _share(lambda name: name[0].isupper() and name.count(" ") < 3, names) >= 0.75
    are_titled |= len(words) >= len(names) and _share(lambda word: not word[0].islower(), words) > 0.8
    return are_blinding_codes(names) or (are_titled and _share(_SERIAL.fullmatch, names) < 0.5)


def _are_plain_words(names: list[str]) -> bool:
    """In small letters, or statements. A number or a capital within most would show that they tell objects apart."""

    def is_plain(name: str) -> bool:
        return len(name) > 1 and not re.search(r"\d|.[A-Z]\w| [A-HJ-Z]\b", name) and name[1:].islower()

    are_statements = np.mean([name.count(" ") for name in names]) >= 2
    return _share(is_plain, names) > 0.6 and bool(are_statements or _share(lambda name: name[0].islower(), names) > 0.6)


def _share(test: Callable[[str], object], names: list[str]) -> float:
    return sum(bool(test(name)) for name in names) / len(names)
