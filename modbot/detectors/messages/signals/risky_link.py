"""A link of the kind that scams favour. Honest links are too, now and then, so it only adds."""

import re

from modbot.detectors.messages.result import Signal
from modbot.detectors.text.links import PROGRAM, Link, defanged
from modbot.detectors.text.sites import Sites, within

POINTS = 0.25


def risky_link(link: Link, sites: Sites) -> Signal | None:
    if link.standing == "known":
        return None
    unknown = link.standing == "unknown"
    words = re.split(r"[\W\d_]+", link.host)[:-1]
    signs = {
        "hides where it leads": link.standing == "shortener",
        "offers a program": bool(PROGRAM.search(link.path)),
        "is a throwaway address": unknown and within(link.host, sites.throwaway),
        "has bait in its name": unknown
        and any(
            word.startswith(bait) or word.endswith(bait) for word in words for bait in sites.bait
        ),
    }
    found = [sign for sign, holds in signs.items() if holds][:2]
    reason = f"Its link to {defanged(link.host)} {' and '.join(found)}."
    return Signal("risky_link", POINTS * len(found), reason) if found else None
