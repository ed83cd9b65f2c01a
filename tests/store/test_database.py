import asyncio
import shutil
import sqlite3
import threading
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

from modbot.bot.console_channel import ConsoleChannel
from modbot.bot.outbox_worker import OutboxWorker
from modbot.desk.cases import suspects
from modbot.desk.core import open_desk
from modbot.desk.intake.matches import take_matches
from modbot.desk.moderation import forgetting, labels, watching
from modbot.desk.operations import health, upkeep
from modbot.desk.operations.status import status
from modbot.desk.reports import delivery
from modbot.errors import StoreError
from modbot.home import Home
from modbot.store import matches, schema, settings
from modbot.store.database import Database
from modbot.store.schema import connect
from modbot.targets import Target
from tests.desk_support import DANA


@pytest.fixture
def later_release(tmp_path):
    return shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")


def test_migrations_are_recorded_and_keep_the_data(tmp_path, later_release):
    with closing(schema.connect(tmp_path / "db")) as db:
        db.execute("INSERT INTO settings VALUES ('a', '1')")
        (later_release / "9999_more.sql").write_text("ALTER TABLE settings ADD COLUMN b;")
        schema.migrate(db, later_release)
        assert db.execute("SELECT * FROM settings").fetchall() == [("a", "1", None)]
        assert db.execute("SELECT max(name) FROM migrations").fetchone() == ("9999_more",)
    before = (tmp_path / "db").read_bytes()
    with pytest.raises(StoreError, match="format 9999, from a later release"):
        schema.connect(tmp_path / "db")
    assert (tmp_path / "db").read_bytes() == before


def test_a_failed_migration_changes_nothing(later_release):
    with closing(schema.connect(None)) as db:
        (later_release / "9999_bad.sql").write_text("DROP TABLE settings;\nNONSENSE;")
        with pytest.raises(sqlite3.OperationalError):
            schema.migrate(db, later_release)
        assert db.execute("SELECT * FROM settings").fetchall() == []


async def test_only_the_owner_can_read_it(scene, home):
    await scene.feeder(7)
    assert {path.stat().st_mode & 0o077 for path in [home, *home.iterdir()]} == {0}


async def test_a_lock_is_named_spares_readers_and_passes(scene, home, monkeypatch):
    monkeypatch.setattr(schema, "BUSY_SECONDS", 0.05)
    await scene.feeder(7)
    with closing(sqlite3.connect(home / "modbot.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StoreError, match="locked by another program"):
            await scene.feeder(8)
        assert await scene.subjects() == ["dota:7"]
    await scene.feeder(8)
    assert await scene.subjects() == ["dota:7", "dota:8"]


async def test_a_full_disk_is_named_and_loses_nothing(scene):
    await scene.feeder(7)
    await scene.desk.database.write(lambda db: db.execute("PRAGMA max_page_count = 1").fetchall())
    page = [scene.matches.abuse("feeder", number, [8]) for number in range(100)]
    with pytest.raises(StoreError, match="disk is full"):
        await scene.take(page)
    assert len(await scene.take(page)) == 100
    assert await scene.subjects() == ["dota:7", "dota:8"]


async def test_a_damaged_file_is_named_and_left_alone(home, config):
    home.mkdir()
    (home / "modbot.db").write_bytes(b"not a database" * 100)
    async with open_desk(Home(home), config) as desk:
        with pytest.raises(StoreError, match="damaged"):
            await desk.read(status)
        assert (home / "modbot.db").read_bytes() == b"not a database" * 100
        (home / "modbot.db").unlink()
        assert (await desk.read(status)).open_cases == 0


IDS = st.lists(st.integers(0, 300) | st.integers(0, 2**63 - 1))


@given(IDS, IDS)
def test_counted_matches_behave_as_a_set(counted, asked):
    with closing(schema.connect(None)) as db:
        matches.mark_counted(db, counted, 0)
        assert matches.uncounted(db, asked + counted) == set(asked) - set(counted)


@pytest.mark.parametrize("fails", [False, True])
async def test_cancelling_midway_commits_all_or_nothing(desk, fails):
    midway, go_on = threading.Event(), threading.Event()

    def write_two(tx):
        settings.put(tx.db, "first", 1)
        midway.set()
        go_on.wait()
        settings.put(tx.db, "second", 1 // (not fails))

    task = asyncio.create_task(desk.write(write_two))
    await asyncio.to_thread(midway.wait)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task

    def both(tx):
        return [settings.get(tx.db, key) for key in ("first", "second")]

    assert await desk.read(both) == [None, None]
    go_on.set()
    assert await desk.write(both) == ([None, None] if fails else [1, 1])


async def test_a_new_column_breaks_nothing(scene):
    def widen(tx):
        for _, table, kind, *_ in tx.db.execute("PRAGMA table_list").fetchall():
            if kind == "table" and not table.startswith("sqlite_"):
                tx.db.execute(f"ALTER TABLE {table} ADD COLUMN later TEXT")

    desk = scene.desk
    await desk.write(widen)
    await desk.write(watching.watch, DANA, [watching.Request(Target("dota", "7"))])
    await desk.write(take_matches, [scene.matches.ordinary(n) for n in range(50)], unfiltered=True)
    await scene.feeder(7)
    await scene.ring()
    await scene.sight("spammer")
    await desk.write(labels.label, DANA, [Target("dota", "7")], "confirmed")
    await desk.write(delivery.register, ["console"])
    await OutboxWorker(desk, ConsoleChannel(Console(quiet=True))).drain()
    await desk.write(health.succeeded, "console")
    await upkeep.keep_up(desk)
    await forgetting.forget(desk, DANA, Target("x", "spammer"))
    assert await scene.subjects(None) == ["dota:7", "ring:1"]
    assert len((await desk.read(status)).jobs) == 1
    assert len(await desk.read(suspects.audit_log)) == 3


async def test_cancelling_while_it_opens_leaves_no_thread_behind(tmp_path):
    before = set(threading.enumerate())
    task = asyncio.create_task(Database(tmp_path / "modbot.db").read(lambda db: None))
    await asyncio.sleep(0)
    started = set(threading.enumerate()) - before
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert started and not any(thread.is_alive() for thread in started)


def test_a_table_without_a_rowid_starts_with_its_key():
    """Otherwise SQLite 3.40's check finds nulls in it, and `doctor` and `restore` cry damage."""
    with closing(connect(None)) as db:
        misplaced = db.execute(
            "SELECT tables.name FROM pragma_table_list AS tables, pragma_table_info(tables.name)"
            " WHERE wr AND pk AND pk != cid + 1"
        )
        assert misplaced.fetchall() == []
