"""Keeping a long run of calls inside OpenDota's limit for a minute."""

import asyncio
from asyncio import sleep
from collections import deque
from collections.abc import Awaitable, Callable
from typing import TypeVar

from modbot.desk.core import Desk
from modbot.errors import ServiceError
from modbot.platforms.dota import opendota_quota
from modbot.units import MINUTE

T = TypeVar("T")

# Calls do not all take equally long to arrive.
_WINDOW = MINUTE + 1
_MOST_WAITS = 4


class Pace:
    """Never more than the limit in any 60 seconds, wherever the service starts its minutes."""

    def __init__(self, desk: Desk, on_wait: Callable[[str], None]) -> None:
        self._clock, self._on_wait = desk.clock, on_wait
        self._calls: deque[float] = deque(maxlen=opendota_quota.calls_a_minute(desk.config))
        self._not_before, self.total = 0.0, 0
        self._queue = asyncio.Lock()

    async def call(self, request: Callable[[], Awaitable[T]]) -> T:
        """Waits and tries again where the minute is full, as it can be from another process."""
        for _ in range(_MOST_WAITS):
            await self._turn()
            try:
                return await request()
            except ServiceError as error:
                if error.retry_after is None or error.retry_after > MINUTE:
                    raise
                self.hold(self._clock() + error.retry_after)
        await self._turn()
        return await request()

    def hold(self, until: float) -> None:
        self._not_before = max(self._not_before, until)

    async def _turn(self) -> None:
        async with self._queue:
            is_full = len(self._calls) == self._calls.maxlen
            due = max(self._not_before, self._calls[0] + _WINDOW if is_full else 0)
            if (wait := min(due - self._clock(), _WINDOW)) > 0:
                if wait > 2:
                    self._on_wait(f"; waiting {wait:.0f} s for OpenDota's rate limit")
                await sleep(wait)
            self._calls.append(self._clock())
            self.total += 1
