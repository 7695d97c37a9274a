"""What a map shows, as plain records. A map is drawn from these alone, with no raw values and no distances."""

from dataclasses import dataclass, replace

import numpy as np

from mds_core.errors import InputError
from mds_core.support.arrays import Floats, Indices
from mds_core.support.lazy import lazy
from mds_core.view import View, is_color


@dataclass(frozen=True, eq=False)
class Groups:
    title: str
    codes: Indices
    names: list[str]
    real: int
    """How many names are the column's own. After them may come one for the rarest values and one for gaps."""
    counts: list[int]
    """Of all the objects, where only a sample is drawn."""
    colors: list[str]

    def at(self, rows: Indices) -> "Groups":
        return replace(self, codes=self.codes[rows])

    def fits(self, objects: int) -> bool:
        return (
            self.codes.shape == (objects,)
            and self.codes.dtype.kind in "iu"
            and 0 <= self.codes.min() <= self.codes.max() < len(self.names) == len(self.counts) == len(self.colors)
            and all(map(is_color, self.colors))
        )


@dataclass(frozen=True, eq=False)
class Amounts:
    title: str
    values: Floats

    def at(self, rows: Indices) -> "Amounts":
        return replace(self, values=self.values[rows])

    def fits(self, objects: int) -> bool:
        return self.values.shape == (objects,)


@dataclass(frozen=True, eq=False)
class Sizes:
    title: str
    shares: Floats
    """From 0 to 1 for each object, and 0 for a gap."""
    examples: dict[str, float]
    """For the legend."""

    def at(self, rows: Indices) -> "Sizes":
        return replace(self, shares=self.shares[rows])

    def fits(self, objects: int) -> bool:
        return self.shares.shape == (objects,) and all(0 <= share <= 1 for share in self.examples.values())


@dataclass(frozen=True, eq=False)
class Detail:
    """A column that a hover lists."""

    title: str
    values: Floats
    """For each object, its number or else the position of its text. A gap is NaN."""
    texts: list[str] | None = None

    def at(self, rows: Indices) -> "Detail":
        """Without the texts of the other objects."""
        values = self.values[rows]
        if self.texts is None or len(rows) == len(self.values):
            return replace(self, values=values)
        used = np.unique(values[~np.isnan(values)])
        codes = np.where(np.isnan(values), np.nan, np.searchsorted(used, values))
        return replace(self, values=codes, texts=[self.texts[int(code)] for code in used])

    def fits(self, objects: int) -> bool:
        is_named = self.texts is None or not ((self.values < 0) | (self.values >= len(self.texts))).any()
        return self.values.shape == (objects,) and is_named


@dataclass(frozen=True, eq=False)
class Paths:
    title: str
    steps: list[str]
    """The values of the column that gives the order, in that order."""
    ranks: Indices
    members: Indices
    """For each object, its step and its path, or -1 for a gap."""
    note: str = ""

    def at(self, rows: Indices) -> "Paths":
        return replace(self, ranks=self.ranks[rows], members=self.members[rows])

    def fits(self, objects: int) -> bool:
        return self.ranks.shape == self.members.shape == (objects,) and self.ranks.max() < len(self.steps)


@dataclass(frozen=True)
class Axis:
    name: str
    low: str = ""
    high: str = ""
    """The names of its two ends."""


@dataclass(frozen=True, eq=False)
class Outline:
    group: int
    """A position among the colour's names."""
    path: Floats
    """In 3D, the corners of a convex solid."""
    is_stand_in: bool
    """A hull, where an ellipse was asked for and the group is too small for one."""


@dataclass(frozen=True, eq=False)
class Arrows:
    names: list[str]
    tips: Floats
    r2: list[float]


@dataclass(frozen=True, eq=False)
class Regions:
    """Confidence regions, by their objects' positions among those drawn."""

    rows: list[int]
    shapes: Floats
    """For each, the S of (x − point)' S⁻¹ (x − point) ≤ 1, on the axes of the scene's points."""
    sentence: str

    def fits(self, axes: int) -> bool:
        return (
            bool(self.rows)
            and self.shapes.shape == (len(self.rows), axes, axes)
            and bool(np.isfinite(self.shapes).all())
        )


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Those of one object, by their positions among the objects drawn."""

    of: str
    true: list[int]
    false: list[int]


@dataclass(frozen=True, eq=False)
class Moves:
    """Where objects lie on the pinned map, the longest move first."""

    rows: list[int]
    before: Floats
    total: int


@dataclass(frozen=True, eq=False)
class Points:
    """Named places that are not the map's objects."""

    labels: list[str]
    points: Floats
    total: int


@dataclass(frozen=True, eq=False, repr=False)
class Scene:
    """The objects that are drawn, on the axes that are shown, and what lies over them. All text is unescaped."""

    view: View
    """Drawing reads its title, source, text size, grid, ticks, offsets, hidden groups, selection, zoom and camera."""
    axes: list[Axis]
    labels: list[str]
    points: Floats
    """Two or three columns. The second is zero on a map with one axis."""
    details: tuple[Detail, ...]
    is_labelled: bool
    texts: list[str] | None = None
    """What is written beside the dots, if not their labels."""
    groups: Groups | None = None
    amounts: Amounts | None = None
    """The dots are coloured by groups, by amounts or by neither."""
    symbols: Groups | None = None
    sizes: Sizes | None = None
    outlines: tuple[Outline, ...] = ()
    arrows: Arrows | None = None
    neighbours: Neighbours | None = None
    moves: Moves | None = None
    new_rows: Points | None = None
    species: Points | None = None
    """The variables, at their weighted averages of the objects."""
    regions: Regions | None = None
    likings: Arrows | None = None
    """Towards what respondents or their segments like. A respondent's own has an empty name."""
    paths: Paths | None = None
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        """A scene may have come from a link."""
        if not (self._has_places and self._has_marks and self._has_layers):
            raise InputError("This map is damaged: its parts do not fit together.")

    def __repr__(self) -> str:
        return f"<Scene: {len(self.labels):,} objects in {len(self.axes)}D>"

    @lazy
    def is_kept(self) -> np.ndarray:
        """For each object, whether "show only" leaves it on the map."""
        return self._are_among(self.view.only) if self.view.only else np.ones(len(self.labels), dtype=bool)

    @property
    def is_shown(self) -> np.ndarray:
        """For each object, whether it is kept and its group is not hidden."""
        if self.groups is None:
            return self.is_kept
        is_listed = np.array([name not in self.view.hidden for name in self.groups.names])
        return np.asarray(self.is_kept & is_listed[self.groups.codes])

    @lazy
    def selected_rows(self) -> Indices:
        return np.flatnonzero(self._are_among(self.view.selection) if self.view.selection else ())

    def _are_among(self, labels: tuple[str, ...]) -> np.ndarray:
        return np.fromiter(map(set(labels).__contains__, self.labels), bool, len(self.labels))

    def _are_places(self, points: Floats, count: int) -> bool:
        return count > 0 and points.shape == (count, max(len(self.axes), 2)) and bool(np.isfinite(points).all())

    @property
    def _has_places(self) -> bool:
        return 1 <= len(self.axes) <= 3 and self._are_places(self.points, len(self.labels))

    @property
    def _has_marks(self) -> bool:
        marks, objects = (
            (self.groups, self.amounts, self.symbols, self.sizes, self.paths, *self.details),
            len(self.labels),
        )
        is_described = len(self.texts or self.labels) == objects
        return is_described and all(mark.fits(objects) for mark in marks if mark)

    @property
    def _has_layers(self) -> bool:
        places = [(each.path, each.path.size // self.points.shape[1]) for each in self.outlines]
        rows = [*self.neighbours.true, *self.neighbours.false] if self.neighbours else []
        for arrows in filter(None, (self.arrows, self.likings)):
            places += [(arrows.tips, len(arrows.names)), (arrows.tips, len(arrows.r2))]
        rows += self.regions.rows if self.regions else []
        if self.moves:
            places.append((self.moves.before, len(self.moves.rows)))
            rows += self.moves.rows
        places += [(each.points, len(each.labels)) for each in (self.new_rows, self.species) if each]
        return (
            all(self._are_places(*each) for each in places)
            and (self.regions is None or self.regions.fits(self.points.shape[1]))
            and all(0 <= row < len(self.labels) for row in rows)
            and all(self.groups and 0 <= each.group < len(self.groups.names) for each in self.outlines)
        )
