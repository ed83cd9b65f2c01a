import json
import tracemalloc

from modbot.desk.intake import chat_files
from tests.files.test_messages import export
from tests.pictures import CASINO, SCOREBOARD, drawn, saved


def scan(cli, *paths):
    status, out, err = cli.streams("scan", "--json", *paths)
    return status, [json.loads(line) for line in out.splitlines()], err


def test_a_picture_file_is_one_message(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.jpg").write_bytes(saved(drawn(CASINO), "JPEG"))
    (tmp_path / "nameless").write_bytes(saved(drawn(SCOREBOARD)))
    status, (scam, game), _ = scan(cli, "./a.jpg", "nameless")
    assert (status, scam["id"], scam["category"], game["status"]) == (
        0,
        "./a.jpg",
        "scam",
        "normal",
    )
    assert any("withdraw the bonus" in reason for reason in scam["reasons"])


def test_a_damaged_picture_is_an_error(cli, tmp_path):
    (tmp_path / "a.png").write_bytes(saved(drawn(CASINO))[:900])
    status, (row,), err = scan(cli, tmp_path / "a.png")
    assert status == 1 and "a.png: is damaged" in err and "Not covered" in row["reasons"][0]


def test_an_export_with_its_media(cli, tmp_path):
    (tmp_path / "chat.json_Files").mkdir()
    (tmp_path / "chat.json_Files/1.png").write_bytes(saved(drawn(CASINO)))
    chat = export(1)
    posts = [
        ("", "chat.json_Files\\1.png"),
        ("is this a scam? somebody sent it to me", "chat.json_Files/1.png"),
        ("", "https://cdn.discordapp.com/attachments/1/2/1.png?ex=1"),
    ]
    chat["messages"] = [
        chat["messages"][0]
        | {"id": str(n), "content": text, "author": {"id": str(n)}, "attachments": [{"url": url}]}
        for n, (text, url) in enumerate(posts)
    ]
    (tmp_path / "chat.json").write_text(json.dumps(chat))
    status, rows, err = scan(cli, tmp_path / "chat.json")
    assert (status, [row["status"] for row in rows]) == (0, ["flagged", "normal", "normal"])
    assert "not saved with the export" in rows[2]["reasons"][0] and "Not covered: 1 picture" in err


def test_a_burst_spans_csv_exports(cli, tmp_path):
    paths = [tmp_path / f"Inn - Text - room{n} [{n}].csv" for n in (3, 1, 2)]
    for second, path in zip((2, 0, 1), paths, strict=True):
        row = f"7,pat,2026-12-25T12:00:0{second}+00:00,see https://clips.example/a,,"
        path.write_text(f"AuthorID,Author,Date,Content,Attachments,Reactions\n{row}\n")
    rows = scan(cli, *paths)[1]
    assert [(row["channel"], row["kind"]) for row in rows] == [(n, "burst") for n in "312"]


def test_a_long_chat_is_not_held_in_memory(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(chat_files.intake, "BATCH", 50)
    monkeypatch.setattr("modbot.files.reader.BATCH_RECORDS", 50)
    monkeypatch.setattr("modbot.files.stream.BLOCK_BYTES", 1 << 14)
    monkeypatch.setattr("modbot.files.documents._HEAD_BYTES", 1 << 14)
    peaks = []
    for count in (500, 500, 3000):
        chat = [
            {"platform": "discord", "id": str(n), "text": "gg", "label": None} for n in range(count)
        ]
        lines = (json.dumps(each | {"channel_name": "x" * 900}) for each in chat)
        (tmp_path / "chat.jsonl").write_text("\n".join(lines))
        tracemalloc.start()
        assert f"{count:,} normal" in scan(cli, "--flagged", tmp_path / "chat.jsonl")[2]
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] - peaks[1] < 500_000
