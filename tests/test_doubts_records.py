"""Tables whose rows are records of other things: field notes, panels and shares down the columns."""

import io

import numpy as np
import pandas as pd
import pytest
from headless import on_screen, press, ran, upload
from numpy.testing import assert_allclose
from surveys import TAXA, field_notes

import mds_core as mds
from mds_core.cli import main
from mds_core.data.doubts import doubts
from mds_core.data.levels import Levels
from mds_core.data.offers import opening_shape
from mds_core.errors import Question


def read(frame, **options):
    return mds.read(io.StringIO(frame.to_csv(index=False)), **options)


def by_visit(rows):
    table = rows.pivot_table("count", ["ort", "mal"], "tier", "sum", fill_value=0)
    return table.set_axis([" ".join(visit) for visit in table.index])


def test_field_notes_are_offered_spread():
    rows = field_notes()
    [doubt] = doubts(read(rows))
    spread = read(rows, **doubt.answers[0].options)
    expected = rows.pivot_table("count", "ort", "tier", "sum", fill_value=0)
    assert_allclose(spread.frame.loc[expected.index, expected.columns], expected)


def test_each_site_at_each_visit_is_an_object_and_both_keys_can_group_the_map():
    rows = field_notes()
    data = read(rows, label_column="ort", label_also=["mal"], variable_column="tier", value_column="count")
    expected = by_visit(rows)
    assert_allclose(data.frame.loc[expected.index, expected.columns], expected)
    assert data.content == "counts" and list(data.attributes.loc["fen July", ["ort", "mal"]]) == ["fen", "July"]
    assert read(rows, **vars(data.source.options)).frame.equals(data.frame)
    assert_allclose(mds.analyze(data.one_per("ort")).dataset.frame[TAXA].sum(axis=None), rows["count"].sum())


def test_the_question_on_a_long_table_offers_to_keep_the_visits_apart():
    rows = field_notes().groupby(["ort", "mal", "tier"], as_index=False)["count"].sum()
    with pytest.raises(Question) as asked:
        read(named := rows.rename(columns={"tier": "species"}))
    answer = next(each for each in asked.value.answers if "label_also" in each.options)
    expected = by_visit(rows)
    assert_allclose(read(named, **answer.options).frame.loc[expected.index, expected.columns], expected)


@pytest.mark.parametrize(
    "options",
    [
        {"label_also": ["mal"]},
        {"label_also": ["mal"], "label_column": "ort"},
        {"label_also": ["ort"], "label_column": "ort", "variable_column": "tier"},
        {"label_also": ["mal"], "kind": "sorting"},
        {"label_column": "ort", "variable_column": "tier", "value_column": "stufe"},
    ],
)
def test_further_labels_that_cannot_apply_are_an_error(options):
    with pytest.raises(mds.InputError, match="long table"):
        read(field_notes(), **options)


def test_the_command_and_its_script_spread_by_visit(tmp_path, capsys):
    field_notes().to_csv(path := tmp_path / "notes.csv", index=False)
    flags = ["--label-column=ort", "--label-also=mal", "--variable-column=tier", "--value-column=count"]
    assert main(["analyze", str(path), *flags, "-o", str(script := tmp_path / "again.py")]) == 0
    assert "label_also=" in script.read_text() and "12 objects" in capsys.readouterr().err


def test_the_form_above_the_map_spreads_by_visit_and_undo_goes_back(app):
    rows = field_notes()
    upload(app, rows.to_csv(index=False))
    ran(next(each for each in app.multiselect if each.label == "And each").select("mal"))
    press(app, "Apply")
    assert sorted(on_screen(app).index) == sorted(by_visit(rows).index)
    assert len(on_screen(press(app, "Undo"))) == len(rows)


def test_shares_that_add_up_down_the_columns_belong_to_the_columns():
    shares = pd.DataFrame(np.random.default_rng(0).dirichlet(np.full(30, 3), 8).T, columns=list("abcdefgh"))
    shares.insert(0, "band", [f"band {number}x" for number in range(30)])
    [doubt] = doubts(read(shares))
    answered = read(shares, **doubt.answers[0].options)
    assert list(answered.labels) == list("abcdefgh") and not doubts(answered)


def test_symptoms_that_are_mostly_absent_are_asked_about_as_ratings():
    items = np.random.default_rng(0).choice(4, (200, 12), p=[0.65, 0.2, 0.1, 0.05])
    data = read(pd.DataFrame(items, columns=[f"q{letter}" for letter in "abcdefghijkl"]))
    assert doubts(data)[0].answers[0].options == {"metric": "euclidean"} and not doubts(data, "euclidean")


def opens_on(rows):
    return opening_shape(read(rows)).dots.column


def rated(rows):
    marks = np.random.default_rng(0).integers(1, 8, (len(rows), 4))
    return rows.assign(**dict(zip(["warm", "hard", "loud", "fast"], marks.T, strict=True)))


def test_people_numbered_within_batches_have_not_rated_the_batches():
    sizes = [30, 12, 25, 18, 9, 21]
    rows = pd.DataFrame(
        {"batch": np.repeat(range(1, 7), sizes), "ID": np.concatenate([range(1, n + 1) for n in sizes])}
    )
    assert opens_on(rated(rows)) is None


def test_a_panel_opens_on_what_it_rated_and_not_on_their_groups():
    rows = pd.MultiIndex.from_product([range(1, 13), [f"clip {x}" for x in "abcdefghi"]], names=["judge", "clip"])
    rows = rated(rows.to_frame(index=False).assign(mood=np.tile(np.repeat(["sad", "glad", "calm"], 3), 12)))
    assert opens_on(rows.assign(warm=rows["mood"].map({"sad": 1, "glad": 6, "calm": 3}) + rows["warm"] % 2)) == "clip"


def test_finds_add_up_under_any_header_once_a_blank_is_said_to_mean_zero():
    rows = field_notes().groupby(["ort", "mal"]).head(6).rename(columns={"count": "zahl"})
    keys = {"label_column": "ort", "label_also": ["mal"], "variable_column": "tier", "value_column": "zahl"}
    assert rows.duplicated(["ort", "mal", "tier"]).any()
    assert read(rows, **keys, blanks="zero").frame[TAXA].sum(axis=None) == rows["zahl"].sum()


def test_a_log_of_trials_is_offered_by_its_stimuli_or_its_people():
    rng = np.random.default_rng(0)
    log = pd.DataFrame({"subject": np.repeat(range(1, 9), 60), "sound": rng.choice(TAXA, 480)})
    log = log.assign(**{name: rng.lognormal(6, 0.4, 480).round(1) for name in ("onset", "latency", "effort", "gaze")})
    offered = [answer.options for answer in doubts(read(log.assign(sound=log["sound"].str[7:10])))[0].answers]
    assert offered[:2] == [{"one_per": "sound"}, {"one_per": "subject"}]
    assert offered[2]["label_column"] == "subject" and offered[2]["variable_column"] == "sound"


def test_dense_genes_in_rows_are_asked_about_and_years_in_columns_are_not():
    rng = np.random.default_rng(0)
    levels = rng.lognormal(3, 1.5, (80, 1)) * rng.lognormal(0, 0.3, (80, 8))
    table = pd.DataFrame(levels.round(2), pd.Index([f"k{n}r" for n in range(80)], name="probe"), list("abcdefgh"))
    assert doubts(read(table.reset_index()))[0].answers[0].options == {"transpose": True}
    assert not doubts(read(table.set_axis([f"GDP {year}" for year in range(2011, 2019)], axis=1).reset_index()))


def test_finds_that_were_not_identified_are_left_out_but_blanks_under_a_site_are_refused():
    rows, keys = field_notes(), {"label_column": "ort", "variable_column": "tier", "value_column": "count"}
    known = rows["tier"].mask(rows.index % 5 == 4)
    data = read(rows.assign(tier=known), **keys)
    assert data.frame[TAXA].sum(axis=None) == rows["count"][known.notna()].sum()
    assert any("lacks its" in part.words for part in data.source.left_out)
    with pytest.raises(mds.InputError, match="needs both in every row"):
        read(rows.assign(ort=rows["ort"].mask(rows["ort"].duplicated())), **keys)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("numbers", [{}, {"same": 1}, {"none": np.nan, "count": 2}, {"one": range(40), "none": np.nan}])
def test_tables_with_hardly_any_numbers_raise_no_warning(numbers):
    words = np.random.default_rng(0).choice(["red", "blue", "grey"], (40, 4))
    data = read(pd.DataFrame(words, columns=["hat", "coat", "car", "door"]).assign(**numbers))
    assert all(doubt.question for metric in (None, "braycurtis") for doubt in doubts(data, metric))
    assert len(data.labels) == 40


def test_the_question_on_a_long_table_also_takes_a_spread_of_ones_own(app):
    rows = field_notes().groupby(["ort", "mal", "tier"], as_index=False)["count"].sum()
    upload(app, rows.rename(columns={"tier": "species"}).to_csv(index=False))
    for title, column in (("One dot for each", "mal"), ("A variable for each", "species")):
        ran(next(each for each in app.selectbox if each.label == title).set_value(column))
    assert sorted(on_screen(press(app, "Apply")).index) == ["July", "May", "Sept"]


def test_a_panel_opens_on_its_products_and_not_on_their_blinding_codes_or_a_score():
    rows = pd.MultiIndex.from_product([range(1, 31), list("vwxyz")], names=["judge", "berry"]).to_frame(index=False)
    rows.insert(2, "blinding code", 100 * (rows["judge"] % 3 + 1) + 7 * (rows.index % 5))
    assert opens_on(rated(rows)) == "berry"
    twice = rated(pd.DataFrame({"id": np.repeat(range(1, 41), 2)}))
    twice.loc[1::2, ["warm", "hard"]] = (twice.loc[::2, ["warm", "hard"]].to_numpy() + 2) % 7 + 1
    assert opens_on(twice.assign(score=twice[["warm", "hard"]].mean(axis=1))) is None


def test_variants_that_come_again_for_each_sample_are_not_turned_into_columns():
    rows = field_notes().assign(tier=lambda rows: [f"Zotu{TAXA.index(name)}" for name in rows["tier"]])
    assert len(read(rows, label_column="tier", kind="table").labels) == len(rows)


def test_finds_among_the_conditions_of_each_visit_are_offered_spread():
    rng = np.random.default_rng(0)
    visits = pd.DataFrame(rng.integers(0, 9, (30, 7)), columns=list("abcdefg"))
    visits.insert(0, "ort", [f"P{visit // 2}" for visit in visits.index])
    rows = visits.loc[visits.index.repeat(12)].assign(tier=rng.choice([f"B{code}X" for code in range(25)], 360))
    rows = rows.assign(**{f"min {minute}": rng.poisson(1.5, 360) for minute in range(8)})
    offered = [answer.options for doubt in doubts(read(rows)) for answer in doubt.answers]
    assert ("ort", "tier") in [(each.get("label_column"), each.get("variable_column")) for each in offered]


def test_plants_that_are_numbered_within_patches_are_not_pooled():
    rng = np.random.default_rng(0)
    patches, numbers = np.repeat(["bog", "fen", "moor", "wood"], 20), np.tile(np.arange(1, 21), 4)
    plants = pd.DataFrame({"tag": [f"{a[0]}x{b}k" for a, b in zip(patches, numbers, strict=True)]})
    scores = pd.DataFrame(rng.integers(1, 6, (80, 6)), columns=["gall", "rust", "bite", "mine", "wilt", "spot"])
    assert opening_shape(read(plants.assign(patch=patches, plant=numbers).join(scores))).dots.per == "row"


def _catches():
    """The first three species are common, and one count of the third is an estimate."""
    rng = np.random.default_rng(0)
    counts = rng.integers(1, 60, (30, 20)) * (rng.random((30, 20)) < np.where(np.arange(20) < 3, 0.68, 0.15))
    sites, species = ([f"{stem}{a}{b}" for a in "abcdef" for b in "klmno"] for stem in ("reach", "fish"))
    table = pd.DataFrame(counts, pd.Index(sites, name="site"), pd.Index(species[:20], name="species"), dtype=float)
    table.iloc[0] = [4, 9, 2.5, *[1] * 17]
    return table


@pytest.mark.parametrize("is_long", [True, False])
def test_common_species_are_never_taken_for_descriptions_of_the_samples(is_long):
    table = _catches()
    long = table.stack().rename("count").reset_index().query("count > 0")
    data = read(long, label_column="site", value_column="count") if is_long else read(table.reset_index())
    assert data.variables == list(table.columns)


def test_a_year_is_never_offered_as_the_value_of_a_long_table():
    finds = _catches().stack().rename("count").reset_index().query("count > 0")
    finds.insert(1, "sample_year", 2015 + np.arange(len(finds)) % 3)
    with pytest.raises(Question) as asked:
        read(finds.assign(mm=np.nan, length=np.arange(len(finds)) % 17 * 1.5))
    assert asked.value.answers[0].options["value_column"] == "count"
    assert all(answer.options.get("value_column") != "sample_year" for answer in asked.value.answers)


def test_a_key_that_is_blank_throughout_has_no_level_that_differs():
    assert Levels.of(pd.Series([np.nan] * 4)).decides(pd.Series([1, 2, 3, 4]))


def test_a_panel_that_saw_some_of_many_stimuli_opens_on_them_and_not_on_their_kinds(rng):
    clips = np.concatenate([6 * rng.permutation(10)[:3] + kind for _ in range(25) for kind in range(6)])
    rows = pd.DataFrame({"participant": np.repeat([f"p{each}x" for each in range(25)], 18)})
    rows = rows.assign(clip=[f"c{each}.mp4" for each in clips], kind=np.array(list("uvwxyz"))[clips % 6])
    ratings = pd.DataFrame((clips[:, None] % 6 + rng.integers(1, 3, (450, 3))), columns=["glad", "loud", "fast"])
    assert opening_shape(read(rows.join(ratings))).dots.column == "clip"


def test_finds_that_mostly_lack_a_genus_are_spread_by_their_sample(rng):
    genera = np.where(rng.random(300) < 0.55, rng.choice([name[7:] for name in TAXA], 300), "")
    finds = pd.DataFrame({"sample_id": np.repeat(list("abcdef"), 50), "genus": genera})
    finds = finds.assign(size=[f"class {each}" for each in rng.integers(40, size=300)], count=rng.geometric(0.3, 300))
    with pytest.raises(Question) as asked:
        read(finds)
    data = read(finds, **asked.value.answers[0].options)
    assert_allclose(data.frame.sum(axis=1), finds[genera != ""].groupby("sample_id")["count"].sum())
