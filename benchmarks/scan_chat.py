"""`modbot scan` of a simulated DiscordChatExporter export, at the usual size and ten times that."""

import json
import os
import random
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.scan_pages import command

USUAL_MESSAGES, CHANNELS = 20_000, 4


def write_channel(path, channel, messages):
    """Members come and go, so that a longer export has more of them."""
    chance = random.Random(channel)
    words = ["".join(chance.choices("etaoinshrdlu", k=chance.randint(2, 8))) for _ in range(5000)]
    said = [
        {
            "id": str(number * CHANNELS + channel),
            "timestamp": datetime.fromtimestamp(1.7e9 + 60 * number + channel, UTC).isoformat(),
            "content": " ".join(chance.choices(words, k=int(chance.lognormvariate(2, 0.8)) + 1)),
            "author": {"id": str(number // 5 + chance.randrange(200)), "name": "pat"},
        }
        for number in range(messages)
    ]
    place = {"guild": {"id": "1"}, "channel": {"id": str(channel)}}
    path.write_text(json.dumps(place | {"messages": said, "messageCount": messages}, indent=2))


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MODBOT_HOME"] = str(Path(folder) / "home")
        paths = [Path(folder) / f"{channel}.json" for channel in range(CHANNELS)]
        for size in (USUAL_MESSAGES, 10 * USUAL_MESSAGES):
            for channel, path in enumerate(paths):
                write_channel(path, channel, size // CHANNELS)
            _, cpu, peak = command("scan", "--json", *paths)
            print(f"{size:>8,} messages: {cpu:.1f} CPU seconds, {peak:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
