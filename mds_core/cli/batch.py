"""From the flags of `mds analyze` to a project.

A choice that comes from a project rests if it does not apply, and is named. One that was typed is then an error.
"""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeGuard

import pandas as pd

from mds_core import resting
from mds_core.analysis import Analysis, solve
from mds_core.cli import shape_flags
from mds_core.cli.flags import as_typed
from mds_core.data.dataset import Dataset
from mds_core.data.doubts import doubts
from mds_core.data.doubts.doubt import Doubt
from mds_core.data.read_options import ReadOptions
from mds_core.data.shape import Level, Shape
from mds_core.data.shaping import applicable, shaped
from mds_core.distance.space import measure
from mds_core.errors import InputError, Question
from mds_core.insight.comparison import compare
from mds_core.insight.new_rows import place
from mds_core.insight.orientation import align, oriented
from mds_core.insight.respondents.findings import stability_or_refusal
from mds_core.project import Project
from mds_core.reading import read, read_annotations
from mds_core.recipe import File, Inputs, Recipe
from mds_core.relabelling import Relabelling
from mds_core.settings import Settings
from mds_core.sharing import files
from mds_core.support.parallel import Progress
from mds_core.support.wording import listing
from mds_core.view import View

Source = Path | bytes


class Run:
    """One `mds analyze`. `not_applied` gathers a phrase for each saved choice that rests."""

    def __init__(self, source: Source, given: Namespace, progress: Progress) -> None:
        self._source, self._given, self._progress = source, given, progress
        self._own = _opened(source) if is_project(source) else None
        self._model = _opened(given.like) if given.like else self._own
        self.not_applied: list[str] = []
        self.remarks: list[str] = []
        self.doubts: list[Doubt] = []

    def project(self) -> Project:
        given, project = self._given, self._mapped()
        names = ("title", "picture_size", "background")
        changes = {name: value for name in names if (value := getattr(given, name)) is not None}
        if given.stability:
            self._resample(project.analysis)
            changes["regions"] = True
        return replace(project, view=self._colored(project).changed(**changes))

    def _resample(self, result: Analysis) -> None:
        found = stability_or_refusal(result, self._progress)
        if isinstance(found, InputError):
            raise found
        self.remarks.append(found.sentence)

    def _colored(self, project: Project) -> View:
        """With both flags, the column colours the map and the segments stay for the tables."""
        given, result, view = self._given, project.analysis, project.view
        if not (given.segments or given.color):
            return view
        # Imported late, since they wait for SciPy.
        from mds_core.insight.segments.naming import colored_by
        from mds_core.insight.segments.suggestion import suggest_segments

        if given.segments:
            suggestion = suggest_segments(result, self._progress)
            self.remarks.append(suggestion.sentence)
            view = colored_by(view, clusters=suggestion.number if given.segments == "auto" else int(given.segments))
        return colored_by(view, str(result.column(given.color).name)) if given.color else view

    def _mapped(self) -> Project:
        """A saved project keeps its map unless a flag changes its data or settings."""
        given, typed = self._given, _typed(self._given, Settings)
        own = None if given.like else self._own
        file, data = self._data()
        earlier = self._model.recipe.inputs if self._model and self._model.recipe else Inputs(file, shape=data.shape)
        annotations, shape = self._annotations(earlier), earlier.shape
        view = self._model.view if self._model else View()
        if given.like and self._model:
            relabelling = Relabelling(self._model.analysis.dataset.as_read, data.as_read)
            shape, view = relabelling.shape(shape), relabelling.view(view, shape.dots)
            for saved in [each for each in annotations if each.part and relabelling.misplaces(annotations[each])]:
                del annotations[saved]
                self.not_applied.append("the annotations that were joined by row number")
        shape, data = self._shaped(data.as_read, shape, annotations)
        if given.without_empty_rows:
            data = data.without_empty_rows()
            shape = shape.changed(excluded=list(dict.fromkeys([*shape.excluded, *data.excluded])))
        if own and not (typed or given.join or given.join_sheet) and data.shape == own.analysis.dataset.shape:
            self.not_applied = []
            return own
        inputs = Inputs(file, tuple(annotations), shape, earlier.settings.changed(**typed))
        self.doubts = doubts(data, inputs.settings.metric)
        result = self._analysis(data, inputs.settings, typed)
        view = self._view(result, view)
        project = Project(result, view, recipe=Recipe(inputs, view), parts={file: data.as_read, **annotations})
        return self._with_overlays(project, own) if own else project

    def _data(self) -> tuple[File, Dataset]:
        typed = _typed(self._given, ReadOptions)
        if self._own and self._own.recipe:
            if typed:
                raise InputError("A project holds data that has been read already, so the reading flags do not apply.")
            return self._own.recipe.inputs.data, self._own.analysis.dataset.as_read
        options = self._model.recipe.inputs.data.options if self._model and self._model.recipe else ReadOptions()
        saved = {name: value for name, value in _typed(options, ReadOptions).items() if name not in typed}
        dropped: dict[str, Any] = {}
        try:
            data = read(self._source, **saved, **typed)
        except Question:
            raise
        except InputError:
            if (found := next(self._readings_without(saved, typed), None)) is None:
                raise
            dropped, data = found
            self.not_applied.append(as_typed(dropped))
        used = {name: value for name, value in (saved | typed).items() if name not in dropped}
        return File(_name_of(self._source), "", ReadOptions.from_overrides(used)), data

    def _readings_without(
        self, saved: dict[str, Any], typed: dict[str, Any]
    ) -> Iterator[tuple[dict[str, Any], Dataset]]:
        """The file as it reads without one of the saved overrides, or without any."""
        for dropped in [*({name: value} for name, value in saved.items()), *([saved] if len(saved) > 1 else [])]:
            with suppress(InputError):
                yield dropped, read(self._source, **{name: saved[name] for name in saved.keys() - dropped}, **typed)

    def _annotations(self, earlier: Inputs) -> dict[File, Any]:
        """With `--like`, a new file of annotations takes the place of the saved ones."""
        given, found = self._given, dict[File, Any]()
        is_joined = given.join or given.join_sheet
        if self._model and not (is_joined and given.like):
            found = {file: self._model.parts[file] for file in earlier.annotations}
        if is_joined:
            source = given.join or self._source
            file = File(_name_of(source), "typed").read_with(sheet=given.join_sheet)
            found[file] = read_annotations(source, sheet=given.join_sheet)
        return found

    def _shaped(self, as_read: Dataset, shape: Shape, annotations: dict[File, pd.DataFrame]) -> tuple[Shape, Dataset]:
        """The choices, resting ones too, and the dataset under those that apply."""
        frames, is_table = tuple(annotations.values()), as_read.kind == "table"
        shape_flags.check_answers(as_read, self._given)

        def with_flags(shape: Shape) -> Shape:
            shape = shape_flags.without_filters(shape, self._given, is_table)
            unfiltered = cache(lambda: applicable(as_read, shape, frames).dataset)

            def level_of(column: str) -> Level:
                return "rows" if is_table and column in as_read.frame.columns else unfiltered().level_of(column)

            return shape.changed(filters=[*shape.filters, *shape_flags.filters(self._given, level_of)])

        chosen = with_flags(shape)
        if self._model is None:
            return chosen, shaped(as_read, chosen, frames)
        applying, joining, phrases, _ = applicable(as_read, chosen, frames)
        self.not_applied += phrases
        kept = [frame for file, frame in annotations.items() if not file.part or any(frame is one for one in joining)]
        # A flag that was passed over comes back here, to be refused.
        return chosen, shaped(as_read, with_flags(applying), tuple(kept))

    def _analysis(self, data: Dataset, chosen: Settings, typed: dict[str, Any]) -> Analysis:
        settings = resting.for_data(chosen, data).changed(**typed) if self._model else chosen
        space = measure(data, settings, self._progress)
        settings = resting.for_space(settings, space).changed(**typed) if self._model else settings
        if rests := {name: value for name, value in vars(chosen).items() if value != getattr(settings, name)}:
            self.not_applied.append(as_typed(rests))
        return solve(data, space, settings, self._progress)

    def _view(self, result: Analysis, saved: View) -> View:
        if self._model is None:
            return saved
        view = resting.for_map(saved, result)
        if lacking := [name for name in saved.columns if name not in view.columns]:
            self.not_applied.append(f"showing {listing(lacking)}")
        return align(result, view, oriented(self._model.analysis, saved))

    def _with_overlays(self, project: Project, saved: Project) -> Project:
        """The pin and the new rows stay with a project, and are laid over its new map."""
        assert project.recipe is not None and saved.recipe is not None
        comparison = placed = None
        with suppress(InputError):
            if saved.pinned:
                comparison = compare(project.analysis, saved.pinned, saved.recipe.pairs_by_row)
        with suppress(InputError):
            placed = None if saved.new_rows is None else place(project.analysis, saved.new_rows)
        if saved.comparison is not None and comparison is None:
            self.not_applied.append("the comparison")
        if saved.placed is not None and placed is None:
            self.not_applied.append("the new rows")
        recipe = replace(saved.recipe, inputs=project.recipe.inputs, view=project.view)
        parts = {**saved.parts, **project.parts}
        return Project(project.analysis, project.view, comparison, placed, saved.pinned, saved.new_rows, recipe, parts)


def is_project(source: Source) -> TypeGuard[Path]:
    return isinstance(source, Path) and source.suffix.lower() == ".mds"


def _name_of(source: Source) -> str:
    """As it was typed, so that a script finds it from the same folder. Standard input has none."""
    return "" if isinstance(source, bytes) else str(source)


def _opened(path: Path) -> Project:
    return files.unpack(files.content_of(path))


def _typed(given: object, record: Any) -> dict[str, Any]:
    """The values that were given for the fields of a record."""
    values = {each.name: getattr(given, each.name) for each in fields(record)}
    return {name: value for name, value in values.items() if value not in (None, ())}
