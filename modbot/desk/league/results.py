"""Vetting's results, for a sheet, a terminal and a short message."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import get_args

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from modbot.config.schema import division_key
from modbot.desk.cases.kinds import kind_words
from modbot.desk.core import Desk
from modbot.desk.league.assessment import Assessment
from modbot.desk.league.roster import RosterRow
from modbot.desk.reports.terminal import inert
from modbot.detectors.players.finding import RESULTS, BrokenRule, Finding, Obstacle, listing
from modbot.files.grid import write_grid
from modbot.files.sign_ups.added_columns import DRAFT
from modbot.files.sign_ups.sheet import SignUpSheet
from modbot.files.sign_ups.vetted_copy import Cell, digest, set_aside, write_copy
from modbot.platforms import registry
from modbot.store import settings
from modbot.targets import target_of
from modbot.units import count, utc_day

# Digests of the latest files that were written.
_COPIES, _COPIES_KNOWN = "vetted copies", 50
_STYLES = {"fail": "bold red", "review": "bold yellow", "unknown": "bold", "pass": "green"}


def reasons(row: Assessment) -> list[str]:
    return [*map(_reason, row.findings), *row.remarks]


def _reason(finding: Finding) -> str:
    # These name themselves.
    if finding.kind in ("barred", "confirmed", "duplicate"):
        return finding.reason
    strength = "" if finding.strength == "certain" else f" ({finding.strength} evidence)"
    return f"{kind_words(finding.kind)}: {finding.reason}{strength}"


def own_eligibility(row: Assessment) -> list[str]:
    """For the player: the rules that they break, and nothing that moderators are weighing."""
    shown = {*get_args(BrokenRule), *get_args(Obstacle)} - {"barred"}
    said = [each.reason for each in row.findings if each.kind in shown]
    if any(each.kind == "barred" for each in row.findings):
        said.append("An account of yours is barred. Ask a moderator.")
    verdict = "could not be checked" if said else "meets the league's rules"
    verdict = "does not meet the league's rules" if row.result == "fail" else verdict
    return [f"{row.accounts[0]} {verdict}.", *said]


def tally(rows: Sequence[Assessment]) -> str:
    counts = Counter(row.result for row in rows)
    parts = ", ".join(f"{counts[result]:,} {result}" for result in RESULTS if counts[result])
    return f"{count(len(rows), 'player')}: {parts}.".replace(": .", ".")


def columns_read(sheet: SignUpSheet) -> str:
    parts = (f"{role}: {listing(found) or 'none'}" for role, found in sheet.columns.items())
    return f"Columns read. {'; '.join(parts)}."


async def save(desk: Desk, origin: str, out: Path, write: Callable[[Path], None]) -> str:
    """Replaces only a copy of the same origin that nobody has touched. Says what it kept."""
    known = await desk.read(lambda tx: settings.get(tx.db, _COPIES, []))
    kept = set_aside(out, [each for source, each in known if source == origin])
    write(out)
    latest = [*known, (origin, digest(out))][-_COPIES_KNOWN:]
    await desk.write(lambda tx: settings.put(tx.db, _COPIES, latest))
    return f"{out} was edited, or came from another sheet, so it is kept as {kept}." * bool(kept)


def write_sheet(sheet: SignUpSheet, rows: Sequence[Assessment], path: Path) -> None:
    """A team's row gets the worst of its players' results, and each reason says whose it is."""
    teams: dict[int, list[Assessment]] = {}
    for at, (entry, row) in enumerate(zip(sheet.entries, rows, strict=True)):
        teams.setdefault(entry.row or at, []).append(row)
    write_copy(sheet, path, [_cells(team, len(teams) < len(rows)) for team in teams.values()])


def _cells(team: list[Assessment], named: bool) -> list[Cell]:
    said = []
    for row in team:
        who = " ".join(filter(None, [row.name, *row.accounts[:1]])) or "A player"
        said += [f"{who} ({row.result}): " * named + reason for reason in reasons(row)]
    worst = min((row.result for row in team), key=RESULTS.index)
    figures = [
        each[0] if len(each) == 1 else " | ".join("?" if it == "" else str(it) for it in each)
        for each in zip(*map(_draft_cells, team), strict=True)
    ]
    return [worst, " | ".join(said), " ".join(it for row in team for it in row.links), *figures]


def _draft_cells(row: Assessment) -> list[Cell]:
    """Under `DRAFT`."""
    cells = (
        row.mmr_estimate,
        row.mmr_range and "{:,} to {:,}".format(*row.mmr_range),
        row.mmr_gap,
        row.mmr_peak,
        row.medal,
        row.leaderboard_rank,
        row.recent_games,
        utc_day(row.last_played) if row.last_played else None,
        ", ".join(row.heroes),
        row.mmr_basis,
    )
    return ["" if cell is None else cell for cell in cells]


def write_roster(rows: Sequence[RosterRow], path: Path) -> None:
    """Strongest first in each team, and those who fail last. For captains, so without reasons."""

    def place(row: RosterRow) -> tuple[bool, str, str, int]:
        return row.result == "fail", division_key(row.division), row.team, -(row.mmr_estimate or 0)

    spelled = {division_key(row.division): row.division for row in rows}
    headings = ["Name", "Division", "Team", "Declared MMR", *DRAFT, "Profile", "Alternates"]
    grid: list[Sequence[Cell | None]] = [[*headings, "Season", "Result"]]
    for row in sorted(rows, key=place):
        own, *others = (
            registry.games().profiles(target_of(each).name)[0][1] for each in row.accounts
        )
        who = [row.member, spelled[division_key(row.division)], row.team, row.mmr]
        end = [own, " ".join(others), ", ".join(row.seasons), row.result]
        grid.append([*who, *_draft_cells(row), *end])
    write_grid(path, grid, 0)


def row_text(row: Assessment) -> RenderableType:
    facts = [*row.accounts[:1], row.medal or ""]
    facts += [f"about {row.mmr_estimate:,} MMR"] if row.mmr_estimate else []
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
