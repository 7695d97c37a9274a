"""How a map is shown. Nothing here changes the fit."""

from dataclasses import dataclass

import numpy as np

from mds_core.settings import MAX_DIMENSIONS
from mds_core.support.arrays import Floats
from mds_core.support.validation import Choices, choice, number, rule

PAGES = ("map", "data", "steps", "fit", "explain", "compare")
OUTLINES = ("none", "hull", "ellipse")
MAX_CLUSTERS = 10
MAX_NEIGHBOURS = 20


def _are_axes(axes: tuple[int, ...]) -> bool:
    return all(1 <= axis <= MAX_DIMENSIONS for axis in axes)


def _are_finite(values: tuple[float, ...], length: int) -> bool:
    return len(values) == length and all(abs(value) < 1e300 for value in values)


def _is_orthogonal(rows: tuple[tuple[float, ...], ...]) -> bool:
    if not (0 < len(rows) <= MAX_DIMENSIONS and all(_are_finite(row, len(rows)) for row in rows)):
        return False
    matrix = np.clip(rows, -2, 2)
    return bool(np.allclose(matrix @ matrix.T, np.eye(len(rows)), atol=1e-6))


def _is_window(edges: tuple[float, ...]) -> bool:
    return _are_finite(edges, 4) and edges[0] < edges[1] and edges[2] < edges[3]


@dataclass(frozen=True, repr=False)
class View(Choices):
    """The display choices: axes, colours, selection and orientation."""

    page: str = choice("map", PAGES)
    three_d: bool = False
    axes: tuple[int, ...] = rule((1, 2, 3), f"numbers of axes, from 1 to {MAX_DIMENSIONS}", _are_axes)
    """The axes to show: across, up and, in 3D, the third."""
    color: str | None = None
    color_as: str | None = choice(None, ("groups", "trend"))
    """What a numeric `color` is taken for. By default, whole numbers that repeat are groups, and others a trend."""
    hidden: tuple[str, ...] = ()
    """The names of the colour's groups that are not drawn."""
    misfit: bool = False
    """Colour by each object's misfit, instead of by `color`."""
    clusters: int = number(0, 0, MAX_CLUSTERS)
    """Colour by this many hierarchical clusters, instead of by `color`."""
    size: str | None = None
    symbol: str | None = None
    labels: bool = True
    outline: str = choice("none", OUTLINES)
    """Drawn around each colour's group, in 2D."""
    arrows: tuple[str, ...] = ()
    selection: tuple[str, ...] = ()
    neighbours: int = number(5, 0, MAX_NEIGHBOURS)
    """How many true neighbours a lone selected object is joined to."""
    orientation: tuple[tuple[float, ...], ...] | None = rule(None, "an orthogonal matrix", _is_orthogonal)
    """What the coordinates are multiplied by."""
    turned_by_hand: bool = False
    """Only then may aligning a new classical map rotate it, which costs its axes their shares."""
    zoom: tuple[float, ...] | None = rule(None, "four numbers: left, right, bottom and top", _is_window)
    camera: tuple[float, ...] | None = rule(None, "nine numbers", lambda values: _are_finite(values, 9))
    """In 3D: x, y and z of the eye, of the point it looks at, and of the direction that is up."""
    heatmap: str = choice("B", ("B", "D"))
    by_similarity: bool = False
    """Order the heatmap's rows so that alike objects are adjacent."""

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
