"""An incident: all that a member posts around their flagged messages, flagged or not."""

from collections.abc import Collection, Iterable, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from modbot.store.rows import AMONG, array
from modbot.store.scams.cited import Cite
from modbot.units import DAY, MINUTE

# It begins this long before the first flagged message, and ends this long after the last.
LEAD, TAIL = 2 * MINUTE, DAY
# The setting that holds the time up to which the chat has been read.
READ_UNTIL = "chat read until"


class Posted(NamedTuple):
    author: str
    post: str
    channel: str
    at: float


def under_way(
    db: Connection, source: str, members: Collection[str], now: float
) -> dict[str, tuple[int, float]]:
    """Those of the members who are in one, each with their subject and when it began."""
    rows = db.execute(
        "SELECT subjects.key, subjects.id, min(at) - ? FROM subjects"
        f" JOIN evidence ON subject_id = subjects.id WHERE prefix = ? AND subjects.key {AMONG}"
        " AND cleared_by IS NULL AND at > ? GROUP BY subjects.id",
        (LEAD, source, array(members), now - TAIL),
    )
    return {key: (subject_id, began) for key, subject_id, began in rows}


def add(db: Connection, source: str, posts: Iterable[Posted]) -> None:
    db.executemany(
        "INSERT OR IGNORE INTO incident_posts (subject_id, post, channel, at)"
        " SELECT id, ?3, ?4, ?5 FROM subjects WHERE (prefix, key) = (?1, ?2)",
        [(source, *post) for post in posts],
    )


def posts(db: Connection, subject_ids: Sequence[int]) -> dict[Cite, float]:
    """With the time of each. Those of an incident that was dismissed are left out."""
    rows = db.execute(
        f"SELECT subject_id, post, channel, at FROM incident_posts AS own WHERE subject_id {AMONG}"
        " AND (SELECT count(cleared_by) = 0 OR own.at + ? >= min(at) FILTER (WHERE cleared_by IS"
        " NULL) FROM evidence WHERE subject_id = own.subject_id)",
        (array(subject_ids), LEAD),
    )
    return {Cite(subject_id, post, channel): at for subject_id, post, channel, at in rows}
