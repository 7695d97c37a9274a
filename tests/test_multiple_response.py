"""Cells that list several answers."""

import io
from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from reading_help import read_back

import mds_core as mds

OPTIONS = ["Price", "Taste", "Brand", "Size", "Origin"]
RNG = np.random.default_rng(0)
TICKS = RNG.random((40, 5)) < 0.45
TICKS[~TICKS.any(axis=1), 0] = True


def form(separator=", ", options=OPTIONS):
    lists = [separator.join(np.array(options)[row]) for row in TICKS]
    return pd.DataFrame({"sex": ["f", "m"] * 20, "why": lists, "town": ["Ayr", "Ely", "Rye", "Ely"] * 10})


def read(frame, **options):
    return read_back(frame.to_csv(index=False), **options)


@pytest.mark.parametrize("separator", [";", ", ", ",", "|", "; ", "┋"])
def test_a_question_weighs_as_one_variable_under_gower(separator):
    frame = form(separator)
    data = read(frame)
    assert np.array_equal(data.frame[[f"why: {option}" for option in OPTIONS]], TICKS)
    assert data.role("why") == "annotation" and data.attributes["why"].tolist() == frame["why"].tolist()
    result = mds.analyze(data)
    others = sum(frame[name].to_numpy()[:, None] != frame[name].to_numpy() for name in ("sex", "town"))
    assert result.settings.metric == "gower"
    assert_allclose(result.distances, (others + (TICKS[:, None] != TICKS).mean(axis=2)) / 3)


def test_the_lists_can_be_kept_whole():
    (part,) = read(form()).source.left_out
    assert list(read(form(), **part.restore).frame.columns) == ["sex", "why", "town"]


def test_options_with_commas_write_ins_and_blanks():
    options = ["Apps (Maps, Mail)", "Radio, TV or press", "Friends", "Mail", "Shops"]
    frame = form(options=options)
    frame.loc[:3, "why"] = ["friends, my aunt told me", None, "N/A", "Shops,"]
    data = read(frame)
    assert set(data.multiple_responses["why"].options.values()) == set(options)
    ticks = data.frame[[f"why: {option}" for option in options]].to_numpy()
    assert_allclose(ticks, [[0, 0, 1, 0, 0], [np.nan] * 5, [np.nan] * 5, [0, 0, 0, 0, 1], *TICKS[4:]])


def test_lists_as_python_prints_them():
    assert len(read(form().assign(why=[str(np.array(OPTIONS)[row].tolist()) for row in TICKS])).indicators) == 5


def test_lists_alone_are_neither_labels_nor_prose():
    words = np.array([f"{one} {two}" for one, two in product(["too", "not so", "quite"], ["dry", "oily", "dear"])])
    lists = [", ".join(RNG.choice(words, 3, replace=False)) for _ in range(40)]
    for frame in (
        pd.DataFrame({"id": range(1, 41), "said": lists}),
        pd.DataFrame({"sex": ["f", "m"] * 20, "said": lists}),
    ):
        data = read(frame)
        assert len(data.indicators) == 9 and mds.analyze(data).settings.metric == "gower"


NAMES, STATES = ["James", "Lee", "Smith", "Jones", "Brown"], ["Ohio", "Iowa", "Utah"]
NO_LISTS = {
    "names": [f"{last}, {first}" for last, first in product(NAMES, ["Ann", "Bo", "James", "Lee", "Cy"])],
    "addresses": [f"{n} Main St, {town}, {state}" for n, town, state in product((1, 2), NAMES, STATES)],
    "places": ["USA", *(f"{s}, USA" for s in STATES), *(f"{s} {town}, {s}, USA" for s in STATES for town in NAMES)],
    "lineages": ["Life", *(f"Life;{s}" for s in STATES), *(f"Life;{s};{s}{kind}" for s in STATES for kind in NAMES)],
    "dates": [f"{day}, May {n}, {year}" for day, n, year in product(["Mon", "Tue"], range(1, 6), (2020, 2021))],
    "one answer": ["Yes, often", "Yes, sometimes", "No, never", "No, sometimes", "Yes", "No"],
    "prose": [f"Well, I liked part {n}, but not part {n + 50}, really" for n in range(30)],
    "rankings": [";".join(RNG.permutation(OPTIONS)) for _ in range(30)],
}


@pytest.mark.parametrize("name", NO_LISTS)
def test_other_text_stays_whole(name):
    cells = NO_LISTS[name] * 3
    assert not read(pd.DataFrame({"x": RNG.normal(size=len(cells)), "text": cells})).indicators


def test_numbers_keep_their_metric_and_counts_their_scale():
    numbers = pd.DataFrame(RNG.normal(size=(40, 4)), columns=list("abcd")).assign(why=form()["why"])
    assert mds.analyze(read(numbers)).settings.metric == "euclidean" and read(numbers).indicators
    counts = pd.DataFrame(RNG.geometric(0.05, (40, 12)) * (RNG.random((40, 12)) < 0.4)).add_prefix("sp")
    assert not read(counts.assign(why=form()["why"])).indicators


def test_pooled_options_are_shares():
    frame = pd.DataFrame({"respondent": np.arange(40) // 4, "brand": list("ABCD") * 10, "why": form()["why"]})
    assert_allclose(read(frame).one_per("brand").frame["why: Taste"], TICKS[:, 1].reshape(10, 4).mean(axis=0))


def test_the_options_reach_the_script_the_paragraph_the_project_and_new_rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    form().to_csv("form.csv", index=False)
    result = mds.analyze("form.csv")
    exec(mds.export.script(result), ran := {})
    assert_allclose(ran["result"].points, result.points)
    assert list(pd.read_csv(io.BytesIO(mds.export.table(result))))[:4] == ["sex", "why", "town", "Axis 1"]
    for project in (mds.Project(result), mds.trim(mds.Project(result))):
        mds.save(project, "map.mds")
        opened = mds.load("map.mds")
        paragraph = mds.export.methods(opened)
        assert (
            "1 multiple-response question were coded as 5 binary" in paragraph
            and "0.2" not in paragraph.split("fit")[0]
        )
        assert mds.analyze(opened.dataset).settings.metric == "gower"
        assert_allclose(mds.place(opened, form().iloc[:3]), result.points[:3], atol=1e-9)
    assert "weight, which was 2 for 'sex'" in mds.export.methods(mds.analyze(result.dataset.with_weights({"sex": 2})))
