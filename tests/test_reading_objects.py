"""What the objects and the variables of a table are."""
# Each case is a whole file on one line.
# ruff: noqa: E501

import io
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from reading_help import noted, question, read_back, xlsx

from mds_core.data import limits
from mds_core.data.reading_facts import BlanksAsZero, RepeatsCombined
from mds_core.errors import InputError
from mds_core.reading import read

RNG = np.random.default_rng(0)
SHOPS = pd.DataFrame(
    RNG.integers(10, 900, (8, 4)), pd.Index(list("ABCDEFGH"), name="shop"), ["tea", "jam", "oil", "rye"]
)
COUNTS = pd.DataFrame(RNG.poisson(30, (6, 12)) * (RNG.random((6, 12)) < 0.5), list("uvwxyz")).add_prefix("sp")
VECTORS = RNG.normal(size=(6, 8)).round(4)
REVIEWS = pd.DataFrame({"text": [f"the kettle leaks on day {day}" for day in range(6)], "stars": [1, 2, 5, 2, 4, 3]})


@pytest.mark.parametrize(
    "extra",
    [
        {"sample.year": [2021, 2022] * 4},
        {"Latitude": RNG.random(8) + 51, "lon": RNG.random(8)},
        {"Store Ref": [4821, 1093, 7754, 2260, 9018, 5532, 3307, 6120]},
        {"pantry": SHOPS["jam"] + SHOPS["oil"] + SHOPS["rye"]},
        {"dry": SHOPS["tea"] + SHOPS["rye"], "wet": SHOPS["jam"] + SHOPS["oil"]},
        {"score": SHOPS.mean(axis=1).round(1)},
    ],
    ids=lambda extra: next(iter(extra)),
)
def test_what_describes_a_row_stays_out_of_the_distance(extra):
    for frame in (SHOPS.assign(**extra), SHOPS.assign(**extra)[[*extra, *SHOPS]]):
        data = read_back(frame.to_csv())
        assert data.variables == list(SHOPS)
        assert all(data.role(name) == "annotation" and noted(data, name) for name in extra)


def test_a_change_is_derived_from_before_and_after():
    assert read_back(SHOPS.assign(change=SHOPS["rye"] - SHOPS["oil"]).to_csv()).variables == list(SHOPS)


def test_coordinates_alone_are_the_variables():
    assert read_back("town,lat,lon\na,51.2,0.1\nb,48.9,2.3\nc,41.9,12.5\n").variables == ["lat", "lon"]


@pytest.mark.parametrize("shape", [(5, 4), (6, 12), (12, 30), (40, 70)])
def test_no_sum_or_total_is_found_in_noise(shape):
    rng = np.random.default_rng(1)
    for values in (
        rng.normal(50, 10, shape).round(1),
        rng.integers(1, 8, shape),
        rng.poisson(0.7, shape),
        rng.integers(0, 99, shape),
    ):
        frame = pd.DataFrame(values).add_prefix("v").rename(index="r{}".format)
        data = read(frame.to_csv().encode(), kind="table")
        assert (len(data.labels), len(data.variables)) == shape


@pytest.mark.parametrize(
    ("name", "row", "place"),
    [
        ("All shops", SHOPS.sum(), 8),
        ("Kingdom", SHOPS.sum(), 0),
        ("Europe", SHOPS.sum(), 4),
        ("Chain", SHOPS.mean(), 8),
        ("Total", [*SHOPS.sum()[:1], *SHOPS.median()[1:]], 8),
    ],
)
def test_a_total_stays_off_the_map_whatever_it_is_called_and_can_be_brought_back(name, row, place):
    text = pd.concat([SHOPS[:place], pd.DataFrame([list(row)], [name], SHOPS.columns), SHOPS[place:]]).to_csv()
    data = read_back(text)
    (part,) = data.source.left_out
    assert list(data.labels) == list(SHOPS.index) and name in part.words
    assert name in read_back(text, **part.restore).labels


def test_everything_left_out_is_listed_and_each_override_adds_to_the_last():
    text = "Sales\n\nshop,a,b,,\n,£000,FTE\nu,1,20\nv,7,31,,check\nw,4,12\nx,9,9\nTotal,21,72\n\nSource: the till\n"
    data = read_back(text)
    assert (list(data.labels), data.variables) == (list("uvwx"), ["a", "b"])
    assert [part.restore and part.restore["keep"] for part in data.source.left_out] == [
        None,
        ("units",),
        ("notes",),
        ("strays",),
        ("totals",),
    ]
    again = read_back(text, keep=["totals"])
    assert again.source.left_out[-1].restore == {"keep": ("totals", "strays")}
    assert read_back(text, keep=["strays"]).frame.shape == (4, 3)
    assert read_back(text, keep=["notes"]).labels[-1] == "Source: the till"
    assert len(read_back(text, keep=["units", "totals"], bad_cells="gap").labels) == 6


@pytest.mark.parametrize("second", [{"season": ["spring"] * 4 + ["autumn"] * 4}, {"Year": [2001] * 4 + [2002] * 4}])
@pytest.mark.parametrize("index", [False, True])
def test_repeated_names_are_completed_by_another_column(second, index):
    keys = pd.DataFrame({"site": ["Ash", "Bay", "Cut", "Dip"] * 2, **second})
    data = read_back(keys.join(SHOPS.reset_index(drop=True)).to_csv(index=index))
    assert list(data.labels) == [f"{site} {when}" for site, when in keys.to_numpy()]
    assert (data.variables, list(data.attributes["site"])) == (list(SHOPS), list(keys["site"]))


def test_a_transposed_table_maps_neither_its_ids_nor_its_units():
    data = read_back(
        "id,name,height,mass,age\n,,m,kg,years\n1,Ash,12,80,3\n2,Elm,7,95,40\n3,Oak,30,60,9\n", transpose=True
    )
    assert (list(data.labels), list(data.frame.columns)) == (["height", "mass", "age"], ["Ash", "Elm", "Oak"])


def test_sparse_counts_are_known_as_such_and_ratings_are_not():
    assert read_back(COUNTS.to_csv()).content == read(COUNTS).content == "counts"
    ratings = pd.DataFrame(RNG.integers(0, 4, (30, 12))).add_prefix("q")
    answers = (ratings == 0).astype(int).assign(age=RNG.integers(20, 70, 30))
    assert {read_back(frame.to_csv()).content for frame in (ratings, answers, SHOPS)} == {"measurements"}


@pytest.mark.parametrize(
    "text",
    [
        "# Constructed from biom file\n" + COUNTS.T.assign(taxonomy="k__A").to_csv(sep="\t", index_label="#OTU ID"),
        COUNTS.T.rename(index=lambda name: name.replace("sp", "ASV_")).to_csv(),
        "label\tGroup\tnumOtus\t" + "\t".join(COUNTS) + "\n" + "".join(f"{cut}\t{name}\t12\t" + "\t".join(map(str, row * k)) + "\n" for cut, k in (("0.03", 1), ("0.05", 2)) for name, row in COUNTS.iterrows()),
    ],
    ids=["QIIME", "DADA2", "mothur"],
)  # fmt: skip
def test_tables_of_reads_open_on_their_samples(text):
    data = read_back(text)
    assert (data.content, list(data.labels)) == ("reads", list(COUNTS.index))
    assert_array_equal(data.frame[data.variables], COUNTS)
    if "numOtus" in text:
        other = read_back(text, **data.source.left_out[-1].restore)
        assert_array_equal(other.frame[other.variables], 2 * COUNTS)
    else:
        assert len(read_back(text, transpose=False).labels) == 12


def test_species_in_rows_are_asked_about():
    text = COUNTS.T.to_csv(index_label="Species")
    samples, species = (read_back(text, **answer.options) for answer in question(text).answers)
    assert (list(samples.labels), samples.content, list(species.labels)) == (list(COUNTS.index), "counts", list(COUNTS))


def test_blanks_among_counts_are_asked_about():
    text = COUNTS.replace(0, np.nan).to_csv()
    zeros, gaps = (read_back(text, **answer.options) for answer in question(text).answers)
    assert_array_equal(zeros.frame, COUNTS)
    assert_array_equal(gaps.frame, COUNTS.replace(0, np.nan))
    assert (zeros.facts, zeros.content) == ((BlanksAsZero(int((COUNTS == 0).sum(axis=None))),), "counts")
    assert read_back(COUNTS.replace(0, np.nan).to_csv(na_rep="NA")).facts == ()


def test_an_office_table_with_codes_and_subgroups():
    rows = [
        (shop.lower(), f"Shop {shop}", good.upper(), good, group, "kg", SHOPS.loc[shop, good] + extra)
        for group, extra in (("Men", 1), ("Total", 0), ("Women", 5))
        for good in SHOPS
        for shop in SHOPS.index
    ]
    text = pd.DataFrame(rows, columns=["LOC", "Country", "IND", "Indicator", "Sex", "Unit", "Value"]).to_csv(
        index=False
    )
    spread = question(text).answers[0].options
    total, *_, mean = (read_back(text, **spread, **answer.options) for answer in question(text, **spread).answers)
    assert (total.labels[0], total.variables, total.facts) == ("Shop A", list(SHOPS), ())
    assert_array_equal(total.frame, SHOPS)
    assert_allclose(mean.frame, SHOPS + 2)
    assert mean.facts == (RepeatsCombined(32, "mean"),)


def test_a_survey_tools_own_columns_and_headers():
    data = read_back(
        "StartDate,Status,Progress,Duration (in seconds),ResponseId,Q1,Q2\nBeginn,Typ,Stand,Dauer,ID,Tasty,Cheap\n"
        + '"{""ImportId"":""startDate""}",{},{},{},{},{},{}\n'
        + "".join(f"2024-03-0{i + 1},0,{100 - i},{90 * i},R_{i},{i % 3},{i * i}\n" for i in range(5))
    )
    assert (list(data.labels), data.variables) == ([f"R_{i}" for i in range(5)], ["Q1", "Q2"])
    data = read_back(
        "Respondent ID,Team?,Rate it,,\n,Response,Food,Price,Queue\n7310042,a,Yes,No,No\n7310977,b,No,No,Yes\n7312518,a,Yes,Yes,No\n"
    )
    assert (len(data.labels), data.variables) == (3, ["Team?", "Food", "Price", "Queue"])


def test_a_table_of_words_with_a_blank_corner_keeps_its_first_row():
    data = read_back(",P1,P2\nApple,fruit,food\nPear,fruit,food\nDog,pet,animal\n")
    assert (list(data.labels), data.variables) == (["Apple", "Pear", "Dog"], ["P1", "P2"])


def test_free_text_is_refused():
    text = "stimulus,words\n" + "".join(f"s{i % 4},a remark_of_its_own_{i}\n" for i in range(40))
    with pytest.raises(InputError, match="free text"):
        read(text.replace("a remark", "remark").encode())


@pytest.mark.parametrize(
    "source",
    [
        REVIEWS.assign(embedding=VECTORS.tolist()).to_csv(index=False).encode(),
        REVIEWS.assign(embedding=list(VECTORS)).to_csv().encode(),
        REVIEWS.assign(embedding=list(VECTORS)).to_parquet(),
        REVIEWS.assign(embedding=list(VECTORS)).set_index("text"),
        REVIEWS.assign(embedding=list(map(str, VECTORS.tolist()))).set_index("text"),
    ],
    ids=["CSV", "printed by NumPy", "Parquet", "DataFrame", "DataFrame of text"],
)
def test_a_column_of_vectors_is_the_variables(source):
    data = read(source)
    assert (data.content, list(data.labels), data.role("stars")) == ("vectors", list(REVIEWS["text"]), "annotation")
    assert_array_equal(data.frame[data.variables], VECTORS)


def test_vectors_that_cannot_be_used_are_named():
    for cells, cause in (
        ([*VECTORS[:5].tolist(), [0.5] * 7], "from 7 to 8"),
        (["[0.1 0.2 0.3 ... 0.8 0.9]"] * 6, "shortened"),
    ):
        with pytest.raises(InputError, match=cause):
            read(REVIEWS.assign(embedding=cells).to_csv().encode())
    text = REVIEWS.assign(old=VECTORS.tolist(), new=(2 * VECTORS).tolist()).to_csv()
    data = read_back(text, **question(text).answers[1].options)
    assert_array_equal(data.frame[data.variables], 2 * VECTORS)


@pytest.mark.parametrize(
    "options",
    [{"value_column": "tea"}, {"triangle": "lower"}, {"negatives": "gap"}, {"level": "a"}, {"diagonal": True}],
)
def test_an_override_that_cannot_apply_is_an_error(options):
    for source in (SHOPS.to_csv().encode(), SHOPS):
        with pytest.raises(InputError):
            read(source, **options)


def test_a_short_windows_file_with_curly_quotes():
    assert read_back("name,x,y\n“Joe’s”,1,2\nAnn,3,4\nBo,5,1\n".encode("cp1252")).labels[0] == "“Joe’s”"


def test_merged_cells_are_filled_in_a_large_workbook_too():
    file = io.BytesIO(
        xlsx({"s": [["n", "zone", "x"], ["a", "wet", 1], ["b", None, 5], ["c", "dry", 2]]}, merged=["B2:B3"])
    )
    with zipfile.ZipFile(file, "a") as book:
        book.writestr("xl/media/picture.png", RNG.bytes(3 * 2**20))
    assert list(read(file.getvalue()).frame["zone"]) == ["wet", "wet", "dry"]


@pytest.mark.parametrize("program", ["SPSS", "Stata"])
def test_labelled_files(program, tmp_path, monkeypatch):
    answers = {name: RNG.integers(1, 5, 5) for name in ("q1", "q2", "q3")}
    rent = [610, 540, 999 if program == "SPSS" else "a", 720, 480]
    frame = pd.DataFrame({"town": list("ABCDE"), "region": [1, 2, 1, 2, 1], "rent": rent, **answers})
    scale = {1: "nie", 2: "selten", 3: "oft", 4: "immer"}
    labels = {"region": {1: "North", 2: "South"}, "q1": scale, "q2": scale, "q3": scale}
    if program == "SPSS":
        pyreadstat.write_sav(frame, tmp_path / "file", variable_value_labels=labels, missing_ranges={"rent": [999]})
    else:
        pyreadstat.write_dta(
            frame, tmp_path / "file", variable_value_labels=labels, missing_user_values={"rent": ["a"]}
        )
    content = (tmp_path / "file").read_bytes()
    data = read(content)
    assert data.frame["region"].to_dict() == dict(zip("ABCDE", ["North", "South"] * 2 + ["North"], strict=True))
    assert_array_equal(data.frame[["rent", "q1"]].T, [[610, 540, np.nan, 720, 480], answers["q1"]])
    with pytest.raises(InputError, match=f"{program} file is damaged"):
        read(content[:300])
    monkeypatch.setattr(limits, "MAX_CELLS", 10)
    monkeypatch.setattr(limits, "MAX_ROWS", 10)
    with pytest.raises(InputError, match="limit"):
        read(content)


def test_french_among_many_numbers():
    frame = pd.DataFrame(RNG.integers(0, 9999, (300, 4)), columns=["Février", "Août", "Décembre", "Goût de pomme"])
    assert read_back(frame.to_csv(sep=";").encode("cp1252")).variables == list(frame)


def test_subtotals_with_names_of_their_own():
    north, south = SHOPS[:4], SHOPS[4:]
    parts = [north.sum().to_frame("North").T, north, south.sum().to_frame("South").T, south]
    assert list(read_back(pd.concat(parts).to_csv()).labels) == list(SHOPS.index)


def test_group_codes_weights_and_league_ranks_are_no_variables():
    weights = RNG.random(40) + 0.5
    frame = pd.DataFrame({"Rank": range(1, 41), "team": [f"t{i}" for i in range(40)]})
    frame[list("abcd")] = RNG.normal(size=(40, 4))
    data = read_back(frame.assign(cluster=RNG.integers(0, 3, 40), weight=weights / weights.mean()).to_csv(index=False))
    assert (data.labels[0], data.variables) == ("t0", list("abcd"))
    assert "weight" in read_back(frame.assign(weight=weights * 70).to_csv(index=False)).variables


def test_a_word_among_the_codes_of_products_is_no_slip():
    frame = pd.DataFrame({"who": np.repeat(range(1, 6), 3), "apple": ["106", "257", "Ideal"] * 5})
    frame[["firm", "sweet"]] = RNG.integers(0, 9, (15, 2))
    assert set(read_back(frame.to_csv(index=False)).attributes["apple"]) == {"106", "257", "Ideal"}


@pytest.mark.parametrize("header", ['"a" "b"\n', "id a b\n"])
def test_a_table_of_words_under_rs_short_header(header):
    data = read_back((header + '"Apple" "x" "y"\n"Pear" "x" "z"\n"Dog" "w" "z"\n').replace(" ", "\t"))
    assert (list(data.labels), data.variables) == (["Apple", "Pear", "Dog"], ["a", "b"])


def test_a_list_of_counts_with_no_header_and_numbered_species():
    counts = pd.DataFrame(RNG.poisson(9, (30, 8)) + 1, 7 * np.arange(30) + 100).add_prefix("s")
    counts = counts.where(RNG.random(counts.shape) < 0.5, 0).assign(s0=3)
    text = counts.stack().loc[lambda cells: cells > 0].to_csv(header=False)
    spread = question(text).answers[1].options
    data = read_back(text, **spread, **question(text, **spread).answers[0].options)
    assert_array_equal(data.frame.loc[counts.columns, counts.index.astype(str)], counts.T)


def test_a_header_of_words_over_row_numbers_and_truth_values():
    frame = pd.DataFrame(RNG.random((9, 3)) < 0.5, columns=["Apple", "Bread", "Corn"])
    assert_array_equal(read_back(frame.to_csv()).frame[list(frame)], frame)


def test_a_surveys_choices_and_postcodes():
    rows = [
        f"{7310040 + i},{'Ohio' * (i % 2)},{'Utah' * (i % 3 > 0)},{94100 + 7 * i}{'-48' * (i == 2)}" for i in range(6)
    ]
    data = read_back("\n".join(["RespondentID,Ohio,Utah,What is your ZIP code?", *rows]))
    assert_array_equal(data.frame[data.variables].T, [[0, 1] * 3, [0, 1, 1] * 2])


def test_stations_numbered_again_on_each_river():
    frame = pd.DataFrame({"Messstellen": [*range(1, 13), *range(1, 9)], "river": ["Aire"] * 12 + ["Ouse"] * 8})
    frame[["ph", "cond"]] = RNG.random((20, 2))
    data = read_back(frame.to_csv(index=False))
    assert (data.labels[-1], data.variables) == ("8 Ouse", ["ph", "cond"])


def test_stations_numbered_with_their_tributaries():
    data = read_back("Stations,ph,cond\n1,7.8,193\n2,7.6,232\n2.1,8,260\n3,7.1,240\n")
    assert (list(data.labels), data.variables) == (["1", "2", "2.1", "3"], ["ph", "cond"])


def test_traits_among_many_rare_flags_are_no_counts():
    frame = pd.DataFrame(RNG.random((40, 20)) < 0.2).astype(int).add_prefix("flag")
    assert (
        read(frame).content,
        read(frame.assign(mass=RNG.lognormal(0, 2, 40), share=np.linspace(0, 1, 40))).content,
    ) == ("counts", "measurements")


def test_plots_named_by_their_place_on_a_grid_are_no_pairs():
    places = [f"{x}, {y}" for x in (0, 10, 20, 30) for y in (0, 10, 20, 30)]
    assert list(read_back(pd.DataFrame(RNG.random((16, 3)), places, list("abc")).to_csv()).labels) == places


def test_choices_between_two_objects_have_no_values():
    choices = pd.DataFrame(
        [RNG.permutation(["ale", "pils", "stout", "wit"])[:2] for _ in range(40)], columns=["won", "lost"]
    )
    assert "no column says" in str(question(choices.set_axis(np.arange(40) // 4).to_csv(index_label="judge")))


def test_vectors_beside_texts_of_many_lines():
    texts = [f"Page {page}\n" + "a line of words\n" * 130 for page in range(6)]
    data = read_back(pd.DataFrame({"text": texts, "vector": VECTORS.tolist()}).to_csv(index=False))
    assert_array_equal(data.frame, VECTORS)


def test_short_lists_beside_one_number_are_asked_about_and_beside_more_can_be_chosen():
    vectors = np.random.default_rng(0).normal(size=(9, 3)).round(3)
    table = pd.DataFrame({"n": np.arange(9) % 4 * 1.5, "e": [str(each.tolist()) for each in vectors]})
    options = question(table.to_csv(index=False)).answers[0].options
    assert np.array_equal(read_back(table.to_csv(index=False), **options).frame.filter(like="e "), vectors)
    [part] = read_back(table.assign(b=vectors[:, 0], c=vectors[:, 1]).to_csv(index=False)).source.left_out
    assert part.restore == options == {"value_column": "e"}
