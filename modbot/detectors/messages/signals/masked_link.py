"""A link whose visible text names one site while it leads to another."""

from collections.abc import Iterator

from modbot.detectors.messages.context import Context
from modbot.detectors.messages.result import ENOUGH, SURE, Fact
from modbot.detectors.rules import Rule
from modbot.detectors.text.letters import latin
from modbot.detectors.text.links import Link, defanged, split_links
from modbot.detectors.text.sites import Sites

MASKED_LINK = Rule("messages", "masked_link", "A link reads as one site and leads to another.")


def signal(post: Context) -> Iterator[Fact]:
    found = [fact for link in post.reading.links if (fact := _masked(link, post.community.sites))]
    yield from sorted(found, key=lambda fact: -fact.points)[:1]


def _masked(link: Link, sites: Sites) -> Fact | None:
    # Between well-known sites it is a mirror or a joke, and nobody is harmed.
    if not link.shown or link.standing == "known":
        return None
    rest, named = split_links(latin(link.shown).replace("*", "").strip("_~` "), sites)
    if not named or any(_same_place(link, other) for other in named):
        return None
    shown = named[0]
    reason = f"A link reads {defanged(shown.host)} but leads to {defanged(link.host)}."
    # "My review of example.com" names a site without claiming to lead there.
    if len(rest.split()) > 2 and not shown.path:
        return Fact(MASKED_LINK, ENOUGH / 2, reason, "scam")
    sure = bool(sites.owner_of(shown.host))
    return Fact(MASKED_LINK, SURE if sure else ENOUGH, reason, "scam", sure)


def _same_place(link: Link, other: Link) -> bool:
    return link.site == other.site or link.target == other.target
