"""Fetching listed matches through OpenDota."""

from abc import ABC, abstractmethod
from collections import deque
from contextlib import suppress

from modbot.desk.core import Desk
from modbot.desk.intake.matches import take_matches
from modbot.errors import AllowanceError, NotFoundError
from modbot.platforms.dota import opendota_quota
from modbot.platforms.setbacks import Setbacks
from modbot.units import MINUTE

CALL_SECONDS = 1.0


class Poller(ABC):
    """Lists matches, then fetches the new ones: one call a step."""

    purpose: opendota_quota.Purpose

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._client = opendota_quota.client(desk, self.purpose)
        self._queue: deque[int] = deque()
        self._setbacks = Setbacks(tries=3)
        self.called = False

    async def step(self) -> float:
        self.called = False
        if await self._desk.read(opendota_quota.calls_left, self.purpose) <= 0:
            return MINUTE
        try:
            return await (self._fetch() if self._queue else self._list())
        except AllowanceError as error:
            # Waiting for the next minute is routine, not an outage.
            if (error.retry_after or 0) > MINUTE:
                raise
            return error.retry_after or MINUTE

    @abstractmethod
    async def _list(self) -> float: ...

    async def _fetch(self) -> float:
        try:
            with suppress(NotFoundError):
                match = await self._client.match(self._queue[0])
                await self._desk.write(take_matches, [match], unfiltered=self.purpose == "sample")
        except Exception as error:
            # One broken match must not block the rest. It stays uncounted, so the next list
            # offers it again.
            if self._setbacks.gives_up("match", error):
                self._queue.popleft()
            raise
        self._queue.popleft()
        self._setbacks.forget("match")
        self.called = True
        return CALL_SECONDS
