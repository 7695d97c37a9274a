"""The dots of a map, and their legend."""

from dataclasses import dataclass

import numpy as np

from mds_core.analysis import Analysis
from mds_core.figures import marks
from mds_core.figures.marks import Amounts, Groups
from mds_core.figures.stage import MOST_IN_SVG, Stage
from mds_core.figures.style import GREY, Cached, Spec, plain
from mds_core.support.arrays import Floats, Indices
from mds_core.view import View

LEGEND_LETTERS = 26
CROWD, TOP_LAYER = 500, 30
# A lighter blue than the palette's, as small dots of that are lost on a dark page.
PLAIN = "#2386C8"


@dataclass(frozen=True, eq=False)
class Dots:
    """The objects that are drawn, and how."""

    rows: Indices
    color: Groups | Amounts | None
    symbol: Groups | None
    size: marks.Sizes | None
    labels: list[str]
    hovers: list[str]
    recede: bool
    """The dots of a crowd shrink, or they would bury a selected object and its neighbours."""
    hidden: tuple[str, ...]

    @classmethod
    def of(
        cls, result: Analysis, view: View, color: Groups | Amounts | None, needed: Indices, cached: Cached
    ) -> "Dots":
        """The `needed` rows are drawn even where the others are a sample."""
        symbol = None if view.symbol is None else cached(marks.groups, result, view.symbol, len(marks.SYMBOLS) - 1)
        size = None if view.size is None else cached(marks.sizes, result, view.size)
        rows = cached(marks.sample_rows, result)
        if is_sample := len(rows) < len(result.labels):
            for found in (color, symbol):
                rows = marks.with_small_groups(rows, found) if isinstance(found, Groups) else rows
            rows = np.union1d(rows, needed)
        hovers = cached(marks.hovers, result, tuple(rows.tolist()) if is_sample else None, tuple(view.columns))
        recede = len(rows) > CROWD and 0 < len(view.selection) <= 2
        return cls(rows, color, symbol, size, result.labels[rows].astype(str).tolist(), hovers, recede, view.hidden)

    @property
    def legend(self) -> list[str]:
        found = [each for each in (self.color, self.symbol) if isinstance(each, Groups)]
        return [
            *(name for each in found for name in (each.title, *each.names)),
            *([self.size.title, *self.size.examples] if self.size else []),
        ]

    def traces(self, points: Floats, stage: Stage) -> list[Spec]:
        traces = self._colored(points, stage)
        if self.symbol and not self._is_keyed_by_itself:
            for name, symbol in zip(self.symbol.names, marks.SYMBOLS, strict=False):
                traces.append(_key(stage, _entry("symbol", self.symbol.title, name), symbol=symbol))
        if self.size:
            for name, share in self.size.examples.items():
                traces.append(_key(stage, _entry("size", self.size.title, name), size=self._diameter(share)))
        return traces

    def _colored(self, points: Floats, stage: Stage) -> list[Spec]:
        def trace(members: np.ndarray, **paint: object) -> Spec:
            return self._trace(points, stage, np.flatnonzero(members), paint)

        if self.color is None:
            return [trace(np.ones(len(self.rows)), color=PLAIN)]
        if isinstance(self.color, Amounts):
            values = self.color.values[self.rows]
            blank = np.isnan(values)
            known = trace(~blank, color=values[~blank], coloraxis="coloraxis")
            return [known, trace(blank, color=GREY)] if blank.any() else [known]
        traces, codes = [], self.color.codes[self.rows]
        layers = _layers(codes) if stage.camera is None and len(codes) > CROWD else np.zeros_like(codes)
        for layer in range(layers.max() + 1):
            for code, name in enumerate(self.color.names):
                color = self.color.color(code)
                # A legend group of its own lets one click hide all of a colour's traces.
                entry = _entry(f"color {code}", None if code else self.color.title, name)
                entry |= {"meta": {"group": name}, "visible": "legendonly" if name in self.hidden else True}
                dots = trace((codes == code) & (layers == layer), color=color) | entry
                traces.append(dots | {"showlegend": self._is_keyed_by_itself and not layer})
                if not (self._is_keyed_by_itself or layer):
                    traces.append(_key(stage, entry, color=color))
        return traces

    @property
    def _is_keyed_by_itself(self) -> bool:
        """A trace's legend entry copies its first dot, which serves only if all dots of a colour look alike."""
        if self.size or not isinstance(self.color, Groups):
            return False
        return self.symbol is None or (self.symbol.title, self.symbol.names) == (self.color.title, self.color.names)

    def _trace(self, points: Floats, stage: Stage, members: Indices, paint: Spec) -> Spec:
        rows, is_flat = self.rows[members], stage.camera is None
        size = self._diameter(self.size.shares[rows]) if self.size else self._usual_diameter
        # Plotly paints translucent 3D dots by trace, not by depth, so the last group would cover the others.
        opacity = 1 if not is_flat else 0.7 if len(self.rows) > CROWD else 0.9
        marker = {
            **paint,
            "size": stage.diameter(size * 0.55 if self.recede else size),
            "opacity": opacity,
            "line": {"width": 0},
        }
        if self.symbol:
            marker["symbol"] = symbols = np.take(marks.SYMBOLS, self.symbol.codes[rows]).tolist()
            if is_flat:
                marker["line"] = {"width": [1.5 * name.endswith("open") for name in symbols]}
        trace = stage.trace(points[rows], mode="markers", marker=marker, hoverinfo="text", showlegend=False)
        trace["hovertext"] = [self.hovers[at] for at in members.tolist()]
        trace["customdata"] = [self.labels[at] for at in members.tolist()]
        return trace | {"type": "scattergl"} if is_flat and len(self.rows) > MOST_IN_SVG else trace

    @property
    def _usual_diameter(self) -> float:
        count = len(self.rows)
        return 10 if count <= 60 else 7.5 if count <= CROWD else 5.5 if count <= 3000 else 4

    def _diameter(self, share: float | Floats) -> float | Floats:
        return self._usual_diameter * (0.3 + 5 * share) ** 0.5


def _layers(codes: Indices) -> Indices:
    """In a flat crowd, the group drawn last would cover the rest. So the groups take turns, in ever thinner layers."""
    turns = np.random.default_rng(0).geometric(0.5, len(codes)) - 1
    # Plotly lists no empty trace in the legend, so each group has a dot in the first layer.
    turns[np.unique(codes, return_index=True)[1]] = 0
    return np.asarray(np.minimum(turns, int(np.log2(len(codes) / TOP_LAYER))))


def _entry(group: str, title: str | None, name: str) -> Spec:
    heading = {"text": plain(title or "", LEGEND_LETTERS)}
    return {"name": plain(name, LEGEND_LETTERS), "legendgroup": group, "legendgrouptitle": heading, "showlegend": True}


def _key(stage: Stage, entry: Spec, **marker: object) -> Spec:
    """A legend entry with no dots."""
    nowhere = np.full((1, len(stage.low)), np.nan)
    return stage.trace(nowhere, mode="markers", marker={"color": GREY, "size": 9, **marker}, **entry)
