"""The line on what a dot is, the filters and the Data page, without a browser."""

import pandas as pd
from headless import change, go_to, key_of, on_screen, pick, press, ran, session_of, upload
from surveys import AGREEMENT, BRANDS, TRAITS, answers, grid, pair_list, survey

import mds_core as mds
from mds_core.data.shape import Filter
from mds_core.sharing.files import pack
from pages.shell.widgets.tables import key_for


def shape_of(app):
    return session_of(app).inputs.shape


def opened(app, menu):
    """A menu stays open for one run of AppTest."""
    app.session_state[menu] = True
    return ran(app)


def filter_by(app, column):
    opened(app, "filter").selectbox(key="filter_column").select(column)
    opened(app, "filter").session_state["filter"] = True


def tick(app, *names):
    table = next(each for each in app.dataframe if "holds" in each.value.columns)
    listed = list(table.value["column"])
    app.session_state[key_for("columns", listed)] = {"selection": {"rows": [listed.index(name) for name in names]}}
    return ran(app)


def words(app):
    return " ".join(each.value for each in app.markdown)


def test_a_survey_opens_on_its_brands_and_one_click_changes_the_dots(app):
    upload(app, survey().to_csv(index=False))
    assert list(on_screen(app).index) == BRANDS
    assert len(on_screen(pick(app, "who (12)"))) == 12
    assert len(on_screen(pick(app, "row (60)"))) == 60
    assert len(on_screen(press(app, "Undo"))) == 12


def test_demographics_leave_a_map_of_columns_in_one_click(app):
    upload(app, grid(survey(40)).to_csv())
    assert "age" in on_screen(pick(app, "column (16)")).index
    assert len(on_screen(press(app, "Leave out 'age'"))) == 15
    assert "Not in the distance: 'age'." in words(go_to(app, "data"))
    assert dict(shape_of(press(app, "Bring back")).roles) == {"age": "variable"}


def test_a_filter_is_shown_and_one_that_leaves_nothing_can_be_removed(app):
    upload(app, survey().to_csv(index=False))
    filter_by(app, "region")
    ran(app.multiselect(key=key_of(app, "filter_values_rows_region")).set_value(["North"]))
    assert shape_of(app).filters == (Filter("region", ["North"]),)
    assert "Filtered out: 40 of 60 rows." in words(go_to(app, "data"))
    filter_by(app, "age")
    ran(app.number_input(key=key_of(app, "filter_low_rows_age")).set_value(99))
    for page in ("data", "map"):
        assert "there would be 0" in go_to(app, page).error[0].value
    assert not press(app, "rows: age is at least 99").error
    assert shape_of(press(app, "rows: region is 'North'")).filters == ()


def test_only_the_selection_is_kept(app):
    upload(app, survey().to_csv(index=False))
    change(app, selection=BRANDS[:3])
    assert list(on_screen(press(ran(app), "Keep only these")).index) == BRANDS[:3]
    assert len(on_screen(press(app, "only 'Dull', 'Murk' and 'Posh'"))) == 5


def test_ticked_columns_change_together_and_come_back(app):
    go_to(upload(app, survey().to_csv(index=False)), "data")
    for control, name, value in (("number_input", "weight", 0.0), ("toggle", "reversed", True)):
        getattr(tick(app, *TRAITS[:2]), control)(key=key_of(app, name)).set_value(value)
        tick(app, *TRAITS[:2])
    assert dict(shape_of(app).weights) == {"fresh": 0, "cheap": 0} and shape_of(app).reversed == ("fresh", "cheap")
    assert "2 columns left out for having a weight of zero" in words(app)
    assert shape_of(press(app, "Bring back all 2")).weights == ()


def test_scores_are_shown_and_can_be_taken_off_and_put_back(app):
    go_to(upload(app, answers()[0].to_csv(index=False)), "data")
    assert any(list(each.value.get("answer", [])) == AGREEMENT for each in app.dataframe)
    assert shape_of(press(app, "Keep them as words")).scores == ()
    next(each for each in tick(app, "a", "b").button if each.label == "Give the answers scores").click()
    assert [name for name, _ in shape_of(tick(app, "a", "b")).scores] == ["a", "b"]


def test_what_the_reader_left_out_comes_back(app):
    go_to(upload(app, "name,x,y\na,1,2\nb,3,5\nc,4,1\nd,9,4\nTotal,17,12\n"), "data")
    assert "Total" in on_screen(go_to(press(app, "Bring back"), "map")).index


def test_a_matrix_shows_its_annotations_and_filters_by_them_and_by_its_respondents(app):
    go_to(upload(app, pair_list().to_csv(index=False)), "data")
    upload(
        app, pd.DataFrame({"brand": BRANDS, "maker": list("xxxyy")}).to_csv(index=False), "makers.csv", "annotations"
    )
    assert any(list(each.value.columns) == ["maker"] for each in app.dataframe)
    for column, on, value in (("maker", "dots", "x"), ("region", "rows", "N")):
        filter_by(app, column)
        ran(app.multiselect(key=key_of(app, f"filter_values_{on}_{column}")).set_value([value]))
    filter_by(app, "Respondent's name")
    ran(app.multiselect(key=key_of(app, "filter_values_rows_None")).set_value(["P0", "P1", "P2"]))
    assert "Filtered out: 4 of 6 respondents and 2 of 5 objects." in words(app)
    assert sorted(on_screen(go_to(app, "map")).index) == BRANDS[:3]


def test_a_map_of_respondents_offers_to_leave_their_age_out(app):
    ages = pd.Series([34, 61, 34, 25, 47, 52, 25, 34, 70, 19, 43, 58]).repeat(5).to_numpy()
    upload(app, survey().assign(sweet=survey(seed=1)["fun"], age=ages).to_csv(index=False))
    assert not any(each.label.startswith("Leave out") for each in app.button)
    pick(app, "who (12)")
    ran(next(each for each in app.button if each.label.startswith("Leave out")).click())
    assert shape_of(app).roles == (("age", "annotation"),)


def test_an_attribute_that_was_taken_out_of_a_grid_is_listed_and_comes_back(app):
    result = mds.analyze(mds.read(grid(survey())).one_per_header().with_roles({"fresh": "annotation"}))
    go_to(upload(app, pack(mds.Project(result)), "map.mds"), "data")
    assert any("Not in the distance" in each.value and "fresh" in each.value for each in app.markdown)
    assert shape_of(press(app, "Bring back")).roles == (("fresh", "variable"),)


def test_a_shared_copy_says_that_its_rows_were_filtered_and_pooled(app):
    result = mds.analyze(mds.read(survey()).where("region", ["North"]).one_per("brand"))
    upload(app, pack(mds.trim(mds.Project(result))), "map.mds")
    assert "kept 20 of 60 rows" in " ".join(each.value for each in [*app.caption, *app.markdown])
    assert "kept 20 of 60 rows" in words(go_to(app, "data"))
