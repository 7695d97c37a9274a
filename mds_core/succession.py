"""Giving a recipe to the data that follow those it was made for: a corrected file, or next month's."""

from collections.abc import Callable
from dataclasses import fields

import numpy as np
import pandas as pd

from mds_core import resting
from mds_core.data.dataset import Dataset
from mds_core.data.labels import locate
from mds_core.data.offers import opening_shape
from mds_core.data.read_options import ReadOptions
from mds_core.data.shape import Shape
from mds_core.settings import Settings, describe
from mds_core.support.arrays import Indices
from mds_core.support.wording import listing
from mds_core.view import View

COMPARED_OBJECTS = 200
# These describe one file's bytes and values. The others describe a layout, which later files are likely to share.
_OF_ONE_FILE = ("encoding", "delimiter", "decimal", "kind")


def overrides_to_try(old: ReadOptions, is_same_name: bool) -> list[ReadOptions]:
    """How the next file may be meant to be read, the likeliest way first."""
    of_layout = old.changed(**dict.fromkeys(_OF_ONE_FILE))
    return list(dict.fromkeys([old, of_layout] if is_same_name else [of_layout, old]))


def is_another_wave(old: Dataset, new: Dataset) -> bool:
    """Whether the two have mostly the same columns, or are matrices of mostly the same objects."""
    found = locate(old.frame.columns, new.frame.columns)
    if old.kind != new.kind or (found >= 0).mean() <= 0.5:
        return False
    return old.kind == "table" or not _are_opposed(old, new, found)


def has_same_objects(old: Dataset, new: Dataset) -> bool:
    """Whether most of the old objects are among the new."""
    return bool((locate(new.labels, old.labels) >= 0).mean() > 0.5)


def carried_shape(shape: Shape, old: Dataset, new: Dataset, follow: Callable[[Shape], Shape]) -> Shape:
    """What the analyst changed stays. What was only a default for the old data is found anew.

    `follow` gives the rows that a shape names their labels in the new data.
    """
    earlier, opening = opening_shape(old), opening_shape(new)
    if shape == earlier:
        return opening
    by_default = set(earlier.excluded)
    brought_back = by_default - set(shape.excluded)
    shape = follow(shape.changed(excluded=[label for label in shape.excluded if label not in by_default]))
    if shape.dots.per == "row":
        anew = [label for label in opening.excluded if label not in brought_back]
        shape = shape.changed(excluded=list(dict.fromkeys([*shape.excluded, *anew])))
    scored = {name for name, _ in shape.scores} | set(old.frame.columns)
    return shape.changed(scores=[*shape.scores, *(each for each in opening.scores if each[0] not in scored)])


def relabelled(shape: Shape, old: Dataset, new: Dataset) -> Shape:
    """With the same rows excluded or selected, where another column has become their labels."""
    if len(old.labels) != len(new.labels):
        return shape
    labels = new.labels.astype(str)

    def renamed(names: tuple[str, ...]) -> list[str]:
        return [labels[row] if row >= 0 else was for was, row in zip(names, locate(old.labels, names), strict=True)]

    dots_keep_their_labels = shape.dots.per != "row"
    names_rows = {"rows": old.kind == "table", "dots": not dots_keep_their_labels}
    filters = [
        each.changed(values=renamed(each.values or ())) if each.column is None and names_rows[each.on] else each
        for each in shape.filters
    ]
    return shape.changed(
        filters=filters, excluded=shape.excluded if dots_keep_their_labels else renamed(shape.excluded)
    )


def renumbered(shape: Shape, old: Dataset, new: Dataset) -> Shape:
    """With the same rows excluded or selected, where their only labels are their places in the file.

    A row is known again by its values, or by its place if the file was only corrected. One that is not found gets a
    label that no row has, so that the choice rests and does not fall on another row.
    """
    named = [each.values or () for each in shape.filters if each.column is None and each.on == "rows"]
    excluded = shape.excluded if shape.dots.per == "row" else ()
    if not (any(named) or excluded) or not all(map(_is_numbered, (old, new))):
        return shape
    columns = old.frame.columns.intersection(new.frame.columns)
    rows = _rows_in(new.frame[columns], old.frame[columns])

    def renamed(names: tuple[str, ...]) -> list[str]:
        return [
            was if row < 0 else str(new.labels[rows[row]]) if rows[row] >= 0 else f"{was} of the earlier file"
            for was, row in zip(names, locate(old.labels, names), strict=True)
        ]

    filters = [
        each.changed(values=renamed(each.values or ())) if each.column is None and each.on == "rows" else each
        for each in shape.filters
    ]
    return shape.changed(filters=filters, excluded=renamed(excluded) or shape.excluded)


def _is_numbered(data: Dataset) -> bool:
    """Unlike numbers that the file has as a column."""
    labels = data.labels
    if data.kind != "table" or labels.name or data.source.options.label_column:
        return False
    return labels.astype(str).equals(pd.RangeIndex(1, len(labels) + 1).astype(str))


def _rows_in(new: pd.DataFrame, old: pd.DataFrame) -> Indices:
    """Where each of the old rows is now, or -1."""
    if old.columns.empty:
        return np.full(len(old), -1)
    rows = _row_keys(new).get_indexer(_row_keys(old))
    places, start = np.arange(len(old)), new.iloc[: len(old)]
    same_columns = [start[name].equals(old[name]) for name in old.columns]
    if len(new) >= len(old) and max(np.mean(rows == places), np.mean(same_columns)) > 0.5:
        return np.where((rows < 0) & ~np.isin(places, rows), places, rows)
    return rows


def _row_keys(frame: pd.DataFrame) -> pd.MultiIndex:
    """Each row's values, with how many like it came before."""
    hashes = pd.util.hash_pandas_object(frame, index=False)
    return pd.MultiIndex.from_arrays([hashes, hashes.groupby(hashes).cumcount()])


def resting_choices(settings: Settings, view: View, data: Dataset) -> list[str]:
    """A phrase for each setting, and for the columns of the view, that these data rule out."""
    applying = resting.for_data(settings, data)
    phrases = [
        f"the {describe(each.name)['title'].lower()} '{describe(each.name)['options'][chosen].name}'"
        for each in fields(Settings)
        if (chosen := getattr(settings, each.name)) != getattr(applying, each.name)
    ]
    if lacking := [name for name in view.columns if name not in data.attributes.columns]:
        phrases.append(f"showing {listing(lacking)}")
    return phrases


def _are_opposed(old: Dataset, new: Dataset, found: np.ndarray) -> bool:
    """Distances that were read as similarities, because the file before them was, run the other way."""
    ours = np.flatnonzero(found >= 0)[:COMPARED_OBJECTS]
    first, second = np.triu_indices(len(ours), 1)
    pairs = np.array(
        [data.frame.iloc[rows, rows].to_numpy()[first, second] for data, rows in ((old, found[ours]), (new, ours))]
    )
    pairs = pairs[:, ~np.isnan(pairs).any(axis=0)]
    return pairs.shape[1] > 2 and bool(np.cov(pairs)[0, 1] < 0)
