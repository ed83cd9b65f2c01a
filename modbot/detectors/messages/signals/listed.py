"""Domains and phrases that the moderators block or allow."""

from collections.abc import Iterator

from msgspec import structs

from modbot.detectors.messages.context import Community, Context
from modbot.detectors.messages.result import SURE, Fact
from modbot.detectors.rules import Rule
from modbot.detectors.text.links import Link, defanged, host_of, page_of, split_links
from modbot.detectors.text.reading import Reading, read
from modbot.detectors.text.sites import Sites, parents

BLOCKED_DOMAIN = Rule("messages", "blocked_domain", "It links to a blocked domain, page or invite.")
BLOCKED_PHRASE = Rule("messages", "blocked_phrase", "It uses a blocked phrase.")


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
            text = _spaced(reading)
            for phrase in self._allowed_phrases:
                text = text.replace(phrase, " ")
            reading.words = text.split()
        return reading

    def blocked(self, reading: Reading) -> Iterator[Fact]:
        for link in reading.links if self._blocked else ():
            if link in self._blocked and link not in self._allowed:
                whole = self._blocked.has_site(link)
                place = defanged(link.host) if whole else f"a page on {defanged(link.host)}"
                reason = f"Links to {place}, which the moderators have blocked."
                # The config file can still block a whole official site, which everybody links to.
                sure = link.clickable and not (whole and self._sites.owner_of(link.host))
                yield Fact(BLOCKED_DOMAIN, SURE, reason, sure=sure, basis="list")
                break
        text = _spaced(reading) if self._blocked_phrases else ""
        if any(phrase in text for phrase in self._blocked_phrases):
            reason = "Uses a phrase that the moderators have blocked."
            yield Fact(BLOCKED_PHRASE, SURE, reason, basis="list")


class _Places:
    """Whole domains, single invites and short links, and pages on sites that everybody uses."""

    def __init__(self, entries: tuple[str, ...], sites: Sites) -> None:
        self._hosts: set[str] = set()
        self._targets: set[str] = set()
        self._pages: dict[str, list[tuple[str, frozenset[str]]]] = {}
        for entry in entries:
            links = split_links(f"https://{entry.rpartition('://')[2]}", sites)[1]
            if links and links[0].standing in ("invite", "shortener", "host"):
                self._targets.add(links[0].target)
            elif links and links[0].standing == "known" and any(page := page_of(links[0])):
                self._pages.setdefault(links[0].host, []).append(page)
            else:
                self._hosts.add(host_of(entry))

    def __bool__(self) -> bool:
        return bool(self._hosts or self._targets or self._pages)

    def __contains__(self, link: Link) -> bool:
        if link.target in self._targets or self.has_site(link):
            return True
        path, query = page_of(link)
        return any(
            f"{path}/".startswith(f"{listed}/") and asked <= query
            for host in parents(link.host)
            for listed, asked in self._pages.get(host, ())
        )

    def has_site(self, link: Link) -> bool:
        return not self._hosts.isdisjoint(parents(link.host))


def _phrases(written: tuple[str, ...], sites: Sites) -> list[str]:
    return [_spaced(reading) for each in written if (reading := read(each, sites)).words]


def _spaced(reading: Reading) -> str:
    return f" {' '.join(reading.words)} "
