"""`mds analyze`: its results, its messages and its progress."""

import io
import os
import runpy
import shlex
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import mds_core as mds
from mds_core.cli import flags, main

FIRMS = str(mds.samples.path("firms"))
PENGUINS = str(mds.samples.path("penguins"))


def read_coordinates(content):
    return pd.read_csv(io.BytesIO(content), index_col=0, keep_default_na=False)


def test_the_api_the_command_the_script_and_the_project_agree(tmp_path, monkeypatch, capfdbinary):
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(14, 4)), [f"it's {i}" for i in range(14)], list("abcd"))
    frame.to_csv("in.csv", sep=";", decimal=",")
    data = mds.read("in.csv").with_roles({"d": "ignored"}).excluding(["it's 2"])
    result = mds.analyze(data, method="ordinal", metric="manhattan", seed=3)
    flags = ["--method=ordinal", "--metric=manhattan", "--seed=3", "--ignore=d", "--exclude=it's 2"]
    assert main(["analyze", "in.csv", *flags, "-o", "out.csv", "-o", "out.py", "-o", "out.mds"]) == 0
    assert b"1 object excluded" in capfdbinary.readouterr().err
    assert_array_equal(read_coordinates((tmp_path / "out.csv").read_bytes()), result.points)
    assert main(["analyze", "out.mds"]) == 0
    assert_array_equal(read_coordinates(capfdbinary.readouterr().out), result.points)
    assert_array_equal(runpy.run_path("out.py")["coordinates"], result.points)

    view = mds.rotate(result, mds.View(), 40)
    (tmp_path / "again.py").write_text(mds.export.script(mds.load("out.mds"), view, project_file="out.mds"))
    assert_allclose(runpy.run_path("again.py")["coordinates"], read_coordinates(mds.export.coordinates(result, view)))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nowhere.csv"], "nowhere.csv"),
        ([FIRMS, "--metric=braycurtis", "--standardize=zscore"], "cannot be negative"),
        ([FIRMS, "-o", "map.docx"], ".xlsx"),
        ([FIRMS, "-o", FIRMS], "overwrite"),
        ([FIRMS, "-o", "no/such/folder.csv"], "folder.csv"),
        ([FIRMS, "--exclude=Firm 9"], "'Firm 9'"),
        ([FIRMS, "--color=sector"], "'sector'"),
        ([FIRMS, "--title", "x" * 500], "120 characters"),
        ([FIRMS, "--like", PENGUINS], "not an MDS Explorer project"),
        ([PENGUINS, "--where=island"], "COLUMN=VALUE"),
        ([PENGUINS, "--where=island=Atlantis"], "'Atlantis'"),
        ([PENGUINS, "--where=ocean=Atlantic"], "'ocean'"),
        ([PENGUINS, "--weight=island"], "number"),
        ([PENGUINS, "--how=sum"], "--one-per"),
    ],
)
def test_the_command_refuses_with_a_message(arguments, words, capfd):
    assert main(["analyze", *arguments]) == 1
    captured = capfd.readouterr()
    assert words in captured.err
    assert not captured.out


def test_the_command_joins_annotations_and_writes_a_report(tmp_path):
    (tmp_path / "sectors.csv").write_text("firm,sector\nFirm 4,retail\nFirm 1,energy\nFirm 2,retail\nFirm 3,energy\n")
    report = tmp_path / "report.html"
    assert main(["analyze", FIRMS, f"--join={tmp_path / 'sectors.csv'}", "--color=sector", f"--output={report}"]) == 0
    assert "Groups by sector" in report.read_text("utf-8")


def test_a_terminal_sees_progress(monkeypatch, capfd):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert main(["analyze", PENGUINS, "--method=ratio", "--starts=2"]) == 0
    assert "%" in capfd.readouterr().err


def test_each_answer_to_a_question_is_a_flag_that_settles_it(tmp_path, capfd):
    (path := tmp_path / "roads.csv").write_text(",a,b,c\na,0,1400,900\nb,1800,0,1200\nc,900,1200,0\n")
    assert main(["analyze", str(path)]) == 1
    answers = [line.partition(": ")[0] for line in capfd.readouterr().err.splitlines()[1:]]
    assert len(answers) >= 3
    assert [main(["analyze", str(path), *shlex.split(flags)]) for flags in answers] == [0] * len(answers)


def test_the_default_map_of_a_table_needs_no_heavy_library():
    heavy = {"numba", "plotly", "scipy.linalg", "scipy.spatial", "streamlit"}
    code = f"import sys; from mds_core.cli import main; main(['analyze', {FIRMS!r}]); print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("\nset()\n")


def test_a_script_for_standard_input_loads_a_project_and_not_a_dash(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(mds.samples.path("firms").read_bytes())))
    assert main(["analyze", "-", "-o", "map.py", "-o", "map.mds"]) == 0
    assert_allclose(runpy.run_path("map.py")["coordinates"], mds.analyze(FIRMS).points)


@pytest.fixture
def run(tmp_path, monkeypatch, capfdbinary):
    """`mds analyze` in an empty folder: its coordinates, if it prints any, and its remarks."""
    monkeypatch.chdir(tmp_path)

    def analyze(*arguments, status=0):
        found = main(["analyze", *arguments])
        out, err = capfdbinary.readouterr()
        assert found == status, err
        return read_coordinates(out) if out else None, err.decode()

    return analyze


def ratings(seed=0):
    rng = np.random.default_rng(seed)
    people = pd.DataFrame({"respondent": range(101, 131), "region": ["North", "East", "West"] * 10})
    rows = people.assign(age=rng.integers(15, 80, 30)).merge(pd.DataFrame({"brand": list("ABCDEF")}), how="cross")
    return rows.assign(**{name: rng.integers(1, 8, len(rows)) for name in ("sweet", "crisp", "dear", "fresh")})


def test_filters_pooling_and_weights_give_what_the_library_gives(run):
    ratings().to_csv("survey.csv", index=False)
    rows = mds.read("survey.csv").with_roles({"age": "annotation"})
    chosen = rows.where("region", ["North", "East"]).where("age", low=18, high=65).where("brand", "F", keep=False)
    where = [
        "--annotation=age",
        "--where=region=North",
        "--where=age=18..65",
        "--where=region=East",
        "--where=brand!=F",
    ]
    assert_array_equal(run("survey.csv", *where)[0], mds.analyze(chosen).points)
    pooled = chosen.with_reversed(["dear"]).one_per("brand", how="sum").with_weights({"sweet": 2}).excluding(["A"])
    more = ["--one-per=brand", "--how=sum", "--weight=sweet=2", "--reverse=dear", "--exclude=A"]
    assert_array_equal(run("survey.csv", *where, *more)[0], mds.analyze(pooled).points)
    columns = run("survey.csv", "--annotation=age", "--where=age=..50", "--one-per-column")[0]
    assert_array_equal(columns, mds.analyze(rows.where("age", high=50).one_per_column()).points)


def test_like_gives_a_new_file_every_saved_choice_and_names_those_that_do_not_apply(run):
    rng = np.random.default_rng(1)
    old = pd.DataFrame(rng.normal(size=(12, 5)), [f"shop {n}" for n in range(12)], list("abcde")).rename_axis("shop")
    new = (old + rng.normal(scale=0.02, size=old.shape)).drop(columns="e", index="shop 1")
    old.T.to_csv("march.csv")
    new.T.to_csv("april.csv")
    pd.DataFrame({"tier": ["gold", "basic"] * 6}, old.index).to_csv("tiers.csv")
    choices = ["--ignore=d", "--ignore=e", "--exclude=shop 1", "--exclude=shop 2", "--join=tiers.csv", "--color=tier"]
    run("march.csv", "--transpose", *choices, "--standardize=robust", "--title=Shops", "-o", "march.mds")
    saved = mds.load_project("march.mds")
    mds.save(saved, "march.mds", turned := mds.rotate(saved.analysis, saved.view, 100))

    remarks = run("april.csv", "--like=march.mds", "-o", "april.mds")[1].splitlines()[-1]
    assert "the role of 'e'" in remarks
    assert "the exclusion of 'shop 1'" in remarks
    april = mds.load_project("april.mds")
    expected = mds.analyze(new.drop(columns="d", index="shop 2"), standardize="robust")
    assert_allclose(april.analysis.points, expected.points)
    assert (april.view.title, april.view.color) == ("Shops", "tier")
    assert april.recipe.inputs.data.options.transpose
    assert ("e", "ignored") in april.recipe.inputs.shape.roles
    assert_allclose(mds.oriented(april.analysis, april.view), mds.oriented(saved.analysis, turned), atol=0.2)
    assert "'shop 1'" in run("april.csv", "--like=march.mds", "--exclude=shop 1", status=1)[1]


def test_like_lets_a_reading_option_rest_and_a_typed_filter_replace_a_saved_one(run):
    ratings().to_excel("march.xlsx", sheet_name="March", index=False)
    ratings(1).to_excel("april.xlsx", sheet_name="April", index=False)
    run("march.xlsx", "--sheet=March", "--one-per=brand", "--where=region=North", "-o", "march.mds")
    found, remarks = run("april.xlsx", "--like=march.mds", "--where=region=West")
    assert "--sheet=March" in remarks
    expected = mds.analyze(mds.read("april.xlsx").where("region", "West").one_per("brand"))
    assert_allclose(abs(found), abs(expected.points))


def test_a_saved_setting_stays_while_it_applies_and_a_typed_one_that_cannot_is_an_error(run):
    run(PENGUINS, "--standardize=robust", "--correction=lingoes", "-o", "robust.mds")
    assert "do not apply" not in run("robust.mds", "--metric=manhattan", "-o", "manhattan.mds")[1]
    assert mds.load("manhattan.mds").settings.standardize == "robust"
    assert "--standardize=robust" in run("robust.mds", "--metric=braycurtis", "-o", "resting.mds")[1]
    run("resting.mds", "--metric=euclidean", "-o", "back.mds")
    assert mds.load("back.mds").settings.standardize == "robust"
    assert "--correction=lingoes" in run("robust.mds", "--method=ratio", "--starts=1")[1]
    run("robust.mds", "--metric=braycurtis", "--standardize=robust", status=1)


def test_a_changed_project_keeps_its_pin_and_new_rows(run):
    result, rows = mds.analyze(FIRMS), mds.read(FIRMS).frame[:2] * 1.1
    project = mds.Project(result, mds.View(), mds.compare(result, result), mds.place(result, rows), result, rows)
    mds.save(project, "pinned.mds")
    run("pinned.mds", "--metric=manhattan", "-o", "changed.mds")
    changed = mds.load_project("changed.mds")
    assert changed.comparison.m2 == pytest.approx(mds.compare(changed.analysis, result).m2)
    assert_allclose(changed.placed, mds.place(changed.analysis, rows))


@pytest.mark.parametrize("write", ["command", "save"])
def test_writing_keeps_a_file_s_permissions_and_follows_its_link(run, tmp_path, write):
    def written(name):
        if write == "command":
            return main(["analyze", FIRMS, "-o", name]) == 0
        try:
            mds.save(mds.analyze(FIRMS), name)
        except PermissionError:
            return False
        return True

    for name, mode in (("locked.mds", 0o444), ("private.mds", 0o600), ("target.mds", 0o640)):
        (tmp_path / name).write_bytes(b"old")
        (tmp_path / name).chmod(mode)
    (tmp_path / "link.mds").symlink_to("target.mds")
    assert [written(name) for name in ("locked.mds", "private.mds", "link.mds")] == [False, True, True]
    assert (tmp_path / "locked.mds").read_bytes() == b"old"
    assert (tmp_path / "link.mds").is_symlink()
    assert len(mds.load("target.mds").labels) == len(mds.load("private.mds").labels) == 4
    assert [(tmp_path / name).stat().st_mode & 0o777 for name in ("private.mds", "target.mds")] == [0o600, 0o640]
    assert len(list(tmp_path.iterdir())) == 4


def test_the_file_behind_standard_input_is_not_overwritten(run, tmp_path, monkeypatch):
    (path := tmp_path / "in.csv").write_bytes(content := mds.samples.path("firms").read_bytes())
    with path.open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        assert "overwrite" in run("-", "-o", "in.csv", status=1)[1]
    assert path.read_bytes() == content


def test_standard_output_has_no_byte_order_mark(capfdbinary):
    assert main(["analyze", FIRMS]) == 0
    assert capfdbinary.readouterr().out.startswith(b'"')


def test_suggested_flags_have_no_single_quotes_and_parse_back(monkeypatch):
    options = {"sheet": "Joe's & co", "decimal": ",", "delimiter": "\t", "diagonal": False, "keep": ["totals", "units"]}
    typed = flags.as_typed(options)
    assert typed == '--sheet="Joe\'s & co" --decimal="," --delimiter=tab --no-diagonal --keep=totals --keep=units'
    assert options.items() <= vars(flags.analyze_parser().parse_args(["in.csv", *shlex.split(typed)])).items()
    assert shlex.split(flags.as_typed({"sheet": 'In $ "net"'})) == ['--sheet=In $ "net"']
    with monkeypatch.context() as windows:
        windows.setattr(os, "name", "nt")
        typed = flags.as_typed({"sheet": 'In $ "net"'})
    assert typed == '--sheet="In $ ""net"""'


def test_the_version(capfd):
    assert main(["--version"]) == 0
    assert capfd.readouterr().out.startswith("mds 0.")


def test_a_picture_has_its_title(run, tmp_path):
    pytest.importorskip("kaleido")
    run(FIRMS, "--title=Four firms", "--size=85mm", "-o", "map.svg")
    assert b"Four firms" in (tmp_path / "map.svg").read_bytes()
