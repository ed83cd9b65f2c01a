"""A person's names and ids, wherever they are stored.

The places are read from the schema, so that a new table cannot be overlooked.
"""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from sqlite3 import Connection, IntegrityError
from typing import Any, NamedTuple

from msgspec import msgpack

# Columns that hold nothing but a name of the person whom their row is about.
_MEMBER_NAMES = ("member_name", "handle")
_NAMES = (*_MEMBER_NAMES, "author_name")
# Columns and JSON fields that hold a code or another subject's own name, whatever they look like.
_CODES = {
    *("action", "accused_of", "alert", "campaign", "category", "cause", "channel", "day"),
    *("fingerprint", "former_names", "key", "keys", "kind", "mark", "marks", "message_id", "meter"),
    *("mode", "model", "name", "period", "post", "prefix", "ref", "rules", "source", "state"),
    *("status", "sheet", "strength", "url", "verdict", "via", "author_name"),
}
_JSON = ("{", "[", '"')


class Names:
    """`marked` names, such as "u/sam", count anywhere. `bare` ones, such as "sam", do not count
    after an @, a prefix or a slash, where they may be another platform's account."""

    def __init__(self, marked: Collection[str] = (), bare: Collection[str] = ()) -> None:
        forms = [
            *(rf"(?<![\w-]){_as_kept(name)}" for name in marked),
            *(rf"(?<![\w/@-])(?<!\w:){_as_kept(name)}" for name in bare),
        ]
        longest_first = "|".join(sorted(forms, key=len, reverse=True)) or "(?!)"
        self.pattern = re.compile(rf"(?:{longest_first})(?![\w-])", re.IGNORECASE)
        # For SQL, which folds the case only of ASCII: a part of each name that JSON leaves as is.
        runs = {
            max(re.split(r'[^ -~]|["\\.@:]', name.lower()), key=len) for name in (*marked, *bare)
        }
        self.parts = [run for run in runs if not any(other in run for other in runs - {run})]


def _as_kept(name: str) -> str:
    """A pattern that also fits a quoted message, whose links and pings are broken by brackets."""
    return "".join(rf"(?:\[[{it}]\]|[{it}])" if it in ".@:" else re.escape(it) for it in name)


class Mention(NamedTuple):
    table: str
    column: str
    subject_id: int | None
    text: str | bytes
    blanked: str | bytes | None


def find(db: Connection, names: Names, on: Collection[int] | None = None) -> Iterator[Mention]:
    """With `on`, only in rows about those subjects."""
    for table, columns in _tables(db).items() if names.parts else ():
        owner = "subject_id" if "subject_id" in columns else "id" if table == "subjects" else "NULL"
        for column, kind in columns.items():
            if column in _CODES or (kind != "TEXT" and (table, column) != ("players", "body")):
                continue
            alike = " OR ".join([f'CAST("{column}" AS TEXT) LIKE ?'] * len(names.parts))
            rows = db.execute(
                f'SELECT DISTINCT {owner}, "{column}" FROM {table} WHERE {alike}',
                [f"%{part}%" for part in names.parts],
            )
            for subject_id, text in rows.fetchall():
                if column in _MEMBER_NAMES:
                    new = None if names.pattern.fullmatch(text) else text
                else:
                    new = _blanked(names, text)
                if (on is None or subject_id in on) and new != text:
                    yield Mention(table, column, subject_id, text, new)


def blank(db: Connection, names: Names, on: Collection[int] | None = None) -> set[int]:
    """Returns the subjects whose rows changed. Notices that showed the text become outdated."""
    found = list(find(db, names, on))
    for table, column, subject_id, text, blanked in found:
        outdated = ", outdated = ref NOT NULL" * (table == "sent_notices")
        whose = f"{'id' if table == 'subjects' else 'subject_id'} = {subject_id} AND "
        db.execute(
            f'UPDATE OR IGNORE {table} SET "{column}" = ?{outdated}'
            f' WHERE {whose if subject_id else ""} "{column}" = ?',
            (blanked, text),
        )
    return {each.subject_id for each in found if each.subject_id}


def drop_fetched_text(db: Connection, names: Names) -> None:
    """Other accounts' posts that name the person. They would soon have expired anyway."""
    rows = db.execute("SELECT subject_id, record FROM account_texts")
    naming = [
        (subject_id,)
        for subject_id, record in rows
        if any(part.encode() in record.lower() for part in names.parts)
        and names.pattern.search(str(msgpack.decode(record)).replace("\\n", " "))
    ]
    db.executemany("DELETE FROM account_texts WHERE subject_id = ?", naming)


def names_of(db: Connection, subject_id: int, member_id: int | None) -> dict[str, set[int]]:
    """The names in rows about the subject or the member, each with the subjects of those rows."""
    found: dict[str, set[int]] = {}
    for table, columns in _tables(db).items():
        owner = "subject_id" if "subject_id" in columns else "NULL"
        member = "OR member_id = ?2" if "member_id" in columns else "AND ?2 IS ?2"
        for column in columns.keys() & _NAMES:
            query = f"SELECT {column}, {owner} FROM {table} WHERE {owner} = ?1 {member}"
            for name, its in db.execute(query, (subject_id, member_id)):
                found.setdefault(name or "", set()).add(its or subject_id)
    return found


def member_ids(db: Connection) -> set[int]:
    queries = (f"SELECT member_id FROM {table}" for table in _member_tables(db))
    return {member_id for (member_id,) in db.execute(" UNION ".join(queries)) if member_id}


def untie_member(db: Connection, member_id: int) -> None:
    """A row that cannot stand without its member is deleted."""
    for table, columns in _member_tables(db).items():
        unnamed = ", ".join(f"{name} = NULL" for name in ("member_id", *_NAMES) if name in columns)
        with suppress(IntegrityError):
            db.execute(f"UPDATE {table} SET {unnamed} WHERE member_id = ?", (member_id,))
        db.execute(f"DELETE FROM {table} WHERE member_id = ?", (member_id,))


def unreachable_in(db: Connection, names: Names) -> list[str]:
    """The channels that posted a notice with any of the names, and cannot edit it."""
    rows = db.execute("SELECT text, channel FROM sent_notices WHERE ref IS NULL")
    return sorted({channel for text, channel in rows if names.pattern.search(text)})


def _member_tables(db: Connection) -> dict[str, dict[str, str]]:
    return {table: columns for table, columns in _tables(db).items() if "member_id" in columns}


def _tables(db: Connection) -> dict[str, dict[str, str]]:
    """Each table's columns, with their types. The search index has none, and follows its table."""
    found: dict[str, dict[str, str]] = {}
    for table, column, kind in db.execute(
        "SELECT tables.name, columns.name, columns.type FROM sqlite_master AS tables,"
        " pragma_table_info(tables.name) AS columns WHERE tables.type = 'table'"
    ):
        found.setdefault(table, {})[column] = kind
    return found


def _blanked(names: Names, stored: str | bytes) -> str | bytes:
    text = stored if isinstance(stored, str) else stored.decode()
    with suppress(ValueError, RecursionError):
        if text.startswith(_JSON):
            value = json.loads(text)
            if (new := _without(names, value)) == value:
                return stored
            return json.dumps(new) if isinstance(stored, str) else json.dumps(new).encode()
    return names.pattern.sub("[forgotten]", text)


def _without(names: Names, value: Any) -> Any:
    if isinstance(value, dict):
        return {
            key: each if key in _CODES else _without(names, each) for key, each in value.items()
        }
    if isinstance(value, list):
        return list(map(partial(_without, names), value))
    return names.pattern.sub("[forgotten]", value) if isinstance(value, str) else value
