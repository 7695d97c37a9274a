"""What leaves as files and text."""

import io
import json
import re
from itertools import combinations

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from shapes import TRICKY, tricky_table

import mds_core as mds

PENGUINS = str(mds.samples.path("penguins"))


def read_coordinates(content):
    return pd.read_csv(io.BytesIO(content), index_col=0, keep_default_na=False)


def test_csv_guards_formulas_but_not_negative_numbers():
    result = mds.analyze(tricky_table())
    table = read_coordinates(mds.export.coordinates(result))
    assert_array_equal(table, result.points)
    assert list(table.index) == ["'" * (label[0] in "=+@") + label for label in TRICKY]
    assert mds.export.csv(pd.DataFrame({"-x": [-1.5, 2]}, ["-3", "-A1"])).split() == [
        b'"label","\'-x"',
        b'"-3",-1.5',
        b'"\'-A1",2',
    ]


def test_the_workbook_has_numbers_and_text_but_no_formula_or_link():
    result = mds.analyze(tricky_table())
    book = openpyxl.load_workbook(io.BytesIO(mds.export.workbook(result)))
    assert book.sheetnames == [
        "Coordinates",
        "Map",
        "Eigenvalues",
        "Fit",
        "Distances",
        "B",
        "Settings",
        "Notes",
        "Map data",
    ]
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]
    rows = list(book["B"].values)
    assert [label.strip() for label in rows[0][1:]] == TRICKY
    assert_allclose([row[1:] for row in rows[1:]], result.b_matrix)


def test_the_workbook_says_what_it_leaves_out(monkeypatch):
    monkeypatch.setattr("mds_core.export.xlsx.SHEET_ROWS", 200)
    monkeypatch.setattr("mds_core.export.xlsx.MOST_MATRIX_OBJECTS", 100)
    sheets = pd.read_excel(io.BytesIO(mds.export.workbook(mds.analyze(PENGUINS))), sheet_name=None, engine="openpyxl")
    assert (len(sheets["Coordinates"]), len(sheets["Coordinates 2"]), "B" in sheets) == (200, 142, False)
    assert "left out" in sheets["Notes"].iloc[0, 0]


def test_the_methods_paragraph_states_what_was_done():
    result = mds.analyze(PENGUINS, metric="manhattan", standardize="robust", method="interval", starts=2, seed=7)
    paragraph = mds.export.methods(result)
    for words in ("342 objects", "interquartile", "Manhattan", "4 variables", "(interval)", "seed 7", "of 2 starts"):
        assert words in paragraph
    assert f"{result.stress1:.3f}" in paragraph


def test_the_methods_paragraph_reports_the_test_of_the_groups_that_colour_the_map():
    result = mds.analyze(PENGUINS)
    test = mds.permanova(result, "island")
    paragraph = mds.export.methods(result, mds.View(color="island"))
    assert f"pseudo-F(2, 339) = {test.f:.2f}, R² = {test.r2:.2f}" in paragraph
    assert f"F(2, 339) = {test.dispersion_f:.2f}" in paragraph
    assert "PERMANOVA" not in mds.export.methods(result, mds.View(color=result.space.table.columns[0]))


def test_the_methods_paragraph_tells_of_pooled_ratings_and_missing_pairs():
    rng = np.random.default_rng(0)
    asked = [pair for pair in combinations("ABCDEF", 2) if pair != ("B", "E")]
    lines = [f"{rater},{first},{second},{rng.integers(1, 8)}" for rater in range(12) for first, second in asked]
    result = mds.analyze(mds.read("\n".join(["respondent,brand 1,brand 2,similarity", *lines]).encode()))
    for text in (mds.export.methods(result), mds.export.report(result).decode()):
        assert "similarities between 6 objects" in text
        assert "each the mean of 12 values" in text
        assert "Of the 15 pairs, 1 was missing" in text


@pytest.mark.parametrize("dimensions", [2, 3, 4])
def test_the_report_has_a_3d_map_if_the_fit_has_a_third_axis(dimensions):
    result = mds.analyze(np.random.default_rng(0).normal(size=(12, 5)), dimensions=dimensions)
    figures = re.findall(r'<script type="application/json">(.*?)</script>', mds.export.report(result).decode())
    in_3d = [figure for figure in figures if "scene" in json.loads(figure).get("layout", {})]
    assert bool(in_3d) == (dimensions >= 3)


def test_the_report_keeps_the_notes_that_qualify_the_map():
    table = pd.DataFrame({"revenue": [1000, 5000, 2000, 9000, 10], "staff": [3, 9, 4, 2, 1]}, list("abcde"))
    report = mds.export.report(mds.analyze(mds.read(table).excluding(["e"]), standardize="none")).decode()
    assert "of the variance" in report
    assert "A further 1 object was left out" in report


def words_of(report):
    return re.sub("<script.*?</script>", "", report.decode().rpartition("<body>")[2], flags=re.DOTALL)


def test_the_report_leads_with_the_title_the_map_and_the_segments_and_folds_the_rest():
    view = mds.View(title="Birds <b>& bills</b>", clusters=3)
    in_view, _, folded = words_of(mds.export.report(mds.analyze(PENGUINS), view)).partition("<details>")
    assert re.findall(r'<h1>.*?</h1>|class="map"|<h2>.*?</h2>', in_view) == [
        "<h1>Birds &lt;b&gt;&amp; bills&lt;/b&gt;</h1>",
        'class="map"',
        "<h2>Segments</h2>",
    ]
    assert "Stress-1" in folded
    assert "Stress-1" not in in_view


def test_the_report_uses_words_and_no_exponents():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(9, 3)), [f"n_{n}" for n in range(9)])
    for result in (mds.analyze(table), mds.analyze(table * 1e-7, standardize="none", metric="manhattan")):
        words = words_of(mds.export.report(result, mds.View(selection=["n_1", "n_2"])))
        assert not re.search(r"zscore|manhattan|>second<|\de[-+]\d|>nan<|N 1", words)


def test_columns_that_are_asked_for_are_in_the_report_s_hover_and_in_a_table():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 20))).add_prefix("item ")
    result = mds.analyze(
        frame.assign(owner=[f"Owner {name}" for name in "UVWXYZ"]).set_axis(list("abcdef")).rename_axis("id")
    )
    report = mds.export.report(result, also=["owner"])
    assert b"Owner Z" in report.partition(b"<details>")[0]
    assert "<td>Owner Z</td>" in words_of(report)
    assert b"Owner Z" not in mds.export.report(result)
