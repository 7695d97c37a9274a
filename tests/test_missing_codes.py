"""Codes for "no answer": those that are plain, those that only look like codes, and those that the user names."""

import io

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_allclose
from reading_help import noted, read_back, xlsx

import mds_core as mds
from mds_core.cli import main
from mds_core.errors import InputError


def ratings(rows=60, columns=6, low=1, high=5):
    values = np.random.default_rng(0).integers(low, high + 1, (rows, columns))
    frame = pd.DataFrame(values, columns=[f"q{number}" for number in range(columns)])
    return frame.set_axis(pd.Index([f"p{number}" for number in range(rows)], name="name"))


def with_cells(frame, cells):
    frame = frame.copy()
    for (row, column), value in cells.items():
        frame.loc[frame.index[row], column] = value
    return frame


def gaps(frame, **options):
    return int(read_back(frame.to_csv(), **options).frame.isna().sum().sum())


@pytest.mark.parametrize("code", [99, 98, 88, 999, -99, -999, -9, 9])
def test_one_code_in_a_battery_is_a_gap_and_can_be_brought_back(code):
    text = with_cells(ratings(), {(3, "q1"): code}).to_csv()
    data = read_back(text)
    assert np.isnan(data.frame.loc["p3", "q1"]) and data.frame.isna().sum().sum() == 1
    (part,) = data.source.left_out
    assert f"{code} became a gap in 1 cell of 'q1'" in part.words and part.words in data.notes
    assert read_back(text, **part.restore).frame.loc["p3", "q1"] == code


@pytest.mark.parametrize(
    ("low", "high", "codes"),
    [(1, 5, (-1, -1)), (1, 5, (8, 9, 9)), (1, 7, (9, 9)), (0, 10, (98, 99)), (-3, 3, (-9, -9))],
)
def test_codes_recur_across_a_battery(low, high, codes):
    assert gaps(with_cells(ratings(low=low, high=high), {(at, f"q{at}"): c for at, c in enumerate(codes)})) == len(
        codes
    )


@pytest.mark.parametrize("codes", [(999, 999), (-99,), (-1, -1), (998, 999, 999)])
def test_codes_far_from_amounts(codes):
    frame = ratings().assign(age=np.arange(60) // 2 + 18)
    assert gaps(with_cells(frame, {(at, "age"): code for at, code in enumerate(codes)})) == len(codes)


def sparse_counts():
    rng = np.random.default_rng(1)
    values = rng.geometric(0.03, (40, 12)) * (rng.random((40, 12)) < 0.3)
    return ratings(40, 12).mul(0).add(values).assign(rare=[0, 1, 1, 2] * 9 + [0, 0, 99, 99])


NO_CODES = {
    "age": with_cells(ratings().assign(age=np.arange(60) // 2 + 18), {(0, "age"): 99, (1, "age"): 99}),
    "age among pupils": with_cells(ratings().assign(age=[12, 13, 14, 15, 16, 17] * 10), {(0, "age"): 99}),
    "score": ratings().assign(score=[40, 55, 60, 72, 85, 99] * 10),
    "price": with_cells(ratings().assign(price=[19, 49, 99, 129, 149, 199] * 10), {(0, "price"): 999}),
    "tally": ratings().assign(visits=[0] * 35 + [1] * 14 + [2] * 6 + [3] * 3 + [4, 99]),
    "sparse counts": sparse_counts(),
    "dense counts": ratings(8, 60, 0, 4).mul([1, 40] * 30).assign(q0=[1, 2, 3, 4, 1, 0, 2, 99]),
    "nine points": ratings(10, 40, 1, 9),
    "no zero": ratings(low=0, high=3).replace({0: -2, 3: -1}),
    "three-way": ratings(low=-1, high=1),
    "weights": ratings(low=1, high=3).replace({2: 9}),
    "change": with_cells(ratings(low=-60, high=200), {(0, "q1"): -99}),
}


@pytest.mark.parametrize("name", NO_CODES)
def test_real_values_stay(name):
    assert gaps(NO_CODES[name]) == 0


def test_a_total_and_a_transposed_age_of_99_stay():
    frame = ratings(31).assign(q1=[1, 2, 3, 4, 5] * 5 + [4] * 6)
    data = read_back(pd.concat([frame, frame.sum().to_frame("Total").T]).to_csv())
    assert len(data.labels) == 31 and not noted(data, "no answer")
    assert gaps(ratings(6, 40).assign(age=[99, 31, 45, 52, 28, 67]).T, transpose=True) == 0


def test_a_total_that_adds_up_the_codes_is_still_a_total():
    frame = with_cells(ratings(), {(3, "q1"): 99, (4, "q2"): 99, (5, "q3"): 98})
    data = read_back(pd.concat([frame, frame.sum().to_frame("All of them").T]).to_csv())
    assert len(data.labels) == 60 and data.frame.isna().sum().sum() == 3


def test_a_last_respondent_who_answered_nothing():
    assert gaps(with_cells(ratings(), {(-1, f"q{at}"): 99 for at in range(6)})) == 6


def test_a_lone_code_is_found_outside_the_sample():
    assert gaps(with_cells(ratings(20_000), {(7777, "q2"): 99})) == 1


def test_codes_go_before_values_are_averaged():
    rows = with_cells(ratings(), {(0, "q1"): 99}).assign(respondent=np.arange(60) // 4 + 90, brand=list("ABCD") * 15)
    rows = rows[["respondent", "brand", "q0", "q1", "q2"]]
    expected = rows.replace({"q1": {99: np.nan}}).groupby("brand")["q1"].mean()
    data = read_back(rows.to_csv(index=False))
    assert_allclose(data.one_per("brand").frame["q1"], expected)
    long = rows.melt(["respondent", "brand"], var_name="attribute", value_name="rating").to_csv(index=False)
    spread = read_back(long, label_column="brand", variable_column="attribute", value_column="rating")
    assert_allclose(spread.frame["q1"], expected)


def test_a_workbook():
    frame = with_cells(ratings(), {(3, "q1"): 99}).reset_index()
    assert read_back(xlsx({"a": [list(frame), *frame.to_numpy().tolist()]})).gap_codes == {"q1": (99,)}


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
@pytest.mark.parametrize(
    ("labels", "codes"),
    [
        ({1: "Poor", 5: "Good", 6: "Don't know"}, (6,)),
        ({1: "Poor", 5: "Good", 6: "6. DK/Refused"}, (6,)),
        ({1: "Poor", 3: "Not sure", 6: "Good"}, None),
        ({1: "Not sure", 6: "Very sure"}, None),
    ],
)
def test_a_label_shows_a_step_off_the_scale(write, labels, codes, tmp_path):
    write(ratings(high=6).reset_index(), tmp_path / "file", variable_value_labels={"q1": labels})
    assert read_back((tmp_path / "file").read_bytes()).gap_codes.get("q1") == codes


@pytest.mark.parametrize(
    ("named", "cells"), [(6, 2), ([6.0, "DK"], 4), ({"q1": 6}, 1), (["q2=6", "q3=DK"], 2), (np.array([6, 77]), 2)]
)
def test_the_user_names_codes(named, cells):
    frame = with_cells(ratings(), {(0, "q1"): 6, (0, "q2"): 6}).assign(
        q3=["DK", *"ab" * 29, "a"], q4=["DK", *"cd" * 29, "c"]
    )
    assert gaps(frame.set_axis(pd.RangeIndex(60, name="id")), na_values=named) == cells


def test_a_named_code_spares_labels_and_needs_no_question():
    data = read_back("id,x,y\n98,1,DK\n99,99,2\n100,3,4\n101,2,5\n", na_values=[99, "DK", 7])
    assert "99" in data.labels and data.frame.isna().sum().tolist() == [1, 1] and noted(data, "No cell holds '7'")
    assert data.source.left_out[0].restore == {"na_values": ()}


def test_a_code_is_no_zero_and_no_pile_and_no_distance():
    data = read_back("site,x,y\na,1,\nb,-5,2\nc,3,4\n", na_values=-5, blanks="zero")
    assert np.isnan(data.frame.loc["b", "x"]) and data.frame.loc["a", "y"] == 0
    piles = read_back("card,Ann,Bo\nfork,1,0\nspoon,2,0\nrake,2,2\nspade,2,1\n", kind="sorting", na_values=0)
    assert piles.frame.loc["fork", "spoon"] == 1
    matrix = read_back(",a,b,c,d\na,0,1,50,2\nb,1,0,2,3\nc,50,2,0,1\nd,2,3,1,0\n", na_values=50)
    assert np.isnan(matrix.frame.loc["a", "c"])


@pytest.mark.parametrize(
    ("named", "message"),
    [(42, "No cell holds '42'"), ({"qq": 1}, "no column 'qq'"), ([None], "cannot be"), ("", "cannot")],
)
def test_codes_that_cannot_apply_are_an_error(named, message):
    with pytest.raises(InputError, match=message):
        read_back(ratings().to_csv(), na_values=named)
    with pytest.raises(InputError, match="taken as it is"):
        mds.read(ratings(), na_values=1)


def test_the_gaps_reach_the_script_the_paragraph_the_project_and_new_rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = with_cells(ratings(), {(3, "q1"): 99, (4, "q2"): 6})
    frame.to_csv("survey.csv")
    result = mds.analyze(mds.read("survey.csv", na_values={"q2": 6}))
    exec(mds.export.script(result), ran := {})
    assert_allclose(ran["result"].points, result.points)
    for project in (mds.Project(result), mds.trim(mds.Project(result))):
        mds.save(project, "map.mds")
        opened = mds.load("map.mds")
        assert "non-response (2 cells)" in mds.export.methods(opened)
        assert_allclose(mds.place(opened, frame.iloc[3:5]), mds.place(result, result.dataset.frame.iloc[3:5]))
    assert mds.read_annotations(io.StringIO(frame.to_csv()), na_values=99)["q1"].isna().sum() == 1


def test_the_command_takes_the_codes(tmp_path, capsys):
    with_cells(ratings(), {(3, "q1"): 99, (4, "q2"): 6}).to_csv(tmp_path / "survey.csv")
    main(["analyze", str(tmp_path / "survey.csv"), "--na-values", "q2=6", "--keep", "codes"])
    notes = capsys.readouterr().err
    assert "6 became a gap" in notes and "99 became" not in notes
