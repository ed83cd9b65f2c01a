"""The database over a simulated year of the whole feed and 10,000 new accounts a day.

It runs at 1:200, with the caps on the feed sample and the posts scaled alike, and sizes are
scaled back up. One label a week stands for about 30 a day.
"""

import asyncio
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import patch

from benchmarks.endless_feed import EndlessFeed
from benchmarks.whole_day import ACCOUNTS, MATCHES, SIZES, invent_accounts
from modbot.desk.cases import suspects
from modbot.desk.core import open_desk
from modbot.desk.intake.accounts import take_accounts
from modbot.desk.intake.matches import take_matches
from modbot.desk.moderation import labels
from modbot.desk.operations import upkeep
from modbot.desk.reports import delivery
from modbot.home import Home
from modbot.platforms.naming import parse_target
from modbot.platforms.registry import default_config
from modbot.simulation.accounts import AccountSimulator
from modbot.store import posts, retention
from modbot.units import DAY
from tests.desk_support import DANA, Clock

SCALE = 200
LABEL_EVERY = 7
SHOWN = (1, 31, 62, 120, 240, 365)


def size(tx):
    return tx.db.execute(
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    ).fetchone()[0]


async def play(folder):
    clock, feed, make = Clock(), EndlessFeed(scale=SCALE), AccountSimulator(5)
    matches, accounts, labelled = MATCHES // SCALE, ACCOUNTS // SCALE, set()
    async with open_desk(Home(folder), default_config(), clock=clock) as desk:
        empty = await desk.read(size)
        for day in range(1, SHOWN[-1] + 1):
            for first in range(day * matches, (day + 1) * matches, 100):
                await desk.write(take_matches, feed.matches(first, 100), unfiltered=True)
            now = datetime.fromtimestamp(clock.now, UTC)
            await desk.write(take_accounts, invent_accounts(make, day * accounts, accounts, now))
            if day % LABEL_EVERY == 0:
                for case in await desk.read(suspects.list_cases, suspects.Query(), 0, 1):
                    await desk.write(labels.label, DANA, [parse_target(case.subject)], "confirmed")
                    labelled.add(case.subject)
            await desk.write(deliver_everything)
            clock.now += DAY
            await upkeep.keep_up(desk)
            if day in SHOWN:
                print(f"day {day:>3}: {(await desk.read(size) - empty) * SCALE / 1e6:,.0f} MB")
                tables = await desk.read(lambda tx: tx.db.execute(SIZES).fetchall())
                print("  ", ", ".join(f"{name} {n * SCALE / 1e6:.0f}" for name, n in tables[:12]))
        kept = await desk.read(suspects.count_cases, suspects.Query(status="confirmed"))
        log = await desk.read(suspects.audit_log)
        print(f"{len(labelled)} cases labelled, {kept} kept, {len(log)} in the audit log")


def deliver_everything(tx):
    delivery.register(tx, ["nowhere"])
    while parcel := delivery.next_delivery(tx, "nowhere"):
        delivery.delivered(tx, "nowhere", parcel, None)


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.object(retention, "SAMPLE_SIZE", retention.SAMPLE_SIZE // SCALE),
        patch.object(retention, "MAX_PUSHES", retention.MAX_PUSHES // SCALE),
        patch.object(posts, "MAX_ROWS", posts.MAX_ROWS // SCALE),
        patch("modbot.desk.intake.matches._SAMPLED_IN_FULL", 0),
    ):
        asyncio.run(play(Path(folder)))


if __name__ == "__main__":
    main()
