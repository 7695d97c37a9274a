"""A matrix is never read the wrong way round, and every question about one has a right answer."""

import itertools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from reading_help import CITIES, MILES, question, read_back

import mds_core as mds
from mds_core.data.reading_facts import MatrixSymmetrized, NegativesReplaced
from mds_core.errors import InputError

FRAME = pd.DataFrame(MILES, CITIES, CITIES)
TRIANGLE = "\tCola\tFizz\tTonic\nFizz\t9\nTonic\t4\t5\nCider\t3\t2\t6\n"
NETWORK = pd.DataFrame([[0, 9, 0, 0], [9, 0, 2, 0], [0, 2, 0, 7], [0, 0, 7, 0]], CITIES, CITIES)


@pytest.mark.parametrize(
    "text",
    [
        "How alike are these? (1 = very different, 9 = identical)\n" + TRIANGLE,
        "Similarity ratings (1 = very similar, 9 = not at all similar)\n" + TRIANGLE,
        "Similarity ratings\n" + TRIANGLE,
        "Distances, where higher is closer\n" + TRIANGLE,
        "How alike are these?\n" + FRAME.to_csv(),
        "4\na\nb\t99.1\nc\t90.4\t90.6\nd\t81.7\t81.9\t82.4\n",
        "4\na\nb\t0.991\nc\t0.904\t0.906\nd\t0.817\t0.819\t0.824\n",
        NETWORK.to_csv(),
    ],
)
def test_weak_evidence_is_a_question(text):
    assert "far or near" in str(question(text))


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Road distances in km\n" + TRIANGLE, "dissimilarity"),
        ("Correlations (N = 90)\n" + TRIANGLE, "similarity"),
        ("3\na 100 99.1 90.4\nb 99.1 100 90.6\nc 90.4 90.6 100\n", "similarity"),
        ("3\na 100\nb 99.1 100\nc 90.4 90.6 100\n", "similarity"),
    ],
)
def test_strong_evidence_is_none(text, kind):
    assert read_back(text).kind == kind


@pytest.mark.parametrize(("value", "becomes", "by"), [(-0.003, 0, "zero"), (-1, np.nan, "gap")])
def test_a_negative_distance_is_an_estimate_or_a_mark(value, becomes, by):
    text = FRAME.replace(120, value).to_csv()
    data = read_back(text, **question(text).answers[0].options)
    assert_array_equal(data.frame, FRAME.replace(120, becomes))
    assert (data.facts, data.has_every_pair) == ((NegativesReplaced(1, by),), by == "zero")


def test_a_triangle_may_lack_its_diagonal_and_its_first_label():
    text = "Orange,8\nYellow,5,7\nGreen,3,5,8\nBlue,2,3,6,9\n"
    with_it, without = (read_back(text, kind="similarity", **answer.options) for answer in question(text).answers)
    assert (with_it.frame.loc["Green", "Yellow"], len(with_it.labels)) == (5, 4)
    assert (without.frame.loc["Green", "Yellow"], len(without.labels)) == (8, 5)


def test_labels_that_look_like_gaps_or_values():
    for labels in ([".-", "--", "-..", "..."], ["NA", "None", "-", "?"], ["NA", "EU", "AF", "1"]):
        data = read_back(pd.DataFrame(MILES, labels, labels).to_csv())
        assert list(data.labels) == labels
        assert_array_equal(data.frame, MILES)


def test_numbered_rows_of_a_journal_and_spss_in_german():
    journal = "Variable\t1\t2\t3\n1. Joy\t—\n2. Pride\t7.1\t—\n3. Fear\t1.9\t2.4\t—\n"
    assert read_back(journal, kind="similarity").frame.loc["1. Joy", "3. Fear"] == 1.9
    spss = "\t\ta\tb\tc\n" + "".join(
        f"{name}\tPearson-Korrelation\t{row}\n\tSig. (2-seitig)\t,01\t,02\t,03\n\tN\t90\t90\t90\n"
        for name, row in (("a", "1\t,5**\t-,2"), ("b", ",5**\t1\t,1"), ("c", "-,2\t,1\t1"))
    )
    assert read_back(spss).frame.loc["c"].tolist() == [-0.2, 0.1, 1]


@pytest.mark.parametrize(
    ("form", "values"), [("LowerLeft", "120\n355 260\n410 375 190"), ("UpperRight", "120 355 410\n260 375\n190")]
)
def test_mega(form, values):
    names = "".join(f"[{place}] #{name}_{{Earth}}\n" for place, name in enumerate("abcd", 1))
    data = read_back(f"#mega\n!Title: trip;\n!Format DataType=Distance DataFormat={form};\n\n{names}\n{values}\n")
    assert list(data.labels) == list("abcd")
    assert_array_equal(data.frame, MILES)


def test_pair_lists_of_genomes():
    pairs = list(itertools.product(range(4), repeat=2))
    ani = "".join(f"g{i}\tg{j}\t{100 - MILES[i, j] / 50}\t{900 - i - j}\t{910 + i}\n" for i, j in pairs)
    data = read_back(ani, **question(ani).answers[0].options)
    assert data.kind == "similarity"
    assert_allclose(data.frame, 100 - MILES / 50)
    plink = " FID1 IID1 FID2 IID2 RT Z0 Z1 PI_HAT DST RATIO\n" + "".join(
        f" 0 g{i} 0 g{j} OT 0.{i} 0.{j} 0.1{j} {1 - MILES[i, j] / 1000} 2.{i}\n" for i, j in pairs if i < j
    )
    assert (read_back(plink).kind, read_back(plink).frame.loc["g0", "g1"]) == ("similarity", 0.88)


def test_averaged_directions_are_a_fact():
    values = MILES.copy()
    values[0, 1] = 122
    assert mds.read(values).facts == (MatrixSymmetrized(1, "mean"),)


@pytest.mark.parametrize("method", ["classical", "ratio", "ordinal"])
def test_values_of_any_size_give_the_same_map_or_a_message(method):
    usual = mds.analyze(MILES, method=method).coordinates
    for scale in (1e-18, 1e15):
        assert_allclose(mds.analyze(MILES * scale, method=method).coordinates / scale, usual, atol=0.5)
    for values, cause in ((np.where(MILES == 190, 1e200, MILES), "'2' to '3' is 1e"), (MILES * 1e-200, "too small")):
        with pytest.raises(InputError, match=cause):
            mds.analyze(values, method=method)
