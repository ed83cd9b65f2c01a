"""Keyed hashes of forgotten accounts: enough to recognise one, and nothing more."""

import hmac
import secrets
from sqlite3 import Connection
from typing import NamedTuple

from modbot.store import settings
from modbot.store.rows import column

# One secret, or several separated by spaces once another home's backup has been restored.
_SECRETS = "forget_key"


class Hashes(NamedTuple):
    secrets: list[str]
    digests: list[bytes]


def _digest(secret: str, source: str, key: str) -> bytes:
    return hmac.digest(secret.encode(), f"{source}:{key}".encode(), "sha256")


def _secrets(db: Connection) -> list[str]:
    return str(settings.get(db, _SECRETS, "")).split()


def add(db: Connection, source: str, key: str) -> None:
    if not _secrets(db):
        settings.put(db, _SECRETS, secrets.token_hex(32))
    digest = _digest(_secrets(db)[0], source, key)
    db.execute("INSERT OR IGNORE INTO forgotten (digest) VALUES (?)", (digest,))


def holds(db: Connection, source: str, key: str) -> bool:
    query = "SELECT 1 FROM forgotten WHERE digest = ?"
    digests = (_digest(secret, source, key) for secret in _secrets(db))
    return any(db.execute(query, (digest,)).fetchone() for digest in digests)


def unplaced(name_key: str) -> str:
    """The key of a name that was forgotten while the id behind it was unknown."""
    return f"?{name_key}"


def covers(db: Connection, source: str, key: str, name_key: str) -> bool:
    """Whether this very account was forgotten, and not just an earlier holder of its name."""
    return holds(db, source, key) or holds(db, source, unplaced(name_key))


def everyone(db: Connection) -> Hashes:
    return Hashes(_secrets(db), column(db, "SELECT digest FROM forgotten"))


def adopt(db: Connection, others: Hashes) -> None:
    if both := dict.fromkeys([*others.secrets, *_secrets(db)]):
        settings.put(db, _SECRETS, " ".join(both))
    db.executemany("INSERT OR IGNORE INTO forgotten (digest) VALUES (?)", zip(others.digests))
