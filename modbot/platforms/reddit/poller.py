"""Reading the subreddit's new posts, and scoring their authors inside the rate limit."""

import time
from collections.abc import Sequence

from modbot.desk.core import Desk
from modbot.desk.operations import gaps
from modbot.errors import ServiceError
from modbot.platforms.reddit import intake
from modbot.platforms.reddit.client import Feed, RedditClient
from modbot.platforms.reddit.replies import ForbiddenError, Item, by_author
from modbot.platforms.setbacks import may_be_the_item, take_page
from modbot.units import HOUR, MINUTE, duration

FEEDS: tuple[Feed, ...] = ("comments", "new")
# Reddit lists nothing deeper.
_MAX_PAGES = 10
# Removed posts count towards that depth, so a listing that has run out may hold fewer.
_FULL_LISTING = 700
_FIRST_START_SECONDS = HOUR
# A post can reach a listing after later ones.
_LATE_SECONDS = 10 * MINUTE
_MEMBERS_SECONDS = 10 * MINUTE
_CALLS_PER_AUTHOR = 2
_APPROVED = "reddit approved users"


class RedditPoller:
    def __init__(self, desk: Desk, client: RedditClient) -> None:
        self._desk = desk
        self._client = client
        self._poll_at = self._members_at = 0.0
        # Only saves work: taking a post in twice changes nothing.
        self._taken: dict[Feed, set[str]] = {feed: set() for feed in FEEDS}
        self.answered = False

    async def step(self) -> float:
        self.answered = False
        if time.monotonic() >= self._poll_at:
            try:
                await self.poll()
            except ServiceError:
                # One feed that stays broken must not keep the other's authors from being judged.
                while self.answered and await self._score_if_spare():
                    pass
                raise
        return 0 if await self._score_if_spare() else min(1, self._client.poll_seconds)

    async def _score_if_spare(self) -> bool:
        return self._client.spare_calls >= _CALLS_PER_AUTHOR and await self.score_next()

    async def poll(self) -> None:
        failure = None
        if self._client.subreddit:
            if time.monotonic() >= self._members_at:
                await self._read_members()
            for feed in FEEDS:
                try:
                    await self._read_feed(feed)
                    self.answered = True
                except ServiceError as error:
                    if not may_be_the_item(error):
                        raise
                    failure = error
        await self._desk.write(intake.queue_watched)
        if failure:
            raise failure
        self._poll_at = time.monotonic() + self._client.poll_seconds

    async def score_next(self) -> bool:
        """Whether anyone was waiting."""
        subject = await self._desk.read(intake.next_author)
        if subject is None:
            return False
        try:
            account = await self._client.account(subject.name)
            await self._desk.write(intake.take_author, subject, account)
        except Exception as error:
            # Reddit fails for good on some profiles, which must not hold up the rest.
            if may_be_the_item(error):
                await self._desk.write(intake.postpone, subject)
            raise
        self.answered = True
        return True

    async def _read_members(self) -> None:
        names = await self._client.members("moderators")
        try:
            names |= await self._client.members("contributors")
        except ForbiddenError as error:
            await self._desk.write(gaps.note, _APPROVED, f"Approved users are not exempt. {error}")
        else:
            await self._desk.write(gaps.clear, _APPROVED)
        await self._desk.write(intake.set_exempt, self._client.subreddit, names)
        self._members_at = time.monotonic() + _MEMBERS_SECONDS

    async def _read_feed(self, feed: Feed) -> None:
        key = f"reddit r/{self._client.subreddit.lower()} {feed}"
        now = self._desk.clock()
        position = await self._desk.read(intake.cursor, key)
        since = now - _FIRST_START_SECONDS if position is None else position - _LATE_SECONDS
        listed = await self._back_to(feed, since if position is None else position)
        unseen = [item for item in listed if item.name not in self._taken[feed]]
        newest = min(now, max([position or now, *(item.created_utc for item in listed)]))

        async def take(items: Sequence[Item], last: bool) -> None:
            new = by_author([item for item in items if item.created_utc >= since])
            old = by_author([item for item in items if item.created_utc < since])
            await self._desk.write(intake.take_feed, new, old, key, newest if last else position)

        if unseen or position is None:
            await take_page(self._desk, "Reddit", unseen, take)
            if position is not None and len(listed) >= _FULL_LISTING:
                await self._note_gap(feed, listed[-1].created_utc - position)
        self._taken[feed] = {item.name for item in listed}

    async def _note_gap(self, feed: Feed, seconds: float) -> None:
        if seconds > 0:
            what = "comments" if feed == "comments" else "submissions"
            text = (
                f"Reddit lists only the latest 1,000 {what}, so about {duration(seconds)} of"
                f" {what} in r/{self._client.subreddit} were missed while the bot was not reading."
            )
            await self._desk.write(gaps.note, f"reddit {feed}", text, announce=True)

    async def _back_to(self, feed: Feed, position: float) -> list[Item]:
        listed: list[Item] = []
        after = None
        for _ in range(_MAX_PAGES):
            page, after = await self._client.newest(feed, after)
            listed += page
            if not after or not page or page[-1].created_utc < position:
                break
        return listed
