"""The buttons under a case. Those that act on the server need the moderator's own permission."""

import asyncio
import hashlib
from collections.abc import Callable
from functools import partial

from discord import ButtonStyle, Member

from modbot.desk.cases.suspects import dossier
from modbot.desk.core import Actor, Transaction
from modbot.desk.moderation import acting, labels
from modbot.desk.reports.building import case_report, find_case
from modbot.desk.reports.report import Acts, Report, verdict_words
from modbot.platforms import registry
from modbot.platforms.discord import rendering
from modbot.platforms.discord.details import details
from modbot.platforms.discord.replies import (
    Action,
    Control,
    Interaction,
    actor,
    answer,
    lines,
    text_file,
    update,
)
from modbot.platforms.discord.rights import RefusedError, require_own
from modbot.store import cases, outbox
from modbot.targets import Target
from modbot.units import HOUR, MINUTE, count

_Change = Callable[[Transaction, Actor, Target], object]

_MOST_REDRAWS = 3
# After this the moderator is told how far it has come, and the alert shows the rest.
_PATIENCE_SECONDS = 10
_POLL_SECONDS = 0.1
_PAUSE_SECONDS = 6 * HOUR


def case_buttons(report: Report) -> list[Control]:
    if (case := report.case_id) is None:
        return []
    acts = report.acts if report.acts and report.source == "discord" else Acts([])
    stands, prefix = report.status in ("open", "confirmed"), report.subject.partition(":")[0]
    is_ring = prefix == "ring" and report.source == "discord"
    undecided = not report.verdict and not (report.accused_in_ring and report.status == "expired")
    dismissal, stamp = verdict_words(report.source, "dismissed"), _stamp(report)
    may_be_helpful = registry.platform(report.source).dismissal_sticks
    offered = [
        (acts.removable, _DELETE.button("Delete messages", case, style=ButtonStyle.danger)),
        (acts.can_time_out, _TIME_OUT.button("Time out", case, style=ButtonStyle.danger)),
        (is_ring and stands and not acts.invites_paused, _PAUSE.button("Pause invites", case)),
        (acts.invites_paused, _RESUME.button("Resume invites", case)),
        (is_ring, _IDS.button("Ids as a file", case)),
        (report.verdict or acts.timed_out, _UNDO.button("Undo", f"{case} {stamp}")),
        (undecided, _CONFIRM.button("Confirm", case, style=ButtonStyle.danger)),
        (undecided, _DISMISS.button(dismissal, case, style=ButtonStyle.success)),
        (undecided and may_be_helpful, _HELPFUL.button("Helpful bot", case)),
        (stands and prefix == "discord", _RECOVERED.button("Account recovered", case)),
        (report.snoozed_until, _WAKE.button("Wake", case)),
        (stands and not report.snoozed_until, _SNOOZE.button("Snooze", case)),
    ]
    return [button for applies, button in offered if applies] + [_DETAILS.button("Details", case)]


def _stamp(shown: Report | cases.Case) -> str:
    """Tells one verdict from the next, so that two clicks on Undo take back only one."""
    verdict = f"{shown.verdict} {shown.decided_by} {shown.decided_at}"
    return hashlib.sha256(verdict.encode()).hexdigest()[:8]


async def _change(action: _Change, interaction: Interaction, case: str, stamp: str = "") -> None:
    def change(tx: Transaction) -> None:
        stored, subject = find_case(tx, int(case))
        if stamp and _stamp(stored) != stamp:
            raise RefusedError("That verdict was already undone or replaced; nothing changed.")
        action(tx, actor(interaction), subject.target)
        outbox.mark_redrawn(tx.db, stored.id)

    try:
        await interaction.client.desk.write(change)
    finally:
        # Also where another moderator came first, so that the alert shows their verdict.
        await _redraw(interaction, int(case))


async def _undo(interaction: Interaction, argument: str) -> None:
    case, stamp = argument.split()
    report = await interaction.client.desk.read(case_report, int(case))
    if report.acts and report.acts.timed_out:
        require_own(interaction, "moderate_members")
    await _change(labels.undo, interaction, case, stamp)


async def _recovered(interaction: Interaction, case: str) -> None:
    """It closes the case, and so takes the Delete button away."""
    acts = (await interaction.client.desk.read(case_report, int(case))).acts
    if acts and acts.removable:
        buttons = [_DELETE.button("Delete messages", case), _ANYWAY.button("Recovered", case)]
        said = f"Still up: {count(acts.removable, 'message')}. Delete first, or they will stay."
        await answer(interaction, lines(said), buttons)
    else:
        await _ANYWAY.run(interaction, case)


async def _details(interaction: Interaction, case: str) -> None:
    desk = interaction.client.desk
    found = await desk.read(lambda tx: dossier(tx, find_case(tx, int(case))[1].target))
    await answer(interaction, details(found))


async def _redraw(interaction: Interaction, case_id: int) -> None:
    """Until it is current, since this edit may land after that of a later change."""
    shown, message = None, interaction.message
    for _ in range(_MOST_REDRAWS):
        report = await interaction.client.desk.read(case_report, case_id)
        if message and message.interaction_metadata and not message.flags.ephemeral:
            # The answer to a public check, which members can read.
            report.verdict_reason, report.notes = "", []
        if report == shown:
            return
        await update(interaction, rendering.alert(report), case_buttons(report))
        shown = report


async def _delete(interaction: Interaction, case: str) -> None:
    """Manage Messages is given channel by channel, so each is asked."""
    require_own(interaction)
    member, here = interaction.user, interaction.permissions
    assert isinstance(member, Member)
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
    assert isinstance(member, Member)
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


def _deciding(name: str, verdict: labels.Verdict) -> Action:
    def decide(tx: Transaction, by: Actor, target: Target) -> None:
        labels.label(tx, by, [target], verdict, overrule=False)

    return Action(name, "label", partial(_change, decide), updates=True)


_CONFIRM = _deciding("confirm", "confirmed")
_DISMISS = _deciding("dismiss", "dismissed")
_HELPFUL = _deciding("helpful", "helpful")
_RECOVERED = Action("recovered", "label", _recovered, updates=True)
_ANYWAY = _deciding("recoveredanyway", "recovered")
_SNOOZE = Action("snooze", "label", partial(_change, labels.snooze), updates=True)
_WAKE = Action("wake", "label", partial(_change, partial(labels.snooze, seconds=0)), updates=True)
_UNDO = Action("undo", "label", _undo, updates=True)
_DETAILS = Action("details", "check", _details)
_DELETE = Action("delete", "member", _delete)
_TIME_OUT = Action("timeout", "member", _time_out)
_PAUSE = Action("pauseinvites", "member", partial(_pause, _PAUSE_SECONDS))
_RESUME = Action("resumeinvites", "member", partial(_pause, 0))
_IDS = Action("ids", "check", _ids)
