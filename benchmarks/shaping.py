"""Pooling and filtering a million rows, beside pandas' groupby and mask."""

import tracemalloc
from collections.abc import Callable

import numpy as np
import pandas as pd

import mds_core as mds
from benchmarks.timing import heading, row, seconds, side_by_side

BRANDS, ATTRIBUTES = 20, [f"attribute {letter}" for letter in "abcdefghij"]


def survey(rows: int, sessions: int = 1, gaps: float = 0) -> pd.DataFrame:
    rng, people = np.random.default_rng(0), rows // BRANDS // sessions
    ratings = rng.integers(1, 8, (rows, len(ATTRIBUTES))).astype(float)
    ratings[rng.random(ratings.shape) < gaps] = np.nan
    person = np.repeat(np.arange(people), BRANDS * sessions)
    return pd.DataFrame(ratings, columns=ATTRIBUTES).assign(
        respondent=np.array([f"R{number}" for number in range(people)])[person],
        region=rng.choice(["North", "South", "East", "West"], people)[person],
        age=rng.integers(18, 80, people)[person].astype(float),
        brand=np.tile([f"Brand {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"], people * sessions),
    )


def peak(work: Callable[[], object]) -> str:
    tracemalloc.start()
    work()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{most / 1e6:,.0f} MB"


def jobs(rows: int) -> dict[str, tuple[Callable[[], object], Callable[[], object]]]:
    """Ours and pandas', which works on the same frame."""
    data, gappy, twice = (mds.read(survey(rows, *more)) for more in ((), (1, 0.05), (2,)))
    unnamed = mds.read(survey(rows).drop(columns=["respondent", "region", "age"]))
    frame = data.frame

    def by_rater(rows: pd.DataFrame) -> pd.DataFrame:
        return rows.groupby(["brand", "respondent"])[ATTRIBUTES].mean().groupby(level=0).mean()

    return {
        "Means": (lambda: unnamed.one_per("brand"), lambda: unnamed.frame.groupby("brand")[ATTRIBUTES].mean()),
        "Means, finding the rater": (lambda: data.one_per("brand"), lambda: by_rater(frame)),
        "The same, beside one plain groupby": (
            lambda: data.one_per("brand"),
            lambda: frame.groupby("brand")[ATTRIBUTES].mean(),
        ),
        "With 5% gaps": (lambda: gappy.one_per("brand"), lambda: by_rater(gappy.frame)),
        "Each rater twice": (lambda: twice.one_per("brand"), lambda: by_rater(twice.frame)),
        "Correlations": (unnamed.one_per_column, lambda: unnamed.frame[ATTRIBUTES].corr()),
        "Filter by value": (
            lambda: data.where("region", ["North", "East"]),
            lambda: frame[frame["region"].isin(["North", "East"])],
        ),
        "Filter by range": (lambda: data.where("age", low=18, high=65), lambda: frame[frame["age"].between(18, 65)]),
    }


def main() -> None:
    heading("A million rows, ten attributes", "pandas", "Ours", "Ours over pandas", "Peak memory", "At half the rows")
    halves = jobs(500_000)
    for name, (ours, theirs) in jobs(1_000_000).items():
        our_time, their_time = side_by_side(ours, theirs, rounds=7)
        ratio = f"{our_time / their_time:.2f}"
        row(name, seconds(their_time), seconds(our_time), ratio, peak(ours), peak(halves[name][0]))


if __name__ == "__main__":
    main()
