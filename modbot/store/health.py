"""How each source and channel last fared."""

from sqlite3 import Connection

from msgspec import Struct
from msgspec.structs import astuple


class Health(Struct):
    name: str
    last_good: float | None = None
    # Seconds behind the service, where that is known.
    lag: float | None = None
    error: str | None = None
    down_since: float | None = None
    reported: bool = False


def listed(db: Connection) -> list[Health]:
    return [Health(*row) for row in db.execute("SELECT * FROM health ORDER BY name")]


def get(db: Connection, name: str) -> Health:
    row = db.execute("SELECT * FROM health WHERE name = ?", (name,)).fetchone()
    return Health(*row) if row else Health(name)


def save(db: Connection, health: Health) -> None:
    db.execute("REPLACE INTO health VALUES (?, ?, ?, ?, ?, ?)", astuple(health))


def remove(db: Connection, name: str) -> None:
    db.execute("DELETE FROM health WHERE name = ?", (name,))
