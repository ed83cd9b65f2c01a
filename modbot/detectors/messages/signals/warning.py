"""A member who warns of a link, reports it, asks about it or only names it."""

from collections.abc import Iterator

from modbot.detectors.messages.context import Context
from modbot.detectors.messages.result import ENOUGH, Excuse
from modbot.detectors.messages.signals.listed import BLOCKED_PHRASE
from modbot.detectors.rules import Rule

WARNING = Rule("messages", "warning", "Spares a member who warns of a scam, or asks about it.")
ONLY_NAMED = Rule("messages", "only_named", "Spares a domain that cannot be clicked, with no lure.")
NO_LURE = Rule("messages", "no_lure", "A sentence that offers and urges nothing is never sure.")
# The model's odds from which a text is a warning. Whoever shows a scam's picture needs few words.
WARNS, CAPTION_WARNS = -1.0, -2.5
MOST = 0.6 * ENOUGH
# Fewer are a caption, and no sentence about the link.
MIN_WORDS = 4


def signal(post: Context) -> Iterator[Excuse]:
    reading = post.reading
    # A blocked phrase may itself sound like a warning, as "fake id" does.
    if not (post.facts or reading.leads_away) or any(f.rule is BLOCKED_PHRASE for f in post.facts):
        return
    # A hidden link is not how anyone shows a scam to others.
    if any(link.shown and link.standing != "known" for link in reading.links):
        return
    is_caption = post.message.pictures and not (reading.leads_away or post.lures)
    least = CAPTION_WARNS if is_caption else WARNS
    if reading.words and post.odds["warning"] >= max(least, post.odds["harm"]):
        reason = "It reads as a warning or a question. That does not make its link safe."
        yield Excuse(WARNING, reason, MOST, warns=True)
    elif post.lures or not reading.has_unfamiliar_link:
        return
    elif not reading.has_live_link:
        yield Excuse(ONLY_NAMED, "It only names a site, with nothing to click.", MOST)
    elif post.facts and len(reading.words) >= MIN_WORDS:
        yield Excuse(NO_LURE, "It may only be speaking of its link.")
