"""Looking up many players: paced, a few at a time, and stopping when going on is pointless."""

import asyncio
from collections import deque
from contextlib import suppress

from modbot.desk.core import Desk, Transaction
from modbot.desk.league import records
from modbot.desk.league.account import Account
from modbot.desk.league.records import LookUps
from modbot.errors import ServiceError
from modbot.platforms.dota import opendota_quota
from modbot.platforms.dota.league.fetching import PlayerFetch
from modbot.platforms.dota.league.pacing import Pace
from modbot.platforms.dota.league.steam_accounts import BATCH, account_facts
from modbot.platforms.setbacks import may_be_the_item
from modbot.store.league import PlayerRecord
from modbot.targets import Target
from modbot.units import DAY

# A long history takes OpenDota seconds, so one at a time would not fill the minute's calls.
_AT_ONCE = 4
_FAILURES_IN_A_ROW = 8
_SAID_EVERY = 10
# A player who has gone private still looks public, but their games stop.
_QUIET = 7 * DAY
# Refreshing a public player takes two more calls, which are spent up to this average.
_CALLS_A_PLAYER = 2.4
# So few are all refreshed on request, whatever that average.
_A_TEAM = 5
_REFRESH_SECONDS = 2


async def look_up_players(desk: Desk, work: LookUps) -> None:
    run = _Run(desk, work)
    for first in range(0, len(work.targets), BATCH):
        batch = work.targets[first : first + BATCH]
        if work.stopped:
            work.failures |= dict.fromkeys(work.targets[first:], work.stopped)
            break
        queue = deque((await drafts_with_facts(desk, batch, work.drafts_since)).items())
        workers = [asyncio.create_task(run.work_off(queue)) for _ in range(_AT_ONCE)]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()
            # None may outlive the desk, or it would open the database again.
            await asyncio.wait(workers)
    await run.read_again()


async def drafts_with_facts(
    desk: Desk, targets: list[Target], since: float
) -> dict[Target, PlayerRecord]:
    """The look-ups to go on with, or new ones. At most `BATCH`."""
    drafts = await desk.read(_drafts, targets, since)
    lacking = {int(target.name): target for target in targets if drafts[target].facts is None}
    if facts := await account_facts(desk, list(lacking)):
        for account, target in lacking.items():
            drafts[target].facts = facts[account]
        await desk.write(_save_drafts, drafts)
    return drafts


def _drafts(tx: Transaction, targets: list[Target], since: float) -> dict[Target, PlayerRecord]:
    drafts = {target: Account(tx, target).stored.draft for target in targets}
    return {
        target: draft if draft and since <= draft.at <= tx.now else PlayerRecord(tx.now)
        for target, draft in drafts.items()
    }


def _save_drafts(tx: Transaction, drafts: dict[Target, PlayerRecord]) -> None:
    for target, draft in drafts.items():
        records.save(tx, target, draft, whole=False)


class _Run:
    def __init__(self, desk: Desk, work: LookUps) -> None:
        self._desk, self._work = desk, work
        self._client = opendota_quota.client(desk, "check")
        self._pace = Pace(desk, self._say)
        self._done = self._failures_in_a_row = 0
        self._refreshed: list[PlayerFetch] = []
        self._refreshed_at, self._is_small = 0.0, len(work.targets) <= _A_TEAM

    async def work_off(self, queue: deque[tuple[Target, PlayerRecord]]) -> None:
        work = self._work
        while queue:
            target, draft = queue.popleft()
            if work.stopped:
                work.failures[target] = work.stopped
                continue
            try:
                fetch = PlayerFetch(self._desk, self._client, target, draft, True, self._pace)
                await fetch.buy()
                await fetch.finish()
                self._failures_in_a_row = 0
                await self._refresh_if_in_doubt(fetch)
            except ServiceError as error:
                work.failures[target] = str(error)
                self._failures_in_a_row += 1
                if not may_be_the_item(error) or self._failures_in_a_row >= _FAILURES_IN_A_ROW:
                    work.stopped = str(error)
            self._done += 1
            if self._done % _SAID_EVERY == 0:
                self._say("")

    async def _refresh_if_in_doubt(self, fetch: PlayerFetch) -> None:
        record, desk = fetch.draft, self._desk
        if record.career:
            is_quiet = record.at - record.career.last_game > _QUIET
            in_doubt = self._work.fresh or (is_quiet and desk.config.league.require_public_data)
            promised = self._pace.total + len(self._refreshed) + 2
            is_spent = self._refreshed and promised > _CALLS_A_PLAYER * (self._done + 1)
            if not in_doubt or (is_spent and not (self._work.fresh and self._is_small)):
                return
        elif record.unknown:
            return
        fetch.history = None
        self._refreshed.append(fetch)
        await fetch.ask_for_refresh()
        self._refreshed_at = desk.clock()

    async def read_again(self) -> None:
        """Last, so that OpenDota has had time. If it fails, the first reading stands."""
        self._pace.hold(self._refreshed_at + _REFRESH_SECONDS)
        with suppress(ServiceError):
            for fetch in () if self._work.stopped else self._refreshed:
                await fetch.read_privacy_again()

    def _say(self, waiting: str) -> None:
        self._work.progress(f"Looked up {self._done:,} of {len(self._work.targets):,}{waiting}")
