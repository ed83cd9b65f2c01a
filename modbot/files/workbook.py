"""Excel workbooks (.xlsx)."""

import io
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import IO

import openpyxl
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from modbot.files.rows import HEAD_LINES, Row
from modbot.files.stream import Blocks, FileError
from modbot.files.workbook_limits import MAX_UNPACKED_BYTES, require_modest, too_large
from modbot.text import plain

_MOST_ELEMENTS = 10_000_000
_NARROWEST, _WIDEST = 8, 45
# Excel keeps 15 digits of a number, and silently changes the rest.
_EXACT_BELOW = 10**15

Suits = Callable[[list[list[str]]], bool]

# They are about styles and extensions, which are not read.
warnings.filterwarnings("ignore", module="openpyxl")


def workbook_rows(path: Path, blocks: Blocks, suits: Suits, others: list[str]) -> Iterator[Row]:
    """The first visible sheet whose top rows suit, or else the first that holds anything.

    A formula gives its last result. The titles of other sheets that suit are put in `others`.
    """
    file = io.BytesIO()
    for block in blocks:
        if file.write(block) and file.tell() > MAX_UNPACKED_BYTES:
            raise too_large(path)
    with reading(path):
        require_modest(path, file, _MOST_ELEMENTS)
        _, others[:], rows = chosen_tab(file, suits)
        yield from rows


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except FileError:
        raise
    # A damaged workbook can fail in any of the library's layers.
    except Exception as error:
        raise FileError(path, "is not a readable .xlsx; unzip it, or save it again") from error


def chosen_tab(file: IO[bytes], suits: Suits) -> tuple[str, list[str], Iterator[Row]]:
    """The name of its part in the file, the titles of the other tabs that suit, and its rows."""
    book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    for sheet in visible:
        # Some programs state a wrong size, which would cut the sheet short.
        sheet.reset_dimensions()
    suited = [sheet for sheet in visible if suits(_head(sheet.values))]
    others = [sheet.title for sheet in suited[1:]]
    sheet = next(chain(suited, (s for s in visible if _head(s.values)), visible, book.worksheets))
    return vars(sheet)["_worksheet_path"], others, _rows(sheet.values if visible else ())


def _head(sheet: Iterable[Sequence[object]]) -> list[list[str]]:
    return [cells for _, cells in islice(_rows(sheet), HEAD_LINES)]


def _rows(sheet: Iterable[Sequence[object]]) -> Iterator[Row]:
    for number, values in enumerate(sheet, 1):
        if values.count(None) < len(values):
            yield number, [_text(value) for value in values]


def _text(value: object) -> str:
    if isinstance(value, float) and abs(value) >= _EXACT_BELOW:
        return f"{value:.14E}"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return "" if value is None else str(value)


def column_width(values: Iterable[object]) -> int:
    longest = max(
        (len(line) for value in values for line in str(value or "").split("\n")), default=0
    )
    return min(max(longest + 3, _NARROWEST), _WIDEST)


def write_workbook(
    file: IO[bytes], rows: Sequence[Sequence[str | float | None]], header: int | None
) -> None:
    """The row at `header` is bold, stays in view, and sorts and filters those below it."""
    book = openpyxl.Workbook(write_only=True)
    sheet, letter = book.create_sheet(), "A"
    for number, column in enumerate(zip_longest(*rows[header:]), 1):
        letter = get_column_letter(number)
        sheet.column_dimensions[letter].width = column_width(column)
    if header is not None:
        sheet.freeze_panes = f"A{header + 2}"
        sheet.auto_filter.ref = f"A{header + 1}:{letter}{len(rows)}"

    def cell(value: str | float | None, bold: bool) -> Cell | float | None:
        if value in (None, "") or (not isinstance(value, str) and abs(value or 0) < _EXACT_BELOW):
            return None if isinstance(value, str) else value
        text = WriteOnlyCell(sheet, cell_text(value))
        text.data_type, text.number_format = "s", "@"
        if bold:
            text.font = Font(bold=True)
        return text

    for at, row in enumerate(rows):
        sheet.append([cell(value, at == header) for value in row])
    book.save(file)


def cell_text(value: object) -> str:
    """Without the characters that XML forbids, and no longer than a cell holds."""
    text = "\n".join(map(plain, str(value).splitlines()))
    return text.replace("\ufffe", "").replace("\uffff", "")[:32_767]
