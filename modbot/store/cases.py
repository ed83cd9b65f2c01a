"""Cases: at most one for each subject, reopened rather than replaced."""

from sqlite3 import Connection
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from modbot.store.rows import AMONG, Rows, array, column, insert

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

    @property
    def stands(self) -> bool:
        return self.status in ("open", "confirmed")


_ROWS = Rows(Case, "cases")
_WAITING = "alert = 'waiting' AND source = ?1 AND snoozed_until <= ?2"


def get(db: Connection, case_id: int) -> Case | None:
    return _ROWS.first(db, "id = ?", case_id)


def of_subject(db: Connection, subject_id: int | None) -> Case | None:
    return _ROWS.first(db, "subject_id = ?", subject_id)


def save(db: Connection, case: Case) -> None:
    added = insert(db, "cases", "UPSERT", **asdict(case) | {"id": case.id or None})
    case.id = case.id or added


def weakest(db: Connection, source: str, limit: int) -> list[Case]:
    return _ROWS.all(db, "status = 'open' AND source = ? ORDER BY strength LIMIT ?", source, limit)


def waiting(db: Connection, source: str, now: float, limit: int) -> list[Case]:
    """Strangers' cases that want an alert, the strongest first."""
    where = f"{_WAITING} AND watched = 0 ORDER BY strength DESC LIMIT ?"
    return _ROWS.all(db, where, source, now, limit)


def pressing(db: Connection, source: str, now: float, kinds: list[str]) -> list[Case]:
    """Those that want an alert, and are watched or of those kinds. Each half has its index."""
    half = f"SELECT id FROM cases WHERE {_WAITING} AND"
    where = f"id IN ({half} watched = 1 UNION {half} kind {AMONG}) ORDER BY strength DESC"
    return _ROWS.all(db, where, source, now, array(kinds))


def stop_waiting(db: Connection, before: float) -> None:
    db.execute(
        "UPDATE cases SET alert = 'digest'"
        " WHERE alert = 'waiting' AND NOT watched AND updated_at < ?",
        (before,),
    )


def unalerted(db: Connection, since: float, until: float, passed_over: list[int]) -> list[Case]:
    where = (
        "status = 'open' AND (updated_at > ? AND updated_at <= ? AND alert != 'sent'"
        f" OR id {AMONG}) ORDER BY strength DESC"
    )
    return _ROWS.all(db, where, since, until, array(passed_over))


def of_members(db: Connection, ring_id: int) -> list[Case]:
    return _ROWS.all(db, "subject_id IN (SELECT id FROM subjects WHERE ring_id = ?)", ring_id)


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
    return int(sum(column(db, "SELECT seq FROM sqlite_sequence WHERE name = 'cases'")))


def number_after(db: Connection, last: int) -> None:
    db.execute("DELETE FROM sqlite_sequence WHERE name = 'cases'")
    db.execute("INSERT INTO sqlite_sequence (name, seq) VALUES ('cases', ?)", (last,))
