"""Range queries over subjects' tipping points: who a limit would accuse."""

import json
from sqlite3 import Connection

from modbot.store.rows import column

# A ring stands for its members, as long as two of them have evidence.
_ALONE = (
    "(ring_id IS NULL OR"
    " (SELECT tipping FROM subjects AS ring WHERE ring.id = subjects.ring_id) IS NULL)"
)
_BETWEEN = f"FROM subjects WHERE source = ? AND tipping >= ? AND tipping < ? AND {_ALONE}"


def between(db: Connection, source: str, low: float, high: float, since: float) -> tuple[int, int]:
    """How many subjects tip in the range, and how many of those offended since."""
    query = f"SELECT count(*), total(accused_at > ?) {_BETWEEN}"
    tipping, recent = db.execute(query, (since, source, low, high)).fetchone()
    return tipping, int(recent)


def names_between(db: Connection, source: str, low: float, high: float, limit: int) -> list[str]:
    confirmed = "SELECT 1 FROM cases WHERE subject_id = subjects.id AND verdict = 'confirmed'"
    query = f"SELECT prefix || ':' || name {_BETWEEN} AND NOT EXISTS ({confirmed})"
    return column(db, f"{query} ORDER BY tipping LIMIT ?", source, low, high, limit)


def confirmed_tippings(db: Connection, source: str) -> list[float | None]:
    score = f"(SELECT tipping FROM subjects WHERE id = subject_id AND {_ALONE})"
    return _of_decided(db, source, "confirmed", score)


def dismissed_scores(db: Connection, source: str, clears_evidence: bool) -> list[float | None]:
    """The worst score of each subject that moderators cleared, where it is known."""
    if clears_evidence:
        cleared = "SELECT min(score) FROM evidence WHERE cleared_by IS NOT NULL AND subject_id"
        members = "SELECT id FROM subjects WHERE ring_id = cases.subject_id"
        score = f"coalesce(({cleared} = cases.subject_id), ({cleared} IN ({members})))"
    else:
        score = "(SELECT -weight FROM accounts WHERE subject_id = cases.subject_id)"
    return _of_decided(db, source, "dismissed", score)


def _of_decided(db: Connection, source: str, verdict: str, score: str) -> list[float | None]:
    # One row, not one for each case: every row gives up the interpreter lock. The quoted number
    # keeps all its digits.
    row = db.execute(
        f"SELECT json_group_array(json(lower(quote({score})))) FROM cases"
        " WHERE source = ? AND verdict = ?",
        (source, verdict),
    ).fetchone()
    scores: list[float | None] = json.loads(row[0])
    return scores


def first_day(db: Connection) -> str | None:
    day: str | None = db.execute("SELECT min(period) FROM usage").fetchone()[0]
    return day
