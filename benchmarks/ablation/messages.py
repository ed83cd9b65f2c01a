"""Each message and campaign rule switched off in turn, with the bundled model.

The ordinary servers are replayed in order. The sending of a scam to four channels is simulated.
"""

import gzip
from datetime import UTC, datetime, timedelta
from functools import partial
from importlib.resources import files
from pathlib import Path
from random import Random

import msgspec

from benchmarks.ablation import ablate
from benchmarks.data import DATA
from modbot.detectors.messages.context import Community
from modbot.detectors.messages.detector import MessageDetector, moment_of
from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.messages.settings import Settings
from modbot.model_files.messages import load_wording_model

SERVERS = ("yuzu-2024", "minecraft-2024", "nous-2026", "hard-ordinary")
MIXED = ("gaming-2025", "spam-2026", "telegram-2023", "scam-examples")


def messages_of(name):
    with gzip.open(DATA / "discord" / f"{name}.jsonl.gz") as lines:
        return sorted(
            (msgspec.json.decode(line, type=ChatMessage) for line in lines), key=moment_of
        )


def in_four_channels(messages, gaps):
    random, start, sent = Random(0), datetime(2026, 1, 1, tzinfo=UTC), []
    for number, message in enumerate(messages):
        at = start + timedelta(days=number)
        for channel in "abcd":
            at += timedelta(seconds=random.uniform(*gaps))
            fields = {"author": str(number), "channel": channel, "created_at": at}
            sent.append(ChatMessage("discord", f"{number}{channel}", message.text, **fields))
    return sent


def bundled_detector(**settings):
    model = load_wording_model(Path(str(files("modbot.models") / "messages")))
    return MessageDetector(Community(model, Settings(**settings)))


def decisions(messages):
    detector, decided = bundled_detector(), {}
    for message in messages:
        for found in detector.judge(message):
            result = found.result
            decided[id(found.message)] = (result.category, result.sure, bool(found.campaign))
    return [decided.get(id(message)) for message in messages]


def main():
    sets = {name: messages_of(name) for name in (*SERVERS, *MIXED)}
    scams = [message for message in sets["gaming-2025"] if message.label == "scam"]
    sets["gaming scams by script"] = in_four_channels(scams, (0.3, 3))
    sets["gaming scams by hand"] = in_four_channels(scams, (15, 25))
    ablate("messages", {name: partial(decisions, each) for name, each in sets.items()})


if __name__ == "__main__":
    main()
