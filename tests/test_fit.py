import itertools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist, squareform

import mds_core as mds
from mds_core.insight import fit
from mds_core.insight.curve import Curve
from mds_core.insight.dimensions import stress_by_dimensions
from mds_core.insight.fit import misfit, residuals, sammon_loss, shepard
from mds_core.insight.noise import verdict
from mds_core.insight.refit import few_objects

METHODS = ["classical", "ratio", "interval", "ordinal", "sammon"]


def matrix(flat):
    return mds.Dataset("dissimilarity", pd.DataFrame(squareform(flat)))


def cloud(size, width, seed=0):
    return np.random.default_rng(seed).normal(size=(size, width))


def planted(size, dimensions, width=12, noise=0.05):
    directions = np.linalg.qr(cloud(width, dimensions, seed=1))[0]
    return cloud(size, dimensions) @ directions.T + noise * cloud(size, width, seed=2)


def ratings(method):
    flat = np.round(pdist(cloud(25, 4)) * 2)
    if method != "classical":
        flat[::7] = np.nan
    return mds.analyze(matrix(flat), method=method, starts=None if method == "classical" else 2)


@pytest.mark.parametrize("method", METHODS)
def test_every_view_of_the_error_adds_up_to_stress1(method):
    result = ratings(method)
    pairs, square, found = shepard(result), residuals(result).frame, misfit(result, worst_pairs=1000)
    errors = pairs.distances - pairs.disparities
    assert np.sqrt((errors**2).sum() / (pairs.distances**2).sum()) == pytest.approx(result.stress1)
    assert_array_equal(result.distances.to_numpy()[pairs.first, pairs.second], pairs.dissimilarities)
    square = square.loc[result.labels, result.labels]
    assert_allclose(square.to_numpy()[pairs.first, pairs.second], errors)
    assert_array_equal(square.isna(), result.distances.isna())
    assert_allclose(found.objects["share"], (square**2).sum() / (square**2).sum().sum())
    known = square.notna().sum() - 1
    assert np.sqrt(np.average(found.objects["misfit"] ** 2, weights=known)) == pytest.approx(result.stress1)
    assert_allclose(found.pairs["residual"].abs(), np.sort(np.abs(errors))[::-1], atol=1e-9)
    assert found.pairs["share"].sum() == pytest.approx(1)
    assert pairs.curve["fitted"].is_monotonic_increasing
    assert not (pairs.is_sampled or found.is_sampled)


def test_sammon_loss_follows_its_formula():
    flat = pdist(cloud(15, 4))
    result = mds.analyze(matrix(flat), method="sammon")
    assert sammon_loss(result) == pytest.approx(((flat - pdist(result.points)) ** 2 / flat).sum() / flat.sum())
    assert sammon_loss(result) < sammon_loss(mds.analyze(matrix(flat), method="ratio"))


@pytest.mark.parametrize("method", METHODS)
def test_a_distance_mistyped_tenfold_leads_the_worst_pairs(method):
    grid = pdist(list(itertools.product(range(4), range(3))))
    for number, pair in list(enumerate(itertools.combinations(range(12), 2)))[::5]:
        flat = grid.copy()
        flat[number] *= 10
        worst = misfit(mds.analyze(matrix(flat), method=method)).pairs
        assert (worst["first"][0], worst["second"][0]) == pair
        assert worst["detour"].notna().sum() == 1


def test_data_that_are_not_metric_are_not_called_mistyped():
    assert misfit(mds.analyze(matrix(pdist(cloud(30, 2)) ** 4), method="ordinal")).pairs["detour"].isna().all()


def test_a_typo_is_found_outside_the_sample(monkeypatch):
    monkeypatch.setattr(fit, "MOST_OBJECTS", 20)
    flat = pdist(cloud(400, 2))
    flat[-1] /= 10
    found = misfit(mds.analyze(matrix(flat), method="ratio", starts=1))
    assert (found.pairs["first"][0], found.pairs["second"][0]) == (398, 399)


@pytest.mark.parametrize("method", ["classical", "ordinal"])
def test_a_long_table_is_sampled_yet_every_object_has_a_misfit(method, monkeypatch):
    monkeypatch.setattr(fit, "MOST_PAIRS", 100_000)
    rows = planted(3000, 2)
    rows[1234] += 1.5 * cloud(1, 12, seed=5)[0]
    result = mds.analyze(rows, method=method, standardize="none", exact_limit=200)
    found = misfit(result)
    assert found.objects["misfit"].notna().sum() == 3000
    assert found.worst_objects(1).index[0] == result.labels[1234]
    assert residuals(result).frame.shape == (200, 200)
    measures = found, shepard(result), verdict(result), stress_by_dimensions(result), mds.neighbourhoods(result)
    assert all(measure.is_sampled for measure in measures)


def test_random_distances_among_six_objects_are_no_better_than_noise():
    inputs = [matrix(np.random.default_rng(seed).random(15)) for seed in range(10)]
    found = [verdict(mds.analyze(data, method="ordinal", starts=3)) for data in inputs]
    assert min(one.stress1 for one in found) < 0.01
    assert sum("no better than noise" in one.text for one in found) >= 9


@pytest.mark.parametrize(
    ("method", "metric"), [("classical", "euclidean"), ("classical", "mahalanobis"), ("ratio", "manhattan")]
)
def test_a_table_of_noise_is_no_better_than_noise(method, metric):
    found = [verdict(mds.analyze(cloud(50, 10, seed), method=method, metric=metric, starts=1)) for seed in range(10)]
    assert sum(one.headline == "No better than noise" for one in found) >= 9


@pytest.mark.parametrize("method", METHODS)
def test_structure_beats_noise_and_the_verdict_is_repeatable(method):
    result = mds.analyze(planted(20, 2, noise=0.1), method=method, starts=2)
    found = verdict(result)
    assert (found.headline, found.beats_noise, found.p) == ("Better than noise", True, 0.02)
    assert found.stress1 == pytest.approx(result.stress1)
    assert_array_equal(found.noise, verdict(result).noise)


def test_the_verdict_on_a_matrix_claims_only_consistency():
    found = verdict(mds.analyze(matrix(pdist(cloud(40, 4)))))
    assert found.headline == "Better than shuffled distances"
    assert "random table" in found.text


def test_a_table_of_two_variables_is_called_exact():
    assert verdict(mds.analyze(cloud(20, 2))).headline == "Exact"


def test_mixed_columns_with_gaps_are_shuffled_too():
    frame = pd.DataFrame(planted(40, 1, width=5), columns=list("abcde"))
    frame["side"] = np.where(frame["a"] > 0, "left", "right")
    frame = frame.mask(np.random.default_rng(0).random(frame.shape) < 0.15)
    assert verdict(mds.analyze(frame, metric="gower", method="ratio", starts=1)).beats_noise


@pytest.mark.parametrize(
    "settings", [{"metric": "braycurtis"}, {"standardize": "hellinger"}, {"metric": "cosine", "standardize": "none"}]
)
def test_shuffles_that_empty_a_row_are_measured(settings):
    # Each site has two or three species, in turn along a gradient.
    counts = np.maximum(3 - 2 * np.abs(np.linspace(0, 7, 40)[:, None] - np.arange(8)), 0)
    found = verdict(mds.analyze(counts, method="ordinal", starts=1, **settings))
    assert found.beats_noise
    assert np.isfinite(found.noise).all()


def test_a_collapsed_fit_is_not_praised():
    rows = cloud(30, 6) + 40 * np.eye(6)[np.arange(30) % 3]
    found = verdict(mds.analyze(matrix(pdist(rows)), method="ordinal", starts=1))
    assert (found.headline, found.beats_noise) == ("Collapsed", False)


def test_a_sample_of_a_sparse_matrix_holds_together():
    flat = pdist(cloud(300, 2))
    chain = np.where(pdist(np.arange(300)[:, None]) == 1, flat, np.nan)
    result = mds.analyze(matrix(np.where(flat < np.quantile(flat, 0.1), flat, chain)), starts=1)
    sample = few_objects(result, 20)
    assert len(sample) == 20
    assert (~np.isnan(sample.matrix())).sum(axis=1).min() > 10


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("dimensions", [1, 2, 3, 5])
def test_the_planted_number_of_dimensions_is_advised(method, dimensions):
    result = mds.analyze(planted(40, dimensions), standardize="none", method=method, starts=1)
    scree = stress_by_dimensions(result)
    assert (scree.advised, scree.has_elbow) == (dimensions, True)
    assert scree.stress1[2] == pytest.approx(result.stress1)


@pytest.mark.parametrize("method", ["classical", "ratio"])
def test_noise_has_no_elbow(method):
    assert not stress_by_dimensions(mds.analyze(cloud(60, 20), method=method, starts=1)).has_elbow


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("flat", [[1.0], [1.0, 1, 1], [0.0, 2, 2], [1.0, 1, 3]])
def test_the_smallest_maps_have_every_measure(method, flat):
    result = mds.analyze(matrix(np.array(flat)), method=method, starts=1)
    assert len(misfit(result).pairs) == len(shepard(result).distances) == len(flat)
    assert not verdict(result).beats_noise
    assert stress_by_dimensions(result).advised <= 2
    assert mds.neighbourhoods(result).trustworthiness == 1


def test_an_ordinal_curve_serves_pairs_on_between_and_beyond_its_knots():
    curve = Curve(np.array([1.0, 2, 4]), low=np.array([1.0, 3, 6]), high=np.array([2.0, 5, 6]), is_straight=False)
    given = np.array([[0, 1, 1 + 1e-9, 1.5], [2 - 1e-13, 3, 4, 1e9]])
    assert curve(given, np.zeros((2, 4))).tolist() == [[0, 1, 2, 2], [3, 5, 6, 6]]
    assert curve(given, np.full((2, 4), 9.0)).tolist() == [[1, 2, 3, 3], [5, 6, 6, 9]]


def accused(square, **settings):
    pairs = misfit(mds.analyze(mds.Dataset("dissimilarity", pd.DataFrame(square)), **settings)).pairs
    return pairs.dropna(subset="mistyped")[["first", "second", "mistyped"]].to_numpy().tolist()


@pytest.mark.parametrize(("factor", "fault"), [(10, "too long"), (0.1, "too short")])
def test_each_mistyped_air_distance_is_named_and_no_other(factor, fault):
    miles = mds.samples.load("airports").frame.to_numpy()
    assert not accused(miles)
    for first, second in itertools.combinations(range(10), 2):
        typed = miles.copy()
        typed[first, second] = typed[second, first] = miles[first, second] * factor
        assert accused(typed) == [[first, second, fault]]


def test_two_typos_are_found_among_gaps():
    flat = pdist(cloud(15, 2))
    flat[[0, -1]] = 40, 9
    flat[4::9] = np.nan
    assert sorted(accused(squareform(flat), starts=1)) == [[0, 1, "too long"], [13, 14, "too long"]]


@pytest.mark.parametrize("size", [5, 7, 12])
def test_noisy_ratings_are_seldom_accused(size):
    errors = np.exp(0.2 * cloud(40, size * (size - 1) // 2))
    assert sum(bool(accused(squareform(pdist(cloud(size, 2, seed)) * errors[seed]))) for seed in range(40)) <= 2


def test_the_verdict_does_not_deny_groups_that_it_cannot_see():
    rows = cloud(60, 5)
    rows[:30, 0] += 20
    found = verdict(mds.analyze(rows))
    assert not found.beats_noise
    assert "no evidence of a pattern" not in found.text
    assert "Groups that differ in a single variable" in found.text
