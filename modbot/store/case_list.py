"""Searching, filtering and paging cases."""

import json
from sqlite3 import Connection
from typing import Literal

from msgspec import Struct

from modbot.store.cases import Case, Status
from modbot.targets import Source

Order = Literal["newest", "strongest", "repeats"]

_ORDERS = {"newest": "updated_at", "strongest": "strength", "repeats": "occurrences"}
_RARE = 500


class Query(Struct, frozen=True):
    status: Status | None = "open"
    source: Source | None = None
    kind: str | None = None
    watched: bool = False
    search: str = ""
    order: Order = "newest"


def page(db: Connection, query: Query, offset: int, limit: int) -> list[Case]:
    where, values = _conditions(db, query)
    rows = db.execute(
        f"SELECT * FROM cases WHERE {where} ORDER BY {_ORDERS[query.order]} DESC LIMIT ? OFFSET ?",
        (*values, limit, offset),
    )
    return [Case(*row) for row in rows]


def total(db: Connection, query: Query, at_most: int = -1) -> int:
    where, values = _conditions(db, query)
    counting = f"SELECT count(*) FROM (SELECT 1 FROM cases WHERE {where} LIMIT ?)"
    return int(db.execute(counting, (*values, at_most)).fetchone()[0])


def _conditions(db: Connection, query: Query) -> tuple[str, list[object]]:
    conditions: dict[str, object] = {}
    text = query.search.replace("\0", "").strip().lower()
    rare = _rare_matches(db, text)
    if rare is not None:
        conditions["id IN (SELECT value FROM json_each(?))"] = json.dumps(rare)
    elif text:
        conditions["instr(search, ?)"] = text
    # The unary plus keeps SQLite off the status index when the ids are known.
    conditions["status = ?" if rare is None else "+status = ?"] = query.status
    conditions["source = ?"] = query.source
    conditions["kind = ?"] = query.kind
    conditions["watched = ?"] = query.watched or None
    used = {condition: value for condition, value in conditions.items() if value is not None}
    return " AND ".join(used) or "true", list(used.values())


def _rare_matches(db: Connection, text: str) -> list[int] | None:
    """The index finds rare text fast; common text fills a page faster by scanning in order."""
    if len(text) < 3:
        return None
    rows = db.execute(
        "SELECT rowid FROM case_search WHERE case_search MATCH ? LIMIT ?",
        ('"' + text.replace('"', '""') + '"', _RARE),
    ).fetchall()
    return [case_id for (case_id,) in rows] if len(rows) < _RARE else None
