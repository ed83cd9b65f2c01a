"""A link of the kind that scams favour. Honest links are too, now and then, so it only adds."""

import re
from collections.abc import Iterator

from msgspec import structs

from modbot.detectors.messages.context import Context
from modbot.detectors.messages.result import Fact
from modbot.detectors.messages.signals.lookalike import LOOKALIKE
from modbot.detectors.rules import Rule
from modbot.detectors.text.links import PROGRAM, Link, defanged
from modbot.detectors.text.sites import Sites, within

RISKY_LINK = Rule("messages", "risky_link", "A link is shortened, cheap, baited or a program.")
POINTS = 0.25


def signal(post: Context) -> Iterator[Fact]:
    found = [fact for link in post.reading.links if (fact := _risky(link, post.community.sites))]
    # A look-alike rests on the same letters of the address, so only the stronger counts.
    counted = sum(fact.points for fact in post.facts if fact.rule is LOOKALIKE)
    if found and (worst := max(found, key=lambda fact: fact.points)).points > counted:
        yield structs.replace(worst, points=worst.points - counted)


def _risky(link: Link, sites: Sites) -> Fact | None:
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
    return Fact(RISKY_LINK, POINTS * len(found), reason, "scam") if found else None
