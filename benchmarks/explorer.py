"""The map's answers in Chromium, beside a bare page with `st.plotly_chart` on the same dots.

Each time runs, by the browser's clock, from the visitor's last input to the end of the frame that shows the answer.
Give the folder of an earlier checkout to time its click as well: `scripts/benchmark explorer ../earlier`.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median
from typing import Any

import pandas as pd
from playwright.sync_api import Page, sync_playwright

import mds_core as mds
from benchmarks.data import accounts
from benchmarks.timing import heading, row, seconds, times
from tests.driving import CHROMIUM, FLAGS, free_port, running, serving

ROUNDS = {300: 3, 5000: 3, 200_000: 1}
WORK = ("Click to ring", "Click to panel", "Recolouring", "2D to 3D", "Recolouring in 3D")
_STOPWATCH = """
for (const name of ["change", "pointerup"]) addEventListener(name, () => (window.acted = performance.now()), true);
const plot = () => document.querySelector(".js-plotly-plot");
// Each changes when its answer is on screen.
window.signs = {
  ring: () => `${plot().explorer?.selected ?? plot()._fullData.find((trace) => trace.name === "Selected")?.x[0]}`,
  panel: () => document.querySelector("[data-testid=stMain] h3")?.textContent,
  legend: () => plot()?.querySelector(".legendtext")?.textContent,
  solid: () => plot()?._fullLayout?.scene?._scene?.glplot?.objects.length > 0 || undefined,
};
window.watch = (names) => {
  window.waited = Promise.all(names.map((name) => new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`no ${name} was drawn`)), 120000);
    const before = signs[name]();
    const look = () => {
      if ([before, undefined, "undefined"].includes(signs[name]())) return requestAnimationFrame(look);
      setTimeout(() => resolve((performance.now() - window.acted) / 1000));
    };
    look();
  })));
};
// One of the dots that lie furthest to the right, where they are sparse.
window.pixelOfDot = (rank) => {
  const { xaxis, yaxis, _size } = plot()._fullLayout, { x, y } = plot()._fullData[0];
  const [at, box] = [x.indexOf(x.toSorted((a, b) => b - a)[5 * rank]), plot().getBoundingClientRect()];
  return [box.x + _size.l + xaxis.l2p(x[at]), box.y + _size.t + yaxis.l2p(y[at])];
};
"""


@contextmanager
def opened(browser: Any, url: str, upload: Path | None = None) -> Iterator[Page]:
    with browser.new_context(viewport={"width": 1366, "height": 850}) as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.add_init_script(_STOPWATCH)
        page.goto(url)
        page.add_style_tag(content="[data-testid=stStatusWidgetRunningIcon] { display: none; }")
        page.wait_for_selector(".js-plotly-plot .main-svg")
        if upload:
            page.locator("[class*=st-key-upload] input[type=file]").first.set_input_files(upload)
            page.get_by_role("heading", name=upload.name).wait_for()
            if page.locator("[class*=st-key-view_color] input").input_value() != "region":
                answer(page, color_option(page, "region"), "legend")
        yield page


def answer(page: Page, act: Callable[[], object], *signs: str) -> list[float]:
    page.wait_for_selector("[data-test-script-state=notRunning]")
    page.wait_for_timeout(400)
    page.evaluate("(signs) => watch(signs)", signs)
    act()
    return list(page.evaluate("window.waited"))


def color_option(page: Page, column: str) -> Callable[[], object]:
    page.wait_for_selector("[data-test-script-state=notRunning]")
    field = page.locator("[class*=st-key-view_color] input")
    field.click()
    field.fill(column)
    return page.get_by_role("option", name=column, exact=True).click


def clicks(page: Page, rounds: int) -> list[float]:
    """To the ring, and to the panel's heading."""
    found = []
    for rank in range(rounds):
        page.wait_for_timeout(600)
        x, y = page.evaluate("pixelOfDot", rank)
        page.mouse.move(x - 1, y)
        page.mouse.move(x, y)
        found.append(answer(page, partial(page.mouse.click, x, y), "ring", "panel"))
    return [median(each) for each in zip(*found, strict=True)]


def all_work(page: Page, rounds: int) -> list[float]:
    """The dashboard's 2D to 3D includes fitting the third axis, which the bare page is given."""
    columns = cycle(("tier", "region"))

    def recoloring(rounds: int) -> float:
        return median(answer(page, color_option(page, next(columns)), "legend")[0] for _ in range(rounds))

    flat, ring_and_panel = recoloring(rounds), clicks(page, rounds)
    to_3d = answer(page, page.get_by_text("3D", exact=True).click, "solid")
    page.wait_for_timeout(1500)
    return [*ring_and_panel, flat, *to_3d, recoloring(1)]


def write_maps(folder: Path) -> None:
    for size in ROUNDS:
        frame = accounts(size, 6).assign(tier=(["gold", "silver", "bronze"] * size)[:size])
        frame.to_csv(folder / f"{size}.csv")
        points = pd.DataFrame(mds.analyze(frame, dimensions=3).points, frame.index, list("xyz"))
        points.join(frame[["region", "tier"]]).to_parquet(folder / f"{size}.parquet")


def main() -> None:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        write_maps(folder := Path(name))
        browser, port = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS), free_port()
        bare = [sys.executable, "-m", "streamlit", "run", "benchmarks/peers/bare_map.py", f"--server.port={port}"]
        rings = {}
        heading("Objects", "Work", "Bare page", "Dashboard", "Ratio")
        with serving() as url, running([*bare, "--server.headless=true"], port, MDS_BENCHMARK_MAPS=name):
            for size, rounds in ROUNDS.items():
                with opened(browser, url, folder / f"{size}.csv") as page:
                    ours = all_work(page, rounds)
                with opened(browser, f"http://127.0.0.1:{port}/?size={size}") as page:
                    theirs = all_work(page, rounds)
                rings[size] = ours[0]
                for work, our, their in zip(WORK, ours, theirs, strict=True):
                    row(f"{size:,}", work, seconds(their), seconds(our), f"{our / their:.2f}× the time")
        for checkout in sys.argv[1:]:
            heading("Objects", "Work", "Earlier checkout", "Dashboard", "Ratio")
            with serving(cwd=checkout, PYTHONPATH=checkout) as url:
                for size, rounds in ROUNDS.items():
                    with opened(browser, url, folder / f"{size}.csv") as page:
                        then = clicks(page, rounds)[0]
                    row(
                        f"{size:,}",
                        WORK[0],
                        seconds(then),
                        seconds(rings[size]),
                        f"{times(then / rings[size])} as fast",
                    )


if __name__ == "__main__":
    main()
