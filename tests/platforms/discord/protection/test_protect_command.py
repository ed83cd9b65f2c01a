import pytest

from modbot.desk.moderation import protecting
from modbot.errors import ModbotError
from tests.desk_support import DANA as OPERATOR
from tests.platforms.discord.protection.support import DANA, HACKED, PHISHING, until
from tests.servers import discord_chat as chat
from tests.servers.discord_chat import FORUM, ROOMS


async def test_a_response_is_previewed_saved_logged_and_undone(bot, server):
    await bot.start()
    assert "done nothing" in await bot.ask("protect", category="scam", response="contain")
    bot.burst(text=PHISHING, rooms=2)
    server.say((HACKED + 1, ROOMS[0], "Claim your free nitro gift now https://win.example/claim"))
    await bot.settle()
    said = await bot.ask("protect", category="scam", response="contain")
    assert "3 messages by 2 members, and contained 1" in said
    assert "scam: **alert**" in await bot.ask("protect")
    server.roles[7] = [chat.JANITOR]
    assert "Timeout Members" in await bot.click_answer("Save", 7)
    assert "scam: **contain**" in await bot.click_answer("Save")
    bot.burst(HACKED + 2, "[discord.com/nitro](https://other.example/b) is yours", rooms=2)
    await until(lambda: list(server.timed_out) == [HACKED + 2])
    assert "scam: **alert**" in await bot.ask("protect", undo=True)
    log = await bot.ask("log")
    assert f"user{DANA}" in log and "to contain (undone)" in log


async def test_a_trap_exemptions_and_a_ping_work_at_once(bot, server, scene):
    server.roles[7] = [chat.REGULAR]
    await bot.start()
    shown = await bot.ask(
        "protect",
        trap_channel=chat.Channel(FORUM),
        exempt_channel=chat.Channel(chat.CATEGORY),
        exempt_role=chat.Role(chat.REGULAR),
        ping_role=chat.Role(chat.MODERATOR),
    )
    assert f"<#{FORUM}>" in shown and "must allow anyone to mention" in shown
    server.say((7, ROOMS[0], PHISHING), (8, ROOMS[-1], PHISHING))
    server.open_thread(HACKED, FORUM, "hello", "anyone")
    await bot.alert("trap channel")
    assert await scene.subjects() == [f"discord:{HACKED}"]
    (posted,) = [r.json() for r in server.requests if r.path.endswith(f"{chat.CHANNEL}/messages")]
    assert posted["content"].endswith(f"<@&{chat.MODERATOR}>")
    assert posted["allowed_mentions"] == {"parse": [], "roles": [chat.MODERATOR]}
    assert f"<#{FORUM}>" not in await bot.ask(
        "protect", trap_channel=chat.Channel(FORUM), remove=True
    )


async def test_a_trap_that_cannot_work_is_said_so(bot, server):
    server.hidden.add(ROOMS[1])
    await bot.start(exempt_channels=(chat.CATEGORY,))
    assert "not read" not in await bot.ask("protect", trap_channel=chat.Channel(ROOMS[0]))
    assert "exempt is not read" in await bot.ask("protect", trap_channel=chat.Channel(ROOMS[-1]))
    assert "alerts go to" in await bot.ask("protect", trap_channel=chat.Channel(chat.CHANNEL))
    assert "cannot see that" in await bot.ask("protect", trap_channel=chat.Channel(ROOMS[1]))


async def test_own_names_and_domains_are_guarded_at_once(bot, server):
    await bot.start()
    assert "wholly the community" in await bot.ask("protect", own_domain="discord.gg/ours")
    await bot.ask("protect", own_domain="https://AncientLeague.example/", own_name="AncientLeague")
    server.say((HACKED, ROOMS[0], "sign in at https://anc1entleague.example/login"))
    await bot.alert(f"<@{HACKED}>")


async def test_undo_takes_back_the_whole_of_one_command(bot):
    await bot.start()
    await bot.ask("protect", own_name="Alpha")
    await bot.ask("protect", own_name="Beta", own_domain="beta.example")
    await bot.ask("protect", undo=True)
    shown = await bot.ask("protect")
    assert "Alpha" in shown and "beta" not in shown.lower()


async def test_the_config_file_still_counts_after_a_change(desk):
    async def scams(**written):
        desk.config = desk.config.changed("scams", **written)
        return (await desk.read(protecting.config)).scams

    await scams(own_names=("Alpha", "Beta"))
    await desk.write(protecting.change, OPERATOR, "scams.own_names", "Gamma", "Added")
    await desk.write(protecting.change, OPERATOR, "scams.own_names", "Beta", "Removed", True)
    await desk.write(protecting.change, OPERATOR, "scams.sale", "ignore", "Set")
    assert (await scams(own_names=("Beta", "Delta"))).own_names == ("Delta", "Gamma")
    assert (await scams()).sale == "ignore" and (await scams(sale="digest")).sale == "digest"
    for _ in range(3):
        await desk.write(protecting.undo, OPERATOR)
    assert await scams() == desk.config.scams
    with pytest.raises(ModbotError, match="left to take back"):
        await desk.write(protecting.undo, OPERATOR)


async def test_contain_without_the_permissions_is_said_so(bot, server):
    server.bot_may = chat.MANAGE_MESSAGES
    await bot.start()
    assert "the bot needs" not in await bot.ask("protect", category="scam", response="contain")
    assert "the bot needs Manage Messages and Timeout Members" in await bot.click_answer("Save")
