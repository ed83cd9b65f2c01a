"""From measures to scores: one for each kind of match, of which the lowest counts."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from modbot.detectors.matches import measures as m
from modbot.detectors.matches.baseline import Baseline
from modbot.detectors.matches.oddities import strangeness
from modbot.detectors.matches.result import DEFAULT_CUTOFF, POINTS_PER_SPREAD, TYPICAL_SCORE, Kind
from modbot.detectors.matches.stomps import age_allowance, has_stomp_shape, one_sidedness
from modbot.detectors.matches.table import DEATHS, GOLD, LOSERS, Floats, Mask, Table

# In order of precedence: a funnel also has feeders, and any abuse is also unusual.
KINDS: tuple[Kind, ...] = ("funnel", "stomp", "idle", "feeder", "marathon", "unusual")
FUNNEL, STOMP, IDLE, FEEDER, MARATHON, UNUSUAL = range(len(KINDS))
ABUSE = slice(MARATHON)

# A minute, as the average of the poorer team. Turbo's is about 800.
IMPOSSIBLE_GOLD = 3000
_POINTS_FOR_AGE = 4.0


@dataclass(slots=True)
class Scored:
    table: Table
    measured: m.Measured
    baselines: Mapping[str, Baseline]
    rows_of: dict[str, Mask]
    by_measure: Floats
    by_kind: Floats
    strangeness: Floats
    scores: Floats
    # Under the default cutoff as one of the kinds that have culprits.
    abuse: Mask
    # Complete and played to the end, as the matches that a baseline describes.
    clean: Mask


def score(table: Table, baselines: Mapping[str, Baseline]) -> Scored:
    """`baselines` has each of the table's modes."""
    numbers = {mode: number for number, mode in enumerate(baselines)}
    mode_numbers = np.array([numbers[mode] for mode in table.modes], dtype=int)
    size = len(m.BARS)
    by_mode = np.array([[*each.mean, *each.spread, each.leniency] for each in baselines.values()])
    usual = by_mode.reshape(-1, 2 * size + 1).T.take(mode_numbers, axis=1)
    mean, spread, leniency = usual[:size], usual[size:-1], usual[-1]

    measured = m.measure(table)
    distance = (measured.values - mean) / spread
    distance[m.DESCRIPTIVE] = np.abs(distance[m.DESCRIPTIVE])
    by_measure = DEFAULT_CUTOFF - POINTS_PER_SPREAD * (distance - m.BARS[:, None] - leniency)
    by_kind = _kind_scores(table, measured, by_measure, mean, leniency).round(2)
    abuse_scores = by_kind[ABUSE].min(axis=0)
    abuse = abuse_scores < DEFAULT_CUTOFF
    strange = strangeness(table, measured)
    # Abuse is strange too, but its score is its weight as evidence, so that is left alone.
    np.minimum(by_kind[UNUSUAL], _oddity_scores(strange), out=by_kind[UNUSUAL], where=~abuse)
    rows_of = {mode: mode_numbers == number for mode, number in numbers.items()}
    for mode, baseline in baselines.items():
        # Nothing is unusual in a mode until something is usual.
        if baseline.wanted:
            blameless = by_kind[MARATHON:]
            np.maximum(blameless, TYPICAL_SCORE, out=blameless, where=rows_of[mode])
    return Scored(
        table=table,
        measured=measured,
        baselines=baselines,
        rows_of=rows_of,
        by_measure=by_measure,
        by_kind=by_kind,
        strangeness=strange,
        scores=np.where(table.abandoned, abuse_scores, by_kind.min(axis=0)),
        abuse=abuse,
        clean=table.complete & ~(table.abandoned | table.disrupted),
    )


def _kind_scores(
    table: Table, measured: m.Measured, scores: Floats, mean: Floats, leniency: Floats
) -> Floats:
    """Scores by kind and row; 0 where the scoreboard does not have that kind's shape.

    A score without its shape can still make a match unusual, at a discount.

    The shapes are ratios and plain rates, so no baseline, however wrong, makes an even
    game a stomp or a hard-fought one idle.
    """
    deaths, losers_deaths = measured.totals[DEATHS], np.sort(table.stats[DEATHS, LOSERS], axis=0)
    victims, minutes = measured.most_deaths, table.minutes
    feeding = measured.feeding

    shaped = np.empty((MARATHON, len(minutes)), dtype=bool)
    fed = victims >= np.maximum(np.maximum(m.FEWEST_FED, 0.27 * minutes), 0.5 * deaths)
    # Among teammates who die too it takes more, or one bad game opposite a feeder accuses ten.
    fed |= (victims >= np.maximum(m.FEWEST_FED, 0.65 * minutes)) & (victims >= 0.35 * deaths)
    shaped[FUNNEL] = fed.all(axis=0) & (victims.min(axis=0) >= 0.4 * victims.max(axis=0))
    idleness = np.fmin.reduce(scores[m.IDLENESS : m.FALLOW + 1])
    shaped[STOMP] = has_stomp_shape(table, measured, losers_deaths, idleness < DEFAULT_CUTOFF)
    shaped[IDLE] = (deaths.sum(axis=0) <= 0.7 * minutes + 6) & (minutes >= 5)
    # Missing players leave a scoreboard like that of bots.
    shaped[STOMP : IDLE + 1] &= ~(table.abandoned | table.disrupted)
    shaped[FEEDER] = (measured.suspects & (feeding == measured.values[m.FEEDING])).any(axis=(0, 1))
    # Sometimes far too short a duration is recorded, which inflates every rate.
    shaped &= measured.totals[GOLD].min(axis=0) < 5 * IMPOSSIBLE_GOLD

    by_kind = np.empty((len(KINDS), len(minutes)))
    by_kind[FUNNEL] = scores[m.FUNNELLING]
    age = age_allowance(table)
    lopsided = one_sidedness(table, measured, losers_deaths, mean[m.LOSERS_GOLD], age)
    by_kind[STOMP] = np.minimum(
        np.fmin(scores[m.HELPLESSNESS], scores[m.PASSIVITY]) + _POINTS_FOR_AGE * age,
        np.where(shaped[STOMP], DEFAULT_CUTOFF - POINTS_PER_SPREAD * (lopsided - leniency), 0),
    )
    by_kind[IDLE] = idleness
    by_kind[FEEDER] = scores[m.FEEDING]
    by_kind[MARATHON] = scores[m.ENDURANCE]
    shapeless = _discounted(by_kind[ABUSE].min(axis=0), 0.55)
    unusual = np.minimum(scores[m.DESCRIPTIVE].min(axis=0), shapeless)
    by_kind[UNUSUAL] = np.where(table.disrupted, _discounted(unusual, 0.3), unusual)
    by_kind[ABUSE] *= shaped
    return by_kind


def _oddity_scores(strangeness: Floats) -> Floats:
    """0 within every limit. Bounded, so that a garbled record does not outrank real abuse."""
    beyond = np.minimum(strangeness.max(axis=0) - 1, 1)
    return np.where(beyond > 0, DEFAULT_CUTOFF - 1 - 2 * POINTS_PER_SPREAD * beyond, 0).round(2)


def _discounted(scores: Floats, share: float) -> Floats:
    """Keeps only a share of how far the scores are under the typical one."""
    discounted: Floats = np.maximum(scores, TYPICAL_SCORE + share * (scores - TYPICAL_SCORE))
    return discounted
