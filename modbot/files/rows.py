"""The rows of a CSV file or a workbook, as lists of text."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from modbot.files.stream import WORKBOOK, Blocks, FileError, is_text, peek

SEPARATORS = ",;\t|"
HEAD_LINES = 100
MAX_LINE_CHARS = 1 << 20

Row = tuple[int, list[str]]
# Given the first lines cut at one separator, says how well that separator suits them. The
# first figure is 0 where they are no table at all, as on a workbook's cover sheet.
Fit = Callable[[list[list[str]]], tuple[int, ...]]

# Exports put an apostrophe before text that a spreadsheet would run as a formula.
_GUARDS = ("'=", "'+", "'-", "'@")
# A number, an id, a date or a link to a profile.
_CODE = re.compile(r"(?=\D*\d)\S+(?: [\d:]+)?\s*")
# With few columns, a sentence or a number such as 40,000 looks too much like a row.
_PROSE = re.compile(r"\b\d{1,3},\d{3}\b|(?: [^ \n]+){5}")
_END = "\ud800"

csv.field_size_limit(MAX_LINE_CHARS)


def regularity(head: list[list[str]]) -> tuple[int, ...]:
    """The right separator is on most lines, and cuts them into equal numbers of cells."""
    widths = Counter(len(cells) for cells in head if len(cells) > 1)
    count, width = max(((count, width) for width, count in widths.items()), default=(0, 0))
    return widths.total() + count, width


def read_rows(
    path: Path, blocks: Blocks, other_tabs: list[str], fit: Fit = regularity, by_line: bool = True
) -> Iterator[Row]:
    """Rows are numbered by their first line, as an editor would, or as a spreadsheet would."""
    head, blocks = peek(blocks)
    if head.startswith(WORKBOOK):
        from modbot.files.workbook import workbook_rows

        return workbook_rows(path, blocks, lambda top: fit(top)[0] > 0, other_tabs)
    if not is_text(head):
        raise FileError(path, "is not text; save it as CSV, .xlsx or JSON")
    lines = _lines(path, blocks)
    first = list(islice(lines, HEAD_LINES))
    starts = [line[:20_000] for line in first]
    separator = max(SEPARATORS, key=lambda mark: fit(list(_reader(starts, mark))))
    rows = _csv_rows(path, chain(first, lines), separator)
    return rows if by_line else enumerate((cells for _, cells in rows), 1)


def tidy(cell: str) -> str:
    text = cell.strip()
    return text[1:] if text.startswith(_GUARDS) else text


def stray_quote(path: Path, line: int) -> FileError:
    return FileError(path, f'line {line} has a quote (") that is not closed; close it or remove it')


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _lines(path: Path, blocks: Blocks) -> Iterator[str]:
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8")(), translate=True)
    rest = ""
    for block in blocks:
        *whole, rest = (rest + decoder.decode(block)).split("\n")
        if max(map(len, [*whole[:1], rest])) > MAX_LINE_CHARS:
            raise FileError(path, f"a line is over {MAX_LINE_CHARS:,} characters long")
        for line in whole:
            yield line + "\n"
    if rest:
        yield rest


def _csv_rows(path: Path, lines: Iterator[str], separator: str) -> Iterator[Row]:
    taken: list[str] = []

    def noted() -> Iterator[str]:
        # The extra line comes out as a row of its own unless an open quote swallows it.
        for text in chain(lines, [_END]):
            taken.append(text)
            yield text

    line = 1
    try:
        for cells in _reader(noted(), separator):
            if len(taken) > 1:
                _check_quotes(taken, cells, separator)
            if cells != [_END]:
                yield line, cells
            line += len(taken)
            taken.clear()
    except csv.Error as error:
        raise stray_quote(path, line) from error


def _check_quotes(lines: list[str], cells: list[str], separator: str) -> None:
    """A cell may span lines, but a stray quote also joins lines: those of other rows."""
    next(_reader(lines, separator, strict=True))
    # In prose, a space follows a comma. Rows have none, and have their numbers in the same places.
    text = "".join(lines)
    if f"{separator} " in text or (len(cells) < 4 and _PROSE.search(text)):
        return
    shapes = {
        tuple(bool(_CODE.fullmatch(cell[:200])) for cell in line.split(separator))
        for line in lines
        if line.strip()
    }
    if len(shapes) == 1 and 1 < len(shape := shapes.pop()) >= len(cells) and any(shape):
        raise csv.Error
