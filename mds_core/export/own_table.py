"""The analyst's own table, with the results beside each row."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mds_core.analysis import Analysis
from mds_core.data.dataset import Dataset
from mds_core.data.filtering import passing
from mds_core.data.joining import free_names
from mds_core.data.label_column import LabelColumn
from mds_core.data.labels import locate
from mds_core.data.levels import Levels
from mds_core.data.pooling import key_column
from mds_core.data.shaping import prepared, row_columns
from mds_core.export.tables import csv, label_header
from mds_core.insight.orientation import oriented
from mds_core.insight.segments.membership import as_column, partitions
from mds_core.project import Project, as_project
from mds_core.support.arrays import Indices
from mds_core.view import View


def table(result: Analysis | Project, view: View | None = None) -> bytes:
    """CSV of the rows that were read, in their order and with their IDs as typed, then the axes and the segment.

    A row that is off the map stays, with blanks. A row that was pooled into a dot has that dot's results.

    Parameters:
        result: An analysis or a project.
        view: Turns the axes, and holds the segments and groups. It takes the place of a project's own.
    """
    project = as_project(result, view)
    return csv(with_results(project.analysis, project.view), index=False)


def with_results(result: Analysis, view: View) -> pd.DataFrame:
    """The rows of `table`. Where the table has a column with the name of a result, the result's gives way."""
    own, places = _rows_and_places(result)
    columns = {each.column: as_column(result, each).array for each in partitions(result, view)}
    found = oriented(result, view).reset_index(drop=True).assign(**columns).reindex(places)
    own = own.astype(dict.fromkeys(own.select_dtypes("datetime").columns, str))
    found = found.set_axis(free_names(found.columns, own.columns, "new"), axis=1)
    return pd.concat([own.reset_index(drop=True), found.reset_index(drop=True)], axis=1)


def _rows_and_places(result: Analysis) -> tuple[pd.DataFrame, Indices]:
    """Each row's place is the position of its dot on the map, or -1."""
    data = result.dataset
    if data.rows_are_dots:
        return _as_typed(data.as_read), _places(result, data.as_read.labels)
    if data.shape.dots.per == "value":
        return _as_typed(data.as_read), _pooled_places(result)
    # A matrix's rows are its objects, and in a grid each row is behind every dot. So the dots are listed.
    on_rows = tuple(each for each in data.shape.filters if each.on == "rows")
    if on_rows != data.shape.filters:
        data = data.with_shape(data.shape.changed(filters=on_rows))
    return _as_typed(replace(data, frame=data.attributes)), _places(result, data.labels)


def _places(result: Analysis, labels: "pd.Index[Any]") -> Indices:
    return np.arange(len(labels)) if labels.equals(result.labels) else locate(result.labels, labels)


def _pooled_places(result: Analysis) -> Indices:
    data = result.dataset
    rows = prepared(data.as_read, data.shape, data.annotations)[0]
    objects = Levels.of(key_column(rows, str(data.shape.dots.column)))
    places = np.append(_places(result, objects.labels), -1)[objects.codes]
    kept = passing(row_columns(rows, data.as_read), data.shape, "rows")
    return places if kept is None else np.where(kept, places, -1)


def _as_typed(data: Dataset) -> pd.DataFrame:
    """The frame, with its labels back among its columns, and without the indicators that the reader added."""
    frame, column = data.frame.drop(columns=list(data.indicators), errors="ignore"), data.label_column or LabelColumn()
    if column.place is None:
        return frame
    labels = frame.index.astype(str).to_series(index=frame.index)
    if column.typed is not None:
        rows = locate(frame.index, column.typed.index)
        labels.iloc[rows[rows >= 0]] = column.typed.array[rows >= 0]
    frame.insert(min(column.place, frame.shape[1]), label_header(frame), labels.array, allow_duplicates=True)
    return frame
