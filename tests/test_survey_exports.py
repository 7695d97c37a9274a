"""The files of survey tools: grids, headers of several rows, and the tools' own columns."""

import csv
import io
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import mds_core as mds
from mds_core.data.doubts import doubts
from mds_core.data.doubts.doubt import reshaped
from mds_core.data.offers import opening_shape

BRANDS = ["Nike", "Adidas", "Puma", "Reebok"]
TRAITS = ["Quality", "Price", "Design", "Comfort", "Fit"]
CELLS = list(product(BRANDS, TRAITS))
RATINGS = np.random.default_rng(0).integers(1, 8, (40, 20))
MEANS = RATINGS.mean(axis=0).reshape(4, 5)
QUALTRICS = ["StartDate", "Progress", "ResponseId"]


def read(*rows, **options):
    csv.writer(text := io.StringIO()).writerows(rows)
    data = mds.read(text.getvalue().encode(), **options)
    assert mds.read(text.getvalue().encode(), **vars(data.source.options)).frame.equals(data.frame)
    return data


def opened(data):
    return data.with_shape(opening_shape(data))


def answered(data):
    """The dots that the question above the map offers."""
    assert opening_shape(data).dots.per == "row"
    return [data.with_shape(reshaped(data.shape, answer.options)) for answer in doubts(data)[0].answers[:2]]


def numbered(values):
    return [[f"R_{number}x", *row] for number, row in enumerate(values)]


def qualtrics(questions, values):
    codes = [f"Q{at // 5 + 2}_{at % 5 + 1}" for at in range(len(questions))]
    imports = ['{"ImportId":"x"}'] * (len(codes) + 3)
    rows = (["2024-03-01", 100, *row] for row in numbered(values))
    return read(QUALTRICS + codes, ["Start Date", "Progress", "Response ID", *questions], imports, *rows)


@pytest.mark.parametrize(
    "header",
    [
        "How would you rate {} on the following? [{}]",
        "Rate {} [{}]",
        "Please rate the {1} of each brand [{0}]",
        "q{2} {0} - {1}",
        "VAR000{2:02} {0}: {1}",
    ],
)
def test_a_grid_loses_its_question_and_is_asked_about(header):
    data = read(["who", *(header.format(*cell, at) for at, cell in enumerate(CELLS))], *numbered(RATINGS))
    brands = next(each for each in answered(data) if list(each.labels) == BRANDS)
    assert list(brands.frame) == TRAITS
    assert_allclose(brands.frame, MEANS)


@pytest.mark.parametrize(
    "objects",
    [
        ["eBay", "Amazon", "Bank of New Zealand", "7Up"],
        ["sample 1", "sample 2", "sample 3", "sample 4"],
        ["Now think of Nike", "And what about Adidas", "What do you say to Puma", "Last of all Reebok"],
    ],
)
def test_capitals_alone_do_not_make_the_attributes_the_dots(objects):
    data = read(["who", *(f"{name} [{trait}]" for name in objects for trait in TRAITS)], *numbered(RATINGS))
    assert not set(opened(data).labels) & set(TRAITS)


def test_numbered_questions_about_proper_names_open_on_those():
    header = [f"{TRAITS.index(trait) + 1}. Rate the {trait.lower()} of each [{brand}]" for brand, trait in CELLS]
    data = opened(read(["who", *header], *numbered(RATINGS)))
    assert (list(data.labels), list(data.frame)) == (BRANDS, [trait.lower() for trait in TRAITS])


@pytest.mark.parametrize("suffix", ["", "{}", ".{}"])
def test_questions_that_come_again_keep_the_first_sample(suffix):
    header = [trait + (suffix.format(turn) if turn > 1 else "") for turn in range(1, 5) for trait in TRAITS]
    sets = answered(read(["who", *header], *numbered(RATINGS)))[1]
    assert list(sets.labels) == ["Set 1", "Set 2", "Set 3", "Set 4"]
    assert_allclose(sets.frame, MEANS)


def test_a_column_that_comes_with_them_names_the_samples():
    values = np.insert(RATINGS, [0, 5, 10, 15], [312, 845, 127, 690], axis=1)
    samples = answered(read(["who", *["Sample code", *TRAITS] * 4], *numbered(values)))[0]
    assert list(samples.labels) == ["312", "845", "127", "690"]


@pytest.mark.parametrize(("letter", "is_asked"), [("F", True), ("Q", False), ("", False)])
def test_treatments_are_asked_about_and_numbered_items_are_not(letter, is_asked):
    data = read(["who", *(f"{trait}_{letter}{at}" for at in range(4) for trait in TRAITS)], *numbered(RATINGS))
    assert bool(doubts(data)) == is_asked
    if is_asked:
        assert_allclose(answered(data)[0].frame, MEANS)


def test_attributes_in_rows_offer_the_columns_as_objects(tmp_path):
    values = RATINGS.reshape(40, 4, 5)
    rows = [[at + 1, 20 + at, trait, *values[at, :, j]] for at in range(40) for j, trait in enumerate(TRAITS)]
    data = read(["Respondent", "Age", "Attribute", *BRANDS], *rows)
    brands, traits = answered(data)
    assert (list(brands.labels), len(brands.raters), len(traits.labels)) == (BRANDS, 40, 5)
    assert_allclose(brands.frame[TRAITS], MEANS)
    assert_allclose(brands.where("Age", high=29).frame[TRAITS], values[:10].mean(axis=0))
    assert "each of Nike, Adidas, … (4)" in data.alternatives()
    mds.save(mds.analyze(brands), tmp_path / "map.mds")
    assert mds.load(tmp_path / "map.mds").dataset.frame.equals(brands.frame)


@pytest.mark.parametrize("words", [False, True])
def test_the_second_header_of_surveymonkey_names_the_items(words):
    scale = np.array(["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"])
    values = scale[RATINGS % 5] if words else RATINGS % 5 + 1
    questions = [f"How do you rate {brand}?" if trait == TRAITS[0] else "" for brand, trait in CELLS]
    rows = ([11400 + 7 * at, 42, "FM"[at % 2], *row] for at, row in enumerate(values))
    data = read(["Respondent ID", "Collector ID", "Sex", *questions], ["", "", "Response", *TRAITS * 4], *rows)
    assert len(data.labels) == 40 and "Sex" in data.frame
    assert_allclose(answered(data)[0].frame.loc[BRANDS, TRAITS], (RATINGS % 5 + 1).mean(axis=0).reshape(4, 5))


def test_numbered_items_under_the_names_of_scales_are_a_header():
    rows = ([at + 1, *row[:4], sum(row[:4]), *row[4:7], sum(row[4:7])] for at, row in enumerate(RATINGS))
    data = read(["No", "Mutu", "", "", "", "", "Harga", "", "", ""], ["", 1, 2, 3, 4, "Jml", 1, 2, 3, "Jml"], *rows)
    assert data.numeric_variables == ["Mutu 1", "Mutu 2", "Mutu 3", "Mutu 4", "Harga 1", "Harga 2", "Harga 3"]
    assert len(data.labels) == 40


@pytest.mark.parametrize("form", ["({})", "-{}", "{}"])
def test_a_row_that_numbers_the_columns_is_no_object(form):
    rows = ["town", "a", "b", "c"], [form.format(at) for at in range(1, 5)], *numbered(RATINGS[:, :3])
    assert (len(read(*rows).labels), len(read(*rows, keep=["units"]).labels)) == (40, 41)
    assert len(read(list("abcd"), [1, 2, 3, 4], *RATINGS[:, :4]).labels) == 41


def test_the_questions_of_qualtrics_name_a_grid_or_pairs_and_nothing_else():
    data = qualtrics([f"Please rate {brand} on: - {trait}" for brand, trait in CELLS], RATINGS)
    assert_allclose(answered(data)[0].frame.loc[BRANDS, TRAITS], MEANS)
    pairs = [f"Distance - {one} vs {other}" for one, other in combinations(BRANDS, 2)]
    assert qualtrics(pairs, RATINGS[:, :6]).frame.loc["Nike", "Adidas"] == pytest.approx(MEANS[0, 0])
    assert qualtrics([f"I like its {trait}" for trait in TRAITS], RATINGS[:, :5]).numeric_variables[0] == "Q2_1"


@pytest.mark.parametrize(
    "header", ["{2}. {0} vs {1}", "{} to {}", "How far is {} to {}?", "Q{2} Compare {0} and {1} overall", "{}_{}_d"]
)
@pytest.mark.parametrize("names", [BRANDS, ["7Up", "B12 Cola", "Coke", "Fanta"]])
def test_pairs_are_found_among_numbers_and_words(header, names):
    pairs = [header.format(*pair, at + 1) for at, pair in enumerate(combinations(names, 2))]
    assert sorted(read(["who", *pairs], *numbered(RATINGS[:, :6]), kind="dissimilarity").labels) == sorted(names)


def test_a_word_that_all_objects_share_stays_in_their_names():
    pairs = [f"{one} Lake vs {other} Lake" for one, other in combinations(BRANDS, 2)]
    assert read(["who", *pairs], *numbered(RATINGS[:, :6]), kind="dissimilarity").labels[0] == "Nike Lake"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["CASE", "SERIAL", "REF", "QUESTNNR"], ["TIME001", "TIME_SUM", "LASTPAGE", "MISSING", "DEG_TIME"]),
        (["record_id"], ["intake_complete", "phq9_complete"]),
        (["Antwort ID", "Datum", "Letzte Seite", "Zufallsgeneratorstartwert"], ["Gesamtzeit", "Gruppenzeit: Teil 1"]),
    ],
)
def test_a_tools_own_columns_are_no_variables(before, after):
    size = len(before) + len(TRAITS) + len(after) - 1
    data = read([*before, *TRAITS, *after], *numbered(RATINGS[:, :size]))
    assert [name for name in data.numeric_variables if name != "Datum"] == TRAITS


def test_a_reversed_item_counts_once():
    data = read(["who", *"abcdef", "cR"], *numbered(np.column_stack([RATINGS[:, :6], 8 - RATINGS[:, 2]])))
    assert data.numeric_variables == list("abcdef")


def test_the_spreads_beside_means_are_no_variables():
    values = np.random.default_rng(0).uniform(1, 9, (10, 6)).round(2)
    data = read(["Sample", "Sweet", "", "Sour", "", "Firm", ""], ["", *["Mean", "SD"] * 3], *numbered(values))
    assert data.numeric_variables == ["Sweet Mean", "Sour Mean", "Firm Mean"]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("order", ["Sequence", "Slot"])
def test_a_serving_order_is_not_the_product(order, seed):
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame(product(range(1, 11), range(1, 9)), columns=["Assessor", "Product"])
    rows[order] = np.concatenate([rng.permutation(8) + 1 for _ in range(10)])
    rows[TRAITS] = rng.integers(1, 10, (80, 5))
    assert opening_shape(read(list(rows), *rows.to_numpy())).dots.column == "Product"


def test_varieties_are_offered_before_their_replicates():
    values = np.random.default_rng(0).uniform(10, 90, (45, 4)).round(1)
    rows = ([f"G{at // 3}", at % 3 + 1, *row] for at, row in enumerate(values))
    assert len(answered(read(["Genotipo", "Rep", "Altura", "Peso", "Largo", "Ancho"], *rows))[0].labels) == 15
