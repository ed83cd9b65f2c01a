"""A small sheet, such as a league's sign-ups, read or written whole."""

import csv
import io
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO

from modbot.errors import ModbotError
from modbot.files.rows import read_rows, tidy
from modbot.files.stream import FileError, read_blocks
from modbot.text import spreadsheet_cell

MAX_ROWS = 50_000
MAX_CELLS = 1_000_000
MAX_CHARS = 20_000_000

Rows = Sequence[Sequence[str | float | None]]


def read_grid(path: Path) -> list[list[str]]:
    """Every row down to the last that holds anything, all of one width, with cells stripped.

    Titles and empty rows stay, so that row n of the spreadsheet is item n - 1.
    """
    grid: list[list[str]] = []
    width = chars = 0
    for number, row in read_rows(path, read_blocks(path), [], by_line=False):
        chars += len(row) + sum(map(len, row))
        cells = [tidy(cell) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        width = max(width, len(cells))
        if chars > MAX_CHARS or number > MAX_ROWS or number * width > MAX_CELLS:
            raise FileError(
                path,
                f"is too large for a sheet: the limits are {MAX_ROWS:,} rows, {MAX_CELLS:,} cells"
                f" and {MAX_CHARS:,} characters",
            )
        if cells:
            grid += [*([] for _ in range(number - 1 - len(grid))), cells]
    return [cells + [""] * (width - len(cells)) for cells in grid]


def write_grid(path: Path, rows: Rows, header: int | None = None) -> None:
    """As .xlsx, .tsv or CSV, by the suffix. Text never becomes a formula."""
    replace_file(path, lambda file: _write(file, path.suffix.lower(), rows, header))


def replace_file(path: Path, write: Callable[[IO[bytes]], None]) -> None:
    """An existing file is replaced only once the new one is whole."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".modbot-") as folder:
            draft = Path(folder) / "draft"
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                write(file)
            draft.replace(path)
    except OSError as error:
        raise ModbotError(
            f"{path} cannot be written: {error.strerror}. If it is open in a spreadsheet, close it."
        ) from error


def _write(file: IO[bytes], suffix: str, rows: Rows, header: int | None) -> None:
    if suffix == ".xlsx":
        from modbot.files.workbook import write_workbook

        write_workbook(file, rows, header)
        return
    # Spreadsheets take a file for UTF-8 only if it starts with the mark.
    with io.TextIOWrapper(file, "utf-8-sig", newline="") as text:
        # With all text quoted, a spreadsheet that cuts at semicolons finds no formula inside it.
        separator = "\t" if suffix == ".tsv" else ","
        writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
        for row in rows:
            writer.writerow(_text(c) if isinstance(c, str) else c for c in row)


def _text(cell: str) -> str:
    """A cell that ran over several lines still does."""
    return "\n".join(map(spreadsheet_cell, cell.splitlines()))
