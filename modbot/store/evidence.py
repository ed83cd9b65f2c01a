"""Occurrences: one row for each subject and event."""

import json
import math
from collections.abc import Sequence
from sqlite3 import Connection

from msgspec import Struct
from msgspec.structs import asdict, astuple

from modbot.store.rows import AMONG, Rows, array, column, columns, insert

# The score of evidence that counts under every setting.
CERTAIN = -1e9
_OF_SUBJECTS = f"subject_id {AMONG}"


class Evidence(Struct, gc=False):
    subject_id: int
    ref: str
    kind: str
    at: float
    score: float
    position: int | None = None
    slot: int | None = None
    detail: str | None = None
    cleared_by: int | None = None


_ROWS = Rows(Evidence, "evidence")


def detail(
    reasons: Sequence[str], links: Sequence[tuple[str, str]] = (), rules: Sequence[str] = ()
) -> str:
    """Links are (label, URL). `rules` are the names of those that fired.

    Nothing may quote a post: evidence outlives post text.
    """
    return json.dumps({"reasons": reasons, "links": links} | ({"rules": rules} if rules else {}))


def add(db: Connection, item: Evidence) -> bool:
    """Whether it is new."""
    query = (
        f"INSERT OR IGNORE INTO evidence ({columns(Evidence)}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
    )
    return db.execute(query, astuple(item)).rowcount > 0


def put_sighting(db: Connection, item: Evidence) -> None:
    """It replaces the same day's earlier one, and becomes the latest."""
    query = "SELECT kept FROM evidence WHERE ref = ? AND subject_id = ?"
    kept = any(column(db, query, item.ref, item.subject_id))
    insert(db, "evidence", "REPLACE", **asdict(item), kept=kept)


def live(db: Connection, subject_id: int, since: float, limit: int) -> list[Evidence]:
    """The latest that is neither expired nor cleared, oldest first."""
    where = "subject_id = ? AND at > ? AND cleared_by IS NULL ORDER BY id DESC LIMIT ?"
    return _ROWS.all(db, where, subject_id, since, limit)[::-1]


def events(db: Connection, subject_ids: Sequence[int], under: float, limit: int) -> list[Evidence]:
    """The subjects' distinct events, newest first."""
    # The latest of all are among each subject's latest, which the index finds at once.
    where = (
        "id IN (SELECT own.id FROM json_each(?1) AS subject, evidence AS own WHERE own.id IN"
        " (SELECT id FROM evidence WHERE subject_id = subject.value AND score < ?2"
        " ORDER BY id DESC LIMIT ?3)) GROUP BY ref ORDER BY max(id) DESC LIMIT ?3"
    )
    found = _ROWS.all(db, where, array(subject_ids), under, limit)
    return sorted(found, key=lambda item: -item.at)


def events_by_age(
    db: Connection, subject_ids: Sequence[int], under: float, now: float
) -> dict[int, int]:
    """The subjects' distinct events, by whole days before now."""
    rows = db.execute(
        "SELECT CAST(max(? - at, 0) / 86400 AS INTEGER) AS age, count(DISTINCT ref) FROM evidence"
        f" WHERE {_OF_SUBJECTS} AND score < ? GROUP BY age",
        (now, array(subject_ids), under),
    )
    return dict(rows)


def count_events(db: Connection, subject_ids: Sequence[int], under: float, since: float) -> int:
    where = f"{_OF_SUBJECTS} AND score < ? AND at > ? AND cleared_by IS NULL"
    query = f"SELECT count(DISTINCT ref) FROM evidence WHERE {where}"
    return int(column(db, query, array(subject_ids), under, since)[0])


def of_event(db: Connection, ref: str, limit: int = 200) -> list[Evidence]:
    return _ROWS.all(db, "ref = ? LIMIT ?", ref, limit)


def rescore_latest(db: Connection, subject_id: int, kind: str, score: float) -> None:
    db.execute(
        "UPDATE evidence SET score = ? WHERE id ="
        " (SELECT max(id) FROM evidence WHERE subject_id = ? AND kind = ?)",
        (score, subject_id, kind),
    )


def keep(db: Connection, subject_ids: Sequence[int]) -> None:
    db.execute(f"UPDATE evidence SET kept = 1 WHERE {_OF_SUBJECTS}", (array(subject_ids),))


def clear(
    db: Connection, subject_ids: Sequence[int], entry_id: int, until: float = math.inf
) -> None:
    db.execute(
        f"UPDATE evidence SET cleared_by = ? WHERE {_OF_SUBJECTS}"
        " AND cleared_by IS NULL AND at <= ?",
        (entry_id, array(subject_ids), until),
    )


def clear_event(db: Connection, ref: str, entry_id: int) -> None:
    query = "UPDATE evidence SET cleared_by = ? WHERE ref = ? AND cleared_by IS NULL"
    db.execute(query, (entry_id, ref))


def restore(db: Connection, subject_ids: Sequence[int], entry_id: int) -> None:
    db.execute(
        f"UPDATE evidence SET cleared_by = NULL WHERE {_OF_SUBJECTS} AND cleared_by = ?",
        (array(subject_ids), entry_id),
    )


def latest(db: Connection, subject_id: int, kind: str) -> Evidence | None:
    return _ROWS.first(db, "subject_id = ? AND kind = ? ORDER BY id DESC", subject_id, kind)


def newest_time(db: Connection) -> float | None:
    at: float | None = db.execute("SELECT max(at) FROM evidence WHERE NOT kept").fetchone()[0]
    return at
