"""One study, laid out in many ways under headers that say nothing, gives one map: at once, or by an offered answer."""

import io

import numpy as np
import pandas as pd
import pytest
from headless import on_screen, press, session_of, upload
from numpy.testing import assert_allclose
from reading_help import noted, question, read_back
from scipy.spatial.distance import pdist, squareform

import mds_core as mds
from mds_core.cli import main
from mds_core.data.doubts import doubts
from mds_core.data.doubts.doubt import reshaped
from mds_core.data.offers import opening_shape

TOWNS = ["Abony", "Baja", "Cegled", "Dabas", "Eger", "Fot", "Gyula", "Hatvan", "Izsak"]
CODES = ["418", "173", "926", "352", "781", "609"]
TRAITS = ["edes", "sos", "keseru", "puha", "eros"]


def read(frame, header=True, **options):
    return read_back(frame.to_csv(index=False, header=header), **options)


def opened(frame, **options):
    data = read(frame, **options)
    return data.with_shape(opening_shape(data))


def offered(data):
    """The dataset as it is, and after each answer to a question that only reshapes it."""
    answers = [answer.options for doubt in doubts(data) for answer in doubt.answers]
    return [data, *(data.with_shape(reshaped(data.shape, each)) for each in answers if "label_column" not in each)]


def roads(seed=0):
    places = np.random.default_rng(seed).uniform(0, 90, (len(TOWNS), 2)).round(2)
    return places, squareform(pdist(places)).round(1)


@pytest.mark.parametrize("names", [TOWNS, [str(number) for number in range(1, 10)]], ids=["names", "numbers"])
@pytest.mark.parametrize("both_ways", [False, True])
def test_a_pair_list_is_found_among_columns_that_describe_its_objects(names, both_ways):
    (places, miles), names, zones = roads(), np.array(names), np.resize(["del", "kelet", "nyugat"], 9)
    a, b = np.indices((9, 9)).reshape(2, -1) if both_ways else np.triu_indices(9, 1)
    pairs = {"honnan": names[a], "taj": zones[a], "h": places[a, 0], "hova": names[b], "vid": zones[b]}
    data = read(pd.DataFrame(pairs | {"m": places[b, 0], "km": miles[a, b]}))
    assert data.kind == "dissimilarity" and list(data.labels) == list(names)
    assert_allclose(data.frame, miles)
    assert list(data.attributes["taj"]) == list(zones)
    assert_allclose(data.attributes["h"], places[:, 0])


def test_the_numbered_places_of_a_field_are_no_pairs():
    rng = np.random.default_rng(0)
    row, column = np.indices((8, 8)).reshape(2, -1) + 1
    field = pd.DataFrame({"sor": row, "oszlop": column} | {name: rng.normal(50, 9, 64).round(1) for name in TRAITS})
    assert read(field).kind == "table"


@pytest.mark.parametrize("lower", [False, True])
def test_a_triangle_keeps_the_object_whose_row_would_hold_only_a_zero(lower):
    miles = pd.DataFrame(roads()[1], TOWNS, TOWNS)
    is_kept = np.tri(9, dtype=bool)
    triangle = miles.where(is_kept).iloc[:, :-1] if lower else miles.where(is_kept.T).iloc[:-1]
    assert_allclose(read_back(triangle.to_csv()).frame, miles)


def test_a_row_of_reliabilities_under_correlations_is_no_object():
    table = pd.DataFrame(np.corrcoef(np.random.default_rng(0).normal(size=(5, 30))).round(2), TRAITS, TRAITS)
    table = table.where(np.tri(5, dtype=bool))
    table.loc["alpha"] = [0.81, 0.77, 0.9, 0.85, 0.72]
    assert list(read_back(table.to_csv()).labels) == TRAITS


def test_the_rows_of_a_matrix_as_python_prints_them():
    miles = roads()[1]
    assert_allclose(read_back("\n".join(map(str, miles.tolist()))).frame, miles)


def tasting(ticks=False, replicates=1):
    rng = np.random.default_rng(0)
    rows = pd.MultiIndex.from_product([range(1, 15), CODES * replicates], names=["ki", "mi"]).to_frame(index=False)
    levels = pd.DataFrame(rng.uniform(10, 50, (6, 5)), CODES, TRAITS).loc[rows["mi"]].to_numpy()
    marks = (rng.uniform(0, 100, levels.shape) < levels).astype(int) if ticks else rng.normal(levels, 3).round(1)
    return pd.concat([rows, pd.DataFrame(marks, columns=TRAITS)], axis=1)


def has_the_products(data, rows):
    """As means or as sums, which are in proportion."""
    means = rows.groupby(["mi", "ki"])[TRAITS].mean().groupby("mi").mean()
    for each in offered(data):
        if set(each.labels) == set(CODES) and each.numeric_variables == TRAITS:
            found = each.frame.loc[means.index, TRAITS]
            return np.allclose(found / found.sum(axis=None), means / means.sum(axis=None))
    return False


@pytest.mark.parametrize(("ticks", "replicates"), [(False, 1), (False, 3), (True, 1)])
def test_numbered_tasters_and_coded_products_are_found_in_any_order(ticks, replicates):
    rows = tasting(ticks, replicates).sample(frac=1, random_state=0)
    assert has_the_products(opened(rows), rows)


@pytest.mark.parametrize("two_rows", [False, True])
def test_a_tasting_sheet_has_the_codes_again_under_each_attribute(two_rows):
    rows = tasting()
    grid = rows.set_index(["ki", "mi"]).unstack()
    top = ["", *(trait if code == grid.columns[0][1] else "" for trait, code in grid.columns)]
    names = ["ki", *(code if two_rows else f"{trait}_{code}" for trait, code in grid.columns)]
    sheet = pd.DataFrame([*([top] * two_rows), names, *grid.reset_index().to_numpy().tolist()])
    assert has_the_products(opened(sheet, header=False), rows)


def test_answers_that_are_drawn_at_random_are_seldom_taken_for_keys():
    rng = np.random.default_rng(0)
    sizes = rng.integers(15, 120, 150)
    tables = (pd.DataFrame(rng.integers(1, rng.choice([6, 8, 11]), (size, 5)), columns=TRAITS) for size in sizes)
    found = [mds.read(io.StringIO(table.to_csv(index=False))) for table in tables]
    assert not any(opening_shape(data).dots.column for data in found)
    assert sum(any(doubt.topic == "dots" for doubt in doubts(data)) for data in found) <= 4


def test_the_variables_of_a_long_table_are_told_by_their_sizes():
    rng = np.random.default_rng(0)
    wide = pd.DataFrame(rng.lognormal(range(5), 0.2, (30, 5)).round(3), range(101, 131), TRAITS)
    rows = wide.rename_axis(index="hely", columns="fajta").stack().rename("ertek").reset_index()
    rows = rows.assign(**{name: rng.random(150).round(3) for name in ("hiba", "ido", "ho")})
    [doubt] = [each for each in doubts(read(rows)) if each.topic == "dots"]
    spread = read(rows, **next(each.options for each in doubt.answers if "label_column" in each.options))
    assert_allclose(spread.frame[TRAITS], wide)


def sorts():
    rng = np.random.default_rng(0)
    piles = {f"Ki{who}": rng.permutation(np.resize(np.arange(3 + who % 4), 18)) + 1 for who in range(12)}
    wide = pd.DataFrame(piles, index=pd.Index([f"lap {letter}" for letter in "abcdefghijklmnopqr"], name="mi"))
    return wide, squareform(pdist(wide, "hamming"))


SORTS = {
    "letters": lambda wide: wide.map(lambda pile: chr(64 + pile)).reset_index(),
    "letters, a row for each respondent": lambda wide: wide.map(lambda pile: chr(64 + pile)).T.reset_index(),
    "each respondent's own words": lambda wide: wide.apply(lambda c: c.map(f"{c.name} szo{{}}".format)).T.reset_index(),
    "long, with too few piles to be sure": lambda wide: wide.stack().rename_axis(["mi", "ki"]).reset_index(name="hol"),
}


@pytest.mark.parametrize("layout", SORTS.values(), ids=SORTS)
def test_a_sort_is_asked_about(layout):
    wide, parted = sorts()
    text = layout(wide).to_csv(index=False)
    answer = next(each for each in question(text).answers if each.options.get("kind") == "sorting")
    assert_allclose(read_back(text, **answer.to_set).frame.loc[wide.index, wide.index], parted)


def test_answers_in_words_beside_remarks_are_no_sort():
    rng = np.random.default_rng(0)
    answers = pd.DataFrame(rng.choice(["soha", "neha", "gyakran", "mindig"], (30, 12))).add_prefix("k")
    assert read(answers.assign(remark=[f"szo {row}" for row in range(30)])).kind == "table"


def field_sheet():
    rng = np.random.default_rng(0)
    counts = rng.negative_binomial(1, 0.15, (24, 11)) * (rng.random((24, 11)) < 0.5) + np.eye(24, 11, dtype=int)
    counts[:, 0] += np.arange(24) % 2
    habitat = {name: rng.normal(20 + 9 * at, 3, 24).round(1) for at, name in enumerate([*TRAITS, "mely", "ho", "viz"])}
    return pd.DataFrame(habitat), pd.DataFrame(counts).add_prefix("faj")


def test_counts_beside_as_many_measurements_are_offered_alone(app, tmp_path, capsys):
    habitat, counts = field_sheet()
    text, expected = habitat.join(counts).to_csv(index=False), mds.analyze(counts, metric="braycurtis").points
    upload(app, text)
    press(app, "Apply")
    assert session_of(app).inputs.settings.metric == "braycurtis"
    assert_allclose(np.abs(on_screen(app).to_numpy()[:, :2]), np.abs(expected[:, :2]), atol=1e-6)
    (tmp_path / "sheet.csv").write_text(text)
    main(["analyze", str(tmp_path / "sheet.csv")])
    assert "--annotation=viz --metric=braycurtis: Map the counts" in capsys.readouterr().err


def test_choosing_bray_curtis_leaves_the_measurements_in_question():
    data = read(pd.concat(field_sheet(), axis=1))
    assert doubts(data, "braycurtis")[0].answers[0].options["annotation"] == list(field_sheet()[0].columns)
    assert not doubts(data, "euclidean")


def test_many_variants_in_rows_are_asked_about_though_a_few_make_most_of_each_sample():
    rng = np.random.default_rng(0)
    shares = rng.lognormal(0, 3, 20_000)[:, None] * rng.lognormal(0, 2, (20_000, 12))
    reads = pd.DataFrame(rng.multinomial(60_000, (shares / shares.sum(axis=0)).T).T).add_prefix("A")
    reads.insert(0, "nev", [f"forward_{row}" for row in reads.index])
    assert doubts(read(reads))[0].answers[0].options == {"transpose": True}


def test_the_semicolons_of_lineages_part_no_cells():
    shares = np.random.default_rng(0).dirichlet(np.ones(12), 30)
    table = pd.DataFrame(shares.T).add_prefix("C")
    table.insert(0, "nev", [f"d__Bacteria;p__Bacillota;c__Clostridia;g__UCG{row}" for row in range(12)])
    assert_allclose(read(table).frame, shares)


def test_the_numbers_of_the_species_above_their_names_are_no_header():
    counts = field_sheet()[1]
    rows = [[f"hely {row}", "del", *cells] for row, cells in enumerate(counts.to_numpy().tolist())]
    data = read(pd.DataFrame([["", "", *range(1, 12)], ["hely", "taj", *counts.columns], *rows]), header=False)
    assert_allclose(data.frame[counts.columns], counts)


def measurements(rows=60):
    return pd.DataFrame(np.random.default_rng(0).normal([3, 20, 7, 50, 9], 1, (rows, 5)).round(2), columns=TRAITS)


def test_a_table_that_holds_its_own_axes_gives_the_same_map_again():
    result = mds.analyze(read(measurements()))
    again = read_back(mds.export.table(result, mds.View()))
    assert again.numeric_variables == TRAITS and noted(again, "axes of an earlier map")
    assert read(measurements().sub(9).set_axis([f"PC{j}" for j in range(1, 6)], axis=1)).roles == {}


def test_of_a_least_a_greatest_and_their_range_the_range_stays_out():
    table = measurements()
    assert read(table.assign(terjedelem=(table["sos"] - table["edes"]).round(2))).numeric_variables == TRAITS


def test_a_rounded_score_and_a_code_in_front_are_asked_about():
    table = measurements(120)
    table = table.assign(pont=(table @ [9, 14, 11, 8, 12] / 5).round())
    table.insert(0, "korzet", np.random.default_rng(1).choice([6, 7, 9, 12, 13], 120))
    assert doubts(read(table))[0].answers[0].options["annotation"] == ["korzet", "pont"]


def test_a_stray_column_is_asked_about_after_pooling_too():
    rows = tasting().assign(ido=1.77e9 + np.random.default_rng(0).uniform(0, 1e6, 84))
    pooled = read(rows).one_per("mi")
    [doubt] = doubts(pooled)
    assert pooled.with_shape(reshaped(pooled.shape, doubt.answers[0].options)).numeric_variables == TRAITS


def ratings():
    return pd.DataFrame(np.random.default_rng(0).integers(1, 8, (50, 6)), columns=[f"id_{j}_a" for j in range(1, 7)])


def test_questions_about_identity_are_no_identifiers():
    table = ratings()
    table.insert(0, "ki", [f"r{row}" for row in table.index])
    assert read(table).numeric_variables == list(ratings().columns)


def test_the_means_of_groups_under_the_answers_are_no_respondents():
    answers = ratings().set_axis(list("abcdef"), axis=1).rename(index="r{}".format)
    table = pd.concat([answers, answers.groupby(np.resize(["fiatal", "kozep", "idos"], 50)).mean().round(3)])
    assert list(read_back(table.to_csv()).labels) == list(answers.index)
    assert len(read_back(table.to_csv(), keep=["totals"]).labels) == 53


@pytest.mark.parametrize(("delimiter", "mark"), [(",", "."), (";", ",")])
def test_values_beyond_a_limit_can_be_taken_by_it(delimiter, mark):
    rows = [
        "hely,kor,olom,cink",
        "a,<25,<0.5,12",
        "b,25-34,1.5,>200",
        "c,25-34,<0.5,31",
        "d,>34,2.5,n.d.x",
        "e,<25,3,9",
    ]
    text = "\n".join(rows).replace(",", delimiter).replace("0.5", f"0{mark}5").replace(".5", f"{mark}5")
    data = read_back(text, **question(text).answers[0].options)
    assert_allclose(data.frame[["olom", "cink"]].T, [[0.25, 1.5, 0.25, 2.5, 3], [12, 200, 31, np.nan, 9]])
    assert list(data.frame["kor"][:2]) == ["<25", "25-34"]
    assert "Censored values (3 cells)" in mds.export.methods(mds.analyze(data))


@pytest.mark.parametrize("as_list", [False, True])
def test_distances_that_are_typed_with_their_unit(as_list):
    miles = pd.DataFrame(roads()[1], TOWNS, TOWNS)
    typed = miles.map("{} km".format)
    data = read(typed.stack().rename_axis(["a", "b"]).reset_index(name="c")) if as_list else read_back(typed.to_csv())
    assert data.kind == "dissimilarity"
    assert_allclose(data.frame, miles)


@pytest.mark.parametrize("ends", [("1 - Soha", "7 - Mindig"), ("(1) soha", "(7) mindig"), ("(Soha) 1", "Mindig - 7")])
def test_the_words_at_the_ends_of_a_scale_lose_no_answers(ends):
    answers = ratings().set_axis(list("abcdef"), axis=1)
    assert_allclose(read(answers.astype(object).replace({1: ends[0], 7: ends[1]})).frame, answers)


def test_a_grid_with_proper_names_on_both_sides_is_asked_about():
    beers = [f"{town} Old Brown {town.upper()}" for town in TOWNS]
    headers = [f"{beer}_{trait.title()}" for beer in beers for trait in TRAITS]
    data = opened(pd.DataFrame(np.random.default_rng(0).integers(1, 10, (12, 45)), columns=headers))
    assert data.rows_are_dots and list(offered(data)[1].labels) == beers
