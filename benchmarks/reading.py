"""`read` beside pandas, and how its time and memory grow."""

import io
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

from benchmarks.data import accounts, clustered
from benchmarks.timing import heading, row, seconds, side_by_side, timed, times
from mds_core.reading import read

# The peak of resident memory, less that after the imports. Linux only: elsewhere a child inherits its parent's peak.
PEAK = """
import re, sys
from mds_core.reading import read
def peak(): return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
read(b"n,x,y\\na,1,2\\nb,3,5\\nc,4,4")
before = peak()
read(sys.argv[1])
print((peak() - before) / 1024)
"""


def csv_of(rows: int, sep: str = ",", decimal: str = ".") -> bytes:
    """Writing is slower than reading, so 10,000 rows are repeated under new labels."""
    header, *lines = accounts(10_000).to_csv(sep=sep, decimal=decimal).splitlines()
    cells = [line.split(sep, 1)[1] for line in lines]
    labels = np.random.default_rng(0).permutation(rows).tolist()
    return "\n".join([header, *(f"A{label:07}{sep}{cells[i % 10_000]}" for i, label in enumerate(labels))]).encode()


def compare(work: str, content: bytes, peer: "partial[pd.DataFrame]", target: str) -> None:
    data, frame = read(content), peer(io.BytesIO(content), index_col=0)
    mine, theirs = side_by_side(lambda: read(content), lambda: peer(io.BytesIO(content), index_col=0))
    np.testing.assert_allclose(data.frame.select_dtypes("number"), frame.select_dtypes("number"), rtol=1e-12)
    row(work, f"`pandas.{peer.func.__name__}`", seconds(theirs), seconds(mine), times(theirs / mine), target)


def beside_pandas() -> None:
    heading("Work", "Peer", "Peer's time", "`read`", "Speed-up", "Target")
    compare("A clean 50 MB CSV", csv_of(310_000), partial(pd.read_csv), "0.5× or more")
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "clean.csv")).write_bytes(csv_of(310_000))
        mine, theirs = side_by_side(lambda: read(path), lambda: pd.read_csv(path))
        row(
            "The same from disk, with no labels asked of pandas",
            "`pandas.read_csv`",
            seconds(theirs),
            seconds(mine),
            times(theirs / mine),
            "0.5× or more",
        )
    compare("The same with decimal commas", csv_of(310_000, ";", ","), partial(pd.read_csv, sep=";", decimal=","), "")
    names = [f"sample {number}" for number in range(2500)]
    matrix = pd.DataFrame(squareform(pdist(clustered(2500, 5))).round(3), names, names)
    compare("A 2,500 × 2,500 matrix in CSV", matrix.to_csv().encode(), partial(pd.read_csv), "")
    workbook = io.BytesIO()
    accounts(50_000, 18).to_excel(workbook, engine="xlsxwriter")
    compare("A 50,000 × 20 workbook", workbook.getvalue(), partial(pd.read_excel, engine="openpyxl"), "3×")


def growth() -> None:
    heading("CSV of 20 numbers a row", "Time", "Memory")
    measured = []
    with tempfile.TemporaryDirectory() as folder:
        for rows in (100_000, 1_000_000):
            path = Path(folder, "accounts.csv")
            path.write_bytes(csv_of(rows))
            time, _ = timed(partial(read, path))
            memory = np.nan
            if sys.platform == "linux":
                memory = float(subprocess.check_output([sys.executable, "-c", PEAK, str(path)]))
            measured.append((time, memory))
            row(f"{rows:,} rows", seconds(time), f"{memory:,.0f} MB")
    row("Growth (target: 12× at most)", *(f"{large / small:.1f}×" for small, large in zip(*measured, strict=True)))


if __name__ == "__main__":
    beside_pandas()
    growth()
