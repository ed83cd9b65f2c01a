"""/status, /pause, /resume and /forget."""

from discord import ButtonStyle, app_commands

from modbot.desk.cases.kinds import kind_words
from modbot.desk.models import learning
from modbot.desk.moderation import forgetting
from modbot.desk.operations import pausing
from modbot.desk.operations.status import status, status_lines
from modbot.errors import ModbotError
from modbot.platforms.choices import Source
from modbot.platforms.discord.commands.naming import Subject
from modbot.platforms.discord.markup import DESCRIPTION, FIELD, fit, inert
from modbot.platforms.discord.rendering import Embed, Message
from modbot.platforms.discord.replies import (
    Action,
    Interaction,
    actor,
    answer,
    carry_out,
    lines,
    update,
)
from modbot.platforms.naming import parse_target


@app_commands.command(name="status", extras={"right": "check"})
async def show_status(interaction: Interaction) -> None:
    """Show the bot's health, and how often each signal was right."""
    desk = interaction.client.desk
    pairs = status_lines(await desk.read(status))
    shown = [f"**{inert(heading, 60)}:** {inert(text, 500)}" for heading, text in pairs]
    embed: Embed = {"description": fit(shown, DESCRIPTION)}
    precision = [
        f"{signal.source}, {inert(kind_words(signal.kind))}: {signal.precision:.0%} "
        f"({signal.confirmed:,} of {signal.confirmed + signal.dismissed:,})"
        for signal in await desk.read(learning.signals)
        if signal.confirmed + signal.dismissed
    ]
    if precision:
        embed["fields"] = [{"name": "Confirmed by your verdicts", "value": fit(precision, FIELD)}]
    await answer(interaction, Message("", [embed]))


@app_commands.command(extras={"right": "tune"})
async def pause(interaction: Interaction, source: Source | None = None) -> None:
    """Stop reading and alerting. Checks still work.

    Args:
        source: Only this source
    """
    await carry_out(interaction, pausing.set_paused, True, source)


@app_commands.command(extras={"right": "tune"})
async def resume(interaction: Interaction, source: Source | None = None) -> None:
    """Start reading and alerting again.

    Args:
        source: Only this source
    """
    await carry_out(interaction, pausing.set_paused, False, source)


@app_commands.command(extras={"right": "tune"})
async def forget(interaction: Interaction, account: Subject) -> None:
    """Delete everything about an account, and never collect it again. Asks first.

    Args:
        account: A member, an id, a handle or a link
    """
    if not account.is_account:
        raise ModbotError(f"{account} is not an account. Only accounts can be forgotten.")
    question = f"Forget {account}? {forgetting.CONSEQUENCE}"
    button = _FORGET.button("Forget", account, style=ButtonStyle.danger)
    await answer(interaction, lines(question), [button])


async def _forget(interaction: Interaction, account: str) -> None:
    desk = interaction.client.desk
    outcome = await forgetting.forget(desk, actor(interaction), parse_target(account))
    await update(interaction, lines(outcome))


_FORGET = Action("forget", "tune", _forget, updates=True)
