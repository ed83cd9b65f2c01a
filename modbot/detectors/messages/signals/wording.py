"""Wording like that of known scams."""

from collections.abc import Iterator

from modbot.detectors.messages.context import Context
from modbot.detectors.messages.model import WordingModel, grams_of
from modbot.detectors.messages.result import ENOUGH, Fact
from modbot.detectors.rules import Rule
from modbot.detectors.text.reading import Reading

WORDING = Rule("messages", "wording", "Its wording is like that of known scams.")
# The model's log-odds at which wording starts to count, and at which it is enough alone.
FAINT, PLAIN = -3.0, -0.5
# Members talk about gifts and scams too, invite each other and ask each other to write. Without
# a link to an unfamiliar site, wording needs this much more.
ONLY_CONTACT, LEADS_NOWHERE = 1.0, 2.5
MIN_WORDS = 6
MOST = 1.5 * ENOUGH


def signal(post: Context) -> Iterator[Fact]:
    points = points_of(post.reading, post.community.model, bool(post.message.attachments))
    if points >= 0.1:
        degree = "is like" if points >= ENOUGH else "is somewhat like"
        yield Fact(WORDING, points, f"Its wording {degree} that of known scams.", "scam")


def points_of(reading: Reading, model: WordingModel, has_attachment: bool = False) -> float:
    if reading.has_unfamiliar_link:
        only_invites = all(link.standing in ("known", "invite") for link in reading.links)
        doubt = ONLY_CONTACT if only_invites and not reading.pings_everyone else 0.0
    elif reading.pings_everyone and has_attachment:
        doubt = 0.0
    elif len(reading.words) < MIN_WORDS:
        return 0
    else:
        # A call to a well-known site says where to go, and that is nowhere unfamiliar.
        calls = reading.pings_everyone and not reading.links
        doubt = ONLY_CONTACT if reading.asks_for_contact or calls else LEADS_NOWHERE
    odds = model.score(grams_of(reading)) - doubt
    points = min(MOST, ENOUGH * (odds - FAINT) / (PLAIN - FAINT))
    # A bare address has no wording to convict it.
    return min(points, ENOUGH / 2) if len(reading.words) < 2 else points
