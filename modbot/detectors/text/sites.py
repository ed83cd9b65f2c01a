"""What is known of web sites: whose they are, and which everybody links to."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Literal

from msgspec import Struct, json, structs

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

OWN = "this community"

# On an invite, a shortener or a host, anyone can have a page, so the page counts and not the site.
Standing = Literal["known", "invite", "shortener", "host", "unknown"]


class Sites(Struct, frozen=True):
    # Each owner's domains.
    official: dict[str, list[str]] = {}
    # The official domains whose near spellings are imitations.
    guarded: list[str] = []
    # Words that stand for an owner, and the words that phishing domains put beside them.
    brands: dict[str, str] = {}
    bait: list[str] = []
    common: frozenset[str] = frozenset()
    # Well-known too: where people send each other for help, and where guides and adverts mix.
    reference: frozenset[str] = frozenset()
    video: frozenset[str] = frozenset()
    # Pages on well-known sites that lead on to the address in their query.
    redirects: frozenset[str] = frozenset()
    # A host, or a host and the first part of a path.
    invites: frozenset[str] = frozenset()
    shorteners: frozenset[str] = frozenset()
    hosts: frozenset[str] = frozenset()
    # Paths on official sites under which everybody has a page.
    sections: frozenset[str] = frozenset()
    # Endings and hosts under which an address costs next to nothing.
    throwaway: frozenset[str] = frozenset()
    # Endings that make a link without "https://" or a path, and those that name a file.
    plain_endings: frozenset[str] = frozenset()
    file_endings: frozenset[str] = frozenset()

    def with_own(self, domains: Iterable[str]) -> "Sites":
        own = list(domains)
        return structs.replace(
            self, official=self.official | {OWN: own}, guarded=[*self.guarded, *own]
        )

    def owner_of(self, host: str) -> str | None:
        names = parents(host)
        return next((who for who, own in self.official.items() if not names.isdisjoint(own)), None)


@cache
def known_sites() -> Sites:
    sites = json.decode((files(__package__) / "sites.json").read_bytes(), type=Sites)
    return structs.replace(sites, common=sites.common | sites.reference | sites.video)


def is_ending(label: str, sites: Sites) -> bool:
    """Whether domains end in it."""
    known = _suffixes().publicsuffix(label, accept_unknown=False)
    return bool(known) and label not in sites.file_endings


def within(host: str, domains: Iterable[str]) -> bool:
    """Whether the host is one of the domains or under one. Only whole labels match."""
    return not parents(host).isdisjoint(domains)


def parents(host: str) -> set[str]:
    labels = host.split(".")
    return {".".join(labels[start:]) for start in range(len(labels))}


def site_of(host: str) -> str:
    """The part of a host that one owner registered."""
    if host.count(".") == 1 or host.replace(".", "").isdecimal():
        return host
    return _suffixes().privatesuffix(host) or host


@cache
def _suffixes() -> "PublicSuffixList":
    from publicsuffixlist import PublicSuffixList

    # Hosts come here in Unicode, and encoding the list would take most of the loading time.
    return PublicSuffixList(accept_encoded_idn=False)
