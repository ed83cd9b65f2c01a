"""Accounts, matches and rings that something is known about."""

from collections.abc import Iterable
from operator import attrgetter
from sqlite3 import Connection

from msgspec import Struct
from msgspec.structs import astuple

from modbot.store import settings
from modbot.store.rows import AMONG, Rows, array, column, insert
from modbot.targets import Target


class Subject(Struct, gc=False):
    id: int
    prefix: str
    key: str
    name: str
    source: str
    seen: int
    ring_id: int | None
    tipping: float | None
    accused_at: float | None
    due_at: float | None
    # The kind, summary, strength and urgency of its accusation, where it has a tipping point.
    accused_of: str
    accusation: str
    severity: float
    quiet: bool
    named_at: float
    former_names: str

    @property
    def target(self) -> Target:
        return Target(self.prefix, self.name)


_ROWS = Rows(Subject, "subjects")


def get(db: Connection, subject_id: int) -> Subject:
    return _ROWS.all(db, "id = ?", subject_id)[0]


def with_ids(db: Connection, subject_ids: Iterable[int]) -> list[Subject]:
    """Those that still exist, oldest first."""
    return _ROWS.all(db, f"id {AMONG} ORDER BY id", array(subject_ids))


def by_key(db: Connection, prefix: str, key: str) -> Subject | None:
    return _ROWS.first(db, "prefix = ? AND key = ?", prefix, key)


def by_keys(db: Connection, prefix: str, keys: Iterable[object]) -> list[Subject]:
    where = "prefix = ? AND key IN (SELECT CAST(value AS TEXT) FROM json_each(?))"
    return _ROWS.all(db, where, prefix, array(keys))


def find(db: Connection, target: Target) -> Subject | None:
    """By its name, or else by its key."""
    named = _ROWS.first(db, "prefix = ? AND name = ? AND key != name", *target)
    return named or _ROWS.first(db, "prefix = ?1 AND key IN (?2, lower(?2))", *target)


def add(db: Connection, target: Target, key: str = "", source: str = "") -> Subject:
    """`key` is needed where the platform has ids, and `source` for what is not an account."""
    assert source or target.is_account, target
    key, source = key or target.name.lower(), source or target.prefix
    return get(db, insert(db, "subjects", **target._asdict(), key=key, source=source))


def ensure(db: Connection, target: Target, key: str = "", source: str = "") -> Subject:
    return find(db, target) or add(db, target, key, source)


def add_ring(db: Connection, source: str) -> Subject:
    number = settings.get(db, "rings", 0) + 1
    settings.put(db, "rings", number)
    return add(db, Target("ring", str(number)), source=source)


def rename(db: Connection, subject: Subject, key: str, name: str, at: float) -> None:
    former = dict.fromkeys([*subject.former_names.split(), subject.name.lower()])
    subject.former_names = " ".join(each for each in former if each not in (key, name.lower()))
    subject.key, subject.name, subject.named_at = key, name, at
    db.execute(
        "UPDATE subjects SET key = ?, name = ?, named_at = ?, former_names = ? WHERE id = ?",
        (key, name, at, subject.former_names, subject.id),
    )


def absorb(db: Connection, subject_id: int, duplicate_id: int) -> None:
    """Move what is known of a bare name to the account that it turned out to be."""
    for table in tables_about(db):
        db.execute(
            f"UPDATE OR IGNORE {table} SET subject_id = ? WHERE subject_id = ?",
            (subject_id, duplicate_id),
        )
    delete(db, duplicate_id)


def delete(db: Connection, subject_id: int) -> None:
    db.execute("DELETE FROM subjects WHERE id = ?", (subject_id,))


def save_seen(db: Connection, counted: Iterable[Subject]) -> None:
    db.executemany("UPDATE subjects SET seen = ? WHERE id = ?", [(s.seen, s.id) for s in counted])


# In the order of an accusation's fields.
_STANDING = ("tipping", "accused_of", "accusation", "severity", "quiet", "accused_at", "due_at")
_NO_STANDING = (None, "", "", 0.0, False, None, None)
_SET_STANDING = f"UPDATE subjects SET ({', '.join(_STANDING)}) = (?, ?, ?, ?, ?, ?, ?)"
standing_of = attrgetter(*_STANDING)


def save_standing(db: Connection, subject: Subject, accusation: Struct | None) -> None:
    standing = astuple(accusation) if accusation else _NO_STANDING
    if standing != standing_of(subject):
        for field, value in zip(_STANDING, standing, strict=True):
            setattr(subject, field, value)
        db.execute(f"{_SET_STANDING} WHERE id = ?", (*standing, subject.id))


def clear_members_standing(db: Connection, ring_id: int) -> None:
    db.execute(f"{_SET_STANDING} WHERE ring_id = ?", (*_NO_STANDING, ring_id))


def accused_in_event(db: Connection, ref: str, limit: float, most: int = -1) -> list[int]:
    query = "SELECT subject_id FROM evidence CROSS JOIN subjects ON subjects.id = subject_id"
    where = "ref = ? AND cleared_by IS NULL AND tipping < ?"
    return column(db, f"{query} WHERE {where} LIMIT ?", ref, limit, most)


def members(db: Connection, ring_id: int) -> list[Subject]:
    return _ROWS.all(db, "ring_id = ? ORDER BY id", ring_id)


def set_ring(db: Connection, subject_ids: Iterable[int], ring_id: int | None) -> None:
    query = "UPDATE subjects SET ring_id = (SELECT id FROM subjects WHERE id = ?)"
    db.execute(f"{query} WHERE id {AMONG}", (ring_id, array(subject_ids)))


def due(db: Connection, now: float, limit: int) -> list[int]:
    return column(db, "SELECT id FROM subjects WHERE due_at <= ? LIMIT ?", now, limit)


def make_due(db: Connection, subject_ids: Iterable[int]) -> None:
    db.execute(f"UPDATE subjects SET due_at = 0 WHERE id {AMONG}", (array(subject_ids),))


def make_due_between(db: Connection, source: str, low: float, high: float) -> None:
    """Those whose case, or whose count of offences, a limit moving over the range changes."""
    db.execute(
        "UPDATE subjects SET due_at = 0 WHERE source = :source AND tipping <= :high"
        " AND (tipping >= :low OR EXISTS (SELECT 1 FROM evidence"
        " WHERE subject_id = subjects.id AND score BETWEEN :low AND :high))",
        {"source": source, "low": low, "high": high},
    )


def make_all_due(db: Connection, horizon: float) -> None:
    make_due(db, column(db, "SELECT DISTINCT subject_id FROM evidence WHERE at > ?", horizon))


def accounts(db: Connection) -> list[Subject]:
    return _ROWS.all(db, "prefix = source")


def any_on(db: Connection, prefix: str) -> bool:
    return bool(_ROWS.all(db, "prefix = ? LIMIT 1", prefix))


def any_in(db: Connection, source: str, *tables: str) -> bool:
    query = "SELECT 1 FROM {} CROSS JOIN subjects ON subjects.id = subject_id WHERE source = ?"
    return any(db.execute(query.format(table), (source,)).fetchone() for table in tables)


def tables_about(db: Connection) -> list[str]:
    """Those with a `subject_id`, read from the schema so that none can be overlooked."""
    return column(
        db,
        "SELECT tables.name FROM sqlite_master AS tables, pragma_foreign_key_list(tables.name)"
        " WHERE type = 'table' AND \"table\" = 'subjects' AND \"from\" = 'subject_id'",
    )
