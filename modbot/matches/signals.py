"""From measures to scores: one for each kind of match, of which the lowest counts."""

import numpy as np

from modbot.matches import measures as m
from modbot.matches.result import DEFAULT_CUTOFF, Kind
from modbot.matches.table import DEATHS, KILLS, LEAVER, LOSERS, WINNERS, Floats, Table

# In order of precedence: a funnel also has feeders, and any abuse is also unusual.
KINDS: tuple[Kind, ...] = ("funnel", "stomp", "idle", "feeder", "marathon", "unusual")
FUNNEL, STOMP, IDLE, FEEDER, MARATHON, UNUSUAL = range(len(KINDS))
ABUSE = slice(MARATHON)

# Puts the median ordinary match near -70, where classic has it.
POINTS_PER_SPREAD = 11.0
SLOWEST_FEEDING = 0.45  # deaths a minute

# How many spreads from the mean each measure must be to reach the default cutoff. Feeding
# shades into bad play, so it gets most of the false alarms; what accuses ten people gets few.
BARS = np.full((len(m.NAMES), 1), 5.5)
BARS[m.FEEDING] = 3.1
BARS[m.FUNNELLING] = 4.5
BARS[m.HELPLESSNESS] = 3.9
BARS[m.PASSIVITY] = 4.5
BARS[m.IDLENESS] = 4.5
BARS[m.CALM] = 4.5
BARS[m.FALLOW] = 5.0
BARS[m.ENDURANCE] = 4.2


def measure_scores(values: Floats, mean: Floats, spread: Floats, leniency: Floats) -> Floats:
    distance = (values - mean) / spread
    distance[m.DESCRIPTIVE] = np.abs(distance[m.DESCRIPTIVE])
    return DEFAULT_CUTOFF - POINTS_PER_SPREAD * (distance - BARS - leniency)


def kind_scores(table: Table, measured: m.Measured, scores: Floats) -> Floats:
    """Scores by kind and row; 0 where the scoreboard does not have that kind's shape.

    The shapes are ratios and plain rates, so no baseline, however wrong, makes an even
    game a stomp or a hard-fought one idle.
    """
    kills, deaths = measured.totals[KILLS], measured.totals[DEATHS]
    victims, minutes = measured.most_deaths, table.minutes
    # A failing server or a shared connection leaves a scoreboard like that of bots.
    connected = (table.stats[LEAVER] > 0).sum(axis=(0, 1)) < 4
    played_out = ~table.abandoned & (connected | (minutes > 20))

    funnel = ((victims >= 0.5 * deaths) & (victims >= np.maximum(8, 0.2 * minutes))).all(axis=0)
    one_sided = (kills[WINNERS] >= 5) & (4 * kills[LOSERS] <= kills[WINNERS])
    # When one or two players gave the game away, their teammates are victims.
    shared = 4 * table.stats[DEATHS, LOSERS].min(axis=0) + 2 >= victims[LOSERS]
    quiet = (deaths.sum(axis=0) <= 0.8 * minutes) & (minutes >= 5)
    feeder = victims.max(axis=0) >= np.maximum(8, SLOWEST_FEEDING * minutes)

    by_kind = np.empty((len(KINDS), len(minutes)))
    by_kind[FUNNEL] = scores[m.FUNNELLING] * funnel
    by_kind[STOMP] = np.fmin(scores[m.HELPLESSNESS], scores[m.PASSIVITY])
    by_kind[STOMP] *= one_sided & shared & played_out
    by_kind[IDLE] = np.fmin.reduce(scores[m.IDLENESS : m.FALLOW + 1]) * (quiet & played_out)
    by_kind[FEEDER] = scores[m.FEEDING] * feeder
    by_kind[MARATHON] = scores[m.ENDURANCE]
    by_kind[UNUSUAL] = scores[m.DESCRIPTIVE].min(axis=0)
    return by_kind
