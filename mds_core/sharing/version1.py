"""The migration from format 1, whose values stand in a fixed order and have no names."""

import re
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from mds_core.analysis import axis_names
from mds_core.data.dataset import Dataset
from mds_core.data.limits import MAX_MATRIX_OBJECTS, MAX_ROWS
from mds_core.data.read_options import Kind
from mds_core.data.reading_facts import PairsAveraged
from mds_core.data.shape import Shape
from mds_core.insight.comparison import Comparison
from mds_core.recipe import File, Inputs, Recipe
from mds_core.settings import Settings
from mds_core.sharing.archive import Reader, require, require_at_most
from mds_core.sharing.arrays import symmetric_frame
from mds_core.sharing.schema import Saved, SavedMap
from mds_core.solvers.solution import Solution
from mds_core.view import View

# Format 1 had no facts, and kept this one in a note whose words can no longer change.
_AVERAGED = re.compile(r"[\d,]+ values were averaged by pair\..* with ([\d,]+)(?: to ([\d,]+))? for each\.")


class _Labels(msgspec.Struct):
    count: int
    name: str | None = None
    whole: bool = False


class _Dataset(msgspec.Struct):
    kind: Kind
    labels: _Labels
    notes: tuple[str, ...]
    joined: list[tuple[str, str]] | None
    excluded: int
    columns: list[tuple[str, str]] = []
    roles: dict[str, str] = {}


class _Map(msgspec.Struct):
    shape: tuple[int, int]
    eigenvalues: list[float] | None
    landmarks: list[int] | None
    notes: tuple[str, ...]
    constant: float
    starts: int
    agreeing: int
    converged: bool
    collapsed: bool


class _Comparison(msgspec.Struct):
    m2: float
    mantel_r: float | None
    mantel_is_sampled: bool
    notes: tuple[str, ...]
    labels: _Labels


class _Placed(msgspec.Struct):
    labels: _Labels


class _Manifest(msgspec.Struct):
    settings: dict[str, Any]
    view: dict[str, Any]
    dataset: _Dataset
    map: _Map
    comparison: _Comparison | None = None
    placed: _Placed | None = None


def migrated(reader: Reader) -> Saved:
    """Joined columns become a file of annotations, and roles and exclusions the shape. The rest stays a picture."""
    manifest = msgspec.convert(reader.manifest, _Manifest)
    view = View(**{**manifest.view, "selection": _labels(_Labels(manifest.view["selection"]), reader)})
    data = _dataset(manifest.dataset, reader)
    joined = manifest.dataset.joined
    frames = {"annotations": _columns(joined, data.labels, reader)} if joined else {}
    shape = Shape().changed(roles=manifest.dataset.roles, excluded=_labels(_Labels(manifest.dataset.excluded), reader))
    settings, dimensions = Settings(**manifest.settings), manifest.map.shape[1]
    solution = _solution(manifest.map, reader)
    comparison = None if manifest.comparison is None else _comparison(manifest.comparison, dimensions, reader)
    placed = None if manifest.placed is None else _points(manifest.placed.labels, dimensions, reader)
    reader.finish()
    inputs = Inputs(File("", "", part="data"), tuple(File("", "", part=part) for part in frames), shape, settings)
    return Saved(Recipe(inputs, view), SavedMap(settings, solution), {"data": data}, frames, None, comparison, placed)


def _dataset(saved: _Dataset, reader: Reader) -> Dataset:
    labels = _labels(saved.labels, reader)
    if saved.kind == "table":
        frame = _columns(saved.columns, labels, reader)
    else:
        require_at_most(MAX_MATRIX_OBJECTS, len(labels), "objects in a matrix")
        frame = symmetric_frame((reader.numbers(number + 1) for number in range(len(labels))), labels)
    facts = tuple(
        PairsAveraged(*(int(each.replace(",", "")) for each in (found[1], found[2] or found[1])))
        for found in filter(None, map(_AVERAGED.fullmatch, saved.notes))
    )
    return Dataset(saved.kind, frame, notes=saved.notes, facts=facts)


def _labels(saved: _Labels, reader: Reader) -> "pd.Index[Any]":
    require_at_most(MAX_ROWS, saved.count, "objects")
    labels = pd.Index(reader.text(saved.count), name=saved.name)
    return labels.astype(np.int64) if saved.whole else labels


def _columns(saved: list[tuple[str, str]], labels: "pd.Index[Any]", reader: Reader) -> pd.DataFrame:
    """Names may repeat, as they do where one file was joined twice."""
    columns: list[Any] = []
    for _, kind in saved:
        require(kind in ("number", "date", "text"))
        if kind == "number":
            columns.append(reader.numbers(len(labels)))
        else:
            text = reader.text(len(labels))
            columns.append((pd.to_datetime(text, format="ISO8601") if kind == "date" else text).array)
    return pd.DataFrame(dict(enumerate(columns)), index=labels).set_axis([name for name, _ in saved], axis=1)


def _solution(saved: _Map, reader: Reader) -> Solution:
    return Solution(
        reader.numbers(saved.shape[0] * saved.shape[1]).reshape(saved.shape),
        eigenvalues=None if saved.eigenvalues is None else np.array(saved.eigenvalues),
        landmarks=None if saved.landmarks is None else np.unique(np.array(saved.landmarks, np.intp)),
        notes=saved.notes,
        constant=saved.constant,
        starts=saved.starts,
        agreeing=saved.agreeing,
        converged=saved.converged,
        collapsed=saved.collapsed,
    )


def _comparison(saved: _Comparison, dimensions: int, reader: Reader) -> Comparison:
    aligned = _points(saved.labels, dimensions, reader)
    moves = pd.Series(reader.numbers(len(aligned)), index=aligned.index, name="moved")
    return Comparison(
        m2=saved.m2,
        mantel_r=np.nan if saved.mantel_r is None else saved.mantel_r,
        aligned=aligned,
        moves=moves.sort_values(ascending=False, kind="stable"),
        mantel_is_sampled=saved.mantel_is_sampled,
        notes=saved.notes,
    )


def _points(labels: _Labels, dimensions: int, reader: Reader) -> pd.DataFrame:
    index = _labels(labels, reader)
    points = reader.numbers(len(index) * dimensions).reshape(len(index), dimensions)
    return pd.DataFrame(points, index=index, columns=axis_names(dimensions))
