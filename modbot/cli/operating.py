"""Running, testing and looking after the bot."""

import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from modbot.cli.common import Json, act, at_desk, operator, print_json, print_pairs, say
from modbot.errors import StoreError
from modbot.platforms.choices import Source

Which = Annotated[Source | None, typer.Argument(help="Default: all.")]


def demo() -> None:
    """Show the whole product on simulated traffic. Needs no keys and opens no connection."""
    import asyncio

    from modbot.bot.demo import live_traffic, print_demo, simulated_desk

    async def show() -> None:
        async with simulated_desk() as desk:
            if sys.stdin.isatty() and sys.stdout.isatty():
                from modbot.tui.app import run_console

                async with live_traffic(desk):
                    await run_console(desk, operator("tui"), simulated=True)
            else:
                await print_demo(desk)

    asyncio.run(show())


def doctor(
    sample: Annotated[
        bool, typer.Option("--sample", help="Also post a simulated alert to each chat channel.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Test every credential, channel and permission. Exits with 1 if any fails."""
    from modbot.bot.doctor import examine, finding_lines

    findings = at_desk(lambda desk: examine(desk, sample))
    if as_json:
        print_json(findings)
    else:
        say(*finding_lines(findings))
    if any(finding.result == "FAIL" for finding in findings):
        raise typer.Exit(1)


def run() -> None:
    """Run the bot until it is interrupted. Reports also go to standard output."""
    from modbot.bot.process import run_bot

    at_desk(run_bot)


def tui() -> None:
    """Open the operator's console, beside a running bot or without one."""
    from modbot.tui.app import run_console

    at_desk(lambda desk: run_console(desk, operator("tui")))


def status(as_json: Json = False) -> None:
    """Show how the bot is doing, and what it has not covered."""
    from modbot.desk.operations import status

    found = at_desk(lambda desk: desk.read(status.status), create=False)
    if as_json:
        print_json([found])
    else:
        print_pairs(status.status_lines(found))


def pause(source: Which = None) -> None:
    """Stop polling and alerting. Checks and verdicts still work."""
    from modbot.desk.operations.pausing import set_paused

    say(act(set_paused, True, source))


def resume(source: Which = None) -> None:
    """Go on after a pause."""
    from modbot.desk.operations.pausing import set_paused

    say(act(set_paused, False, source))


def backup(
    destination: Annotated[Path, typer.Argument(help="A new file, or a folder.")] = Path(),
) -> None:
    """Copy the database and trained models into one file. Safe while the bot runs."""
    from modbot.desk.operations.backups import back_up
    from modbot.home import Home

    if destination.is_dir():
        destination /= time.strftime("modbot-%Y%m%d-%H%M%S.db", time.gmtime())
    back_up(Home.locate(), destination)
    # Any write deletes the fetched text that has expired.
    with suppress(StoreError):
        at_desk(lambda desk: desk.write(lambda tx: None))
    say(f"Wrote {destination}")


def restore(backup: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    """Bring back a backup. Stop the bot and the console first."""
    import asyncio

    from modbot.desk.operations import backups
    from modbot.home import Home

    say(*asyncio.run(backups.restore(Home.locate(), backup)))
