"""Segments: their number, descriptions and names, and where they travel."""

import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.cluster.hierarchy import dendrogram, linkage
from scipy.spatial.distance import pdist, squareform

import mds_core as mds
from mds_core.figures.dendrogram import dendrogram_spec
from mds_core.figures.scenery import scene_of
from mds_core.insight.segments.membership import segments_of
from mds_core.insight.segments.naming import colored_by, holding, rename_group
from mds_core.insight.segments.suggestion import silhouette
from mds_core.sharing.files import pack, unpack, unpack_picture

SIZES = {"rich": 30, "family": 20, "young": 10}
THREE = mds.View(clusters=3)
NAMES = {1: "Affluent", 2: "Families", 3: "Starters"}


def households():
    rng, kinds = np.random.default_rng(0), np.repeat(list(SIZES), list(SIZES.values()))
    centres = pd.DataFrame({"income": [90, 40, 40], "children": [0, 4, 0], "age": [50, 50, 22]}, list(SIZES))
    frame = centres.loc[kinds].astype(float) + rng.normal(size=(60, 3)) * [6, 0, 3]
    frame = frame.assign(children=frame["children"] + rng.integers(2, size=60), secret=np.char.add("code-", kinds))
    return frame.set_axis([f"{kind} {n}" for n, kind in enumerate(kinds)])


HOUSEHOLDS = households()
RESULT = mds.analyze(HOUSEHOLDS)
NAMED = mds.name_segments(RESULT, THREE, NAMES)


def plain(points, **settings):
    return mds.analyze(mds.read(points, kind="table"), standardize="none", metric="euclidean", **settings)


def holders(result, view):
    membership = mds.segments(result, view).membership
    return {name: set(membership.index[membership == name]) for name in membership.unique() if not name.isdigit()}


def contents(project):
    with zipfile.ZipFile(io.BytesIO(pack(project))) as archive:
        return b"".join(archive.read(name) for name in archive.namelist())


NO_CLUSTERS = {
    "gaussian": lambda rng, shape: rng.normal(size=shape),
    "long": lambda rng, shape: rng.normal(size=shape) * np.geomspace(8, 1, shape[1]),
    "uniform": lambda rng, shape: rng.random(shape),
    "skewed": lambda rng, shape: rng.lognormal(size=shape),
}


@pytest.mark.parametrize("kind", NO_CLUSTERS)
def test_data_without_clusters_have_no_clear_number(kind):
    shapes = [(15, 2), (20, 10), (40, 30), (100, 1), (100, 3)] * 4
    clouds = (NO_CLUSTERS[kind](np.random.default_rng(seed), shape) for seed, shape in enumerate(shapes))
    found = [mds.suggest_segments(plain(cloud, dimensions=1)) for cloud in clouds]
    assert sum(each.is_clear for each in found) <= 2
    assert all(("no clear number" in each.sentence) != each.is_clear for each in found)


@pytest.mark.parametrize(("number", "size", "limit"), [(2, 30, None), (3, 45, None), (5, 150, None), (4, 400, 120)])
def test_planted_clusters_are_counted_despite_an_outlier(number, size, limit):
    points = np.random.default_rng(number).normal(size=(size, 6)) + 10 * np.eye(6)[np.arange(size) % number]
    found = mds.suggest_segments(plain(points, exact_limit=limit))
    assert (found.number, found.is_clear) == (number, True)
    points[0] = 100
    found = mds.suggest_segments(plain(points))
    assert (found.number, found.is_clear) == (number + 1, True)


def test_the_silhouette_of_five_points_on_a_line():
    matrix = squareform(pdist(np.array([[0], [2], [6], [10], [30]])))
    widths = [1 - 2 / 8, 1 - 2 / 6, 1 - 4 / 5, 1 - 4 / 9, 0]
    assert silhouette(matrix, np.array([0, 0, 1, 1, 7])) == pytest.approx(np.mean(widths))


@pytest.mark.parametrize("values", [[0, 1], [0, 1, 5], [0, 0, 0, 0, 0, 1]])
def test_a_handful_of_objects_or_twins_can_be_segmented(values):
    result = plain(np.array(values, dtype=float)[:, None], dimensions=1)
    assert not mds.suggest_segments(result).is_clear
    assert mds.segments(result, mds.View(clusters=10)).summary["objects"].sum() == len(values)


def test_segments_have_sizes_plain_words_and_a_profile():
    found = mds.segments(RESULT, THREE)
    assert found.summary["objects"].tolist() == [30, 20, 10]
    words = [set(each.split(", ")) for each in found.summary["description"]]
    assert words[0] >= {"high income", "few children"} and words[1] >= {"many children", "low income"}
    assert found.summary["description"].iloc[2].startswith("low age")
    means = HOUSEHOLDS.groupby(found.membership).mean(numeric_only=True).T
    pd.testing.assert_frame_equal(found.profile.loc[means.index, means.columns], means, check_names=False)
    assert found.profile.loc["secret = code-rich"].tolist() == [1, 0, 0, 0.5]
    assert mds.segments(RESULT, mds.View()) is None


def test_categories_gaps_reversed_scales_and_matrices_are_described():
    frame = HOUSEHOLDS.assign(owner=(HOUSEHOLDS["income"] > 60) * 1.0, flat=0.1)
    frame.loc[frame.index[::7], "age"] = np.nan
    data = mds.read(frame.drop(columns=["income", "children"])).with_reversed(["age"])
    words = mds.segments(mds.analyze(data, metric="gower"), THREE).summary["description"]
    assert {"mostly owner", "secret mostly code-rich"} <= set(words.iloc[0].split(", "))
    assert "high age (reversed)" in words.iloc[2] and "flat" not in "".join(words)
    words = mds.segments(mds.analyze(RESULT.distances), THREE).summary["description"]
    assert [each.count(kind) for each, kind in zip(words, SIZES, strict=True)] == [3, 3, 3]


def test_a_name_never_passes_to_other_objects():
    given = holders(RESULT, NAMED)
    assert {name: len(labels) for name, labels in given.items()} == {"Affluent": 30, "Families": 20, "Starters": 10}
    data = RESULT.dataset
    fewer_rich = mds.analyze(data.excluding(HOUSEHOLDS.index[:15]))
    others = [mds.analyze(data.with_roles({name: "ignored"})) for name in ("age", "children", "income")]
    for result in [RESULT, fewer_rich, mds.analyze(HOUSEHOLDS[::-1], dimensions=3), *others]:
        for number in range(1, 8):
            for name, labels in holders(result, NAMED.changed(clusters=number)).items():
                assert labels == given[name] & set(result.labels)
    assert mds.segments(fewer_rich, NAMED).summary.index.tolist() == ["Families", "Affluent", "Starters"]
    merged = segments_of(RESULT, NAMED.changed(clusters=2))
    assert set(merged.names) & set(given) == {"Affluent"} and list(merged.near_names.values()) == ["Families"]


def test_the_name_of_a_large_segment_is_small_and_as_faithful():
    points = np.random.default_rng(0).normal(size=(3000, 2)) + 20 * (np.arange(3000) % 3 == 0)[:, None]
    result = plain(points, exact_limit=300)
    view = mds.name_segments(result, mds.View(clusters=2), {1: "Most"})
    assert len(view.segments.names[0].members) == 500 and len(holders(result, view)["Most"]) == 2000
    assert not holders(result, view.changed(clusters=1)) and not holders(result, view.changed(clusters=4))


def test_renaming_keeps_colours_and_refuses_clashes():
    view = mds.name_segments(RESULT, NAMED.changed(colors={"Affluent": "#123456"}), {"Affluent": " Top ", 3: ""})
    groups = scene_of(mds.Project(RESULT, view)).groups
    assert (groups.names, groups.colors[0]) == (["Top", "Families", "3"], "#123456")
    swapped = mds.name_segments(RESULT, NAMED, {1: "Families", 2: "Affluent"})
    assert len(holders(RESULT, swapped)["Families"]) == 30
    for names, message in [({1: "Families"}, "taken"), ({1: "7"}, "another"), ({9: "a"}, "no segment")]:
        with pytest.raises(mds.InputError, match=message):
            mds.name_segments(RESULT, NAMED, names)
    with pytest.raises(mds.InputError, match="60 characters"):
        mds.name_segments(RESULT, NAMED, {1: "x" * 61})


def test_own_groups_colour_the_map_and_an_object_is_in_one():
    view = mds.name_group(RESULT, NAMED, "A", RESULT.labels[:10])
    view = mds.name_group(RESULT, view, "B", RESULT.labels[5:20])
    groups = scene_of(mds.Project(RESULT, view)).groups
    assert (groups.names, groups.counts, groups.real) == (["A", "B", "(the rest)"], [5, 15, 40], 2)
    assert mds.segments(RESULT, rename_group(view, "A", None)).summary["objects"].tolist() == [15, 45]
    assert scene_of(mds.Project(mds.analyze(HOUSEHOLDS[30:]), view)).groups is None
    assert holders(RESULT, colored_by(view, clusters=view.segments.number)) == holders(RESULT, NAMED)


def test_a_group_rests_where_its_labels_stand_for_other_objects():
    numbered = HOUSEHOLDS.reset_index(drop=True).assign(shop=np.arange(60) % 6)
    data = mds.read(numbered).with_roles({"shop": "annotation"})
    view = mds.name_group(mds.analyze(data), mds.View(), "A", [0, 1, 2])
    view = mds.name_group(mds.analyze(data), view, "A", [2, 3])
    by_shop = mds.analyze(data.one_per("shop"))
    assert mds.segments(by_shop, view) is None
    assert holders(mds.analyze(data), mds.name_group(by_shop, view, "B", [1, 5]))["A"] == {0, 1, 2, 3}


def test_segments_that_a_filter_keeps_stay_as_they_were(tmp_path, monkeypatch):
    whole = plain(np.random.default_rng(0).random((120, 3)))
    view = mds.name_segments(whole, mds.View(clusters=8), {2: "Mine"})
    before = mds.segments(whole, view).membership.replace({"1": "Segment 1", "5": "Segment 5"})
    view = holding(whole, view, ["1", "Mine", "5"])
    kept = before[before.isin(["Segment 1", "Mine", "Segment 5"])]
    result = mds.analyze(whole.dataset.where(None, kept.index), metric="chebyshev")
    opened = unpack(pack(mds.trim(mds.Project(result, view))))
    monkeypatch.chdir(tmp_path)
    mds.save(result, "map.mds", view)
    exec(mds.export.script(result, view), made := {})
    for found in (mds.segments(result, view), mds.segments(opened.analysis, opened.view), made["segments"]):
        assert found.membership.tolist() == kept.tolist()
    assert "3 of 8 segments" in mds.export.methods(result, view)
    assert mds.segments(whole, view).membership.equals(before)
    assert len(mds.segments(result, view.changed(clusters=4)).summary) == 4


def test_neither_is_tested_even_after_an_export():
    grouped = mds.name_group(RESULT, NAMED, "A", RESULT.labels[:10])
    for view in (NAMED, grouped):
        with pytest.raises(mds.InputError, match="No test"):
            mds.permanova(RESULT, mds.segments(RESULT, view).membership)
        assert "PERMANOVA" not in mds.export.methods(RESULT, view)
    again = mds.analyze(mds.read(mds.export.table(RESULT, grouped)))
    for column in ("Map segment", "Map group"):
        with pytest.raises(mds.InputError, match="No test"):
            mds.permanova(again, column)
    assert "3 segments (n = 30, 20 and 10) by Ward's" in mds.export.methods(RESULT, NAMED)
    assert "picked 1 group on the map (n = 10)" in mds.export.methods(RESULT, grouped)


def test_the_dendrogram_is_scipys_in_the_colours_of_the_map():
    spec = dendrogram_spec(RESULT, NAMED.changed(colors={"Starters": "#123456"}, order=["Starters"]))
    merges = linkage(squareform(RESULT.distances, checks=False), "ward")
    assert spec["layout"]["yaxis"]["ticktext"] == dendrogram(merges, labels=list(RESULT.labels), no_plot=True)["ivl"]
    assert max(np.nanmax(line["x"]) for line in spec["data"]) == pytest.approx(merges[-1, 2])
    line = next(line for line in spec["data"] if line["line"]["color"] == "#123456")
    leaves = [spec["layout"]["yaxis"]["ticktext"][int(row)] for row in line["y"][line["x"] == 0]]
    assert set(leaves) == holders(RESULT, NAMED)["Starters"]


def test_a_view_only_link_has_descriptions_but_nothing_about_a_lone_member():
    frame = HOUSEHOLDS.assign(loan=np.append(np.zeros(59), 7654321), kind=[*["usual"] * 59, "bankrupt"])
    result = mds.analyze(frame.drop(columns="secret"), metric="gower")
    view = mds.name_segments(result, mds.View(clusters=4), {1: "Affluent"})
    assert "bankrupt" in mds.segments(result, view).summary["description"].iloc[-1]
    picture = unpack_picture(pack(mds.trim(mds.Project(result, view), view_only=True)))
    first, *_, lone = picture.segments
    assert (first.name, first.objects, lone.objects, lone.words) == ("Affluent", 30, 1, "")
    assert "high income" in first.words and picture.view.segments == mds.Segments()
    assert b"bankrupt" not in contents(picture) and b"loan" not in contents(picture)
    assert b"high income" in mds.export.report(picture)


def test_a_copy_holds_only_the_names_on_screen_and_no_label_off_the_map():
    view = mds.name_group(RESULT, NAMED, "Defaulters", RESULT.labels[:10])
    result = mds.analyze(RESULT.dataset.excluding(["rich 7"]))
    for shown, kept, gone in [
        (view, b"Defaulters", [b"Affluent"]),
        (colored_by(view, clusters=3), b"Affluent", [b"Defaulters"]),
        (colored_by(view, clusters=2), b"Affluent", [b"Families"]),
        (colored_by(view, "age"), b"age", [b"Affluent", b"Defaulters"]),
    ]:
        trimmed = mds.trim(mds.Project(result, shown))
        assert kept in contents(trimmed)
        assert not any(each in contents(trimmed) for each in [*gone, b"rich 7", b"code-"])
        opened = unpack(pack(trimmed))
        assert kept == b"age" or holders(opened.analysis, opened.view) == holders(result, shown)


def test_the_report_leads_with_title_map_and_segments_whose_names_stay_text():
    view = mds.name_segments(RESULT, NAMED.changed(title="Homes"), {1: "<img src=x>"})
    body = mds.export.report(RESULT, view).decode().partition("<h1>")[2]
    places = [body.index(each) for each in ("Homes", 'class="map"', "<h2>Segments", "high income", "<details")]
    assert places == sorted(places) and "<img" not in body and "code-" not in body


def test_the_workbook_has_segments_while_a_column_colours_the_map():
    view = colored_by(mds.name_segments(RESULT, NAMED, {1: "=1+1"}), "age")
    book = openpyxl.load_workbook(io.BytesIO(mds.export.workbook(RESULT, view)))
    assert [cell.value for cell in book["Segments"][2]][:3] == ["=1+1", 30, 0.5]
    assert book["Segments"]["A2"].data_type == "s" and book["Segment profiles"]["C1"].value == "Families"
    assert [cell.value for cell in book["Coordinates"][61]][::3] == ["young 59", "Starters"]


@pytest.mark.parametrize("clusters", [0, 3])
def test_projects_and_the_script_make_them_again(clusters, tmp_path, monkeypatch):
    view = mds.name_group(RESULT, NAMED, "It's mine", RESULT.labels[:10]).changed(clusters=clusters)
    monkeypatch.chdir(tmp_path)
    mds.save(RESULT, "map.mds", view)
    assert mds.export.table(mds.load_project("map.mds")) == mds.export.table(RESULT, view)
    exec(mds.export.script(RESULT, view), made := {})
    assert made["segments"].membership.equals(mds.segments(RESULT, view).membership)
    assert mds.export.table(made["result"], made["view"]) == mds.export.table(RESULT, view)
