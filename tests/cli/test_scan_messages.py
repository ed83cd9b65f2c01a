import json
import time
from datetime import UTC, datetime

import msgspec

from modbot.simulation.waves import WaveSimulator

ODD_SCAM = "sunflower courier syndicate recruits {} pilots, enlist tonight https://p{}.example/"


def export(folder, channel, said):
    """One channel, as DiscordChatExporter writes it."""
    messages = [
        {
            "id": str(number),
            "type": "Default",
            "timestamp": datetime.fromtimestamp(at, UTC).isoformat(),
            "content": text,
            "author": {"id": str(author), "name": f"member{author}", "isBot": False},
            "attachments": [],
        }
        for number, author, at, text in said
    ]
    whole = {
        "guild": {"id": "1"},
        "channel": {"id": str(channel), "name": "a"},
        "messages": messages,
    }
    (path := folder / f"{channel}.json").write_text(json.dumps(whole))
    return str(path)


def rows(printed):
    return [json.loads(line) for line in printed.splitlines() if line.startswith("{")]


def test_a_burst_is_found_across_the_files_of_an_export(cli, home, tmp_path):
    now = time.time() - 600
    files = [
        export(
            tmp_path,
            n,
            [
                (n * 10, 7, now + n, "see https://clips.example/a"),
                (n * 10 + 1, 8, now + 300 + n * 60, "gg"),
            ],
        )
        for n in (3, 1, 2)
    ]
    found = rows(cli("scan", *files, "--json"))
    assert [(row["id"], row["kind"]) for row in found] == [
        (f"{n}{last}", kind) for n in (3, 1, 2) for last, kind in ((0, "burst"), (1, None))
    ]
    assert not (home / "modbot.db").exists()
    table = cli("scan", *files, "--save", "--flagged")
    assert (
        "member7" in table and f"#a, {datetime.fromtimestamp(now + 1, UTC):%Y-%m-%d %H:%M}" in table
    )
    assert "https://discord.com/channels/1/1/10" in table
    assert [row["subject"] for row in rows(cli("suspects", "--json"))] == ["discord:7"]
    assert "3 channels" in cli("check", "discord:7")
    assert "discord: " in cli("tune", "--scam-points", "2")


def test_verdicts_teach_the_model_a_new_scam(cli, tmp_path):
    chat, now = WaveSimulator(), time.time() - 20_000
    words = ["brave", "idle", "keen", "rich", "young", "bold", "calm", "swift"]
    texts = [ODD_SCAM.format(word, word) for word in words]
    bursts = [m for n, text in enumerate(texts[1:]) for m in chat.hacked(text, now + 2000 * n)]
    (seen := tmp_path / "seen.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(bursts))
    (later := tmp_path / "later.jsonl").write_bytes(
        msgspec.json.encode(chat.message(texts[0], now))
    )
    cli("scan", str(seen), "--save")
    assert rows(cli("scan", str(later), "--json"))[0]["status"] == "normal"
    for case in rows(cli("suspects", "--json")):
        cli("label", case["subject"], "confirm")
    assert "--promote 1" in cli("train", "messages")
    cli("models", "messages", "--promote", "1")
    assert "wording" in rows(cli("scan", str(later), "--json"))[0]["rules"]
    assert "7 scams" in cli("models", "messages")
