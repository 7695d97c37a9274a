"""Gives a table an indicator for each option of its multiple-response questions."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from mds_core.data.dataset import Dataset
from mds_core.data.levels import GLANCE
from mds_core.data.limits import MAX_CELLS
from mds_core.data.multiple_response import MultipleResponse, options_of, separator_of
from mds_core.data.read_options import LeftOut
from mds_core.data.reading_facts import ListsSplit
from mds_core.data.shape import Role
from mds_core.reading.names import made_unique
from mds_core.reading.notes import Notes, kept_by
from mds_core.reading.structure.block import Block
from mds_core.support.wording import count, listing


def with_indicators(table: Dataset, block: Block, notes: Notes) -> Dataset:
    """A question's options share its weight, and its own column stays as an annotation."""
    # Ticks are not on the scale of counts.
    if "lists" in block.keep or table.content != "measurements":
        return table
    frame, questions = table.frame, dict[str, MultipleResponse]()
    for name, separator in _lists(table, block):
        options = options_of(table.frame[name], separator)
        if len(options) < 2 or frame.size + len(frame) * len(options) > MAX_CELLS:
            continue
        names = made_unique(pd.Index([*frame.columns, *(f"{name}: {each}" for each in options)]), "column names", notes)
        questions[name] = MultipleResponse(separator, dict(zip(names[-len(options) :], options, strict=True)))
        frame = pd.concat([frame, questions[name].indicators(table.frame[name])], axis=1)
    if not questions:
        return table
    weights = {name: 1 / len(each.options) for each in questions.values() for name in each.options}
    words = (
        f"The lists in {listing(questions, 3, 40)} were split into {count(len(weights), 'option')}, ticked or not. "
        "Each question weighs as one variable. An answer that one row alone gave, or under 1 %, does not count."
    )
    notes += [LeftOut(words, kept_by("lists"), "Keep the lists whole"), ListsSplit(len(questions), len(weights))]
    roles: dict[str, Role] = {**table.roles, **dict.fromkeys(questions, "annotation")}
    return replace(table, frame=frame, roles=roles, weights=weights, multiple_responses=questions)


def _lists(table: Dataset, block: Block) -> Iterator[tuple[str, str]]:
    """The columns, each with its separator."""
    text = table.frame.select_dtypes(exclude=["number", "datetime"])
    for name, column in text.iloc[:: 1 + len(text) // (2 * GLANCE)].items():
        if not block.program.owns(str(name)) and (separator := separator_of(column.dropna().unique().tolist())):
            yield str(name), separator
