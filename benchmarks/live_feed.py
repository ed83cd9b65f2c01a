"""The live path (HTTP, detector, SQLite, outbox) beside json + SciPy, on simulated full pages.

Steam's pacing is off. The server is another process, so its work is not counted.
"""

import asyncio
import tempfile
import time
from pathlib import Path

from rich.console import Console

from benchmarks.endless_feed import steam_process
from benchmarks.scan_pages import cpu_seconds, json_and_scipy, write
from modbot.bot.console_channel import ConsoleChannel
from modbot.bot.runner import run_services
from modbot.desk.core import open_desk
from modbot.home import Home
from modbot.platforms.dota.steam import SteamClient
from modbot.platforms.dota.steam_feed import SteamFeed
from modbot.platforms.registry import default_config
from modbot.platforms.service import Job, Service
from modbot.units import HOUR
from tests.servers.steam import KEY

SIZES = (200, 2000)
BASELINE_PAGES = 30
REAL_FEED = 15


async def follow(url, folder, pages):
    """Through the supervisor, with upkeep and a channel running beside the feed."""
    stop, started = asyncio.Event(), []
    async with open_desk(Home(folder), default_config().changed("dota", steam_seconds=0)) as desk:
        feed = SteamFeed(desk, SteamClient(desk.http, url, KEY))

        async def step():
            started.append((time.process_time(), time.perf_counter()))
            if len(started) > pages + 1:
                stop.set()
                return HOUR
            return await feed.step()

        service = Service([Job("steam", step, "dota")], [ConsoleChannel(Console(quiet=True))])
        await run_services(desk, [service], stop)
    # The first step only finds the head.
    return [end - start for start, end in zip(started[1], started[-1], strict=True)]


def main():
    with tempfile.TemporaryDirectory() as name, steam_process(10**9) as (url, specimen):
        folder = Path(name)
        write(folder / "pages", [specimen], BASELINE_PAGES)
        for pages in SIZES:
            seconds = min(cpu_seconds(json_and_scipy, folder / "pages") for _ in range(3))
            baseline = 100 * BASELINE_PAGES / seconds
            cpu, wall = asyncio.run(follow(url, folder / str(pages), pages))
            print(
                f"{pages:>5,} pages: {100 * pages / cpu:,.0f} matches a CPU second, "
                f"{100 * pages / cpu / baseline:.1f}x json + SciPy ({baseline:,.0f}); "
                f"{100 * pages / wall:,.0f} a second by the clock, "
                f"{100 * pages / wall / REAL_FEED:,.0f}x the real feed"
            )


if __name__ == "__main__":
    main()
