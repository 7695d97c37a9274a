"""Numbers in their many spellings, and the decimal mark."""

import numpy as np
import pyarrow as pa
import pytest
from reading_help import noted, question, read_back

from mds_core.errors import InputError
from mds_core.reading.numerals import MARK, NUMBER, TEXT, parse, surely_differ

SPELLINGS = {
    "12": 12, "-0.5": -0.5, "+3": 3, ".846": 0.846, "5.": 5, "1e-3": 0.001, "1,5E+2": 150, " 7 ": 7, "12,5": 12.5,
    "1,234.5": 1234.5, "1.234,5": 1234.5, "1,234,567": 1234567, "1.234.567": 1234567, "1 234,5": 1234.5,
    "1\xa0234": 1234, "1\u202f234,50 €": 1234.5, "1'234.50": 1234.5, "12,34,567.8": 1234567.8, "−4": -4, "–4.5": -4.5,
    "(1,200.50)": -1200.5, "$(3)": -3, "($3)": -3, "-$3": -3, "$-3": -3, "5-": -5, "R$ 9,90": 9.9, "CHF 20": 20,
    "20 kr": 20, "１２": 12, "'42": 42, ".45**": 0.45, "0.1234567890123456": 0.1234567890123456,
}  # fmt: skip
NOT_NUMBERS = [
    "1.2.3",
    "01.02.2024",
    "2024-01-31",
    "1/2",
    "12:30",
    "1 2",
    "10²",
    "½",
    "(3",
    "--3",
    "3-4",
    "0x1F",
    "1e",
    "inf",
]


@pytest.mark.parametrize("text", SPELLINGS)
def test_a_number_is_read_alone_and_among_other_cells(text):
    for cells in ([text], [text, "1.5", "", "word", "2024-01-31"]):
        values, forms = parse(pa.array(cells))
        assert (values[0], forms[0] >= NUMBER) == (SPELLINGS[text], True)


@pytest.mark.parametrize("text", NOT_NUMBERS)
def test_what_only_resembles_a_number_is_text(text):
    values, forms = parse(pa.array([text, "7", "NA", "  "]))
    assert np.isnan(values[0]) and values[1] == 7
    assert list(forms) == [TEXT, NUMBER, MARK, 0]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("n\tx\ty\na\t1,234\t1.5\nb\t2,5\t2\n", 1.234),  # The column beats the file.
        ("n;x;y\na;1,234;1\nb;2,345,678;2\n", 1234),  # The column beats the delimiter.
        ("n;x;y\na;1,234;1.5\nb;2,345;2\n", 1234),  # The file beats the delimiter.
        ("n\tx\ty\na\t1,234\t0,125\nb\t2,345\t2\n", 1.234),
        ("n;x;y\na;1.234;1,5\nb;950;2\n", 1234),
        ("n;x;y\na;1,234;1\nb;2,345;2\n", 1.234),
        ('n,x,y\na,"1,234",1\nb,"2,345",2\n', 1234),
        ("n,x,y\na,1.234,1\nb,950,2\n", 1.234),
        ("n\tx\ty\na\t1.234\t1\nb\t2.345\t2\n", 1.234),
    ],
)
def test_the_decimal_mark_is_settled_by_column_then_file_then_delimiter(text, value):
    assert read_back(text).frame.loc["a", "x"] == value


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("n\tx\ty\na\t1,234\t1\nb\t2,345\t2\n", [1234, 1.234]),
        ("n;x;y\na;1.234;1\nb;2.345;2\n", [1.234, 1234]),
        ("n\tx\ty\na\t1.234\t1\nb\t950\t2\n", [1.234, 1234]),
    ],
)
def test_otherwise_the_reader_asks(text, values):
    asked = question(text)
    assert "B2" in str(asked) and "decimal" in str(asked)
    assert [read_back(text, **answer.options).frame.loc["a", "x"] for answer in asked.answers] == values


def test_percentages_are_fractions_as_in_a_workbook():
    data = read_back("n,x,y,z\na,12%,50%,50%\nb,7.5 %,25,0.25\nc,0,10%,10%\n")
    assert data.frame.to_dict("list") == {"x": [0.12, 0.075, 0], "y": [0.5, 0.25, 0.1], "z": [0.5, 0.25, 0.1]}
    assert noted(data, "'y' and 'z'")


def test_amounts_in_different_currencies_are_never_compared():
    data = read_back("n,paid,due,x\na,$5,€1,1\nb,€7,4 EUR,2\nc,,3,5\nd,$2,€ 8,3\n")
    assert (data.variables, list(data.frame["due"])) == (["due", "x"], [1, 4, 3, 8])
    assert list(data.frame["paid"].dropna()) == ["$5", "€7", "$2"]
    assert noted(data, "'paid'", "currencies", "'$' and '€'")
    for text in ("n,x\na,$5\nb,€7\nc,$9\n", ",a,b\na,0,$3\nb,£3,0\n", "from,to,cost\na,b,$1\na,c,€3\nb,c,$3\n"):
        with pytest.raises(InputError, match="currencies"):
            read_back(text)


@pytest.mark.parametrize("cells", [("$1.5M", "€2M", "$3M"), ("12k", "950", "3k")])
def test_a_multiplier_is_no_unit_unless_the_amounts_are_alike(cells):
    data = read_back("n,paid,x\na,{},1\nb,{},2\nc,{},7\n".format(*cells))
    assert data.numeric_variables == ["x"] and noted(data, "'paid'", "text")


def test_the_quick_check_of_labels_never_misses_a_repeat():
    rng = np.random.default_rng(0)
    lists = [["".join(rng.choice(list("aé"), rng.integers(12))) for _ in range(6)] for _ in range(300)]
    passed = [names for names in lists if surely_differ(pa.array(["cut off", *names])[1:])]
    assert len(passed) > 100
    assert all(len(set(names)) == len(names) for names in passed)
