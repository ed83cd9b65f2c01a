"""Seeded, simulated player histories for the demo, tests and benchmarks."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from modbot.detectors.heroes import HEROES
from modbot.detectors.players.record import RANKED, Game, Seat
from modbot.units import DAY, HOUR, MINUTE

_BOOTS, _BLINK, _WAND = 63, 1, 36
_OTHER_ITEMS = range(100, 180)
_CLUSTERS = (111, 122, 133, 153, 184, 251)


@dataclass(frozen=True)
class Person:
    """Whoever is at the keyboard."""

    heroes: tuple[int, ...]
    first_hour: float
    # Kills, deaths and assists a minute.
    rates: tuple[float, float, float]
    item_slots: tuple[int, ...]
    cluster: int
    friends: tuple[int, ...]
    tier: int = 43
    win_rate: float = 0.5
    abandon_rate: float = 0.003
    feed_rate: float = 0.0


class HistorySimulator:
    def __init__(self, seed: int = 0) -> None:
        self._random = random.Random(seed)
        self._match_id = 7_000_000_000 + seed % 1000 * 1_000_000

    def person(self) -> Person:
        chance = self._random
        kills, deaths, assists = (each * chance.uniform(0.75, 1.3) for each in (0.18, 0.17, 0.33))
        return Person(
            tuple(chance.sample(sorted(HEROES), 40)),
            chance.uniform(0, 24),
            (kills, deaths, assists),
            tuple(chance.sample(range(6), 3)),
            chance.choice(_CLUSTERS),
            tuple(chance.randrange(10**8, 10**9) for _ in range(3)),
        )

    def expert(self) -> Person:
        return replace(self.person(), rates=(0.42, 0.09, 0.32), win_rate=0.88)

    def history(self, *turns: tuple[Person | None, int], until: float) -> list[Game]:
        """Each person in turn plays so many games; None is a levelling bot. Oldest first, with
        the last game in the day or so before `until`."""
        games: list[Game] = []
        day = 0.0
        for person, count in turns:
            played = self._evenings(person, count, day) if person else self._levelling(count, day)
            games += played
            day = ((played[-1].start_time or 0) // DAY + 1) * DAY
        shift = int((until - HOUR - (games[-1].start_time or 0)) // DAY * DAY)
        for game in games:
            game.start_time = (game.start_time or 0) + shift
        return games

    def _evenings(self, person: Person, count: int, day: float) -> list[Game]:
        chance, games = self._random, list[Game]()
        while len(games) < count:
            day += DAY * chance.choice((1, 1, 1, 2, 3) if count < 3000 else (1,))
            moment = day + HOUR * (person.first_hour + chance.gauss(0, 1.5))
            friends = person.friends[: chance.choice((0, 0, 1, 2, 3))]
            for _ in range(min(chance.randint(1, 5), count - len(games))):
                games.append(self._game(person, moment, friends))
                moment += (games[-1].duration or 0) + MINUTE * chance.uniform(4, 15)
        return games

    def _game(self, person: Person, moment: float, friends: Sequence[int]) -> Game:
        chance = self._random
        minutes, won = max(16.0, chance.gauss(38, 8)), chance.random() < person.win_rate
        edge = 1.25 if won else 0.75
        kills, deaths, assists = (
            round(max(0, chance.gauss(math.sqrt(rate * minutes * luck), 0.5)) ** 2)
            for rate, luck in zip(person.rates, (edge, 2 - edge, edge), strict=True)
        )
        if chance.random() < person.feed_rate:
            kills, deaths, assists, won = 0, round(minutes * chance.uniform(0.7, 1.1)), 1, False
        items = chance.sample(_OTHER_ITEMS, 6)
        for item, slot in zip((_BOOTS, _BLINK, _WAND), person.item_slots, strict=True):
            if chance.random() < 0.8:
                items[slot] = item
        game = self._blank(moment, minutes, won, friends, ())
        game.hero_id = person.heroes[min(int(chance.expovariate(1 / 9)), len(person.heroes) - 1)]
        game.kills, game.deaths, game.assists = kills, deaths, assists
        game.gold_per_min = round(280 + 900 * kills / minutes + 60 * won)
        game.leaver_status = 3 * (chance.random() < person.abandon_rate)
        game.average_rank, game.cluster = person.tier, person.cluster
        game.lobby_type = RANKED
        game.item_0, game.item_1, game.item_2, game.item_3, game.item_4, game.item_5 = items
        return game

    def _levelling(self, count: int, day: float) -> list[Game]:
        lobby = [self._random.randrange(10**9, 2 * 10**9) for _ in range(9)]
        games = []
        for at in range(count):
            game = self._blank(day + DAY + at * 22 * MINUTE, 18, at % 2 == 0, lobby[:4], lobby[4:])
            game.hero_id = self._random.choice((6, 35, 47))
            game.kills, game.deaths, game.assists = (0, 12, 0) if at % 2 else (12, 0, 9)
            games.append(game)
        return games

    def _blank(
        self, moment: float, minutes: float, won: bool, mates: Sequence[int], rivals: Sequence[int]
    ) -> Game:
        self._match_id += 1
        seats = {slot: Seat() for slot in (*range(5), *range(128, 133))}
        seats |= {slot: Seat(account) for slot, account in enumerate(mates, 1)}
        seats |= {slot: Seat(account) for slot, account in enumerate(rivals, 128)}
        return Game(
            self._match_id,
            start_time=int(moment),
            duration=round(minutes * 60),
            player_slot=0,
            radiant_win=won,
            game_mode=22,
            lobby_type=0,
            leaver_status=0,
            heroes=seats,
        )
