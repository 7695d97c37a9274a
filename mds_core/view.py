"""How a map is shown. Nothing here changes the fit."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from mds_core.errors import InputError
from mds_core.settings import MAX_DIMENSIONS
from mds_core.support.arrays import Floats
from mds_core.support.wording import listing

PAGES = ("map", "data", "steps", "fit", "explain", "compare")
OUTLINES = ("none", "hull", "ellipse")
MAX_CLUSTERS = 10
MAX_NEIGHBOURS = 20


@dataclass(frozen=True)
class View:
    page: str = "map"
    three_d: bool = False
    axes: tuple[int, ...] = (1, 2, 3)
    """The axes to show, numbered from 1: across, up and, in 3D, the third."""
    color: str | None = None
    misfit: bool = False
    """Colour by each object's misfit, instead of by `color`."""
    clusters: int = 0
    """Colour by this many hierarchical clusters, instead of by `color`."""
    size: str | None = None
    symbol: str | None = None
    labels: bool = True
    outline: str = "none"
    """Drawn around each colour's group, in 2D."""
    arrows: tuple[str, ...] = ()
    selection: tuple[str, ...] = ()
    neighbours: int = 5
    """How many true neighbours a lone selected object is joined to."""
    orientation: tuple[tuple[float, ...], ...] | None = None
    """An orthogonal matrix that the coordinates are multiplied by."""
    turned_by_hand: bool = False
    """Only then may aligning a new classical map rotate it, which costs its axes their shares."""
    zoom: tuple[float, ...] | None = None
    """In 2D: left, right, bottom, top."""
    camera: tuple[float, ...] | None = None
    """In 3D: x, y and z of the eye, of the point it looks at, and of the direction that is up."""
    heatmap: str = "B"
    by_similarity: bool = False
    """Order the heatmap's rows so that alike objects are adjacent."""

    def __post_init__(self) -> None:
        # A view can come from a file or a link, so nothing about it is taken on trust.
        for field in fields(self):
            value = _frozen(getattr(self, field.name))
            if not ((value is None and field.default is None) or _RULES[field.name](value)):
                raise InputError(f"The view's {field.name} cannot be {repr(value)[:80]}.")
            object.__setattr__(self, field.name, value)

    def changed(self, **changes: Any) -> "View":
        if unknown := [name for name in changes if name not in _RULES]:
            raise InputError(f"A view has no {listing(unknown)}. It has {listing(_RULES, len(_RULES))}.")
        return replace(self, **changes)

    @property
    def grouped_by(self) -> str | None:
        """The column that colours the map, unless misfit or clusters do."""
        return None if self.misfit or self.clusters else self.color

    @property
    def columns(self) -> list[str]:
        """The columns that the view shows."""
        return list(
            dict.fromkeys(name for name in (self.grouped_by, self.size, self.symbol, *self.arrows) if name is not None)
        )

    @property
    def geometry(self) -> "View":
        """Only what decides where the dots lie."""
        return View(three_d=self.three_d, axes=self.axes, orientation=self.orientation)

    def turn(self, dimensions: int) -> Floats:
        """The orientation as a matrix. One made for another number of dimensions does not apply."""
        fits = self.orientation is not None and len(self.orientation) == dimensions
        return np.array(self.orientation, dtype=float) if fits else np.eye(dimensions)

    def shown_axes(self, dimensions: int) -> list[int]:
        """The positions of the one, two or three axes on screen."""
        wanted = [axis - 1 for axis in self.axes if axis <= dimensions]
        return list(dict.fromkeys([*wanted, *range(dimensions)]))[: 3 if self.three_d else 2]


def _frozen(value: Any) -> Any:
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    if isinstance(value, list | tuple) and _is_text(value):
        return tuple(value)
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value


def _is_text(values: Any) -> bool:
    """Quick even for a selection of a million labels."""
    return isinstance(values, list | tuple) and set(map(type, values)) <= {str}


def _is(kind: type) -> Any:
    return lambda value: isinstance(value, kind)


def _whole(low: int, high: int) -> Any:
    return lambda value: isinstance(value, int) and low <= value <= high


def _each(rule: Any) -> Any:
    return lambda values: isinstance(values, tuple) and all(map(rule, values))


def _numbers(length: int) -> Any:
    is_finite = _each(lambda value: isinstance(value, int | float) and abs(value) < 1e300)
    return lambda values: is_finite(values) and len(values) == length


def _is_orthogonal(rows: Any) -> bool:
    if not (isinstance(rows, tuple) and 0 < len(rows) <= MAX_DIMENSIONS and _each(_numbers(len(rows)))(rows)):
        return False
    matrix = np.clip(np.array(rows, dtype=float), -2, 2)
    return bool(np.allclose(matrix @ matrix.T, np.eye(len(rows)), atol=1e-6))


_RULES = {
    "page": lambda value: value in PAGES,
    "three_d": _is(bool),
    "axes": _each(_whole(1, MAX_DIMENSIONS)),
    "color": _is(str),
    "misfit": _is(bool),
    "clusters": _whole(0, MAX_CLUSTERS),
    "size": _is(str),
    "symbol": _is(str),
    "labels": _is(bool),
    "outline": lambda value: value in OUTLINES,
    "arrows": _is_text,
    "selection": _is_text,
    "neighbours": _whole(0, MAX_NEIGHBOURS),
    "orientation": _is_orthogonal,
    "turned_by_hand": _is(bool),
    "zoom": lambda value: _numbers(4)(value) and value[0] < value[1] and value[2] < value[3],
    "camera": _numbers(9),
    "heatmap": lambda value: value in ("B", "D"),
    "by_similarity": _is(bool),
}
