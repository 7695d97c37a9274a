"""Regions and the pairs that cannot be told apart, against known populations and closed forms."""

import tracemalloc

import numpy as np
import pandas as pd
import panels
import pytest
from numpy.testing import assert_allclose
from scipy.stats import chi2, f

import mds_core as mds
from mds_core.insight.respondents.stability import Stability
from mds_core.solvers.solution import Resampled
from pages.shell.compute import costs


def study(draw=panels.ratings, raters=30, seed=0, axes=2):
    rng = np.random.default_rng(seed)
    return draw(rng, panels.truth(rng, axes=axes), raters)


@pytest.mark.parametrize(
    ("draw", "method", "raters", "axes"),
    [
        (panels.ratings, "classical", 8, 3),
        (panels.sorts, "classical", 10, 2),
        (panels.sorts, "ordinal", 60, 2),
        (panels.questions, "classical", 100, 2),
        (panels.questions, "ordinal", 20, 2),
        (panels.matrices, "ratio", 10, 2),
        (panels.matrices, "indscal", 30, 2),
        (panels.some_pairs, "ratio", 40, 2),
    ],
)
def test_regions_cover_the_truth_and_twins_are_seldom_parted(monkeypatch, draw, method, raters, axes):
    monkeypatch.setattr(panels, "POPULATION", 2000)
    populations = 25 if draw is panels.questions else 7  # Correlations are the quickest, and vary most.
    rates = panels.simulate(draw, method, raters, populations, studies=3, resamples=60, axes=axes)
    # So few studies leave the rates a few points to chance. benchmarks/respondents.py has many more.
    assert 0.87 <= rates.covered < 1
    assert rates.twins_parted <= 0.15 < rates.others_parted


def test_on_one_variable_a_pair_is_a_paired_t_test_and_a_region_a_t_interval():
    values = np.random.default_rng(0).normal(size=(9, 3)) + np.array([0, 1, 30])
    rows = pd.DataFrame({"v": values.ravel(), "who": np.repeat(list("abcdefghi"), 3), "brand": list("xyz") * 9})
    result = mds.analyze(mds.Dataset("table", rows).one_per("brand", rater="who"), standardize="none", dimensions=1)
    found = mds.stability(result, resamples=600)
    steps, centred = values[:, 0] - values[:, 1], values - values.mean(axis=1, keepdims=True)
    assert found.pairs["p"].iloc[0] == pytest.approx(f.sf(9 * steps.mean() ** 2 / steps.var(ddof=1), 1, 8), rel=0.3)
    halves = np.sqrt(found.covariances.ravel() * chi2.ppf(0.95, 1))
    assert_allclose(halves, np.sqrt(centred.var(axis=0, ddof=1) / 9 * f.ppf(0.95, 1, 8)), rtol=0.08)


def test_regions_may_overlap_while_the_pair_differs():
    rng = np.random.default_rng(0)
    values = np.array([[0, 0], [0.3, 0], [9, 0], [0, 9], [9, 9]]) + rng.normal(size=(20, 5, 2)) * 0.05
    values[:, :2] += rng.normal(size=(20, 1, 2)) * 2
    rows = pd.DataFrame(values.reshape(-1, 2), columns=["u", "v"])
    rows = rows.assign(who=panels.names("r", 20).repeat(5), brand=list("abcde") * 20)
    result = mds.analyze(mds.Dataset("table", rows).one_per("brand", rater="who"), standardize="none")
    found, step = mds.stability(result), result.points[0] - result.points[1]
    assert step @ np.linalg.solve(found.covariances[0], step) < chi2.ppf(0.95, 2)
    assert found.sentence == "Every pair of dots can be told apart."
    assert found.of_pair("a", "b") == "'a' and 'b' can be told apart (p < 0.001)."


@pytest.mark.parametrize(
    ("alike", "sentence"),
    [
        ([0], "'a' and 'b' cannot be told apart."),
        ([0, 1, 4, 9], "'a', 'b' and 'c' cannot be told apart, nor can 'd' and 'e'."),
        ([0, 4], "'a' and 'b' cannot be told apart, nor can 'b' and 'c'."),
        ([0, 4, 7, 9], "'a' and 'b' cannot be told apart, nor can 'b' and 'c', nor 'c' and 'd', nor 1 more pair."),
        (range(10), "No two dots can be told apart."),
    ],
)
def test_the_sentence_names_a_set_only_if_all_its_pairs_are_alike(alike, sentence):
    p = np.zeros(10)
    p[list(alike)] = 0.5
    assert (
        Stability(pd.Index(list("abcde")), Resampled(np.ones((5, 1, 1)), np.ones(5), p, 9, 200, 0)).sentence == sentence
    )


def test_an_object_with_too_few_respondents_gets_no_region():
    rows = study().as_read.frame
    rows = rows[(rows["brand"] != "o09") | (rows["rater"] < "r02")]
    result = mds.analyze(mds.Dataset("table", rows).one_per("brand", rater="rater"))
    found = mds.stability(result, 50)
    assert np.isnan(found.covariances).all(axis=(1, 2)).tolist() == [False] * 9 + [True]
    assert found.sentence.endswith("Too few respondents judged 'o09' to say.")
    assert len(found.pairs) == 36
    assert mds.figures.map(result, regions=True).data


@pytest.mark.parametrize("draw", [panels.ratings, panels.sorts, panels.questions, panels.matrices])
def test_excluding_an_object_is_filtering_it_and_the_seed_decides(draw):
    data = study(draw)
    one, other = mds.analyze(data.excluding(["o03"])), mds.analyze(data.where(None, "o03", keep=False))
    assert_allclose(mds.stability(one, 50).covariances, mds.stability(other, 50).covariances, atol=1e-12)
    assert not np.allclose(mds.stability(one, 50).covariances, mds.stability(one, 50, seed=1).covariances)


@pytest.mark.parametrize("method", ["classical", "ratio", "interval", "sammon", "indscal"])
def test_respondents_who_all_agree_leave_no_doubt(method):
    rng = np.random.default_rng(0)
    data = panels.matrices(rng, panels.truth(rng), 8, noise=0, weights=np.ones((8, 2)))
    found = mds.stability(mds.analyze(data, method=method), 50)
    assert found.sentence == "'o00' and 'o01' cannot be told apart."
    assert found.covariances.max() < 1e-2


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (lambda: mds.samples.load("penguins"), "nothing to resample"),
        (lambda: study().as_read.one_per("brand", rater=""), "do not say whose"),
        (lambda: study(raters=4), "at least 5 respondents for each object, and here there are 4"),
        (lambda: study(panels.matrices, raters=1), "one respondent"),
    ],
)
def test_nothing_fake_is_offered(data, reason):
    result = mds.analyze(data())
    with pytest.raises(mds.InputError, match=reason):
        mds.stability(result)
    assert "region" not in str(mds.figures.map(result, regions=True).data)


@pytest.mark.parametrize("wrong", [{"resamples": 5}, {"resamples": 100.5}, {"seed": -1}])
def test_bad_arguments_are_refused(wrong):
    with pytest.raises(mds.InputError, match="whole number"):
        mds.stability(mds.analyze(study()), **wrong)


def test_resampling_reports_and_can_be_cancelled():
    shares = []

    def progress(share, doing):
        shares.append(share)
        if share > 0.2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        mds.stability(mds.analyze(study(panels.sorts), method="ratio"), progress=progress)
    assert 0.2 < max(shares) < 0.3


@pytest.mark.parametrize("method", ["classical", "indscal"])
def test_the_servers_estimate_covers_the_memory_and_both_grow_with_the_respondents(method):
    def peak_and_estimate(raters):
        result = mds.analyze(study(panels.matrices, raters), method=method, starts=1)
        tracemalloc.start()
        mds.stability(result, 50)
        mds.agreement(result)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak, costs.of_insight(result).peak_bytes

    (few, _), (many, estimate) = peak_and_estimate(200), peak_and_estimate(1000)
    assert many < min(6 * few, estimate)
