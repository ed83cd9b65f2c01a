"""What the columns of a sign-up sheet mean, and which player of a row each is about."""

import re
from dataclasses import dataclass, field
from itertools import takewhile
from statistics import median

from modbot.files.sign_ups.cells import account_likeness, declared_mmr, references, says_nothing
from modbot.files.table import find_header

_ACCOUNT = r"dotabuff|opendota|stratz|steam|account|profile|friend.?(id|code)|dota.?2?.?id|\bid\b"
_ALTERNATE = r"\balts?\b|alternat|smurf|second|2nd|third|other|additional|extra"
_NOT_OWN = r"captain|\bteam|\brefer|vouch|duo|partner|play with|phone|\btime|\bdate|screenshot"
_NAMES = (r"discord(?!.?(user.?)?id)", r"name|nick|handle|\bign\b", r"member|player|user")
_MMR = r"mmr|rating|\belo\b"
_NOT_CURRENT = r"peak|high|max|best|last|previous|party|screenshot|proof"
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


@dataclass
class PlayerColumns:
    """The columns about one player. A sheet with a team on each row has several of these."""

    mains: list[int]
    alternates: list[int] = field(default_factory=list)
    name: list[int] = field(default_factory=list)
    mmr: list[int] = field(default_factory=list)
    # A captain is often listed again among the players.
    is_captain: bool = False
    # One cell lists the whole team.
    is_roster: bool = False


def player_columns(titles: list[str], columns: list[list[str]]) -> list[PlayerColumns]:
    mains, alternates = _account_columns(titles, columns)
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
    rest = [at for at in range(len(titles)) if at not in mains + alternates]
    for key, player in players.items():
        own = [at for at in rest if player.mains and (only or keys[at] == key)]
        player.mmr = _mmr_column(titles, columns, own)
        free = [at for at in own if at not in player.mmr]
        titled = [at for at in free if _has("|".join((*_NAMES, _TEAMMATE)), titles[at])]
        player.name = _name_column(titles, columns, free) or (titled[:1] if not only else [])
    return sorted(players.values(), key=lambda player: min(player.mains, default=len(titles)))


def is_about_accounts(title: str) -> bool:
    return _has(_ACCOUNT, title) or _is_alternate(title)


def _sites(column: list[str]) -> set[str]:
    return set(re.findall("dotabuff|opendota|stratz|steam", " ".join(column).lower()))


def _place(title: str) -> str:
    """Which of a team's players the title speaks of, such as "2" or "sub 1"."""
    text = re.sub(_NO_PLAYER_NUMBER, "", title.replace("_", " ").lower(), flags=re.DOTALL)
    return " ".join(re.findall(_OTHER_PLAYER, text) or re.findall(_PLACE, text))


def _has(pattern: str, title: str) -> bool:
    return bool(re.search(pattern, title.replace("_", " "), re.IGNORECASE))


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


def _account_columns(titles: list[str], columns: list[list[str]]) -> tuple[list[int], list[int]]:
    """Those of main accounts, the likeliest first, and those of alternates."""
    scores, alternates = {}, []
    placed = {
        at
        for at, title in enumerate(titles)
        if _place(title) and not _is_alternate(title) and any(map(account_likeness, columns[at]))
    }
    is_team = len({_place(titles[at]) for at in placed}) > 1
    for at, (title, column) in enumerate(zip(titles, columns, strict=True)):
        likeness = [account_likeness(cell) for cell in column if not says_nothing(cell)]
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
    if not ranked:
        used = [at for at in alternates if any(map(account_likeness, columns[at]))]
        return used[:1], used[1:]
    others = [
        at
        for at in ranked[1:]
        if 1 in map(account_likeness, columns[at])
        or (is_team and at in placed and not _has("discord", titles[at]))
        or (titles[at] and titles[at] == titles[ranked[0]])
    ]
    return [ranked[0], *others], alternates


def _mmr_column(titles: list[str], columns: list[list[str]], free: list[int]) -> list[int]:
    fitting = []
    for at in free:
        filled = [cell for cell in columns[at] if cell]
        values = [
            mmr for cell in filled if not _has(r"\d[/:]\d", cell) and (mmr := declared_mmr(cell))
        ]
        if values and _has(_MMR, titles[at]) and not _is_alternate(titles[at]):
            fitting.append((_has(_NOT_CURRENT, titles[at]), at))
        elif (
            len(values) > 0.6 * len(filled)
            and median(values) >= 500
            and all(len(cell) < 15 and not _has(r"^[a-z_]+[#_]?\d+$", cell) for cell in filled)
            and not all(1950 < value < 2040 for value in values)
            and not _has(r"hour|game|match|win|behavio|conduct|score|year|\bid\b|tag", titles[at])
        ):
            fitting.append((True, at + len(titles)))
    return [at % len(titles) for _, at in sorted(fitting)[:1]]


def _name_column(titles: list[str], columns: list[list[str]], free: list[int]) -> list[int]:
    wordy = [
        at
        for at in free
        if not _has(_NOT_OWN, titles[at])
        and sum(not _NOT_A_NAME.search(cell[:200]) for cell in columns[at]) > len(columns[at]) / 2
    ]
    titled = [at for words in _NAMES for at in wordy if _has(words, titles[at])]
    varied = [at for at in wordy if len(set(columns[at])) > 0.7 * len(columns[at])]
    return ([at for at in titled if at in varied] + titled + varied)[:1]
