"""Calling the whole server to a link or a picture."""

from collections.abc import Iterator

from modbot.detectors.messages.context import Context
from modbot.detectors.messages.result import Fact
from modbot.detectors.rules import Rule

MASS_PING = Rule("messages", "mass_ping", "It calls everyone to an unfamiliar link or a file.")
POINTS = 0.4


def signal(post: Context) -> Iterator[Fact]:
    reading = post.reading
    if reading.pings_everyone and (reading.has_unfamiliar_link or post.message.attachments):
        yield Fact(MASS_PING, POINTS, "Tries to notify everyone in the server.", "scam")
