"""One record for each author or match, although files scatter its posts or players."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from msgspec import Struct, msgpack

from modbot.detectors.accounts.record import Account
from modbot.detectors.matches.record import Match
from modbot.detectors.messages.record import ChatMessage
from modbot.errors import ModbotError

# How much waits in memory, in posts or players, before it is moved to a temporary file.
HELD_WEIGHT = 40_000
# The newest posts that are kept of each author. The models read far fewer.
MOST_POSTS = 1_000

Part = Account | Match


class Excerpt(Struct, gc=False):
    """Part of a record, to be joined with its other parts."""

    part: Part


# Whole records of one kind, or part of one.
Item = list[Match] | list[Account] | list[ChatMessage] | Excerpt


class Authorless(list[Any]):
    """No record, in place of a post whose author is deleted."""


def as_item(record: Part | ChatMessage | None) -> Item:
    if isinstance(record, ChatMessage):
        return [record]
    return Excerpt(record) if record else Authorless()


@contextmanager
def scratch_database() -> Iterator[sqlite3.Connection]:
    """Without a name, SQLite makes a private file once it needs one, and deletes it afterwards."""
    with closing(sqlite3.connect("", check_same_thread=False)) as db:
        try:
            yield db
        except sqlite3.OperationalError as error:
            raise ModbotError(
                f"So large a file needs temporary disk space ({error}). Free some, or set TMPDIR."
            ) from error


class Joiner:
    """Takes parts in any order. Each record keeps the `origin` of its first part."""

    def __init__(self, scratch: sqlite3.Connection) -> None:
        self._held: dict[str, tuple[int, Part]] = {}
        self._weight, self._has_spilled, self._db = 0, False, scratch
        scratch.execute("CREATE TABLE parts (key TEXT, origin INTEGER, part BLOB)")

    def __bool__(self) -> bool:
        return bool(self._held) or self._has_spilled

    def add(self, origin: int, part: Part) -> None:
        key = (
            f"{part.platform}:{part.id.lower()}"
            if isinstance(part, Account)
            else str(part.match_id)
        )
        record = self._held.setdefault(key, (origin, part))[1]
        if record is not part:
            _merge(record, part)
        self._weight += weight(part)
        if self._weight > HELD_WEIGHT:
            self._spill()

    def drain(self) -> Iterator[tuple[int, list[Part]]]:
        """The joined records, in order of first appearance."""
        for origin, record in self._read_back() if self._has_spilled else self._held.values():
            yield origin, [_tidied(record)]
        self._held, self._weight, self._has_spilled = {}, 0, False

    def _spill(self) -> None:
        rows = ((key, origin, msgpack.encode(part)) for key, (origin, part) in self._held.items())
        self._db.executemany("INSERT INTO parts VALUES (?, ?, ?)", rows)
        self._held, self._weight, self._has_spilled = {}, 0, True

    def _read_back(self) -> Iterator[tuple[int, Part]]:
        accounts, matches = msgpack.Decoder(Account), msgpack.Decoder(Match)
        self._spill()
        self._db.execute("CREATE INDEX IF NOT EXISTS by_key ON parts (key, origin)")
        keys = "SELECT key, min(origin) FROM parts GROUP BY key ORDER BY min(rowid)"
        for key, origin in self._db.execute(keys):
            decoder = accounts if ":" in key else matches
            rows = self._db.execute("SELECT part FROM parts WHERE key = ?", (key,))
            record = decoder.decode(next(rows)[0])
            for (part,) in rows:
                _merge(record, decoder.decode(part))
            yield origin, record
        self._db.execute("DELETE FROM parts")


def weight(record: Part) -> int:
    """Roughly the memory that it takes, in posts. A thousand characters count as one more."""
    if isinstance(record, Match):
        return len(record.players) // 2 + 1
    text = sum([len(post.text) for post in record.posts if post.text]) if record.posts else 0
    text += len(record.profile.description or "") if record.profile else 0
    return 1 + len(record.posts) + text // 1000


def _merge(record: Part, part: Part) -> None:
    if isinstance(record, Match) and isinstance(part, Match):
        record.players += part.players
    elif isinstance(record, Account) and isinstance(part, Account):
        record.posts += part.posts
        if len(record.posts) > 3 * MOST_POSTS:
            _tidied(record)
        # Older facts never replace newer ones, and a profile knows more than a post's byline.
        seen, seen_later = record.observed_at, part.observed_at
        is_better = seen_later > seen if seen and seen_later else not part.posts
        if is_better and part.profile and part.profile != record.profile:
            record.profile, part.profile = part.profile, record.profile
        if is_better and seen_later:
            record.observed_at = seen_later
        if record.profile and part.profile and record.profile != part.profile:
            _fill(record.profile, part.profile)
        record.extra = record.extra or part.extra
    _fill(record, part)


def _fill(record: Struct, part: Struct) -> None:
    for name in record.__struct_fields__:
        if getattr(record, name) is None:
            setattr(record, name, getattr(part, name))


def _tidied(record: Part) -> Part:
    """Overlapping pages repeat posts, which would look like a bot repeating itself."""
    if isinstance(record, Match):
        # Where a source gives only each player's side, their order stands in for the slot.
        for side in (0, 1):
            for slot, player in enumerate(p for p in record.players if p.team_number == side):
                player.team_slot = slot if player.slot is None else player.team_slot
        players = {id(p) if p.slot is None else p.slot: p for p in record.players}
        record.players = list(players.values())
    elif len(record.posts) > 1:
        # An id alone will not do: some exports give each comment only its thread's.
        unique = {(p.id or id(p), p.created_at or p.text): p for p in record.posts}
        posts = list(unique.values())
        if any(post.created_at for post in posts):
            posts.sort(key=lambda post: -post.created_at.timestamp() if post.created_at else 0)
        record.posts = posts[:MOST_POSTS]
    return record
