"""Landmarks on long tables: time, the whole process's peak memory, and closeness to an exact map."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context

import numpy as np
from scipy.spatial import procrustes

import mds_core as mds
from benchmarks.data import abundances, clustered
from benchmarks.timing import heading, row, seconds
from mds_core.solvers.stress.disparities import stress_of

SUBSET = 5000
CASES = [("classical", "manhattan", 0.0), ("ratio", "manhattan", 0.0), ("classical", "euclidean", 0.01)]


def run(rows: int, method: str, metric: str, blanks: int) -> tuple[float, float, float]:
    """Six factors of unlike strength make the leading eigenvalues distinct."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(rows, 20))
    loadings = rng.normal(size=(6, 20)) * np.array([[4], [2.5], [1.5], [1], [0.6], [0.4]])
    values += rng.normal(size=(rows, 6)) @ loadings
    values[rng.integers(rows, size=blanks), rng.integers(20, size=blanks)] = np.nan
    mds.analyze(values[:200], metric=metric, method=method, exact_limit=100)

    start = time.perf_counter()
    result = mds.analyze(values, metric=metric, method=method)
    elapsed, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    subset = np.sort(rng.choice(rows, SUBSET, replace=False))
    exact = mds.analyze(result.space.take(subset).matrix(), method=method, starts=1)
    return elapsed, peak, procrustes(exact.points, result.points[subset])[2]


def against_exact() -> None:
    """Landmark maps of tables that can still be fitted exactly."""
    heading(f"{SUBSET:,} objects", "Exact Stress-1", "Of the landmark map", "As reported", "Exact share", "Estimated")
    tables = {"braycurtis": abundances(SUBSET, 60), "manhattan": clustered(SUBSET, 20)}
    for (metric, values), method in product(tables.items(), ("classical", "ratio", "ordinal")):
        exact = mds.analyze(values, metric=metric, method=method, starts=1)
        rough = mds.analyze(values, metric=metric, method=method, starts=1, exact_limit=2000)
        whole = stress_of(exact.space.matrix(), rough.points, exact.method.transformation)
        shares = ("" if each.explained is None else f"{each.explained.sum():.1%}" for each in (exact, rough))
        row(f"{method}, {metric}", f"{exact.stress1:.4f}", f"{whole:.4f}", f"{rough.stress1:.4f}", *shares)


def main() -> None:
    heading(
        "20 columns",
        "Rows",
        "Time",
        "Against 100,000",
        "Peak memory",
        f"m² against the exact map of {SUBSET:,}",
    )
    for method, metric, blank_share in CASES:
        first = None
        for rows in (100_000, 1_000_000):
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                elapsed, peak, m2 = fresh.submit(run, rows, method, metric, int(20 * rows * blank_share)).result()
            first = first or elapsed
            case = f"{method}, {metric}, {blank_share:.0%} blank"
            row(case, f"{rows:,}", seconds(elapsed), f"{elapsed / first:.1f}×", f"{peak / 1e9:.2f} GB", f"{m2:.4f}")
    # Last, since a new process starts with the peak memory of the one that made it.
    against_exact()


if __name__ == "__main__":
    main()
