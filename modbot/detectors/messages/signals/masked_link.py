"""A link whose visible text names one site while it leads to another."""

from collections.abc import Iterator

from modbot.detectors.messages.context import Context
from modbot.detectors.messages.result import ENOUGH, SURE, Fact
from modbot.detectors.rules import Rule
from modbot.detectors.text.letters import latin, visible
from modbot.detectors.text.links import Link, defanged, split_links
from modbot.detectors.text.sites import OWN, Sites

MASKED_LINK = Rule("messages", "masked_link", "A link reads as one site and leads to another.")


def signal(post: Context) -> Iterator[Fact]:
    found = [fact for link in post.reading.links if (fact := _masked(link, post.community.sites))]
    yield from sorted(found, key=lambda fact: -fact.points)[:1]


def _masked(link: Link, sites: Sites) -> Fact | None:
    # Between well-known sites it is a mirror or a joke, and nobody is harmed.
    if not link.shown or link.standing == "known":
        return None
    rest, named = split_links(latin(visible(link.shown)), sites)
    if not named or any(_same_place(link, other) for other in named):
        return None
    shown = named[0]
    reason = f"A link reads {defanged(shown.host)} but leads to {defanged(link.host)}."
    owner = sites.owner_of(shown.host)
    # "My review of example.com" names a site without claiming to lead there.
    only_names = len(rest.split()) > 2 and not shown.path
    # A community writes its own address over the link to its form or its server.
    labels_a_page = owner in (OWN, None) and link.standing != "unknown"
    if only_names or labels_a_page:
        return Fact(MASKED_LINK, ENOUGH / 2, reason, "scam")
    return Fact(MASKED_LINK, SURE if owner else ENOUGH, reason, "scam", sure=bool(owner))


def _same_place(link: Link, other: Link) -> bool:
    return link.site == other.site or link.target == other.target
