"""Sources, encodings, workbooks, Parquet and the limits."""

import datetime
import gzip
import io
import zipfile
from functools import partial

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt
from reading_help import CITIES, MILES, noted, question, read_back, xlsx

from mds_core.data import limits
from mds_core.errors import InputError
from mds_core.reading import peek, read, read_annotations
from mds_core.reading.formats import oversize

ROWS = [["name", "x", "y"], ["a", 1.234, 20], ["b", 3.456, 950], ["c", 5.678, 7]]
FRAME = pd.DataFrame(ROWS[1:], columns=ROWS[0]).set_index("name").astype(float)
CSV = FRAME.to_csv()


def xls():
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("data")
    for (row, column), cell in np.ndenumerate(np.array(ROWS, dtype=object)):
        sheet.write(row, column, cell)
    book.save(file)
    return file.getvalue()


def ods():
    FRAME.to_excel(file := io.BytesIO(), engine="odf")
    return file.getvalue()


@pytest.mark.parametrize("make", [CSV.encode, lambda: xlsx({"data": ROWS}), xls, ods, FRAME.to_parquet])
def test_the_content_tells_the_format(make, tmp_path):
    path = tmp_path / "misnamed.txt"
    path.write_bytes(make())
    pd.testing.assert_frame_equal(read(path).frame, FRAME)
    pd.testing.assert_frame_equal(read_back(make()).frame, FRAME)
    assert read(str(path)).source.name == "misnamed.txt"


def test_an_open_file_can_be_read_twice():
    for file in (io.StringIO(CSV.replace(",", "\t")), io.BytesIO(CSV.encode())):
        assert read(file).frame.equals(FRAME) and read(file).frame.equals(FRAME)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Côte d’Ivoire", "Île de Ré", "Appréciation générale"]),
        ("cp1251", ["Нижний Новгород", "Москва", "Санкт-Петербург"]),
        ("shift_jis", ["東京都", "大阪府", "北海道の札幌市"]),
        *((name, ["Köln", "서울", "Αθήνα"]) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32")),
    ],
)
def test_encodings(encoding, names):
    assert list(read_back(FRAME.set_axis(names).to_csv().encode(encoding)).labels) == names


def test_a_wrong_encoding_is_refused_and_a_right_one_is_obeyed():
    content = FRAME.set_axis(["é", "b", "c"]).to_csv().encode("cp850")
    assert read_back(content, encoding="cp850").labels[0] == "é"
    with pytest.raises(InputError, match="not utf-8"):
        read(content, encoding="utf-8")


def test_the_first_visible_sheet_of_data_is_read():
    sheets = {
        "Start": [["About these data"], ["Year", 2024]],
        "old": ROWS[:3],
        "Blank": [],
        "Regions": ROWS,
        "More": ROWS[:3],
    }
    book = xlsx(sheets, hidden=["old"])
    data = read_back(book)
    assert data.source.summary == "Sheet 'Regions': 3 objects, 2 numeric variables, labels from 'name'."
    assert data.notes == ("Sheet 'Regions' was read. The workbook also has 'Start', 'Blank' and 'More'.",)
    assert data.source.sheets == peek(book).sheets == tuple(sheets)
    assert len(read(book, sheet="old").frame) == 2
    for sheet, cause in (("Nope", "'Regions'"), ("Blank", "empty")):
        with pytest.raises(InputError, match=cause):
            read(book, sheet=sheet)


def test_cells_of_every_type_in_a_workbook():
    day = datetime.datetime(2024, 1, 31)
    rows = [
        [],
        [None, "Title"],
        [None, "id", "zone", "x", "as text", "day", "ok"],
        [None, 1001, "wet", 1.5, "1,200.5", day, True],
        [None, 1007, None, "#DIV/0!", " 7 ", day, False],
        [None, 1003, "dry", 3, "8", day, True],
    ]
    data = read_back(xlsx({"s": rows}, merged=["C4:C5"]))
    assert (list(data.labels), data.source.options.header_row) == (["1001", "1007", "1003"], 3)
    assert (list(data.frame["zone"]), data.frame["day"].iloc[0], data.role("day")) == (
        ["wet", "wet", "dry"],
        day,
        "annotation",
    )
    np.testing.assert_array_equal(data.frame[["x", "as text", "ok"]], [[1.5, 1200.5, 1], [np.nan, 7, 0], [3, 8, 1]])
    rows[3][3] = day
    assert "D4 ('2024-01-31')" in str(question(xlsx({"s": [*rows, [None, 1009, "dry", 4]]})))


def test_a_second_sheet_annotates_a_matrix():
    matrix = [[None, *CITIES], *([city, *row] for city, row in zip(CITIES, MILES.tolist(), strict=True))]
    book = xlsx({"miles": matrix, "about cities": [["city", "side"], ["Lima", "west"], ["Oslo", "east"]]})
    data = read(book).with_annotations(read_annotations(book, sheet="about cities"))
    assert data.attributes["side"].fillna("").tolist() == ["east", "", "", "west"]


def with_stray_cell(address):
    book = openpyxl.load_workbook(io.BytesIO(xlsx({"data": ROWS})))
    book.active[address] = "x"
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_stray_cell_is_left_out_or_named():
    near = read(with_stray_cell("Z5000"))
    assert near.frame.equals(FRAME) and noted(near, "5000")
    try:
        assert read(with_stray_cell("CQ1048576")).frame.equals(FRAME)
    except InputError as error:
        assert "CQ1048576" in str(error)


def test_parquet_keeps_its_labels_and_finds_a_matrix():
    assert read_back(pd.DataFrame(MILES, CITIES, CITIES).to_parquet()).kind == "dissimilarity"
    ids = [2**60 + 1, 2**60 + 2, 2**60 + 3]
    assert list(read_back(FRAME.assign(id=ids).set_index("id").to_parquet()).labels) == list(map(str, ids))
    for name, numbers in (("shop", [50, 13, 270]), (None, [0.5, 1.5, 9.2])):
        data = read_back(FRAME.set_axis(pd.Index(numbers, name=name)).to_parquet())
        assert (list(data.labels), data.variables) == (list(map(str, numbers)), ["x", "y"])
    assert "inf" in str(question(FRAME.replace(20, np.inf).to_parquet()))


def archive():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as folder:
        folder.writestr("data.csv", CSV)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.4\n%\xe2\xe3\n", "pdf"),
        (b"\x89PNG\r\n\x1a\n" + bytes(64), "image/png"),
        (gzip.compress(CSV.encode(), mtime=0), "gzip"),
        (archive(), "unpack"),
        (xlsx({"data": ROWS})[:900], "damaged"),
        (b"PAR1 nothing PAR1", "Parquet"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused_by_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_path_that_cannot_be_read(tmp_path):
    for source, cause in ((tmp_path / "none.csv", "none.csv"), (tmp_path, "Cannot read"), (CSV, "StringIO")):
        with pytest.raises(InputError, match=cause):
            read(source)


@pytest.mark.parametrize(
    ("limit", "most", "source", "cause"),
    [
        ("MAX_FILE_BYTES", 20, CSV.encode(), "over the limit"),
        ("MAX_UNPACKED_BYTES", 10**4, FRAME.assign(text="x" * 5000).to_parquet(), "Unpacked"),
        ("MAX_ROWS", 2, CSV.encode(), "3 rows"),
        ("MAX_COLUMNS", 1, CSV.encode(), "1 columns"),
        ("MAX_CELLS", 5, FRAME, "5 cells"),
        ("MAX_MATRIX_OBJECTS", 3, MILES, "4 objects"),
        ("MAX_MATRIX_OBJECTS", 3, b"from,to,km\na,b,1\nb,c,2\nc,d,3\n", "4 objects"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_limit(monkeypatch, limit, most, source, cause):
    read(source)
    monkeypatch.setattr(limits, limit, most)
    with pytest.raises(InputError, match=cause):
        read(source)


@pytest.mark.parametrize(
    "content",
    [b"a,b\n" + b"1,2\n" * 2_001_000, b"a,b\n" + b"1,2\n" * 20_000 + b"1," * 5000 + b"1\n"],
    ids=["rows", "one long row"],
)
def test_input_past_a_limit_is_refused_before_its_cells_are_parsed(monkeypatch, content):
    monkeypatch.delattr("mds_core.reading.numerals.parse")
    with pytest.raises(InputError, match="limit"):
        read(content)


def triangle(n, diagonal="0", header=False, upper=False):
    rows = [[f"o{i}", *(f"{100 + (i * j) % 53}.25" for j in range(i)), diagonal] for i in range(n)]
    if upper:
        rows = [[f"o{i}", *[""] * i, *row[:0:-1]] for i, row in enumerate(rows[::-1])]
    rows = [["", *(row[0] for row in rows)]] * header + rows
    return "Distances in 2024\n\n" + "".join(",".join(row).rstrip(",") + "\n" for row in rows) + "\nSource: a map\n"


def accounts(n):
    rows = "".join(f'"Ltd,\n{i}",' + f"{i % 7}.5," * 9 + f"{i % 3}\n" for i in range(n))
    return "Accounts\nname,a,b,c,d,e,f,g,h,i,j\n" + rows + "Mean" + ",3.5" * 9 + ",1\n"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (triangle, "301 objects"),
        (partial(triangle, header=True), "301 objects"),
        (partial(triangle, diagonal=""), "301 objects"),
        (partial(triangle, header=True, upper=True), "301 objects"),
        (lambda n: triangle(n).replace(",", " "), "301 objects"),
        (accounts, "301 rows and 10 columns"),
        (lambda n: ("1,2," * 4 + "3,4\n") * n, "301 rows and 10 columns"),
    ],
)
def test_a_text_at_a_limit_is_read_and_one_past_it_is_refused_from_its_lines(monkeypatch, make, cause):
    monkeypatch.setattr(limits, "MAX_MATRIX_OBJECTS", 300)
    monkeypatch.setattr(limits, "MAX_CELLS", 3000)
    monkeypatch.setattr(oversize, "SMALL", 0)
    monkeypatch.setattr(oversize, "TOP_CELLS", 500)
    assert len(read(make(300).encode()).frame) == 300
    monkeypatch.setattr("mds_core.reading.layout.sheet_dataset", lambda *_: pytest.fail("The cells were read."))
    with pytest.raises(InputError, match=cause):
        read(make(301).encode())


def test_parquet_past_the_limit_on_cells_is_refused_from_its_top(monkeypatch):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(320, 10))).add_prefix("v").rename(index="r{}".format)
    monkeypatch.setattr(limits, "MAX_CELLS", 3000)
    monkeypatch.setattr(oversize, "TOP_CELLS", 500)
    assert len(read(frame[:300].to_parquet()).frame) == 300
    monkeypatch.setattr("mds_core.reading.layout.sheet_dataset", lambda *_: pytest.fail("The cells were read."))
    with pytest.raises(InputError, match="3,000 cells"):
        read(frame.to_parquet())


@pytest.mark.parametrize("shape", [(60_000, 12), (4, 13_000)])
def test_long_and_wide_files_read_the_same_as_small_ones(shape):
    frame = (
        pd.DataFrame(np.random.default_rng(0).normal(size=shape).round(4)).add_prefix("v").rename(index="r{}".format)
    )
    for footnote in ("", "Source: a generator\n"):
        pd.testing.assert_frame_equal(read((frame.to_csv() + footnote).encode()).frame, frame)
