"""Accounts that the community cares about, and the members behind them."""

from collections.abc import Iterable
from sqlite3 import Connection

from msgspec import Struct

from modbot.store.rows import AMONG, Rows, array, insert
from modbot.targets import Target


class Watch(Struct):
    subject_id: int
    member_name: str | None
    member_id: int | None
    added_at: float
    polled_at: float | None
    prefix: str
    key: str
    name: str

    @property
    def target(self) -> Target:
        return Target(self.prefix, self.name)

    def has_member(self, name: str | None, member_id: int | None) -> bool:
        if member_id and self.member_id:
            return member_id == self.member_id
        return bool(name) and (name or "").casefold() == (self.member_name or "").casefold()


_ROWS = Rows(Watch, "watches CROSS JOIN subjects ON id = subject_id")


def get(db: Connection, subject_id: int) -> Watch | None:
    return _ROWS.first(db, "subject_id = ?", subject_id)


def listed(db: Connection, source: str | None = None) -> list[Watch]:
    """The longest unpolled first."""
    return _ROWS.all(db, "source = coalesce(?, source) ORDER BY polled_at, id", source)


def of_member(db: Connection, member_id: int) -> list[Watch]:
    return _ROWS.all(db, "member_id = ?", member_id)


def total(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM watches").fetchone()[0])


def put(
    db: Connection, subject_id: int, name: str | None, member_id: int | None, since: float
) -> None:
    values = {"subject_id": subject_id, "member_id": member_id, "member_name": name}
    insert(db, "watches", "UPSERT", added_at=since, **values)


def remove(db: Connection, subject_id: int) -> bool:
    return db.execute("DELETE FROM watches WHERE subject_id = ?", (subject_id,)).rowcount > 0


def mark_polled(db: Connection, subject_id: int, now: float) -> None:
    db.execute("UPDATE watches SET polled_at = ? WHERE subject_id = ?", (now, subject_id))


def of_subjects(db: Connection, subject_ids: Iterable[int]) -> dict[int, Watch]:
    found = _ROWS.all(db, f"subject_id {AMONG}", array(subject_ids))
    return {watch.subject_id: watch for watch in found}


def remember_name(db: Connection, subject_id: int, member_id: int, name: str) -> None:
    """The audit log keeps the name after the watch has gone."""
    values = {"subject_id": subject_id, "member_id": member_id, "member_name": name}
    insert(db, "member_names", "REPLACE", **values)
