"""Range queries over subjects' tipping points: who a limit would accuse."""

from sqlite3 import Connection

from modbot.targets import Source

# A ring stands for its members.
_BETWEEN = "source = ? AND tipping >= ? AND tipping < ? AND ring_id IS NULL"


def between(
    db: Connection, source: Source, low: float, high: float, since: float
) -> tuple[int, int]:
    """How many subjects tip in the range, and how many of those offended since."""
    row = db.execute(
        f"SELECT count(*), total(charged_at > ?) FROM subjects WHERE {_BETWEEN}",
        (since, source, low, high),
    ).fetchone()
    return int(row[0]), int(row[1])


def confirmed_between(db: Connection, source: Source, low: float, high: float) -> int:
    row = db.execute(
        "SELECT count(*) FROM cases CROSS JOIN subjects ON subjects.id = subject_id"
        " WHERE cases.source = ? AND verdict = 'confirmed'"
        " AND tipping >= ? AND tipping < ? AND ring_id IS NULL",
        (source, low, high),
    ).fetchone()
    return int(row[0])


def names_between(db: Connection, source: Source, low: float, high: float, limit: int) -> list[str]:
    rows = db.execute(
        f"SELECT platform || ':' || name FROM subjects WHERE {_BETWEEN} AND NOT EXISTS"
        " (SELECT 1 FROM cases WHERE subject_id = subjects.id AND verdict = 'confirmed')"
        " ORDER BY tipping LIMIT ?",
        (source, low, high, limit),
    )
    return [name for (name,) in rows]


def humans_flagged(db: Connection, source: Source, limit: float) -> tuple[int, int]:
    """Of the subjects that moderators cleared: how many have a score under the limit, and all."""
    if source == "dota":
        score = (
            "(SELECT min(score) FROM evidence WHERE subject_id IN (SELECT cases.subject_id"
            " UNION ALL SELECT id FROM subjects WHERE ring_id = cases.subject_id))"
        )
    else:
        score = "(SELECT -weight FROM accounts WHERE subject_id = cases.subject_id)"
    row = db.execute(
        f"SELECT total({score} < ?), count(*) FROM cases"
        " WHERE source = ? AND verdict = 'dismissed'",
        (limit, source),
    ).fetchone()
    return int(row[0]), int(row[1])


def first_day(db: Connection) -> str | None:
    day: str | None = db.execute("SELECT min(period) FROM usage").fetchone()[0]
    return day
