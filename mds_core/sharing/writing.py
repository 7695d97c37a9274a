"""The one way in which a file is written: whole or not at all, and with its owner's permissions."""

import errno
import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """A failed write leaves an older file as it was. A symbolic link is followed, and a read-only file refused."""
    try:
        check_writable(path)
        if path.exists() and not path.is_file():
            path.write_bytes(content)  # A pipe or a device is written to, not replaced.
        else:
            _replace(Path(os.path.realpath(path)), content)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


def check_writable(path: Path) -> None:
    """Raises the `OSError` that can be foreseen, so that a command can refuse before it does its work."""
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        if Path(os.path.realpath(path)).parent.is_dir():
            return
        raise
    # The administrator may write to any file, but one that nobody is allowed to write to is meant to stay.
    if not (mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "The file is read-only", str(path))


def _replace(target: Path, content: bytes) -> None:
    draft, is_new = target.with_name(f".{secrets.token_hex(8)}.part"), not target.exists()
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o666 if is_new else 0o600)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if not is_new:
            _copy_permissions(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _copy_permissions(old: Path, new: Path) -> None:
    status = old.stat()
    if os.name == "posix":
        # Anyone may choose among their own groups, but only the administrator may give a file away.
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(PermissionError):
                os.chown(new, owner, group)
    shutil.copymode(old, new)
    if new.stat().st_gid != status.st_gid:
        new.chmod(status.st_mode & 0o707)
