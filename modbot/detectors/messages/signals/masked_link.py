"""A link whose visible text names one site while it leads to another."""

from modbot.detectors.messages.result import ENOUGH, SURE, Signal
from modbot.detectors.text.letters import latin
from modbot.detectors.text.links import Link, defanged, split_links
from modbot.detectors.text.sites import Sites


def masked_link(link: Link, sites: Sites) -> Signal | None:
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
        return Signal("masked_link", ENOUGH / 2, reason)
    return Signal("masked_link", SURE if sites.owner_of(shown.host) else ENOUGH, reason)


def _same_place(link: Link, other: Link) -> bool:
    return link.site == other.site or link.target == other.target
