"""OpenDota's API: single matches, short lists of them, and players."""

import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

import aiohttp
import msgspec
from msgspec import Struct

from modbot.detectors.matches.record import Int, Match
from modbot.detectors.players.record import Game, Lineup
from modbot.errors import AllowanceError, CredentialError, NotFoundError, ServiceError
from modbot.platforms.dota.steam_replies import MATCH
from modbot.platforms.http import Endpoint, Response
from modbot.units import DAY

T = TypeVar("T")


class RecentMatch(Struct):
    """Enough of a match to decide whether it is worth a call."""

    match_id: Int
    start_time: Int | None = None
    duration: int | None = None
    game_mode: int | None = None
    lobby_type: int | None = None
    leaver_status: int | None = None


class _Profile(Struct):
    personaname: str | None = None
    # Professionals only.
    name: str | None = None
    fh_unavailable: bool | None = None


class PlayerReply(Struct):
    profile: _Profile | None = None
    rank_tier: Int | None = None
    leaderboard_rank: Int | None = None


_PLAYER = msgspec.json.Decoder(PlayerReply, strict=False)
_ANYTHING = msgspec.json.Decoder(object)
_GAMES = msgspec.json.Decoder(list[Game], strict=False)
_LINEUP = msgspec.json.Decoder(Lineup, strict=False)
_IDS = msgspec.json.Decoder(list[Int], strict=False)
# Without `significant=0`, Turbo is left out. Each field needs a `project` of its own.
_WHOLE_HISTORY = "?significant=0" + "".join(f"&project={name}" for name in Game.__struct_fields__)
# A game takes up to a kilobyte, and the keenest players have 30,000.
_LARGEST_REPLY = 48 << 20
_REMEMBERED_MATCHES = 500
_LIST = msgspec.json.Decoder(list[RecentMatch], strict=False)


class OpenDotaClient:
    def __init__(
        self,
        session: aiohttp.ClientSession,
        base_url: str,
        spend: Callable[[], Awaitable[None]],
        key: str = "",
    ) -> None:
        """`spend` is awaited before every call; it may wait, or raise to prevent the call."""
        headers = {"Authorization": f"Bearer {key}"} if key else None
        self.endpoint = Endpoint(session, "OpenDota", base_url, headers, key)
        self.endpoint.largest_reply = _LARGEST_REPLY
        self._has_key = bool(key)
        self._spend = spend
        self._matches: dict[int, tuple[Match, Lineup]] = {}

    async def match(self, match_id: int) -> Match:
        return (await self.whole_match(match_id))[0]

    async def whole_match(self, match_id: int) -> tuple[Match, Lineup]:
        """A finished match never changes, and teammates lead to the same ones."""
        if whole := self._matches.get(match_id):
            return whole
        response = await self._ask(f"/matches/{match_id}", f"match {match_id}")
        whole = self.endpoint.decode(response, MATCH), self.endpoint.decode(response, _LINEUP)
        if whole[0].players:
            self._matches[match_id] = whole
        if len(self._matches) > _REMEMBERED_MATCHES:
            del self._matches[next(iter(self._matches))]
        return whole

    async def recent_games(self, account: int) -> list[Game]:
        """A player's last 20 matches, newest first; none if their history is private."""
        return await self._get(f"/players/{account}/recentMatches", _GAMES, f"player {account}")

    async def player(self, account: int) -> PlayerReply:
        return await self._get(f"/players/{account}", _PLAYER, f"player {account}")

    async def history(self, account: int) -> list[Game]:
        """Every game that OpenDota holds; none if the history is private."""
        path = f"/players/{account}/matches{_WHOLE_HISTORY}"
        return await self._get(path, _GAMES, f"player {account}")

    async def refresh(self, account: int) -> None:
        """Its privacy flag and medal change only after this. Nothing says when it is done."""
        await self._get(f"/players/{account}/refresh", _ANYTHING, None, "POST")

    async def league_matches(self, league: int) -> list[int]:
        return await self._get(f"/leagues/{league}/matchIds", _IDS, f"league {league}")

    async def public_matches(self, below: int | None = None) -> list[RecentMatch]:
        """The 100 highest match ids that OpenDota has, or the 100 highest under `below`."""
        query = f"?less_than_match_id={below}" if below else ""
        return await self._get(f"/publicMatches{query}", _LIST, None)

    async def _get(
        self, path: str, decoder: msgspec.json.Decoder[T], subject: str | None, method: str = "GET"
    ) -> T:
        return self.endpoint.decode(await self._ask(path, subject, method), decoder)

    async def _ask(self, path: str, subject: str | None, method: str = "GET") -> Response:
        await self._spend()
        response = await self.endpoint.get(path, method=method)
        if response.status == 404 and subject:
            raise NotFoundError(f"OpenDota does not know {subject}.")
        if response.status == 400 and self._has_key and b"key" in response.body.lower():
            raise CredentialError("OpenDota refused the key. Check MODBOT_OPENDOTA_KEY.")
        if response.status == 429 and b"daily" in response.body:
            raise AllowanceError(
                "OpenDota's daily allowance for this address is used up until midnight UTC.",
                DAY - time.time() % DAY,
            )
        if response.status == 429:
            raise ServiceError("OpenDota is rate-limiting us (HTTP 429).", 60)
        return response
