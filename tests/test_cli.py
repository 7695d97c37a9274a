"""`mds analyze`: its results, its messages and its progress."""

import io
import runpy
import shlex
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import mds_core as mds
from mds_core.cli import main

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
        ([FIRMS, "-o", "map.pdf"], ".xlsx"),
        ([FIRMS, "-o", FIRMS], "overwrite"),
        ([FIRMS, "-o", "no/such/folder.csv"], "folder.csv"),
        ([FIRMS, "--exclude=Firm 9"], "'Firm 9'"),
        ([FIRMS, "--color=sector"], "'sector'"),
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
