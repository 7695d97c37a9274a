"""INDSCAL against its definition, a general optimizer and planted weights."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from panels import matrices, sorts, truth
from scipy.optimize import minimize

import mds_core as mds
from mds_core import resting
from mds_core.insight.respondents.weights import standing_out, weights_sentence

POINTS = np.random.default_rng(3).normal(size=(9, 2)) * [2, 1.3]


def people(raters=8, **more):
    return matrices(np.random.default_rng(0), POINTS, raters, **more)


def with_values(data, change, kind="dissimilarity", diagonal=0.0):
    entries = data.judgements.values
    entries = entries.assign(value=change(entries["value"], entries["rater"]))
    judgements = replace(data.judgements, values=entries, diagonal=np.full(len(data.labels), diagonal))
    return mds.Dataset(kind, pd.DataFrame(judgements.pooled(), data.labels, data.labels), judgements=judgements)


def stress(data, points, weights, is_interval=False):
    misses = []
    for rater, own in data.judgements.values.groupby("rater"):
        distances = np.linalg.norm((points[own["first"]] - points[own["second"]]) * weights[rater], axis=1)
        design = np.column_stack([own["value"], np.full(len(own), float(is_interval))])
        residuals = distances - design @ np.linalg.lstsq(design, distances)[0]
        misses.append(residuals @ residuals / (distances @ distances))
    return np.sqrt(np.mean(misses))


@pytest.mark.parametrize("share", [1, 0.6])
def test_planted_axes_and_weights_are_recovered(share):
    planted = np.random.default_rng(1).lognormal(0, 0.4, (8, 2))
    result = mds.analyze(people(noise=0, share=share, weights=planted), method="indscal")
    assert result.stress1 < 1e-6
    along = np.abs(np.corrcoef(result.points.T, POINTS.T)[:2, 2:])
    assert_allclose(along.max(axis=1), 1)
    planted = planted[:, along.argmax(axis=1)]
    ratios = (result.rater_weights["Axis 1"] / result.rater_weights["Axis 2"]).to_numpy() / (
        planted[:, 0] / planted[:, 1]
    )
    assert_allclose(ratios, ratios[0], rtol=1e-4)
    assert_allclose((result.rater_weights**2).mean(), 1)


@pytest.mark.parametrize(("method", "share"), [("indscal", 1), ("indscal", 0.6), ("indscal-interval", 0.8)])
def test_the_stress_is_the_respondents_own_and_no_optimizer_lowers_it(method, share):
    data = people(3, share=share)
    result = mds.analyze(data, method=method)

    def of(flat):
        return stress(data, flat[:18].reshape(9, 2), flat[18:].reshape(-1, 2), method != "indscal")

    found = np.append(result.points, result.rater_weights)
    assert result.stress1 == pytest.approx(of(found), abs=1e-7)
    assert minimize(of, found, options={"maxiter": 3}).fun > result.stress1 - 1e-6


def test_each_respondents_unit_is_immaterial():
    data = people()
    one, other = (mds.analyze(each, method="indscal") for each in (data, with_values(data, lambda v, k: v * 10.0**k)))
    assert other.stress1 == pytest.approx(one.stress1)
    assert_allclose(other.rater_weights, one.rater_weights, atol=1e-4)


def test_similarities_with_no_zero_get_an_interval_fit():
    ratings = with_values(people(noise=0), lambda v, k: 20 + k - v, "similarity", np.nan)
    result = mds.analyze(ratings, method="indscal")
    assert (result.settings.method, result.method.transformation) == ("indscal", "interval")
    assert result.stress1 < 1e-5
    assert "interval transformation" in mds.export.methods(result)


def test_excluded_objects_and_idle_respondents_have_no_part():
    data = with_values(people(), lambda v, k: v * (k != 2)).excluding(["o04"])
    result = mds.analyze(data, method="indscal")
    assert result.rater_weights.isna().any(axis=1).tolist() == [k == 2 for k in range(8)]
    assert "1 respondent gave too few" in " ".join(result.notes)
    alone = mds.analyze(
        people().where(None, ["r02"], keep=False, on="rows").where(None, "o04", keep=False), method="indscal"
    )
    assert alone.stress1 == pytest.approx(result.stress1)


def test_it_is_offered_only_for_a_matrix_for_each_respondent():
    rng = np.random.default_rng(0)
    assert "indscal" in resting.methods_for(mds.analyze(people()).space)
    for data in (sorts(rng, truth(rng), 10), mds.samples.load("colours"), people(1)):
        space = mds.analyze(data).space
        assert resting.for_space(mds.Settings(method="indscal"), space).method is None
        with pytest.raises(mds.InputError, match="for each of several respondents"):
            mds.analyze(data, method="indscal")


def test_the_axes_are_flipped_but_never_turned():
    result = mds.analyze(people(), method="indscal")
    with pytest.raises(mds.InputError, match="not rotated"):
        mds.rotate(result, mds.View(), 30)
    plain = mds.analyze(people(), method="ratio")
    askew = mds.oriented(plain, mds.rotate(plain, mds.View(), 140))
    assert_allclose(np.abs(mds.align(result, mds.View(), askew).turn(2)), np.eye(2))


def test_those_who_shrink_an_axis_stand_out():
    planted = np.random.default_rng(1).lognormal(0, 0.03, (12, 2))
    planted[[3, 7], 1] *= 0.5
    result = mds.analyze(people(12, noise=0.1, weights=planted), method="indscal")
    assert set(standing_out(result.rater_weights).index) == {"r03", "r07"}
    assert "stand out: for them, Axis" in weights_sentence(result)
    facts = pd.DataFrame({"sight": np.where(planted[:, 1] < 0.7, "weak", "usual")}, result.dataset.raters)
    coloured = mds.analyze(result.dataset.with_annotations(facts), method="indscal")
    traces = mds.figures.rater_weights(coloured, weights_by="sight").data
    assert {trace.name: len(trace.x) for trace in traces if trace.customdata} == {"usual (10)": 10, "weak (2)": 2}


def test_identical_respondents_leave_the_axes_unsettled():
    result = mds.analyze(people(noise=0, weights=np.ones((8, 2))), method="indscal")
    assert any("nothing settles" in note for note in result.notes)


def test_the_fit_page_measures_work():
    result = mds.analyze(people(), method="indscal", starts=2)
    scree = mds.stress_by_dimensions(result).stress1
    assert scree[2] == result.stress1 and scree[1] > scree[2] > scree[3]
    assert "mean of the respondents' matrices" in mds.verdict(result).grounds


def test_a_fit_can_be_cancelled():
    calls = []

    def progress(share, doing):
        calls.append(doing)
        if len(calls) > 10:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        mds.analyze(people(), method="indscal", progress=progress)
    assert len(calls) < 20
