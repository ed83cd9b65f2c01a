"""/scams: the domains and phrases that moderators block or allow."""

from typing import Literal

from discord import app_commands

from modbot.desk.moderation import scam_lists
from modbot.errors import ModbotError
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
        entry: A domain, an invite link or a phrase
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


COMMANDS: Commands = (scams,)
