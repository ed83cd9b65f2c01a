"""Reading accounts and subreddits without holding the event loop."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import msgspec
from msgspec import Struct

from modbot.detectors.accounts.record import Account
from modbot.errors import CredentialError, NotFoundError, ServiceError
from modbot.platforms.reddit import replies
from modbot.platforms.reddit.replies import ForbiddenError
from modbot.platforms.reddit.settings import CLOSING, RedditSettings

if TYPE_CHECKING:
    from modbot.platforms.reddit.session import Session

T = TypeVar("T")
Feed = Literal["comments", "new"]

POSTS_PER_ACCOUNT = 40
# Reddit allows 100. The rest is left for moderators' checks and for modmail.
POLLING_CALLS_PER_MINUTE = 70
_MAX_MEMBER_PAGES = 30


class _Member(Struct):
    name: str
    mod_permissions: tuple[str, ...] = ("all",)


class RedditClient:
    def __init__(self, settings: RedditSettings, endpoint: str, timeout: float = 20) -> None:
        self.settings = settings
        self.subreddit = settings.community
        self._endpoint = endpoint.rstrip("/")
        self._timeout = timeout
        # praw blocks, and is not thread-safe.
        self._turn = threading.Lock()
        self._session: Session | None = None
        self._calls: deque[float] = deque(maxlen=POLLING_CALLS_PER_MINUTE)
        self._resume_at = 0.0

    @property
    def spare_calls(self) -> int:
        """How many more calls polling may make this minute."""
        minute_ago = time.monotonic() - 60
        return POLLING_CALLS_PER_MINUTE - sum(at > minute_ago for at in self._calls)

    @property
    def poll_seconds(self) -> float:
        """As configured, until so short a wait would leave no calls for anything else."""
        wanted = self.settings.poll_seconds
        return wanted if self.spare_calls > 10 else max(wanted, RedditSettings().poll_seconds)

    async def call(
        self, path: str, read: Callable[[Any], T], form: dict[str, Any] | None = None, **params: Any
    ) -> T:
        """GET, or POST if there is a form. `read` runs off the event loop too."""
        if (wait := self._resume_at - time.monotonic()) > 0:
            raise ServiceError("Reddit's rate limit is used up.", wait)
        self._calls.append(time.monotonic())
        try:
            # praw sleeps through what is left of a spent rate limit, for up to ten minutes.
            async with asyncio.timeout(3 * self._timeout):
                return await self._in_turn(lambda: read(self._request(path, params, form)))
        except TimeoutError:
            raise ServiceError("Reddit is slow, or its rate limit is used up.") from None
        except msgspec.ValidationError as error:
            raise ServiceError(f"Reddit's reply has changed its shape: {error}.") from None
        except ServiceError as error:
            self._resume_at = time.monotonic() + (error.retry_after or 0)
            raise

    async def _in_turn(self, job: Callable[[], T]) -> T:
        """Cancelling drops a job that has not started, and abandons one that has."""
        outcome: Future[T] = Future()

        def run() -> None:
            with self._turn:
                if outcome.set_running_or_notify_cancel():
                    try:
                        outcome.set_result(job())
                    except Exception as error:  # noqa: BLE001 (raised again in the caller)
                        outcome.set_exception(error)

        # Unlike an executor's thread, this one is not waited for when the process ends.
        threading.Thread(target=run, name="reddit", daemon=True).start()
        return await asyncio.wrap_future(outcome)

    def _request(self, path: str, params: dict[str, Any], form: dict[str, Any] | None) -> Any:
        # Imported here so that the loop does not wait for it, nor anyone who has no Reddit.
        from modbot.platforms.reddit.session import Session

        self._session = self._session or Session(self.settings, self._endpoint, self._timeout)
        return self._session.request(path, params, form)

    async def account(self, name: str) -> Account:
        """Never fails for one account's sake: `unavailable` says why there is nothing to judge."""
        return msgspec.structs.replace(await self._account(name), observed_at=datetime.now(UTC))

    async def _account(self, name: str) -> Account:
        if not replies.NAME.fullmatch(name):
            return replies.unavailable(name, "not a Reddit name")
        try:
            account = await self.call(f"user/{name}/about/", replies.profile)
            if account.unavailable:
                return account
            path = f"user/{name}/overview"
            found, _ = await self.call(path, replies.items, sort="new", limit=POSTS_PER_ACCOUNT)
        except NotFoundError:
            return replies.unavailable(name, "deleted, shadow-banned or never registered")
        except ForbiddenError:
            # An app that has lost its access must not pass for a run of suspended accounts.
            await self.own_name()
            return replies.unavailable(name, "suspended or hidden")
        account.posts = [item.post() for item in found]
        if not found:
            account.unavailable = "hidden, or without any posts"
        return account

    async def author_of(self, post_id: str) -> str:
        found, _ = await self.call("api/info/", replies.items, id=post_id)
        for item in found:
            if item.author and item.has_author:
                return item.author
        raise NotFoundError("That post, or its author's account, has been deleted or is private.")

    async def own_name(self) -> str | None:
        """Who is signed in; None with an app's credentials alone."""
        try:
            me = await self.call("api/v1/me", lambda reply: msgspec.convert(reply, dict[str, Any]))
        except ForbiddenError:
            raise CredentialError(f"Reddit denies the app all access. {CLOSING}") from None
        except NotFoundError:
            return None
        return str(me["name"]) if "name" in me else None

    async def newest(self, feed: Feed, after: str | None) -> tuple[list[replies.Item], str | None]:
        return await self._of_subreddit(feed, replies.items, after)

    async def members(self, role: Literal["moderators", "contributors"]) -> set[str]:
        """Lower-case names. Contributors are what moderators call approved users."""
        names: set[str] = set()
        after = None
        for _ in range(_MAX_MEMBER_PAGES):
            page, after = await self._of_subreddit(f"about/{role}", _members, after)
            names.update(page)
            if not after:
                break
        return names

    async def may_remove(self, moderator: str) -> bool:
        """Whether a moderator has the "Manage Posts & Comments" permission."""
        listed, _ = await self._of_subreddit("about/moderators", _members, None)
        return not {"all", "posts"}.isdisjoint(listed.get(moderator.lower(), ()))

    async def _of_subreddit(self, path: str, read: Callable[[Any], T], after: str | None) -> T:
        try:
            return await self.call(f"r/{self.subreddit}/{path}/", read, limit=100, after=after)
        except NotFoundError:
            raise CredentialError(
                f"r/{self.subreddit} does not exist or is banned. Check reddit.subreddit."
            ) from None
        except ForbiddenError:
            await self.own_name()
            raise ForbiddenError(
                f"Reddit denied access to r/{self.subreddit}/{path}. Make reddit.username a "
                'moderator with the "Manage Users" and "Manage Mod Mail" permissions.'
            ) from None


def _members(reply: object) -> tuple[dict[str, tuple[str, ...]], str | None]:
    """Each one's permissions by name, and the token of the next page."""
    page = msgspec.convert(reply, replies.Listing).data
    members = msgspec.convert(page.children, list[_Member])
    return {member.name.lower(): member.mod_permissions for member in members}, page.after
