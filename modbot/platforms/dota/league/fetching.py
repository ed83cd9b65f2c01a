"""One player's record from OpenDota: two calls, and a few whole matches where a finding asks."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from modbot.desk.core import Desk
from modbot.desk.intake.matches import judge_matches
from modbot.desk.league import records
from modbot.detectors.players.medals import IMMORTAL, is_tier
from modbot.detectors.players.record import History
from modbot.errors import NotFoundError, ServiceError
from modbot.platforms.dota.league.pacing import Pace
from modbot.platforms.dota.opendota import OpenDotaClient
from modbot.store.league import PlayerRecord, Profile
from modbot.targets import Target
from modbot.text import plain

T = TypeVar("T")


class PlayerFetch:
    """Fills in whatever its draft lacks. With `keep`, what each call bought is stored at once."""

    def __init__(
        self,
        desk: Desk,
        client: OpenDotaClient,
        target: Target,
        draft: PlayerRecord,
        keep: bool,
        pace: Pace | None = None,
    ) -> None:
        self._desk, self._client, self._target, self._keep = desk, client, target, keep
        self._pace, self.draft = pace, draft
        # Set if this run fetched it.
        self.history: History | None = None

    async def _call(self, request: Callable[[int], Awaitable[T]], match_id: int = 0) -> T:
        """About the player, or else the match."""
        ask = partial(request, match_id or int(self._target.name))
        return await (self._pace.call(ask) if self._pace else ask())

    async def buy(self) -> None:
        draft = self.draft
        if draft.profile is None and not draft.unknown:
            await self._profile()
        if draft.findings is None:
            await self._save(draft, whole=False)
            await self._history()
        for match_id in records.matches_wanted(draft):
            await self._save(draft, whole=False)
            result = None
            with suppress(NotFoundError):
                match = await self._call(self._client.match, match_id)
                (result,) = await self._desk.read(judge_matches, [match])
            draft.results[match_id] = result

    async def finish(self) -> PlayerRecord:
        """With whatever whole matches could be had."""
        record = records.finished(self.draft)
        await self._save(record, whole=True)
        return record

    async def ask_for_refresh(self) -> None:
        """Only that changes OpenDota's privacy flag. If it fails, the flag merely stays old."""
        with suppress(ServiceError):
            await self._call(self._client.refresh)

    async def read_privacy_again(self) -> None:
        """After a refresh. The history is read again only if the profile has changed."""
        old, self.draft = self.draft, PlayerRecord(self._desk.clock(), self.draft.facts)
        await self._profile()
        if self.draft.profile != old.profile:
            await self.buy()
            await self.finish()

    async def _save(self, record: PlayerRecord, *, whole: bool) -> None:
        if self._keep:
            await self._desk.write(records.save, self._target, record, whole=whole)

    async def _profile(self) -> None:
        try:
            player = await self._call(self._client.player)
        except NotFoundError:
            self.draft.unknown, self.draft.findings = True, []
            return
        profile, tier = player.profile, player.rank_tier
        name = plain((profile and profile.personaname) or "", 80)
        private = profile.fh_unavailable if profile else None
        # A leaderboard rank is never cleared, so beside a lower medal it is an old one.
        place = player.leaderboard_rank if (tier or IMMORTAL) >= IMMORTAL else None
        self.draft.profile = Profile(name, tier if is_tier(tier) else None, private, place)
        # OpenDota would list nothing, except for a professional, who has a name of that kind.
        if private and profile and not profile.name:
            self.draft.findings = []

    async def _history(self) -> None:
        games = []
        with suppress(NotFoundError):
            games = await self._call(self._client.history)
        fed_since = await self._desk.read(records.cleared_until, self._target)
        self.history = await asyncio.to_thread(History.of, games)
        await asyncio.to_thread(records.read_history, self.draft, self.history, fed_since)
