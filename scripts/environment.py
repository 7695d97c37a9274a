"""The virtual environments of the other scripts. It runs on any Python 3, so that it can say which is needed."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OLDEST_PYTHON = (3, 11)


def python_of(folder: str, extras: str = "") -> str:
    """The Python of an environment that has the project. It is installed again when the dependencies have changed."""
    if sys.version_info < OLDEST_PYTHON:
        needed = ".".join(map(str, OLDEST_PYTHON))
        sys.exit(f"MDS Explorer needs Python {needed} or newer, and this is {sys.version.split()[0]}.")
    home = ROOT / folder
    python, installed = str(home / ("Scripts" if os.name == "nt" else "bin") / "python"), home / "installed"
    dependencies = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    stamp = hashlib.sha256(dependencies).hexdigest()
    if not installed.exists() or installed.read_text() != stamp:
        print(f"Installing the dependencies into {folder}, once.", file=sys.stderr)
        venv.create(home, symlinks=os.name != "nt", with_pip=True)
        run(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f".{extras}")
        installed.write_text(stamp)
    return python


def run(*command: str, folder: Path = ROOT) -> None:
    """Stops the script, with the command's status, if that fails."""
    try:
        status = subprocess.call(command, cwd=folder)
    except KeyboardInterrupt:
        status = 130
    if status:
        sys.exit(status)
