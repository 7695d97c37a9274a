import itertools
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import shapes
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize, nnls
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist, squareform

import mds_core as mds
from mds_core.export.summary import starts_sentence
from mds_core.solvers import methods
from mds_core.solvers.classical.scaling import classical
from mds_core.solvers.stress import fit as stress
from mds_core.solvers.stress import pairs
from mds_core.solvers.stress.descent import ROUGH, Descent
from mds_core.solvers.stress.disparities import disparities, sammon_weights, stress1
from mds_core.solvers.stress.fit import default_starts, fit_stress

METHODS = ["ratio", "interval", "ordinal", "sammon"]
RECT, STAR = pdist(shapes.RECT), squareform(shapes.STAR)
# One on each side of the change from double to single precision.
SIZES = [25, pairs.SMALL + 30]


def fit(flat, method="ratio", dimensions=2, **options):
    square = squareform(flat)
    labels = pd.Index([f"o{number}" for number in range(len(square))])
    return fit_stress(square, labels, method=method, dimensions=dimensions, **options)


def loss(flat, points, method):
    known = ~np.isnan(flat)
    dissimilarities, distances = flat[known], pdist(points)[known]
    if method == "sammon":
        return np.sqrt(
            (sammon_weights(dissimilarities) * (dissimilarities - distances) ** 2).sum() / dissimilarities.sum()
        )
    return stress1(dissimilarities, distances, method)


def cloud(size, width, seed=0):
    return np.random.default_rng(seed).normal(size=(size, width))


def with_gaps(flat, share):
    return np.where(np.random.default_rng(1).random(len(flat)) < share, np.nan, flat)


def test_ordinal_disparities_solve_the_constrained_least_squares():
    rng = np.random.default_rng(0)
    dissimilarities, distances = rng.integers(4, size=15).astype(float), rng.random(15)
    # By duality, from one constraint for each pair of pairs that the data order.
    rules = np.array(
        [np.eye(15)[j] - np.eye(15)[i] for i in range(15) for j in range(15) if dissimilarities[i] < dissimilarities[j]]
    )
    expected = distances + rules.T @ nnls(rules.T, -distances)[0]
    assert_allclose(disparities(dissimilarities, distances, "ordinal"), expected, atol=1e-10)


def test_metric_disparities_are_regressions():
    dissimilarities = np.random.default_rng(0).random(30)
    distances = 1 + 2 * dissimilarities**2
    assert_allclose(
        disparities(dissimilarities, distances, "interval"),
        np.polyval(np.polyfit(dissimilarities, distances, 1), dissimilarities),
    )
    assert_allclose(
        disparities(dissimilarities, distances, "classical"),
        dissimilarities * np.linalg.lstsq(dissimilarities[:, None], distances)[0],
    )
    assert_allclose(disparities(-dissimilarities + 1, distances, "interval"), distances.mean())


@pytest.mark.parametrize(("method", "best"), [("ratio", 0.131199), ("interval", 0.090039), ("ordinal", 0.023103)])
def test_ekman_colours_reach_the_best_of_41_starts_of_smacof(method, best):
    similarities = squareform(mds.samples.load("colours").frame.to_numpy(), checks=False)
    assert loss(1 - similarities, fit(1 - similarities, method).points, method) == pytest.approx(best, abs=1e-6)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(3))
def test_a_rectangle_is_exact_with_any_seed(method, seed):
    assert_allclose(pdist(fit(RECT, method, seed=seed).points), RECT, atol=1e-9)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("factor", [100, 1e-100])
def test_units_do_not_matter(method, factor):
    plain, scaled = fit(STAR, method), fit(STAR * factor, method)
    assert loss(STAR * factor, scaled.points, method) == pytest.approx(loss(STAR, plain.points, method), abs=1e-9)
    assert_allclose(pdist(scaled.points) / factor, pdist(plain.points), atol=1e-5)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("gaps", [0, 0.3])
def test_another_optimizer_cannot_improve_the_map(method, gaps):
    flat = with_gaps(np.round(pdist(cloud(12, 5)) * 2), gaps)
    points = fit(flat, method).points
    polished = minimize(lambda x: loss(flat, x.reshape(-1, 2), method), points.ravel())
    assert polished.fun > loss(flat, points, method) * (1 - 1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_one_dimension_finds_the_best_of_all_orders(seed):
    flat = np.random.default_rng(seed).random(28)
    ranks = np.array(list(itertools.permutations(range(8))))
    # For a given order, each object's best place is a signed sum of its distances (Defays 1978).
    places = (np.sign(ranks[:, :, None] - ranks[:, None, :]) * squareform(flat)).sum(axis=2) / 8
    best = places[np.square(places).sum(axis=1).argmax()]
    assert loss(flat, fit(flat, dimensions=1).points, "ratio") == pytest.approx(loss(flat, best[:, None], "ratio"))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("dimensions", "steps", "gaps"), [(2, 1e9, 0), (3, 1, 0.2), (5, 10, 0)])
def test_the_large_path_agrees_with_the_exact_one(method, dimensions, steps, gaps, monkeypatch):
    flat = with_gaps(np.round(pdist(cloud(120, 7) * np.arange(1, 8) / 3) * steps), gaps)
    exact = fit(flat, method, dimensions, starts=4)
    for module in ("pairs", "descent", "search", "fit"):
        monkeypatch.setattr(f"mds_core.solvers.stress.{module}.SMALL", 100)
    monkeypatch.setattr("mds_core.solvers.stress.stranded.ANCHORS", 100)
    large = fit(flat, method, dimensions, starts=4)
    assert loss(flat, large.points, method) == pytest.approx(loss(flat, exact.points, method), rel=2e-3)


def test_one_start_gets_past_the_minimum_that_traps_a_plain_descent():
    rng = np.random.default_rng(2)
    flat = pdist(np.repeat(rng.normal(size=(6, 20)) * 2, range(10, 70, 10), axis=0) + rng.normal(size=(210, 20)))
    laid = pairs.lay_out(squareform(flat), methods.METHODS["ratio"])
    plain = Descent(laid, lambda: None)(classical(squareform(flat), 2).points / laid.unit, ROUGH)
    assert loss(flat, fit(flat, starts=1).points, "ratio") < 0.98 * plain.loss**0.5


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(
    ("method", "distort"), [("ordinal", lambda d: np.exp(2 * d)), ("interval", lambda d: 3 * d + 10)]
)
def test_a_distorted_layout_is_recovered(size, method, distort):
    layout = np.random.default_rng(0).random((size, 2))
    solution = fit(distort(pdist(layout)), method, starts=4)
    assert procrustes(layout, solution.points)[2] < 1e-3
    assert not solution.collapsed


@pytest.mark.parametrize("size", [40, 260])
@pytest.mark.parametrize("method", ["ratio", "interval", "sammon"])
def test_missing_pairs_are_filled_in_by_the_map(size, method):
    flat = pdist(cloud(size, 2))
    solution = fit(with_gaps(flat, 0.6), method, dimensions=3, starts=2)
    assert_allclose(pdist(solution.points), flat, atol=1e-3)
    assert solution.notes == ("The map has 2 dimensions, not 3: more would fit these data no better.",)


@pytest.mark.parametrize("side", [6, 14])
def test_a_square_grid_keeps_both_of_its_equal_axes(side):
    flat = pdist(list(itertools.product(range(side), repeat=2)))
    assert_allclose(pdist(fit(flat, starts=1).points), flat, atol=1e-3)


@pytest.mark.parametrize("size", SIZES)
def test_near_duplicates_do_not_stall_sammon(size):
    rows = cloud(size, 4)
    rows[:8] = rows[8:16]
    twins = fit(pdist(rows), "sammon")
    nudged = pdist(rows + 1e-7 * cloud(size, 4, seed=1))
    assert loss(nudged, fit(nudged, "sammon").points, "sammon") < 1.01 * loss(pdist(rows), twins.points, "sammon")


@pytest.mark.parametrize("size", SIZES)
def test_rounding_does_not_order_ties(size):
    tenths = np.random.default_rng(0).integers(10, size=(size, 4))
    flats = pdist(tenths / 10, "cityblock"), pdist(tenths, "cityblock")
    first, second = (loss(flat, fit(flat, "ordinal", starts=1).points, "ordinal") for flat in flats)
    assert first == pytest.approx(second, rel=1e-4)


@pytest.mark.parametrize("seed", range(6))
def test_a_site_that_shares_no_species_collapses_an_ordinal_fit(seed):
    counts = np.zeros((7, 10))
    counts[:6, :8], counts[6, 8:] = np.random.default_rng(seed).poisson(4, (6, 8)), 3
    solution = fit(pdist(counts, "braycurtis"), "ordinal")
    assert solution.collapsed
    assert "'o6'" in solution.notes[0]
    assert "'o0'" not in solution.notes[0]
    assert "metric fit" in solution.notes[0]
    assert not fit(pdist(counts, "braycurtis"), "ratio").collapsed


@pytest.mark.parametrize("size", [30, 180])
def test_far_clusters_collapse_and_are_named(size):
    rows = cloud(size, 6) + 40 * np.eye(6)[np.arange(size) % 3]
    solution = fit(pdist(rows), "ordinal", starts=2)
    assert solution.collapsed
    assert "('o1', 'o4', 'o7'" in solution.notes[0]


@pytest.mark.parametrize("size", [8, 200])
def test_equal_distances_have_no_order_to_keep(size):
    assert "all equal" in fit(np.ones(size * (size - 1) // 2), "ordinal").notes[0]


@pytest.mark.parametrize("method", METHODS)
def test_unlinked_sets_are_refused_by_name(method):
    square = squareform(pdist(cloud(5, 2)))
    square[:3, 3:] = square[3:, :3] = np.nan
    with pytest.raises(mds.InputError, match=r"2 sets.*\('o0', 'o1' and 'o2'\); \('o3' and 'o4'\)"):
        fit(squareform(square, checks=False), method)
    with pytest.raises(mds.InputError, match="3 sets"):
        fit(np.full(3, np.nan), method)


def test_an_object_with_too_few_pairs_is_named():
    square = squareform(pdist(cloud(8, 2)))
    square[7, 2:7] = square[2:7, 7] = np.nan
    (note,) = fit(squareform(square, checks=False)).notes
    assert "too few known pairs to be placed: 'o7'" in note


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("flat", [[2.0], [1.0, 1, 3]])
def test_tiny_data_give_one_axis_and_a_note(method, flat):
    solution = fit(np.array(flat), method)
    assert solution.points.shape[1] == 1
    assert "1 dimension, not 2" in solution.notes[0]


@pytest.mark.parametrize("method", METHODS)
def test_zero_distances_give_no_axis(method):
    assert fit(np.zeros(6), method).points.shape == (4, 0)


def test_starts_are_counted_and_the_map_lies_on_its_principal_axes():
    solution = fit(pdist(cloud(20, 6)), dimensions=3)
    assert solution.starts == default_starts(20) >= 50 > default_starts(2000)
    assert 1 < solution.agreeing < solution.starts
    assert solution.converged
    spread = solution.points.T @ solution.points
    assert_allclose(spread, np.diag(np.sort(spread.diagonal())[::-1]), atol=1e-9)
    assert_allclose(solution.points.mean(axis=0), 0, atol=1e-12)


@pytest.mark.parametrize(("size", "starts"), [(40, 8), (720, 1)])
def test_cores_and_other_callers_do_not_change_the_map(size, starts, monkeypatch):
    flat = pdist(cloud(size, 4))
    with ThreadPoolExecutor(3) as pool:
        crowded = list(pool.map(lambda _: fit(flat, "ordinal", starts=starts).points, range(3)))
    monkeypatch.setattr(stress, "CORES", 1)
    for points in crowded:
        assert_array_equal(points, fit(flat, "ordinal", starts=starts).points)


def test_raising_from_progress_cancels_the_fit():
    shares = []

    def cancel(share, doing):
        shares.append(share)
        if share > 0.2:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        fit(pdist(cloud(200, 5)), starts=20, progress=cancel)
    assert max(shares) < 0.5


def run(code, **environment):
    subprocess.run([sys.executable, "-c", code], env=os.environ | environment, check=True)


def test_a_classical_map_and_its_fit_measures_never_import_numba():
    run(
        "import sys, numpy, mds_core as mds;"
        "result = mds.analyze(numpy.random.default_rng(0).normal(size=(20, 4)));"
        "result.stress1, mds.verdict(result), mds.misfit(result), mds.stress_by_dimensions(result);"
        "mds.neighbourhoods(result); assert 'numba' not in sys.modules"
    )


def test_kernels_run_where_no_folder_can_hold_their_cache():
    # This locator serves only notebooks, so numba finds no place for a cache.
    run(
        "import numpy; from mds_core.solvers.stress.kernels import _dot;"
        "assert _dot.stats.cache_path is None and _dot(numpy.ones(3), numpy.ones(3)) == 3",
        NUMBA_CACHE_LOCATOR_CLASSES="IPythonCacheLocator",
    )


def test_no_start_is_credited_with_a_minimum_that_only_a_perturbation_found():
    results = [mds.analyze(cloud(60, 12, seed), method="ratio", dimensions=1, starts=8) for seed in range(3)]
    result = next(each for each in results if each.solution.agreeing == 0)
    assert "perturbed" in mds.export.methods(result)
    assert "of them reached its stress" not in mds.export.methods(result)
    assert starts_sentence(result).startswith("perturbing the best of 8 starts")
    assert any(note.startswith("Few starts agree: none of 8") for note in result.notes)


def test_starts_that_agree_get_no_note():
    result = mds.analyze(mds.samples.load("colours"), method="ratio")
    assert f"{result.solution.agreeing} of them reached its stress" in mds.export.methods(result)
    assert not any("Few starts" in note for note in result.notes)


@pytest.mark.parametrize("name", ["classical", *METHODS])
def test_a_method_record_says_what_its_fit_does(name):
    result = mds.analyze(cloud(12, 4), method=name, starts=3)
    assert result.method is methods.METHODS[name]
    assert result.method.is_spectral == (result.eigenvalues is not None)
    assert result.method.takes_starts == (result.solution.starts == 3)
    assert result.method.citation in mds.export.methods(result)
