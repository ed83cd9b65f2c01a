"""/label, /undo, /note and /snooze."""

from discord import app_commands
from discord.app_commands import Choice, Range

from modbot.desk.moderation import labels
from modbot.platforms.discord.commands import completion
from modbot.platforms.discord.commands.naming import all_named, named
from modbot.platforms.discord.replies import Commands, Interaction, begin, carry_out
from modbot.units import HOUR

_VERDICTS = {
    "Confirm: a bot, or abuse": "confirmed",
    "Dismiss: a human, or not abuse": "dismissed",
    "Helpful bot": "helpful",
    "Account recovered: a scam, but from a stolen account": "recovered",
}


@app_commands.command(extras={"right": "label"})
@app_commands.autocomplete(subjects=completion.cases)
@app_commands.choices(verdict=[Choice(name=name, value=word) for name, word in _VERDICTS.items()])
async def label(interaction: Interaction, subjects: str, verdict: str, note: str = "") -> None:
    """Give a verdict, replacing any earlier one.

    Args:
        subjects: One subject, or several separated by spaces
        verdict: What you found
        note: Why, for the other moderators
    """
    desk = await begin(interaction)
    targets, decided = await all_named(desk, subjects), labels.parse_verdict(verdict)
    await carry_out(interaction, labels.label, targets, decided, note)


@app_commands.command(extras={"right": "label"})
@app_commands.autocomplete(subject=completion.cases)
async def undo(interaction: Interaction, subject: str | None = None) -> None:
    """Take back your last verdict or batch, or a subject's latest verdict.

    Args:
        subject: Leave this out to take back your own last verdicts
    """
    desk = await begin(interaction)
    if subject is None:
        await carry_out(interaction, labels.undo_last)
    else:
        await carry_out(interaction, labels.undo, await named(desk, subject))


@app_commands.command(extras={"right": "label"})
@app_commands.autocomplete(subject=completion.cases)
async def note(interaction: Interaction, subject: str, text: str) -> None:
    """Leave a note for the other moderators.

    Args:
        subject: An account, a match or a ring
        text: Up to 1,000 characters
    """
    desk = await begin(interaction)
    await carry_out(interaction, labels.add_note, await named(desk, subject), text)


@app_commands.command(extras={"right": "label"})
@app_commands.autocomplete(subject=completion.cases)
async def snooze(interaction: Interaction, subject: str, hours: Range[int, 0, 720] = 24) -> None:
    """Hold back a case's alerts and replies for a while.

    Args:
        subject: An account, a match or a ring
        hours: 24 unless you say otherwise; 0 wakes it
    """
    desk = await begin(interaction)
    await carry_out(interaction, labels.snooze, await named(desk, subject), hours * HOUR)


COMMANDS: Commands = (label, undo, note, snooze)
