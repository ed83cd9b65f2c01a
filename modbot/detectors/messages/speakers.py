"""How much each member has written, and since when. Nothing of what they wrote is kept."""

import math
from hashlib import blake2b
from typing import NamedTuple

from modbot.detectors.messages.record import ChatMessage

MAX_SPEAKERS = 50_000


class Speaker(NamedTuple):
    messages: int = 0
    first_at: float = math.inf
    last_at: float = 0.0


def speaker_key(source: str, author: str) -> int:
    digest = blake2b(f"{source}:{author}".encode(errors="replace"), digest_size=7).digest()
    return int.from_bytes(digest)


class Speakers:
    def __init__(self, known: dict[int, Speaker] | None = None) -> None:
        """`known` has those who spoke longest ago first."""
        self._known = known or {}
        # When the counting began.
        self.since = min((each.first_at for each in self._known.values()), default=math.inf)
        self._changed: dict[str, Speaker] = {}

    def of(self, message: ChatMessage) -> Speaker:
        return self._known.get(speaker_key(message.platform, message.author or ""), Speaker())

    def count(self, message: ChatMessage, known: Speaker) -> None:
        """A message that is edited or read again counts once."""
        at = message.created_at.timestamp() if message.created_at else 0
        if message.author is None or at <= known.last_at:
            return
        key, self.since = speaker_key(message.platform, message.author), min(self.since, at)
        self._known.pop(key, None)
        self._known[key] = Speaker(known.messages + 1, min(known.first_at, at), at)
        self._changed[message.author] = self._known[key]
        if len(self._known) > MAX_SPEAKERS:
            self._known = dict(list(self._known.items())[MAX_SPEAKERS // 10 :])
        if len(self._changed) > MAX_SPEAKERS:
            self._changed = {}

    def take_changes(self) -> dict[str, Speaker]:
        """By author, since it was last asked."""
        changed, self._changed = self._changed, {}
        return changed
