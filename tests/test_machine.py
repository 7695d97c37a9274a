"""A container's limits, as both versions of cgroups state them."""

import math
import os

import pytest

from mds_core.support.machine import cores, memory_limit


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"cpu.max": "150000 100000\n", "memory.max": "1073741824\n"}, (2, 2**30)),
        ({"cpu.max": "max 100000\n", "memory.max": "max\n"}, (16, math.inf)),
        (
            {"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000", "memory/memory.limit_in_bytes": "512"},
            (1, 512),
        ),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, (16, math.inf)),
        ({"cpu.max": "6400000 100000"}, (16, math.inf)),
        ({}, (16, math.inf)),
    ],
)
def test_limits(files, expected, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert (cores(tmp_path), memory_limit(tmp_path)) == expected
