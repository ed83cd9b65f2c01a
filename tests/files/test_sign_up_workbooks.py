import re
from zipfile import ZipFile

import openpyxl
import pytest

from modbot.errors import ModbotError
from modbot.files.grid import read_grid
from modbot.files.sign_ups.added_columns import ADDED
from modbot.files.sign_ups.sheet import read_sign_ups
from modbot.files.sign_ups.vetted_copy import write_copy
from tests.files.workbooks import LINK, TAB, hostile, workbook

HOSTILE = hostile()
READ = ("whole columns merged", "many merged ranges", "a link on whole columns")


def vetted(path, result="pass"):
    sheet, out = read_sign_ups(path), path.with_stem(f"{path.stem}-vetted")
    write_copy(sheet, out, [[result, "<&>\x00", LINK, 3200]] * len(sheet.entries))
    return out


@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_workbook_is_read_or_refused(tmp_path, name):
    path = workbook(tmp_path / "in.xlsx", *HOSTILE[name])
    if name in (*READ, "empty cells in many rows"):
        assert [each.accounts for each in read_sign_ups(path).entries] == [[LINK]]
        return
    for read in (read_sign_ups, read_grid):
        with pytest.raises(ModbotError, match=r"save the tab as CSV|too large"):
            read(path)


def test_results_stand_beside_the_table_under_a_banner(tmp_path):
    banner = '</sheetData><mergeCells><mergeCell ref="A1:XFD1"/></mergeCells>'
    rows = (["Season 3"], ["Name", "Dotabuff"], ["ann", LINK])
    grid = read_grid(vetted(workbook(tmp_path / "in.xlsx", [("</sheetData>", banner)], rows=rows)))
    assert grid[1][2:] == [*ADDED] and grid[2][2:6] == ["pass", "<&>", LINK, "3200"]


def test_a_column_of_formulas_can_be_vetted_again_and_other_parts_are_untouched(tmp_path):
    rows = (["Name", "Dotabuff"], ["ann", "=Ids!A1"])
    saved = [('<c r="B2".*?</c>', f'<c r="B2" t="str"><f>Ids!A1</f><v>{LINK}</v></c>')]
    path = workbook(tmp_path / "in.xlsx", saved, rows=rows)
    with ZipFile(path, "a") as book:
        book.writestr("xl/media/logo.png", b"\x89PNG")
    again = vetted(vetted(path), "fail")
    assert read_grid(again)[1][:3] == ["ann", LINK, "fail"] and len(read_grid(again)[0]) == 15
    assert openpyxl.load_workbook(again).active["B2"].value == "=Ids!A1"
    before, after = ({n: ZipFile(p).read(n) for n in ZipFile(p).namelist()} for p in (path, again))
    assert before | {TAB: b""} == after | {TAB: b""}


def test_a_tab_keeps_its_prefixes_and_its_filter_takes_in_the_results(tmp_path):
    declared = 'xmlns:mc="urn:mc" xmlns:ac="urn:ac" mc:Ignorable="ac"'
    changes = [("<worksheet", f"<worksheet {declared}")]
    changes += [("<sheetData>", '<cols><col min="1" max="26" width="20"/></cols><sheetData>')]
    changes += [("</sheetData>", '</sheetData><autoFilter ref="A1:B2"/>')]
    xml = ZipFile(vetted(workbook(tmp_path / "in.xlsx", changes))).read(TAB).decode()
    assert declared in xml and 'autoFilter ref="A1:O2"' in xml
    assert re.findall(r'min="(\d+)" max="(\d+)"', xml)[:2] == [("1", "2"), ("3", "3")]


def test_an_admins_column_among_ours_is_left_alone(tmp_path):
    rows = (["Dotabuff", "Result", "Mine", "Reasons", "Links", "Paid"], [LINK, "fail", 1, 2, 3, 4])
    row = read_grid(vetted(workbook(tmp_path / "in.xlsx", rows=rows)))[1]
    assert row[:7] == [LINK, "pass", "1", "<&>", LINK, "4", "3200"]


def test_a_teams_name_merged_down_its_rows_is_each_players(tmp_path):
    rows = (["Team", "Dotabuff"], ["Owls", LINK], [None, f"{LINK}2"], [None, f"{LINK}3"])
    merged = [("</sheetData>", '</sheetData><mergeCells><mergeCell ref="A2:A3"/></mergeCells>')]
    sheet = read_sign_ups(workbook(tmp_path / "in.xlsx", merged, rows=rows))
    assert [each.team for each in sheet.entries] == ["Owls", "Owls", ""]
