"""Twenty visitors on one server for five minutes: uploading, refitting, changing page, opening a link and leaving."""

import sys
import tempfile
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil

import mds_core as mds
from benchmarks.client import Client
from benchmarks.data import accounts
from benchmarks.timing import heading, row, seconds
from mds_core.sharing.files import pack
from mds_core.sharing.links import Link
from mds_core.sharing.store import Store
from pages.shell.compute.jobs import RECONNECTION_SECONDS
from tests.driving import dashboard_command, free_port, running

VISITORS, BUDGET_MB = 20, 1500
SIZES = (20, 200, 2000, 20_000)
ODDS = (0.35, 0.35, 0.25, 0.05)
Waits = dict[str, list[float]]


def visit(number: int, url: str, link: str, until: float, waits: Waits, faults: list[str]) -> None:
    rng = np.random.default_rng(number)

    def did(action: str, wait: float, owner: str | None) -> None:
        waits[action].append(wait)
        faults.extend(client.errors)
        if owner and not (client.labels and all(label.startswith(owner) for label in client.labels)):
            faults.append(f"Visitor {number} saw another's data")
        time.sleep(rng.uniform(1, 5))

    time.sleep(rng.uniform(0, 10))
    while time.monotonic() < until:
        client, own = Client(url), f"visitor {number}:"
        table = accounts(int(rng.choice(SIZES, p=ODDS)), seed=int(rng.integers(2**31))).rename(
            index=f"{own}{{}}".format
        )
        did("Upload", client.upload("mine.csv", table.to_csv().encode()), own)
        did("Recolour", client.choose("view_color", "region"), own)
        did("Change the metric", client.choose("metric", "Manhattan"), own)
        did(
            "Refit by stress", client.choose("method", str(rng.choice(["Metric (ratio)", "Non-metric (ordinal)"]))), own
        )
        did("Open the Data page", client.go_to("Data"), None)
        did("Open a link", client.follow(link), "team:")
        client.close()


def main(duration: float = 300) -> None:
    waits: Waits = defaultdict(list)
    faults: list[str] = []
    memory, port, stop = [], free_port(), threading.Event()
    with tempfile.TemporaryDirectory() as folder:
        store = f"sqlite:///{folder}/links.db"
        shared = mds.analyze(accounts(2000).rename(index="team:{}".format), metric="manhattan", method="ratio")
        link = Link("stored", Store(store).put(pack(mds.Project(shared))).token).url("")
        with running(dashboard_command(port), port, MDS_STORE_URL=store, MDS_MEMORY_MB=str(BUDGET_MB)) as server:
            url, process = f"http://127.0.0.1:{port}", psutil.Process(server.pid)
            Client(url).close()
            time.sleep(10)
            idle = process.memory_info().rss / 2**20

            def watch() -> None:
                while not stop.wait(0.2):
                    memory.append(process.memory_info().rss / 2**20)

            threading.Thread(target=watch).start()
            until = time.monotonic() + duration
            try:
                with ThreadPoolExecutor(VISITORS) as pool:
                    list(pool.map(lambda number: visit(number, url, link, until, waits, faults), range(VISITORS)))
            finally:
                stop.set()
            time.sleep(RECONNECTION_SECONDS + 5)
            after = process.memory_info().rss / 2**20

    heading("Action", "Times", "Median wait", "95th percentile")
    for action, found in {**waits, "All": [wait for each in waits.values() for wait in each]}.items():
        row(action, len(found), *map(seconds, np.percentile(found, [50, 95])))
    peaks = ", ".join(f"{part.max():.0f}" for part in np.array_split(np.array(memory), 5))
    print(f"\nErrors and sightings of another's data: {len(faults)}.", *set(faults))
    print(
        f"Server memory in MB, with a budget of {BUDGET_MB}: {idle:.0f} idle; peaks by fifths {peaks}; "
        f"{after:.0f} after."
    )


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
