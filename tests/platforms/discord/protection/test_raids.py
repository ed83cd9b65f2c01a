"""Raids are judged by who posts and how fast."""

import pytest

from modbot.desk.intake.messages import new_detector
from modbot.desk.moderation import acting
from modbot.detectors.messages.record import ChatMessage
from modbot.store import settings, subjects
from modbot.store.scams.incidents import READ_UNTIL
from modbot.targets import Target
from tests.desk_support import DANA as OPERATOR
from tests.platforms.discord.protection.support import HACKED, PHISHING, until
from tests.servers.discord_chat import ROOMS

CONTAIN = {"scam": "contain", "raid": "contain"}
GREETINGS = ("hi all", "hello", "where do I sign up?", "yo", "came from the stream", "hi", "!rank")


async def test_a_raid_is_contained_and_the_regulars_among_it_are_not(bot, server):
    await bot.start(scams=CONTAIN)
    kept, raiders = [], []
    for wave in range(5):
        raiders += bot.newcomers(30, "get raided")
        kept += server.say((HACKED + wave, ROOMS[0], "get raided"))
    await until(lambda: len(server.timed_out) == 150 and list(server.chat.values()) == kept)
    await bot.alert("a ring of 150")
    await bot.click("Ids as a file")
    (files,) = [each["files"] for each in server.answers.values() if "files" in each]
    assert sorted(map(int, files["ids.txt"].split())) == sorted(server.timed_out) == sorted(raiders)
    assert len(server.posted_at) == 1


async def test_a_stolen_account_does_not_wait_behind_a_raid(bot, server):
    await bot.start()
    server.say((HACKED, ROOMS[5], PHISHING))
    bot.newcomers(30, "get raided")
    await bot.alert("a ring of 30")
    await bot.stop()

    def first_in_line(tx):
        for target in (Target("discord", str(HACKED)), Target("ring", "1")):
            acting.time_out(tx, OPERATOR, subjects.find(tx.db, target), 3600)
        return [key for _, key, _ in acting.next_steps(tx, "discord", 1)]

    assert await bot.desk.write(first_in_line) == [str(HACKED)]


@pytest.mark.parametrize("apart", [0.7, 3])
async def test_honest_newcomers_after_an_announcement_are_left_alone(bot, server, scene, apart):
    await bot.start(scams=CONTAIN)
    for number in range(60):
        text = (*GREETINGS, f"EU, {number}00 mmr")[number % 8]
        # One in five made an account to join.
        bot.newcomers(1, text, apart * (60 - number), 3e7 if number % 5 else 600)
    await bot.settle()
    assert await scene.cases() == [] and len(server.chat) == 60


async def test_a_raid_while_the_bot_was_down_is_one_alert_amid_later_talk(bot, server):
    await bot.start()
    await bot.settle()
    await bot.stop()
    await bot.desk.write(lambda tx: settings.put(tx.db, READ_UNTIL, tx.now - 3600))
    bot.newcomers(30, "get raided", ago=1800)
    server.latency = 0.01
    await bot.start()
    server.say(*((HACKED + number, ROOMS[0], "good morning") for number in range(20)))
    await bot.alert("a ring of 30")
    assert len(server.posted_at) == 1


async def test_a_regular_is_still_one_after_a_restart(bot, server):
    await bot.start()
    for minutes in range(30, 0, -1):
        server.say((HACKED, ROOMS[0], f"game {minutes} was close"), ago=60 * minutes)
    await bot.settle()
    await bot.stop()
    detector = await bot.desk.read(new_detector, "discord")
    assert detector.speakers.of(ChatMessage("discord", "1", "", author=str(HACKED))).messages == 30


async def test_one_newcomers_flood_of_mentions_alerts(bot):
    await bot.start()
    bot.newcomers(1, " ".join(f"<@{10**17 + 2000 + number}>" for number in range(20)))
    await bot.alert("Raid", "20 times")
