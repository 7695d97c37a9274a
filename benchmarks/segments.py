"""The analyst's table beside pandas' `to_csv` of the finished frame, and how often a number of segments is clear."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

import mds_core as mds
from benchmarks.data import clustered
from benchmarks.timing import heading, row, seconds, side_by_side, timed, times
from mds_core.export.own_table import with_results
from mds_core.support.arrays import Floats

ROWS, TRIALS = 200_000, 20
SHAPES = ((18, 2), (40, 20), (200, 4))


def customers(columns: int) -> bytes:
    """With IDs of which some repeat, and a column of text."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(clustered(ROWS, columns).round(3)).add_prefix("measure ")
    frame.insert(0, "customer", [f"C{number}" for number in rng.integers(20 * ROWS, size=ROWS)])
    return frame.assign(region=rng.choice(["North", "South", "East"], ROWS)).to_csv(index=False).encode()


def planted(rng: np.random.Generator, shape: tuple[int, int], apart: float) -> Floats:
    """Three round clusters, whose centres are so many standard deviations apart."""
    points, angles = rng.normal(size=shape), np.arange(shape[0]) * 2 * np.pi / 3
    points[:, :2] += apart / np.sqrt(3) * np.column_stack([np.cos(angles), np.sin(angles)])
    return points


def suggestions() -> None:
    clouds: dict[str, Callable[[np.random.Generator, tuple[int, int]], Floats]] = {
        "One Gaussian": lambda rng, shape: rng.normal(size=shape),
        "Uniform": lambda rng, shape: rng.random(shape),
        "Lognormal": lambda rng, shape: rng.lognormal(size=shape),
        "Three clusters, 5 SD apart": partial(planted, apart=5),
        "Three clusters, 8 SD apart": partial(planted, apart=8),
    }
    heading(f"Clear, of {TRIALS} (and with 3)", *(f"{rows} × {columns}" for rows, columns in SHAPES))
    for name, cloud in clouds.items():
        cells = []
        for shape in SHAPES:
            samples = (cloud(np.random.default_rng(1000 + trial), shape) for trial in range(TRIALS))
            found = [mds.suggest_segments(mds.analyze(each, standardize="none")) for each in samples]
            clear = [each.number for each in found if each.is_clear]
            cells.append(f"{len(clear)} ({clear.count(3)})")
        row(name, *cells)


def tables() -> None:
    heading(f"{ROWS:,} rows", "pandas", "`export.table`", "Speed-up", "Describing", "Suggesting a number")
    for columns in (5, 20):
        data = mds.read(customers(columns))
        result = mds.analyze(data.excluding(data.labels[:100]))
        view = mds.name_segments(result, mds.View(clusters=6), {1: "Largest"})
        finished = with_results(result, view)
        theirs, ours = side_by_side(partial(finished.to_csv, index=False), partial(mds.export.table, result, view))
        others = (
            timed(work)[0] for work in (partial(mds.segments, result, view), partial(mds.suggest_segments, result))
        )
        row(f"{columns} variables", seconds(theirs), seconds(ours), times(theirs / ours), *map(seconds, others))


def main() -> None:
    tables()
    suggestions()


if __name__ == "__main__":
    main()
