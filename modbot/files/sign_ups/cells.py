"""Accounts and names as players type them into a form."""

import re
import unicodedata

from modbot.detectors.text.letters import shape
from modbot.files import cells
from modbot.text import plain

_LINK = r"(?:https?://|www\.|[\w.-]*\b(?:dotabuff|opendota|stratz|steamcommunity)\.com/|s\.team/)[^\s,;|<>()]+"
_REFERENCE = re.compile(
    rf"{_LINK}|STEAM_\d:\d:\d+|\[?U:1:\d+\]?|\b(?:dota|steam|match):[\w-]+"
    r"|\d[.,]\d+E\+?\d+|(?<![\w.#/-])\d{5,20}(?![\w/-])",
    re.IGNORECASE,
)
_PROFILE = re.compile(
    r"/(?:players?|profiles|id|p|user)/|^(?:STEAM_|\[?U:1:|dota:|7656119\d{10}$)", re.I
)
ROUNDED = re.compile(r"\d[.,]\d+E", re.IGNORECASE)
_GROUPED = re.compile(r"\d{1,3}([,.'\s])\d{3}(?:\1\d{3})+")
_NOTHING = re.compile(
    r"^\W*(?:n|x|0|na|n\W?a|non|nil|nah|naw|nop|nope|null|nein|keine?|n[aã]o|нет|нету|zero|same)?\W*$"
    r"|\b(?:no|none|not|nope|nothing|never|only|n/a|don.?t|haven.?t|just)\b",
    re.IGNORECASE,
)
_DISCORD_ID = re.compile(r"(?<![\d/])(?!7656119)\d{17,19}(?!\d)")
_NOBODY = re.compile(
    r"\W*(?:n\W?a|none|no|null|tb[ad]|unknown|free agent|fa|unassigned|0)?\W*", re.I
)
_OWN_ACCOUNT = re.compile(
    r"\b(?:alts?|smurfs?|(?:real|actual|main|other|old|new|second|2nd|alternate|previous"
    r"|another|my) (?:\w+ )?(?:acc\w*|profile|id|dotabuff)|(?:my|real) main(?! (?!is|was)[a-z])"
    r"|also (?:play|have|use)|play on|main(?=\s*[:=-]|\s*$)"
    r"|основа|мейн|твинк|смурф|cuenta|conta)\b",
    re.IGNORECASE,
)
_DENIED = re.compile(rf"\b(?:not|(?:is|are|ai)n.?t) (?:\w+ )?{_OWN_ACCOUNT.pattern}", re.IGNORECASE)
_SOMEBODY_ELSE = re.compile(
    r"\b(?:friend(?!.?(?:id|code))|buddy|duo|partner|brother|sister|team.?mate|captain|vouch|refer"
    r"|his\b|her\b|their\b|(?:play|team|queue)\w* with"
    r"|(?:is|was|to|against|vs|like|reports?) an? (?:\w+ )?(?:smurf|alt)\b"
    r"|(?:by|as|from|than|against|about)\s*$)",
    re.IGNORECASE,
)
_TAG = re.compile(r"#\s*\d{1,4}\b|\(.*?\)|\[.*?\]")
_LONGEST = 2000


def references(cell: str) -> list[str]:
    """Each link or id in the cell, without the words and punctuation around it."""
    if _GROUPED.fullmatch(cell):
        return [re.sub(r"\D", "", cell)]
    return [found.rstrip(".!?:'\"") for found in _REFERENCE.findall(cell[:_LONGEST])]


def account_likeness(cell: str) -> float:
    """1 for a sure account; less for a bare number, which could be anything."""
    found = references(cell)
    if any(_PROFILE.search(each) for each in found):
        return 1
    return 0.5 * any(each.isdecimal() and 7 <= len(each) <= 10 for each in found)


def says_nothing(cell: str) -> bool:
    return cell.casefold() in cells.MISSING or bool(_NOTHING.search(cell[:_LONGEST]))


def is_prose(cell: str) -> bool:
    """Whether it says more than an account and a label for it."""
    return len(re.findall(r"[^\W\d]{2,}", _REFERENCE.sub("", cell[:_LONGEST]))) > 1


def speaks_of_others(cell: str) -> bool:
    """Whether it says no, and goes on about somebody else."""
    return bool(re.match(r"(?i)\W*no(?:ne|pe)?\b", cell) and _SOMEBODY_ELSE.search(cell[:_LONGEST]))


def mentions(cell: str) -> list[tuple[str, bool]]:
    """Each profile in a free text, and whether the words beside it make it the writer's own."""
    found = list(_REFERENCE.finditer(cell[:_LONGEST]))
    between = _REFERENCE.split(cell[:_LONGEST])
    named, is_own = [], False
    for match, before, after in zip(found, between, between[1:], strict=False):
        # The sentence that it stands in.
        near = re.split(r"[.!?;]\s", before)[-1]
        near += " " + re.split(r"[.!?;,]\s", after)[0] * (match is found[-1] and not is_prose(near))
        is_listed_on = is_own and not is_prose(near)
        is_claimed = _OWN_ACCOUNT.search(_DENIED.sub("", near))
        is_own = bool(is_listed_on or is_claimed) and not _SOMEBODY_ELSE.search(near)
        (written,) = references(match[0])[:1] or [match[0]]
        if account_likeness(written) >= (0.5 if is_own else 1):
            named.append((written, is_own))
    return named


def discord_id(cell: str) -> int | None:
    """Not one whose last digits a spreadsheet has turned into zeros."""
    found = _DISCORD_ID.search(cell[:100])
    is_whole = found and int(found[0]) < 2**63 and found[0][15:].strip("0")
    return int(found[0]) if found and is_whole else None


def name_in(cell: str) -> str:
    """A person's or a team's name; nothing for a placeholder, an id or a rounded id."""
    name = " ".join(re.sub(rf"[(<@!]*{_DISCORD_ID.pattern}[)>]*", "", plain(cell, 100)).split())
    name = unicodedata.normalize("NFKC", name)
    return "" if _NOBODY.fullmatch(name) or ROUNDED.match(name) else name[:80]


def handle_of(name: str) -> str:
    """A Discord name as it is compared: "@Ann" and "ann#0" are "ann"."""
    return re.sub(r"^@|#0+$", "", name).casefold()


def are_alike(name: str | None, other: str | None) -> bool:
    """Whether two names differ only in case, marks, look-alike letters, or a tag beside them."""
    one, two = (re.sub(r"[\W_]", "", shape(_TAG.sub("", each or ""))) for each in (name, other))
    return bool(name) and (name == other or one == two != "")
