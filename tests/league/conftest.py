import asyncio
from dataclasses import replace

import pytest

from modbot.desk.league import vetting
from modbot.files.sign_ups.sheet import Origin, SignUp
from modbot.simulation.histories import HistorySimulator
from tests.desk_support import DANA


class League:
    """Players on a loopback OpenDota, and the desk that vets them."""

    def __init__(self, desk, server):
        self.desk, self.server, self.sim = desk, server, HistorySimulator(2)

    def rules(self, **values):
        self.desk.config = self.desk.config.changed("league", **values)

    def add(self, account, *turns, tier=43, **profile):
        games = self.sim.history(*turns or [(self.sim.person(), 30)], until=self.desk.clock())
        self.server.add_player(account, games, tier, **profile)
        return games

    def person(self, **habits):
        return replace(self.sim.person(), **habits)

    def row(self, *accounts, number=2, name="", **said):
        return SignUp(number, name, list(map(str, accounts)), handle=name.lower(), **said)

    async def enter(self, *rows, season="S1", sheet="sheet"):
        """Vets the rows as a season's sheet, numbering them."""
        rows = [row._replace(row=at) for at, row in enumerate(rows, 2)]
        return await self.vet(*rows, origin=Origin(sheet), orders=vetting.Orders(DANA, season))

    async def vet(self, *rows, **options):
        """Each row is an account, or a list of them with the main one first."""
        sign_ups = [
            row
            if isinstance(row, SignUp)
            else SignUp(at, f"p{at}", list(map(str, row if isinstance(row, list) else [row])))
            for at, row in enumerate(rows, 2)
        ]
        self.last = await vetting.vet(self.desk, sign_ups, **options)
        return [(row.result, *(each.kind for each in row.findings)) for row in self.last.rows]


@pytest.fixture
def league(desk, opendota, clock, monkeypatch):
    async def sleep(seconds):
        # Calls under way arrive before the clock moves on.
        await asyncio.sleep(0.05)
        clock.now += seconds

    monkeypatch.setattr("modbot.platforms.dota.league.pacing.sleep", sleep)
    return League(desk, opendota)
