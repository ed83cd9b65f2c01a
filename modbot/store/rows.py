"""Statements that name their columns, so that a new column breaks none of them."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import Any, Generic, TypeVar

from msgspec import Struct, json

R = TypeVar("R", bound=Struct)

# Follows a column. Its parameter is one `array`, however long the list.
AMONG = "IN (SELECT value FROM json_each(?))"


class Rows(Generic[R]):
    """A table or a join, read as structs whose fields name its columns."""

    def __init__(self, row: type[R], source: str) -> None:
        self._row, self._select = row, f"SELECT {columns(row)} FROM {source} WHERE "

    def all(self, db: Connection, where: str, *values: object) -> list[R]:
        return [self._row(*row) for row in db.execute(self._select + where, values)]

    def first(self, db: Connection, where: str, *values: object) -> R | None:
        return next(iter(self.all(db, f"{where} LIMIT 1", *values)), None)


def array(values: Iterable[object]) -> str:
    return json.encode(list(values)).decode()


def columns(row: type[Struct]) -> str:
    return ", ".join(row.__struct_fields__)


def column(db: Connection, query: str, *values: object) -> list[Any]:
    return [row[0] for row in db.execute(query, values)]


def insert(db: Connection, table: str, verb: str = "INSERT", /, **values: object) -> int:
    """Returns the new row's id. "UPSERT" updates in place, where "REPLACE" would cascade."""
    names, marks = ", ".join(values), ", ".join(f":{name}" for name in values)
    statement = f"{verb.replace('UPSERT', 'INSERT')} INTO {table} ({names}) VALUES ({marks})"
    if verb == "UPSERT":
        statement += f" ON CONFLICT DO UPDATE SET ({names}) = ({marks})"
    return db.execute(statement, values).lastrowid or 0
