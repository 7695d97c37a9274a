"""Compiles the numba kernels once the first page is up, so that neither that page nor a first stress fit waits."""

import subprocess
import sys
import threading
from functools import cache
from pathlib import Path

import mds_core

# The first visitor's browser is still drawing, perhaps on the same cores.
DELAY_SECONDS = 1.5
_COMPILE = "import os; hasattr(os, 'nice') and os.nice(10); from mds_core.warming import warm_up; warm_up()"


@cache
def start() -> None:
    timer = threading.Timer(DELAY_SECONDS, _warm_up)
    timer.daemon = True
    timer.start()


def _warm_up() -> None:
    from mds_core.sharing.store import start_upkeep

    start_upkeep()
    # Compiling holds the interpreter's lock for seconds, so another process does it and this one loads the result.
    subprocess.run([sys.executable, "-c", _COMPILE], cwd=Path(mds_core.__file__).parent.parent, check=False)
    from mds_core.warming import warm_up

    warm_up()
