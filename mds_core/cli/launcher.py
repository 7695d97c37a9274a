"""Starts the dashboard: the one place where the core touches Streamlit."""

import os
from pathlib import Path

from mds_core.errors import InputError


def launch(file: Path | None, host: str, port: int | None, opens_browser: bool) -> None:
    from streamlit.web.cli import main as streamlit

    if file and not file.is_file():
        raise InputError(f"There is no file '{file}'.")
    package = Path(__file__).parent.parent
    # A wheel has the dashboard inside the package; a checkout has it beside the package.
    app = package / "dashboard" / "app.py" if (package / "dashboard").is_dir() else package.parent / "app.py"
    flags = [f"--server.address={host}"]
    flags += [f"--server.port={port}"] if port else []
    flags += [] if opens_browser else ["--server.headless=true"]
    if file:
        os.environ["MDS_OPEN"] = str(file.resolve())
    streamlit(["run", str(app), *flags], prog_name="mds")
