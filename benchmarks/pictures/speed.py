"""An ordinary picture's CPU beside stock RapidOCR's, and `modbot run` under a flood of pictures."""

import random
import time
from importlib.resources import files
from pathlib import Path

from benchmarks.data import DATA
from benchmarks.pictures.readings import cpu_seconds, stock_engine, stock_words
from benchmarks.scams.live import FIRST, loopback
from modbot.detectors.messages.context import Community
from modbot.detectors.messages.settings import Settings
from modbot.detectors.messages.signals.picture import is_suspect
from modbot.files.pictures import read_picture
from modbot.model_files.messages import load_wording_model
from modbot.model_files.pictures import load_picture_model
from modbot.training.pictures.bundle import index
from tests.platforms.discord.protection.process import Process, wait
from tests.servers.discord import text_of
from tests.servers.discord_chat import ROOMS

FLOOD, WATCHED_SECONDS = 2000, 120


def pictures(wanted):
    rows = [row for row in index(DATA) if wanted in (row["label"], row["family"])]
    return [(DATA / "pictures" / row["file"]).read_bytes() for row in rows]


def against_stock(ordinary):
    models = Path(str(files("modbot.models")))
    wording, own = load_wording_model(models / "messages"), load_picture_model(models / "pictures")
    community = Community(wording, Settings(), own)
    stock_engine()
    ours = stock = 0
    for data in ordinary:
        ours += cpu_seconds(read_picture, "", data, lambda words: is_suspect(words, community))
        stock += cpu_seconds(stock_words, data)
    each = f"{ours / len(ordinary):.3f} s against {stock / len(ordinary):.3f} s"
    print(f"{len(ordinary)} ordinary pictures: {each}, a {stock / ours:.1f}th", flush=True)


def scam_to_alert(server, member, four):
    uploads = [server.upload(data, "1.jpg") for data in four]
    before, start = len(server.posted_at), time.perf_counter()
    server.say((member, ROOMS[0], ""), attachments=uploads)
    wait(lambda: any(str(member) in text_of(m) for m in [*server.messages.values()]))
    return server.posted_at[before] - start if server.posted_at[before:] else float("nan")


def megabytes(process):
    status = Path(f"/proc/{process.running.pid}/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) // 1024


def flood(server, bot, ordinary, four):
    # A trailing number makes each a new file, which has to be read.
    uploads = [
        server.upload(ordinary[n % len(ordinary)] + b"%d" % n, "1.jpg") for n in range(FLOOD)
    ]
    memory, asked, start = [megabytes(bot)], [], time.perf_counter()
    for number, upload in enumerate(uploads):
        server.say((FIRST + 100 + number, ROOMS[number % 6], ""), attachments=[upload])
    print(f"A scam behind {FLOOD:,} pictures: {scam_to_alert(server, FIRST, four):.1f} s")
    while time.perf_counter() - start < WATCHED_SECONDS:
        asked += server.slash("status", {7: {}})
        time.sleep(2)
        memory.append(megabytes(bot))
    wait(lambda: all(each in server.answers for each in asked))
    slowest = max(server.acknowledged[each] - server.sent[each] for each in asked)
    print(f"{len(asked)} commands: all answered, acknowledged within {slowest:.2f} s")
    print(f"Memory in MB: {memory[::6]}, at most {max(memory)}")
    print(text_of(server.answers[asked[-1]]).partition("Not covered")[2].splitlines()[0])


def main():
    ordinary, casino, chance = pictures("ordinary"), pictures("crypto-casino"), random.Random(0)
    for _ in range(3):
        with loopback(limited=False) as (server, home), Process(server, home):
            seconds = scam_to_alert(server, FIRST, chance.sample(casino, 4))
        print(f"Four pictures to alert, just after start-up: {seconds:.1f} s")
    with loopback(limited=False) as (server, home), Process(server, home) as bot:
        flood(server, bot, ordinary, chance.sample(casino, 4))
    against_stock(ordinary[::2])


if __name__ == "__main__":
    main()
