"""The database behind the link store: SQLite or PostgreSQL, with its settings, its turns and its failures."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import sqlalchemy as sql

from mds_core.errors import InputError
from mds_core.sharing.links import Outage

READ_WAIT_SECONDS, WRITE_WAIT_SECONDS, STATEMENT_SECONDS = 10, 30, 120
_REFUSALS = {
    "42501": "The link store does not allow this server to use it. Ask the host: the server's log says why.",
    "53100": "The link store's disk is full. Send the report, or ask the host for more room.",
}
"""By PostgreSQL's error code."""

_log = logging.getLogger("mds_core.store")


def checked_url(text: str) -> sql.URL:
    """No message quotes the address, which may hold a password."""
    forms = "postgresql://user:password@host:5432/database or sqlite:////path/links.db"
    try:
        url = sql.make_url(text)
    except (sql.exc.ArgumentError, ValueError):
        raise InputError(
            f"MDS_STORE_URL cannot be read, or its port is no number. It must look like {forms}."
        ) from None
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise InputError(f"MDS_STORE_URL must name a PostgreSQL database or an SQLite file: {forms}.")
    if url.port is not None and not 0 < url.port < 2**16:
        raise InputError("The port in MDS_STORE_URL must be from 1 to 65535.")
    if "@" in (url.host or ""):
        raise InputError("An @ in the password of MDS_STORE_URL must be written as %40.")
    return url.set(drivername="postgresql+psycopg")


@contextmanager
def transaction(url: sql.URL, writing: bool) -> Iterator[sql.Connection]:
    """Writers take turns, so that neither the table's creation nor the capacity is raced for."""
    wait = WRITE_WAIT_SECONDS if writing else READ_WAIT_SECONDS
    begin = _on_sqlite if url.get_backend_name() == "sqlite" else _on_postgresql
    try:
        with begin(url, writing, wait) as connection:
            yield connection
    except (sql.exc.SQLAlchemyError, OSError) as error:
        # SQLAlchemy's own message quotes the statement's parameters, and so a piece of the map.
        cause = getattr(error, "orig", None) or error
        words = str(cause)
        for password in filter(None, [url.password, url.query.get("password")]):
            words = words.replace(str(password), "***")
        _log.error("The link store failed (%s): %s", type(cause).__name__, words)
        unreachable = "The link store cannot be reached just now."
        raise Outage(_REFUSALS.get(getattr(cause, "sqlstate", None) or "", unreachable)) from None


@contextmanager
def _on_sqlite(url: sql.URL, writing: bool, wait: int) -> Iterator[sql.Connection]:
    file = Path(str(url.database))
    if writing:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Closing a file drops the locks that other threads hold on it, so one that exists is not opened here.
        with suppress(FileExistsError):
            file.touch(mode=0o600, exist_ok=False)
    if not file.exists():
        url = url.set(database=":memory:")  # Looking a link up must not create the store.
    elif file.stat().st_mode & 0o077:
        try:
            file.chmod(file.stat().st_mode & 0o700)
        except OSError as error:
            _log.warning("Others can read the link store, and it cannot be made private: %s", error)
    with sql.create_engine(url, poolclass=sql.NullPool, connect_args={"timeout": wait}).begin() as connection:
        if writing:
            connection.exec_driver_sql("PRAGMA secure_delete = ON")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        yield connection


@contextmanager
def _on_postgresql(url: sql.URL, writing: bool, wait: int) -> Iterator[sql.Connection]:
    options = {"connect_timeout": 5, "tcp_user_timeout": 1000 * wait, "client_encoding": "utf8"}
    with sql.create_engine(url, poolclass=sql.NullPool, connect_args=options).begin() as connection:
        connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{wait}s'")
        connection.exec_driver_sql(f"SET LOCAL statement_timeout = '{STATEMENT_SECONDS}s'")
        if writing:
            connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('mds_links'))")
        yield connection
