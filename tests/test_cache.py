"""The cache and its jobs. Work is held and released by events, so nothing here depends on timing."""

import threading

import numpy as np
import pytest

import mds_core as mds
from mds_core import InputError
from mds_core.sharing.files import pack
from pages.shell.compute import costs
from pages.shell.compute.cache import LONG_JOBS, MB, Cache, Cancelled, Cost


def finished(job):
    assert job.done.wait(30)
    return job.result()


def megabytes(size):
    return lambda progress: np.zeros(size * MB, np.uint8)


class Held:
    """Work that goes on until it is released or cancelled."""

    def __init__(self):
        self.started, self.released, self.runs = threading.Event(), threading.Event(), 0

    def __call__(self, progress):
        self.runs += 1
        self.started.set()
        while not self.released.wait(0.005):
            progress(0.5, "Holding")
        return "done"


def test_visitors_share_one_computation_that_outlives_the_first():
    cache, work = Cache(100 * MB), Held()
    first, second = (cache.request(visitor, "fit", ("link",), work) for visitor in "ab")
    cache.leave("a")
    work.released.set()
    assert (first is second, finished(second), work.runs) == (True, "done", 1)


def test_new_settings_cancel_the_old_fit_and_what_stood_on_it():
    cache = Cache(100 * MB)
    finished(cache.request("a", "distances", ("euclidean",), megabytes(1)))
    old = cache.request("a", "fit", ("euclidean", "ratio"), Held())
    newer = cache.request("a", "fit", ("euclidean", "ordinal"), work := Held())
    assert cache.request("a", "fit", ("euclidean", "ordinal"), work) is newer
    with pytest.raises(Cancelled):
        finished(old)
    assert not newer.done.is_set()
    cache.request("a", "distances", ("manhattan",), megabytes(1))
    with pytest.raises(Cancelled):
        finished(newer)


def test_long_fits_queue_and_light_work_does_not():
    cache, fits = Cache(100 * MB), [Held() for _ in range(LONG_JOBS + 1)]
    jobs = [cache.request(str(n), "fit", (n,), work, lambda: Cost(MB, is_long=True)) for n, work in enumerate(fits)]
    assert all(work.started.wait(30) for work in fits[:-1])
    assert finished(cache.request("z", "page", ("light",), lambda progress: "drawn")) == "drawn"
    assert jobs[-1].is_queued
    fits[0].released.set()
    assert fits[-1].started.wait(30)
    for work in fits:
        work.released.set()


def test_one_budget_covers_results_and_running_work():
    cache, first, second = Cache(100 * MB), Held(), Held()
    for name in range(5):
        finished(cache.request("a", "data", (name,), megabytes(30)))
        assert cache.used <= cache.budget
    cache.request("b", "fit", ("first",), first, lambda: Cost(60 * MB))
    assert first.started.wait(30)
    assert 90 * MB <= cache.used <= cache.budget
    waiting = cache.request("c", "fit", ("second",), second, lambda: Cost(60 * MB))
    assert not second.started.wait(0.1)
    first.released.set()
    second.released.set()
    assert finished(waiting) == "done"
    with pytest.raises(InputError, match="more memory"):
        finished(cache.request("d", "fit", ("huge",), second, lambda: Cost(101 * MB)))


def test_a_result_goes_with_what_it_was_made_from():
    cache = Cache(100 * MB)
    finished(cache.request("a", "data", ("old",), megabytes(60)))
    child = cache.request("a", "fit", ("old", "fit"), megabytes(1))
    finished(child)
    finished(cache.request("b", "data", ("new",), megabytes(60)))
    assert cache.used < 61 * MB


def test_a_large_result_makes_room_before_older_small_ones():
    cache = Cache(100 * MB)
    small = cache.request("a", "fit", ("small",), lambda progress: "a map of ten objects")
    for name in ("large", "larger"):
        finished(small)
        finished(cache.request("b", "data", (name,), megabytes(60)))
    assert cache.request("a", "fit", ("small",), Held()) is small


def test_memory_comes_back_when_visitors_leave():
    cache = Cache(100 * MB)
    cache.hold_uploads("a", 40 * MB)
    with pytest.raises(InputError, match="no room"):
        cache.hold_uploads("b", 20 * MB)
    finished(cache.request("a", "data", ("file",), megabytes(10)))
    running = cache.request("a", "fit", ("file", "fit"), Held(), lambda: Cost(20 * MB))
    cache.leave("a")
    assert running.done.wait(30)
    assert cache.used == 40 * MB
    cache.release_uploads("a")
    assert cache.used == 0


def test_a_small_project_file_is_costed_by_the_distances_that_it_unpacks_to():
    result = mds.analyze(np.random.default_rng(0).normal(size=(2000, 3)), metric="manhattan")
    content = pack(mds.Project(result))
    assert len(content) < MB < result.space.nbytes <= costs.of_reading(content).peak_bytes
    assert costs.of_reading(content[:-50]).peak_bytes < 10 * MB


def test_a_refusal_is_kept_but_a_crash_is_tried_again():
    cache = Cache(100 * MB)
    for error, is_kept in ((InputError("bad"), True), (ZeroDivisionError(), False)):

        def fail(progress, error=error):
            raise error

        job = cache.request("a", "file", (is_kept,), fail)
        with pytest.raises(type(error)):
            finished(job)
        assert (cache.request("a", "file", (is_kept,), fail) is job) == is_kept
