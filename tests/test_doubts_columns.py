"""Columns that are no amounts are noticed by their numbers, under headers that say nothing."""

import io

import numpy as np
import pandas as pd
import pytest
from headless import on_screen, press, ran, session_of, upload
from numpy.testing import assert_allclose

import mds_core as mds
from mds_core.data.doubts import doubts
from mds_core.data.doubts.doubt import reshaped

ROWS = 1500


def read(frame):
    return mds.read(io.StringIO(frame.to_csv(index=False)))


def measured(seed=0, rows=ROWS):
    """Of several sizes and shapes; some are whole, and some go together."""
    rng = np.random.default_rng(seed)
    shared = rng.normal(size=rows)
    return pd.DataFrame(
        {
            "alpha": (170 + 9 * shared + rng.normal(0, 5, rows)).round(),
            "beta": (70 + 11 * shared + rng.normal(0, 8, rows)).round(1),
            "gamma": rng.lognormal(10, 0.6, rows).round(),
            "delta": rng.gamma(4, 0.3, rows).round(3),
            "kappa": rng.poisson(14, rows),
            "omega": rng.normal(0, 1, rows).round(4),
        }
    )


def suspects(data):
    return [name for doubt in doubts(data) for names in doubt.answers[0].to_set.values() for name in names]


def scaled_to_one(weights):
    return weights / weights.mean()


STRAYS = {
    "an ID in no order": lambda table, rng: rng.choice(6 * ROWS, ROWS, replace=False),
    "numbers from several interviewers": lambda table, rng: np.concatenate(
        [start + np.arange(ROWS // 10) for start in rng.integers(1, 5000, 10)]
    ),
    "households": lambda table, rng: np.cumsum(rng.random(ROWS) < 0.3) + 101,
    "interviewers": lambda table, rng: rng.integers(1, 60, ROWS),
    "a map grid": lambda table, rng: rng.normal(4_520_000, 30_000, ROWS).round(1),
    "a clock": lambda table, rng: 1.77e9 + rng.uniform(0, 1e6, ROWS),
    "a telephone": lambda table, rng: rng.integers(3e9, 4e9, ROWS),
    "a survey weight": lambda table, rng: scaled_to_one(rng.lognormal(0, 0.4, ROWS)).round(6),
    "a weighted score": lambda table, rng: 0.4 * table["alpha"] + 0.7 * table["beta"] + 3 * table["omega"],
    "a logarithm": lambda table, rng: np.log(table["gamma"]),
}


@pytest.mark.parametrize("kind", STRAYS)
def test_a_stray_is_asked_about_and_the_answer_gives_the_map_without_it(kind):
    table = measured()
    stray = STRAYS[kind](table, np.random.default_rng(1))
    table.insert(2 if kind == "households" else 6, "zeta", stray)
    data = read(table)
    assert suspects(data) == ["zeta"]
    answered = data.with_shape(reshaped(data.shape, doubts(data)[0].answers[0].options))
    assert answered.numeric_variables == list(measured().columns) and not doubts(answered)


@pytest.mark.parametrize("rows", [12, 40, 200, ROWS])
def test_measurements_are_seldom_suspected(rows):
    assert sum(bool(doubts(read(measured(seed, rows)))) for seed in range(25)) <= 1


def test_a_total_before_its_weighted_parts_is_the_suspect_and_shares_of_a_whole_are_none():
    table = measured()
    table.insert(0, "zeta", 2 * table["alpha"] + table["beta"] + 5 * table["omega"])
    assert suspects(read(table)) == ["zeta"]
    shares = np.random.default_rng(0).dirichlet(np.full(6, 5), 80)
    assert not doubts(read(pd.DataFrame(shares, columns=measured().columns)))


def test_a_duration_among_ratings_is_asked_about_but_an_age_is_not():
    rng = np.random.default_rng(0)
    ratings = pd.DataFrame(rng.integers(1, 6, (90, 9)), columns=[f"trait {letter}" for letter in "abcdefghi"])
    assert suspects(read(ratings.assign(zeta=rng.integers(60, 900, 90), eta=rng.integers(18, 80, 90)))) == ["zeta"]


def test_a_rank_and_the_number_of_a_name_are_asked_about():
    table = measured(rows=60)
    region = np.random.default_rng(0).choice(["North", "East", "South", "West"], 60)
    table.insert(0, "zeta", pd.Series(region).map({"North": 400, "East": 150, "South": 900, "West": 700}))
    table.insert(2, "region", region)
    places = np.sort(np.random.default_rng(1).integers(0, 400, 60))[np.random.default_rng(2).permutation(60)]
    assert suspects(read(table.assign(eta=pd.Series(places).rank(method="min")))) == ["zeta", "eta"]


def test_a_rare_species_is_not_taken_for_the_sum_of_two_others():
    rng = np.random.default_rng(0)
    cover = pd.DataFrame(rng.gamma(2, 5, (500, 12)).round(1), columns=list("abcdefghijkl"))
    cover *= rng.random(cover.shape) < 0.4
    cover[["d", "e", "f"]] = 0.0
    cover.loc[:6, "d"], cover.loc[7, "e"], cover.loc[8, "f"] = np.arange(1, 8), 2, 3
    assert read(cover).numeric_variables == list(cover.columns)


def test_on_the_page_more_columns_can_be_ticked_than_were_suspected(app):
    table = measured(rows=80)
    upload(app, table.assign(zeta=1.77e9 + table["gamma"] % 977).to_csv(index=False))
    [ticks] = [each for each in app.multiselect if each.label == "Out of the distance"]
    assert ticks.value == ["zeta"]
    ran(ticks.select("omega"))
    press(app, "Apply")
    assert dict(session_of(app).inputs.shape.roles) == {"zeta": "annotation", "omega": "annotation"}
    expected = mds.analyze(table.drop(columns="omega")).points[:, :2]
    assert_allclose(np.abs(on_screen(app).to_numpy()[:, :2]), np.abs(expected), atol=1e-6)


@pytest.mark.parametrize("header", ["Total", "KodePelanggan", "hhid", "fecha", "pervgt", "plant#"])
def test_a_telling_header_is_reason_to_ask_but_never_to_leave_a_column_out(header):
    table = measured(rows=80).assign(**{header: np.random.default_rng(1).integers(40, 95, 80)})
    data = read(table)
    assert suspects(data) == [header] and header in data.numeric_variables


@pytest.mark.parametrize("size", [1e308, 1e-310])
def test_numbers_at_the_ends_of_the_floats_do_not_hide_a_sum(size):
    table = measured(rows=60)
    table.insert(0, "vast", size * np.random.default_rng(1).uniform(0.1, 1.7, 60))
    assert suspects(read(table.assign(zeta=0.4 * table["alpha"] + 0.7 * table["beta"]))) == ["zeta"]


def test_a_vast_number_in_front_looks_like_an_id():
    table = pd.DataFrame(np.random.default_rng(0).integers(1, 8, (40, 4)), columns=list("abcd"))
    table.insert(0, "zeta", np.random.default_rng(1).integers(2e13, 9e14, 40))
    assert suspects(read(table))[:1] == ["zeta"]


def test_the_mean_of_scattered_items_is_asked_about_in_few_rows_and_a_measurement_is_not():
    rng = np.random.default_rng(0)
    items = pd.DataFrame(np.clip(rng.normal(3, 1, (30, 1)) + rng.normal(0, 0.6, (30, 24)), 1, 5).round()).add_prefix(
        "q"
    )
    table = items.assign(zeta=items[["q1", "q2", "q9", "q14", "q22"]].mean(axis=1), eta=rng.uniform(1, 5, 30).round(2))
    assert suspects(read(table)) == ["zeta"]


@pytest.mark.parametrize("header", ["NMDS1", "PC1_soil", "Principal component 1", "blend"])
def test_a_score_in_front_of_what_it_was_made_from_is_the_suspect(header):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(20, 3, (40, 5)), columns=["cod", "ling", "hake", "sole", "dab"])
    score = (table - table.mean()) @ [0.5, -0.4, 0.3, -0.6, 0.4] if header == "blend" else rng.normal(size=40)
    table.insert(0, header, score)
    [doubt] = doubts(mds.read(table.to_csv(index=False).encode()))
    assert doubt.answers[0].options["annotation"] == [header]


def test_an_item_whose_top_steps_nobody_chose_is_part_of_its_battery(rng):
    names = ["po", "un", "ac", "se", "st", "co", "tr", "he", "sd", "be", "wi"]
    items = pd.DataFrame(rng.integers(1, 7, (90, 11)), columns=names).assign(co=rng.integers(1, 5, 90))
    assert not doubts(mds.read(items.to_csv(index=False).encode()))
