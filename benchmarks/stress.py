"""Stress fits from one classical start, against scikit-learn, s_gd2 and vegan's monoMDS.

Everyone gets the same matrix. Our time includes finding the start; s_gd2 and monoMDS are handed theirs for free.
"""

import shutil
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import s_gd2
from scipy.spatial.distance import pdist, squareform
from sklearn.manifold import MDS

import mds_core as mds
from benchmarks.data import abundances, clustered
from benchmarks.timing import heading, row, seconds, timed, times
from mds_core.solvers.classical.scaling import classical
from mds_core.solvers.stress.disparities import stress1
from mds_core.support.arrays import Floats
from mds_core.warming import warm_up

Peer = Callable[[Floats, str, int], tuple[float, Floats] | None]

MONO_MDS = """
paths <- commandArgs(TRUE)
if (!suppressMessages(require(vegan))) quit(status = 1)
n <- as.integer(paths[1]); k <- as.integer(paths[2])
d <- as.dist(matrix(readBin(paths[3], "double", n * n), n))
start <- matrix(readBin(paths[4], "double", n * k), n, byrow = TRUE)
cat(system.time(fit <- monoMDS(d, start, k))[3], t(fit$points))
"""


def distances_of(kind: str, size: int) -> Floats:
    if kind == "Bray-Curtis":
        return squareform(pdist(abundances(size, 60), "braycurtis"))
    table = clustered(size, 20)
    flat = pdist(table / table.std(axis=0, ddof=1))
    return squareform(np.ceil(7 * flat / flat.max()) if kind == "ratings 1 to 7" else flat)


def ours(distances: Floats, method: str, dimensions: int, starts: int | None = 1) -> tuple[float, Floats]:
    dataset = mds.Dataset("dissimilarity", pd.DataFrame(distances))
    return timed(lambda: mds.analyze(dataset, method=method, dimensions=dimensions, starts=starts).points, 5, 1)


def scikit_learn(distances: Floats, method: str, dimensions: int) -> tuple[float, Floats]:
    model = MDS(dimensions, metric="precomputed", metric_mds=method == "ratio", init="classical_mds", n_init=1)
    return timed(partial(model.fit_transform, distances), 1)


def sgd(distances: Floats, method: str, dimensions: int) -> tuple[float, Floats]:
    start, flat = np.ascontiguousarray(classical(distances, dimensions).points), squareform(distances)
    return timed(lambda: s_gd2.mds_direct(len(start), flat, init=start, num_dimensions=dimensions, random_seed=0), 1)


def mono_mds(distances: Floats, method: str, dimensions: int) -> tuple[float, Floats] | None:
    if not shutil.which("Rscript"):
        return None
    with tempfile.TemporaryDirectory() as folder:
        script, matrix, start = (Path(folder, name) for name in ("fit.R", "matrix", "start"))
        script.write_text(MONO_MDS)
        distances.tofile(matrix)
        classical(distances, dimensions).points.tofile(start)
        arguments = map(str, ["Rscript", script, len(distances), dimensions, matrix, start])
        run = subprocess.run(list(arguments), capture_output=True, text=True, check=False)
    if run.returncode:
        return None
    numbers = np.array(run.stdout.split(), dtype=float)
    return float(numbers[0]), numbers[1:].reshape(-1, dimensions)


PEERS: dict[str, Peer] = {"scikit-learn": scikit_learn, "s_gd2": sgd, "monoMDS": mono_mds}
# The method, objects, dimensions and kinds of data, and each peer with its target.
RACES = [
    ("ratio", 2000, 2, ("clustered", "Bray-Curtis"), {"scikit-learn": "50×", "s_gd2": "30×"}),
    ("ordinal", 1000, 2, ("clustered", "Bray-Curtis"), {"scikit-learn": "30×", "monoMDS": "4×"}),
    ("ratio", 2000, 3, ("clustered", "Bray-Curtis"), {"scikit-learn": "", "s_gd2": ""}),
    ("ordinal", 1000, 3, ("clustered", "Bray-Curtis"), {"monoMDS": ""}),
    ("ordinal", 1000, 2, ("ratings 1 to 7",), {"scikit-learn": "", "monoMDS": ""}),
]


def main() -> None:
    warm_up()
    heading("Work", "Data", "Ours", "Peer", "Peer's time", "Speed-up", "Target", "Our Stress-1", "Against the peer's")
    for method, size, dimensions, kinds, targets in RACES:
        for kind in kinds:
            distances = distances_of(kind, size)
            flat, work = squareform(distances), f"{method}, {size:,} objects, {dimensions}D"
            time, points = ours(distances, method, dimensions)
            stress = stress1(flat, pdist(points), method)
            for name, target in targets.items():
                if (peer := PEERS[name](distances, method, dimensions)) is None:
                    row(work, kind, seconds(time), name, "not installed", "", target, f"{stress:.4f}", "")
                    continue
                excess = stress / stress1(flat, pdist(peer[1]), method) - 1
                speed = seconds(peer[0]), times(peer[0] / time), target
                row(work, kind, seconds(time), name, *speed, f"{stress:.4f}", f"{excess:+.2%}")

    methods = ("ratio", "interval", "sammon", "ordinal")
    heading("Clustered objects", "Starts", *methods)
    for size, starts in ((20, None), (200, None), (2000, 1), (2000, None), (5000, None)):
        distances = distances_of("clustered", size)
        row(f"{size:,}", starts or "default", *(seconds(ours(distances, method, 2, starts)[0]) for method in methods))


if __name__ == "__main__":
    main()
