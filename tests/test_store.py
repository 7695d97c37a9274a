"""The same tests on SQLite and on PostgreSQL."""

import hashlib
import subprocess
import sys
import time
from datetime import timedelta

import pytest
import sqlalchemy as sql
from driving import ROOT, free_port

from mds_core import InputError
from mds_core.sharing import database
from mds_core.sharing.links import Outage
from mds_core.sharing.store import Store, start_upkeep


def engine(url):
    return sql.create_engine(url.replace("postgresql:", "postgresql+psycopg:"), poolclass=sql.NullPool)


@pytest.fixture(params=["sqlite", "postgres"])
def url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'new folder' / 'links.db'}"
    url = request.getfixturevalue("postgres")
    with engine(url).begin() as connection:
        connection.exec_driver_sql("DROP TABLE IF EXISTS mds_links")
    return url


def test_a_link_opens_from_another_store_object(url):
    receipt = Store(url).put(b"\x00map\xff")
    assert Store(url).get(receipt.token) == b"\x00map\xff"
    assert len(receipt.token) == 22


def test_only_the_secret_deletes_and_it_does_not_open(url):
    store = Store(url)
    receipt = store.put(b"map")
    assert not store.delete(receipt.token)
    with pytest.raises(InputError, match="not known"):
        store.get(receipt.secret)
    assert store.delete(receipt.secret)
    with pytest.raises(InputError, match="not known"):
        store.get(receipt.token)


def test_expired_unknown_and_cut_off_links_get_plain_messages(url):
    store = Store(url)
    with pytest.raises(InputError, match="not known"):
        store.get("x" * 22)
    living, expired = store.put(b"map", timedelta(days=1)), store.put(b"map", timedelta(seconds=-1))
    assert store.get(living.token) == b"map"
    with pytest.raises(InputError, match="has expired"):
        store.get(expired.token)
    with pytest.raises(InputError, match="incomplete"):
        store.get(living.token[:-3])


def test_a_full_store_refuses_and_evicts_nothing_but_the_expired(url):
    store, content = Store(url, capacity_mb=1), b"x" * 400_000
    store.put(content, timedelta(seconds=-1))
    kept = [store.put(content), store.put(content)]
    with pytest.raises(InputError, match="full"):
        store.put(content)
    assert [store.get(receipt.token) for receipt in kept] == [content, content]


def test_the_table_holds_no_token(url):
    receipt = Store(url).put(b"map")
    with engine(url).connect() as connection:
        rows = str(connection.exec_driver_sql("SELECT * FROM mds_links").all())
    assert hashlib.sha256(receipt.token.encode()).hexdigest() in rows
    assert receipt.token not in rows
    assert receipt.secret not in rows


def rows_of(url):
    with engine(url).connect() as connection:
        return connection.exec_driver_sql("SELECT * FROM mds_links").all()


def test_the_table_holds_no_readable_map_and_a_changed_one_is_refused(url):
    receipt = Store(url).put(b"a private map")
    (row,) = rows_of(url)
    assert b"private" not in bytes(row.content)
    with engine(url).begin() as connection:
        connection.execute(sql.text("UPDATE mds_links SET content = :cut"), {"cut": bytes(row.content)[:-1]})
    with pytest.raises(InputError, match="damaged"):
        Store(url).get(receipt.token)


def test_a_link_of_the_first_release_opens_and_can_be_withdrawn(url):
    store, token, secret = Store(url), "t" * 22, "s" * 22
    store.delete(secret)
    hashes = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in (("t", token), ("s", secret))}
    with engine(url).begin() as connection:
        connection.execute(sql.text("INSERT INTO mds_links VALUES (:t, :s, NULL, 5, :c)"), {**hashes, "c": b"PKold"})
    assert store.get(token) == store.get_by_secret(secret) == b"PKold"
    assert store.delete(secret)


def test_only_the_secret_updates_a_link_which_keeps_its_address_and_expiry(url):
    store = Store(url, capacity_mb=1)
    receipt, other = store.put(b"x" * 600_000, timedelta(days=1)), store.put(b"other")
    expiries = {row.expires for row in rows_of(url)}
    assert not store.update(receipt.token, b"forged")
    assert store.update(receipt.secret, b"y" * 700_000)
    with pytest.raises(InputError, match="full"):
        store.update(receipt.secret, b"z" * 2**20)
    assert store.get(receipt.token) == store.get_by_secret(receipt.secret) == b"y" * 700_000
    assert {row.expires for row in rows_of(url)} == expiries
    store.delete(receipt.secret)
    assert not store.update(receipt.secret, b"back")
    assert store.living([receipt.token, other.token]) == [other.token]


def test_an_expired_link_is_erased_though_no_other_is_made(url):
    store = Store(url)
    kept, expired = store.put(b"map"), store.put(b"map", timedelta(seconds=-1))
    assert store.living([kept.token, expired.token]) == [kept.token]
    store.sweep()
    assert len(rows_of(url)) == 1


def test_an_unreachable_store_gets_a_message_and_a_log_without_its_password(caplog):
    with pytest.raises(Outage, match="cannot be reached") as refusal:
        Store(f"postgresql://mds:hunter2@127.0.0.1:{free_port()}/none").put(b"map")
    assert "refused" in caplog.text
    assert "hunter2" not in str(refusal.value) + caplog.text


def test_a_missing_database_and_a_missing_right_are_told_apart_and_ascii_works(postgres, caplog):
    with engine(postgres).connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.exec_driver_sql("CREATE DATABASE plain ENCODING 'SQL_ASCII' TEMPLATE template0")
        connection.exec_driver_sql("CREATE ROLE guest LOGIN")
    server = postgres.rpartition("/")[0]
    with pytest.raises(Outage):
        Store(f"{server}/absent").put(b"map")
    assert '"absent" does not exist' in caplog.text
    with pytest.raises(Outage, match="does not allow"):
        Store(f"{server}/plain".replace("//mds@", "//guest@")).put(b"map")
    assert "permission denied" in caplog.text
    store = Store(f"{server}/plain")
    assert store.get(store.put(b"map").token) == b"map"


def test_a_read_gives_up_behind_a_lock(url, monkeypatch):
    monkeypatch.setattr(database, "READ_WAIT_SECONDS", 1)
    receipt = Store(url).put(b"map")
    with engine(url).begin() as connection:
        connection.exec_driver_sql("BEGIN EXCLUSIVE" if url.startswith("sqlite") else "LOCK TABLE mds_links")
        with pytest.raises(Outage):
            Store(url).get(receipt.token)
    assert Store(url).get(receipt.token) == b"map"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("MDS_STORE_MB", "2GB"),
        ("MDS_STORE_MB", "nan"),
        ("MDS_STORE_URL", "postgresql://mds:hunter2@127.0.0.1:54x/maps"),
        ("MDS_STORE_URL", "postgresql://mds:hunter2@127.0.0.1:99999/maps"),
        ("MDS_STORE_URL", "mysql://mds:hunter2@127.0.0.1/maps"),
        ("MDS_STORE_URL", "sqlite://"),
    ],
)
def test_bad_settings_are_named_at_the_start(name, value, monkeypatch, caplog):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=name) as refusal:
        Store()
    start_upkeep()
    for _ in range(500):
        if name not in caplog.text:
            time.sleep(0.01)
    assert name in caplog.text
    assert "hunter2" not in str(refusal.value) + caplog.text


def test_the_file_is_private_to_its_owner_even_if_it_was_not(tmp_path):
    store = Store(f"sqlite:///{(file := tmp_path / 'links.db')}")
    receipt = store.put(b"map")
    assert file.stat().st_mode & 0o777 == 0o600
    file.chmod(0o644)
    store.get(receipt.token)
    assert file.stat().st_mode & 0o777 == 0o600


def test_looking_a_link_up_creates_no_file(tmp_path):
    with pytest.raises(InputError, match="not known"):
        Store(f"sqlite:///{tmp_path / 'links.db'}").get("x" * 22)
    assert not list(tmp_path.iterdir())


WRITER = """
import hashlib, os, sys
from mds_core.sharing.store import Store
print("ready", flush=True)
sys.stdin.readline()
for _ in range(int(sys.argv[2])):
    content = os.urandom(200_000)
    print(Store(sys.argv[1]).put(content).token, hashlib.sha256(content).hexdigest(), flush=True)
"""


def test_every_link_handed_out_survives_twenty_writers_and_a_kill(url):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": ROOT}
    # The first three would go on and on, so they are killed while at work.
    writers = [
        subprocess.Popen([sys.executable, "-c", WRITER, url, "999" if n < 3 else "4"], **pipes) for n in range(20)
    ]
    assert all(writer.stdout.readline() == "ready\n" for writer in writers)
    for writer in writers:
        writer.stdin.close()
    lines = []
    for victim in writers[:3]:
        lines.append(victim.stdout.readline())
        victim.kill()
    lines += [line for writer in writers for line in writer.stdout if line.endswith("\n")]
    assert [writer.wait() for writer in writers] == [-9] * 3 + [0] * 17
    assert len(lines) >= 3 + 17 * 4
    for token, digest in map(str.split, lines):
        assert hashlib.sha256(Store(url).get(token)).hexdigest() == digest
