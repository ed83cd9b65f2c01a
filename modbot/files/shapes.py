"""Recognising what one JSON record is, and decoding it."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from modbot.files import own_formats, x_saved
from modbot.files.building import Builder
from modbot.files.documents import MAX_OBJECTS, Text, documents, split
from modbot.files.fields import WANTED
from modbot.files.flat import flattened, recognise, sought
from modbot.files.identity import Ids
from modbot.files.joining import Item
from modbot.files.stream import BadRecord, Blocks
from modbot.platforms import mending
from modbot.platforms.reddit import replies as reddit

# Below this size a record cannot hold enough values to matter, and is spared the count.
_COUNT_FROM_BYTES = 4 << 20
_DEEPEST_ENVELOPE = 8


class Unknown(Struct):
    """An object that is no record and holds none."""

    names: list[str]


# A string is the cause of a bad record.
Found = list[Item | Unknown | str]


class Decoder:
    """Records mostly come in runs of one shape, so the last one is tried first."""

    def __init__(self) -> None:
        self._quick: Callable[[Text], Item] | None = own_formats.quick_page
        self._builder = Builder(Ids(in_a_sheet=False))
        self._line = 0

    def items(self, path: Path, blocks: Blocks) -> Iterator[Item | BadRecord]:
        kinds = list(WANTED)
        for line, found in self._documents(path, blocks):
            for item in found:
                if isinstance(item, Unknown):
                    item, kinds = f"not a known kind of record. {sought(item.names, kinds)}", []
                yield BadRecord(path, line, item) if isinstance(item, str) else item

    def _documents(self, path: Path, blocks: Blocks) -> Iterator[tuple[int, Found]]:
        for first, text in documents(path, blocks):
            self._line = first
            try:
                yield first, self._decode(text)
            except msgspec.DecodeError:
                # Replies joined with `cat` share a line.
                for line, piece in split(path, first, iter([bytes(text)])):
                    yield line, self._mended(bytes(piece))

    def _mended(self, text: bytes) -> Found:
        try:
            return self._decode(mending.mended(text))
        except msgspec.DecodeError as error:
            return ["the JSON is cut short" if "truncated" in str(error) else str(error)]

    def _decode(self, text: Text) -> Found:
        """Raises DecodeError unless the text is exactly one JSON value."""
        if len(text) > _COUNT_FROM_BYTES and sum(map(bytes(text).count, b"{[")) > MAX_OBJECTS:
            return [f"over {MAX_OBJECTS:,} objects in one record; save one record a line"]
        try:
            if self._quick:
                try:
                    return [self._quick(text)]
                except msgspec.ValidationError:
                    self._quick = None
            return self._search(msgspec.json.decode(text), 0)
        except msgspec.ValidationError as error:
            return [str(error)]
        except RecursionError:
            return ["nested too deeply to be a record"]
        except UnicodeDecodeError as error:
            raise msgspec.DecodeError(str(error)) from error

    def _search(self, value: object, depth: int) -> Found:
        """The record that a value is or, if it is only an envelope, the records inside it."""
        if isinstance(value, list) and depth < _DEEPEST_ENVELOPE:
            return [item for element in value for item in self._search(element, depth + 1)]
        if not isinstance(value, dict) or depth >= _DEEPEST_ENVELOPE:
            return [Unknown([])]
        try:
            if (found := self._record(value, depth)) is not None:
                return found
        except (ValueError, OverflowError, msgspec.ValidationError) as error:
            return [str(error)]
        found, widest = [], Unknown(list(flattened(value)))
        for child in value.values():
            inside = self._search(child, depth + 1) if isinstance(child, list | dict) else []
            unknown = [item for item in inside if isinstance(item, Unknown)]
            if len(unknown) < len(inside):
                found += inside
            else:
                widest = max([widest, *unknown], key=lambda item: len(item.names))
        is_empty_page = any(
            value.get(name) == [] for name in ("matches", "data", "rows", "statuses")
        )
        return found or [[] if is_empty_page else widest]

    def _record(self, value: dict[str, Any], depth: int) -> Found | None:
        if "match_id" in value and ("players" in value or "kills" not in value):
            self._quick = own_formats.quick_page if depth else own_formats.quick_match
            return [own_formats.match(value)]
        if "platform" in value or {"profile", "posts"} <= value.keys():
            if str(value.get("platform")).lower() == "discord" and "text" in value:
                self._quick = own_formats.quick_message
                return [own_formats.message(value)]
            if value.keys().isdisjoint(("text", "body", "title")):
                self._quick = own_formats.quick_account
                return [own_formats.account(value)]
        if {"guild", "channel", "messages"} <= value.keys():
            return ["a chat export that has been edited or reordered; export it again"]
        if "kind" in value and "data" in value:
            return [*reddit.saved_accounts(value)] or [[]]
        if reply := x_saved.as_reply(value):
            return [*x_saved.saved_accounts(reply)] or [[]]
        row = flattened(value)
        if columns := recognise(tuple(row)):
            return [self._builder.record(columns, [*row.values()], self._line)]
        if failure := value.get("statusDetail") or value.get("error"):
            return [f"a saved failure: {str(failure)[:100]}"]
        return None
