"""A newcomer who calls a crowd by name, as raiders do where they may not call everyone."""

from collections.abc import Iterator

from modbot.detectors.messages.context import Context
from modbot.detectors.messages.result import ENOUGH, Fact
from modbot.detectors.messages.signals.speaker import how_new
from modbot.detectors.rules import Rule

MANY_MENTIONS = Rule(
    "messages", "many_mentions", "A newcomer pings 13 members at once, or 25 in all."
)
# More than two teams and their stand-ins.
MANY = 13
MANY_IN_ALL = 25


def signal(post: Context) -> Iterator[Fact]:
    if not (post.reading.mentions and how_new(post)):
        return
    earlier = tuple(sent for sent in post.recent if sent.reading.mentions)
    pings = post.reading.mentions + sum(sent.reading.mentions for sent in earlier)
    if pings >= (MANY if post.reading.mentions >= MANY else MANY_IN_ALL):
        reason = f"Pings members {pings} times within two minutes."
        yield Fact(MANY_MENTIONS, ENOUGH, reason, "raid", basis="conduct", also=earlier)
