"""Small files for the tests of the reader."""

import dataclasses
import io
import re

import numpy as np
import openpyxl
import pytest
from pandas.testing import assert_frame_equal

from mds_core.errors import Question
from mds_core.reading import read

CITIES = ["Oslo", "Rome", "New York", "Lima"]
MILES = np.array([[0, 120, 355, 410], [120, 0, 260, 375], [355, 260, 0, 190], [410, 375, 190, 0]], dtype=float)


def read_back(content, **options):
    """Reads text or bytes, and checks that the choices reported give the same dataset again."""
    content = content.encode() if isinstance(content, str) else content
    data = read(content, **options)
    again = read(content, **dataclasses.asdict(data.source.options))
    assert_frame_equal(again.frame, data.frame)
    assert (again.kind, again.roles, again.notes, again.source) == (data.kind, data.roles, data.notes, data.source)
    return data


def question(content, **options):
    with pytest.raises(Question) as caught:
        read_back(content, **options)
    # The dashboard shows the message above buttons, so only a traceback's notes may spell out the options.
    assert not re.search(r"(?i)\bset \w+ to\b|bad_cells|_column", str(caught.value))
    assert all(answer.text in note for answer, note in zip(caught.value.answers, caught.value.__notes__, strict=True))
    return caught.value


def noted(data, *words):
    return any(all(word in note for word in words) for note in data.notes)


def xlsx(sheets, hidden=(), merged=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
