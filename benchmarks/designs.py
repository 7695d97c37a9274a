"""PERMANOVA with a covariate, beside vegan's `adonis2`. It needs `Rscript`, with vegan installed."""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

import mds_core as mds
from benchmarks.data import abundances
from benchmarks.timing import heading, row, seconds, timed, times

OBJECTS = 500
ADONIS = """
suppressMessages(library(vegan))
d <- as.dist(as.matrix(read.csv("distances.csv", header = FALSE)))
sites <- read.csv("sites.csv")
took <- numeric(3)
for (i in 1:3) took[i] <- system.time(fit <- adonis2(d ~ depth + diet, sites, permutations = 999, by = "terms"))[[3]]
cat(median(took), sprintf("%.15g", fit$F[2]), fit$`Pr(>F)`[2])
"""


def in_r(distances: np.ndarray, sites: pd.DataFrame) -> list[float]:
    """The seconds that `adonis2` takes, its F and its p."""
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(Path(folder, "distances.csv"), distances, delimiter=",")
        sites.to_csv(Path(folder, "sites.csv"))
        Path(folder, "adonis.R").write_text(ADONIS)
        return [float(word) for word in subprocess.check_output(["Rscript", "adonis.R"], cwd=folder).split()]


def main() -> None:
    title = f"{OBJECTS} objects, one covariate, 999 permutations"
    heading(title, "vegan", "`permanova`", "Speed-up", "Difference in F", "p, theirs and ours")
    distances, rng = squareform(pdist(abundances(OBJECTS, 60), "braycurtis")), np.random.default_rng(0)
    result = mds.analyze(distances)
    for number in (2, 4):
        sites = pd.DataFrame({"depth": rng.normal(size=OBJECTS), "diet": rng.choice(list("abcd")[:number], OBJECTS)})
        ours, test = timed(partial(mds.permanova, result, sites["diet"].tolist(), after=sites["depth"].tolist()))
        theirs, f, p = in_r(distances, sites)
        figures = f"{abs(test.f - f):.0e}", f"{p:.2f}, {test.p:.2f}"
        row(f"{number} groups", seconds(theirs), seconds(ours), times(theirs / ours), *figures)


if __name__ == "__main__":
    main()
