import bz2
import json

import msgspec
import pytest

from modbot.detectors.messages.record import ChatMessage
from modbot.files import stream
from tests.files.samples import NOON, account

OWN = {"platform": "discord", "id": "1", "text": "Hi", "author": "7", "channel": "general"}
OWN |= {"created_at": "2024-03-25T12:00:00", "label": "scam", "attachments": 2, "template": 4}
MESSAGE = ChatMessage("discord", "1", "Hi", "scam", "7", "general", created_at=NOON, attachments=2)


@pytest.mark.parametrize("name", ["chat.jsonl", "chat.csv"])
def test_own_format(write, scan, name):
    typed = OWN | {"platform": "Discord", "id": 1, "author": 7, "created_at": 1711368000}
    assert scan(write(name, [OWN, OWN, typed])) == [MESSAGE] * 3


def test_messages_and_accounts_are_told_apart(write, scan):
    person = msgspec.to_builtins(account(1, posts=1))
    assert scan(write("a.jsonl", [person, OWN, person])) == [account(1, 1), MESSAGE, account(1, 1)]


def export(count):
    message = {
        "id": "5",
        "type": "Default",
        "timestamp": "2024-03-25T14:00:00+02:00",
        "timestampEdited": None,
        "content": 'A "brace" } \ud83d',
        "author": {"id": "7", "name": "pat", "nickname": "Pat", "isBot": False},
        "attachments": [{"id": "9", "fileSizeBytes": 120}],
    }
    joined = message | {"type": "GuildMemberJoin", "content": "Joined the server."}
    return {
        "guild": {"id": "1", "name": "Server"},
        "channel": {"id": "2", "name": "general", "topic": 'No "messages": [ads]'},
        "messages": [message] * count + [joined],
        "messageCount": count + 1,
    }


@pytest.mark.parametrize("indent", [None, 2])
def test_chat_exporter_is_streamed(tmp_path, scan, monkeypatch, indent):
    monkeypatch.setattr(stream, "BLOCK_BYTES", 400)
    (tmp_path / "general.json").write_text(json.dumps(export(30), indent=indent))
    *written, joined = scan(tmp_path / "general.json")
    expected = ChatMessage("discord", "5", 'A "brace" } ', None, "7", "2", created_at=NOON)
    expected.server = "1"
    expected.attachments, expected.attachment_sizes = 1, [120]
    expected.author_name, expected.channel_name = "Pat", "general"
    assert written == [expected] * 30 and joined.text == ""


def test_chat_exporter_csv_is_not_taken_for_posts(write, scan):
    row = {"AuthorID": "7", "Author": "pat", "Date": "2024-03-25T12:00:00.0000000+00:00"}
    row |= {"Content": "Hi", "Attachments": "https://cdn.example/a.png", "Reactions": ""}
    (message,) = scan(write("general.csv", [row]))
    assert (message.author, message.created_at, message.attachments) == ("7", NOON, 1)


def test_each_csv_export_is_the_channel_that_its_name_gives(write, scan):
    row = {"AuthorID": "7", "Author": "pat", "Date": "2024-03-25T12:00:00+00:00", "Content": ""}
    row |= {"Attachments": "a, b.csv_Files/1.png,a, b.csv_Files/2.jpeg,c/3.zip", "Reactions": ""}
    names = ["Inn - Text - lfg [21].csv", "Inn - Text - lfg [21] [part 2].csv", "memes.csv"]
    first, second, renamed = scan(*(write(name, [row]) for name in names))
    assert (first.channel, first.channel_name, first.id) == ("21", "lfg", f"{names[0]}, line 2")
    assert (second.channel, renamed.channel_name) == ("21", "memes")
    assert (first.attachments, len(first.pictures)) == (3, 2)


def test_a_forward_is_read_and_a_preview_is_not(tmp_path, scan):
    chat = export(1)
    preview = {"url": "https://news.example/a", "title": "Free money"}
    written = {"title": "Gift", "fields": [{"name": "Claim", "value": "now"}]}
    forward = {"content": "See https://news.example/a", "embeds": [preview, written]}
    forward["attachments"] = [{"url": "https://cdn.example/1.png?ex=5", "fileName": "1.png"}]
    chat["messages"][0] |= {"content": "", "attachments": [], "forwardedMessage": forward}
    (tmp_path / "general.json").write_text(json.dumps(chat))
    message = scan(tmp_path / "general.json")[0]
    assert message.text == "See https://news.example/a\nGift\nClaim now"
    assert (message.forwarded, message.file_names, len(message.pictures)) == (True, ["1.png"], 1)


@pytest.mark.parametrize(
    "start", ["\ufeff" + "=" * 62 + "\r\nGuild: Inn\r\n", "<!DOCTYPE html>\n<html lang=en>"]
)
def test_exports_for_people_say_what_to_do(tmp_path, scan, start):
    (tmp_path / "general.txt").write_text(start + "pat: hello, all", "utf-8")
    (said,) = scan(tmp_path / "general.txt")
    assert "export the chat as JSON" in said


def test_a_reordered_export_is_never_taken_for_accounts(tmp_path, scan):
    (path := tmp_path / "general.json").write_text(json.dumps(export(2)))
    clean = scan(path)
    path.write_text(json.dumps(export(2), sort_keys=True))
    assert scan(path) == clean
    path.write_text(json.dumps(dict(reversed(export(2).items()))))
    assert "export it again" in scan(path)[0]


def test_an_export_packed_in_short_streams(tmp_path, scan):
    (path := tmp_path / "general.json").write_text(json.dumps(export(2)))
    clean, data = scan(path), path.read_bytes()
    path.write_bytes(bz2.compress(data[:50], 2) + bz2.compress(data[50:], 3))
    assert scan(path) == clean


def test_a_silent_channel_is_no_error(tmp_path, scan):
    (tmp_path / "a.json").write_text(json.dumps(export(0) | {"messages": []}))
    (tmp_path / "a.csv").write_text("AuthorID,Author,Date,Content,Attachments,Reactions\n")
    assert scan(tmp_path / "a.json", tmp_path / "a.csv") == []
