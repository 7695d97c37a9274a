"""Cells that each hold a list of numbers, saved as such or spelled as `[0.1, 0.2, 0.3]`."""

import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mds_core.errors import InputError
from mds_core.reading import sizes
from mds_core.support.arrays import Floats

SHORTEST = 5
"""A shorter list in a cell of text is a place, a range or a box, and no embedding."""
_NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
_START = re.compile(rf"[\[({{]+ *({_NUMBER}[, ]+){{{SHORTEST - 2}}}({_NUMBER}[, ]+{_NUMBER}|\.\.\.)")
_BARE_START = re.compile(rf"(-?\d+\.\d+([eE][-+]?\d+)?[,;| ]+){{{2 * SHORTEST}}}")
_PRINTED = r"(?:np\.|numpy\.|tf\.)?(?:float\d*|int\d*|array|[tT]ensor)\(|, *(?:dtype|device|grad_fn|shape)=.*|\)"
"""What NumPy and PyTorch print around their numbers."""


def spells_a_vector(text: str) -> bool:
    """Lists of whole numbers, which are as often IDs or tags, must be long; and so must those without brackets."""
    text = re.sub(_PRINTED, "", text[:2000])
    is_bracketed = _START.match(text) is not None and ("." in text or text.count(",") >= 15)
    return is_bracketed or _BARE_START.match(text) is not None


def spells_a_short_list(text: str) -> bool:
    return re.fullmatch(rf"[\[({{] *({_NUMBER}[, ]+)+{_NUMBER} *[\])}}]", text[:2000]) is not None


def without_brackets(data: bytes) -> bytes:
    """Where each line is a list of numbers, as Python prints the rows of a matrix."""
    is_listed = re.match(rb"(\[[-+\d.eE, ]+\],?(\n|$)){2}", data) is not None
    return re.sub(rb"(?m)^\[ *| *\],?$", b"", data) if is_listed else data


def holds_vectors(kind: Any) -> bool:
    """For an Arrow type."""
    is_list = pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind)
    return bool(is_list and (pa.types.is_floating(kind.value_type) or pa.types.is_integer(kind.value_type)))


def vectors_in(cells: Any, name: str) -> Floats:
    """A row for each of an Arrow array's lists or texts, and NaN for each null."""
    if not holds_vectors(cells.type):
        if re.search(r"[a-z\d]\(", pc.first(cells).as_py()[:100]):
            cells = pc.replace_substring_regex(cells, _PRINTED, "")
        separator = next((mark for mark in ",;|" if mark in pc.first(cells).as_py()[:100]), " ")
        cells = pc.ascii_split_whitespace(pc.ascii_trim(pc.replace_substring(cells, separator, " "), "[](){} "))
    lengths = pc.list_value_length(cells).fill_null(0).to_numpy()
    if len(sizes_found := np.unique(lengths[lengths > 0])) != 1:
        found = f"from {sizes_found[0]:,} to {sizes_found[-1]:,}" if len(sizes_found) else "no"
        raise InputError(f"The lists in '{name}' have {found} numbers. Vectors must all be of one length.")
    sizes.check_table(len(cells), int(sizes_found[0]))
    try:
        numbers = pc.list_flatten(cells).cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid as error:
        raise InputError(
            f"The vectors in '{name}' hold something other than numbers ({error}). If they were shortened to '...' "
            "when saved, save them again as lists, or as Parquet."
        ) from error
    if np.isinf(numbers).any():
        raise InputError(f"A vector in '{name}' holds an infinite value.")
    vectors = np.full((len(cells), sizes_found[0]), np.nan)
    vectors[lengths > 0] = numbers.reshape(-1, sizes_found[0])
    return vectors
