"""What stands around a map: its title, notes, axis titles, legend and source.

Margins are fixed here, not by Plotly, since labels are placed for the area that is left.
"""

from dataclasses import dataclass
from math import ceil

from mds_core.figures.dots import CROWD
from mds_core.figures.scene import Axis, Scene
from mds_core.figures.style import MUTED, SEQUENTIAL, Canvas, Spec
from mds_core.figures.text import escaped, plain, width_of, wrapped
from mds_core.support.lazy import lazy

NARROW = 560
EDGE = 6
# Plotly's measures: a line of text in heights of the text, and a legend entry's width beyond its text.
LINE, KEY_WIDTH = 1.3, 46
TITLE_SIZE = 1.4
BOLD_WIDTH = 1.1
# On a screen, a longer legend under the map scrolls.
MOST_BELOW = 190
SPACE = "\u00a0"


@dataclass(frozen=True, eq=False)
class Frame:
    scene: Scene
    canvas: Canvas
    legend_title: str
    legend: list[str]
    """The text of each entry."""

    @property
    def area(self) -> tuple[float, float]:
        """The width and height of the plot."""
        return self._plot_width, self._height - self._top - self._bottom

    def axis_titles(self) -> list[str]:
        if len(self.scene.axes) == 3:
            return [plain(axis_caption(axis)) for axis in self.scene.axes]
        lengths = self._plot_width, self.area[1]
        return [_lines(self._axis_lines(*each)) for each in zip(self.scene.axes, lengths, strict=False)]

    def layout(self) -> Spec:
        margin = {"l": self._left, "r": self._right, "t": self._top, "b": self._bottom, "autoexpand": False}
        clear = {"bgcolor": "rgba(0,0,0,0)", "font": {"size": self._size}, "traceorder": "normal"}
        has_small_dots = len(self.scene.labels) > CROWD or len(self.scene.axes) == 3
        sized = {
            "itemsizing": "constant" if has_small_dots and not self.scene.sizes else "trace",
            "itemwidth": 30,
        }
        heading = {"text": plain(self.legend_title), "side": "top", "font": {"size": self._size, "weight": 700}}
        found: Spec = {
            "height": self._height,
            "margin": margin,
            "legend": {**self._legend_place(), **clear, **sized, "title": heading},
            # A selection's key lies over the plot: making room for it would move the dot that was just clicked.
            "legend2": {"orientation": "h", "x": 0, "y": 1, "yanchor": "top", **clear},
        }
        for column in range(1, self._columns if self._is_beside else 1):
            place = {**self._legend_place(), "x": 1 + column * self._entry_width / self._plot_width}
            found[f"legend{column + 2}"] = {**found["legend"], **place, "title": {**heading, "text": SPACE}}
        if amounts := self.scene.amounts:
            title = {"text": plain(amounts.title, 32), "side": "right", "font": {"size": self._size}}
            end = {"y": 0, "yanchor": "bottom"} if self._is_beside and self.legend else {"y": 1, "yanchor": "top"}
            bar = {"x": 1, "len": 0.45 if self._is_beside else 0.8, "thickness": 12, "outlinewidth": 0, **end}
            found["coloraxis"] = {"colorscale": SEQUENTIAL, "colorbar": {**bar, "title": title}}
        return found

    def in_columns(self, traces: list[Spec]) -> list[Spec]:
        """Plotly cannot wrap a legend beside the plot, so each further column is a legend of its own."""
        listed = [at for at, trace in enumerate(traces) if trace.get("showlegend", True) and "legend" not in trace]
        rows = ceil(len(listed) / self._columns)
        later = {at: f"legend{rank // rows + 2}" for rank, at in enumerate(listed) if rank >= rows and self._is_beside}
        return [trace | {"legend": later[at]} if at in later else trace for at, trace in enumerate(traces)]

    def annotations(self) -> list[Spec]:
        """The title, the source and the notes. They are part of the figure, so that a picture says them too."""
        found: list[Spec] = []

        def write(text: str, y: int, anchor: str, right: float, up: float, **font: object) -> None:
            place = {"xref": "paper", "yref": "paper", "x": 0, "y": y, "xanchor": "left", "yanchor": anchor}
            look = {"showarrow": False, "align": "left", "borderpad": 0, "borderwidth": 0, "font": font}
            found.append({"text": text, "xshift": right, "yshift": up, **place, **look})

        if self._title:
            write(_lines(self._title), 1, "top", EDGE - self._left, self._top - EDGE, size=self._title_size, weight=700)
        if self._source:
            write(_lines(self._source), 0, "bottom", EDGE - self._left, EDGE - self._bottom, color=MUTED)
        if self._notes:
            write(_lines(self._notes), 1, "bottom", 0, 4, color=MUTED)
        return found

    @lazy
    def _size(self) -> float:
        return self.scene.view.text_pixels

    @property
    def _line(self) -> float:
        return LINE * self._size

    @property
    def _title_size(self) -> float:
        return self._size * (1.15 if self.canvas.width < NARROW else TITLE_SIZE)

    @lazy
    def _title(self) -> list[str]:
        return wrapped(self.scene.view.title, self._title_size * BOLD_WIDTH, self.canvas.width - 2 * EDGE)

    @lazy
    def _source(self) -> list[str]:
        return wrapped(self.scene.view.source, self._size, self.canvas.width - 2 * EDGE)

    @lazy
    def _notes(self) -> list[str]:
        return wrapped(" ".join(self.scene.notes), self._size, self.canvas.width - self._left - EDGE)

    @lazy
    def _top(self) -> int:
        title = len(self._title) * LINE * self._title_size + 2 * EDGE if self._title else 0
        return round(title + len(self._notes) * self._line + 8)

    @lazy
    def _left(self) -> int:
        if len(self.scene.axes) != 2:
            return 10 if len(self.scene.axes) == 1 else 0
        # The plot's height depends on this margin, so the title is wrapped for the least that it can be.
        lines = len(self._axis_lines(self.scene.axes[1], 0.6 * self.canvas.height))
        return round(EDGE + 8 + lines * self._line + (3 * self._size if self.scene.view.ticks else 0))

    @lazy
    def _right(self) -> int:
        bar = 7 * self._size if self.scene.amounts else 10
        return round(
            max(bar, self._columns * self._entry_width + 4, width_of(self.legend_title, self._size * BOLD_WIDTH) + 12)
            if self._is_beside and self.legend
            else bar
        )

    @property
    def _plot_width(self) -> int:
        return max(self.canvas.width - self._left - self._right, 40)

    @lazy
    def _under_axis(self) -> float:
        if len(self.scene.axes) == 3:
            return 0
        lines = len(self._axis_lines(self.scene.axes[0], self._plot_width)) + self.scene.view.ticks
        return lines * self._line + 16

    @lazy
    def _bottom(self) -> int:
        source = len(self._source) * self._line + 2 * EDGE if self._source else 0
        return round(self._under_axis + self._legend_below + source)

    @lazy
    def _height(self) -> int:
        """What stands around the plot takes its room, unless the canvas grows for it. The plot always keeps some."""
        around = self._top + self._bottom
        return max(self.canvas.height, around + round(self.canvas.height * self.canvas.least_plot))

    @lazy
    def _entry_width(self) -> float:
        return max((width_of(text, self._size * 1.04) for text in self.legend), default=0) + KEY_WIDTH

    @property
    def _entry_height(self) -> float:
        return max(self._line, 16) + 3

    @lazy
    def _columns(self) -> int:
        """Of a legend beside the plot. A picture cannot scroll, so there it may need several."""
        rows = 0.75 * self.canvas.height // self._entry_height - 1
        return max(ceil(len(self.legend) / rows), 1) if self.canvas.is_picture else 1

    @lazy
    def _is_beside(self) -> bool:
        return self.canvas.width >= NARROW and self._columns * self._entry_width < 0.55 * self.canvas.width

    @lazy
    def _legend_below(self) -> float:
        """Its height. Plotly sets entries in one row if they fit, or else in columns as wide as the widest."""
        if self._is_beside or not self.legend:
            return 0
        room = self.canvas.width - 2 * EDGE
        is_one_row = sum(width_of(text, self._size * 1.04) + KEY_WIDTH for text in self.legend) < room
        rows = 1 if is_one_row else ceil(len(self.legend) / max(room // self._entry_width, 1))
        height = (rows + bool(self.legend_title)) * self._entry_height + 8
        return height if self.canvas.is_picture else min(height, MOST_BELOW)

    def _legend_place(self) -> Spec:
        if self._is_beside:
            return {"x": 1, "y": 1, "xanchor": "left", "yanchor": "top"}
        top = (self._bottom - self._under_axis) / self._height
        place = {
            "xref": "container",
            "yref": "container",
            "x": EDGE / 2 / self.canvas.width,
            "y": top,
            "xanchor": "left",
            "yanchor": "top",
        }
        return {**place, "orientation": "h", "maxheight": max(self._legend_below, 30)}

    def _axis_lines(self, axis: Axis, length: float) -> list[str]:
        """The names of the ends stand as far apart as the axis is long, with the axis's name between them or below."""
        if not (axis.low or axis.high):
            return wrapped(axis.name, self._size, length)
        low, high = _ends(axis)
        before, name, after, space = (width_of(text, self._size) for text in (low, axis.name, high, SPACE))

        def gap(pixels: float) -> str:
            return SPACE * int(pixels / space)

        side = (0.96 * length - name) / 2
        if side - max(before, after) > 3 * space:
            return [low + gap(side - before) + axis.name + gap(side - after) + high]
        if (between := 0.96 * length - before - after) > 3 * space:
            return [low + gap(between) + high, *wrapped(axis.name, self._size, length)]
        return [line for text in (low, axis.name, high) for line in wrapped(text, self._size, length)]


def axis_caption(axis: Axis) -> str:
    """Its name between those of its ends, in one line."""
    low, high = _ends(axis)
    return (SPACE * 6).join(filter(None, (low, axis.name, high)))


def _ends(axis: Axis) -> tuple[str, str]:
    return f"← {axis.low}" if axis.low else "", f"{axis.high} →" if axis.high else ""


def _lines(lines: list[str]) -> str:
    return "<br>".join(escaped(line).replace("\n", " ") for line in lines)
