import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from modbot.simulation.accounts import AccountSimulator
from modbot.store import settings, usage
from modbot.store.scams.incidents import READ_UNTIL
from tests.cli_support import write_config, write_records


@pytest.fixture
def backup(cli, tmp_path):
    bot = AccountSimulator(1).bot("x", "spammer_zed", now=datetime.now(UTC))
    cli("scan", "--save", write_records(tmp_path / "accounts.jsonl", [bot]))
    cli("backup", tmp_path / "backup.db")
    assert bot.posts[0].text.encode() not in (tmp_path / "backup.db").read_bytes()
    return tmp_path / "backup.db"


def test_status_says_that_the_chat_is_not_read_back(cli, home, backup):
    cli("restore", backup)
    assert "Not covered" not in cli("status")
    with closing(sqlite3.connect(backup)) as saved, saved:
        settings.put(saved, READ_UNTIL, 1)
    cli("restore", backup)
    assert "not read back" in cli("status")


def test_it_is_refused_while_the_database_is_open(cli, home, backup):
    with closing(sqlite3.connect(home / "modbot.db")) as idle:
        idle.execute("SELECT count(*) FROM cases").fetchall()
        assert "Another program has" in cli("restore", backup, status=1)
    assert not list(home.glob("replaced-*"))
    assert "Restored" in cli("restore", backup)


@pytest.mark.parametrize("order", [("forget", "restore"), ("restore", "forget")])
def test_nobody_forgotten_stays_anywhere_in_the_home(cli, home, backup, order):
    for command in order:
        cli(command, backup if command == "restore" else "x:spammer_zed")
    files = [path for path in home.rglob("*") if path.is_file()]
    assert not [path for path in files if b"spammer_zed" in path.read_bytes()]


@pytest.mark.parametrize("left", [b"damaged" * 999, b"", None], ids=["damaged", "empty", "gone"])
def test_whoever_was_forgotten_since_stays_so_though_the_database_is_lost(cli, home, backup, left):
    cli("forget", "x:spammer_zed")
    (home / "modbot.db").unlink()
    if left is not None:
        (home / "modbot.db").write_bytes(left)
    assert "Forgot 1 account again" in cli("restore", backup)
    assert b"spammer_zed" not in (home / "modbot.db").read_bytes()
    assert (home / "forgotten.hashes").stat().st_mode & 0o077 == 0


def test_spend_and_case_numbers_survive(cli, home, backup):
    with closing(sqlite3.connect(home / "modbot.db")) as db, db:
        usage.add(db, f"{datetime.now(UTC):%Y-%m-%d}", "x microdollars", 4_960_000)
    cli("label", "x:since", "bot")
    cli("restore", backup)
    assert cli.rows("status")[0]["spent_dollars"] == 4.96
    cli("label", "x:after", "bot")
    assert sorted(row["case_id"] for row in cli.rows("suspects", "--status", "all")) == [1, 3]


def test_unknown_spend_counts_as_the_whole_cap(cli, home, backup):
    write_config(home, '[x]\ntoken = "abc"')
    (home / "modbot.db").write_bytes(b"damaged" * 999)
    assert "cap counts as spent" in cli("restore", backup)
    assert cli.rows("status")[0]["spent_dollars"] == 5


@pytest.mark.parametrize(
    "command", [("doctor",), ("suspects",), ("label", "x:a_b", "bot"), ("backup",)]
)
def test_an_emptied_database_is_named_and_left_alone(cli, home, backup, command):
    (home / "modbot.db").write_bytes(b"")
    assert "is empty (0 bytes)" in cli(*command, status=1)
    assert (home / "modbot.db").stat().st_size == 0
    cli("restore", backup)
    assert len(cli.rows("suspects")) == 1
