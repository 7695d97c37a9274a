"""The tables on the Data page, which only a browser can tick and edit."""

import pandas as pd
from surveys import answers, field_notes


def cell(visitor, key, row, across):
    """Where a cell of a table is: the table is one canvas, with rows of 35 pixels under its header."""
    canvas = visitor.page.locator(f"[class*=st-key-{key}] canvas").first
    canvas.scroll_into_view_if_needed()
    box = canvas.bounding_box()
    return box["x"] + 16 + across * (box["width"] - 32), box["y"] + 35 * (row + 1.5)


def test_columns_are_ticked_and_a_score_is_corrected(server, visit, tmp_path):
    answers()[0].to_csv(tmp_path / "answers.csv", index=False)
    visitor = visit(server, height=1500)
    visitor.upload(tmp_path / "answers.csv")
    visitor.go_to("Data")
    for row in (0, 1):
        visitor.page.mouse.click(*cell(visitor, "columns--", row, 0))
        visitor.settle()
    visitor.click("Annotation")
    assert "Not in the distance: 'a' and 'b'." in visitor.text

    visitor.page.mouse.dblclick(*cell(visitor, "scores_", 4, 0.1), delay=80)
    visitor.page.locator("#portal input, .gdg-input").fill("9")
    visitor.page.keyboard.press("Enter")
    visitor.settle()
    assert "'Strongly agree' = 9" in visitor.text
    visitor.click("Undo")
    assert "'Strongly agree' = 5" in visitor.text


def test_the_form_for_field_notes_opens_filled_in_and_its_map_survives_a_reload(server, visit, tmp_path):
    rows = field_notes()
    rows.to_csv(tmp_path / "notes.csv", index=False)
    visitor = visit(server)
    visitor.upload(tmp_path / "notes.csv")
    visitor.click("Yes")
    visitor.click("Apply")
    visitor.reload()
    assert sorted(visitor.points()) == sorted(rows["ort"].unique())


def test_a_column_is_taken_out_of_the_distance_above_the_map(server, visit, tmp_path):
    answers()[0].to_csv(tmp_path / "answers.csv", index=False)
    visitor = visit(server)
    visitor.upload(tmp_path / "answers.csv")
    before = visitor.points()
    visitor.click("Columns (4)")
    visitor.page.locator("[class*=st-key-in_the_distance] input").press("Backspace")
    visitor.settle()
    assert "Columns (3)" in visitor.text and visitor.points() != before
    visitor.reload()
    assert "Columns (3)" in visitor.text


def test_a_code_is_typed_and_a_link_keeps_its_gaps_and_the_options(server, visit, tmp_path):
    lists = ["a;b", "b;c", "a;c;d", "c", "a;d", "b;c;d", "d", "b"] * 2
    pd.DataFrame({"x": [1, 2, 4, 6] * 4, "y": [3, 1, 2, 2] * 4, "why": lists}).to_csv(
        tmp_path / "form.csv", index=False
    )
    visitor = visit(server)
    visitor.upload(tmp_path / "form.csv")
    visitor.go_to("Data")
    visitor.click("Change how the file is read")
    field = visitor.page.locator("[class*=st-key-read_na_values] input")
    field.click()
    field.fill("6")
    visitor.page.get_by_role("option", name="6").click()
    visitor.settle()
    visitor.reload()
    assert "6 became gaps in 4 cells of 'x'" in visitor.text and "Keep the lists whole" in visitor.text
    visitor.go_to("Map")
    points = visitor.points()
    visitor.click("Share")
    visitor.click("Editable copy")
    colleague = visit(visitor.links()[0])
    assert colleague.points() == points and "Columns (6)" in colleague.text
