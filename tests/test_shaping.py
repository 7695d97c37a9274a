"""Pooling, filtering and recoding, against pandas."""

import msgspec
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist

import mds_core as mds
from mds_core.data.offers import off_scale, offers, opening_shape
from mds_core.data.scales import first_scores
from mds_core.data.shape import Dots, Filter, Shape
from mds_core.data.shaping import applicable, shaped

TRAITS, BRANDS = ["fresh", "cheap", "fun"], ["Dull", "Murk", "Posh", "Volt", "Zest"]
AGREEMENT = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]


def survey(people=12, gaps=0.0, seed=0):
    rng, rows = np.random.default_rng(seed), people * len(BRANDS)
    ratings = np.clip(np.tile(rng.integers(2, 7, (5, 3)), (people, 1)) + rng.integers(-2, 3, (rows, 3)), 1, 7)
    return pd.DataFrame(np.where(rng.random((rows, 3)) < gaps, np.nan, ratings), columns=TRAITS).assign(
        who=np.repeat([f"P{number:02}" for number in range(people)], 5),
        region=np.repeat(np.resize(["North", "South", "East"], people), 5),
        age=np.repeat(20.0 + 3 * np.arange(people), 5),
        brand=BRANDS * people,
    )


def grid(rows, header="{}_{}"):
    wide = rows.pivot(index="who", columns="brand", values=TRAITS)
    wide.columns = [header.format(*pair) for pair in wide.columns]
    return wide.join(rows.groupby("who")[["region", "age"]].first())


def answers():
    codes = np.random.default_rng(1).integers(5, size=(40, 4))
    return pd.DataFrame(np.array(AGREEMENT)[codes], columns=list("abcd")), codes + 1.0


def pair_list():
    rng = np.random.default_rng(2)
    pairs = [(first, second) for at, first in enumerate(BRANDS) for second in BRANDS[:at]]
    rows = [(f"P{p}", "NS"[p % 2], *pair, rng.integers(1, 10)) for p in range(6) for pair in pairs]
    return pd.DataFrame(rows, columns=["subject", "region", "a", "b", "dissimilarity"])


def from_csv(frame, index=False, **options):
    return mds.read(frame.to_csv(index=index).encode(), **options)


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
    assert len(pooled.raters) == 12 and list(pooled.set_aside) == ["age"]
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


def test_filters_by_value_range_gap_and_date():
    rows = survey(gaps=0.2).assign(day=pd.date_range("2024-01-01 10:00", periods=60))
    data = mds.read(rows)
    for filtered, expected in [
        (data.where("region", ["North", "East"]), rows["region"] != "South"),
        (data.where("region", "North", keep=False), rows["region"] != "North"),
        (
            data.where("age", low=23, high=29).where("brand", {"Zest"}),
            rows["age"].between(23, 29) & (rows.index % 5 == 4),
        ),
        (data.where("age", [20, "23", 26.0]), rows["age"] < 27),
        (data.where("fun", [None]), rows["fun"].isna()),
        (data.where("fun", low=3), rows["fun"] >= 3),
        (data.where("day", high="2024-01-05"), rows.index < 5),
        (data.where("day", low=pd.Timestamp("2024-02-25")), rows.index >= 55),
        (data.where(None, data.labels[:7]), rows.index < 7),
    ]:
        assert list(filtered.labels) == list(data.labels[np.asarray(expected)])


def test_a_filter_after_pooling_reaches_the_respondents_or_the_dots():
    rows = survey()
    data, north = mds.read(rows), rows[rows["region"] == "North"].groupby("brand")[TRAITS].mean()
    for pooled in (data.where("region", ["North"]).one_per("brand"), data.one_per("brand").where("region", ["North"])):
        assert_allclose(pooled.frame, north)
        assert len(pooled.raters) == 4
    means = rows.groupby("brand")["fun"].mean()
    assert list(data.one_per("brand").where("fun", low=means.median()).labels) == list(
        means.index[means >= means.median()]
    )


def test_what_is_pooled_can_be_pooled_again():
    means = survey().groupby("brand")[TRAITS].mean()
    assert_allclose(mds.read(survey()).one_per("brand").excluding(["Dull"]).one_per_column().frame, means[1:].corr())


def test_excluded_rows_stay_out_of_the_pool():
    data = mds.read(survey())
    pooled = data.excluding(data.labels[:5]).one_per("brand")
    assert_allclose(pooled.frame, survey()[5:].groupby("brand")[TRAITS].mean())
    assert list(mds.analyze(pooled.excluding(["Zest"]).where("brand", "Zest", keep=False)).labels) == BRANDS[:4]


def test_filters_on_the_respondents_behind_a_matrix():
    rows = pair_list()
    data, expected = from_csv(rows), from_csv(rows[rows["region"] == "N"])
    assert_allclose(data.where("region", ["N"]).frame, expected.frame)
    assert list(data.where("region", ["N"]).raters) == ["P0", "P2", "P4"]
    facts = pd.DataFrame({"age": [20, 60] * 3}, index=data.raters)
    assert_allclose(data.with_annotations(facts).where("age", high=30).frame, expected.frame)
    some = data.where(None, BRANDS[1:])
    assert_allclose(some.respondents.pooled(), some.frame)
    people = data.one_per_respondent()
    assert people.frame.shape == (6, 10) and list(people.attributes["region"]) == list("NSNSNS")
    assert sorted(people.frame.loc["P0"]) == sorted(rows["dissimilarity"][:10])


def test_annotations_join_the_rows_the_respondents_or_the_dots():
    rows = survey()
    people = pd.DataFrame({"buyer": ["yes", "no"] * 6}, index=rows["who"].unique())
    brands = pd.DataFrame({"price": [1.0, 2, 3, 4, 5]}, index=BRANDS)
    pooled = mds.read(rows).one_per("brand").with_annotations(people).with_annotations(brands)
    filtered = pooled.where("buyer", ["yes"]).where("price", low=2)
    buyers = rows[rows["who"].map(people["buyer"]) == "yes"]
    assert_allclose(filtered.frame[TRAITS], buyers.groupby("brand")[TRAITS].mean()[1:])
    assert list(filtered.attributes["price"]) == [2, 3, 4, 5] and filtered.variables == TRAITS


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
    assert applicable(mds.read(rows), FULL) == (FULL, (), [])
    others = [mds.read(rows.drop(columns=name)) for name in rows] + [mds.samples.load("airports"), mds.read(grid(rows))]
    for other in others:
        shape, _, resting = applicable(other, FULL)
        assert resting and applicable(other, shape)[2] == [] and len(shaped(other, shape).labels) >= 4
    shape, _, resting = applicable(mds.read(rows[rows["region"] != "East"]), FULL)
    assert shape.filters[0].values == ("North",) and resting == ["the filter on 'East'"]


def test_a_new_answer_in_next_months_file_is_scored_with_the_rest():
    words, codes = answers()
    earlier = mds.read(words.replace(AGREEMENT[2], "Agree")).shape
    data = mds.read(words)
    assert_allclose(shaped(data, applicable(data, earlier)[0]).frame, codes)


def test_the_methods_paragraph_has_counts_and_no_names():
    text = mds.export.methods(mds.analyze(shaped(mds.read(survey()), FULL)))
    assert "kept 40 of 60 rows" in text and "40 rows from 8 respondents were averaged" in text and "reversed" in text
    assert "North" not in text and "Zest" not in text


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
    shape, joins, _ = applicable(data, shape, joins)
    assert applicable(data, shape, joins)[2] == []
    result = mds.analyze(shaped(data, shape, joins))
    assert shape.dots.objects in offers(data, shape, joins)
    exec(mds.export.script(result), ran := {})
    pd.testing.assert_frame_equal(ran["coordinates"], result.coordinates)
