"""A post reduced to what it pushes."""

import re
from collections.abc import Sequence
from typing import Generic, TypeVar
from zlib import crc32

from msgspec import Struct

from modbot.detectors.copying.fingerprint import MIN_WORDS, fingerprint_words
from modbot.detectors.messages.result import ENOUGH, Signal
from modbot.detectors.messages.stance import WARNINGS, offers_something, stance_of
from modbot.detectors.text.links import Link
from modbot.detectors.text.reading import Reading
from modbot.units import DAY

TEXT_MARKS = 3
LINK_MARKS = 6
SHORT_TEXT = 3
# Most of what flags a message alone is telling once several accounts do it together.
SCAM_POINTS = 0.6
HINT_POINTS = 0.25
FRESH_ACCOUNT = 30 * DAY

Origin = TypeVar("Origin")

_KINDS = {"unknown": "site", "shortener": "address", "invite": "invite", "host": "page"}
# The address of an article, a bracket or a poll has a title or a number in it.
_TITLED = re.compile(r"[a-z\d][-_][a-z\d]|[/?=]\d\d|/(?:news|articles?|blog|wiki|guides?)/")
_SELLING = re.compile(
    r"shop|store|product|buy|deal|sale|merch|shirt|\b(?:ref|aff|bet|tees?)\b|coin"
)
_OFFERS = {"free", "cheap", "cheapest", "buy", "bought", "order", "ordered", "discount", "code"}
_OFFERS |= {"bonus", "boosting", "earn", "win", "claim", "sale", "price", "prices", "shirt"}


class Push(Struct, Generic[Origin], eq=False):
    # Whatever the caller needs to cite the post.
    origin: Origin
    author: str
    at: float
    # What it has in common with its like: a kind, a colon and a value.
    marks: tuple[str, ...]
    # A byte for each word, as in a fingerprint.
    words: bytes
    # Whether it leads somewhere unfamiliar, and whether it shows signs of a scam.
    linked: bool
    scam: bool
    # Whether the account is new. None where nothing shows it to be new or established.
    fresh: bool | None
    # Whether it is a case by itself.
    flagged: bool = False
    joined: bool = False


def push_of(
    origin: Origin,
    author: str,
    at: float,
    reading: Reading,
    signals: Sequence[Signal],
    fresh: bool | None,
    *,
    flagged: bool = False,
    other_marks: Sequence[str] = (),
    fewest_words: int = MIN_WORDS,
) -> Push[Origin] | None:
    """None for a post that could be part of no campaign."""
    links = _link_marks(reading) if reading.links else []
    points = round(sum([signal.points for signal in signals]), 2)
    scam = flagged or (points >= SCAM_POINTS and reading.leads_away)
    stance = stance_of(reading) if reading.leads_away and not flagged else "plain"
    if stance in WARNINGS and links:
        is_plain_alarm = stance == "alarm" and not offers_something(reading, in_links=False)
        if is_plain_alarm or not reading.has_live_link:
            return None
    if stance == "mention" and points < ENOUGH:
        # Members name a scam's site to talk about it, so mentions match only each other.
        links, scam = [f"{mark} named" for mark in links], False
    marks = [*links, *other_marks]
    # Any few words are a text beside a link or another sign; alone, anyone might say them.
    telling = bool(links) or scam
    text = fingerprint_words(reading.words, SHORT_TEXT if telling else fewest_words, telling)
    voice = ""
    if stance in WARNINGS:
        # A wave may hide behind a warning word, so the same one from several accounts counts.
        marks, voice, fresh = [], "warning ", False
    elif not scam and not fresh and links and _shares_a_page(reading, points):
        # Fans pass an article round, headline and all. The site alone is kept, for a scam wave.
        marks, text, fresh = [mark for mark in marks if kind_of(mark) != "address"], None, False
    elif not telling and reading.links:
        # Newcomers who each give their own profile say the same words, but push nothing together.
        voice = f"{_page(reading.links[0])} "
    if text:
        marks += [f"text:{voice}{key}" for key in text.keys[:TEXT_MARKS]]
    if not marks:
        return None
    words = text.words if text else b""
    return Push(origin, author, at, tuple(marks), words, bool(links), scam, fresh, flagged)


def _link_marks(reading: Reading) -> list[str]:
    marks = []
    for link in reading.links:
        if link.standing != "known":
            marks.append(f"{_KINDS[link.standing]}:{link.target}")
        if link.standing == "unknown":
            marks.append(f"address:{link.site} {_page(link)}")
    return list(dict.fromkeys(marks))[:LINK_MARKS]


def _page(link: Link) -> int:
    return crc32((link.host + link.path.partition("?")[0].rstrip("/")).encode(errors="replace"))


def _shares_a_page(reading: Reading, points: float) -> bool:
    """Whether it points to something to read, with no hint of a scam or a sale."""
    if points >= HINT_POINTS or reading.asks_for_contact or not _OFFERS.isdisjoint(reading.words):
        return False
    return all(
        link.standing == "unknown"
        and _TITLED.search(link.path.lower())
        and not _SELLING.search(f"{link.host}{link.path}".lower())
        for link in reading.links
        if link.standing != "known"
    )


def place_of(mark: str) -> str:
    """The site, or short link, that a link's mark stands for."""
    return mark.partition(":")[2].partition(" ")[0]


def kind_of(mark: str) -> str:
    return mark.partition(":")[0]
