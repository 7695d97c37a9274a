"""The map itself, in 2D or 3D."""

import numpy as np

from mds_core.analysis import Analysis
from mds_core.figures import layers, marks
from mds_core.figures.dots import LEGEND_LETTERS, Dots
from mds_core.figures.labels import LONGEST, Placed, place_labels, text_width
from mds_core.figures.layers import Layer
from mds_core.figures.marks import Amounts, Groups
from mds_core.figures.stage import Stage
from mds_core.figures.style import (
    GREY,
    SEQUENTIAL,
    Cached,
    Canvas,
    Spec,
    caption,
    compute,
    layout,
    plain,
    shortened,
)
from mds_core.insight.orientation import axis_labels
from mds_core.project import Project
from mds_core.support.arrays import Floats, Indices
from mds_core.support.wording import count
from mds_core.view import View

NARROW = 560
# Up to this many objects, measuring the stress does not delay the map.
MOST_WITH_STRESS = 500
# Behind the labels that must be read even over dots.
VEIL = "rgba(255,255,255,0.8)"
LEADER = {"showarrow": True, "arrowhead": 0, "arrowwidth": 1, "arrowcolor": GREY, "standoff": 4}


def map_spec(project: Project, canvas: Canvas, cached: Cached = compute) -> Spec:
    result, view = project.analysis, project.view
    shown = view.shown_axes(len(result.axes))
    to_screen = np.pad(view.turn(len(result.axes))[:, shown], [(0, 0), (0, int(len(shown) == 1))])
    points = result.points @ to_screen
    color = marks.coloring(result, view, cached)
    over = _layers(project, points, to_screen, color, cached)
    marked = np.concatenate([np.empty(0, np.intp), *(layer.rows for layer in over)])
    dots = Dots.of(result, view, color, marked, cached)

    legend = [*dots.legend, *(name for layer in over for name in layer.legend)]
    frame = _frame(canvas, legend, isinstance(color, Amounts), is_flat=len(shown) < 3)
    margin = frame["margin"]
    area = canvas.width - margin["l"] - margin["r"], frame["height"] - margin["t"] - margin["b"]
    extents = [points[dots.rows], *(layer.extent for layer in over if layer.extent is not None)]
    stage = Stage.around(np.vstack(extents), view, area)

    traces = [*dots.traces(points, stage), *(trace for layer in over for trace in layer.traces(stage))]
    notes = _notes(result, len(dots.rows))
    labels = _labels(dots, points, marked, over, stage, view)
    axes = stage.layout(axis_titles(result, view), labels, [caption(" ".join(notes))] * bool(notes))
    frame["legend"]["itemsizing"] = "trace" if dots.size else "constant"
    if isinstance(color, Amounts):
        frame["coloraxis"]["colorbar"]["title"] = {"text": plain(color.title, 32), "side": "right"}
    return {"data": traces, "layout": layout(**frame, **axes, showlegend=True, hovermode="closest")}


def axis_titles(result: Analysis, view: View) -> list[str]:
    """A share is shown once it is known: the map never waits for it."""
    names = axis_labels(result, view)
    if result.spectrum_is_quick and (explained := result.explained) is not None:
        about = "≈ " * result.spectrum.is_estimate
        names = [f"{name} ({about}{explained[name]:.1%})" if name in explained else name for name in names]
    return [names[axis] for axis in view.shown_axes(len(names))]


def _layers(
    project: Project, points: Floats, to_screen: Floats, color: Groups | Amounts | None, cached: Cached
) -> list[Layer]:
    result, view, found = project.analysis, project.view, []
    if view.outline != "none" and isinstance(color, Groups) and len(view.shown_axes(len(result.axes))) == 2:
        found.append(layers.outlines(points, color, view.outline))
    if view.arrows:
        found.append(layers.arrows(result, view, points, cached))
    if project.comparison is not None:
        found.append(layers.moves(result, project.comparison, points, to_screen))
    if project.placed is not None:
        found.append(layers.new_rows(project.placed, to_screen))
    # Last, so that selecting moves no other trace from its position.
    if view.selection:
        found.append(layers.selection(result, view, points, cached))
    return found


def _frame(canvas: Canvas, legend: list[str], has_colorbar: bool, is_flat: bool) -> Spec:
    """Margins are fixed here, not by Plotly, since labels are placed for the area that is left."""
    margin = {"l": 58 if is_flat else 0, "r": 10, "t": 28, "b": 48 if is_flat else 0, "autoexpand": False}
    height, place = canvas.height, {"x": 1, "y": 1, "xanchor": "left", "yanchor": "top"}
    bar = {"x": 1, "y": 0 if legend else 1, "yanchor": "bottom" if legend else "top", "len": 0.45, "thickness": 12}
    if canvas.width >= NARROW:
        widest = max((text_width(shortened(name, LEGEND_LETTERS)) + 56 for name in legend), default=10)
        margin["r"] = round(max(widest, 84 * has_colorbar))
    else:
        below = min(20 * len(legend) + 12, 190) * bool(legend)
        margin["r"], margin["b"], height = max(10, 84 * has_colorbar), margin["b"] + below, height + below
        place = {"x": 0, "y": 0, "yref": "container", "yanchor": "bottom", "maxheight": max(below, 30)}
    return {
        "height": height,
        "margin": margin,
        "legend": {**place, "tracegroupgap": 0, "bgcolor": "rgba(0,0,0,0)"},
        # A selection's key lies over the plot: making room for it would move the dot that was just clicked.
        "legend2": {"orientation": "h", "x": 0, "y": 1, "yanchor": "top", "bgcolor": "rgba(0,0,0,0)"},
        "coloraxis": {"colorscale": SEQUENTIAL, "colorbar": {**bar, "outlinewidth": 0}},
    }


def _notes(result: Analysis, drawn: int) -> list[str]:
    notes, size = ["Approximate: placed around landmarks."] * result.is_approximate, len(result.labels)
    if not result.method.is_spectral and size <= MOST_WITH_STRESS:
        notes.append(f"Stress-1 in {count(len(result.axes), 'dimension')}: {result.stress1:.3f}")
    if drawn < size:
        notes.append(f"{drawn:,} of {size:,} objects drawn, with outliers and small groups kept.")
    return notes


def _labels(dots: Dots, points: Floats, marked: Indices, over: list[Layer], stage: Stage, view: View) -> list[Spec]:
    """The `marked` objects and the layers' tags come first, then as many other objects as there is room for."""
    tags, drawn = [tag for layer in over for tag in layer.tags], len(dots.rows)
    spots = np.vstack([points[dots.rows], *(spot for spot, _, _ in tags)])
    texts = [shortened(label, LONGEST) for label in dots.labels] + [shortened(text, 40) for _, text, _ in tags]
    first = [*dict.fromkeys(np.searchsorted(dots.rows, marked).tolist()), *range(drawn, len(spots))]
    obstacles = np.vstack([spots[:0], *(layer.obstacles for layer in over if layer.obstacles is not None)])

    def annotation(label: Placed) -> Spec:
        look: Spec = {"xanchor": "center", "yanchor": "middle", "borderpad": 0, "borderwidth": 0}
        if label.point >= drawn:
            look |= {"font": tags[label.point - drawn][2], "bgcolor": VEIL}
        elif len(view.selection) <= 2 and dots.labels[label.point] in view.selection:
            look |= {"font": {"color": layers.ARROW}, "bgcolor": VEIL}
        if label.needs_line:
            look |= {"ax": label.right, "ay": label.down, **LEADER}
        else:
            look |= {"xshift": label.right, "yshift": -label.down, "showarrow": False}
        return {**stage.position(spots[label.point]), "text": plain(texts[label.point]), **look}

    optional = drawn if view.labels and (view.zoom or not dots.recede) else 0
    placed = place_labels(stage.pixels(spots), texts, first, optional, stage.area, stage.pixels(obstacles))
    return [annotation(label) for label in placed]
