"""Rings of 100 to 10,000 simulated players: the cost of finding one, and a verdict beside it."""

import asyncio
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import msgspec

from modbot.desk.core import Actor, open_desk
from modbot.desk.moderation import labels
from modbot.home import Home
from modbot.platforms.registry import default_config
from modbot.simulation.matches import MatchSimulator
from modbot.targets import Target

SIZES = (100, 1_000, 10_000)
MODBOT = [sys.executable, "-m", "modbot"]


def write_ring(path, size):
    """Tens that farm together twice, and twice with half of the next ten."""
    simulator, ids = MatchSimulator(size), iter(range(1, 10**9))
    matches = [
        simulator.abuse("funnel", next(ids), [1 + (first + seat) % size for seat in range(10)])
        for first in range(0, size, 5)
        for _ in range(2)
    ]
    path.write_bytes(msgspec.json.Encoder().encode_lines(matches))


async def longest_wait(home, scan):
    """A verdict every tenth of a second, from this process, for as long as the scan runs."""
    waits = [0.0]
    async with open_desk(home, default_config()) as desk:
        while scan.poll() is None:
            began = time.perf_counter()
            await desk.write(
                labels.label, Actor("dana", "cli"), [Target("x", "bystander")], "helpful"
            )
            waits.append(time.perf_counter() - began)
            await asyncio.sleep(0.1)
    return max(waits)


def child_seconds():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def main():
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            home, matches = Home(Path(folder) / "home"), Path(folder) / "ring.jsonl"
            write_ring(matches, size)
            quiet = {
                "env": os.environ | {"MODBOT_HOME": str(home.path)},
                "stderr": subprocess.DEVNULL,
            }
            before = child_seconds()
            scan = subprocess.Popen(
                [*MODBOT, "scan", "--save", matches], stdout=subprocess.DEVNULL, **quiet
            )
            wait = asyncio.run(longest_wait(home, scan))
            seconds = child_seconds() - before
            rows = subprocess.check_output([*MODBOT, "suspects", "--json"], **quiet).splitlines()
            found = [len(json.loads(row)["accounts"]) for row in rows]
            print(
                f"{size:>6,} members: cases of {found[:5]}; {seconds:.2f} CPU s, "
                f"{seconds / size * 1000:.2f} ms each; a verdict waited {wait:.2f} s at most"
            )


if __name__ == "__main__":
    main()
