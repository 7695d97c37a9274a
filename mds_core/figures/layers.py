"""What is drawn over a map's dots: outlines, arrows, neighbours, a pinned map and new rows."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from mds_core.analysis import Analysis
from mds_core.data.labels import positions
from mds_core.figures.marks import MOST_DRAWN, Groups
from mds_core.figures.stage import Stage
from mds_core.figures.style import ALARM, GREY, PALETTE, Cached, Spec, plain, shortened
from mds_core.insight.comparison import Comparison
from mds_core.insight.orientation import neighbours_on_screen
from mds_core.insight.outlines import outline
from mds_core.insight.vectors import fit_vectors
from mds_core.support.arrays import Floats, Indices
from mds_core.view import View

MOST_MOVES = 60
ARROW = "#CF45BB"


@dataclass(frozen=True, eq=False)
class Layer:
    """The stage is sized to hold every layer, so a layer's traces are made only once that is known."""

    traces: Callable[[Stage], list[Spec]]
    extent: Floats | None = None
    """Points that must be in view."""
    rows: Indices = field(default_factory=lambda: np.empty(0, np.intp))
    """Objects that must be drawn and labelled."""
    tags: list[tuple[Floats, str, Spec]] = field(default_factory=list)
    """Further labels: where, what and in which font."""
    legend: tuple[str, ...] = ()
    obstacles: Floats | None = None
    """Points that no label should cover."""


def outlines(points: Floats, groups: Groups, shape: str) -> Layer:
    paths = {
        code: path for code in range(groups.real) if (path := outline(points[groups.codes == code], shape)) is not None
    }
    name = "Ellipse: 95% of a group" if shape == "ellipse" else "Hull: all of a group"

    def traces(stage: Stage) -> list[Spec]:
        look = {"mode": "lines", "hoverinfo": "skip", "legendgroup": "outlines"}
        drawn = [
            stage.trace(
                path,
                fill="toself",
                fillcolor=_translucent(color),
                line={"color": color, "width": 1.2},
                showlegend=False,
                zorder=-1,
                **look,
            )
            for code, path in paths.items()
            if (color := groups.color(code))
        ]
        key = stage.trace(np.full((1, 2), np.nan), name=name, line={"color": GREY, "width": 1.2}, **look)
        return [*drawn, key] if drawn else []

    return Layer(traces, np.vstack(list(paths.values())) if paths else None, legend=(name,) * bool(paths))


def arrows(result: Analysis, view: View, points: Floats, cached: Cached) -> Layer:
    """An arrow's length goes with its variable's correlation with the map, √R²."""
    fitted = cached(fit_vectors, result, view.arrows, view.geometry).dropna()
    directions = fitted.to_numpy()[:, :-1] * np.sqrt(fitted[["r2"]].to_numpy())
    tips = np.pad(directions, [(0, 0), (0, points.shape[1] - directions.shape[1])]) * 0.8 * np.abs(points).max()
    names = [f"{shortened(name, 23)} (R² {r2:.2f})" for name, r2 in fitted["r2"].items()]

    def traces(stage: Stage) -> list[Spec]:
        return [_arrows(stage, np.zeros_like(tips), tips, ARROW, showlegend=False)]

    shafts = np.linspace(0 * tips, tips, 24, endpoint=False).reshape(-1, tips.shape[1])
    tags = [(tip, name, {"color": ARROW}) for tip, name in zip(tips, names, strict=True)]
    return Layer(traces, tips, tags=tags, obstacles=shafts)


def selection(result: Analysis, view: View, points: Floats, cached: Cached) -> Layer:
    """Rings on the selected objects. A lone one is joined to its true neighbours, and a pair to each other."""
    rows = positions(result.labels, view.selection)
    true = false = rows[:0]
    if len(rows) == 1 and view.neighbours:
        found = cached(neighbours_on_screen, result, view.selection[0], view.neighbours, view.geometry)
        true = positions(result.labels, found.true.index)
        false = positions(result.labels, found.on_map.index[~found.on_map["is_true"].fillna(True)])

    def traces(stage: Stage) -> list[Spec]:
        def rings(where: Indices, name: str, color: str, symbol: str) -> Spec:
            marker = {
                "symbol": symbol,
                "size": stage.diameter(17 if len(rows) < 30 else 11),
                "color": color,
                "line": {"width": 2},
            }
            return stage.trace(
                points[where[:: len(where) // (MOST_DRAWN // 4) + 1]],
                mode="markers",
                marker=marker,
                name=name,
                hoverinfo="skip",
                legend="legend2",
            )

        drawn = [rings(rows, "Selected", ARROW, "circle-open")]
        if len(rows) == 2:
            drawn.append(
                stage.lines(points[rows[0]], points[rows[1:]], {"color": ARROW, "width": 1.2}, showlegend=False)
            )
        if len(true):
            line = {"color": PALETTE[2], "width": 1.6}
            drawn.append(stage.lines(points[rows[0]], points[true], line, name="True neighbour", legend="legend2"))
        if len(false):
            drawn.append(rings(false, "False neighbour", ALARM, "square-open"))
        return drawn

    labelled = np.concatenate([rows, true, false]) if len(rows) <= 20 else rows[:0]
    return Layer(traces, rows=labelled)


def moves(result: Analysis, comparison: Comparison, points: Floats, to_screen: Floats) -> Layer:
    """Arrows from where objects lie on the pinned map; on a large one, for those that moved most."""
    labels = comparison.moves.index[:MOST_MOVES]
    rows = positions(result.labels, labels)
    before = comparison.aligned.to_numpy()[positions(comparison.aligned.index, labels)] @ to_screen
    name = "Pinned map" if len(labels) == len(comparison.moves) else f"Pinned: {len(labels)} longest moves"

    def traces(stage: Stage) -> list[Spec]:
        marker = {"symbol": "circle-open", "size": stage.diameter(7), "color": GREY}
        hovers = [f"{plain(label)}, on the pinned map" for label in labels]
        old = stage.trace(
            before, mode="markers", marker=marker, name=name, hovertext=hovers, hoverinfo="text", legendgroup="moves"
        )
        return [_arrows(stage, before, points[rows], GREY, standoff=5, showlegend=False, legendgroup="moves"), old]

    return Layer(traces, before, rows=rows[:5], legend=(name,))


def new_rows(placed: pd.DataFrame, to_screen: Floats) -> Layer:
    drawn = placed if len(placed) <= MOST_DRAWN // 4 else placed.sample(MOST_DRAWN // 4, random_state=0)
    points, labels = drawn.to_numpy() @ to_screen, [str(label) for label in drawn.index]
    name = "New row" if drawn is placed else f"New rows: {len(drawn):,} drawn"

    def traces(stage: Stage) -> list[Spec]:
        marker = {"symbol": "diamond", "size": stage.diameter(11), "color": ALARM}
        hovers = [f"{plain(label)} (new)" for label in labels]
        return [
            stage.trace(
                points, mode="markers", marker=marker, name=name, hovertext=hovers, hoverinfo="text", legendgroup="new"
            )
        ]

    tags = [(point, label, {"color": ALARM}) for point, label in zip(points[:20], labels, strict=False)]
    return Layer(traces, points, tags=tags, legend=(name,))


def _arrows(stage: Stage, starts: Floats, tips: Floats, color: str, standoff: int = 0, **more: object) -> Spec:
    trace = stage.lines(starts, tips, {"color": color, "width": 1.3}, **more)
    if stage.camera is None:
        is_long = np.linalg.norm(stage.pixels(tips) - stage.pixels(starts), axis=1) > 8 + standoff
        head = {
            "symbol": "arrow",
            "angleref": "previous",
            "standoff": standoff,
            "size": np.outer(is_long, [0, 9, 0]).ravel(),
        }
    else:
        head = {"symbol": "diamond", "size": np.tile([0, 0 if standoff else 7, 0], len(tips))}
    return {**trace, "mode": "lines+markers", "marker": {**head, "color": color, "opacity": 1, "line": {"width": 0}}}


def _translucent(color: str) -> str:
    red, green, blue = bytes.fromhex(color[1:])
    return f"rgba({red},{green},{blue},0.1)"
