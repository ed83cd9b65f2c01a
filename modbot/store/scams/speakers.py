"""A count of each member's messages, under a hash of their id."""

from collections.abc import Iterable
from sqlite3 import Connection


def latest(db: Connection, most: int) -> list[tuple[int, int, float, float]]:
    """Those who spoke longest ago first."""
    query = "SELECT key, messages, first_at, last_at FROM speakers ORDER BY last_at DESC LIMIT ?"
    return db.execute(query, (most,)).fetchall()[::-1]


def put(db: Connection, rows: Iterable[tuple[int, int, float, float]]) -> None:
    query = "REPLACE INTO speakers (key, messages, first_at, last_at) VALUES (?, ?, ?, ?)"
    db.executemany(query, rows)


def remove(db: Connection, key: int) -> None:
    db.execute("DELETE FROM speakers WHERE key = ?", (key,))
