"""Cutting large match files into pieces that can be read apart."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, cast

from modbot.detectors.matches.record import Match
from modbot.files.documents import MAX_RECORD_BYTES, is_json_lines
from modbot.files.shapes import Decoder
from modbot.files.stream import FileError

PIECE_BYTES = 16 << 20
_FEWEST_PIECES = 3
_MATCHES = re.compile(rb'\{.*"(?:match_id|players)"', re.DOTALL)


class Span(NamedTuple):
    path: Path
    start: int
    size: int


Piece = list[Span]


def cut(paths: Sequence[Path]) -> list[Piece]:
    """Empty unless there is plenty, and all of it looks like uncompressed matches in JSON."""
    if not all(path.is_file() for path in paths):
        return []
    if sum(path.stat().st_size for path in paths) < _FEWEST_PIECES * PIECE_BYTES:
        return []
    pieces: list[Piece] = []
    filled = PIECE_BYTES
    for path in paths:
        if not (spans := list(_spans(path))):
            return []
        for span in spans:
            if filled >= PIECE_BYTES:
                pieces.append([])
                filled = 0
            pieces[-1].append(span)
            filled += span.size
    return pieces


def _spans(path: Path) -> Iterator[Span]:
    size = path.stat().st_size
    with path.open("rb", buffering=1 << 16) as file:
        head = file.read(4096)
        if not _MATCHES.match(head):
            return
        if size <= PIECE_BYTES or is_json_lines(head + file.readline(MAX_RECORD_BYTES)):
            start = 0
            while start < size:
                end = file.seek(start + PIECE_BYTES) + len(file.readline(MAX_RECORD_BYTES))
                yield Span(path, start, min(end, size) - start)
                start = end


def read_piece(piece: Piece) -> list[Match] | None:
    """None if it holds anything but sound matches: only `read_records` can say what, and where."""
    matches: list[Match] = []
    try:
        for path, start, size in piece:
            with path.open("rb") as file:
                file.seek(start)
                # As one block, so that no line has to be joined from two.
                whole = iter([file.read(size)])
            for item in Decoder().items(path, whole):
                if not (isinstance(item, list) and all(isinstance(m, Match) for m in item[:1])):
                    return None
                matches += cast(list[Match], item)
    except (FileError, OSError):
        return None
    return matches
