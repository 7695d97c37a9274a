"""Above the exact limit: landmarks, samples, and no n × n matrix."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial import procrustes

import mds_core as mds
from mds_core.data.labels import locate
from mds_core.figures.marks import MOST_DRAWN
from mds_core.insight.blocks import matrix_blocks, matrix_corner
from mds_core.sharing.files import pack, unpack


def table(rows):
    rng = np.random.default_rng(0)
    return (
        rng.normal(size=(rows, 3)) * [5, 2.5, 0.5] @ np.linalg.qr(rng.normal(size=(6, 6)))[0][:3]
        + rng.normal(size=(rows, 6)) / 5
    )


@pytest.mark.parametrize("method", ["classical", "ratio", "interval", "ordinal", "sammon"])
def test_landmarks_come_close_to_the_exact_map(method):
    settings = {"metric": "manhattan", "standardize": "none", "method": method, "starts": 1}
    exact, approximate = mds.analyze(table(900), **settings), mds.analyze(table(900), exact_limit=300, **settings)
    assert (exact.is_approximate, approximate.is_approximate, approximate.stress1_is_sampled) == (False, True, True)
    assert "approximate" in approximate.notes[-1]
    assert procrustes(exact.points, approximate.points)[2] < 0.005
    assert approximate.stress1 == pytest.approx(exact.stress1, rel=0.15)
    assert unpack(pack(mds.Project(approximate))).analysis.stress1 == approximate.stress1
    if method == "classical":
        assert_allclose(approximate.eigenvalues, exact.eigenvalues, rtol=0.1)
        assert_allclose(approximate.explained, exact.explained, atol=0.03)


def test_the_host_sets_a_ceiling_but_a_euclidean_table_stays_exact(monkeypatch):
    monkeypatch.setenv("MDS_EXACT_LIMIT", "100")
    assert mds.analyze(table(300), metric="manhattan", exact_limit=5000).is_approximate
    result = mds.analyze(table(300))
    assert not result.is_approximate
    with pytest.raises(mds.InputError, match="limit is 100"):
        _ = result.distances


def test_nothing_forms_a_square_matrix_above_the_limit():
    frame = pd.DataFrame(table(30_000)).assign(group=list("abc" * 10_000))
    frame.iloc[::7, 2] = np.nan
    tracemalloc.start()
    result = mds.analyze(frame, metric="manhattan", exact_limit=200)
    view = mds.View(color="group", outline="hull", arrows=["0"], selection=["5"], by_similarity=True, heatmap="B")
    report = mds.export.report(result, view).decode()
    mds.compare(result, result), mds.place(result, frame[:5]), mds.figures.residuals(result), matrix_corner(result, "B")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200e6
    assert "objects drawn" not in report
    assert "random sample of 200" in report


def test_the_drawn_sample_keeps_outliers_and_small_groups():
    frame = pd.DataFrame(table(200_000)).assign(group="common")
    frame.loc[[11, 150_000], "group"] = "rare"
    frame.iloc[[77, 78, 79], :6] = np.outer([40, -35, 30], np.ones(6))
    drawn = {label for trace in mds.figures.map(mds.analyze(frame), color="group").data for label in trace.customdata}
    assert {"11", "150000", "77", "78", "79"} <= drawn
    assert len(drawn) < MOST_DRAWN + 100


@pytest.mark.parametrize("settings", [{}, {"metric": "manhattan", "correction": "lingoes"}])
def test_blocks_are_the_means_of_the_full_matrices(settings):
    result = mds.analyze(table(401), **settings)
    for name, full in (("B", result.b_matrix), ("D", result.distances)):
        blocks, block = matrix_blocks(result, name, by_similarity=False), np.arange(401) // 2
        assert_allclose(blocks.values, full.groupby(block).mean().T.groupby(block).mean(), atol=1e-9)
        assert_allclose(matrix_corner(result, name), full.iloc[:50, :50], atol=1e-9)
        assert "2 × 2" in blocks.note


def test_one_missing_pair_in_a_long_table_is_found():
    values = table(20_000)
    values[::3, 0] = values[1::3, 5] = np.nan
    assert mds.analyze(values, exact_limit=100).settings.method == "classical"
    values[[12_002], :3] = values[[17_003], 3:] = np.nan
    with pytest.raises(mds.InputError, match=r"'(12002|17003)' to '(12002|17003)'"):
        mds.analyze(values, method="classical", exact_limit=100)


@pytest.mark.parametrize("asked", [3, 300])
def test_labels_are_found_alike_whether_few_or_many_are_asked_for(asked):
    labels = pd.RangeIndex(1000)[::-1]
    wanted = ["nowhere", *map(str, range(asked)), 1]
    assert list(locate(labels, wanted)) == [-1, *range(999, 999 - asked, -1), 998]
