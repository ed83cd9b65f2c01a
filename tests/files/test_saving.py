"""Files as Excel and PowerShell save them, and files that give nothing."""

import bz2
import csv

import openpyxl
import pytest

from modbot.files import stream
from modbot.files.grid import write_grid

ROW = {"id": 7, "username": "zoe", "bio": "Café – owner", "followers": 3, "following": 4}


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_encodings(write, scan, name, encoding):
    path = write(name, [ROW])
    clean = scan(path)
    text = path.read_text("utf-8").replace("\\u00e9", "é").replace("\\u2013", "–")
    path.write_text(text, encoding)
    assert scan(path) == clean and clean[0].profile.description == ROW["bio"]


def test_the_first_accent_may_come_late(write, scan, monkeypatch):
    monkeypatch.setattr(stream, "BLOCK_BYTES", 500)
    path = write("a.csv", [ROW | {"bio": "Plain"}] * 100 + [ROW])
    path.write_text(path.read_text("utf-8"), "cp1252")
    assert scan(path)[-1].profile.description == ROW["bio"]


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_half_an_emoji_in_utf8_spoils_no_other_text(write, scan, name):
    path = write(name, [ROW | {"id": n, "bio": "Café" if n < 9 else "Cut!"} for n in range(10)])
    half = "\ud83d".encode(errors="surrogatepass")
    path.write_bytes(path.read_bytes().replace(b"\\u00e9", "é".encode()).replace(b"!", half))
    assert [a.profile.description for a in scan(path)] == ["Café"] * 9 + ["Cut"]


def test_prose_over_several_lines_is_no_stray_quote(write, scan):
    rows = [{"author": "pat123", "body": "In 2020 it rained\n2021, though"}]
    assert scan(write("a.csv", rows))[0].posts[0].text == rows[0]["body"]


def test_workbook(tmp_path, write, scan):
    path = write("a.csv", [ROW])
    write_grid(
        tmp_path / "a.xlsx", [["Followers"], [], *csv.reader(path.read_text("utf-8").splitlines())]
    )
    assert scan(tmp_path / "a.xlsx") == scan(path)


def test_a_second_tab_of_records_is_not_passed_over_in_silence(tmp_path, scan):
    book, table = openpyxl.Workbook(), [[*ROW], [*ROW.values()]]
    for title, rows in (("Notes", [["Ask", "Pat"]]), ("May", table), ("June", table)):
        tab = book.create_sheet(title)
        for row in rows:
            tab.append(row)
    book.save(tmp_path / "a.xlsx")
    _, unread = scan(tmp_path / "a.xlsx")
    assert "the tab 'June' was not read" in unread


@pytest.mark.parametrize(
    ("name", "rows", "found", "sought"),
    [
        ("a.csv", [{"colour": "red", "size": 1}], "colour, size", "followers_count"),
        ("a.csv", [{"title": "Leeks", "subreddit": "a"}], "title, subreddit", "an author"),
        ("a.csv", [{"username": "zoe", "followers": 1}], "username, followers", "friends_count"),
        ("a.json", [{"items": [{"colour": "red", "size": 1}]}], "colour, size", "match_id"),
        ("a.json", [{"kind": "Listing", "data": {"children": []}}], "children", "an author"),
        ("a.json", [{"platform": "x", "id": "1", "fans": 3}], "fans", "followers_count"),
        ("a.json", [{"match_id": 1, "players": [{"GPM": 1}]}], "GPM", "gold_per_min"),
        ("a.json", [], "no fields", "match_id"),
    ],
)
def test_a_file_without_verdicts_says_what_was_found_and_sought(
    write, scan, name, rows, found, sought
):
    has, wants = scan(write(name, rows))[-1].split("Found: ")[1].split("Looked for: ")
    assert found in has and sought in wants


@pytest.mark.parametrize(
    "pack",
    [
        lambda data: bz2.compress(data, 1),
        lambda data: bz2.compress(b"", 5) + bz2.compress(data),
        lambda data: b"P*M\x18\x04\0\0\0size" + stream.zstd.compress(data),
        lambda data: b"^*M\x18\0\0\0\0" + stream.zstd.compress(data) + b"^*M\x18\0\0\0\0",
    ],
)
def test_every_start_of_a_packed_file(write, scan, pack):
    path = write("a.csv", [ROW])
    clean = scan(path)
    path.write_bytes(pack(path.read_bytes()))
    assert scan(path) == clean
