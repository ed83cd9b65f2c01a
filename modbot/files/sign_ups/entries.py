"""The players on one row of a sign-up sheet."""

import re
from typing import NamedTuple

from modbot.files.sign_ups import cells
from modbot.files.sign_ups.cells import ROUNDED, name_in, references, says_nothing
from modbot.files.sign_ups.columns import PlayerColumns
from modbot.files.sign_ups.mmr import declared_mmr
from modbot.text import plain

LONG_ID = re.compile(r"7656119\d{10}")


class SignUp(NamedTuple):
    # As the spreadsheet numbers it; 0 for a player who is on no sheet.
    row: int
    name: str
    # Links and ids as written, the main account's first.
    accounts: list[str]
    mmr: int | None = None
    # Sentences about cells that could not be read.
    problems: tuple[str, ...] = ()
    # The main account again, as another column gives it. These may be left unread.
    repeats: tuple[str, ...] = ()
    # False where all its accounts are alternates.
    has_main: bool = True
    # Where the MMR was given as a medal, that medal.
    tier: int | None = None
    # Who the person is. The handle is their name as it is compared, if it tells people apart.
    handle: str = ""
    discord_id: int | None = None
    team: str = ""
    division: str = ""
    # Profiles in its free text, each with whether the player calls it their own.
    mentioned: tuple[tuple[str, bool], ...] = ()
    # Sentences on how a cell was understood.
    remarks: tuple[str, ...] = ()


def entries_of(
    number: int, row: list[str], players: list[PlayerColumns], zeroed: bool
) -> list[SignUp]:
    """One for each player of the row. A team may leave places empty.

    `zeroed` says that the spreadsheet has turned the last digits of long ids into zeros.
    """

    def at(columns: list[int]) -> list[str]:
        return [row[column] for column in columns]

    def ids(player: PlayerColumns) -> set[str]:
        return set(re.findall(r"\d{5,}", " ".join(at(player.mains))))

    def is_listed(player: PlayerColumns) -> bool:
        if player.is_captain and any(ids(player) & ids(p) for p in players if p is not player):
            return False
        said = at(player.mains + player.alternates + player.name)
        return any(references(cell) or not says_nothing(cell) for cell in said)

    entries = []
    for player in list(filter(is_listed, players)) or players[:1]:
        # "No, but my brother is ..." is a statement, whichever question it answers.
        prose = [each for each in player.alternates if cells.speaks_of_others(row[each])]
        mains, alternates = at(player.mains), at([n for n in player.alternates if n not in prose])
        team, division = (name_in("".join(at(each))) for each in (player.team, player.division))
        blank = SignUp(number, "", [], team=team.rstrip("."), division=division.removesuffix(".0"))
        listed = references(mains[0]) if player.is_roster else []
        # One player's pages on two sites end in the same id.
        mates = list({each.rstrip("/").rpartition("/")[2]: each for each in listed}.values())
        if len(mates) < 2:
            person = _with_person(blank, row, player, at(player.statements + prose))
            entries.append(_with_accounts(person, mains, alternates, zeroed))
            continue
        entries += [_with_accounts(blank, [each], [], zeroed) for each in mates]
        if any(map(references, alternates)):
            entries.append(_with_accounts(blank, [], alternates, zeroed))
    return entries


def _with_person(entry: SignUp, row: list[str], player: PlayerColumns, said: list[str]) -> SignUp:
    name = name_in("".join(row[at] for at in player.name))
    on_discord = [row[at] for at in player.discord]
    handle = next(filter(None, map(name_in, on_discord)), name * player.is_name_unique)
    written = "".join(row[at] for at in player.mmr)
    declared, remarks = declared_mmr(written), []
    if declared and declared.tier:
        remarks.append(f'The MMR "{plain(written, 40)}" is taken as about {declared.mmr:,}.')
    elif not declared and name_in(written):
        remarks.append(f'Could not tell an MMR from "{plain(written, 40)}", so none is checked.')
    return entry._replace(
        name=name or handle,
        handle=cells.handle_of(handle),
        discord_id=next(filter(None, map(cells.discord_id, on_discord)), None),
        mmr=declared.mmr if declared else None,
        tier=declared.tier if declared else None,
        mentioned=tuple(each for cell in said for each in cells.mentions(cell)),
        remarks=tuple(remarks),
    )


def _with_accounts(entry: SignUp, mains: list[str], alternates: list[str], zeroed: bool) -> SignUp:
    problems = []

    def whole(cell: str) -> list[str]:
        kept = []
        for each in references(cell):
            if ROUNDED.match(each) or (zeroed and each == cell and LONG_ID.fullmatch(each)):
                problems.append(
                    f'The spreadsheet has rounded the id "{each}", and its last digits are lost. '
                    "Ask for a profile link."
                )
            else:
                kept.append(each)
        return kept

    main = next((cell for cell in mains if references(cell)), "".join(mains[:1]))
    accounts = whole(main)
    has_main = bool(accounts)
    if mains and not references(main):
        problems.append(
            f'"{plain(main, 60)}" is no profile link or id.' if main else "No account is given."
        )
    for cell in alternates:
        accounts += whole(cell)
        if not references(cell) and not says_nothing(cell):
            problems.append(f'The alternate "{plain(cell, 60)}" is no profile link or id.')
    repeats = tuple(
        each
        for cell in mains
        if cell is not main
        for each in references(cell)
        if not LONG_ID.fullmatch(each) or not zeroed
    )
    return entry._replace(
        accounts=accounts, problems=tuple(problems), repeats=repeats, has_main=has_main
    )
