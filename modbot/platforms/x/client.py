"""X's API v2, with a bearer token. Every reply is paid for, so each counts against the cap."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeVar

import msgspec

from modbot.desk.core import Desk
from modbot.detectors.accounts.record import Account, Post
from modbot.errors import CredentialError, ModbotError, ServiceError, UnreachedError
from modbot.platforms.http import Endpoint
from modbot.platforms.mending import readable
from modbot.platforms.x import budget, replies
from modbot.platforms.x.refusals import SpellingError, UnavailableError, raise_refusal, unavailable
from modbot.platforms.x.replies import Includes, Reply, Tweet, User
from modbot.platforms.x.settings import XSettings
from modbot.store import settings
from modbot.units import utc_stamp

NOT_SET_UP = "X is not set up. Set MODBOT_X_TOKEN to an API v2 bearer token."
MAX_PAGE, MIN_TIMELINE_PAGE, SEARCH_PAGE = 100, 5, 10

T = TypeVar("T", User, Tweet)

# Prices, in thousandths of a dollar.
_MILLS: dict[type, int] = {Tweet: 5, User: 10}
_HANDLE = re.compile(r"[A-Za-z0-9_]{1,15}")
_USER_FIELDS = {"user.fields": "created_at,description,location,url,protected,public_metrics"}
_POST_FIELDS = {
    "tweet": {"tweet.fields": "created_at,entities,public_metrics,note_tweet,referenced_tweets"},
    # Here references are an expansion, which may be billed. "RT @" in the text says as much.
    "post": {"post.fields": "created_at,entities,public_metrics,note_post"},
}
# The setting that holds which of those X last accepted.
_SPELLING = "x spelling"
_OBJECT = msgspec.json.Decoder(dict[str, Any])


class Timeline(NamedTuple):
    posts: list[Post]
    next_token: str | None = None
    unavailable: str | None = None


class Listing(NamedTuple):
    """A page of a search or of mentions: the authors, each with their posts on it."""

    authors: list[Account]
    newest_id: str | None
    oldest_id: str | None
    more: bool


class XClient:
    def __init__(self, desk: Desk, purpose: budget.Purpose) -> None:
        if not (token := desk.config.of(XSettings).token):
            raise ModbotError(NOT_SET_UP)
        headers = {"Authorization": f"Bearer {token}"}
        self.endpoint = Endpoint(desk.http, "X", desk.config.endpoints["x"], headers, token)
        self._desk, self._purpose = desk, purpose
        # Calls that failed and may still have been billed.
        self.wasted_calls = 0

    async def user(self, name: str, *, is_id: bool = False) -> Account:
        """The profile, or an account that says why there is none. Too long a number is an id."""
        now, is_handle = datetime.now(UTC), _HANDLE.fullmatch(name)
        if name.isdecimal() and (is_id or not is_handle):
            path, query, blank = "/2/users", {"ids": name}, Account("x", name, observed_at=now)
        else:
            path, query = f"/2/users/by/username/{name}", {}
            blank = replies.missing_handle(name, "not found", now)
            if not is_handle:
                return blank
        try:
            users, reply = await self._buy(path, query | _USER_FIELDS, User, _MILLS[User])
            if not users:
                raise self._reported(reply)
        except UnavailableError as error:
            return msgspec.structs.replace(blank, unavailable=error.cause)
        return _filled(replies.user_account(users[0], now))

    async def timeline(
        self, user_id: str, count: int, *, token: str | None = None, since: float | None = None
    ) -> Timeline:
        """A page of an account's posts, newest first."""
        count = min(max(count, MIN_TIMELINE_PAGE), MAX_PAGE)
        start_time = None if since is None else utc_stamp(since)
        terms = {"pagination_token": token, "start_time": start_time}
        try:
            posts, reply = await self._posts(f"/2/users/{user_id}/tweets", count, terms)
        except UnavailableError as error:
            return Timeline([], unavailable=error.cause)
        return Timeline(replies.to_posts(posts, reply.includes), reply.meta.next_token)

    async def listing(self, user_id: str | None, terms: Mapping[str, str | None]) -> Listing:
        """An account's mentions, or else a search of the last seven days. Newest first."""
        path = f"/2/users/{user_id}/mentions" if user_id else "/2/tweets/search/recent"
        terms = {**terms, "expansions": "author_id", **_USER_FIELDS}
        posts, reply = await self._posts(path, SEARCH_PAGE, terms)
        authors = replies.authors_of(posts, reply.includes, datetime.now(UTC))
        # The cursor passes malformed posts too.
        ids = [str(post.get("id")) for post in reply.data or () if isinstance(post, dict)]
        ends = [end(filter(str.isdecimal, ids), key=int, default=None) for end in (max, min)]
        more = bool(ends[0] and reply.meta.next_token)
        return Listing(list(map(_filled, authors)), ends[0], ends[1], more)

    async def _posts(
        self, path: str, count: int, terms: Mapping[str, str | None]
    ) -> tuple[list[Tweet], Reply[Any]]:
        query = {name: value for name, value in terms.items() if value}
        query["max_results"] = str(count)
        worst = count * (_MILLS[Tweet] + _MILLS[User] * ("expansions" in query))
        first = self._desk.config.of(XSettings).spelling
        spelling = await self._desk.read(lambda tx: settings.get(tx.db, _SPELLING, first))
        try:
            posts, reply = await self._buy(path, query | _POST_FIELDS[spelling], Tweet, worst)
        except SpellingError:
            spelling = "post" if spelling == "tweet" else "tweet"
            posts, reply = await self._buy(path, query | _POST_FIELDS[spelling], Tweet, worst)
            await self._desk.write(lambda tx: settings.put(tx.db, _SPELLING, spelling))
        # Errors beside a count of results are about single posts or authors.
        if not reply.data and (reply.meta.result_count is None or unavailable(reply)):
            raise self._reported(reply)
        return posts, reply

    async def _buy(
        self, path: str, query: Mapping[str, str], shape: type[T], worst: int
    ) -> tuple[list[T], Reply[Any]]:
        """The worst case is set aside, and stays spent unless a sound reply shows less."""
        days, mills = await self._desk.write(budget.reserve, self._purpose, worst), worst
        try:
            response = await self.endpoint.get(path, query)
            # Only resources returned are billed.
            if response.status != 200 or response.body.lstrip().startswith(b"<"):
                mills = 0
                raise_refusal(self.endpoint, response)
            found, reply, mills = self._read(self.endpoint.decode(response, _OBJECT), shape)
            return found, reply
        except (UnreachedError, CredentialError):
            mills = 0
            raise
        except ServiceError:
            self.wasted_calls += mills > 0
            raise
        finally:
            if mills != worst:
                await self._desk.write(budget.add, days, mills - worst)

    def _read(self, page: dict[str, Any], shape: type[T]) -> tuple[list[T], Reply[Any], int]:
        """The items that are sound, the reply with all as they came, and its price."""
        try:
            included = msgspec.convert(page.pop("includes", None) or {}, dict[str, list[Any]])
            reply = msgspec.convert(page, Reply[Any], strict=False)
            if reply.data is None and not reply.errors and reply.meta.result_count is None:
                raise self.endpoint.changed("no data")
            reply.data = [reply.data] if isinstance(reply.data, dict) else reply.data or []
            found = readable(msgspec.convert(reply.data, list[Any]), shape, int(shape is Tweet))
        except msgspec.ValidationError as error:
            raise self.endpoint.changed(str(error)) from error
        users = included.pop("users", [])
        reply.includes = Includes(readable(users, User, len(users)))
        # Expansions and same-day repeats may be free; counting them keeps the cap safe.
        extra = _MILLS[User] * len(users) + _MILLS[Tweet] * sum(map(len, included.values()))
        return found, reply, _MILLS[shape] * len(reply.data) + extra

    def _reported(self, reply: Reply[Any]) -> ServiceError:
        reason = self.endpoint.quote(reply.reason) or "no reason given."
        if cause := unavailable(reply):
            return UnavailableError(cause, reason)
        return ServiceError(f"X reported a failure: {reason}")


def _filled(account: Account) -> Account:
    """X leaves out empty fields. As these were asked for, absent means empty."""
    if profile := account.profile:
        profile.location, profile.url = profile.location or "", profile.url or ""
    return account
