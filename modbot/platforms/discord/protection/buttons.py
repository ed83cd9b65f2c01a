"""The buttons that act on the server. Each needs the moderator's own permission in Discord."""

import asyncio
from collections.abc import Callable
from functools import partial

import discord

from modbot.desk.moderation import acting
from modbot.desk.reports.building import case_report, find_case
from modbot.desk.reports.report import Report
from modbot.platforms.discord.replies import (
    Action,
    Control,
    Interaction,
    actor,
    answer,
    begin,
    lines,
    text_file,
)
from modbot.platforms.discord.rights import RefusedError
from modbot.platforms.discord.settings import DiscordSettings
from modbot.store.scams import actions
from modbot.units import HOUR, MINUTE, count

# After this the moderator is told how far it has come, and the alert shows the rest.
_PATIENCE_SECONDS = 10
_POLL_SECONDS = 0.1
_PAUSE_SECONDS = 6 * HOUR


def action_buttons(report: Report) -> list[Control]:
    acts, case = report.acts, report.case_id
    if acts is None or report.source != "discord":
        return []
    is_ring, red = report.subject.startswith("ring:"), {"style": discord.ButtonStyle.danger}
    can_pause = is_ring and report.status in ("open", "confirmed") and not acts.invites_paused
    offered = [
        (acts.removable, _DELETE.button("Delete messages", case, **red)),
        (acts.can_time_out, _TIME_OUT.button("Time out", case, **red)),
        (can_pause, _PAUSE.button("Pause invites", case)),
        (acts.invites_paused, _RESUME.button("Resume invites", case)),
        (is_ring, _IDS.button("Ids as a file", case)),
    ]
    return [button for applies, button in offered if applies]


def _require_protection(interaction: Interaction) -> None:
    if not interaction.client.desk.config.of(DiscordSettings).protect:
        raise RefusedError("The bot acts on the server only with protect = true under [discord].")


def require_time_out(interaction: Interaction) -> None:
    _require_protection(interaction)
    if not (interaction.permissions.moderate_members or interaction.permissions.administrator):
        raise RefusedError("You need Discord's Timeout Members permission for that.")


def require_containing(interaction: Interaction) -> None:
    require_time_out(interaction)
    if not (interaction.permissions.manage_messages or interaction.permissions.administrator):
        raise RefusedError("You need Discord's Manage Messages permission for that.")


async def _delete(interaction: Interaction, case: str) -> None:
    _require_protection(interaction)
    await _order(interaction, case, acting.remove_posts, _channel_refusal(interaction))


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
    member, settings = interaction.user, interaction.client.desk.config.of(DiscordSettings)
    assert isinstance(member, discord.Member)
    is_owner = member.id == member.guild.owner_id
    rank = None if is_owner else (member.top_role.position, member.top_role.id)
    await _order(interaction, case, acting.time_out, settings.timeout_minutes * MINUTE, rank)


async def _pause(seconds: float, interaction: Interaction, case: str) -> None:
    _require_protection(interaction)
    if not (interaction.permissions.manage_guild or interaction.permissions.administrator):
        raise RefusedError("You need Discord's Manage Server permission for that.")
    await _order(interaction, case, acting.pause_invites, seconds)


async def _ids(interaction: Interaction, case: str) -> None:
    desk = await begin(interaction)
    report = await desk.read(case_report, int(case))
    ids = [f"{account.member_id}\n" for account in report.accounts if account.member_id]
    said = lines(f"{count(len(ids), 'id')}, one to a line.")
    await answer(interaction, said, file=text_file("".join(ids), "ids.txt"))


async def _order(
    interaction: Interaction, case: str, give: Callable[..., int], *details: object
) -> None:
    desk, by = await begin(interaction), actor(interaction)
    order = await desk.write(lambda tx: give(tx, by, find_case(tx, int(case))[1], *details))
    for _ in range(round(_PATIENCE_SECONDS / _POLL_SECONDS)):
        if await desk.read(lambda tx: actions.is_finished(tx.db, order)):
            break
        await asyncio.sleep(_POLL_SECONDS)
    finished, outcome = await desk.read(acting.outcome, order)
    rest = [] if finished else ["The alert will show the outcome."]
    await answer(interaction, lines(outcome, *rest))


_DELETE = Action("delete", "member", _delete)
_TIME_OUT = Action("timeout", "member", _time_out)
_PAUSE = Action("pauseinvites", "member", partial(_pause, _PAUSE_SECONDS))
_RESUME = Action("resumeinvites", "member", partial(_pause, 0))
_IDS = Action("ids", "check", _ids)
