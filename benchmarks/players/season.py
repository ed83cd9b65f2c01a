"""A simulated season against a loopback OpenDota: 300 players, ten nights of 60 ticket games.

The bot is down for the fifth night and the day after it. The clock is simulated.
"""

import asyncio
import json
import random
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from benchmarks.players.accuracy import share
from modbot.desk.core import Actor, open_desk
from modbot.desk.league import bars, eligibility, vetting
from modbot.errors import AllowanceError
from modbot.files.sign_ups.sheet import Origin, SignUp
from modbot.home import Home
from modbot.platforms import registry
from modbot.platforms.dota.league import pacing
from modbot.platforms.dota.service import dota_service
from modbot.simulation.histories import HistorySimulator
from modbot.targets import Target
from modbot.units import DAY, HOUR, MINUTE, utc_day
from tests.cli_support import NOWHERE
from tests.desk_support import Clock
from tests.league.ticket_support import publish, ticket_game
from tests.servers.opendota import OpenDotaServer

PLAYERS, NIGHTS, DOWN, TICKETS = 300, 10, 4, (15000, 15001)
ADMIN = Actor("admin", "cli")


class Season:
    def __init__(self, desk, server, clock):
        self.desk, self.server, self.clock = desk, server, clock
        self.sim, self.chance = HistorySimulator(9), random.Random(9)
        self.people, self.barred = {}, set()
        self.ineligible, self.ringers, self.appearances = set(), set(), 0

    async def sign_up(self):
        """Most live in the league's region, and play near its hour."""
        rows = []
        for account in range(1, PLAYERS + 1):
            person = self.sim.person()
            if self.chance.random() < 0.8:
                person = replace(person, cluster=133, first_hour=self.chance.gauss(18, 2))
            self.people[account] = person
            self.server.add_player(account, self.sim.history((person, 150), until=self.clock()), 43)
            rows.append(
                SignUp(
                    account + 1, f"p{account}", [str(account)], team=f"Team {(account - 1) // 5}"
                )
            )
        await vetting.vet(
            self.desk, rows, origin=Origin("sheet"), orders=vetting.Orders(ADMIN, "S1")
        )

    async def seat(self, match_id, account, team, idle):
        """Mostly the account's owner. `idle` is a player of another team."""
        luck, person = self.chance.random(), self.people[account]
        outsider = Target("dota", str(10_000 + self.appearances))
        self.appearances += 1
        if luck < 0.015:
            account, person = int(outsider.name), self.sim.person()
            if luck < 0.005:
                self.ineligible.add((match_id, account))
            else:
                await self.desk.write(
                    eligibility.approve_stand_in,
                    ADMIN,
                    outsider,
                    f"Team {team}",
                    utc_day(self.clock()),
                )
        elif luck < 0.02:
            account, person = idle, self.people[idle]
            self.ineligible.add((match_id, account))
        elif account in self.barred:
            self.ineligible.add((match_id, account))
        elif luck < 0.025:
            person = self.sim.expert()
            self.ringers.add((match_id, account))
        return account, person

    async def night(self, number, at):
        """One player is barred, and another has passed the cap, before each night."""
        barred, climbed = self.chance.sample(range(1, PLAYERS + 1), 2)
        await self.desk.write(bars.bar, ADMIN, Target("dota", str(barred)), "Cheated")
        self.barred |= {barred, climbed}
        self.server.players[climbed][0]["rank_tier"] = 80
        await vetting.vet(self.desk, [SignUp(0, "", [str(climbed)])], fresh=True)
        teams, games = self.chance.sample(range(PLAYERS // 5), PLAYERS // 5), []
        for at_table in range(60):
            pair, match_id = teams[at_table // 2 * 2 :][:2], 8_000_000_000 + 100 * number + at_table
            others = [each for each in self.people if (each - 1) // 5 not in pair]
            idle = iter(self.chance.sample(others, 10))
            seats = [
                await self.seat(match_id, 5 * team + n, team, next(idle))
                for team in pair
                for n in range(1, 6)
            ]
            game = ticket_game(
                self.sim, match_id, seats, at + at_table % 2 * HOUR, TICKETS[at_table // 30]
            )
            for player in game["players"]:
                if (match_id, player["account_id"]) in self.ringers:
                    player |= {"kills": player["kills"] + 10, "deaths": player["deaths"] // 2}
            games.append(game)
        return games

    async def run(self, until):
        """Every Dota job, as a bot that has just started."""
        jobs = dota_service(self.desk).jobs
        due = [self.clock()] * len(jobs)
        while (soonest := min(due)) < until:
            self.clock.now, at = max(self.clock(), soonest), due.index(soonest)
            before = len(self.server.requests)
            try:
                wait = await jobs[at].step()
            except AllowanceError as error:
                wait = error.retry_after
            # An idle job is asked less often than it would be, to save time.
            due[at] = self.clock() + max(wait, 2 * MINUTE * (len(self.server.requests) == before))
        self.clock.now = until


def reported(tx):
    rows = tx.db.execute(
        "SELECT ref, key, kind FROM evidence JOIN subjects ON subjects.id = subject_id"
        " WHERE kind IN ('ineligible', 'ringer')"
    )
    alerts = tx.db.execute(
        "SELECT prefix, key, outbox.kind FROM outbox JOIN cases ON cases.id = case_id"
        " JOIN subjects ON subjects.id = cases.subject_id WHERE outbox.kind IN ('alert', 'reply')"
    )
    return [(int(ref.split(":")[1]), int(key), kind) for ref, key, kind in rows], alerts.fetchall()


async def main():
    clock = Clock(1_800_000_000 // DAY * DAY + HOUR)

    async def sleep(seconds):
        await asyncio.sleep(0.2)
        clock.now += seconds

    pacing.sleep = sleep
    server = OpenDotaServer(clock=clock, daily_limit=10**6)
    with tempfile.TemporaryDirectory() as folder, server:
        config = registry.default_config(NOWHERE | {"opendota": server.url})
        config = config.changed("league", id=list(TICKETS), medal_cap="Divine 2")
        async with open_desk(Home(Path(folder)), config, clock=clock) as desk:
            season, calls = Season(desk, server, clock), []
            await season.sign_up()
            print(f"Vetting: {len(server.requests) / PLAYERS:.2f} calls a player")
            for number in range(NIGHTS):
                midnight, before = clock() // DAY * DAY, len(server.requests) * bool(number)
                await season.run(midnight + 18 * HOUR * (number != DOWN + 1))
                clock.now = midnight + 18 * HOUR
                games = await season.night(number, midnight + 19 * HOUR)
                clock.now = midnight + 21 * HOUR
                publish(server, games)
                await season.run(midnight + DAY * (number != DOWN))
                clock.now = midnight + DAY
                calls.append(len(server.requests) - before)
            found, alerts = await desk.read(reported)
    named = Counter((match, account) for match, account, kind in found if kind == "ineligible")
    ringers = {(match, account) for match, account, kind in found if kind == "ringer"}
    eligible = season.appearances - len(season.ineligible) - len(season.ringers)
    games = Counter(int(key) for prefix, key, _ in alerts if prefix == "match")
    print("Ineligible, reported once:", share([named[each] == 1 for each in season.ineligible]))
    for name, wrong in (
        ("ineligible", named.keys() - season.ineligible),
        ("a ringer", ringers - season.ringers),
    ):
        print(f"Eligible, called {name}:", share([at < len(wrong) for at in range(eligible)], 2))
    print("Ringers found:", share([each in ringers for each in season.ringers]))
    print(
        "Such games with one alert:", share([games[each] == 1 for each in {m for m, _, _ in found}])
    )
    print(
        "Other alerts:",
        json.dumps(
            Counter(
                f"{p} {kind}"
                for p, key, kind in alerts
                if p != "match" or int(key) not in {m for m, _, _ in found}
            )
        ),
    )
    print(f"Calls a day: {calls}; {server.refused} refused")


if __name__ == "__main__":
    asyncio.run(main())
