"""New rows and landmark maps, each held against the exact map on awkward data."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.cluster.hierarchy import linkage
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist, squareform

import mds_core as mds
from mds_core.insight.clusters import weighted_ward
from mds_core.sharing.files import pack, unpack
from mds_core.solvers.classical.scaling import classical
from mds_core.solvers.classical.weighted import weighted_classical
from mds_core.solvers.placement.landmarks import choose_landmarks
from mds_core.solvers.stress.disparities import disparities, stress_of

STRESS_METHODS = ["ratio", "interval", "ordinal", "sammon"]
COUNTS = {"standardize": "none", "metric": "braycurtis"}


def table(values):
    return pd.DataFrame(values).add_prefix("v")


def noise(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def sites(size):
    """Counts of species along one gradient, so that about half of the pairs share none."""
    rng = np.random.default_rng(0)
    heights = np.subtract.outer(rng.random(size), np.linspace(0, 1, 120)) / 0.1
    return table(rng.poisson(4 * np.exp(-(heights**2))).astype(float))


def with_outliers(size):
    """A flat cloud, and two small groups far from it and from each other."""
    values = noise(size, 6) * [3, 2, 1, 1, 1, 1]
    values[:3, 4] += 300
    values[3:5, 5] += 300
    return table(values)


def radius(points):
    return np.sqrt(np.square(points).sum(axis=1).mean())


def offsets(result, rows):
    """How far the rows land from the map's first objects, in units of its radius."""
    placed = mds.place(result, rows).to_numpy()
    return np.linalg.norm(placed - result.points[: len(rows)], axis=1) / radius(result.points)


@pytest.mark.parametrize("method", STRESS_METHODS)
@pytest.mark.parametrize(("size", "dimensions", "gaps"), [(100, 2, 0), (100, 3, 0.1), (500, 2, 0)])
def test_near_copies_land_on_their_rows_at_high_stress(method, size, dimensions, gaps):
    rows = table(noise(size, 20)).mask(np.random.default_rng(1).random((size, 20)) < gaps)
    result = mds.analyze(rows, method=method, dimensions=dimensions, starts=1)
    assert radius(mds.place(result, rows * (1 + 1e-6)).to_numpy()) == pytest.approx(radius(result.points), rel=0.01)
    assert np.median(offsets(result, rows * (1 + 1e-6))) < 0.02
    assert offsets(result, rows).max() < 1e-9


@pytest.mark.parametrize("correction", ["lingoes", "cailliez"])
def test_a_correction_does_not_shrink_new_rows(correction):
    rows = table(noise(40, 8))
    result = mds.analyze(rows, metric="chebyshev", correction=correction)
    assert offsets(result, rows * (1 + 1e-7)).max() < 1e-5


@pytest.mark.parametrize("metric", ["braycurtis", "jaccard"])
def test_a_twin_lands_by_its_twin_among_ties(metric):
    counts = sites(80)
    twins = counts.copy()
    for row in twins.index:
        twins.iloc[row, np.flatnonzero(counts.iloc[row])[0]] = 0
    result = mds.analyze(counts, standardize="none", metric=metric, method="ordinal", starts=4)
    assert np.quantile(offsets(result, twins), 0.95) < 0.1


@pytest.mark.parametrize("method", STRESS_METHODS)
def test_a_far_new_row_lands_far_away(method):
    result = mds.analyze(table(noise(60, 3)), method=method, starts=1)
    assert 20 < offsets(result, table([[80.0, 0, 0]]))[0] < 80


@pytest.mark.parametrize("method", ["classical", *STRESS_METHODS])
def test_landmarks_fit_counts_like_the_exact_map_and_report_the_whole(method):
    counts = sites(900)
    exact = mds.analyze(counts, method=method, starts=1, **COUNTS)
    rough = mds.analyze(counts, method=method, starts=1, exact_limit=400, **COUNTS)
    whole = stress_of(exact.space.matrix(), rough.points, exact.method.transformation)
    assert whole < exact.stress1 + 0.01
    assert rough.stress1 == pytest.approx(whole, abs=0.004)
    is_landmark = np.isin(np.arange(900), rough.solution.landmarks)
    for rows in (is_landmark, ~is_landmark):
        assert radius(rough.points[rows]) == pytest.approx(radius(exact.points[rows]), rel=0.03)


@pytest.mark.parametrize("method", ["classical", "ratio", "interval", "sammon"])
def test_landmarks_reach_rare_far_groups(method):
    rows = with_outliers(1500)
    settings = {"standardize": "none", "metric": "manhattan", "method": method, "starts": 1}
    exact, rough = mds.analyze(rows, **settings), mds.analyze(rows, exact_limit=150, **settings)
    assert_allclose(pdist(rough.points[[0, 3, 10]]), pdist(exact.points[[0, 3, 10]]), rtol=0.25)
    whole = stress_of(exact.space.matrix(), rough.points, exact.method.transformation)
    assert whole < exact.stress1 + 0.02
    assert rough.stress1 == pytest.approx(whole, abs=0.01)
    assert offsets(rough, rows[:5] + 1e-6).max() < 1


@pytest.mark.parametrize("seed", range(4))
def test_landmarks_count_a_rare_group_exactly_despite_gaps(seed):
    rows = with_outliers(3000)
    rows.iloc[10::9, 4] = np.nan
    landmarks = choose_landmarks(mds.analyze(rows, standardize="none", exact_limit=100).space, 300, seed)
    assert len(landmarks.rows) <= 300
    assert landmarks.weights.sum() == pytest.approx(3000)
    assert landmarks.weights[landmarks.rows < 5].sum() == pytest.approx(5)


@pytest.mark.parametrize("method", ["classical", *STRESS_METHODS])
def test_a_few_rows_stand_out_from_thousands_of_copies(method):
    values = np.zeros((2000, 2))
    values[:2] = [[5, 0], [0, 5]]
    result = mds.analyze(table(values), standardize="none", metric="chebyshev", method=method, exact_limit=100)
    assert np.ptp(result.points[2:], axis=0).max() < 1e-6
    assert np.linalg.norm(result.points[:2] - result.points[2], axis=1).min() > 2


@pytest.mark.parametrize("correction", ["none", "lingoes", "cailliez"])
def test_a_weight_is_as_good_as_repeating_an_object(correction):
    matrix, repeats = squareform(pdist(noise(12, 5), "cityblock")), np.arange(12) % 3 + 1
    rows = np.repeat(np.arange(12), repeats)
    weighted = weighted_classical(matrix, repeats.astype(float), 2, correction)
    repeated = classical(matrix[np.ix_(rows, rows)], 2, correction)
    assert weighted.constant == pytest.approx(repeated.constant)
    assert_allclose(weighted.eigenvalues, repeated.eigenvalues)
    assert_allclose(pdist(weighted.points[rows]), pdist(repeated.points), atol=1e-7)


def test_cailliez_constant_solves_its_eigenproblem_for_many_objects():
    for size in (200, 250, 300, 350):
        result = mds.analyze(sites(size), correction="cailliez", **COUNTS)
        matrix, centring = result.space.matrix(), np.eye(size) - 1 / size
        squares, plain = (-centring @ each @ centring / 2 for each in (matrix**2, matrix))
        problem = np.block([[np.zeros((size, size)), 2 * squares], [-np.eye(size), -4 * plain]])
        assert result.solution.constant == pytest.approx(np.linalg.eigvals(problem).real.max(), rel=1e-5)


@pytest.mark.parametrize("share", [0.0002, 0.03, 0.1])
@pytest.mark.parametrize("weights", [{}, {"v0": 3, "v4": 0.5}])
def test_a_long_euclidean_table_with_gaps_stays_exact(share, weights):
    rows = with_outliers(1000).assign(v6=noise(1000, seed=1), v7=noise(1000, seed=2), v8=1e6 + noise(1000, seed=3))
    rows = rows.mask(np.random.default_rng(0).random(rows.shape) < share)
    rows.iloc[-1, 0] = np.nan
    data = mds.read(rows).with_weights(weights)
    exact, long = (mds.analyze(data, standardize="none", dimensions=3, exact_limit=limit) for limit in (1000, 200))
    assert not long.is_approximate
    assert_allclose(long.points, exact.points, atol=2e-3 * radius(exact.points))
    assert_allclose(long.eigenvalues, exact.eigenvalues, rtol=1e-6)
    assert_allclose(long.explained, exact.explained, atol=0.03)
    assert offsets(long, rows).max() < 1e-3
    assert offsets(exact, rows).max() < 1e-6


def test_a_new_row_with_a_gap_is_placed_alike_at_any_limit():
    rows, new = table(noise(300, 5) * [5, 3, 1, 1, 1]), table([[4, np.nan, 1, 0, 0], [1, 2, 3, 4, 5]])
    exact, long = (mds.analyze(rows, standardize="none", exact_limit=limit) for limit in (300, 50))
    squares = np.nanmean(np.square(new.to_numpy()[:, None] - rows.to_numpy()), axis=2) * 5
    gower = (np.square(exact.space.matrix()).mean(axis=0) - squares) @ exact.points / exact.solution.eigenvalues / 2
    assert_allclose(mds.place(long, new), gower, atol=1e-9)


@pytest.mark.parametrize("settings", [COUNTS, {"metric": "manhattan"}, {"metric": "chebyshev"}], ids=str)
def test_estimated_shares_do_not_run_high(settings):
    rng = np.random.default_rng(0)
    counts = table(rng.poisson(np.exp(1 + rng.uniform(-1, 1, (1600, 3)) * [1.5, 1, 0.5] @ noise(3, 30) / 2)))
    exact, rough = mds.analyze(counts, **settings), mds.analyze(counts, exact_limit=400, **settings)
    assert rough.spectrum.is_estimate
    assert rough.explained.sum() == pytest.approx(exact.explained.sum(), rel=0.05)


def test_weighted_ward_is_ward_on_repeated_objects():
    points, repeats = noise(15, 3), np.arange(15) % 4 + 1
    merges = weighted_ward(squareform(pdist(points)), repeats.astype(float))
    assert_allclose(merges[:, 2], linkage(np.repeat(points, repeats, axis=0), "ward")[-14:, 2])
    assert_allclose(weighted_ward(squareform(pdist(points)), np.ones(15)), linkage(points, "ward"))


@pytest.mark.parametrize(("distance", "is_own_cluster"), [(200, True), (15, False)])
def test_a_rare_group_gets_a_cluster_just_when_wards_rule_gives_it_one(distance, is_own_cluster):
    values = noise(3000, 4)
    values[1500:, 0] += 8
    values[:3, 1] += distance
    for limit in (3000, 200):
        found = mds.clusters(mds.analyze(table(values), standardize="none", exact_limit=limit), 2).to_numpy()
        assert ((found == found[0]).sum() == 3) == is_own_cluster


@pytest.mark.parametrize("transformation", ["ratio", "interval", "ordinal"])
def test_a_weight_on_a_pair_is_as_good_as_repeating_it(transformation):
    dissimilarities, repeats = np.arange(30.0) // 3, np.arange(30) % 4 + 1
    distances = dissimilarities + 3 * noise(30) ** 2
    weighted = disparities(dissimilarities, distances, transformation, repeats.astype(float))
    repeated = disparities(dissimilarities.repeat(repeats), distances.repeat(repeats), transformation)
    assert_allclose(weighted.repeat(repeats), repeated)


def test_too_many_patterns_of_gaps_fall_back_on_landmarks():
    values = noise(4000, 2) * [3, 1] @ noise(2, 40) + noise(4000, 40, seed=1) / 3
    result = mds.analyze(table(values).mask(noise(4000, 40, seed=2) > 1.2), exact_limit=300)
    assert result.is_approximate
    assert procrustes(result.points, mds.analyze(table(values)).points)[2] < 0.02


def test_new_rows_get_the_scores_of_the_map():
    rows = table(noise(30, 2)).assign(size=["small", "large", "huge"] * 10)
    data = mds.read(rows).with_scores({"size": {"small": 1, "large": 2, "huge": 9}}).with_roles({"size": "variable"})
    result = mds.analyze(data, metric="euclidean")
    assert "size" in result.standardized
    assert offsets(result, rows[:6]).max() < 1e-9


def test_a_saved_landmark_map_keeps_its_weights():
    rows = with_outliers(600)
    result = mds.analyze(rows, metric="manhattan", exact_limit=100)
    opened = unpack(pack(mds.Project(result))).analysis
    assert_allclose(opened.explained, result.explained)
    assert offsets(opened, rows).max() < 1e-6
