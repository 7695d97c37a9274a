"""Segments on Map and Explain, without a browser."""

from headless import change, choose, counted, go_to, key_of, on_screen, press, ran, session_of, upload
from test_segments import HOUSEHOLDS

from pages.shell.panels.map_controls import CLUSTERS


def segmented(app):
    return choose(upload(app, HOUSEHOLDS.to_csv()), "view_color", CLUSTERS)


def write(app, name, text):
    return ran(app.text_input(key=key_of(app, name)).set_value(text))


def names(app):
    return [each.value for each in app.text_input if each.label.startswith("Name of")]


def filter_to(app, values, button):
    app.session_state["filter"] = True
    ran(app).session_state["filter"] = True
    ran(next(each for each in app.multiselect if each.label == "Values").set_value(values))
    app.session_state["filter"] = True
    return press(app, button)


def test_segments_start_at_the_suggested_number_and_naming_never_refits(app, monkeypatch):
    segmented(app)
    assert session_of(app).view.clusters == 3 and any("suggest 3" in each.value for each in app.caption)
    fits = counted(monkeypatch, "solve")
    write(app, "segment_name_1", "Families")
    write(app, "segment_name_0", "Families")
    assert "taken" in app.toast[0].value and names(app) == ["", "Families", ""]
    choose(choose(app, "view_color", "age"), "view_color", CLUSTERS)
    go_to(app, "explain")
    assert names(app) == ["", "Families", ""] and any("many children" in each.value for each in app.text)
    assert "Families" in app.dataframe[0].value.columns and not app.info
    change(app, clusters=2)
    assert names(ran(app)) == ["", ""]
    assert "Families" in names(press(app, "Use those names")) and not fits


def test_a_selection_becomes_a_group_that_is_not_tested(app, monkeypatch):
    upload(app, HOUSEHOLDS.to_csv())
    fits = counted(monkeypatch, "solve")
    change(app, selection=list(HOUSEHOLDS.index[50:]))
    write(ran(app), "group_name", "Starters")
    assert names(app) == ["Starters", "(the rest)"] and not session_of(app).view.selection
    go_to(write(app, "segment_name_0", "Young"), "explain")
    assert names(app) == ["Young", "(the rest)"] and any("No test" in each.value for each in app.caption)
    assert not names(press(app, "Remove")) and not fits


def test_segments_filter_and_keep_their_names_meanwhile(app):
    write(segmented(app), "segment_name_0", "Affluent")
    filter_to(app, ["Affluent"], "Leave these out")
    assert list(on_screen(app).index) == list(HOUSEHOLDS.index[30:]) and names(app) == ["Segment 2", "Segment 3"]
    press(app, "Segment is not 'Affluent'")
    assert len(on_screen(app)) == 60 and names(app) == ["Affluent", "Segment 2", "Segment 3"]
