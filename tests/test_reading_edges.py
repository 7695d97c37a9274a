"""The first and last rows of a table: no object is lost there, and no header or legend is mapped."""

import numpy as np
import pandas as pd
import pytest
from reading_help import noted, question, read_back


def votes(rng, rows=40):
    return pd.DataFrame(rng.choice(["aye", "nay", "absent"], (rows, 9))).add_prefix("bill")


def test_a_table_of_words_with_no_header_keeps_its_first_row(rng):
    table = votes(rng)
    assert len(read_back(table.to_csv(index=False, header=False), kind="table").labels) == 40
    assert read_back(table.to_csv(index=False), kind="table").variables == list(table.columns)


def test_ticks_that_repeat_their_header_leave_it_a_header(rng):
    names = ["Radio", "Press", "Friends", "Posters"]
    table = pd.DataFrame(np.where(rng.random((30, 4)) < 0.6, names, ""), columns=names)
    assert read_back(table.to_csv(index=False), kind="table").variables == names


def test_a_few_rows_of_numbers_do_not_make_units_of_all_the_words_above(rng):
    text = votes(rng).to_csv(index=False) + "0,0,0,0,0,0,0,0,0\n" * 2
    assert len(read_back(text, kind="table", keep=["totals"]).labels) == 42


@pytest.mark.parametrize("with_header", [True, False])
@pytest.mark.parametrize("lower", [",,°C,mg/l", "Where are you?,How sour is it?,How warm is it?,How fresh is it?"])
def test_files_joined_end_to_end_lose_only_their_headers(lower, with_header, rng):
    table = pd.DataFrame(rng.random((16, 3)).round(2), [f"bay{each}" for each in "abcdefghiklmnopq"])
    first, second = (part.to_csv(header=False) for part in (table[:8], table[8:]))
    header = "site,ph,temp,oxygen\n"
    data = read_back(f"{header}{lower}\n{first}{header * with_header}{lower}\n{second}")
    assert list(data.labels) == list(table.index) and np.array_equal(data.frame, table)


def _answers(rng):
    return pd.DataFrame(rng.integers(1, 50, (20, 5)), [f"p{each}" for each in "abcdefghiklmnopqrstu"]).add_prefix("q")


def test_a_last_row_that_describes_the_columns_is_no_object(rng):
    text = _answers(rng).to_csv() + "Nominal,Ratio,Ratio,Ordinal,Interval,Ratio\n"
    data = read_back(text)
    assert len(data.labels) == 20 and noted(data, "Row 22", "note on the columns")
    assert len(read_back(text, keep=["notes"], bad_cells="gap").labels) == 21


def test_a_last_object_that_is_pending_is_asked_about(rng):
    assert "pending" in str(question(_answers(rng).to_csv() + "pv" + ",pending" * 5 + "\n"))


@pytest.mark.parametrize("foot", ["Total,5,4,3,5,4,2,1,3,4\n", "Ja,5,4,3,5,4,2,1,3,4\nAnteil" + ",62.5" * 9 + "\n"])
def test_tallies_under_answers_in_words_are_left_out_and_the_answers_stay(foot, rng):
    table = votes(rng, 8).set_axis(["Ash", "Bay", "Cut", "Dip", "Eel", "Fen", "Gap", "Hop"])
    data = read_back(table.to_csv() + foot, kind="table")
    assert list(data.labels) == list(table.index) and noted(data, "Left out", foot[:2])
