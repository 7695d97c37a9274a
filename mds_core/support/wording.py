"""Counts and lists as they appear in notes and messages."""

from collections.abc import Collection, Sequence
from itertools import islice


def count(number: int, noun: str, plural: str = "") -> str:
    """`1 gap`, `1,200 gaps`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(names: Collection[object], most: int = 5) -> str:
    """`'a', 'b' and 'c'`, or `'a', 'b' and 7 more` past `most` names."""
    words = [f"'{name}'" for name in islice(names, most)]
    if len(names) > most:
        words.append(f"{len(names) - most:,} more")
    return joined(words)


def joined(phrases: Sequence[str]) -> str:
    """`a, b and c`."""
    return " and ".join([", ".join(phrases[:-1]), phrases[-1]]) if len(phrases) > 1 else "".join(phrases)
