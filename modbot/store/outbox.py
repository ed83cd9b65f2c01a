"""What is to be sent, how far each channel has come, and what it posted."""

from collections.abc import Sequence
from sqlite3 import Connection
from typing import Literal

from msgspec import Struct

from modbot.store.rows import Rows, insert

Kind = Literal["alert", "edit", "reply", "notice"]


class Queued(Struct):
    id: int
    at: float
    kind: Kind
    case_id: int | None
    title: str
    text: str
    source: str | None


class Posted(Struct):
    id: int
    ref: str
    fingerprint: str


class Notice(Struct):
    id: int
    ref: str
    title: str
    text: str


_POSTED = Rows(Posted, "messages")


def add(db: Connection, now: float, kind: Kind, case_id: int, text: str = "") -> None:
    """A case has one pending edit at most, since a report is rendered when it is sent."""
    insert(db, "outbox", "REPLACE", at=now, kind=kind, case_id=case_id, title="", text=text)


def notify(db: Connection, now: float, title: str, text: str, source: str | None = None) -> None:
    insert(db, "outbox", at=now, kind="notice", title=title, text=text, source=source)


def register(db: Connection, names: Sequence[str], recent: float) -> None:
    """A new channel starts with what is recent, or what no channel has had."""
    start = db.execute(
        "SELECT min((SELECT coalesce(max(id), 0) FROM outbox WHERE at < ?),"
        " (SELECT coalesce(max(position), 0) FROM channels))",
        (recent,),
    ).fetchone()[0]
    db.execute("UPDATE channels SET active = 0")
    db.executemany(
        "INSERT INTO channels (name, position, active) VALUES (?, ?, 1)"
        " ON CONFLICT DO UPDATE SET active = 1",
        [(name, start) for name in names],
    )


def next_item(db: Connection, channel: str) -> Queued | None:
    where = "id > (SELECT position FROM channels WHERE name = ?) ORDER BY id"
    return Rows(Queued, "outbox").first(db, where, channel)


def advance(db: Connection, channel: str, item_id: int) -> None:
    """Also over edits of cases that the channel never posted: a new cutoff makes thousands."""
    db.execute("UPDATE channels SET position = ? WHERE name = ?", (item_id, channel))
    db.execute(
        "UPDATE channels SET position = coalesce((SELECT id - 1 FROM outbox"
        " WHERE id > position AND (kind != 'edit' OR EXISTS (SELECT 1 FROM messages"
        " WHERE case_id = outbox.case_id AND channel = name)) ORDER BY id LIMIT 1),"
        " (SELECT max(id) FROM outbox WHERE id > position), position) WHERE name = ?",
        (channel,),
    )


def backlog(db: Connection) -> dict[str, int]:
    """Unsent items by channel."""
    rows = db.execute(
        "SELECT name, (SELECT count(*) FROM outbox WHERE id > position) FROM channels WHERE active"
    ).fetchall()
    return dict(rows or db.execute("SELECT 'next run', count(*) FROM outbox"))


def alert_message(db: Connection, channel: str, case_id: int | None) -> Posted | None:
    where = "case_id = ? AND channel = ? AND kind = 'alert' ORDER BY id DESC"
    return _POSTED.first(db, where, case_id, channel)


def case_of_message(db: Connection, channel: str, ref: str) -> int | None:
    query = "SELECT case_id FROM messages WHERE channel = ? AND ref = ?"
    row = db.execute(query, (channel, ref)).fetchone()
    return row[0] if row else None


def add_message(
    db: Connection, channel: str, case_id: int | None, kind: Kind, ref: str, fingerprint: str
) -> None:
    # The case may have been forgotten during the send; the message is then retracted.
    db.execute(
        "INSERT INTO messages (channel, case_id, kind, ref, fingerprint)"
        " VALUES (?, (SELECT id FROM cases WHERE id = ?), ?, ?, ?)",
        (channel, case_id, kind, ref, fingerprint),
    )


def set_fingerprint(db: Connection, message_id: int, fingerprint: str) -> None:
    db.execute("UPDATE messages SET fingerprint = ? WHERE id = ?", (fingerprint, message_id))


def mark_redrawn(db: Connection, case_id: int) -> None:
    """A button has edited the message itself, so what it shows is no longer known."""
    db.execute("UPDATE messages SET fingerprint = '' WHERE case_id = ?", (case_id,))


def close_alerts(db: Connection, case_id: int) -> None:
    """A case that reopens gets a new alert, and the old one stays as it ended."""
    db.execute("UPDATE messages SET kind = 'closed' WHERE case_id = ?", (case_id,))


def retract_superseded(db: Connection, case_id: int) -> None:
    """Give up every message of a case but its latest alert, the only one that edits reach."""
    db.execute(
        "UPDATE messages SET case_id = NULL WHERE case_id = :case AND id NOT IN (SELECT max(id)"
        " FROM messages WHERE case_id = :case AND kind = 'alert' GROUP BY channel)",
        {"case": case_id},
    )


def next_retraction(db: Connection, channel: str) -> Posted | None:
    return _POSTED.first(db, "case_id IS NULL AND channel = ?", channel)


def remove_message(db: Connection, message_id: int) -> None:
    db.execute("DELETE FROM messages WHERE id = ?", (message_id,))


def add_notice(db: Connection, channel: str, ref: str | None, item_id: int, shown: str) -> None:
    """If somebody was forgotten during the send, what is shown is outdated at once."""
    db.execute(
        "INSERT INTO sent_notices (channel, ref, title, text, outdated)"
        " SELECT ?1, ?2, title, text, ?2 NOT NULL AND text != ?3 FROM outbox WHERE id = ?4",
        (channel, ref, shown, item_id),
    )


def add_answer(db: Connection, channel: str, ref: str, title: str, text: str) -> None:
    insert(db, "sent_notices", channel=channel, ref=ref, title=title, text=text)


def next_outdated_notice(db: Connection, channel: str) -> Notice | None:
    return Rows(Notice, "sent_notices").first(db, "outdated AND channel = ?", channel)


def mark_notice_current(db: Connection, notice_id: int, shown: str) -> None:
    db.execute("UPDATE sent_notices SET outdated = text != ? WHERE id = ?", (shown, notice_id))


def move_messages(db: Connection, from_case: int, to_case: int) -> None:
    db.execute("UPDATE messages SET case_id = ? WHERE case_id = ?", (to_case, from_case))


def budget_spent(
    db: Connection, source: str, since: float, until: float
) -> list[tuple[float, float]]:
    """(time, strength) of the alerts about strangers."""
    query = "SELECT at, strength FROM budgeted_alerts WHERE source = ? AND at > ? AND at <= ?"
    return db.execute(query, (source, since, until)).fetchall()


def spend_budget(db: Connection, source: str, now: float, strength: float) -> None:
    insert(db, "budgeted_alerts", source=source, at=now, strength=strength)
