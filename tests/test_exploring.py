"""Alignment, arrows, groups, clusters, comparison and new rows."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist
from shapes import RECT, matrix_of

import mds_core as mds
from mds_core.distance.options import METRICS
from mds_core.errors import Question
from mds_core.insight.on_screen import hidden_axes_note
from mds_core.insight.outlines import outline
from mds_core.solvers.methods import METHODS

COUNTS = pd.DataFrame(np.random.default_rng(0).poisson(4, (24, 5)), [f"s{i}" for i in range(24)], list("abcde"))
GROUPS = pd.Series(list("xyz" * 7 + "xxx"), COUNTS.index)


def plain(points, **settings):
    return mds.analyze(mds.read(np.asarray(points, dtype=float), kind="table"), standardize="none", **settings)


def test_a_new_map_does_not_mirror_the_old_one():
    first, second = (plain(np.c_[line], dimensions=1) for line in ([0, 1, 2, 3.2], [-0.2, 1, 2, 3]))
    assert first.points[0, 0] * second.points[0, 0] < 0
    view = mds.align(second, mds.View(), first.coordinates)
    assert first.points[0, 0] * mds.oriented(second, view).iloc[0, 0] > 0


@pytest.mark.parametrize("method", ["classical", "ratio"])
def test_dropping_an_object_never_mirrors_and_keeps_shares_true(method):
    data = mds.read(COUNTS[:10])
    whole = mds.analyze(data, method=method)
    for label in whole.labels:
        result = mds.analyze(data.excluding([label]), method=method)
        shown = mds.oriented(result, mds.align(result, mds.View(), whole.coordinates))
        assert np.linalg.det(shown.T.to_numpy() @ whole.coordinates.drop(label).to_numpy()) > 0
        if method == "classical":
            assert_allclose((shown**2).sum(), result.eigenvalues)


def test_turning_by_hand():
    result = mds.analyze(mds.samples.load("airports"))
    up = mds.oriented(result, view := mds.point(result, mds.View(), label="Chicago"))
    assert_allclose(up.loc["Chicago"], [0, np.linalg.norm(result.coordinates.loc["Chicago"])], atol=1e-9)
    assert_allclose(pdist(up), pdist(result.points))
    assert mds.figures.map(result, view).layout.xaxis.title.text == "Rotated axis 1"
    assert mds.figures.map(result, mds.flip(result, mds.View(), 1)).layout.xaxis.title.text == "Axis 1 (85.0%)"
    table = mds.analyze(COUNTS)
    view = mds.point(table, mds.View(), variable="b", to="right")
    assert_allclose(mds.fit_vectors(table, ["b"], view).iloc[0, :2], [1, 0], atol=1e-12)


def test_a_rectangle_has_two_perpendicular_arrows():
    arrows = mds.fit_vectors(plain(RECT))
    assert_allclose(arrows["r2"], 1)
    assert arrows.iloc[0, :2] @ arrows.iloc[1, :2] == pytest.approx(0, abs=1e-12)


def test_vectors_are_regressions_joined_by_label():
    result, outside = mds.analyze(COUNTS), (COUNTS["a"] * COUNTS["b"]).astype(float).rename("v")
    outside.iloc[3] = np.nan
    known = outside.notna()
    design = np.c_[result.points[known], np.ones(23)]
    residual = np.linalg.lstsq(design, outside[known])[1][0]
    assert mds.fit_vectors(result, outside[::-1].to_frame()).loc["v", "r2"] == pytest.approx(
        1 - residual / outside.var() / 22
    )
    assert_allclose(mds.axis_correlations(result).loc["c"], result.coordinates.corrwith(COUNTS["c"]))


@pytest.mark.parametrize("limit", [None, 60])
def test_clusters_find_planted_groups(limit):
    truth = np.repeat([1, 2, 3], [80, 50, 20])
    points = np.random.default_rng(0).normal(size=(150, 4)) + 15 * np.eye(4)[truth]
    assert_array_equal(mds.clusters(plain(points, exact_limit=limit), 3), truth)


def test_an_ellipse_covers_95_percent():
    points = np.random.default_rng(0).multivariate_normal([5, 1], [[4, 1.5], [1.5, 1]], 4000)
    precision, centre = np.linalg.inv(np.cov(points.T)), points.mean(axis=0)
    radii, edge = (((p - centre) @ precision * (p - centre)).sum(axis=1) for p in (points, outline(points, "ellipse")))
    assert np.ptp(edge) < 1e-9
    assert (radii < edge[0]).mean() == pytest.approx(0.95, abs=0.01)


def test_comparison_is_procrustes_and_mantel_by_label():
    result, other = mds.analyze(COUNTS), mds.analyze(COUNTS[:1:-1], metric="braycurtis")
    comparison, common = mds.compare(result, other), COUNTS.index[2:]
    assert comparison.m2 == pytest.approx(procrustes(result.coordinates.loc[common], other.coordinates.loc[common])[2])
    pairs = (each.distances.loc[common, common].to_numpy()[np.triu_indices(22, 1)] for each in (result, other))
    assert comparison.mantel_r == pytest.approx(np.corrcoef(*pairs)[0, 1])
    assert "'s0' and 's1'" in comparison.notes[0]
    moved = [*RECT, [1, 1], [2, 3]]
    assert mds.compare(plain(moved), plain([*moved[:5], [2, 0]]), by_row=True).moves.index[0] == 5


@pytest.mark.parametrize("method", ["classical", "ratio", "interval", "sammon"])
def test_a_new_row_lands_in_the_centre_of_a_rectangle(method):
    result = mds.analyze(pd.DataFrame(RECT, columns=["x", "y"]), method=method)
    assert_allclose(mds.place(result, pd.DataFrame({"y": [2], "x": [1.5]})), 0, atol=1e-4)


@pytest.mark.parametrize(
    "settings",
    [
        *({"metric": name} for name in METRICS),
        *({"method": name} for name, method in METHODS.items() if not method.weights_raters),
        {"standardize": "rank"},
        {"metric": "manhattan", "correction": "cailliez"},
    ],
    ids=str,
)
def test_an_old_row_placed_again_lands_on_itself(settings):
    table = COUNTS * (COUNTS > 3) if settings.get("metric") == "jaccard" else COUNTS
    result = mds.analyze(table, **settings)
    assert_allclose(mds.place(result, table[:3]), result.points[:3], atol=1e-8)


def test_new_objects_by_their_distances():
    names, points = list("abcd"), np.vstack([RECT, [1, 1]])
    result = mds.analyze(pd.DataFrame(matrix_of(RECT), names, names))
    placed = mds.place(result, pd.DataFrame(matrix_of(points)[4:, :4], columns=names))
    assert_allclose(pdist(np.vstack([result.points, placed])), pdist(points))
    with pytest.raises(mds.InputError, match="lack 'b'"):
        mds.place(mds.analyze(COUNTS), COUNTS.drop(columns="b"))


@pytest.mark.parametrize("metric", METRICS)
def test_contributions_single_out_the_variable_that_differs(metric):
    table = COUNTS.copy()
    table.iloc[0], table.iloc[1] = [3, 4, 0, 5, 6], [3, 4, 9, 5, 6]
    parts = mds.contributions(mds.analyze(table, metric=metric), "s0", "s1")
    assert (parts.index[0], parts["share"].sum()) == ("c", pytest.approx(1))


def test_contrast_finds_what_sets_a_selection_apart():
    result = mds.analyze(mds.samples.load("penguins"))
    gentoos = [label for label in result.labels if label.startswith("Gentoo")]
    found = mds.contrast(result, gentoos)
    assert found.index[0] == "species = Gentoo"
    assert found.loc["body mass (g)", "selection"] == pytest.approx(5076.02, abs=0.01)


def test_a_default_index_is_not_joined_to_rows_numbered_from_one():
    result = mds.analyze(COUNTS.set_axis([str(n) for n in range(1, 25)]))
    with pytest.raises(mds.InputError, match="numbered from 0"):
        mds.permanova(result, GROUPS.reset_index(drop=True))


@pytest.mark.parametrize(
    "labels",
    [
        pd.date_range("2020-01-01", periods=24),
        pd.MultiIndex.from_product([list("abcd"), range(6)]),
        pd.Index([None, *range(23)], dtype=object),
        pd.RangeIndex(24),
    ],
    ids=["dates", "two levels", "a gap", "numbers"],
)
def test_any_index_serves_as_labels(labels, tmp_path):
    data = mds.read(COUNTS.set_axis(labels))
    result = mds.analyze(data.excluding([data.labels[2]]))
    assert len(mds.figures.map(result, selection=[str(data.labels[5])]).data[0].x) == 23
    mds.save(mds.Project(result, placed=mds.place(result, COUNTS.iloc[[0, 0]])), tmp_path / "study.mds")
    assert_array_equal(mds.load(tmp_path / "study.mds").points, result.points)


def test_different_data_without_labels_are_paired_only_when_asked():
    points = np.random.default_rng(0).normal(size=(12, 3)).round(2)

    def from_file(values, **options):
        return mds.analyze(mds.read(pd.DataFrame(values, columns=list("xyz")).to_csv(**options).encode()))

    for make in (plain, lambda values: from_file(values, index=False)):
        with pytest.raises(Question, match="same order"):
            mds.compare(make(points), make(points[::-1]))
        assert mds.compare(make(points), make(2 * points), by_row=True).m2 == pytest.approx(0, abs=1e-12)
        assert len(mds.compare(make(points), make(points[:9])).moves) == 9
    assert mds.compare(from_file(points, index_label="id"), from_file(points[::-1], index_label="id")).m2 > 0
    data = mds.read(points)
    assert len(mds.compare(mds.analyze(data), mds.analyze(data.excluding([0]), metric="manhattan")).moves) == 11


@pytest.mark.parametrize(("size", "movers", "reach"), [(40, 3, 4), (40, 3, 100), (8, 1, 4), (3000, 900, 4)])
def test_the_unmoved_stay_still(size, movers, reach):
    before = np.random.default_rng(0).normal(size=(size, 2))
    after = before + reach * (np.arange(size) < movers)[:, None]
    comparison = mds.compare(plain(after), plain(before), by_row=True)
    assert_allclose(comparison.moves.sort_index(), np.linalg.norm(after - before, axis=1), atol=1e-8)
    assert comparison.m2 == pytest.approx(procrustes(after, before)[2])


def remapped(result, view, data=None, **settings):
    new = mds.analyze(data or result.dataset, result.settings, **settings)
    return new, mds.align(new, view, mds.oriented(result, view))


def test_a_flipped_map_does_not_tilt_when_an_object_is_excluded():
    whole = mds.analyze(mds.samples.load("airports"))
    north_up = mds.flip(whole, mds.flip(whole, mds.View(), 1), 2)
    for city in whole.labels:
        fewer, view = remapped(whole, north_up, whole.dataset.excluding([city]))
        now, was = (
            each.to_numpy() @ [1, 1j] for each in (mds.oriented(fewer, view), mds.oriented(whole, north_up).drop(city))
        )
        assert abs(np.angle(np.vdot(was, now), deg=True)) <= 1
        assert list(mds.oriented(*remapped(fewer, view, whole.dataset)).columns) == whole.axes


@pytest.mark.parametrize("method", ["classical", "ratio"])
@pytest.mark.parametrize("route", [(2, 1, 2), (3, 2, 1, 3), (3, 1, 2, 3)], ids=str)
@pytest.mark.parametrize("degrees", [0, 70])
def test_axes_that_return_are_as_they_were(method, route, degrees):
    result = mds.analyze(COUNTS, method=method, dimensions=route[0], starts=1)
    view = mds.flip(result, mds.View(), route[0])
    view = mds.rotate(result, view, degrees) if degrees else view
    before = mds.oriented(result, view).to_numpy()
    for dimensions in route[1:]:
        result, view = remapped(result, view, dimensions=dimensions)
    after = mds.oriented(result, view).to_numpy()
    # A stress map in other dimensions is another map, so aligning through it can turn the first a little.
    assert_allclose(after, before, atol=1e-8 if method == "classical" or route == (2, 1, 2) else 0.5)


def test_axes_are_numbered_from_one_and_named_as_they_are_turned():
    result = mds.analyze(COUNTS)
    for axis in (0, 3, -1):
        with pytest.raises(mds.InputError, match="numbered from 1"):
            mds.flip(result, mds.View(), axis)
    turned = mds.rotate(result, mds.View(), 30)
    assert list(mds.axis_correlations(result, view=turned).columns) == ["Rotated axis 1", "Rotated axis 2"]


def test_hidden_axes_are_owned_up_to():
    flat, solid = mds.analyze(COUNTS), mds.analyze(COUNTS, dimensions=3)
    assert hidden_axes_note(solid, mds.View()).endswith(f"alone have a Stress-1 of {flat.stress1:.3f}.")
    assert hidden_axes_note(solid, mds.View(three_d=True)) == hidden_axes_note(flat, mds.View()) == ""


def test_results_print_in_a_line():
    result = mds.analyze(COUNTS)
    found = mds.permanova(result, GROUPS), mds.compare(result, result), mds.misfit(result), mds.verdict(result)
    assert all(len(repr(each)) < 120 for each in (*found, mds.neighbourhoods(result), mds.neighbours_of(result, "s1")))
