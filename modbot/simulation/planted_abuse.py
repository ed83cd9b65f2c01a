"""Rewrites an honest match into synthetic abuse, for simulations and for measuring recall."""

import math
from copy import copy
from random import Random

from modbot.detectors.matches.record import Match, Player
from modbot.detectors.matches.result import Kind

DEFAULT_SEVERITY = 0.8


def plant(kind: Kind, honest: Match, chance: Random, severity: float = DEFAULT_SEVERITY) -> Match:
    """A changed copy, from barely abuse (severity 0) to gross (1). The first player feeds.

    Fields that the honest match lacks stay unknown.
    """
    match = copy(honest)
    match.players = [copy(player) for player in honest.players]
    getattr(_Planter(match, chance, severity), kind)()
    return match


def _scale(players: list[Player], factor: float, *fields: str) -> None:
    for player in players:
        for field in fields:
            if (value := getattr(player, field)) is not None:
                setattr(player, field, round(value * factor))


class _Planter:
    """Has a method for each kind."""

    def __init__(self, match: Match, chance: Random, severity: float) -> None:
        self.match, self.chance, self.severity = match, chance, severity
        self.minutes = (match.duration or 0) / 60
        radiant = [player for player in match.players if (player.slot or 0) < 128]
        dire = [player for player in match.players if (player.slot or 0) >= 128]
        self.winners, self.losers = (radiant, dire) if match.radiant_win else (dire, radiant)

    def feeder(self) -> None:
        """0.6 to 1.5 deaths a minute."""
        feeder = self.match.players[0]
        deaths = max(feeder.deaths or 0, math.ceil(self._between(0.6, 1.5) * self.minutes))
        won = any(player is feeder for player in self.winners)
        self._credit(self.losers if won else self.winners, deaths - (feeder.deaths or 0))
        feeder.deaths = deaths
        _scale([feeder], self._between(0.8, 0.1), "kills", "assists", "last_hits", "hero_damage")
        self._earn([feeder], self._between(0.9, 0.4))

    def funnel(self) -> None:
        """A victim a team at 0.4 to 1 death a minute, while the rest hardly die or farm."""
        self._last(max(self.minutes, 25))
        _scale(self.match.players, 0, "kills", "assists")
        _scale(self.match.players, self._between(0.25, 0), "deaths")
        _scale(self.match.players, self._between(0.8, 0.02), "last_hits")
        self._earn(self.match.players, self._between(0.9, 0.2))
        for team, enemies in ((self.winners, self.losers), (self.losers, self.winners)):
            rate = self._between(0.4, 1.0) * self.chance.uniform(1, 1.15)
            self.chance.choice(team).deaths = round(rate * self.minutes)
            self._credit(enemies, sum(player.deaths or 0 for player in team))

    def stomp(self) -> None:
        """Every loser dies 0.35 to 1 times a minute and earns 40% to 20% of the winners' gold."""
        self._last(self._between(22, 10) * self.chance.uniform(0.8, 1.2))
        _scale(self.match.players, 0, "kills", "assists")
        _scale(self.losers, self._between(0.5, 0.03), "last_hits", "hero_damage")
        gold = sum(player.gold_per_min or 0 for player in self.winners) / 5
        xp = sum(player.xp_per_min or 0 for player in self.winners) / 5
        for player in self.losers:
            luck = self.chance.uniform(0.8, 1.2)
            player.deaths = round(self._between(0.35, 1.0) * self.minutes / luck)
            player.gold_per_min = round(gold * self._between(0.4, 0.2) * luck)
            player.xp_per_min = round(xp * self._between(0.35, 0.08) * luck)
        for player in self.winners:
            player.deaths = int(self.chance.random() < self._between(0.6, 0))
        self._credit(self.winners, sum(player.deaths or 0 for player in self.losers))
        self._credit(self.losers, sum(player.deaths or 0 for player in self.winners))

    def idle(self) -> None:
        """A fifth to none of the fighting and farming."""
        effort = self._between(0.2, 0)
        _scale(self.match.players, effort, "kills", "deaths", "assists", "last_hits", "hero_damage")
        self._earn(self.match.players, effort + 0.03)

    def marathon(self) -> None:
        self._last(self._between(100, 140))
        # A long game evens out: nobody keeps up a short game's worst rate for two hours.
        for player in self.match.players:
            player.deaths = round(self.minutes * self.chance.uniform(0.14, 0.26))

    def unusual(self) -> None:
        _scale(self.match.players, self._between(4, 8), "gold_per_min")

    def _between(self, mild: float, gross: float) -> float:
        return mild + (gross - mild) * self.severity

    def _last(self, minutes: float) -> None:
        counts = ("kills", "deaths", "assists", "last_hits", "hero_damage")
        _scale(self.match.players, minutes / self.minutes, *counts)
        self.minutes, self.match.duration = minutes, round(minutes * 60)

    def _credit(self, team: list[Player], kills: int) -> None:
        for killer in self.chance.choices(team, k=kills):
            killer.kills = (killer.kills or 0) + 1
            helper = self.chance.choice(team)
            helper.assists = (helper.assists or 0) + (helper is not killer)

    def _earn(self, players: list[Player], share: float) -> None:
        _scale(players, share, "xp_per_min")
        for player in players:
            # Everyone gets about 100 gold a minute for nothing.
            player.gold_per_min = round(100 + ((player.gold_per_min or 100) - 100) * share)
