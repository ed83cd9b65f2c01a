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
    lines,
    text_file,
)
from modbot.platforms.discord.rights import RefusedError, require_own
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


async def _delete(interaction: Interaction, case: str) -> None:
    """Manage Messages is given channel by channel, so each is asked."""
    require_own(interaction)
    member, here = interaction.user, interaction.permissions
    assert isinstance(member, discord.Member)
    allowed_here = here.manage_messages or here.administrator
    places = [*member.guild.channels, *(thread for thread in member.guild.threads if thread.parent)]
    allowed = {str(place.id): place.permissions_for(member).manage_messages for place in places}
    elsewhere = member.guild_permissions.manage_messages
    if allowed.get(str(interaction.channel_id)) != allowed_here:
        # The roles that the bot knows are behind what Discord has just said.
        allowed, elsewhere = {}, allowed_here
    if not (elsewhere or any(allowed.values())):
        raise RefusedError("You need Discord's Manage Messages permission for that.")
    await _order(interaction, case, acting.remove_posts, lambda id_: allowed.get(id_, elsewhere))


async def _time_out(interaction: Interaction, case: str) -> None:
    require_own(interaction, "moderate_members")
    member, minutes = interaction.user, interaction.client.settings.timeout_minutes
    assert isinstance(member, discord.Member)
    is_owner = member.id == member.guild.owner_id
    rank = None if is_owner else (member.top_role.position, member.top_role.id)
    await _order(interaction, case, acting.time_out, minutes * MINUTE, rank)


async def _pause(seconds: float, interaction: Interaction, case: str) -> None:
    require_own(interaction, "manage_guild")
    await _order(interaction, case, acting.pause_invites, seconds)


async def _ids(interaction: Interaction, case: str) -> None:
    report = await interaction.client.desk.read(case_report, int(case))
    ids = [f"{account.member_id}\n" for account in report.accounts if account.member_id]
    said = lines(f"{count(len(ids), 'id')}, one to a line.")
    await answer(interaction, said, file=text_file("".join(ids), "ids.txt"))


async def _order(
    interaction: Interaction, case: str, give: Callable[..., int], *details: object
) -> None:
    desk, by = interaction.client.desk, actor(interaction)
    order = await desk.write(lambda tx: give(tx, by, find_case(tx, int(case))[1], *details))
    for _ in range(round(_PATIENCE_SECONDS / _POLL_SECONDS)):
        finished, outcome = await desk.read(acting.outcome, order)
        if finished:
            break
        await asyncio.sleep(_POLL_SECONDS)
    rest = [] if finished else ["The alert will show the outcome."]
    await answer(interaction, lines(outcome, *rest))


_DELETE = Action("delete", "member", _delete)
_TIME_OUT = Action("timeout", "member", _time_out)
_PAUSE = Action("pauseinvites", "member", partial(_pause, _PAUSE_SECONDS))
_RESUME = Action("resumeinvites", "member", partial(_pause, 0))
_IDS = Action("ids", "check", _ids)
