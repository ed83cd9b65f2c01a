"""What is measured of a match. A baseline is the mean and spread of each of these.

They are logarithms of rates and square roots of counts, which are close to normal in honest
games and mostly just shift when a patch changes the economy.
"""

from dataclasses import dataclass

import numpy as np

from modbot.detectors.matches.eligibility import ABANDONED
from modbot.detectors.matches.table import (
    ASSISTS,
    DAMAGE,
    DEATHS,
    GOLD,
    KILLS,
    LAST_HITS,
    LEAVER,
    LOSERS,
    WINNERS,
    XP,
    Floats,
    Mask,
    Table,
)

# The first six describe the game. The rest grow with one kind of abuse.
LENGTH, WINNERS_GOLD, LOSERS_GOLD, WINNERS_XP, LOSERS_XP, FIGHTING = range(6)
FEEDING, FUNNELLING, HELPLESSNESS, PASSIVITY, IDLENESS, CALM, FALLOW, ENDURANCE = range(6, 14)
DESCRIPTIVE = slice(FEEDING)

# For each: how many spreads from the mean reach the default cutoff, and the narrowest spread
# that may be learned, so that a run of similar games cannot make a hair trigger.
# Feeding shades into bad play and gets most of the false alarms; what accuses ten gets few.
_LIMITS = {
    LENGTH: (5.5, 0.24),
    WINNERS_GOLD: (5.5, 0.1),
    LOSERS_GOLD: (5.5, 0.15),
    WINNERS_XP: (5.5, 0.18),
    LOSERS_XP: (5.5, 0.21),
    FIGHTING: (5.5, 0.14),
    FEEDING: (3.2, 0.34),
    FUNNELLING: (4.7, 0.22),
    HELPLESSNESS: (3.7, 0.38),
    PASSIVITY: (4.3, 0.58),
    IDLENESS: (5.0, 0.2),
    CALM: (4.5, 0.15),
    FALLOW: (5.0, 0.27),
    ENDURANCE: (4.2, 1.2),
}
BARS, NARROWEST_SPREADS = np.array([*_LIMITS.values()]).T

# Added before taking a logarithm, so that zero is far from usual but finite.
PADDING = 50.0
# Deaths a minute, and in all, under which nobody is a feeder.
FEEDING_RATE = 0.55
FEWEST_FED = 8


@dataclass(slots=True)
class Measured:
    # By measure and row. NaN where the source lacks a field that the measure needs.
    values: Floats
    # By team, player and row.
    feeding: Floats
    # Those who died often enough to be feeders, whatever the baseline says.
    suspects: Mask
    # Sums over each team, by field, team and row.
    totals: Floats
    most_deaths: Floats


def measure(table: Table) -> Measured:
    stats, minutes = table.stats, table.minutes
    totals = stats.sum(axis=2)
    deaths, team_deaths = stats[DEATHS], totals[DEATHS]
    all_deaths = team_deaths.sum(axis=0)
    most_deaths = deaths.max(axis=1)
    root_minutes = np.sqrt(minutes)
    gold, xp = np.log(totals[GOLD : XP + 1] / 5 + PADDING)
    last_hits = np.log(totals[LAST_HITS] / minutes + 2)
    damage = np.log(totals[DAMAGE] / minutes + 200)

    feeding, suspects = _feeding(table)

    # In an honest rout somebody still farms, and some winner does not. So this compares the
    # best of the losers with the worst of the winners.
    best_gold, best_xp = np.log(stats[GOLD : XP + 1, LOSERS].max(axis=1) + PADDING)
    worst_gold = np.log(stats[GOLD, WINNERS].min(axis=0) + PADDING)
    kills = np.sqrt(totals[KILLS] / minutes)
    helplessness = (
        0.4 * (kills[WINNERS] - kills[LOSERS])
        + np.sqrt(deaths[LOSERS].min(axis=0) / minutes)
        + (0.7 * worst_gold - best_gold)
        + (0.5 * xp[WINNERS] - 0.7 * best_xp - 0.1 * xp[LOSERS])
    )
    outworked = last_hits[WINNERS] - last_hits[LOSERS] + 0.5 * (damage[WINNERS] - damage[LOSERS])

    fighting = np.sqrt((all_deaths + 2) / minutes)
    values = np.empty((len(BARS), len(minutes)))
    values[LENGTH] = np.log(minutes)
    values[WINNERS_GOLD : LOSERS_GOLD + 1] = gold
    values[WINNERS_XP : LOSERS_XP + 1] = xp
    values[FIGHTING] = fighting
    values[FEEDING] = feeding.max(axis=(0, 1))
    values[FUNNELLING] = (np.sqrt(most_deaths) - np.sqrt((team_deaths - most_deaths) / 4)).min(0)
    values[HELPLESSNESS] = helplessness
    values[PASSIVITY] = helplessness + outworked
    values[IDLENESS] = -(gold[WINNERS] + 0.5 * xp[WINNERS] + 0.6 * fighting)
    values[CALM] = -fighting
    values[FALLOW] = -last_hits[WINNERS]
    values[ENDURANCE] = root_minutes + 0.5 * np.sqrt(all_deaths)
    return Measured(values, feeding, suspects, totals, most_deaths)


def _feeding(table: Table) -> tuple[Floats, Mask]:
    """Each player's deaths beyond what the clock and a losing team explain.

    Getting nothing in return adds to it. Playing well takes nothing off, or a few kills
    would excuse any number of deaths.
    """
    stats, deaths = table.stats, table.stats[DEATHS]
    root_deaths, gold = np.sqrt(deaths + 0.375), np.log(stats[GOLD] + PADDING)
    in_vain = np.maximum(0, 1 - 2 * (stats[KILLS] + stats[ASSISTS] + 1) / (deaths + 1))
    poverty = np.maximum(0, _teammates(gold) - gold - 0.45)
    feeding = root_deaths - 0.25 * _teammates(root_deaths) - 0.3 * np.sqrt(table.minutes)
    feeding += 0.25 * in_vain + 0.3 * poverty

    # A leaver's deaths came in less time than the match lasted; those left behind die more.
    left = stats[LEAVER] >= ABANDONED
    feeding += 0.6 * (left.astype(float) - table.abandoned)
    slowest = FEEDING_RATE - 0.1 * in_vain - 0.15 * left
    return feeding, deaths >= np.maximum(FEWEST_FED, slowest * table.minutes)


def _teammates(values: Floats) -> Floats:
    mean: Floats = (values.sum(axis=1, keepdims=True) - values) / 4
    return mean
