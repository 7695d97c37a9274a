"""What the arrangement of a table's values says about its columns, whatever their headers."""

import itertools

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_allclose
from reading_help import noted, question, read_back

import mds_core as mds
from mds_core.data.offers import opening_shape

PILES = {
    "Ann": [["fork", "spoon", "cup"], ["rake", "spade"], ["hose"]],
    "Bo": [["fork", "rake", "spade", "spoon"], ["cup", "hose"]],
    "Cy": [["fork", "spoon"], ["cup"], ["rake", "spade", "hose"]],
}
LATIN = [f"{genus} {kind}" for genus in ("Carex", "Salix", "Rubus") for kind in ("nigra", "repens", "alpina", "fulvus")]


def csv(frame):
    return frame.to_csv(index=False)


def opened(content, **options):
    data = read_back(content, **options)
    return data.with_shape(opening_shape(data))


def measurements(rng, rows, columns=4):
    return pd.DataFrame(rng.normal(50, 9, (rows, columns)).round(1)).add_prefix("m")


def counts(rng, rows=20, columns=14):
    values = (1 + rng.poisson(9, (rows, columns))) * (rng.random((rows, columns)) < 0.45)
    return pd.DataFrame(values, [f"s{row}" for row in range(rows)]).add_prefix("sp").rename_axis("site")


@pytest.mark.parametrize(
    "codes", [np.tile([7, 3, 9, 4], 15), np.repeat([1, 2, 3], [25, 12, 23]), np.repeat([5, 2], 30)]
)
def test_codes_that_were_planned_are_no_variables(codes, rng):
    data = read_back(csv(measurements(rng, 60).assign(k=codes)))
    assert data.variables == ["m0", "m1", "m2", "m3"]
    assert noted(data, "design", "'k'")


@pytest.mark.parametrize("levels", [2, 3, 5])
def test_answers_are_not_taken_for_a_design_by_chance(levels, rng):
    for rows in np.repeat([20, 30, 60], 5):
        frame = measurements(rng, rows).assign(k=rng.integers(1, levels + 1, rows))
        assert "k" in mds.read(csv(frame).encode()).variables


def test_a_header_of_categories_marks_codes_but_not_an_item_of_a_battery(rng):
    frame = pd.DataFrame(rng.integers(1, 6, (80, 4)), columns=["family", "religion", "work", "leisure"])
    data = read_back(csv(frame.assign(sex=rng.integers(1, 3, 80))))
    assert data.variables == list(frame.columns)


def test_a_panel_with_numbered_judges_and_line_scales_opens_on_its_products(rng):
    design = pd.DataFrame(itertools.product(range(301, 311), "ABCDE", [7, 8]), columns=["NJ", "wine", "NR"])
    marks = pd.DataFrame(rng.uniform(0, 8, (100, 7)).round(1)).add_prefix("m")
    marks["m0"] += 2 * (design["wine"] == "B")
    data = opened(csv(design.join(marks)))
    assert_allclose(data.frame[data.variables], marks.groupby(design["wine"]).mean())
    assert len(data.raters) == 10


def test_answers_in_words_are_pooled_as_shares(rng):
    rows = pd.DataFrame(itertools.product([f"p{n}" for n in range(12)], "ABCD"), columns=["consumer", "juice"])
    rows = rows.assign(sweet=rng.choice(["no", "yes"], 48), hue=rng.choice(["pale", "red", "brown"], 48))
    rows = rows.assign(town=np.repeat(rng.choice(["Ely", "Rye"], 12), 4))
    rows.loc[0, "sweet"] = None
    data = opened(csv(rows))
    assert data.variables == ["sweet: yes", "hue: brown", "hue: pale", "hue: red"]
    assert_allclose(data.frame["sweet: yes"], pd.crosstab(rows["juice"], rows["sweet"], normalize="index")["yes"])
    assert_allclose(data.frame[data.variables[1:]], pd.crosstab(rows["juice"], rows["hue"], normalize="index"))
    assert list(read_back(csv(rows)).alternatives()) == ["each juice (4)"]
    assert len(data.where("town", ["Ely"]).raters) == (rows["town"] == "Ely").sum() / 4
    assert mds.analyze(data).points.shape == (4, 2)


def test_two_prefixes_do_not_open_as_a_grid(rng):
    names = ["C_MERLOT", "C_SYRAH", "C_REFOSCO", "C_ZINFANDEL", "I_MERLOT", "I_SYRAH", "I_REFOSCO", "I_PRIMITIVO"]
    assert opened(csv(pd.DataFrame(rng.integers(1, 10, (40, 8)), columns=names))).variables == names


@pytest.mark.parametrize("side", [1, -1])
def test_descriptions_of_the_sites_stay_out_of_a_distance_between_counts(side, rng):
    species = counts(rng)
    sites = pd.DataFrame({"elev": rng.integers(900, 1900, 20), "ph": rng.uniform(4, 8, 20).round(1)}, species.index)
    data = read_back(pd.concat([sites, species] if side > 0 else [species, sites[["ph", "elev"]]], axis=1).to_csv())
    assert (data.variables, data.content) == (list(species.columns), "counts")


def test_common_species_before_rare_ones_are_counts_too(rng):
    species = counts(rng).assign(sp0=rng.integers(200, 900, 20), sp1=rng.integers(100, 400, 20))
    assert read_back(species.to_csv()).variables == list(species.columns)


def test_latin_names_show_abundances_that_have_few_zeros(rng):
    values = rng.integers(1, 90, (12, 12)) * (rng.random((12, 12)) > 0.15)
    frame = pd.DataFrame(values[:9], [f"s{row}" for row in range(9)], LATIN)
    assert read_back(frame.to_csv()).content == "counts"
    assert question(frame.T.to_csv()).answers[0].options == {"transpose": True}
    assert (
        read_back(frame.set_axis([f"Rural growth {n}" for n in range(12)], axis=1).to_csv()).content == "measurements"
    )


def test_the_dashboard_opens_on_bray_curtis_without_the_empty_site(rng):
    species = counts(rng)
    species.loc["s7"] = 0
    data = opened(species.to_csv())
    assert (data.excluded, mds.analyze(data).settings.metric) == (("s7",), "braycurtis")
    assert noted(data, "Nothing was counted in 's7'")
    species.iloc[:8] = 0
    assert opened(species.to_csv()).excluded == ()


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("", "{who},{cells}"),
        ("", "{who},pile {number},{cells}"),
        ("participant,group,cards\n", "{who},{number},{cells}"),
        ("participant,group,cards\n", '{who},things {number},"{listed}"'),
    ],
)
def test_a_sort_with_a_row_for_each_pile(header, line):
    text = header + "\n".join(
        line.format(who=who, number=number, cells=",".join(pile), listed="; ".join(pile))
        for who, piles in PILES.items()
        for number, pile in enumerate(piles, 1)
    )
    data = read_back(text, **question(text).answers[0].options)
    assert list(data.raters) == list(PILES)
    for one, other in itertools.combinations(data.labels, 2):
        parted = [not any({one, other} <= set(pile) for pile in piles) for piles in PILES.values()]
        assert data.frame.loc[one, other] == pytest.approx(np.mean(parted))
    assert read_back(text, kind="sorting").frame.equals(data.frame)


def test_free_text_beside_one_number_is_asked_about(rng):
    reviews = pd.DataFrame({"text": [f"the kettle began to leak on day {day}" for day in range(20)]})
    text = csv(reviews.assign(stars=rng.integers(1, 6, 20)))
    asked = question(text)
    assert "free text in 'text'" in str(asked)
    assert read_back(text, **asked.answers[0].options).variables == ["stars"]


def test_numbered_variables_of_spss_go_by_their_labels_too(tmp_path, rng):
    frame = measurements(rng, 6, 3).set_axis(["Q1_1", "VAR00002", "rent"], axis=1)
    pyreadstat.write_sav(frame, tmp_path / "a.sav", column_labels=["Fresh", None, "Monthly rent"])
    assert read_back((tmp_path / "a.sav").read_bytes()).variables == ["Q1_1 Fresh", "VAR00002", "rent"]


def test_numbers_over_nothing_but_words_are_a_header():
    data = read_back("wine,263,1331,1400\nAsti,G1,G2,G1\nBarolo,G1,G1,G2\nCava,G2,G2,G2\nDao,G2,G1,G1\n")
    assert (list(data.labels), data.variables) == (["Asti", "Barolo", "Cava", "Dao"], ["263", "1331", "1400"])


def test_keys_that_are_headed_a_row_lower(rng):
    table = measurements(rng, 9, 3).set_axis([f"town {letter}" for letter in "ABCDEFGHI"])
    table.insert(0, "code", [f"0{number}000" for number in range(1, 10)])
    data = read_back(",,births,deaths,moves\nname,code,2012,2010,2012\n" + table.to_csv(header=False))
    assert (list(data.labels), data.variables) == (list(table.index), ["births", "deaths", "moves"])


def test_an_older_export_of_qualtrics():
    header = "ResponseID,ResponseSet,Finished,Q1,Q2,LocationAccuracy\n"
    imports = ",".join(f"{{'ImportId': '{name}'}}" for name in "abcdef") + "\n"
    data = read_back(header * 2 + imports + "R_a,Default,1,2,3,-1\nR_b,Default,0,4,1,-1\nR_c,Default,1,5,5,-1\n")
    assert (list(data.labels), data.variables) == (["R_a", "R_b", "R_c"], ["Q1", "Q2"])


def test_numbered_respondents_and_products_before_a_battery(rng):
    keys = pd.DataFrame({"a": np.repeat(np.arange(101, 301, 5), 2), "b": rng.permutation(np.resize([3, 12, 25], 80))})
    ratings = pd.DataFrame(rng.integers(1, 6, (80, 12))).add_prefix("r")
    assert read_back(csv(keys.join(ratings))).variables == list(ratings.columns)


def test_a_table_of_codes_is_one_of_categories(rng):
    frame = pd.DataFrame(rng.integers(1, [3, 4, 7], (40, 3)), columns=["Gender", "AgeGroup", "Region"])
    assert mds.analyze(read_back(csv(frame.assign(pets=rng.integers(0, 4, 40))))).settings.metric == "gower"


def test_what_spss_saved_is_no_variable(rng):
    data = read_back(csv(measurements(rng, 12).assign(CLU3_1=rng.integers(1, 4, 12), FAC1_1=rng.normal(size=12))))
    assert data.variables == ["m0", "m1", "m2", "m3"]


def test_a_log_of_trials_with_a_left_and_a_right_object_is_a_pair_list(rng):
    shown = np.array([rng.choice([f"film {n}" for n in "abcdefghijklmnopqrst"], 2, replace=False) for _ in range(90)])
    log = pd.DataFrame({"task": "rate", "lab": "one", "room": "B", "left.film": shown[:, 0], "right.film": shown[:, 1]})
    log = log.assign(similarity=rng.integers(1, 8, 90), ms=rng.integers(900, 9000, 90), season=2)
    answers = question(csv(log)).answers
    assert [answer.options["value_column"] for answer in answers] == ["similarity", "ms", "all", None]
    assert read_back(csv(log), **answers[0].options).frame.shape == (20, 20)


def test_a_pair_list_that_r_melted_has_each_name_once():
    text = "from,to,km\nNew York,Oslo,5900\nOslo,Lima,11000\nLima,New.York,5870\nNew York,Rome,6900\n"
    assert sorted(read_back(text).labels) == ["Lima", "New York", "Oslo", "Rome"]


def test_a_sum_passes_over_gaps_and_a_copy_is_no_sum(rng):
    votes = pd.DataFrame(rng.integers(20, 900, (30, 4)).astype(float), columns=list("abcd"))
    votes.loc[::2, "c"] = votes.loc[1::2, "d"] = np.nan
    assert read_back(csv(votes.assign(valid=votes.sum(axis=1)))).variables == list("abcd")
    frame = measurements(rng, 30, 3).assign(flag=0)
    assert "again" in read_back(csv(frame.assign(again=frame["m0"] + rng.normal(0, 1e-8, 30)))).variables


def test_months_written_as_numbers_are_occasions(rng):
    months = 100 * rng.integers(2013, 2016, 30) + rng.integers(1, 13, 30)
    assert "when" not in read_back(csv(measurements(rng, 30).assign(when=months))).variables


def test_flags_beside_measurements_are_no_counts(rng):
    flags = pd.DataFrame(1 * (rng.random((60, 14)) < 0.2)).add_prefix("f").assign(reforms=rng.poisson(0.6, 60))
    data = read_back(csv(measurements(rng, 60).join(flags)))
    assert (len(data.variables), data.content) == (19, "measurements")


def test_a_survey_tools_blanks_are_not_asked_about(rng):
    answers = pd.DataFrame(rng.integers(1, 6, (40, 6))).add_prefix("Q").mask(rng.random((40, 6)) < 0.5)
    own = pd.DataFrame({"ResponseId": [f"R_{row}" for row in range(40)], "Progress": 100})
    assert read_back(csv(own.join(answers))).frame[answers.columns].isna().sum().sum() == answers.isna().sum().sum()


def test_a_sort_among_a_sensory_programs_many_columns():
    rows = [(who, card, n) for who, piles in PILES.items() for n, pile in enumerate(piles, 1) for card in pile]
    frame = pd.DataFrame(rows, columns=["Panelist_Code", "Sample_Name", "Group_Number"])
    text = csv(frame.assign(**{f"Part{letter}_Number": 1 for letter in "ABCDEFGHIJKLMNO"}))
    assert read_back(text, **question(text).answers[0].options).frame.loc["fork", "rake"] == pytest.approx(2 / 3)


def test_abbreviated_species_in_the_rows_are_asked_about(rng):
    codes = [name[:4].upper() + name.split()[1][:4] for name in LATIN]
    assert question(counts(rng, 8, 12).set_axis(codes, axis=1).T.to_csv()).answers[0].options == {"transpose": True}


def test_ratings_open_on_brands_by_name(rng):
    ratings = pd.DataFrame(rng.integers(1, 8, (120, 5))).add_prefix("r")
    assert list(opened(csv(ratings.assign(Brand=rng.choice(list("ABC"), 120)))).labels) == list("ABC")
    keys = pd.DataFrame(itertools.product(range(1, 31), range(1, 5)), columns=["judge", "nr"])
    keys["cider"] = keys["nr"].map(dict(enumerate("WXYZ", 1)))
    assert list(opened(csv(keys.join(ratings))).labels) == list("WXYZ")


def test_accession_numbers_are_no_samples_and_catalogue_numbers_no_amounts(rng):
    reads = counts(rng, 6, 14).set_axis([f"HM2484{n:02}.1.1359" for n in range(14)], axis=1)
    assert list(read_back(reads.T.to_csv()).labels) == list(reads.index)
    frame = measurements(rng, 12).assign(CatalogNumber=rng.choice(10**6, 12, replace=False))
    assert "CatalogNumber" not in read_back(csv(frame)).variables


def test_statas_code_for_a_gap_is_one(tmp_path, rng):
    pyreadstat.write_dta(measurements(rng, 4, 2).assign(kg=[3, 2147483621, 8, 5]), tmp_path / "a.dta")
    assert_allclose(read_back((tmp_path / "a.dta").read_bytes()).frame["kg"], [3, np.nan, 8, 5])


def test_rows_of_length_one_are_vectors_though_each_number_has_a_cell(rng):
    vectors = rng.normal(size=(12, 32))
    unit = pd.DataFrame(vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).add_prefix("d").round(5)
    assert mds.analyze(read_back(unit.to_csv(index=False))).settings.metric == "cosine"
    assert read_back(pd.DataFrame(vectors).add_prefix("d").to_csv(index=False)).content == "measurements"


@pytest.mark.parametrize("header", ["{} und {}", "{} com {}", "{2:02}/10 - {0} e {1}"])
def test_pairs_are_joined_by_a_word_of_any_language(header, rng):
    pairs = list(itertools.combinations(["Saft", "Tee", "Milch", "Bier", "Wein"], 2))
    names = [header.format(*pair, number + 1) for number, pair in enumerate(pairs)]
    answers = pd.DataFrame(rng.integers(1, 8, (10, 10)), columns=names)  # Square, but no matrix.
    data = read_back(answers.to_csv(index=False), kind="dissimilarity")
    assert data.frame.loc["Saft", "Tee"] == pytest.approx(answers[names[0]].mean())


def test_an_answer_beside_its_tidied_form_makes_no_pair_list(rng):
    said = rng.choice(["Red", "Blue", "Green", "Pink", "Grey"], 60)
    tidied = np.where(np.arange(60) % 6, np.char.lower(said), rng.choice(["red", "blue", "green", "pink", "grey"], 60))
    table = pd.DataFrame({"subject": np.repeat(np.arange(12), 5), "said": said, "tidied": tidied, "ms": rng.random(60)})
    assert read_back(table.to_csv(index=False)).kind == "table"


def test_a_taxonomy_before_the_samples_shows_species_in_rows(rng):
    counts = pd.DataFrame(rng.poisson(0.6, (20, 12)) * rng.integers(1, 30, (20, 12))).add_prefix("plot")
    counts.insert(0, "Phylum", rng.choice(["Mollusca", "Annelida", "Nematoda"], 20))
    counts.insert(0, "code", [f"t{letter}x" for letter in "abcdefghiklmnopqrstu"])
    assert question(counts.to_csv(index=False)).answers[0].options == {"transpose": True}


def test_samples_that_are_headed_like_ids_stay_samples(rng):
    counts = pd.DataFrame(
        rng.integers(1, 90, (30, 8)) * (rng.random((30, 8)) < 0.4), list("abcdefghijklmnopqrstuvwxyzABCD")
    )
    text = counts.add_prefix("id_").add_suffix("_2018").add_prefix("sp", axis=0).to_csv()
    assert_allclose(read_back(text, transpose=True).frame, counts.T)


def test_objects_of_a_pair_list_may_go_by_two_columns_each(rng):
    books = list(itertools.product(["iliad", "odyssey"], range(1, 5)))
    pairs = [(*one, *other, rng.random()) for one, other in itertools.combinations(books, 2)]
    data = read_back(pd.DataFrame(pairs, columns=["text1", "book1", "text2", "book2", "distance"]).to_csv(index=False))
    assert len(data.labels) == 8 and data.frame.loc["iliad 1", "iliad 2"] == pytest.approx(pairs[0][-1])


def test_a_difference_is_set_aside_and_not_the_mean_that_it_was_taken_from(rng):
    table = pd.DataFrame(rng.normal(20, 3, (30, 4)), columns=["avg_home", "avg_away", "height", "age"])
    table.insert(2, "gap", table["avg_home"] - table["avg_away"])
    assert read_back(table.to_csv(index=False)).roles == {"gap": "annotation"}


def test_text_that_became_a_gap_is_not_zero_where_blanks_are():
    text = "site,a,b,c\nbog,4,,1\nfen,,lost,2\nmoor,3,5,\nwood,,7,9\ntarn,1,2,\n"
    assert_allclose(read_back(text, bad_cells="gap", blanks="zero").frame["b"], [0, np.nan, 5, 7, 2])


def test_another_table_may_begin_with_a_title_and_two_headers():
    rows = "ash,4,1\nelm,2,7\noak,5,3\nyew,8,8\n"
    data = read_back(f"tree,a,b\n{rows}\nShares\nplot,A1,B1\nside,N,S\nfir,40,10\nbay,20,70\n")
    assert list(data.labels) == ["ash", "elm", "oak", "yew"] and noted(data, "another table")
