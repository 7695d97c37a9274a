"""What each raw cell spells: nothing, a mark for a gap, text, or a number in one of its many dresses."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from mds_core.support.arrays import Flags, Floats, Indices
from mds_core.support.parallel import on_every_core, spans

Forms = NDArray[np.uint8]
Texts = Any
"""An Arrow array of strings."""

# A cell's form is a set of these bits, so that one `or` sums up a column. A blank cell has none.
MARK, TEXT, NUMBER = 1, 2, 4
POINT, COMMA = 8, 16
"""The number shows which decimal mark its writer uses."""
UNSURE_POINT, UNSURE_COMMA = 32, 64
"""`1.234` and `1,234`. Both are held as 1.234 until the decimal mark is settled."""
PERCENT = 128
MONEY = NUMBER | MARK
"""A number with a currency sign. The byte is full, and no other number is also a mark."""
CODE = TEXT | MARK
"""A code for "no answer", such as 99, which then has neither a value nor a text."""

BLOCK, FEW = 2**16, 2**12
_MARKS = (
    r"(?i)^([-–—−.:?*…_]+|n\.? ?/? ?a\.?|-?nan|<na>|nat|null|none|nil|missing|n\.?/?d\.?|k\.? ?a\.?|\\n|: [a-z]{1,3}"
    r"|#[^1-9!?]+[!?]|#n/?[advb]|#н/д|#getting_data|err:\d+|not (available|applicable)|no data)$"
)
_CURRENCY = (
    r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|IDR|BRL|MXN"
    r"|kr\.?|zł|Kč|Ft|R[sp]\.?|руб\.?|円|元)"
)
_SIGNS = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "円": "¥", "￥": "¥", "INR": "₹", "PLN": "zł"}
_DRESSED = (
    rf"^'?(?P<open>\(?)(?P<sign>[-+]?) ?(?:{_CURRENCY} ?)?(?P<inner>[-(]?) ?"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)(?P<exponent>(?:[eE][-+]?\d+)?)(?:[.,]-)?"
    rf" ?(?P<percent>%?)(?:{_CURRENCY})?(?P<close>[-)]?) ?(?:{_CURRENCY})?\*{{0,3}}$"
)
_PLAIN = r"^[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?$"
_GROUPED = r"^[1-9]\d{0,2}(?:(?:G\d{3})+|(?:G\d\d)+G\d{3})(?:D\d*)?$"
_GROUPINGS = ((",", r"\.", POINT), (r"\.", ",", COMMA), ("[ ']", r"\.", 0), ("[ ']", ",", 0))
"""The mark between thousands, the decimal mark, and what the first shows of the second."""


def parse(texts: Texts) -> tuple[Floats, Forms]:
    """The value of each cell (NaN if it has none) and its form."""
    values, forms = np.empty(len(texts)), np.empty(len(texts), dtype=np.uint8)

    def parse_others(cells: Indices) -> None:
        where = selection(cells)
        values[where], forms[where] = _other_cells(taken(texts, where))

    def parse_block(block: slice) -> Indices:
        """Hands back its other cells if they are few, such as a header: each pattern is compiled anew at each use."""
        values[block], forms[block], rest = _plain_cells(texts[block])
        rest += block.start
        if len(rest) < FEW:
            return rest
        parse_others(rest)
        return rest[:0].copy()

    left = np.concatenate([np.empty(0, np.intp), *on_every_core(parse_block, spans(len(texts), BLOCK))])
    on_every_core(parse_others, [left[part] for part in spans(len(left), BLOCK)])
    return values, forms


def plain_form(size: Any, has_three_decimals: Any, has_comma: Any) -> Any:
    """Of numbers with one decimal mark at most. It takes arrays, and is compiled for single numbers too."""
    unsure = has_three_decimals & (size >= 1) & (size < 1000)
    shown = (unsure * np.uint8(UNSURE_POINT)) | ((~unsure & (np.floor(size) < size)) * np.uint8(POINT))
    return (shown + shown * has_comma) | NUMBER


def currencies(texts: Texts) -> list[str]:
    """The different currencies in these cells. `EUR` and `€` are one."""
    found = pc.struct_field(pc.extract_regex(texts, f"(?P<sign>{_CURRENCY})"), "sign").drop_null().unique()
    return list(dict.fromkeys(_SIGNS.get(sign, sign.rstrip(".")) for sign in found.to_pylist()))


def matches(texts: Texts, pattern: str) -> Flags:
    return flags(pc.match_substring_regex(texts, pattern))


def flags(answers: Any) -> Flags:
    return np.asarray(answers.fill_null(False).to_numpy(zero_copy_only=False))


def selection(chosen: Any) -> Any:
    """A slice where one will do, since it copies nothing."""
    if isinstance(chosen, slice):
        return chosen
    chosen = np.asarray(chosen)
    if chosen.dtype == bool and len(chosen) and chosen.all():
        return slice(0, len(chosen))
    chosen = np.flatnonzero(chosen) if chosen.dtype == bool else chosen.astype(np.intp, copy=False)
    if len(chosen) and chosen[-1] - chosen[0] == len(chosen) - 1 and (chosen[1:] > chosen[:-1]).all():
        return slice(int(chosen[0]), int(chosen[-1]) + 1)
    return chosen


def taken(texts: Texts, where: slice | Indices) -> Texts:
    return texts[where] if isinstance(where, slice) else texts.take(where)


def surely_differ(texts: Texts) -> bool:
    """Whether the last eight bytes tell all cells apart, as with most IDs. Sorting those beats hashing the text."""
    starts, data = _bytes(texts)
    padded = np.concatenate([np.zeros(8, dtype=np.uint8), data])
    ending_at = np.ndarray(len(data) + 1, dtype="<u8", buffer=padded, strides=(1,))
    endings, lengths = ending_at[starts[1:]], np.diff(starts)
    if lengths.min(initial=8) < 8:
        endings >>= (8 * (8 - np.minimum(lengths, 8))).astype(np.uint8)
    endings.sort()
    return bool((endings[1:] != endings[:-1]).all())


def is_printable_ascii(texts: Texts, lowest: str = " ") -> bool:
    data = _bytes(texts)[1]
    return len(data) == 0 or bool(data.min() >= ord(lowest) and data.max() <= ord("~"))


def is_western(texts: Texts) -> bool:
    """Printable ASCII and the letters from À to ÿ, with no two spaces in a row: tidying would change none of it."""
    data = _bytes(texts)[1]
    is_space = data == ord(" ")
    # In UTF-8, those letters are the ones that start with C3.
    return not (((data < ord(" ")) | ((data >= 0xC0) & (data != 0xC3))).any() or (is_space[1:] & is_space[:-1]).any())


def _bytes(texts: Texts) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    """Where each cell starts, from 0, and the bytes of all of them."""
    _, offsets, data = texts.buffers()
    starts = np.frombuffer(offsets, dtype=np.int32)[texts.offset : texts.offset + len(texts) + 1]
    return starts - starts[0], np.frombuffer(data or b"", dtype=np.uint8)[starts[0] : starts[-1]]


def _plain_cells(texts: Texts) -> tuple[Floats, Forms, Indices]:
    """The values and forms of the plain numbers, and the positions of the other cells that are not blank."""
    starts, data = _bytes(texts)
    if len(data) == 0:
        return np.full(len(texts), np.nan), np.zeros(len(texts), dtype=np.uint8), np.empty(0, np.intp)
    filled = starts[1:] > starts[:-1]
    # Patterns cost several times as much as the conversion, so cells that begin and end like numbers go untested.
    plain = filled
    if data.max() > ord("9") or data.min() < ord("+") or (starts[1:] - starts[:-1] == 1).any():
        first, last = data.take(starts[:-1], mode="clip"), data.take(starts[1:] - 1, mode="clip")
        plain = filled & (first - ord("+") <= ord("9") - ord("+")) & (last - ord("0") <= 9)
    try:
        values, forms = _plain_numbers(texts, plain)
    except pa.ArrowInvalid:
        values, forms = _plain_numbers(texts, matches(texts, _PLAIN))
    return values, forms, np.flatnonzero(filled & (forms == 0))


def _plain_numbers(texts: Texts, plain: Flags) -> tuple[Floats, Forms]:
    """The cells marked `plain`, which have digits, a sign, an exponent and one decimal mark at most."""
    if not plain.any():
        return np.full(len(texts), np.nan), np.zeros(len(texts), dtype=np.uint8)
    starts, data = _bytes(texts)
    has_commas = data.min() <= ord(",") and (data == ord(",")).any()
    has_points = has_commas and (data == ord(".")).any()
    if has_commas:
        data = data + (data == ord(",")).view(np.uint8) * np.uint8(ord(".") - ord(","))
    buffers = [pa.py_buffer(part) for part in (np.packbits(plain, bitorder="little"), starts, data)]
    values = pa.Array.from_buffers(pa.string(), len(texts), buffers).cast(pa.float64()).to_numpy(False, True)
    size = np.abs(values)
    mark_at = starts[1:] - 4
    has_three_decimals = (data.take(mark_at, mode="clip") == ord(".")) & (mark_at > starts[:-1])
    if data.max() > ord("9"):
        has_three_decimals &= data.take(mark_at + 2, mode="clip") <= ord("9")
    has_comma = flags(pc.match_substring(texts, ",")) if has_points else np.bool_(has_commas)
    finite = size < np.inf
    values[~finite] = np.nan
    return values, plain_form(size, has_three_decimals, has_comma) * finite


def _other_cells(texts: Texts) -> tuple[Floats, Forms]:
    if not (is_printable_ascii(texts) or is_western(texts)):
        # Superscripts are footnotes or powers: normalizing must not make digits of them.
        texts = pc.utf8_normalize(pc.replace_substring_regex(texts, r"\p{No}", "^"), "NFKC")
        for pattern, plain in (("[−–‒‐]", "-"), ("’", "'"), (r"\p{Cf}", "")):
            texts = pc.replace_substring_regex(texts, pattern, plain)
    if not is_printable_ascii(texts, lowest="!"):
        texts = pc.utf8_trim(texts, " \t\r\n\0\x1a")
    values, forms = np.full(len(texts), np.nan), np.zeros(len(texts), dtype=np.uint8)
    starts, data = _bytes(texts)
    if len(data) == 0:
        return values, forms
    filled = starts[1:] > starts[:-1]
    # Most text is a word or a code such as `A17`, and is known as such without a pattern.
    is_name = flags(pc.ascii_is_alnum(texts)) & (data.take(starts[:-1], mode="clip") > ord("9"))
    forms[is_name & (data.take(starts[1:] - 1, mode="clip") <= ord("9"))] = TEXT
    if len(hopeful := np.flatnonzero(filled & ~is_name)):
        hopeful = hopeful[matches(texts.take(hopeful), rf"^(?:[-+('., ]|{_CURRENCY})*\d")]
    if len(hopeful):
        candidates = texts.take(hopeful)
        values[hopeful], forms[hopeful] = _plain_numbers(candidates, matches(candidates, _PLAIN))
        if len(rest := hopeful[forms[hopeful] == 0]):
            values[rest], forms[rest] = _dressed_numbers(texts.take(rest))
    rest = np.flatnonzero(filled & (forms == 0))
    if len(rest):
        coded = taken(texts, selection(rest)).dictionary_encode()
        forms[rest] = np.where(matches(coded.dictionary, _MARKS), MARK, TEXT)[coded.indices.to_numpy()]
    return values, forms


def _dressed_numbers(texts: Texts) -> tuple[Floats, Forms]:
    """`(1,234.50)`, `1 234,5 €`, `12 %`, `5-` and `.45**`."""
    parts = pc.extract_regex(texts, _DRESSED)
    part = {field.name: pc.struct_field(parts, field.name).fill_null("") for field in parts.type}
    digits, shown = part["digits"], np.zeros(len(texts), dtype=np.uint8)
    for between, decimal, shows in _GROUPINGS:
        odd = ~matches(digits, _PLAIN)
        if not odd.any():
            break
        grouped = odd & matches(digits, _GROUPED.replace("G", between).replace("D", decimal))
        if grouped.any():
            digits = pc.if_else(grouped, pc.replace_substring_regex(digits, between, ""), digits)
            shown[grouped] = shows
    digits = pc.binary_join_element_wise(digits, part["exponent"], "")
    signs = pc.binary_join_element_wise(part["open"], part["sign"], part["inner"], part["close"], "")
    negative = flags(pc.is_in(signs, pa.array(["-", "()"])))
    valid = negative | flags(pc.is_in(signs, pa.array(["", "+"])))
    # `£000` and `'000` are units.
    valid &= ~flags(pc.equal(digits, "000"))
    values, forms = _plain_numbers(digits, valid & matches(digits, _PLAIN))
    forms = np.where((forms > 0) & (shown > 0), shown | NUMBER, forms)
    forms[(forms > 0) & flags(pc.equal(part["percent"], "%"))] |= PERCENT
    forms[(forms > 0) & matches(texts, _CURRENCY)] |= MONEY
    return np.where(negative, -values, values), forms
