"""The dashboard in Chromium: uploads, maps, gestures and pictures."""

import io
import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from driving import serving
from numpy.testing import assert_allclose
from PIL import Image
from shapes import TRICKY, tricky_table

import mds_core as mds

BOXES = (
    "[...plot.querySelectorAll('.annotation-text, .mds-label:not([data-kind=axis])')].map((text) => [text.textContent, "
    "text.getBoundingClientRect().toJSON()])"
)


def saved(frame, tmp_path, name="data.csv"):
    frame.to_csv(tmp_path / name)
    return tmp_path / name


def assert_labels_apart(visitor, expected):
    boxes = visitor.plot(BOXES)
    assert sorted(text for text, _ in boxes) == sorted(expected)
    for (first, a), (second, b) in combinations(boxes, 2):
        is_apart = (
            a["right"] <= b["left"] or b["right"] <= a["left"] or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]
        )
        assert is_apart, f"{first} overlaps {second}"


def test_an_upload_gives_its_map_and_bad_files_leave_it_there(server, visit, tmp_path):
    visitor, bystander = visit(server), visit(server)
    assert_labels_apart(visitor, mds.samples.load("airports").labels)
    (path := tmp_path / "firms.csv").write_text(
        "Firm 1,10,320,50\nFirm 2,1.5,80,10\nFirm 3,2.0,120,10\nFirm 4,2.5,-20,30\n"
    )
    visitor.upload(path)
    assert_allclose(np.abs(visitor.points()["Firm 1"]), [2.4072715789, 0.058428822678])
    for name, content in {
        "empty.csv": b"",
        "one.csv": b"a,b\nx,1\n",
        "photo.csv": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
    }.items():
        (tmp_path / name).write_bytes(content)
        visitor.upload(tmp_path / name)
        assert f"{name} was not loaded" in visitor.text
        assert "Firm 1" in visitor.points()
    bystander.go_to("Steps")
    assert "Firm" not in bystander.text
    assert all(url.startswith((server, "blob:", "data:")) for url in visitor.requests)


def test_a_cold_deep_link_opens_the_heatmap_with_the_sidebar(visit):
    with serving() as url:
        visitor = visit(f"{url}/steps")
        assert "Your spreadsheet" in visitor.text
        result = mds.analyze(mds.samples.load("airports"))
        cells = "plot._fullData[0].z.map((row) => [...row])"
        assert_allclose(visitor.plot(cells, "heatmap"), result.b_matrix)
        assert visitor.plot("plot.querySelectorAll('.heatmap-label').length", "heatmap") == 100
        assert_allclose(pd.read_csv(io.BytesIO(visitor.download("B (CSV)")), index_col=0), result.b_matrix)
        visitor.page.locator("[class*=st-key-view_heatmap]").get_by_text("D", exact=True).click()
        visitor.settle()
        assert_allclose(visitor.plot(cells, "heatmap"), result.distances)
        visitor.go_to("Map")
        assert "Chicago" in visitor.points()


def test_the_camera_survives_a_recolouring_a_click_and_a_page_change(server, visit):
    visitor = visit(server)
    visitor.choose("sample", "Palmer penguins")
    visitor.click("3D")
    before = visitor.camera()
    visitor.turn_camera()
    turned = visitor.camera()
    assert np.abs(turned - before).max() > 0.1
    visitor.choose("view_color", "island")
    assert "Biscoe (167)" in visitor.plot("plot._fullData.map((trace) => trace.name)")
    visitor.click_dot("Gentoo 34")
    assert "True neighbour" in visitor.text
    assert visitor.page.get_by_role("heading", name="Gentoo 34").count() == 1
    assert_allclose(visitor.camera(), turned, atol=1e-6)
    visitor.go_to("Explain")
    assert_allclose(visitor.camera(), turned, atol=1e-6)
    assert visitor.selected() == ["Gentoo 34"]


def test_the_zoom_survives_a_recolouring_and_a_lasso_selects(server, visit):
    visitor = visit(server)
    (left, top), (right, bottom) = visitor.on_screen("Seattle"), visitor.on_screen("Los Angeles")
    visitor.click("Lasso")
    visitor.drag((left - 40, top - 20), (right + 60, top - 20), (right + 60, bottom + 20), (left - 40, bottom + 20))
    assert "3 objects selected" in visitor.text
    assert sorted(pd.read_csv(io.BytesIO(visitor.download("Download the selection"))).iloc[:, 0]) == [
        "Los Angeles",
        "San Francisco",
        "Seattle",
    ]
    visitor.click("Exclude and refit")
    points = visitor.points()
    assert len(points) == 7
    assert points["Denver"][0] < points["New York"][0]
    assert points["Miami"][1] < points["Chicago"][1]

    visitor.click("Zoom")
    x, y = visitor.on_screen("Atlanta")
    whole = visitor.plot("plot._fullLayout.yaxis.range")
    visitor.drag((x - 120, y - 60), (x + 120, y + 60))
    zoomed = visitor.plot("plot._fullLayout.yaxis.range")
    assert np.ptp(zoomed) < np.ptp(whole) / 2
    visitor.choose("view_color", "Segments")
    assert_allclose(visitor.plot("plot._fullLayout.yaxis.range"), zoomed, atol=0.12 * np.ptp(zoomed))
    visitor.click("Reset view")
    assert np.ptp(visitor.plot("plot._fullLayout.yaxis.range")) > np.ptp(zoomed) * 2


@pytest.mark.parametrize("view", ["2D", "3D"])
def test_a_group_hidden_by_the_legend_takes_its_labels_along_until_a_recolouring(server, visit, view):
    visitor = visit(server)
    visitor.choose("sample", "Palmer penguins")
    visitor.click(view)

    def species_labelled():
        return {text.split()[0] for text, _ in visitor.plot(BOXES)}

    visitor.page.locator(".traces .legendtoggle").first.click()
    visitor.settle()
    assert species_labelled() == {"Chinstrap", "Gentoo"}
    visitor.go_to("Explain")
    assert species_labelled() == {"Chinstrap", "Gentoo"}
    visitor.choose("view_color", "island")
    assert visitor.plot("plot.explorer.cloud.shown.length") == 342
    assert species_labelled() == {"Adelie", "Chinstrap", "Gentoo"}


def test_a_lasso_on_a_large_map_leaves_a_hidden_group_alone(server, visit, tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(12_000, 2)), columns=["x", "y"]).round(3)
    visitor = visit(server)
    visitor.upload(saved(frame.assign(side=["east", "west"] * 6000).rename(index="o{}".format), tmp_path))
    visitor.choose("view_color", "side")
    visitor.page.locator(".traces .legendtoggle").first.click()
    visitor.click("Lasso")
    box = visitor.page.locator(".st-key-map .mds-plot").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    visitor.drag((x - 90, y - 90), (x + 60, y - 90), (x + 60, y + 60), (x - 90, y + 60))
    chosen = pd.read_csv(io.BytesIO(visitor.download("Download the selection")))
    assert len(chosen) > 100
    assert set(chosen["side"]) == {"west"}


def test_a_phone_shows_the_map_on_its_first_screen_and_reaches_the_pages(server, visit):
    visitor = visit(server, width=390, height=844, has_touch=True, is_mobile=True)
    assert visitor.page.locator(".mds-plot").bounding_box()["y"] < 400
    assert_labels_apart(visitor, mds.samples.load("airports").labels)
    for title in ("Data", "Map"):
        if visitor.page.get_by_test_id("stExpandSidebarButton").count():
            visitor.page.get_by_test_id("stExpandSidebarButton").tap()
        visitor.page.get_by_test_id("stSidebarNavLink").filter(has_text=title).tap()
        visitor.settle()
        assert bool(visitor.page.locator(".mds-plot").count()) == (title == "Map")


def test_sixty_crowded_labels_do_not_overlap(server, visit, tmp_path):
    rng = np.random.default_rng(0)
    values = np.repeat(rng.normal(size=(4, 4)) * 3, 15, axis=0) + rng.normal(size=(60, 4)) / 2
    frame = pd.DataFrame(
        values, [f"{name} {n}" for name in ("Warehouse", "Mill", "Depot") for n in range(20)], list("abcd")
    )
    visitor = visit(server)
    visitor.upload(saved(frame, tmp_path))
    assert_labels_apart(visitor, frame.index)
    visitor.click("3D")
    assert_labels_apart(visitor, frame.index)
    visitor.turn_camera()
    assert_labels_apart(visitor, frame.index)


def test_a_square_is_square_on_screen_and_in_pictures(server, visit, tmp_path):
    square = pd.DataFrame({"x": [0, 1, 0, 1], "y": [0, 0, 1, 1], "side": ["west", "east"] * 2}, list("abcd"))
    visitor = visit(server, width=1900, height=800, color_scheme="dark")
    visitor.upload(saved(square, tmp_path))
    visitor.choose("view_color", "side")
    a, b, c = (np.array(visitor.on_screen(label)) for label in "abc")
    assert np.linalg.norm(a - b) == pytest.approx(np.linalg.norm(a - c), abs=0.1)
    visitor.click("Picture")
    visitor.click("85 mm")
    svg = visitor.download("Download SVG").decode()
    assert 'width="85mm"' in svg
    assert "fill: rgb(255, 255, 255)" in svg[:500]
    assert ">west (2)<" in svg
    assert "<image" not in svg
    corners = np.array(re.findall(r'class="point[^>]*?translate\(([\d.]+),([\d.]+)\)', svg), dtype=float)
    assert np.ptp(corners[:, 0]) == pytest.approx(np.ptp(corners[:, 1]), abs=0.1)
    image = Image.open(io.BytesIO(visitor.download("Download PNG")))
    assert (image.width, round(image.info["dpi"][0])) == (2008, 600)


def type_into(visitor, key, text):
    field = visitor.page.locator(f"[class*=st-key-{key}] input")
    field.fill(text)
    field.press("Enter")
    visitor.settle()


def middle_of(visitor, label):
    box = dict(visitor.plot(BOXES))[label]
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def test_the_style_menu_sets_words_colours_and_order_and_they_are_saved(server, visit, tmp_path):
    visitor = visit(server)
    visitor.choose("sample", "Palmer penguins")
    visitor.click("Style")
    type_into(visitor, "view_title", "x" * 121)
    assert "at most 120 characters" in visitor.text
    type_into(visitor, "view_title", "<b>Birds</b> $x$")
    assert "<b>Birds</b> $x$" in dict(visitor.plot(BOXES))
    visitor.page.get_by_role("tab", name="Axes").click()
    type_into(visitor, "axis_name_1", "Bill")
    type_into(visitor, "axis_end_0_1", "large")
    visitor.page.get_by_role("tab", name="Groups").click()
    visitor.page.get_by_label("Colour of Gentoo").fill("#aa0000")
    visitor.settle()
    visitor.page.get_by_label("Move Gentoo up").click()
    visitor.settle()
    assert visitor.plot("plot._fullData[1].marker.color") == "#aa0000"
    visitor.page.keyboard.press("Escape")
    visitor.page.locator(".traces .legendtoggle").first.click()
    visitor.settle()
    visitor.click("Export")
    (tmp_path / "map.mds").write_bytes(visitor.download("Project"))
    view = mds.load_project(tmp_path / "map.mds").view
    assert (view.title, view.axis_names, view.axis_ends) == ("<b>Birds</b> $x$", ("", "Bill"), (("", "large"),))
    assert (view.colors, view.order[1], view.hidden) == ((("Gentoo", "#aa0000"),), "Gentoo", ("Adelie",))


@pytest.mark.parametrize("view", ["2D", "3D"])
def test_a_dragged_label_stays(server, visit, view):
    visitor = visit(server)
    visitor.click(view)
    start = middle_of(visitor, "Denver")
    visitor.drag(start, end := start + np.array([-50, -70]))
    assert_allclose(middle_of(visitor, "Denver"), end, atol=3)
    offset = middle_of(visitor, "Denver") - visitor.on_screen("Denver")
    visitor.go_to("Compare")
    assert_allclose(middle_of(visitor, "Denver") - visitor.on_screen("Denver"), offset, atol=3)


def test_2d_takes_back_only_the_dimension_that_3d_added(server, visit):
    visitor = visit(server)
    slider = visitor.page.get_by_role("slider", name="Dimensions")

    def dimensions_after(*switches):
        for switch in switches:
            visitor.click(switch)
        return slider.get_attribute("aria-valuetext")

    assert (dimensions_after("3D"), dimensions_after("2D")) == ("3", "2")
    slider.press("ArrowRight")
    visitor.settle()
    assert dimensions_after("3D", "2D") == "3"


def test_no_tables_toolbar_covers_clear(server, visit):
    visitor = visit(server)
    visitor.choose("sample", "Palmer penguins")
    visitor.click_dot("Gentoo 34")
    visitor.page.get_by_test_id("stDataFrame").first.hover()
    clear = visitor.page.get_by_role("button", name="Clear", exact=True).bounding_box()
    assert visitor.page.get_by_test_id("stElementToolbar").first.bounding_box()["y"] > clear["y"] + clear["height"]


def test_users_text_stays_text_on_pages_and_in_the_report(server, visit, tmp_path):
    visitor = visit(server)
    visitor.upload(saved(tricky_table(), tmp_path, "![x](y) **z**.csv"))
    assert "![x](y) **z**.csv" in visitor.page.get_by_test_id("stMain").inner_text()
    assert_labels_apart(visitor, TRICKY)
    visitor.choose("view_color", "kind")
    for label in ("$x^2$", "![a](b)", "%{y}", "http://a.test"):
        visitor.click_dot(label)
        assert visitor.page.get_by_role("heading", name=label).count() == 1
        assert not visitor.page.get_by_test_id("stMain").locator("img, .katex, a[href*='a.test']").count()
    visitor.click("Export")
    (tmp_path / "report.html").write_bytes(visitor.download("Report"))

    page, requests = visitor.context.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    page.wait_for_function(
        "[...document.querySelectorAll('.figure, .map')].every((figure) => figure.querySelector('.main-svg'))"
    )
    assert set(TRICKY) <= set(page.locator(".annotation-text").all_text_contents())
    assert not page.locator("body img, body u, body i").count()
    assert all(url.startswith(("file:", "data:", "blob:")) for url in requests)


def test_a_heatmap_names_its_rows_rightly_when_labels_are_numbers(server, visit, tmp_path):
    (path := tmp_path / "plain.csv").write_text("x,y\n1.5,2\n9,9\n2,1\n8,7\n1,3\n")
    visitor = visit(server)
    visitor.upload(path)
    visitor.go_to("Steps")
    visitor.click("By similarity")
    ticks = visitor.plot("plot._fullLayout.yaxis._vals.map((tick) => [tick.x, tick.text])", "heatmap")
    assert [text for _, text in sorted(ticks)] == visitor.plot("plot._fullData[0].y", "heatmap") != list("12345")


def test_a_question_stands_in_for_the_map_until_one_click(server, visit, tmp_path):
    (path := tmp_path / "roads.csv").write_text(",a,b,c\na,0,11835.72,900\nb,1835.72,0,1200\nc,900,1200,0\n")
    visitor = visit(server)
    visitor.upload(path)
    assert "11835.72" in visitor.text.replace(",", "")
    assert not visitor.page.locator(".mds-plot").count()
    visitor.page.get_by_role("button", name="lower").click()
    visitor.settle()
    points = visitor.points()
    assert np.linalg.norm(np.subtract(points["a"], points["b"])) == pytest.approx(1835.72)
