"""One account posting the same thing in several channels, faster than a hand can."""

import math
from collections import OrderedDict
from collections.abc import Sequence

from msgspec import Struct
from rapidfuzz.fuzz import ratio

from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.messages.result import ENOUGH, SURE, Signal
from modbot.detectors.messages.stance import WARNINGS, offers_something, stance_of
from modbot.detectors.text.reading import Reading
from modbot.units import count

HELD_SECONDS = 120
HELD_PER_AUTHOR = 50
MAX_AUTHORS = 20_000
# People who paste a link by hand need eleven seconds a channel or more, and seven for two words.
HAND_SECONDS = 5.0
TIRED_HAND_SECONDS = 7.0
SCRIPT_SECONDS = 2.0
# Players paste a call for a game from channel to channel nearly this fast.
QUICK_HAND_SECONDS = 3.0
CALL_WORDS = 3
SAME_TEXT = 85


class Sent(Struct, gc=False):
    message: ChatMessage
    at: float
    text: str
    targets: frozenset[str]
    cited: bool = False


class Bursts:
    """Each author's last two minutes."""

    def __init__(self) -> None:
        self._recent: OrderedDict[tuple[str | None, str], list[Sent]] = OrderedDict()

    def copies(self, message: ChatMessage, reading: Reading, at: float) -> list[Sent]:
        """Remember a message. Returns its earlier copies, and itself last."""
        targets = frozenset([link.target for link in reading.links])
        sent = Sent(message, at, " ".join(reading.words)[:400], targets)
        if message.author is None or message.channel is None:
            return [sent]
        recent, key = self._recent, (message.server, message.author)
        self.expire(at)
        held = [old for old in recent.pop(key, ()) if abs(at - old.at) <= HELD_SECONDS]
        copies = [old for old in held if _same(old, sent)]
        recent[key] = [*held[1 - HELD_PER_AUTHOR :], sent]
        return [*copies, sent]

    def expire(self, now: float) -> None:
        recent = self._recent
        while recent and (
            len(recent) >= MAX_AUTHORS or now - next(iter(recent.values()))[-1].at > HELD_SECONDS
        ):
            recent.popitem(last=False)


def _same(old: Sent, new: Sent) -> bool:
    ours, theirs = new.message, old.message
    if ours.id == theirs.id and ours.channel == theirs.channel:
        return False
    if ours.attachment_sizes and theirs.attachment_sizes:
        return sorted(ours.attachment_sizes) == sorted(theirs.attachment_sizes)
    if new.targets and new.targets == old.targets:
        return True
    if ours.attachments != theirs.attachments or bool(new.targets) != bool(old.targets):
        return False
    if not new.text:
        return bool(ours.attachments) and not old.text
    return ratio(new.text, old.text, score_cutoff=SAME_TEXT) > 0


def burst(copies: Sequence[Sent], reading: Reading, found: Sequence[Signal]) -> Signal | None:
    """`found` is what the text gives by itself."""
    latest = {sent.message.channel: sent.at for sent in copies}
    if len(latest) < 2:
        return None
    times, message = sorted(latest.values(), reverse=True), copies[-1].message
    # A greeting is quickly pasted, and harms nobody.
    slight = not (reading.links or message.attachments or len(reading.words) >= 5)
    slowest = math.inf
    if stance_of(reading) in WARNINGS:
        # Members hurry to warn every channel.
        if not (reading.has_live_link or message.attachments or reading.asks_for_contact):
            return None
        slowest = SCRIPT_SECONDS
    elif not (message.attachments or any(map(_is_suspect, found)) or _links_to_a_lure(reading)):
        slowest = QUICK_HAND_SECONDS
    points, channels, seconds = max(
        (_points(number, times[0] - at, slight, slowest), number, times[0] - at)
        for number, at in enumerate(times[1:], 2)
    )
    thing = "attachment" if message.attachments and not reading.words else "message"
    took = count(max(1, round(seconds)), "second")
    reason = f"Posted the same {thing} in {channels} channels within {took}."
    return Signal("burst", points, reason) if points else None


def _links_to_a_lure(reading: Reading) -> bool:
    """A call for players may link to a profile or to the team's server, and offers nothing."""
    is_usual = all(link.standing in ("known", "invite") for link in reading.links)
    return bool(reading.links) and not (
        is_usual and len(reading.words) >= CALL_WORDS and not offers_something(reading)
    )


def _is_suspect(signal: Signal) -> bool:
    return signal.kind == "wording" and signal.points >= ENOUGH / 2


def _points(channels: int, seconds: float, slight: bool, slowest: float) -> float:
    each = seconds / (channels - 1)
    if each > slowest:
        return 0
    if channels == 2:
        return ENOUGH / 2 if each <= SCRIPT_SECONDS and not slight else 0
    if slight:
        return ENOUGH if each <= SCRIPT_SECONDS else 0
    if each <= SCRIPT_SECONDS:
        return SURE
    if each <= (HAND_SECONDS if channels == 3 else TIRED_HAND_SECONDS):
        return ENOUGH
    return ENOUGH / 2
