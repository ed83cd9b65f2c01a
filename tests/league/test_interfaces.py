import signal
import subprocess
import sys
import time
from importlib import import_module

import openpyxl
import pytest
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill
from simcord.backend.errors import SetupError

from modbot.desk.league import members, records
from modbot.files.grid import read_grid, write_grid
from modbot.simulation.histories import HistorySimulator
from tests.cli_support import write_config
from tests.desk_support import DANA
from tests.platforms.discord.conftest import guild as guild
from tests.platforms.discord.support import said
from tests.servers.opendota import OpenDotaServer
from tests.tui.support import console

SHEET = [
    ["Discord name", "Dotabuff", "Notes"],
    ["ann", "https://www.dotabuff.com/players/100000007", "=1+1"],
    ["@everyone", "later", "Mid, or\nofflane"],
]


@pytest.fixture
def served(home):
    sim = HistorySimulator()
    with OpenDotaServer() as server:
        server.add_player(100000007, sim.history((sim.expert(), 40), until=time.time()), 54)
        yield server


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_sheet_in_and_the_same_sheet_out(cli, home, served, tmp_path, suffix):
    write_config(home, opendota=served.url)
    sheet, out = tmp_path / f"in.{suffix}", tmp_path / f"out.{suffix}"
    write_grid(sheet, SHEET)
    first, second = cli.rows("vet", sheet, "--out", out, "--season", "S1")
    assert (first["accounts"], first["games"], first["result"]) == (
        ["dota:100000007"],
        40,
        "review",
    )
    assert (second["accounts"], second["findings"][0]["kind"]) == ([], "unreadable")
    header, ann, other = read_grid(out)
    assert other[2] == SHEET[2][2]
    assert header[3:6] == ["Result", "Reasons", "Links"] and "Possible smurf: Won" in ann[4]
    assert "barred with no end" in cli("bar", "100000007", "Sold the account")
    assert "Sold the account" in cli("vet", "100000007")
    assert cli.rows("roster")[0]["seasons"] == ["S1"]
    cli("unbar", "100000007"), cli("end-season", "S1")
    assert "Legend 4" in cli("check", "dota:100000007")


def test_mistakes_are_named_before_any_call(cli, home, served, tmp_path):
    write_config(home, opendota=served.url)
    assert "no file" in cli("vet", "missing.csv", status=1)
    assert "folder" in cli("vet", "100000007", "--out", tmp_path / "a" / "b.csv", status=1)
    write_config(home, '[league]\nmedal_cap = "5k"', opendota=served.url)
    assert "Divine 2" in cli("vet", "100000007", status=1)
    assert served.requests == []


async def test_discord(guild, league, tmp_path):
    # On a busy machine, the first import outlasts the simulated server's patience.
    import_module("matplotlib.figure")
    league.add(100000007, (league.sim.expert(), 40), name="@everyone")
    write_grid(tmp_path / "s.csv", SHEET)
    result = await guild.run("vet", sheet=("s.csv", (tmp_path / "s.csv").read_bytes()), season="S1")
    assert "1 review, 1 unknown" in said(result) and "@everyone" not in said(result)
    assert b"Possible smurf" in await result.response.message.attachments[0].read()

    result = await guild.run("check", target="dota:100000007")
    assert "**Medal** Archon 3" in said(result) and "stratz.com/players/100000007" in said(result)
    assert (await result.response.message.attachments[0].read()).startswith(b"\x89PNG")

    await guild.ask("bar", accounts="dota:100000007", reason="A private matter")
    assert "A private matter" not in await guild.ask("check", target="dota:100000007", public=True)
    assert "Barred" in await guild.ask("roster")
    assert "no longer barred" in await guild.ask("unbar", accounts="dota:100000007")
    assert "has ended" in await guild.ask("end-season", season="S1")


async def test_a_member_may_link_and_nothing_else(guild):
    linked = await guild.member.slash(guild.channel, "link", accounts="stratz.com/players/7")
    assert "linked to you" in said(linked) and linked.response.ephemeral
    assert "unlinked" in said(await guild.member.slash(guild.channel, "unlink", account="dota:7"))
    await guild.member.slash(guild.channel, "link", accounts="dota:7")
    await guild.ask("bar", accounts="dota:7", reason="Threats")
    kept = await guild.member.slash(guild.channel, "unlink", account="dota:7")
    assert "Ask a moderator" in said(kept)
    with pytest.raises(SetupError, match="not visible"):
        await guild.member.slash(guild.channel, "vet", players="7")


async def test_the_roster_screen(league):
    league.add(7, (league.person(), 300), (league.person(), 110), name="[/bold]")
    league.add(8)
    await league.vet(7, 8)
    await league.desk.write(members.start_season, DANA, "S1", league.last.rows)
    async with console(league.desk) as operator:
        await operator.press("6")
        await operator.sees("review  p2", "[/bold]", "▲ May have changed hands")
        await operator.press("down")
        await operator.is_on("dota:8")
        await operator.press("b")
        await operator.type("No-show")
        await operator.type("90 days")
        await operator.sees("fail    p3", "No-show")
        await operator.is_on("dota:8")


def test_only_an_earlier_result_is_overwritten(cli, home, served, tmp_path):
    write_config(home, opendota=served.url)
    sheet, other, out = (tmp_path / name for name in ("in.xlsx", "budget.csv", "out.xlsx"))
    write_grid(sheet, SHEET), write_grid(other, [["Fees", "Result"], ["5", "pass"]])
    assert "itself" in cli("vet", sheet, "--out", sheet, status=1)
    assert "exists" in cli("vet", sheet, "--out", other, status=1)
    assert ".xlsx" in cli("vet", sheet, "--out", tmp_path / "a.xls", status=1)
    assert served.requests == []
    for _ in range(2):
        cli("vet", sheet, "--out", out)
    assert not list(tmp_path.glob("*earlier*")) and read_grid(out)[0][3:6] == [
        "Result",
        "Reasons",
        "Links",
    ]


@pytest.mark.parametrize(
    ("place", "what", "value"),
    [
        ("A2", "value", "@everyone"),
        ("E2", "value", "Asked him: it is fine"),
        ("D2", "comment", Comment("Ask", "dana")),
        ("A3", "fill", PatternFill("solid", "FF0000")),
    ],
)
def test_a_copy_that_was_edited_in_any_way_is_kept(cli, home, served, tmp_path, place, what, value):
    write_config(home, opendota=served.url)
    sheet, out = tmp_path / "in.xlsx", tmp_path / "out.xlsx"
    write_grid(sheet, SHEET)
    cli("vet", sheet, "--out", out)
    book = openpyxl.load_workbook(out)
    setattr(book.active[place], what, value)
    book.save(out)
    edited = out.read_bytes()
    cli("vet", sheet, "--out", out)
    assert (tmp_path / "out-earlier-1.xlsx").read_bytes() == edited


def test_a_teams_row_says_whom_each_reason_concerns(cli, home, served, tmp_path):
    write_config(home, opendota=served.url)
    titles = [f"Player {n} {what}" for n in (1, 2) for what in ("name", "Dotabuff")]
    write_grid(tmp_path / "in.csv", [titles, ["bo", "100000008", *SHEET[1][:2]]])
    cli("vet", tmp_path / "in.csv", "--out", tmp_path / "out.csv")
    result, reasons, _ = read_grid(tmp_path / "out.csv")[1][4:7]
    assert result == "review" and "ann dota:100000007 (review): Possible smurf" in reasons


@pytest.fixture
def ctrl_c_works():
    """A shell's background job starts with the signal ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("ctrl_c_works")
def test_an_interruption_writes_what_is_known(cli, home, served, tmp_path, monkeypatch):
    write_config(home, opendota=served.url)
    cli("vet", "100000007")
    monkeypatch.setattr(records, "save", lambda *_, **__: signal.raise_signal(signal.SIGINT))
    said = cli("vet", "100000007", "100000008", "--out", tmp_path / "out.csv", status=130)
    assert "Vet again to go on" in said
    assert [row[1] for row in read_grid(tmp_path / "out.csv")[1:]] == ["review", "unknown"]


def test_a_database_that_a_second_interruption_left_open_does_not_hold_up_the_exit():
    script = (
        "import asyncio\n"
        "from modbot.store.database import Database\n"
        "left_open = Database(None)\n"
        "asyncio.run(left_open.read(lambda db: None))"
    )
    # The limit only keeps a broken test from hanging.
    assert subprocess.run([sys.executable, "-c", script], timeout=120, check=False).returncode == 0


async def test_a_late_answer_reaches_the_moderators_channel_past_closed_dms(guild, league):
    league.add(7)
    guild.env.inject_error("PATCH", "/webhooks/*", status=401, code=50027, times=None)
    guild.env.inject_error("POST", "/users/@me/channels", status=403, code=50007)
    await guild.run("vet", players="dota:7")
    assert "1 pass" in guild.alert.content and guild.alert.attachments[0].filename == "vetted.csv"
