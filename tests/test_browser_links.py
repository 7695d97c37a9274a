"""Links in Chromium: across profiles, restarts and replicas."""

import codecs
import os
import re
import subprocess
from contextlib import ExitStack, contextmanager

from driving import ROOT, dashboard_command, free_port, serving, wait_for
from numpy.testing import assert_allclose

import mds_core as mds

LOOK = "plot._fullData.map((trace) => [trace.name, trace.marker?.color])"


def short_link(visitor):
    visitor.click("Make a short link instead, which can expire or be deleted")
    visitor.click("Create link")
    return visitor.links()


def test_both_kinds_of_link_reopen_the_same_map_after_a_restart(visit, shops, tmp_path):
    port, store = free_port(), {"MDS_STORE_URL": f"sqlite:///{tmp_path / 'links.db'}"}
    with serving(port, **store) as url:
        maker = visit(url)
        maker.upload(shops)
        maker.choose("metric", "Manhattan")
        maker.choose("method", "Non-metric")
        maker.click("3D")
        maker.choose("view_color", "region")
        maker.find("Shop 7")
        maker.go_to("Explain")
        maker.click("Variable arrows")
        maker.turn_camera()
        points, camera, look = maker.points(), maker.camera(), maker.plot(LOOK)
        maker.click("Share")
        maker.click("Editable copy")
        assert "colleagues cannot open" in maker.text
        (carried,) = maker.links()
        assert not (tmp_path / "links.db").exists()
        stored, deleting = short_link(maker)
        maker.context.close()

    with serving(port, **store):
        for link in (carried, stored):
            colleague = visit(link)
            assert "Explain: Shared map" in colleague.text
            assert (colleague.points(), colleague.plot(LOOK)) == (points, look)
            assert_allclose(colleague.camera(), camera, atol=1e-6)
            assert "example.org" not in colleague.plot("JSON.stringify(plot.data)")
            assert not [
                request for request in colleague.requests if link.rpartition("=")[2] in request.partition("#")[0]
            ]
            colleague.choose("metric", "Euclidean")
            assert colleague.points() != points
            colleague.context.close()
        assert visit(stored).points() == points
        assert "cut" in visit(carried[:-200]).text

        owner = visit(deleting)
        assert "an editable map of 12 objects, such as 'Shop 0'" in owner.text
        owner.click("Withdraw the link")
        assert "has been withdrawn" in owner.text
        assert "not known here" in visit(stored).text


def test_a_comparison_and_new_rows_survive_a_link_and_a_project_file(server, visit, shops, tmp_path):
    maker = visit(server)
    maker.upload(shops)
    assert_allclose(list(maker.points().values()), mds.analyze(shops).points)
    maker.go_to("Compare")
    maker.click("Pin this map")
    maker.choose("metric", "Manhattan")
    (tmp_path / "new.csv").write_text("shop,v,w,x,y,z\nNewcomer,0,0.5,1,0,0.2\n")
    maker.click("Place new rows")
    maker.upload(tmp_path / "new.csv", "new_rows")
    maker.close_dialog()
    sentence, look = re.search("Over 12 common.*", maker.text)[0], maker.plot(LOOK)
    maker.click("Export")
    (tmp_path / "study.mds").write_bytes(maker.download("Project"))
    assert sentence in maker.download("Report").decode()
    maker.close_dialog()
    maker.click("Share")
    maker.click("Editable copy")

    by_link, by_file = visit(maker.links()[0]), visit(server)
    by_file.upload(tmp_path / "study.mds")
    for colleague in (by_link, by_file):
        assert sentence in colleague.text
        assert "Newcomer" in colleague.text
        assert (colleague.points(), colleague.plot(LOOK)) == (maker.points(), look)


def test_a_view_only_link_opens_on_its_map_and_fits_a_phone(server, visit, shops, tmp_path):
    result = mds.analyze(shops)
    view = mds.View(title="How *our* shops <b>differ</b> in what they sold in the first quarter", color="region")
    mds.save(result, tmp_path / "shops.mds", view)
    maker = visit(server)
    maker.upload(tmp_path / "shops.mds")
    points = maker.points()
    maker.click("Share")
    (link,) = maker.links()
    assert "'v'" not in maker.page.get_by_role("dialog").inner_text()
    maker.context.close()

    reader = visit(link, width=375, height=667)
    assert view.title in reader.text
    assert reader.points() == points
    assert not any(word in reader.text for word in ("Export", "Distance", "Explain", "Pages and data"))
    assert not reader.page.get_by_test_id("stSidebar").is_visible()
    assert reader.page.locator(".st-key-viewer_title").bounding_box()["height"] < 80
    for part in (".mds-plot", ".legend"):
        box = reader.page.locator(part).first.bounding_box()
        assert box["y"] + box["height"] <= 667
    reader.find("Shop 7")
    reader.reload()
    assert "Shop 7 · region: S" in reader.text
    reader.click("Make a map of your own")
    assert len(reader.points()) == 10


@contextmanager
def outage(store):
    """A folder in the place of the file cannot be opened as a database."""
    store.rename(store.with_suffix(".away"))
    store.mkdir()
    yield
    store.rmdir()
    store.with_suffix(".away").rename(store)


def test_the_maker_finds_updates_and_withdraws_a_link_later_and_an_outage_loses_nothing(visit, shops, tmp_path):
    store = tmp_path / "links.db"
    with serving(MDS_STORE_URL=f"sqlite:///{store}") as url:
        maker = visit(url)
        maker.upload(shops)
        maker.click("Share")
        link, _ = short_link(maker)
        maker.page.close()

        maker.open_tab(url)
        maker.click("Share")
        maker.click("Your short links (1)")
        assert "shops.csv" in maker.text
        maker.click("Update to this map")
        with outage(store):
            maker.click("Withdraw")
            assert "cannot be reached" in maker.text
            assert link in maker.links()
            reader = visit(link)
            assert "cannot be reached" in reader.text
        reader.click("Try again")
        assert reader.points() == maker.points()

        maker.click("Withdraw")
        assert "Your short links" not in maker.text
        assert maker.page.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('mds-links'))") == []
        reader.reload()
        assert "not known here" in reader.text


def test_links_work_under_a_base_path_that_ends_like_a_page_and_from_a_frame(visit):
    port, environment = free_port(), os.environ | {"STREAMLIT_SERVER_BASE_URL_PATH": "opendata"}
    base = f"http://127.0.0.1:{port}/opendata/"
    with ExitStack() as running:
        process = running.enter_context(subprocess.Popen(dashboard_command(port), cwd=ROOT, env=environment))
        running.callback(process.kill)
        wait_for(f"{base}_stcore/health", process)
        maker = visit(base)
        maker.go_to("Data")
        maker.click("Share")
        (link,) = maker.links()
        assert link.startswith(f"{base}#map=")
        assert len(visit(link).points()) == 10

        portal = f'<iframe src="{base}" width=1200 height=800></iframe>'
        maker.page.route("**/portal", lambda route: route.fulfill(content_type="text/html", body=portal))
        maker.page.goto(f"http://127.0.0.1:{port}/portal")
        frame = maker.page.frame_locator("iframe")
        frame.get_by_role("button", name="Share").click()
        assert frame.locator(".mds-link code").inner_text().startswith(f"{base}#map=")


def test_a_csv_download_is_marked_for_excel_and_escape_then_closes_the_dialog(server, visit):
    visitor = visit(server)
    visitor.click("Export")
    assert visitor.download("Coordinates").startswith(codecs.BOM_UTF8 + b'"')
    visitor.page.keyboard.press("Escape")
    visitor.settle()
    assert not visitor.page.get_by_role("dialog").count()


def test_the_report_fits_a_phone(browser, shops, tmp_path):
    (report := tmp_path / "report.html").write_bytes(mds.export.report(mds.analyze(shops), mds.View(color="region")))
    with browser.new_context(viewport={"width": 375, "height": 667}, is_mobile=True) as context:
        page = context.new_page()
        page.goto(report.as_uri())
        legend = page.locator(".legend").first.bounding_box()
        assert legend["y"] + legend["height"] <= 667
        page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
        page.wait_for_function("[...document.querySelectorAll('.figure')].every((figure) => figure._fullLayout)")
        assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_a_link_from_one_replica_opens_on_another_behind_nginx(visit, nginx, postgres, shops, tmp_path):
    front, first, second = free_port(), free_port(), free_port()
    documented = re.search("```nginx\n(.*?)```", (ROOT / "docs" / "hosting.md").read_text("utf-8"), re.DOTALL)[1]
    ports = {":8501;": f":{first};", ":8502;": f":{second};", "listen 80;": f"listen 127.0.0.1:{front};"}
    site = re.sub("|".join(ports), lambda found: ports[found[0]], documented)
    folders = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid pid; events {{}} http {{ access_log access.log; {folders} {site} }}"
    )
    shared, url = {"MDS_STORE_URL": postgres, "STREAMLIT_SERVER_COOKIE_SECRET": "shared"}, f"http://127.0.0.1:{front}"

    with ExitStack() as running:
        proxy = running.enter_context(subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log"]))
        running.callback(proxy.terminate)
        with serving(first, **shared):
            wait_for(f"{url}/_stcore/health", proxy)
            maker = visit(url)
            maker.upload(shops)
            points = maker.points()
            maker.click("Share")
            link, _ = short_link(maker)
            maker.context.close()
        with serving(second, **shared):
            wait_for(f"{url}/_stcore/health", proxy)
            assert visit(link).points() == points
    assert link.startswith(url)
    assert link.rpartition("=")[2] not in (tmp_path / "access.log").read_text()
