"""Asking OpenDota to look at watched players again, since only that shows who has gone private."""

from modbot.desk.core import Transaction
from modbot.errors import ServiceError
from modbot.platforms.dota.opendota_pollers import CALL_SECONDS, Poller
from modbot.platforms.setbacks import may_be_the_item
from modbot.store import league
from modbot.units import DAY, HOUR, MINUTE

# An hour before the daily look-up, which then reads the outcome.
_AHEAD = 22 * HOUR


class Refreshes(Poller):
    purpose = "watch"

    async def _list(self) -> float:
        due = await self._desk.read(_due)
        if due is None:
            return MINUTE
        subject_id, account = due
        try:
            await self._client.refresh(int(account))
        except ServiceError as error:
            # The player is asked about again tomorrow, and holds up nobody meanwhile.
            if not may_be_the_item(error):
                raise
        await self._desk.write(lambda tx: league.mark_refresh_asked(tx.db, subject_id, tx.now))
        self.called = True
        return 4 * CALL_SECONDS


def _due(tx: Transaction) -> tuple[int, str] | None:
    return league.refresh_due(tx.db, tx.now - _AHEAD, tx.now - DAY)
