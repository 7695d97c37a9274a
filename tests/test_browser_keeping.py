"""In Chromium, under `runner.fastReruns`: the work outlives reloads, lost connections and servers, and nothing else."""

import time
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from driving import FAST_RERUNS, free_port, serving
from numpy.testing import assert_allclose
from proxy import Proxy
from scipy.spatial.distance import pdist

import mds_core as mds

STORED = """async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const store = (await done(indexedDB.open("mds-explorer"))).transaction("files").objectStore("files");
    return Promise.all((await done(store.getAll())).map((file) => file.sealed.text()));
}"""


@pytest.fixture(scope="module")
def port(private_store, browser):
    """Of a server that forgets a departed visitor after 15 seconds, instead of two minutes."""
    with serving(port := free_port(), STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="20", **FAST_RERUNS):
        yield port


@pytest.fixture
def url(port):
    return f"http://127.0.0.1:{port}"


def at_work(visitor, shops):
    visitor.upload(shops)
    visitor.choose("metric", "Manhattan")
    visitor.choose("view_color", "region")
    return visitor.points()


@contextmanager
def disconnected(visitor, proxy, then):
    proxy.cut()
    visitor.page.wait_for_selector("[data-test-connection-state=CONNECTED]", state="detached")
    yield
    proxy.port = then
    visitor.page.wait_for_selector("[data-test-connection-state=CONNECTED]")
    visitor.settle()
    visitor.arrive()


def test_a_reload_and_back_and_forward_keep_the_data_the_choices_and_the_page(visit, url, shops):
    visitor = visit(url)
    points = at_work(visitor, shops)
    visitor.go_to("Explain")
    visitor.reload()
    assert "Explain: shops.csv" in visitor.text
    assert (visitor.points(), visitor.chosen("metric"), visitor.chosen("view_color")) == (points, "Manhattan", "region")

    visitor.page.goto("about:blank")
    for move, title in (
        (visitor.page.go_back, "Explain: "),
        (visitor.page.go_back, ""),
        (visitor.page.go_forward, "Explain: "),
    ):
        move()
        visitor.arrive()
        assert (visitor.title, visitor.points()) == (f"{title}shops.csv", points)

    visitor.click("Undo")
    visitor.click("Undo")
    assert_allclose(list(visitor.points().values()), mds.analyze(shops).points)
    visitor.click("Undo")
    visitor.reload()
    assert visitor.title == "Explain: Ten US airports"
    for _ in range(3):
        visitor.click("Redo")
    assert visitor.points() == points


def test_the_work_comes_back_after_a_long_sleep_and_on_another_server(visit, port, shops):
    with Proxy(port) as proxy:
        visitor = visit(proxy.url)
        points = at_work(visitor, shops)
        with disconnected(visitor, proxy, then=port):
            time.sleep(16)
        assert visitor.points() == points
        with serving(other := free_port(), **FAST_RERUNS):
            with disconnected(visitor, proxy, then=other):
                pass
            assert (visitor.points(), visitor.chosen("view_color")) == (points, "region")
            visitor.choose("metric", "Euclidean")
            assert_allclose(pdist(list(dict(sorted(visitor.points().items())).values())), distances_of(shops))


def distances_of(file, **settings):
    return pdist(mds.analyze(file, **settings).coordinates.sort_index())


def test_actions_count_after_short_drops_and_an_earlier_drop_closes_nothing(visit, port, shops, tmp_path):
    with Proxy(port) as proxy:
        visitor = visit(proxy.url)
        first_drop = time.monotonic()
        with disconnected(visitor, proxy, then=port):
            time.sleep(4)
        visitor.upload(shops)
        assert len(visitor.points()) == 12
        visitor.go_to("Data")
        handed_over = len([request for request in visitor.requests if "upload_file" in request])
        # This drop spans the moment at which the first one's timer runs out.
        with disconnected(visitor, proxy, then=port):
            time.sleep(max(first_drop + 16 - time.monotonic(), 1))
        visitor.choose("exclude", "Shop 3")
        visitor.click("Export")
        with disconnected(visitor, proxy, then=port):
            pass
        (tmp_path / "study.mds").write_bytes(visitor.download("Project"))
        assert len([request for request in visitor.requests if "upload_file" in request]) == handed_over
    assert mds.load(tmp_path / "study.mds").dataset.excluded == ("Shop 3",)


@pytest.mark.parametrize("page", ["data", "compare"])
def test_the_first_change_to_a_project_that_opens_on_another_page_counts(visit, url, shops, tmp_path, page):
    mds.save(mds.analyze(shops), tmp_path / "study.mds", mds.View(page=page))
    visitor = visit(url)
    visitor.upload(tmp_path / "study.mds")
    assert visitor.title == f"{page.title()}: study.mds"
    visitor.choose("metric", "Manhattan")
    assert visitor.chosen("metric") == "Manhattan"
    visitor.go_to("Map")
    assert_allclose(
        pdist(list(dict(sorted(visitor.points().items())).values())), distances_of(shops, metric="manhattan")
    )


def test_a_corrected_file_keeps_the_choices_and_the_orientation(visit, url, shops):
    visitor = visit(url)
    at_work(visitor, shops)
    visitor.click("Orient")
    visitor.click("Flip left-right")
    visitor.close_dialog()
    visitor.go_to("Data")
    visitor.choose("exclude", "Shop 3")
    visitor.choose("exclude", "Shop 4")
    visitor.go_to("Map")
    before = pd.DataFrame(visitor.points()).T

    corrected = pd.read_csv(shops, index_col=0).drop(index="Shop 4")
    corrected.loc["Shop 0", "v"] += 0.1
    corrected.to_csv(shops)
    visitor.upload(shops)
    after = pd.DataFrame(visitor.points()).T
    assert "do not apply here: the exclusion of 'Shop 4'." in visitor.text
    assert (visitor.chosen("metric"), visitor.chosen("view_color")) == ("Manhattan", "region")
    assert 0 < (after - before).abs().max(axis=None, skipna=False) < 0.3
    visitor.reload()
    visitor.click("Undo")
    assert pd.DataFrame(visitor.points()).T.equals(before)


def test_each_sheet_is_as_it_was_left(visit, url, shops, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.read_csv(shops, index_col=0).to_excel(book, sheet_name="Shops")
        mds.samples.load("firms").frame.to_excel(book, sheet_name="Firms")
    visitor = visit(url)
    points = at_work(visitor, tmp_path / "book.xlsx")
    visitor.go_to("Data")
    visitor.click("Change how the file is read")
    visitor.choose("read_sheet", "Firms")
    assert visitor.chosen("metric") == "Euclidean"
    visitor.choose("method", "Metric (ratio)")
    visitor.choose("read_sheet", "Shops")
    assert (visitor.chosen("metric"), visitor.chosen("method")) == ("Manhattan", "Classical")
    visitor.choose("read_sheet", "Firms")
    assert (visitor.chosen("metric"), visitor.chosen("method")) == ("Euclidean", "Metric (ratio)")
    visitor.click("Undo")
    visitor.go_to("Map")
    assert visitor.points() == points


def test_a_project_reopens_as_it_was_left_and_as_editable(visit, url, shops, tmp_path):
    (tmp_path / "new.csv").write_text("shop,v,w,x,y,z\nNewcomer,0,0.5,1,0,0.2\n")
    (tmp_path / "owners.csv").write_text("shop,chain\n" + "".join(f"Shop {n},{'AB'[n % 2]}\n" for n in range(12)))
    maker = visit(url)
    maker.upload(shops)
    maker.choose("view_color", "Groups from a second file")
    maker.upload(tmp_path / "owners.csv", "annotations")
    maker.page.locator(".legendtoggle").first.click()
    maker.settle()
    maker.go_to("Compare")
    maker.click("Pin this map")
    maker.choose("metric", "Manhattan")
    maker.click("Place new rows")
    maker.upload(tmp_path / "new.csv", "new_rows")
    maker.close_dialog()
    maker.click("Export")
    (tmp_path / "study.mds").write_bytes(maker.download("Project"))

    visitor = visit(url)
    visitor.upload(tmp_path / "study.mds")
    visitor.reload()
    visitor.choose("standardize", "Range")
    assert "Pinned: study.mds, Z-scores, Euclidean" in visitor.text
    assert "Newcomer" in visitor.text
    assert visitor.plot("plot._fullData.filter((trace) => trace.visible === 'legendonly').length") == 1

    second = pd.read_csv(shops, index_col=0)
    second.assign(v=second["v"][::-1].to_numpy()).to_csv(tmp_path / "later.csv")
    visitor.upload(tmp_path / "later.csv")
    assert "Over 12 common objects" in visitor.text
    assert "Newcomer" in visitor.text
    visitor.go_to("Data")
    assert "Joined from study.mds: chain" in visitor.text
    visitor.click("Remove them")
    assert "Joined from" not in visitor.text


def test_a_link_stays_open_with_the_changes_that_were_made_to_it(visit, url, shops):
    from mds_core.sharing import files, links

    for page in ("map", "fit"):
        link = links.self_contained(files.pack(mds.Project(mds.analyze(shops), mds.View(page=page))), url)
        visitor = visit(link)
        assert visitor.title == {"map": "Shared map", "fit": "Fit: Shared map"}[page]
        visitor.choose("metric", "Manhattan")
        points = visitor.points()
        visitor.reload()
        assert visitor.points() == points
        visitor.go_to("Explain")
        visitor.reload()
        assert (visitor.title, visitor.points()) == ("Explain: Shared map", points)
        visitor.context.close()


def test_a_correction_rests_while_pairs_are_missing(visit, url, tmp_path):
    miles = mds.samples.load("airports").frame
    miles.to_csv(tmp_path / "miles.csv")
    visitor = visit(url)
    visitor.upload(tmp_path / "miles.csv")
    visitor.click("More settings")
    visitor.choose("correction", "Lingoes")
    miles.mask(np.isin(miles, miles.iloc[0, 1])).to_csv(tmp_path / "gaps.csv")
    visitor.upload(tmp_path / "gaps.csv")
    assert (visitor.chosen("method"), len(visitor.points())) == ("Metric (ratio)", 10)
    (miles * 1.6).to_csv(tmp_path / "kilometres.csv")
    visitor.upload(tmp_path / "kilometres.csv")
    assert (visitor.chosen("method"), visitor.chosen("correction")) == ("Classical", "Lingoes")


def test_tabs_keep_their_own_work_and_none_is_left_for_the_next_person(visit, url, shops):
    visitor = visit(url)
    points, first = at_work(visitor, shops), visitor.page
    visitor.open_tab(url)
    assert visitor.title == "Ten US airports"
    visitor.click("Paste")
    visitor.page.locator("textarea").fill("name\tx\ty\nå\t1\t2\nb\t3\t5\nc\t4\t1")
    visitor.click("Map these cells")
    assert not visitor.page.locator("textarea").locator("visible=true").count()
    visitor.reload()
    assert sorted(visitor.points()) == ["b", "c", "å"]
    stored = visitor.page.evaluate(STORED)
    assert (len(stored), "Shop" in "".join(stored)) == (2, False)

    visitor.click("Close this data")
    assert len(visitor.page.evaluate(STORED)) == 1
    visitor.reload()
    assert visitor.title == "Ten US airports"
    assert visitor.page.get_by_role("button", name="Undo").is_disabled()

    visitor.page = first
    visitor.reload()
    assert visitor.points() == points
    first.close()
    visitor.open_tab(url)
    assert visitor.title == "Ten US airports"


def test_a_tab_that_is_reopened_much_later_shows_nothing(visit, url, shops):
    visitor = visit(url)
    visitor.upload(shops)
    visitor.page.add_init_script("sessionStorage.setItem('mds-left', Date.now() - 3600_000)")
    visitor.reload()
    assert visitor.title == "Ten US airports"


def test_a_browser_that_cannot_hold_the_file_warns_and_is_asked_for_the_file_alone(visit, url, shops):
    visitor, warnings = visit(url), []
    visitor.page.add_init_script("IDBObjectStore.prototype.put = () => { throw new DOMException('full'); }")
    visitor.page.on("dialog", lambda dialog: warnings.append(dialog.type) or dialog.accept())
    visitor.reload()
    points = at_work(visitor, shops)
    assert not warnings
    visitor.reload()
    assert warnings == ["beforeunload"]
    assert "does not hold shops.csv" in visitor.text
    visitor.upload(shops, "again")
    assert visitor.points() == points


def test_plotly_is_downloaded_once_and_compressed(visit, url):
    sizes = """performance.getEntriesByType('resource').filter((each) => each.name.includes('plotly.min'))
        .map((each) => each.transferSize)"""
    visitor = visit(url)
    (first,) = visitor.page.evaluate(sizes)
    visitor.open_tab(url)
    assert (0 < first < 2_000_000, visitor.page.evaluate(sizes), len(visitor.points())) == (True, [0], 10)
