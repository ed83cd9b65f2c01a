"""What people type or paste to name an account, a match or a ring."""

import re
from hashlib import sha256
from typing import Literal, NamedTuple

from modbot.errors import ModbotError
from modbot.text import plain

# "steam" is a vanity name, which only Steam can turn into an account id. Likewise a
# "post" on Reddit stands for its author.
Platform = Literal["dota", "match", "x", "reddit", "ring", "steam", "post"]
Source = Literal["dota", "x", "reddit"]
SOURCES: tuple[Source, ...] = ("dota", "x", "reddit")

STEAM_ID_BASE = 76561197960265728
_ANONYMOUS = 2**32 - 1
# Account ids have not come this far; match ids passed it in 2016.
_HIGHEST_LIKELY_ACCOUNT = 2_500_000_000
_MAX_LENGTH = 2000


class Target(NamedTuple):
    platform: Platform
    name: str

    def __str__(self) -> str:
        return f"{self.platform}:{self.name}"

    @property
    def url(self) -> str | None:
        base = _PAGES.get(self.platform)
        return base + self.name if base and re.fullmatch(r"[\w-]+", self.name, re.ASCII) else None


_PAGES = {
    "dota": "https://www.opendota.com/players/",
    "match": "https://www.opendota.com/matches/",
    "x": "https://x.com/",
    "reddit": "https://www.reddit.com/user/",
}
_NUMBER = r"(\d{1,18})"
_HANDLE = r"(\w{1,20})"
_NAME = r"([\w-]{2,32})"
# Accounts from files may go by ids that no service would allow.
_STORED_NAME = r"[\w-]{1,64}"
_HOST = r"(?:https?://)?(?:[\w-]+\.)?"
_REST = r"(?:[/?#]\S*)?"
_STATS = r"(?:dotabuff|opendota|stratz)\.com/(?:[a-z]{2}-[a-z]{2}/)?(?:esports/)?"
_X_PAGES = r"(?!(?:i|home|search|explore|hashtag|intent|settings|messages|share)\b)"
_REDDIT_POST = (
    rf"{_HOST}(?:redd\.it|reddit\.com(?:/r/\w+)?/comments)/([a-z\d]{{1,13}})"
    rf"(?:/[^/?#\s]*/([a-z\d]{{1,13}}))?{_REST}"
)
_FORMS: tuple[tuple[Platform, str], ...] = (
    ("dota", rf"(?:dota|steam):\s*{_NUMBER}"),
    ("dota", rf"(?:dota:)?\[?U:1:{_NUMBER}\]?"),
    ("dota", rf"{_HOST}steamcommunity\.com/profiles/(?:\[U:1:)?{_NUMBER}\]?{_REST}"),
    ("dota", rf"{_HOST}{_STATS}players?/{_NUMBER}(?:-[\w-]*)?{_REST}"),
    ("match", rf"match(?::\s*|\s+){_NUMBER}"),
    ("match", rf"{_HOST}{_STATS}match(?:es)?/{_NUMBER}{_REST}"),
    ("steam", rf"steam:\s*{_NAME}"),
    ("steam", rf"{_HOST}steamcommunity\.com/id/{_NAME}{_REST}"),
    ("x", rf"(?:x|twitter):\s*@?({_STORED_NAME})"),
    ("x", rf"@{_HANDLE}"),
    ("reddit", rf"reddit:({_STORED_NAME})"),
    ("x", rf"{_HOST}(?:x|twitter|fxtwitter|vxtwitter|fixupx)\.com/{_X_PAGES}@?{_HANDLE}{_REST}"),
    ("reddit", rf"(?:reddit:\s*(?:/?u/)?|/?u(?:ser)?/){_NAME}/?"),
    ("reddit", rf"{_HOST}reddit\.com/u(?:ser)?/{_NAME}{_REST}"),
    ("ring", rf"ring:\s*{_NUMBER}"),
)


def readings(written: str) -> list[Target]:
    """Everything that the text could name, the likeliest first."""
    # Discord puts links in angle brackets, but also mentions, which are not handles.
    text = re.sub(r"^<(?!@)(.*)>$", r"\1", written[:_MAX_LENGTH].strip()).strip("\"'`")
    if old := _whole(r"(?:dota:)?STEAM_[0-5]:([01]):(\d{1,10})", text):
        return [_account(2 * int(old[2]) + int(old[1]))]
    if post := _whole(_REDDIT_POST, text):
        return [Target("post", (f"t1_{post[2]}" if post[2] else f"t3_{post[1]}").lower())]
    for platform, form in _FORMS:
        if found := _whole(form, text):
            if platform == "dota":
                return [_account(int(found[1]))]
            numbered = platform in ("match", "ring")
            return [Target(platform, str(int(found[1])) if numbered else found[1])]
    if _whole(_NUMBER, text):
        return _number(int(text))
    if _whole(_NAME, text):
        on_x = [Target("x", text)] if _whole(_HANDLE, text) else []
        return [*on_x, Target("reddit", text), Target("steam", text)]
    raise ModbotError(
        f'"{plain(written, 60)}" is not an account or a match. Paste its link, or write '
        "dota:<id>, match:<id>, x:<handle> or reddit:<name>."
    )


def parse_target(written: str) -> Target:
    """The one thing named. A number that fits both an account and an old match is the account."""
    found = readings(written)
    if len(found) > 1 and found[0].platform != "dota":
        raise ModbotError(f"That could be {' or '.join(map(str, found))}. Write the one you mean.")
    return found[0]


def typeable(name: str, fallback: str) -> str:
    """A name that `parse_target` reads back, so that every subject can be asked for."""
    plain_names = (each for each in (name, fallback) if _whole(_STORED_NAME, each))
    return next(plain_names, None) or sha256(fallback.encode(errors="replace")).hexdigest()[:16]


def spellings(target: Target) -> list[str]:
    """The ways in which a note might name the account."""
    if target.platform != "dota":
        return [target.name]
    half, odd = divmod(account := int(target.name), 2)
    return [target.name, str(account + STEAM_ID_BASE), *(f"STEAM_{n}:{odd}:{half}" for n in "01")]


def find_targets(message: str) -> list[Target]:
    """The accounts and matches that a message links to, each once."""
    found: dict[Target, None] = {}
    for link in re.findall(r"https?://[^\s<>()|*]+", message):
        try:
            found[parse_target(link.rstrip(".,;:!?"))] = None
        except ModbotError:
            continue
    return list(found)


def _whole(form: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(form, text, re.IGNORECASE | re.ASCII)


def _number(number: int) -> list[Target]:
    match = Target("match", str(number))
    if number < _HIGHEST_LIKELY_ACCOUNT:
        return [_account(number), match]
    return [_account(number)] if number >= STEAM_ID_BASE or number == _ANONYMOUS else [match]


def _account(number: int) -> Target:
    account = number - STEAM_ID_BASE if number >= STEAM_ID_BASE else number
    if account in (0, _ANONYMOUS):
        raise ModbotError(f"{number} stands for every anonymous player, not for an account.")
    if account > _ANONYMOUS:
        raise ModbotError(f"{number} is not a Steam account id.")
    return Target("dota", str(account))
