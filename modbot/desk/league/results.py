"""Vetting's results, for a sheet, a terminal and a short message."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from modbot.desk.cases.kinds import kind_words
from modbot.desk.core import Desk
from modbot.desk.league.roster import RosterRow
from modbot.desk.league.vetting import Vetted
from modbot.desk.reports.terminal import inert
from modbot.detectors.players.finding import RESULTS, listing
from modbot.files.sign_ups.sheet import SignUpSheet
from modbot.files.sign_ups.vetted_copy import digest, set_aside, write_copy
from modbot.store import settings
from modbot.units import count

# Digests of the latest files that vetting wrote.
_COPIES, _COPIES_KNOWN = "vetted copies", 50
_STYLES = {"fail": "bold red", "review": "bold yellow", "unknown": "bold", "pass": "green"}


def reasons(row: Vetted) -> list[str]:
    said = [
        # These two name themselves.
        each.reason
        if each.kind in ("barred", "confirmed")
        else f"{kind_words(each.kind)}: {each.reason}"
        for each in row.findings
    ]
    return said + row.remarks


def tally(rows: Sequence[Vetted | RosterRow]) -> str:
    counts = Counter(row.result for row in rows)
    parts = ", ".join(f"{counts[result]:,} {result}" for result in RESULTS if counts[result])
    return f"{count(len(rows), 'player')}: {parts}.".replace(": .", ".")


def columns_read(sheet: SignUpSheet) -> str:
    parts = (f"{role}: {listing(found) or 'none'}" for role, found in sheet.columns.items())
    return f"Columns read. {'; '.join(parts)}."


async def save_copy(desk: Desk, sheet: SignUpSheet, rows: Sequence[Vetted], out: Path) -> str:
    """Replaces only a copy of the same sheet that nobody has touched. Says what it kept."""
    known = await desk.read(lambda tx: settings.get(tx.db, _COPIES, []))
    kept = set_aside(out, [each for origin, each in known if origin == sheet.origin])
    write_sheet(sheet, rows, out)
    latest = [*known, (sheet.origin, digest(out))][-_COPIES_KNOWN:]
    await desk.write(lambda tx: settings.put(tx.db, _COPIES, latest))
    return f"{out} was edited, or came from another sheet, so it is kept as {kept}." * bool(kept)


def write_sheet(sheet: SignUpSheet, rows: Sequence[Vetted], path: Path) -> None:
    """A team's row gets the worst of its players' results, and each reason says whose it is."""
    teams: dict[int, list[Vetted]] = {}
    for at, row in enumerate(rows):
        teams.setdefault(row.row or at, []).append(row)
    write_copy(sheet, path, [_cells(team, len(teams) < len(rows)) for team in teams.values()])


def _cells(team: list[Vetted], named: bool) -> list[str]:
    said = []
    for row in team:
        who = " ".join(filter(None, [row.name, *row.accounts[:1]])) or "A player"
        said += [f"{who} ({row.result}): " * named + reason for reason in reasons(row)]
    worst = min((row.result for row in team), key=RESULTS.index)
    return [worst, " | ".join(said), " ".join(link for row in team for link in row.links)]


def row_text(row: Vetted) -> RenderableType:
    facts = [*row.accounts[:1], row.medal or ""]
    if row.games:
        facts.append(f"{count(row.games, 'game')}, {(row.wins or 0) / row.games:.0%} won")
    who = " ".join(filter(None, [f"row {row.row}" if row.row else "", row.name]))
    head = Text.assemble(
        (f"{row.result:8}", _STYLES[row.result]),
        inert(who, "bold"),
        inert("  " * bool(who) + ", ".join(filter(None, facts)), "dim"),
    )
    lines = [inert(reason) for reason in reasons(row)]
    lines += [inert(link, "dim") for link in row.links[:1] if lines]
    return Group(head, *(Padding(line, (0, 0, 0, 8), expand=False) for line in lines))
