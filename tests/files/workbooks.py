"""Workbooks that no library would write: with saved results of formulas, or hostile."""

import io
import re
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl

TAB = "xl/worksheets/sheet1.xml"
LINK = "https://www.dotabuff.com/players/100000001"


def workbook(path, changes=(), part=TAB, rows=(["Name", "Dotabuff"], ["ann", LINK])):
    """`changes` are pairs of a pattern in the part's XML and its replacement."""
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    with ZipFile(file) as plain, ZipFile(path, "w", ZIP_DEFLATED) as changed:
        for name in plain.namelist():
            text = plain.read(name).decode()
            for old, new in changes if name == part else ():
                text, found = re.subn(old, new, text, count=1)
                assert found, old
            changed.writestr(name, text)
    return path


def hostile(scale=1):
    """By name: the changes, and the part that they are made in."""

    def rows(xml):
        return [("</sheetData>", f"{xml}</sheetData>")], TAB

    def after(xml):
        return [("</sheetData>", f"</sheetData>{xml}")], TAB

    def merged(*ranges):
        return after(
            f"<mergeCells>{''.join(f'<mergeCell ref={r!r}/>' for r in ranges)}</mergeCells>"
        )

    far = "".join(f'<row r="{n}"><c r="XFD{n}"/></row>' for n in range(3, 5000 * scale))
    return {
        "whole columns merged": merged(f"D1:{'M' if scale == 1 else 'DA'}1048576"),
        "many merged ranges": merged(*["D1:E1048576"] * 30_000 * scale),
        "a link on whole columns": after(
            '<hyperlinks><hyperlink ref="D1:Z1048576" location="A1"/></hyperlinks>'
        ),
        "row 2,000,000,000": rows(f'<row r="{2_000_000_000 * scale}"><c><v>1</v></c></row>'),
        "the last row": rows('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
        "empty cells in a row": rows(f"<row>{'<c/>' * 500_000 * scale}</row>"),
        "empty cells in many rows": rows(f"<row>{'<c/>' * 1000}</row>" * 59 * scale),
        "values in one cell": rows(f"<row><c>{'<v/>' * 400_000 * scale}</c></row>"),
        "rows with a height": rows('<row ht="1"/>' * 550_000 * scale),
        "a far cell in each row": rows(far),
        "a huge cell": rows(f'<row><c t="str"><v>{"x" * 5_000_000 * scale}</v></c></row>'),
        "many styles": (
            [("</cellXfs>", "<xf/>" * 250_000 * scale + "</cellXfs>")],
            "xl/styles.xml",
        ),
        "entities": ([("<worksheet", '<!DOCTYPE a [<!ENTITY b "c">]><worksheet')], TAB),
    }
