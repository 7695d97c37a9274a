"""Threads for work that releases the GIL, and the callback through which long work reports and is cancelled."""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from mds_core.support import machine

Item = TypeVar("Item")
Result = TypeVar("Result")

Progress = Callable[[float, str], None]
"""Called with the share done (0 to 1) and what is being done, from any thread. Raising from it cancels the work."""

CORES = machine.cores()
# Work that is already spread over the cores does not spread again.
_WORKER = "mds-core"


def silent(share: float, doing: str) -> None:
    """The `Progress` of a caller who is not watching."""


def on_every_core(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`work` on each item, in order. The first error cancels the items that have not begun."""
    items = list(items)
    if len(items) < 2 or threading.current_thread().name.startswith(_WORKER):
        return [work(item) for item in items]
    # Each thread draws the next item itself: a future for every item would cost more than a small one takes.
    waiting = deque(enumerate(items))
    results: dict[int, Result] = {}

    def drain() -> None:
        try:
            while (job := _next(waiting)) is not None:
                results[job[0]] = work(job[1])
        finally:
            waiting.clear()

    with ThreadPoolExecutor(CORES, _WORKER) as pool:
        try:
            for worker in [pool.submit(drain) for _ in range(min(CORES, len(items)))]:
                worker.result()
        finally:
            waiting.clear()
    return [results[number] for number in range(len(items))]


def _next(waiting: deque[Item]) -> Item | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None


def spans(length: int, step: int) -> list[slice]:
    """Consecutive slices of at most `step` that cover `length`."""
    step = max(step, 1)
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]
