"""Input past each stated limit, sent to a server under a memory cap: how soon it refuses, and whether it lives."""

import io
import time
import zipfile
from collections.abc import Iterator

import numpy as np
import pandas as pd
import psutil
import xlsxwriter
from requests import RequestException

from benchmarks.client import Client
from benchmarks.timing import heading, row, seconds
from mds_core.data.limits import MAX_CELLS, MAX_COLUMNS, MAX_FILE_BYTES, MAX_MATRIX_OBJECTS, MAX_ROWS
from tests.driving import dashboard_command, free_port, running

CAP = 4 * 2**30


def oversized() -> Iterator[tuple[str, str, bytes, str]]:
    """What it is, its name and content, and the words by which the answer names the limit."""
    cells, objects = f"limit is {MAX_CELLS:,} cells", f"limit for a matrix or pair list is {MAX_MATRIX_OBJECTS:,}"
    yield (
        "A file over 200 MB",
        "big.csv",
        b"1.2345678,2.3456789\n" * (MAX_FILE_BYTES // 20 + 100_000),
        "Refused by Streamlit (413)",
    )
    yield "Over 2 million rows", "long.csv", b"x,y\n" + b"1,2\n3,5\n" * (MAX_ROWS // 2 + 1), f"limit is {MAX_ROWS:,}"
    yield "Over 1 million columns", "flat.csv", (b"1,2," * (MAX_COLUMNS // 2) + b"3\n") * 3, f"{MAX_COLUMNS:,} columns"
    yield "80 million cells", "wider.csv", (b"1,2," * 249 + b"3,4\n") * 160_000, cells
    yield "Just over 50 million cells", "wide.csv", (b"1,2," * 249 + b"3,4\n") * (MAX_CELLS // 500 + 1), cells
    zeros = pd.DataFrame(np.zeros((MAX_CELLS // 500 + 100, 500), dtype=np.float32)).add_prefix("v")
    yield "The same in Parquet", "wide.parquet", zeros.to_parquet(), cells
    size = MAX_MATRIX_OBJECTS + 1
    for count in (12_000, size):
        triangle = b"".join(b"o%d," % n + b"1," * n + b"0\n" for n in range(count))
        yield f"A triangle of {count:,} objects", "half.csv", triangle, objects
    yield (
        "Pairs of over 10,000 objects",
        "pairs.csv",
        b"from,to,distance\n" + b"".join(b"o%d,o%d,%d\n" % (n, (n + k) % size, k) for n in range(size) for k in (1, 2)),
        objects,
    )

    with xlsxwriter.Workbook(far := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for number, values in enumerate([("name", "x"), ("a", 1), ("b", 2), ("c", 4)]):
            sheet.write_row(number, 0, values)
        sheet.write("XFD1048576", "stray")
    yield "A workbook with a cell in its far corner", "far.xlsx", far.getvalue(), "cell XFD1048576"

    with zipfile.ZipFile(bomb := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("project.json", b" " * 2**30)
    yield "A project that unpacks to 1 GB of manifest", "bomb.mds", bomb.getvalue(), "limit"


def main() -> None:
    heading("Input", "Answer after", "Answer", "Server lives")
    port, misses = free_port(), []
    with running(dashboard_command(port), port) as server:
        psutil.Process(server.pid).rlimit(psutil.RLIMIT_DATA, (CAP, CAP))
        for what, name, content, limit in oversized():
            client, start = Client(f"http://127.0.0.1:{port}"), time.perf_counter()
            try:
                client.upload(name, content)
                answer = " ".join(client.errors).partition("was not loaded. ")[2] or " ".join(client.errors) or "Mapped"
            except RequestException as refusal:
                answer = f"Refused by Streamlit ({str(refusal)[:3]}); a browser says so before it sends"
            elapsed = time.perf_counter() - start
            client.run()
            row(what, seconds(elapsed), answer[:140], "yes" if client.labels else "no")
            client.close()
            if limit not in answer:
                misses.append(f"{what}: the answer lacks '{limit}'.")
    if misses:
        raise SystemExit("\n".join(misses))


if __name__ == "__main__":
    main()
