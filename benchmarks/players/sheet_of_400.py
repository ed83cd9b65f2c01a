"""Vetting 400 simulated players against a loopback OpenDota, then a day of watching them.

The clock is simulated: waits cost nothing, and the real time spent working is added to it.
"""

import asyncio
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from modbot.desk.core import Actor, open_desk
from modbot.desk.league import members, results, vetting
from modbot.files.sign_ups.sheet import SignUp
from modbot.home import Home
from modbot.platforms.dota.league import pacing
from modbot.platforms.dota.league.watched_players import WatchedPlayers
from modbot.platforms.registry import default_config
from modbot.simulation.histories import HistorySimulator
from modbot.simulation.matches import MatchSimulator
from modbot.store import league
from modbot.units import DAY, MINUTE
from tests.cli_support import NOWHERE
from tests.servers.opendota import OpenDotaServer

PLAYERS = 400


class Clock:
    def __init__(self):
        self.skipped = 0.0

    def __call__(self):
        return time.time() + self.skipped

    async def sleep(self, seconds):
        # Calls under way arrive before the clock moves on.
        await asyncio.sleep(min(seconds, 0.3))
        self.skipped += max(seconds - 0.3, 0)


def fill(server, now):
    """One player in forty feeds, and one in forty was levelled by a bot."""
    sim, matches = HistorySimulator(), MatchSimulator()
    for account in range(1, PLAYERS + 1):
        owner = sim.person()
        turns = [(owner, 150 + account % 7 * 100)]
        turns += [(replace(owner, feed_rate=0.4), 20)] * (account % 40 == 0)
        games = sim.history(*[(None, 80)] * (account % 40 == 20), *turns, until=now)
        server.add_player(account, games, 43)
        if account % 40 == 20:
            server.add(matches.abuse("stomp", game.match_id) for game in games[:80])


async def main():
    clock = Clock()
    pacing.sleep = clock.sleep
    with tempfile.TemporaryDirectory() as folder, OpenDotaServer(clock=clock) as server:
        fill(server, clock())
        config = default_config(NOWHERE | {"opendota": server.url})
        async with open_desk(Home(Path(folder)), config, clock=clock) as desk:
            started = clock()
            sheet = [SignUp(n, f"player {n}", [f"dota:{n}"]) for n in range(1, PLAYERS + 1)]
            rows, *_ = await vetting.vet(desk, sheet)
            print(results.tally(rows))
            print(
                f"{(clock() - started) / MINUTE:.1f} minutes, "
                f"{len(server.requests) / PLAYERS:.2f} calls a player, {server.refused} refused"
            )
            await desk.write(members.start_season, Actor("bench", "cli"), "Season", rows)
            clock.skipped += DAY
            server.requests.clear()
            started, poller = clock(), WatchedPlayers(desk)
            while clock() < started + 0.9 * DAY:
                wait = await poller.step()
                clock.skipped += wait if poller.called else 5 * MINUTE
            times = await desk.read(lambda tx: league.record_times(tx.db))
            refreshed = sum(at >= started for at in times.values())
            print(f"The next day: {refreshed} refreshed, in {len(server.requests):,} calls")


if __name__ == "__main__":
    asyncio.run(main())
