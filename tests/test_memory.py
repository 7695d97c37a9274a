"""Freed memory must go back to the system, not only to the allocator."""

import platform
import subprocess
import sys

import pytest
from driving import ROOT

CROWD_OF_THREADS = """
import threading
import numpy as np, psutil
from pages.shell.compute import memory

memory.limit_allocator_slack()
before, together = psutil.Process().memory_info().rss, threading.Barrier(12)

def work():
    for _ in range(3):
        matrix = np.ones((1900, 1900))
        together.wait()
        del matrix

threads = [threading.Thread(target=work) for _ in range(12)]
[thread.start() for thread in threads]
[thread.join() for thread in threads]
memory.give_memory_back()
print((psutil.Process().memory_info().rss - before) // memory.MB)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="it is glibc that keeps a heap for each thread")
def test_what_many_threads_have_freed_leaves_the_process():
    kept = subprocess.run([sys.executable, "-c", CROWD_OF_THREADS], cwd=ROOT, capture_output=True, check=True).stdout
    assert int(kept) < 40
