import asyncio
import time
from itertools import pairwise

import pytest

from modbot.desk.core import open_desk
from modbot.desk.moderation.checking import resolve
from modbot.platforms.dota import steam_pace
from modbot.platforms.dota.service import dota_service
from modbot.platforms.naming import parse_target
from modbot.store import settings
from tests.servers.steam import KEY, SteamServer

SECONDS = 5


@pytest.fixture
def steam(desk, scene):
    with SteamServer([scene.matches.ordinary(seq) for seq in range(1, 9)]) as server:
        config = desk.config.changed("endpoints", steam=server.url)
        desk.config = config.changed("dota", steam_key=KEY, steam_seconds=SECONDS)
        yield server


@pytest.fixture
def turns(monkeypatch):
    """When each call would have been made, on a clock that only the pace's waiting moves."""
    taken = []

    class Skipping:
        Lock = asyncio.Lock
        now = time.time()

        def time(self):
            return self.now

        async def sleep(self, seconds):
            self.now += max(0, seconds)
            taken.append(self.now)

    skipping = Skipping()
    for module in ("time", "asyncio"):
        monkeypatch.setattr(steam_pace, module, skipping)
    return taken


async def test_the_feed_doctor_and_checks_of_two_processes_take_turns(desk, steam, turns):
    steam.unreadable, steam.vanity = {3}, {"gaben": 7}
    service = dota_service(desk)
    async with open_desk(desk.home, desk.config) as other:
        for _ in range(15):
            await service.jobs[0].step()
            await resolve(other, parse_target("steamcommunity.com/id/gaben"))
        await service.probes[0].run()
    assert len(turns) == len(steam.requests) > 31
    assert min(later - earlier for earlier, later in pairwise(turns)) >= SECONDS


async def test_a_turn_booked_by_a_wrong_clock_is_not_waited_for(desk, steam, turns):
    await desk.write(lambda tx: settings.put(tx.db, "steam next call", time.time() + 1e6))
    start = steam_pace.time.time()
    await steam_pace.steam_client(desk).head()
    assert turns[0] - start < 2 * SECONDS
