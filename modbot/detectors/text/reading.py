"""A text taken apart once, for every signal to look at."""

import re

from msgspec import Struct

from modbot.detectors.text.letters import folded
from modbot.detectors.text.links import Link, split_links
from modbot.detectors.text.sites import Sites

MAX_CHARACTERS = 6000
# Left where an unfamiliar link stood. It is no part of any word.
LINK_SIGN = "\x00"

# Mentions, channel names and custom emoji.
_MARKUP = re.compile(r"<(?:[@#][!&]?|a?:\w+:|t:)\d+(?::\w)?>")
_EMPHASIS = str.maketrans("’", "'", "*_~|`")
_WORD = re.compile(r"[^\W\d]+(?:'[a-z]+)?|\d+|[$€£%+@]")
_PING = re.compile(r"@(?:everyone|here)\b")
_CONTACT = re.compile(
    r"\b(?:(?:dm|pm|message|msg|inbox|contact|text|add) (?:me|us)|dms? (?:for|if|now)"
    r"|(?:direct|private) m[ae]ssage|friend request|(?:my|in) bio|my profile|telegram|whatsapp"
    r"|qr)\b"
)
_MENTION = re.compile(r"<@[!&]?\d+>|(?<![\w<])@\w+")
# Searching for the pattern is slow, and nearly every text has none of these.
_CONTACT_HINTS = frozenset(
    "me us dm dms message massage request bio profile telegram whatsapp qr".split()  # noqa: SIM905
)


class Reading(Struct, gc=False):
    # Lower-case and undisguised, without links and mentions.
    words: list[str]
    links: list[Link]
    asks_for_contact: bool
    # What the words were taken from, with its punctuation.
    text: str = ""
    # How many different members or roles it calls.
    mentions: int = 0
    # How often it calls everyone.
    pings: int = 0

    @property
    def pings_everyone(self) -> bool:
        return self.pings > 0

    @property
    def leads_away(self) -> bool:
        """Whether it gives a reader somewhere unfamiliar to go. A scam has to."""
        return self.asks_for_contact or self.has_unfamiliar_link

    @property
    def has_unfamiliar_link(self) -> bool:
        return bool(self.links) and any(link.standing != "known" for link in self.links)

    @property
    def has_live_link(self) -> bool:
        """Whether an unfamiliar link can be clicked. A bare domain cannot."""
        return any(link.clickable and link.standing != "known" for link in self.links)


def read(text: str, sites: Sites) -> Reading:
    text, links = split_links(text[:MAX_CHARACTERS].replace(LINK_SIGN, " "), sites, LINK_SIGN)
    mentions = len(set(_MENTION.findall(text))) if "@" in text else 0
    if "<" in text:
        text = _MARKUP.sub(" ", text)
    text = folded(text).translate(_EMPHASIS)
    pings = 0
    if "@" in text:
        text, pings = _PING.subn(" ", text)
    words = _WORD.findall(text)
    contact = not _CONTACT_HINTS.isdisjoint(words) and bool(_CONTACT.search(" ".join(words)))
    return Reading(words, links, contact, text, mentions, pings)
