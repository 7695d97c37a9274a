"""The dashboard in Chromium beside two plain Streamlit pages, which run with the dashboard's own configuration.

Each time runs, by the browser's clock, from the visitor's last input to the frame after Plotly has drawn; or to the end
of the page's run, where a further dimension leaves the picture as it was.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import Page, sync_playwright

from benchmarks.data import accounts
from benchmarks.timing import heading, row, seconds, times
from pages.shell.compute.jobs import RECONNECTION_SECONDS
from tests.driving import CHROMIUM, FLAGS, dashboard_command, free_port, running

ROUNDS = 7
_STOPWATCH = """
for (const name of ["change", "keydown", "pointerup"]) {
  addEventListener(name, () => (window.acted = performance.now()), true);
}
window.watch = (mayStay) => {
  const drawing = () => {
    const plot = document.querySelector(".js-plotly-plot");
    return plot?.calcdata && plot._fullData.length ? plot.calcdata : null;
  };
  const before = drawing();
  const app = document.querySelector("[data-test-script-state]");
  let finished = null;
  new MutationObserver(() => {
    finished = app.dataset.testScriptState === "notRunning" ? performance.now() : null;
  }).observe(app, { attributeFilter: ["data-test-script-state"] });
  window.waited = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("nothing was drawn")), 60000);
    const look = () => {
      if (drawing() && drawing() !== before) setTimeout(() => resolve(performance.now() - window.acted));
      else if (mayStay && finished && performance.now() - finished > 1500) resolve(finished - window.acted);
      else requestAnimationFrame(look);
    };
    look();
  });
};
"""


@contextmanager
def opened(browser: Any, peer: str | None = None) -> Iterator[Page]:
    port = free_port()
    flags = [f"--server.port={port}", "--server.headless=true"]
    command = [sys.executable, "-m", "streamlit", "run", f"benchmarks/peers/{peer}.py", *flags]
    with running(command if peer else dashboard_command(port), port):
        page = browser.new_page(viewport={"width": 1366, "height": 850})
        page.set_default_timeout(300_000)
        page.add_init_script(_STOPWATCH)
        page.goto(f"http://127.0.0.1:{port}")
        # The dashboard hides Streamlit's animated icon, which would otherwise take time from the peers alone.
        page.add_style_tag(content="[data-testid=stStatusWidgetRunningIcon] { display: none; }")
        page.wait_for_selector("[data-testid=stFileUploader], .js-plotly-plot")
        yield page
        page.close()


def until_drawn(page: Page, act: Callable[[], object], may_stay: bool = False) -> float:
    page.wait_for_selector("[data-test-script-state=notRunning]")
    page.wait_for_timeout(700)
    page.evaluate("(mayStay) => watch(mayStay)", may_stay)
    act()
    return float(page.evaluate("window.waited")) / 1000


def upload(page: Page, path: Path) -> float:
    return until_drawn(page, lambda: page.locator("[class*=st-key-upload] input[type=file]").set_input_files(path))


def choose(page: Page, key: str, option: str) -> float:
    field = page.locator(f"[class*=st-key-{key}] input")
    field.click()
    field.fill(option)
    return until_drawn(page, page.get_by_role("option", name=option, exact=True).click)


def slide(page: Page, key: str) -> float:
    page.locator("[class*=st-key-dimensions]").get_by_role("slider").focus()
    return until_drawn(page, lambda: page.keyboard.press(key), may_stay=True)


def first_map(page: Page) -> float:
    """From the start of the navigation."""
    drawn = page.wait_for_function("document.querySelector('.js-plotly-plot')?.calcdata?.length && performance.now()")
    return float(drawn.json_value()) / 1000


def visits(browser: Any, url: str) -> tuple[float, float]:
    """The first map of a new visitor, whose browser has nothing cached, and of their next visit."""
    firsts: list[float] = []
    nexts: list[float] = []
    for _ in range(5):
        context = browser.new_context(viewport={"width": 1366, "height": 850})
        for found in (firsts, nexts):
            page = context.new_page()
            page.goto(url, wait_until="commit")
            found.append(first_map(page))
            page.wait_for_timeout(700)
            page.close()
        context.close()
    return median(firsts), median(nexts)


def restores(page: Page, files: list[Path]) -> tuple[float, float]:
    """To open the page and upload a file; and to reload the page once the server has let go of that file's results."""
    by_upload, by_reload = [], []
    for path in files:
        page.evaluate("sessionStorage.clear()")
        page.reload(wait_until="commit")
        by_upload.append(first_map(page) + upload(page, path))
        url = page.url
        page.wait_for_selector("[data-mds-kept=true]", state="attached")
        page.wait_for_timeout(700)
        page.goto("about:blank")
        page.wait_for_timeout(1000 * RECONNECTION_SECONDS + 1000)
        page.goto(url, wait_until="commit")
        by_reload.append(first_map(page))
        assert path.name in page.locator(".st-key-header").inner_text()
    return median(by_upload), median(by_reload)


def uploads(page: Page, files: list[Path]) -> float:
    """Each file is new, so nothing comes from a cache."""
    page.wait_for_timeout(8000)
    return median(upload(page, path) for path in files)


def redraws(page: Page) -> tuple[float, float]:
    """The slider only moves up, so each number of dimensions is new."""
    colors = [choose(page, "view_color", f"measure {2 - turn % 2}") for turn in range(ROUNDS)]
    return median(colors), median(slide(page, "ArrowRight") for _ in range(ROUNDS))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        files = [Path(folder, f"{seed}.csv") for seed in range(10)]
        for seed, path in enumerate(files):
            accounts(2000 if seed < 2 else 4000 if seed < 7 else 5000, seed=seed).to_csv(path)

        start = time.perf_counter()
        with opened(browser) as page:
            page.wait_for_selector(".mds-plot[data-draws]")
            cold, ours = time.perf_counter() - start, uploads(page, files[2:7])
            our_visits = visits(browser, page.url)
            upload(page, files[0])
            our_redraws = {"Euclidean": redraws(page)}
            # Otherwise the next file would take over the colour and the dimensions.
            until_drawn(page, page.get_by_text("Close this data").locator("visible=true").click)
            upload(page, files[1])
            choose(page, "metric", "Manhattan")
            our_redraws["Manhattan"] = redraws(page)
            by_upload, by_reload = restores(page, files[7:])
        with opened(browser, "plain_page") as page:
            theirs = uploads(page, files[2:7])
        with opened(browser, "bare_page") as page:
            page.wait_for_timeout(3000)
            their_redraws, their_visits = redraws(page), visits(browser, page.url)

    heading("Work", "Peer's page", "Dashboard", "Ratio")
    row("From upload to map, 4,000 × 20", seconds(theirs), seconds(ours), f"{times(theirs / ours)} as fast")
    for metric, timings in our_redraws.items():
        for work, ours, theirs in zip(("A recolouring", "A move of the slider"), timings, their_redraws, strict=True):
            row(f"{work}, 2,000 objects, {metric}", seconds(theirs), seconds(ours), f"{ours / theirs:.2f}× the time")
    for work, ours, theirs in zip(
        ("A new visitor's first map", "Their next visit"), our_visits, their_visits, strict=True
    ):
        row(work, seconds(theirs), seconds(ours), f"{ours / theirs:.2f}× the time")
    row("Opening the page and uploading 5,000 × 20", "", seconds(by_upload), "")
    row("Restoring that analysis instead", "", seconds(by_reload), f"{by_reload / by_upload:.2f}× the time")
    row("From starting `mds` to the first map", "", seconds(cold), "")


if __name__ == "__main__":
    main()
