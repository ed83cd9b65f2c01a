"""What the columns of a sign-up sheet mean, and which player of a row each is about."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile, zip_longest
from statistics import median
from string import ascii_lowercase

from modbot.errors import ModbotError
from modbot.files.sign_ups.cells import (
    account_likeness,
    discord_id,
    is_prose,
    references,
    says_nothing,
)
from modbot.files.sign_ups.mmr import declared_mmr
from modbot.files.table import find_header
from modbot.text import plain

ROLES = ("account", "alternates", "name", "discord", "mmr", "team", "division")

_ACCOUNT = r"dotabuff|opendota|stratz|steam|account|profile|friend.?(id|code)|dota.?2?.?id|\bid\b"
_ALTERNATE = r"\balts?\b|alternat|smurf|second|2nd|third|other|additional|extra"
_NOT_OWN = r"captain|\bteam|\brefer|vouch|duo|partner|play with|phone|\btime|\bdate|screenshot"
_NAMES = (r"discord", r"name|nick|handle|\bign\b", r"member|player|user")
_MMR = r"mmr|ммр|rating|\belo\b"
_NOT_CURRENT = r"peak|high|max|best|last|previous|party|screenshot|proof"
_OTHER_NUMBERS = r"hour|game|match|win|behavio|conduct|score|year|\bid\b|tag|cost|price|leaderboard"
_NOT_A_NAME = re.compile(r"^[\d\W]*([AP]M.*)?$|\S@\S+\.\w|https?://", re.IGNORECASE)
_NO_PLAYER_NUMBER = (
    r"(e\.g|example|https?:).*|\(.{12,}|dota.?2|\b(alts?|alternates?|smurfs?)( accounts?)?\W*\d"
    r"|^\W*(q|question ?)?\d+[.):]|^q\d+|steam ?(id ?)?3|(season|step|part) ?\d"
)
_PLACE = (
    r"(?<![\d-])[1-9](?![\dk-])|\b(?:captain|sub(?=s?\b|stitute|\d)|stand.?in|reserve|carry|mid"
    r"|offlane|(?:soft |hard )?support)"
)
_OTHER_PLAYER = (
    r"\b(first|second|2nd|third|fourth|fifth|alternate|additional|extra|other)"
    r" (?:player|member|team.?mate)"
)
_ROSTER = r"\b(players|members|roster|line.?up|everyone|(all|each|every) (player|member))"
_TEAMMATE = r"captain|team.?(mate|member|player)"
_FREE_TEXT = (
    r"statement|comment|\bnotes?\b|remark|anything|about (you|me)|\bbio\b|message|describe"
    r"|(additional|other|extra|more) (info|detail)"
)
_YES_OR_NO = r"^\W*(do|did|have|are|will|can) you"
_TEAM = (
    r"^\W*(your |assigned |drafted |current |s(eason )?\d+ )?(team|squad|equip[oe]|команда)"
    r"( ?name| ?/ ?captain)?\W*(\(.*)?$|name of (your|the) team|^(what|which).* team( name)?\W*$"
)
_DIVISION = (
    r"^(?!.*(last|previous)).*\b(divisi[oó]n|div|дивизион|bracket|conference)\b|^\W*tier\W*$"
)


@dataclass
class PlayerColumns:
    """The columns about one player. A sheet with a team on each row has several of these."""

    mains: list[int]
    alternates: list[int] = field(default_factory=list)
    name: list[int] = field(default_factory=list)
    discord: list[int] = field(default_factory=list)
    mmr: list[int] = field(default_factory=list)
    team: list[int] = field(default_factory=list)
    division: list[int] = field(default_factory=list)
    # Free text, in which a player may name a further account.
    statements: list[int] = field(default_factory=list)
    # Whether the name tells people apart, as a first name does not.
    is_name_unique: bool = True
    # A captain is often listed again among the players.
    is_captain: bool = False
    # One cell lists the whole team.
    is_roster: bool = False


def chosen_columns(titles: list[str], written: Sequence[str]) -> dict[str, list[int]]:
    """From "name=Discord ID", "mmr=E" or "team=none". A role may be given several times."""
    headings = [" ".join(title.casefold().split()) for title in titles]
    letters = [a + b for a in ("", *ascii_lowercase) for b in ascii_lowercase][: len(titles)]
    chosen: dict[str, list[int]] = {}
    for each in written:
        role, _, column = (" ".join(part.casefold().split()) for part in each.partition("="))
        if role not in ROLES or not column:
            raise ModbotError(
                f'"{plain(each, 60)}" chooses no column. Write one such as mmr=E or '
                f'"name=Discord ID". The roles are {", ".join(ROLES)}.'
            )
        found = (
            [at for at, title in enumerate(headings) if title.rstrip(":?") == column.rstrip(":?")]
            or [at for at, letter in enumerate(letters) if letter == column]
            or [at for at, title in enumerate(headings) if column in title and column != "none"]
        )
        if len(found) != 1 and column != "none":
            listed = (f"{a.upper()} {plain(titles[at], 25)}" for at, a in enumerate(letters[:30]))
            raise ModbotError(
                f"{'Several columns are' if found else 'No column is'} called "
                f'"{plain(column, 40)}". Give its letter: {"; ".join(listed)}.'
            )
        chosen.setdefault(role, []).extend(found)
    return chosen


def player_columns(
    titles: list[str], columns: list[list[str]], chosen: Mapping[str, list[int]]
) -> list[PlayerColumns]:
    """Whatever is not `chosen` is guessed."""
    # A column of names may hold Discord ids as well.
    taken = {at for role, found in chosen.items() for at in found if role != "name"}
    free = [at for at in range(len(titles)) if at not in taken]
    statements = [at for at in free if _is_free_text(titles[at], columns[at])]
    free = [at for at in free if at not in statements]
    mains, alternates = _account_columns(titles, columns, free, "account" in chosen)
    mains, alternates = chosen.get("account", mains), chosen.get("alternates", alternates)
    # The second "Name" goes with the second "Dotabuff", as "Player 2 name" with "Player 2 link".
    keys = [
        (_place(title), titles[:at].count(title) * bool(title)) for at, title in enumerate(titles)
    ]
    players: dict[tuple[str, int], PlayerColumns] = {}
    for at in mains:
        first = players[keys[at]].mains[0] if keys[at] in players else at
        # Under a heading that says nothing, a link to another site is the same player again.
        is_own = first != at and not _has(_ACCOUNT, titles[at])
        is_own = is_own and not _sites(columns[at]).isdisjoint(_sites(columns[first]))
        key = (str(at), -1) if is_own else keys[at]
        players.setdefault(key, PlayerColumns([], is_captain=key[0] == "captain")).mains.append(at)
        players[key].is_roster |= _has(_ROSTER, titles[at])
    only = next(iter(players)) if len(players) == 1 else None
    for at in alternates if players else ():
        # A team's alternates that are nobody's in particular are vetted by themselves.
        key = only or (keys[at] if keys[at] in players else ("", 0))
        players.setdefault(key, PlayerColumns([])).alternates.append(at)
    rest = [at for at in free if at not in mains + alternates]
    for key, player in players.items():
        own = [at for at in rest if player.mains and (only or keys[at] == key)]
        _describe(player, titles, columns, own, rest, in_a_team=not only)
        unasked = [at for at in own if not _has(f"{_ACCOUNT}|{_NOT_OWN}|link", titles[at])]
        player.statements = [at for at in statements if only or keys[at] == key] + unasked
    ordered = sorted(players.values(), key=lambda player: min(player.mains, default=len(titles)))
    for role in chosen.keys() - {"account", "alternates"}:
        # A team's players take them in turn, except those that the whole row shares.
        found = chosen[role] * len(ordered) if role in ("team", "division") else chosen[role]
        for player, at in zip_longest(ordered, found[: len(ordered)]):
            setattr(player, role, [] if at is None else [at])
            player.is_name_unique |= role == "name"
    return ordered


def _describe(
    player: PlayerColumns,
    titles: list[str],
    columns: list[list[str]],
    own: list[int],
    shared: list[int],
    in_a_team: bool,
) -> None:
    asked = [at for at in shared if not _has(_YES_OR_NO, titles[at])]
    player.team = [at for at in asked if _has(_TEAM, titles[at])][:1]
    player.division = [at for at in asked if _has(_DIVISION, titles[at])][:1]
    own = [at for at in own if at in asked and at not in player.team + player.division]
    about_others = _NOT_OWN.replace("captain|", "") if in_a_team else _NOT_OWN
    player.discord = [
        at
        for at in own
        if not _has(f"{about_others}|join|server$", titles[at])
        and (_has("discord", titles[at]) or _holds_discord_ids(columns[at]))
    ]
    player.mmr = _mmr_column(titles, columns, [at for at in own if at not in player.discord])
    own = [at for at in own if at not in player.mmr]
    titled = [at for at in own if _has("|".join((*_NAMES, _TEAMMATE)), titles[at])]
    player.name = _name_column(titles, columns, own) or titled[: int(in_a_team)]
    unique = rf"^(?!.*(first|real|given)).*({'|'.join(_NAMES)})"
    player.is_name_unique = any(_has(unique, titles[at]) for at in player.name)


def _holds_discord_ids(column: list[str]) -> bool:
    """One id on every row is a server's or a channel's."""
    return len({discord_id(cell) for cell in column} - {None}) > max(len(column) / 2, 1)


def _is_free_text(title: str, column: list[str]) -> bool:
    """The heading's first telling word decides, or else the cells do."""
    known = "|".join((_ACCOUNT, _MMR, _DIVISION, *_NAMES[:2], r"link|\balts?\b|smurf"))
    if found := re.search(f"({_FREE_TEXT})|{known}", title, re.IGNORECASE):
        return bool(found[1])
    said = [is_prose(cell) and len(cell) > 25 for cell in column if cell]
    return sum(said) > len(said) / 2 and not _has(f"^$|{_TEAM}|{_ALTERNATE}|{_ROSTER}|[0-9]", title)


def is_about_accounts(title: str) -> bool:
    return _has(_ACCOUNT, title) or _is_alternate(title)


def _sites(column: list[str]) -> set[str]:
    return set(re.findall("dotabuff|opendota|stratz|steam", " ".join(column).lower()))


def _place(title: str) -> str:
    """Which of a team's players the title speaks of, such as "2" or "sub 1"."""
    text = re.sub(_NO_PLAYER_NUMBER, "", title.replace("_", " ").lower(), flags=re.DOTALL)
    return " ".join(re.findall(_OTHER_PLAYER, text) or re.findall(_PLACE, text))


def _has(pattern: str, title: str) -> bool:
    return bool(re.search(pattern, " ".join(title[:300].replace("_", " ").split()), re.I))


def header_row(grid: list[list[str]]) -> int | None:
    """Of the rows above the first account, the one that reads most like a header."""
    above = takewhile(lambda row: not any(map(_holds_account, row)), grid)
    words = "|".join((_ACCOUNT, _MMR, "timestamp", *_NAMES[:2]))
    return find_header(
        [*above], lambda row: sum(bool(cell) + 2 * _has(words, cell) for cell in row)
    )


def _holds_account(cell: str) -> bool:
    """A question that shows an example link is still a header."""
    return account_likeness(cell) > 0 and not _has(r"e\.g|example|\bex[:.]|\byour\b", cell)


def _is_alternate(title: str) -> bool:
    """ "Main account, not a smurf" is the main one; "Accounts other than your main" is not."""
    text = re.sub(_OTHER_PLAYER, "", title.replace("_", " ").lower())
    found = re.search(rf"(main|primary)|{_ALTERNATE}", text)
    return bool(found and not found[1])


def _account_columns(
    titles: list[str], columns: list[list[str]], free: list[int], has_main: bool
) -> tuple[list[int], list[int]]:
    """Those of main accounts, the likeliest first, and those of alternates."""
    scores, alternates = {}, []
    placed = {
        at
        for at, title in enumerate(titles)
        if _place(title) and not _is_alternate(title)
        if any(map(references if _has(_ACCOUNT, title) else account_likeness, columns[at]))
    }
    is_team = len({_place(titles[at]) for at in placed}) > 1
    for at in free:
        title, column = titles[at], columns[at]
        likeness = [account_likeness(cell) for cell in column if not says_nothing(cell)]
        if _has("discord", title) and 1 not in likeness:
            continue
        titled = _has(_ACCOUNT, title)
        mostly = sum(map(bool, likeness)) > len(likeness) / 2
        about_team = rf"{_TEAMMATE}|team" if _is_alternate(title) else _TEAMMATE
        whose = re.sub(about_team, "", title.lower()) if is_team else title
        if _has(_NOT_OWN, whose) and not _has(rf"\b(your|main) (own |main )?({_ACCOUNT})", title):
            continue
        if _is_alternate(title) and (mostly or _has(r"\balts?\b|smurf|account", title)):
            # A yes-or-no question is no column of accounts, nor is the alternates' MMR.
            if any(likeness) or not _has(rf"{_MMR}|^(do|have|are) you", title):
                alternates.append(at)
        elif mostly or (titled and any(map(references, column))):
            scores[at] = sum(map(account_likeness, column)) * (1 + titled) + titled
        elif is_team and _place(title) and _has("dotabuff|opendota|stratz", title):
            # Nobody has filled it in properly, which its rows must say.
            scores[at] = 0
            placed.add(at)
    ranked = sorted(scores, key=lambda at: -scores[at])
    if has_main:
        return [], alternates
    if not ranked:
        used = [at for at in alternates if any(map(account_likeness, columns[at]))]
        return used[:1], used[1:]
    others = [
        at
        for at in ranked[1:]
        if 1 in map(account_likeness, columns[at])
        or (is_team and at in placed)
        or (titles[at] and titles[at] == titles[ranked[0]])
    ]
    return [ranked[0], *others], alternates


def _mmr_column(titles: list[str], columns: list[list[str]], free: list[int]) -> list[int]:
    fitting = []
    for at in free:
        filled = [cell for cell in columns[at] if cell]
        read = (declared_mmr(cell) for cell in filled if not _has(r"\d[/:]\d+[/:]", cell))
        values = [each.mmr for each in read if each]
        if values and _has(_MMR, titles[at]) and not _is_alternate(titles[at]):
            fitting.append((_has(_NOT_CURRENT, titles[at]), at))
        elif (
            len(values) > 0.6 * len(filled)
            and median(values) >= 500
            and all(len(cell) < 15 and not _has(r"^[a-z_]+[#_]?\d+$", cell) for cell in filled)
            and not all(1950 < value < 2040 for value in values)
            and not _has(_OTHER_NUMBERS, titles[at])
        ):
            fitting.append((True, at + len(titles)))
    return [at % len(titles) for _, at in sorted(fitting)[:1]]


def _name_column(titles: list[str], columns: list[list[str]], free: list[int]) -> list[int]:
    wordy = [
        at
        for at in free
        if not _has(f"{_NOT_OWN}|winner|join", titles[at])
        and sum(len(cell) < 60 and not _NOT_A_NAME.search(cell) for cell in columns[at])
        > len(columns[at]) / 2
    ]
    titled = [at for words in _NAMES for at in wordy if _has(words, titles[at])]
    varied = [at for at in wordy if len(set(columns[at])) > 0.7 * len(columns[at])]
    return ([at for at in titled if at in varied] + titled + varied)[:1]
