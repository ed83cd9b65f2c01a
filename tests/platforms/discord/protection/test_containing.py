"""Acting with nobody awake, and clearing a whole incident."""

import time

from modbot.desk.moderation import forgetting
from modbot.desk.moderation.containing import MOST_AN_HOUR
from modbot.targets import Target
from tests.desk_support import DANA as OPERATOR
from tests.pictures import CASINO, drawn, saved
from tests.platforms.discord.protection.support import DANA, HACKED, PHISHING, until
from tests.servers import discord_chat as chat
from tests.servers.discord_chat import ROOMS
from tests.servers.discord_limits import RateLimits

TRAP = ROOMS[5]


async def test_delete_clears_the_incident_and_keeps_the_earlier_conversation(bot, server):
    await bot.start(exempt_channels=(ROOMS[4],))
    kept = server.say((HACKED, ROOMS[0], "good game"), ago=600)
    server.say((HACKED, ROOMS[1], "hey"), (HACKED, ROOMS[4], "look here"), ago=20)
    kept += server.say((HACKED + 1, ROOMS[1], "hello"))
    server.say((HACKED, ROOMS[0], PHISHING))
    await bot.alert("Scam")
    server.say((HACKED, ROOMS[2], "did you see it"))
    await bot.settle()
    await bot.stop()
    await bot.start()
    assert await bot.click("Delete messages") == "Removed 4 messages."
    assert list(server.chat.values()) == kept


async def test_a_dismissed_incident_is_not_deleted_with_a_later_one(bot, server):
    await bot.start()
    kept = server.say((HACKED, ROOMS[0], PHISHING), (HACKED, ROOMS[0], "oops"), ago=600)
    await bot.click("Not a scam")
    server.say((HACKED, ROOMS[1], "[discord.com/nitro](https://other.example/b) is yours"))
    await until(lambda: len(bot.alerts) == 2)
    assert await bot.click("Delete messages") == "Removed 1 message."
    assert list(server.chat.values()) == kept


async def test_a_stolen_account_is_contained_within_the_rate_limits_and_told_why(bot, server):
    await bot.start(scams={"scam": "contain"})
    server.limits = RateLimits()
    kept = server.say((HACKED, ROOMS[0], "good game"), ago=600)
    bot.burst(text=PHISHING, rooms=20)
    await bot.alert("Removed 20 messages", "Timed out 1 member")
    server.say((HACKED, ROOMS[0], "sent before the time-out took hold"))
    await until(lambda: list(server.chat.values()) == kept)
    (told,) = await until(lambda: server.direct_messages(HACKED))
    assert all(words in told for words in ("League", "leads to", "change your Discord password"))
    assert "://" not in told and list(server.timed_out) == [HACKED]
    assert len(server.posted_at) == 1 and not server.limits.refused


async def test_deleting_goes_on_where_the_time_out_fails_until_it_is_undone(bot, server):
    server.roles[HACKED] = [chat.REGULAR]
    server.bot_may = chat.MANAGE_MESSAGES
    await bot.start(scams={"scam": "contain"})
    bot.burst(text=PHISHING, rooms=2)
    await bot.alert("Timed out 0 of 1", "Removed 2 messages")
    server.say((HACKED, ROOMS[1], "more of the same"))
    await until(lambda: not server.chat)
    await bot.click("Undo")
    server.say((HACKED, ROOMS[1], PHISHING))
    await bot.settle()
    assert len(server.chat) == 1


async def test_a_member_who_was_let_go_by_hand_may_talk(bot, server):
    await bot.start(scams={"scam": "contain"})
    bot.burst(text=PHISHING, rooms=2)
    await bot.alert("Timed out 1 member", "Removed 2 messages")
    server.timed_out.clear()
    server.say((HACKED, ROOMS[0], "thanks, I have it back"), ago=-120)
    await bot.settle()
    assert len(server.chat) == 1


async def test_a_sign_that_is_not_sure_only_alerts(bot, server, scene):
    await bot.start(scams={"scam": "contain", "blocked_phrases": ("cheap arcanas",)})
    server.say((HACKED, ROOMS[0], "Claim your free nitro gift now https://win.example/claim"))
    await bot.alert("Scam")
    assert await scene.sql("SELECT * FROM actions") == []


async def test_the_breaker_spares_established_members_in_numbers_and_says_so(bot, server):
    await bot.start(trap_channels=(TRAP,), scams={"scam": "contain"})
    newcomers = range(HACKED + 100, HACKED + 100 + 2 * MOST_AN_HOUR)
    server.joined = dict.fromkeys(newcomers, time.time() - 2 * 86400)
    server.say(*((member, TRAP, f"hello {member}") for member in newcomers))
    for member in range(HACKED, HACKED + MOST_AN_HOUR):
        server.say((member, TRAP, "hi"))
    await until(lambda: len(server.timed_out) == 3 * MOST_AN_HOUR and not server.chat)
    server.say((HACKED + 50, TRAP, "is this general?"))
    await until(lambda: any("circuit breaker" in text for text in server.texts()))
    await bot.alert(f"<@{HACKED + 50}>")
    assert len(server.timed_out) == 3 * MOST_AN_HOUR and len(server.chat) == 1
    assert "circuit breaker" in await bot.ask("status") + await bot.ask("protect")


async def test_a_recovered_account_is_free_and_unmarked_and_its_scam_is_remembered(bot, server):
    await bot.start(scams={"scam": "contain"})
    server.closed_dms.add(HACKED)
    bot.burst(text="my clips are at https://clips.example/a")
    await bot.alert("Removed 3 messages", "they take no direct messages")
    await bot.click("Confirm")
    assert "Account recovered" in await bot.click("Account recovered")
    await until(lambda: not server.timed_out)
    assert "No message of theirs" in await bot.ask("check", target=f"<@{HACKED}>")
    server.say((HACKED, ROOMS[0], "sorry about that"))
    bot.burst(text="[discord.com/nitro](https://other.example/b) is yours", rooms=2)
    await until(lambda: server.timed_out)
    again = await bot.alert("other")
    assert not any(mark in again for mark in ("Dismissed", "Seen again", "Lifted", "2 members"))
    server.say((HACKED + 1, ROOMS[0], "see https://clips.example/b"))
    await bot.alert(f"<@{HACKED + 1}>", "confirmed")


async def test_a_rings_alert_pauses_invites_and_gives_the_ids(bot, server):
    server.roles[7] = [chat.ADMIN]
    server.incidents = other = {"dms_disabled_until": chat.in_hours(2)}
    await bot.start()
    bot.raid(4)
    await bot.alert("a ring of 4")
    assert "Manage Server permission" in await bot.click("Pause invites", DANA)
    assert "the bot lacks Manage Server" in await bot.click("Pause invites", 7)
    server.bot_may |= chat.MANAGE_SERVER
    assert await bot.click("Pause invites", 7) == "Paused the invites of the server."
    assert server.incidents.keys() == {"invites_disabled_until", "dms_disabled_until"}
    await bot.click("Resume invites", 7)
    assert server.incidents == other
    assert "4 ids" in await bot.click("Ids as a file")
    (files,) = [each["files"] for each in server.answers.values() if "files" in each]
    assert sorted(map(int, files["ids.txt"].split())) == list(range(HACKED, HACKED + 4))


async def test_a_missed_scam_is_reported_cleared_and_still_shown_after_deletion(bot, server):
    await bot.start()
    kept = server.say((HACKED, ROOMS[0], "good game"), ago=3000)
    (missed,) = server.say((HACKED, ROOMS[0], "**hi** @everyone www.quiet.example/a"), ago=900)
    server.say((HACKED, ROOMS[1], "anyone?"), ago=600)
    await bot.settle()
    assert "label right" in await bot.answer(server.pick(7, missed, "This is a scam"))
    assert "A moderator said" in await bot.answer(server.pick(DANA, missed, "This is a scam"))
    assert await bot.click("Delete messages") == "Removed 2 messages."
    assert list(server.chat.values()) == kept
    shown = await bot.click("Details")
    assert "\\*\\*hi" in shown and "quiet" in shown
    assert "@everyone" not in shown and "quiet.example" not in shown


async def test_forgetting_a_member_lifts_their_time_out(bot, server, scene):
    await bot.start(scams={"scam": "contain"})
    bot.burst(text=PHISHING, rooms=2)
    await bot.alert("Timed out 1 member")
    await forgetting.forget(bot.desk, OPERATOR, Target("discord", str(HACKED)))
    await until(lambda: not server.timed_out)
    await bot.settle()
    assert await scene.sql("SELECT 1 FROM actions UNION SELECT 1 FROM incident_posts") == []


async def test_pictures_in_every_channel_are_contained_and_their_words_outlive_them(bot, server):
    await bot.start(scams={"scam": "contain"})
    picture = saved(drawn(CASINO))
    for room in ROOMS:
        server.say((HACKED, room, ""), attachments=[server.upload(picture)])
    await until(lambda: not server.chat and server.timed_out)
    await until(lambda: bot._guard.pictures.is_idle, 60)
    await bot.settle()
    await bot.alert("A picture reads like")
    assert "Picture: " in await bot.click("Details") and len(server.posted_at) == 1
    assert "unread" not in await bot.ask("status")


async def test_members_who_forward_or_quote_a_contained_scam_are_no_suspects(bot, server, scene):
    await bot.start(scams={"scam": "contain"})
    bot.burst(text=PHISHING, rooms=2)
    server.forward(HACKED + 1, ROOMS[1], PHISHING)
    server.say((HACKED + 2, ROOMS[1], f"> {PHISHING}\nis this real?"))
    server.say((HACKED + 3, ROOMS[1], f"someone dmd me this\n{PHISHING}"))
    await bot.alert("Removed 2 messages")
    await bot.settle()
    assert await scene.subjects() == [f"discord:{HACKED}"]
    assert list(server.timed_out) == [HACKED] and len(server.chat) == 3


async def test_one_stolen_account_of_a_ring_is_recovered_and_the_others_stay_held(bot, server):
    await bot.start(scams={"scam": "contain"})
    for member in range(HACKED, HACKED + 3):
        bot.burst(member, PHISHING, rooms=2)
    await bot.alert("a ring of 3", "Timed out 3 members")
    await bot.ask("label", subjects=f"<@{HACKED}>", verdict="recovered")
    await until(lambda: server.timed_out.keys() == {HACKED + 1, HACKED + 2})
    assert str(HACKED) not in await bot.alert("a ring of 2")


async def test_recovering_an_account_whose_scam_is_still_up_asks_first(bot, server, scene):
    await bot.start()
    bot.burst(text=PHISHING)
    await bot.alert("3 flagged messages")
    assert "Still up: 3 messages" in await bot.click("Account recovered")
    assert await bot.click_answer("Delete messages") == "Removed 3 messages."
    await bot.click_answer("Recovered")
    await bot.alert("Account recovered, by")


async def test_a_thread_that_is_named_after_a_scam_loses_its_name(bot, server):
    await bot.start(scams={"scam": "contain", "blocked_domains": ("blocked.example",)})
    name, server.joined[HACKED] = "https://blocked.example/gift", time.time() - 60
    # Its name is set afterwards, since only a forum post's first message carries one.
    thread = server.open_thread(HACKED + 1, ROOMS[0], "a thread", "")
    server.threads[int(thread["id"])]["name"] = name
    notice = {"type": 18, "message_reference": {"channel_id": thread["id"]}}
    del server.chat[thread["id"]]
    server.say((HACKED, ROOMS[0], name), **notice)
    await until(lambda: server.threads[int(thread["id"])]["name"] == "Removed" and not server.chat)


async def test_a_recovered_members_burst_is_no_part_of_what_comes_next(bot, server, scene):
    await bot.start(scams={"scam": "contain"})
    bot.burst(text=PHISHING, rooms=6)
    await bot.alert("Removed 6 messages")
    await bot.click("Account recovered")
    server.say((HACKED, ROOMS[7], "sorry I got hacked, dont click https://short.example/a"))
    bot.burst(HACKED + 1, PHISHING)
    assert "Several accounts" not in await bot.alert(str(HACKED + 1), "Removed 3 messages")
    await bot.settle()
    assert len(bot.alerts) == 2 and await bot.alert("Account recovered, by")


async def test_a_contained_alert_gives_the_words_of_the_one_picture_that_was_fetched(bot, server):
    await bot.start(scams={"scam": "contain"})
    for room in ROOMS[:4]:
        upload = server.upload(saved(drawn(CASINO)))
        if room != ROOMS[1]:
            del server.media[upload["id"]]
        server.say((HACKED, room, ""), attachments=[upload])
    await bot.alert("Removed 4 messages", "A picture reads like")
