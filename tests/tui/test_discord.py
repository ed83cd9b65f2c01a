"""The console and the bot as two desks on one file, with a simulated Discord."""

from modbot.desk.core import open_desk
from modbot.desk.intake.messages import report_missed
from modbot.detectors.messages.record import ChatMessage
from modbot.units import DAY
from tests.desk_support import DANA
from tests.platforms.discord.conftest import guild  # noqa: F401
from tests.platforms.discord.support import read
from tests.tui.support import console


async def test_labels_travel_both_ways_and_stop_further_alerts(desk, scene, clock, guild):  # noqa: F811
    await scene.sight("first_bot")
    first = await guild.deliver()
    clock.now += 1
    await scene.sight("second_bot")
    second = await guild.deliver()
    async with open_desk(desk.home, desk.config, clock=clock) as own, console(own) as op:
        await op.is_on("x:second_bot")
        await op.press("d")
        edited = await guild.deliver()
        assert (edited.id, "Human, by olga" in read(edited)) == (second.id, True)

        await op.is_on("x:first_bot")
        await guild.dana.click(first, label="Helpful bot")
        await op.sees("Helpful bot, by dana", "dana (discord)")

    clock.now += 2 * DAY
    for handle in ("first_bot", "second_bot"):
        await scene.sight(handle)
    assert (await guild.deliver()).id == second.id
    assert await scene.subjects() == []


async def test_the_console_shows_what_a_flagged_message_said(desk):
    said = ChatMessage("discord", "1", "[/] hello www.quiet.example", author="7", channel="2")
    await desk.write(report_missed, DANA, said)
    async with console(desk) as op:
        await op.sees("What was said", "[/] hello www[.]quiet[.]example")
