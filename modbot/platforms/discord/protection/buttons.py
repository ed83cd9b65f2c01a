"""Delete messages and Time out. Each needs the moderator's own permission in Discord."""

import asyncio
from collections.abc import Callable

import discord

from modbot.desk.core import Desk, Transaction
from modbot.desk.moderation import acting
from modbot.desk.reports.building import find_case
from modbot.desk.reports.report import Report
from modbot.platforms.discord.replies import (
    Action,
    Control,
    Interaction,
    actor,
    answer,
    begin,
    lines,
)
from modbot.platforms.discord.rights import RefusedError
from modbot.platforms.discord.settings import DiscordSettings
from modbot.units import MINUTE

# After this the moderator is told how far it has come, and the alert shows the rest.
_PATIENCE_SECONDS = 10
_POLL_SECONDS = 0.1


def action_buttons(report: Report) -> list[Control]:
    acts, case = report.acts, report.case_id
    if acts is None or report.source != "discord":
        return []
    offered = {
        "Delete messages": (_DELETE, acts.removable),
        "Time out": (_TIME_OUT, acts.can_time_out),
    }
    return [
        action.button(label, case, style=discord.ButtonStyle.danger)
        for label, (action, left) in offered.items()
        if left
    ]


def _require_protection(interaction: Interaction) -> None:
    if not interaction.client.desk.config.of(DiscordSettings).protect:
        raise RefusedError("The bot acts on the server only with protect = true under [discord].")


def require_time_out(interaction: Interaction) -> None:
    _require_protection(interaction)
    if not (interaction.permissions.moderate_members or interaction.permissions.administrator):
        raise RefusedError("You need Discord's Timeout Members permission for that.")


async def _delete(interaction: Interaction, case: str) -> None:
    _require_protection(interaction)
    refusal = _channel_refusal(interaction)
    desk = await begin(interaction)

    def order(tx: Transaction) -> int:
        return acting.remove_posts(tx, actor(interaction), find_case(tx, int(case))[1], refusal)

    await _tell(interaction, desk, await desk.write(order))


def _channel_refusal(interaction: Interaction) -> Callable[[str], str]:
    """Manage Messages is given channel by channel, so each cited channel is asked."""
    member, server, here = interaction.user, interaction.guild, interaction.permissions
    assert isinstance(member, discord.Member)
    assert server
    allowed_here = here.manage_messages or here.administrator
    places = [*server.channels, *server.threads]
    allowed = {
        str(place.id): place.permissions_for(member).manage_messages
        for place in places
        if not isinstance(place, discord.Thread) or place.parent
    }
    elsewhere = member.guild_permissions.manage_messages
    if allowed.get(str(interaction.channel_id)) != allowed_here:
        # The roles that the bot knows are behind what Discord has just said.
        allowed, elsewhere = {}, allowed_here
    if not (elsewhere or any(allowed.values())):
        raise RefusedError("You need Discord's Manage Messages permission for that.")
    return lambda channel: (
        ""
        if allowed.get(channel, elsewhere)
        else f"the moderator lacks Manage Messages in channel {channel}"
    )


async def _time_out(interaction: Interaction, case: str) -> None:
    require_time_out(interaction)
    desk, member = await begin(interaction), interaction.user
    assert isinstance(member, discord.Member)
    rank = None if member.id == member.guild.owner_id else member.top_role.position
    seconds = desk.config.of(DiscordSettings).timeout_minutes * MINUTE

    def order(tx: Transaction) -> int:
        return acting.time_out(
            tx, actor(interaction), find_case(tx, int(case))[1], seconds, rank=rank
        )

    await _tell(interaction, desk, await desk.write(order))


async def _tell(interaction: Interaction, desk: Desk, order: int) -> None:
    for _ in range(round(_PATIENCE_SECONDS / _POLL_SECONDS)):
        finished, outcome = await desk.read(acting.outcome, order)
        if finished:
            break
        await asyncio.sleep(_POLL_SECONDS)
    rest = [] if finished else ["The alert will show the outcome."]
    await answer(interaction, lines(outcome, *rest))


_DELETE = Action("delete", "member", _delete)
_TIME_OUT = Action("timeout", "member", _time_out)
ACTIONS = (_DELETE, _TIME_OUT)
