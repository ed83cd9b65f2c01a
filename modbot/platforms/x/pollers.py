"""Polling X: watched accounts, and the strangers that a search or a mention turns up."""

import asyncio
from collections import deque
from collections.abc import Sequence

from msgspec.structs import replace

from modbot.desk.core import Desk
from modbot.desk.intake.accounts import take_accounts
from modbot.desk.moderation.watching import mark_polled
from modbot.desk.operations import gaps
from modbot.detectors.accounts.record import Account
from modbot.errors import ModbotError, ServiceError
from modbot.platforms.setbacks import Setbacks, cause_of, take_page
from modbot.platforms.x import intake
from modbot.platforms.x.buying import Purchase, look_up
from modbot.platforms.x.client import Listing, XClient
from modbot.platforms.x.intake import Cursor, DueWatch
from modbot.platforms.x.refusals import BadRequestError
from modbot.platforms.x.settings import XSettings
from modbot.units import DAY, MINUTE, utc_stamp

NEW_POSTS_PER_WATCH = 10
# Failed replies may be paid for, so an account or a page that keeps giving them is passed over.
MAX_TRIES = 5
_QUICK_TRIES = 3
_IDLE_SECONDS = 5.0
# X allows 450 searches in 15 minutes.
_PAGE_SECONDS = 2.0
# And 300 profile lookups.
_LOOKUP_SECONDS = 3.0
_LOOKUP_BURST = 100


def _turn(_: Desk) -> asyncio.Lock:
    """Pollers buy one at a time, so that two who meet the same account pay for it once."""
    return asyncio.Lock()


class WatchedAccounts:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._client = XClient(desk, "watch")
        # Polls that have not finished, with what they have paid for so far.
        self._unfinished: dict[int, Purchase | None] = {}
        self._setbacks = Setbacks(MAX_TRIES)
        self._in_a_row = 0
        self.called = False

    async def step(self) -> float:
        async with self._desk.shared(_turn):
            return await self._step()

    async def _step(self) -> float:
        due = await self._desk.read(intake.next_watch, set(self._unfinished))
        self.called = due is not None
        if due is None:
            self._unfinished.clear()
            self._in_a_row = 0
            return _IDLE_SECONDS
        self._unfinished.setdefault(due.subject.id, None)
        try:
            await self._poll(due)
        except Exception as error:
            if self._setbacks.gives_up(due.subject.id, error):
                await self._desk.write(mark_polled, due.subject.id)
                self._unfinished[due.subject.id] = None
                text = "A watched X account could not be read, and waits for its next turn."
                await self._desk.write(gaps.note, "x watch", text)
            raise
        self._setbacks.forget(due.subject.id)
        del self._unfinished[due.subject.id]
        self._in_a_row += 1
        return _LOOKUP_SECONDS if self._in_a_row > _LOOKUP_BURST else 0

    async def _poll(self, due: DueWatch) -> None:
        subject = due.subject
        purchase = self._unfinished[subject.id]
        if purchase is None:
            if await self._keeps_verdict(due):
                return
            purchase = self._unfinished[subject.id] = Purchase(await look_up(self._client, subject))
        account = await purchase.complete(self._desk, self._client)
        await self._desk.write(intake.take_watched, subject, account)

    async def _keeps_verdict(self, due: DueWatch) -> bool:
        """Asking for new posts is free when there are none, and then nothing has changed."""
        if not (due.still_valid and due.subject.key.isdecimal()):
            return False
        new = await self._client.timeline(due.subject.key, NEW_POSTS_PER_WATCH, since=due.since)
        if not due.judged_today and (new.posts or new.unavailable):
            return False
        await self._desk.write(intake.take_new_posts, due, new.posts)
        return True


class Strangers:
    """One search query or, given a handle, that account's mentions.

    The cursor moves only once every author on a page is judged, so a crash skips nobody.
    """

    def __init__(self, desk: Desk, *, query: str = "", handle: str = "") -> None:
        self._desk = desk
        self._client = XClient(desk, "stranger")
        self._query, self._handle = query, handle.removeprefix("@")
        self._key = f"x search {query}" if query else f"x mentions {self._handle.lower()}"
        self._interval = desk.config.of(XSettings).poll_minutes * MINUTE
        self._waiting: deque[Purchase] = deque()
        self._setbacks = Setbacks(MAX_TRIES)
        self._title = f"The X search for {query}" if query else "Reading mentions on X"
        # Held until it is stored, so that it is not bought twice.
        self._bought: Listing | None = None
        self._after_page: Cursor | None = None
        self.called = False

    async def step(self) -> float:
        desk = self._desk
        self.called = True
        if self._after_page is None:
            cursor = await desk.read(intake.cursor, self._key)
            elapsed = desk.clock() - cursor.polled_at
            if not cursor.until_id and 0 <= elapsed < self._interval:
                self.called = False
                return self._interval - elapsed
            self._after_page = await self._take_page(cursor)
        while self._waiting:
            await self._judge_next()
        await desk.write(intake.save_cursor, self._key, self._after_page)
        in_backlog, self._after_page = self._after_page.until_id, None
        return _PAGE_SECONDS if in_backlog else self._interval

    async def _take_page(self, cursor: Cursor) -> Cursor:
        wasted = self._client.wasted_calls
        try:
            self._bought = page = self._bought or await self._page(cursor)
        except ServiceError as error:
            if self._client.wasted_calls > wasted:
                await self._count_wasted_page(cursor, error)
            raise
        self._setbacks.forget(self._key)

        async def take(authors: Sequence[Account], last: bool) -> None:
            unjudged = await self._desk.write(intake.take_listing, authors)
            self._waiting.extend(map(Purchase, unjudged))

        others = [author for author in page.authors if author.id != cursor.user_id]
        await take_page(self._desk, "X", others, take)
        self._bought = None
        return await self._advanced(cursor, page)

    async def _count_wasted_page(self, cursor: Cursor, error: ServiceError) -> None:
        now = self._desk.clock()
        if self._setbacks.gives_up(self._key, error):
            onward = Cursor(polled_at=now, user_id=cursor.user_id, start_time=utc_stamp(now))
            await self._desk.write(intake.save_cursor, self._key, onward)
            await self._skipped(f"they were paid for {MAX_TRIES} times in vain. {error}")
        elif self._setbacks.counts[self._key] >= _QUICK_TRIES:
            # An outage looks the same, and is given time to end before anything is skipped.
            error.retry_after = self._interval

    async def _judge_next(self) -> None:
        desk, purchase = self._desk, self._waiting.popleft()
        try:
            async with desk.shared(_turn):
                if await desk.write(intake.record_sighting, purchase.account):
                    account = await purchase.complete(desk, self._client)
                    await desk.write(take_accounts, [account], noticed=purchase.noticed)
        except Exception as error:
            if self._setbacks.gives_up(purchase.account.id, error):
                cause = cause_of(error).replace(purchase.account.id, "its id")
                text = f"{self._title} found an account that could not be judged. {cause}"
                await desk.write(gaps.note, f"{self._key} author", text)
            else:
                # Last, so that the others do not wait for it.
                self._waiting.append(purchase)
            raise
        self._setbacks.forget(purchase.account.id)

    async def _skipped(self, why: str) -> None:
        await self._desk.write(gaps.note, self._key, f"{self._title} skipped some posts: {why}")

    async def _page(self, cursor: Cursor) -> Listing:
        if self._handle and not cursor.user_id:
            own = await self._client.user(self._handle)
            if own.unavailable:
                raise ModbotError(f"x.own_account: @{self._handle} is {own.unavailable}.")
            cursor.user_id = own.id
            await self._desk.write(intake.save_cursor, self._key, cursor)
        span = {name: getattr(cursor, name) for name in ("since_id", "until_id", "start_time")}
        try:
            return await self._client.listing(cursor.user_id, {"query": self._query, **span})
        except BadRequestError as error:
            # Search reaches back seven days, and refuses a cursor older than that.
            if not any(at and name in str(error) for name, at in span.items()):
                raise
            cursor.since_id = cursor.until_id = cursor.newest_id = cursor.start_time = None
            if self._desk.clock() - cursor.polled_at > DAY:
                await self._skipped("X does not reach back to where it had stopped.")
            return await self._page(cursor)

    async def _advanced(self, cursor: Cursor, page: Listing) -> Cursor:
        now = self._desk.clock()
        newest = cursor.newest_id or page.newest_id or cursor.since_id
        entered = cursor.entered_at if cursor.until_id else now
        # The first poll starts from the present instead of buying a week of history.
        if page.more and (cursor.since_id or cursor.start_time):
            if now - entered < DAY / 4:
                backlog = {"until_id": page.oldest_id, "newest_id": newest, "entered_at": entered}
                return replace(cursor, polled_at=now, **backlog)
            await self._skipped("it finds more than x.daily_cap pays for.")
        start_time = None if newest else cursor.start_time
        return Cursor(newest, polled_at=now, user_id=cursor.user_id, start_time=start_time)
