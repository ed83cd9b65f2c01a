"""The buttons under a case."""

from collections.abc import Callable
from functools import partial

from discord import ButtonStyle

from modbot.desk.moderation import case_actions
from modbot.desk.reports.building import case_report
from modbot.desk.reports.report import Report, verdict_words
from modbot.platforms import registry
from modbot.platforms.discord import rendering
from modbot.platforms.discord.details import details
from modbot.platforms.discord.protection.buttons import action_buttons
from modbot.platforms.discord.replies import Action, Control, Interaction, actor, answer, update
from modbot.platforms.discord.rights import require_own
from modbot.units import DAY

_MOST_REDRAWS = 3


def case_buttons(report: Report) -> list[Control]:
    case = report.case_id
    if case is None:
        return []
    buttons = action_buttons(report)
    if report.verdict or (report.acts and report.acts.timed_out):
        buttons.append(_UNDO.button("Undo", f"{case} {case_actions.verdict_stamp(report)}"))
    if not report.verdict and not (report.accused_in_ring and report.status == "expired"):
        dismissal = verdict_words(report.source, "dismissed")
        buttons.append(_CONFIRM.button("Confirm", case, style=ButtonStyle.danger))
        buttons.append(_DISMISS.button(dismissal, case, style=ButtonStyle.success))
        if registry.platform(report.source).dismissal_sticks:
            buttons.append(_HELPFUL.button("Helpful bot", case))
    if report.subject.startswith("discord:") and report.status in ("open", "confirmed"):
        buttons.append(_RECOVERED.button("Account recovered", case))
    if report.snoozed_until:
        buttons.append(_WAKE.button("Wake", case))
    elif report.status in ("open", "confirmed"):
        buttons.append(_SNOOZE.button("Snooze", case))
    return [*buttons, _DETAILS.button("Details", case)]


async def _change(
    action: Callable[..., None], value: object, interaction: Interaction, case: str
) -> None:
    try:
        await interaction.client.desk.write(action, actor(interaction), int(case), value)
    finally:
        # Also where another moderator came first, so that the alert shows their verdict.
        await _redraw(interaction, int(case))


async def _undo(interaction: Interaction, argument: str) -> None:
    case, stamp = argument.split()
    report = await interaction.client.desk.read(case_report, int(case))
    if report.acts and report.acts.timed_out:
        require_own(interaction, "moderate_members")
    await _change(case_actions.undo, stamp, interaction, case)


async def _details(interaction: Interaction, case: str) -> None:
    dossier = await interaction.client.desk.read(case_actions.case_dossier, int(case))
    await answer(interaction, details(dossier))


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


def _changing(name: str, action: Callable[..., None], value: object) -> Action:
    return Action(name, "label", partial(_change, action, value), updates=True)


_CONFIRM = _changing("confirm", case_actions.decide, "confirmed")
_DISMISS = _changing("dismiss", case_actions.decide, "dismissed")
_HELPFUL = _changing("helpful", case_actions.decide, "helpful")
_RECOVERED = _changing("recovered", case_actions.decide, "recovered")
_SNOOZE = _changing("snooze", case_actions.snooze, DAY)
_WAKE = _changing("wake", case_actions.snooze, 0)
_UNDO = Action("undo", "label", _undo, updates=True)
_DETAILS = Action("details", "check", _details)
