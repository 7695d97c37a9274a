"""Whether each row is one cell of a table in long form, such as one species' count at one site."""

from itertools import combinations
from math import prod

import pandas as pd

from mds_core.data import surveys, vocabulary
from mds_core.data.dataset import Dataset
from mds_core.data.doubts.doubt import Doubt
from mds_core.data.doubts.keys import ROWS, are_names, are_people, comes_in_runs, keys_of, name_of
from mds_core.data.levels import Levels, cross
from mds_core.data.surveys import has_names
from mds_core.errors import Answer

FEW_MEASURES = 3
MOST_COLUMNS = 80
FEWEST_RECORDS = 30
MOST_CODES = 12
Cells = tuple[Levels, Levels]
"""The objects, and the variables."""


def long_form(data: Dataset, is_suspected: bool) -> Doubt | None:
    """`is_suspected` where other signs show that the rows are no objects, so that the best guess will do."""
    if not _could_be_long(data):
        return None
    keys = _repeating(data.attributes.iloc[:ROWS])
    if not (found := crossed_cells(data) or _listed_cells(data, keys) or _measured_cells(data, keys, is_suspected)):
        return None
    values: list[str | None] = [*_values(data, found)[:2]] or [None]
    answers = tuple(
        Answer(
            f"Map each '{label}' by its {f'{value!r}' if value else 'number of rows'} for each '{variable}'",
            {"label_column": label, "label_also": (), "variable_column": variable, "value_column": value},
        )
        for label, variable in (map(name_of, found), map(name_of, found[::-1]))
        for value in values
    )
    question = f"Is each row one cell of a table, such as of '{name_of(found[0])}' by '{name_of(found[1])}'?"
    return Doubt("dots", question, answers, "Map the rows", data.source.headers)


def _could_be_long(data: Dataset) -> bool:
    options = data.source.options
    is_settled = options.header_row is None or options.value_column or options.variable_column or options.transpose
    return not is_settled and data.frame.shape[1] <= MOST_COLUMNS


def crossed_cells(data: Dataset) -> Cells | None:
    """Two columns of names that tell the rows apart, perhaps with the respondent, beside few columns of values."""
    if not _could_be_long(data) or data.content != "measurements" or has_names(data):
        return None
    keys = [key for key in keys_of(data) if len(key) >= 3]
    names = sorted((key for key in keys if are_names(key) and not are_people(key)), key=len, reverse=True)
    raters = [key for key in keys if are_people(key) or not are_names(key)]
    for pair in combinations(names, 2):
        is_alone = cross(*pair)
        if is_alone and surveys.evident_dots(data):
            return None  # One of the two names the respondents.
        needs_both = (cross(rater, *pair) and not any(cross(rater, key) for key in pair) for rater in raters)
        if not is_alone and not any(needs_both):
            continue
        # Only what was found is listed, where most combinations have no row.
        is_list = is_alone and prod(map(len, pair)) > 3 * len(pair[0].codes)
        if (values := _values(data, pair)) and (is_list or len(values) <= FEW_MEASURES):
            return pair[::-1] if _names_variables(pair[0]) else pair
    return None


def _listed_cells(data: Dataset, keys: list[Levels]) -> Cells | None:
    """Field notes, in which a pair may come again for each size or stage. The rows of a sample stand together."""
    if len(data.labels) < FEWEST_RECORDS:
        return None
    top = data.attributes.iloc[:ROWS]
    names = [key for key in keys if are_names(key) and len(key) >= 5 and not are_people(key)]
    if has_names(data) and not any(map(_heads_values, top.columns)):
        names = list(filter(_names_variables, names))
    measured = set(data.numeric_variables)
    for variables in sorted(names, key=lambda key: (_names_variables(key), not comes_in_runs(key), len(key)))[::-1][:3]:
        across = [key for key in keys if _vary_apart(key, variables, top)]
        across = [key for key in across if name_of(key) not in measured or comes_in_runs(key)]
        if not across:
            continue
        # Where and when come before what.
        earlier = top.columns[: top.columns.get_loc(name_of(variables))]
        objects = max(
            across,
            key=lambda key: (
                name_of(key) not in measured,
                name_of(key) in earlier,
                vocabulary.names_things(name_of(key)),
                comes_in_runs(key),
                len(key),
            ),
        )
        if _is_a_list(data, (objects, variables), keys):
            return objects, variables
    return None


def _measured_cells(data: Dataset, keys: list[Levels], is_suspected: bool) -> Cells | None:
    """Names that cross with any other column. Alone, they must name quantities of other sizes, or few of many."""
    if has_names(data) or not data.numeric_variables:
        return None
    top = data.attributes.iloc[:ROWS]
    keys = [key for key in keys if name_of(key) in top.columns[: 2 * surveys.MOST_KEYS]]
    merits = {}
    for variables in (key for key in keys if are_names(key) and not are_people(key)):
        across = [key for key in keys if are_names(key) or comes_in_runs(key) or name_of(key) not in data.variables]
        across = [key for key in across if _vary_apart(key, variables, top)]
        across = [key for key in across if cross(key, variables) or (is_suspected and comes_in_runs(key))]
        objects = max(across, key=lambda key: (name_of(key) not in data.numeric_variables, len(key)), default=None)
        if objects and (values := _values(data, (objects, variables))):
            ranks = top[values[0]].rank()
            apart = ranks.groupby(variables.codes).transform("mean").var() / ranks.var()
            is_list = len(objects) * len(variables) > 3 * len(top)
            if is_suspected or is_list or (apart >= 0.6 and len(top) >= 5 * len(variables)):
                merits[objects, variables] = (_names_variables(variables), not comes_in_runs(variables), apart)
    return max(merits, key=merits.__getitem__, default=None)


def _repeating(top: pd.DataFrame) -> list[Levels]:
    return [key for _, column in top.items() if 3 <= len(key := Levels.of(column)) <= len(top) / 2]


def _vary_apart(one: Levels, other: Levels, top: pd.DataFrame) -> bool:
    return not one.decides(top[name_of(other)]) and not other.decides(top[name_of(one)])


def _is_a_list(data: Dataset, cells: Cells, keys: list[Levels]) -> bool:
    """Of species or counts, by what the file says; or else since little else changes from row to row."""
    values, top = _values(data, cells), data.attributes.iloc[:ROWS]
    if len(cells[1]) >= 8 and (_names_variables(cells[1]) or any(map(_heads_values, values))):
        return True
    if has_names(data) or not any(map(comes_in_runs, cells)):
        return False
    # A field sheet repeats the place, the date and the weather for each of many things that were found.
    in_runs = sum(map(comes_in_runs, keys))
    if len(cells[1]) >= 20 and not comes_in_runs(cells[1]) and in_runs >= max(6, 0.3 * top.shape[1]):
        return True
    others = (Levels.of(top[name]) for name in data.variables if not cells[0].decides(top[name]))
    others = (column for column in others if len(column) > len(top) / 2 or _vary_apart(column, cells[1], top))
    changing = [len(column) for column in others if not comes_in_runs(column)]
    # A list of finds has no values at all: only a few codes for each.
    is_finds = len(cells[1]) >= 20 and len(changing) <= 2 * FEW_MEASURES and max(changing, default=0) <= MOST_CODES
    return is_finds or (len(values) < FEW_MEASURES and len(changing) <= FEW_MEASURES)


def _values(data: Dataset, cells: Cells) -> list[str]:
    """The columns of numbers that neither key settles, the likeliest first."""
    top = data.frame.iloc[:ROWS].select_dtypes("number")
    could = [name for name in top.columns if data.role(name) == "variable" or _heads_values(name)]
    could = [name for name in could if _heads_values(name) or not surveys.is_time(top[name])]
    found = [name for name in could if not any(key.decides(top[name]) for key in cells)]
    earlier = data.frame.columns[: data.attributes.columns.get_loc(name_of(cells[1]))]
    return sorted(found, key=lambda name: (not _heads_values(name), name in earlier))


def _heads_values(header: str) -> bool:
    return any(vocabulary.says(pattern, header) for pattern in (vocabulary.COUNT_HEADER, vocabulary.VALUE_HEADER))


def _names_variables(key: Levels) -> bool:
    names = key.labels[:200].tolist()
    return vocabulary.says(vocabulary.LISTED_HEADER, name_of(key)) or vocabulary.most_are(vocabulary.LATIN, names)
