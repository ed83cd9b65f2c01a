"""Matches, accounts and chat messages from any supported file, streamed in input order."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from modbot.detectors.accounts.record import Account
from modbot.detectors.matches.record import Match
from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.pictures.record import Picture
from modbot.errors import ModbotError
from modbot.files.chat_export import EXPORT_FIELDS, exported_messages
from modbot.files.documents import is_json
from modbot.files.flat import sought
from modbot.files.joining import Item, Joiner, scratch_database
from modbot.files.lacking import Lacking, field_names
from modbot.files.shapes import Decoder
from modbot.files.sheets import Sheet
from modbot.files.stream import BadRecord, FileError, Progress, peek, read_blocks
from modbot.units import count

BATCH_RECORDS = 1_000
BATCH_POSTS = 20_000
MAX_BAD_IN_A_ROW = 1_000

_NOTHING = "holds no records"
_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftypavi", re.DOTALL)

# Matches, accounts or chat messages, all of one kind.
Batch = list[Any]
T = TypeVar("T", Match, Account, ChatMessage)


def read_records(
    paths: Sequence[Path],
    progress: Progress | None = None,
    note: Callable[[str], None] | None = None,
) -> Iterator[Batch | BadRecord]:
    """Batches of one kind of record.

    `progress` is given the size of each block read from disk. At the end, `note` is told of each
    file whose records all lack the fields that a verdict needs.
    """
    lacking = Lacking(paths)
    batch: list[Any] = []
    posts = 0
    for origin, records in _joined(paths, progress):
        is_bad = isinstance(records, BadRecord)
        full = len(batch) >= BATCH_RECORDS or posts >= BATCH_POSTS
        if batch and (full or is_bad or type(records[0]) is not type(batch[0])):
            yield batch
            batch, posts = [], 0
        if is_bad:
            yield records
            continue
        lacking.see(origin, records)
        batch += records
        posts += _weight(records[0]) if isinstance(records[0], Account) else 0
    if batch:
        yield batch
    if note:
        for text in lacking.notes():
            note(text)


def read_matches(paths: Sequence[Path]) -> Iterator[Match]:
    return _only(Match, "matches", paths)


def read_accounts(paths: Sequence[Path]) -> Iterator[Account]:
    return _only(Account, "accounts", paths)


def read_messages(paths: Sequence[Path]) -> Iterator[ChatMessage]:
    return _only(ChatMessage, "chat messages", paths)


def _only(kind: type[T], plural: str, paths: Sequence[Path]) -> Iterator[T]:
    """Anything else is an error, since a model must not be fitted on a part."""
    for batch in read_records(paths):
        if isinstance(batch, BadRecord):
            if batch.cause.startswith(_NOTHING):
                continue
            raise ModbotError(str(batch))
        if not isinstance(batch[0], kind):
            raise ModbotError(f"These files hold something other than {plural}.")
        yield from batch


def _weight(account: Account) -> int:
    """Roughly the memory that it takes, in posts. A thousand characters count as one more."""
    text = sum([len(post.text) for post in account.posts if post.text])
    text += len(account.profile.description or "") if account.profile else 0
    return 1 + len(account.posts) + text // 1000


def _joined(paths: Sequence[Path], progress: Progress | None) -> Iterator[tuple[int, Any]]:
    """Lists of records, and bad records, each with the number of the file that it began in."""
    with scratch_database() as scratch:
        joiner = Joiner(scratch)
        for origin, path in enumerate(paths):
            for item in _guarded(path, _items(path, progress, is_alone=len(paths) == 1)):
                if isinstance(item, Account | Match):
                    joiner.add(origin, item)
                    continue
                if not isinstance(item, BadRecord):
                    yield from joiner.drain()
                yield origin, [_placed(item, path)] if isinstance(item, ChatMessage) else item
        yield from joiner.drain()


def _items(path: Path, progress: Progress | None, is_alone: bool) -> Iterator[Item | BadRecord]:
    if _is_picture(path):
        yield ChatMessage("discord", str(path), "", attachments=1, pictures=[Picture(path.name)])
        return
    head, blocks = peek(read_blocks(path, progress))
    if (exported := exported_messages(path, head, blocks)) or is_json(path, head):
        yield from exported or Decoder().items(path, blocks)
    else:
        yield from Sheet(path, blocks).items(is_alone)


def _placed(message: ChatMessage, path: Path) -> ChatMessage:
    """A saved picture's path starts from its export. Two slashes start a host's name."""
    for picture in message.pictures:
        saved = picture.source.replace("\\", "/")
        saved = f"file:{saved}" if saved.startswith("//") else saved
        picture.source = saved if "://" in saved else str(path.parent / saved)
    return message


def _is_picture(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return bool(_PICTURE.match(file.read(12)))
    return False


def _guarded(path: Path, items: Iterable[Item | BadRecord]) -> Iterator[Item | BadRecord]:
    """A file that cannot be read, is hopeless or holds nothing gives a bad record to say so."""
    run, authorless, is_empty = 0, 0, True
    try:
        for item in items:
            if item:
                is_empty = False
                yield item
            authorless += item is None
            run = run + 1 if isinstance(item, BadRecord) else 0
            if run == MAX_BAD_IN_A_ROW:
                raise FileError(path, f"gave up after {MAX_BAD_IN_A_ROW:,} bad records in a row")
    except FileError as error:
        yield error.record
    else:
        if is_empty and authorless:
            why = f"the author is deleted or blank in its {count(authorless, 'post')}"
            yield BadRecord(path, 1, f"{_NOTHING} that can be judged: {why}.")
        elif is_empty and EXPORT_FIELDS.isdisjoint(names := field_names(path)):
            yield BadRecord(path, 1, f"{_NOTHING}. {sought(names)}")
