"""Scams found and honest messages flagged, each judged by a model that never saw its like.

Five models are fitted, each without a fifth of the templates and authors. `scam-examples` is in
no training set. `--real-only` also leaves the invented lines out of training.
"""

import gzip
import json
import re
import sys
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from random import Random
from zlib import crc32

import msgspec

from benchmarks.data import DATA
from modbot.detectors.messages.context import Community
from modbot.detectors.messages.detector import MessageDetector
from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.messages.settings import Settings
from modbot.training.messages.corpus import examples_of, invented_texts, real_texts
from modbot.training.messages.fit import fit

FOLDS = 5
START = datetime(2026, 1, 1, tzinfo=UTC)
KEYWORDS = re.compile(
    r"nitro|free|gift|giveaway|airdrop|claim|crypto|onlyfans|nudes|18\+|earn|profit|telegram", re.I
)


def fold(group):
    return crc32(group.encode()) % FOLDS


def rows(name):
    with gzip.open(DATA / "discord" / f"{name}.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]


def held_out_judges(invented=True):
    texts = list(real_texts(DATA))
    parts = [examples_of(t for t in texts if fold(t.group) == part) for part in range(FOLDS)]
    extra = examples_of(invented_texts()) if invented else []
    models = (
        fit([x for other, part in enumerate(parts) if other != left for x in part] + extra)
        for left in range(FOLDS)
    )
    return [Community(model, Settings()) for model in models]


def group_of(row):
    return row.get("template") or row.get("author") or row["id"]


def modbot(judges, messages):
    detector, flagged = MessageDetector(judges[0]), {}
    for group, message in messages:
        detector.community = judges[fold(group)]
        flagged.update((f.message.id, f) for f in detector.judge(message) if f.result.flagged)
    return flagged


def keywords(_, messages):
    return {message.id for _, message in messages if KEYWORDS.search(message.text)}


def three_channels(_, messages):
    seen, flagged = defaultdict(dict), set()
    for _, message in messages:
        if message.text and message.created_at:
            channels = seen[message.author, message.text]
            channels[message.channel] = now = message.created_at
            if sum(now - at <= timedelta(minutes=10) for at in channels.values()) >= 3:
                flagged.add(message.id)
    return flagged


def as_written(rows):
    return [(group_of(row), msgspec.convert(row, ChatMessage)) for row in rows]


def as_hacked(rows, channels, gaps):
    """Simulated: an old account sends each text to several channels, a day after the last."""
    random, messages = Random(0), []
    for number, row in enumerate(rows):
        at = START + timedelta(days=10 * number)
        for channel in range(channels):
            at += timedelta(seconds=random.uniform(*gaps))
            message = ChatMessage(
                "discord",
                f"{row['id']}/{channel}",
                row["text"],
                author=row["id"],
                channel=str(channel),
                created_at=at,
            )
            messages.append((group_of(row), message))
    return messages


def main():
    judges = held_out_judges("--real-only" not in sys.argv)
    gaming, examples = rows("gaming-2025"), rows("scam-examples")
    scams = [row for row in gaming if row["label"] == "scam"]
    seen = [row for row in scams if row["had_timestamp"]]
    trials = {
        "gaming-2025 scams seen, one message": as_written(seen),
        "gaming-2025 scams seen, 4 channels 0.3-3 s apart": as_hacked(seen, 4, (0.3, 3)),
        "gaming-2025 scams seen, 4 channels 15-25 s apart": as_hacked(seen, 4, (15, 25)),
        "gaming-2025 scams added, one message": as_written(r for r in scams if r not in seen),
        "scam-examples, one message": as_written(examples),
        "scam-examples, 4 channels 0.3-3 s apart": as_hacked(examples, 4, (0.3, 3)),
        "scam-examples, 4 channels 15-25 s apart": as_hacked(examples, 4, (15, 25)),
        "gaming-2025 ordinary": as_written(r for r in gaming if r["label"] != "scam"),
        "resale-2022 ordinary": as_written(r for r in rows("resale-2022") if r["label"] != "scam"),
        "yuzu-2024, in order": as_written(rows("yuzu-2024")),
    }
    print(f"{'Flagged':50} {'of':>6} {'modbot':>7} {'keywords':>9} {'3 channels':>11}")
    for name, messages in trials.items():
        found = [method(judges, messages) for method in (modbot, keywords, three_channels)]
        total, ours, words, channels = (
            len({each.partition("/")[0] for each in ids})
            for ids in ([message.id for _, message in messages], *found)
        )
        print(f"{name:50} {total:6} {ours:7} {words:9} {channels:11}")
        if "scam" not in name:
            for finding in found[0].values():
                print(f"    message {finding.message.id}: {' '.join(finding.result.reasons)}")


if __name__ == "__main__":
    main()
