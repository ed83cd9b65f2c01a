"""Simulated waves and repost rings through the desk, and the real people who must join none."""

import asyncio
import tempfile
import time
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

from benchmarks.data import DATA
from modbot.desk.cases.suspects import Query, list_cases
from modbot.desk.core import open_desk
from modbot.desk.intake.amplification import search_large_groups
from modbot.desk.intake.chat_files import scan_messages
from modbot.desk.intake.scanning import save_accounts
from modbot.detectors.accounts.record import Account, Post
from modbot.files.reader import read_accounts
from modbot.home import Home
from modbot.platforms.registry import default_config
from modbot.simulation.waves import STYLES, WaveSimulator, as_account

PEOPLE = ("reddit/veterans-2023", "x/train/botornot-2024-en", "x/train/botornot-2024-fr")
NOW = datetime.now(UTC)


@asynccontextmanager
async def timed_desk():
    """`desk.longest` is the most CPU time that one write took."""
    with tempfile.TemporaryDirectory() as folder:
        async with open_desk(Home(Path(folder)), default_config()) as desk:
            write, desk.longest = desk.database.write, 0

            async def timed(*arguments, **options):
                start = time.process_time()
                result = await write(*arguments, **options)
                desk.longest = max(desk.longest, time.process_time() - start)
                return result

            desk.database.write = timed
            yield desk


async def sizes_of(desk, *kinds):
    listed = await desk.read(list_cases, Query(status="open"))
    return [len(case.accounts) for case in listed if case.kind in kinds]


async def waves():
    print("Simulated waves: the accounts in each case that they make")
    for platform in ("discord", "reddit", "x"):
        for size in (3, 30, 300, 3000):
            found, start, longest = [], time.process_time(), 0
            for seed, style in enumerate(STYLES, size):
                wave = WaveSimulator(seed, platform).wave(size, time.time() - 900, style, 600)
                async with timed_desk() as desk:
                    if platform == "discord":
                        await scan_messages(desk, wave, save=True)
                    else:
                        await save_accounts(desk, [as_account(message) for message in wave])
                    found.append(f"{style} {await sizes_of(desk, 'campaign', 'scam', 'raid')}")
                    longest = max(longest, desk.longest)
            each = (time.process_time() - start) / size / len(STYLES) * 1e3
            cost = f"{each:.1f} ms an account, longest write {longest:.2f} s"
            print(f"  {platform:8}{size:5}: {', '.join(found)}; {cost}")


async def people():
    print("Real people in a campaign. Squeezed: every author's posts moved into one day")
    for name in PEOPLE:
        for squeezed in (False, True):
            accounts = [a for a in read_accounts([DATA / f"{name}.jsonl.gz"]) if a.label == "human"]
            posts = [post for account in accounts for post in account.posts if post.created_at]
            newest, random = max(post.created_at for post in posts), Random(0)
            for post in posts:
                ago = timedelta(days=random.random()) if squeezed else newest - post.created_at
                post.created_at = NOW - ago
            for account in accounts:
                account.observed_at = NOW
            async with timed_desk() as desk:
                await save_accounts(desk, accounts)
                joined = sum(await sizes_of(desk, "campaign"))
            print(f"  {name}{', squeezed' * squeezed}: {joined} of {len(accounts):,}")


async def repost_rings():
    print("Simulated repost rings, each account reposting the next and four others")
    for size in (100, 1000, 10_000):
        random = Random(size)
        accounts = []
        for number in range(size):
            targets = [(number + 1) % size, *random.sample(range(size), 4)]
            posts = [Post(id=f"{number}-{to}", reposted_account=str(to + 1)) for to in targets * 2]
            for place, post in enumerate(posts):
                post.id += f"-{place}"
            accounts.append(Account("x", str(number + 1), posts=posts))
        async with timed_desk() as desk:
            start = time.process_time()
            await save_accounts(desk, accounts)
            await search_large_groups(desk)
            each = (time.process_time() - start) / size * 1e3
            cost = f"{each:.2f} ms an account, longest write {desk.longest:.2f} s"
            print(f"  {size:6,}: {await sizes_of(desk, 'amplify')}; {cost}")


def main():
    for part in (repost_rings, waves, people):
        asyncio.run(part())


if __name__ == "__main__":
    main()
