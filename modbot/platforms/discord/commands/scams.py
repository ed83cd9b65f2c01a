"""/scams: the domains, phrases and pictures that moderators block or allow."""

from typing import Literal

import discord
from discord import app_commands

from modbot.desk.moderation import scam_lists
from modbot.errors import ModbotError
from modbot.platforms.discord.commands.checks import picked
from modbot.platforms.discord.replies import Commands, Interaction, answer, begin, carry_out, lines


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
    desk = await begin(interaction)
    if action == "show":
        await answer(interaction, lines(*await desk.read(scam_lists.lines)))
    elif action == "unlist":
        await carry_out(interaction, scam_lists.remove, entry)
    else:
        await carry_out(interaction, scam_lists.add, entry, action == "allow")


@app_commands.context_menu(name="Block its pictures", extras={"right": "tune"})
async def block_pictures(interaction: Interaction, message: discord.Message) -> None:
    await begin(interaction)
    await carry_out(interaction, scam_lists.block_pictures, await picked(interaction, message))


COMMANDS: Commands = (scams, block_pictures)
