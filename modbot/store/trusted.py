"""Who is never accused: moderators, approved users and the accounts of the site itself."""

from collections.abc import Callable, Container, Iterable
from sqlite3 import Connection
from zlib import crc32

from modbot.store import settings


def put(db: Connection, source: str, keys: Iterable[str]) -> None:
    """As hashes, so that the list names nobody who is forgotten."""
    settings.put(db, f"{source} trusted", sorted(crc32(key.encode()) for key in keys))


def on(db: Connection, source: str, staff: Container[str]) -> Callable[[str], bool]:
    hashes = set(settings.get(db, f"{source} trusted", ()))
    return lambda key: key in staff or crc32(key.encode()) in hashes
