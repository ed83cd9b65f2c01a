import pytest

from modbot.desk.league import bars
from modbot.desk.operations import status
from modbot.platforms import registry
from modbot.targets import Target
from tests.cli_support import NOWHERE
from tests.desk_support import DANA
from tests.tui.support import console


@pytest.fixture
def config():
    return registry.default_config(NOWHERE)


async def test_a_server_alone_sees_its_cases_and_its_health(desk):
    desk.config = desk.config.changed("discord", protect=True)
    async with console(desk) as op:
        await op.press("2", "3", "4", "6")
        await op.sees("1 Suspects  5 Health ", "Open cases")
        await op.press("?")
        await op.sees("Health: sources")
        assert "cutoff" not in op.text and "Roster" not in op.text
    shown = str(status.status_lines(await desk.read(status.status)))
    assert "scam_points" in shown
    assert not [word for word in ("cutoff", "bots_cost", "Baseline", "watched") if word in shown]


@pytest.mark.parametrize(
    ("table", "keys"),
    [("dota", {"enabled": True}), ("dota", {"steam_key": "k"}), ("league", {"min_games": 5})],
)
async def test_any_word_about_dota_makes_it_a_job(desk, table, keys):
    desk.config = desk.config.changed("discord", protect=True).changed(table, **keys)
    assert await desk.read(lambda tx: tx.sources) == ["dota", "discord"]


async def test_a_league_opens_on_its_roster_until_a_case_waits(desk, scene):
    async with console(desk) as op:
        await op.sees("2 Tune")
        assert "Roster" not in op.text
    await desk.write(bars.bar, DANA, Target("dota", "5"), "smurfing")
    async with console(desk) as op:
        assert op.app.current_mode == "roster"
    await scene.feeder(7)
    async with console(desk) as op:
        await op.sees("Open cases", "6 Roster")
