"""What a visitor waits for under the default settings: stress refits, an ordinal report and a wide table's verdict."""

from functools import partial

import mds_core as mds
from benchmarks.data import accounts, clustered, skewed
from benchmarks.timing import heading, row, seconds, timed, times


def ordinal_report() -> None:
    heading("2,000 skewed rows", "Time", "Stress-1")
    table = mds.read(skewed(2000, seed=2000))
    fit, result = timed(partial(mds.analyze, table, method="ordinal"))
    row("Ordinal fit", seconds(fit), f"{result.stress1:.5f}")
    both, _ = timed(lambda: mds.export.report(mds.analyze(table, method="ordinal")))
    row("The same, with its report", seconds(both), "")


def refits() -> None:
    methods = ("ratio", "ordinal")
    heading("Rows, Manhattan", *methods)
    for size in (200, 2000, 20_000):
        refit = partial(mds.analyze, mds.read(accounts(size)), metric="manhattan")
        row(f"{size:,}", *(seconds(timed(partial(refit, method=method))[0]) for method in methods))


def wide_verdicts() -> None:
    heading("200 × 20,000", "Fit", "Verdict", "In fits", "Target")
    table = clustered(200, 20_000)
    for metric in ("euclidean", "manhattan", "correlation"):
        fit, result = timed(partial(mds.analyze, table, metric=metric))
        verdict, _ = timed(partial(mds.verdict, result))
        row(metric, seconds(fit), seconds(verdict), times(verdict / fit), "10× at most")


def main() -> None:
    mds.warm_up()
    ordinal_report()
    refits()
    wide_verdicts()


if __name__ == "__main__":
    main()
