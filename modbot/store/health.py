"""How each source and channel last fared."""

from sqlite3 import Connection

from msgspec import Struct
from msgspec.structs import asdict

from modbot.store.rows import columns, insert


class Health(Struct):
    name: str
    last_good: float | None = None
    # Seconds behind the service, where that is known.
    lag: float | None = None
    error: str | None = None
    down_since: float | None = None
    reported: bool = False


def listed(db: Connection) -> list[Health]:
    rows = db.execute(f"SELECT {columns(Health)} FROM health ORDER BY name")
    return [Health(*row) for row in rows]


def get(db: Connection, name: str) -> Health:
    return next((each for each in listed(db) if each.name == name), Health(name))


def save(db: Connection, health: Health) -> None:
    insert(db, "health", "REPLACE", **asdict(health))


def remove(db: Connection, name: str) -> None:
    db.execute("DELETE FROM health WHERE name = ?", (name,))
