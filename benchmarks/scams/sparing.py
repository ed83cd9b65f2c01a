"""Real people who must be left alone, and what a simulated raid costs, with the bundled model."""

import asyncio
import time
from collections import Counter
from datetime import timedelta

from benchmarks.ablation.messages import SERVERS, bundled_detector, messages_of
from benchmarks.data import DATA
from benchmarks.scams.campaigns import sizes_of, timed_desk
from modbot.desk.intake import messages as intake
from modbot.desk.intake.campaigns import context_of
from modbot.detectors.messages.detector import weigh
from modbot.detectors.messages.settings import Responses
from modbot.files.reader import read_accounts
from modbot.simulation.waves import WaveSimulator

PEOPLE = (
    *("reddit/veterans-2023", "reddit/threads-2026", "x/train/botornot-2024-en"),
    *("x/train/botornot-2024-fr", "x/train/pan-2019-en", "x/train/pan-2019-es"),
    *("x/train/cresci-2015", "x/test/varol-2017-recrawl"),
)


def servers():
    print("Ordinary servers, with scam, raid and sale on contain: messages by response")
    for name in (*SERVERS, "gaming-2025", "resale-2022", "telegram-2023"):
        detector = bundled_detector(responses=Responses("contain", "contain", "contain"))
        messages = [each for each in messages_of(name) if each.label != "scam"]
        found = {id(f.message): f.result for each in messages for f in detector.judge(each)}
        counts = Counter(result.response for result in found.values())
        print(f"  {name} ({len(messages):,}): {dict(counts)}")


def feeds():
    print("Real people's posts, each judged as a new one in the subreddit or a mention on X")
    community = bundled_detector().community
    for name in PEOPLE:
        people = [a for a in read_accounts([DATA / f"{name}.jsonl.gz"]) if a.label == "human"]
        posts = [(account.id, post) for account in people for post in account.posts]
        read = ((author, context_of(post, community)) for author, post in posts)
        flagged = [author for author, post in read if post and weigh(post).flagged]
        authors = f"{len(set(flagged))} of {len(people):,} people"
        print(f"  {name}: {len(flagged)} of {len(posts):,} posts, by {authors}")


async def raids():
    print("Simulated raids of 50 accounts a second, stored five times a second as the bot does")
    for size in (20, 20, 200, 2000):
        raid = WaveSimulator(size).crowd(["get raided"] * size, time.time() - 60, size / 50, 1)
        async with timed_desk() as desk:
            detector, start = await desk.read(intake.new_detector, "discord"), time.process_time()
            for first in range(0, size, 10):
                found = []
                for message in raid[first : first + 10]:
                    message.author_joined_at = message.created_at - timedelta(minutes=1)
                    found += detector.judge(message)
                waves = intake.waves_of(detector, found)
                await desk.write(intake.take_findings, "discord", found, waves)
            each = (time.process_time() - start) / size * 1e3
            print(f"  {size:5}: {await sizes_of(desk, 'raid')}; {each:.2f} ms an account")


if __name__ == "__main__":
    servers()
    asyncio.run(raids())
    feeds()
