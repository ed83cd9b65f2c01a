from modbot.bot.doctor import examine
from modbot.desk.moderation import forgetting
from modbot.targets import Target
from tests.desk_support import DANA as OPERATOR
from tests.platforms.discord.protection.support import DANA, HACKED, PHISHING, until
from tests.servers import discord as base
from tests.servers import discord_chat as chat
from tests.servers.discord_chat import ROOMS


async def test_a_burst_is_one_alert_whatever_the_budget_and_talk_is_not_stored(bot, server, scene):
    await bot.start()
    server.say((HACKED + 1, ROOMS[0], "zebra crossing at https://quokka.example/marmalade"))
    bot.burst()
    text = await bot.alert(f"<@{HACKED}>", "3 channels")
    assert "clips.example" not in text and len(server.identified) == len(server.messages) == 1
    assert list(server.buttons(bot.alerts[0]))[:2] == ["Delete messages", "Time out"]
    assert await scene.sql("SELECT name FROM subjects") == [(str(HACKED),)]
    stored = b"".join(path.read_bytes() for path in bot.desk.home.path.glob("modbot.db*"))
    assert not any(word in stored for word in (b"zebra", b"quokka"))


async def test_an_edit_is_read_and_its_domain_cannot_be_clicked(bot, server):
    await bot.start()
    (message,) = server.say((HACKED, ROOMS[0], "hello"))
    server.edit(message, PHISHING)
    text = (await bot.alert("Scam")).replace("\\", "")
    assert "short[.]example" in text and "short.example" not in text


async def test_moderators_apps_and_chosen_roles_and_channels_are_exempt(bot, server, scene):
    server.roles[7] = [chat.REGULAR]
    await bot.start(
        exempt_roles=(chat.REGULAR,), exempt_channels=(ROOMS[1],), trap_channels=(ROOMS[2],)
    )
    server.say((DANA, ROOMS[2], PHISHING), (7, ROOMS[0], PHISHING), (8, ROOMS[1], PHISHING))
    server.say((9, ROOMS[0], PHISHING), webhook_id="5")
    server.say((10, ROOMS[0], PHISHING), guild_id="5")
    server.say((HACKED, ROOMS[2], "hello"))
    await bot.alert("trap channel")
    assert await scene.subjects() == [f"discord:{HACKED}"]


async def test_a_raid_grows_one_alert_while_commands_answer(bot, server, scene):
    await bot.start()
    bot.raid(1)
    await bot.alert(f"<@{HACKED}>")
    bot.raid(149, first=1)
    assert "running" in await bot.ask("status")
    await bot.alert("a ring of 150")
    assert len(server.posted_at) == len(await scene.cases()) == 1


async def test_a_confirmed_scammers_link_is_evidence_at_once_even_after_a_restart(bot, server):
    await bot.start()
    bot.burst(text="my clips are at https://clips.example/a")
    await bot.click("Confirm")
    await bot.stop()
    await bot.start()
    server.say((HACKED + 1, ROOMS[0], "see https://clips.example/b"))
    await bot.alert(f"<@{HACKED + 1}>", "confirmed scammer")


async def test_a_listed_domain_counts_without_a_restart(bot, server):
    await bot.start()
    assert "Blocked the domain" in await bot.ask(
        "scams", action="block", entry="https://Bad.example/x"
    )
    assert "bad" in await bot.ask("scams")
    await until(lambda: server.say((HACKED, ROOMS[0], "https://bad.example")) and bot.alerts)
    await bot.alert("moderators have blocked")


async def test_check_takes_a_member_or_a_message_and_opens_no_case(bot, server, scene):
    await bot.start(exempt_channels=(ROOMS[0],))
    (message,) = server.say((HACKED, ROOMS[0], PHISHING))
    link = f"https://discord.com/channels/{base.SERVER}/{ROOMS[0]}/{message['id']}"
    assert "looks like a scam" in await bot.ask("check", target=link)
    (warning,) = server.say((HACKED, ROOMS[0], "https://dlscord.example is a scam"))
    link = link.replace(message["id"], warning["id"])
    assert "reads as a warning" in await bot.ask("check", target=link)
    assert "No message of theirs" in await bot.ask("check", target=f"<@{HACKED}>")
    assert await scene.sql("SELECT * FROM subjects") == []


async def test_a_forgotten_member_leaves_no_trace_but_is_stopped_again(bot, server, scene):
    await bot.start()
    bot.burst()
    await bot.alert("Scam")
    await forgetting.forget(bot.desk, OPERATOR, Target("discord", str(HACKED)))
    await until(lambda: not server.messages)
    assert await scene.sql("SELECT author_name FROM pushes") == []
    bot.burst()
    await bot.alert(f"<@{HACKED}>")


async def test_with_the_setting_off_no_message_is_asked_for(bot, server):
    await bot.start(protect=False)
    assert [session["intents"] for session in server.identified] == [1]
    assert "discord messages" not in await bot.ask("status")


async def test_without_the_intent_commands_still_work_and_status_says_why(bot, server, caplog):
    server.may_read_content = False
    await bot.start()
    await until(lambda: "Message Content" in caplog.text)
    assert server.identified[-1]["intents"] == 1


async def test_doctor_explains_the_intent_and_invites_with_the_added_permissions(desk, server):
    async def findings():
        return {found.name: f"{found.result} {found.detail}" for found in await examine(desk)}

    assert all(text[:2] == "ok" for name, text in (await findings()).items() if "Discord" in name)
    assert "10,000 users" in (await findings())["Discord messages"]
    server.may_read_content, server.bot_may = False, chat.MANAGE_MESSAGES
    found = await findings()
    wanted = server.permissions | chat.MANAGE_MESSAGES | chat.MODERATE_MEMBERS
    wanted |= chat.MANAGE_THREADS
    assert found["Discord bot"].endswith(f"permissions={wanted}")
    assert "Privileged Gateway Intents" in found["Discord messages"]
    assert "lacks Timeout Members" in found["Discord moderation"]


async def test_a_rings_links_say_whose_message_it_is_and_where(bot, server):
    await bot.start()
    bot.raid(2)
    await bot.alert(f"[Message by user{HACKED}](", f") in <#{ROOMS[HACKED % 3]}>")


async def test_a_member_goes_by_a_bare_id_too_and_needs_no_case_to_be_named(bot, server):
    await bot.start()
    bot.burst()
    await bot.alert("Scam")
    assert "3 flagged messages" in await bot.ask("check", target=str(HACKED))
    assert "noted" in await bot.ask("note", subject=f"<@{HACKED + 1}>", text="asked about it")
    assert f"Forget discord:{HACKED + 2}?" in await bot.ask("forget", account=str(HACKED + 2))
