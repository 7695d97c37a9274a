"""Every feature once, at three sizes, to find slow corners: `python -m benchmarks.sweep [api] [cli]`.

The matrix has 20, 200 and 2,000 objects.
"""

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
from scipy.spatial.distance import pdist, squareform

import mds_core as mds
from benchmarks.data import skewed
from benchmarks.timing import heading, row, seconds
from mds_core.distance.options import METRICS, STANDARDIZATIONS
from mds_core.sharing.files import pack, unpack
from mds_core.solvers.methods import METHODS

SIZES = (20, 2000, 200_000)
FILES = ("data.csv", "semicolons.csv", "data.parquet", "data.xlsx")
OTHER_LAYOUTS = ("matrix.csv", "pairs.csv", "survey.csv")
OUTPUTS = (".csv", ".xlsx", ".html", ".mds", ".txt", ".py", ".png")
TABLE_METHODS = [name for name, method in METHODS.items() if not method.weights_raters]
Features = Iterator[tuple[str, Callable[[], object]]]


def write_files(folder: Path, size: int) -> None:
    """Skewed, correlated amounts with many zeros: unlike the data of the other benchmarks."""
    rng = np.random.default_rng(size)
    amounts = skewed(size, seed=size)
    labels = pd.Index([f"case {number}" for number in range(size)], name="case")
    table = pd.DataFrame(amounts, labels, [f"v{number}" for number in range(12)])
    table = table.assign(group=rng.choice(["north", "south", "east"], size))
    table.to_csv(folder / "data.csv")
    table.to_csv(folder / "semicolons.csv", sep=";", decimal=",", encoding="utf-16")
    table.reset_index().to_parquet(folder / "data.parquet")
    table.to_excel(folder / "data.xlsx", engine="xlsxwriter")

    objects = min(size, 2000 if size > 2000 else 200)
    matrix = squareform(pdist(amounts[:objects], "cityblock")).round(2)
    pd.DataFrame(matrix, labels[:objects], labels[:objects]).to_csv(folder / "matrix.csv")
    # The pair list and the survey are about ten brands. They are as long as the table, with five respondents at least.
    brands, places = np.array([f"brand {letter}" for letter in "ABCDEFGHIJ"]), rng.normal(size=(10, 3))
    first, second = np.triu_indices(10, 1)
    people = max(size // 45, 5)
    judged = [pdist(places * rng.uniform(0.5, 1.5, 3)) * rng.lognormal(0, 0.2, 45) for _ in range(people)]
    pairs = {"first": np.tile(brands[first], people), "second": np.tile(brands[second], people)}
    pairs = {"respondent": np.repeat(np.arange(people) + 1, 45), **pairs, "distance": np.ravel(judged).round(2)}
    pd.DataFrame(pairs).to_csv(folder / "pairs.csv", index=False)
    people = max(size // 10, 5)
    ratings = np.tile(places @ rng.normal(size=(3, 12)), (people, 1)) + rng.normal(4, 1.2, (10 * people, 12))
    survey = pd.DataFrame(ratings.round().clip(1, 7).astype(int)).add_prefix("q")
    survey.insert(0, "brand", np.tile(brands, people))
    survey.insert(0, "respondent", np.repeat(np.arange(people) + 1, 10))
    survey.to_csv(folder / "survey.csv", index=False)


def api(folder: Path) -> Features:
    mds.warm_up()
    for name in (*FILES, *OTHER_LAYOUTS):
        yield f"read {name}", partial(mds.read, folder / name)
    data = mds.read(folder / "data.csv")
    for setting, names in (("standardize", STANDARDIZATIONS), ("metric", METRICS), ("method", TABLE_METHODS)):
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
    yield (
        "permanova after a covariate",
        partial(mds.permanova, result, "group", after=np.arange(len(result.labels)) / 2),
    )
    yield "permanova_pairs", partial(mds.permanova_pairs, result, "group")
    yield "segments", partial(mds.segments, result, mds.View(clusters=4))
    yield "suggest_segments", partial(mds.suggest_segments, result)
    yield "clusters", partial(mds.clusters, result, 4)
    yield "compare", partial(mds.compare, result, other)
    yield "place", partial(mds.place, result, data.frame[:10])
    yield "figure map", partial(mds.figures.map, result, color="group")
    for figure in (mds.figures.heatmap, mds.figures.shepard, mds.figures.residuals):
        yield f"figure {figure.__name__}", partial(figure, result)
    for output in (mds.export.coordinates, mds.export.table, mds.export.workbook, mds.export.report):
        yield f"export {output.__name__}", partial(output, result)
    yield "save and load", lambda: unpack(pack(mds.Project(result)))
    yield "view-only link", partial(mds.trim, mds.Project(result), view_only=True)
    yield "where", partial(data.where, "group", ["north"])
    survey, pairs = mds.read(folder / "survey.csv"), mds.read(folder / "pairs.csv")
    yield "one_per", partial(survey.one_per, "brand")
    yield "one_per_column", survey.one_per_column
    yield "stability of a survey", partial(mds.stability, mds.analyze(survey.one_per("brand")))
    yield "stability of a pair list", partial(mds.stability, mds.analyze(pairs))
    yield "agreement", partial(mds.agreement, mds.analyze(pairs))
    yield "method indscal", partial(mds.analyze, pairs, method="indscal")
    yield "a matrix, ordinal", partial(mds.analyze, mds.read(folder / "matrix.csv"), method="ordinal")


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
        *(f"data.csv --method {name}" for name in TABLE_METHODS if name != "classical"),
        *(f"data.csv -o out{ending}" for ending in OUTPUTS),
        "out.mds",
        "data.csv --like out.mds",
        "data.csv --segments auto --table",
        *OTHER_LAYOUTS,
        "survey.csv --one-per brand --stability",
        "pairs.csv --method indscal",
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
