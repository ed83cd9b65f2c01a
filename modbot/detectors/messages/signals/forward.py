"""Forwarding a scam is also how members show it to the moderators."""

from collections.abc import Iterator

from modbot.detectors.messages.context import Context
from modbot.detectors.messages.result import Excuse
from modbot.detectors.rules import Rule

FORWARD = Rule("messages", "forward", "What a forward says is never sure: it may be a report.")


def signal(post: Context) -> Iterator[Excuse]:
    if post.message.forwarded and post.facts:
        yield Excuse(FORWARD, "It is a forward, so somebody else may have written it.")
