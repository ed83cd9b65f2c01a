"""Taking in a subreddit's new posts, and keeping the line of authors to be scored."""

from collections.abc import Collection, Sequence

from modbot.desk.cases.reconciling import is_exempt
from modbot.desk.core import Transaction
from modbot.desk.intake.accounts import sight_again, take_accounts
from modbot.desk.intake.copying import sight_posts
from modbot.desk.intake.identity import identify
from modbot.desk.operations import gaps
from modbot.detectors.accounts.record import Account
from modbot.platforms.reddit import tables
from modbot.platforms.reddit.description import PLATFORM
from modbot.platforms.reddit.settings import RedditSettings
from modbot.store import accounts, posts, settings, subjects, trusted, watches
from modbot.store.subjects import Subject
from modbot.units import HOUR

_WATCH_SECONDS = HOUR
# With the waits between them, these outlast an outage of an hour.
MAX_TRIES = 13


def cursor(tx: Transaction, key: str) -> float | None:
    position: float | None = settings.get(tx.db, key)
    return position


def set_exempt(tx: Transaction, subreddit: str, names: Collection[str]) -> None:
    trusted.put(tx.db, "reddit", {*names, f"{subreddit.lower()}-modteam"})


def take_feed(
    tx: Transaction,
    new: Sequence[Account],
    old: Sequence[Account],
    key: str,
    position: float | None,
) -> None:
    """Each account holds only the posts just read. Old ones serve as originals, nothing more."""
    settings.put(tx.db, key, position)
    for account in old:
        if subject := identify(tx, account):
            posts.add(tx.db, subject.id, account, tx.now, PLATFORM.post_url)
    seen = [(subject, account) for account in new if (subject := identify(tx, account))]
    sight_posts(tx, seen)
    is_trusted = tx.trusted("reddit")
    for subject, _ in seen:
        if is_trusted(subject.key) or is_exempt(tx, subject):
            continue
        judgement = accounts.get(tx.db, subject.id)
        if (
            judgement
            and 0
            <= tx.now - judgement.scored_at
            < tx.config.of(RedditSettings).rescore_hours * HOUR
        ):
            sight_again(tx, subject)
        else:
            tables.enqueue(tx.db, subject.id, tx.now)


def queue_watched(tx: Transaction) -> None:
    for watch in watches.listed(tx.db, "reddit"):
        if watch.polled_at is None or not 0 <= tx.now - watch.polled_at < _WATCH_SECONDS:
            watches.mark_polled(tx.db, watch.subject_id, tx.now)
            if not is_exempt(tx, subjects.get(tx.db, watch.subject_id)):
                tables.enqueue(tx.db, watch.subject_id, 0)


def next_author(tx: Transaction) -> Subject | None:
    subject_id = tables.next_due(tx.db, tx.now)
    return None if subject_id is None else subjects.get(tx.db, subject_id)


def take_author(tx: Transaction, subject: Subject, account: Account) -> None:
    tables.dequeue(tx.db, subject.id)
    take_accounts(tx, [account])


def postpone(tx: Transaction, subject: Subject) -> None:
    if tables.postpone(tx.db, subject.id, tx.now) >= MAX_TRIES:
        tables.dequeue(tx.db, subject.id)
        text = f"A Reddit account could not be read in {MAX_TRIES} tries, and was left unjudged."
        gaps.note(tx, "reddit author", text)
