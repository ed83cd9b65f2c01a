"""A sheet's header and the rows below it, past titles, empty rows and repeated headers."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from modbot.files.cells import is_zeroed
from modbot.files.rows import HEAD_LINES, Row, read_rows, regularity, stray_quote, tidy
from modbot.files.stream import BadRecord, Blocks, FileError, read_blocks

MAX_COLUMNS = 500

Columns = Mapping[str, Collection[str]]

_NOT_A_LETTER = re.compile(r"[\W_]+")
_ROWS_INSIDE = re.compile(r"\n.*[\n,;\t|]")
_LONG_ID = re.compile(r"'?(\d{16,20})(?:[.,]0+)?")


def find_header(rows: Sequence[list[str]], score: Callable[[list[str]], int]) -> int | None:
    """Which of a sheet's top rows scores best. A row that scores 0 cannot be the header."""
    scores = [score(row[:MAX_COLUMNS]) if any(row) else 0 for row in rows[:HEAD_LINES]]
    return scores.index(max(scores)) if any(scores) else None


class Table:
    def __init__(self, path: Path, blocks: Blocks, known: Callable[[list[str]], int]) -> None:
        """`known` counts the columns that a row names, or gives 0 if it could not be the header."""

        def fit(head: list[list[str]]) -> tuple[int, ...]:
            at = find_header(head, known)
            return 0 if at is None else known(head[at][:MAX_COLUMNS]), *regularity(head)

        self.path = path
        self.other_tabs: list[str] = []
        self._rest = read_rows(path, blocks, self.other_tabs, fit)
        self.head = [row for row in islice(self._rest, HEAD_LINES) if "".join(row[1]).strip()]
        self.header: list[str] = []
        if (at := find_header([cells for _, cells in self.head], known)) is not None:
            self.header, self.head = self.head[at][1], self.head[at + 1 :]

    @property
    def names(self) -> list[str]:
        """The header or, to tell the reader what was found, the row most like one."""
        rows = ([cell for cell in cells if cell.strip()] for _, cells in self.head)
        return self.header or max(rows, key=len, default=[])

    def rows(self) -> Iterator[Row | BadRecord]:
        """Each has a cell for every column that can be read."""
        width = len(self.header)
        read = min(width, MAX_COLUMNS)
        for line, cells in chain(self.head, self._rest):
            if len(cells) > width and "".join(cells[width:]).strip():
                cause = "more cells than the header; quote text that holds the separator"
                yield BadRecord(self.path, line, cause)
            elif cells != self.header and any(map(str.strip, cells)):
                yield line, cells + [""] * (read - len(cells))


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    return _NOT_A_LETTER.sub("", name[:100]).casefold()


def locate(header: Sequence[str], spellings: Mapping[str, Iterable[str]]) -> dict[str, int]:
    """Each field's column. `spellings` are keys, best first; a column serves only one field."""
    free: dict[str, list[int]] = {}
    for position, name in enumerate(header):
        free.setdefault(key(name), []).append(position)
    found = {}
    for field, keys in spellings.items():
        if columns := next(filter(None, map(free.get, keys)), None):
            found[field] = columns.pop(0)
    return found


def read_table(
    path: Path, columns: Columns, required: Collection[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield (line, cells by column name) for a list that a person keeps. Any fault is an error.

    `columns` gives each name's other spellings, and an absent cell is "". Where just one column
    is required, a plain list without a header is read as that column.

    A cell whose further lines look like rows comes of a stray quote, except in a "note".
    """
    spellings = {name: [key(text) for text in (name, *more)] for name, more in columns.items()}

    def known(cells: list[str]) -> int:
        found = locate(cells, spellings)
        return len(found) if found.keys() >= set(required) else 0

    table = Table(path, read_blocks(path), known)
    if not table.header:
        if len(required) > 1 or any(any(cells[1:]) for _, cells in table.head):
            wanted = " and ".join(
                f"'{name}' (or {', '.join(sorted(columns[name]))})" if columns[name] else name
                for name in required
            )
            found = ", ".join(table.names)[:300]
            raise FileError(path, f"no header row found in [{found}]; add one that names {wanted}")
        table.header = [*required]
    positions = locate(table.header[:MAX_COLUMNS], spellings)
    rows = []
    for row in table.rows():
        if isinstance(row, BadRecord):
            raise FileError(path, f"line {row.line} has {row.cause}")
        cells = {name: tidy(row[1][at]) for name, at in positions.items()}
        for name in cells.keys() - {"note"}:
            if _ROWS_INSIDE.search(cells[name]) or (name in required and "\n" in cells[name]):
                raise stray_quote(path, row[0])
            cells[name] = " ".join(cells[name].split())
        if any(cells.values()):
            rows.append((row[0], dict.fromkeys(columns, "") | cells))
    for name in positions:
        _refuse_zeroed_ids(path, [(line, cells[name]) for line, cells in rows])
    return iter(rows)


def _refuse_zeroed_ids(path: Path, column: list[tuple[int, str]]) -> None:
    """A zeroed id is somebody else's. One real id in a hundred ends in zeros, but not all do."""
    ids = [(line, found[1]) for line, text in column if (found := _LONG_ID.fullmatch(text))]
    if ids and all(is_zeroed(digits) for _, digits in ids):
        line, digits = ids[0]
        raise FileError(
            path,
            f"line {line}: a spreadsheet has rounded the id {digits}, since it keeps only"
            " 15 digits. Format the column as text and enter the ids again, or use links.",
        )
