"""What the commands share: opening the desk, and printing."""

import getpass
import sys
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Concatenate, ParamSpec, TypeVar

import typer

from modbot.platforms import registry
from modbot.text import plain

if TYPE_CHECKING:
    from modbot.desk.core import Actor, Desk, Transaction
    from modbot.desk.reports.report import Report
    from modbot.targets import Target

P = ParamSpec("P")
T = TypeVar("T")

Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]
Subject = Annotated[str, typer.Argument(help=f"{registry.usage()}; ring:<n>, or a link.")]


def at_desk(work: Callable[["Desk"], Awaitable[T]], *, create: bool = True) -> T:
    import asyncio

    from modbot.desk.core import open_desk

    async def run() -> T:
        async with open_desk(create=create) as desk:
            return await work(desk)

    return asyncio.run(run())


def act(
    action: Callable[Concatenate["Transaction", "Actor", P], T], *args: P.args, **kwargs: P.kwargs
) -> T:
    """In the operator's name."""
    return at_desk(lambda desk: desk.write(action, operator(), *args, **kwargs))


def named(written: str) -> "Target":
    from modbot.desk.moderation import checking

    return at_desk(lambda desk: checking.named(desk, written), create=False)


def listing(work: Callable[["Desk"], Awaitable[T]]) -> T:
    """For commands that only show cases, which must be up to date."""
    from modbot.desk.operations.upkeep import catch_up

    async def run(desk: "Desk") -> T:
        await catch_up(desk)
        return await work(desk)

    return at_desk(run, create=False)


def operator(via: str = "cli") -> "Actor":
    from modbot.desk.core import Actor

    try:
        return Actor(getpass.getuser(), via)
    except (KeyError, OSError):
        # A container's user may have no name.
        return Actor("operator", via)


def say(*lines: str) -> None:
    for line in lines:
        print(plain(line))


def print_json(rows: Iterable[Any]) -> None:
    from msgspec import json

    sys.stdout.flush()
    sys.stdout.buffer.write(json.Encoder().encode_lines(rows))


def print_pairs(pairs: Iterable[tuple[str, str]]) -> None:
    pairs = list(pairs)
    width = max((len(heading) for heading, _ in pairs), default=0)
    say(*(f"{heading:{width}}  {text}" for heading, text in pairs))


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], right: bool = False
) -> None:
    """With `right`, every column but the first holds numbers."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    first, *rest = headings
    columns = (Column(heading, justify="right" if right else "left") for heading in rest)
    table = Table(first, *columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    # In a pipe, a row stays one line.
    console = Console(width=None if sys.stdout.isatty() else 10_000)
    console.print(table)


def print_report(report: "Report", as_json: bool) -> None:
    if as_json:
        print_json([report])
        return
    from rich.console import Console

    from modbot.desk.reports.terminal import report_text

    Console(highlight=False).print(report_text(report))
