"""Scores, reversals, categories and weights."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist
from surveys import AGREEMENT, TRAITS, answers, from_csv, grid, survey

import mds_core as mds
from mds_core.cli import main
from mds_core.data.ordering import first_scores


def test_answers_in_words_are_scored_and_can_be_corrected():
    words, codes = answers()
    words.loc[0, "a"], codes[0, 0] = "Don't know", np.nan
    data = from_csv(words)
    assert_allclose(data.frame, codes)
    assert data.as_read.frame.iloc[0, 0] == "Don't know"
    corrected = data.with_scores({"b": dict(zip(AGREEMENT, [0, 0, None, 1, 1], strict=True)), "c": None})
    assert_allclose(corrected.frame["b"], np.array([0, 0, np.nan, 1, 1])[codes[:, 1].astype(int) - 1])
    assert list(corrected.frame["c"]) == list(words["c"])
    assert list(data.where("b", ["Agree"]).labels) == list(data.where("b", [4]).labels)


@pytest.mark.parametrize(
    ("ordered", "scores"),
    [
        (["Neutral", "Agree", "Strongly Agree"], [3, 4, 5]),
        (["Very dissatisfied", "Somewhat dissatisfied", "Somewhat satisfied", "Very satisfied"], [1, 2, 3, 4]),
        (["Disagree strongly", "Disagree a little", "Agree a little", "Agree strongly"], [1, 2, 3, 4]),
        (["Never", "Rarely", "Sometimes", "Often", "Always"], [1, 2, 3, 4, 5]),
        (["Not at all important", "Slightly important", "Very important", "Extremely important"], [1, 2, 3, 4]),
        (["Not at all likely", "Not very likely", "Somewhat likely", "Very likely", "Not sure"], [1, 2, 3, 4, None]),
        (["Poor", "Fair", "Good", "Very good"], [1, 2, 3, 4]),
        (["1 - Hate it", "2", "3", "7 - Love it"], [1, 2, 3, 7]),
    ],
)
def test_known_scales(ordered, scores):
    assert first_scores(ordered[::-1]) == tuple(zip(ordered, scores, strict=True))


@pytest.mark.parametrize(
    "values", [["low", "medium", "high"], ["1 = North", "2 = South", "3 = East"], ["Yes", "No", "No"]]
)
def test_groups_are_not_taken_for_a_scale(values):
    assert mds.read(survey()[TRAITS].assign(group=values * 20)).shape.scores == ()


def test_reversal_uses_the_ends_of_the_scale_and_numbers_can_be_names():
    rows = survey(40)[[*TRAITS, "age"]].assign(shy=[2, 3, 4, 5, 6] * 40, code=[1, 2, 30, np.nan] * 50)
    data = mds.read(rows).with_reversed(["shy", "age"]).with_categories(["code"])
    assert_allclose(data.frame["shy"], 8 - rows["shy"])
    assert_allclose(data.frame["age"], 20 + 137 - rows["age"])
    assert (
        list(data.frame["code"].fillna("gap")[:4]) == ["1", "2", "30", "gap"] and "code" not in data.numeric_variables
    )
    assert len(data.where("code", low=2).labels) == 100


def test_a_weight_of_two_is_the_column_twice_after_pooling_too():
    rows = survey()
    for data in (mds.read(rows).one_per("brand"), mds.read(grid(rows)).one_per_header()):
        twice = data.frame[TRAITS].assign(again=data.frame["fun"])
        distances = mds.analyze(data.with_weights({"fun": 2}), standardize="none").distances.to_numpy()
        assert_allclose(distances[np.triu_indices(5, 1)], pdist(twice))


def test_new_rows_get_the_scores_and_reversals_of_the_map():
    words = answers()[0]
    result = mds.analyze(mds.read(words).with_reversed(["a"]))
    assert_allclose(mds.place(result, words[:3]), result.coordinates[:3], atol=1e-9)


@pytest.mark.parametrize(("typed", "score"), [("Agre", 4), ("Agreed", 4), ("Disagre", 2), ("I prefer tea", np.nan)])
def test_one_slip_does_not_take_a_question_off_the_map(typed, score):
    words, codes = answers()
    words.loc[7, "b"], codes[7, 1] = typed, score
    data = mds.read(words)
    assert_allclose(data.frame, codes)
    assert any(f"'{typed}'" in note for note in data.notes)


def test_a_few_answers_that_were_written_in_are_gaps():
    words, codes = answers()
    words.loc[:2, "b"], codes[:3, 1] = ["It depends", "It depends", "Ask my wife"], np.nan
    assert_allclose(mds.read(words).frame, codes)


def test_a_question_with_many_other_answers_is_not_put_on_the_scale():
    words, _ = answers()
    words.loc[:9, "b"] = "It depends"
    assert mds.read(words).numeric_variables == ["a", "c", "d"]


def test_the_command_refuses_to_score_an_answer_that_nobody_gave(tmp_path, capsys):
    answers()[0].to_csv(tmp_path / "words.csv", index=False)
    assert main(["analyze", str(tmp_path / "words.csv"), "--score", "a", "Agreee", "9"]) != 0
    assert "Nobody answered 'Agreee'" in capsys.readouterr().err
