"""/label, /undo, /note and /snooze."""

from discord import app_commands
from discord.app_commands import Choice, Range

from modbot.desk.moderation import labels
from modbot.platforms.discord.commands.naming import Subject, Subjects
from modbot.platforms.discord.replies import Interaction, carry_out
from modbot.units import HOUR

_VERDICTS = {
    "Confirm: the case is right": "confirmed",
    "Dismiss: the case is wrong": "dismissed",
    "Helpful bot": "helpful",
    "Account recovered: a scam, but from a stolen account": "recovered",
}


@app_commands.command(extras={"right": "label"})
@app_commands.choices(verdict=[Choice(name=name, value=word) for name, word in _VERDICTS.items()])
async def label(interaction: Interaction, subjects: Subjects, verdict: str, note: str = "") -> None:
    """Give a verdict, replacing any earlier one.

    Args:
        subjects: One subject, or several separated by spaces
        verdict: What you found
        note: Why, for the other moderators
    """
    await carry_out(interaction, labels.label, subjects, labels.parse_verdict(verdict), note)


@app_commands.command(extras={"right": "label"})
async def undo(interaction: Interaction, subject: Subject | None = None) -> None:
    """Take back your last verdict or batch, or a subject's latest verdict.

    Args:
        subject: Leave this out to take back your own last verdicts
    """
    if subject is None:
        await carry_out(interaction, labels.undo_last)
    else:
        await carry_out(interaction, labels.undo, subject)


@app_commands.command(extras={"right": "label"})
async def note(interaction: Interaction, subject: Subject, text: str) -> None:
    """Leave a note for the other moderators.

    Args:
        subject: A member, or a case's subject
        text: Up to 1,000 characters
    """
    await carry_out(interaction, labels.add_note, subject, text)


@app_commands.command(extras={"right": "label"})
async def snooze(
    interaction: Interaction, subject: Subject, hours: Range[int, 0, 720] = 24
) -> None:
    """Hold back a case's alerts and replies for a while.

    Args:
        subject: A member, or a case's subject
        hours: 24 unless you say otherwise; 0 wakes it
    """
    await carry_out(interaction, labels.snooze, subject, hours * HOUR)
