"""What moderators have ordered the bot to do on a platform, one step to a row."""

import json
from collections.abc import Iterable, Sequence
from sqlite3 import Connection
from typing import Literal

from msgspec import Struct
from msgspec.structs import astuple

from modbot.store.rows import columns

Kind = Literal["remove", "time out", "lift"]
State = Literal["waiting", "done", "failed", "withdrawn"]
Cause = Literal["moderator", "auto_timeout"]


class Step(Struct):
    entry_id: int
    source: str
    kind: Kind
    subject_id: int
    channel: str = ""
    post: str = ""
    until: float | None = None
    rank: int | None = None
    rank_id: int | None = None
    cause: Cause = "moderator"
    state: State = "waiting"
    failure: str = ""
    finished_at: float | None = None
    # None until it is stored.
    id: int | None = None


_COLUMNS = columns(Step)


def add(db: Connection, steps: Iterable[Step]) -> None:
    marks = ", ".join("?" * len(Step.__struct_fields__))
    db.executemany(f"INSERT INTO actions ({_COLUMNS}) VALUES ({marks})", map(astuple, steps))


def _select(db: Connection, where: str, *values: object) -> list[Step]:
    rows = db.execute(f"SELECT {_COLUMNS} FROM actions WHERE {where}", values)
    return [Step(*row) for row in rows]


def waiting(db: Connection, source: str, limit: int) -> list[Step]:
    """Removals come first: they are quick, and a scam harms for as long as it is up."""
    where = "source = ? AND state = 'waiting' ORDER BY kind != 'remove', id LIMIT ?"
    return _select(db, where, source, limit)


def of_subjects(db: Connection, subject_ids: Sequence[int]) -> list[Step]:
    where = "subject_id IN (SELECT value FROM json_each(?)) ORDER BY id"
    return _select(db, where, json.dumps(subject_ids))


def of_entry(db: Connection, entry_id: int) -> list[Step]:
    return _select(db, "entry_id = ?", entry_id)


def is_finished(db: Connection, entry_id: int) -> bool:
    return not _select(db, "entry_id = ? AND state = 'waiting' LIMIT 1", entry_id)


def set_state(db: Connection, steps: Iterable[Step], was: Sequence[State]) -> None:
    """Saves each step's state, unless the stored one is no longer among `was`."""
    db.executemany(
        "UPDATE actions SET state = ?, failure = ? WHERE id = ?"
        " AND state IN (SELECT value FROM json_each(?))",
        [(step.state, step.failure, step.id, json.dumps(was)) for step in steps],
    )


def ordered_by(db: Connection, entry_id: int) -> tuple[str, str, int | None]:
    """Who gave the order, through what, and about which subject."""
    query = "SELECT actor, via, subject_id FROM history WHERE id = ?"
    actor, via, subject_id = db.execute(query, (entry_id,)).fetchone()
    return actor, via, subject_id


def expire(db: Connection, horizon: float) -> None:
    """The history keeps each order and its outcome."""
    db.execute(
        "DELETE FROM actions WHERE (SELECT at FROM history WHERE id = entry_id) <= ?", (horizon,)
    )
