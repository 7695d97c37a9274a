"""Tables as people save them."""
# Each case is a whole file on one line.
# ruff: noqa: E501

import io

import numpy as np
import pandas as pd
import pytest
from reading_help import noted, question, read_back

from mds_core.errors import InputError
from mds_core.reading import peek, read, read_annotations

ROWS = "Ash,12.5,340\nBirch,7,215\nRed oak,30.25,180\nElm,4.5,905\n"
CLEAN = "tree,height,age\n" + ROWS
LABELS, VALUES = ["Ash", "Birch", "Red oak", "Elm"], [[12.5, 340], [7, 215], [30.25, 180], [4.5, 905]]

TWINS = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "pipes": CLEAN.replace(",", "|"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "spaces before quotes": "".join('"' + line.replace(",", '", "') + '"\n' for line in CLEAN.splitlines()),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "trailing commas under the header only": "tree,height,age\n" + ROWS.replace("\n", ",\n"),
    "offset": "\n,,,\n" + "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "empty rows and bare delimiters": CLEAN.replace("\nRed", "\n,,\n  \nRed") + ",,\n,,\n\n",
    "title": "Trees of the park, 2024\n\n" + CLEAN,
    "padded title": "Trees of the park,,\nMeasured in May,,\n" + CLEAN,
    "metadata": "Exported by,Survey 3\nYear,2024\nDate,2024-05-01\n\n" + CLEAN,
    "metadata with no gap": "Site,North\nPlots,4\n" + CLEAN,
    "comments": "# made by a script, v2; do not edit\n" + CLEAN.replace("\nElm", "\n# felled\nElm"),
    "footnotes": CLEAN + "\nSource: the park office\n* estimated\n",
    "footnote with no gap": CLEAN + "Source: the park office, 2024\n",
    "World Bank footer": CLEAN + ",,\nData from database: Indicators,,\nLast Updated: 01/01/2024,,\n",
    "count below": CLEAN + "\n(4 rows)\n",
    "units": "tree,height,age\n,m,years\n" + ROWS,
    "units in brackets": "tree,height,age\n(name),(m),(years)\n" + ROWS,
    "units with a label": "tree,height,age\nUnit,m,\n" + ROWS,
    "dashes for units": "tree,height,age\n,-,-\n" + ROWS,
    "a tibble": "# A tibble: 4 × 3\n  tree    height   age\n  <chr>    <dbl> <dbl>\n  Ash       12.5   340\n  Birch      7     215\n  Red oak   30.25  180\n  Elm        4.5   905\n",
    "tabs that align": "tree\t\theight\tage\nAsh\t\t12.5\t340\nBirch\t\t7\t215\nRed oak\t30.25\t180\nElm\t\t4.5\t905\n",
    "group names": ",Size,Time\ntree,height,age\n" + ROWS,
    "merged group name": ",Measurements,\ntree,height,age\n" + ROWS,
    "repeated header": CLEAN.replace("\nRed", "\ntree,height,age\nRed"),
    "total row": CLEAN + "Total,54.25,1640\n",
    "unlabelled total row": CLEAN + ",54.25,1640\n",
    "total row first": "tree,height,age\nAll trees total,54.25,1640\n" + ROWS,
    "total and mean rows": CLEAN + "\nSum,54.25,1640\nAverage,13.56,410\n",
    "subtotals": CLEAN.replace("\nRed", "\nSubtotal,19.5,555\nRed") + "Subtotal,34.75,1085\nGrand total,54.25,1640\n",
    "total column": "tree,height,age,Total\nAsh,12.5,340,352.5\nBirch,7,215,222\nRed oak,30.25,180,210.25\nElm,4.5,905,909.5",
    "second table": CLEAN + "\nShrubs\nshrub,width,count\nBox,1,2\nYew,3,4\n",
    "jotting at the side": "tree,height,age,,\n" + ROWS.replace("215", "215,,check this"),
    "columns reversed": "".join(",".join(line.split(",")[::-1]) + "\n" for line in CLEAN.splitlines()),
    "R write.table": '"height" "age"\n"Ash" 12.5 340\n"Birch" 7 215\n"Red oak" 30.25 180\n"Elm" 4.5 905\n',
    "R print": "        height age\nAsh      12.50 340\nBirch     7.00 215\nRed oak  30.25 180\nElm       4.50 905\n",
    "R print with its prompt": "> trees\n        height age\nAsh      12.50 340\nBirch     7.00 215\nRed oak  30.25 180\nElm       4.50 905\n> \n",
    "single spaces": CLEAN.replace(",", " "),
    "spaces, a title and a note": "Table 2: trees of the park\n\n" + CLEAN.replace(",", "   ") + "\nSource: survey of 2024, park office\n",
    "spaces and decimal commas": CLEAN.replace(",", "  ").replace(".", ","),
    "a header after a hash": "# Constructed by hand\n#tree\theight\tage\n" + ROWS.replace(",", "\t"),
    "QIIME 2 types": "id\theight\tage\n#q2:types\tnumeric\tnumeric\n" + ROWS.replace(",", "\t"),
    "Markdown": "| tree | height | age |\n|:---|---:|---|\n" + "".join(f"| {line.replace(',', ' | ')} |\n" for line in ROWS.splitlines()),
    "code fence": f"```csv\n{CLEAN}```\n",
    "no-break spaces": CLEAN.replace(" ", "\xa0").replace(",7,", ",\xa07\xa0,"),
    "pandas with two header rows": ",size,time\n,height,age\ntree,,\n" + ROWS,
}  # fmt: skip


@pytest.mark.parametrize("kind", TWINS)
def test_a_messy_file_reads_as_its_clean_twin(kind):
    data = read_back(TWINS[kind])
    assert data.kind == "table"
    assert list(data.labels) == LABELS
    assert data.frame[["height", "age"]].to_numpy().tolist() == VALUES
    assert data.frame.shape == (4, 2)
    assert sorted(data.numeric_variables) == ["age", "height"]


def test_the_summary_says_what_was_understood():
    data = read(("Trees\n\n" + CLEAN.replace("215", "")).encode(), name="trees.csv")
    assert data.source.summary == "4 objects, 2 numeric variables, labels from 'tree'; 1 gap; 1 title row skipped."
    assert (data.source.name, data.source.headers, data.labels.name) == ("trees.csv", ("tree", "height", "age"), "tree")
    assert (data.source.options.header_row, data.source.options.label_column) == (3, "tree")
    assert data.labels.dtype == "str"
    assert data.notes == ()


def test_a_table_without_a_header_keeps_its_first_row():
    assert read_back(ROWS).frame.to_numpy().tolist() == VALUES
    bare = read_back("0,0\n3,0\n0,4\n3,4\n")
    assert list(bare.labels) == ["1", "2", "3", "4"]
    assert bare.frame.to_numpy().tolist() == [[0, 0], [3, 0], [0, 4], [3, 4]]


@pytest.mark.parametrize(
    "header",
    ["country,2019,2020,2021", ",0,1,2", "sample,400,450,500", "land,1999,1995,1990", "land,area,2019,2020", ",7,3,5"],
)
def test_numbers_can_be_headers(header):
    data = read_back(f"{header}\nFiji,5.5,3,8\nPeru,2,9.5,4\nChad,7,1,6\nMali,3,4,1\n")
    assert list(data.frame.columns) == header.split(",")[1:]
    assert list(data.labels) == ["Fiji", "Peru", "Chad", "Mali"]


def test_repeated_headers_take_the_name_of_their_group():
    data = read_back(",2019,,2020,\ntree,mean,sd,mean,sd\nAsh,1,2,3,4\nElm,5,6,7,9\nOak,2,2,1,1\n")
    assert list(data.frame.columns) == ["2019 mean", "2019 sd", "2020 mean", "2020 sd"]


@pytest.mark.parametrize("mark", ["NA", "-", ".", ":", "..", "#N/A", "#DIV/0!", "n/a", "NaN", "–", "NULL", "?"])
def test_a_mark_is_a_gap_among_numbers_but_stays_in_text(mark):
    data = read_back(f"code,region,x,y\n{mark},{mark},{mark},1\nb,EU,2.5,5\nc,EU,3,4\nd,{mark},9,7\n")
    assert data.labels[0] == mark
    assert list(data.frame["region"]) == [mark, "EU", "EU", mark]
    np.testing.assert_array_equal(data.frame["x"], [np.nan, 2.5, 3, 9])


def test_labels_stay_as_typed():
    labels = ["001", "1e5", "NA", "<b>x</b>", "=1+1", "#7", "TRUE", "$x^2$"]
    data = read_back("name,x,y\n" + "".join(f"{label},{i}.5,{i * i}\n" for i, label in enumerate(labels)))
    assert list(data.labels) == labels


def test_repeated_and_blank_labels_are_made_unique():
    data = read_back("name,x,x\na,1.5,2\nb,3,5\na,4,4\n,7,1\nc,2,2\n")
    assert list(data.labels) == ["a", "b", "a (2)", "(row 4)", "c"]
    assert list(data.frame.columns) == ["x", "x (2)"]
    assert noted(data, "Repeated labels", "'a'")


@pytest.mark.parametrize("slip", ["2l5", "about 215", "21 5", "inf", "215?", "2..15", "1e999"])
def test_a_mistyped_cell_is_named(slip):
    text = CLEAN.replace("215", slip)
    asked = question(text)
    assert all(word in str(asked) for word in ("C3", slip, "age"))
    as_gap, as_text = (read_back(text, **answer.options) for answer in asked.answers)
    np.testing.assert_array_equal(as_gap.frame["age"], [340, np.nan, 180, 905])
    assert list(as_text.frame["age"]) == ["340", slip, "180", "905"]
    assert noted(as_gap, "C3") and noted(as_text, "C3")


@pytest.mark.parametrize("text", [CLEAN, ROWS, "tree,height\nAsh,12.5\nElm,3\nOak,4\n", "x,y\n12.5,1\n3,4\n5,7\n"])
@pytest.mark.parametrize("slip", ["l2.5", "12.S", "about 12", "inf"])
def test_a_slip_in_the_first_row_does_not_make_it_a_header(text, slip):
    assert slip in str(question(text.replace("12.5", slip)))


@pytest.mark.parametrize("header", ["id", "plot", "account no", "", "Customer_ID", "Unnamed: 0"])
def test_whole_numbers_under_an_id_like_header_are_labels(header):
    data = read_back(f"{header},x,y\n907,1.5,2\n13,3,5\n4410,4,4\n52,7,1\n")
    assert list(data.labels) == ["907", "13", "4410", "52"]
    assert data.variables == ["x", "y"]
    assert noted(data, "labels")


def test_nearly_consecutive_numbers_are_no_variable_in_any_order_or_place():
    serials = [1007, 1002, 1001, 1009, 1004, 1003, 1010, 1006, 1005]
    data = read_back("name,x,ticket,y\n" + "".join(f"n{s % 97},{s % 7}.5,{s},{s % 3}\n" for s in serials))
    assert (data.variables, data.role("ticket")) == (["x", "y"], "annotation")
    assert noted(data, "ticket")


@pytest.mark.parametrize(("header", "values"), [("age", range(20, 30)), ("paid", range(100, 400, 30))])
def test_a_table_sorted_by_a_variable_keeps_it(header, values):
    assert read_back(f"{header},y\n" + "".join(f"{v},{v % 7}.5\n" for v in values)).variables == [header, "y"]


def test_rankings_are_variables():
    ranks = np.random.default_rng(0).permuted(np.tile(np.arange(1, 11), (4, 1)), axis=1).T
    frame = pd.DataFrame(ranks, index=list("abcdefghij"), columns=["Ann", "Bo", "Cy", "Di"])
    assert read_back(frame.to_csv()).variables == ["Ann", "Bo", "Cy", "Di"]


def test_names_beat_row_numbers_as_labels():
    data = read_back(pd.read_csv(io.StringIO(CLEAN)).to_csv())
    assert (list(data.labels), data.variables) == (LABELS, ["height", "age"])


def test_a_total_takes_both_signs():
    firms = read_back("firm,x,y\nShell,1,2\nBP,3,5\nEni,2,2\nTotal,5,4\n")
    rect = read_back("point,x,y\na,0,0\nb,3,0\nc,0,4\nd,3,4\n")
    assert (firms.labels[-1], rect.labels[-1]) == ("Total", "d")
    assert read_back("firm,x,y,total\na,1,2,9\nb,3,5,1\nc,2,2,7\nd,1,1,1\n").variables == ["x", "y", "total"]
    assert noted(read_back(TWINS["total row"]), "Total")


def test_a_total_under_numeric_ids():
    data = read_back("id,x,y\n11,1,2\n25,3,5\n37,2,2.5\nTotal,6,9.5\n")
    assert (list(data.labels), data.variables) == (["11", "25", "37"], ["x", "y"])


def test_samples_in_columns_are_transposed():
    text = "#OTU ID\tS1\tS2\ttaxonomy\notu1\t5\t0\tk__A; p__B\notu2\t1\t7\tk__A; p__C\notu3\t2\t3\tk__A; p__D\n"
    data = read_back(text, transpose=True)
    assert data.frame.to_dict("index") == {
        "S1": {"otu1": 5, "otu2": 1, "otu3": 2},
        "S2": {"otu1": 0, "otu2": 7, "otu3": 3},
    }
    assert "columns" in data.source.summary and noted(data, "taxonomy")


def test_a_row_of_groups_becomes_a_column_when_transposed():
    data = read_back(",a,b,c\ngroup,wet,dry,wet\nx,1.5,2,3\ny,4,7,6\n", transpose=True)
    assert data.frame.to_dict("list") == {"group": ["wet", "dry", "wet"], "x": [1.5, 2, 3], "y": [4, 7, 6]}


def test_text_that_identifies_and_dates_are_annotations():
    rows = [
        f"p{i},p{i}@example.org,2024-01-{i + 10},0{i + 1}/02/2024,{'ab'[i % 2]},{i * i}.5,{i > 2},0{i}10"
        for i in range(6)
    ]
    data = read_back("\n".join(["name,email,joined,paid,group,x,member,zip", *rows]))
    assert data.variables == ["group", "x", "member"]
    assert data.frame["joined"].iloc[1] == pd.Timestamp("2024-01-11")
    assert (data.frame["paid"].iloc[0], data.frame["zip"].iloc[0]) == ("01/02/2024", "0010")
    assert list(data.frame["member"]) == [0, 0, 0, 1, 1, 1]


def test_a_table_of_categories_alone_is_valid():
    data = read_back("colour,size,shape\nred,big,round\nred,small,flat\nblue,big,flat\nblue,big,round\nred,big,flat\n")
    assert (data.variables, data.numeric_variables, len(data.frame)) == (["colour", "size", "shape"], [], 5)


def test_spellings_of_a_category_are_merged_but_codes_are_not():
    data = read_back("n,sector,gene,x\na,retail,Aa,1.5\nb,Retail,AA,2\nc,retail,aa,5\nd,tech,AA,3\n")
    assert list(data.frame["sector"]) == ["retail", "retail", "retail", "tech"]
    assert list(data.frame["gene"]) == ["Aa", "AA", "aa", "AA"]
    assert noted(data, "'Retail' as 'retail'")


def test_a_unit_is_taken_off_only_if_the_whole_column_has_it():
    data = read_back("n,mass,size,x\na,12 kg,5 m,1\nb,7.5 kg,40 oz,5\nc,,2 m,2\nd,30 kg,2 m,2\n")
    np.testing.assert_array_equal(data.frame["mass"], [12, 7.5, np.nan, 30])
    assert data.numeric_variables == ["mass", "x"]
    assert noted(data, "'kg'") and noted(data, "'size'", "text")


def test_eurostat_flags_and_gaps():
    data = read_back("unit,geo\\time\t2005 \t2006 \nPC,AT\t125 b\t126 p\nPC,AL\t: \t23 ep\nPC,BE\t120 \t: c\n")
    assert list(data.labels) == ["PC,AT", "PC,AL", "PC,BE"]
    np.testing.assert_array_equal(data.frame, [[125, 126], [np.nan, 23], [120, np.nan]])


def test_world_bank_preamble_and_empty_years():
    data = read_back(
        '\ufeff"Data Source","Indicators",\n\n"Last Updated Date","2018-01-25",\n\n'
        '"Country Name","Country Code","Indicator Name","1960","1961","1962",\n'
        '"Fiji","FJI","Births, total","6.461","6.3","",\n"Nauru","NRU","Births, total","","","",\n'
        '"Namibia","NAM","Births, total","6.149","6.17","",\n"Tuvalu","TUV","Births, total","","","",\n'
    )
    assert list(data.labels) == ["Fiji", "Nauru", "Namibia", "Tuvalu"]
    assert (data.numeric_variables, data.frame.loc["Fiji", "1960"]) == (["1960", "1961"], 6.461)


def test_mothur_shared_file():
    data = read_back("label\tGroup\tnumOtus\tOtu1\tOtu2\n0.03\tF1\t2\t5\t0\n0.03\tF2\t2\t1\t9\n0.03\tF3\t2\t4\t4\n")
    assert (list(data.labels), data.variables) == (["F1", "F2", "F3"], ["Otu1", "Otu2"])


def test_blanks_in_aligned_text_stay_in_their_columns():
    data = read_back(
        "name    x     y     z\na     1.5     2    30\nb           4.5    10\nc       7          20\nd       1     1     5\n"
    )
    np.testing.assert_array_equal(data.frame, [[1.5, 2, 30], [np.nan, 4.5, 10], [7, np.nan, 20], [1, 1, 5]])


def test_r_prints_a_wide_table_in_blocks():
    data = read_back(
        "          x   y\nRed oak 1.5   2\nElm       3  40\nAsh       5   6\n         z\nRed oak  7\nElm      8\nAsh     NA\n",
        kind="table",
    )
    assert (list(data.labels), list(data.frame.columns)) == (["Red oak", "Elm", "Ash"], ["x", "y", "z"])
    np.testing.assert_array_equal(data.frame, [[1.5, 2, 7], [3, 40, 8], [5, 6, np.nan]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (" \n,,\n", "empty"),
        ("tree,height,age\n", "no rows"),
        ("tree,height,age\nAsh,1,2\n", "one row"),
        ("Dear all,\nthe meeting has moved to Tuesday, as the room is taken.\nPlease bring your own notes along.\n", "no numbers"),
        ("name\nAnn\nBo\nCy\nDi\nEd\n", "no numbers"),
        ("name,email\n" + "".join(f"p{i},p{i}@example.org\n" for i in range(6)), "no numbers"),
        ('{"a": [1, 2], "b": [3, 4]}', "JSON"),
        ("<html><table><tr><td>1</td></tr></table></html>", "HTML"),
        (CLEAN.replace("Red oak", "Oak, red"), "Row 4"),
        (CLEAN.replace(".", ","), "Row 2"),
        (CLEAN.replace("Birch", '"Birch'), "quotation mark"),
        ("name x y z\na 1 2 3\nb 4 5\nc 7 8 9\nd 1 1 2\n", "Line 3"),
    ],
)  # fmt: skip
def test_a_refusal_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text.encode())


def test_every_guess_can_be_overridden():
    assert list(read_back(CLEAN, label_column="age").labels) == ["340", "215", "180", "905"]
    assert list(read_back(CLEAN, label_column=2).labels) == ["12.5", "7", "30.25", "4.5"]
    assert list(read_back(CLEAN, label_column=0).labels) == ["1", "2", "3", "4"]
    assert list(read_back(CLEAN, header_row=2).frame.columns) == ["12.5", "340"]
    assert len(read_back(CLEAN, header_row=0, bad_cells="gap").frame) == 5
    assert read_back(CLEAN.replace(",", ":"), delimiter=":").frame.to_numpy().tolist() == VALUES
    assert list(read_back(TWINS["second table"], header_row=8).labels) == ["Box", "Yew"]


@pytest.mark.parametrize(
    "options",
    [{"colour": 1}, {"kind": "matrix"}, {"header_row": -1}, {"header_row": 99}, {"label_column": "x"}, {"sheet": "a"},
     {"delimiter": "ab"}, {"encoding": "klingon"}, {"encoding": "hex"}, {"transpose": "yes"}, {"kind": "similarity"}],
)  # fmt: skip
def test_a_bad_override_is_refused(options):
    with pytest.raises(InputError):
        read(CLEAN.encode(), **options)


def test_peek_shows_the_raw_cells():
    cells = peek(("Trees\n\n" + CLEAN.replace("215", "2l5") * 20).encode()).cells
    assert cells.shape == (30, 3)
    assert (cells.loc[1, "A"], cells.loc[1, "B"], cells.loc[5, "C"]) == ("Trees", "", "2l5")


def test_annotations_join_by_label():
    data = read_back("plot,x,y\n7,1.5,2\n30,3,5\n12,4,4\n")
    groups = read_annotations(io.StringIO("where,soil\n12,clay\n7,NA\n99,sand\n"))
    joined = data.with_annotations(groups)
    assert joined.joined["soil"].fillna("").tolist() == ["NA", "", "clay"]
    assert noted(joined, "'30'") and noted(joined, "'99'")
    assert read_annotations(b"name,group\nAsh,a\nElm,b\n")["group"].to_dict() == {"Ash": "a", "Elm": "b"}


def test_labels_with_numbers_in_aligned_text():
    printed = "                 mpg cyl\nMazda RX4       21.0   6\nDatsun 710      22.8   4\nHornet 4 Drive  21.4   6\nValiant         18.1   6\n"
    assert list(read_back(printed).labels) == ["Mazda RX4", "Datsun 710", "Hornet 4 Drive", "Valiant"]
    typed = read_back("firm x y\nFirm 1 10 320\nFirm 2 1.5 80\nFirm 3 2 120\n")
    assert typed.frame["x"].to_dict() == {"Firm 1": 10, "Firm 2": 1.5, "Firm 3": 2}


def test_a_printed_header_may_hold_spaces():
    frame = pd.DataFrame({"sales": [46503.5, 8558.5, 137.5], "staff": [1099, 3312, 15], "net margin": [-0.9, 0.5, 0.1]})
    data = read_back(frame.set_axis(["Oslo", "New York", "Lima"]).to_string().replace("  net", " net"))
    assert data.frame.reset_index(drop=True).equals(frame.astype(float))


@pytest.mark.parametrize("mark", ";|")
def test_a_comma_in_every_label_is_no_delimiter(mark):
    data = read_back("Smith, J;30.5;5\nJones, A;12.5;13\nWu, L;7;2\n".replace(";", mark))
    assert list(data.labels) == ["Smith, J", "Jones, A", "Wu, L"]


def test_columns_numbered_by_pandas():
    frame = pd.DataFrame([[5.5, 6.1, 7.2], [8.1, 1.5, 2], [4.3, 4, 4.4], [1.1, 2.5, 3]])
    for index in (True, False):
        np.testing.assert_array_equal(read_back(frame.to_csv(index=index)).frame, frame)


def test_ticks_are_presences():
    data = read_back("site,a,b,c\ns1,x,,x\ns2,,x,\ns3,x,x,\ns4,,,x\n")
    assert data.frame.to_numpy().tolist() == [[1, 0, 1], [0, 1, 0], [1, 1, 0], [0, 0, 1]]


def test_dates_saved_as_numbers_are_no_variable():
    data = read_back(
        "firm,founded,date,flowering date\na,43833,20240131,120\nb,43606,20230215,95\nc,40001,20220101,131\n"
    )
    assert data.variables == ["flowering date"]


def test_ids_that_a_program_has_dressed_are_plain_labels():
    assert list(read_back("id,x,y\n1001.0,1.5,2\n1017.0,3,5\n2040.0,4,4\n").labels) == ["1001", "1017", "2040"]


def test_what_cannot_be_settled_is_noted():
    assert noted(read_back(CLEAN.replace("215", "-999")), "'age'", "-999")
    assert noted(read_back(CLEAN.replace(",215", "")), "row 3")
    assert noted(read_back("n,x,y\na,$1.5M,2\nb,$300K,4\nc,$2B,1\n"), "'x'", "text")


def test_a_person_named_max_stays():
    assert len(read_back("n,x,y\nAnn,1,2\nBob,3,1\nCy,2,4\nMax,3,9\n").frame) == 4


def test_a_merged_cell_over_some_headers():
    data = read_back("Name,Size,,Age\n,h,w,\na,1.5,2,4\nb,3,4,5\nc,5,9,1\n")
    assert (data.labels.name, data.variables) == ("Name", ["h", "w", "Age"])


def test_a_few_small_measurements_may_be_consecutive():
    assert read_back("n,x,y\na,1,10\nb,2,14\nc,3,11\nd,4,19\ne,5,2\n").variables == ["x", "y"]


def test_a_sparse_square_table_is_no_matrix():
    rng = np.random.default_rng(0)
    for _ in range(10):
        counts = np.where(rng.random((8, 8)) < 0.15, rng.integers(1, 9, (8, 8)), np.nan)
        frame = pd.DataFrame(counts).add_prefix("species ").rename(index="site {}".format)
        np.testing.assert_array_equal(read_back(frame.to_csv(), blanks="gap").frame, counts)
