"""The `mds` command: its flags, what `mds analyze` does with them, and starting the dashboard."""

from mds_core.cli.command import main

__all__ = ["main"]
