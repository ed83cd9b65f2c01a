"""A newcomer who calls a crowd by name, as raiders do where they may not call everyone."""

from collections.abc import Iterator

from modbot.detectors.messages.context import Context
from modbot.detectors.messages.result import ENOUGH, Fact
from modbot.detectors.messages.signals.speaker import how_new
from modbot.detectors.rules import Rule

MANY_MENTIONS = Rule("messages", "many_mentions", "A newcomer pings 13 or more members.")
# More than two teams and their stand-ins.
MANY = 13


def signal(post: Context) -> Iterator[Fact]:
    if (pinged := post.reading.mentions) >= MANY and how_new(post):
        reason = f"Pings {pinged} members at once."
        yield Fact(MANY_MENTIONS, ENOUGH, reason, "raid", basis="conduct")
