"""How a table's labels stood in its file, so that its rows can be given back as they came."""

from dataclasses import dataclass
from typing import Any

import pandas as pd


@dataclass(frozen=True, eq=False)
class LabelColumn:
    """The place of the labels among the columns, and those that were typed otherwise."""

    place: int | None = 0
    """`None` if the labels are row numbers, or come from columns that the table still has."""
    typed: "pd.Series[str] | None" = None
    """By label, the cells that were numbered to tell them apart, were blank, or were tidied."""

    @classmethod
    def of(cls, labels: "pd.Index[Any]", cells: Any, place: int = 0) -> "LabelColumn":
        """`cells` are what the labels were made from."""
        if cells is labels:
            return cls(place)
        typed = pd.Series(pd.array(cells, dtype="str"), index=labels.astype(str))
        changed = typed[typed.array != typed.index.array]
        return cls(place, changed if len(changed) else None)
