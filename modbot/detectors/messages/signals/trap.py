"""A post in a channel that members are told to leave empty. Scripts post everywhere."""

from collections.abc import Iterator

from modbot.detectors.messages.context import Context
from modbot.detectors.messages.result import SURE, Fact
from modbot.detectors.rules import Rule

TRAP = Rule("messages", "trap", "It was posted in a trap channel, or in a thread under one.")


def signal(post: Context) -> Iterator[Fact]:
    traps, message = post.community.settings.trap_channels, post.message
    if message.channel in traps or message.parent_channel in traps:
        yield Fact(TRAP, SURE, "Posted in the trap channel.", sure=True, basis="conduct")
