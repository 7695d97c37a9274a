import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from driving import CHROMIUM, FLAGS, Visitor, free_port, serving


def require(program, name):
    if not program:
        (pytest.fail if os.environ.get("MDS_SKIP_NO_TEST") else pytest.skip)(f"{name} is not installed")
    return program


@pytest.fixture(scope="session", autouse=True)
def private_store(tmp_path_factory):
    """No test may touch the links of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MDS_STORE_URL", f"sqlite:///{tmp_path_factory.mktemp('store') / 'links.db'}")
        yield


@pytest.fixture
def shops(tmp_path):
    frame = pd.DataFrame(
        np.random.default_rng(0).normal(size=(12, 5)).round(1), [f"Shop {n}" for n in range(12)], list("vwxyz")
    )
    frame.assign(region=list("NSE") * 4, contact=[f"shop{n}@example.org" for n in range(12)]).to_csv(
        tmp_path / "shops.csv"
    )
    return tmp_path / "shops.csv"


@pytest.fixture
def app(monkeypatch):
    """The dashboard without a browser, on a cache of its own."""
    from headless import started

    from pages.shell.compute import cache, jobs

    monkeypatch.setattr(jobs, "CACHE", cache.Cache(1000 * 2**20))
    return started()


@pytest.fixture
def forgetful_browser(monkeypatch):
    from pages.shell.session import keeping

    monkeypatch.setattr(keeping, "ask_for", lambda files, _: {file.digest for file in files})


@pytest.fixture(scope="module")
def browser():
    require(CHROMIUM, "Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # Putting a page together on an emulated GPU costs as much as all else. WebGL still runs there.
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[*FLAGS, "--disable-gpu-compositing"])


@pytest.fixture(scope="session")
def server(private_store):
    require(CHROMIUM, "Chromium")
    with serving() as url:
        yield url


@pytest.fixture
def visit(browser):
    yield lambda url, **options: Visitor(browser, url, **options)
    for context in browser.contexts:
        context.close()


@pytest.fixture(scope="session")
def nginx():
    return require(shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin"), "nginx")


@pytest.fixture(scope="session")
def libreoffice():
    return require(shutil.which("soffice"), "LibreOffice")


@pytest.fixture(scope="session")
def postgres():
    """The URL of a PostgreSQL server of the tests' own."""
    found = [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), *filter(None, [shutil.which("initdb")])]
    programs = Path(require(found, "PostgreSQL")[0]).parent
    # PostgreSQL refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            subprocess.run([programs / program, "-D", "data", *arguments], cwd=folder, user=user, check=True)

        port = free_port()
        run("initdb", "--username=mds", "--auth=trust", "--no-sync", "--locale=C", "--encoding=UTF8")
        run("pg_ctl", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder}", "--wait", "start")
        yield f"postgresql://mds@127.0.0.1:{port}/postgres"
        run("pg_ctl", "--mode=immediate", "stop")


@pytest.fixture
def rng():
    return np.random.default_rng(0)
