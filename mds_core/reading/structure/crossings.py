"""Whether a table is in long form: two keys cross, and each row holds one value."""

from dataclasses import dataclass
from itertools import combinations

import pyarrow.compute as pc

from mds_core.data.read_options import ReadOptions
from mds_core.reading import vocabulary
from mds_core.reading.structure import labels
from mds_core.reading.structure.block import Block
from mds_core.reading.structure.keys import Coded, coded, combinations_in

MOST_COLUMNS = 80
"""Statistical offices give each key twice, and may have a column for each year."""
MOST_KEYS = 24


@dataclass(frozen=True)
class Crossing:
    objects: int
    variables: int
    values: list[int]
    """The columns that could hold them."""
    further: list[int]
    """Keys, such as a year, that part the rows of one object and variable."""


def crossing_in(block: Block, options: ReadOptions) -> Crossing | None:
    if block.body.width > MOST_COLUMNS or block.body.height < 4:
        return None
    key_columns, values = _keys_and_values(block)
    label = None if options.label_column is None else labels.chosen_label_column(block, options)
    is_told = options.value_column is not None and label is not None
    if options.value_column is not None:
        value = block.find(options.value_column)
        values = [value] if block.body.mostly_numbers[value] else []
        key_columns = sorted({*key_columns, value if label is None else label} - {value})
        if not values:
            return None
    named = [j for j in key_columns if vocabulary.says(vocabulary.VARIABLE_HEADER, block.names[j])]
    marked = [j for j in values if holds_counts(block, j) or vocabulary.says(vocabulary.VALUE_HEADER, block.names[j])]
    by_year = len(values) > 1 and all(vocabulary.YEAR_HEADER.match(block.names[j]) for j in values)
    # Several measures of each site and species make an ordinary table, unless a header marks one as the values.
    has_values = len(values) == 1 or (named and (marked or by_year or block.body.width == 2))
    if (
        not 2 <= len(key_columns) <= MOST_KEYS
        or not has_values
        or (options.label_column is not None and label not in key_columns)
    ):
        return None
    keys = {j: coded(block.body.column(j)) for j in key_columns}
    most = 0.9 * block.body.height
    has_counts = any(holds_counts(block, j) for j in values)
    rows_have_names = any(len(key) > most and block.body.mostly_text[j] for j, key in keys.items())
    keys = _without_synonyms(block, {j: key for j, key in keys.items() if 1 < len(key) <= most}, label)
    named = [
        j
        for j in keys
        if any(j == each or coded(block.body.column(each)).codes.tobytes() == keys[j].codes.tobytes() for each in named)
    ]
    if rows_have_names and not (named and has_counts) and not is_told:
        return None
    order = sorted(keys, key=lambda j: (j in named, _is_occasion(block, j)))
    crossed = _crossed(keys, order, named, is_single=len(values) == 1)
    if crossed is None and len(order) >= 2 and (is_told or (named and order[0] not in named)):
        # More keys, such as the year of a visit, make the pairs repeat.
        is_keyed = len(keys) >= 3 and combinations_in(*keys.values()) == block.body.height
        is_listing = (len(values) == 1 and (has_counts or is_keyed)) or (
            is_keyed and any(vocabulary.says(vocabulary.VALUE_HEADER, block.names[j]) for j in values)
        )
        first = max(order, key=lambda j: (j not in named, not _is_occasion(block, j), len(keys[j])))
        ends = first, max(named or order, key=lambda j: len(keys[j]) * (j != first))
        crossed = (
            ends
            if is_told or is_listing or (has_counts and combinations_in(*map(keys.__getitem__, ends)) > most)
            else None
        )
    if crossed is None or (label is not None and label not in keys):
        return None
    objects = crossed[0] if label is None else label
    variables = crossed[0] if objects == crossed[1] else crossed[1]
    if len(values) > 1 and (plain := [j for j in marked if not holds_counts(block, j)]):
        values = plain
    return Crossing(objects, variables, values, _further(keys, objects, variables))


def _keys_and_values(block: Block) -> tuple[list[int], list[int]]:
    """Keys are names or codes, and values are the other numbers."""
    body, ids = block.body, labels.id_columns(block)
    keys, values = [], []
    for j, name in enumerate(block.names):
        is_code = vocabulary.names_a_key(name) or vocabulary.says(vocabulary.VARIABLE_HEADER, name)
        if (is_code and not (body.numbers[:, j] % 1 > 0).any()) or body.mostly_text[j]:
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
        most = 0.9 * len(keys[a].codes)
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
