"""Buying an account's posts in stages, only while they could change the verdict."""

from dataclasses import dataclass, field

from modbot.desk.core import Desk, Transaction
from modbot.detectors.accounts.record import Account, Post
from modbot.detectors.accounts.staging import posts_wanted
from modbot.platforms.x.client import XClient
from modbot.store import accounts, subjects
from modbot.store.subjects import Subject
from modbot.units import DAY


@dataclass
class Purchase:
    """An account being filled with posts. After a failure it goes on where it stopped."""

    account: Account
    # Whether a person asked about it.
    asked: bool = False
    # The post that brought it to notice. It counts among the account's posts from the start.
    noticed: Post | None = field(init=False)
    _timeline: list[Post] = field(default_factory=list)
    _token: str | None = None
    _exhausted: bool = False

    def __post_init__(self) -> None:
        self.noticed = next(iter(self.account.posts), None)

    async def complete(self, desk: Desk, client: XClient) -> Account:
        account = self.account
        while not self._exhausted:
            if (wanted := await desk.read(_wanted, account, self.asked)) <= len(account.posts):
                break
            missing = wanted - len(self._timeline)
            page = await client.timeline(account.id, missing, token=self._token)
            held = {post.id for post in self._timeline}
            new = [post for post in page.posts if post.id not in held]
            self._timeline += new
            account.posts = list({p.id: p for p in (*self._timeline, *account.posts)}.values())
            account.unavailable = page.unavailable
            self._token, self._exhausted = page.next_token, not (new and page.next_token)
        return account


async def look_up(client: XClient, subject: Subject) -> Account:
    """By id where that is known, since the handle may have changed."""
    has_id = subject.key.isdecimal()
    return await client.user(subject.key if has_id else subject.name, is_id=has_id)


def judged_within(tx: Transaction, subject: Subject, seconds: float) -> bool:
    """An account that could not be judged is tried again after a day at most."""
    judgement = accounts.get(tx.db, subject.id)
    if judgement is None:
        return False
    life = min(seconds, DAY) if judgement.weight is None else seconds
    return 0 <= tx.now - judgement.scored_at < life


def _wanted(tx: Transaction, account: Account, asked: bool) -> int:
    _note_changes(tx, account)
    return posts_wanted(tx.models.account_model("x"), account, tx.tuning.policy("x"), asked)


def _note_changes(tx: Transaction, account: Account) -> None:
    """Classic reads how followers and friends have changed since the last observation."""
    subject = subjects.by_key(tx.db, "x", account.id)
    earlier = tx.fetched_account(subject.id) if subject else None
    before, now = earlier.profile if earlier else None, account.profile
    if before and now:
        now.followers_change = _difference(now.followers_count, before.followers_count)
        now.friends_change = _difference(now.friends_count, before.friends_count)


def _difference(now: int | None, before: int | None) -> int | None:
    return None if now is None or before is None else now - before
