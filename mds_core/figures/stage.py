"""The axes that a map is drawn on, at one scale, and where on screen a point falls."""

from dataclasses import dataclass

import numpy as np

from mds_core.figures.style import FAINT, GREY, Spec, axis
from mds_core.support.arrays import Floats
from mds_core.view import View

# From in front and above, so that the first axis runs to the right as it does in 2D.
DEFAULT_CAMERA = (0.75, -1.65, 0.7, 0.0, 0.0, -0.17, 0.0, 0.0, 1.0)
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

    @classmethod
    def around(cls, points: Floats, view: View, area: tuple[float, float]) -> "Stage":
        low, high = points.min(axis=0), points.max(axis=0)
        middle, span = (low + high) / 2, high - low
        span = np.maximum(span, span.max() * 1e-6 or 1)
        if points.shape[1] == 3:
            half = np.maximum(span * 1.08, span.max() * 0.4) / 2
            return cls(middle - half, middle + half, area, view.camera or DEFAULT_CAMERA)
        pixels = np.array(area)
        if view.zoom:
            edges = np.reshape(view.zoom, (2, 2))
            middle, scale = edges.mean(axis=1), (pixels / np.ptp(edges, axis=1)).min()
        else:
            room_for_labels = np.minimum(np.array([9, 5]) * view.text_pixels, pixels * 0.17)
            scale = ((pixels - room_for_labels) / span).min()
        return cls(middle - pixels / scale / 2, middle + pixels / scale / 2, area, None)

    @property
    def _box(self) -> Floats:
        """The sides of the 3D box, in the camera's units."""
        span = self.high - self.low
        return np.asarray(span / np.linalg.norm(span) * 1.72 * min(0.8 * self.area[0] / self.area[1], 1.0))

    def pixels(self, points: Floats) -> Floats:
        """From the top left corner of the plot."""
        width, height = self.area
        shares = (points - self.low) / (self.high - self.low)
        if self.camera is None:
            return np.column_stack([shares[:, 0] * width, (1 - shares[:, 1]) * height])
        eye, centre, up = np.reshape(self.camera, (3, 3))
        ahead = _unit(centre - eye)
        right = _unit(np.cross(ahead, up))
        seen = (shares - 0.5) * self._box - eye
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

    def diameter(self, pixels: float | Floats) -> float | Floats:
        """Plotly draws a 3D dot of one size about twice as large as a 2D one, but not where each has its own."""
        return pixels * 0.55 if self.camera and not isinstance(pixels, np.ndarray) else pixels

    def layout(self, titles: list[str], labels: list[Spec], notes: list[Spec], view: View) -> Spec:
        ranges = np.column_stack([self.low, self.high]).tolist()
        font = {"size": view.text_pixels}
        look = {"showgrid": view.grid, "showticklabels": view.ticks, "tickfont": font}
        if self.camera is None:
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
        axes = {
            f"{letter}axis": axis(title, range=ends, gridcolor="#999999", showspikes=False, nticks=5, **look)
            for letter, title, ends in zip("xyz", titles, ranges, strict=True)
        }
        vectors = map(self.position, np.reshape(self.camera, (3, 3)))
        camera = dict(zip(("eye", "center", "up"), vectors, strict=True))
        box = {"aspectmode": "manual", "aspectratio": self.position(self._box)}
        return {"scene": {**axes, **box, "camera": camera, "annotations": labels}, "annotations": notes}


def _unit(vector: Floats) -> Floats:
    return np.asarray(vector / (np.linalg.norm(vector) or 1))
