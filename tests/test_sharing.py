"""Project files and links: whole on return, bounded when damaged, and trimmed before they leave."""

import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal
from shapes import matrix_of

import mds_core as mds
from mds_core.data.read_options import ReadOptions
from mds_core.data.shape import Shape
from mds_core.recipe import File, Inputs, Recipe
from mds_core.sharing import links
from mds_core.sharing.contents import contents
from mds_core.sharing.files import pack, unpack, unpack_picture

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def accounts():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(12, 3)).round(2), [f"é{i}" for i in range(12)], ["x", "y", "z"])
    frame = frame.assign(
        region=["NA", "", None] * 4,
        email=[f"private{i}@example.org" for i in range(12)],
        salary_private=rng.normal(size=12),
        flat_private=1.0,
        since=pd.to_datetime(["2020-01-31 10:30", None] * 6),
    ).rename(index={"é3": "excluded_private", "é4": "empty_private"})
    frame.iloc[4, :3] = frame.iloc[0, 1] = np.nan
    frame.loc["empty_private", "flat_private"] = np.nan
    data = mds.read(frame).with_roles({"email": "annotation", "salary_private": "ignored", "since": "annotation"})
    notes = pd.DataFrame({"owner_private": ["p", "q"]}, ["é1", "stranger_private"])
    return data.with_annotations(notes).excluding(["excluded_private"])


def unpacked_text(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return b"".join(map(archive.read, archive.namelist())).decode("latin-1")


def rewritten(content, **entries):
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, entries.get(name.partition(".")[0], old.read(name)))
    return out.getvalue()


def manifest_of(content):
    return json.loads(zipfile.ZipFile(io.BytesIO(content)).read("project.json"))


@pytest.mark.parametrize("method", ["classical", "ordinal"])
def test_a_project_comes_back_whole(accounts, tmp_path, method):
    result = mds.analyze(accounts, method=method, dimensions=3)
    view = mds.rotate(result, mds.View(page="fit", color="region", selection=["é1"], camera=np.arange(9.0)), 30)
    comparison = mds.compare(result, mds.analyze(accounts, metric="manhattan"))
    project = mds.Project(result, view, comparison, mds.place(result, accounts.frame[:2]))
    mds.save(project, tmp_path / "study.mds")
    back = mds.load_project(tmp_path / "study.mds")
    assert (back.view, back.analysis.settings, back.analysis.notes) == (view, result.settings, result.notes)
    assert_frame_equal(back.analysis.dataset.frame, accounts.frame, check_dtype=False)
    assert_frame_equal(back.analysis.dataset.attributes, accounts.attributes, check_dtype=False)
    assert_frame_equal(back.analysis.coordinates, result.coordinates, check_exact=True)
    assert_frame_equal(back.placed, project.placed)
    assert back.comparison.moves.equals(comparison.moves)
    assert back.analysis.stress1 == result.stress1


@pytest.mark.parametrize("data", [mds.samples.load("colours"), np.random.default_rng(0).normal(size=(7, 3))])
def test_matrices_and_numbered_rows_come_back(data):
    result = mds.analyze(data)
    back = unpack(pack(mds.Project(result))).analysis
    assert_frame_equal(back.distances, result.distances, check_names=False, check_index_type=False)
    assert list(back.labels) == list(result.labels)


def test_opening_never_refits(monkeypatch):
    content = pack(mds.Project(result := mds.analyze(mds.samples.load("airports"), method="ratio")))
    monkeypatch.delattr("mds_core.solvers.stress.fit.fit_stress")
    assert_array_equal(unpack(content).analysis.points, result.points)


def test_version_1_files_and_links_still_open():
    """These fixtures were written by the first release. Never write them anew."""
    expected = json.loads((FIXTURES / "version1.json").read_text("utf-8"))
    saved = {"file": (FIXTURES / "version1.mds").read_bytes(), "link": links.parse(expected["link"]["url"]).content}
    for kind, content in saved.items():
        project = unpack(content)
        assert project.analysis.coordinates.to_dict("split") == expected[kind]["coordinates"]
        assert project.view == mds.View(**expected[kind]["view"])
        assert project.analysis.settings == mds.Settings(**expected[kind]["settings"])
        assert project.analysis.stress1 == pytest.approx(expected[kind]["stress1"])
    project = unpack(saved["file"])
    assert project.analysis.dataset.attributes.astype(str).fillna("").to_dict("list") == expected["file"]["columns"]
    assert project.comparison.m2 == expected["file"]["m2"]
    assert project.placed.to_dict("split") == expected["file"]["placed"]


@pytest.mark.parametrize(("kind", "expected"), json.loads((FIXTURES / "version1_kinds.json").read_text()).items())
def test_every_kind_of_version_1_project_opens_and_can_be_saved_again(kind, expected):
    """These too were written by the first release, which could not itself open the first."""
    first = unpack(links.Link("map", expected["content"]).content)
    for result in (first.analysis, unpack(pack(first)).analysis):
        assert result.labels.astype(str)[-1] == expected["last_label"]
        assert result.points[-1].tolist() == expected["last_point"]
        assert result.distances.iloc[0, 1] == pytest.approx(expected["distance"])
        assert list(result.dataset.attributes) == expected["columns"]
        assert ("each the mean of 5 values" in mds.export.methods(result)) == (kind == "pooled pairs")


def test_version_2_projects_and_pictures_still_open():
    """Once version 2 is released, never write these fixtures anew."""
    expected = json.loads((FIXTURES / "version2.json").read_text("utf-8"))
    project = mds.load_project(FIXTURES / "version2.mds")
    assert project.analysis.points.tolist() == expected["points"]
    assert project.analysis.stress1 == pytest.approx(expected["stress1"])
    assert (project.view.title, project.analysis.dataset.weights) == ("Brands", {"sweet": 2})
    assert len(project.analysis.dataset.raters) == 4
    assert mds.compare(project.analysis, project.pinned).m2 == pytest.approx(project.comparison.m2)
    assert_allclose(mds.place(project.analysis, project.new_rows), project.placed)
    assert "4 respondents" in mds.export.methods(unpack(links.parse(expected["copy"]).content).analysis)
    picture = unpack_picture(links.parse(expected["picture"]).content)
    assert picture.coordinates.to_numpy().tolist() == expected["points"]
    assert b"Brands" in mds.export.report(picture)


def test_the_defaults_that_version_2_leaves_out_keep_their_values():
    """A saved project does not state them, so a changed one would change it."""
    defaults = json.loads((FIXTURES / "version2.json").read_text("utf-8"))["defaults"]
    for record in (mds.View, mds.Settings, Shape, ReadOptions):
        assert msgspec.convert(defaults[record.__name__], record) == record()


def test_a_version_1_project_is_as_editable_as_a_new_one():
    project = unpack((FIXTURES / "version1.mds").read_bytes())
    inputs = project.recipe.inputs
    assert (len(inputs.shape.excluded), dict(inputs.shape.roles)) == (1, {"opened": "annotation", "note": "ignored"})
    assert [(file.name, list(project.parts[file])) for file in inputs.annotations] == [("Saved annotations", ["tier"])]
    as_read = project.parts[inputs.data]
    assert (len(as_read.labels), as_read.excluded, as_read.joined, as_read.role("note")) == (9, (), None, "variable")


def test_a_recipe_comes_back_with_its_resting_choices_its_pin_and_no_file_s_name(accounts):
    as_read, (notes,) = accounts.as_read, accounts.annotations
    files = data, joined, resting, new = [
        File.of(f"secret {n}.csv", bytes([n])).read_with(sheet="Q1") for n in range(4)
    ]
    strangers, rows = pd.DataFrame({"tier": [1, 2], "is_new": [True, False]}, ["p", "q"]), accounts.frame[:2]
    shape = accounts.shape.changed(excluded=[*accounts.excluded, "gone"])
    inputs = Inputs(
        data, (joined, resting, joined), shape, mds.Settings(method="ratio", correction="lingoes", starts=1)
    )
    result, pinned = mds.analyze(accounts.with_annotations(notes), method="ratio", starts=1), mds.analyze(as_read)
    recipe = Recipe(inputs, mds.View(color="gone"), Inputs(data), True, new)
    parts = dict(zip(files, (as_read, notes, strangers, rows), strict=True))
    content = pack(mds.Project(result, mds.View(), mds.compare(result, pinned), None, pinned, rows, recipe, parts))
    assert "secret" not in unpacked_text(content)

    back = unpack(content)
    saved = back.recipe
    assert (saved.inputs.shape, saved.inputs.settings, saved.pairs_by_row) == (shape, inputs.settings, True)
    assert (saved.view, back.view) == (recipe.view, mds.View())
    assert saved.pinned == Inputs(saved.inputs.data)
    assert {(file.digest, file.options.sheet) for file in saved.files} == {(File.of("", content).digest, "Q1")}
    assert set(back.parts) == set(saved.files)
    assert_frame_equal(back.parts[saved.inputs.annotations[1]], strangers)
    assert list(back.analysis.dataset.attributes) == list(result.dataset.attributes)
    assert_array_equal(back.pinned.points, pinned.points)
    assert_frame_equal(back.new_rows, rows, check_dtype=False)


def test_a_project_whose_analysis_was_replaced_saves_that_analysis(accounts):
    opened = unpack(pack(mds.Project(mds.analyze(accounts))))
    assert "private" not in unpacked_text(pack(replace(opened, analysis=mds.analyze(mds.samples.load("firms")))))
    for other in (mds.analyze(mds.samples.load("airports")), mds.analyze(opened.analysis.dataset, metric="manhattan")):
        back = unpack(pack(replace(opened, analysis=other)))
        assert_array_equal(back.analysis.distances, other.distances)
        assert (back.recipe.inputs.shape, back.recipe.inputs.settings) == (other.dataset.shape, other.settings)


def test_respondents_weights_and_long_lists_come_back():
    lines = [
        f"{rater},{a},{b},{(rater * ord(a) + ord(b)) % 7 + 1}" for rater in range(5) for a, b in ("AB", "AC", "BC")
    ]
    pooled = mds.read("\n".join(["respondent,brand 1,brand 2,dissimilarity", *lines]).encode())
    back = unpack(pack(mds.Project(mds.analyze(pooled)))).analysis.dataset
    assert_array_equal(back.judgements.pooled([1, 0, 2, 0, 1]), pooled.judgements.pooled([1, 0, 2, 0, 1]))
    assert (back.facts, list(back.raters)) == (pooled.facts, list(pooled.raters))

    table = mds.read(pd.DataFrame(np.random.default_rng(0).normal(size=(4000, 3)), columns=list("abc")))
    result = mds.analyze(table.with_weights({"a": 3}).excluding(table.labels[:1500]).where("b", low=-1))
    project = mds.Project(result, mds.View(selection=result.labels.astype(str)))
    assert len(json.dumps(manifest_of(pack(project)))) < 3000
    back = unpack(pack(project))
    assert (back.view, back.analysis.dataset.shape) == (project.view, result.dataset.shape)
    assert back.analysis.stress1 == result.stress1


def test_the_rows_that_were_mapped_stay_so_if_the_rule_for_leaving_rows_out_changes(accounts):
    result = mds.analyze(accounts)
    content = pack(mds.Project(result))
    manifest = manifest_of(content)
    del manifest["project"]["recipe"]["inputs"]["shape"]["excluded"]
    assert_frame_equal(unpack(rewritten(content, project=json.dumps(manifest))).analysis.distances, result.distances)
    manifest = manifest_of(content)
    manifest["project"]["map"]["settings"]["gaps"] = "drop"
    fewer = unpack(rewritten(content, project=json.dumps(manifest))).analysis
    assert_frame_equal(fewer.coordinates, result.coordinates.drop(index="é0"))


@pytest.mark.parametrize("method", ["classical", "ratio"])
def test_a_saved_map_opens_and_exports_on_a_smaller_host(monkeypatch, method):
    result = mds.analyze(np.random.default_rng(0).normal(size=(120, 4)), metric="manhattan", method=method, starts=1)
    content = pack(mds.Project(result))
    monkeypatch.setenv("MDS_EXACT_LIMIT", "100")
    back = unpack(content)
    assert_array_equal(back.analysis.points, result.points)
    assert b"120 objects" in mds.export.report(back)
    assert mds.export.workbook(back).startswith(b"PK")


@pytest.mark.parametrize("version", [1, 2])
def test_a_manifest_with_no_metric_or_false_landmarks_is_refused(accounts, version):
    content = pack(mds.Project(mds.analyze(accounts))) if version == 2 else (FIXTURES / "version1.mds").read_bytes()
    for name, value in (("metric", None), ("landmarks", False)):
        manifest = manifest_of(content)
        saved = manifest["project"]["map"] if version == 2 else {**manifest, "solution": manifest["map"]}
        saved["settings" if name == "metric" else "solution"][name] = value
        with pytest.raises(mds.InputError, match="damaged"):
            unpack(rewritten(content, project=json.dumps(manifest)))


def test_trimming_leaves_all_that_is_private_behind(accounts):
    result = mds.analyze(accounts)
    comparison = mds.compare(result, mds.analyze(accounts.excluding([])))
    project = mds.Project(result, mds.View(color="region", selection=["é1", "excluded_private"]), comparison)
    assert "private" in unpacked_text(pack(project))
    trimmed = mds.trim(project)
    assert "private" not in unpacked_text(pack(trimmed))
    assert b"_private" not in mds.export.report(project).rpartition(b"<body>")[2]
    assert b"example.org" not in mds.export.report(project).rpartition(b"<body>")[2]
    assert "'region'" in " ".join(contents(project))

    back = unpack(pack(trimmed)).analysis
    assert list(back.dataset.attributes) == ["x", "y", "z", "region"]
    assert_allclose(mds.analyze(back.dataset, back.settings).points, result.points)
    assert "private1@" in unpacked_text(pack(mds.trim(project, also=["email"])))


def test_twenty_one_cities_fit_in_a_link():
    names = [f"{np.random.default_rng(i).bytes(5).hex()}" for i in range(21)]
    kilometres = matrix_of(np.random.default_rng(0).uniform(0, 3500, (21, 4))).round()
    result = mds.analyze(pd.DataFrame(kilometres, names, names), dimensions=3)
    view = mds.rotate(result, mds.View(three_d=True, camera=np.random.default_rng(1).normal(size=9)), 17)
    url = links.self_contained(pack(mds.trim(mds.Project(result, view))), "https://maps.example.org/steps")
    assert_array_equal(unpack(links.parse(url).content).analysis.points, result.points)
    assert links.self_contained(pack(mds.Project(mds.analyze(mds.samples.load("penguins")))), "") is None


def test_damage_gives_a_refusal_or_the_same_map(accounts):
    result = mds.analyze(accounts)
    content, rng, refusals = pack(mds.Project(result)), np.random.default_rng(0), 0
    for trial in range(400):
        damaged, at = bytearray(content), rng.integers(len(content))
        damaged[at] ^= 1 << rng.integers(8)
        try:
            assert_array_equal(unpack(bytes(damaged if trial % 4 else content[:at])).analysis.points, result.points)
        except mds.InputError:
            refusals += 1
    assert refusals > 300


def edits(saved):
    """Copies of a manifest with each of its values in turn removed, or replaced by wrong ones."""
    for key in saved if isinstance(saved, dict) else range(len(saved)):
        inner = edits(saved[key]) if isinstance(saved[key], dict | list) else []
        for value in (None, False, -1, 10**30, "x", [], [[1]], {"a": 1}, *inner):
            edited = saved.copy()
            edited[key] = value
            yield edited
        del (edited := saved.copy())[key]
        yield edited


@pytest.mark.parametrize("version", [1, 2])
def test_a_manifest_with_wrong_values_is_refused_or_can_be_drawn_and_exported(accounts, version):
    content = pack(mds.Project(mds.analyze(accounts), mds.View(color="region")))
    content = content if version == 2 else (FIXTURES / "version1.mds").read_bytes()
    refusals = 0
    for edited in list(edits(manifest_of(content)))[::3]:
        try:
            project = unpack(rewritten(content, project=json.dumps(edited)))
            mds.figures.scatter.map_spec(project, mds.figures.Canvas())
            mds.export.methods(project.analysis)
        except mds.InputError:
            refusals += 1
    assert refusals > 200


def test_a_picture_with_wrong_values_is_refused_or_can_be_drawn():
    content = links.parse(json.loads((FIXTURES / "version2.json").read_text("utf-8"))["picture"]).content
    refusals = 0
    for edited in list(edits(manifest_of(content)))[::3]:
        try:
            scene = unpack_picture(rewritten(content, project=json.dumps(edited))).scene
        except mds.InputError:
            refusals += 1
        else:
            mds.figures.scatter.scene_spec(scene, mds.figures.Canvas())
    assert refusals > 200


def test_newer_and_oversized_projects_are_refused(accounts):
    content = pack(mds.Project(mds.analyze(accounts)))
    with pytest.raises(mds.InputError, match="Upgrade"):
        unpack(rewritten(content, project=json.dumps({"version": 3})))
    with pytest.raises(mds.InputError, match="too large"):
        unpack(rewritten(content, project=b" " * 20_000_000))
    manifest = manifest_of(content)
    manifest["project"]["recipe"]["view"] = {"sparkle": True}
    with pytest.raises(mds.InputError, match=r"recipe\.view\.sparkle.*Upgrade"):
        unpack(rewritten(content, project=json.dumps(manifest)))
    manifest = manifest_of(content)
    manifest["project"]["datasets"][0][1]["frame"] = {"labels": {"count": 10**10, "counted_from": 1}, "kinds": ""}
    with pytest.raises(mds.InputError, match="too large"):
        unpack(rewritten(content, project=json.dumps(manifest)))
