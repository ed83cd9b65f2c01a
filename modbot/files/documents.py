"""Cutting a stream into JSON records without holding all of it."""

import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np

from modbot.files.stream import Blocks, FileError, is_text, peek, take

MAX_RECORD_BYTES = 32 << 20
MAX_OBJECTS = 1_000_000

Text = bytes | memoryview
Document = tuple[int, Text]

# Enough for the largest of Steam's pages.
_HEAD_BYTES = 4 << 20
_BLANK_LINES = re.compile(rb"\s*\n")
_BETWEEN_RECORDS = b" \t\r\n,[]"


def documents(path: Path, blocks: Blocks) -> Iterator[Document]:
    """Yield (line, text) for each record of JSON Lines, an array, or objects laid out freely."""
    head, blocks = peek(blocks, _HEAD_BYTES)
    if is_json_lines(head):
        yield from lines(path, blocks)
    elif head.startswith(b"{") and len(head) < _HEAD_BYTES:
        # Most likely one saved reply. If it is more, it fails to decode and is then split.
        yield from ((1, block) for block in blocks)
    else:
        yield from split(path, 1, blocks)


def is_json(path: Path, head: bytes) -> bool:
    """By its start or, so that a damaged start spoils only itself, by its name."""
    suffixes = {suffix.lower() for suffix in path.suffixes}
    if not is_text(head) or suffixes & {".csv", ".tsv"}:
        return False
    return head[:9999].lstrip()[:1] in b"{[" or bool(suffixes & {".json", ".jsonl", ".ndjson"})


def is_json_lines(head: bytes) -> bool:
    top = islice(filter(None, map(bytes.rstrip, io.BytesIO(head))), 20)
    first = next(top, b"[")
    if first.lstrip() in (b"{", b"[") or first.lstrip().startswith(b"[{"):
        return False
    # Any whole record will do, so that a damaged first line does not spoil the others.
    return any(line[:1] == b"{" and line[-1:] == b"}" for line in chain([first], top))


def lines(path: Path, blocks: Blocks) -> Iterator[Document]:
    """Views into whole chunks: on lines as long as a page, readline costs a third of decoding."""
    number = 0
    unfinished: list[Text] = []
    for chunk in chain(blocks, [b"\n"]):
        view, start = memoryview(chunk), 0
        while (end := chunk.find(b"\n", start)) >= 0:
            number += 1
            line: Text = view[start:end]
            if unfinished:
                line, unfinished = b"".join([*unfinished, line]), []
            if len(line) > MAX_RECORD_BYTES:
                raise _too_large(path, number)
            if line and (line[0] > 32 or not bytes(line).isspace()):
                yield number, line
            elif blank := _BLANK_LINES.match(chunk, end + 1):
                number += chunk.count(b"\n", end + 1, blank.end())
                end = blank.end() - 1
            start = end + 1
        unfinished.append(view[start:])
        if sum(map(len, unfinished)) > MAX_RECORD_BYTES:
            raise _too_large(path, number + 1)


def split(path: Path, line: int, blocks: Blocks) -> Iterator[Document]:
    """Each outermost object. Stray text between them is yielded too, to be reported as bad."""
    open_arrays, buffer = 0, b""
    while True:
        done, view = 0, memoryview(buffer)
        for start, end in _outermost(buffer):
            gap = buffer[done:start]
            yield from _stray(line, gap)
            open_arrays += gap.count(b"[") - gap.count(b"]")
            line += gap.count(b"\n")
            yield line, view[start:end]
            line += _count(view[start:end], "\n")
            done = end
        buffer = buffer[done:]
        if len(buffer) > MAX_RECORD_BYTES or _count(buffer, "{") > MAX_OBJECTS:
            raise _too_large(path, line)
        # Doubling keeps the cost linear when one record spans many reads.
        room = MAX_RECORD_BYTES + 1 - len(buffer)
        more, blocks = take(blocks, min(len(buffer), room) + 1)
        if not more:
            unclosed = open_arrays + buffer.count(b"[") > buffer.count(b"]")
            yield from _stray(line, buffer) or ([(line, b"[")] if unclosed else [])
            return
        buffer += more


def _stray(line: int, text: bytes) -> list[Document]:
    rest = text.lstrip(_BETWEEN_RECORDS)
    if not rest and b"[" * 100 not in text:
        return []
    return [(line + text.count(b"\n", 0, len(text) - len(rest)), rest or text)]


def _count(text: Text, char: str) -> int:
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord(char)))


def _outermost(buffer: bytes) -> Iterator[tuple[int, int]]:
    """Where the complete top-level objects start and end, ignoring braces inside strings."""
    if b"\\" in buffer:
        buffer = buffer.replace(b"\\\\", b"__").replace(b'\\"', b"__")
    codes = np.frombuffer(buffer, np.uint8)
    braces = np.flatnonzero((codes == ord("{")) | (codes == ord("}")))
    if not len(braces):
        return iter(())
    odd_quotes = np.bitwise_xor.reduceat((codes == ord('"')).view(np.uint8), braces)
    in_string = np.bitwise_xor.accumulate(odd_quotes) ^ odd_quotes
    braces = braces[in_string == 0]
    opens = codes[braces] == ord("{")
    depth = np.cumsum(opens.astype(np.int8) * 2 - 1, dtype=np.int32)
    starts, ends = braces[opens & (depth == 1)], braces[~opens & (depth == 0)] + 1
    return zip(map(int, starts), map(int, ends), strict=False)


def _too_large(path: Path, line: int) -> FileError:
    return FileError(
        path,
        f"the record at line {line} is over {MAX_RECORD_BYTES >> 20} MB or {MAX_OBJECTS:,} objects,"
        " or is never closed; save one record a line",
    )
