"""What the reader tells from the numbers alone, where no header helps."""

import io
import zipfile
from itertools import permutations

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_allclose
from reading_help import noted, question, read_back
from scipy.spatial.distance import pdist, squareform
from surveys import survey

from mds_core.data.offers import opening_shape
from mds_core.distance.defaults import default_metric
from mds_core.errors import Question
from mds_core.reading import read


def square(values):
    names = [f"song {number}" for number in range(len(values))]
    return pd.DataFrame(values, names, names).round(3).to_csv()


def is_asked(values):
    try:
        read_back(square(values))
    except Question as asked:
        return "far or near" in str(asked)
    return False


def test_similarities_with_a_zeroed_diagonal_are_mostly_asked_about_and_distances_are_not():
    rng = np.random.default_rng(0)
    noisy = [squareform(pdist(rng.normal(size=(14, 3))) * rng.lognormal(0, 0.2, 91)) for _ in range(30)]
    assert not any(map(is_asked, noisy))
    assert sum(is_asked((each.max() + 1 - each) * (1 - np.eye(14))) for each in noisy) >= 0.8 * len(noisy)


def test_distances_with_no_structure_are_seldom_asked_about():
    rng = np.random.default_rng(0)
    assert sum(is_asked(squareform(rng.uniform(1, 9, n * (n - 1) // 2))) for n in [*range(6, 21)] * 10) <= 3


def test_numbers_after_a_matrix_without_row_labels_annotate_it():
    distances = squareform(pdist(np.random.default_rng(0).normal(size=(8, 2)))).round(2)
    frame = pd.DataFrame(distances, columns=list("abcdefgh")).assign(generation=[1, 2, 3, 1, 2, 3, 1, 2])
    data = read_back(frame.to_csv(index=False))
    assert_allclose(data.frame, distances)
    assert list(data.labels) == list("abcdefgh") and list(data.joined["generation"]) == list(frame["generation"])


def questionnaire():
    rng = np.random.default_rng(0)
    items = pd.DataFrame(rng.integers(1, 6, (70, 12)), columns=[f"item_{number}" for number in range(12)])
    return items.assign(hours=rng.gamma(3, 2, 70).round(2))


def test_scores_of_scattered_and_reversed_items_stay_out():
    items = questionnaire()
    calm = items["item_0"] + items["item_3"] + (6 - items["item_4"]) + items["item_10"]
    drive = items[["item_1", "item_2", "item_7"]].mean(axis=1).round(2)
    data = read_back(items.assign(calm=calm, drive=drive).to_csv(index=False))
    assert data.variables == list(items.columns) and noted(data, "sums or means", "'calm' and 'drive'")


def test_a_copy_on_another_scale_stays_out_but_one_that_parts_from_it_later_does_not():
    items = pd.concat([questionnaire()] * 10, ignore_index=True)
    nearly = items["hours"].mask(items.index == 650, 99)
    data = read_back(items.assign(minutes=items["hours"] * 60, nearly=nearly).to_csv(index=False))
    assert data.variables == [*items.columns, "nearly"]


def test_the_parts_of_a_date_and_the_number_of_a_name_stay_out():
    rng = np.random.default_rng(0)
    points = rng.integers(6, size=90)
    frame = pd.DataFrame({"POINT": np.array([9041, 1277, 5503, 8810, 3319, 7001])[points]})
    frame = frame.assign(river=np.array(["Ayr", "Dee", "Don", "Esk", "Tay", "Ure"])[points])
    frame = frame.assign(release_month=rng.integers(1, 13, 90), release_day=rng.integers(1, 32, 90))
    data = read_back(frame.assign(**{name: rng.normal(size=90) for name in "abc"}).to_csv(index=False))
    assert data.numeric_variables == ["a", "b", "c"]


def counts(columns, seed=0):
    rng = np.random.default_rng(seed)
    values = rng.poisson(rng.uniform(2, 30, len(columns)), (30, len(columns))) * (rng.random((30, len(columns))) < 0.3)
    return pd.DataFrame(values, [f"site {number}" for number in range(30)], columns)


SPECIES = [f"bird {letter}" for letter in "abcdefghijklmnopqrst"]


@pytest.mark.parametrize("beside", [[0.0, 0.33, 9.0] * 10, [10] * 30])
def test_a_depth_or_a_constant_before_counts_stays_out(beside):
    frame = counts(SPECIES)
    frame.insert(0, "extra", beside)
    data = read_back(frame.to_csv())
    assert data.variables == SPECIES and data.content == "counts"


def test_a_species_that_is_present_everywhere_stays_in():
    frame = (counts(SPECIES) > 0).astype(int)
    frame["bird a"] = 1
    assert read_back(frame.to_csv()).variables == SPECIES


def test_temperatures_before_counts_typed_without_zeros_stay_out():
    frame = counts(SPECIES).replace(0, np.nan)
    frame["bird j"] = np.nan
    frame.insert(0, "temperature", np.linspace(4.1, 9.3, 30))
    assert read_back(frame.to_csv(), blanks="zero").variables == [name for name in SPECIES if name != "bird j"]


def test_metadata_after_named_taxa_stay_out_and_the_unassigned_stay_in():
    taxa = [f"d__Bacteria;p__{letter}" for letter in "abcdefghijklmnopqrst"]
    frame = counts(taxa).assign(**{"Unassigned;__": np.arange(30) % 7 + 1, "Sample_Date": [620, 815] * 15})
    assert read_back(frame.to_csv()).variables == [*taxa, "Unassigned;__"]


def test_customers_with_flags_and_an_income_are_not_counts():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"income": rng.gamma(4, 12_000, 400), "visits": rng.binomial(12, 0.4, 400)}).round()
    frame = frame.assign(**{f"spent {n}": rng.geometric(0.02, 400) * (rng.random(400) < 0.8) for n in "abcdefg"})
    frame = frame.assign(**{f"offer {n}": (rng.random(400) < 0.1) * 1 for n in "abcde"})
    frame.loc[0, ["income", "visits"]] = 1500, 0
    assert read_back(frame.to_csv(index=False)).content == "measurements"


def test_respondents_with_hashes_for_ids_are_not_sequence_variants():
    rng = np.random.default_rng(0)
    frame = questionnaire().set_axis([rng.bytes(16).hex() for _ in range(70)])
    assert len(read_back(frame.to_csv(index_label="token")).labels) == 70


def sorts(seed=0):
    return pd.DataFrame(np.random.default_rng(seed).integers(1, 5, (12, 6)), range(1, 13), list("uvwxyz"))


def piles_of(sorts):
    return [(who, list(cards)) for who in sorts for cards in sorts.groupby(who).groups.values()]


def as_ticks(piles):
    header = "who," + ",".join(f"card {card}" for card in range(1, 13))
    return "\n".join(
        [header, *(f"{who}," + ",".join(str(int(n in cards)) for n in range(1, 13)) for who, cards in piles)]
    )


def as_paragraphs(piles):
    people = dict.fromkeys(who for who, _ in piles)
    return "\n\n".join("\n".join(", ".join(map(str, cards)) for who, cards in piles if who == one) for one in people)


def as_written_by_pandas(piles):
    rows = [{"who": who, "name": f"pile {at}", **dict(enumerate(cards))} for at, (who, cards) in enumerate(piles)]
    return pd.DataFrame(rows).to_csv(index=False)


@pytest.mark.parametrize("written", [as_ticks, as_paragraphs, as_written_by_pandas])
@pytest.mark.parametrize("title", ["", "Our sort\n\n"])
def test_a_row_for_each_pile_gives_the_share_who_parted_two_cards(written, title):
    given = sorts()
    text = title + written(piles_of(given))
    data = read_back(text, **question(text).answers[0].options)
    order = np.argsort([int(label.removeprefix("card ")) for label in data.labels])
    assert len(data.raters) == 6
    assert_allclose(data.frame.iloc[order, order], squareform(pdist(given, "hamming")))


def test_a_log_of_numbered_pairs_is_a_pair_list_wherever_its_answers_stand():
    rng = np.random.default_rng(0)
    pairs = [(who, *rng.permutation([a, b])) for who in (7, 8, 9) for a in range(1, 13) for b in range(1, a)]
    log = pd.DataFrame(rng.permutation(pairs), columns=["subject", "Document1", "Document2"])
    log = log.assign(time=rng.uniform(1, 9, len(log)))
    log.insert(0, "response", rng.integers(1, 8, len(log)))
    text = log.to_csv(index=False)
    assert [answer.options["value_column"] for answer in question(text).answers[:2]] == ["response", "time"]
    data = read_back(text, value_column="response", kind="similarity")
    is_pair = log[["Document1", "Document2"]].isin([3, 5]).all(axis=1)
    assert data.frame.loc["3", "5"] == pytest.approx(log.loc[is_pair, "response"].mean()) and len(data.raters) == 3


def test_an_spss_scale_with_words_only_at_its_ends_keeps_its_numbers(tmp_path):
    frame = pd.DataFrame({"trust": [0.0, 1, 2, 3, 4, 2], "age": [31.0, 45, 27, 62, 38, 54]})
    labels = {"trust": {0: "None at all", 1: "1", 2: "2", 3: "3", 4: "Complete"}}
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels=labels)
    assert list(read_back((tmp_path / "a.sav").read_bytes()).frame["trust"]) == list(frame["trust"])


def test_the_richness_of_the_counts_stays_out():
    frame = counts(SPECIES)
    frame.insert(0, "S", (frame > 0).sum(axis=1))
    assert read_back(frame.to_csv()).variables == SPECIES


def test_a_long_sort_with_no_header_is_asked_about():
    given = sorts()
    rows = [
        (at, card, f"card {card}", f"shelf {pile}") for at, who in enumerate(given) for card, pile in given[who].items()
    ]
    text = pd.DataFrame(rows).to_csv(index=False, header=False)
    assert_allclose(read_back(text, **question(text).answers[0].options).frame, squareform(pdist(given, "hamming")))


def test_a_panel_opens_on_its_products_and_not_on_the_named_order_of_serving():
    rows = survey(people=20).drop(columns=["region", "age"])
    order = np.concatenate([np.random.default_rng(seed).permutation(5) + 1 for seed in range(20)])
    rows = rows.assign(serving=order, turn=[f"Position {number}" for number in order])
    assert opening_shape(read_back(rows.to_csv(index=False))).dots.column == "brand"


def test_a_triangle_opposite_zeros_is_a_matrix_though_its_diagonal_varies():
    rng = np.random.default_rng(0)
    judged = np.triu(rng.uniform(0.3, 1, (8, 8)), 1) + np.diag(rng.uniform(0, 0.05, 8))
    text = pd.DataFrame(judged).to_csv(index=False, header=False)
    assert {answer.options["kind"] for answer in question(text).answers} >= {"dissimilarity", "similarity"}
    assert read(text.encode(), kind="dissimilarity").frame.iloc[5, 2] == judged[2, 5]


def test_uneven_numbers_that_only_rise_are_a_header():
    rng = np.random.default_rng(0)
    bands = np.cumsum(rng.uniform(0.005, 0.06, 20)).round(3)
    frame = pd.DataFrame(rng.integers(0, 2, (12, 20)), [f"gel {letter}" for letter in "abcdefghijkl"], bands)
    assert list(read_back(frame.rename_axis("lane").to_csv()).labels) == list(frame.index)


def test_a_last_row_with_no_label_that_tops_every_column_is_no_object():
    counts = pd.DataFrame(np.random.default_rng(0).poisson(1.5, (40, 6)), [f"s{n}" for n in range(40)], list("abcdef"))
    occupied = (counts > 0).sum().to_frame("").T
    assert list(read_back(pd.concat([counts, occupied]).to_csv()).labels) == list(counts.index)


@pytest.mark.parametrize("separator", ["|", ";", " "])
def test_vectors_need_no_brackets(separator):
    vectors = np.random.default_rng(0).normal(size=(6, 12)).round(4)
    frame = pd.DataFrame({"word": list("abcdef"), "v": [separator.join(map("{:.4f}".format, row)) for row in vectors]})
    data = read_back(frame.to_csv(index=False))
    assert data.content == "vectors" and np.array_equal(data.frame[data.variables], vectors)


@pytest.mark.parametrize(("delimiter", "separator"), [(",", "|"), (",", ";"), (";", "|"), (";", ",")])
@pytest.mark.parametrize("above", ["", "```csv\n", "Trees\n", "Trees@\n@\n", "Values@\n"])
@pytest.mark.parametrize("is_first", [False, True])
def test_the_marks_within_a_vector_are_no_delimiter(delimiter, separator, above, is_first):
    vectors = np.random.default_rng(0).normal(size=(6, 60)).round(4)
    words = ["w1", "two\twords", "w3", "w4", "w5", "w6"]
    rows = [("word", "v"), *((word, separator.join(map(str, row))) for word, row in zip(words, vectors, strict=True))]
    text = above + "\n".join("@".join(row[::-1] if is_first else row) for row in rows)
    data = read_back(text.replace("@", delimiter))
    assert data.content == "vectors" and np.array_equal(data.frame[data.variables], vectors)


def test_a_stata_file_in_a_code_page_is_asked_about(tmp_path):
    frame = pd.DataFrame({"state": ["Parx", "Acre", "Bahia"], "a": [1.5, 2.5, 4.0], "b": [3.5, 1.0, 2.0]})
    frame.to_stata(tmp_path / "states.dta", write_index=False, version=118)
    content = (tmp_path / "states.dta").read_bytes().replace(b"Parx", "Pará".encode("cp1252"))
    assert read_back(content, **question(content).answers[0].options).labels[0] == "Pará"


def test_a_family_and_its_species_are_one_category_beside_two_measurements():
    rng = np.random.default_rng(0)
    kind = rng.integers(0, 24, 300)
    names = {rank: [f"{rank} {n // size}" for n in kind] for rank, size in (("taxon", 1), ("genus", 2), ("tribe", 6))}
    seeds = pd.DataFrame({**names, "length": rng.gamma(5, 1, 300), "width": rng.gamma(3, 1, 300)})
    assert default_metric(read(seeds)) == "euclidean"
    assert default_metric(read(seeds.assign(**{rank: rng.permutation(names[rank]) for rank in names}))) == "gower"


def test_a_respondent_who_types_words_for_numbers_is_no_row_of_units():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"year": rng.choice(["first", "second"], 20), "hall": rng.choice(["east", "west"], 20)})
    frame = frame.assign(visits=rng.integers(0, 8, 20).astype(str), hours=rng.integers(0, 8, 20).astype(str))
    frame.loc[0, ["visits", "hours"]] = "less than two", "a few"
    assert len(read_back(frame.to_csv(index=False), bad_cells="gap").labels) == 20


def test_travel_times_with_no_labels_are_a_matrix_though_the_directions_differ():
    times = np.random.default_rng(0).integers(30, 900, (9, 9)) * (1 - np.eye(9, dtype=int))
    text = pd.DataFrame(times).to_csv(index=False, header=False)
    assert "two directions disagree" in str(question(text))
    assert read_back(text, kind="table").frame.shape == (9, 9)


def test_rows_of_words_among_rows_of_numbers_suggest_objects_in_columns():
    rng = np.random.default_rng(0)
    people = pd.DataFrame(rng.normal(50, 9, (12, 5)).round(1), [f"P{n}" for n in range(12)], list("abcde"))
    people.insert(2, "smoker", rng.choice(["never", "daily"], 12))
    text = people.T.rename_axis("question").to_csv()
    assert list(read_back(text, **question(text).answers[0].options).labels) == list(people.index)


def test_a_workbook_with_hancoms_field_of_times_opens():
    frame = pd.DataFrame({"town": list("ABCD"), "a": [1.5, 2.5, 4.0, 1.0], "b": [3.5, 1.0, 2.0, 7.0]})
    frame.to_excel(plain := io.BytesIO(), index=False)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(saved := io.BytesIO(), "w") as target:
        for member in source.infolist():
            content, member.extra = source.read(member), b"UT\x0d\x00\x02" + bytes(12)
            target.writestr(member, content)
    assert read(saved.getvalue()).frame.equals(read(plain.getvalue()).frame)


def test_metadata_beside_lineages_and_copies_of_coordinates_are_no_variables():
    rng = np.random.default_rng(0)
    taxa = pd.DataFrame(rng.integers(3, 9000, (24, 7)), columns=[f"D_0__Bacteria;D_1__{name}" for name in "ABCDEFG"])
    data = read_back(taxa.assign(nitrate=rng.gamma(2, 1, 24), depth=rng.integers(5, 40, 24)).to_csv(index=False))
    assert data.variables == list(taxa) and data.content == "reads"
    places = pd.DataFrame(rng.normal(30, 4, (24, 5)), columns=["lat", "lon", "a", "b", "c"])
    assert read_back(places.assign(cx=places["lon"]).to_csv(index=False)).variables == ["a", "b", "c"]


def test_prices_beside_numbers_of_cars_are_no_counts():
    rng = np.random.default_rng(0)
    owned = pd.DataFrame(rng.poisson(0.6, (60, 5)), columns=["cars", "bikes", "homes", "pets", "boats"])
    assert read_back(owned.assign(price=owned["homes"] * rng.integers(1e8, 9e8, 60)).to_csv()).content == "measurements"


def test_numbered_pairs_whose_directions_differ_are_a_pair_list():
    rng = np.random.default_rng(0)
    pairs = pd.DataFrame(permutations(rng.choice(900, 10, replace=False), 2), columns=["base", "other"])
    text = pairs.assign(gap=rng.uniform(20, 80, 90)).to_csv(index=False)
    assert read_back(text, **question(text).answers[0].options, kind="dissimilarity").frame.shape == (10, 10)


def test_an_open_sort_with_no_header_is_asked_about():
    rng = np.random.default_rng(0)
    rows = [(who, f"card {card}", f"{who}'s {rng.choice(list('xyz'))}") for who in range(1, 9) for card in "abcdefghij"]
    assert "looks like a sort" in str(question(pd.DataFrame(rows).to_csv(index=False, header=False)))
