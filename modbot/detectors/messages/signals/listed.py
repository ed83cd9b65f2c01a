"""Domains and phrases that the moderators block or allow."""

import re
from collections.abc import Iterator

from msgspec import structs

from modbot.detectors.messages.context import Community, Context
from modbot.detectors.messages.result import SURE, Fact
from modbot.detectors.rules import Rule
from modbot.detectors.text.letters import UNSPACED, latin
from modbot.detectors.text.links import Link, defanged, host_of, link_to, page_of
from modbot.detectors.text.reading import Reading, read
from modbot.detectors.text.sites import Sites, parents
from modbot.detectors.text.words import WORD

BLOCKED_DOMAIN = Rule("messages", "blocked_domain", "It links to a blocked domain, page or invite.")
BLOCKED_PHRASE = Rule("messages", "blocked_phrase", "It uses a blocked phrase.")

_LETTER = rf"[^\W\d_{UNSPACED}]"
_DOTTED = re.compile(rf"(?:{_LETTER}|[\d.-])+")
_DIGIT_TWINS = {"a": "[a4]", "e": "[e3]", "i": "[il1]", "l": "[il1]", "o": "[o0]", "s": "[s5]"}


def signal(post: Context) -> Iterator[Fact]:
    return post.community.prepared(Lists).blocked(post.reading)


def without_allowed(reading: Reading, community: Community) -> Reading:
    return community.prepared(Lists).without_allowed(reading)


class Lists:
    def __init__(self, community: Community) -> None:
        rules, sites = community.settings, community.sites
        self._sites = sites
        self._blocked = _Places(rules.blocked_domains, sites)
        self._allowed = _Places(rules.allowed_domains, sites)
        self._blocked_phrases = _phrases(rules.blocked_phrases, sites)
        self._allowed_phrases = _phrases(rules.allowed_phrases, sites)

    def without_allowed(self, reading: Reading) -> Reading:
        """Only the allowed part is excused, so a scam gains nothing by including it."""
        if self._allowed:
            reading.links = [
                structs.replace(link, standing="known") if link in self._allowed else link
                for link in reading.links
            ]
        if self._allowed_phrases:
            for found in reversed(list(self._allowed_phrases.finditer(_letters(reading)))):
                reading.text = f"{reading.text[: found.start()]} {reading.text[found.end() :]}"
            reading.words = WORD.findall(reading.text)
        return reading

    def blocked(self, reading: Reading) -> Iterator[Fact]:
        links = [*reading.links, *self._named(reading)] if self._blocked else []
        for link in links:
            if link in self._blocked and link not in self._allowed:
                whole = self._blocked.has_site(link)
                place = defanged(link.host) if whole else f"a page on {defanged(link.host)}"
                verb = "Links to" if link.clickable else "Names"
                reason = f"{verb} {place}, which the moderators have blocked."
                # The config file can still block a whole official site, which everybody links to.
                sure = link.clickable and not (whole and self._sites.owner_of(link.host))
                yield Fact(BLOCKED_DOMAIN, SURE, reason, sure=sure, basis="list")
                break
        if self._blocked_phrases and self._blocked_phrases.search(_letters(reading)):
            reason = "Uses a phrase that the moderators have blocked."
            yield Fact(BLOCKED_PHRASE, SURE, reason, basis="list")

    def _named(self, reading: Reading) -> list[Link]:
        """Domains that make no link: in a link's label, or bare and with an unusual ending."""
        names = {name.strip(".-") for name in _DOTTED.findall(reading.text)}
        links = (link_to(name, self._sites) for name in sorted(names) if "." in name)
        return [structs.replace(link, clickable=False) for link in links if link]


class _Places:
    """Whole domains, single invites and short links, and pages on sites that everybody uses."""

    def __init__(self, entries: tuple[str, ...], sites: Sites) -> None:
        self._hosts: set[str] = set()
        self._targets: set[str] = set()
        self._pages: dict[str, list[tuple[str, frozenset[str]]]] = {}
        for entry in entries:
            link = link_to(entry, sites)
            if link and link.standing in ("invite", "shortener", "host"):
                self._targets.add(link.target.lower())
            elif link and link.standing == "known" and any(page := page_of(link)):
                self._pages.setdefault(link.host, []).append(page)
            else:
                self._hosts.add(host_of(entry))

    def __bool__(self) -> bool:
        return bool(self._hosts or self._targets or self._pages)

    def __contains__(self, link: Link) -> bool:
        if link.target.lower() in self._targets or self.has_site(link):
            return True
        path, query = page_of(link)
        return any(
            f"{path}/".startswith(f"{listed}/") and asked <= query
            for host in parents(link.host)
            for listed, asked in self._pages.get(host, ())
        )

    def has_site(self, link: Link) -> bool:
        return not self._hosts.isdisjoint(parents(link.host))


def _phrases(written: tuple[str, ...], sites: Sites) -> re.Pattern[str] | None:
    """Finds whole words, also run together, spelled out with gaps, or with digits for letters."""
    patterns = []
    for words in filter(None, (read(phrase, sites).words for phrase in written)):
        words = [latin(word).lower() for word in words]
        spelled = [[_DIGIT_TWINS.get(each, re.escape(each)) for each in word] for word in words]
        joined = r"\W*".join(f"(?:{''.join(word)}|{'[ .-]'.join(word)})" for word in spelled)
        before, after = _edge(words[0][0], "?<!"), _edge(words[-1][-1], "?!")
        patterns.append(before + joined + after)
    return re.compile("|".join(patterns)) if patterns else None


def _edge(character: str, look: str) -> str:
    """Keeps a word or a number from matching part of a longer one."""
    kinds = (kind for kind in (_LETTER, r"\d") if re.match(kind, character))
    return "".join(f"({look}{kind})" for kind in kinds)


def _letters(reading: Reading) -> str:
    return latin(reading.text).lower()
