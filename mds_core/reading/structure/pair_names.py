"""Headers or labels that each name a pair of objects, such as `Coke vs Pepsi`."""

import os
import re
from collections import Counter
from itertools import product

from mds_core.support.phrases import shared_ends, without_codes

_VERSUS = re.compile(r"(?i)[ _.]+(?:vs?|versus)[ _.]+")
_MARKS = tuple(map(re.compile, (" [-–—/&] ", " ?[-–—] ?", "_+", " ?[/:&|,] ?", r"\.+")))
_QUESTION = re.compile(r"(?i).*(?:[:?\[(]| - |\b(?:are|is|between|from)\b) *|[^_]*_")

Split = dict[int, tuple[str, str]]


def pairs_named(names: dict[int, str]) -> tuple[Split, str] | None:
    """The names that are pairs from one stock of objects, and the question that they all share."""
    for between in (_VERSUS, *_conjunctions(list(names.values())), *_MARKS):
        marked = {j: name for j, name in names.items() if between.search(name)}
        if len(marked) < max(3, len(names) / 2):
            continue
        texts = without_codes(list(marked.values()))
        for before, after in _questions(texts):
            own = (text.removeprefix(before).removesuffix(after).strip(" []()?") for text in texts)
            parts = dict(zip(marked, map(between.split, own), strict=True))
            split = {j: (ends[0], ends[1]) for j, ends in parts.items() if len(ends) == 2 and all(ends)}
            if len(split) >= 0.8 * len(marked) and _draw_on_one_stock(split, is_plain=between is _VERSUS):
                return split, before + after
    return None


def _conjunctions(names: list[str]) -> list[re.Pattern[str]]:
    """Short words that stand inside most names, as `and`, `x`, `to`, `e` or `und` would."""
    inner = (dict.fromkeys(name.split()[1:-1]) for name in names[:200])
    uses = Counter(word for words in inner for word in words if word.isalpha() and len(word) < 7)
    # Of equally common words, those of a question come before the one within the pair.
    common = sorted((word for word in uses if uses[word] >= len(names[:200]) / 2), key=uses.__getitem__)
    return [re.compile(f" {word} ") for word in common[::-1][:4]]


def _questions(texts: list[str]) -> list[tuple[str, str]]:
    """What may stand before and after the pair in each text."""
    start = _QUESTION.match(os.path.commonprefix(texts))  # noqa: RUF071
    before, after = shared_ends(texts)
    # Shared words may also belong to the objects, as in `North Lake vs East Lake`.
    return list(dict.fromkeys(product([start[0] if start else "", "", before], [after, ""])))


def _draw_on_one_stock(split: Split, is_plain: bool) -> bool:
    """Most pairs of the objects are there, unlike in a grid such as `fresh_Zest`, whose two sides share no name."""
    left, right = (set(side) for side in zip(*split.values(), strict=True))
    n, pairs = len(left | right), {frozenset(pair) for pair in split.values() if pair[0] != pair[1]}
    is_shared = len(left & right) >= (n - 2) / 2 and n >= (3 if is_plain else 4)
    # Places on a grid, such as `10, 10`, have every combination.
    is_grid = len(split) == n * n and all(name.isdigit() for name in left)
    return is_shared and not is_grid and len(pairs) >= (n if is_plain else 0.7 * n * (n - 1) / 2)
