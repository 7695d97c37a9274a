"""Whether a table is in long form: two keys cross, and each row holds one value."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pyarrow.compute as pc

from mds_core.data import vocabulary
from mds_core.data.read_options import ReadOptions
from mds_core.errors import InputError
from mds_core.reading.structure import labels
from mds_core.reading.structure.block import Block
from mds_core.reading.structure.keys import Coded, coded, combinations_in

MOST_COLUMNS = 80
"""Statistical offices give each key twice, and may have a column for each year."""
MOST_KEYS = 24
MOSTLY = 0.9
"""Of the rows that a key must tell apart to identify them."""


@dataclass(frozen=True)
class Crossing:
    objects: int
    variables: int
    values: list[int]
    """The columns that could hold them."""
    further: list[int]
    """Keys, such as a year, that part the rows of one object and variable."""
    also: tuple[int, ...] = ()
    """Those of them that were told to part the objects."""


def crossing_in(block: Block, options: ReadOptions) -> Crossing | None:
    if options.variable_column is not None or options.label_also:
        return _as_told(block, options)
    if block.body.width > MOST_COLUMNS or block.body.height < 4:
        return None
    key_columns, values = _keys_and_values(block)
    label = None if options.label_column is None else labels.chosen_label_column(block, options)
    if options.value_column is not None:
        value = block.find(options.value_column)
        if not block.body.mostly_numbers[value]:
            return None
        key_columns, values = sorted({*key_columns, value if label is None else label} - {value}), [value]
    named = [j for j in key_columns if vocabulary.says(vocabulary.VARIABLE_HEADER, block.names[j])]
    if not 2 <= len(key_columns) <= MOST_KEYS or not _hold_one_measure(block, values, bool(named)):
        return None
    columns = {j: coded(block.body.column(j)) for j in key_columns}
    repeating = {j: key for j, key in columns.items() if 1 < len(key) <= MOSTLY * block.body.height}
    keys = _without_synonyms(block, repeating, label)
    named = [j for j in keys if any(np.array_equal(columns[each].codes, keys[j].codes) for each in named)]
    is_told = options.value_column is not None and label is not None
    rows_have_names = any(len(columns[j]) > 1 and block.body.mostly_text[j] for j in columns if j not in repeating)
    has_variables = any(len(keys[j]) <= block.body.height / 2 for j in named)
    lists_counts = has_variables and any(holds_counts(block, j) for j in values)
    if rows_have_names and not is_told and not lists_counts:
        return None
    order = sorted(keys, key=lambda j: (j in named, _is_occasion(block, j)))
    crossed = _crossed(keys, order, named, len(values) == 1) or _among_further_keys(block, keys, named, values, is_told)
    if crossed is None or (options.label_column is not None and label not in keys):
        return None
    objects = crossed[0] if label is None else label
    variables = crossed[0] if objects == crossed[1] else crossed[1]
    values = _headed_as_values(block, values) or sorted(values, key=lambda j: not holds_counts(block, j))
    return Crossing(objects, variables, values, _further(keys, objects, variables))


def _as_told(block: Block, options: ReadOptions) -> Crossing:
    given = (options.label_column, options.variable_column, options.value_column)
    found, also = [block.find(each) for each in given if each], tuple(map(block.find, options.label_also))
    if not all(given[:2]) or len({*found, *also}) < len(found) + len(also):
        raise InputError("A long table needs a column of labels and another of variables, and none can serve twice.")
    if not block.body.number_counts[found[2:]].all():
        raise InputError(f"The values of a long table must be numbers, and {block.mention(found[2])} has none.")
    return Crossing(found[0], found[1], found[2:], [], also)


def _headed_as_values(block: Block, values: list[int]) -> list[int]:
    return [j for j in values if vocabulary.says(vocabulary.VALUE_HEADER, block.names[j])]


def _hold_one_measure(block: Block, values: list[int], has_variables: bool) -> bool:
    """Several measures of each site and species make an ordinary table, unless the headers say otherwise."""
    if len(values) == 1 or not has_variables:
        return len(values) == 1
    by_year = bool(values) and all(vocabulary.YEAR_HEADER.match(block.names[j]) for j in values)
    is_marked = bool(_headed_as_values(block, values)) or any(holds_counts(block, j) for j in values)
    return by_year or is_marked or block.body.width == 2


def _among_further_keys(
    block: Block, keys: dict[int, Coded], named: list[int], values: list[int], is_told: bool
) -> tuple[int, int] | None:
    """More keys, such as the year of a visit, make the pairs repeat. A header must then name the variables."""
    if len(keys) < 2 or not (is_told or 0 < len(named) < len(keys)):
        return None
    # A species' family is no sample.
    is_apart = {j: not any(keys[each].determines(keys[j]) for each in named) for j in keys}
    is_filled = block.body.filled_counts >= 0.95 * block.body.height

    def merit(j: int) -> tuple[int, ...]:
        is_sample = bool(is_filled[j]) and vocabulary.says(vocabulary.SAMPLE_HEADER, block.names[j])
        return is_apart[j], j not in named, is_sample, int(is_filled[j]), not _is_occasion(block, j), len(keys[j])

    objects = max(keys, key=merit)
    variables = max(named or keys, key=lambda j: (j != objects, len(keys[j])))
    rows, is_single = block.body.height, len(values) == 1
    is_keyed = len(keys) >= 3 and combinations_in(*keys.values()) == rows
    has_one_value = is_single or bool(_headed_as_values(block, values))
    has_counts = any(holds_counts(block, j) for j in values)
    # Species may be listed again for each size or observer.
    are_taxa = vocabulary.says(vocabulary.TAXON_HEADER, block.names[variables]) and len(keys[variables]) >= 8
    is_once = combinations_in(keys[objects], keys[variables]) > MOSTLY * rows
    lists_counts = has_counts and (is_single or is_once or are_taxa)
    return (objects, variables) if is_told or lists_counts or (is_keyed and has_one_value) else None


def _keys_and_values(block: Block) -> tuple[list[int], list[int]]:
    """Keys are names or codes, and values are the other numbers."""
    body, ids = block.body, labels.id_columns(block)
    keys, values = [], []
    for j, name in enumerate(block.names):
        is_code = vocabulary.names_a_key(name) or vocabulary.says(vocabulary.VARIABLE_HEADER, name)
        is_dated = vocabulary.words(name).startswith("time") or vocabulary.YEAR.search(vocabulary.words(name))
        is_code |= bool(is_dated and (np.abs(body.numbers[:200, j] - 2000) < 100).all())
        if (is_code and not (np.floor(body.numbers[:, j]) < body.numbers[:, j]).any()) or body.mostly_text[j]:
            keys.append(j)
        elif body.number_counts[j] and (j not in ids or j == body.width - 1):
            values.append(j)
    if body.width == 3 and len(keys) == 1 and values[-1:] == [2] and _are_two_keys(block):
        return [0, 1], [2]
    return keys, values


def _are_two_keys(block: Block) -> bool:
    """Numbers that no header marks as codes, but that with the names beside them tell many rows apart."""
    body = block.body
    if body.height < 30 or (body.numbers[:200, :2] % 1 > 0).any():
        return False
    both = [coded(body.column(j)) for j in (0, 1)]
    return max(map(len, both)) < body.height / 2 and combinations_in(*both) == body.height


def _without_synonyms(block: Block, keys: dict[int, Coded], label: int | None) -> dict[int, Coded]:
    """Of a code and a name that part the rows alike, the name."""

    def merit(j: int) -> tuple[bool, bool, float]:
        spelled = pc.match_substring_regex(keys[j].names, r"\p{Ll}{2}").cast("float64")
        return (
            j == label,
            not vocabulary.says(vocabulary.UNITS_LABEL, block.names[j] or "?"),
            round(pc.mean(spelled).as_py()),
        )

    alike: dict[bytes, list[int]] = {}
    for j, key in keys.items():
        alike.setdefault(key.codes.tobytes(), []).append(j)
    return {j: keys[j] for j in (max(columns, key=merit) for columns in alike.values())}


def _crossed(keys: dict[int, Coded], order: list[int], named: list[int], is_single: bool) -> tuple[int, int] | None:
    """Two keys that together tell the rows apart, and that the others follow; the variables last."""
    for a, b in sorted(combinations(order, 2), key=lambda pair: pair[1] not in named):
        most = MOSTLY * len(keys[a].codes)
        is_crossed = len(keys[a]) * len(keys[b]) > most and combinations_in(keys[a], keys[b]) > most
        follow = (keys[a].determines(key) or keys[b].determines(key) for key in keys.values())
        if (b in named or is_single) and is_crossed and all(follow):
            return a, b
    return None


def _further(keys: dict[int, Coded], objects: int, variables: int) -> list[int]:
    chosen = [objects, variables]
    found = combinations_in(keys[objects], keys[variables])
    for j in keys:
        if j not in chosen and (more := combinations_in(*(keys[each] for each in (*chosen, j)))) > found:
            chosen, found = [*chosen, j], more
    return chosen[2:]


def holds_counts(block: Block, column: int) -> bool:
    name, numbers = block.names[column], block.body.numbers[:, column]
    is_tally = vocabulary.says(vocabulary.TALLY_HEADER, name) and not (numbers % 1 > 0).any()
    return (is_tally or vocabulary.says(vocabulary.COUNT_HEADER, name)) and not (numbers < 0).any()


def _is_occasion(block: Block, column: int) -> bool:
    """A year or a respondent is more often pooled than mapped."""
    patterns = (vocabulary.OCCASION_HEADER, vocabulary.RATER_HEADER)
    return any(vocabulary.says(pattern, block.names[column]) for pattern in patterns)
