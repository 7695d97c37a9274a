"""What a dot stands for, against pandas."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from surveys import BRANDS, TRAITS, from_csv, grid, pair_list, survey

import mds_core as mds
from mds_core.data.offers import off_scale, offers, opening_shape
from mds_core.data.shape import Dots


def test_each_rater_counts_once_for_each_object():
    rows = survey(gaps=0.1)
    rows = pd.concat([rows, survey(2, 0.3, seed=1), survey(1, seed=2)], ignore_index=True).sample(
        frac=0.9, random_state=0
    )
    pooled = mds.read(rows).one_per("brand", rater="who")
    expected = rows.groupby(["brand", "who"])[TRAITS].mean().groupby("brand").mean()
    assert pooled.variables == TRAITS and list(pooled.labels) == BRANDS
    assert_allclose(pooled.frame[TRAITS], expected)
    assert sorted(pooled.raters) == sorted(rows["who"].unique())
    assert_allclose(mds.read(rows).one_per("brand", rater="").frame[TRAITS], rows.groupby("brand")[TRAITS].mean())


def test_the_rater_is_found_by_structure_and_what_describes_raters_is_set_aside():
    pooled = mds.read(survey()).one_per("brand")
    assert len(pooled.raters) == 12 and list(pooled.set_aside) == ["age", "region"]
    assert list(pooled.respondents.raters.columns) == ["region", "age"]
    assert "age" in pooled.with_roles({"age": "variable"}).variables
    assert len(mds.read(survey()).raters) == len(mds.read(survey()[[*TRAITS, "brand"]]).one_per("brand").raters) == 0


def test_a_rating_whose_header_mentions_people_is_no_rater():
    rows = survey().rename(columns={"fresh": "user friendly", "fun": "subjective"})
    assert len(mds.read(rows).one_per("brand").variables) == 3 and len(mds.read(rows).one_per_column().labels) == 4


def test_a_session_and_a_serving_order_are_not_averaged():
    rows = pd.concat([survey(10).assign(session=1), survey(10, seed=1).assign(session=2)], ignore_index=True)
    rows["order"] = (np.arange(100) + np.arange(100) // 5) % 5 + 1
    assert mds.read(rows).one_per("brand", rater="who").variables == TRAITS


def test_sums_gaps_in_the_key_and_columns_that_belong_to_the_objects():
    rows = survey()[[*TRAITS, "brand"]].assign(maker=lambda rows: rows["brand"].str[0].isin(["D", "M"]).map(str) + "!")
    rows.loc[[0, 7], "brand"] = None
    rows.loc[rows["brand"] == "Zest", "fun"] = np.nan
    pooled = mds.read(rows).one_per("brand", how="sum")
    assert_allclose(pooled.frame[TRAITS], rows.groupby("brand")[TRAITS].sum(min_count=1))
    assert pooled.role("maker") == "annotation" and pooled.frame.loc["Dull", "maker"] == "True!"
    assert "2 rows left out for having no 'brand'." in pooled.notes


def test_counts_are_summed():
    counts = pd.DataFrame(np.random.default_rng(0).poisson(0.4, (24, 30)) * np.arange(1, 31)).add_prefix("sp")
    data = from_csv(counts.assign(site=list("ABCD") * 6))
    assert data.content != "measurements"
    assert_allclose(data.one_per("site").frame, counts.groupby(list("ABCD") * 6).sum())


@pytest.mark.parametrize("header", ["{}_{}", "{1}.{0}", "{} [{}]", "{}{}", "How {} is it? - {}"])
def test_a_grid_gives_the_means_of_its_long_form(header):
    rows = survey(gaps=0.1)
    data = mds.read(grid(rows, header))
    pooled = data.with_shape(opening_shape(data))
    assert list(pooled.labels) == BRANDS and len(pooled.raters) == 12
    assert_allclose(pooled.frame, rows.groupby("brand")[TRAITS].mean())
    young = rows[rows["age"] < 40].groupby("brand")[TRAITS].mean()
    assert_allclose(pooled.where("age", high=39).frame, young)


@pytest.mark.parametrize("gaps", [0, 0.2])
def test_columns_are_correlated_pair_by_pair(gaps):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(3000, 5)) @ rng.normal(size=(5, 5)) + [0, 1e9, 0, -40, 0]
    frame = pd.DataFrame(np.where(rng.random(values.shape) < gaps, np.nan, values), columns=list("abcde"))
    data = mds.read(frame.assign(same=3.0)).one_per_column()
    assert (data.kind, list(data.set_aside), len(data.raters)) == ("similarity", ["same"], 3000)
    assert_allclose(data.frame, frame.corr(), atol=1e-6)


def test_columns_that_nobody_answered_together_are_a_missing_pair():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 5)), columns=list("abcde"))
    frame.loc[:9, "a"] = frame.loc[10:, "b"] = np.nan
    result = mds.analyze(mds.read(frame).one_per_column())
    assert np.isnan(result.distances.loc["a", "b"]) and np.isfinite(result.points).all()


def test_demographics_are_told_from_ratings():
    assert off_scale(mds.read(grid(survey(40)).assign(female=[0, 1] * 20))) == ["age", "female"]


@pytest.mark.parametrize("dots", ["value", "header", "column"])
def test_pooling_under_weights_is_pooling_a_resample(dots):
    rows, weights = survey(gaps=0.1), np.array([2, 0, 1, 3, 0, 1, 1, 0, 2, 1, 1, 0])
    people = np.repeat(rows["who"].unique(), weights)
    drawn = pd.concat([rows[rows["who"] == name].assign(who=f"P{at:02}") for at, name in enumerate(people)])
    pool = {
        "value": lambda rows: mds.read(rows.reset_index(drop=True)).one_per("brand", "who"),
        "header": lambda rows: mds.read(grid(rows)).one_per_header(),
        "column": lambda rows: mds.read(rows.reset_index(drop=True)).one_per_column("who"),
    }[dots]
    kept = list(pool(rows).labels[1:])
    assert_allclose(pool(rows).where(None, kept).respondents.pooled(weights), pool(drawn).where(None, kept).frame)


def test_what_is_pooled_can_be_pooled_again():
    means = survey().groupby("brand")[TRAITS].mean()
    assert_allclose(mds.read(survey()).one_per("brand").excluding(["Dull"]).one_per_column().frame, means[1:].corr())


def test_a_survey_opens_on_its_objects_and_read_keeps_the_rows():
    for rows in (survey(), survey()[[*TRAITS, "brand"]], survey().sample(frac=0.6, random_state=1)):
        data = from_csv(rows)
        assert len(data.labels) == len(rows) and any("one_per('brand')" in note for note in data.notes)
        opened = data.with_shape(opening_shape(data))
        assert list(opened.labels) == BRANDS and not any("one_per" in note for note in opened.notes)


def test_numbered_products_are_told_from_their_serving_order():
    rows = survey(20).drop(columns=["region", "age"]).assign(rank=[1, 2, 3, 4, 5] * 20)
    rows["brand"] = rows["brand"].map(dict(zip(BRANDS, [412, 733, 158, 906, 527], strict=True)))
    rows["rank"] = (rows["rank"] + rows.index // 5) % 5 + 1
    rows = rows.sort_values(["who", "rank"])[["who", "rank", "brand", *TRAITS]]
    assert opening_shape(from_csv(rows).with_roles({"brand": "annotation"})).dots == Dots("value", "brand")


def test_other_tables_open_on_their_rows():
    rng = np.random.default_rng(0)
    measured = pd.DataFrame(rng.normal(size=(60, 3)).round(2), columns=["rice", "beans", "fish"])
    rated = survey()[TRAITS]
    for rows in (
        measured.assign(country=np.repeat(list("ABCDEFGHIJKL"), 5), year=list(range(2001, 2006)) * 12),
        measured.assign(site=np.repeat(list("ABCDEFGHIJKLMNO"), 4), season=["spring", "summer", "fall", "winter"] * 15),
        measured.assign(subject=np.repeat(list("ABCDEFGHIJKLMNO"), 4), visit=["v1", "v2", "v3", "v4"] * 15),
        measured.assign(species=list("ABCD") * 15),
        rated.assign(respondent=[f"R{number}" for number in range(60)], region=list("ABCD") * 15),
        rated.assign(region=rng.choice(list("ABCD"), 60), team=rng.choice(list("KLMNOPQRS"), 60)),
        pd.DataFrame(rng.integers(1, 6, (30, 9)), columns=[f"Q{q}_{i}" for q in (1, 2, 3) for i in (1, 2, 3)]),
    ):
        assert opening_shape(from_csv(rows)).dots == Dots(), list(rows)
    assert opening_shape(mds.samples.load("penguins")).dots == Dots()


def test_alternatives_are_what_their_words_say():
    data = mds.samples.load("survey")
    assert {"each brand (10)", "each respondent (80)"} < set(data.alternatives())
    for start in (data, data.where("region", ["North"]).one_per("brand").excluding(["Zest"]), from_csv(pair_list())):
        assert start.shape.dots.objects in offers(start, start.shape)
        for words, other in start.alternatives().items():
            assert words.endswith(f"({len(other.labels)})")


def test_pooling_accounts_for_every_variable_and_pools_categories_as_shares_on_request(rng):
    rows = survey().assign(buy=rng.choice(["no", "yes"], 60))
    data = mds.read(rows).with_categories(["fun"])
    brands = data.one_per("brand")
    assert {*brands.variables, *brands.set_aside, "who", "brand"} == set(rows.columns)
    assert any("'fun' and 'buy'" in note for note in brands.notes)
    shares = data.with_roles({"buy": "variable"}).one_per("brand").frame["buy: yes"]
    assert_allclose(shares, rows["buy"].eq("yes").groupby(rows["brand"]).mean())
    assert {"buy", "fun"} <= data.one_per_column().set_aside.keys()
    assert "fun_Zest" in mds.read(grid(rows)).with_categories(["fun_Zest"]).one_per_header().set_aside
