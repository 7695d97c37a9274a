"""Returns freed memory to the system: Python's cycles, Arrow and the C library each keep it unless told otherwise."""

import ctypes
import gc
import platform
import threading

import pyarrow as pa

MB = 2**20
# Long enough for a departed visitor's last run to end, and for a busy server not to spend its time collecting.
DELAY_SECONDS = 2
# The parameters of glibc's `mallopt`.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8

_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_pending = threading.Lock()


def limit_allocator_slack() -> None:
    """Left to itself, glibc makes eight heaps a core for the threads, and lets each keep 64 MB that no trim frees."""
    if _glibc:
        _glibc.mallopt(M_ARENA_MAX, 4)
        _glibc.mallopt(M_MMAP_THRESHOLD, 8 * MB)
        _glibc.mallopt(M_TRIM_THRESHOLD, 16 * MB)


def give_memory_back_soon() -> None:
    def due() -> None:
        _pending.release()
        give_memory_back()

    if _pending.acquire(blocking=False):
        timer = threading.Timer(DELAY_SECONDS, due)
        timer.daemon = True
        timer.start()


def give_memory_back() -> None:
    gc.collect()
    pa.default_memory_pool().release_unused()
    if _glibc:
        _glibc.malloc_trim(0)
