import sys
from typing import TYPE_CHECKING, Annotated

import typer

from modbot.cli.common import Subject, at_subject, operator, say

if TYPE_CHECKING:
    from modbot.desk.core import Desk
    from modbot.targets import Target


def forget(
    account: Subject,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Do not ask, even in a terminal.")
    ] = False,
    blank: Annotated[
        list[str] | None, typer.Option(metavar="WORD", help="Also blank this everywhere.")
    ] = None,
) -> None:
    """Delete a person's evidence, names and alerts, and stop collecting them."""
    from modbot.desk.moderation import forgetting

    async def work(desk: "Desk", target: "Target") -> str:
        if sys.stdin.isatty() and not yes:
            typer.confirm(f"{forgetting.CONSEQUENCE} Forget {target}?", abort=True)
        return await forgetting.forget(desk, operator(), target, blank or ())

    say(at_subject(account, work))
