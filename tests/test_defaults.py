"""The defaults that suit a table, the notes on one that may mislead, and cells of extreme size."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import mds_core as mds
from mds_core.distance.options import METRICS
from mds_core.distance.space import measure

COUNTS = np.random.default_rng(0).poisson(1.5, (12, 6)) + np.eye(12, 6)
NUMBERS = np.random.default_rng(0).uniform(1, 9, (12, 4))
COMBINATIONS = [(name, s) for name, metric in METRICS.items() for s in metric.standardizations]


def dataset(values, content="measurements", **fields):
    frame = pd.DataFrame(values, dtype=float).rename(index="row {}".format, columns="v{}".format)
    return mds.Dataset("table", frame, content=content, **fields)


def chosen(data, **settings):
    settings = mds.analyze(data, **settings).settings
    return settings.metric, settings.standardize


def with_cell(values, where, value):
    values = values.copy()
    values[where] = value
    return values


@pytest.mark.parametrize(
    ("content", "settings", "expected"),
    [
        ("measurements", {}, ("euclidean", "zscore")),
        ("counts", {}, ("braycurtis", "none")),
        ("reads", {}, ("braycurtis", "relative")),
        ("vectors", {}, ("cosine", "none")),
        ("counts", {"metric": "euclidean"}, ("euclidean", "zscore")),
        ("counts", {"standardize": "zscore"}, ("euclidean", "zscore")),
        ("counts", {"standardize": "hellinger"}, ("euclidean", "hellinger")),
        ("counts", {"standardize": "range"}, ("euclidean", "range")),
        ("counts", {"standardize": "log"}, ("braycurtis", "log")),
        ("reads", {"metric": "manhattan"}, ("manhattan", "relative")),
        ("reads", {"metric": "jaccard"}, ("jaccard", "none")),
        ("vectors", {"metric": "euclidean"}, ("euclidean", "none")),
    ],
)
def test_defaults_follow_the_content(content, settings, expected):
    assert chosen(dataset(COUNTS, content), **settings) == expected


def test_sequencing_depth_does_not_move_a_sample():
    deeper = COUNTS * np.geomspace(1, 1000, 12)[:, None]
    assert_allclose(mds.analyze(dataset(deeper, "reads")).points, mds.analyze(dataset(COUNTS, "reads")).points)


@pytest.mark.parametrize("content", ["counts", "reads", "vectors"])
@pytest.mark.parametrize(
    "values",
    [
        with_cell(COUNTS, 3, 0),
        with_cell(COUNTS, 3, [0, np.nan, 0, 0, np.nan, 0]),
        with_cell(COUNTS, 3, np.nan),
        with_cell(COUNTS, (3, 2), -4),
        COUNTS[:, :1],
        np.outer(np.arange(1, 13), [1, 0, 2, 5]),
    ],
)
def test_no_default_fails_where_z_scores_work(values, content):
    result, by_z_scores = mds.analyze(dataset(values, content)), mds.analyze(dataset(values))
    assert np.isfinite(result.points).all()
    assert list(result.labels) == list(by_z_scores.labels)


def test_an_empty_sample_is_named_and_excluding_it_brings_bray_curtis():
    data = dataset(with_cell(COUNTS, 3, 0), "counts")
    assert chosen(data) == ("euclidean", "hellinger")
    assert "row of zeros: 'row 3'" in mds.analyze(data).notes[0]
    assert chosen(data.excluding(["row 3"])) == ("braycurtis", "none")


def test_an_empty_sample_that_is_off_the_map_is_not_named_in_a_link():
    result = mds.analyze(dataset(with_cell(COUNTS, 3, [0, np.nan, 0, 0, 0, 0]), "counts"), gaps="drop")
    assert "row 3" not in " ".join(result.space.table.notes)


def test_a_table_of_mostly_categories_opens_on_gower():
    rng = np.random.default_rng(0)
    answers = {f"q{number}": rng.choice(["yes", "no", "maybe"], 40) for number in range(4)}
    comments = {f"comment {number}": [f"words {number} {row}" for row in range(40)] for number in range(4)}
    ages = pd.DataFrame({"age": rng.uniform(18, 80, 40)})
    assert chosen(mds.Dataset("table", ages.assign(**answers))) == ("gower", "none")
    assert chosen(mds.Dataset("table", ages.assign(**answers)), standardize="robust") == ("euclidean", "robust")
    assert chosen(mds.Dataset("table", ages.assign(**comments))) == ("euclidean", "zscore")


def test_switching_numbers_off_does_not_bring_the_text_in():
    penguins = mds.samples.load("penguins")
    fewer = penguins.with_roles(dict.fromkeys(penguins.numeric_variables[:2], "ignored"))
    assert chosen(penguins) == chosen(fewer) == ("euclidean", "zscore")


def test_what_is_left_out_is_recorded():
    values = with_cell(with_cell(NUMBERS, np.s_[:, 1], 7), (4, 0), np.nan)
    space = measure(dataset(values).excluding(["row 2"]), mds.Settings(gaps="drop"))
    assert [(each.reason, each.is_rows, list(each.names)) for each in space.omissions] == [
        ("excluded", True, ["row 2"]),
        ("gaps", True, ["row 4"]),
        ("constant", False, ["v1"]),
    ]


@pytest.mark.parametrize("gaps", ["keep", "median"])
def test_a_row_that_lacks_most_values_is_named_also_in_a_link(gaps):
    values = np.random.default_rng(0).normal(size=(20, 10))
    values[3, 1:] = values[4, 5:] = values[5, 2:] = np.nan
    result = mds.analyze(dataset(values).excluding(["row 5"]), gaps=gaps)
    notes = " ".join(mds.trim(mds.Project(result, mds.View())).analysis.notes)
    assert "1 object lacks most of the 10 values, so its place is uncertain: 'row 3'." in notes
    assert "row 5" not in notes


@pytest.mark.parametrize("size", [6, 30, 70_000])
def test_a_row_that_holds_a_variables_spread_is_named(size):
    values = np.random.default_rng(0).normal(size=(size, 4))
    assert not mds.analyze(dataset(values)).notes
    data = dataset(with_cell(values, (size - 2, 1), 5000))
    assert f"'row {size - 2}' holds nearly all of the spread of 'v1'" in mds.analyze(data).notes[0]
    assert not mds.analyze(data, standardize="rank").notes
    assert "spread" not in " ".join(mds.analyze(data.excluding([f"row {size - 2}"])).notes)


@pytest.mark.parametrize("size", [5, 9, 10, 20])
def test_chance_seldom_gives_one_row_the_spread(size):
    tables = np.random.default_rng(size).normal(size=(100, size, 5))
    assert sum(bool(measure(dataset(values), mds.Settings()).notes) for values in tables) <= 4


def test_a_rare_species_is_no_outlier():
    assert not mds.analyze(dataset(np.column_stack([COUNTS, np.eye(12, 1)]), "counts")).notes


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("metric", "standardize"), COMBINATIONS)
@pytest.mark.parametrize("where", [(3, 1), np.s_[:, 1], np.s_[3], np.s_[:]], ids=["cell", "column", "row", "table"])
def test_extreme_values_give_the_right_distances_or_a_clear_message(metric, standardize, where):
    values = NUMBERS * (NUMBERS > 2) if metric == "jaccard" else NUMBERS

    def distances(factor):
        data = dataset(with_cell(values, where, values[where] * factor))
        result = mds.analyze(data, metric=metric, standardize=standardize)
        assert len(result.standardized.columns) == 4
        assert np.isfinite(result.points).all()
        assert np.isfinite(mds.contributions(result, "row 3", "row 4")["share"]).all()
        return result.space.matrix() / result.space.matrix().max()

    # At these sizes, the distances have reached their limits, and nothing overflows.
    for extreme, moderate in (1e200, 1e40), (1e-200, 1e-40):
        try:
            found = distances(extreme)
        except mds.InputError as error:
            assert re.search("too large|too small|undefined for a row", str(error))
            assert "'row " in str(error) or "'v" in str(error)
            assert standardize not in ("zscore", "range", "rank") or METRICS[metric].blind_to
        else:
            if standardize != "log" or extreme < 1:
                assert_allclose(found, distances(moderate), atol=1e-6)


@pytest.mark.parametrize(
    ("value", "settings"),
    [(1.7e308, {}), (1e200, {"standardize": "none"}), (1e30, {"metric": "minkowski", "power": 20})],
)
def test_a_cell_that_is_too_large_is_named(value, settings):
    with pytest.raises(mds.InputError, match=r"'row 3' has .* under 'v1', which is too large"):
        mds.analyze(dataset(with_cell(NUMBERS, (3, 1), value)), **{"standardize": "robust", **settings})


def test_a_new_row_that_is_too_large_is_named():
    with pytest.raises(mds.InputError, match="'row 3' has 1e\\+200 under 'v1'"):
        mds.place(mds.analyze(dataset(NUMBERS)), dataset(with_cell(NUMBERS, (3, 1), 1e200)))
