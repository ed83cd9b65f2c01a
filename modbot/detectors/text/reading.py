"""A text taken apart once, for every signal to look at."""

import re

from msgspec import Struct

from modbot.detectors.text.letters import folded
from modbot.detectors.text.links import EMPHASIS, PROGRAM, Link, split_links
from modbot.detectors.text.sites import Sites, known_sites
from modbot.detectors.text.words import WORD, holds

# The longest post that any platform takes.
MAX_CHARACTERS = 40_000
# Left where an unfamiliar link stood. It is no part of any word.
LINK_SIGN = "\x00"

# Mentions, channel names and custom emoji.
_MARKUP = re.compile(r"<(?:[@#][!&]?|a?:\w+:|t:)\d+(?::\w)?>")
_PING = re.compile(r"@(?:everyone|here)\b")
_MENTION = re.compile(r"<@[!&]?\d+>|(?<![\w<])@\w+")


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
    def offers(self) -> bool:
        """Whether it holds out something to gain, in its words or in an unfamiliar address."""
        paths = " ".join(link.path for link in self.links if link.standing != "known")
        return holds("offers", self.words + WORD.findall(paths.lower()))

    @property
    def leads_away(self) -> bool:
        """Whether it gives a reader somewhere unfamiliar to go."""
        return self.asks_for_contact or self.has_unfamiliar_link

    @property
    def has_unfamiliar_link(self) -> bool:
        return bool(self.links) and any(link.standing != "known" for link in self.links)

    @property
    def has_program(self) -> bool:
        return any(link.standing != "known" and PROGRAM.search(link.path) for link in self.links)

    @property
    def has_live_link(self) -> bool:
        """Whether an unfamiliar link can be clicked. A bare domain cannot."""
        return any(link.clickable and link.standing != "known" for link in self.links)


def read(text: str, sites: Sites | None = None) -> Reading:
    text = text[:MAX_CHARACTERS].replace(LINK_SIGN, " ")
    text, links = split_links(text, sites or known_sites(), LINK_SIGN)
    mentions = len(set(_MENTION.findall(text))) if "@" in text else 0
    if "<" in text:
        text = _MARKUP.sub(" ", text)
    text = folded(text.translate(EMPHASIS))
    pings = 0
    if "@" in text:
        text, pings = _PING.subn(" ", text)
    words = WORD.findall(text)
    return Reading(words, links, holds("contact", words), text, mentions, pings)
