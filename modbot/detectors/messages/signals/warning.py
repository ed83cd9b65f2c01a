"""A member who warns of a link, asks about it or only names it."""

from collections.abc import Iterator

from msgspec import structs

from modbot.detectors.messages.context import Context
from modbot.detectors.messages.result import ENOUGH, Excuse
from modbot.detectors.messages.signals.listed import BLOCKED_PHRASE
from modbot.detectors.messages.signals.wording import points_of
from modbot.detectors.messages.stance import WARNINGS, only_tells, stance_of
from modbot.detectors.rules import Rule

WARNING = Rule("messages", "warning", "Spares a member who warns of a scam, or asks about it.")
ONLY_NAMED = Rule("messages", "only_named", "Spares a domain that cannot be clicked, with no lure.")
NO_LURE = Rule("messages", "no_lure", "A sentence that offers and urges nothing is never sure.")
MOST = 0.6 * ENOUGH


def signal(post: Context) -> Iterator[Excuse]:
    reading = post.reading
    # A blocked phrase may itself sound like a warning, as "fake id" does.
    if not (post.facts or reading.leads_away) or any(f.rule is BLOCKED_PHRASE for f in post.facts):
        return
    stance = stance_of(reading)
    if stance in WARNINGS:
        reason = "It reads as a warning or a question. That does not make its link safe."
        yield Excuse(WARNING, reason, MOST, warns=True)
    elif stance == "mention" and not _reads_as_scam(post):
        yield Excuse(ONLY_NAMED, "It only names a site, with nothing to click.", MOST)
    elif post.facts and reading.links and (stance != "plain" or only_tells(reading)):
        yield Excuse(NO_LURE, "It may only be speaking of its link.")


def _reads_as_scam(post: Context) -> bool:
    """By its own words, without those in the address."""
    links = [structs.replace(link, host="", path="") for link in post.reading.links]
    return points_of(structs.replace(post.reading, links=links), post.community.model) >= ENOUGH
