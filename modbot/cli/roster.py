from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from modbot.cli.common import (
    Json,
    act,
    at_desk,
    listing,
    named,
    print_json,
    print_table,
    say,
)
from modbot.text import plain

Player = Annotated[str, typer.Argument(help="A player's id or link.")]


def roster(
    season: Annotated[str | None, typer.Option(help="Only the players of this season.")] = None,
    out: Annotated[
        Path | None, typer.Option(help="Write them here for captains, as .xlsx or CSV.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List the league's players: watched, barred or lately vetted."""
    from modbot.desk.league import results, roster
    from modbot.files.sign_ups.vetted_copy import require_writable

    rows = listing(lambda desk: desk.read(roster.roster, season))
    if out:
        require_writable(out)
        write = partial(results.write_roster, rows)
        kept = at_desk(lambda desk: results.save(desk, f"roster {season}", out, write))
        typer.echo(plain(f"{kept} Wrote {out}.".strip()), err=True)
    if as_json:
        print_json(rows)
    elif out:
        say(results.tally(rows))
    elif rows:
        print_table(roster.HEADINGS, (row.cells() for row in rows))
    else:
        say("Nobody yet. `modbot vet SHEET --season NAME` vets a sign-up sheet and watches it.")


def bar(
    player: Player,
    reason: Annotated[str, typer.Argument(help="Why. Vetting shows it.")],
    until: Annotated[
        str, typer.Option(help='A date such as 2027-06-30, or a length such as "90 days".')
    ] = "",
) -> None:
    """Bar an account from the league: it then fails vetting, under any name."""
    from modbot.desk.league import bars

    say(act(bars.bar, named(player), reason, until))


def unbar(player: Player) -> None:
    """Lift a bar."""
    from modbot.desk.league import bars

    say(act(bars.unbar, named(player)))


def end_season(season: Annotated[str, typer.Argument(help="As given to `vet --season`.")]) -> None:
    """Stop watching the accounts that a season's sheet added."""
    from modbot.desk.league import members

    say(act(members.end_season, season))
