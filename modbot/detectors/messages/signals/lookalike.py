"""A domain made to pass for an official one, or for the community's own."""

import re
from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz.distance import OSA, Indel, Postfix, Prefix

from modbot.detectors.messages.context import Community, Context
from modbot.detectors.messages.result import ENOUGH, SURE, Fact
from modbot.detectors.rules import Rule
from modbot.detectors.text.letters import latin, shape
from modbot.detectors.text.links import Link, defanged
from modbot.detectors.text.sites import OWN, site_of

LOOKALIKE = Rule("messages", "lookalike", "A domain imitates an official one, or the community's.")
# Shorter names are one letter away from too many honest ones.
MIN_MISSPELLED = 7
MIN_NAME = 4
# A longer name is known at a glance even when badly garbled.
LONG_NAME = 10
MIN_LIKENESS, MIN_LIKENESS_OF_REST = 0.75, 0.55
FAINT, HINT, NEARLY = 0.15, 0.5, 0.8


def signal(post: Context) -> Iterator[Fact]:
    if post.reading.links:
        found = filter(None, map(post.community.prepared(Lookalikes).of, post.reading.links))
        yield from sorted(found, key=lambda fact: -fact.points)[:1]


class Lookalikes:
    def __init__(self, community: Community) -> None:
        sites = community.sites
        self.of = lru_cache(maxsize=1024)(self._judge)
        self._guarded = [(domain, _name_of(domain)) for domain in sites.guarded]
        own = {_name_of(domain): OWN for domain in sites.official.get(OWN, ())}
        self._brands = {
            shape(brand): owner
            for brand, owner in (sites.brands | own).items()
            if owner != OWN or len(brand) >= MIN_NAME
        }
        self._sections = frozenset(sites.brands)
        self._bait = re.compile("|".join(map(shape, sites.bait)) or "$^")

    def _judge(self, link: Link) -> Fact | None:
        if link.standing != "unknown":
            return None
        found = [self._prefixed(link), self._branded(link)]
        found += [self._misspelled(link, domain, name) for domain, name in self._guarded]
        points, what = max(filter(None, found), key=lambda each: each[0], default=(0, ""))
        reason = f"Links to {defanged(link.host)}, which {what}."
        sure = points >= SURE and link.clickable
        return Fact(LOOKALIKE, points, reason, "scam", sure) if points else None

    def _prefixed(self, link: Link) -> tuple[float, str] | None:
        """An official domain at the front of somebody else's."""
        host = f".{latin(link.host)}".replace("-", ".")
        for domain, _ in self._guarded:
            if f".{domain.replace('-', '.')}." in host:
                return SURE, f"only begins like {defanged(domain)}"
        return None

    def _misspelled(self, link: Link, domain: str, name: str) -> tuple[float, str] | None:
        if len(name) < MIN_NAME:
            return None
        what, written = f"imitates {defanged(domain)}", link.site.partition(".")[0]
        ours, whole = shape(name), shape(written)
        if whole == ours:
            # The very name under another ending may be a fan's or the owner's own.
            return (ENOUGH if written.replace("-", "") == name.replace("-", "") else SURE), what
        if len(name) < MIN_MISSPELLED:
            return None
        labels = [x for x in re.split(r"[.-]", link.host)[:-1] if x != name]
        parts = {whole, self._bait.sub("", whole), *map(shape, labels)}.difference(self._brands)
        baited = bool(self._bait.search(shape(link.host + link.path[:60])))
        edits = min((OSA.distance(part, ours) for part in parts), default=len(ours))
        is_long = len(name) >= LONG_NAME
        if edits == 0 or (is_long and any(_garbles(part, ours) for part in parts)):
            return (SURE if baited else ENOUGH), what
        if edits == 1:
            # A short name one letter off can be a word of its own.
            return (SURE if baited else HINT), what
        if edits == 2 and whole[:2] == ours[:2]:
            return (ENOUGH if baited else HINT), what
        return (ENOUGH, what) if is_long and ours in whole else None

    def _branded(self, link: Link) -> tuple[float, str] | None:
        """Fan sites use a brand's name too, but not beside "gift" or "login"."""
        first, _, rest = link.host.partition(".")
        # Communities put their own server at discord.<their domain>.
        is_own_section = first in self._sections and not self._bait.search(shape(rest))
        host = shape(rest if is_own_section and link.host != link.site else link.host)
        for brand, owner in self._brands.items():
            if brand in host:
                what = f"borrows a name from {owner} but is not theirs"
                if self._bait.search(host.replace(brand, " ")):
                    return NEARLY, what
                return (HINT if self._bait.search(shape(link.path[:60])) else FAINT), what
        return None


def _garbles(written: str, name: str) -> bool:
    """Whether it is the name misspelled, and not another that shares a word with it."""
    edits = OSA.distance(written, name)
    if edits <= 2 or written[:1] != name[:1]:
        return edits <= 1 + (written[:1] == name[:1])
    start, end = Prefix.similarity(written, name), Postfix.similarity(written, name)
    if 2 * start >= len(name):
        return Indel.normalized_similarity(written[start:], name[start:]) >= MIN_LIKENESS_OF_REST
    if 2 * end >= len(name):
        return Indel.normalized_similarity(written[:-end], name[:-end]) >= MIN_LIKENESS_OF_REST
    return Indel.normalized_similarity(written, name) >= MIN_LIKENESS


def _name_of(domain: str) -> str:
    """A community on a shared host is known by its own label, not the host's."""
    return site_of(domain).partition(".")[0]
