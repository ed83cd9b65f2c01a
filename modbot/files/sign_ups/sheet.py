"""Reading a league's sign-up sheet: what its columns mean, and its entries."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from modbot.errors import ModbotError
from modbot.files.grid import read_grid
from modbot.files.sign_ups.added_columns import added_columns
from modbot.files.sign_ups.cells import account_likeness
from modbot.files.sign_ups.columns import (
    PlayerColumns,
    chosen_columns,
    header_row,
    is_about_accounts,
    player_columns,
)
from modbot.files.sign_ups.entries import LONG_ID, entries_of
from modbot.files.sign_ups.entries import SignUp as SignUp
from modbot.files.stream import WORKBOOK
from modbot.text import plain

if TYPE_CHECKING:
    from modbot.files.sign_ups.workbook import SignUpWorkbook

_TEAM_SIZES = range(5, 9)


class Origin(NamedTuple):
    # The same whenever this sheet is read again, whatever its rows have become.
    key: str = ""
    # Whether it is a Google Sheet, which is vetted again and again as it grows.
    is_shared: bool = False
    # Whether its columns were chosen, so that what an earlier guess made of it was wrong.
    is_corrected: bool = False


@dataclass(frozen=True)
class SignUpSheet:
    grid: list[list[str]]
    header: int | None
    entries: list[SignUp]
    origin: Origin
    # What was taken for what, such as {"MMR": ["Current MMR"]}.
    columns: dict[str, list[str]] = field(default_factory=dict)
    # The columns that an earlier vetting added, by heading.
    added: dict[str, int] = field(default_factory=dict)
    workbook: "SignUpWorkbook | None" = None


def sheet_of(players: Sequence[str]) -> SignUpSheet:
    """For players who were typed, and are on no sheet."""
    grid = [["Account"], *([player] for player in players)]
    entries = [SignUp(0, "", [player]) for player in players]
    return SignUpSheet(grid, 0, entries, Origin(_key(" ".join(players))))


def read_sign_ups(path: Path, choices: Sequence[str] = (), address: str = "") -> SignUpSheet:
    """`choices`, such as "mmr=E", overrule the guesses. A fetched sheet has an `address`."""
    workbook = _workbook(path)
    grid = read_grid(path)
    if workbook:
        grid = _with_links(grid, workbook.links())
    header = header_row(grid)
    first = 0 if header is None else header + 1
    added = added_columns(grid, header)
    own = [list(row) for row in grid]
    for row in own:
        for at in added.values():
            row[at] = ""
    titles = own[header] if header is not None else [""] * len(grid[0] if grid else ())
    rows = {n: row for n, row in enumerate(own[first:], first + 1) if any(row) and row != titles}
    columns = [[row[at] for row in rows.values()] for at in range(len(titles))]
    players = player_columns(titles, columns, chosen_columns(titles, choices))
    if not players:
        raise ModbotError(
            f"{path.name} has no column of accounts. One column needs Dotabuff, OpenDota, STRATZ "
            "or Steam profile links, or friend ids."
            if rows
            else f"{path.name} has no sign-ups."
        )
    teams, divisions = players[0].team, players[0].division
    if workbook:
        workbook.fill_merged(rows, {*teams, *divisions})
    if teams and len(players) == 1:
        _fill_blocks([*rows.values()], teams[0], divisions)
    # Excel keeps 15 digits of a number. One long id that is whole shows that it left them alone.
    zeroed = all(cell.endswith("00") for row in grid for cell in row if LONG_ID.fullmatch(cell))
    entries = [each for n, row in rows.items() for each in entries_of(n, row, players, zeroed)]
    origin = Origin(_key(address or str(path.resolve())), "://" in address, bool(choices))
    return SignUpSheet(grid, header, entries, origin, _named(titles, players), added, workbook)


def _fill_blocks(rows: list[list[str]], team: int, divisions: list[int]) -> None:
    """A team that is named once, on the first row of its block. CSV saves merged cells so."""
    firsts = [at for at, row in enumerate(rows) if row[team]]
    blocks = [rows[first:end] for first, end in pairwise([*firsts, len(rows)])]
    if firsts[:1] == [0] and len(blocks) > 1 and all(len(it) in _TEAM_SIZES for it in blocks):
        for above, row in pairwise(rows):
            for at in (*divisions, team):
                row[at] = row[at] or above[at]


def _key(address: str) -> str:
    """A shared sheet's address lets anybody read it, so it is not kept."""
    return hashlib.sha256(address.encode(errors="replace")).hexdigest()[:16]


def _named(titles: list[str], players: list[PlayerColumns]) -> dict[str, list[str]]:
    shown = {"account" if len(players) == 1 else "players": "mains", "alternates": "alternates"}
    shown |= {"name": "name", "MMR": "mmr"}
    if_found = {"Discord": "discord", "team": "team", "division": "division"}
    found = {
        role: dict.fromkeys(at for player in players for at in getattr(player, attribute))
        for role, attribute in (shown | if_found).items()
    }
    return {
        role: [plain(titles[at], 40).rstrip(":") or f"column {at + 1}" for at in columns]
        for role, columns in found.items()
        if role in shown or (columns and columns != found["name"])
    }


def _workbook(path: Path) -> "SignUpWorkbook | None":
    if not path.is_file():
        return None
    with path.open("rb") as file:
        if not file.read(8).startswith(WORKBOOK):
            return None
    from modbot.files.sign_ups.workbook import SignUpWorkbook

    return SignUpWorkbook(path)


def _with_links(grid: list[list[str]], links: dict[tuple[int, int], str]) -> list[list[str]]:
    """A cell that only links to a profile gets the link as text."""
    links = {place: link for place, link in links.items() if account_likeness(link) == 1}
    # A formula that was never worked out leaves its cell empty, perhaps past the grid's edge.
    height = max([len(grid), *(row + 1 for row, _ in links)])
    width = max([*map(len, grid[:1]), *(column + 1 for _, column in links)], default=0)
    grid = [row + [""] * (width - len(row)) for row in grid + [[]] * (height - len(grid))]
    linked = [list(row) for row in grid]
    for (row, column), link in links.items():
        if not account_likeness(grid[row][column]):
            linked[row][column] = f"{grid[row][column]} {link}".strip()
    header = header_row(linked)
    wanted = [is_about_accounts(title) for title in grid[header]] if header is not None else []
    # Beside a column of accounts, a name that links to the same profile stays a name.
    if any(wanted[at] and account_likeness(row[at]) for row in linked for at in range(len(wanted))):
        for row, column in links:
            if not wanted[column]:
                linked[row][column] = grid[row][column]
    return linked
