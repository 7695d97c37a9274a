"""The analyst's own table, given back with the results."""

import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import mds_core as mds
from mds_core.cli.command import main
from mds_core.sharing.files import pack, unpack

IDS = ["5524", "007", "5524", "", "5524 (2)", "A-9", "12", "13", "14", "15", "16", "17"]
CUSTOMERS = "region,ID,income,visits,account,since,Axis 1\n" + "".join(
    f"{'NS'[n % 2]},{label},{f'{n * n}.5,{n % 5}' if n != 6 else ','},{123456789012 + 7 * n},2024-03-{n + 10},x\n"
    for n, label in enumerate(IDS)
)


def cells(content):
    return pd.read_csv(io.BytesIO(content), dtype=str, keep_default_na=False)


def customers():
    data = mds.read(CUSTOMERS.encode(), label_column="ID")
    return data.with_roles({"account": "ignored", "region": "annotation", "Axis 1": "ignored"})


def ratings():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"respondent": np.repeat(list("pqrstu"), 4), "brand": list("DBCA") * 6})
    return rows.assign(sweet=rng.random(24).round(2), fresh=rng.random(24).round(2))


def test_rows_come_back_as_typed_and_those_off_the_map_are_blank():
    result = mds.analyze(customers().excluding(["13"]).where("income", high=120))
    view = mds.flip(result, mds.View(clusters=2), 1)
    content = mds.export.table(result, view)
    found, given = cells(content), cells(CUSTOMERS.encode())
    pd.testing.assert_frame_equal(found.iloc[:, :7], given)
    assert list(found.columns[7:]) == ["Axis 1 (new)", "Axis 2", "Map segment"]
    is_off = (found.iloc[:, 7:] == "").all(axis=1)
    assert list(found["ID"][is_off]) == ["12", "13", "17"]
    assert_allclose(found[~is_off].iloc[:, 7:9].astype(float), mds.oriented(result, view))
    assert list(found["Map segment"][~is_off]) == list(mds.clusters(result, 2).astype(str))
    assert mds.export.table(unpack(pack(mds.Project(result, view)))) == content


def test_a_row_without_values_stays():
    found = cells(mds.export.table(mds.analyze(customers())))
    assert list(found["ID"]) == IDS and list(found["ID"][found["Axis 2"] == ""]) == ["12"]


def test_labels_that_the_file_never_had_are_not_added():
    for frame in (ratings(), ratings()[["sweet", "fresh"]]):
        data = mds.read(frame.to_csv(index=False).encode())
        assert list(cells(mds.export.table(mds.analyze(data)))) == [*frame.columns, "Axis 1", "Axis 2"]


def test_rows_behind_a_dot_get_its_place_unless_they_were_filtered_out():
    rows = ratings()
    data = mds.read(rows.to_csv(index=False).encode()).where("respondent", "q", keep=False).one_per("brand")
    result = mds.analyze(data.excluding(["B"]))
    found = pd.read_csv(io.BytesIO(mds.export.table(result)))
    pd.testing.assert_frame_equal(found[rows.columns], rows)
    places = result.coordinates.reindex(rows["brand"].where(rows["respondent"] != "q"))
    assert_allclose(found[result.axes], places)


def test_a_matrix_or_a_grid_lists_its_dots():
    matrix = mds.analyze(customers()).distances
    data = mds.read(matrix).where(None, ["14"], keep=False)
    found = cells(mds.export.table(mds.analyze(data)))
    assert list(found["ID"]) == list(matrix.index) and list(found["ID"][found["Axis 1"] == ""]) == ["14"]
    grid = ratings().pivot(index="respondent", columns="brand")
    data = mds.read(grid.set_axis(["_".join(each) for each in grid.columns], axis=1)).one_per_header()
    assert list(cells(mds.export.table(mds.analyze(data)))) == ["label", "sweet", "fresh", "Axis 1", "Axis 2"]


def test_no_cell_runs_as_a_formula():
    frame = pd.DataFrame({"=x": [1.0, -2, 4, 9], "y": [3.0, 1, 2, 7], "note": ["@a", "+b", "c", None]}, list("aa=-"))
    result = mds.analyze(frame)
    found = cells(mds.export.table(result, mds.name_segments(result, mds.View(clusters=2), {1: "=cmd()"})))
    assert list(found["label"]) == ["a", "a", "'=", "'-"] and list(found["note"]) == ["'@a", "'+b", "c", ""]
    assert list(found["'=x"]) == ["1", "-2", "4", "9"] and "'=cmd()" in set(found["Map segment"])


@pytest.mark.parametrize(("flags", "segments"), [(["--segments", "3", "--color", "region"], 3), ([], 0)])
def test_the_command_writes_it(flags, segments, tmp_path, capsysbinary):
    (source := tmp_path / "customers.csv").write_text(CUSTOMERS)
    command = ["analyze", str(source), "--label-column", "ID", "--table", *flags]
    assert main(command) == main([*command, "-o", str(tmp_path / "out.csv")]) == 0
    written = capsysbinary.readouterr()
    assert written.out == (tmp_path / "out.csv").read_bytes() and written.out.startswith(b'"region"')
    found = cells(written.out)
    assert list(found["ID"]) == IDS and len(set(found.get("Map segment", [])) - {""}) == segments
    assert (b"number of segments" in written.err) == bool(segments)
