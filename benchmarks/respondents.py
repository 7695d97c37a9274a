"""Stability and INDSCAL: speed beside R's smacof where that is installed, growth with the respondents, and coverage.

Name some of `speed`, `growth` and `coverage` to run only those.
"""

import shutil
import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import mds_core as mds
from benchmarks.timing import heading, row, seconds, timed, times
from tests import panels

BOOTMDS = """
answers <- read.csv("values.csv", header = FALSE)
fit <- mds(sim2diss(cor(answers), method = "corr"), type = "ordinal")
took <- system.time(bootmds(fit, answers, method.dat = "pearson", nrep = 200))[[3]]
cat(took, sprintf("%.8f", fit$stress))
"""
INDDIFF = """
values <- as.matrix(read.csv("values.csv", header = FALSE))
size <- (1 + sqrt(1 + 8 * ncol(values))) / 2
people <- lapply(seq_len(nrow(values)), function(k) structure(values[k, ], Size = size, class = "dist"))
took <- system.time(fit <- smacofIndDiff(people, constraint = "indscal", type = "%s"))[[3]]
cat(took, sprintf("%%.8f", fit$stress))
"""
DATA = {
    "Ratings": panels.ratings,
    "Sorts": panels.sorts,
    "Correlations": panels.questions,
    "Matrices": panels.matrices,
    "30 % of each matrix": panels.some_pairs,
}


def in_r(program: str, values: np.ndarray) -> list[float] | None:
    """The numbers that a program prints; `None` without R and smacof."""
    if (
        not shutil.which("Rscript")
        or subprocess.run(["Rscript", "-e", "library(smacof)"], capture_output=True).returncode
    ):
        return None
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(Path(folder, "values.csv"), values, delimiter=",")
        Path(folder, "peer.R").write_text(f"suppressMessages(library(smacof))\n{program}")
        return [float(word) for word in subprocess.check_output(["Rscript", "peer.R"], cwd=folder).split()]


def speed() -> None:
    heading("Work", "smacof", "Here", "Speed-up", "Stress-1, theirs and ours")
    rng = np.random.default_rng(0)
    points = rng.normal(size=(40, 2)) * [1.2, 0.9]

    def compare(title: str, ours: float, stress: float, peer: list[float] | None) -> None:
        if peer is None:
            row(title, "not installed", seconds(ours), "", f"{stress:.5f}")
        else:
            row(title, seconds(peer[0]), seconds(ours), times(peer[0] / ours), f"{peer[1]:.5f}, {stress:.5f}")

    survey = panels.questions(rng, points, 300)
    result = mds.analyze(survey, method="ordinal")
    ours, _ = timed(partial(mds.stability, result))
    peer = in_r(BOOTMDS, survey.as_read.frame.to_numpy())
    compare("200 resamples, ordinal, 40 questions by 300 people", ours, result.stress1, peer)
    people = panels.matrices(rng, points, 100, noise=0.3)
    values = people.judgements.values["value"].to_numpy().reshape(100, -1)
    for method, kind in (("indscal", "ratio"), ("indscal-interval", "interval")):
        ours, result = timed(partial(mds.analyze, people, method=method, starts=1))
        compare(
            f"INDSCAL ({kind}), 100 people × 40 objects, one start", ours, result.stress1, in_r(INDDIFF % kind, values)
        )


def growth() -> None:
    sizes = (500, 5000)
    heading("20 objects: time and peak memory", *(f"{size:,} respondents" for size in sizes))
    points = panels.truth(np.random.default_rng(0), 20)

    def measured(work: Callable[[], object]) -> str:
        took, _ = timed(work, 3)
        tracemalloc.start()
        work()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return f"{seconds(took)}, {peak / 1e6:.1f} MB"

    for name, draw in list(DATA.items())[:4]:
        results = [mds.analyze(draw(np.random.default_rng(1), points, size)) for size in sizes]
        for work in (mds.stability, mds.agreement):
            row(f"{name}, `{work.__name__}`", *(measured(partial(work, result)) for result in results))
    fits = [partial(mds.analyze, result.dataset, method="indscal", starts=1) for result in results]
    row("INDSCAL, one start", *map(measured, fits))
    row("INDSCAL, `stability`", *(measured(partial(mds.stability, fit())) for fit in fits))


def coverage() -> None:
    heading("100 studies each", "Method", "Respondents", "Regions that cover", "Twins told apart", "Others told apart")
    for name, draw in DATA.items():
        individual = ["indscal"] if draw is panels.matrices else []
        for method in ["classical", "ratio", "ordinal", *individual]:
            for raters in (40, 200) if draw is panels.some_pairs else (10, 100):
                rates = panels.simulate(draw, method, raters, populations=25, studies=4)
                shares = (f"{100 * share:.1f} %" for share in vars(rates).values())
                row(name, f"`{method}`", raters, *shares)


def main() -> None:
    parts = {"speed": speed, "growth": growth, "coverage": coverage}
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
