"""One record for each author or match, although files scatter its posts or players."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import reduce

from msgspec import Struct, json

from modbot.detectors.accounts.record import Account
from modbot.detectors.matches.record import Match
from modbot.detectors.messages.record import ChatMessage
from modbot.errors import ModbotError

# The newest posts that are kept of each author. The models read far fewer.
MOST_POSTS = 1_000

# Part of a record, to be joined with its other parts.
Part = Account | Match
# What a file gives. A list holds whole records, and None stands for a deleted author's post.
Item = list[Match] | list[Account] | ChatMessage | Part | None

_ACCOUNT, _MATCH = json.Decoder(Account), json.Decoder(Match)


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
        self._db, self._is_empty = scratch, True
        scratch.execute("CREATE TABLE parts (key, origin INTEGER, part BLOB)")

    def add(self, origin: int, part: Part) -> None:
        key = part.match_id if isinstance(part, Match) else f"{part.platform}:{part.id.lower()}"
        self._db.execute("INSERT INTO parts VALUES (?, ?, ?)", (key, origin, json.encode(part)))
        self._is_empty = False

    def drain(self) -> Iterator[tuple[int, list[Part]]]:
        """The joined records, in order of first appearance."""
        if self._is_empty:
            return
        self._db.execute("CREATE INDEX IF NOT EXISTS by_key ON parts (key, origin)")
        keys = "SELECT key, min(origin) FROM parts GROUP BY key ORDER BY min(rowid)"
        for key, origin in self._db.execute(keys):
            decoder = _MATCH if isinstance(key, int) else _ACCOUNT
            rows = self._db.execute("SELECT part FROM parts WHERE key = ?", (key,))
            yield origin, [_tidied(reduce(_merged, (decoder.decode(part) for (part,) in rows)))]
        self._db.execute("DELETE FROM parts")
        self._is_empty = True


def _merged(record: Part, part: Part) -> Part:
    if isinstance(record, Match) and isinstance(part, Match):
        record.players += part.players
    elif isinstance(record, Account) and isinstance(part, Account):
        record.posts += part.posts
        if len(record.posts) > 3 * MOST_POSTS:
            _tidied(record)
        # Older facts never replace newer ones, and a profile knows more than a post's byline.
        seen, seen_later = record.observed_at, part.observed_at
        is_better = seen_later > seen if seen and seen_later else not part.posts
        if is_better and part.profile:
            record.profile, part.profile = part.profile, record.profile
        if is_better and seen_later:
            record.observed_at = seen_later
        if record.profile and part.profile and record.profile != part.profile:
            _fill(record.profile, part.profile)
        record.extra = record.extra or part.extra
    _fill(record, part)
    return record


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
