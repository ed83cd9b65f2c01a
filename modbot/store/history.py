"""The audit log."""

import json
from sqlite3 import Connection
from typing import Any, NamedTuple

from msgspec import Struct

from modbot.store.cases import Verdict
from modbot.store.rows import Rows, insert
from modbot.store.schema import sync_on_commit


class Actor(NamedTuple):
    name: str
    # "cli", "tui", or a platform's name.
    via: str


class Entry(Struct):
    id: int
    at: float
    actor: str
    via: str
    action: str
    subject_id: int | None
    detail: str
    note: str
    batch: int | None
    before: str | None
    undone: bool
    # Of a "label". Its `detail` has the words that were shown, which no decision may read.
    verdict: Verdict | None
    subject: str | None
    source: str | None


_ROWS = Rows(
    Entry,
    "(SELECT history.*, prefix || ':' || name AS subject, source"
    " FROM history LEFT JOIN subjects ON subjects.id = subject_id)",
)


def add(
    db: Connection,
    now: float,
    actor: Actor,
    action: str,
    subject_id: int | None = None,
    detail: str = "",
    before: Any = None,
    **more: object,
) -> int:
    """`before` is what an undo restores. `more` has other fields of an `Entry`."""
    sync_on_commit(db)
    undo = None if before is None else json.dumps(before)
    row = {"subject_id": subject_id, "detail": detail, "before": undo, "note": ""} | more
    return insert(db, "history", at=now, actor=actor.name, via=actor.via, action=action, **row)


def _select(db: Connection, where: str, *values: object, limit: int = -1) -> list[Entry]:
    return _ROWS.all(db, f"{where} ORDER BY id DESC LIMIT ?", *values, limit)


def latest(db: Connection, limit: int = -1) -> list[Entry]:
    return _select(db, "true", limit=limit)


def reversed_since(db: Connection, moment: float) -> list[Entry]:
    """Undos, and verdicts that replaced another."""
    overruled = "action = 'label' AND json_extract(before, '$[1]') IS NOT NULL"
    return _select(db, f"at > ? AND (action = 'undo' OR {overruled})", moment)


def of_subject(db: Connection, subject_id: int, limit: int) -> list[Entry]:
    """A ring's includes its members'."""
    where = "subject_id IN (SELECT id FROM subjects WHERE id = ?1 OR ring_id = ?1)"
    return _select(db, where, subject_id, limit=limit)


def standing(db: Connection, action: str, subject_id: int | None) -> Entry | None:
    """The latest such action that has not been undone."""
    return next(iter(of_action(db, action, subject_id, 1)), None)


def latest_batch(db: Connection, actor: Actor) -> list[Entry]:
    """The verdicts that the actor last gave in one go."""
    where = "action = 'label' AND subject_id IS NOT NULL AND NOT undone"
    last = _select(db, f"{where} AND actor = ? AND via = ?", *actor, limit=1)
    if not last:
        return []
    first = last[0].batch or last[0].id
    return _select(db, f"{where} AND (id = ? OR batch = ?)", first, first)


def mark_undone(db: Connection, entry_id: int) -> None:
    db.execute("UPDATE history SET undone = 1 WHERE id = ?", (entry_id,))


def blank(db: Connection, subject_id: int) -> None:
    """Leave who did what and when, but not to whom."""
    db.execute(
        "UPDATE history SET note = '', before = NULL, detail = iif(action = 'label', detail, '')"
        " WHERE subject_id = ?",
        (subject_id,),
    )


def of_action(db: Connection, action: str, subject_id: int | None, limit: int = -1) -> list[Entry]:
    """Those not undone, newest first."""
    where = "action = ? AND subject_id IS ? AND NOT undone"
    return _select(db, where, action, subject_id, limit=limit)


def count_by(db: Connection, actor: Actor, action: str, since: float) -> int:
    where = "action = ? AND actor = ? AND via = ? AND at > ?"
    return len(_select(db, where, action, *actor, since))


def set_before(db: Connection, entry_id: int, before: Any) -> None:
    db.execute("UPDATE history SET before = ? WHERE id = ?", (json.dumps(before), entry_id))
