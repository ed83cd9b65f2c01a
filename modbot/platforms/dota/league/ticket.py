"""The games played under the league's own ticket."""

from contextlib import suppress

from modbot.desk.core import Desk, Transaction
from modbot.desk.intake.matches import take_matches, uncounted
from modbot.errors import AllowanceError, NotFoundError, ServiceError
from modbot.platforms.dota import opendota_quota
from modbot.platforms.setbacks import Setbacks
from modbot.store import settings
from modbot.units import MINUTE

_LISTED_EVERY = 30 * MINUTE
# A ticket can be years old. Only this many of its latest games are followed.
_LATEST = 50


class TicketedGames:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._league = desk, desk.config.league.tickets[0]
        self._client = opendota_quota.client(desk, "watch")
        self._queue: list[int] = []
        self._setbacks = Setbacks(tries=3)
        self._done = f"league {self._league} games"

    async def step(self) -> float:
        try:
            await (self._fetch(self._queue[-1]) if self._queue else self._list())
        except AllowanceError as error:
            return min(error.retry_after or MINUTE, _LISTED_EVERY)
        return 1 if self._queue else _LISTED_EVERY

    async def _list(self) -> None:
        latest = sorted(set(await self._client.league_matches(self._league)))[-_LATEST:]
        done = await self._desk.read(lambda tx: settings.get(tx.db, self._done, []))
        self._queue = await self._desk.read(uncounted, [id_ for id_ in latest if id_ not in done])

    async def _fetch(self, match_id: int) -> None:
        try:
            with suppress(NotFoundError):
                match = await self._client.match(match_id)
                match.leagueid = self._league
                await self._desk.write(take_matches, [match], unfiltered=False, live=False)
        except ServiceError as error:
            if self._setbacks.gives_up(match_id, error):
                self._queue.pop()
            raise
        await self._desk.write(self._mark_done, self._queue.pop())

    def _mark_done(self, tx: Transaction, match_id: int) -> None:
        done = sorted([*settings.get(tx.db, self._done, []), match_id])
        settings.put(tx.db, self._done, done[-_LATEST:])
