"""`python -m mds_core.cli` is `mds`."""

import sys

from mds_core.cli import main

sys.exit(main())
