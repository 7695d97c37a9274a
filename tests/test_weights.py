"""A weight stands for repeats of a column, in every step."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import mds_core as mds
from mds_core.distance import columnwise
from mds_core.distance.options import METRICS

COMBINATIONS = [(name, s) for name, metric in METRICS.items() for s in metric.standardizations if metric.takes_weights]
WEIGHTS = {"a": 3, "c": 2, "kind": 2}


def table(gaps=False, seed=1):
    frame = pd.DataFrame(np.random.default_rng(seed).poisson(2, (14, 7)).astype(float), columns=list("abcdefg"))
    frame = frame.assign(kind=list("uvwuvwuuvwuvwu")).rename(index="row {}".format)
    if gaps:
        frame.iloc[0, 0] = frame.iloc[1, 2] = frame.iloc[3, 4] = frame.iloc[2, 7] = np.nan
    return frame


def repeated(frame):
    return frame.assign(a2=frame["a"], a3=frame["a"], c2=frame["c"], kind2=frame["kind"])


def dataset(frame, weights=None):
    return mds.Dataset("table", frame, weights=weights or {})


@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize(("metric", "standardize"), COMBINATIONS)
def test_a_whole_weight_equals_repeating_the_column(metric, standardize, gaps):
    frame, new = table(gaps), table(gaps, seed=2)
    weighted = mds.analyze(dataset(frame, WEIGHTS), metric=metric, standardize=standardize)
    plain = mds.analyze(dataset(repeated(frame)), metric=metric, standardize=standardize)
    assert_allclose(weighted.distances, plain.distances, atol=1e-10)
    assert_allclose(weighted.points, plain.points, atol=1e-7)
    assert_allclose(mds.place(weighted, dataset(new)), mds.place(plain, dataset(repeated(new))), atol=1e-7)
    shares = mds.contributions(weighted, "row 1", "row 5")["share"].sort_index()
    by_copy = mds.contributions(plain, "row 1", "row 5")["share"]
    assert_allclose(shares, by_copy.groupby(by_copy.index.str.rstrip("23")).sum(), atol=1e-10)


@pytest.mark.parametrize("metric", ["manhattan", "canberra", "hamming", "gower"])
def test_the_compiled_sums_take_weights(metric, monkeypatch):
    data = dataset(table(gaps=False), {"a": 0.3, "kind": 1.7})
    uncompiled = mds.analyze(data, metric=metric).distances
    monkeypatch.setattr(columnwise, "SHORT_JOB", 0)
    assert_allclose(mds.analyze(data, metric=metric).distances, uncompiled, atol=1e-12)


@pytest.mark.parametrize("metric", [name for name, metric in METRICS.items() if metric.takes_weights])
def test_twins_stay_together_under_fractional_weights(metric):
    frame = table(gaps=True)
    frame.iloc[7] = frame.iloc[6]
    weights = dict(zip(frame.columns, np.linspace(0.01, 0.3, 8), strict=True))
    assert mds.analyze(dataset(frame, weights), metric=metric).distances.iloc[6, 7] == 0


@pytest.mark.parametrize("metric", ["chebyshev", "mahalanobis"])
def test_weights_rest_where_a_repeat_changes_nothing(metric):
    weighted = mds.analyze(dataset(table(), WEIGHTS), metric=metric)
    assert_allclose(weighted.distances, mds.analyze(dataset(repeated(table())), metric=metric).distances, atol=1e-9)
    assert "weights have no effect" in weighted.notes[0]


@pytest.mark.parametrize("metric", METRICS)
def test_a_weight_of_zero_leaves_the_column_out(metric):
    result = mds.analyze(dataset(table(), {"b": 0}), metric=metric)
    assert_allclose(result.distances, mds.analyze(dataset(table().drop(columns="b")), metric=metric).distances)
    assert [(each.reason, list(each.names)) for each in result.space.omissions] == [("no weight", ["b"])]


def test_a_weighted_euclidean_table_needs_no_matrix():
    assert mds.analyze(replace(dataset(table()), weights=WEIGHTS)).space.held is None
