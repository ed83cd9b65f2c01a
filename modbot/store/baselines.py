"""What the feed has taught each version of the match model."""

from sqlite3 import Connection

from msgspec import json

from modbot.detectors.matches.result import BaselineStatus
from modbot.store.rows import insert


def states(db: Connection, model: str) -> dict[str, bytes]:
    return dict(db.execute("SELECT mode, state FROM baselines WHERE model = ?", (model,)))


def summaries(db: Connection, model: str) -> list[tuple[BaselineStatus, float]]:
    """Each with the time at which it last learned, the oldest mode first."""
    rows = db.execute(
        "SELECT summary, learned_at FROM baselines WHERE model = ? ORDER BY rowid", (model,)
    )
    return [(json.decode(summary, type=BaselineStatus), at) for summary, at in rows]


def save(db: Connection, model: str, state: bytes, summary: BaselineStatus, now: float) -> None:
    row = {"state": state, "summary": json.encode(summary).decode(), "learned_at": now}
    insert(db, "baselines", "UPSERT", model=model, mode=summary.mode, **row)


def drop(db: Connection, model: str) -> None:
    db.execute("DELETE FROM baselines WHERE model = ?", (model,))
