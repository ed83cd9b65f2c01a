"""`modbot run` on the loopback Discord, with its rate limits: stolen accounts, raids and kills.

The traffic is simulated. Name trials to run only those.
"""

import json
import resource
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from discord.utils import time_snowflake

from benchmarks.data import DATA
from tests.platforms.discord.protection.process import (
    PHISHING,
    Process,
    killed_while_containing,
    wait,
)
from tests.servers.discord import text_of
from tests.servers.discord_chat import ROOMS, ChatServer
from tests.servers.discord_limits import RateLimits

FIRST = 10**17 + 1000
CONTAIN = 'scam = "contain"\nraid = "contain"'
# Each request takes this long.
LATENCY = 0.1
MEMORY_CAP, TIME_CAP = 2 << 30, 240


@contextmanager
def loopback(limited=True):
    with ChatServer() as server, tempfile.TemporaryDirectory() as home:
        if limited:
            server.limits, server.latency = RateLimits(), LATENCY
        yield server, Path(home)


def newcomer(server, number, age=86400, joined=60):
    member = time_snowflake(datetime.fromtimestamp(time.time() - age, UTC)) + number
    server.joined[member] = time.time() - joined
    return member


def stolen():
    print("A stolen account posts in 20 channels until it is timed out. Seconds from the sign:")
    texts = {"a disguised link": (PHISHING, 1), "a plain link": ("look https://clips.example/a", 2)}
    for name, (text, sign) in texts.items():
        for gap in (0, 0.1, 0.5):
            with loopback() as (server, home), Process(server, home, scams=CONTAIN):
                sent = []
                for room in ROOMS:
                    if not server.timed_out:
                        server.say((FIRST, room, text))
                        sent.append(time.perf_counter())
                        time.sleep(gap)
                wait(lambda: server.timed_out)
                held = time.perf_counter() - sent[sign]
                wait(lambda: not server.chat)
                cleared = time.perf_counter() - sent[sign]
                alerted = wait(lambda: server.posted_at)[0] - sent[sign]
                print(
                    f"  {name}, {gap} s apart: timed out {held:.1f}, alerted {alerted:.1f}, all "
                    f"{len(sent)} deleted {cleared:.1f}; {server.limits.refused} requests refused"
                )


def patterns():
    raids = defaultdict(list)
    for line in (DATA.parent / "inputs" / "chat-patterns.jsonl").read_text().splitlines():
        if (row := json.loads(line))["kind"].startswith("raid"):
            raids[row["kind"]].append(row)
    for name, rows in raids.items():
        with loopback() as (server, home), Process(server, home):
            last = datetime.fromisoformat(rows[0]["created_at"])
            for number, row in enumerate(rows):
                at = datetime.fromisoformat(row["created_at"])
                since = ("author_created_at", "author_joined_at")
                ages = [(at - datetime.fromisoformat(row[key])).total_seconds() for key in since]
                time.sleep((at - last).total_seconds())
                server.say((newcomer(server, number, *ages), ROOMS[number % 3], row["text"]))
                last = at
            wait(lambda rows=rows: any(f"of {len(rows)}" in each for each in server.texts()))
            print(f"{name}: {len(server.posted_at)} alert, with all {len(rows)} accounts")


def _cpu_and_peak(bot):
    folder = Path("/proc", str(bot.running.pid))
    ticks = sum(map(int, (folder / "stat").read_text().rpartition(")")[2].split()[11:13]))
    peak = next(line for line in (folder / "status").read_text().splitlines() if "VmHWM" in line)
    return ticks / 100, int(peak.split()[1]) >> 10


def _raid(size, limited, again=0, **keys):
    """Fifty accounts a second, among ten regulars who keep talking.

    Each posts `again` more times, two seconds apart, unless it is timed out by then.
    """
    with loopback(limited) as (server, home), Process(server, home, **keys) as bot:
        resource.prlimit(bot.running.pid, resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
        regulars, asked, waves = range(FIRST, FIRST + 10), [], []
        before = _cpu_and_peak(bot)[0]
        for step in range(steps := size // 10 + 10 * again):
            waves.append([newcomer(server, 10 * step + n) for n in range(10 * (10 * step < size))])
            raiders = [m for wave in waves[::-10][: again + 1] for m in wave]
            free = (member for member in raiders if member not in server.timed_out)
            server.say(*((member, ROOMS[member % 6], "get raided") for member in free))
            server.say((regulars[step % 10], ROOMS[step % 6], f"who are they? I count {step}"))
            asked += server.slash("status", {7: {}}) if step % 25 == 1 else []
            ended = time.perf_counter()
            time.sleep(0.2)
        wait(lambda: any(f"a ring of {size}" in each for each in server.texts()), TIME_CAP)
        if "scams" in keys:
            wait(lambda: len(server.chat) <= steps, TIME_CAP)
        if not limited:
            wait(lambda: len(server.timed_out) == size, TIME_CAP)
        (cpu, peak), took = _cpu_and_peak(bot), time.perf_counter() - ended
        named = "".join(map(text_of, server.messages.values()))
        caught = [each for each in regulars if each in server.timed_out or str(each) in named]
        kept = sum(int(said["author"]["id"]) in regulars for said in server.chat.values())
        slowest = max(server.acknowledged[each] - server.sent[each] for each in asked)
        print(
            f"  {size:5}: {len(server.posted_at)} alert, {len(server.timed_out)} timed out "
            f"{took:.1f} s after the last post, "
            f"{(cpu - before) / size * 1e3:.1f} ms of CPU each, peak {peak} MB; "
            f"{len(caught)} regulars caught, {steps - kept} of their messages deleted; "
            f"commands acknowledged in {slowest:.2f} s"
        )


def raids():
    trials = {
        "contain, until every message is deleted": (True, {"scams": CONTAIN}),
        "contain, where each posts five times": (True, {"again": 4, "scams": CONTAIN}),
        "auto_timeout with no rate limits, until all are timed out": (
            *(False, {"discord": "auto_timeout = true"}),
        ),
    }
    for name, (limited, keys) in trials.items():
        print(f"Raids under {name}:")
        for size in (20, 200, 2000):
            _raid(size, limited, **keys)


def kills():
    moments, wrong = [number / 10 for number in range(20)], []
    for moment in moments:
        with loopback() as (server, home):
            wrong += filter(None, [killed_while_containing(server, home, FIRST, moment)])
    print(f"Killed at {len(moments)} moments of a containment. Lost or repeated: {wrong or 'none'}")
    wrong = [found for number in range(8) if (found := _killed_in_a_raid(number * 3))]
    print(f"Killed at 8 moments of a raid of 200. Lost or repeated: {wrong or 'none'}")


def _killed_in_a_raid(moment):
    def raid(steps):
        for step in steps:
            raiders = [newcomer(server, 10 * step + n) for n in range(10)]
            server.say(*((member, ROOMS[member % 6], "get raided") for member in raiders))
            time.sleep(0.2)

    with loopback(limited=False) as (server, home):
        with (bot := Process(server, home, scams=CONTAIN)):
            raid(range(min(moment, 20)))
        raid(range(moment, 20))
        with bot, suppress(TimeoutError):
            wait(lambda: len(server.timed_out) == 200 and not server.chat, 30)
            wait(lambda: any("a ring of 200" in each for each in server.texts()), 10)
        edits = sum(r.method == "PATCH" and "/members/" in r.path for r in server.requests)
        found = {"alerts": len(server.texts()), "time-outs": edits, "left": len(server.chat)}
        return found != {"alerts": 1, "time-outs": 200, "left": 0} and found


if __name__ == "__main__":
    for trial in sys.argv[1:] or ("stolen", "patterns", "raids", "kills"):
        globals()[trial]()
