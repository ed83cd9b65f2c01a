"""Cases: at most one for each subject, reopened rather than replaced."""

import json
from sqlite3 import Connection
from typing import Literal

from msgspec import Struct
from msgspec.structs import astuple

from modbot.store.rows import columns

Status = Literal["open", "confirmed", "dismissed", "expired"]
Verdict = Literal["confirmed", "dismissed", "helpful", "recovered"]


class Case(Struct):
    # 0 until it is saved.
    id: int
    subject_id: int
    source: str
    opened_at: float
    updated_at: float
    status: Status = "expired"
    kind: str = "unflagged"
    summary: str = ""
    strength: float = 0.0
    occurrences: int = 0
    watched: bool = False
    verdict: Verdict | None = None
    decided_by: str | None = None
    decided_at: float | None = None
    snoozed_until: float = 0.0
    alert: Literal["waiting", "sent", "digest"] = "digest"
    replied_at: float = 0.0
    search: str = ""
    dismissals: int = 0


_COLUMNS = columns(Case)
_WRITTEN = _COLUMNS.removeprefix("id, ")


def select(db: Connection, where: str, *values: object) -> list[Case]:
    rows = db.execute(f"SELECT {_COLUMNS} FROM cases WHERE {where}", values)
    return [Case(*row) for row in rows]


def get(db: Connection, case_id: int) -> Case | None:
    return next(iter(select(db, "id = ?", case_id)), None)


def of_subject(db: Connection, subject_id: int | None) -> Case | None:
    return next(iter(select(db, "subject_id = ?", subject_id)), None)


def save(db: Connection, case: Case) -> None:
    values = astuple(case)[1:]
    marks = ", ".join("?" * len(values))
    if case.id:
        query = f"UPDATE cases SET ({_WRITTEN}) = ({marks}) WHERE id = ?"
        db.execute(query, (*values, case.id))
    else:
        query = f"INSERT INTO cases ({_WRITTEN}) VALUES ({marks}) RETURNING id"
        case.id = db.execute(query, values).fetchone()[0]


def waiting(db: Connection, source: str, watched: bool, now: float, limit: int = -1) -> list[Case]:
    """Cases that want an alert, the strongest first."""
    where = (
        "alert = 'waiting' AND source = ? AND watched = ? AND snoozed_until <= ?"
        " ORDER BY strength DESC LIMIT ?"
    )
    return select(db, where, source, watched, now, limit)


def waiting_of_kinds(db: Connection, source: str, kinds: list[str], now: float) -> list[Case]:
    where = "alert = 'waiting' AND source = ? AND snoozed_until <= ? AND kind IN"
    return select(db, f"{where} ({', '.join('?' * len(kinds))})", source, now, *kinds)


def stop_waiting(db: Connection, before: float) -> None:
    db.execute(
        "UPDATE cases SET alert = 'digest'"
        " WHERE alert = 'waiting' AND NOT watched AND updated_at < ?",
        (before,),
    )


def unalerted(db: Connection, since: float, until: float, passed_over: list[int]) -> list[Case]:
    where = (
        "status = 'open' AND (updated_at > ? AND updated_at <= ? AND alert != 'sent'"
        " OR id IN (SELECT value FROM json_each(?))) ORDER BY strength DESC"
    )
    return select(db, where, since, until, json.dumps(passed_over))


def of_members(db: Connection, ring_id: int) -> list[Case]:
    return select(db, "subject_id IN (SELECT id FROM subjects WHERE ring_id = ?)", ring_id)


def verdict_of(db: Connection, subject_id: int) -> Verdict | None:
    row = db.execute("SELECT verdict FROM cases WHERE subject_id = ?", (subject_id,)).fetchone()
    return row[0] if row else None


def verdicts_by_kind(db: Connection) -> list[tuple[str, str, int, int]]:
    """(source, kind, confirmed, dismissed). A verdict that was corrected does not count."""
    return db.execute(
        "SELECT source, kind, sum(confirmed), sum(dismissed) FROM ("
        " SELECT source, kind, verdict != 'dismissed' AS confirmed,"
        " verdict = 'dismissed' AS dismissed FROM cases WHERE verdict IS NOT NULL"
        " UNION ALL SELECT source, kind, 0, dismissals FROM cases WHERE dismissals"
        ") GROUP BY source, kind"
    ).fetchall()


def purge_search_index(db: Connection) -> None:
    """The index only marks deleted text; merging drops it."""
    db.execute("INSERT INTO case_search (case_search) VALUES ('optimize')")


def last_number(db: Connection) -> int:
    row = db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'cases'").fetchone()
    return int(row[0]) if row else 0


def number_after(db: Connection, last: int) -> None:
    db.execute("DELETE FROM sqlite_sequence WHERE name = 'cases'")
    db.execute("INSERT INTO sqlite_sequence (name, seq) VALUES ('cases', ?)", (last,))
