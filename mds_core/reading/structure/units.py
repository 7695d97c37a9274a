"""Amounts that are typed with their unit, such as `12 kg`."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from mds_core.reading import numerals
from mds_core.reading.grid import Grid
from mds_core.reading.numerals import COMMA, MARK, NUMBER, UNSURE_COMMA, Texts, flags
from mds_core.reading.structure import labels
from mds_core.reading.structure.block import Block
from mds_core.support.arrays import Floats

_WITH_UNIT = r"^(?P<number>[-+]?[$€£]?[\d.,]*\d) ?(?P<unit>[\pL°µ℃][\pL°/²³]{0,5})$"
_MULTIPLIERS = ("k", "m", "mn", "mio", "b", "bn", "mrd")


def amounts(texts: Texts) -> tuple[Floats | None, list[str]]:
    """The numbers, if they are all in one unit; and the units, if these are amounts at all."""
    parts = pc.extract_regex(texts, _WITH_UNIT)
    has_unit = flags(parts.is_valid())
    if not has_unit.any():
        return None, []
    digits = pc.if_else(has_unit, pc.struct_field(parts, "number"), texts).fill_null("")
    values, forms = numerals.parse(digits)
    is_known = numerals.parse(texts.fill_null(""))[1] > MARK
    units = pc.unique(pc.struct_field(parts, "unit").drop_null()).to_pylist()
    if np.isnan(values[is_known]).any() or has_unit.sum() < is_known.sum() / 2:
        return None, []
    # `950` beside `12k` is in another unit, though `7` beside `12 kg` is not.
    is_partly_scaled = units[0].lower() in _MULTIPLIERS and (np.abs(values[~has_unit]) > 0).any()
    is_unsure = (forms & UNSURE_COMMA).any() and not (forms & COMMA).any()
    is_plain = len(units) == 1 and len(numerals.currencies(texts)) <= 1 and not is_partly_scaled and not is_unsure
    return values if is_plain else None, units


def without_shared_unit(block: Block) -> Block:
    """Where the values of a matrix or a list have one. Keys such as `24h`, and a table's columns, keep theirs."""
    body = block.body
    is_list = 3 <= body.width <= 6 and labels.distinct_share(body, 0) < 0.9
    is_list = is_list and labels.distinct_share(body, body.width - 1) > 0.3
    cells = body.take(columns=slice(-1, None) if is_list else slice(1, None))
    if _amounts_in(cells.take(slice(10), slice(10)))[0] is None:
        return block
    values, units = _amounts_in(cells)
    if values is None:
        return block
    numbers, forms, last = body.numbers.copy(order="F"), body.forms.copy(order="F"), slice(-cells.width, None)
    numbers[:, last], forms[:, last] = values.reshape(cells.forms.shape), np.where(cells.is_text, NUMBER, cells.forms)
    block = replace(block, body=replace(body, numbers=numbers, forms=forms), context=(*block.context, units[0]))
    return block.noting(f"The unit '{units[0]}' was taken off the numbers.")


def _amounts_in(cells: Grid) -> tuple[Floats | None, list[str]]:
    if not cells.is_text.any():
        return None, []
    return amounts(cells.texts(*(each.ravel() for each in np.indices(cells.forms.shape))))
