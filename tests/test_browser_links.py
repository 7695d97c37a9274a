"""Links in Chromium: across profiles, restarts and replicas."""

import re
import subprocess
from contextlib import ExitStack

from driving import ROOT, free_port, serving, wait_for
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
        maker.choose("find", "Shop 7")
        maker.go_to("Explain")
        maker.click("Variable arrows")
        maker.turn_camera()
        points, camera, look = maker.points(), maker.camera(), maker.plot(LOOK)
        maker.click("Share")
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
        owner.click("Delete the link")
        assert "has been deleted" in owner.text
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

    by_link, by_file = visit(maker.links()[0]), visit(server)
    by_file.upload(tmp_path / "study.mds")
    for colleague in (by_link, by_file):
        assert sentence in colleague.text
        assert "Newcomer" in colleague.text
        assert (colleague.points(), colleague.plot(LOOK)) == (maker.points(), look)


def test_an_unreachable_store_leaves_the_analysis_on_screen(visit):
    with serving(MDS_STORE_URL=f"postgresql://mds@127.0.0.1:{free_port()}/none") as url:
        visitor = visit(url)
        visitor.click("Share")
        assert not short_link(visitor)
        assert "cannot be reached" in visitor.text
        assert len(visitor.points()) == 10


def test_a_link_from_one_replica_opens_on_another_behind_nginx(visit, nginx, postgres, shops, tmp_path):
    front, first, second = free_port(), free_port(), free_port()
    documented = re.search("```nginx\n(.*?)```", (ROOT / "docs" / "sharing.md").read_text("utf-8"), re.DOTALL)[1]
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
