"""A question that does not hold the map up, and what its answers change."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from mds_core.data.dataset import Dataset
from mds_core.data.read_options import ReadOptions
from mds_core.data.shape import Dots, Shape
from mds_core.errors import Answer

MOST_COLUMNS = 1000
"""More are the output of an instrument, among which no single one is asked about."""
LETTERS = 30
"""Of a header in a question, which has one line."""
_CALLS = {
    "one_per": "one_per({!r})",
    "one_per_header": "one_per_header({!r})",
    "without_empty_rows": "without_empty_rows()",
    "category": "with_categories({!r})",
    "annotation": "with_roles(dict.fromkeys({!r}, 'annotation'))",
}


@dataclass(frozen=True)
class Doubt:
    topic: str
    question: str
    answers: tuple[Answer, ...]
    """Each holds overrides of the reading, or other choices. They go by the names of the command's flags."""
    as_it_is: str
    """The answer that changes nothing."""
    among: tuple[str, ...] = ()
    """Where the answers name columns, all that they could name."""

    @property
    def note(self) -> str:
        return f"{self.question} If so: {' or '.join(_call(answer.to_set) for answer in self.answers)}."


def rereads(options: Mapping[str, Any]) -> bool:
    return options.keys() <= {option.name for option in fields(ReadOptions)}


def reshaped(shape: Shape, options: Mapping[str, Any]) -> Shape:
    """With an answer that concerns the dots or the columns."""
    if "one_per" in options:
        return shape.with_dots(Dots("value", options["one_per"]), rows_are_dots=True)
    if "one_per_header" in options:
        return shape.with_dots(Dots("header", part=options["one_per_header"]), rows_are_dots=True)
    roles = dict(shape.roles) | dict.fromkeys(options.get("annotation", ()), "annotation")
    return shape.changed(roles=roles, categories=[*shape.categories, *options.get("category", ())])


def spoken_for(shape: Shape) -> set[str]:
    """The columns about which a choice has been made."""
    return {*dict(shape.roles), *dict(shape.scores), *dict(shape.weights), *shape.reversed}


def are_of_one_kind(data: Dataset) -> bool:
    """Whether every variable is surely a count, as when they were all one column of a long table."""
    options = data.source.options
    return data.content == "reads" or (
        data.content == "counts" and bool(options.value_column or options.variable_column)
    )


def _call(options: Mapping[str, Any]) -> str:
    if rereads(options):
        return f"read(..., {', '.join(f'{name}={value!r}' for name, value in options.items())})"
    shaping = ".".join(_CALLS[name].format(value) for name, value in options.items() if name != "metric")
    return (
        f"analyze({'data.' + shaping if shaping else '...'}, metric={options['metric']!r})"
        if "metric" in options
        else shaping
    )
