"""Copied text: copies found, people accused, and how the cost grows.

The copies are simulated: real comments, reworded by rule and given to invented accounts.
Everything goes through the desk, as `modbot scan --save` does, into a database on disk.
"""

import asyncio
import random
import tempfile
import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.data import DATA
from modbot.desk.cases.suspects import Query, list_cases
from modbot.desk.core import open_desk
from modbot.desk.intake.accounts import take_accounts
from modbot.detectors.accounts.record import Account, Post
from modbot.files.reader import read_accounts
from modbot.home import Home
from modbot.platforms.registry import default_config

COPIERS = 100
COPIES = 3
BATCH = 200
X_SETS = ["train/cresci-2015", "train/pan-2019-en", "train/pan-2019-es", "test/varol-2017-recrawl"]


def swapped(share):
    """Any word for any other, which is harder than a synonym: nothing can be looked up."""

    def reword(words, rng, vocabulary):
        for place in rng.sample(range(len(words)), max(1, round(share * len(words)))):
            words[place] = rng.choice(vocabulary)
        return words

    return reword


def mistyped(words, rng, _):
    for place in rng.sample(range(len(words)), max(1, len(words) // 10)):
        cut = rng.randrange(len(words[place]) + 1)
        words[place] = words[place][:cut] + words[place][cut + 1 :]
    return [word.upper() for word in words]


def padded(words, rng, vocabulary):
    del words[rng.randrange(len(words))]
    words.insert(rng.randrange(len(words)), rng.choice(vocabulary))
    return ["Honestly,", *words, "#truth", "#fyp", "😂"]


def rotated(words, *_):
    return words[len(words) // 2 :] + words[: len(words) // 2]


REWORDINGS = {
    "verbatim": lambda words, *_: words,
    "10% of words swapped": swapped(0.1),
    "20% of words swapped": swapped(0.2),
    "30% of words swapped": swapped(0.3),
    "typos and case": mistyped,
    "words in and out, hashtags": padded,
    "halves change places": rotated,
}


async def save(accounts):
    """The accounts accused of copying or amplifying, their copies, CPU seconds and bytes."""
    with tempfile.TemporaryDirectory() as folder:
        # A clock that stands before every post, so that none is too old to be evidence.
        async with open_desk(Home(Path(folder)), default_config(), clock=lambda: 1e9) as desk:
            start = time.process_time()
            for first in range(0, len(accounts), BATCH):
                await desk.write(take_accounts, accounts[first : first + BATCH])
            seconds = time.process_time() - start
            query = (
                "SELECT prefix || ':' || name FROM evidence JOIN subjects"
                " ON subjects.id = subject_id WHERE kind IN ('copy', 'amplify')"
            )
            rows = await desk.read(lambda tx: tx.db.execute(query).fetchall())
            listed = await desk.read(list_cases, Query(status="open"))
        accused = {account for case in listed for account in case.accounts}
        found = Counter(name.partition(":")[2] for (name,) in rows if name in accused)
        return found, seconds, desk.home.database.stat().st_size


def plant(people, shortest, rng):
    posts = [post for person in people for post in person.posts if post.text]
    vocabulary = [word for post in posts for word in post.text.split() if word.isalpha()]
    long_enough = [post for post in posts if len(post.text.split()) >= shortest]
    originals = iter(rng.sample(long_enough, len(REWORDINGS) * COPIERS * COPIES))

    def copy(original, reword):
        text = " ".join(reword(original.text.split(" "), rng, vocabulary))
        return Post(text, original.created_at + timedelta(hours=rng.uniform(0.1, 500)))

    return {
        name: [
            Account(
                "reddit",
                f"planted-{kind}-{number}",
                posts=[copy(next(originals), reword) for _ in range(COPIES)],
            )
            for number in range(COPIERS)
        ]
        for kind, (name, reword) in enumerate(REWORDINGS.items())
    }


async def planted_copies():
    people = list(read_accounts([DATA / "reddit" / "veterans-2023.jsonl.gz"]))
    for shortest in (8, 15):
        rng = random.Random(shortest)
        planted = plant(people, shortest, rng)
        everyone = [*people, *(copier for group in planted.values() for copier in group)]
        rng.shuffle(everyone)
        found, seconds, size = await save(everyone)
        posts = sum(len(account.posts) for account in everyone)
        print(f"Copies of comments of {shortest} words or more, {COPIES} to an account")
        for name, group in planted.items():
            copies = sum(found[copier.id] for copier in group) / (COPIERS * COPIES)
            caught = sum(copier.id in found for copier in group) / COPIERS
            print(f"  {name:28} {copies:6.1%} of copies, {caught:4.0%} of copiers")
        print(
            f"  real authors accused: {sum(p.handle in found for p in people)} of {len(people):,}"
        )
        print(f"  {posts / seconds:,.0f} posts a CPU second, {size / posts:.0f} bytes a post")


async def people_on_x():
    print("Accounts labelled human on X that are accused")
    for name in X_SETS:
        accounts = read_accounts([DATA / "x" / f"{name}.jsonl.gz"])
        people = [account for account in accounts if account.label == "human" and account.posts]
        found, _, _ = await save(people)
        print(f"  {name:28} {len(found)} of {len(people):,}")


async def identical_posts():
    print("Accounts that all post the same three texts")
    texts = [
        "Moonbeam token doubles every fortnight, ask my dentist how he retired",
        "Forget savings accounts, clever investors stack Moonbeam before breakfast",
        "My landlord accepts Moonbeam now and the exchange listing is imminent",
    ]
    start = datetime(2026, 1, 1, tzinfo=UTC)
    for platform in ("reddit", "x"):
        for size in (1000, 10_000):
            accounts = [
                Account(
                    platform,
                    f"clone{number}",
                    posts=[Post(text, start + timedelta(seconds=number)) for text in texts],
                )
                for number in range(size)
            ]
            found, seconds, _ = await save(accounts)
            cost = f"{seconds / size * 1e3:.2f} ms an account"
            print(f"  {platform:6} {size:6,} accounts: {cost}, {len(found):,} accused")


def main():
    for part in (planted_copies, people_on_x, identical_posts):
        asyncio.run(part())


if __name__ == "__main__":
    main()
