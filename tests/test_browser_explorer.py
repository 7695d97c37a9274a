"""The explorer by mouse, finger and keyboard in Chromium, in a report, without WebGL, and once in Firefox."""

import shutil

import numpy as np
import pandas as pd
from conftest import require
from driving import CHROMIUM, Visitor
from firefox import firefox
from numpy.testing import assert_allclose

import mds_core as mds

PENGUINS = mds.analyze(mds.samples.load("penguins"), dimensions=3)
SOLID = mds.View(three_d=True, color="species")
LABELS = "[...plot.querySelectorAll('.mds-label')].map((label) => label.getBoundingClientRect().toJSON())"


def opened(visit, server, tmp_path, result, view, **options):
    mds.save(result, tmp_path / "map.mds", view)
    visitor = visit(server, **options)
    visitor.upload(tmp_path / "map.mds")
    return visitor


def assert_labels_are_whole_and_apart(visitor):
    plot, boxes = visitor.plot("plot.getBoundingClientRect().toJSON()"), pd.DataFrame(visitor.plot(LABELS))
    assert visitor.page.locator(".mds-label[data-kind=axis]").count() == 3
    assert (boxes.left >= plot["left"]).all() and (boxes.right <= plot["right"]).all()
    meet = np.less.outer(boxes.left.values, boxes.right.values) & np.less.outer(boxes.top.values, boxes.bottom.values)
    assert (meet & meet.T).sum() == len(boxes)


def test_the_mouse_and_the_keyboard(server, visit, tmp_path):
    visitor = opened(visit, server, tmp_path, PENGUINS, SOLID)
    page, home = visitor.page, visitor.camera()
    box = page.locator(".mds-overlay").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    visitor.drag((x + 150, y), (box["x"] + box["width"] + 60, box["y"] + 30))  # It ends over the legend.
    turned, plots = visitor.camera(), visitor.plot("plot.dataset.plots")
    assert np.abs(turned - home).max() > 0.3
    assert visitor.plot("plot.explorer.view.hidden") == []
    assert_labels_are_whole_and_apart(visitor)

    page.get_by_role("button", name="Lasso").click()
    pixels = pd.DataFrame(
        visitor.plot("(({ x, y, labels }) => ({ x: [...x], y: [...y], labels }))(plot.explorer.cloud)")
    ).set_index("labels") + np.array([box["x"], box["y"]])
    assert_allclose(pixels.loc["Gentoo 34"], visitor.on_screen("Gentoo 34"), atol=0.5)
    x, y = round(x), round(y)
    visitor.drag((x - 90, y - 130), (x + 90, y - 130), (x + 90, y), (x - 90, y))
    enclosed = pixels.index[pixels.x.between(x - 90, x + 90) & pixels.y.between(y - 130, y)].tolist()
    assert len(enclosed) > 10
    assert visitor.selected() == enclosed
    heading = page.get_by_role("heading", name=f"{len(enclosed)} objects selected").bounding_box()
    assert heading["x"] > box["x"] + box["width"] and heading["y"] < y
    assert visitor.plot("plot.dataset.plots") == plots, "selecting redraws no dot"
    visitor.click("Show only these")
    visitor.go_to("Explain")
    assert sorted(visitor.points()) == sorted(enclosed)
    assert_allclose(visitor.camera(), turned, atol=1e-6)
    visitor.click("Show all 342 again")
    visitor.go_to("Map")

    plot = page.locator(".st-key-map .mds-plot")
    plot.press("2")
    visitor.settle()
    eye, centre, _ = visitor.camera().reshape(3, 3)
    assert_allclose((eye - centre)[[0, 2]], 0, atol=1e-6)
    plot.press("/")
    page.keyboard.type("too 3\n")
    visitor.settle()
    assert len(visitor.selected()) == 11
    plot.press("n")
    plot.press("Enter")
    page.get_by_role("heading", name="Gentoo 3", exact=True).wait_for()
    plot.press("f")
    page.wait_for_function("document.querySelector('.mds-plot').clientHeight > 0.9 * innerHeight")


def test_fingers_turn_zoom_and_select_on_a_phone(server, visit):
    visitor = visit(server, width=390, height=844, has_touch=True, is_mobile=True)
    visitor.click("3D")
    touch, home = visitor.context.new_cdp_session(visitor.page), visitor.camera()
    assert_labels_are_whole_and_apart(visitor)

    def swipe(*fingers):
        for kind, share in [("touchStart", 0), ("touchMove", 0.3), ("touchMove", 0.6), ("touchMove", 1)]:
            points = [
                {"x": start + share * (end - start), "y": 560, "id": at} for at, (start, end) in enumerate(fingers)
            ]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        visitor.settle()
        return np.subtract(*visitor.camera().reshape(3, 3)[:2])

    turned = swipe((120, 220))
    assert np.abs(turned - (home[:3] - home[3:6])).max() > 0.3
    assert_allclose(swipe((120, 140), (270, 250)), turned * 150 / 110, rtol=0.01)
    camera = visitor.camera()
    visitor.page.touchscreen.tap(*np.add(visitor.on_screen("Houston"), 6))
    visitor.page.get_by_role("heading", name="Houston").wait_for()
    visitor.reload()
    assert_allclose(visitor.camera(), camera, atol=1e-6)


def test_a_report_turns_searches_hides_and_plays_with_no_server(visit, tmp_path):
    view = SOLID.changed(path_by="species", path_order="island")
    (tmp_path / "report.html").write_bytes(mds.export.report(PENGUINS, view))
    visitor = visit(None)
    page = visitor.page
    page.goto((tmp_path / "report.html").as_uri())
    plot = page.locator(".mds-plot[data-draws]")

    def state(expression):
        return plot.evaluate(f"({{ explorer }}) => explorer.{expression}")

    def colored():
        return plot.evaluate(
            """(plot) => {
                plot._fullLayout.scene._scene.glplot.redraw();
                const { gl, canvas } = plot._fullLayout.scene._scene.glplot;
                const pixels = new Uint8Array(4 * canvas.width * canvas.height);
                gl.readPixels(0, 0, canvas.width, canvas.height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
                return new Uint32Array(pixels.buffer).filter((pixel) => pixel === 0xffb27200).length;
            }"""
        )

    assert colored() > 1000
    page.locator(".legendtoggle").first.click()
    page.wait_for_function("document.querySelector('.traces').style.opacity === '0.5'")
    assert (colored(), state("cloud.shown.length"), plot.get_attribute("data-plots")) == (0, 342 - 151, "1")
    page.get_by_role("combobox").fill("Gentoo 34")
    page.keyboard.press("Enter")
    page.wait_for_function("!document.querySelector('.mds-plot').explorer.flight.goal")
    middle = [state("area.width") / 2, state("area.height") / 2]
    assert_allclose(state("marks.pixel(explorer.selected[0])"), middle, atol=0.5)
    azimuth = state("flight.camera.azimuth")
    page.get_by_role("button", name="Spin").click()
    page.wait_for_function(f"document.querySelector('.mds-plot').explorer.flight.camera.azimuth > {azimuth + 0.02}")
    page.get_by_role("button", name="Spin").click()
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("document.querySelector('.mds-plot').explorer.view.path_step === 'Dream'")
    assert not visitor.errors


def test_without_webgl_2d_draws_a_sample_and_3d_says_why_not(browser, tmp_path):
    result = mds.analyze(np.random.default_rng(0).normal(size=(9000, 3)), dimensions=3)
    (tmp_path / "report.html").write_bytes(mds.export.report(mds.trim(mds.Project(result, mds.View()), view_only=True)))
    (tmp_path / "solid.html").write_bytes(mds.export.report(mds.trim(mds.Project(PENGUINS, SOLID), view_only=True)))
    with browser.browser_type.launch(executable_path=CHROMIUM, args=["--disable-3d-apis"]) as plain:
        page = Visitor(plain, None).page
        page.goto((tmp_path / "report.html").as_uri())
        page.wait_for_selector(".mds-plot[data-draws]")
        assert page.locator(".point").count() == 3000
        assert "one dot in 3" in page.locator(".mds-notice").inner_text()
        page.goto((tmp_path / "solid.html").as_uri())
        page.get_by_text("cannot draw 3D, because WebGL").wait_for()


def test_firefox_draws_and_selects(server, tmp_path):
    with firefox(require(shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox"), tmp_path) as page:
        page.go_to(server)
        page.until("document.querySelector('[data-test-script-state=notRunning] .mds-plot[data-draws]')?.clientHeight")
        x, y = page.until(
            """(({ cloud, overlay }) => {
                const row = cloud.rowOf("Denver"), { left, top } = overlay.getBoundingClientRect();
                return [left + cloud.x[row], top + cloud.y[row]];
            })(document.querySelector(".mds-plot").explorer)"""
        )
        page.click(x, y)
        assert page.until("document.querySelector('h3')?.textContent") == "Denver"
        page.until("[...document.querySelectorAll('button')].find((each) => each.textContent === '3D').click() ?? 1")
        # Without a display, Firefox may have no WebGL.
        drawn = page.until("document.querySelector('.mds-label[data-kind=axis], .mds-notice:not(:empty)')?.textContent")
        assert drawn.startswith(("Axis 1", "This browser cannot draw 3D"))
        print(drawn)
