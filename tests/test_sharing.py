"""Project files and links: whole on return, bounded when damaged, and trimmed before they leave."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal
from shapes import matrix_of

import mds_core as mds
from mds_core.sharing import links
from mds_core.sharing.contents import contents
from mds_core.sharing.files import pack, unpack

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
