"""The Streamlit code that the pages share."""

import os

# Each is read when its library is imported.
# Arrow's allocator would otherwise keep what each finished thread has freed.
os.environ.setdefault("MIMALLOC_PURGE_DELAY", "0")
# OpenBLAS's threads spin while they wait for each other, so with a browser or a second visitor on the cores, an
# eigendecomposition takes ten times as long as on one thread. Distances and fits have threads of their own.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
