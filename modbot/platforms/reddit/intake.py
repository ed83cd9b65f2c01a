"""Taking in a subreddit's new posts, and keeping the line of authors to be scored."""

from collections.abc import Collection, Sequence

from modbot.desk.cases.reconciling import is_exempt
from modbot.desk.core import Transaction
from modbot.desk.intake.accounts import sight_again, take_accounts
from modbot.desk.intake.copying import sight_posts
from modbot.desk.intake.identity import identify
from modbot.desk.operations import gaps
from modbot.detectors.accounts.record import Account
from modbot.platforms.reddit.description import PLATFORM
from modbot.platforms.reddit.settings import RedditSettings
from modbot.store import accounts, posts, settings, subjects, trusted, watches
from modbot.store.rows import column, insert
from modbot.store.subjects import Subject
from modbot.units import HOUR

_WATCH_SECONDS = HOUR
# With the waits between them, these outlast an outage of an hour.
MAX_TRIES = 13
_DEQUEUE = "DELETE FROM reddit_queue WHERE subject_id = ?"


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
    is_trusted, life = tx.trusted("reddit"), tx.config.of(RedditSettings).rescore_hours * HOUR
    for subject, _ in seen:
        if is_trusted(subject.key) or is_exempt(tx, subject):
            continue
        judgement = accounts.get(tx.db, subject.id)
        if judgement and 0 <= tx.now - judgement.scored_at < life:
            sight_again(tx, subject)
        else:
            _enqueue(tx, subject.id, tx.now)


def queue_watched(tx: Transaction) -> None:
    for watch in watches.listed(tx.db, "reddit"):
        if watch.polled_at is None or not 0 <= tx.now - watch.polled_at < _WATCH_SECONDS:
            watches.mark_polled(tx.db, watch.subject_id, tx.now)
            if not is_exempt(tx, subjects.get(tx.db, watch.subject_id)):
                _enqueue(tx, watch.subject_id, 0)


def _enqueue(tx: Transaction, subject_id: int, at: float) -> None:
    insert(tx.db, "reddit_queue", "INSERT OR IGNORE", subject_id=subject_id, due_at=at, failures=0)


def next_author(tx: Transaction) -> Subject | None:
    # Nothing is put off for more than an hour, so a later time means that the clock jumped back.
    query = "SELECT subject_id FROM reddit_queue WHERE due_at <= ? OR due_at > ? ORDER BY due_at"
    due = column(tx.db, f"{query} LIMIT 1", tx.now, tx.now + HOUR)
    return subjects.get(tx.db, due[0]) if due else None


def take_author(tx: Transaction, subject: Subject, account: Account) -> None:
    tx.db.execute(_DEQUEUE, (subject.id,))
    take_accounts(tx, [account])


def postpone(tx: Transaction, subject: Subject) -> None:
    """To the back of the line, and for longer after each failure."""
    tx.db.execute(
        "UPDATE reddit_queue SET failures = failures + 1,"
        " due_at = ? + min((1 << min(failures, 12)) - 1, ?) WHERE subject_id = ?",
        (tx.now, HOUR, subject.id),
    )
    if tx.db.execute(f"{_DEQUEUE} AND failures >= ?", (subject.id, MAX_TRIES)).rowcount:
        text = f"A Reddit account could not be read in {MAX_TRIES} tries, and was left unjudged."
        gaps.note(tx, "reddit author", text)
