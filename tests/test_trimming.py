"""What goes out with a link or a report, and what must not."""

import io
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from headless import go_to, press, ran, upload
from numpy.testing import assert_allclose

import mds_core as mds
from mds_core.cli import main
from mds_core.figures.scatter import scene_spec
from mds_core.figures.style import Canvas
from mds_core.sharing import links
from mds_core.sharing.contents import contents, description, withheld
from mds_core.sharing.files import pack, unpack, unpack_picture


def entries(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def holds(content, values):
    """Whether any of these numbers is in a project, as a number or as a hover writes it."""
    return any(
        np.float64(each).tobytes() in entries(content) or f"{each:.6g}".encode() in entries(content) for each in values
    )


@pytest.fixture
def staff():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(50, 9, (20, 4)), [f"P{n}" for n in range(20)], ["age", "years", "hours", "salary"])
    return mds.read(frame.assign(team=list("AB") * 10))


@pytest.fixture
def survey():
    rng = np.random.default_rng(0)
    people = pd.DataFrame({"respondent": [f"someone{n}" for n in range(12)], "region": ["Northshire", "Eastshire"] * 6})
    rows = people.merge(pd.DataFrame({"brand": list("ABCDEF")}), how="cross")
    return mds.read(rows.assign(**{name: rng.normal(4, 1, len(rows)) for name in ("sweet", "crisp", "dear", "soft")}))


def compared(data, pinned):
    result = mds.analyze(data)
    return mds.Project(result, mds.View(), mds.compare(result, mds.analyze(pinned)))


def test_a_comparison_stays_behind_if_its_pin_used_a_column_or_row_that_does(staff, survey):
    brands = survey.one_per("brand")
    cases = [
        ("'salary'", staff.with_roles({"salary": "ignored"}), staff),
        ("'salary'", staff.with_roles({"salary": "annotation"}), staff),
        ("'salary'", mds.read(staff.frame.drop(columns="salary")), staff),
        ("'P3'", staff.excluding(["P3"]), staff),
        ("'P1'", staff.where("team", "A"), staff),
        ("'salary'", staff.with_roles({"salary": "ignored"}).one_per_column(), staff.one_per_column()),
        ("pools rows", brands.where("region", "Northshire"), brands),
        ("pools rows", brands.where("region", "Northshire"), brands.where("region", "Eastshire")),
    ]
    for reason, data, pinned in cases:
        for project in (compared(data, pinned), unpack(pack(compared(data, pinned)))):
            assert reason in withheld(project)
            assert mds.trim(project).comparison is None
            assert mds.trim(project, view_only=True).scene.moves is None
    assert b"Procrustes" not in mds.export.report(project)


def test_a_comparison_goes_out_if_all_that_it_was_made_from_does(staff, survey):
    brands, later = survey.one_per("brand"), mds.read(staff.frame[:15].assign(age=staff.frame["age"] + 1))
    cases = [
        (staff, staff.with_roles({"salary": "ignored"})),
        (staff, staff.excluding(["P3"])),
        (later, staff),
        (brands, brands.where("region", "Northshire")),
    ]
    for data, pinned in cases:
        project = compared(data, pinned)
        assert withheld(project) is None
        assert mds.trim(unpack(pack(mds.trim(project)))).comparison.m2 == project.comparison.m2
        assert b"shire" not in entries(pack(mds.trim(project)))
    assert mds.trim(compared(staff.with_roles({"salary": "annotation"}), staff), also=["salary"]).comparison


def test_a_comparison_with_other_data_goes_out_only_when_asked_for(staff):
    other = pd.DataFrame(np.random.default_rng(1).normal(size=(20, 3)), staff.labels, list("xyz"))
    matrix, other_matrix = (mds.read(mds.analyze(each).distances, kind="dissimilarity") for each in (staff, other))
    for data, pinned in ((staff, other), (staff, other_matrix), (matrix, other), (matrix, other_matrix)):
        for project in (compared(data, pinned), unpack(pack(compared(data, pinned)))):
            assert "other data" in withheld(project)
            assert mds.trim(project).comparison is None and mds.trim(project, view_only=True).scene.moves is None
            assert mds.trim(unpack(pack(mds.trim(project, with_pin=True)))).comparison.m2 == project.comparison.m2
    assert withheld(compared(matrix, matrix.excluding(["P3"]))) is None
    assert mds.trim(compared(staff.excluding(["P3"]), other), with_pin=True).comparison is None
    assert mds.trim(compared(staff.with_roles({"salary": "ignored"}), staff), with_pin=True).comparison is None


def test_the_command_says_when_a_report_lacks_the_comparison(staff, tmp_path, capsys):
    mds.save(compared(staff.frame[["age", "years"]], staff.frame[["hours", "salary"]]), tmp_path / "both.mds")
    assert main(["analyze", str(tmp_path / "both.mds"), "-o", str(tmp_path / "both.html")]) == 0
    assert "The comparison stays behind" in capsys.readouterr().err


def test_the_dialogs_ask_before_a_pin_of_other_data_goes_out(app, staff):
    upload(app, staff.frame[["hours", "salary"]].to_csv(), "pay.csv")
    press(go_to(app, "compare"), "Pin this map")
    press(upload(app, staff.frame[["age", "years"]].to_csv()), "Export")
    assert not any("pinned map" in text.value for text in app.text)
    ran(next(box for box in app.checkbox if "pay.csv" in box.label).check())
    assert any("places on the pinned map" in text.value for text in app.text)


def test_a_comparison_of_unknown_origin_goes_out_only_if_nothing_stays_behind(staff):
    project = compared(staff, staff)
    project = replace(project, comparison=replace(project.comparison, basis=None))
    assert "not known" in withheld(project)
    assert mds.trim(project, also=["team"]).comparison is not None


def test_pooled_rows_respondents_and_filters_never_go_out(survey):
    lines = [f"someone{n},{a},{b},{n + ord(a) / 77 + ord(b) / 91}" for n in range(4) for a, b in ("AB", "AC", "BC")]
    pairs = mds.read("\n".join(["respondent,brand 1,brand 2,dissimilarity", *lines]).encode())
    brands = survey.where("region", "Northshire").where("sweet", low=1.2345678).one_per("brand")
    for data, raw in ((brands, [*survey.frame["sweet"], 1.2345678]), (pairs, pairs.judgements.values["value"])):
        project = mds.Project(mds.analyze(data))
        assert holds(pack(project), raw)
        for content in (pack(mds.trim(project)), pack(mds.trim(project, view_only=True))):
            assert not holds(content, raw)
            assert not any(word in entries(content) for word in (b"someone", b"shire", b"1.2345"))
        assert not any(word in mds.export.report(project).rpartition(b"<body>")[2] for word in (b"someone", b"shire"))


def test_a_view_names_no_group_or_object_that_stays_behind(staff):
    data = staff.with_annotations(pd.DataFrame({"site": ["Secret", *["Open"] * 19]}, staff.labels)).excluding(["P0"])
    view = mds.View(color="site", hidden=["Secret"], colors={"Secret": "#000000"}, label_offsets={"P0": (1, 1)})
    text = entries(pack(mds.trim(mds.Project(mds.analyze(data), view))))
    assert b"Secret" not in text
    assert b"P0" not in text


def test_what_goes_out_names_every_column():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(8, 60))).add_prefix("item ")
    project = mds.Project(mds.analyze(mds.read(frame).with_roles(dict.fromkeys(frame.columns[30:], "annotation"))))
    for view_only in (False, True):
        listed = " ".join(contents(project, also=list(frame.columns[30:]), view_only=view_only))
        assert [f"'{name}'" in listed for name in frame.columns] == [not view_only] * 30 + [True] * 30


def test_what_goes_out_of_a_picture_names_the_columns_of_its_paths(staff):
    project = mds.Project(mds.analyze(staff), mds.View(path_by="team", path_order="salary"))
    assert holds(pack(mds.trim(project, view_only=True)), staff.frame["salary"])
    assert "Their values of 2 columns: 'team', 'salary'" in contents(project, view_only=True)


def test_a_view_only_project_holds_the_picture_and_no_other_value(staff, tmp_path):
    result = mds.analyze(staff, dimensions=4)
    view = mds.View(title="Staff", color="team", size="age", arrows=["salary"], outline="hull", selection=["P2"])
    view = mds.rotate(result, view, 25)
    mds.save(mds.trim(mds.Project(result, view), also=["years"], view_only=True), tmp_path / "look.mds")
    content, picture = (tmp_path / "look.mds").read_bytes(), mds.load_project(tmp_path / "look.mds")

    assert_allclose(picture.coordinates, mds.oriented(result, view).iloc[:, :2])
    assert all(holds(content, staff.frame[name]) for name in ("age", "years"))
    hidden = [staff.frame["salary"], staff.frame["hours"], result.points[:, 2], result.distances.iloc[0, 1:]]
    assert not any(holds(content, values) for values in hidden)
    assert b"hours" not in entries(content)
    names = [trace.get("name", "") for trace in scene_spec(picture.scene, Canvas())["data"]]
    assert {"A (10)", "B (10)"} <= set(names)
    assert description(content).startswith("“Staff”, a view-only map of 20 objects, such as 'P0'")
    assert b"<h1>Staff</h1>" in mds.export.report(picture)
    with pytest.raises(mds.InputError, match="viewing only"):
        mds.load(tmp_path / "look.mds")


def test_a_view_only_map_of_fifty_objects_fits_in_a_link():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 30)), [f"Brand {n}" for n in range(50)])
    project = mds.Project(mds.analyze(frame.assign(tier=list("ABCDE") * 10)), mds.View(color="tier"))
    url = links.self_contained(pack(mds.trim(project, view_only=True)), "https://maps.example.org/")
    assert_allclose(unpack_picture(links.parse(url).content).coordinates, project.analysis.points)


def test_the_methods_paragraph_loses_only_names_in_a_link_and_the_report(staff, survey):
    gappy = staff.frame.assign(flat=1.0, animal=[f"{team}{n % 4}" for n, team in enumerate(staff.frame["team"])])
    gappy.iloc[0, :4] = gappy.iloc[1, 0] = np.nan
    cases = [
        (mds.read(gappy).excluding(["P5"]).with_weights({"age": 2}), mds.View(color="team", arrows=["age"])),
        (survey.where("region", "Northshire").with_reversed(["dear"]).one_per("brand").excluding(["A"]), mds.View()),
        (survey.one_per_column(), mds.View()),
    ]
    for data, view in cases:
        result = mds.analyze(data)
        paragraph, project = mds.export.methods(result, view), mds.Project(result, view)
        for names in (" (region is 'Northshire')", " ('dear')", " (one object for each 'brand')"):
            paragraph = paragraph.replace(names, "")
        link = unpack(pack(mds.trim(unpack(pack(mds.trim(project))))))
        assert mds.export.methods(link.analysis, link.view) == paragraph
        assert paragraph.replace("'", "&#x27;") in mds.export.report(project).decode()
        notes = pd.read_excel(io.BytesIO(mds.export.workbook(project)), "Notes", engine="openpyxl")
        assert mds.export.methods(result, view) in set(notes["note"])
