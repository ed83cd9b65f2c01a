import csv
import io
import re
import shutil
import subprocess
import sys

import pytest
from msgspec.structs import replace

from modbot.detectors.accounts.record import Account
from modbot.simulation.accounts import AccountSimulator
from modbot.simulation.matches import MatchSimulator
from tests.cli_support import write_config, write_records
from tests.desk_support import RING
from tests.servers.opendota import OpenDotaServer
from tests.servers.steam import KEY, SteamServer


@pytest.fixture
def stocked(cli, tmp_path):
    make = MatchSimulator(1)
    matches = [make.abuse("funnel", number, RING) for number in range(1, 4)]
    matches += [make.abuse("feeder", number, [7]) for number in range(4, 7)]
    cli("scan", write_records(tmp_path / "matches.jsonl", matches), "--save")


def open_subjects(cli):
    return sorted(row["subject"] for row in cli.rows("suspects"))


def test_init_writes_a_private_config_and_never_overwrites(cli, home):
    (home / "config.toml").unlink()
    assert "already exist" in cli("init")
    assert (home / "config.toml").stat().st_mode & 0o077 == 0
    (home / "config.toml").write_text("# mine")
    cli("init")
    assert (home / "config.toml").read_text() == "# mine"


def test_looking_creates_nothing(cli, home):
    assert "not running" in cli("status")
    assert cli.rows("suspects") == []
    assert [path.name for path in home.iterdir()] == ["config.toml"]


def test_a_wrong_config_is_one_line(cli, home):
    write_config(home, "[dota]\ncutof = 1")
    assert cli("status", status=1).count("\n") == 1


def test_suspects_label_and_undo(cli, stocked):
    ring = next(row for row in cli.rows("suspects") if row["subject"] == "ring:1")
    assert sorted(ring["accounts"]) == [f"dota:{account}" for account in RING]
    assert "dota:7: Not abuse" in cli("label", "dota:7", "not-abuse", "--note", "[/] lagged")
    assert open_subjects(cli) == ["ring:1"]
    assert "[/] lagged" in cli("case", "dota:7")
    cli("undo")
    assert open_subjects(cli) == ["dota:7", "ring:1"]
    assert "is not a verdict" in cli("label", "dota:7", "guilty", status=1)


def test_tune_changes_nothing_until_applied_and_can_be_undone(cli, stocked):
    assert "2 leave" in cli("tune", "--cutoff", "1e-90000")
    assert len(open_subjects(cli)) == 2
    cli("tune", "--cutoff", "-90000", "--apply")
    assert (open_subjects(cli), cli.rows("status")[0]["tuning"]["cutoff"]) == ([], -90000)
    cli("tune", "--undo")
    assert len(open_subjects(cli)) == 2
    assert "public research sets" in cli("tune", "--precision", "95")


def test_exports_are_safe_and_read_back(cli, home, tmp_path):
    cli("watch", "dota:7", "--member", '=cmd|"calc"')
    cli("label", "x:someone", "human")
    (row,) = csv.DictReader(io.StringIO(cli("export", "watches")))
    assert row["member"] == '\'=cmd|"calc"'
    for table in ("watches", "labels"):
        cli("export", table, "--out", tmp_path / f"{table}.csv")
    (home / "modbot.db").unlink()
    cli("watch", tmp_path / "watches.csv")
    cli("label", tmp_path / "labels.csv")
    assert cli.rows("watch")[0]["member"] == '=cmd|"calc"'
    assert cli.rows("export", "labels")[0]["verdict"] == "Human"


def test_train_roll_back_and_promote(cli, tmp_path):
    make = MatchSimulator(2)
    file = write_records(tmp_path / "m.jsonl", [make.ordinary(n) for n in range(1, 400)])

    def density():
        return cli.rows("scan", file)[0]["log10_density"]

    bundled = density()
    cli("scan", file, "--save")
    assert density() == bundled
    assert "version 1" in cli("train", "matches")
    trained = density()
    cli("models", "matches", "--roll-back")
    assert density() == bundled != trained
    assert cli.rows("status")[0]["baselines"][0]["matches"] == 399
    cli("models", "matches", "--promote", "1")
    assert density() == trained


def test_a_damaged_model_is_named_and_can_be_rolled_back(cli, home, tmp_path):
    make = AccountSimulator(1)
    labelled = [
        kind("x", f"a{kind.__name__}{n}") for n in range(15) for kind in (make.bot, make.human)
    ]
    file = write_records(tmp_path / "accounts.jsonl", labelled)
    cli("train", "accounts", file)
    (damaged,) = (home / "models/x/1").glob("*.npz")
    damaged.write_bytes(damaged.read_bytes()[:500])
    assert re.search("models/x/1 is damaged.*--roll-back", cli("scan", file, status=1))
    cli("models", "x", "--roll-back")
    assert len(cli.rows("scan", file)) == 30


def test_a_backup_restores_cases_and_trained_models(cli, stocked, home, tmp_path):
    make = MatchSimulator(2)
    cli(
        "train",
        "matches",
        write_records(tmp_path / "m.jsonl", [make.ordinary(n) for n in range(300)]),
    )
    cli("backup", tmp_path / "copy.db")
    assert (tmp_path / "copy.db").stat().st_mode & 0o077 == 0
    assert "exists" in cli("backup", tmp_path / "copy.db", status=1)
    shutil.rmtree(home / "models")
    (home / "modbot.db").write_bytes(b"damaged" * 999)
    assert "could not be copied" in cli("restore", tmp_path / "m.jsonl", status=1)
    assert "replaced-" in cli("restore", tmp_path / "copy.db")
    assert open_subjects(cli) == ["dota:7", "ring:1"]
    assert cli.rows("models", "matches")[0]["version"] == "1"


def test_doctor_and_check(cli, home, monkeypatch):
    match = MatchSimulator(1).abuse("feeder", 5_000_000_000, [7])
    with SteamServer([match]) as steam, OpenDotaServer([match]) as opendota:
        write_config(home, "[dota]\nsteam_seconds = 0", steam=steam.url, opendota=opendota.url)
        monkeypatch.setenv("MODBOT_STEAM_KEY", "a-wrong-key")
        report = cli("doctor", status=1)
        assert "FAIL  Steam: Steam refused the key" in report
        assert "a-wrong-key" not in report
        monkeypatch.setenv("MODBOT_STEAM_KEY", KEY)
        assert "FAIL" not in cli("doctor")
        assert "Feeding" in cli("check", "https://www.dotabuff.com/matches/5000000000")
        steam.vanity["someone"] = 7
        assert cli.rows("check", "steamcommunity.com/id/someone")[0]["subject"] == "dota:7"


def run_python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)


def test_the_demo_ignores_secrets_and_opens_no_connection(home, monkeypatch):
    monkeypatch.setenv("MODBOT_DISCORD_WEBHOOK", "http://127.0.0.1:9/hook")
    shown = run_python(
        "import os, sys; from modbot.cli.app import main; sys.argv[1:] = ['demo']\n"
        "sys.addaudithook(lambda event, _: event == 'socket.connect' and os._exit(9)); main()"
    ).stdout
    assert all(part in shown for part in ("Simulated", "ring:1", "Feeding", "x:sim_", "reddit:"))
    assert not home.exists()


@pytest.mark.parametrize("command", ["--help", "status"])
def test_quick_commands_load_no_heavy_library(command):
    loaded = run_python(
        f"import atexit, sys; from modbot.cli.app import main; sys.argv[1:] = ['{command}']\n"
        "atexit.register(lambda: print(*sys.modules)); main()"
    ).stdout.split()
    assert not {"numpy", "sklearn", "aiohttp", "discord", "textual", "rich"} & set(loaded)


def test_a_restore_does_not_bring_back_the_forgotten(cli, stocked, tmp_path):
    cli("backup", tmp_path / "copy.db")
    cli("forget", "dota:7")
    assert "Forgot 1 account again" in cli("restore", tmp_path / "copy.db")
    assert open_subjects(cli) == ["ring:1"]
    assert "forgotten" in cli("watch", "dota:7", status=1)


def test_an_export_overwrites_only_exports(cli, stocked, home):
    assert "exists" in cli("export", "--out", home / "modbot.db", status=1)
    assert len(open_subjects(cli)) == 2
    (sheet := home / "sign-ups.csv").write_text("Name,Dotabuff\nSam,7\n")
    assert "exists" in cli("export", "--out", sheet, status=1) and "Sam" in sheet.read_text()
    for name in ("cases.csv", "cases.jsonl"):
        cli("export", "--out", home / name), cli("export", "--out", home / name)
        assert "no export of labels" in cli("export", "labels", "--out", home / name, status=1)


def test_a_model_that_learnt_nothing_is_not_put_to_use(cli, tmp_path):
    make = AccountSimulator(1)
    coin = [replace(make.human("x", f"a{n}", 0), label=("bot", "human")[n % 2]) for n in range(200)]
    assert "near chance" in cli("train", "accounts", write_records(tmp_path / "a.jsonl", coin))
    assert cli.rows("models", "x")[0]["version"] == "bundled"


def test_the_watch_list_shows_an_account_that_cannot_be_read(cli, tmp_path):
    cli("watch", "x:typo")
    missing = write_records(tmp_path / "a.jsonl", [Account("x", "@typo", unavailable="not found")])
    cli("scan", "--save", missing)
    assert "not found" in cli("watch")
