"""One file for each sign. Each reports facts or excuses, and decides nothing."""

from collections.abc import Callable, Iterable

from modbot.detectors.messages.context import Context
from modbot.detectors.messages.result import Excuse, Fact
from modbot.detectors.messages.signals import (
    announcement,
    burst,
    forward,
    impostor,
    listed,
    lookalike,
    many_mentions,
    masked_link,
    mass_ping,
    picture,
    program,
    remembered,
    report,
    risky_link,
    speaker,
    trap,
    warning,
    wording,
)

Signal = Callable[[Context], Iterable[Fact | Excuse]]

# In this order. Each sees what those above it have found.
SIGNALS: tuple[Signal, ...] = (
    wording.signal,
    lookalike.signal,
    risky_link.signal,
    masked_link.signal,
    program.signal,
    mass_ping.signal,
    listed.signal,
    picture.signal,
    remembered.signal,
    # Innocent readings of what was said.
    warning.signal,
    report.signal,
    forward.signal,
    announcement.signal,
    # What the author did, and who they are.
    burst.signal,
    many_mentions.signal,
    trap.signal,
    impostor.signal,
    speaker.signal,
)


def gather(post: Context) -> None:
    """Fill in the post's facts and excuses."""
    for signal in SIGNALS:
        for found in signal(post):
            if found.rule and isinstance(found, Fact):
                post.facts.append(found)
            elif found.rule and isinstance(found, Excuse):
                post.excuses.append(found)
