from types import SimpleNamespace

import discord
import pytest

from modbot.desk.cases.suspects import audit_log
from modbot.platforms.discord.rights import RefusedError, require
from tests.platforms.discord.support import buttons, configure, said
from tests.servers.discord import SERVER

SUBJECT = {"subject": "dota:7"}
COMMANDS = {
    "check": {
        "check": {"target": "ring:1"},
        "suspects": {},
        "case": SUBJECT,
        "log": {},
        "status": {},
        "watchlist": {},
        "roster": {},
    },
    "label": {
        "label": {"subjects": "dota:7", "verdict": "confirmed"},
        "undo": {},
        "note": SUBJECT | {"text": "hello"},
        "snooze": SUBJECT,
        "watch": {"accounts": "dota:7"},
        "unwatch": {"account": "dota:7"},
        "vet": {},
        "bar": {"accounts": "dota:7", "reason": "why"},
        "unbar": {"accounts": "dota:7"},
        "end-season": {"season": "S1"},
    },
    "tune": {
        "tune": {},
        "protect": {},
        "scams": {},
        "pause": {},
        "resume": {},
        "forget": {"account": "dota:7"},
    },
}


@pytest.fixture(autouse=True)
async def shown_to_everyone(guild):
    """An administrator can show any command to members, so hiding one is no check."""
    for command in await guild.env.bot.tree.fetch_commands(guild=discord.Object(SERVER)):
        guild.handle.set_command_permissions(command, {guild.handle.default_role: True})


async def refused(member, channel):
    return {
        name
        for commands in COMMANDS.values()
        for name, options in commands.items()
        if "You need the" in said(await member.slash(channel, name, **options))
    }


async def test_an_ordinary_member_gets_nothing(guild, scene, desk):
    await scene.sight("spam_bot")
    alert = await guild.deliver()
    member, channel = guild.member, guild.channel
    assert await refused(member, channel) | {"link", "unlink"} == set(
        member.available_commands(channel)
    )
    for button in buttons(alert):
        assert "You need the" in said(await member.click(alert, label=button))
    assert "You need the" in said(await member.context_menu(channel, "Check links", alert))
    assert await member.autocomplete(channel, "case", "subject", "") == []
    assert await desk.read(audit_log) == []


@pytest.mark.parametrize("right", COMMANDS)
async def test_a_role_gives_its_own_right_and_no_other(guild, desk, right):
    role = guild.handle.create_role("Helpers")
    configure(desk, **{f"{right}_roles": (role.id,)})
    others = {name for other in COMMANDS if other != right for name in COMMANDS[other]}
    assert await refused(guild.join("kim", role), guild.channel) == others
    assert await refused(guild.dana, guild.channel) == set(COMMANDS[right])


async def test_a_right_lost_after_a_preview_stops_its_button(guild, desk):
    previews = {
        "Save": await guild.run("tune", bots_cost=2.0),
        "Forget": await guild.run("forget", account="dota:7"),
    }
    configure(desk, tune_roles=(1,))
    for button, preview in previews.items():
        assert "tune right" in said(await guild.dana.click(preview.response, label=button))
    assert await desk.read(audit_log) == []


async def test_administrators_always_may_and_everyone_can_be_given_a_right(guild, desk):
    admins = guild.handle.create_role("Admins", permissions=discord.Permissions(administrator=True))
    configure(desk, tune_roles=(1,), check_roles=(SERVER,))
    assert "Paused" in said(await guild.join("root", admins).slash(guild.channel, "pause"))
    assert "No case" in said(await guild.member.slash(guild.channel, "suspects"))


async def test_managing_messages_in_one_channel_makes_no_moderator(guild):
    allowed = {guild.member: discord.PermissionOverwrite(manage_messages=True)}
    own = guild.handle.create_text_channel("sams-corner", overwrites=allowed)
    assert "You need the" in said(await guild.member.slash(own, "suspects"))


async def test_another_server_and_direct_messages_get_nothing(guild, scene):
    await scene.feeder(7)
    alert = await guild.deliver()
    other = guild.env.create_guild("Elsewhere")
    channel = other.create_text_channel("general")
    admins = other.create_role("Admins", permissions=discord.Permissions(administrator=True))
    admin = other.add_member(guild.env.create_user("mallory"), roles=[admins])
    await guild.env.settle()
    assert not admin.available_commands(channel) and not admin.user.available_commands()

    # As if the bot had been moved to this server, and had left an alert behind.
    view = discord.ui.View.from_message(alert)
    view.stop()
    left = await guild.env.bot.get_channel(channel.id).send("old alert", view=view)
    assert "only in the server" in said(await admin.click(left, label="Confirm"))
    assert await scene.subjects() == ["dota:7"]
    with pytest.raises(RefusedError):
        bot = guild.env.bot
        require(SimpleNamespace(user=bot.user, guild_id=None, client=bot), "check")
