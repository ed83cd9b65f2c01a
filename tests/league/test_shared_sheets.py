import time

import pytest

from modbot.desk.league import sheets
from modbot.errors import ModbotError
from modbot.files.grid import read_grid
from modbot.simulation.histories import HistorySimulator
from modbot.units import DAY
from tests.cli_support import write_config
from tests.platforms.discord.conftest import guild as guild
from tests.platforms.discord.support import said
from tests.servers.google_sheets import GoogleSheetsServer
from tests.servers.opendota import OpenDotaServer

ADDRESS = "https://docs.google.com/spreadsheets/d/1Ab-c_D/edit?usp=sharing#gid=77"
ROWS = [["Discord", "Dotabuff", "MMR"], ["ann", "dotabuff.com/players/1", "2700"]]


@pytest.fixture
def google(desk):
    with GoogleSheetsServer() as server:
        server.tabs["1Ab-c_D", "77"] = [*ROWS]
        desk.config = desk.config.changed("endpoints", google_sheets=server.url)
        yield server


async def vet(league):
    sheet = await sheets.shared_sheet(league.desk, ADDRESS, [])
    league.server.requests.clear()
    await league.vet(*sheet.entries, origin=sheet.origin)
    return {request.path.split("/")[3] for request in league.server.requests}


async def test_only_new_and_changed_rows_are_looked_up_for_a_week(league, google, clock):
    rows = google.tabs["1Ab-c_D", "77"]
    league.add(1), league.add(2), league.add(3)
    rows.append(["bo", "dotabuff.com/players/2", "2700"])
    assert await vet(league) == {"1", "2"}
    clock.now += 3 * DAY
    rows[2] = ["bo", "dotabuff.com/players/2", "2800"]
    rows.insert(1, ["cy", "dotabuff.com/players/3", "2700"])
    assert await vet(league) == {"2", "3"}
    assert [bool(row.remarks) for row in league.last.rows] == [False, True, False]
    assert league.last.rows[1].remarks[0].startswith("As looked up on")
    clock.now += 5 * DAY
    assert await vet(league) == {"1"}


@pytest.mark.parametrize("refusal", [401, 403, 200, "/ServiceLogin?continue=x", "//localhost:9/"])
async def test_a_private_sheet_says_how_to_share_it(desk, google, refusal):
    google.private["1Ab-c_D"] = refusal
    with pytest.raises(ModbotError, match="Anyone with the link"):
        await sheets.shared_sheet(desk, ADDRESS, [])
    assert len(google.requests) == 1


async def test_a_wrong_address_and_an_outage_are_named(desk, google):
    with pytest.raises(ModbotError, match="no such sheet or tab"):
        await sheets.shared_sheet(desk, ADDRESS.replace("77", "78"), [])
    google.fail("outage")
    with pytest.raises(ModbotError, match="HTTP 503"):
        await sheets.shared_sheet(desk, ADDRESS, [])


async def test_through_discord(guild, league, google):
    league.add(1)
    result = await guild.run("vet", players=ADDRESS, season="S1", columns="mmr=none; name=A")
    assert "1 pass" in said(result) and "MMR: none" in said(result)
    assert result.response.message.attachments[0].filename == "vetted.xlsx"
    result = await guild.run("roster", season="s1", export=True)
    assert result.response.message.attachments[0].filename == "roster.xlsx"


def test_from_the_address_to_a_sheet_that_captains_draft_from(cli, home, tmp_path):
    sim, out = HistorySimulator(), tmp_path / "draft.xlsx"
    with GoogleSheetsServer() as google, OpenDotaServer() as dota:
        write_config(home, opendota=dota.url, google_sheets=google.url)
        dota.add_player(1, sim.history((sim.person(), 40), until=time.time()), 43)
        dota.add_player(2, private=True)
        google.tabs["1Ab-c_D", "77"] = [*ROWS, ["bo", "dotabuff.com/players/2", "9000"]]
        ann, bo = cli.rows("vet", ADDRESS, "--out", tmp_path / "vetted.csv", "--season", "S1")
        cli("vet", "dota:3")
    assert (ann["mmr_estimate"], bo["mmr_estimate"]) == (2700, None)
    cli("roster", "--season", "s1", "--out", out)
    for path in (tmp_path / "vetted.csv", out):
        header, *rows = read_grid(path)
        ann, bo = (dict(zip(header, row, strict=True)) for row in rows)
        assert (ann["MMR estimate"], ann["Estimate minus declared"]) == ("2700", "0")
        assert (ann["Medal seen"], ann["Games in 90 days"]) == ("Archon 3", "40")
        assert bo["MMR estimate"] == bo["Estimate rests on"] == bo["Main heroes"] == ""
    assert 'Seasons: "S1"' in cli("roster", "--season", "S2", status=1)
