"""A whole shape: its refusals, what rests on other data, and the projects and scripts that hold it."""

import msgspec
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from surveys import AGREEMENT, BRANDS, answers, from_csv, grid, pair_list, survey

import mds_core as mds
from mds_core.data.offers import offers
from mds_core.data.shape import Dots, Filter, Shape
from mds_core.data.shaping import applicable, shaped


@pytest.mark.parametrize(
    ("choose", "message"),
    [
        (lambda data: data.where("region", ["Nort"]), "no 'Nort' among the values of 'region'"),
        (lambda data: data.where("place", ["North"]), "no column 'place'"),
        (lambda data: data.where("region", low=1), "holds text"),
        (lambda data: data.where("age", low="old"), "must be numbers"),
        (lambda data: data.where("age"), "either a list of values or a range"),
        (lambda data: data.where("age", low=99), "there would be 0.*age is at least 99"),
        (lambda data: data.where("brand", "Zest").one_per("brand"), "there would be 1.*brand is 'Zest'"),
        (lambda data: data.one_per("brand", rater="brand"), "both"),
        (lambda data: data.one_per("brand", how="median"), "how cannot be 'median'"),
        (lambda data: data.one_per_header(), "no grid"),
        (lambda data: data.with_weights({"fun": -1}), "from 0 up"),
        (lambda data: data.with_weights({"fum": 2}), "no column 'fum'"),
        (lambda data: data.with_reversed(["region"]), "must hold numbers"),
        (lambda data: data.with_scores({"region": {"North": 1}}), "no score for 'East' and 'South'"),
        (lambda data: mds.samples.load("airports").one_per_column(), "needs a table"),
    ],
)
def test_a_choice_that_cannot_apply_says_why(choose, message):
    with pytest.raises(mds.InputError, match=message):
        choose(mds.read(survey()))


FULL = Shape(
    roles={"cheap": "annotation"},
    excluded=["Zest"],
    reversed=["fun"],
    categories=["age"],
    weights={"fresh": 2},
    filters=[Filter("region", ["North", "East"]), Filter("fresh", low=1, on="dots")],
    dots=Dots("value", "brand", rater="who"),
)


def test_a_shape_is_hashable_and_survives_encoding():
    again = msgspec.json.decode(msgspec.json.encode(FULL), type=Shape)
    assert again == FULL and hash(again) == hash(FULL)


def test_whatever_applies_to_other_data_can_be_applied():
    rows = survey()
    assert applicable(mds.read(rows), FULL)[:3] == (FULL, (), [])
    others = [mds.read(rows.drop(columns=name)) for name in rows] + [mds.samples.load("airports"), mds.read(grid(rows))]
    for other in others:
        shape, _, resting, _ = applicable(other, FULL)
        assert resting and applicable(other, shape).resting == [] and len(shaped(other, shape).labels) >= 4
    shape, _, resting, _ = applicable(mds.read(rows[rows["region"] != "East"]), FULL)
    assert shape.filters[0].values == ("North",) and resting == ["the filter on 'East'"]


def test_a_new_answer_in_next_months_file_is_scored_with_the_rest():
    words, codes = answers()
    earlier = mds.read(words.replace(AGREEMENT[2], "Agree")).shape
    data = mds.read(words)
    assert_allclose(applicable(data, earlier).dataset.frame, codes)


def test_the_methods_paragraph_names_the_choices_and_that_of_a_link_only_counts_them():
    result = mds.analyze(shaped(mds.read(survey()), FULL))
    own, shared = mds.export.methods(result), mds.export.methods(mds.trim(mds.Project(result)).analysis)
    for text in (own, shared):
        assert "kept 40 of 60 rows" in text and "40 rows from 8 respondents were averaged" in text
    assert "(region is 'North' or 'East')" in own and "each 'brand'" in own and f"('{FULL.reversed[0]}')" in own
    assert not any(name in shared for name in ("North", "region", "brand", "Zest"))


def test_a_filter_on_a_shared_copy_is_not_named_as_the_one_that_made_it():
    made = mds.analyze(mds.read(survey()).where("region", ["North"]).one_per("brand"))
    text = mds.export.methods(mds.analyze(mds.trim(mds.Project(made)).analysis.dataset.where("fresh", low=1)))
    assert "kept 20 of 60 rows." in text and "kept 5 of 5 rows (fresh is at least 1)." in text


def test_the_methods_paragraph_names_nobody_who_was_left_out():
    data = mds.read(survey()).where("who", ["P03"], keep=False).one_per("brand").where(None, ["Posh"], keep=False)
    text = mds.export.methods(mds.analyze(data))
    assert "without some values of 'who'" in text and "P03" not in text and "Posh" not in text


def test_a_project_keeps_the_rows_and_a_link_does_not(tmp_path):
    result = mds.analyze(shaped(mds.read(survey()), FULL))
    mds.save(result, tmp_path / "map.mds")
    reopened = mds.load(tmp_path / "map.mds").dataset
    assert reopened.shape == FULL and len(reopened.raters) == 8
    sent = mds.trim(mds.Project(result)).analysis.dataset
    assert (len(sent.as_read.labels), len(sent.raters), sent.shape) == (4, 0, Shape())


@pytest.mark.parametrize("has_file", [True, False])
@pytest.mark.parametrize("case", ["pooled", "grid", "words", "matrix"])
def test_the_script_makes_every_choice_again(case, has_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = {"pooled": survey(), "grid": grid(survey()).reset_index(), "words": answers()[0], "matrix": pair_list()}[
        case
    ]
    frame.to_csv("in.csv", index=False)
    data = mds.read("in.csv") if has_file else from_csv(frame)
    brands = pd.DataFrame({"price": [1, 2, None, 4, 5], "since": pd.date_range("2020", periods=5)}, index=BRANDS)
    people = pd.DataFrame({"buyer": ['it\'s "so"', None] * 6}, index=survey()["who"].unique())
    if case == "pooled":
        data = shaped(data, FULL, (people,)).where("buyer", [None])
    elif case == "grid":
        data = data.one_per_header().with_roles({"fun": "ignored"}).with_weights({"cheap": 3}).where("age", low=25)
    elif case == "words":
        data = data.with_scores({"a": None}).with_reversed(["b"]).excluding(data.labels[:2]).one_per_column()
    else:
        data = data.where("region", ["N"]).where(None, ["P0"], keep=False, on="rows")
    if case != "words":
        data = data.with_annotations(brands).where("price", [2], keep=False)
    result, view = mds.analyze(data), mds.View(title="Q1", orientation=((0, 1), (1, 0)))
    mds.save(result, "map.mds")
    exec(mds.export.script(result, view), ran := {})
    pd.testing.assert_frame_equal(ran["coordinates"], mds.oriented(result, view))
    assert set(ran["data"].shape.filters) == set(data.shape.filters) and ran["view"] == view
    assert list(ran["data"].attributes) == list(data.attributes)


@pytest.mark.parametrize("seed", range(12))
def test_any_choices_on_any_data_rest_or_apply_and_the_script_repeats_them(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(seed)

    def some(*choices):
        return [each for each in choices if rng.random() < 0.35]

    frames = survey(gaps=0.1), grid(survey()).reset_index(), pair_list(), answers()[0]
    frames[rng.integers(4)].to_csv("in.csv", index=False)
    data = mds.read("in.csv")
    dots = [Dots(), Dots("value", "brand"), Dots("value", "buyer"), Dots("header", part="last"), Dots("column")]
    shape = data.shape.changed(
        roles=some(("fun", "annotation"), ("age", "variable"), ("region", "ignored"), ("a", "ignored")),
        excluded=some("Zest", "P01", "fun", "2"),
        reversed=some("fresh", "b", "fun_Zest"),
        categories=some("age", "c"),
        weights=some(("cheap", 2), ("d", 0.5)),
        filters=some(
            Filter("region", ["North", "East", "N"]),
            Filter("buyer", ["a"], keep=False),
            Filter("age", high=45),
            Filter("price", low=2, on="dots"),
            Filter(values=["Dull", "P00"], keep=False, on="dots"),
            Filter(values=["P0", "P00"], keep=False),
        ),
        dots=[*dots, Dots("respondent")][rng.integers(6)],
    )
    people = pd.DataFrame({"buyer": list("abcd") * 3}, index=survey()["who"].unique())
    joins = tuple(some(people, pd.DataFrame({"price": [1.0, 2, 3, 4, 5]}, index=BRANDS), people.add_suffix("2")))
    shape, joins, *_ = applicable(data, shape, joins)
    assert applicable(data, shape, joins).resting == []
    result = mds.analyze(shaped(data, shape, joins))
    assert shape.dots.objects in offers(data, shape, joins)
    exec(mds.export.script(result), ran := {})
    pd.testing.assert_frame_equal(ran["coordinates"], result.coordinates)
