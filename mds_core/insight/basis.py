"""What the other map of a comparison was made from. Its places give that away, so sharing has to know."""

from collections.abc import Iterable
from dataclasses import dataclass

from mds_core.analysis import Analysis
from mds_core.data.labels import locate
from mds_core.data.shape import Shape


@dataclass(frozen=True)
class Basis:
    """The columns and rows behind a map."""

    variables: tuple[str, ...] = ()
    more_objects: tuple[str, ...] = ()
    """The labels that only this map has."""
    pooling: Shape | None = None
    """The choices that decided which rows were pooled, if any were."""


def basis_of(other: Analysis, beside: Analysis) -> Basis:
    data, table = other.dataset, other.space.table
    more: Iterable[str] = (
        [] if other.labels.equals(beside.labels) else other.labels[locate(beside.labels, other.labels) < 0].astype(str)
    )
    return Basis(tuple(table.columns if table else ()), tuple(more), data.shape if data.respondents else None)
