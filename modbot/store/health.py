"""How each source and channel last fared."""

from collections.abc import Iterable
from sqlite3 import Connection

from msgspec import Struct
from msgspec.structs import asdict

from modbot.store.rows import AMONG, Rows, array, insert


class Health(Struct):
    name: str
    last_good: float | None = None
    # Seconds behind the service, where that is known.
    lag: float | None = None
    error: str | None = None
    down_since: float | None = None
    reported: bool = False


def listed(db: Connection) -> list[Health]:
    return Rows(Health, "health").all(db, "true ORDER BY name")


def get(db: Connection, name: str) -> Health:
    return Rows(Health, "health").first(db, "name = ?", name) or Health(name)


def save(db: Connection, health: Health) -> None:
    insert(db, "health", "REPLACE", **asdict(health))


def keep_only(db: Connection, names: Iterable[str]) -> None:
    db.execute(f"DELETE FROM health WHERE name NOT {AMONG}", (array(names),))
