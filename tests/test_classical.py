"""Classical MDS against a textbook, R's figures and a full eigendecomposition."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform
from shapes import RECT, STAR, matrix_of, textbook_b

import mds_core as mds
from mds_core.solvers.classical.eigen import leading_eigenpairs


def test_the_four_firms_follow_the_textbook():
    result = mds.analyze(mds.samples.load("firms"), dimensions=3)
    assert_allclose(result.standardized.iloc[0], [1.49224801012, 1.36638986991, 1.30558241967])
    assert_allclose(result.distances.iloc[0], [0, 3.41480000899, 3.20724066817, 3.20097354166])
    assert_allclose(result.b_matrix.iloc[0], [5.79837085485, -2.3814133881, -1.81286765439, -1.60408981236])
    assert_allclose(result.eigenvalues, [7.7908609798, 1.2089983193, 0.00014070092767])
    assert_allclose(result.coordinates.iloc[0, :2].abs(), [2.4072715789, 0.058428822678])


# From R 4.2's cmdscale: eigenvalues, the smallest one, the share of two axes, and the constant of `add = TRUE`.
@pytest.mark.parametrize(
    ("sample", "settings", "leading", "smallest", "share", "constant"),
    [
        ("airports", {}, [9582144.2992169, 1686820.18346485], -35478.8851820971, 0.99910241146, 39.12508796),
        (
            "colours",
            {"conversion": "max-minus"},
            [1.9821340246, 1.2993329308],
            -0.047432355099,
            0.73658879965,
            0.20631257677,
        ),
    ],
)
def test_samples_agree_with_r(sample, settings, leading, smallest, share, constant):
    data = mds.samples.load(sample)
    result = mds.analyze(data, **settings)
    assert_allclose(result.eigenvalues, leading)
    assert_allclose([result.spectrum.eigenvalues[-1], result.explained.sum()], [smallest, share])
    assert_allclose(mds.analyze(data, correction="cailliez", **settings).solution.constant, constant)


def test_a_star_has_a_negative_eigenvalue_that_takes_no_share():
    result = mds.analyze(STAR, dimensions=3)
    assert_allclose(result.spectrum.eigenvalues, [2, 2, 0, -0.25], atol=1e-12)
    assert_allclose(result.explained, [0.5, 0.5])
    assert result.spectrum.negative_share == pytest.approx(0.0625)


def test_a_broken_triangle_gives_one_axis_and_a_note():
    result = mds.analyze(np.array([[0, 1, 3], [1, 0, 1], [3, 1, 0]]))
    assert result.coordinates.shape == (3, 1)
    assert np.isfinite(result.points).all()
    assert "only 1 dimension" in result.notes[-1]


@pytest.mark.parametrize("unit", [1e-5, 1e-30, 1e12])
@pytest.mark.parametrize("points", [RECT, np.random.default_rng(0).normal(size=(200, 2))])
def test_units_do_not_matter(unit, points):
    plain, scaled = (mds.analyze(matrix_of(points) * factor, dimensions=3) for factor in (1, unit))
    assert scaled.points.shape[1] == 2
    assert_allclose(scaled.points / unit, plain.points, atol=1e-9)


def test_two_objects_duplicates_and_constants():
    assert_allclose(mds.analyze(np.array([[0.0, 1, 5], [3, 5, 5]]), standardize="none").points, [[2.5], [-2.5]])
    result = mds.analyze(pd.DataFrame({"a": [1, 1, 2, 7], "b": [3, 3, 9, 4], "flat": [0.3, 0.1 + 0.2, 0.3, 0.3]}))
    assert_allclose(result.points[0], result.points[1])
    assert "'flat'" in result.notes[0]


@pytest.mark.parametrize("shape", [(30, 4), (12, 40), (300, 6), (200, 900), (700, 600), (400, 60)])
def test_a_table_and_its_distances_give_the_same_map(shape):
    table = np.random.default_rng(1).normal(size=shape) * np.linspace(1, 3, shape[1]) + 50
    direct, by_matrix = (
        mds.analyze(table, standardize="none", dimensions=4),
        mds.analyze(matrix_of(table), dimensions=4),
    )
    assert_allclose(direct.points, by_matrix.points, atol=1e-7)
    assert_allclose(direct.explained, by_matrix.explained)


def test_equal_eigenvalues_give_the_same_map_by_either_route():
    grid = np.array([(x, y) for x in range(15) for y in range(15)], dtype=float)
    assert_allclose(mds.analyze(grid, standardize="none").points, mds.analyze(matrix_of(grid)).points, atol=1e-8)


@pytest.mark.parametrize("shape", [(6000, 5), (1500, 1600)])
def test_a_euclidean_table_forms_no_square_matrix(shape):
    data = mds.read(np.random.default_rng(0).normal(size=shape) * np.geomspace(100, 1, shape[1]) ** 4)
    tracemalloc.start()
    result = mds.analyze(data, standardize="none")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.space.held is None
    assert peak < 1.1 * data.frame.to_numpy().nbytes + 0.5 * shape[0] ** 2 * 8


@pytest.mark.parametrize(
    "leading",
    [[5, 5, 5, 4], [9, 9, 3, 3], [2, 1.5, 1.5, -80, -60], [3, 3 - 1e-7, 2.9], [1.01, 1.01, 1.01], [4, 4, 4, 4, 4, 4]],
)
@pytest.mark.parametrize("bulk", [0, 0.01, 1])
def test_the_iterative_solver_finds_repeated_and_passes_over_negative_eigenvalues(leading, bulk):
    rng = np.random.default_rng(2)
    values = np.append(leading, rng.uniform(-bulk, bulk, 200 - len(leading)))
    turn = np.linalg.qr(rng.normal(size=(200, 200)))[0]
    matrix = turn * values @ turn.T
    found, vectors = leading_eigenpairs(lambda vector: matrix @ vector, 200, 3, (values**2).sum())
    assert_allclose(found, np.sort(values)[:-4:-1], rtol=1e-10)
    assert_allclose(matrix @ vectors, vectors * found, atol=1e-7)
    assert_allclose(vectors.T @ vectors, np.eye(3), atol=1e-9)


def unsampled_pair():
    """The first axis parts two objects and no others, and the solver's sample holds neither."""
    points = np.pad(np.random.default_rng(6).normal(size=(200, 8)), [(0, 0), (0, 1)])
    points[[1, 2]] = np.outer([30, -30], np.eye(9)[8])
    return matrix_of(points)


def circle(size):
    steps = np.abs(np.subtract.outer(range(size), range(size)))
    return np.minimum(steps, size - steps).astype(float)


@pytest.mark.parametrize(
    "distances",
    [circle(240), 1 - np.eye(180), unsampled_pair(), squareform(np.random.default_rng(3).uniform(size=200 * 199 // 2))],
    ids=["circle", "equidistant", "an axis that the guess lacks", "random"],
)
def test_hard_matrices_match_a_full_eigendecomposition(distances):
    result, b = mds.analyze(distances, dimensions=6), textbook_b(distances)
    assert_allclose(result.eigenvalues, np.linalg.eigvalsh(b)[:-7:-1], rtol=1e-9)
    assert_allclose(b @ result.points, result.points * result.solution.eigenvalues, atol=1e-8 * np.abs(b).sum())


@pytest.mark.parametrize("size", [25, 170])
def test_corrections_add_the_textbook_constants(size):
    distances = squareform(pdist(np.random.default_rng(4).poisson(3, (size, 8)), "braycurtis"))
    b = textbook_b(distances)
    block = np.block([[0 * b, 2 * b], [-np.eye(size), -4 * textbook_b(np.sqrt(distances))]])
    constants = {"lingoes": -np.linalg.eigvalsh(b)[0], "cailliez": np.linalg.eigvals(block).real.max()}
    for correction, constant in constants.items():
        result = mds.analyze(distances, correction=correction)
        values = np.linalg.eigvalsh(result.b_matrix)
        assert result.solution.constant == pytest.approx(constant, rel=1e-7)
        assert values[0] > -1e-8 * values[-1]
        assert_allclose(result.eigenvalues, values[:-3:-1])


def test_the_share_is_estimated_closely_above_the_exact_limit(monkeypatch):
    table = np.random.default_rng(5).poisson(np.linspace(0.5, 6, 25), (500, 25))
    exact = mds.analyze(table, metric="braycurtis")
    assert not exact.spectrum.is_estimate
    monkeypatch.setattr("mds_core.solvers.classical.spectrum.EXACT_SPECTRUM_LIMIT", 100)
    estimated = mds.analyze(table, metric="braycurtis")
    assert estimated.spectrum.is_estimate
    assert_allclose(estimated.explained, exact.explained, rtol=0.02)


def test_classical_refuses_missing_pairs_by_name():
    distances = pd.DataFrame(matrix_of(RECT), index=list("abcd"), columns=list("abcd"))
    distances.loc["a", "c"] = distances.loc["c", "a"] = np.nan
    with pytest.raises(mds.InputError, match="'a' to 'c'"):
        mds.analyze(distances, method="classical")


def test_editing_a_returned_frame_changes_nothing():
    result = mds.analyze(STAR)
    for name in ("coordinates", "distances"):
        frame = getattr(result, name)
        frame.iloc[0, 1] = 99
        assert getattr(result, name).iloc[0, 1] != 99
