"""Wording like that of known scams, sales or adverts."""

from collections.abc import Iterator

from modbot.detectors.messages.context import Context
from modbot.detectors.messages.model import HARMFUL
from modbot.detectors.messages.result import ENOUGH, Category, Fact
from modbot.detectors.rules import Rule

WORDING = Rule("messages", "wording", "Its wording is like that of known scams or sales.")
ADVERT = Rule("messages", "advert_wording", "It reads as an advert, or as spam that is in doubt.")
# The model's odds of harm at which wording starts to count.
FAINT = -2.5
LEAST, MOST = 0.2 * ENOUGH, 1.5 * ENOUGH
MOST_IN_TIMELINE = 0.6 * ENOUGH
# From these odds of harm or of an advert, it is at least an advert.
DOUBTFUL, ADVERTISES = -1.7, -1.5
# A long text comes near spam by chance less often than a remark does.
LONG_WORDS, DOUBTFUL_IF_LONG = 20, -2.0
# A text is judged from this many words, or from two if it leads somewhere.
MIN_WORDS = 7

_KNOWN = {"scam": "known scams", "sale": "offers of boosting, accounts or cheats"}


def signal(post: Context) -> Iterator[Fact]:
    reading = post.reading
    if len(reading.words) < (2 if reading.leads_away else MIN_WORDS):
        return
    odds = post.odds
    points = min(MOST, ENOUGH * (odds["harm"] - FAINT) / (HARMFUL - FAINT))
    if post.is_in_timeline:
        # Among hundreds of anybody's posts, one will read badly. It may still join a campaign.
        points = min(points, MOST_IN_TIMELINE)
    if points >= LEAST:
        category: Category = "sale" if odds["sale"] > 0 else "scam"
        degree = "like" if points >= ENOUGH else "somewhat like"
        reason = f"Its wording is {degree} that of {_KNOWN[category]}."
        yield Fact(WORDING, points, reason, category)
    is_long = len(reading.words) >= LONG_WORDS
    is_doubtful = odds["harm"] >= (DOUBTFUL_IF_LONG if is_long else DOUBTFUL)
    if odds["advert"] >= ADVERTISES:
        yield Fact(ADVERT, ENOUGH, "It reads as an advert.", "advert")
    # A short remark that sends the reader nowhere advertises nothing.
    elif is_doubtful and (is_long or reading.leads_away):
        yield Fact(ADVERT, ENOUGH, "Its wording is somewhat like that of spam.", "advert")
