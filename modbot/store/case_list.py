"""Searching, filtering and paging cases. Each order has an index that covers every filter."""

import json
import sys
from collections.abc import Iterable
from sqlite3 import Connection
from typing import Literal, get_args

from msgspec import Struct

from modbot.store.cases import Case, Status
from modbot.store.rows import column, columns

Order = Literal["newest", "strongest", "repeats"]

_ORDERS = {"newest": "updated_at", "strongest": "strength", "repeats": "occurrences"}
_RARE = 500


class Query(Struct, frozen=True):
    status: Status | None = "open"
    source: str | None = None
    kind: str | None = None
    watched: bool = False
    search: str = ""
    order: Order = "newest"


class Selection:
    """The cases that fit a query, and the `pinned` one whether it fits or not."""

    def __init__(self, db: Connection, query: Query, pinned: int | None = None) -> None:
        self._db = db
        self._key = _ORDERS[query.order]
        text = query.search.replace("\0", "").strip().lower()
        rare = _rare_matches(db, text)
        self.scans = bool(text) and rare is None
        self._values = {
            "text": text,
            "rare": json.dumps(rare),
            "source": query.source,
            "kind": query.kind,
            "pinned": pinned,
        }
        wanted = {
            "instr(search, :text)": self.scans,
            "source = :source": query.source,
            "kind = :kind": query.kind,
            "watched": query.watched,
        }
        filters = [condition for condition, used in wanted.items() if used]
        statuses = [s for s in get_args(Status) if query.status in (None, s)]
        if rare is None:
            # A part for each status: SQLite then merges ordered runs and never sorts.
            parts = [f"status = '{status}'" for status in statuses]
        else:
            # The unary plus keeps SQLite off the status indexes when the ids are known.
            known = "id IN (SELECT value FROM json_each(:rare))"
            parts = [f"{known} AND +status = '{status}'" for status in statuses]
        self._parts = [" AND ".join([part, *filters]) for part in parts]
        if pinned:
            self._parts.append(f"id = :pinned AND NOT ({' OR '.join(self._parts)})")

    def page(self, offset: int, limit: int) -> list[Case]:
        runs = [f"SELECT {self._key} AS key, id FROM cases WHERE {part}" for part in self._parts]
        rows = self._db.execute(
            f"SELECT {columns(Case)} FROM ({' UNION ALL '.join(runs)}"
            " ORDER BY key DESC, id DESC LIMIT :limit OFFSET :offset) AS page"
            " CROSS JOIN cases USING (id) ORDER BY key DESC, id DESC",
            self._values | {"limit": limit, "offset": offset},
        )
        return [Case(*row) for row in rows]

    def total(self, enough: int = -1) -> int:
        """Counting common text is slow, so it may stop once it has reached `enough`."""
        if not self.scans:
            return self._count("true", {})
        runs = " UNION ALL ".join(f"SELECT 1 FROM cases WHERE {part}" for part in self._parts)
        counting = f"SELECT count(*) FROM ({runs} LIMIT :enough)"
        return int(self._db.execute(counting, self._values | {"enough": enough}).fetchone()[0])

    def place_of(self, case: Case) -> int:
        """How many come before it."""
        values = {"key": getattr(case, self._key), "id": case.id}
        # Two plain ranges are counted three times as fast as one comparison of pairs.
        ranges = (f"{self._key} > :key", f"{self._key} = :key AND id > :id")
        return sum(self._count(condition, values) for condition in ranges)

    def _count(self, condition: str, values: dict[str, float]) -> int:
        counts = [f"(SELECT count(*) FROM cases WHERE {p} AND {condition})" for p in self._parts]
        row = self._db.execute(f"SELECT {' + '.join(counts)}", self._values | values).fetchone()
        return int(row[0])


def search_text(names: Iterable[str]) -> str:
    """Padded, so that a trigram begins at every character and short text can be looked up."""
    return " ".join(names).lower() + "  "


def _rare_matches(db: Connection, text: str) -> list[int] | None:
    """The index finds rare text fast; common text fills a page faster by scanning in order."""
    if len(text) >= 3:
        query = "SELECT rowid FROM case_search WHERE case_search MATCH ? LIMIT ?"
        ids = column(db, query, '"' + text.replace('"', '""') + '"', _RARE)
    elif text and text.isascii():
        query = "SELECT doc FROM case_trigrams WHERE term BETWEEN ? AND ? LIMIT ?"
        ids = column(db, query, text, text + chr(sys.maxunicode) * 2, _RARE)
    else:
        return None
    return ids if len(ids) < _RARE else None
