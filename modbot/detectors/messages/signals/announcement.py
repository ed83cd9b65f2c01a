"""A captain who calls everyone to an invite, a form or a short link, and dangles nothing."""

from collections.abc import Iterator

from modbot.detectors.messages.context import Context
from modbot.detectors.messages.model import HARMFUL
from modbot.detectors.messages.result import ENOUGH, Excuse
from modbot.detectors.rules import Rule
from modbot.detectors.text.links import PROGRAM

ANNOUNCEMENT = Rule(
    "messages", "announcement", "Spares a call to an invite or a form that offers nothing."
)
# A newcomer's points still flag it.
MOST = 0.8 * ENOUGH
MIN_WORDS = 4
# Honest calls are urgent too, so wording must say more here than it usually has to.
PLAINLY_HARMFUL = HARMFUL + 1


def signal(post: Context) -> Iterator[Excuse]:
    reading = post.reading
    if reading.pings != 1 or post.message.attachments or len(reading.words) < MIN_WORDS:
        return
    is_risky = any(
        link.standing == "unknown" or link.shown or PROGRAM.search(link.path)
        for link in reading.links
    )
    if is_risky or reading.offers or not reading.has_unfamiliar_link:
        return
    if post.odds["harm"] < PLAINLY_HARMFUL:
        yield Excuse(ANNOUNCEMENT, "It reads as an announcement that offers nothing.", MOST)
