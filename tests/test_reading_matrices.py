"""Matrices, triangles and pair lists."""
# Each case is a whole file on one line.
# ruff: noqa: E501

import itertools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from reading_help import CITIES, MILES, noted, question, read_back

from mds_core.errors import InputError

FRAME = pd.DataFrame(MILES, CITIES, CITIES)
BELOW = np.tri(4, k=-1, dtype=bool)
EYE = np.eye(4, dtype=bool)


def csv(frame, **options):
    return frame.to_csv(float_format="%.10g", **options)


def changed(row, column, value, frame=FRAME):
    frame = frame.astype(object)
    frame.iloc[row, column] = value
    return frame.to_csv()


SETTLED = {
    "square": csv(FRAME),
    "no corner": csv(FRAME, index_label=False),
    "no header": csv(FRAME, header=False),
    "no row labels": csv(FRAME, index=False),
    "columns in another order": csv(FRAME.iloc[:, [2, 0, 3, 1]]),
    "R's dots": csv(FRAME.rename(columns={"New York": "New.York"}).iloc[:, ::-1]),
    "lower": csv(FRAME.mask(BELOW.T)),
    "upper": csv(FRAME.mask(BELOW)),
    "lower with NA": csv(FRAME.mask(BELOW.T), na_rep="NA"),
    "lower with crosses": csv(FRAME.mask(BELOW.T), na_rep="x"),
    "lower opposite zeros": csv(FRAME.mask(BELOW.T, 0)),
    "upper opposite zeros": csv(FRAME.mask(BELOW, 0)),
    "ragged lower": "Oslo,0\nRome,120,0\nNew York,355,260,0\nLima,410,375,190,0\n",
    "ragged lower under a title": "Flights\nOslo,0\nRome,120,0\nNew York,355,260,0\nLima,410,375,190,0\n",
    "ragged lower with no corner": "Oslo,Rome,New York,Lima\nOslo,0\nRome,120,0\nNew York,355,260,0\nLima,410,375,190,0\n",
    "upper from the left": ",Oslo,Rome,New York,Lima\nOslo,0,120,355,410\nRome,0,260,375\nNew York,0,190\nLima,0\n",
    "dashes on the diagonal, and a corner": csv(FRAME.mask(EYE), na_rep="-", index_label="Distance (km)"),
    "crosses on the diagonal, and a title": "Road distances\n" + csv(FRAME.mask(EYE), na_rep="X"),
    "totals": csv(pd.concat([FRAME, FRAME.sum().to_frame("Total").T]).assign(Total=lambda f: f.sum(axis=1))),
    "title and footnote": "Table 1\n\n" + csv(FRAME) + "\nSource: an atlas\n",
    "labels at the right": csv(FRAME.reset_index(names="city").iloc[:, ::-1], index=False),
    "a second matrix below": csv(FRAME) + "\nBy train\n" + csv(FRAME * 2),
    "NEXUS": "#NEXUS\nbegin distances;\nmatrix\nOslo 0\nRome 120 0\nNew York 355 260 0\nLima 410 375 190 0\n;\nend;\n",
    "mileage chart": "Miles\n\nOslo\n120,Rome\n355,260,New York\n410,375,190,Lima\n",
    "pairs with a slip and a total": "from,to,km\nOslo,Rome,120\nOslo,New York,355\nOSLO,Lima,410\nRome,New York,260\nRome,Lima,375\nLima,New York,190\nTotal,,1710\n",
    "numbered rows": csv(FRAME.reset_index(names="city")),
    "a column of groups": csv(FRAME.assign(side=["east", "east", "west", "west"])),
    "a column of sizes": csv(FRAME.assign(people=[0.7, 2.8, 8.3, 10.1])),
    "aligned": FRAME.astype(int).to_string(),
    "aligned lower": FRAME.mask(BELOW.T).to_string(na_rep="", float_format="%g"),
    "aligned upper": FRAME.mask(BELOW).to_string(na_rep="", float_format="%g"),
    "wrapped by pandas": FRAME.to_string(line_width=28),
    "single spaces": "Oslo Rome New York Lima\nOslo 0\nRome 120 0\nNew York 355 260 0\nLima 410 375 190 0\n",
    "PHYLIP square": "    4\nOslo      0 120 355 410\nRome      120 0 260 375\nNew York  355 260 0 190\nLima      410 375 190 0\n",
    "PHYLIP wrapped": "4\nOslo      0 120\n 355 410\nRome      120 0\n 260 375\nNew York  355 260\n 0 190\nLima      410 375\n 190 0\n",
    "PHYLIP lower": "4\nOslo\nRome      120.0\nNew York  355.0 260.0\nLima      410.0 375.0\n190.0\n",
    "PHYLIP upper": "4\nOslo      120 355 410\nRome      260 375\nNew York  190\nLima\n",
    "PHYLIP bootstraps": "4\nOslo\nRome 120\nNew York 355 260\nLima 410 375 190\n" * 2,
    "mothur": "4\nOslo\t\nRome\t120\t\nNew York\t355\t260\t\nLima\t410\t375\t190\t\n",
    "pairs with a telling header": "from,to,km\n" + "".join(f"{a},{b},{FRAME.loc[a, b]}\n" for a, b in itertools.combinations(CITIES, 2)),
    "pairs with self pairs": csv(FRAME.stack().rename_axis(["Var1", "Var2"]).reset_index(name="Freq")),
}  # fmt: skip

UNSETTLED = {
    "blank diagonal": csv(FRAME.mask(EYE)),
    "lower": csv(FRAME.where(BELOW)),
    "upper": csv(FRAME.where(BELOW.T)),
    "lower without its empty row and column": csv(FRAME.where(BELOW).iloc[1:, :-1]),
    "upper without its empty row and column": csv(FRAME.where(BELOW.T).iloc[:-1, 1:]),
    "lower without its empty column": csv(FRAME.where(BELOW).iloc[:, :-1]),
    "lower without its empty row": csv(FRAME.where(BELOW).iloc[1:]),
    "lower with no header": "Oslo\nRome,120\nNew York,355,260\nLima,410,375,190\n",
    "lower with no row labels": "Oslo,Rome,New York,Lima\n120\n355,260\n410,375,190\n",
    "upper with no header": csv(FRAME.where(BELOW.T), header=False),
    "spaces with no header": "Oslo\nRome 120\nNew York 355 260\nLima 410 375 190\n",
    "R print": "         Oslo Rome New York\nRome      120              \nNew York  355  260         \nLima      410  375      190\n",
    "R print, wrapped": "         Oslo Rome\nRome      120     \nNew York  355  260\nLima      410  375\n         New York\nRome             \nNew York         \nLima          190\n",
    "pairs": "a,b,value\n" + "".join(f"{a},{b},{FRAME.loc[a, b]}\n" for a, b in itertools.combinations(CITIES, 2)),
    "mothur columns": "".join(f"{a}\t{b}\t{FRAME.loc[a, b]}\n" for a, b in itertools.combinations(CITIES, 2)),
}  # fmt: skip


@pytest.mark.parametrize("layout", SETTLED)
def test_every_layout_gives_the_same_distances(layout):
    data = read_back(SETTLED[layout])
    assert (data.kind, list(data.labels), list(data.frame.columns)) == ("dissimilarity", CITIES, CITIES)
    assert_array_equal(data.frame, MILES)


@pytest.mark.parametrize("layout", UNSETTLED)
def test_without_a_diagonal_the_reader_asks_what_large_means(layout):
    asked = question(UNSETTLED[layout])
    assert all(words in str(asked) for words in ("'Oslo' and 'Rome' (120)", "'Oslo' and 'Lima' (410)"))
    far, near = (read_back(UNSETTLED[layout], **answer.options) for answer in asked.answers[:2])
    assert (far.kind, near.kind, list(far.labels)) == ("dissimilarity", "similarity", CITIES)
    assert_array_equal(far.frame, MILES)
    assert_array_equal(near.frame, FRAME.mask(EYE))


@pytest.mark.parametrize(
    "text",
    [
        csv(FRAME, index=False, header=False),
        csv(pd.DataFrame(MILES, range(1, 5), range(1, 5))),
        csv(pd.DataFrame(MILES, range(1, 5), range(1, 5)), index_label=False),
        csv(pd.DataFrame(MILES, range(1, 5), range(1, 5)), index_label="no"),
        csv(pd.DataFrame(MILES, range(1, 5), ["X1", "X2", "X3", "X4"])),
        csv(pd.DataFrame(MILES, range(1, 5)), header=False),
        "0\n120 0\n355 260 0\n410 375 190 0\n",
        "120\n355 260\n410 375 190\n",
        "120 355 410\n260 375\n190\n",
        "    1   2   3\n2 120        \n3 355 260    \n4 410 375 190\n",
        "     [,1] [,2] [,3] [,4]\n" + "".join(f"[{i + 1},] {a:4g} {b:4g} {c:4g} {d:4g}\n" for i, (a, b, c, d) in enumerate(MILES)),
        "i,j,d\n" + "".join(f"{i + 1},{j + 1},{MILES[i, j]}\n" for i, j in itertools.combinations(range(4), 2)),
        "".join(f"{i + 1} {j + 1} {MILES[i, j]}\n" for i, j in itertools.combinations(range(4), 2)),
        "# a comment\n" + "\n".join(" ".join(f"{value:.18e}" for value in row) for row in MILES),
    ],
)  # fmt: skip
def test_numbered_and_unlabelled_objects(text):
    data = read_back(text, kind="dissimilarity")
    assert list(data.labels) == ["1", "2", "3", "4"]
    assert_array_equal(data.frame, MILES)
    try:
        assert read_back(text).kind == "dissimilarity"
    except InputError as asked:
        assert "far or near" in str(asked)


def test_other_columns_annotate_the_objects():
    assert list(read_back(SETTLED["a column of groups"]).joined["side"]) == ["east", "east", "west", "west"]


def test_columns_with_other_labels_go_by_position_with_a_note():
    data = read_back(csv(FRAME.set_axis(["OSL", "FCO", "JFK", "LIM"], axis=1)))
    assert_array_equal(data.frame, MILES)
    assert noted(data, "position")


def test_mirror_cells_that_differ_a_little_are_averaged():
    rounded, measured = read_back(changed(0, 1, 120.00001)), read_back(changed(0, 1, 122))
    assert (rounded.notes, measured.frame.iloc[1, 0], measured.frame.iloc[0, 1]) == ((), 121, 121)
    assert noted(measured, "averaged", "Oslo", "Rome")


def test_mirror_cells_that_differ_much_are_named():
    text = changed(0, 3, 11835.72, FRAME.replace(410, 1835.72))
    asked = question(text)
    assert all(word in str(asked) for word in ("Oslo", "Lima", "11835.72", " 1835.72", "which triangle"))
    values = [read_back(text, **answer.options).frame.loc["Lima", "Oslo"] for answer in asked.answers[:3]]
    assert_allclose(values, [1835.72, 11835.72, 6835.72])


def test_zero_is_a_value_and_blank_is_not():
    frame = FRAME.replace({120: 0, 190: np.nan})
    data = read_back(csv(frame))
    assert_array_equal(data.frame, frame)
    assert "1 of 6 pairs missing" in data.source.summary
    assert_array_equal(read_back(changed(0, 1, "")).frame, MILES)
    assert "'Oslo' to 'Rome' is 0" in str(question(changed(0, 1, 0)))


def test_a_mistyped_or_negative_distance_is_named():
    assert "C2 ('12O')" in str(question(changed(0, 1, "12O")))
    assert_array_equal(read_back(changed(0, 1, "12O"), bad_cells="gap").frame, MILES)
    assert "'Oslo' to 'Rome' is -9" in str(question(csv(FRAME.replace(120, -9))))


@pytest.mark.parametrize(
    "values",
    [
        [[1, 0.8, -0.2], [0.8, 1, 0.1], [-0.2, 0.1, 1]],
        [[1, 5, 2], [5, 100, 20], [2, 20, 9]],
        [[9, 2, 4], [2, 9, 7], [4, 7, 9]],
    ],
)
def test_the_largest_values_on_the_diagonal_are_similarities(values):
    data = read_back(csv(pd.DataFrame(values, list("abc"), list("abc"))))
    assert (data.kind, data.frame.to_numpy().tolist()) == ("similarity", values)


def test_a_confusion_matrix_is_averaged():
    data = read_back("true\\said,b,d,p\nb,80,15,5\nd,9,90,1\np,20,10,70\n")
    assert (data.kind, data.frame.loc["b", "d"], data.frame.loc["p", "p"]) == ("similarity", 12, 70)
    assert noted(data, "averaged")


def test_a_zero_diagonal_under_a_title_of_similarities_is_a_question():
    text = "Co-occurrence counts\n" + csv(FRAME)
    assert "far or near" in str(question(text))
    assert_array_equal(read_back(text, kind="similarity").frame, FRAME.mask(EYE))


def test_correlations_from_a_journal_and_from_spss():
    journal = "Variable,M,SD,1,2,3\n1. Age,41.2,9.1,—,,\n2. Pay,3.3,1.2,.45**,—,\n3. Joy,5.1,0.8,−.12,.30*,—\n"
    spss = "Correlations\n,,age,pay,joy\n" + "".join(
        f"{name},Pearson Correlation,{row}\n,Sig. (2-tailed),.01,.02,.03\n,N,50,50,50\n"
        for name, row in (("age", "1,.45**,-.12"), ("pay", ".45**,1,.30*"), ("joy", "-.12,.30*,1"))
    )
    for data in (read_back(journal, kind="similarity"), read_back(spss + "**. Correlation is significant.\n")):
        assert (data.kind, data.frame.shape) == ("similarity", (3, 3))
        assert data.frame.to_numpy()[np.triu_indices(3, 1)].tolist() == [0.45, -0.12, 0.3]


def test_a_square_table_is_a_matrix_only_on_evidence():
    assert read_back("firm,x,y,z\na,1,20,3\nb,4,5,60\nc,70,8,9\n").kind == "table"
    assert read_back("0,1,0,0\n0,0,1,1\n1,0,0,0\n1,1,0,1\n").kind == "table"
    assert read_back(csv(FRAME), kind="table").variables == CITIES


def test_survey_ratings_are_averaged_for_each_pair():
    data = read_back(
        "respondent,item,item,similarity\n1,tea,cola,2\n1,tea,milk,5\n2,cola,tea,4\n2,milk,tea,6\n3,tea,cola,6\n3,milk,cola,1\n3,milk,soda,3\n"
    )
    assert (data.kind, data.frame.loc["cola", "tea"], data.frame.loc["tea", "milk"]) == ("similarity", 4, 5.5)
    assert np.isnan(data.frame.loc["tea", "soda"])
    assert noted(data, "4 of 6 pairs", "1 to 3")


def test_a_pair_list_with_several_values_asks_which():
    text = "origin,destination,km,fare\na,b,10,3.5\na,c,25,4\nb,c,20,9\n"
    asked = question(text)
    assert "several columns" in str(asked)
    assert read_back(text, **asked.answers[0].options).frame.loc["c", "a"] == 25


def test_two_columns_of_like_categories_make_no_pair_list():
    text = "name,born,lives,age\nAnn,Oslo,Rome,30\nBo,Rome,Lima,41\nCy,Lima,Oslo,25\nDi,Oslo,Oslo,52\n"
    assert read_back(text).kind == "table"
    assert read_back("q1,q2,cost\nlow,low,30\nmid,low,41\nhigh,high,25\nlow,low,52\nlow,high,33\n").kind == "table"


def test_numbered_objects_with_a_blank_diagonal():
    ids = [434, 17, 590, 52]
    data = read_back(csv(pd.DataFrame(MILES, ids, ids).mask(EYE)), kind="dissimilarity")
    assert list(data.labels) == ["434", "17", "590", "52"]
    assert_array_equal(data.frame, MILES)
