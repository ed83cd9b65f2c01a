"""Deleting what is old, a little at a time. Labelled cases and the audit log are never dropped."""

from collections.abc import Iterable
from sqlite3 import Connection

from modbot.store import posts, sign_ups, subjects
from modbot.store.rows import AMONG, array, column
from modbot.store.scams import actions, cited
from modbot.units import DAY, utc_day

CHUNK = 500
SAMPLE_SIZE = 20_000
# Of accounts' posts that are kept for finding campaigns. Each takes about 600 bytes.
MAX_PUSHES = 200_000
_NOT_CITED = "NOT EXISTS (SELECT 1 FROM evidence WHERE ref = 'match:' || matches.id)"
_UNWATCHED = "subject_id NOT IN (SELECT subject_id FROM watches)"


def prune_some(db: Connection, horizon: float, sources: Iterable[str]) -> bool:
    """Whether there may be more to prune. `sources` are those whose accounts a model judges."""
    db.execute(
        "UPDATE pushes SET expires_at = 0 WHERE id IN (SELECT id FROM pushes WHERE expires_at"
        " AND channel = '' AND id <= (SELECT id FROM pushes ORDER BY id DESC LIMIT 1 OFFSET ?)"
        " LIMIT ?)",
        (MAX_PUSHES, CHUNK),
    )
    unheard = "NOT EXISTS (SELECT 1 FROM history WHERE subject_id = cases.subject_id)"
    caseless = "NOT EXISTS (SELECT 1 FROM cases WHERE subject_id = accounts.subject_id)"
    stale = f"source {AMONG} AND scored_at <= ? AND {caseless}"
    removed = [
        *posts.expire(db, horizon, CHUNK),
        cited.expire(db, horizon + 30 * DAY, horizon, CHUNK),
        _delete(db, "players", f"at <= ? AND {_UNWATCHED}", horizon),
        sign_ups.expire(db, horizon),
        _delete(db, "bars", "until <= ?", horizon),
        _delete(db, "evidence", "NOT kept AND at <= ?", horizon),
        _delete(db, "cases", f"status = 'expired' AND updated_at <= ? AND {unheard}", horizon),
        _delete(db, "accounts", stale, array(sources), horizon),
    ]
    _drop_unused_subjects(db, [subject_id for ids in removed for subject_id in ids])
    old_matches = db.execute(
        "DELETE FROM matches WHERE id IN (SELECT id FROM matches"
        f" WHERE sampled = 0 AND at <= ? AND {_NOT_CITED} LIMIT {CHUNK})",
        (horizon,),
    ).rowcount
    return CHUNK in (old_matches, *map(len, removed))


def prune_small_tables(db: Connection, now: float, horizon: float) -> None:
    """`now` is the earliest of the clock's recent readings, in case it has jumped ahead."""
    actions.expire(db, horizon)
    db.execute("DELETE FROM counted_matches WHERE at <= ?", (horizon,))
    db.execute("DELETE FROM budgeted_alerts WHERE at <= ?", (now - 2 * DAY,))
    db.execute("DELETE FROM match_scores WHERE day < ?", (utc_day(horizon),))
    db.execute("DELETE FROM usage WHERE period < ? AND length(period) > 10", (utc_day(now - DAY),))
    db.execute(
        "DELETE FROM outbox WHERE at <= ?"
        " AND id <= coalesce((SELECT min(position) FROM channels WHERE active), 0)",
        (now - 2 * DAY,),
    )
    surplus = (
        "id IN (SELECT id FROM matches WHERE sampled = 1"
        f" ORDER BY at DESC, id DESC LIMIT -1 OFFSET {SAMPLE_SIZE})"
    )
    db.execute(f"DELETE FROM matches WHERE {surplus} AND {_NOT_CITED}")
    db.execute(f"UPDATE matches SET sampled = 0 WHERE {surplus}")


def _delete(db: Connection, table: str, where: str, *values: object) -> list[int]:
    if table == "cases":
        # Without their case, messages would be taken for ones to retract.
        db.execute(
            "DELETE FROM messages WHERE case_id IN"
            f" (SELECT id FROM cases WHERE {where} LIMIT {CHUNK})",
            values,
        )
    chunk = f"SELECT rowid FROM {table} WHERE {where} LIMIT {CHUNK}"
    return column(db, f"DELETE FROM {table} WHERE rowid IN ({chunk}) RETURNING subject_id", *values)


def _drop_unused_subjects(db: Connection, subject_ids: list[int]) -> None:
    unused = " AND ".join(
        f"NOT EXISTS (SELECT 1 FROM {user})"
        for user in (
            *(f"{table} WHERE subject_id = subjects.id" for table in subjects.tables_about(db)),
            "subjects AS member WHERE member.ring_id = subjects.id",
            "cases WHERE subject_id = subjects.ring_id",
        )
    )
    where = f"(id {AMONG} OR ring_id {AMONG}) AND {unused}"
    # Twice: a ring is unused only once its members are gone.
    for _ in range(2):
        db.execute(f"DELETE FROM subjects WHERE {where}", [array(subject_ids)] * 2)
