"""Parting what differs between a questionnaire's headers from the numbers and words around it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

_CODE = re.compile(r"(?:\(?\d[\d.]*[a-z]?[.):]|\d+[./]\d+|(?:\d+_)?[A-Za-z]{1,4}_?\d[\w.#]*[):]?) +(?:- )?(?=\S)")
_TOKEN = re.compile(r"[^\W_]+|.", re.DOTALL)


def is_code(name: str) -> bool:
    """Whether a header only numbers its question, as `Q2_1` does."""
    return _CODE.match(f"{name} ?") is not None and " " not in name


def without_codes(names: Sequence[str]) -> list[str]:
    """Without the `1.` or `Q2_1` before each, if most have one of their own and the rest still tells them apart."""
    codes = [found[0] if (found := _CODE.match(name)) else "" for name in names]
    uses = Counter(codes)
    codes = [code if uses[code] == 1 else "" for code in codes]
    bare = [name.removeprefix(code) for name, code in zip(names, codes, strict=True)]
    are_coded = sum(map(bool, codes)) > len(names) / 2 and len(set(bare)) > 0.8 * len(set(names))
    return bare if are_coded else list(names)


def shared_ends(names: Sequence[str]) -> tuple[str, str]:
    """The whole words and marks with which all the names begin, and those with which they then end."""
    tokens = [_TOKEN.findall(name) for name in names]
    start = _shared_start(tokens)
    end = _shared_start([each[len(start) :][::-1] for each in tokens])
    return "".join(start), "".join(end[::-1])


def _shared_start(tokens: list[list[str]]) -> list[str]:
    return [same[0] for same in takewhile(lambda each: len(set(each)) == 1, zip(*tokens, strict=False))]
