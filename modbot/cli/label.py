"""What moderators say of a subject."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from modbot.cli.common import Subject, act, at_desk, named, operator, say
from modbot.errors import ModbotError
from modbot.platforms.naming import parse_target
from modbot.units import HOUR

if TYPE_CHECKING:
    from modbot.desk.core import Desk


def label(
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="SUBJECT... VERDICT | FILE",
            help="The verdict is confirm (bot, abuse), dismiss (human, not-abuse), helpful-bot or "
            "recovered. A CSV file has subject and verdict columns, and optionally note.",
        ),
    ],
    note: Annotated[
        str, typer.Option("--note", "--reason", help="Why, for the other moderators.")
    ] = "",
) -> None:
    """Give a verdict."""
    from modbot.desk.moderation import labels, lists
    from modbot.desk.moderation.checking import resolve

    if len(words) > 1:
        verdict = labels.parse_verdict(words[-1])
        verdicts = [(parse_target(subject), verdict, note) for subject in words[:-1]]
    elif Path(words[0]).is_file():
        verdicts = lists.read_labels(Path(words[0]))
    else:
        raise ModbotError(f"There is no file {words[0]}. To label a subject, add its verdict.")

    async def give(desk: "Desk") -> list[str]:
        resolved = [(await resolve(desk, target), given, why) for target, given, why in verdicts]
        if len(words) == 1:
            await lists.introduce(desk, Path(words[0]))
        return await desk.write(labels.label_each, operator(), resolved)

    say(*at_desk(give))


def undo(
    subject: Annotated[
        str | None, typer.Argument(help="Default: your last verdict or batch.")
    ] = None,
) -> None:
    """Take back a verdict."""
    from modbot.desk.moderation import labels

    say(*[act(labels.undo, named(subject))] if subject else act(labels.undo_last))


def snooze(
    subject: Subject, hours: Annotated[float, typer.Option(help="0 wakes it.")] = 24
) -> None:
    """Hold back a case's alert and replies."""
    from modbot.desk.moderation import labels

    say(act(labels.snooze, named(subject), hours * HOUR))


def note(subject: Subject, text: str) -> None:
    """Leave a note for the other moderators."""
    from modbot.desk.moderation import labels

    say(act(labels.add_note, named(subject), text))


def forget(
    account: Subject,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    blank: Annotated[
        list[str] | None, typer.Option(metavar="WORD", help="Also blank this everywhere.")
    ] = None,
) -> None:
    """Delete a person's evidence, names and alerts, and stop collecting them."""
    from modbot.desk.moderation import forgetting

    target = named(account)
    if sys.stdin.isatty() and not yes:
        typer.confirm(f"{forgetting.CONSEQUENCE} Forget {target}?", abort=True)
    say(at_desk(lambda desk: forgetting.forget(desk, operator(), target, blank or ())))
