"""Opening a file, plain or gzipped, as a stream of bytes."""

import codecs
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from isal import igzip, isal_zlib
from msgspec import Struct

from modbot.errors import ModbotError

BUFFER_BYTES = 1 << 18
MAX_COMPRESSION = 500
# Small files can be very repetitive without doing any harm.
COMPRESSION_GRACE_BYTES = 4 << 20

Progress = Callable[[int], None]
BinaryStream: TypeAlias = "io.BufferedReader[Any]"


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


class _Meter(io.RawIOBase):
    """Counts the bytes that pass, which also works on pipes."""

    def __init__(self, source: io.BufferedIOBase, on_read: Progress | None) -> None:
        self._source = source
        self._on_read = on_read
        self.total = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        count = self._source.readinto1(buffer)
        self.total += count
        if self._on_read:
            self._on_read(count)
        return count


@contextmanager
def open_stream(path: Path, progress: Progress | None = None) -> Iterator[BinaryStream]:
    """Failures while reading become FileError. `progress` is told of each block read from disk."""

    def check_compression(_: int) -> None:
        if unpacked.total > max(COMPRESSION_GRACE_BYTES, MAX_COMPRESSION * packed.total):
            raise FileError(
                path, f"compressed more than {MAX_COMPRESSION} to 1; unpack it if you trust it"
            )

    try:
        with path.open("rb") as file:
            packed = _Meter(file, progress)
            stream = io.BufferedReader(packed, BUFFER_BYTES)
            if stream.peek().startswith(b"\x1f\x8b"):
                unpacked = _Meter(igzip.open(stream), check_compression)  # type: ignore[no-untyped-call]
                stream = io.BufferedReader(unpacked, BUFFER_BYTES)
            if stream.peek().startswith(codecs.BOM_UTF8):
                stream.read(len(codecs.BOM_UTF8))
            yield stream
    except (EOFError, igzip.BadGzipFile, isal_zlib.IsalError) as error:
        raise FileError(path, "the gzip data is damaged or cut short; copy it again") from error
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise FileError(path, "not UTF-8 text; save it as UTF-8 CSV or JSON") from error
