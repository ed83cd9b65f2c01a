"""A file as blocks of UTF-8, whatever it was packed with or saved in."""

import bz2
import codecs
import lzma
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from isal import igzip_lib
from msgspec import Struct

from modbot.errors import ModbotError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

BLOCK_BYTES = 1 << 20
MAX_COMPRESSION = 500
# Small files can be very repetitive without doing any harm.
COMPRESSION_GRACE_BYTES = 4 << 20
WORKBOOK = b"PK\x03\x04"

Progress = Callable[[int], None]
Blocks = Iterator[bytes]

# Reddit's dumps are packed with a window of 2 GB, which has to be allowed.
_LONG_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}
_UNPACKERS: dict[bytes, Callable[[], Any]] = {
    b"\x1f\x8b": partial(igzip_lib.IgzipDecompressor, flag=igzip_lib.DECOMP_GZIP),
    # A frame of data, or one to be skipped.
    b"[(]\xb5/\xfd|[P-_][*]M\x18": partial(zstd.ZstdDecompressor, options=_LONG_WINDOW),
    b"BZh[1-9](1AY|\x17rE)": bz2.BZ2Decompressor,
    b"\xfd7zXZ": lzma.LZMADecompressor,
}
_DAMAGE: tuple[Any, ...] = (EOFError, OSError, igzip_lib.IsalError, zstd.ZstdError, lzma.LZMAError)
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")


class BadRecord(Struct):
    """A record that could not be read or, without a line, the rest of a file."""

    file: Path
    line: int | None
    cause: str

    def __str__(self) -> str:
        where = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{where}: {self.cause}"


class FileError(ModbotError):
    """Nothing more can be read from a file."""

    def __init__(self, path: Path, cause: str) -> None:
        self.record = BadRecord(path, None, cause)
        super().__init__(str(self.record))


def read_blocks(path: Path, progress: Progress | None = None) -> Blocks:
    """Failures become FileError. `progress` is given the size of each block read from disk."""
    head, blocks = peek(_from_disk(path, progress))
    if head.startswith(WORKBOOK):
        return blocks
    for magic, unpacker in _UNPACKERS.items():
        if re.match(magic, head):
            blocks = _unpacked(path, blocks, unpacker)
    return _as_utf8(blocks)


def peek(blocks: Blocks, size: int = 1 << 15) -> tuple[bytes, Blocks]:
    """The start, which a packed file may give in several blocks, and all the blocks."""
    head, rest = take(blocks, size)
    return head, chain([head], rest)


def take(blocks: Blocks, size: int) -> tuple[bytes, Blocks]:
    """At least `size` bytes, where there are so many, and the blocks after them.

    A failure on the way is raised in its turn, so that what came before it is not lost.
    """
    taken: list[bytes] = []
    try:
        while size > 0 and (block := next(blocks, None)) is not None:
            taken.append(block)
            size -= len(block)
    except FileError as error:
        if not taken:
            raise
        blocks = _failing(error)
    return b"".join(taken), blocks


def _failing(error: FileError) -> Blocks:
    yield from ()
    raise error


def is_text(head: bytes) -> bool:
    """A stray NUL is allowed, as fixed-width exports leave them."""
    return head[:100].count(0) < 3


def _from_disk(path: Path, progress: Progress | None) -> Blocks:
    try:
        with path.open("rb") as file:
            while block := file.read(BLOCK_BYTES):
                if progress:
                    progress(len(block))
                yield block
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror}") from error


def _unpacked(path: Path, blocks: Blocks, new_unpacker: Callable[[], Any]) -> Blocks:
    """Unlike the libraries' own file readers, this keeps what comes just before any damage."""
    unpacker = new_unpacker()
    read = written = 0
    try:
        for packed in blocks:
            read += len(packed)
            while packed or not (unpacker.eof or unpacker.needs_input):
                if unpacker.eof:
                    unpacker = new_unpacker()
                block = unpacker.decompress(packed, BLOCK_BYTES)
                packed = unpacker.unused_data if unpacker.eof else b""
                written += len(block)
                if written > max(COMPRESSION_GRACE_BYTES, MAX_COMPRESSION * read):
                    cause = f"compressed more than {MAX_COMPRESSION} to 1"
                    raise FileError(path, f"{cause}; unpack it if you trust it")
                if block:
                    yield block
        if not unpacker.eof:
            raise EOFError
    except _DAMAGE as error:
        raise FileError(path, "the packed data is damaged or cut short; copy it again") from error


def _as_utf8(blocks: Blocks) -> Blocks:
    for block in blocks:
        if block.isascii():
            yield block
            continue
        # Imported late, because it takes a tenth of a second and match files never need it.
        import chardet

        # It sees only the first accents, so that one damaged byte further on changes nothing.
        start = len(block) - len(block.lstrip(bytes(range(128))))
        found = chardet.detect(block[max(start - 1, 0) : start + 100], include_encodings=_ENCODINGS)
        text = codecs.iterdecode(chain([block], blocks), found["encoding"] or "utf-8", "ignore")
        yield from map(str.encode, text)
