"""Pictures wait here to be read, so that text and commands never wait for them."""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import replace

from modbot.desk.core import Desk
from modbot.desk.operations import gaps
from modbot.detectors.messages.record import ChatMessage
from modbot.platforms.discord.protection.media import GONE, Media
from modbot.units import DAY, count, utc_day

# In messages.
MOST_WAITING = 500
# So that one is read while the others are fetched.
AT_ONCE = 3
NEWCOMER = 7 * DAY
# Each further picture of a message, and each further message of an author, is less urgent.
NEXT_PICTURE, NEXT_MESSAGE = 0.1, 0.4

_IDLE_SECONDS = 2.0
_NO_ROOM = f"came while {MOST_WAITING} likelier messages were waiting"


@dataclass
class _Waiting:
    message: ChatMessage
    likelihood: float


class PictureQueue:
    def __init__(self, desk: Desk, judge_again: Callable[[ChatMessage], None]) -> None:
        self._desk, self._judge_again = desk, judge_again
        self._waiting: dict[str, _Waiting] = {}
        self._arrived = asyncio.Event()
        # Today's, by cause.
        self._skipped: Counter[str] = Counter()
        self._day, self._said = utc_day(desk.clock()), 0

    @property
    def is_idle(self) -> bool:
        return not self._waiting

    def offer(self, message: ChatMessage) -> None:
        """Where there is no room, the least likely message is dropped."""
        if _unread(message):
            self._waiting[message.id] = _Waiting(message, self._likelihood(message))
            self._arrived.set()
        if len(self._waiting) > MOST_WAITING:
            dropped = min(self._waiting.values(), key=lambda each: each.likelihood).message
            del self._waiting[dropped.id]
            self._skipped[_NO_ROOM] += len(_unread(dropped))

    async def step(self) -> float:
        if not self._waiting:
            self._arrived.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._arrived.wait(), _IDLE_SECONDS)
        # Of equals, the newest first.
        ranked = sorted(self._waiting.values(), key=lambda each: each.likelihood)[::-1]
        await asyncio.gather(*map(self._read_next, ranked[:AT_ONCE]))
        await self._say_what_was_skipped()
        return 0

    def _likelihood(self, message: ChatMessage) -> float:
        """A stolen account posts a set of pictures with hardly a word, in channel after channel."""
        others = [w.message for w in self._waiting.values() if w.message.author == message.author]
        since = message.author_joined_at or message.author_created_at
        signs = (
            len(message.pictures) > 1,
            len(message.text.split()) <= len(message.pictures) + 2,
            any(other.channel != message.channel for other in others),
            since is not None and self._desk.clock() - since.timestamp() < NEWCOMER,
        )
        return sum(signs) - NEXT_MESSAGE * len(others)

    async def _read_next(self, waiting: _Waiting) -> None:
        """The message is judged after each picture, since the first may be enough."""
        message, pictures = waiting.message, list(waiting.message.pictures)
        at, *rest = _unread(message)
        pictures[at] = await self._desk.shared(Media).read(pictures[at])
        # One that was deleted first, as containment does, is left for nobody to see.
        if (cause := pictures[at].unread) and cause != GONE:
            self._skipped[cause] += 1
        waiting.message = replace(message, pictures=pictures)
        waiting.likelihood -= NEXT_PICTURE
        # An edit may have taken its place meanwhile.
        if not rest and self._waiting.get(message.id) is waiting:
            del self._waiting[message.id]
        if not cause:
            self._judge_again(waiting.message)

    async def _say_what_was_skipped(self) -> None:
        if self._skipped.total() > self._said:
            self._said = self._skipped.total()
            causes = "; ".join(f"{n:,} that {why}" for why, n in self._skipped.most_common())
            text = f"{count(self._said, 'picture')} went unread on {self._day}: {causes}."
            await self._desk.write(gaps.note, "discord pictures", text)
        if (today := utc_day(self._desk.clock())) != self._day:
            self._day, self._said, self._skipped = today, 0, Counter()


def _unread(message: ChatMessage) -> list[int]:
    return [at for at, each in enumerate(message.pictures) if not (each.is_read or each.unread)]
