"""The 3D scene, paths, "show only" and what the browser is sent. Gestures are tested in test_browser_explorer.py."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial import Delaunay

import mds_core as mds
from mds_core import resting
from mds_core.data.ordering import in_order
from mds_core.figures.dots import Dots
from mds_core.figures.finding import lassoed, matching
from mds_core.figures.layers import layers_of
from mds_core.figures.live import live_map
from mds_core.figures.paths import Stops
from mds_core.figures.scatter import assemble
from mds_core.figures.scenery import MOST_EXPLORED, scene_of
from mds_core.figures.style import Canvas, to_json
from mds_core.insight.outlines import outline
from mds_core.sharing.files import pack, unpack, unpack_picture

PENGUINS = mds.analyze(mds.samples.load("penguins"), dimensions=3)
SOLID = mds.View(three_d=True, color="species")


def visits():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(9, 3)), list("abcdefghi"), list("xyz"))
    months = ["Mar", "Jan", "Feb", "Feb", "Jan", "Jan", "Apr", None, "Jan"]
    return mds.analyze(frame.assign(site=[*"AAABBBBB", None], month=months), dimensions=3)


@pytest.mark.parametrize("canvas", [Canvas(), Canvas.within(360), Canvas(1600, 800)])
@pytest.mark.parametrize("spreads", [(1, 1, 1), (9, 1, 0.1), (1, 1, 6)])
def test_the_scene_fills_the_plot_and_stays_within_it(canvas, spreads):
    points = np.random.default_rng(0).normal(size=(200, 3)) * spreads
    result = mds.analyze(points, standardize="none", dimensions=3)
    scene = scene_of(mds.Project(result, mds.View(three_d=True, axes=np.argsort(np.argsort(np.negative(spreads))) + 1)))
    spec, stage = assemble(Dots(scene), layers_of(scene), canvas)
    shares = stage.pixels(np.vstack([scene.points, stage.floor, stage.top_of_post])) / stage.area
    assert 0 < shares.min() < shares.max() < 1
    assert np.ptp(shares, axis=0).max() > 0.74
    names = spec["layout"]["annotations"]
    assert len(names) == 3
    assert all(0 < name[side] < 1 for name in names for side in "xy")
    left, right, near, far = stage.pixels(stage.floor[[0, 1, 0, 3]])
    assert left[0] < right[0] and far[1] < near[1], "the axes run as they do in 2D"


@pytest.mark.parametrize(("objects", "stems"), [(30, 30), (300, 0)])
def test_the_shadows_are_the_2d_map_and_few_objects_have_stems(objects, stems):
    result = mds.analyze(np.random.default_rng(0).normal(size=(objects, 3)), dimensions=3)
    traces = mds.figures.map(result, three_d=True, grid=False, ticks=False).data
    dots, floor, _, shadows, *rest = traces
    assert_allclose(np.c_[shadows.x, shadows.y], result.points[:, :2])
    assert set(shadows.z) == set(floor.z)
    assert floor.z[0] < min(dots.z)
    assert sum(len(trace.x) // 3 for trace in rest) == stems


def test_an_ellipsoid_holds_95_in_100_and_a_hull_all():
    points = np.random.default_rng(0).normal(size=(4000, 3)) @ [[3, 1, 0], [0, 1, 1], [0, 0, 0.2]]
    held = {shape: Delaunay(outline(points, shape) * 1.0001).find_simplex(points) >= 0 for shape in ("ellipse", "hull")}
    assert held["ellipse"].mean() == pytest.approx(0.95, abs=0.012)
    assert held["hull"].all()


@pytest.mark.parametrize("shape", ["hull", "ellipse"])
def test_groups_of_any_size_have_outlines_in_3d(shape):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(16, 3))).assign(group=list("abbcccddddeeeeee"))
    figure = mds.figures.map(mds.analyze(frame, dimensions=3), three_d=True, color="group", outline=shape)
    assert [trace.meta["group"] for trace in figure.data if trace.type == "mesh3d" and trace.meta] == list("cde")


@pytest.mark.parametrize(
    "values",
    [
        "January|february|MAR|Apr.|Sept|Dec",
        "janvier|février|juin|juillet|août|déc.",
        "Jan|März|Mai|Okt|Dez",
        "Nov 2019|Dec 2019|Jan 2020|Apr 2020",
        "Nov-99|Dec-99|Jan-00|Apr-21",
        "30 Nov 2019|2 Dec 2019|1st January 2020|March 3, 2020",
        "2019-11|2019-12|2020-1|2020-10",
        "2019-12-31|2020-01-02|2020-02-01",
        "31/12/2019|02/01/2020|01/02/2020",
        "12/31/2019|01/02/2020|02/01/2020",
        "13.1.20 9:00 am|13.1.20 12:30 pm|13.1.20 1:00 pm",
        "11/2019|02/2020|10/2020",
        "Q4 2019|Q1 2020|Q2 2020",
        "2019Q4|2020Q1",
        "Baseline|week 2|week 10",
        "day -7|day -1|day 0.5|day 3",
        "Mon|Tue|Thursday|Sun",
        "Spring 2020|Autumn 2020|Spring 2021",
        "pre|post|follow-up",
    ],
)
def test_steps_come_in_their_usual_order(values):
    expected = values.split("|")
    ranks, found, _ = in_order(pd.Series([*expected[::-1], None]))
    assert (found, ranks.tolist()) == (expected, [*range(len(expected))[::-1], -1])


def test_dates_that_could_be_read_either_way_say_how_they_were():
    assert in_order(pd.Series(["01/02/2020", "02/01/2020"]))[1:] == (["01/02/2020", "02/01/2020"], "month first")
    assert in_order(pd.Series(["02/01/2020", "01/02/2020"]))[1:] == (["02/01/2020", "01/02/2020"], "day first")
    assert in_order(pd.Series(["egg", "larva", "adult"]))[1] == ["egg", "larva", "adult"]


@pytest.mark.parametrize("three_d", [False, True])
def test_a_path_joins_its_dots_in_order_through_the_mean_of_replicates(three_d):
    result, view = visits(), mds.View(three_d=three_d, path_by="site", path_order="month", path_step="Feb")
    scene = scene_of(mds.Project(result, view))
    a, b, c, d, e, f, g = scene.points[:7]
    stops = Stops.of(scene, scene.paths)
    assert_allclose(stops.points, [b, c, a, (e + f) / 2, d, g])
    assert stops.legs.tolist() == [0, 1, 3, 4]
    traces = mds.figures.map(result, view).data
    assert_allclose(traces[1].x[:2], [b[0], c[0]])
    tip, barb = np.c_[traces[2].x, traces[2].y, traces[2].z if three_d else np.empty((len(traces[2].x), 0))][:2]
    assert (tip - barb) @ (c - b) > 0
    assert [len(trace.x) for trace in traces if trace.name == "month: Feb"] == [2]


def test_show_only_draws_those_objects_where_they_were():
    chosen = ["Adelie 1", "Gentoo 34", "Gentoo 80"]
    whole, part = (mds.figures.map(PENGUINS, SOLID, only=only) for only in ((), chosen))
    assert [label for trace in part.data for label in trace.customdata or ()] == chosen
    assert part.layout.scene.xaxis.range == whole.layout.scene.xaxis.range
    view, everywhere = SOLID.changed(only=chosen), np.array([[-9, -9], [9, -9], [9, 9], [-9, 9.0]])
    assert lassoed(PENGUINS, view, everywhere, np.eye(4)[[0, 2, 3]]).tolist() == chosen
    assert matching(PENGUINS, view, "GENTOO").tolist() == chosen[1:]


def test_a_search_prefers_an_exact_match():
    assert matching(PENGUINS, SOLID, "gentoo 3").tolist() == ["Gentoo 3"]
    assert len(matching(PENGUINS, SOLID, "too 3")) == 11
    assert len(matching(PENGUINS, SOLID.changed(label_by="island"), "biscoe")) == 167


def test_the_new_choices_are_saved_rest_and_name_nothing_that_is_withheld():
    view = mds.View(path_by="site", path_order="month", path_step="Apr", only=["a", "g"], spin=True, three_d=True)
    project = mds.Project(visits(), view)
    assert unpack(pack(mds.trim(project))).view == view
    scene = unpack_picture(pack(mds.trim(project, view_only=True))).scene
    assert (scene.paths.steps, scene.is_shown.sum(), scene.view.spin) == (["Jan", "Feb", "Mar", "Apr"], 2, True)
    rested = resting.for_map(view, PENGUINS)
    assert (rested.path_by, rested.path_order, rested.only) == (None, None, ())
    fewer = mds.analyze(project.analysis.dataset.excluding(["g"]))
    left = mds.trim(mds.Project(fewer, resting.for_map(view, fewer))).view
    assert (left.only, left.path_step) == (("a",), None)


@pytest.mark.parametrize("three_d", [False, True])
def test_a_crowd_is_whole_and_its_places_are_sent_once(three_d):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(30_000, 3))).assign(side=rng.choice(["a", "b"], 30_000))
    result = mds.analyze(frame, dimensions=3)

    def sent(**view):
        project = mds.Project(result, mds.View(three_d=three_d, **view))
        return live_map(scene_of(project, most_drawn=MOST_EXPLORED), Canvas())

    def news(after, before):
        return len(to_json(after.brief)) + sum(
            len(bytes(after.parcels[each])) for each in after.parcels.keys() - before.parcels
        )

    plain, colored = sent(), sent(color="side")
    places = np.frombuffer(plain.parcels[plain.brief["parcels"]["places"]].arrays, "<f4")
    assert_allclose(places.reshape(-1, 30_000).T, result.points[:, : 2 + three_d], atol=1e-6)
    assert colored.brief["parcels"]["places"] == plain.brief["parcels"]["places"]
    assert news(sent(color="side", selection=["7"], hidden=["b"]), colored) < 10_000
