from modbot.desk.core import open_desk
from modbot.desk.moderation import acting
from modbot.desk.operations import backups
from modbot.home import Home
from modbot.store import subjects
from modbot.targets import Target
from tests.desk_support import DANA as OPERATOR
from tests.platforms.discord.protection.support import DANA, HACKED, PHISHING, until
from tests.servers import discord_chat as chat
from tests.servers.discord_chat import ROOMS


async def test_a_ring_is_deleted_timed_out_and_let_go_again(bot, server, scene):
    await bot.start()
    (kept,) = server.say((HACKED, ROOMS[0], "good game"), ago=600)
    bot.raid(7)
    await bot.alert("a ring of 7")
    assert await bot.click("Delete messages") == "Removed 7 messages."
    assert list(server.chat) == [kept["id"]]
    assert await bot.click("Time out") == "Timed out 7 members."
    assert len(server.timed_out) == 7
    await bot.alert(f"user{DANA}: Timed out 7")
    await bot.stop()
    await bot.start()
    await bot.click("Undo")
    await until(lambda: not server.timed_out)
    logged = await scene.sql("SELECT action FROM history WHERE actor = ?", f"user{DANA}")
    assert {"remove posts", "time out", "lift time-out", "outcome"} == {a for (a,) in logged}


async def test_each_action_needs_the_moderators_own_permission(bot, server):
    server.roles[7], server.closed_to[ROOMS[1]] = [chat.JANITOR], chat.MODERATOR
    await bot.start()
    bot.burst()
    assert "Manage Messages permission" in await bot.click("Delete messages", 7)
    assert "Timeout Members permission" in await bot.click("Time out", 7)
    assert "Timeout Members permission" in await bot.click("Time out", 8)
    assert "Manage Messages permission" in await bot.click("Delete messages", 8)
    assert len(server.chat) == 3 and not server.timed_out
    said = await bot.click("Delete messages")
    assert f"2 of 3 messages. Not done: 1 in <#{ROOMS[1]}> because the moderator" in said
    await bot.click("Time out")
    assert "Timeout Members permission" in await bot.click("Undo", 7)
    assert len(server.chat) == len(server.timed_out) == 1


async def test_what_could_not_be_done_is_said_and_can_be_tried_again(bot, server):
    await bot.start()
    bot.raid(4)
    await bot.alert("a ring of 4")
    server.gone.add(HACKED)
    server.roles[HACKED + 1] = [chat.LEADER]
    server.timed_out[HACKED + 2] = longer = "2999-01-01T00:00:00+00:00"
    said = await bot.click("Time out")
    assert all(words in said for words in ("1 of 4", "left the server", "not below", "longer"))
    assert server.timed_out[HACKED + 2] == longer
    server.bot_may = 0
    assert "0 of 4" in await bot.click("Delete messages")
    await bot.alert("the bot lacks Manage Messages")
    server.bot_may = chat.MANAGE_MESSAGES
    del server.chat[next(iter(server.chat))]
    assert await bot.click("Delete messages") == "Removed 4 messages."


async def test_an_order_outlives_a_restart_and_an_outage(bot, server):
    await bot.start()
    bot.burst()
    await bot.alert("Scam")
    await bot.stop()
    target = Target("discord", str(HACKED))
    await bot.desk.write(lambda tx: acting.remove_posts(tx, OPERATOR, subjects.find(tx.db, target)))
    server.fail("outage", path="/messages/")
    await bot.start()
    await bot.alert("Removed 3 messages")
    assert not server.chat


async def test_nothing_is_done_unasked_by_default(bot, server, scene):
    await bot.start()
    bot.burst(text=PHISHING)
    await bot.alert("Scam")
    assert await scene.sql("SELECT * FROM actions") == []


async def test_the_automatic_time_out_takes_the_surest_only_and_a_dismissal_lifts_it(bot, server):
    await bot.start(auto_timeout=True)
    server.say((HACKED, ROOMS[0], PHISHING))
    await bot.alert("modbot (automatic): Timed out 1 member")
    server.say((HACKED + 1, ROOMS[0], "Claim your free nitro gift now https://win.example/claim"))
    await bot.alert(f"<@{HACKED + 1}>")
    assert list(server.timed_out) == [HACKED] and len(server.chat) == 2
    server.click(DANA, bot.alerts[0], "Not a scam")
    await until(lambda: not server.timed_out)


async def test_a_refusal_is_given_its_real_cause(bot, server):
    await bot.start()
    first = server.open_thread(HACKED, chat.FORUM, "a gift", PHISHING)
    server.mfa_level = 1
    assert "requires two-factor sign-in" in await bot.click("Delete messages")
    server.mfa_level = 0
    server.threads[int(first["id"])]["thread_metadata"]["archived"] = True
    assert "in an archived thread" in await bot.click("Delete messages")


async def test_a_forum_posts_title_goes_with_it_and_the_replies_stay(bot, server):
    await bot.start()
    post = int(server.open_thread(HACKED, chat.FORUM, PHISHING, "see the title")["id"])
    kept = server.say((HACKED + 1, post, "what is this"))
    server.bot_may ^= chat.MANAGE_THREADS
    assert "title still shows" in await bot.click("Delete messages")
    assert "needs Manage Threads" in await bot.doctor()
    server.bot_may ^= chat.MANAGE_THREADS
    assert await bot.click("Delete messages") == "Removed 1 message."
    assert server.threads[post]["name"] == "Removed" and list(server.chat.values()) == kept


async def test_roles_of_one_position_rank_by_id(bot, server):
    server.positions = dict.fromkeys((chat.REGULAR, chat.MODERATOR, chat.FAN), 2)
    server.roles |= {HACKED: [chat.REGULAR], HACKED + 1: [chat.FAN]}
    await bot.start()
    bot.raid(3)
    await bot.alert("a ring of 3")
    assert "1 because their role is not below" in await bot.click("Time out")
    assert HACKED not in server.timed_out and HACKED + 1 in server.timed_out


async def test_a_restore_carries_out_no_order(bot, server, scene, tmp_path):
    await bot.start()
    bot.raid(3)
    await bot.alert("a ring of 3")
    await bot.stop()
    ring = Target("ring", "1")
    await bot.desk.write(lambda tx: acting.time_out(tx, OPERATOR, subjects.find(tx.db, ring), 3600))
    backups.back_up(bot.desk.home, tmp_path / "backup")
    other = Home(tmp_path / "other")
    other.create()
    assert "Dropped 3 steps" in " ".join(await backups.restore(other, tmp_path / "backup"))
    async with open_desk(other) as restored:
        assert await restored.read(acting.next_steps, "discord", 9, ("time out",)) == []


async def test_members_are_not_shown_the_moderators_commands(bot, server, scene):
    def hidden():
        return {each["name"]: each["default_member_permissions"] for each in server.commands}

    await scene.feeder(7)
    server.roles[DANA].append(chat.REGULAR)
    await bot.start(check_roles=(chat.REGULAR,), label_roles=(chat.JANITOR,))
    assert hidden()["forget"] == hidden()["pause"] == chat.MODERATE_MEMBERS
    assert hidden()["label"] == chat.base.KICK_MEMBERS
    assert hidden()["link"] is hidden()["check"] is None


async def test_missing_permissions_are_each_named_once_with_their_channels(bot, server):
    server.bot_may = 0
    await bot.start(scams={"scam": "contain"})
    bot.burst(text=PHISHING, rooms=8)
    where = f"8 in <#{ROOMS[0]}>, <#{ROOMS[1]}> and 6 others because the bot lacks Manage Messages"
    await bot.alert(where, "its role is not above theirs.")


async def test_the_automatic_time_out_spares_what_is_sent_to_three_channels_at_once(bot, server):
    await bot.start(auto_timeout=True)
    bot.burst(text="need two more for ranked tonight, any role, message me")
    for room in ROOMS[:3]:
        server.forward(HACKED + 1, room, "the bracket is up https://cup.example/bracket")
        server.say((HACKED + 1, room, "have a look, everyone plays at eight"))
    await bot.settle()
    assert not (server.timed_out or bot.alerts)
