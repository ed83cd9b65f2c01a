"""The last week's messages that got a category, whatever was done about them."""

from sqlite3 import Connection
from typing import TYPE_CHECKING, NamedTuple

from modbot.store.scams.cited import Cite

if TYPE_CHECKING:
    from modbot.detectors.messages.result import MessageResult


class Line(NamedTuple):
    """One member's messages of one category, with the reason and the link of the latest."""

    subject_id: int
    category: str
    messages: int
    reason: str
    url: str | None


def put(db: Connection, post: Cite, at: float, result: "MessageResult") -> None:
    db.execute(
        "INSERT INTO noted (subject_id, channel, post, url, at, category, response, sure, reason)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET reason = excluded.reason,"
        " category = excluded.category, response = excluded.response,"
        " sure = max(sure, excluded.sure)",
        (
            *(post.subject_id, post.channel, post.post, post.url, at),
            *(result.category, result.response, result.sure, result.reasons[0]),
        ),
    )


def for_digest(db: Connection, since: float) -> list[Line]:
    """The busiest first."""
    rows = db.execute(
        "SELECT subject_id, category, count(*), reason, url, max(at) FROM noted WHERE at > ?"
        " AND response = 'digest' GROUP BY subject_id, category ORDER BY count(*) DESC",
        (since,),
    )
    return [Line(*row[:-1]) for row in rows]


def tally(db: Connection, category: str, since: float) -> tuple[int, int, int, int]:
    """Messages, their authors, those who showed a sure sign, and those of them since cleared."""
    messages, members, sure, cleared = db.execute(
        "SELECT count(*), count(DISTINCT subject_id), count(DISTINCT iif(sure, subject_id, NULL)),"
        " count(DISTINCT iif(sure AND EXISTS (SELECT 1 FROM evidence JOIN history ON history.id ="
        " cleared_by WHERE evidence.subject_id = noted.subject_id AND evidence.at > ?2"
        " AND verdict = 'dismissed'), subject_id, NULL))"
        " FROM noted WHERE category = ?1 AND at > ?2",
        (category, since),
    ).fetchone()
    return messages, members, sure, cleared
