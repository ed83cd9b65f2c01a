"""Each slash command and button, with 1,000 simulated cases and with ten times as many.

The real client runs against a simulated Discord. Each figure is the median CPU time from the
interaction to its answer, the simulation's own share included.
"""

import asyncio
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

import simcord

from benchmarks.tui_store import RING, build
from modbot.desk.core import open_desk
from modbot.platforms.registry import default_config
from tests.cli_support import NOWHERE
from tests.platforms.discord.support import Guild, configure, said, simulated_client
from tests.servers.discord import SERVER

SIZES = ((1_000, 50), (10_000, 500))
ROUNDS = 7
FEEDER = "dota:1"


async def tour(guild, timed, round_):
    async def run(name, **options):
        return await timed(f"/{name} {' '.join(options)}", guild.run(name, **options))

    async def click(result, label):
        await timed(f"button {label}", guild.dana.click(result.response, label=label))

    await click(await run("suspects"), "Next")
    await run("suspects", search="dota:1")
    await run("check", target=FEEDER)
    shown = await run("case", subject=RING)
    for label in ("Details", "Snooze", "Wake", "Confirm", "Undo", "Not abuse", "Undo"):
        await click(shown, label)
    await run("label", subjects=FEEDER, verdict="confirmed")
    await run("undo")
    await run("note", subject=FEEDER, text="A note")
    await run("watch", accounts=FEEDER)
    await run("watchlist")
    await run("unwatch", account=FEEDER)
    for name in ("status", "log", "pause", "resume"):
        await run(name)
    await run("tune", precision=20)
    await click(await run("tune", cutoff="1e-102"), "Save")
    await run("tune", undo=True)
    await click(await run("forget", account=f"dota:{900 + round_}"), "Forget")


async def measure(folder, cases, ring_matches):
    times = defaultdict(list)

    async def timed(name, interaction):
        began = time.process_time()
        result = await interaction
        times[name].append(time.process_time() - began)
        if "failed unexpectedly" in said(result):
            raise SystemExit(f"{name} failed.")
        return result

    home = await build(folder / str(cases), cases, ring_matches)
    async with open_desk(home, default_config(NOWHERE).changed("x", token="unused")) as desk:
        desk.offline = True
        configure(desk, server=SERVER, checks_per_minute=1000)
        async with simcord.run(simulated_client(desk)) as env:
            guild = await Guild.create(env, desk)
            for round_ in range(ROUNDS):
                await tour(guild, timed, round_)
    return {name: 1000 * median(seconds) for name, seconds in times.items()}


def main():
    with tempfile.TemporaryDirectory() as folder:
        usual, large = (asyncio.run(measure(Path(folder), *size)) for size in SIZES)
    print(f"{'CPU ms':26}{SIZES[0][0]:>8,}{SIZES[1][0]:>8,}")
    for name in usual:
        print(f"{name:26}{usual[name]:8.0f}{large[name]:8.0f}{large[name] / usual[name]:6.1f}x")


if __name__ == "__main__":
    main()
