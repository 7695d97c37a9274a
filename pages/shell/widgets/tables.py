"""Tables on a page, and downloads."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from mds_core.analysis import Analysis
from mds_core.export.tables import csv, for_excel
from pages.shell.compute import results
from pages.shell.widgets.handlers import handler

PREVIEW_ROWS, PREVIEW_COLUMNS = 200, 60
ROW_PIXELS = 35


def preview(frame: pd.DataFrame, in_view: int = 10, rows: int | None = None, **more: Any) -> None:
    """The top left corner of a table of any size. `rows` is the whole's length, if `frame` is only its start."""
    corner, whole = frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS], (rows or len(frame), frame.shape[1])
    st.dataframe(
        # Arrow cannot hold an index that is named like a column.
        corner.rename_axis(None) if corner.index.name in corner.columns else corner,
        height=ROW_PIXELS * (min(len(corner), in_view) + 1) + 3,
        placeholder="–",
        **more,
    )
    cuts = [
        f"{shown:,} of {size:,} {name}"
        for shown, size, name in zip(corner.shape, whole, ("rows", "columns"), strict=True)
        if shown < size
    ]
    if cuts:
        st.caption(f"The first {' and '.join(cuts)}.")


def decimals(*columns: str, form: str = "%.3f") -> dict[str, Any]:
    return {name: st.column_config.NumberColumn(format=form) for name in columns}


def bar(title: str | None = None, form: str = "percent") -> Any:
    """A column of shares from 0 to 1."""
    return st.column_config.ProgressColumn(title, format=form, min_value=0, max_value=1)


def download(label: str, name: str, result: Analysis, build: Callable[[], bytes], **more: Any) -> None:
    content = handler(f"download {label}", results.on_click(result, build))
    st.download_button(label, content, name, on_click="ignore", icon=":material/download:", **more)


def download_table(label: str, name: str, result: Analysis, build: Callable[[], pd.DataFrame]) -> None:
    download(label, name, result, lambda: for_excel(csv(build())), mime="text/csv")
