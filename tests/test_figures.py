"""The figures as Plotly validates them. How they look in a browser is tested in test_browser.py."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from shapes import RECT, STAR, tricky_table

import mds_core as mds

PENGUINS = mds.analyze(mds.samples.load("penguins"), dimensions=4)


def test_both_kinds_of_map_have_one_scale():
    flat, solid = mds.figures.map(PENGUINS).layout, mds.figures.map(PENGUINS, three_d=True).layout.scene
    assert (flat.yaxis.scaleanchor, flat.yaxis.scaleratio) == ("x", 1)
    scales = [solid.aspectratio[axis] / np.ptp(solid[f"{axis}axis"].range) for axis in "xyz"]
    assert_allclose(scales, scales[0])


def test_the_chosen_axes_are_drawn_with_their_shares():
    figure = mds.figures.map(PENGUINS, axes=(3, 1))
    assert_allclose(np.c_[figure.data[0].x, figure.data[0].y], PENGUINS.points[:, [2, 0]])
    assert (figure.layout.xaxis.title.text, figure.layout.yaxis.title.text) == ("Axis 3 (9.1%)", "Axis 1 (68.8%)")
    assert mds.figures.map(mds.analyze(STAR, method="ratio")).layout.xaxis.title.text == "Axis 1"


@pytest.mark.parametrize("three_d", [False, True])
@pytest.mark.parametrize("column", ["few", "many", "number", "whole", "when", "nothing"])
def test_any_column_can_colour_size_and_mark(column, three_d):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(40, 3))).assign(
        few=["a", "b", None, "c"] * 10,
        many=[f"n{i % 25}" for i in range(40)],
        number=np.append(rng.normal(size=39), np.nan),
        whole=[1, 2] * 20,
        when=pd.date_range("2020-01-01", periods=40, freq="ME"),
        nothing=np.nan,
    )
    result = mds.analyze(mds.read(frame).with_roles(dict.fromkeys(frame.columns[3:], "annotation")), dimensions=3)
    for outline in ("none", "hull"):
        figure = mds.figures.map(result, color=column, size=column, symbol=column, three_d=three_d, outline=outline)
        assert sorted(int(label) for trace in figure.data for label in trace.customdata or ()) == list(range(40))


@pytest.mark.parametrize("three_d", [False, True])
def test_every_layer_at_once(three_d):
    figure = mds.figures.map(
        PENGUINS,
        comparison=mds.compare(PENGUINS, mds.analyze(PENGUINS.dataset, metric="manhattan")),
        placed=mds.place(PENGUINS, PENGUINS.dataset.frame[:2]),
        clusters=3,
        three_d=three_d,
        arrows=["body mass (g)"],
        selection=["Adelie 39"],
    )
    names = {trace.name for trace in figure.data}
    assert {f"{name} ({size})" for name, size in mds.clusters(PENGUINS, 3).value_counts().items()} <= names
    assert {"Selected", "True neighbour", "False neighbour", "New row"} <= names


def test_a_group_too_small_for_an_ellipse_gets_a_hull_and_the_legend_says_so():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(8, 2))).assign(group=list("aaaaabbb"))
    figure = mds.figures.map(mds.analyze(frame), color="group", outline="ellipse")
    outlines = [(len(trace.x), trace.line.dash) for trace in figure.data if trace.fill == "toself"]
    assert outlines == [(73, "solid"), (4, "dot")]
    assert [trace.name for trace in figure.data[-2:]] == ["95% of a group", "Too few for an ellipse"]


def test_twins_and_a_single_axis_keep_their_labels():
    twins = mds.analyze(pd.DataFrame([*RECT, RECT[0]], list("abcde")))
    assert sorted(label.text for label in mds.figures.map(twins).layout.annotations) == list("abcde")
    assert (
        len(mds.figures.map(mds.analyze(RECT, dimensions=1), three_d=True, misfit=True, labels=True).layout.annotations)
        == 4
    )


def test_a_crowd_is_solid_in_3d_and_shrinks_behind_a_selection():
    result = mds.analyze(np.random.default_rng(0).normal(size=(600, 3)), dimensions=3)
    usual, chosen = (mds.figures.map(result, three_d=True, selection=labels) for labels in ([], ["7"]))
    assert usual.data[0].marker.opacity == 1
    assert chosen.data[0].marker.size < usual.data[0].marker.size
    assert {label.text for label in chosen.layout.scene.annotations} == {
        "7",
        *map(str, mds.neighbours_of(result, "7").true.index),
    }


def test_no_group_of_a_flat_crowd_covers_the_others():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(3000, 2))).assign(group=["a"] * 1500 + ["b"] * 1499 + ["rare"])
    traces = mds.figures.map(mds.analyze(frame), color="group").data
    painted = [trace.meta["group"] for trace in traces for _ in trace.customdata]
    assert len(painted) == 3000
    assert 0.4 < painted[-600:].count("a") / 600 < 0.6
    assert [trace.name for trace in traces if trace.showlegend and trace.customdata] == [
        "a (1,500)",
        "b (1,499)",
        "rare (1)",
    ]
    assert len({(trace.name, trace.legendgroup) for trace in traces}) == 3


def test_a_stress_map_carries_its_stress():
    result = mds.analyze(STAR, method="ratio")
    assert mds.figures.map(result).layout.annotations[-1].text == f"Stress-1 in 2 dimensions: {result.stress1:.3f}"


def test_labels_thin_out_and_return_on_zooming():
    assert 5 < len(mds.figures.map(PENGUINS).layout.annotations) <= 20
    inside = (np.abs(PENGUINS.points[:, :2] - [2, -0.5]) < [0.25, 0.15]).all(axis=1)
    labels = {label.text for label in mds.figures.map(PENGUINS, zoom=(1.7, 2.3, -0.7, -0.3)).layout.annotations}
    assert set() < set(PENGUINS.labels[inside]) <= labels


def test_users_text_reaches_no_figure_as_markup():
    result = mds.analyze(tricky_table())
    drawn = mds.figures.map(result, color="kind", size="<i>b</i>", arrows=["<i>b</i>"])
    drawn.update_traces(customdata=None, meta=None).update_annotations(name=None)  # None of these is ever shown.
    for figure in (drawn, mds.figures.heatmap(result), mds.figures.shepard(result), mds.figures.residuals(result)):
        text = str(figure.to_dict())
        assert "&lt;b&gt;x" in text
        assert not [piece for piece in ("<b>x", "$x", "<i>", "<u>", "<img") if piece in text]


def test_the_heatmap_is_b_centred_on_zero_with_values_written_in():
    result = mds.analyze(mds.samples.load("firms"))
    heatmap = mds.figures.heatmap(result).data[0]
    assert_allclose(heatmap.z, result.b_matrix)
    assert (heatmap.zmin, heatmap.text[0][1]) == (-heatmap.zmax, "−2.38")
    assert list(mds.figures.heatmap(result, heatmap="D", by_similarity=True).data[0].x) != list(result.labels)


def test_the_scree_plot_shows_negative_eigenvalues():
    assert_allclose(mds.figures.scree(mds.analyze(STAR)).data[-1].y, [-0.25])


def test_a_shepard_diagram_of_many_pairs_is_a_density():
    assert mds.figures.shepard(PENGUINS).data[0].type == "heatmap"
    assert len(mds.figures.stress_by_dimensions(PENGUINS).data[0].x) > 3


def test_a_classical_map_needs_neither_numba_nor_streamlit():
    program = (
        "import sys, mds_core as mds; result = mds.analyze(mds.samples.load('penguins'), metric='manhattan');"
        "mds.figures.map(result); result.stress1; sys.exit(bool({'numba', 'streamlit'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
