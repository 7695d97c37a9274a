"""What `measure` left out, and why."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal

from mds_core.support.wording import count, listing

Reason = Literal["excluded", "gaps", "no values", "constant", "no weight"]
_WORDS: dict[Reason, tuple[str, str]] = {
    "excluded": ("object", "excluded"),
    "gaps": ("row", "left out for having gaps"),
    "no values": ("row", "left out for having no values"),
    "constant": ("column", "left out for being empty or constant"),
    "no weight": ("column", "left out for having a weight of zero"),
}


@dataclass(frozen=True, eq=False)
class Omission:
    """Rows that are not on the map, or columns that are not in the distance. It names them, and so is never shared."""

    reason: Reason
    names: Collection[Any]

    @property
    def is_rows(self) -> bool:
        return _WORDS[self.reason][0] != "column"

    @property
    def note(self) -> str:
        noun, fate = _WORDS[self.reason]
        return f"{count(len(self.names), noun)} {fate}: {listing(self.names)}."
