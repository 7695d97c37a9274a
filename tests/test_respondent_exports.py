"""Regions, weights and likings in files, links, the command and the pages. No link names a respondent."""

import io
import re

import numpy as np
import pandas as pd
import panels
import pytest
from headless import change, choose, go_to, key_of, press, ran, session_of, upload
from numpy.testing import assert_allclose

import mds_core as mds
from mds_core.cli.command import main
from mds_core.sharing.contents import contents
from mds_core.sharing.files import pack, unpack, unpack_picture

POINTS = panels.truth(np.random.default_rng(0))
POINTS *= np.array([2, 1.8]) / POINTS.std(axis=0)
PEOPLE = panels.names("Person", 12)
VIEW = mds.View(regions=True)


def pair_list():
    planted = np.random.default_rng(1).lognormal(0, 0.03, (12, 2))
    planted[7, 1] = 0.15
    entries = panels.matrices(np.random.default_rng(0), POINTS, 12, 0.2, weights=planted).judgements.values
    first, second = (panels.names("o", 10)[entries[end]] for end in ("first", "second"))
    pairs = {"subject": PEOPLE[entries["rater"]], "a": first, "b": second, "dissimilarity": entries["value"]}
    return pd.DataFrame(pairs).to_csv(index=False)


def rating_list():
    rows = panels.ratings(np.random.default_rng(0), POINTS, 12).as_read.frame
    liking = np.repeat([1, -1], 6)[:, None] * POINTS[:, 0] + np.random.default_rng(0).normal(size=(12, 10))
    rows = rows.assign(rater=PEOPLE.repeat(10), liking=liking.ravel(), camp=np.repeat(["for", "against"], 60))
    return rows.round(3).to_csv(index=False)


@pytest.fixture(scope="module")
def individual():
    return mds.analyze(mds.read(pair_list().encode()), method="indscal", starts=2)


@pytest.fixture(scope="module")
def rated():
    return mds.analyze(mds.read(rating_list().encode()).with_roles({"liking": "annotation"}).one_per("brand", "rater"))


def everything_in(value):
    """All the text that a record holds."""
    if isinstance(value, pd.DataFrame):
        return value.to_csv()
    if isinstance(value, dict | list | tuple | pd.Index):
        return " ".join(map(everything_in, value.items() if isinstance(value, dict) else value))
    return everything_in(vars(value)) if hasattr(value, "__dataclass_fields__") else str(value)


def test_an_editable_copy_keeps_regions_and_weights_without_the_respondents(individual):
    copy = unpack(pack(mds.trim(mds.Project(individual, VIEW))))
    shared = copy.analysis
    assert "Person" in everything_in(mds.Project(individual)) and "Person" not in everything_in(copy)
    assert shared.dataset.respondents is None
    assert_allclose(mds.stability(shared).covariances, mds.stability(individual).covariances)
    assert_allclose(np.sort(shared.rater_weights, axis=0), np.sort(individual.rater_weights, axis=0), atol=1e-3)
    assert shared.rater_weights["Axis 2"].is_monotonic_increasing
    assert mds.export.methods(shared, copy.view) == mds.export.methods(individual, VIEW)
    assert unpack(pack(mds.trim(copy))).analysis.solution.resampled is not None


def test_a_picture_keeps_them_too(individual):
    picture = unpack_picture(pack(mds.trim(mds.Project(individual, VIEW), view_only=True)))
    assert "Person" not in everything_in(picture)
    assert picture.scene.regions.sentence == "'o00' and 'o01' cannot be told apart."
    assert len(picture.weights.points) == 12 and picture.on_weights.startswith("1 respondent stands out")
    listed = " ".join(contents(mds.Project(individual, VIEW), view_only=True))
    assert "95% region" in listed and "weights of 12 respondents, without their names" in listed


@pytest.mark.parametrize("by", [None, "camp"])
def test_likings_go_out_without_names(rated, by):
    project = mds.Project(rated, mds.View(liking="liking", liking_by=by))
    copy, picture = unpack(pack(mds.trim(project))), mds.trim(project, view_only=True)
    again = mds.trim(copy, view_only=True)
    assert "Person" not in everything_in([copy, picture])
    assert picture.scene.likings.names == again.scene.likings.names == (["against", "for"] if by else [""] * 12)
    assert_allclose(again.scene.likings.tips, picture.scene.likings.tips, atol=0.01)
    own = mds.export.methods(rated, project.view)
    assert mds.export.methods(copy.analysis, copy.view) == own.replace(" (one object for each 'brand')", "")


def test_choices_that_rest_do_not_go_out(rated):
    view = mds.View(liking="secret", liking_by="secret", weights_by="secret", rankings=("secret",))
    assert "secret" not in everything_in(mds.trim(mds.Project(rated, view)))


def test_a_project_keeps_the_respondents(individual):
    assert unpack(pack(mds.Project(individual))).analysis.rater_weights.equals(individual.rater_weights)


@pytest.mark.parametrize("method", ["classical", "ratio", "indscal"])
def test_a_map_with_fewer_axes_than_were_asked_for_opens_again(method):
    on_a_line = panels.matrices(np.random.default_rng(0), POINTS[:, :1], 6, noise=0)
    result = mds.analyze(on_a_line, method=method, starts=1)
    assert unpack(pack(mds.Project(result))).analysis.axes == ["Axis 1"]


def test_the_workbook_report_and_paragraph(individual):
    sheets = pd.read_excel(io.BytesIO(mds.export.workbook(individual, VIEW)), None, index_col=0, engine="calamine")
    assert_allclose(sheets["Regions"].iloc[:, 1], mds.stability(individual).covariances[:, 0, 1])
    assert sheets["Pairs of dots"]["told_apart"].tolist() == ["no"] + ["yes"] * 44
    assert_allclose(sheets["Respondents"].loc[PEOPLE, "weight of Axis 2"], individual.rater_weights["Axis 2"])
    assert "95% region of o03" in sheets["Map data"].index
    assert any(note.startswith("'Person07' stands out") for note in sheets["Notes"].index)
    report = mds.export.report(individual, VIEW).decode()
    assert "Person0" not in report
    for words in ("cannot be told apart", "1 respondent stands out", "Weight of Axis 2", "Carroll and Chang", "Jacoby"):
        assert words in report


def test_the_command_and_its_script(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pairs.csv").write_text(pair_list())
    assert main(["analyze", "pairs.csv", "--stability", "-o", "map.py"]) == 0
    assert "'o00' and 'o01' cannot be told apart." in capsys.readouterr().err
    exec((tmp_path / "map.py").read_text(), made := {})
    assert made["regions"].covariances.shape == (10, 2, 2)
    (tmp_path / "plain.csv").write_text("name,x,y\na,1,2\nb,3,1\nc,4,6\nd,0,9\n")
    assert main(["analyze", "plain.csv", "--stability"]) == 1
    assert "nothing to resample" in capsys.readouterr().err


def text_of(app):
    return re.sub(r"\s+", " ", " ".join(each.value for each in [*app.markdown, *app.caption, *app.info]))


def test_one_click_gives_one_sentence_and_only_where_there_are_respondents(app):
    assert "How sure?" not in [each.label for each in app.toggle]
    assert not any("INDSCAL" in name for name in app.selectbox(key=key_of(app, "method")).options)
    assert "nothing to resample" in text_of(go_to(app, "fit"))
    upload(go_to(app, "map"), pair_list())
    ran(app.toggle(key=key_of(app, "view_regions")).set_value(True))
    assert "'o00' and 'o01' cannot be told apart." in text_of(app)
    change(app, selection=("o00", "o05"))
    assert "'o00' and 'o05' can be told apart" in text_of(ran(app))


def test_the_worst_respondent_is_left_out_from_fit(app):
    upload(app, pair_list())
    app.session_state["fit_part"] = "Do the respondents agree?"
    go_to(app, "fit")
    assert "'Person07' fits far worse" in text_of(app)
    app.session_state["fit_part"] = "Do the respondents agree?"
    press(app, "Leave out 'Person07'")
    assert session_of(app).inputs.shape.filters == (mds.Filter(values=("Person07",), keep=False),)


def test_a_shared_indscal_map_opens_on_every_page(app, individual):
    upload(app, pack(mds.trim(mds.Project(individual, VIEW))), "copy.mds")
    assert "cannot be told apart" in text_of(app)
    assert app.selectbox(key=key_of(app, "method")).value == "indscal"
    for page in ("data", "steps", "explain", "compare", "fit"):
        go_to(app, page)
    assert "1 respondent stands out" in text_of(app)


def test_likings_are_chosen_on_explain(app, rated):
    go_to(upload(app, pack(mds.Project(rated)), "map.mds"), "explain")
    choose(choose(app, "view_liking", "liking"), "view_liking_by", "camp")
    assert "best on 'liking' for one camp" in text_of(app)
