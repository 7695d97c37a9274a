"""Whether the rows are the objects, or are answers or piles that belong to other objects."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mds_core.data import grids, surveys
from mds_core.data.dataset import Dataset
from mds_core.data.doubts import codes
from mds_core.data.doubts.doubt import LETTERS, Doubt
from mds_core.data.doubts.keys import are_names, are_people, keys_of, name_of
from mds_core.data.doubts.records import FEW_MEASURES, crossed_cells, long_form
from mds_core.data.levels import Levels, are_planned
from mds_core.data.pooling import header_objects
from mds_core.data.shape import Dots, other_part
from mds_core.data.surveys import has_names
from mds_core.errors import Answer
from mds_core.support.wording import listing

MOST_CARDS = 120
FEWEST_TRIALS = 8


def piles(data: Dataset, numbers: pd.DataFrame) -> Doubt | None:
    """Few objects, and about as many columns that each group them in a way of their own."""
    rows, columns = data.frame.shape
    if not 6 <= rows <= MOST_CARDS or not max(5, rows / 2, 0.7 * columns) <= len(data.variables) <= 20 * MOST_CARDS:
        return None
    cells = data.frame[data.variables]
    are_codes = len(codes.suspected_codes(numbers)) > 0.4 * columns and numbers.max().nunique() >= 3
    are_piles = numbers.columns.empty or (are_codes and not str(data.labels[0]).isdigit())
    if not are_piles or (cells.nunique() >= 3).mean() < 0.8 or cells.isna().to_numpy().mean() > 0.1:
        return None
    question = "Does each column name the piles into which one respondent sorted the objects?"
    answers = (
        Answer("They are piles", {"kind": "sorting"}),
        Answer("Each row does", {"kind": "sorting", "transpose": True}),
    )
    return Doubt("piles", question, answers, "They are not piles")


def several_rows(data: Dataset, numbers: pd.DataFrame) -> Doubt | None:
    """Rows that belong together may be averaged, or spread into variables. Where both could be, one question asks."""
    pooled = _answers(data, numbers) or _trials(data)
    is_survey = len(numbers.columns) > FEW_MEASURES and surveys.are_ratings(data)
    spread = long_form(data, is_suspected=pooled is not None and not is_survey)
    if not (pooled and spread):
        return pooled or spread
    keys = [spread.answers[0].options[role] for role in ("label_column", "variable_column")]
    question = f"The rows go by {listing(keys, 2, LETTERS)}. Should one dot stand for several of them?"
    return replace(spread, question=question, answers=(*pooled.answers, *spread.answers))


def evident_answers(data: Dataset, numbers: pd.DataFrame) -> Doubt | None:
    if column := surveys.attribute_column(data):
        return _about(data, [Dots("header", part="last"), Dots("value", column)])
    dots = surveys.evident_dots(data)
    return _about(data, [dots]) if dots else None


def _answers(data: Dataset, numbers: pd.DataFrame) -> Doubt | None:
    """On less evidence than the dashboard needs to pool the rows unasked."""
    if data.content == "reads" or data.frame.shape[1] > grids.MOST_COLUMNS:
        return None
    if len(numbers.columns) <= FEW_MEASURES and crossed_cells(data):
        return None
    if doubt := evident_answers(data, numbers):
        return doubt
    on_one_scale = _share_a_scale(numbers)
    keys, is_unnamed = keys_of(data), (data.content == "measurements" or on_one_scale) and not has_names(data)
    are_ratings = surveys.are_ratings(data, list(map(name_of, keys)))
    if (are_ratings or on_one_scale) and (grid := grids.grid_of_things(data)):
        return _about(data, [Dots("header", part=part) for part in (grid.likeliest, other_part(grid.likeliest))])
    things = [key for key in keys if len(key) >= 3 and not are_people(key)]
    # Unless they are rated, numbers that cross with people are visits or doses more often than products.
    panels = [key for key in keys if are_ratings or are_people(key) or (len(key) >= 8 and is_unnamed)]
    found = [
        objects
        for objects in things
        if (are_ratings or on_one_scale or are_names(objects))
        and any(are_planned(raters, objects) for raters in panels)
    ]
    # Names that cross with a few numbers are as likely varieties in their replicates as a panel with its products.
    rounds = [key for key in found if surveys.names_occasions(name_of(key)) or not (are_ratings or are_names(key))]
    others = [key for key in things if key not in found and are_names(key)]
    found += [key for key in others if any(are_planned(key, each) for each in rounds)]
    if not found and is_unnamed and len(numbers.columns) >= 2:
        # A panel rates each object equally often. Reviews and specimens begin with the name of one of many.
        first = next((name for name in data.frame.columns if name in map(name_of, keys) or name in numbers), None)
        found = [
            key
            for key in things
            if (are_ratings and key.sizes.min() >= max(4, 0.9 * key.sizes.max()))
            or (name_of(key) == first and (are_ratings or on_one_scale) and _is_served_evenly(key))
            or (name_of(key) == first and are_names(key) and len(key) >= 6 and (are_ratings or len(keys) <= 3))
        ]
    if not found:
        return None
    found.sort(key=lambda key: (surveys.names_occasions(name_of(key)), len(key)))
    return _about(data, [Dots("value", name_of(key)) for key in found[:3]])


def _share_a_scale(numbers: pd.DataFrame) -> bool:
    """Whether most columns reach about as high, as ticks and marks on a line do and the counts of species do not."""
    highs = numbers.max()
    is_on = (numbers.min() >= 0) & highs.between(0.5 * highs.median(), 1.5 * highs.median())
    return bool(is_on.sum() >= max(4, 0.7 * len(is_on)) and highs.median() <= 150)


def _is_served_evenly(key: Levels) -> bool:
    return len(key) >= 4 and key.sizes.min() >= max(8, 0.7 * key.sizes.max())


def _trials(data: Dataset) -> Doubt | None:
    """A log has many rows for each person, and the stimuli come again and again within them."""
    keys = keys_of(data) if data.content == "measurements" and not has_names(data) else []
    people = next((key for key in keys if are_people(key) and np.median(key.sizes) >= FEWEST_TRIALS), None)
    if people is None or crossed_cells(data):
        return None
    top = data.attributes.iloc[: len(people.codes)]
    shown = [key for key in keys if len(key) >= 3 and not people.decides(top[name_of(key)])]
    shown.sort(key=lambda key: (surveys.names_occasions(name_of(key)), not are_names(key), -len(key)))
    return _about(data, [Dots("value", name_of(key)) for key in (*shown[:4], people)])


def _about(data: Dataset, likely: list[Dots]) -> Doubt:
    found = [
        (listing(header_objects(data, data.shape)[dots], 2), {"one_per_header": dots.part})
        if dots.part
        else (f"each '{dots.column}'", {"one_per": dots.column})
        for dots in likely
    ]
    choices = tuple(Answer(f"Map {objects}", options) for objects, options in found)
    return Doubt("dots", f"Are the rows answers or readings about {found[0][0]}?", choices, "Map the rows")
