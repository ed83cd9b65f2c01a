"""Measuring a workbook before it is read, since a few kilobytes can describe billions of cells."""

import re
from contextlib import suppress
from pathlib import Path
from typing import IO
from xml.parsers import expat
from zipfile import ZipFile

from openpyxl.utils import column_index_from_string

from modbot.files.stream import FileError

MAX_UNPACKED_BYTES = 100 << 20
LAST_ROW, LAST_COLUMN = 1_048_576, 16_384
# Reading fills in every row and cell before the last one that a tab names.
_MOST_SPANNED, _ROW_COST = 30_000_000, 20
# A row is held whole while it is read, and its height and style stay afterwards.
_MOST_IN_A_ROW, _KEPT_COST = 100_000, 40
# Styles, merged ranges and the like, which are all held in memory.
_MOST_FORMATTING = 200_000
_CONTENT = {"row", "c", "v", "f", "is", "si", "t"}
_MOST_TABS = 100
_BLOCK = 1 << 19
_COLUMN = re.compile(r"[A-Z]{1,3}(?=\d)")


def require_modest(path: Path, file: IO[bytes], most_elements: int) -> None:
    book, measure = ZipFile(file), _Measure(path, most_elements)
    if sum(part.file_size for part in book.infolist()) > MAX_UNPACKED_BYTES:
        raise too_large(path)
    for part in book.infolist():
        # A part that is no XML, such as a picture, is not read later either.
        with book.open(part) as content, suppress(expat.ExpatError):
            measure.add(content)


def too_large(path: Path) -> FileError:
    unpacked = f"{MAX_UNPACKED_BYTES >> 20} MB unpacked"
    return FileError(path, f"is a workbook of over {unpacked}; save it as CSV")


class _Measure:
    def __init__(self, path: Path, most_elements: int) -> None:
        self._path, self._most = path, most_elements
        self._elements = self._formatting = self._spanned = self._tabs = 0
        self._row = self._width = self._row_start = 0

    def add(self, content: IO[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.StartDoctypeDeclHandler = lambda *_: self._refuse("XML that no spreadsheet writes")
        self._row = 0
        while block := content.read(_BLOCK):
            before = self._elements
            parser.Parse(block)
            if len(block) == _BLOCK and self._elements == before:
                self._refuse("a longer text than a cell can hold")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        name, size = tag.rpartition(":")[2], 1 + len(attributes) // 8
        self._elements += size
        if name in ("row", "si"):
            self._row_start = self._elements
        if name == "row":
            number = int(float(attributes.get("r", self._row + 1)))
            self._spanned += _KEPT_COST + _ROW_COST * max(number - self._row, 1)
            self._row, self._width = number, 0
        elif name == "c":
            letters = _COLUMN.match(attributes.get("r", "").upper().replace("$", ""))
            width = max(self._width + 1, column_index_from_string(letters[0]) if letters else 0)
            self._spanned, self._width = self._spanned + width - self._width, width
        elif name not in _CONTENT:
            self._formatting += size
            self._tabs += name == "sheet"
        if self._row > LAST_ROW or self._width > LAST_COLUMN:
            self._refuse("cells past a spreadsheet's last row or column")
        is_crowded = self._elements - self._row_start > _MOST_IN_A_ROW + self._formatting
        if self._elements > self._most or self._spanned > _MOST_SPANNED or is_crowded:
            self._refuse("too many cells, counting empty ones")
        if self._formatting > _MOST_FORMATTING or self._tabs > _MOST_TABS:
            self._refuse("too many tabs or too much formatting")

    def _refuse(self, what: str) -> None:
        raise FileError(self._path, f"has {what}; save the tab as CSV")
