"""Every feature once, at three sizes, to find slow corners: `python -m benchmarks.sweep [api] [cli]`."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import mds_core as mds
from benchmarks.timing import heading, row, seconds
from mds_core.cli.command import OUTPUTS
from mds_core.distance.options import METRICS, STANDARDIZATIONS
from mds_core.sharing.files import pack, unpack
from mds_core.solvers.methods import METHODS

SIZES = (20, 2000, 200_000)
FILES = ("data.csv", "semicolons.csv", "data.parquet", "data.xlsx")
Features = Iterator[tuple[str, Callable[[], object]]]


def write_files(folder: Path, size: int) -> None:
    """Skewed, correlated amounts with many zeros: unlike the data of the other benchmarks."""
    rng = np.random.default_rng(size)
    logs = rng.normal(size=(size, 4)) @ rng.normal(size=(4, 12)) / 2 + rng.normal(size=(size, 12)) / 3
    amounts = np.exp(logs).round(2)
    amounts[:, 2:] *= amounts[:, 2:] > 0.6
    labels = pd.Index([f"case {number}" for number in range(size)], name="case")
    table = pd.DataFrame(amounts, labels, [f"v{number}" for number in range(12)])
    table = table.assign(group=rng.choice(["north", "south", "east"], size))
    table.to_csv(folder / "data.csv")
    table.to_csv(folder / "semicolons.csv", sep=";", decimal=",", encoding="utf-16")
    table.reset_index().to_parquet(folder / "data.parquet")
    table.to_excel(folder / "data.xlsx", engine="xlsxwriter")


def api(folder: Path) -> Features:
    mds.warm_up()
    for name in FILES:
        yield f"read {name}", partial(mds.read, folder / name)
    data = mds.read(folder / "data.csv")
    for setting, names in (("standardize", STANDARDIZATIONS), ("metric", METRICS), ("method", METHODS)):
        for name in names:
            chosen: dict[str, Any] = {setting: name}
            yield f"{setting} {name}", partial(mds.analyze, data, **chosen)
    gappy = mds.read(data.frame.mask(np.random.default_rng(0).uniform(size=data.frame.shape) < 0.02))
    yield "gaps", partial(mds.analyze, gappy)
    yield "correction cailliez", partial(mds.analyze, data, metric="manhattan", correction="cailliez")
    result, other = mds.analyze(data, metric="manhattan", dimensions=3), mds.analyze(data)
    yield "explained", lambda: result.explained
    yield "stress1", lambda: result.stress1
    for function in (mds.verdict, mds.stress_by_dimensions, mds.misfit, mds.neighbourhoods, mds.fit_vectors):
        yield function.__name__, partial(function, result)
    yield "neighbours_of", partial(mds.neighbours_of, result, "case 7")
    yield "contrast", partial(mds.contrast, result, list(result.labels[::3]))
    yield "permanova", partial(mds.permanova, result, "group")
    yield "clusters", partial(mds.clusters, result, 4)
    yield "compare", partial(mds.compare, result, other)
    yield "place", partial(mds.place, result, data.frame[:10])
    yield "figure map", partial(mds.figures.map, result, color="group")
    for figure in (mds.figures.heatmap, mds.figures.shepard, mds.figures.residuals):
        yield f"figure {figure.__name__}", partial(figure, result)
    for output in (mds.export.coordinates, mds.export.workbook, mds.export.report):
        yield f"export {output.__name__}", partial(output, result)
    yield "save and load", lambda: unpack(pack(mds.Project(result)))


def cli(folder: Path) -> Features:
    # `pip install` leaves bytecode beside the libraries, but not every installer does: keep some here.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder.parent / "bytecode")}

    def analyze(line: str, **variables: str) -> None:
        command = [sys.executable, "-m", "mds_core.cli", "analyze", *line.split()]
        subprocess.run(command, cwd=folder, env=environment | variables, check=True, capture_output=True)

    if not (folder.parent / "bytecode").exists():
        mds.warm_up()
        analyze("data.xlsx --method ratio -o out.html -o out.xlsx")
        analyze("data.csv")
    lines = [
        *FILES,
        *(f"data.csv --metric {name}" for name in METRICS if name != "euclidean"),
        *(f"data.csv --method {name}" for name in METHODS if name != "classical"),
        *(f"data.csv -o out{ending}" for ending in OUTPUTS),
        "out.mds",
        "data.csv --method ordinal -o out.html",
    ]
    for line in lines:
        yield f"`{line}`", partial(analyze, line)
    yield (
        "`--method ordinal`, with nothing compiled yet",
        partial(analyze, "data.csv --method ordinal", NUMBA_CACHE_DIR=str(folder / "kernels")),
    )


def _seconds(work: Callable[[], object]) -> str:
    start = time.perf_counter()
    work()
    return seconds(time.perf_counter() - start)


def main(interfaces: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(size)) for size in SIZES]
        for folder, size in zip(folders, SIZES, strict=True):
            folder.mkdir()
            write_files(folder, size)
        for features in (api, cli):
            if not interfaces or features.__name__ in interfaces:
                heading(features.__name__, *(f"{size:,} rows" for size in SIZES))
                for at_each_size in zip(*map(features, folders), strict=True):
                    row(at_each_size[0][0], *(_seconds(work) for _, work in at_each_size))


if __name__ == "__main__":
    main(sys.argv[1:])
