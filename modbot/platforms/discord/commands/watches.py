"""/watch, /unwatch and /watchlist."""

import discord
from discord import app_commands

from modbot.desk.moderation import watching
from modbot.desk.reports.report import Accused
from modbot.errors import ModbotError
from modbot.platforms.discord.commands import naming
from modbot.platforms.discord.commands.naming import Subject, Subjects, accounts_of
from modbot.platforms.discord.markup import DESCRIPTION, fit
from modbot.platforms.discord.rendering import Message, account_line
from modbot.platforms.discord.replies import Interaction, answer, carry_out, text_file
from modbot.text import plain
from modbot.units import count


@app_commands.command(extras={"right": "label"})
async def watch(
    interaction: Interaction, accounts: Subjects, member: discord.User | None = None
) -> None:
    """Follow an account closely: its cases always alert.

    Args:
        accounts: A Steam id, a handle or a link; or several, separated by spaces
        member: Whose it is. Alerts then name them, without a ping
    """
    owner = (member.display_name, member.id) if member else (None, None)
    requests = [watching.Request(target, *owner) for target in accounts]
    await carry_out(interaction, watching.watch, requests)


@app_commands.command(extras={"right": "label"})
@app_commands.autocomplete(account=naming.watched)
async def unwatch(
    interaction: Interaction, account: Subject | None = None, member: discord.User | None = None
) -> None:
    """Stop watching an account, or all of a member's.

    Args:
        account: A watched account
        member: Every account linked to this member
    """
    if account and not member:
        await carry_out(interaction, watching.unwatch, account)
    elif member and not account:
        own = await accounts_of(interaction.client.desk, member.id)
        await carry_out(interaction, lambda tx, by: [watching.unwatch(tx, by, one) for one in own])
    else:
        raise ModbotError("Give either an account or a member.")


@app_commands.command(extras={"right": "check"})
async def watchlist(interaction: Interaction) -> None:
    """List the watched accounts."""
    accounts = [
        Accused(str(found.target), None, True, found.member_name, found.member_id)
        for found in await interaction.client.desk.read(watching.watched)
    ]
    accounts.sort(key=lambda found: ((found.member_name or "").casefold(), found.subject))
    listed = [account_line(account) for account in accounts]
    shown = fit(listed, DESCRIPTION)
    embeds = [{"description": shown}] if listed else []
    text = "\n".join(plain(f"{one.subject} {one.member_name or ''}") for one in accounts)
    whole = None if shown == "\n".join(listed) else text_file(text, "watched.txt")
    await answer(
        interaction, Message(f"{count(len(listed), 'account')} watched.", embeds), file=whole
    )
