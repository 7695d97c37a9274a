"""The axes that a map is drawn on, at one scale, and where on screen a point falls."""

from dataclasses import dataclass, replace

import numpy as np

from mds_core.figures.style import FAINT, GREY, Spec, axis
from mds_core.support.arrays import Floats
from mds_core.view import View

# From in front and above, so that the first axis runs to the right and the second away, as on the 2D map laid flat.
AZIMUTH, DISTANCE = np.radians(16), 2.0
# The highest is taken that costs the map no size: a wide, flat one is better seen from above.
ELEVATIONS = np.radians([26, 33, 40])
# Plotly cuts off what lies outside its box, such as the numbers beside the floor.
BOX_MARGIN = 1.5
# Plotly's 3D camera sees an eighth of a turn from top to bottom.
FIELD_OF_VIEW = np.pi / 4
# Beyond this many dots, SVG is slower than WebGL.
MOST_IN_SVG = 4000


@dataclass(frozen=True, eq=False)
class Stage:
    low: Floats
    high: Floats
    area: tuple[float, float]
    """The width and height of the plot in pixels."""
    camera: tuple[float, ...] | None
    """`None` in 2D."""
    home: tuple[float, ...] | None = None
    """The camera from which the map fills the plot."""
    scale: float = 1
    """In 3D, the camera's units for each of the map's."""

    @classmethod
    def around(cls, points: Floats, view: View, area: tuple[float, float]) -> "Stage":
        low, high = points.min(axis=0), points.max(axis=0)
        middle, span = (low + high) / 2, high - low
        span = np.maximum(span, span.max() * 1e-6 or 1)
        if points.shape[1] == 3:
            margin = np.maximum(0.03 * span.max(), (0.25 * span.max() - span) / 2 * [1, 1, 0.5])
            box = cls(low - margin * [1, 1, 2], high + margin * [1, 1, 0], area, None)
            stages = [box._filled_by(points, view, elevation) for elevation in ELEVATIONS]
            return next(stage for stage in stages[::-1] if stage.scale >= 0.97 * stages[0].scale)
        pixels = np.array(area)
        if view.zoom:
            edges = np.reshape(view.zoom, (2, 2))
            middle, scale = edges.mean(axis=1), (pixels / np.ptp(edges, axis=1)).min()
        else:
            room_for_labels = np.minimum(np.array([9, 5]) * view.text_pixels, pixels * 0.17)
            scale = ((pixels - room_for_labels) / span).min()
        return cls(middle - pixels / scale / 2, middle + pixels / scale / 2, area, None)

    def _filled_by(self, points: Floats, view: View, elevation: float) -> "Stage":
        """At the largest scale at which the points, the floor and the post are all seen from the home camera."""
        back = np.array([np.sin(AZIMUTH), -np.cos(AZIMUTH), np.tan(elevation)]) * np.cos(elevation)
        right = np.array([np.cos(AZIMUTH), np.sin(AZIMUTH), 0])
        up, seen = np.cross(back, right), np.vstack([points, self.floor, self.top_of_post]) - self._middle
        area = np.array(self.area)
        room = np.maximum(area - np.array([5, 3]) * view.text_pixels, area / 2)
        slopes = np.tan(FIELD_OF_VIEW / 2) * room / area[1]
        # A point is in view while its offset to a side is at most that side's slope times its distance.
        sides = zip((right, up), slopes, strict=True)
        reach = np.array([[(seen @ (sign * way + slope * back)).max() for sign in (1, -1)] for way, slope in sides])
        scale = float((2 * slopes * DISTANCE / reach.sum(axis=1)).min())
        centre = scale * (reach[:, 0] - reach[:, 1]) / 2 @ np.array([right, up])
        # Most of the room to the sides goes to the right, where the second axis is named.
        centre += right * 1.5 * view.text_pixels * 2 * np.tan(FIELD_OF_VIEW / 2) * DISTANCE / area[1]
        home = tuple(np.concatenate([centre + DISTANCE * back, centre, [0, 0, 1]]).tolist())
        return replace(self, camera=view.camera or home, home=home, scale=scale)

    @property
    def _middle(self) -> Floats:
        return (self.low + self.high) / 2

    @property
    def floor(self) -> Floats:
        """Its corners, anticlockwise from the near left."""
        return np.where([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], self.high, self.low)

    @property
    def top_of_post(self) -> Floats:
        """The third axis stands on the floor's far left corner."""
        return np.where([0, 1, 1], self.high, self.low)

    def pixels(self, points: Floats) -> Floats:
        """From the top left corner of the plot."""
        width, height = self.area
        shares = (points - self.low) / (self.high - self.low)
        if self.camera is None:
            return np.column_stack([shares[:, 0] * width, (1 - shares[:, 1]) * height])
        eye, centre, up = np.reshape(self.camera, (3, 3))
        ahead = _unit(centre - eye)
        right = _unit(np.cross(ahead, up))
        seen = (points - self._middle) * self.scale - eye
        zoom = height / 2 / np.tan(FIELD_OF_VIEW / 2) / np.maximum(seen @ ahead, 1e-9)
        return np.column_stack([width / 2 + seen @ right * zoom, height / 2 - seen @ np.cross(right, ahead) * zoom])

    def position(self, point: Floats) -> Spec:
        return dict(zip("xyz", point.tolist(), strict=False))

    def trace(self, points: Floats, **more: object) -> Spec:
        kind = "scatter" if self.camera is None else "scatter3d"
        return {"type": kind, **dict(zip("xyz", np.ascontiguousarray(points.T), strict=False)), **more}

    def lines(self, starts: Floats, ends: Floats, line: Spec, **more: object) -> Spec:
        breaks = np.full_like(ends, np.nan)
        path = np.stack([np.broadcast_to(starts, ends.shape), ends, breaks], axis=1).reshape(-1, ends.shape[1])
        line = line if self.camera is None else {**line, "width": line["width"] * 2.5}
        return self.trace(path, mode="lines", line=line, hoverinfo="skip", **more)

    def heads(self, starts: Floats, tips: Floats, line: Spec, **more: object) -> Spec:
        """Arrowheads made of lines. In 3D each has four barbs, so that it shows from any side."""
        lengths = np.linalg.norm(tips - starts, axis=1, keepdims=True)
        ahead = (tips - starts) / np.where(lengths, lengths, 1)
        sizes = np.minimum(0.013 * np.linalg.norm(self.high - self.low), 0.5 * lengths)
        side = np.pad(ahead[:, 1::-1] * [1, -1], [(0, 0), (0, ahead.shape[1] - 2)])
        side[~side.any(axis=1), 0] = 1
        side /= np.linalg.norm(side, axis=1, keepdims=True)
        ways = [side] if self.camera is None else [side, np.cross(ahead, side)]
        barbs = np.vstack([tips + sizes * (0.4 * sign * way - ahead) for way in ways for sign in (1, -1)])
        return self.lines(np.tile(tips, (2 * len(ways), 1)), barbs, line, **more)

    def diameter(self, pixels: float | Floats) -> float | Floats:
        """Plotly draws a 3D dot of one size about twice as large as a 2D one, but not where each has its own."""
        return pixels * 0.55 if self.camera and not isinstance(pixels, np.ndarray) else pixels

    def layout(self, titles: list[str], labels: list[Spec], notes: list[Spec], view: View) -> Spec:
        font = {"size": view.text_pixels}
        look = {"showgrid": view.grid, "showticklabels": view.ticks, "tickfont": font}
        if self.camera is None:
            ranges = np.column_stack([self.low, self.high]).tolist()
            if not view.grid:
                look |= {"zerolinecolor": FAINT, "ticks": "outside" if view.ticks else "", "ticklen": 3}
            # With no grid, a box shows where the plot ends.
            box = {"type": "rect", "xref": "paper", "yref": "paper", "x0": 0, "x1": 1, "y0": 0, "y1": 1}
            flat = [axis(title, **look) | {"title": {"text": title, "font": font, "standoff": 6}} for title in titles]
            # The vertical axis of a map in one dimension only spaces the labels.
            up = flat[1] | {"ticklabelstandoff": 2} if len(flat) > 1 else {"visible": False}
            return {
                "xaxis": {**flat[0], "range": ranges[0], "tickangle": 0},
                "yaxis": {**up, "range": ranges[1], "scaleanchor": "x", "scaleratio": 1},
                "annotations": labels + notes,
                "shapes": [] if view.grid else [{**box, "line": {"color": GREY, "width": 1}, "layer": "below"}],
            }
        # The floor and the post stand in for Plotly's axes, whose walls tangle and whose titles get cut off.
        sides = np.full(3, BOX_MARGIN * (self.high - self.low).max())
        ranges = (self._middle[:, None] + np.outer(sides, [-0.5, 0.5])).tolist()
        axes = {
            f"{letter}axis": {"title": {"text": title}, "range": ends, "visible": False, "showspikes": False}
            for letter, title, ends in zip("xyz", titles, ranges, strict=True)
        }
        vectors = map(self.position, np.reshape(self.camera, (3, 3)))
        camera = dict(zip(("eye", "center", "up"), vectors, strict=True))
        box = {"aspectmode": "manual", "aspectratio": self.position(sides * self.scale)}
        return {"scene": {**axes, **box, "camera": camera, "annotations": labels}, "annotations": notes}


def _unit(vector: Floats) -> Floats:
    return np.asarray(vector / (np.linalg.norm(vector) or 1))
