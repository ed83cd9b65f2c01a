"""All that a reader sees is read, and nothing is judged twice or left out in silence."""

import time
from datetime import UTC, datetime, timedelta
from unittest.mock import AsyncMock

import pytest

from modbot.desk.operations import gaps
from modbot.platforms.discord.protection import reading
from modbot.store import settings
from modbot.store.scams.incidents import READ_UNTIL
from tests.platforms.discord.protection.support import DANA, HACKED, PHISHING, until
from tests.servers import discord as base
from tests.servers.discord_chat import CATEGORY, FORUM, ROOMS

BAD = "https://blocked.example/x"
LISTS = {"blocked_domains": ("blocked.example",), "blocked_phrases": ("cheap arcanas",)}


def by_app(member, owners):
    command = {"id": "1", "type": 2, "user": base._user(member)}
    return {
        **{"author": base._user(5) | {"bot": True}, "webhook_id": "5", "type": 20},
        "interaction_metadata": command | {"authorizing_integration_owners": owners},
    }


def poll(question, answer):
    answers = [{"answer_id": 1, "poll_media": {"text": answer}}]
    expiry = (datetime.now(UTC) + timedelta(hours=1)).isoformat()
    return {"question": {"text": question}, "answers": answers, "expiry": expiry}


async def test_every_part_that_the_sender_wrote_is_read(bot, server, scene):
    await bot.start(scams=LISTS)
    room, caught = ROOMS[0], range(HACKED, HACKED + 9)
    preview = {"type": "rich", "url": "https://twitter.com/a/status/1", "description": BAD}
    server.say((7, room, "https://x.com/a/status/1"), embeds=[preview])
    server.say((5, room, BAD), **by_app(8, {"0": str(base.SERVER), "1": "8"}))
    server.say((5, room, BAD), **by_app(DANA, {"1": str(DANA)}))
    server.forward(caught[0], room, BAD)
    server.forward(caught[1], room, embeds=[{"type": "rich", "title": "Look", "url": BAD}])
    server.say((caught[2], room, ""), embeds=[{"fields": [{"name": "a", "value": BAD}]}])
    server.say((caught[3], room, ""), poll=poll("Which one?", BAD))
    server.open_thread(caught[4], FORUM, BAD, "see the title")
    server.say((5, room, BAD), **by_app(caught[5], {"1": str(caught[5])}))
    row = {"type": 1, "components": [{"type": 2, "style": 5, "label": "Go", "url": BAD}]}
    nested = [{"type": 17, "components": [row]}]
    server.say((5, room, ""), components=nested, **by_app(caught[6], {"1": str(caught[6])}))
    (thinking,) = server.say((5, room, ""), **by_app(caught[7], {"1": str(caught[7])}))
    server.update(thinking, content=BAD)
    server.forward(caught[8], room, attachments=[server.upload(b"PK", "cheap_arcanas.zip")])
    await bot.settle()
    members = await scene.sql("SELECT name FROM subjects WHERE prefix = 'discord'")
    assert {int(name) for (name,) in members} == set(caught)


async def test_a_pin_or_a_preview_is_no_edit(bot, server, scene):
    last_year = (datetime.now(UTC) - timedelta(days=365)).isoformat()
    said = [(HACKED, room, PHISHING) for room in ROOMS[:3]]
    old = server.say(*said, ago=400 * 86400, edited_timestamp=last_year)
    await bot.start()
    for message in old:
        server.update(message, pinned=True)
    await bot.settle()
    assert await scene.subjects() == []
    server.edit(old[0], PHISHING)
    await bot.alert("1 flagged message")


@pytest.mark.parametrize("trap", [FORUM, ROOMS[0]])
async def test_a_thread_under_a_trap_is_a_trap(bot, server, trap):
    await bot.start(trap_channels=(trap,))
    server.open_thread(HACKED, trap, "hello", "anyone here")
    await bot.alert("trap channel")


async def test_doctor_names_a_trap_that_cannot_work_and_two_factor_sign_in(bot, server):
    assert "ok" in await bot.doctor(trap_channels=(FORUM,))
    assert "is a category" in await bot.doctor(trap_channels=(CATEGORY,))
    assert "is exempt" in await bot.doctor(trap_channels=(FORUM,), exempt_channels=(FORUM,))
    assert "is exempt" in await bot.doctor(trap_channels=(ROOMS[-1],), exempt_channels=(CATEGORY,))
    server.mfa_level = 1
    assert "two-factor sign-in" in await bot.doctor(trap_channels=())


async def test_a_check_reads_a_forward_and_claims_no_more_than_it_read(bot, server):
    await bot.start(exempt_channels=(ROOMS[0],))

    async def check(message):
        link = f"https://discord.com/channels/{base.SERVER}/{ROOMS[0]}/{message['id']}"
        picked = await bot.answer(server.pick(DANA, message, "Check for a scam"))
        assert picked == await bot.ask("check", target=link)
        return picked

    assert "looks like a scam" in await check(server.forward(HACKED, ROOMS[0], PHISHING))
    archive = server.upload(b"PK", "replays.zip")
    said = await check(server.forward(HACKED, ROOMS[0], attachments=[archive]))
    assert "Not opened: 1 file" in said and "Not flagged" not in said


async def test_what_was_said_while_the_bot_was_down_is_read_back(bot, server, scene):
    await bot.start(scams={"scam": "contain"})
    server.say((HACKED, ROOMS[0], "look at this https://clips.example/a"))
    await bot.settle()
    await bot.stop()
    server.say(*((HACKED, room, "look at this https://clips.example/a") for room in ROOMS[1:3]))
    kept = server.say((DANA, ROOMS[0], PHISHING))
    server.open_thread(HACKED + 1, FORUM, "a gift", PHISHING)
    server.say((HACKED + 1, ROOMS[3], PHISHING))
    await bot.start()
    await until(lambda: list(server.chat.values()) == kept)
    await bot.settle()
    await bot.stop()
    await bot.start()
    await bot.settle()
    assert len(server.posted_at) == 2 and await bot.desk.read(gaps.listed) == {}


async def test_a_dropped_connection_loses_nothing(bot, server, monkeypatch):
    # discord.py waits five seconds there.
    monkeypatch.setattr("discord.Client.before_identify_hook", AsyncMock())
    await bot.start()
    await bot.settle()
    server.invalidate_session()
    server.say((HACKED, ROOMS[0], PHISHING))
    await bot.alert(f"<@{HACKED}>")


async def test_what_lies_beyond_the_limits_is_not_covered(bot, server, scene, monkeypatch):
    monkeypatch.setattr(reading, "MOST_A_CHANNEL", 120)
    await bot.desk.write(lambda tx: settings.put(tx.db, READ_UNTIL, time.time() - 3 * 86400))
    server.say((7, ROOMS[0], PHISHING), ago=2 * 86400)
    server.say((8, ROOMS[1], PHISHING), *[(9, ROOMS[1], "gg")] * 120, ago=600)
    server.say((10, ROOMS[2], PHISHING), (HACKED, ROOMS[3], PHISHING), ago=600)
    server.say((11, ROOMS[4], "from before the gap"), ago=4 * 86400)
    server.no_history.add(ROOMS[2])
    await bot.start()
    await bot.alert(f"<@{HACKED}>")
    await bot.settle()
    assert "messages in 3 channels were not read" in await bot.ask("status")
    assert await scene.subjects() == [f"discord:{HACKED}"]
