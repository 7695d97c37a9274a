"""Readings that a table leaves open: asked about where they are, with an answer that is right, and nowhere else."""

import io

import numpy as np
import pandas as pd
import pytest
from headless import key_of, on_screen, press, ran, session_of, upload
from numpy.testing import assert_allclose
from surveys import BRANDS, TRAITS, grid, survey

import mds_core as mds
from mds_core.cli import main
from mds_core.data.doubts import doubts
from mds_core.data.doubts.doubt import reshaped
from mds_core.data.offers import opening_shape
from mds_core.errors import Question


def text_of(frame, index=False):
    return frame.to_csv(index=index)


def read(frame, index=False, **options):
    return mds.read(io.StringIO(text_of(frame, index)), **options)


def only_doubt(data, topic):
    [doubt] = doubts(data)
    assert doubt.topic == topic and doubt.note in data.notes
    return doubt


def pupils(seed=0, n=120):
    rng = np.random.default_rng(seed)
    marks = pd.DataFrame(rng.normal(50, 10, (n, 4)).round(1), columns=["read", "write", "math", "art"])
    return marks.assign(track=rng.integers(1, 5, n), siblings=rng.poisson(1.2, n))


def community(seed=0, sites=24, species=40):
    """Abundances are lognormal, and each species is patchy."""
    rng = np.random.default_rng(seed)
    counts = rng.negative_binomial(0.4, 0.4 / (0.4 + rng.lognormal(0.3, 1.4, species)), (sites, species))
    words = ["".join(rng.choice(list("abcdefghik"), 7)) for _ in range(sites + species)]
    return pd.DataFrame(counts, words[:sites], words[sites:])


def test_codes_are_asked_about_and_counts_beside_them_are_not():
    data = read(pupils())
    doubt = only_doubt(data, "codes")
    assert doubt.answers[0].to_set == {"category": ["track"]} and doubt.among == tuple(pupils().columns)
    answered = data.with_shape(reshaped(data.shape, doubt.answers[0].options))
    expected = mds.analyze(pupils().drop(columns="track")).distances
    assert_allclose(mds.analyze(answered).distances, expected)
    assert not doubts(answered) and not doubts(data.with_roles({"track": "variable"}))


@pytest.mark.parametrize("seed", range(10))
def test_plain_measurements_ratings_and_counts_raise_no_doubt(seed):
    rng = np.random.default_rng(seed)
    ratings = pd.DataFrame(rng.integers(1, 6, (80, 9)), columns=[f"trait {letter}" for letter in "abcdefghi"])
    for frame, index in ((pupils(seed).drop(columns="track"), False), (ratings, False), (community(seed), True)):
        assert doubts(read(frame, index)) == []


def test_a_dataframe_is_taken_as_it_is():
    assert doubts(mds.read(pupils())) == []


@pytest.mark.parametrize("seed", range(10))
def test_species_in_rows_are_noticed_though_their_names_say_nothing(seed):
    counts = community(seed)
    counts = counts.loc[:, counts.any()]
    doubt = only_doubt(read(counts.T, index=True), "samples")
    answered = read(counts.T, index=True, **doubt.answers[0].options)
    assert_allclose(answered.frame.loc[counts.index, counts.columns], counts)
    assert not doubts(answered) and not doubts(read(counts.T, index=True, transpose=False))


def test_dense_abundances_are_asked_about_until_a_metric_is_chosen():
    rng = np.random.default_rng(0)
    data = read(pd.DataFrame(np.floor(rng.lognormal(3, 2, (15, 12))), columns=list("abcdefghijkl")))
    assert only_doubt(data, "abundances").answers[0].options == {"metric": "braycurtis"}
    assert doubts(data, "manhattan") == []


def test_a_steady_column_before_counts_is_asked_about():
    counts = community()
    counts.insert(0, "altitude", np.random.default_rng(1).integers(400, 900, len(counts)))
    doubt = only_doubt(read(counts.iloc[:, :30], index=True), "strays")
    assert doubt.answers[0].to_set == {"annotation": ["altitude"]}


def test_many_categories_beside_more_numbers_are_asked_about():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(60, 5)), columns=list("abcde"))
    frame = frame.assign(**{name: rng.choice(["red", "blue", "grey"], 60) for name in ("hat", "coat", "car", "door")})
    assert only_doubt(read(frame), "categories").answers[0].options == {"metric": "gower"}


def test_piles_with_names_are_asked_about_and_give_the_share_who_parted_two_cards():
    rng = np.random.default_rng(0)
    people, cards = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"], [f"wine {letter}" for letter in "abcdefghij"]
    piles = pd.DataFrame(rng.choice(["G1", "G2", "G3", "G4"], (10, 6)), cards, people)
    answered = read(piles, index=True, **only_doubt(read(piles, index=True), "piles").answers[0].options)
    assert answered.frame.iloc[0, 1] == pytest.approx((piles.iloc[0] != piles.iloc[1]).mean())


def test_reviews_of_named_things_are_offered_pooled():
    rng = np.random.default_rng(0)
    hotels = np.sort(rng.choice([f"Hotel {letter}" for letter in "ABCDEFGH"], 150, p=np.arange(1, 9) / 36))
    reviews = pd.DataFrame(rng.integers(1, 6, (150, 4)), columns=["room", "bed", "food", "staff"])
    reviews.insert(0, "place", hotels)
    data = read(reviews)
    answered = data.with_shape(reshaped(data.shape, only_doubt(data, "dots").answers[0].options))
    assert_allclose(answered.frame[["room", "bed", "food", "staff"]], reviews.groupby("place").mean())


def test_a_grid_whose_sides_look_alike_opens_on_its_rows_and_offers_both():
    wide = grid(survey())
    wide.columns = [name.title() for name in wide.columns]
    data = read(wide, index=True)
    assert opening_shape(data).dots.per == "row"
    offered = [data.with_shape(reshaped(data.shape, each.options)) for each in doubts(data)[0].answers]
    assert [sorted(each.labels) for each in offered] == [BRANDS, sorted(trait.title() for trait in TRAITS)]


def long_ratings():
    rng = np.random.default_rng(0)
    keys = [range(101, 109), ["red", "blue", "teal", "plum"], ["warm", "hard", "loud", "old", "fast"]]
    rows = pd.MultiIndex.from_product(keys, names=["pp_id", "hue", "scale"]).to_frame(index=False)
    return rows.assign(mine=rng.integers(1, 8, len(rows)), theirs=rng.integers(1, 8, len(rows)))


def test_a_long_table_with_no_telling_header_is_offered_spread():
    rows = long_ratings()
    answer = next(each for each in doubts(read(rows))[0].answers if each.options["label_column"] == "hue")
    spread = read(rows, **answer.options)
    expected = rows.pivot_table("mine", "hue", "scale")
    assert_allclose(spread.frame.loc[expected.index, expected.columns], expected)


def test_the_column_of_variables_is_an_error_where_it_cannot_apply():
    for options in ({}, {"label_column": "scale", "value_column": "mine"}, {"kind": "similarity"}):
        with pytest.raises(mds.InputError, match="long table"):
            read(long_ratings(), variable_column="scale", **options)


def test_the_command_asks_with_flags_that_answer(tmp_path, capsys):
    (path := tmp_path / "pupils.csv").write_text(text_of(pupils()))
    assert main(["analyze", str(path)]) == 0
    said = capsys.readouterr().err
    assert (
        "Question: Do the numbers in 'track' name categories?\n  --category=track:" in said and "with_cat" not in said
    )
    assert main(["analyze", str(path), "--category=track"]) == 0
    assert "Question" not in capsys.readouterr().err


def is_asked(app):
    return any("name categories?" in each.value for each in app.markdown)


def test_the_page_asks_once_and_undo_brings_the_question_back(app):
    before = on_screen(upload(app, text_of(pupils()))).copy()
    assert is_asked(app)
    press(app, "They are amounts")
    assert not is_asked(app) and on_screen(app).equals(before)
    assert is_asked(press(app, "Undo"))
    press(app, "Apply")
    assert not is_asked(app) and session_of(app).inputs.shape.categories == ("track",)
    assert not on_screen(app).equals(before)


def test_an_answer_on_the_page_can_read_the_file_again(app):
    upload(app, text_of(community().T, index=True))
    assert len(on_screen(app)) == 40
    press(app, "Map the columns")
    assert len(on_screen(app)) == 24 and not any(button.label == "Map the columns" for button in app.button)


def test_whoever_chooses_the_rows_is_not_asked_to_pool_them(app):
    upload(app, text_of(survey()))
    ran(app.pills(key=key_of(app, "dots_pills")).set_value("row (60)"))
    assert len(on_screen(app)) == 60 and not any("readings about" in each.value for each in app.markdown)


def test_a_list_of_finds_with_no_values_is_counted():
    rng = np.random.default_rng(0)
    finds = pd.DataFrame({"site": rng.choice(list("ABCDEF"), 90), "species": rng.choice(list("klmnopqrst"), 90)})
    with pytest.raises(Question) as asked:
        read(finds.drop_duplicates())
    counted, expected = read(finds, **asked.value.answers[0].options), pd.crosstab(finds["site"], finds["species"])
    assert_allclose(counted.frame.loc[expected.index, expected.columns], expected)
    assert counted.content == "counts"


def test_the_answer_on_what_the_numbers_are_settles_the_empty_rows(app):
    rng = np.random.default_rng(0)
    symptoms = pd.DataFrame(rng.integers(1, 4, (60, 12)) * (rng.random((60, 12)) < 0.35)).add_prefix("s")
    symptoms.iloc[7] = 0
    upload(app, text_of(symptoms))
    assert "8" in session_of(app).inputs.shape.excluded
    press(app, "Use Euclidean distance")
    assert session_of(app).inputs.settings.metric == "euclidean" and not session_of(app).inputs.shape.excluded


def mostly_empty():
    return community().mul(np.arange(24) % 3 > 0, axis=0)


def test_many_empty_samples_are_asked_about_and_one_click_gives_bray_curtis(app):
    assert len(on_screen(upload(app, text_of(mostly_empty(), index=True)))) == 24
    press(app, "Leave them out")
    expected = mds.analyze(read(mostly_empty(), index=True).without_empty_rows())
    assert expected.settings.metric == "braycurtis" and len(expected.labels) == 16
    assert_allclose(on_screen(app).abs(), expected.coordinates.abs(), atol=1e-9)


def test_the_command_leaves_empty_samples_out_by_the_flags_that_it_names(tmp_path, capsys):
    (tmp_path / "traps.csv").write_text(text_of(mostly_empty(), index=True))
    main(["analyze", str(tmp_path / "traps.csv")])
    assert "--without-empty-rows --metric=braycurtis" in capsys.readouterr().err
    assert main(["analyze", str(tmp_path / "traps.csv"), "--without-empty-rows", "--metric=braycurtis"]) == 0
    assert len(capsys.readouterr().out.splitlines()) == 1 + 16


@pytest.mark.parametrize(("header", "rows", "columns"), [("nutrient", 3, 30), ("Attribute", 9, 6)])
def test_variables_in_the_rows_are_asked_about(header, rows, columns, rng):
    labels = community().columns
    table = pd.DataFrame(rng.normal(5, 1, (rows, columns)), pd.Index(community().index[:rows], name=header))
    only_doubt(read(table.set_axis(labels[:columns], axis=1), index=True), "samples")
