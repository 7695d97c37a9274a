"""Standardizations, metrics and conversions against SciPy and R."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform
from scipy.stats import iqr, rankdata, zscore

import mds_core as mds
from mds_core.distance import columnwise
from mds_core.distance.options import METRICS, STANDARDIZATIONS

AMOUNTS = np.random.default_rng(0).poisson(4, (260, 7)) + 1.0
GAPPY = pd.DataFrame([[1, 0, 3, None], [2, 0, 1, 5], [0, 4, None, 2], [7, 1, 2, 0]], list("abcd"), list("wxyz"), float)


def pairs(data, **settings):
    return squareform(mds.analyze(data, **settings).distances.to_numpy())


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "zscore": zscore(AMOUNTS, ddof=1),
        "range": (AMOUNTS - AMOUNTS.min(axis=0)) / np.ptp(AMOUNTS, axis=0),
        "robust": (AMOUNTS - np.median(AMOUNTS, axis=0)) / iqr(AMOUNTS, axis=0),
        "rank": rankdata(AMOUNTS, axis=0),
        "log": np.log(1 + AMOUNTS),
        "hellinger": np.sqrt(AMOUNTS / AMOUNTS.sum(axis=1, keepdims=True)),
        "relative": AMOUNTS / AMOUNTS.sum(axis=1, keepdims=True),
        "none": AMOUNTS,
    }.items(),
)
def test_standardizations(name, expected):
    assert_allclose(mds.analyze(AMOUNTS, standardize=name).standardized, expected, atol=1e-12)


def test_z_scores_survive_a_large_offset():
    assert_allclose(mds.analyze(AMOUNTS + 1e12).points, mds.analyze(AMOUNTS).points, atol=1e-3)


@pytest.mark.parametrize("metric", [name for name in METRICS if name != "gower"])
def test_metrics_equal_scipys(metric):
    table = AMOUNTS * (AMOUNTS > 4) if metric == "jaccard" else AMOUNTS
    options = {"p": 3} if metric == "minkowski" else {}
    expected = pdist(table > 0 if metric == "jaccard" else table, metric.replace("manhattan", "cityblock"), **options)
    assert_allclose(pairs(table, metric=metric, standardize="none"), expected, atol=1e-12)


# From R 4.2: dist, vegan's vegdist(na.rm = TRUE) and 1 - cor(use = "pairwise").
@pytest.mark.parametrize(
    ("metric", "expected"),
    {
        "euclidean": [2.58198889747, 5.83095189485, 7.11805216802, 6.21825270206, 7.21110255093, 9.09212113132],
        "manhattan": [4, 10, 10.6666666667, 12, 12, 16],
        "chebyshev": [2, 4, 6, 4, 5, 7],
        "canberra": [1.66666666667, 4, 2.6, 3.2380952381, 2.88888888889, 3.46666666667],
        "jaccard": [0, 1, 0.333333333333, 0.666666666667, 0.5, 0.666666666667],
        "minkowski": [2.28942848511, 5.0657970191, 6.62417417814, 5.09164336966, 6.31635959766, 7.95811441579],
        "braycurtis": [0.428571428571, 1, 0.571428571429, 0.692307692308, 0.666666666667, 0.857142857143],
        "correlation": [0.672673164646, 2, 1.03394221167, 1.39735970712, 1.19851666679, 1.79240581569],
    }.items(),
)
def test_gaps_are_treated_as_in_r(metric, expected):
    assert_allclose(pairs(GAPPY, metric=metric, standardize="none"), expected)


def test_gower_equals_daisy():
    expected = [0.535714285714, 0.571428571429, 0.401785714286, 0.628571428571, 0.692857142857, 0.716666666667]
    assert_allclose(pairs(GAPPY.assign(kind=["a", "b", None, "a"]), metric="gower"), expected)


def test_text_enters_only_gower_and_hamming():
    table = pd.DataFrame({"x": [1, 2, 4, 8], "kind": ["a", "b", "a", "a"], "size": ["s", "s", "l", "s"]})
    assert list(mds.analyze(table).standardized) == ["x"]
    assert mds.analyze(table, metric="hamming").distances.iloc[0, 3] == pytest.approx(1 / 3)
    assert mds.analyze(table[["kind", "size"]]).settings.metric == "gower"


@pytest.mark.parametrize(
    ("metric", "standardize"), [(name, s) for name, metric in METRICS.items() for s in metric.standardizations]
)
def test_every_allowed_combination_gives_a_map(metric, standardize):
    assert standardize in STANDARDIZATIONS
    table = np.random.default_rng(1).poisson(2, (15, 9)).astype(float)
    table[3, 2] = np.nan if metric != "mahalanobis" else 1
    assert np.isfinite(mds.analyze(table, metric=metric, standardize=standardize).points).all()


def test_treatments_of_gaps():
    table = pd.concat([GAPPY, pd.DataFrame(np.nan, ["empty"], GAPPY.columns)])
    assert "'empty'" in mds.analyze(table).notes[0]
    assert list(mds.analyze(table, gaps="drop").labels) == ["b", "d"]
    assert_allclose(pairs(table, gaps="median"), pairs(GAPPY.fillna(GAPPY.median())))


def test_a_pair_with_no_common_column_is_missing():
    table = pd.DataFrame({"x": [1, None, 3, 4, 2], "y": [None, 2, 5, 1, 7]})
    result = mds.analyze(table)
    assert np.isnan(result.distances.iloc[0, 1])
    assert result.settings.method == "ratio"


@pytest.mark.parametrize(
    ("table", "settings", "words"),
    [
        (GAPPY, {"metric": "braycurtis", "standardize": "zscore"}, "cannot be negative"),
        (GAPPY.mul([1, 0, 1, 1], axis=0), {"metric": "braycurtis"}, "all zeros: 'b'"),
        (GAPPY.mul([1, 0, 1, 1], axis=0), {"metric": "cosine", "standardize": "none"}, "all zeros: 'b'"),
        (GAPPY - 1, {"standardize": "log"}, "'a' has -1 under 'x'"),
        (GAPPY, {"metric": "mahalanobis"}, "median"),
        (GAPPY, {"metric": "taxi"}, "must be one of"),
        (GAPPY, {"dimensions": 11}, "1 to 10"),
        (GAPPY, {"dimensions": 2.5}, "whole number"),
        (GAPPY, {"colour": "red"}, "no 'colour' in Settings"),
        (pd.DataFrame({"x": [2, 2, 2]}), {}, "one point"),
    ],
)
def test_refusals_name_the_cause(table, settings, words):
    with pytest.raises(mds.InputError, match=words):
        mds.analyze(table, **settings)


def test_a_dominant_column_is_named():
    table = pd.DataFrame({"revenue": [1000, 5000, 2000, 9000], "staff": [3, 9, 4, 2]})
    assert "'revenue'" in mds.analyze(table, standardize="none").notes[0]
    assert not mds.analyze(table).notes


def test_similarity_conversions():
    similarities = np.array([[1, 0.8, 0.1], [0.8, 1, 0.4], [0.1, 0.4, 1]])
    assert_allclose(pairs(similarities), np.sqrt(2 - 2 * np.array([0.8, 0.1, 0.4])))
    assert_allclose(pairs(similarities, conversion="max-minus"), [0.2, 0.9, 0.6])
    similarities[np.diag_indices(3)] = np.nan
    result = mds.analyze(mds.read(similarities, kind="similarity"), dimensions=1)
    assert (result.settings.conversion, result.settings.method) == ("max-minus", "interval")


def test_roles_and_exclusions():
    data = mds.read(GAPPY).with_roles({"z": "annotation", "y": "ignored"}).excluding(["c"])
    result = mds.analyze(data)
    assert_allclose(result.points, mds.analyze(GAPPY.drop("c")[["w", "x"]]).points)
    assert list(data.attributes) == ["w", "x", "z"]
    assert "'c'" in result.notes[0]


def test_annotations_join_by_label_and_list_the_unmatched():
    data = mds.read(GAPPY).with_annotations(pd.DataFrame({"group": ["D", "A", "Q"]}, ["d", "a", "q"]))
    assert list(data.attributes["group"].fillna("-")) == ["A", "-", "-", "D"]
    assert "'b' and 'c'" in data.notes[0]
    assert "'q'" in data.notes[1]


@pytest.mark.parametrize("metric", ["euclidean", "chebyshev", "canberra", "braycurtis", "hamming", "gower"])
@pytest.mark.parametrize("gaps", [0, 0.0005])
def test_a_long_job_loads_the_kernels_and_gets_the_same_digits(metric, gaps, monkeypatch):
    rng = np.random.default_rng(2)
    table = np.where(rng.uniform(size=(250, 11)) < gaps, np.nan, rng.lognormal(size=(250, 11)).round(1))
    uncompiled = pairs(table, metric=metric)
    monkeypatch.setattr(columnwise, "SHORT_JOB", 0)
    monkeypatch.delattr(columnwise, "_by_scipy")
    np.testing.assert_array_equal(pairs(table, metric=metric), uncompiled)


@pytest.mark.parametrize("metric", ["cityblock", "chebyshev"])
def test_a_wide_tile_is_summed_in_parts_to_the_same_digits(metric, monkeypatch):
    table = np.random.default_rng(2).normal(size=(9, 2 * columnwise.CACHED_COLUMNS + 3))
    monkeypatch.setattr(columnwise, "SHORT_JOB", 0)
    found = pairs(table, metric=metric.replace("cityblock", "manhattan"), standardize="none")
    np.testing.assert_array_equal(found, pdist(table, metric))


def test_a_short_job_takes_the_same_route_whatever_ran_before(monkeypatch):
    columnwise.warm_up()
    monkeypatch.delattr(columnwise, "_by_kernel")
    assert_allclose(pairs(AMOUNTS, metric="manhattan", standardize="none"), pdist(AMOUNTS, "cityblock"))


def test_the_options_can_be_listed_without_numpy():
    code = "import sys, mds_core.distance.options; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("power", [1, 2, 2.5])
def test_minkowski_takes_any_power(power):
    found = pairs(AMOUNTS, metric="minkowski", power=power, standardize="none")
    assert_allclose(found, pdist(AMOUNTS, "minkowski", p=power))


def test_a_row_whose_only_value_is_a_constant_is_left_out():
    table = pd.concat([GAPPY, pd.DataFrame(np.nan, ["empty"], GAPPY.columns)]).assign(year=2024)
    assert_allclose(mds.analyze(table).points, mds.analyze(GAPPY).points)
