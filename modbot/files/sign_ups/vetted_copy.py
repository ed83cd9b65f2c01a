"""Writing a sheet again with vetting's columns, without destroying anybody's work."""

import hashlib
from collections.abc import Container, Sequence
from itertools import count
from pathlib import Path

from modbot.errors import ModbotError
from modbot.files.grid import read_grid, replace_file, write_grid
from modbot.files.sign_ups.added_columns import ADDED, added_columns, headings_beside
from modbot.files.sign_ups.columns import header_row
from modbot.files.sign_ups.sheet import SignUpSheet

Cell = str | int

_WRITTEN_AS = (".csv", ".tsv", ".txt", ".xlsx", "")


def write_copy(sheet: SignUpSheet, path: Path, added: Sequence[Sequence[Cell]]) -> None:
    """`added` holds the cells under `ADDED` for each row that has entries."""
    numbers = dict.fromkeys(entry.row or at for at, entry in enumerate(sheet.entries, 2))
    by_row = dict(zip(numbers, added, strict=True))
    if sheet.header is not None:
        titles = enumerate(sheet.grid[sheet.header])
        own = [title for at, title in titles if at not in sheet.added.values()]
        by_row[sheet.header + 1] = headings_beside(own)
    book = sheet.workbook if path.suffix.lower() == ".xlsx" else None
    unused = count(max(len(sheet.grid[0]), book.width(min(by_row)) if book else 0))
    places = [sheet.added[title] if title in sheet.added else next(unused) for title in ADDED]
    cells = {number: dict(zip(places, row, strict=False)) for number, row in by_row.items()}
    if book:
        replace_file(path, lambda file: book.write(file, cells, sheet.header))
        return
    rows: list[list[Cell]] = [[*row, *[""] * (max(places) + 1 - len(row))] for row in sheet.grid]
    for number, new in cells.items():
        for at, cell in new.items():
            rows[number - 1][at] = cell
    write_grid(path, rows, sheet.header)


def require_writable(out: Path) -> None:
    if out.is_dir() or not out.resolve().parent.is_dir():
        raise ModbotError(f"{out} cannot be written: name a file in a folder that exists.")
    if out.suffix.lower() not in _WRITTEN_AS:
        raise ModbotError(f"{out} cannot be written: end its name in .xlsx, .csv or .tsv.")


def require_vetted_or_new(out: Path, source: Path) -> None:
    """Refuses the sheet itself, and a file that has nothing to do with vetting."""
    if not out.exists() or (out.is_file() and not out.stat().st_size):
        return
    if source.is_file() and out.samefile(source):
        raise ModbotError(f"{out} is the sheet itself. Give the vetted copy another name.")
    try:
        grid = read_grid(out) if out.is_file() else []
    except ModbotError:
        grid = []
    if not added_columns(grid, header_row(grid)):
        raise ModbotError(f"{out} exists and is no vetted sheet. Give another name.")


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def set_aside(out: Path, untouched: Container[str]) -> Path | None:
    """Renames the file, unless its digest shows that it is exactly as modbot left it."""
    if not (out.is_file() and out.stat().st_size) or digest(out) in untouched:
        return None
    names = (out.with_stem(f"{out.stem}-earlier-{number}") for number in count(1))
    return out.rename(next(name for name in names if not name.exists()))
