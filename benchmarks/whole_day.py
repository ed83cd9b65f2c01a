"""A simulated day of the whole feed and 10,000 accounts through the running bot, flat out.

Reports memory (Linux only), the longest hold of the event loop, and what the day stored.
"""

import asyncio
import os
import sys
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

from rich.console import Console

from benchmarks.endless_feed import steam_process
from modbot.bot.console_channel import ConsoleChannel
from modbot.bot.runner import configured_services, run_services
from modbot.config.loading import load_config
from modbot.desk.core import open_desk
from modbot.desk.intake.accounts import take_accounts
from modbot.desk.operations.status import status
from modbot.home import Home
from modbot.platforms.registry import layout
from modbot.platforms.service import Job, Service
from modbot.simulation.accounts import AccountSimulator
from tests.cli_support import write_config
from tests.servers.discord import DiscordServer
from tests.servers.steam import KEY

MATCHES, ACCOUNTS, BATCH = 1_300_000, 10_000, 10
TICK = 0.005


def megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def invent_accounts(make, first, count, now):
    return [
        (make.human if n % 10 else make.bot)("reddit" if n % 3 else "x", f"user{n}", now=now)
        for n in range(first, first + count)
    ]


async def play(home, matches):
    stop, holds, memory, make = asyncio.Event(), [0.0], {}, AccountSimulator(5)
    accounts = 0

    async def watch_the_loop():
        while True:
            before = time.perf_counter()
            await asyncio.sleep(TICK)
            holds[0] = max(holds[0], time.perf_counter() - before - TICK)

    async def keep_pace():
        nonlocal accounts
        today = await desk.read(lambda tx: tx.db.execute(_TAKEN).fetchone()[0])
        memory.setdefault(int(10 * today / matches), megabytes())
        if accounts < ACCOUNTS * today / MATCHES:
            await desk.write(
                take_accounts,
                await asyncio.to_thread(invent_accounts, make, accounts, BATCH, datetime.now(UTC)),
            )
            accounts += BATCH
            return 0
        if today >= matches:
            stop.set()
        return 0.1

    async with open_desk(home, load_config(home.config, layout())) as desk:
        extra = Service([Job("accounts", keep_pace)], [ConsoleChannel(Console(quiet=True))])
        services = [*configured_services(desk), extra]
        started, watcher = time.perf_counter(), asyncio.create_task(watch_the_loop())
        await run_services(desk, services, stop)
        seconds = time.perf_counter() - started
        watcher.cancel()
        found = await desk.read(status)
        tables = await desk.read(lambda tx: tx.db.execute(SIZES).fetchall())

    print(f"{matches:,} matches and {accounts:,} accounts in {seconds:.0f} s,", end=" ")
    print(f"{time.process_time():.0f} s of CPU")
    print(f"  {matches / seconds / 15:,.0f}x the real feed; {found.open_cases:,} cases")
    print("  MB at each tenth:", *(f"{size:.0f}" for size in memory.values()))
    print(f"  longest hold of the event loop: {1000 * holds[0]:.0f} ms")
    print(f"  database: {sum(size for _, size in tables) / 1e6:.0f} MB;", end=" ")
    print(", ".join(f"{name} {size / 1e6:.1f}" for name, size in tables[:8]))


_TAKEN = "SELECT total(amount) FROM usage WHERE meter IN ('matches scored', 'matches skipped')"
SIZES = (
    "SELECT tbl_name, sum(pgsize) FROM dbstat JOIN sqlite_master USING (name)"
    " GROUP BY 1 ORDER BY 2 DESC"
)


def main(matches=MATCHES):
    with (
        tempfile.TemporaryDirectory() as folder,
        steam_process(matches) as (url, _),
        DiscordServer() as discord,
    ):
        settings = f'[dota]\nsteam_key = "{KEY}"\nsteam_seconds = 0\n'
        write_config(Path(folder), f'{settings}[discord]\nwebhook = "{discord.webhook}"', steam=url)
        asyncio.run(play(Home(Path(folder)), matches))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
