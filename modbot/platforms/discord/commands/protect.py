"""/protect and /scams: showing and changing how the server is protected."""

from typing import Literal

import discord
from discord import ButtonStyle, app_commands

from modbot.desk.core import Actor, Transaction
from modbot.desk.moderation import containing, protecting, scam_lists
from modbot.detectors.messages.result import CATEGORIES, Category, Response
from modbot.errors import ModbotError
from modbot.platforms.discord.access import places_of
from modbot.platforms.discord.commands.checks import picked
from modbot.platforms.discord.markup import FIELD, fit, inert
from modbot.platforms.discord.rendering import Message
from modbot.platforms.discord.replies import (
    Action,
    Interaction,
    actor,
    answer,
    carry_out,
    lines,
    update,
)
from modbot.platforms.discord.rights import require_own
from modbot.platforms.discord.settings import DiscordSettings
from modbot.text import plain

Trap = discord.TextChannel | discord.VoiceChannel | discord.ForumChannel | discord.Thread
_KEY = (
    "digest: a line in the daily digest. alert: a report with buttons. contain: on the surest "
    "signs, also time out and delete. To change anything here, give /protect an option."
)
_TO_ACT = discord.Permissions(manage_messages=True, moderate_members=True)
Name = app_commands.Range[str, 3, 100]


@app_commands.command(extras={"right": "tune"})
async def protect(
    interaction: Interaction,
    category: Category | None = None,
    response: Response | None = None,
    trap_channel: Trap | None = None,
    own_name: Name | None = None,
    own_domain: Name | None = None,
    exempt_role: discord.Role | None = None,
    exempt_channel: Trap | discord.CategoryChannel | None = None,
    ping_role: discord.Role | None = None,
    remove: bool = False,
    undo: bool = False,
) -> None:
    """Show or change how this server is protected.

    Args:
        category: A kind of message, to preview a response to it
        response: What to do about that category. contain times out, deletes and alerts
        trap_channel: Any post there is flagged
        own_name: A name of the community's, which scammers may imitate
        own_domain: A site of the community's, which scammers may imitate
        exempt_role: Its members' messages are not read
        exempt_channel: A channel or category that is not read
        ping_role: Pinged by an alert for a scam or a raid
        remove: Take the channels, roles, names and domains that you give off their lists
        undo: Take back the last change
    """
    if (category is None) != (response is None):
        raise ModbotError("Give a category together with its response.")
    if any(role and role.is_default() for role in (exempt_role, ping_role)):
        raise ModbotError("Choose a role other than @everyone.")
    own = interaction.client.desk.config.of(DiscordSettings)
    if trap_channel and trap_channel.id in (own.channel, *own.channels.values()) and not remove:
        raise ModbotError("The alerts go to that channel. Choose one where nobody should post.")
    domain = own_domain and scam_lists.own_domain(own_domain)
    name = own_name and plain(own_name).strip()
    given = [
        ("discord.trap_channels", "the trap channel", trap_channel),
        ("scams.own_names", "the own name", name),
        ("scams.own_domains", "the own domain", domain),
        ("discord.exempt_roles", "the exempt role", exempt_role),
        ("discord.exempt_channels", "the exempt channel", exempt_channel),
        ("discord.ping_role", "the role to ping", ping_role),
    ]

    def change(tx: Transaction, by: Actor) -> list[str]:
        said = [protecting.undo(tx, by)] if undo else []
        batch = protecting.new_batch(tx)
        for key, what, one in given:
            if one:
                value, shown = (one, one) if isinstance(one, str) else (one.id, one.name)
                words = f"{'Removed' if remove else 'Added'} {what} {scam_lists.shown(shown)}"
                said.append(protecting.change(tx, by, key, value, words, remove, batch))
        return said

    desk = interaction.client.desk
    said = await desk.write(change, actor(interaction))
    if ping_role and not (remove or ping_role.mentionable):
        said.append("To be pinged, the role must allow anyone to mention it.")
    if trap_channel and not trap_channel.permissions_for(trap_channel.guild.me).view_channel:
        said.append("The bot cannot see that channel, so a trap there catches nobody.")
    if category and response:
        preview = await desk.read(protecting.preview, category, response)
        save = _SAVE.button("Save", f"{category} {response}", style=ButtonStyle.primary)
        unsaved = f"Not saved yet: the response to {category} would be {response}."
        await answer(interaction, lines(*said, unsaved, preview), [save])
    else:
        await answer(interaction, await desk.read(_shown, interaction, said))


@app_commands.command(extras={"right": "tune"})
async def scams(
    interaction: Interaction,
    action: Literal["block", "allow", "unlist", "show"] = "show",
    entry: str = "",
) -> None:
    """Block or allow a domain, an invite or a phrase, or show the lists.

    Args:
        action: What to do with the entry
        entry: A domain, an invite link or a phrase. To block a picture, right-click its message
    """
    if (action == "show") == bool(entry):
        raise ModbotError("Give an entry together with block, allow or unlist, or neither.")
    if action == "show":
        await answer(interaction, lines(*await interaction.client.desk.read(scam_lists.lines)))
    elif action == "unlist":
        await carry_out(interaction, scam_lists.remove, entry)
    else:
        await carry_out(interaction, scam_lists.add, entry, action == "allow")


@app_commands.context_menu(name="Block its pictures", extras={"right": "tune"})
async def block_pictures(interaction: Interaction, message: discord.Message) -> None:
    await carry_out(interaction, scam_lists.block_pictures, await picked(interaction, message))


async def _save(interaction: Interaction, argument: str) -> None:
    category, response = argument.split()
    if response == "contain":
        require_own(interaction, "moderate_members", "manage_messages")
    desk, words = interaction.client.desk, f"Set the response to {category} to {response}"
    by = actor(interaction)
    said = await desk.write(protecting.change, by, f"scams.{category}", response, words)
    await update(
        interaction, await desk.read(_shown, interaction, [said, "/protect undo takes it back."])
    )


def _shown(tx: Transaction, interaction: Interaction, said: list[str]) -> Message:
    config = protecting.config(tx)
    scams, server = config.scams, config.of(DiscordSettings)
    listed = {
        "Responses": [f"{inert(each)}: **{getattr(scams, each)}**" for each in CATEGORIES],
        "Trap channels": [f"<#{each}>" for each in server.trap_channels],
        "Own names": [inert(each) for each in scams.own_names],
        "Own domains": [inert(scam_lists.shown(each)) for each in scams.own_domains],
        "Exempt, beside moderators": [f"<@&{each}>" for each in server.exempt_roles]
        + [f"<#{each}>" for each in server.exempt_channels],
        "Role to ping": [f"<@&{server.ping_role}>"] if server.ping_role else [],
    }
    traps = filter(None, map(interaction.client.get_channel, server.trap_channels))
    trapped = {place for trap in traps for place in places_of(trap)}
    acts = server.auto_timeout or any(getattr(scams, each) == "contain" for each in CATEGORIES)
    own = interaction.guild and interaction.guild.me
    is_unable = acts and own and not own.guild_permissions >= _TO_ACT
    warnings = {
        "To act by itself, the bot needs Manage Messages and Timeout Members.": is_unable,
        "No message is read until protect = true under [discord].": not server.protect,
        "auto_timeout is on: the surest signs time out in any category.": server.auto_timeout,
        "The circuit breaker has tripped, so modbot only alerts.": containing.is_broken(tx),
        "A trap that is exempt is not read.": trapped & {*server.exempt_channels},
    }
    fields = [
        {"name": name, "value": fit(entries, FIELD) or "None", "inline": False}
        for name, entries in listed.items()
    ]
    head = lines(*said, *(text for text, applies in warnings.items() if applies))
    return Message(head.content, [{"fields": fields, "footer": {"text": _KEY}}])


_SAVE = Action("protect", "tune", _save, updates=True)
