"""Match and account records from any supported file, streamed in input order."""

import io
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from modbot.accounts.record import Account
from modbot.errors import ModbotError
from modbot.matches.record import Match
from modbot.sources.files import sheets
from modbot.sources.files.documents import CHUNK_BYTES, documents, is_json_lines, read_head, split
from modbot.sources.files.shapes import Decoder, Excerpt, Item
from modbot.sources.files.stream import NOT_TEXT, BadRecord, FileError, Progress, open_stream
from modbot.sources.files.table import Table

BATCH_RECORDS = 2_000
BATCH_POSTS = 20_000
MAX_BAD_IN_A_ROW = 1_000
# How many posts and profiles of saved replies wait for later posts by the same author.
JOIN_WINDOW = 50_000
_MILLISECONDS_FROM = 10**11

Record = Match | Account | BadRecord
T = TypeVar("T", Match, Account)


def read_records(
    paths: Sequence[Path], progress: Progress | None = None
) -> Iterator[list[Match] | list[Account] | BadRecord]:
    """Batches of one kind of record. `progress` is given the size of each block read from disk."""
    batch: list[Any] = []
    posts = 0
    for record in _records(paths, progress):
        full = len(batch) >= BATCH_RECORDS or posts >= BATCH_POSTS
        if batch and (full or type(record) is not type(batch[0])):
            yield batch
            batch, posts = [], 0
        if isinstance(record, BadRecord):
            yield record
        else:
            batch.append(record)
            posts += len(record.posts) if isinstance(record, Account) else 0
    if batch:
        yield batch


def read_matches(paths: Sequence[Path]) -> Iterator[Match]:
    """Every match; anything else is an error, since a model must not be fitted on a part."""
    return _only(Match, "matches", paths)


def read_accounts(paths: Sequence[Path]) -> Iterator[Account]:
    """Every account; anything else is an error, since a model must not be fitted on a part."""
    return _only(Account, "accounts", paths)


def _only(kind: type[T], plural: str, paths: Sequence[Path]) -> Iterator[T]:
    for record in _records(paths, None):
        if isinstance(record, BadRecord):
            raise ModbotError(str(record))
        if not isinstance(record, kind):
            raise ModbotError(f"These files hold something other than {plural}.")
        yield record


def _records(paths: Sequence[Path], progress: Progress | None) -> Iterator[Record]:
    # Half of a two-file match layout, waiting for its other half.
    unpaired: dict[str, list[Path]] = {"matches": [], "players": []}
    for path in paths:
        try:
            with open_stream(path, progress) as stream:
                yield from _until_hopeless(path, _file(path, stream, unpaired))
        except FileError as error:
            yield error.record
    for held, missing in (("matches", "players"), ("players", "matches")):
        for path in unpaired[held]:
            yield BadRecord(path, None, f"holds only {held}; give the CSV of {missing} with it")


def _file(
    path: Path, stream: io.BufferedReader, unpaired: dict[str, list[Path]]
) -> Iterator[Record]:
    start = stream.peek().lstrip()
    if b"\0" in start[:100]:
        raise FileError(path, NOT_TEXT)
    if not start and not stream.peek():
        return
    suffixes = {suffix.lower() for suffix in path.suffixes}
    looks_json = start[:1] in b"{[" or suffixes & {".json", ".jsonl", ".ndjson"}
    if looks_json and not suffixes & {".csv", ".tsv"}:
        yield from _joined(_json_items(path, stream))
        return
    table = Table(path, stream)
    layout = sheets.layout(table)
    if layout == "profiles":
        yield from sheets.profiles(table)
    elif waiting := unpaired["players" if layout == "matches" else "matches"]:
        other_path = waiting.pop(0)
        with open_stream(other_path) as other_stream:
            other = Table(other_path, other_stream)
            sheets.layout(other)
            yield from sheets.matches(*((table, other) if layout == "matches" else (other, table)))
    else:
        unpaired[layout].append(path)


def _json_items(path: Path, stream: io.BufferedReader) -> Iterator[Record | Excerpt]:
    for line, items in _decoded(path, stream):
        for item in items:
            if isinstance(item, Match) and (item.start_time or 0) > _MILLISECONDS_FROM:
                item.start_time = (item.start_time or 0) // 1000
            yield BadRecord(path, line, item) if isinstance(item, str) else item


def _decoded(path: Path, stream: io.BufferedReader) -> Iterator[tuple[int, Sequence[Item]]]:
    decoder = Decoder()
    head = read_head(stream)
    if len(head) < CHUNK_BYTES and head.startswith(b"{") and not is_json_lines(head):
        # Most likely one saved reply, which needs no search for where records end.
        with suppress(msgspec.DecodeError):
            yield 1, decoder.decode_one(head)
            return
    for line, text in documents(path, head, stream):
        try:
            yield line, decoder.decode_one(text)
        except msgspec.DecodeError:
            # Replies joined with `cat` share a line.
            for piece_line, piece in split(path, line, text, io.BytesIO()):
                yield piece_line, decoder.decode(piece)


def _joined(items: Iterable[Record | Excerpt]) -> Iterator[Record]:
    """One account for each author, though saved replies scatter a person's posts."""
    held: OrderedDict[tuple[str, str], Account] = OrderedDict()
    size = 0
    try:
        for item in items:
            if not isinstance(item, Excerpt):
                while held and not isinstance(item, BadRecord):
                    yield _tidied(held.popitem(last=False)[1])
                    size = 0
                yield item
                continue
            part = item.account
            account = held.setdefault((part.platform, part.id), part)
            size += len(part.posts) + (account is part)
            if account is not part:
                account.posts += part.posts
                # A listing names its authors, but only a profile reply has their details.
                if not account.profile or (part.profile and not part.posts):
                    account.profile, account.unavailable = part.profile, part.unavailable
            while size > JOIN_WINDOW:
                oldest = held.popitem(last=False)[1]
                size -= len(oldest.posts) + 1
                yield _tidied(oldest)
    except FileError:
        yield from map(_tidied, held.values())
        raise
    yield from map(_tidied, held.values())


def _tidied(account: Account) -> Account:
    """Overlapping pages repeat posts, which would look like a bot repeating itself."""
    posts = list({post.id or id(post): post for post in account.posts}.values())
    if all(post.created_at for post in posts):
        posts.sort(key=lambda post: -post.created_at.timestamp() if post.created_at else 0)
    account.posts = posts
    return account


def _until_hopeless(path: Path, records: Iterable[Record]) -> Iterator[Record]:
    run = 0
    for record in records:
        yield record
        run = run + 1 if isinstance(record, BadRecord) else 0
        if run == MAX_BAD_IN_A_ROW:
            raise FileError(path, f"gave up after {MAX_BAD_IN_A_ROW:,} bad records in a row")
