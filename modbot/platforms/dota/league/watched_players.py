"""Watched players: each one's whole history daily, and their latest games as often as calls allow.

A whole match is fetched only where the player's own line in it is suspect.
"""

from collections import Counter

import numpy as np

from modbot.desk.core import EVIDENCE_LIFE, Desk, Transaction
from modbot.desk.intake.matches import uncounted
from modbot.desk.moderation import watching
from modbot.desk.moderation.watching import Watch
from modbot.desk.operations import gaps
from modbot.detectors.players.conduct import suspect
from modbot.detectors.players.record import History
from modbot.errors import NotFoundError, ServiceError
from modbot.platforms.dota import opendota_quota
from modbot.platforms.dota.league.fetching import PlayerFetch
from modbot.platforms.dota.league.sheets import drafts_with_facts
from modbot.platforms.dota.league.steam_accounts import BATCH
from modbot.platforms.dota.opendota_pollers import CALL_SECONDS, Poller
from modbot.platforms.setbacks import may_be_the_item
from modbot.store import league, subjects
from modbot.units import DAY, HOUR, MINUTE, count

# A little under a day, so that the time of a refresh does not creep.
_REFRESH = 23 * HOUR
_IDLE_SECONDS = 2.0
_LATEST_GAMES = 40
_GAP = "watched players"


class WatchedPlayers(Poller):
    purpose = "watch"

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._resting_until: dict[int, float] = {}
        self._unfinished: int | None = None
        self._refreshing: PlayerFetch | None = None
        # Ordinary games, by the suspect match that follows them; None for those after the last.
        self._ordinary: Counter[int | None] = Counter()
        self._coverage_noted_at = 0.0

    async def step(self) -> float:
        if abs(self._desk.clock() - self._coverage_noted_at) >= MINUTE:
            await self._desk.write(_note_coverage)
            self._coverage_noted_at = self._desk.clock()
        return await super().step()

    async def _fetch(self) -> float:
        if ordinary := self._ordinary.pop(self._queue[0], 0):
            await self._desk.write(_count_seen, self._unfinished, ordinary)
        return await super()._fetch()

    async def _list(self) -> float:
        # After its suspect matches, so that a feeder gets one alert and not one from each.
        if self._refreshing:
            await self._refreshing.finish()
            self._refreshing = None
        # Marked only now, so that a restart in between asks for the player's matches again.
        if self._unfinished:
            await self._desk.write(_count_seen, self._unfinished, self._ordinary.pop(None, 0))
            await self._desk.write(watching.mark_polled, self._unfinished)
            self._unfinished = None
        stale, unseen = await self._desk.read(_due, self._resting_until)
        if not (stale or unseen):
            return _IDLE_SECONDS
        player = min(stale[:BATCH] or unseen, key=lambda due: self._setbacks.counts[due.subject_id])
        try:
            games = await (self._refresh(player, stale[:BATCH]) if stale else self._look(player))
        except ServiceError as error:
            if self._setbacks.gives_up(player.subject_id, error):
                self._resting_until[player.subject_id] = self._desk.clock() + 6 * HOUR
            raise
        self._setbacks.forget(player.subject_id)
        await self._queue_suspects(player, games)
        self._unfinished, self.called = player.subject_id, True
        return CALL_SECONDS

    async def _refresh(self, player: Watch, batch: list[Watch]) -> History:
        targets = [each.target for each in batch]
        drafts = await drafts_with_facts(self._desk, targets, self._desk.clock() - DAY)
        fetch = PlayerFetch(self._desk, self._client, player.target, drafts[player.target], True)
        try:
            await fetch.buy()
        except ServiceError as error:
            # One broken match must not cost the rest.
            if fetch.draft.findings is None or not may_be_the_item(error):
                raise
        self._refreshing = fetch
        await fetch.ask_for_refresh()
        return fetch.history or History.of([])

    async def _look(self, player: Watch) -> History:
        try:
            return History.of(await self._client.recent_games(int(player.key)))
        except NotFoundError:
            return History.of([])

    async def _queue_suspects(self, player: Watch, history: History) -> None:
        young = history.start >= self._desk.clock() - EVIDENCE_LIFE
        games = history[history.real & young][-_LATEST_GAMES:]
        new = set(await self._desk.read(uncounted, games.match_ids()))
        unseen = games.start + np.nan_to_num(games.minutes) * MINUTE > (player.polled_at or 0)
        self._ordinary.clear()
        for match_id, is_suspect, is_unseen in zip(
            games.match_ids(), suspect(games), unseen, strict=True
        ):
            if match_id in new and is_suspect:
                self._ordinary[match_id] = self._ordinary.pop(None, 0)
                self._queue.append(match_id)
            elif match_id in new and is_unseen:
                self._ordinary[None] += 1


def _due(tx: Transaction, resting_until: dict[int, float]) -> tuple[list[Watch], list[Watch]]:
    """Those whose record is a day old, the oldest first; and those due a look at their games."""
    watched = watching.watched(tx, "dota")
    players = [each for each in watched if resting_until.get(each.subject_id, 0) <= tx.now]
    refreshed = league.record_times(tx.db)
    stale = [
        each for each in players if abs(tx.now - refreshed.get(each.subject_id, 0)) >= _REFRESH
    ]
    stale.sort(key=lambda each: refreshed.get(each.subject_id, 0))
    interval = opendota_quota.watch_interval(tx, len(watched))
    if interval >= DAY:
        return stale, []
    return stale, [each for each in players if abs(tx.now - (each.polled_at or 0)) >= interval]


def _count_seen(tx: Transaction, subject_id: int | None, games: int) -> None:
    """Offences are weighed against the games seen, so the ordinary ones have to count too."""
    for subject in subjects.with_ids(tx.db, [subject_id] if subject_id and games else []):
        subject.seen += games
        subjects.save_seen(tx.db, [subject])


def _note_coverage(tx: Transaction) -> None:
    watched, covered = len(watching.watched(tx, "dota")), opendota_quota.players_covered(tx)
    if watched <= covered:
        gaps.clear(tx, _GAP)
        return
    text = (
        f"{count(watched, 'Dota player')} are watched, but OpenDota's calls cover a daily look at "
        f"only {covered:,}. They take turns. Raise dota.opendota_daily_calls, which needs an "
        "OpenDota key above 3,000, or watch fewer."
    )
    gaps.note(tx, _GAP, text, announce=True)
