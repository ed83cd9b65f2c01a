"""What the bot has been ordered to do on a platform, one step to a row."""

import json
from collections.abc import Iterable, Sequence
from sqlite3 import Connection
from typing import Literal

from msgspec import Struct
from msgspec.structs import astuple

from modbot.store.rows import columns

Kind = Literal["remove", "lift", "time out", "tell", "pause invites", "resume invites"]
# A moderator has `withdrawn` it. A restore has `dropped` it, and it may have been done before.
State = Literal["waiting", "done", "failed", "withdrawn", "dropped"]
Cause = Literal["moderator", "auto_timeout", "contain"]


class Step(Struct):
    entry_id: int
    source: str
    kind: Kind
    # None for a member who is forgotten. `post` then holds their id.
    subject_id: int | None
    channel: str = ""
    post: str = ""
    until: float | None = None
    # The position and id of the moderator's highest role. They may time out only those below it.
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


def waiting(db: Connection, source: str, kind: Kind, limit: int) -> list[Step]:
    """Rings last and the latest order first, so that one stolen account waits for no raid."""
    where = (
        "source = ? AND kind = ? AND state = 'waiting' ORDER BY (SELECT ring_id IS NOT NULL"
        " FROM subjects WHERE id = subject_id), entry_id DESC, id DESC LIMIT ?"
    )
    return _select(db, where, source, kind, limit)


def of_subjects(db: Connection, subject_ids: Sequence[int]) -> list[Step]:
    where = "subject_id IN (SELECT value FROM json_each(?)) ORDER BY id"
    return _select(db, where, json.dumps(subject_ids))


def of_entry(db: Connection, entry_id: int) -> list[Step]:
    """Telling the members follows an order, and is no part of it."""
    return _select(db, "entry_id = ? AND kind != 'tell' ORDER BY id", entry_id)


def is_finished(db: Connection, entry_id: int) -> bool:
    return not _select(
        db, "entry_id = ? AND state = 'waiting' AND kind != 'tell' LIMIT 1", entry_id
    )


def set_state(db: Connection, step: Step, was: State) -> bool:
    """Whether it was saved: not if the stored state has changed meanwhile."""
    saved = db.execute(
        "UPDATE actions SET state = ?, failure = ?, finished_at = ?, until = ?"
        " WHERE (id, entry_id, state) = (?, ?, ?)",
        (step.state, step.failure, step.finished_at, step.until, step.id, step.entry_id, was),
    )
    return saved.rowcount > 0


def drop_unfinished(db: Connection, why: str) -> int:
    """Returns how many. An account whose time-out failed is still being contained."""
    return db.execute(
        "UPDATE actions SET state = 'dropped', failure = ? WHERE state = 'waiting'"
        " OR (state, kind, cause) = ('failed', 'time out', 'contain')",
        (why,),
    ).rowcount


def delete_forgotten(db: Connection) -> None:
    db.execute("DELETE FROM actions WHERE subject_id IS NULL AND state != 'waiting'")


def ordered_by(db: Connection, entry_id: int) -> tuple[str, str, int | None]:
    """Who gave the order, through what, and about which subject."""
    query = "SELECT actor, via, subject_id FROM history WHERE id = ?"
    actor, via, subject_id = db.execute(query, (entry_id,)).fetchone()
    return actor, via, subject_id


def last_entry_before(db: Connection, moment: float) -> int:
    query = "SELECT id FROM history WHERE at < ? ORDER BY id DESC LIMIT 1"
    return next((entry_id for (entry_id,) in db.execute(query, (moment,))), 0)


def expire(db: Connection, horizon: float) -> None:
    """The history keeps each order and its outcome."""
    db.execute(
        "DELETE FROM actions WHERE (SELECT at FROM history WHERE id = entry_id) <= ?", (horizon,)
    )
    db.execute("DELETE FROM incident_posts WHERE at <= ?", (horizon,))
