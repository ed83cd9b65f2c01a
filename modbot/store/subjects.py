"""Accounts, matches and rings that something is known about."""

from collections.abc import Iterable
from sqlite3 import Connection

from msgspec import Struct, json

from modbot.store import settings
from modbot.targets import Platform, Source, Target


class Subject(Struct):
    id: int
    platform: Platform
    key: str
    name: str
    source: Source
    seen: int
    ring_id: int | None
    tipping: float | None
    charged_at: float | None
    due_at: float | None

    @property
    def target(self) -> Target:
        return Target(self.platform, self.name)


def _select(db: Connection, where: str, *values: object) -> list[Subject]:
    return [Subject(*row) for row in db.execute(f"SELECT * FROM subjects WHERE {where}", values)]


def get(db: Connection, subject_id: int) -> Subject:
    return _select(db, "id = ?", subject_id)[0]


def by_key(db: Connection, platform: Platform, key: str) -> Subject | None:
    return next(iter(_select(db, "platform = ? AND key = ?", platform, key)), None)


def key_of(target: Target) -> str:
    """The key of a subject known only by its name."""
    return ("@" if target.platform == "x" else "") + target.name.lower()


def find(db: Connection, target: Target) -> Subject | None:
    if target.platform != "x":
        return by_key(db, target.platform, key_of(target))
    named = _select(db, "platform IN ('x', 'reddit') AND platform = 'x' AND name = ?", target.name)
    return named[0] if named else by_key(db, "x", target.name)


def add(db: Connection, target: Target, key: str | None = None, source: Source = "dota") -> Subject:
    row = db.execute(
        "INSERT INTO subjects (platform, key, name, source) VALUES (?, ?, ?, ?) RETURNING *",
        (
            target.platform,
            key or key_of(target),
            target.name,
            target.platform if target.platform in ("x", "reddit") else source,
        ),
    ).fetchone()
    return Subject(*row)


def ensure(db: Connection, target: Target) -> Subject:
    return find(db, target) or add(db, target)


def add_ring(db: Connection, source: Source) -> Subject:
    number = settings.get(db, "rings", 0) + 1
    settings.put(db, "rings", number)
    return add(db, Target("ring", str(number)), source=source)


def rename(db: Connection, subject_id: int, key: str, name: str) -> None:
    db.execute("UPDATE subjects SET key = ?, name = ? WHERE id = ?", (key, name, subject_id))


def absorb(db: Connection, subject_id: int, duplicate_id: int) -> None:
    """Move what was said of a bare handle to the account that it turned out to be."""
    for table in ("watches", "cases", "history"):
        db.execute(
            f"UPDATE OR IGNORE {table} SET subject_id = ? WHERE subject_id = ?",
            (subject_id, duplicate_id),
        )
    delete(db, duplicate_id)


def delete(db: Connection, subject_id: int) -> None:
    db.execute("DELETE FROM subjects WHERE id = ?", (subject_id,))


def dota_accounts(db: Connection, accounts: Iterable[int | None]) -> dict[int, Subject]:
    """Those of the accounts that are already subjects."""
    found = _select(
        db,
        "platform = 'dota' AND key IN (SELECT CAST(value AS TEXT) FROM json_each(?))",
        json.encode(list(accounts)).decode(),
    )
    return {int(subject.key): subject for subject in found}


def save_seen(db: Connection, counted: Iterable[Subject]) -> None:
    db.executemany("UPDATE subjects SET seen = ? WHERE id = ?", [(s.seen, s.id) for s in counted])


def save_standing(db: Connection, subject: Subject) -> None:
    db.execute(
        "UPDATE subjects SET tipping = ?, charged_at = ?, due_at = ? WHERE id = ?",
        (subject.tipping, subject.charged_at, subject.due_at, subject.id),
    )


def members(db: Connection, ring_id: int) -> list[Subject]:
    return _select(db, "ring_id = ? ORDER BY id", ring_id)


def set_ring(db: Connection, subject_ids: Iterable[int], ring_id: int | None) -> None:
    db.executemany(
        "UPDATE subjects SET ring_id = (SELECT id FROM subjects WHERE id = ?) WHERE id = ?",
        [(ring_id, id_) for id_ in subject_ids],
    )


def due(db: Connection, now: float, limit: int) -> list[int]:
    return [subject.id for subject in _select(db, "due_at <= ? LIMIT ?", now, limit)]


def make_due(db: Connection, source: Source, low: float, high: float) -> None:
    db.execute(
        "UPDATE subjects SET due_at = 0 WHERE source = ? AND tipping BETWEEN ? AND ?",
        (source, low, high),
    )


def accounts(db: Connection) -> list[Subject]:
    return _select(db, "platform IN ('dota', 'x', 'reddit')")
