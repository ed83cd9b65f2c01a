"""Steam's Web API: the feed of every finished match, and vanity names."""

from collections.abc import Awaitable, Callable, Mapping
from typing import TypeVar

import aiohttp
import msgspec
from msgspec import Struct

from modbot.detectors.matches.record import Int, Match
from modbot.errors import CredentialError, NotFoundError, ServiceError
from modbot.platforms.dota import steam_replies as replies
from modbot.platforms.dota.ids import STEAM_ID_BASE
from modbot.platforms.http import Endpoint, FormatError, Response
from modbot.platforms.mending import readable

PAGE_SIZE = 100

T = TypeVar("T")


class UnreadablePageError(ServiceError):
    """Steam cannot serve some match on this page, and never will: step past it."""


class _Vanity(Struct):
    success: int
    steamid: int | None = None


class _VanityReply(Struct):
    response: _Vanity


class _Place(Struct):
    match_id: Int
    match_seq_num: Int | None = None


_VANITY = msgspec.json.Decoder(_VanityReply, strict=False)
_NO_SUCH_NAME = 42


class SteamClient:
    def __init__(
        self,
        session: aiohttp.ClientSession,
        base_url: str,
        key: str,
        take_turn: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        """`take_turn` is awaited before every call."""
        self._take_turn = take_turn
        self.endpoint = Endpoint(session, "Steam", base_url, {"x-webapi-key": key}, key)

    async def head(self) -> int:
        """Roughly the newest sequence number."""
        path = "/IDOTA2Match_570/GetMatchHistory/v1/"
        matches = self._matches(await self.ask(path, {"matches_requested": 1}, replies.PAGE))
        if not matches or matches[0].match_seq_num is None:
            raise ServiceError("Steam listed no recent match, so the feed's position is unknown.")
        return matches[0].match_seq_num

    async def page(self, seq: int, count: int = PAGE_SIZE) -> list[Match]:
        """Matches from `seq` on, each with its sequence number. Malformed ones have no players."""
        response = await self._get(
            "/IDOTA2Match_570/GetMatchHistoryBySequenceNum/v1/",
            {"start_at_match_seq_num": seq, "matches_requested": count},
        )
        try:
            matches = self._matches(self.endpoint.decode(response, replies.PAGE))
        except FormatError:
            matches = self._salvage(response)
        placed = [match for match in matches if match.match_seq_num is not None]
        if matches and not placed:
            raise self.endpoint.changed("no match_seq_num")
        return placed

    async def resolve_vanity(self, name: str) -> int:
        """The 32-bit account id behind steamcommunity.com/id/<name>."""
        path = "/ISteamUser/ResolveVanityURL/v1/"
        found = (await self.ask(path, {"vanityurl": name}, _VANITY)).response
        if found.success == _NO_SUCH_NAME:
            raise NotFoundError(f"No Steam profile is named {self.endpoint.quote(name)}.")
        if found.steamid is None:
            raise self.endpoint.changed("no steamid")
        return found.steamid - STEAM_ID_BASE

    async def ask(
        self, path: str, query: Mapping[str, str | int], decoder: msgspec.json.Decoder[T]
    ) -> T:
        return self.endpoint.decode(await self._get(path, query), decoder)

    async def _get(self, path: str, query: Mapping[str, str | int]) -> Response:
        if self._take_turn:
            await self._take_turn()
        response = await self.endpoint.get(path, query)
        if response.status in (401, 403):
            raise CredentialError(
                f"Steam refused the key (HTTP {response.status}). Get one at"
                " steamcommunity.com/dev/apikey and set MODBOT_STEAM_KEY."
            )
        return response

    def _salvage(self, response: Response) -> list[Match]:
        """A page that did not decode as a whole, match by match."""
        items = self._matches(self.endpoint.decode(response, replies.RAW_PAGE))
        try:
            sound = {match.match_id: match for match in readable(items, Match, excused=0)}
        # Then the format has changed, and moving on would silently discard the feed.
        except msgspec.ValidationError as error:
            raise self.endpoint.changed(str(error)) from error
        return [
            sound.get(place.match_id) or Match(place.match_id, match_seq_num=place.match_seq_num)
            for place in readable(items, _Place)
        ]

    def _matches(self, reply: replies.Reply[T]) -> list[T]:
        result = reply.result
        if result.status == 1 and not result.error:
            return result.matches or []
        detail = self.endpoint.quote(result.detail or result.error or f"status {result.status}")
        failure = UnreadablePageError if "Error retrieving match data" in detail else ServiceError
        raise failure(f"Steam reported a failure: {detail}")
