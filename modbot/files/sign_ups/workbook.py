"""A sign-up sheet's own workbook: the links behind its cells, and a copy with the results.

The copy is the same file with cells added to one tab. Saving it through a library would lose
pictures, charts and the results of formulas.
"""

import io
import posixpath
import re
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import Element, ElementTree, SubElement, TreeBuilder
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl.utils import coordinate_to_tuple, get_column_letter, range_boundaries

from modbot.files.grid import MAX_CELLS
from modbot.files.rows import regularity
from modbot.files.stream import FileError
from modbot.files.workbook import cell_text, chosen_tab, column_width, reading
from modbot.files.workbook_limits import (
    LAST_COLUMN,
    LAST_ROW,
    MAX_UNPACKED_BYTES,
    require_modest,
    too_large,
)

# About 200,000 cells. The tab is held in memory.
_MOST_ELEMENTS = 600_000
# A range merged further than this past the table is a banner, not part of it.
_NEAR = 20
_LINK_FORMULA = re.compile(r'\s*HYPERLINK\(\s*"([^"]+)"\s*[,;)]', re.IGNORECASE)


class SignUpWorkbook:
    """Rows are numbered from 1 and columns from 0, except in `links`."""

    def __init__(self, path: Path) -> None:
        if path.stat().st_size > MAX_UNPACKED_BYTES:
            raise too_large(path)
        self._path, file = path, io.BytesIO(path.read_bytes())
        with reading(path):
            require_modest(path, file, _MOST_ELEMENTS)
            self._part, *_ = chosen_tab(file, lambda top: regularity(top)[0] > 0)
            self._book = ZipFile(file)
            self._tab = self._parsed(self._part)
            self._prefix = self._tab.tag.removesuffix("worksheet")
            self._rows = dict(self._numbered_rows())
            self._merged = [_bounds(each) for each in self._all(self._tab, "mergeCell")]
            self._used = max(
                (at + 1 for row in self._rows.values() for at, cell in _cells(row) if len(cell)),
                default=0,
            )

    def links(self) -> dict[tuple[int, int], str]:
        """By row and column, both counted from 0."""
        folder, name = posixpath.split(self._part)
        part = f"{folder}/_rels/{name}.rels"
        with reading(self._path):
            related = self._parsed(part) if part in self._book.namelist() else Element("none")
            targets = {each.get("Id"): each.get("Target", "") for each in related}
            linked = {
                _bounds(link)[:2]: targets.get(value, "")
                for link in self._all(self._tab, "hyperlink")
                for key, value in link.items()
                if key.endswith(":id")
            }
        found = {}
        for number, row in self._rows.items():
            for at, cell in _cells(row) if number * self._used <= MAX_CELLS else ():
                formula = _LINK_FORMULA.match(self._formula(cell) or "")
                if len(cell) and (link := formula[1] if formula else linked.get((at, number))):
                    found[number - 1, at] = link
        return found

    def fill_merged(self, rows: Mapping[int, list[str]], columns: set[int]) -> None:
        """A team's name is often merged down the rows of its players."""
        for at in columns:
            ends = {top: bottom for left, top, _, bottom in self._merged if left == at}
            value, end = "", 0
            for number, row in rows.items():
                if number in ends:
                    value, end = row[at], ends[number]
                elif number <= end:
                    row[at] = value

    def width(self, first_row: int) -> int:
        """Of the table that begins at that row."""
        ends = (right + 1 for _, _, right, bottom in self._merged if bottom >= first_row)
        return max([self._used, *(end for end in ends if end <= self._used + _NEAR)])

    def write(
        self, file: IO[bytes], added: Mapping[int, Mapping[int, str | int]], header: int | None
    ) -> None:
        """`added` is by row, then by column. A formula that somebody put there stays."""
        columns = sorted({at for row in added.values() for at in row})
        if columns[-1] >= LAST_COLUMN:
            raise FileError(self._path, "has no room for more columns; clear its last ones")
        for number, new in added.items():
            row = self._rows[number]
            cells = dict(_cells(row))
            # New headings look like the sheet's own.
            own = [cell for cell in cells.values() if len(cell) and number - 1 == header]
            for at, value in new.items():
                cell = cells.setdefault(at, Element(f"{self._prefix}c"))
                if self._formula(cell) is None:
                    style = (own[-1] if own and not len(cell) else cell).get("s", "0")
                    self._fill(cell, f"{get_column_letter(at + 1)}{number}", style, value)
            row.attrib.pop("spans", None)
            row[:] = [cells[at] for at in sorted(cells)]
        fresh = (at for at in columns if at >= self._used)
        self._widen({at: column_width(row.get(at) for row in added.values()) for at in fresh})
        self._take_in(columns[-1])
        with ZipFile(file, "w", ZIP_DEFLATED) as copy:
            for name in dict.fromkeys(self._book.namelist()):
                with copy.open(name, "w") as part:
                    if name == self._part:
                        ElementTree(self._tab).write(part, "UTF-8", xml_declaration=True)
                    else:
                        shutil.copyfileobj(self._book.open(name), part)

    def _fill(self, cell: Element, place: str, style: str, value: str | int) -> None:
        cell.clear()
        cell.attrib = {"r": place, "s": style}
        if isinstance(value, int):
            SubElement(cell, f"{self._prefix}v").text = str(value)
        elif value:
            cell.set("t", "inlineStr")
            text = SubElement(SubElement(cell, f"{self._prefix}is"), f"{self._prefix}t")
            text.text = cell_text(value)

    def _widen(self, widths: Mapping[int, int]) -> None:
        if not widths:
            return
        if not self._all(self._tab, "cols"):
            before = list(self._tab).index(self._all(self._tab, "sheetData")[0])
            self._tab.insert(before, Element(f"{self._prefix}cols"))
        listed = self._all(self._tab, "cols")[0]
        # Ranges may not overlap, and those from here on are of empty columns.
        listed[:] = [each for each in listed if int(each.get("min", 1)) <= min(widths)]
        for each in listed:
            each.set("max", str(min(int(each.get("max", 1)), min(widths))))
        for at, width in widths.items():
            size = {"min": str(at + 1), "max": str(at + 1), "width": str(width), "customWidth": "1"}
            SubElement(listed, f"{self._prefix}col", size)

    def _take_in(self, last: int) -> None:
        """A filter that left out the new columns would sort the rows away from their results."""
        for each in self._all(self._tab, "dimension") + self._all(self._tab, "autoFilter"):
            left, top, right, bottom = _bounds(each)
            letters = get_column_letter(left + 1), get_column_letter(max(right, last) + 1)
            each.set("ref", f"{letters[0]}{top}:{letters[1]}{bottom}")

    def _parsed(self, part: str) -> Element:
        """Without namespaces, so that tags keep the prefixes that Excel expects back."""
        parser, builder = expat.ParserCreate(), TreeBuilder()
        parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
        parser.CharacterDataHandler = builder.data
        parser.ParseFile(self._book.open(part))
        return builder.close()

    def _all(self, parent: Element, name: str) -> list[Element]:
        return list(parent.iter(self._prefix + name))

    def _formula(self, cell: Element) -> str | None:
        return next((each.text or "" for each in cell if each.tag == f"{self._prefix}f"), None)

    def _numbered_rows(self) -> Iterator[tuple[int, Element]]:
        number = 0
        for row in self._all(self._all(self._tab, "sheetData")[0], "row"):
            number = int(float(row.get("r", number + 1)))
            yield number, row


def _cells(row: Element) -> Iterator[tuple[int, Element]]:
    """A cell without an address follows the one before it."""
    at = -1
    for cell in row:
        at = coordinate_to_tuple(place)[1] - 1 if (place := cell.get("r")) else at + 1
        yield at, cell


def _bounds(element: Element) -> tuple[int, int, int, int]:
    """Left, top, right and bottom. A range may name only columns, or only rows."""
    left, top, right, bottom = range_boundaries(element.get("ref", "A1"))
    return (left or 1) - 1, top or 1, (right or LAST_COLUMN) - 1, bottom or LAST_ROW
