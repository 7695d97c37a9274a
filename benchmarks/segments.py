"""Writing the analyst's table with its results, beside pandas' `to_csv` of the finished frame."""

from functools import partial

import numpy as np
import pandas as pd

import mds_core as mds
from benchmarks.data import clustered
from benchmarks.timing import heading, row, seconds, side_by_side, timed, times
from mds_core.export.own_table import with_results

ROWS = 200_000


def customers(columns: int) -> bytes:
    """With IDs of which some repeat, and a column of text."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(clustered(ROWS, columns).round(3)).add_prefix("measure ")
    frame.insert(0, "customer", [f"C{number}" for number in rng.integers(20 * ROWS, size=ROWS)])
    return frame.assign(region=rng.choice(["North", "South", "East"], ROWS)).to_csv(index=False).encode()


def main() -> None:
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


if __name__ == "__main__":
    main()
