"""A newcomer who calls a crowd by name, as raiders do where they may not call everyone."""

from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.messages.result import ENOUGH, Signal
from modbot.detectors.messages.signals.newcomer import newcomer
from modbot.detectors.text.reading import Reading

# More than two teams and their stand-ins.
MANY = 13


def many_mentions(message: ChatMessage, reading: Reading, at: float) -> Signal | None:
    if reading.mentions >= MANY and newcomer(message, at):
        return Signal("many_mentions", ENOUGH, f"Pings {reading.mentions} members at once.")
    return None
