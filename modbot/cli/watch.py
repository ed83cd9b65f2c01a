from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from modbot.cli.common import Json, Subject, act, at_desk, named, print_json, print_pairs, say
from modbot.errors import ModbotError

if TYPE_CHECKING:
    from modbot.desk.core import Desk
    from modbot.desk.moderation.watching import Request


def watch(
    accounts: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ACCOUNT | FILE]...",
            help="A CSV file has an account column, and optionally member. Default: list them.",
        ),
    ] = None,
    member: Annotated[str | None, typer.Option(help="The member whom alerts should name.")] = None,
    as_json: Json = False,
) -> None:
    """Watch accounts: they are polled, and their cases always alert."""
    from modbot.desk.moderation import exporting, watching

    if accounts:
        lines = act(watching.watch, at_desk(lambda desk: _requests(desk, accounts, member)))
        if not as_json:
            say(*lines)
            return
    rows = at_desk(lambda desk: desk.read(exporting.export, "watches"), create=False)
    if as_json:
        print_json(rows)
    elif rows:
        print_pairs(
            (row["account"], "  ".join(filter(None, [row["member"], row["problem"]])))
            for row in rows
        )
    else:
        say("Nobody is watched.")


async def _requests(desk: "Desk", accounts: list[str], member: str | None) -> list["Request"]:
    from modbot.desk.moderation import checking, lists, watching

    requests = []
    for written in accounts:
        if Path(written).is_file():
            requests += lists.read_watch_list(Path(written))
            await lists.introduce(desk, Path(written))
        elif written.lower().endswith((".csv", ".tsv", ".txt")):
            raise ModbotError(f"There is no file {written}.")
        else:
            requests.append(watching.Request(checking.choose(desk, written), member))
    return [r._replace(target=await checking.resolve(desk, r.target)) for r in requests]


def unwatch(account: Subject) -> None:
    """Stop watching an account."""
    from modbot.desk.moderation import watching

    say(act(watching.unwatch, named(account)))
