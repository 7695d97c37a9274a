"""Amounts that are typed with their unit, such as `12 kg`."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from mds_core.data.read_options import LeftOut
from mds_core.reading import numerals
from mds_core.reading.grid import Grid
from mds_core.reading.notes import Notes
from mds_core.reading.numerals import COMMA, MARK, NUMBER, POINT, UNSURE_COMMA, UNSURE_POINT, Texts, flags
from mds_core.reading.structure import labels
from mds_core.reading.structure.block import Block
from mds_core.reading.structure.cells import as_numbers, glance
from mds_core.support.arrays import Floats, Indices
from mds_core.support.wording import listing

_UNIT = r"[\pL°µ℃][\pL°/²³]{0,5}(?:/(?:100 ?)?\pL{1,3}[23²³]?)?|[\"″]| [ck]?m[23]"
_WITH_UNIT = rf"^(?P<number>[-+]?[$€£]?[\d.,]*\d) ?(?P<unit>{_UNIT})$"
_SIZES = (
    {"mm": 0.001, "cm": 0.01, "m": 1, "km": 1000, "ft": 0.3048, "mi": 1609.344},
    {"mg": 0.001, "g": 1, "kg": 1000},
    {"ml": 1, "mL": 1, "cl": 10, "l": 1000, "L": 1000},
)
"""Units that convert into each other."""
FEWEST_WITH_A_SLIP = 8
_MULTIPLIERS = ("k", "m", "mn", "mio", "b", "bn", "mrd")


def amounts(texts: Texts) -> tuple[Floats | None, list[str]]:
    """The numbers, if they can be put in the commonest unit; and the units, if these are amounts at all.

    A rare slip of the pen has no number, and is asked about as any text among numbers is.
    """
    parts = pc.extract_regex(texts, _WITH_UNIT)
    has_unit = flags(parts.is_valid())
    if not has_unit.any():
        return None, []
    digits = pc.if_else(has_unit, pc.struct_field(parts, "number"), texts).fill_null("")
    values, forms = numerals.parse(digits)
    is_known = numerals.parse(texts.fill_null(""))[1] > MARK
    coded = pc.utf8_ltrim_whitespace(pc.struct_field(parts, "unit").drop_null()).dictionary_encode()
    spelled, which = coded.dictionary.to_pylist(), coded.indices.to_numpy()
    units = [spelled[each] for each in np.argsort(-np.bincount(which), kind="stable")]
    is_ordinal = {*units} <= {"st", "nd", "rd", "th", "º", "ª"} and len(units) > 1
    most_slips = -(-is_known.sum() // 50) if is_known.sum() >= FEWEST_WITH_A_SLIP else 0
    if np.isnan(values[is_known]).sum() > most_slips or has_unit.sum() < is_known.sum() / 2 or is_ordinal:
        return None, []
    # `1,204 km` beside `950 km` is no fraction, though `1.250 kg` beside `950 g` is.
    is_unsure = (forms & (UNSURE_COMMA | UNSURE_POINT)) > 0
    is_large = ~is_unsure & (np.abs(values) >= 100)
    is_shown = is_large.any() and np.isin(which[is_unsure[has_unit]], which[is_large[has_unit]]).all()
    has_thousands = is_shown and not (forms & (COMMA | POINT)).any()
    if has_thousands:
        values = np.where(is_unsure, np.round(values * 1000), values)
    sizes = next((each for each in _SIZES if each.keys() >= {*units}), None)
    # Beside several units, a bare number could be in any.
    is_converted = len(units) > 1 and not (np.abs(values[~has_unit]) > 0).any()
    if sizes and is_converted:
        values[has_unit] *= np.array([sizes[unit] / sizes[units[0]] for unit in spelled])[which]
    # `950` beside `12k` is in another unit, though `7` beside `12 kg` is not.
    is_partly_scaled = units[0].lower() in _MULTIPLIERS and (np.abs(values[~has_unit]) > 0).any()
    is_open = (forms & UNSURE_COMMA).any() and not (forms & COMMA).any() and not has_thousands
    is_one_unit = (len(units) == 1 or (sizes and is_converted)) and len(numerals.currencies(texts)) <= 1
    return values if is_one_unit and not is_partly_scaled and not is_open else None, units


def without_shared_unit(block: Block) -> Block:
    """Where the values of a matrix or a list have one. Keys such as `24h`, and a table's columns, keep theirs."""
    body = block.body
    is_list = 3 <= body.width <= 6 and labels.distinct_share(body, 0) < 0.9
    is_list = is_list and labels.distinct_share(body, body.width - 1) > 0.3
    first = body.width - 1 if is_list else 1
    cells = body.take(columns=slice(first, None))
    if "text" in block.keep or _amounts_in(cells.take(slice(10), slice(10)))[0] is None:
        return block
    values, units = _amounts_in(cells)
    if values is None:
        return block
    block = _with_amounts(block, np.arange(first, body.width), values.reshape(cells.forms.shape))
    return replace(block, context=(*block.context, units[0])).noting(_note(units, "the numbers"))


def without_own_units(block: Block, notes: Notes) -> Block:
    """In a table, each column may have another."""
    if "text" in block.keep or not block.body.mostly_text.any():
        return block
    found = {}
    for j in np.intersect1d(glance(block.body).columns_with(_WITH_UNIT), np.flatnonzero(block.body.mostly_text)):
        values, units = amounts(block.body.column(j))
        if values is not None:
            found[j] = values
            notes.append(_note(units, f"the numbers in '{block.title(j)}'"))
        elif units:
            notes.append(f"'{block.title(j)}' was read as text, since its amounts are not plain numbers in one unit.")
    return _with_amounts(block, np.array(list(found)), np.column_stack(list(found.values()))) if found else block


def _amounts_in(cells: Grid) -> tuple[Floats | None, list[str]]:
    return amounts(cells.all_texts()) if cells.is_text.any() else (None, [])


def _with_amounts(block: Block, columns: Indices, values: Floats) -> Block:
    body = block.body
    forms = np.where(body.is_text[:, columns] & ~np.isnan(values), NUMBER, body.forms[:, columns])
    return replace(block, body=body.with_cells(np.s_[:, columns], values, forms))


def _note(units: list[str], numbers: str) -> LeftOut:
    if len(units) == 1:
        return as_numbers(f"The unit '{units[0]}' was taken off {numbers}.")
    return as_numbers(f"Amounts in {listing(units[1:])} were converted to '{units[0]}', which was taken off {numbers}.")
