"""A domain made to pass for an official one, or for the community's own."""

import re
from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz.distance import OSA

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
        allowed = 1 + (len(name) >= 10) + (len(name) >= 14)
        labels = re.split(r"[.-]", link.host)[:-1]
        parts = {whole, self._bait.sub("", whole), *(shape(x) for x in labels if x != name)}
        edits = min(OSA.distance(part, ours, score_cutoff=allowed + 1) for part in parts)
        baited = bool(self._bait.search(shape(link.host + link.path[:60])))
        if edits <= allowed:
            # A short name one letter off can be a word of its own.
            return (SURE if baited else ENOUGH if allowed > 1 or not edits else HINT), what
        if edits == allowed + 1:
            return (ENOUGH if baited and whole[:2] == ours[:2] else HINT), what
        return (ENOUGH, what) if len(name) >= 10 and ours in whole else None

    def _branded(self, link: Link) -> tuple[float, str] | None:
        """Fan sites use a brand's name too, but not beside "gift" or "login"."""
        host = shape(link.host)
        for brand, owner in self._brands.items():
            if brand in host:
                what = f"borrows a name from {owner} but is not theirs"
                if self._bait.search(host.replace(brand, " ")):
                    return NEARLY, what
                return (HINT if self._bait.search(shape(link.path[:60])) else FAINT), what
        return None


def _name_of(domain: str) -> str:
    """A community on a shared host is known by its own label, not the host's."""
    return site_of(domain).partition(".")[0]
