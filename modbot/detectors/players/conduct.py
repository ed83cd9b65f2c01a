"""`feeding` and `abandons`, and the lines that make a whole match worth fetching."""

import math
from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from modbot.detectors.heroes import hero_name
from modbot.detectors.matches.eligibility import ABANDONED
from modbot.detectors.players.differences import compared
from modbot.detectors.players.finding import SHOWN, Finding, about, period
from modbot.detectors.players.record import TURBO, History, Mask
from modbot.detectors.rules import Rule

FED_OFTEN = Rule("players", "fed_often", "Died very fast in more games than chance explains.")
_DEATHS_A_MINUTE, _TURBO_DEATHS_A_MINUTE, _FEWEST_DEATHS = 0.52, 0.66, 12
# Kills and assists for each death. At this many times the pace, they no longer matter.
_USEFUL, _BLATANT_PACE = 0.6, 1.4
_HONEST_FEEDING, _FEEDING_CHANCE = 0.005, 2e-5
LEFT_OFTEN = Rule("players", "left_often", "Abandoned more games than a poor connection explains.")
_HONEST_LEAVING, _LEAVING_CHANCE = 0.02, 1e-4

# Conduct of longer ago than this many games says little about the coming season.
RECENT_GAMES = 500
_WINDOWS = (10, 20, 50, 100, RECENT_GAMES)
# Fewer events than this are never a pattern.
_FEWEST = 3
# Lines in a bot match: idle, crushed or crushing.
_IDLE_MINUTES, _IDLE_GOLD = 12, 210
_CRUSHED_DEATHS_A_MINUTE, _CRUSHING_KILLS_A_MINUTE, _ROUT, _ROUT_MINUTES = 0.35, 0.5, 6, 24


def fed(history: History) -> Mask:
    """Dying very fast, and doing little else."""
    kills, deaths, assists = history.line.T
    limit = np.where(history.mode == TURBO, _TURBO_DEATHS_A_MINUTE, _DEATHS_A_MINUTE)
    pace = deaths / np.maximum(history.minutes, 1) / limit
    useless = (kills + assists <= _USEFUL * deaths) | (pace >= _BLATANT_PACE)
    return np.asarray((deaths >= _FEWEST_DEATHS) & (pace >= 1) & useless & history.matchmade)


def abandoned(history: History) -> Mask:
    return (history.leaver >= ABANDONED) & history.matchmade


def suspect(history: History) -> Mask:
    """Lines as a feeder has them, or a player in an idle, funnelled or one-sided bot match."""
    (kills, deaths, assists), minutes = history.line.T, history.minutes
    poor = (history.gold > 0) & (history.gold < _IDLE_GOLD)
    events = np.where(poor, deaths, kills + deaths + assists)
    idle = minutes >= _IDLE_MINUTES * np.maximum(events, 1)
    crushed = (deaths >= np.maximum(_CRUSHED_DEATHS_A_MINUTE * minutes, _ROUT)) & (
        kills + assists <= 1
    )
    crushing = (kills >= np.maximum(_CRUSHING_KILLS_A_MINUTE * minutes, _ROUT)) & (deaths <= 1)
    odd = idle | crushed | (crushing & (minutes <= _ROUT_MINUTES))
    return np.asarray(fed(history) | (odd & (history.leaver < ABANDONED) & history.matchmade))


def feeding(history: History, bots: Finding | None) -> Finding | None:
    """Inside a stretch that may be a bot's, the same matches can tell which of the two it is."""
    if not (FED_OFTEN and (games := _thickest(history, fed, _HONEST_FEEDING, _FEEDING_CHANCE))):
        return None
    bad, (since, until) = games[fed(games)], games.span
    worst = bad[np.argsort(-bad.line[:, 1] / bad.minutes)[:SHOWN]]
    hero = f" as {hero_name(int(worst.hero[0]))}" if worst.hero[0] else ""
    reason = (
        f"Died over once every two minutes in {len(bad)} of {len(games)} games "
        f"{period(since, until)}; at worst {worst.line[0, 1]:.0f} times in "
        f"{worst.minutes[0]:.0f} minutes{hero}. Honest players have such a game less than once "
        f"in {1 / _HONEST_FEEDING:.0f}."
    )
    shared = (
        bots.matches if bots and (bots.since or 0) <= since <= until <= (bots.until or 0) else ()
    )
    evidence = compared(history[history.start < since][-RECENT_GAMES:], bad)
    lead = about(bad, "feeding", reason, FED_OFTEN.name, strong=False, evidence=evidence)
    return replace(lead, matches=shared or worst.match_ids())


def abandons(history: History) -> Finding | None:
    games = _thickest(history, abandoned, _HONEST_LEAVING, _LEAVING_CHANCE)
    if not (LEFT_OFTEN and games):
        return None
    left = games[abandoned(games)]
    reason = (
        f"Abandoned {len(left)} of {len(games)} games {period(*games.span)}. Even a player "
        f"with a poor connection leaves about {_HONEST_LEAVING:.0%}."
    )
    strong = at_least(len(left), len(games), _HONEST_LEAVING) < _LEAVING_CHANCE**2
    return about(left, "abandons", reason, LEFT_OFTEN.name, strong=strong)


def _thickest(
    history: History, marks: Callable[[History], Mask], rate: float, chance: float
) -> History | None:
    """The recent games with the most marked ones, if honest play at `rate` gives as many less
    often than `chance`. Of equal windows, the latest, cut to its marked games."""
    recent = history[np.flatnonzero(history.matchmade)[-RECENT_GAMES:]]
    events, found = marks(recent), None
    total = np.concatenate(([0], np.cumsum(events)))
    for length in sorted({min(length, len(events)) for length in _WINDOWS}):
        counts = total[length:] - total[: len(total) - length]
        first, most = len(counts) - 1 - int(counts[::-1].argmax()), int(counts.max())
        if most >= max(_FEWEST, rate * length) and (tail := at_least(most, length, rate)) < chance:
            within = first + np.flatnonzero(events[first : first + length])
            chance, found = tail, recent[within[0] : within[-1] + 1]
    return found


def at_least(events: int, tries: int, rate: float) -> float:
    """The binomial upper tail. Importing SciPy for it would cost more than the whole vetting."""
    counts = range(events, tries + 1)
    return sum(math.comb(tries, k) * rate**k * (1 - rate) ** (tries - k) for k in counts)
