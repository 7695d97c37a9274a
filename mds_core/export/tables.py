"""CSV that is safe to open in a spreadsheet."""

import codecs
import io
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from mds_core.analysis import Analysis
from mds_core.insight.orientation import oriented
from mds_core.view import View

_FORMULA = r"^(\s*[=+\-@]|[\t\r])"
_NUMBER = r"^-\d+(\.\d+)?$"


def coordinates(result: Analysis, view: View | None = None) -> bytes:
    return csv(oriented(result, view or View()))


def csv(frame: pd.DataFrame, index: bool = True) -> bytes:
    """UTF-8, with any `index` as the first column. Text that would run as a formula gets a leading apostrophe."""
    columns, headers = ([_as_text(frame.index)], [label_header(frame)]) if index else ([], [])
    for _, column in frame.items():
        columns.append(_as_numbers(column) if pd.api.types.is_numeric_dtype(column) else _as_text(column))
    names = _as_text(pd.Index([*headers, *map(str, frame.columns)])).to_pylist()
    content = io.BytesIO()
    pyarrow.csv.write_csv(pa.Table.from_arrays(columns, names), content)
    return content.getvalue()


def for_excel(content: bytes) -> bytes:
    """Without a byte-order mark, Excel takes a CSV file to be in the computer's legacy encoding."""
    return codecs.BOM_UTF8 + content


def label_header(frame: pd.DataFrame) -> str:
    return "label" if frame.index.name in (None, "") else str(frame.index.name)


def _as_numbers(column: "pd.Series[Any]") -> Any:
    """Arrow would write a whole number of eleven digits, such as an account's, with an exponent."""
    numbers = pa.array(column)
    is_long = column.dtype.kind == "f" and 1e10 <= column.abs().max() < 2**63
    return numbers.cast(pa.int64(), safe=False) if is_long and not (column % 1).any() else numbers


def _as_text(values: "pd.Series[Any] | pd.Index[Any]") -> Any:
    text = pa.array(values.astype(str), pa.large_string())
    is_formula = pc.and_not(pc.match_substring_regex(text, _FORMULA), pc.match_substring_regex(text, _NUMBER))
    quote, nothing = pa.scalar("'", pa.large_string()), pa.scalar("", pa.large_string())
    return pc.if_else(is_formula, pc.binary_join_element_wise(quote, text, nothing), text)
